"""The product's verdict: what the models and the flags, taken together, say of a claim."""
