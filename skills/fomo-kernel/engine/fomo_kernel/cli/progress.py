"""A progress bar for fetching prices, on stderr and only in a terminal."""

import sys
from collections.abc import Callable

from fomo_kernel.render.words import Words


def fetch_progress(words: Words) -> Callable[[int, int], None] | None:
    return _Bar(words.say("market.fetch.progress")) if sys.stderr.isatty() else None


class _Bar:
    def __init__(self, title: str) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        columns = title, BarColumn(), MofNCompleteColumn()
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
        self._task = self._bar.add_task(title)

    def __call__(self, done: int, total: int) -> None:
        self._bar.update(self._task, completed=done, total=total)
        if done < total:
            self._bar.start()
        else:
            self._bar.stop()
