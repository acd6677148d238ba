"""Prices up to the as-of date. The only model module that needs numpy."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.message import Message

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class PriceSeries:
    """Daily bars in the share units of the as-of date. No NaN: a missing range is the close."""

    days: Ints  # `date.toordinal()`, rising
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    total: Floats  # the close with dividends reinvested; only its ratios mean anything
    currency: str


@dataclass(frozen=True)
class MarketData:
    currency: str  # of totals
    # Only series that fit the fills, each in its position's currency; also benchmarks and funds.
    series: Mapping[str, PriceSeries] = field(default_factory=dict)
    # By currency: `close` is what one unit is worth in the currency of totals.
    rates: Mapping[str, PriceSeries] = field(default_factory=dict)
    instruments: Mapping[str, Instrument] = field(default_factory=dict)
    benchmarks: Mapping[str, str] = field(default_factory=dict)  # symbol -> a key of `series`
    sector_funds: Mapping[str, str] = field(default_factory=dict)  # symbol -> a key of `series`
    notes: tuple[Message, ...] = ()

    def instrument(self, symbol: str) -> Instrument:
        return self.instruments.get(symbol, Instrument())
