"""Steps on a portfolio's grid. The tapes of shares and of contracts build on this."""

from functools import cached_property
from math import nan
from typing import Self

import numpy as np
from msgspec.structs import asdict

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.step_figures import StepFigures, figures_of
from fomo_kernel.model.book import Book, Contracts
from fomo_kernel.model.currencies import rough_rate
from fomo_kernel.model.events import Trade, events_of
from fomo_kernel.model.market import Flags, Floats, Ints

_FAR_APART = 1.05


class StepArrays(StepFigures, frozen=True):
    portfolio: Portfolio

    @cached_property
    def rows(self) -> Ints:
        return self.portfolio.grid.days.searchsorted(self.days)

    @cached_property
    def rates(self) -> Floats:
        """Into the currency of totals; NaN if unknown."""
        rates = np.full(len(self.steps), nan)
        currencies = np.array(self.currencies, dtype=object)
        for currency, rate in self.portfolio.grid.rate.items():
            own = (currencies == currency)[self.symbol_numbers]
            rates[own] = rate[self.rows[own]]
        return rates

    @cached_property
    def amounts(self) -> Floats:
        """In the currency of totals."""
        return np.abs(self.shares) * self.prices * self.rates

    @cached_property
    def rough_amounts(self) -> Floats:
        """For a share of all the money, which a currency with no rate must not drop out of."""
        into = self.portfolio.market.currency
        rough = np.array([rough_rate(currency, into) for currency in self.currencies])
        rates = np.where(np.isnan(self.rates), rough[self.symbol_numbers], self.rates)
        return np.abs(self.shares) * self.prices * rates

    @cached_property
    def may_hide_adds(self) -> Flags:
        """With no times a day's entries are one order, though at prices too far apart for one."""
        hides = np.zeros(len(self.steps), dtype=bool)
        for step in self.steps_of(np.flatnonzero(self.grows & np.isnan(self.times))):
            if len(step.events) > 1:
                prices = [float(each.price) for each in events_of(Trade, step.events)]
                hides[step.number] = max(prices, default=0) > _FAR_APART * min(prices, default=0)
        return hides

    @classmethod
    def of(cls, book: Book | Contracts, portfolio: Portfolio) -> Self:
        return cls(**asdict(figures_of(book)), portfolio=portfolio)
