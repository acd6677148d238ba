"""python -m benchmarks.losses [speed|accuracy]. Exits 1 if a target is missed."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.losses.accuracy import falsely_accused, planted_found
from benchmarks.losses.lists import list_csv
from benchmarks.losses.market import random_market, round_the_clock
from benchmarks.losses.strategies import STYLES, trade_at_random
from benchmarks.meter import ENTRY, floor, measure

_BARS, _TRADES, _MOST_TIMES_FLOOR = 500_000, 5_000, 4
_SIZES, _SEEDS, _MOST_ACCUSED, _LEAST_FOUND = (100, 500), range(200), 0.07, 0.9


def speed(folder: Path) -> bool:
    random = np.random.default_rng(0)
    market = random_market(random, round_the_clock(_BARS, 5, "2020-01-01"), volatility=0.001)
    trades, bars = folder / "trades.csv", folder / "bars.csv"
    deals = trade_at_random(market, _TRADES, random)
    trades.write_text(list_csv(market, deals, zone="America/New_York"))
    command = ENTRY, "losses", trades, "--bars", bars
    ratios = []
    for form in ("seconds", "iso"):
        bars.write_text(market.csv(form, "America/New_York"))
        least = min(floor(folder, trades.name, bars.name).seconds for _ in range(3))
        taken = min(measure(folder, *command).seconds for _ in range(3))
        ratios.append(taken / least)
        print(f"times as {form:<8} {taken:.2f} s, pandas {least:.2f} s: {ratios[-1]:.1f} times")
    return max(ratios) <= _MOST_TIMES_FLOOR


def accuracy() -> bool:
    def row(name: str, shares: list[float]) -> list[float]:
        print(f"{name:<32}" + "".join(f"{share:>8.1%}" for share in shares), flush=True)
        return shares

    print(f"{'entries':<32}" + "".join(f"{size:>8}" for size in _SIZES))
    accused = [
        row(f"told of a leak: {style}", [falsely_accused(style, size, _SEEDS) for size in _SIZES])
        for style in STYLES
    ]
    found = [
        row(
            f"found: {share:.0%} of wins removed", [planted_found(share, n, _SEEDS) for n in _SIZES]
        )
        for share in (0.4, 0.7)
    ]
    return max(map(max, accused)) <= _MOST_ACCUSED and found[-1][-1] >= _LEAST_FOUND


def main(parts: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        fast = "speed" not in parts or speed(Path(folder))
    truthful = "accuracy" not in parts or accuracy()
    return 0 if fast and truthful else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["speed", "accuracy"]))
