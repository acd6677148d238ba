"""Invented strategies, and how fast and how truthfully `losses` reviews them."""
