"""CPU time of `journal` on a thousand invented records: python -m benchmarks.journal"""

import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.meter import ENTRY, measure

RECORDS = 1_000
MOST_SECONDS = 2.0
REFLECTIONS = (
    "Waited for the close above the range, with no urge to chase. Sold at the level I had set.",
    "Bought late because I was afraid of missing it, then hesitated at the stop.",
    "照計畫進出，沒有追高，也沒有想把上一筆賺回來。",
)


def invent(number: int, chance: random.Random) -> dict[str, object]:
    return {
        "trade_id": f"trade-{number}",
        "planned": {
            "thesis": "Breaks out of a long range", "entry": 40, "stop": 38, "target": 46,
            "risk_r": 1, "thesis_recorded_before_entry": True, "market_regime": "allowed",
            "setup_confirmed": chance.random() < 0.9,
        },
        "actual": {
            "entry": round(chance.uniform(39.8, 41), 2), "exit": round(chance.uniform(37, 47), 2),
            "risk_r": round(chance.uniform(0.5, 1.4), 2), "portfolio_heat_r": chance.randint(1, 5),
            "stop_moved": chance.random() < 0.1, "stop_move_planned": False,
        },
        "risk_plan": {"max_risk_per_trade_r": 1, "max_portfolio_heat_r": 5},
        "journal": {"reflection": chance.choice(REFLECTIONS), "emotions": ["calm"]},
    }  # fmt: skip


def seconds(files: list[str], folder: Path) -> float:
    inputs = [word for name in files for word in ("--input", name)]
    return measure(folder, ENTRY, "journal", *inputs, "--markdown").seconds


def main() -> int:
    chance = random.Random(1)
    records = [invent(number, chance) for number in range(RECORDS)]
    layouts: dict[str, dict[str, object]] = {
        "one JSON file": {"all.json": records},
        "one YAML file": {"all.yaml": records},  # JSON is YAML too
        "a file each": {f"{number}.json": record for number, record in enumerate(records)},
    }
    slowest = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for layout, files in layouts.items():
            for name, content in files.items():
                Path(scratch, name).write_text(json.dumps(content))
            best = min(seconds(list(files), Path(scratch)) for _ in range(3))
            print(f"{RECORDS} records, {layout}: {best:.2f} s")
            slowest = max(slowest, best)
    return int(slowest > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
