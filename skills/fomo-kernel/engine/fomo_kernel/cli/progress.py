"""Signs of life during long work, on stderr and only in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer

from fomo_kernel.render.words import Words

_PATIENCE_SECONDS = 1.0


@contextmanager
def showing_progress(words: Words) -> Iterator[Callable[[int, int], None] | None]:
    """A spinner once the work proves slow. What it yields draws a bar while prices are fetched."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.SpinnerColumn(),
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    display.add_task(words.say("cli.working"), total=None)
    fetching = display.add_task(words.say("market.fetch.progress"), visible=False)

    def fetched(done: int, total: int) -> None:
        display.update(fetching, completed=done, total=total, visible=done < total)

    delay = Timer(_PATIENCE_SECONDS, display.start)
    delay.start()
    try:
        yield fetched
    finally:
        delay.cancel()
        delay.join()
        if display.live.is_started:
            display.stop()
