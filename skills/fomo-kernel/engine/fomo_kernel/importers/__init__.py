"""Numbered rows of a statement become events."""
