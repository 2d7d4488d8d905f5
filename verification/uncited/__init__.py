"""Checking claims that cite nothing, after Wang, Chillrud and McKeown (2021)."""
