"""A review's CPU time as a multiple of the floor, and its memory. `--limit` adds a million rows."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.histories import LAST_DAY, Size, write_history
from benchmarks.meter import ENTRY, Usage, floor, measure

SIZES = (
    Size(1_000, 30, 3),
    Size(10_000, 100, 5),
    Size(100_000, 300, 10),
    Size(50_000, 1, 10, sells=0),
    Size(50_000, 5_000, 1),
)
AT_THE_LIMIT = Size(999_000, 300, 10)
MARKET = ("--prices", "prices.csv", "--as-of", LAST_DAY)
STEPS = ("read", "prepare", "preview", "finalize", "consider")


def one_review(folder: Path, root: str) -> dict[str, Usage]:
    def run(*arguments: object) -> Usage:
        return measure(folder, ENTRY, *arguments, "--root", root)

    prepare = run("prepare", "trades.csv", *MARKET)
    session = "--session-id", json.loads(prepare.output)["session_id"]
    return {
        "floor": floor(folder, "trades.csv", "prices.csv"),
        "trades floor": floor(folder, "trades.csv"),
        "read": run("read", "trades.csv", "--json"),
        "prepare": prepare,
        "preview": run("preview", *session),
        "finalize": run("finalize", *session, "--rule", "no_averaging_down"),
        "consider": run("consider", "buy", 1, "QZAAA", *MARKET),
    }


def row(size: Size, runs: int) -> str:
    with TemporaryDirectory() as scratch:
        write_history(Path(scratch), size)
        reviews = [one_review(Path(scratch), f"root{turn}") for turn in range(runs)]
    best = {step: min(review[step] for review in reviews) for step in reviews[0]}
    cells = [f"{best['floor'].seconds:.2f} s, {best['floor'].megabytes:.0f} MB"]
    for step in STEPS:
        base = best["trades floor" if step == "read" else "floor"]
        cells.append(f"{best[step].seconds / base.seconds:.1f}×")
    memory = best["prepare"].megabytes
    cells.append(f"{memory:.0f} MB, {memory / best['floor'].megabytes:.1f}×")
    return f"| {size} | {' | '.join(cells)} |"


def main() -> None:
    print(f"| History | Floor | {' | '.join(STEPS)} | Memory of prepare |")
    print("|---" * (len(STEPS) + 3) + "|")
    for size in SIZES:
        print(row(size, runs=3), flush=True)
    if "--limit" in sys.argv:
        print(row(AT_THE_LIMIT, runs=1))


if __name__ == "__main__":
    main()
