"""One person's spans or ratings for an item: their shape, checking and saving."""
