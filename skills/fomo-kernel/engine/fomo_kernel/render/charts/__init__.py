"""The charts of the page, each titled with its conclusion."""
