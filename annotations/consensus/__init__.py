"""What the answers to an item amount to."""
