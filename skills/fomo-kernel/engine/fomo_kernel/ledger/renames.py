"""One ISIN in one currency is one holding, under its latest ticker."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from msgspec.structs import replace

from fomo_kernel.model.events import (
    Conversion,
    Event,
    OtherTrade,
    Snapshot,
    Trade,
    Transfer,
    changes_nothing,
)

_Listing = tuple[str, str]  # ISIN and currency


class _Use(NamedTuple):
    """Of a symbol. The greatest is the one to keep."""

    is_ticker: bool
    day: date
    turn: int


class Renames(NamedTuple):
    by_listing: dict[_Listing, str]
    by_symbol: dict[str, str]  # for events with no ISIN, unless another company has the symbol
    news: list[tuple[str, str]]  # old and new tickers that memory has not yet joined

    def applied(self, events: Sequence[Event]) -> Sequence[Event]:
        if not self.by_listing:
            return events
        renamed = map(self._renamed, events)
        return [event for event in renamed if not changes_nothing(event)]

    def _renamed(self, event: Event) -> Event:
        if isinstance(event, Snapshot):
            held = (
                replace(h, symbol=self.by_symbol.get(h.symbol, h.symbol)) for h in event.holdings
            )
            return replace(event, holdings=tuple(held))
        if isinstance(event, Trade | Transfer) and event.isin:
            symbol = self.by_listing.get((event.isin, event.currency), event.symbol)
        else:
            symbol = self.by_symbol.get(event.symbol, event.symbol)
        if isinstance(event, Conversion):
            return replace(event, symbol=symbol, into=self.by_symbol.get(event.into, event.into))
        unchanged = symbol == event.symbol or isinstance(event, OtherTrade)
        return event if unchanged else replace(event, symbol=symbol)


def find_renames(histories: Sequence[Sequence[Event]]) -> Renames:
    """Memory comes first, then each file."""
    uses: dict[_Listing, dict[str, _Use]] = defaultdict(dict)
    last_fills = [_last_fills(events) for events in histories]
    for turn, fills in enumerate(last_fills):
        for fill in fills:
            use = _Use(fill.symbol not in (fill.isin, getattr(fill, "name", "")), fill.day, turn)
            symbols = uses[fill.isin, fill.currency]
            symbols[fill.symbol] = max(use, symbols.get(fill.symbol, use))
    latest = {listing: max(used, key=used.__getitem__) for listing, used in uses.items()}
    renamed = {listing: symbol for listing, symbol in latest.items() if len(uses[listing]) > 1}
    old = [(symbol, listing) for listing in renamed for symbol in uses[listing]]
    in_use, remembered = set(latest.values()), {fill.symbol for fill in last_fills[0]}
    return Renames(
        by_listing=renamed,
        by_symbol={symbol: latest[listing] for symbol, listing in old if symbol not in in_use},
        news=[
            (symbol, latest[listing])
            for symbol, listing in old
            if symbol != latest[listing] and uses[listing][symbol].is_ticker
            if symbol in remembered or latest[listing] not in remembered
        ],
    )


def _last_fills(events: Sequence[Event]) -> list[Trade | Transfer]:
    """With the opening holdings, which are the only sign of a stock that was not traded."""
    named = (e for e in events if isinstance(e, (Trade, Transfer)) and e.isin)
    return list({(e.isin, e.currency, e.symbol): e for e in named}.values())
