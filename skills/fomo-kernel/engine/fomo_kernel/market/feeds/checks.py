"""Every series passes through here. What is certainly a fault is mended; a doubt is not used."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from math import log

import numpy as np
from msgspec.structs import replace

from fomo_kernel.market.feeds.quotes import CASH_YIELD, Feed, Quotes, only, scaled
from fomo_kernel.market.instruments.identify import is_diversified
from fomo_kernel.market.splits.cliffs import VISIBLE, applied_everywhere, falls, levelled
from fomo_kernel.model.currencies import HUNDREDTHS
from fomo_kernel.model.exchanges import exchange_of
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.market import STALE_DAYS, Floats, Ints, PriceSeries
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.split_ratios import common_ratio

_DAYS_MOVE = 0.06  # as a logarithm: how far a step may lie from the ratio that it is taken for
_LONGEST_SPIKE = 10  # bars
_SMALLEST_SPIKE = log(2.9)  # one stock can double and halve
_LARGEST_DEVALUATION = log(3)
_HIGHEST_YIELD = 25.0  # percent
# A payout leaves the price on its ex-date, give or take an ordinary day's move.
_UNSEEN_PAYOUT, _NEGATIVE_PAYOUT = 0.06, -0.02
_SMALLEST_PAYOUT = 0.002  # anything less may be the rounding of an adjusted close
_WEEK = 5  # bars


class CheckedFeed:
    """A feed whose series can be believed from `since` to `as_of`."""

    def __init__(self, feed: Feed, since: date, as_of: date) -> None:
        self._feed, self._period = feed, range(since.toordinal() + 1, as_of.toordinal() + 1)
        self.is_local = feed.is_local
        self._checked: dict[str, Quotes | None] = {}
        self._faults: dict[str, list[str]] = {"mended": [], "misdated": [], "unpaid": []}
        self._broken: dict[str, date] = {}

    @property
    def is_behind(self) -> bool:
        return self._feed.is_behind

    def quotes(self, symbols: Sequence[str], final: Mapping[str, date] = {}) -> dict[str, Quotes]:
        new = [symbol for symbol in symbols if symbol not in self._checked]
        found = self._feed.quotes(new, final)
        self._checked |= {s: self._check(s, found[s]) if s in found else None for s in new}
        return {symbol: quotes for symbol in symbols if (quotes := self._checked[symbol])}

    def profiles(self, symbols: Sequence[str]) -> dict[str, Instrument]:
        return self._feed.profiles(symbols)

    def explain(self, unpriced: Sequence[str]) -> list[Message]:
        return self._feed.explain([symbol for symbol in unpriced if symbol not in self._broken])

    def notes(self, unused: Collection[str]) -> Iterator[Message]:
        for key, symbols in self._faults.items():
            if used := [symbol for symbol in symbols if symbol not in unused]:
                yield message(f"market.{key}", symbols=some_of(used))
        if broken := [f"{symbol} ({day})" for symbol, day in self._broken.items()]:
            yield message("market.broken", symbols=some_of(broken))

    def _check(self, symbol: str, quotes: Quotes) -> Quotes | None:
        bars, listing = quotes.bars, quotes.listing
        if listing == CASH_YIELD:
            possible = only(bars, bars.close < _HIGHEST_YIELD)
            return replace(quotes, bars=possible) if possible else None
        if (bars.currency or exchange_of(listing).unit) in HUNDREDTHS:
            bars = _in_one_unit(bars)
        bars = applied_everywhere(bars, quotes.splits)
        mended: list[int] = []
        cliffs: dict[int, float] = {}
        if len(_jumps(bars)):
            is_rate = "=X" in listing
            is_steady = is_rate or is_diversified(listing)
            bars, mended = _without_spikes(bars, quotes.splits.values(), is_steady)
            steps = _unbelievable(bars, is_rate) if is_steady else {}
            for day, fall in steps.items():
                if day >= self._period.stop:
                    break
                if not is_rate and (ratio := common_ratio(np.exp(fall), _DAYS_MOVE, also=100)):
                    bars, cliffs[day] = levelled(bars, day, ratio), ratio
                elif day in self._period:
                    self._broken[symbol] = date.fromordinal(day)
                    return None
                else:
                    bars = only(bars, bars.days >= day) or bars
        bars, misdated, unpaid = _with_real_payouts(bars)
        faults = {"mended": [*mended, *cliffs], "misdated": misdated, "unpaid": unpaid}
        for fault, days in faults.items():
            if any(day in self._period for day in days):
                self._faults[fault].append(symbol)
        return replace(quotes, bars=bars, cliffs=tuple(map(date.fromordinal, cliffs)))


def _in_one_unit(bars: PriceSeries) -> PriceSeries:
    """Yahoo mixes pence with pounds. The unit of most days stands."""
    steps = falls(bars.close) / log(100)
    hundreds = np.where(np.abs(steps - steps.round()) < 0.1, steps.round(), 0).cumsum()
    return scaled(bars, 100 ** (hundreds - np.sort(hundreds)[len(hundreds) // 2]))


def _jumps(bars: PriceSeries) -> Ints:
    """The bars that lie far from the day before, and not because of a payout."""
    at = np.flatnonzero(np.abs(falls(bars.close)) >= VISIBLE)
    is_sudden = bars.days[at] - bars.days[at - 1] <= STALE_DAYS
    return at[is_sudden & (np.abs(np.log(bars.total[at] / bars.total[at - 1])) >= VISIBLE)]


def _without_spikes(
    bars: PriceSeries, listed: Collection[float], is_steady: bool
) -> tuple[PriceSeries, list[int]]:
    """A jump that is soon taken back. Returns the days on which they began too."""
    steps, began, end = falls(bars.close), [], 0
    factors, kept = np.ones(len(steps)), np.ones(len(steps), dtype=bool)
    for away, back in pairwise(_jumps(bars).tolist()):
        if away == end or back - away > _LONGEST_SPIKE or abs(steps[away] + steps[back]) > 0.15:
            continue
        fall = (steps[away] - steps[back]) / 2
        ratio = common_ratio(np.exp(fall), _DAYS_MOVE, also=100)
        is_lost_split = any(abs(abs(fall) - abs(log(split))) < _DAYS_MOVE for split in listed)
        if ratio and (is_steady or is_lost_split or abs(fall) >= _SMALLEST_SPIKE):
            factors[away:back] = ratio
        elif is_steady:
            kept[away:back] = False
        else:
            continue
        began.append(bars.days.item(away))
        end = back
    return only(scaled(bars, factors), kept) or bars, began


def _unbelievable(bars: PriceSeries, is_rate: bool) -> dict[int, float]:
    """By day, the falls that a whole market never has. A currency can be devalued overnight."""
    steps = falls(bars.close)
    found = {bars.days.item(at): steps.item(at) for at in _jumps(bars).tolist()}
    return {day: f for day, f in found.items() if not is_rate or abs(f) >= _LARGEST_DEVALUATION}


def _with_real_payouts(bars: PriceSeries) -> tuple[PriceSeries, list[int], list[int]]:
    """Also returns the days of those listed twice or misdated, and of those never paid."""
    reinvested = bars.total / bars.close
    if reinvested.min() == reinvested.max():
        return bars, [], []
    listed = 1 - reinvested[:-1] / reinvested[1:]
    fall = 1 - bars.close[1:] / bars.close[:-1]
    paid, unpaid = listed.copy(), []
    misdated = _second_listings(listed, fall, bars.close)
    paid[misdated] = 0
    is_unseen = (paid < _NEGATIVE_PAYOUT) | (paid - fall > np.maximum(_UNSEEN_PAYOUT, paid / 2))
    is_large = (paid > _UNSEEN_PAYOUT) | (paid < _NEGATIVE_PAYOUT)
    for at in np.flatnonzero(is_large & is_unseen & (np.diff(bars.days) <= STALE_DAYS)).tolist():
        near = np.arange(max(0, at - _WEEK), min(len(paid), at + _WEEK + 1))
        shows = (np.abs(fall[near] - paid[at]) < paid[at] / 4) & (paid[near] < _SMALLEST_PAYOUT)
        if np.count_nonzero(shows) == 1:
            paid[near[shows]] = paid[at] * bars.close[at] / bars.close[near[shows]]
            misdated.append(at)
        else:
            unpaid.append(at)
        paid[at] = 0
    if misdated or unpaid:
        factors = np.append(1.0, (1 - listed) / (1 - paid)).cumprod()
        bars = replace(bars, total=bars.total * factors)
    return bars, bars.days[1:][misdated].tolist(), bars.days[1:][unpaid].tolist()


def _second_listings(paid: Floats, fall: Floats, close: Floats) -> list[int]:
    """Of one amount paid twice within a week, by no weekly payer, the day that shows it less."""
    at = np.flatnonzero(paid > _SMALLEST_PAYOUT)
    apart = np.concatenate(([np.inf], np.diff(at), [np.inf]))
    is_pair = (apart[1:-1] <= _WEEK) & (np.minimum(apart[:-2], apart[2:]) > 2 * _WEEK)
    first, second = at[:-1][is_pair], at[1:][is_pair]
    is_same = np.isclose(paid[first] * close[first], paid[second] * close[second], rtol=0.01)
    found: list[int] = np.where(fall[first] < fall[second], first, second)[is_same].tolist()
    return found
