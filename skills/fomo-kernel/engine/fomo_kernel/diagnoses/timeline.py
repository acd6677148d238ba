"""Orders in shares and in contracts on one clock, for the findings about pace and about losses."""

from collections.abc import Iterator
from math import nan

import numpy as np
from numpy.typing import NDArray

from fomo_kernel.analytics.columns import Columns
from fomo_kernel.analytics.outcomes import outcomes_of
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import Tape
from fomo_kernel.diagnoses.contract_positions import ContractPositions, Stance, margins_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.rules.ticket_tape import END_OF_DAY, ticket_tape_of


class Timeline(Columns, frozen=True):
    """Every array has one value an order, oldest first. Money is in the currency of totals.

    A roll is only the close that it begins with, and a contract's expiry is a close too.
    """

    steps: NDArray[np.object_]  # of an order with several legs, the largest
    positions: Ints
    stances: Ints
    days: Ints
    times: Floats  # NaN if the statement has none
    chosen: Flags  # not an expiry or an assignment
    grows: Flags
    opens: Flags
    ends: Flags  # it leaves nothing of its largest leg
    sizes: Floats  # of a close, the size that it was opened at
    results: Floats  # of a close
    outcomes: Floats  # of its whole position; NaN while that is open

    def earlier_that_day(self, values: Floats) -> Floats:
        """For each order, the sum of the values of those before it on its day."""
        sums = np.cumsum(values) - values
        return np.asarray(sums - sums[self.days.searchsorted(self.days)])

    def chosen_steps(self, orders: Ints) -> list[Step]:
        return list(self.steps[orders].tolist())

    def within_stance(self, orders: Ints) -> Iterator[Flags]:
        """Which of these orders have each stance in turn."""
        stances = self.stances[orders]
        return (stances == stance for stance in np.unique(stances))


def timeline_of(tape: Tape, wanted: Flags, gains: Floats, contracts: ContractPositions) -> Timeline:
    """Of the `wanted` steps in shares, whose `gains` are on average cost, and all contracts."""
    of_shares = _of_shares(tape, gains).among(wanted & (tape.amounts > 0))
    if not (contracts and (of_contracts := _of_contracts(tape.portfolio, contracts))):
        return of_shares
    both = of_shares.followed_by(of_contracts)
    # With no times, a day's openings in contracts are taken to come before its closes.
    last = END_OF_DAY + (both.stances != Stance.SHARES) * (2 - both.grows)
    seconds = np.where(np.isnan(both.times), last, both.times)
    return both.among(
        np.lexsort((both.positions * (both.stances != Stance.SHARES), seconds, both.days))
    )


def _of_shares(tape: Tape, gains: Floats) -> Timeline:
    paid = np.where(tape.grows, tape.amounts, np.abs(tape.shares) * tape.costs_before * tape.rates)
    outcomes = outcomes_of(tape.portfolio)
    return Timeline(
        steps=np.fromiter(tape.steps, object),
        positions=tape.cycles,
        stances=np.full(len(paid), Stance.SHARES),
        days=tape.days,
        times=tape.times,
        chosen=np.ones(len(paid), dtype=bool),
        grows=tape.grows,
        opens=tape.opens,
        ends=tape.held_after == 0,
        sizes=paid,
        results=(paid * gains * ~tape.grows).round(6),
        outcomes=np.where(outcomes.closed, outcomes.realized, nan)[tape.cycles] * tape.rates,
    )


def _of_contracts(portfolio: Portfolio, contracts: ContractPositions) -> Timeline:
    """An opening's size is the premium paid, a sold option's margin, or a future's whole value.

    The premium received would not do: it rises after a fall, with no change in what is sold.
    """
    tickets = ticket_tape_of(portfolio)
    legs, places = tickets.legs, contracts.places_of(tickets)
    stances = contracts.stances[places]
    whole = contracts.rates[places] * (np.abs(legs.shares) * legs.prices)[tickets.leads]
    sizes = np.where(stances == Stance.FUTURE, whole, np.abs(tickets.paid))
    if (is_sold := (stances == Stance.SOLD) & (tickets.paid < 0)).any():
        sizes = np.where(is_sold, np.maximum(sizes, tickets.rates * margins_of(tickets)[0]), sizes)
    openings = contracts.openings[places]
    legs_closed = np.minimum(1, tickets.leg_counts / tickets.leg_counts[openings])
    closed = sizes[openings] * legs_closed * tickets.sizes / tickets.sizes[openings]
    sizes = np.where(tickets.grows, sizes, closed)
    counts = np.where(tickets.grows, ~tickets.rolls, tickets.decided | (tickets.realized != 0))
    return Timeline(
        steps=np.fromiter(legs.steps, object)[tickets.leads],
        positions=len(portfolio.book.cycles) + places,
        stances=stances,
        days=tickets.days,
        times=tickets.times,
        chosen=tickets.decided,
        grows=tickets.grows,
        opens=tickets.opens,
        ends=legs.held_after[tickets.leads] == 0,
        sizes=sizes,
        results=tickets.realized,
        outcomes=contracts.results[places],
    ).among((places >= 0) & (sizes != 0) & counts)
