"""Which item each annotator gets next, and what they are shown."""
