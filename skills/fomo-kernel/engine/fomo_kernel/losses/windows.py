"""The bars of one loss's chart, and what they showed at the entry."""

import math

from fomo_kernel.analytics.readings import CHOP_BELOW
from fomo_kernel.losses.entries import Spot
from fomo_kernel.model.losses import Candle, Context, Gap, Window
from fomo_kernel.model.strategy import RoundTrip

_BEFORE = 25
_AFTER = 24
_LONGEST_WHOLE = 34  # bars held; the middle of a longer trade is left out
_KEPT_AFTER_ENTRY = 16
_KEPT_ROUND_EXIT = 5
_TRENDING_FROM = 0.3


def window_of(spot: Spot) -> Window:
    first, final = max(0, spot.entry - _BEFORE), len(spot.bars.times) - 1
    ends = spot.entry if spot.exit is None else spot.exit
    last = min(final, max(spot.entry + _AFTER, ends + _KEPT_ROUND_EXIT))
    shown, gap = list(range(first, last + 1)), None
    if ends - spot.entry > _LONGEST_WHOLE:
        cut, resumed = spot.entry + _KEPT_AFTER_ENTRY, ends - _KEPT_ROUND_EXIT
        shown = [*range(first, cut), *range(resumed, last + 1)]
        low, high = spot.bars.low[cut:resumed].min(), spot.bars.high[cut:resumed].max()
        gap = Gap(cut - first, resumed - cut, float(low), float(high))
    return Window(
        candles=tuple(_candle(spot, row) for row in shown),
        entry=spot.entry - first,
        exit=None if spot.exit is None else shown.index(spot.exit),
        gap=gap,
        interval=spot.bars.interval,
    )


def context_of(spot: Spot | None, stop_atrs: float) -> Context:
    if spot is None or spot.entry == 0:
        return Context()
    row, readings = spot.entry - 1, spot.readings
    line, signal = (values[row] for values in readings.macd)
    trend = _known(readings.trend[row])
    return Context(
        regime=_regime(readings.efficiency[row], readings.move[row]),
        above_ema=None if trend is None else trend > 0,
        rsi=_known(readings.rsi[row]),
        macd=_known(line),
        macd_histogram=_known(line - signal),
        atr=_known(readings.atr[row]),
        stop_atrs=_known(stop_atrs),
        move=_known(readings.move[row]),
        labels={name: cells[row] for name, cells in spot.bars.labels.items() if cells[row]},
    )


def excursions_of(trade: RoundTrip, spot: Spot | None) -> tuple[float | None, float | None]:
    """The worst and the best that the trade showed: as its list states, else from the bars.

    The bars of the entry and the exit count by their fills alone, since their extremes may lie
    outside the holding. With other fills between them, or no whole bar, too little is known.
    """
    if trade.adverse is not None or spot is None or spot.exit is None or trade.entry_price <= 0:
        return trade.adverse, trade.favourable
    if trade.other_fills or spot.exit - spot.entry < 2:
        return None, None
    held = slice(spot.entry + 1, spot.exit)
    fills = (trade.entry_price, trade.exit_price)
    low = float(spot.bars.low[held].min(initial=min(fills)))
    high = float(spot.bars.high[held].max(initial=max(fills)))
    moves = [trade.side * (price / trade.entry_price - 1) for price in (low, high)]
    return min(moves), max(moves)


def _candle(spot: Spot, row: int) -> Candle:
    bars, readings = spot.bars, spot.readings
    lines = (readings.ema, readings.rsi, *readings.macd)
    prices = (bars.open, bars.high, bars.low, bars.close)
    opened, high, low, close = (values.item(row) for values in prices)
    ema, rsi, macd, signal = (_known(values[row]) for values in lines)
    clock = bars.times.item(row) + spot.shift
    return Candle(clock, opened, high, low, close, ema, rsi, macd, signal)


def _regime(efficiency: float, move: float) -> str | None:
    if math.isnan(efficiency):
        return None
    if efficiency >= _TRENDING_FROM:
        return "rising" if move > 0 else "falling"
    return "chop" if efficiency < CHOP_BELOW else "drifting"


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
