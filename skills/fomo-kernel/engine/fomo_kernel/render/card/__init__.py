"""What the card says, as finished plain text. Markdown, page and terminal only lay it out."""
