"""The step that a split leaves in prices which were not adjusted for it."""

from collections.abc import Mapping
from math import log

import numpy as np
from msgspec.structs import replace

from fomo_kernel.market.feeds.quotes import scaled_before
from fomo_kernel.model.market import Floats, PriceSeries
from fomo_kernel.model.split_ratios import SAME_SPLIT_DAYS, common_ratio

VISIBLE = log(1.4)  # a smaller step could be an ordinary day
_VISIBLE_ON_THE_DAY = log(1.15)  # on the ex-date itself, less will do
_NOISE = 0.3  # the day's own move, as a share of the step
_EXACT, _CALM_RANGE = 0.04, 0.08  # logarithms, as all steps and distances here are


def falls(prices: Floats) -> Floats:
    """For each bar, the logarithm of the price before over its own."""
    level = np.log(prices)
    return np.concatenate(([0.0], level[:-1] - level[1:]))


def cliffs_of(bars: PriceSeries, ratio: float, first: int, last: int) -> list[int]:
    """The days, between these two, on which the price is divided by about this ratio."""
    is_cliff = np.abs(falls(bars.close) - log(ratio)) < _NOISE * abs(log(ratio))
    days: list[int] = bars.days[is_cliff & (bars.days >= first) & (bars.days <= last)].tolist()
    return days


def levelled(bars: PriceSeries, day: int, ratio: float) -> PriceSeries:
    """With the earlier prices divided. A file's AdjClose may already allow for the split."""
    level = scaled_before(bars, day, 1 / ratio)
    at = int(np.searchsorted(bars.days, day))
    has_step = abs(log(bars.total[at - 1] / bars.total[at])) > abs(log(ratio)) / 2
    return level if has_step else replace(level, total=bars.total)


def applied_everywhere(bars: PriceSeries, splits: Mapping[int, float]) -> PriceSeries:
    """Around its ex-date Yahoo may apply a listed split to no days, to some, or twice."""
    for day, ratio in splits.items():
        if abs(log(ratio)) >= VISIBLE:
            suspects = [(r, SAME_SPLIT_DAYS) for r in (ratio, 1 / ratio)]
        else:
            suspects = [(ratio, 0)] if abs(log(ratio)) >= _VISIBLE_ON_THE_DAY else []
        for step, reach in suspects:
            for cliff in cliffs_of(bars, step, day - reach, day + reach):
                bars = levelled(bars, cliff, step)
    return bars


def split_like_day(bars: PriceSeries, after: int) -> int | None:
    """The first day that looks more like a split than a crash: an exact ratio, and a calm day."""
    steps = falls(bars.close)
    for at in np.flatnonzero((np.abs(steps) > log(1.9)) & (bars.days > after)).tolist():
        spread = log(bars.high[at] / bars.low[at])
        # With closes alone there is no telling a calm day, and halving is a common crash.
        is_calm = spread < _CALM_RANGE and (spread > 0 or abs(steps[at]) > log(3.5))
        if is_calm and common_ratio(np.exp(steps[at]), _EXACT, also=100):
            return bars.days.item(at)
    return None
