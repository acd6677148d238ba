"""Orders in options and futures as arrays: the legs of one order go through together.

Contracts have no market prices, so what refusing one changes is known only from the later fills.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.columns import sums_by
from fomo_kernel.analytics.contract_tape import ContractTape, contract_tape_of
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import ONE_ORDER_SECONDS, Origin, Step
from fomo_kernel.model.market import Flags, Floats, Ints

END_OF_DAY = 86_400
# An add nearer to the average price than this is finishing an order.
OPTION_DIP, FUTURE_DIP = 0.05, 0.0001


class TicketTape(Struct, frozen=True, dict=True):
    """One value a ticket, oldest first. Those with no time come at the end of their day.

    Money is in the currency of totals, and NaN without an exchange rate.
    """

    legs: ContractTape
    of_legs: Ints  # the number of each step's ticket
    first_legs: Ints  # step numbers
    positions: Ints  # places in `Book.campaigns`
    days: Ints
    times: Floats
    grows: Flags  # all its legs do, or none
    opens: Flags  # the whole position, and not just a leg
    decided: Flags
    rates: Floats

    def __len__(self) -> int:
        return len(self.first_legs)

    def summed(self, of_legs: Floats | Flags) -> Floats:
        return sums_by(self.of_legs, of_legs, len(self))

    def any_leg(self, of_legs: Flags) -> Flags:
        return self.summed(of_legs) > 0

    def _least(self, of_legs: Floats) -> Floats:
        """NaN only if every leg's is."""
        return np.fmin.reduceat(of_legs[self.in_turn], self.starts)

    @cached_property
    def in_turn(self) -> Ints:
        """The numbers of the steps, ticket by ticket. Within each, most money first."""
        return np.lexsort((-np.abs(self.legs.shares) * self.legs.prices, self.of_legs))

    @cached_property
    def leg_counts(self) -> Ints:
        return np.bincount(self.of_legs)

    @cached_property
    def starts(self) -> Ints:
        """Where each ticket's legs begin, `in_turn`."""
        return np.cumsum(self.leg_counts) - self.leg_counts

    @cached_property
    def leads(self) -> Ints:
        """The number of its largest leg, which stands for it in a list of trades."""
        return self.in_turn[self.starts]

    def lead_steps(self, tickets: Ints) -> list[Step]:
        return [self.legs.steps[number] for number in self.leads[tickets].tolist()]

    @cached_property
    def underlyings(self) -> list[str]:
        symbols = [campaign.symbol for campaign in self.legs.portfolio.book.campaigns]
        return [symbols[position] for position in self.positions.tolist()]

    def by_underlying(self, tickets: Ints) -> Iterator[tuple[str, Ints]]:
        """In the order in which each underlying first comes."""
        grouped: dict[str, list[int]] = {}
        for ticket in tickets.tolist():
            grouped.setdefault(self.underlyings[ticket], []).append(ticket)
        return ((symbol, np.array(own)) for symbol, own in grouped.items())

    @cached_property
    def sizes(self) -> Floats:
        """Contracts in its smallest leg."""
        return self._least(np.abs(self.legs.shares))

    @cached_property
    def rolls(self) -> Flags:
        """It takes the place of a leg that is closed with it."""
        return self.any_leg(self.legs.replaces >= 0)

    @cached_property
    def realized(self) -> Floats:
        return self.rates * self.summed(self.legs.realized)

    @cached_property
    def came_to(self) -> Floats:
        """As `realized`, with a delivered option at what it was worth. NaN if that is unknown."""
        legs = self.legs
        given_up = self.summed(np.where(legs.delivered, legs.shares * legs.values, 0.0))
        return self.realized - self.rates * given_up

    @cached_property
    def replaced(self) -> Floats:
        """What the options realized that it replaces. A future is rolled because it expires."""
        return self.rates * self._in_options(self._of_replaced(self.legs.realized))

    @cached_property
    def paid(self) -> Floats:
        """The net premium for the options that it opens."""
        return self.rates * self._in_options(self.legs.shares * self.legs.prices * self.legs.grows)

    @cached_property
    def tied_up(self) -> Floats:
        """The change in the net premium of what the position holds.

        A rolled leg's premium leaves with the leg that replaces it, whichever is listed first.
        """
        legs = self.legs
        costs = legs.shares * legs.costs_before
        released = np.where(legs.grows | legs.rolled_out, self._of_replaced(costs), costs)
        return self.paid + self.rates * self._in_options(released)

    def _in_options(self, of_legs: Floats) -> Floats:
        return self.summed(np.where(self.legs.terms.rights != 0, of_legs, 0.0))

    def _of_replaced(self, of_legs: Floats) -> Floats:
        return np.where(self.legs.replaces >= 0, of_legs[self.legs.replaces], 0.0)

    @cached_property
    def days_left(self) -> Floats:
        """Of the first to expire among the options that it buys; NaN if it buys none."""
        legs = self.legs
        is_bought = (legs.terms.rights != 0) & (legs.held_after > 0)
        return self._least(np.where(is_bought, legs.terms.expiries - legs.days, np.nan))

    @cached_property
    def may_reopen(self) -> Flags:
        """One of its fills may have begun a new position, had the file times."""
        late = set(map(id, self.legs.portfolio.book.contracts.reopenings))
        if not late:
            return np.zeros(len(self), dtype=bool)
        return self.any_leg(
            np.array([not late.isdisjoint(map(id, s.events)) for s in self.legs.steps])
        )

    @cached_property
    def adds_to_a_loser(self) -> Flags:
        return self._at_a_worse_price & ~self.may_reopen

    @cached_property
    def _at_a_worse_price(self) -> Flags:
        """More of every leg that is held, at a net price that is worse than their average."""
        legs = self.legs
        adds = self.grows & self.decided & ~self.rolls & ~self.any_leg(legs.held_before == 0)
        cost, paid = (self.summed(legs.shares * each) for each in (legs.costs_before, legs.prices))
        dip = np.where(legs.terms.rights[self.leads] != 0, OPTION_DIP, FUTURE_DIP)
        return np.asarray(adds & (cost - paid > np.abs(cost) * dip))

    @cached_property
    def may_add_to_a_loser(self) -> Flags:
        """Also where only some legs do, beside a new one, or a day with no times may hide it."""
        legs = self.legs
        worse = np.sign(legs.shares) * (legs.costs_before - legs.prices)
        is_worse = (legs.held_before != 0) & (worse > OPTION_DIP * legs.costs_before)
        in_part = self.any_leg(is_worse) & self.any_leg(legs.held_before == 0) & ~self.rolls
        unclear = self.grows & self.decided & (in_part | self.any_leg(legs.may_hide_adds))
        return self._at_a_worse_price | unclear

    @cached_property
    def gains(self) -> Floats:
        """What an opening or an add made. NaN while it is open, and for a close."""
        return self.summed(self.legs.gains)


@worked_out_once
def ticket_tape_of(portfolio: Portfolio) -> TicketTape:
    legs = contract_tape_of(portfolio)
    seconds = np.nan_to_num(legs.times, nan=END_OF_DAY)
    first_of_steps = _first_legs(legs, seconds)
    firsts = np.flatnonzero(first_of_steps == np.arange(len(legs.steps)))
    moments = legs.days[firsts] * (END_OF_DAY + 1) + seconds[firsts].astype(np.int64)
    firsts = firsts[np.lexsort((legs.positions[firsts], moments))]
    numbers = np.zeros(len(legs.steps), dtype=np.int64)
    numbers[firsts] = np.arange(len(firsts))
    return TicketTape(
        legs=legs,
        of_legs=numbers[first_of_steps],
        first_legs=firsts,
        positions=legs.positions[firsts],
        days=legs.days[firsts],
        times=legs.times[firsts],
        grows=legs.grows[firsts],
        opens=np.isin(firsts, np.unique(legs.positions, return_index=True)[1]),
        decided=legs.comes_from(Origin.DECISION)[firsts],
        rates=legs.rates[firsts],
    )


def _first_legs(legs: ContractTape, seconds: Floats) -> Ints:
    """For each step, the one that its order began with.

    A step can only join the latest order of its kind that its position had that day.
    """
    kinds = np.array([legs.grows, legs.origins, legs.positions, legs.days])
    order = np.lexsort(kinds)
    is_alike = ~np.diff(kinds[:, order]).any(axis=0)
    firsts, symbols = np.arange(len(order)), dict[int, set[str]]()
    for before, step in zip(
        order[:-1][is_alike].tolist(), order[1:][is_alike].tolist(), strict=True
    ):
        first, symbol = firsts.item(before), legs.steps[step].symbol
        if abs(seconds.item(step) - seconds.item(first)) < ONE_ORDER_SECONDS:
            own = symbols.setdefault(first, {legs.steps[first].symbol})
            if symbol not in own:
                own.add(symbol)
                firsts[step] = first
    return firsts
