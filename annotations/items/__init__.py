"""Claims, the items that ask about them, their evidence and the models' suggestions."""
