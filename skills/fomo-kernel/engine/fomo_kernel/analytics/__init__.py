"""P&L, returns, attribution, indicators and statistics."""
