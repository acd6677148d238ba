"""Frozen records and errors, shared by every layer."""
