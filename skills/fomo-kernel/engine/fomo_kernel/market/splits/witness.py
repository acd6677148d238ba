"""The prices that the statements show, and how far they lie from a series."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.step_figures import figures_of
from fomo_kernel.model.book import Book, Mark, Origin, Step
from fomo_kernel.model.events import TradeKind
from fomo_kernel.model.market import LONG_WEEKEND, STALE_DAYS, Flags, Floats, Ints, PriceSeries

# A settlement date is up to two bars late, and an after-hours fill belongs with the next bar.
_NEARBY_BARS = np.array([[-2], [-1], [0], [1]])

_DELIVERY = TradeKind.DELIVERY


class Witness(Struct, frozen=True):
    """One symbol's steps that were traded at the market's price, oldest first."""

    numbers: Ints
    days: Ints
    prices: Floats

    def within(self, bars: PriceSeries) -> Witness:
        """Those that have a bar on their day, or shortly before it."""
        at = np.searchsorted(bars.days, self.days, side="right") - 1
        return self.among((at >= 0) & (self.days - bars.days[at] <= STALE_DAYS))

    def among(self, kept: Flags) -> Witness:
        return Witness(self.numbers[kept], self.days[kept], self.prices[kept])

    def over_close(self, bars: PriceSeries) -> Floats:
        return self.prices / bars.close[np.searchsorted(bars.days, self.days, side="right") - 1]

    def outside(self, bars: PriceSeries) -> Floats:
        """How far each lies outside the range of the days around it, as a logarithm."""
        at = np.searchsorted(bars.days, self.days, side="right") - 1
        low = bars.low.take(at + _NEARBY_BARS, mode="clip").min(axis=0)
        high = bars.high.take(at + _NEARBY_BARS, mode="clip").max(axis=0)
        return np.abs(np.log(self.prices / np.clip(self.prices, low, high)))


def _at_market(book: Book) -> Flags:
    """Not a transfer at its cost, a delivery at its strike, or a takeover after delisting."""
    steps = figures_of(book)
    at_market = ~steps.comes_from(Origin.TRANSFER) & ~steps.comes_from(Origin.TAKEOVER)
    at_market &= steps.prices > 0
    if delivered := {(t.symbol, t.day) for t in book.trades if t.kind is _DELIVERY}:
        at_market[[s.number for s in book.steps if (s.symbol, s.day) in delivered]] = False
    return at_market


def steps_at_market(book: Book) -> dict[str, list[Step]]:
    steps = figures_of(book)
    return {s: steps.steps_of(own) for s, own in steps.by_symbol_among(_at_market(book)).items()}


def fills_by_symbol(book: Book) -> dict[str, Witness]:
    steps, at_market = figures_of(book), _at_market(book)
    own = {symbol: numbers[at_market[numbers]] for symbol, numbers in steps.by_symbol.items()}
    return {symbol: Witness(at, steps.days[at], steps.prices[at]) for symbol, at in own.items()}


def padded(
    bars: PriceSeries, fills: Witness, closing: Iterable[Mark], held_since: int
) -> PriceSeries:
    """Where the series has not begun or has ended, the statements have the best price known."""
    ended = bars.days.item(-1) + LONG_WEEKEND
    later = {day: mark.price for mark in closing if (day := mark.day.toordinal()) > ended}
    if held_since >= bars.days[0] and not later and not (fills.days[-1:] > bars.days[-1]).any():
        return bars
    known = dict(zip(fills.days.tolist(), fills.prices.tolist(), strict=True)) | later
    days = np.array(sorted(known), dtype=np.int64)
    prices = np.array([known[day] for day in days.tolist()])
    if held_since < min([bars.days[0], *days[:1]]):  # shares that came without a fill
        earliest = prices[0] if len(days) and days[0] < bars.days[0] else bars.close[0]
        days, prices = np.insert(days, 0, held_since), np.insert(prices, 0, earliest)
    before, after = days < bars.days[0], days > bars.days[-1]
    head, tail = prices[before], prices[after]
    reinvested = bars.total / bars.close
    return replace(
        bars,
        days=np.concatenate((days[before], bars.days, days[after])),
        open=np.concatenate((head, bars.open, tail)),
        high=np.concatenate((head, bars.high, tail)),
        low=np.concatenate((head, bars.low, tail)),
        close=np.concatenate((head, bars.close, tail)),
        total=np.concatenate((head * reinvested[0], bars.total, tail * reinvested[-1])),
        fills_before=len(head),
        fills_after=len(tail),
    )
