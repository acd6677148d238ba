"""CPU time and peak memory of one Python process, offline and with a scratch home."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ENTRY = Path(__file__).resolve().parent.parent / "skills/fomo-kernel/engine/review.py"
# A child's peak memory starts at its parent's, so a small process stands in between.
_METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
unit = 2**20 if sys.platform == "darwin" else 2**10
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, file=sys.stderr)"""


@dataclass(frozen=True, order=True)
class Usage:
    seconds: float
    megabytes: float
    output: str


def measure(folder: Path, *arguments: object) -> Usage:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(
        [sys.executable, "-c", _METER, sys.executable, *map(str, arguments)],
        cwd=folder,
        env=environment | {"TR_OFFLINE": "1", "TRADE_COACH_HOME": str(folder / "memory")},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise SystemExit(f"{arguments} failed:\n{done.stdout[:2000]}{done.stderr}")
    seconds, megabytes = map(float, done.stderr.split()[-2:])
    return Usage(seconds, megabytes, done.stdout)


def floor(folder: Path, *files: str) -> Usage:
    """Starting Python and loading the files with pandas."""
    return measure(folder, "-c", f"import pandas; [pandas.read_csv(name) for name in {files}]")
