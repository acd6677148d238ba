"""The fixed JSON shapes that more than one command prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from fomo_kernel.model.finding import Pattern
from fomo_kernel.model.performance import Position


def positions_json(
    positions: Sequence[Position], patterns: Mapping[str, Pattern]
) -> dict[str, Any]:
    return {
        p.symbol: {"shares": p.shares, "weight": p.weight, "pattern": patterns.get(p.symbol)}
        for p in positions
    }
