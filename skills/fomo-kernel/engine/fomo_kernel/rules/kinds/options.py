"""Rules about options and futures. A spread counts as bought if it is opened for a net premium."""

from collections import defaultdict
from datetime import date
from functools import cached_property
from math import floor, inf, isnan, nan

import numpy as np

from fomo_kernel.analytics.campaigns import campaigns_of
from fomo_kernel.analytics.contract_tape import CALL
from fomo_kernel.model.events import Trade, events_of
from fomo_kernel.model.market import Flags, Floats
from fomo_kernel.rules.policy import SAME_PRICE, Policy
from fomo_kernel.rules.strikes import far_out
from fomo_kernel.rules.ticket_tape import TicketTape, ticket_tape_of
from fomo_kernel.rules.tickets import Ticket


class _OptionPolicy(Policy):
    sees_contracts = True

    @cached_property
    def tickets(self) -> TicketTape:
        return ticket_tape_of(self.portfolio)

    def watched(self) -> Flags:
        return np.zeros(len(self.tape.steps), dtype=bool)

    def may_bind(self) -> Flags:
        return self.watched()

    def may_add_up_to_the_limit(self, amounts: Floats) -> Flags:
        """Within the ticket's position. An unknown amount may."""
        positions = self.tickets.positions
        return ~(np.bincount(positions, amounts.clip(min=0))[positions] < self.value)

    def had_chance(self, since: date) -> bool:
        return bool((self.tickets.paid[self.tickets.days > since.toordinal()] > 0).any())


class MinDaysToExpiry(_OptionPolicy):
    """No option is bought with fewer than a set number of days to run."""

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        return tickets.grows & (tickets.days_left < self.value)

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        if isnan(ticket.days_left) or ticket.days_left >= self.value or ticket.paid <= 0:
            return 1.0
        return None if isnan(ticket.paid) else 0.0


class MaxPremium(_OptionPolicy):
    """The net premium paid for what one position holds stays within a set amount."""

    def set_up(self) -> None:
        self.tied_up: dict[int, float] = defaultdict(float)

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        return self.may_add_up_to_the_limit(tickets.tied_up)

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        room = self.value * (1 + SAME_PRICE) - self.tied_up[ticket.position]
        if ticket.paid <= 0 or ticket.tied_up <= max(room, 0.0):
            return 1.0
        if isnan(room + ticket.tied_up) or self._may_have_taken_turns(ticket):
            return None
        return max(0, floor(ticket.size * room / ticket.tied_up)) / ticket.size

    def _may_have_taken_turns(self, ticket: Ticket) -> bool:
        """Its fills may each have been sold before the next, and none alone is past the limit."""
        if not (ticket.legs and self.tickets.may_reopen[ticket.number]):
            return False
        fills = [float(fill.quantity) for fill in events_of(Trade, ticket.legs[0].events)]
        return ticket.paid * max(fills) / sum(fills) <= self.value

    def note(self, ticket: Ticket, share: float) -> None:
        self.tied_up[ticket.position] += share * ticket.tied_up


class NoFarStrikes(_OptionPolicy):
    """No option is bought so far from the money that it takes an unusual move to pay."""

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        return far_out(self.portfolio)

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        if not ticket.legs:
            return None if ticket.paid > 0 else 1.0
        return float(not far_out(self.portfolio)[ticket.number])


class _AboutLosers(_OptionPolicy):
    def had_chance(self, since: date) -> bool:
        return bool((self.tickets.realized[self.tickets.days > since.toordinal()] < 0).any())


class NoRollingLosers(_AboutLosers):
    """An option closed at a loss is not replaced by another, nor is its replacement rolled on."""

    def set_up(self) -> None:
        self.refused: set[int] = set()  # the cycles that a refused roll would have opened
        rolls = campaigns_of(self.portfolio).rolls
        self.rolled_from = {roll.opening.number: roll.closing.cycle for roll in rolls}

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        return tickets.rolls

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        if not ticket.legs:
            return None if ticket.rolls_loser is None else float(not ticket.rolls_loser)
        if not ticket.rolls:
            return 1.0
        follows = any(self.rolled_from.get(leg.number) in self.refused for leg in ticket.legs)
        return float(not (follows or self.tickets.replaced[ticket.number] < 0))

    def note(self, ticket: Ticket, share: float) -> None:
        if ticket.rolls and not share:
            self.refused.update(leg.cycle for leg in ticket.legs)


class NoAveragingContracts(_AboutLosers):
    """Nothing is added to an option or a future while it is losing."""

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        return tickets.adds_to_a_loser

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        if not ticket.legs:
            return None if ticket.adds_to_loser is None else float(not ticket.adds_to_loser)
        if self.tickets.adds_to_a_loser[ticket.number]:
            return 0.0
        return None if self.accuses and self.tickets.may_add_to_a_loser[ticket.number] else 1.0


class MaxContractLoss(_AboutLosers):
    """No position in contracts loses more than a set amount, counting its rolls together.

    An assigned call is taken to be covered, and to have lost nothing.
    """

    def set_up(self) -> None:
        self.realized: dict[int, float] = defaultdict(float)
        legs = self.tickets.legs
        is_called = (legs.terms.rights == CALL) & (legs.shares > 0)
        self.delivers = self.tickets.any_leg(legs.delivered & ~is_called)

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        return self.may_add_up_to_the_limit(-tickets.realized) | self.delivers

    def _result(self, ticket: Ticket) -> float:
        """With no price at a delivery, and in hindsight, it is what the whole position came to."""
        if not (ticket.legs and self.delivers[ticket.number]):
            return ticket.realized
        result = self.tickets.came_to.item(ticket.number)
        position = self.portfolio.book.campaigns[ticket.position]
        options = [cycle for cycle in position.cycles if cycle.contract]
        if any(not leg.short and (leg.closed or date.max) > ticket.day for leg in options):
            result = nan  # a bought leg that is still held has gained, by an unknown amount
        has_shares = len(options) < len(position.cycles)
        if position.is_settled and has_shares and (isnan(result) or not self.accuses):
            whole = position.realized * self.tickets.rates.item(ticket.number)
            return float(np.fmin(result, whole - self.realized[ticket.position]))
        return result

    def tolerates(self, ticket: Ticket) -> bool | None:
        before, result = self.realized[ticket.position], self._result(ticket)
        room = self.value * (1 + SAME_PRICE) + before + result
        if result >= 0:
            return True
        if -before > self.value:  # it was a breach once, and so much more is nothing to praise
            return None if self.accuses and result < -self.value else True
        if isnan(room):
            return None
        if room < 0:
            return self._is_made_up_for(ticket, -room)
        # At the price of a partial close, what is still held may be past the limit.
        kept = -ticket.legs[0].held_after / ticket.legs[0].shares if ticket.legs else 0.0
        return None if room + kept * result < 0 else True

    def _is_made_up_for(self, ticket: Ticket, excess: float) -> bool | None:
        """A spread may be closed one leg at a time. What its other leg is worth shows only then."""
        if not ticket.legs or self.delivers[ticket.number]:
            return False
        lead, book = ticket.legs[0], self.portfolio.book
        own, last = book.contracts.cycles[lead.cycle], max(leg.number for leg in ticket.legs)
        others = [
            leg
            for leg in book.campaigns[ticket.position].cycles
            if leg.contract and leg.short != own.short and leg.steps[0].number < lead.number
            if leg.steps[-1].number > last or not leg.closed
        ]
        expiry, gain, most_to_come = book.contracts.terms[own.symbol].expiry, 0.0, 0.0
        for leg in others:
            is_wing = book.contracts.terms[leg.symbol].expiry == expiry
            later = (step for step in leg.steps if step.number > last)
            gain += sum(step.realized for step in later if is_wing or step.day == ticket.day)
            if is_wing and not leg.closed:
                most_to_come += -leg.steps[-1].held_after * leg.average_cost if leg.short else inf
        excess /= self.tickets.rates.item(ticket.number)
        return gain >= excess or (None if gain + most_to_come >= excess else False)

    def note(self, ticket: Ticket, share: float) -> None:
        result = self._result(ticket)
        self.realized[ticket.position] += ticket.realized if isnan(result) else result
