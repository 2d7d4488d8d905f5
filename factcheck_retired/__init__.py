"""Thin wrappers for released names that the product itself no longer uses.

There is one module for each package that offered such names. Only `ml.aliases.table` leads here.
"""
