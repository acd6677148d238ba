"""What each symbol is: the user's maps first, then the built-in table, then Yahoo."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from fomo_kernel.market.instruments.members import member_sector, member_ticker
from fomo_kernel.market.instruments.profiles import is_fund_name, named_fund, named_region
from fomo_kernel.model.events import Trade
from fomo_kernel.model.exchanges import exchange_of, is_isin, spellings
from fomo_kernel.model.instrument import Instrument, InstrumentKind
from fomo_kernel.model.performance import Position

LARGE_WEIGHT = 0.05
MOST_UNKNOWNS = 8
_TABLE = Path(__file__).with_name("instruments.toml")
# A UCITS fund keeps its ticker on these exchanges, and the table lists it once, ending in ".*".
_UCITS_SUFFIXES = ("L", "DE", "F", "AS", "PA", "MI", "SW", "SG", "MU", "BR", "IR")
_LONGEST_STOCK_TICKER = 3  # of those that a European fund also has
_SAME_TICKERS = {"BO": "NS", "F": "DE"}
_VAGUE_KINDS = (InstrumentKind.UNKNOWN, InstrumentKind.EQUITY, InstrumentKind.FUND)
_DIVERSIFIED_KINDS = (
    InstrumentKind.BROAD_MARKET_ETF,
    InstrumentKind.REGIONAL_ETF,
    InstrumentKind.BOND_ETF,
    InstrumentKind.SECTOR_ETF,
)

_Entry = TypeVar("_Entry")


def ticker_of(isin: str) -> str | None:
    return _tickers().get(isin) or member_ticker(isin) if is_isin(isin) else None


def built_in(listing: str) -> Instrument | None:
    """From our own table, or else as a member of a large index."""
    if known := _entry(_table(), listing):
        return known
    sector = member_sector(ticker_of(listing) or listing)
    return Instrument(InstrumentKind.EQUITY, sector) if sector else None


def is_diversified(listing: str) -> bool:
    """An index, or a fund of so many securities that it never moves by a third in a day."""
    if listing in exchange_of(listing).benchmarks or listing.startswith("^"):
        return True
    known = _entry(_table(), listing)
    return known is not None and known.kind in _DIVERSIFIED_KINDS


def region_of(listing: str, fill: Trade | None) -> str | None:
    """Of an index fund: "world" or "us", if that is what it holds, wherever it is listed."""
    known = _entry(_regions(), listing) or (fill and _entry(_regions(), fill.isin))
    return known or named_region((fill and fill.name) or listing)


def usual_instrument(listing: str, profile: Instrument | None, fill: Trade | None) -> Instrument:
    """The built-in table, then Yahoo, then the name that the statement gives a fund."""
    if known := built_in(listing) or (fill and built_in(fill.isin)):
        return known
    if profile and profile.kind not in (InstrumentKind.UNKNOWN, InstrumentKind.FUND):
        return profile
    name = (fill and fill.name) or listing
    # A statement that names no market leaves a European fund in dollars with a bare ticker.
    european = _table().get(f"{listing}.*") if len(listing) > _LONGEST_STOCK_TICKER else None
    found = named_fund(name) or profile or european or Instrument()
    is_some_fund = found.kind is InstrumentKind.UNKNOWN and is_fund_name(name)
    return Instrument(InstrumentKind.FUND) if is_some_fund else found


def large_unknowns(positions: Sequence[Position]) -> tuple[str, ...]:
    """Large positions, largest first, of which a map could say what the review does not know."""
    unknown = (
        position.symbol
        for position in positions
        if (position.weight is None or position.weight >= LARGE_WEIGHT)
        and position.instrument.kind in _VAGUE_KINDS
        and not position.instrument.sector
    )
    return tuple(unknown)[:MOST_UNKNOWNS]


def _entry(table: Mapping[str, _Entry], listing: str) -> _Entry | None:
    listing = ticker_of(listing) or listing
    stem, _, suffix = listing.rpartition(".")
    names = spellings(listing)
    if stem and suffix in _UCITS_SUFFIXES:
        names.append(f"{stem}.*")
    if stem and suffix in _SAME_TICKERS:
        names.append(f"{stem}.{_SAME_TICKERS[suffix]}")
    return next((table[name] for name in names if name in table), None)


@cache
def _document() -> dict[str, dict[str, str]]:
    return tomllib.loads(_TABLE.read_text(encoding="utf-8"))


@cache
def _regions() -> dict[str, str]:
    return {s: region for region, text in _document()["regions"].items() for s in _symbols(text)}


@cache
def _tickers() -> dict[str, str]:
    return tomllib.loads(_TABLE.with_name("isins.toml").read_text(encoding="utf-8"))


@cache
def _table() -> dict[str, Instrument]:
    document = {name: part for name, part in _document().items() if name != "regions"}
    themes = {s: theme for theme, text in document.pop("themes").items() for s in _symbols(text)}
    table = {}
    for kind, sectors in document.items():
        for sector, text in sectors.items():
            plain = Instrument(InstrumentKind(kind), "" if sector == "any" else sector)
            for symbol in _symbols(text):
                theme = themes.get(symbol)
                table[symbol] = Instrument(plain.kind, plain.sector, theme) if theme else plain
    return table


def _symbols(text: str) -> Iterator[str]:
    """A line that begins with a suffix gives it to every ticker on the line."""
    for line in text.splitlines():
        words = line.split()
        suffix = words.pop(0) if words and words[0].startswith(".") else ""
        yield from (word + suffix for word in words)
