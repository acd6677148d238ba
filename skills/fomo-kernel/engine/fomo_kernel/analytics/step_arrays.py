"""Steps as arrays, with their rows and rates. The tapes of shares and of contracts build on it."""

from datetime import date
from functools import cached_property
from itertools import chain
from operator import attrgetter

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Cycle, Origin, Step
from fomo_kernel.model.market import Flags, Floats, Ints

_ORIGINS = {origin: number for number, origin in enumerate(Origin)}
_FIGURES = (
    "cycle", "time", "shares", "held_before", "held_after", "price", "cost_before", "fee",
    "realized",
)  # fmt: skip


class StepArrays(Struct, frozen=True, dict=True):
    """Every array has one value a step."""

    portfolio: Portfolio
    steps: tuple[Step, ...]
    cycles: Ints
    days: Ints  # `date.toordinal()`
    rows: Ints
    rates: Floats  # into the currency of totals; NaN if unknown
    origins: Ints  # each is one number
    times: Floats  # NaN if the statement has none
    shares: Floats
    held_before: Floats
    held_after: Floats
    prices: Floats
    costs_before: Floats
    fees: Floats
    realized: Floats

    def comes_from(self, origin: Origin) -> Flags:
        return np.equal(self.origins, _ORIGINS[origin])

    @cached_property
    def grows(self) -> Flags:
        return self.shares * self.held_before >= 0

    @cached_property
    def amounts(self) -> Floats:
        """In the currency of totals."""
        return np.abs(self.shares) * self.prices * self.rates


def step_arrays(
    portfolio: Portfolio, steps: tuple[Step, ...], cycles: tuple[Cycle, ...]
) -> StepArrays:
    count, grid = len(steps), portfolio.grid
    # One pass, since reaching each step takes longer than reading its figures.
    table = np.fromiter(
        chain.from_iterable(map(attrgetter(*_FIGURES), steps)), np.float64, len(_FIGURES) * count
    )
    of_cycles, *figures = table.reshape(-1, len(_FIGURES)).T.copy()
    numbers = of_cycles.astype(np.int64)
    days = np.fromiter(map(date.toordinal, [step.day for step in steps]), np.int64, count)
    origins = np.fromiter([_ORIGINS[step.origin] for step in steps], np.int64, count)

    rows, rates = grid.days.searchsorted(days), np.full(count, np.nan)
    currencies = np.array([cycle.currency for cycle in cycles], dtype=object)
    for currency, rate in grid.rate.items():
        own = (currencies == currency)[numbers]
        rates[own] = rate[rows[own]]
    return StepArrays(portfolio, steps, numbers, days, rows, rates, origins, *figures)
