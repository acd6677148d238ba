"""Arguments in; JSON or terminal output and an exit code out."""
