"""Markdown, HTML, SVG and terminal output. All wording comes from copy/."""
