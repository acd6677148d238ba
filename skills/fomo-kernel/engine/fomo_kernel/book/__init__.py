"""The one fold: events become lots, decisions, position cycles and cash."""
