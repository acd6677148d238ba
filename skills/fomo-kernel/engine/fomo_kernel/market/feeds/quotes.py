"""Prices as a feed gives them, and what every feed can be asked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Protocol

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.model.currencies import HUNDREDTHS, whole_unit
from fomo_kernel.model.exchanges import exchange_of
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.market import Flags, Floats, Ints, PriceSeries
from fomo_kernel.model.message import Message

FIELDS = ("open", "high", "low", "close", "total", "split")
CASH_YIELD = "^IRX"  # 13-week US Treasury bills
SECOND_SOURCE = "@frankfurter"  # after a rate's symbol


class Quotes(Struct, frozen=True):
    """Bars up to the feed's last day, adjusted for every split. Their currency may be ""."""

    listing: str  # the symbol that they are filed under
    bars: PriceSeries
    splits: Mapping[int, float]  # ratios by ex-date, as an ordinal
    lists_splits: bool  # False if the feed would not say so even if there was one
    asked_from: int | None = None  # the feed has no bars between this day and the first
    cliffs: tuple[date, ...] = ()  # steps that were levelled, and may be splits that nobody lists


class Feed(Protocol):
    is_local: bool  # asking it for a symbol that it lacks costs nothing

    @property
    def is_behind(self) -> bool:
        """It gave saved prices that it would have liked to refresh."""

    def quotes(self, symbols: Sequence[str], final: Mapping[str, date] = {}) -> dict[str, Quotes]:
        """Those that it has, the most needed first. No price matters after a `final` day."""

    def profiles(self, symbols: Sequence[str]) -> dict[str, Instrument]: ...

    def explain(self, unpriced: Sequence[str]) -> list[Message]:
        """Why these have no prices, and how to get them."""


def quotes_from(
    listing: str, days: Ints, table: Floats, currency: str, lists_splits: bool
) -> Quotes | None:
    """The table has a row for each rising day, a column for each of FIELDS, and NaN for gaps."""
    table = np.where((table > 0) & (table < np.inf), table, np.nan)
    is_split = ~np.isnan(table[:, -1]) & (table[:, -1] != 1)
    splits = dict(zip(days[is_split].tolist(), table[is_split, -1].tolist(), strict=True))
    has_close = ~np.isnan(table[:, FIELDS.index("close")])
    if not has_close.any():
        return None
    days = days[has_close]
    opening, high, low, close, total = (column[has_close] for column in table.T[:-1])
    has_total = ~np.isnan(total)
    with_dividends = close
    if has_total.any():
        with_dividends = close * np.interp(days, days[has_total], (total / close)[has_total])
    bars = PriceSeries(
        days=days,
        open=np.where(np.isnan(opening), close, opening),
        high=np.fmax(high, close),
        low=np.fmin(low, close),
        close=close,
        total=with_dividends,
        currency=currency,
        dividends=bool(has_total.any()) and not _is_price_index(listing),
    )
    return Quotes(listing, bars, splits, lists_splits)


def _is_price_index(listing: str) -> bool:
    if listing.startswith("^"):
        return not listing.endswith("TR") and listing not in ("^GDAXI", "^NZ50")
    return listing == "000001.SS"


def scaled(bars: PriceSeries, factor: Floats | float, currency: str | None = None) -> PriceSeries:
    return replace(
        bars,
        open=bars.open * factor,
        high=bars.high * factor,
        low=bars.low * factor,
        close=bars.close * factor,
        total=bars.total * factor,
        currency=currency or bars.currency,
    )


def scaled_before(bars: PriceSeries, day: int, factor: float) -> PriceSeries:
    return scaled(bars, np.where(bars.days < day, factor, 1.0))


def only(bars: PriceSeries, kept: Flags) -> PriceSeries | None:
    if kept.all():
        return bars
    if not kept.any():
        return None
    return replace(
        bars,
        days=bars.days[kept],
        open=bars.open[kept],
        high=bars.high[kept],
        low=bars.low[kept],
        close=bars.close[kept],
        total=bars.total[kept],
    )


def until(bars: PriceSeries, day: int) -> PriceSeries | None:
    """None if every bar is later."""
    return only(bars, bars.days <= day)


def in_whole_units(bars: PriceSeries, listing: str) -> PriceSeries:
    """Pounds for pence. Bars that name no currency are in their exchange's usual unit."""
    unit = bars.currency or exchange_of(listing).unit
    bars = scaled(bars, 0.01) if unit in HUNDREDTHS else bars
    return replace(bars, currency=whole_unit(unit))
