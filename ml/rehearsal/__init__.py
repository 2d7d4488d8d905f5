"""Trying a device: each architecture is trained, interrupted, resumed and served, in miniature."""
