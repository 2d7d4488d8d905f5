"""Classifiers of sentences and of (claim, passage) pairs."""
