"""How far a price had run up before a day, measured against its own usual swings."""

import numpy as np

from fomo_kernel.model.market import STALE_DAYS, Floats, Ints, PriceSeries

RISE_DAYS = 20
USUAL_DAYS = 120  # before the rise, so that the rise does not widen its own yardstick
FEWEST_USUAL_DAYS = 40
RUN_UP = 1.0  # a score above this is a run-up


def run_up_scores(series: PriceSeries, days: Ints) -> Floats:
    """For each day (an ordinal), the rise up to the previous close in standard deviations.

    NaN where the series is too short to tell, had never moved, or has stopped.
    """
    level = np.log(series.close[series.real_bars])
    scores = np.full(len(level) + 1, np.nan)
    last = np.arange(RISE_DAYS + FEWEST_USUAL_DAYS, len(level))
    if len(last):
        usual = _daily_deviation(level, last - RISE_DAYS) * RISE_DAYS**0.5
        rise = level[last] - level[last - RISE_DAYS]
        scores[last + 1] = rise / np.where(usual > 1e-6, usual, np.nan)
    bars_before = np.searchsorted(series.days[series.real_bars], days)
    return np.where(days > series.quoted[1] + STALE_DAYS, np.nan, scores[bars_before])


def _daily_deviation(level: Floats, ends: Ints) -> Floats:
    starts = np.maximum(ends - USUAL_DAYS, 0)
    count = ends - starts
    squares = np.concatenate(([0.0], np.cumsum(np.diff(level) ** 2)))
    spread = squares[ends] - squares[starts] - (level[ends] - level[starts]) ** 2 / count
    deviation: Floats = np.sqrt(np.maximum(spread, 0) / (count - 1))
    return deviation
