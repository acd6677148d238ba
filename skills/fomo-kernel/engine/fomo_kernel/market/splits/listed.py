"""The splits that a feed lists: new shares or a spin-off, and prices in as-of units."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from math import log

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.market.feeds.quotes import Quotes, scaled, scaled_before, until
from fomo_kernel.market.splits.cliffs import VISIBLE
from fomo_kernel.model.events import Split, Trade
from fomo_kernel.model.exchanges import exchange_of
from fomo_kernel.model.market import PriceSeries
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.model.split_ratios import SAME_SPLIT_DAYS

_RESTATED_WITHIN = 0.15


class Restated(Struct, frozen=True):
    bars: PriceSeries
    splits: tuple[Split, ...]  # up to the as-of date, for the fold
    spin_offs: tuple[date, ...]


def restate(
    symbol: str, quotes: Quotes, as_of: date, trades: Sequence[Trade], stated: Sequence[Split]
) -> Restated | None:
    """`trades` and `stated` are the statements' own for this symbol. None if no bar is in time."""
    bars, exchange = quotes.bars, exchange_of(quotes.listing)
    splits, spin_offs = [], []
    ratios = {} if _is_already_adjusted(trades, bars, quotes) else quotes.splits
    for ordinal, ratio in sorted(ratios.items()):
        day = date.fromordinal(ordinal)
        confirmed = any(abs((split.day - day).days) <= SAME_SPLIT_DAYS for split in stated)
        is_shares = exchange.pays_stock_dividends or confirmed
        is_shares = is_shares or (_is_bonus(ratio) and not _was_sold_without(trades, day))
        shares = _share_ratio(ratio) or (ratio if is_shares else None)
        if day > as_of:
            bars = scaled(bars, shares or ratio)
        elif shares:
            splits.append(split_event(symbol, day, shares))
        else:
            # The total return stays whole: the holder was given the part that left the price.
            bars = replace(scaled_before(bars, ordinal, ratio), total=bars.total)
            spin_offs.append(day)
    in_time = until(bars, as_of.toordinal())
    return Restated(in_time, tuple(splits), tuple(spin_offs)) if in_time else None


def _share_ratio(ratio: float) -> float | None:
    """Real splits are simple fractions. A spin-off's ratio, such as 1.324, is not."""
    if ratio < 0.5 and abs(ratio * round(1 / ratio) - 1) < 0.011:
        return 1 / round(1 / ratio)
    simple = float(Fraction(ratio).limit_denominator(5 if ratio > 1 else 30))
    return simple if simple != 1 and abs(simple - ratio) < 1.1e-4 else None


def _is_bonus(ratio: float) -> bool:
    """One new share for so many held, a few for ten, or a whole percentage up to ten."""
    extra = ratio - 1
    if not 0.005 < extra < 2:
        return False
    terms = (1 / round(1 / extra) if extra < 1 else 1, round(extra, 2 if extra < 0.1 else 1))
    return any(abs(extra - term) < 2e-5 for term in terms)


def _was_sold_without(trades: Sequence[Trade], day: date) -> bool:
    """The holder later sold exactly the old number of shares, so no new ones came."""
    held = Decimal(0)
    for trade in trades:
        if trade.day >= day and not held:
            return False
        held += trade.signed_quantity
        if trade.day >= day and not held:
            return True
    return False


def _is_already_adjusted(trades: Sequence[Trade], bars: PriceSeries, quotes: Quotes) -> bool:
    """Some brokers restate old fills after a split. Applying it again would multiply the shares."""
    if not quotes.splits:
        return False
    days = np.array([trade.day.toordinal() for trade in trades])
    prices = np.array([float(trade.price) for trade in trades])
    later = np.zeros(len(days))
    for day, ratio in quotes.splits.items():
        later[days < day] += log(ratio)
    telling = (np.abs(later) >= VISIBLE) & (days >= bars.days[0]) & (prices > 0)
    if not telling.any():
        return False
    close = bars.close[np.searchsorted(bars.days, days[telling], side="right") - 1]
    return bool((np.abs(np.log(prices[telling] / close)) < _RESTATED_WITHIN).all())


def split_event(symbol: str, day: date, ratio: float) -> Split:
    return Split(day=day, source=NO_SOURCE, symbol=symbol, ratio=Decimal(f"{ratio:.12g}"))
