"""What a chart showed at each bar's close. A reading is NaN until it has warmed up.

A loss pattern measures an entry condition and a rule forbids it, so both take it from here. A
condition is 1, 0, or NaN where its reading is; `side` is 1 for a long and -1 for a short.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics import indicators
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.market import STALE_DAYS, Flags, Floats, Ints, PriceSeries

TREND_BARS = 200
MOMENTUM_BARS = 14
RECENT_BARS = 20
VOLATILITY_BARS = 100
_SLOW_MACD_BARS = 26
_WARM_UP = 3  # periods, after which a smoothed value has all but forgotten its seed
OVERBOUGHT = 70
OVERSOLD = 30
CHOP_BELOW = 0.15  # a random walk's efficiency ratio averages 0.22 over twenty bars
RISE_DAYS = 20
USUAL_DAYS = 120  # before the rise, so that the rise does not widen its own yardstick
FEWEST_USUAL_DAYS = 40
RUN_UP = 1.0  # a score above this is a run-up
# In daily standard deviations. A price within the day is the user's own pick, so it needs more.
_BIG_DAY, _BIG_SO_FAR = 1.25, 2.0


class Readings(Struct, frozen=True, dict=True):
    high: Floats
    low: Floats
    close: Floats

    @cached_property
    def ema(self) -> Floats:
        return _after(indicators.ema(self.close, TREND_BARS), TREND_BARS)

    @cached_property
    def trend(self) -> Floats:
        """1 above the EMA, else -1.

        Before the EMA is fully warm the side is given only if no plausible seed could change it.
        """
        distance = self.close - self.ema
        trend = np.where(distance > 0, 1.0, -1.0)
        trend[np.isnan(distance)] = np.nan
        early = np.abs(distance[: _WARM_UP * TREND_BARS])
        if len(early):
            seed_weight = (1 - 2 / (TREND_BARS + 1)) ** np.arange(len(early))
            seed_error = np.ptp(self.close[:TREND_BARS])
            trend[: len(early)][early <= seed_weight * seed_error] = np.nan
        return trend

    @cached_property
    def rsi(self) -> Floats:
        return _after(indicators.rsi(self.close, MOMENTUM_BARS), _WARM_UP * MOMENTUM_BARS)

    @cached_property
    def atr(self) -> Floats:
        ranges = indicators.atr(self.high, self.low, self.close, MOMENTUM_BARS)
        return _after(ranges, _WARM_UP * MOMENTUM_BARS)

    @cached_property
    def usual_atr(self) -> Floats:
        return indicators.moving_average(self.atr, VOLATILITY_BARS)

    @cached_property
    def macd(self) -> tuple[Floats, Floats]:
        line, signal = indicators.macd(self.close)
        return _after(line, _WARM_UP * _SLOW_MACD_BARS), _after(signal, _WARM_UP * _SLOW_MACD_BARS)

    @cached_property
    def move(self) -> Floats:
        return indicators.change(self.close, RECENT_BARS)

    @cached_property
    def efficiency(self) -> Floats:
        return indicators.efficiency_ratio(self.close, RECENT_BARS)


def _after(values: Floats, bars: int) -> Floats:
    """Blank until `bars` bars have closed."""
    values[: bars - 1] = np.nan
    return values


def where_known(condition: Flags, reading: Floats) -> Floats:
    return np.where(np.isnan(reading), np.nan, condition)


def against_trend(trend: Floats, side: Floats | int) -> Floats:
    return where_known(trend != side, trend)


def stretched(rsi: Floats, side: Floats | int) -> Floats:
    return where_known(np.where(side > 0, rsi > OVERBOUGHT, rsi < OVERSOLD), rsi)


def choppy(efficiency: Floats) -> Floats:
    return where_known(efficiency < CHOP_BELOW, efficiency)


def run_up_scores(series: PriceSeries, days: Ints) -> Floats:
    """For each day (an ordinal), the rise up to the previous close in standard deviations.

    NaN where the series is too short to tell, had never moved, or has stopped.
    """
    (closes, deviations), closed = _moves(series), _bars_closed(series, days)
    before = np.maximum(closed - RISE_DAYS, 0)
    scores: Floats = (closes[closed] - closes[before]) / (deviations[before] * RISE_DAYS**0.5)
    return scores


def big_moves(series: PriceSeries, days: Ints, prices: Floats) -> tuple[Floats, Floats]:
    """Two conditions for a buy on each day (an ordinal) at each price.

    The first is a jump: a big rise the day before, or up to that price. The second is a big move
    the day before, up or down.
    """
    moved, since = _in_usual_moves(series, days, prices)
    jumped = (moved > _BIG_DAY) | (since > _BIG_SO_FAR)
    return where_known(jumped, moved), where_known(np.abs(moved) > _BIG_DAY, moved)


def has_dropped(series: PriceSeries, days: Ints, prices: Floats) -> Flags:
    """On the day itself, by as much as would make a rise a jump."""
    return _in_usual_moves(series, days, prices)[1] < -_BIG_SO_FAR


def _in_usual_moves(series: PriceSeries, days: Ints, prices: Floats) -> tuple[Floats, Floats]:
    """The move of the day before, and the move since."""
    (closes, deviations), closed = _moves(series), _bars_closed(series, days)
    before = np.maximum(closed - 1, 0)
    last, usual = closes[closed], deviations[before]
    since = np.log(np.where(prices > 0, prices, np.nan)) - last
    return (last - closes[before]) / usual, since / usual


@worked_out_once
def _moves(series: PriceSeries) -> tuple[Floats, Floats]:
    """By the number of bars that have closed: the logarithm of the last, and the usual move."""
    level = np.log(series.close[series.real_bars])
    deviation, usual = _daily_deviation(level), np.full(len(level) + 1, np.nan)
    usual[FEWEST_USUAL_DAYS + 1 :] = np.where(deviation > 1e-6, deviation, np.nan)
    return np.concatenate(([np.nan], level)), usual


def _bars_closed(series: PriceSeries, days: Ints) -> Ints:
    """Before each day. None count once the series has stopped."""
    first, last = series.quoted
    by_day = np.zeros(last - first + STALE_DAYS + 2, dtype=np.int64)
    by_day[series.days[series.real_bars] - first + 1] = 1
    by_day.cumsum(out=by_day)[-1] = 0
    return by_day.take(days - first, mode="clip")


def _daily_deviation(level: Floats) -> Floats:
    """Over the usual days up to each bar, from the first that has enough of them."""
    ends = slice(FEWEST_USUAL_DAYS, None)
    bars = np.arange(len(level))[ends]
    starts = np.maximum(bars - USUAL_DAYS, 0)
    count = (bars - starts).astype(np.float64)
    squares = np.concatenate(([0.0], np.cumsum(np.diff(level) ** 2)))
    spread = squares[ends] - squares[starts] - (level[ends] - level[starts]) ** 2 / count
    deviation: Floats = np.sqrt(np.maximum(spread, 0) / (count - 1))
    return deviation
