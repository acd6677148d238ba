"""The steps in options and futures as arrays, as the tape has those in shares."""

from functools import cached_property
from itertools import chain
from math import nan

import numpy as np

from fomo_kernel.analytics.campaigns import campaigns_of
from fomo_kernel.analytics.columns import Columns, column
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.analytics.step_arrays import StepArrays
from fomo_kernel.model.book import Origin, Step
from fomo_kernel.model.contracts import Contract, Right
from fomo_kernel.model.events import Ending
from fomo_kernel.model.market import Flags, Floats, Ints

CALL, PUT = 1, -1
_RIGHTS = {Right.CALL: CALL, Right.PUT: PUT, None: 0}


class Terms(Columns, frozen=True):
    rights: Floats  # `CALL` or `PUT`; 0 for a future
    strikes: Floats  # 0 if there is none
    multipliers: Floats
    expiries: Floats  # `date.toordinal()`; NaN if unknown
    adjusted: Flags


class ContractTape(StepArrays, frozen=True):
    @cached_property
    def positions(self) -> Ints:
        """Places in `Book.campaigns`."""
        return campaigns_of(self.portfolio).of_contract_cycles[self.cycles]

    @cached_property
    def terms(self) -> Terms:
        contracts = (cycle.contract for cycle in self.portfolio.book.contracts.cycles)
        table = np.fromiter(chain.from_iterable(map(_figures, filter(None, contracts))), np.float64)
        rights, strikes, multipliers, expiries, adjusted = table.reshape(-1, 5).T
        return Terms(rights, strikes, multipliers, expiries, adjusted != 0).among(self.cycles)

    @cached_property
    def replaces(self) -> Ints:
        """For the opening in a roll, the number of the close; else -1."""
        rolls, replaces = campaigns_of(self.portfolio).rolls, np.full(len(self.steps), -1)
        replaces[column(rolls, "opening.number", int)] = column(rolls, "closing.number", int)
        return replaces

    @cached_property
    def rolled_out(self) -> Flags:
        return np.isin(np.arange(len(self.steps)), self.replaces[self.replaces >= 0])

    @cached_property
    def delivered(self) -> Flags:
        delivered = np.zeros(len(self.steps), dtype=bool)
        for number in np.flatnonzero(~self.comes_from(Origin.DECISION)).tolist():
            events = self.steps[number].events
            delivered[number] = any(isinstance(each, Ending) and each.delivers for each in events)
        return delivered

    @cached_property
    def values(self) -> Floats:
        """The price of one contract, or what it was worth when it delivered. NaN if unknown."""
        values = self.prices.copy()
        for number in np.flatnonzero(self.delivered).tolist():
            values[number] = _value_delivered(self.steps[number], self.portfolio)
        return values

    @cached_property
    def assigned_unpriced(self) -> Ints:
        """The positions in which an option was assigned at a market price that is not known."""
        return self.positions[self.delivered & (self.shares > 0) & np.isnan(self.values)]

    @cached_property
    def gains(self) -> Floats:
        """What each opening or add made in the closes after it. NaN while open, and for a close."""
        worth = (self.values + self.fees / self.shares) * self.rates
        fetched = self._fetched_later(np.where(self.comes_from(Origin.TRANSFER), nan, worth))
        return np.where(self.grows, self.shares * (fetched - worth), nan)

    def _fetched_later(self, worth: Floats) -> Floats:
        """By one contract that is held after each step, in all the closes that follow."""
        closes = self._next_closes()
        fetched = np.append(worth, nan)
        for close in np.flatnonzero(~self.grows & (self.held_after != 0))[::-1].tolist():
            left = self.held_after.item(close) / self.held_before.item(close)
            fetched[close] = left * fetched.item(closes.item(close)) + (1 - left) * worth.item(
                close
            )
        return fetched[closes]

    def _next_closes(self) -> Ints:
        """The number of the next close in the same cycle; -1 if there is none."""
        count = len(self.steps)
        keys = self.cycles * count + np.arange(count)
        closes = np.append(np.sort(keys[~self.grows]), -1)
        cycles, numbers = np.divmod(closes[closes[:-1].searchsorted(keys, "right")], count)
        return np.where(cycles == self.cycles, numbers, -1)


@worked_out_once
def contract_tape_of(portfolio: Portfolio) -> ContractTape:
    return ContractTape.of(portfolio.book.contracts, portfolio)


def _figures(terms: Contract) -> tuple[float, ...]:
    expiry = terms.expiry.toordinal() if terms.expiry else nan
    strike, multiplier = float(terms.strike or 0), float(terms.multiplier)
    return _RIGHTS[terms.right], strike, multiplier, expiry, terms.adjusted


def _value_delivered(step: Step, portfolio: Portfolio) -> float:
    """The book ends such an option at nothing and trades its shares at the strike.

    What holding it came to also counts the gap to their market price. NaN if that is unknown.
    """
    terms = portfolio.book.contracts.terms[step.symbol]
    series, day = portfolio.market.underlyings.get(terms.underlying), step.day.toordinal()
    if series is None or terms.adjusted or not series.days[0] <= day <= series.days[-1]:
        return nan
    last = min(day, terms.expiry.toordinal()) if terms.expiry else day
    close = series.close.item(series.days.searchsorted(last, "right") - 1)
    above = close - float(terms.strike or 0)
    return max(0.0, above if terms.right is Right.CALL else -above) * float(terms.multiplier)
