"""Measurements of the product, each run from the root as `python -m benchmarks.NAME`."""
