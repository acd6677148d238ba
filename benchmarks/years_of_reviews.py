"""`prepare` after five years of weekly reviews, against the same trades in one session."""

import json
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.histories import LAST_DAY, Size, write_history
from benchmarks.meter import ENTRY, measure

WEEKS = 260
SIZE = Size(1_300, 20, 5)


def review_on(days: Sequence[date], folder: Path, root: str) -> None:
    for day in days:
        inputs = "trades.csv", "--prices", "prices.csv", "--as-of", day, "--root", root
        session = json.loads(measure(folder, ENTRY, "prepare", *inputs).output)["session_id"]
        rule = "--rule", "no_averaging_down"
        measure(folder, ENTRY, "finalize", "--session-id", session, *rule, "--root", root)


def main() -> None:
    days = [LAST_DAY - timedelta(weeks=back) for back in range(WEEKS, 0, -1)]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_history(folder, SIZE)
        review_on(days, folder, "weekly")
        review_on(days[-1:], folder, "once")
        inputs = "trades.csv", "--prices", "prices.csv", "--as-of", LAST_DAY
        weekly, once = (
            min(
                measure(folder, ENTRY, "prepare", *inputs, "--root", root) for _ in range(7)
            ).seconds
            for root in ("weekly", "once")
        )
    print(f"{SIZE}: {weekly:.2f} s after {WEEKS} sessions, {once:.2f} s after one")
    print(f"{weekly / once:.2f}×")


if __name__ == "__main__":
    main()
