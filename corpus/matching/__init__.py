"""Finding the papers that a story cites with no link."""
