"""Measurements of the product, each run from the root as `python -m benchmarks.NAME`."""

import sys

from benchmarks.meter import ENTRY

sys.path.insert(0, str(ENTRY.parent))
