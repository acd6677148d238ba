"""What past trades made against the index, priced as a rule's changes are."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Step
from fomo_kernel.rules.costs import costs_of


class TrackRecord(Struct, frozen=True):
    trades: int
    ahead: int  # of the index
    gain: float  # against the index, in the currency of totals
    largest: float  # the one that did most for it


def track_record(portfolio: Portfolio, steps: Iterable[Step]) -> TrackRecord:
    """An opening or an add is followed through the real sales, and a sale until today."""
    numbers = np.array([s.number for s in steps if s.day < portfolio.book.as_of], dtype=np.int64)
    gains = costs_of(portfolio).gains(numbers)
    gains = gains[~np.isnan(gains)]
    gain = float(gains.sum())
    largest = gains.max(initial=0.0) if gain > 0 else gains.min(initial=0.0)
    return TrackRecord(len(gains), int((gains > 0).sum()), gain, float(largest))
