"""Public labels, replayed through the queue and the training."""
