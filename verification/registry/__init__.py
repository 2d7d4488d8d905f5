"""Model versions: which is active, where its files are stored, and loading it."""
