"""Exchange rates: the feed's, always through the dollar, or else the statements' own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

import numpy as np

from fomo_kernel.market.feeds.quotes import SECOND_SOURCE, Feed, scaled, until
from fomo_kernel.model.currencies import HUNDREDTHS, whole_unit
from fomo_kernel.model.events import OtherTrade, Trade
from fomo_kernel.model.market import STALE_DAYS, Flags, Floats, Ints, PriceSeries
from fomo_kernel.model.message import Message, message

_LARGEST_JUMP, _NEIGHBOURING_DAYS = 1.25, 92


def rate_symbols(currencies: Iterable[str]) -> list[str]:
    """What a feed is asked for to convert between these."""
    whole = set(map(whole_unit, currencies))
    return [f"{currency}=X" for currency in sorted(whole - {"USD"})] if len(whole) > 1 else []


class Rates:
    def __init__(self, feed: Feed, as_of: date, trades: Iterable[Trade | OtherTrade]) -> None:
        self._feed, self._last_day = feed, as_of.toordinal()
        self._known: dict[tuple[str, str], PriceSeries | None] = {}
        self._from_statements: dict[tuple[str, str], date] = {}  # with the day of the last rate
        self._stated: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
        for trade in trades:
            if trade.rate and trade.rate.amount > 0:
                day, rate = trade.day.toordinal(), float(trade.rate.amount)
                self._stated[trade.currency, trade.rate.currency][day] = rate
                self._stated[trade.rate.currency, trade.currency][day] = 1 / rate

    def between(self, currency: str, into: str) -> PriceSeries | None:
        """What one unit of the first is worth in the second."""
        if (currency, into) not in self._known:
            rate = self._of_the_feed(currency, into) or self._of_the_statements(currency, into)
            self._known[currency, into] = rate
        return self._known[currency, into]

    def on_day(self, currency: str, into: str, day: date) -> Decimal | None:
        rate = self.between(currency, into)
        return Decimal(f"{_on(np.array([day.toordinal()]), rate).item():.8g}") if rate else None

    def into(self, total: str, currencies: Iterable[str]) -> dict[str, PriceSeries]:
        """The rates that can be had. No currency is ever taken one for one."""
        others = sorted(set(currencies) - {total})
        return {currency: rate for currency in others if (rate := self.between(currency, total))}

    def converted(self, bars: PriceSeries, unit: str, into: str) -> PriceSeries | None:
        """Bars that are quoted in `unit`, which may be pence, in another currency."""
        currency, size = whole_unit(unit), 0.01 if unit in HUNDREDTHS else 1.0
        if currency == into:
            return scaled(bars, size, into)
        rate = self.between(currency, into)
        return rate and scaled(bars, size * _on(bars.days, rate), into)

    def notes(self, total: str, currencies: Iterable[str]) -> Iterator[Message]:
        others = sorted(set(currencies) - {total})
        if apart := tuple(c for c in others if not self.between(c, total)):
            yield message("market.no_rate", currencies=apart, currency=total)
        if stated := {c: d for (c, into), d in self._from_statements.items() if into == total}:
            day = str(min(stated.values()))
            yield message("market.stated_rate", currencies=tuple(stated), currency=total, day=day)
        ends = {c: rate.days.item(-1) for c in others if (rate := self.between(c, total))}
        old = {c: d for c, d in ends.items() if c not in stated and self._last_day - d > STALE_DAYS}
        if old:
            day = str(date.fromordinal(min(old.values())))
            yield message("market.old_rate", currencies=tuple(old), currency=total, day=day)

    def _of_the_feed(self, currency: str, into: str) -> PriceSeries | None:
        if (rate := self._quoted(currency, into)) or "USD" in (currency, into):
            return rate
        # Yahoo has no history for some crosses.
        return _crossed(self._quoted(currency, "USD"), self._quoted("USD", into))

    def _quoted(self, currency: str, into: str) -> PriceSeries | None:
        for base, quote, power in ((currency, into, 1), (into, currency, -1)):
            names = [f"{base}{quote}=X"] if self._feed.is_local else []
            if base == "USD":
                names = [f"{quote}=X", *(names or [f"{quote}=X{SECOND_SOURCE}"])]
            for name in names:
                quotes = self._feed.quotes([name]).get(name)
                if bars := quotes and until(quotes.bars, self._last_day):
                    return _flat(bars.days, bars.close**power, into)
        return None

    def _of_the_statements(self, currency: str, into: str) -> PriceSeries | None:
        """Directly, or through a third currency that the statements or the feed link to both."""
        legs: list[PriceSeries | None] = [self._stated_rate(currency, into)]
        rate = legs[0]
        for third in () if rate else sorted({pair[0] for pair in self._stated} - {currency, into}):
            pairs = (currency, third), (third, into)
            legs = [self._of_the_feed(*pair) or self._stated_rate(*pair) for pair in pairs]
            if rate := _crossed(*legs):
                break
        if rate:
            last = min(leg.days.item(-1) for leg in legs if leg)
            self._from_statements[currency, into] = date.fromordinal(last)
        return rate

    def _stated_rate(self, currency: str, into: str) -> PriceSeries | None:
        if not (by_day := self._stated.get((currency, into))):
            return None
        days = np.array(sorted(by_day))
        rates = np.array([by_day[day] for day in days.tolist()])
        likely = _in_line(days, rates)
        return _flat(days[likely], rates[likely], into)


def _in_line(days: Ints, rates: Floats) -> Flags:
    """A rate that is worked out from a faulty row lies far from both of its neighbours."""
    steps, is_soon = np.diff(np.log(rates)), np.diff(days) <= _NEIGHBOURING_DAYS
    jumps = np.sign(steps) * ((np.abs(steps) > np.log(_LARGEST_JUMP)) & is_soon)
    likely = np.ones(len(days), dtype=bool)
    likely[1:-1] = jumps[:-1] * jumps[1:] >= 0
    return likely


def _crossed(first: PriceSeries | None, second: PriceSeries | None) -> PriceSeries | None:
    if not first or not second:
        return None
    days = np.union1d(first.days, second.days)
    return _flat(days, _on(days, first) * _on(days, second), second.currency)


def _on(days: Ints, rate: PriceSeries) -> Floats:
    """The latest rate on each day; the first one before they begin."""
    return rate.close[np.maximum(np.searchsorted(rate.days, days, side="right") - 1, 0)]


def _flat(days: Ints, close: Floats, currency: str) -> PriceSeries:
    return PriceSeries(days, close, close, close, close, close, currency)
