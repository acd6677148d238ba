"""The orders in options and futures under a rule. They take their turns between the steps."""

from collections.abc import Sequence
from datetime import date
from heapq import nlargest
from math import isnan

import numpy as np
from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Step
from fomo_kernel.model.rule import Replay
from fomo_kernel.rules.policy import Policy
from fomo_kernel.rules.tickets import (
    Cut,
    Ticket,
    amount_of,
    effect_of,
    evidence_of,
    moment,
    tickets_of,
)

MOST_SHOWN = 8


class ContractWalk:
    def __init__(self, policy: Policy, since: date | None) -> None:
        self.policy = policy
        self.obeys, self.since = since is None, since or date.min
        self.waiting = tickets_of(policy.portfolio)[::-1] if policy.sees_contracts else []
        self.held = [0.0] * len(policy.portfolio.book.contracts.cycles)  # under the rule
        self.entered: set[int] = set()  # positions
        self.cuts: list[Cut] = []
        self.unjudged: list[Step] = []

    def catch_up_with(self, step: Step) -> None:
        while self.waiting and moment(self.waiting[-1]) < moment(step):
            self._take(self.waiting.pop())

    def finish(self) -> list[Cut]:
        while self.waiting:
            self._take(self.waiting.pop())
        return self.cuts

    def _take(self, ticket: Ticket) -> None:
        if ticket.grows:
            share = self._entered(ticket)
        else:
            share = self.held[ticket.legs[0].cycle] / ticket.legs[0].held_before
            self._closed(ticket)
        self.policy.note(ticket, share)
        held = self.held
        for leg in ticket.legs:
            if ticket.grows:
                held[leg.cycle] += share * leg.shares
            else:
                held[leg.cycle] = held[leg.cycle] * leg.held_after / leg.held_before

    def _closed(self, ticket: Ticket) -> None:
        if ticket.day > self.since:
            in_time = self.policy.tolerates(ticket)
            if in_time is None:
                self.unjudged.append(ticket.legs[0])
            elif not in_time:
                self.cuts.append(Cut(ticket, 1.0))

    def _entered(self, ticket: Ticket) -> float:
        is_new, share = ticket.position not in self.entered, 1.0
        if ticket.rolls and is_new and not ticket.opens:  # there is nothing to roll
            self.cuts.append(Cut(ticket, 1.0))
            return 0.0
        if ticket.is_decision and ticket.day > self.since:
            admitted = self.policy.admits(ticket, is_new)
            if admitted is None:
                self.unjudged.append(ticket.legs[0])
            elif admitted < 1:
                self.cuts.append(Cut(ticket, 1 - admitted))
                share = admitted if self.obeys else 1.0
        if share:
            self.entered.add(ticket.position)
        return share


def with_contracts(of_shares: Replay, cuts: Sequence[Cut], portfolio: Portfolio) -> Replay:
    """They have no prices, so their part comes from the fills and goes under their underlying."""
    if not cuts:
        return of_shares
    effects = [effect_of(cut, portfolio) for cut in cuts]
    from_fills, unpriced = of_shares.cost_from_fills, dict(of_shares.unpriced_by_symbol)
    for cut, effect in zip(cuts, effects, strict=True):
        if not isnan(effect):
            from_fills = (from_fills or 0.0) + effect
            unpriced[cut.ticket.symbol] = unpriced.get(cut.ticket.symbol, 0.0) + effect
    shown = np.argsort(-np.nan_to_num(np.abs(effects)), kind="stable")[:MOST_SHOWN].tolist()
    changed = (*of_shares.changed, *(evidence_of(cuts[place], portfolio) for place in shown))
    largest = nlargest(MOST_SHOWN, changed, lambda order: abs(order.effect or 0.0))
    return replace(
        of_shares,
        decisions=of_shares.decisions + len(cuts),
        amount=of_shares.amount + sum(map(amount_of, cuts)),
        changed=tuple(largest),
        cost_from_fills=from_fills,
        unpriced_by_symbol=unpriced,
    )
