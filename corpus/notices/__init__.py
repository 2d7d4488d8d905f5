"""Retractions and the like: where they are learnt, and what they mean for a paper."""
