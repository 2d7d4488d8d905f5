"""What a new version of a story keeps of the work on the one before."""
