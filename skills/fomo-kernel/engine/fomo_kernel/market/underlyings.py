"""The prices behind options, and what they say of an option that no row ends."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from math import log

import numpy as np

from fomo_kernel.market.feeds.quotes import Quotes, in_whole_units, scaled_before, until
from fomo_kernel.model.book import Book
from fomo_kernel.model.contracts import Contract, Right
from fomo_kernel.model.events import Ending
from fomo_kernel.model.market import STALE_DAYS, PriceSeries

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


def _as_traded(quotes: Quotes, as_of: date) -> PriceSeries | None:
    """With no split allowed for, as strikes are written."""
    bars = in_whole_units(quotes.bars, quotes.listing)
    for day, ratio in quotes.splits.items():
        bars = scaled_before(bars, day, ratio)
    return until(bars, as_of.toordinal())


class Underlyings:
    def __init__(self, quotes: Mapping[str, Quotes], shares: Book) -> None:
        self._quotes, self._stated_splits = quotes, shares.splits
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
