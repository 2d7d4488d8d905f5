"""The REST API. Each endpoint calls the function that the same action on a page calls."""
