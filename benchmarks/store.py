"""CPU time to read five years of sessions, and to commit a large one: python -m benchmarks.store"""

import tempfile
import time
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path

from fomo_kernel.model.events import Side, Trade
from fomo_kernel.model.session import Session
from fomo_kernel.model.source import Source
from fomo_kernel.store.commit import commit
from fomo_kernel.store.sessions import read_sessions

DAY = date(2025, 1, 3)
CARD = {"card-private.html": bytes(60_000), "state.json": bytes(60_000)}


def session(number: int, fills: int) -> Session:
    trades = tuple(
        Trade(
            day=DAY,
            source=Source("trades.csv", line),
            symbol=f"S{line % 300}",
            side=Side.BUY,
            quantity=Decimal(line % 90 + 1),
            price=Decimal(line % 9000 + 100) / 100,
            currency="USD",
        )
        for line in range(fills)
    )
    return Session(f"week-{number}", number, "review", DAY, "en", added=trades)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        weekly, large = Path(scratch, "weekly"), session(1, 100_000)
        for number in range(1, 261):
            commit(weekly, session(number, 10), CARD, standalone=number < 260)
        reading = min(seconds(partial(read_sessions, weekly)) for _ in range(3))
        print(f"read 260 sessions of 10 fills: {reading * 1000:.0f} ms")
        roots = (Path(scratch, f"large-{turn}") for turn in range(3))
        writing = min(seconds(partial(commit, root, large, CARD)) for root in roots)
        print(f"commit 100,000 fills with projections: {writing * 1000:.0f} ms")


if __name__ == "__main__":
    main()
