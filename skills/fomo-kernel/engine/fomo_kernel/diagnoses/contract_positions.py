"""Positions in options and futures, each with its legs and rolls, as the findings read them."""

from enum import IntEnum
from typing import Self

import numpy as np

from fomo_kernel.analytics.campaigns import campaigns_of
from fomo_kernel.analytics.columns import Columns, added_up, column, sums_by
from fomo_kernel.analytics.contract_tape import CALL, PUT
from fomo_kernel.analytics.grid import carried
from fomo_kernel.analytics.outcomes import outcomes_of
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.finding import FALL
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.performance import Obligation, OpenContract
from fomo_kernel.rules.ticket_tape import TicketTape, ticket_tape_of

# About what a broker holds back, as a share of the value of what the contract is on.
_OPTION_MARGIN, _FUTURE_MARGIN = 0.2, 0.05
LOST_WHOLE = Obligation.PREMIUM, Obligation.SPREAD
_BUSY = 0.9  # a quantile


class Stance(IntEnum):
    """Sizes and results are compared only within one of these."""

    SHARES = 0
    BOUGHT = 1  # options, for a net premium
    SOLD = 2
    FUTURE = 3


class ContractPositions(Columns, frozen=True):
    """Oldest first. Money is in the currency of totals."""

    campaigns: Ints  # places in `Book.campaigns`
    openings: Ints  # the number of its first ticket
    stances: Ints
    opened: Ints  # `date.toordinal()`
    closed: Ints  # 0 while it is open
    lapsed: Flags
    hedged: Flags  # it was opened with an option bought for each of the same kind sold
    rates: Floats  # on the day of its last order
    results: Floats  # net of fees; NaN until it is closed in a way that the file shows
    at_work: Floats  # the premium paid, or about the margin needed, when it was opened
    paid: Floats  # the most premium that it ever had tied up

    @property
    def result(self) -> float:
        return added_up(np.nan_to_num(self.results))

    def settled(self) -> Self:
        return self.among(~np.isnan(self.results))

    def of(self, stance: Stance) -> Self:
        return self.among(self.stances == stance)

    def places_of(self, tickets: TicketTape) -> Ints:
        """For each ticket, the place of its position among these; -1 if it is not one of them."""
        places = np.full(tickets.positions.max(initial=-1) + 1, -1)
        places[self.campaigns] = np.arange(len(self))
        return places[tickets.positions]

    def holds(self, tickets: TicketTape) -> Flags:
        return self.places_of(tickets) >= 0


def contract_positions(portfolio: Portfolio) -> ContractPositions:
    """One that was not opened by choice, or has no exchange rate, is left out."""
    tickets = ticket_tape_of(portfolio)
    legs = tickets.legs
    firsts = np.sort(np.unique(tickets.positions, return_index=True)[1])
    openings = firsts[(tickets.grows & tickets.decided & ~np.isnan(tickets.paid))[firsts]]
    numbers, premiums = tickets.positions[openings], tickets.paid[openings]
    campaigns = [portfolio.book.campaigns[number] for number in numbers.tolist()]
    lasts = np.zeros(len(portfolio.book.campaigns), dtype=np.int64)
    np.maximum.at(lasts, tickets.positions, np.arange(len(tickets)))
    rates = tickets.rates[lasts[numbers]]
    is_future = column(campaigns, "asset", object) == Asset.FUTURE
    whole = (np.abs(legs.shares) * legs.prices)[tickets.leads[openings]]
    margins, hedged = margins_of(tickets)
    kinds = [is_future, premiums > 0]
    return ContractPositions(
        campaigns=numbers,
        openings=openings,
        stances=np.select(kinds, [Stance.FUTURE, Stance.BOUGHT], Stance.SOLD),
        opened=tickets.days[openings],
        closed=np.array([c.closed.toordinal() if c.closed else 0 for c in campaigns], np.int64),
        lapsed=column(campaigns, "lapsed", bool),
        hedged=hedged[openings],
        rates=rates,
        results=_results(tickets, numbers, rates),
        at_work=np.select(
            kinds, [_FUTURE_MARGIN * rates * whole, premiums], rates * margins[openings]
        ),
        paid=np.maximum(premiums, _most_tied_up(tickets)[numbers]),
    )


def loss_in_a_fall(contract: OpenContract) -> float:
    """A sold option is taken to be at the money, since it has no price to say otherwise."""
    return (contract.value or 0.0) * (1 if contract.obligation in LOST_WHOLE else FALL)


def at_work_on(positions: ContractPositions, days: Ints) -> Floats:
    """The money in those that were open at the end of each day (an ordinal)."""
    is_closed = positions.closed > 0
    when = np.concatenate((positions.opened, positions.closed[is_closed]))
    amounts = np.concatenate((positions.at_work, -positions.at_work[is_closed]))
    changed, places = np.unique(when, return_inverse=True)
    return np.nan_to_num(carried(days, changed, sums_by(places, amounts, len(changed)).cumsum()))


def usually_at_work(positions: ContractPositions) -> float:
    """On a busy day, since the account has to hold enough for that."""
    if not positions:
        return 0.0
    within_the_day = positions.at_work * (positions.closed == positions.opened)
    return float(np.quantile(at_work_on(positions, positions.opened) + within_the_day, _BUSY))


@worked_out_once
def margins_of(tickets: TicketTape) -> tuple[Floats, Flags]:
    """For the riskier side, a spread's width or a part of the strikes; and if both are hedged."""
    legs = tickets.legs
    needed, hedged = np.zeros(len(tickets)), np.ones(len(tickets), dtype=bool)
    for right in (CALL, PUT):
        shares = np.where(legs.terms.rights == right, legs.shares, 0.0)
        value = np.abs(tickets.summed(shares * (legs.terms.strikes * legs.terms.multipliers)))
        is_hedged = tickets.summed(shares) >= 0
        needed = np.maximum(needed, np.where(is_hedged, value, _OPTION_MARGIN * value))
        hedged &= is_hedged
    return needed, hedged


def _results(tickets: TicketTape, numbers: Ints, rates: Floats) -> Floats:
    """An exercised option's premium is booked as lost, and its gain lies in the shares.

    So it has no result, unless those shares are a part of its own position.
    """
    legs, campaigns = tickets.legs, campaigns_of(tickets.legs.portfolio)
    count, of_cycles = len(campaigns.settled), outcomes_of(legs.portfolio).realized
    in_shares = sums_by(campaigns.of_share_cycles, of_cycles, count)[numbers]
    in_contracts = sums_by(tickets.positions, tickets.realized, count)[numbers]
    exercised = legs.positions[legs.delivered & (legs.held_before > 0) & (legs.held_after == 0)]
    went_elsewhere = np.isin(numbers, exercised) & ~np.isin(numbers, campaigns.of_share_cycles)
    is_known = campaigns.settled[numbers] & ~went_elsewhere
    return np.where(is_known, in_contracts + rates * in_shares, np.nan)


def _most_tied_up(tickets: TicketTape) -> Floats:
    """By campaign."""
    count = len(tickets.legs.portfolio.book.campaigns)
    now, most = [0.0] * count, [-np.inf] * count
    for position, change in zip(tickets.positions.data, tickets.tied_up.data, strict=True):
        now[position] += change
        if now[position] > most[position]:
            most[position] = now[position]
    return np.array(most)
