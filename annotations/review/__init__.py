"""A reviewer's word on an item or on a verdict."""
