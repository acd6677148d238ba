"""Showing a page to the user."""

from pathlib import Path

from fomo_kernel.cli.output import warn
from fomo_kernel.render.words import Words


def open_page(page: Path, words: Words) -> None:
    import webbrowser

    if not webbrowser.open(page.resolve().as_uri()):
        warn(words.say("workflow.no_browser", path=str(page)))
