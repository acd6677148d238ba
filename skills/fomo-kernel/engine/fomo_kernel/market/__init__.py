"""Prices, splits, exchange rates and instruments: the only network code."""
