"""Records as arrays, one for each field."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fomo_kernel.model.market import Flags, Floats, Ints


class Columns(Struct, frozen=True):
    """Every field is an array with one value a row."""

    def __len__(self) -> int:
        return len(astuple(self)[0])

    def among(self, rows: Flags | Ints) -> Self:
        return type(self)(*(values[rows] for values in astuple(self)))

    def followed_by(self, others: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(astuple(self), astuple(others), strict=True)))


def column(records: Sequence[object], field: str, kind: type = float) -> NDArray[Any]:
    """Among floats, None becomes NaN."""
    return np.fromiter(map(attrgetter(field), records), kind, len(records))


def grouped(groups: Ints) -> Ints:
    """The places of one group after another's, each in order. Small types sort in one pass."""
    return np.argsort(groups.astype(np.min_scalar_type(groups.max(initial=0))), kind="stable")


def sums_by(groups: Ints, values: Floats | Flags, count: int) -> Floats:
    """For each of `count` groups, added up in the order given."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def added_up(values: Floats) -> float:
    """One after another, as `sums_by` does, so that a total of half a cent rounds the same way."""
    return sum(values.tolist(), 0.0)


def median(values: Floats) -> float:
    return float(np.median(values))


def window_medians(values: Floats, starts: Ints, width: int) -> Floats:
    """A window may reach past either end, and then counts only the values that it holds."""
    padding = np.full(width, np.inf)
    windows = sliding_window_view(np.concatenate((padding, values, padding)), width)[starts + width]
    windows.sort()
    counts = np.minimum(starts + width, len(values)) - np.maximum(starts, 0)
    rows = np.arange(len(starts))
    return np.asarray((windows[rows, counts // 2] + windows[rows, (counts - 1) // 2]) / 2)
