"""Prices up to the as-of date. The only model module that needs numpy."""

from collections.abc import Mapping
from datetime import date

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fomo_kernel.model.events import Split
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.message import Message

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# No exchange's holiday lasts longer, so a series with an older last bar has stopped.
STALE_DAYS = 10
LONG_WEEKEND = 4  # days from one bar to the next


class PriceSeries(Struct, frozen=True, dict=True):
    """Daily bars in the share units of the as-of date. No NaN: a missing range is the close."""

    days: Ints  # `date.toordinal()`, rising
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    total: Floats  # the close with dividends reinvested; only its ratios mean anything
    currency: str
    dividends: bool = True  # False if `total` is only the close, as for a price index
    # Fills before the first real bar and after the last stand in as bars. These count them.
    fills_before: int = 0
    fills_after: int = 0

    @property
    def real_bars(self) -> slice:
        return slice(self.fills_before, len(self.days) - self.fills_after)

    @property
    def is_continued(self) -> bool:
        """By the statements, for longer than any index could be taken to stand still."""
        return self.days.item(-1) - self.quoted[1] > LONG_WEEKEND

    @property
    def quoted(self) -> tuple[int, int]:
        """The days of the first and last real bar."""
        return self.days.item(self.fills_before), self.days.item(-1 - self.fills_after)


class MarketData(Struct, frozen=True):
    currency: str  # of totals
    # Only series that fit the fills, each in its position's currency; also benchmarks and funds.
    series: Mapping[str, PriceSeries] = {}
    # By currency: `close` is what one unit is worth in the currency of totals.
    rates: Mapping[str, PriceSeries] = {}
    instruments: Mapping[str, Instrument] = {}
    benchmarks: Mapping[str, str] = {}  # symbol -> a key of `series`
    sector_funds: Mapping[str, str] = {}  # symbol -> a key of `series`
    notes: tuple[Message, ...] = ()
    stray_steps: frozenset[int] = frozenset()  # priced so far from the market as to be slips
    cash_yield: PriceSeries | None = None  # `close` is the risk-free rate, in percent a year
    splits: tuple[Split, ...] = ()  # applied to the book although no statement lists them
    uncounted: frozenset[str] = frozenset()  # split by an unknown ratio, so of unknown value
    # By the underlying of each option. Unlike `series`, these are as traded, as strikes are.
    underlyings: Mapping[str, PriceSeries] = {}
    listings: Mapping[str, str] = {}  # what the feed calls each symbol
    spin_offs: Mapping[str, date] = {}  # by the parent, whose cost still includes what left it
    closes_differ: bool = False  # some holding is compared with another exchange's index

    def instrument(self, symbol: str) -> Instrument:
        return self.instruments.get(symbol, Instrument())
