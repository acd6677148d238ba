"""Joins files, prices and memory to the pure layers."""
