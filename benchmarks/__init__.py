"""Measurements for the manual. Run one with `python -m benchmarks.NAME`."""
