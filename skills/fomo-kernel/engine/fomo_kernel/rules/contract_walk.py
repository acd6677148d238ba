"""The orders in options and futures under a rule. They take their turns between the steps."""

from collections.abc import Iterable
from datetime import date
from heapq import nlargest
from math import isnan

import numpy as np
from msgspec.structs import replace

from fomo_kernel.analytics.contract_tape import contract_tape_of
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Floats, Ints
from fomo_kernel.model.rule import Replay
from fomo_kernel.rules.policy import Policy
from fomo_kernel.rules.ticket_tape import ticket_tape_of
from fomo_kernel.rules.tickets import Ticket, evidence_of, moment, tickets_of

MOST_SHOWN = 8


class ContractWalk:
    def __init__(self, policy: Policy, since: date | None) -> None:
        self.policy = policy
        self.obeys, self.since = since is None, since or date.min
        self.waiting = _visited(policy, self.obeys)[::-1] if policy.sees_contracts else []
        self.held = [0.0] * len(policy.portfolio.book.contracts.cycles)  # under the rule
        self.entered: set[int] = set()  # positions
        self.cuts: dict[int, float] = {}
        self.unjudged: list[Step] = []

    def catch_up_with(self, step: Step) -> None:
        while self.waiting and moment(self.waiting[-1]) < moment(step):
            self._take([self.waiting.pop()])

    def finish(self) -> dict[int, float]:
        self._take(reversed(self.waiting))
        return self.cuts

    def _take(self, tickets: Iterable[Ticket]) -> None:
        held = self.held
        for ticket in tickets:
            if ticket.grows:
                share = self._entered(ticket)
                for leg in ticket.legs:
                    held[leg.cycle] += share * leg.shares
            else:
                share = self._closed(ticket)
                for leg in ticket.legs:
                    held[leg.cycle] = held[leg.cycle] * leg.held_after / leg.held_before
            self.policy.note(ticket, share)

    def _closed(self, ticket: Ticket) -> float:
        lead = ticket.legs[0]
        if ticket.day > self.since:
            in_time = self.policy.tolerates(ticket)
            if in_time is None:
                self.unjudged.append(lead)
            elif not in_time:
                self.cuts[ticket.number] = 1.0
        return self.held[lead.cycle] / lead.held_before

    def _entered(self, ticket: Ticket) -> float:
        is_new, share = ticket.position not in self.entered, 1.0
        if ticket.rolls and is_new and not ticket.opens:  # there is nothing to roll
            self.cuts[ticket.number] = 1.0
            return 0.0
        if ticket.is_decision and ticket.day > self.since:
            admitted = self.policy.admits(ticket, is_new)
            if admitted is None:
                self.unjudged.append(ticket.legs[0])
            elif admitted < 1:
                self.cuts[ticket.number] = 1 - admitted
                share = admitted if self.obeys else 1.0
        if share:
            self.entered.add(ticket.position)
        return share


def _visited(policy: Policy, obeys: bool) -> list[Ticket]:
    """A roll may be left with nothing to roll, whatever the policy says of it."""
    tickets, tape = tickets_of(policy.portfolio), ticket_tape_of(policy.portfolio)
    if not obeys:
        return tickets
    at_stake = tape.positions[policy.may_bind_tickets(tape) | tape.rolls]
    return [tickets[n] for n in np.flatnonzero(np.isin(tape.positions, at_stake)).tolist()]


def with_contracts(of_shares: Replay, cuts: dict[int, float], portfolio: Portfolio) -> Replay:
    """They have no prices, so their part comes from the fills and goes under their underlying."""
    if not cuts:
        return of_shares
    tape = ticket_tape_of(portfolio)
    tickets, shares = np.fromiter(cuts, np.int64), np.fromiter(cuts.values(), np.float64)
    effects = -shares * fair_gains(tickets, portfolio)
    # The premium held back, or a late close's loss. A future's notional is no money spent.
    amounts = shares * np.abs(np.where(tape.grows, tape.paid, tape.realized)[tickets])
    from_fills, unpriced = of_shares.cost_from_fills, dict(of_shares.unpriced_by_symbol)
    for ticket, effect in zip(tickets.tolist(), effects.tolist(), strict=True):
        if not isnan(effect):
            symbol = tape.underlyings[ticket]
            from_fills = (from_fills or 0.0) + effect
            unpriced[symbol] = unpriced.get(symbol, 0.0) + effect
    shown = tickets[
        np.argsort(-np.nan_to_num(np.abs(effects)), kind="stable")[:MOST_SHOWN]
    ].tolist()
    changed = (*of_shares.changed, *(evidence_of(n, cuts[n], portfolio) for n in shown))
    largest = nlargest(MOST_SHOWN, changed, lambda order: abs(order.effect or 0.0))
    return replace(
        of_shares,
        decisions=of_shares.decisions + len(cuts),
        amount=of_shares.amount + float(np.nansum(amounts)),
        changed=tuple(largest),
        unvalued=of_shares.unvalued + int(np.isnan(effects).sum()),
        cost_from_fills=from_fills,
        unpriced_by_symbol=unpriced,
    )


def fair_gains(tickets: Ints, portfolio: Portfolio) -> Floats:
    """NaN for all, if they seem to have paid only while an assignment among them has no price.

    It is the losers that are assigned.
    """
    tape, assigned = ticket_tape_of(portfolio), contract_tape_of(portfolio).assigned_unpriced
    gains = tape.gains[tickets]
    is_hidden = np.isnan(gains) & np.isin(tape.positions[tickets], assigned)
    return np.full(len(gains), np.nan) if is_hidden.any() and np.nansum(gains) > 0 else gains
