"""The prices behind options, and what they say of an option that no row ends or adjusts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from math import log, sqrt
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from fomo_kernel.book.adjustments import ContractEvent
from fomo_kernel.market.feeds.quotes import Quotes, in_whole_units, scaled_before, until
from fomo_kernel.model.book import Book
from fomo_kernel.model.contracts import Contract, Right
from fomo_kernel.model.events import Conversion, Effect, Ending, Trade, events_of
from fomo_kernel.model.market import STALE_DAYS, PriceSeries
from fomo_kernel.model.money import ZERO, normalized
from fomo_kernel.model.source import NO_SOURCE

_LISTINGS = {
    "SPX": "^GSPC", "XSP": "^XSP", "NDX": "^NDX", "RUT": "^RUT", "VIX": "^VIX", "OEX": "^OEX",
    "BRKB": "BRK-B", "BFB": "BF-B",
}  # fmt: skip
_FUTURE = re.compile(r"\w{1,3}[FGHJKMNQUVXZ]\d\d?")
# An option can be exercised after the close, and one on an index may settle at the open.
_CLEARLY_OUT = 0.01
_FARTHEST_STRIKE = log(1.6)  # beyond this, the prices may be another listing's or miss a split
_SATURDAY = 5


def listing_of(underlying: str) -> str:
    return _LISTINGS.get(underlying, underlying)


def last_expiries(contracts: Iterable[Contract]) -> dict[str, date]:
    """By the underlying of each option. Futures and contracts themselves are never looked up."""
    expiries: dict[str, date] = {}
    for terms in contracts:
        if terms.right and terms.expiry and terms.expiry > expiries.get(terms.underlying, date.min):
            expiries[terms.underlying] = terms.expiry
    return {name: day for name, day in expiries.items() if not _FUTURE.fullmatch(name)}


def _in_a_symbol(strike: Decimal) -> str:
    return f"{strike * 1000:08.0f}"


def _is_flat_without(change: Conversion, rows: Sequence[ContractEvent]) -> bool:
    """The new contract was opened and closed by itself, so the broker may have adjusted none."""
    later = [row for row in rows if row.day >= change.day]
    fills = events_of(Trade, later)
    if not fills or len(fills) < len(later) or fills[0].effect is Effect.CLOSE:
        return False
    return not sum(fill.signed_quantity for fill in fills)


def _as_traded(quotes: Quotes, as_of: date) -> PriceSeries | None:
    """With no split allowed for, as strikes are written."""
    bars = in_whole_units(quotes.bars, quotes.listing)
    for day, ratio in quotes.splits.items():
        bars = scaled_before(bars, day, ratio)
    return until(bars, as_of.toordinal())


class Underlyings:
    def __init__(self, quotes: Mapping[str, Quotes], shares: Book) -> None:
        self._quotes, self._stated_splits, self._as_of = quotes, shares.splits, shares.as_of
        self.bars = {s: bars for s, q in quotes.items() if (bars := _as_traded(q, shares.as_of))}

    def show_worthless(self, ending: Ending, opened: date) -> bool:
        """Whether an option that lacks this row expired out of the money."""
        terms = ending.contract
        bars = self.bars.get(terms.underlying)
        if terms.adjusted or not (terms.strike and terms.expiry and bars):
            return False
        quotes = self._quotes[terms.underlying]
        first = opened.toordinal()
        last = terms.expiry.toordinal() - (terms.expiry.weekday() == _SATURDAY)
        stated = (day.toordinal() for day, _ in self._stated_splits.get(terms.underlying, ()))
        has_split = any(first < day <= last for day in (*quotes.splits, *stated))
        start, end = np.searchsorted(bars.days, [first, last], side="right") - 1
        is_covered = (
            start >= 0 and first - bars.days[start] <= STALE_DAYS and bars.days[end] == last
        )
        if has_split or not is_covered or bars.currency != ending.currency:
            return False
        strike = float(terms.strike)
        if abs(log(strike / bars.close[start])) > _FARTHEST_STRIKE:
            return False
        finals = [
            bars.close.item(end),
            *([bars.open.item(end)] if quotes.listing[0] == "^" else []),
        ]
        if terms.right is Right.CALL:
            return max(finals) < strike * (1 - _CLEARLY_OUT)
        return min(finals) > strike * (1 + _CLEARLY_OUT)

    def unlisted_adjustments(self, events: Sequence[ContractEvent]) -> list[Conversion]:
        """For options held through a split of so many for one, if no later row names them.

        The exchange multiplies the contracts and divides the strike. Some brokers give no row.
        """
        rows: dict[tuple[str, str], list[ContractEvent]] = defaultdict(list)
        split = {symbol for symbol in self.bars if self._quotes[symbol].splits}
        for event in events if split else ():
            if event.contract and event.contract.underlying in split:
                rows[event.account, event.symbol].append(event)
                if isinstance(event, Conversion):
                    rows[event.account, event.into].append(event)
        found = [
            change
            for change in filter(None, map(self._adjustment, rows.values()))
            if not _is_flat_without(change, rows.get((change.account, change.into), ()))
        ]
        # The lowest strike first, since a higher one may take its name.
        return sorted(found, key=attrgetter("symbol"))

    def _adjustment(self, rows: Sequence[ContractEvent]) -> Conversion | None:
        fills = events_of(Trade, rows)
        held = abs(sum((fill.signed_quantity for fill in fills), ZERO))
        if len(fills) < len(rows) or not held or fills[0].effect is Effect.CLOSE:
            return None
        last, terms = fills[-1], fills[-1].contract
        if not (terms and terms.strike and terms.expiry) or terms.adjusted:
            return None
        stem = last.symbol.removesuffix(_in_a_symbol(terms.strike))
        bars, splits = self.bars[terms.underlying], self._quotes[terms.underlying].splits
        end = min(terms.expiry, self._as_of).toordinal()
        day = min((day for day in splits if last.day.toordinal() < day <= end), default=0)
        if (
            stem == last.symbol
            or not day
            or splits[day] < 2
            or splits[day] % 1
            or bars.days[0] >= day
        ):
            return None
        ratio, before = int(splits[day]), bars.close.item(bars.days.searchsorted(day) - 1)
        if float(terms.strike) < before / sqrt(ratio):  # the broker may have restated its fills
            return None
        strike = (terms.strike / ratio).quantize(Decimal("0.01"), ROUND_HALF_UP)
        return Conversion(
            day=date.fromordinal(day),
            source=NO_SOURCE,
            account=last.account,
            symbol=last.symbol,
            into=stem + _in_a_symbol(strike),
            given=held,
            received=held * ratio,
            contract=replace(terms, strike=normalized(strike)),
        )
