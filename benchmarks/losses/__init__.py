"""Invented strategies, and how fast and how truthfully `losses` reviews them."""

import sys

from benchmarks.meter import ENTRY

sys.path.insert(0, str(ENTRY.parent))
