"""Whether the real trades after a day kept a rule."""

from collections.abc import Sequence
from datetime import date, timedelta
from math import copysign, isclose

import numpy as np
from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.book import Origin, Step
from fomo_kernel.model.events import Event, Trade
from fomo_kernel.model.performance import Evidence, TradedFill
from fomo_kernel.model.rule import CUSTOM, Rule, RuleCheck, RuleVerdict
from fomo_kernel.rules.catalogue import OF_CONTRACTS, spares_plans
from fomo_kernel.rules.costs import as_arrays, costs_of, evidence_for
from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.kinds import policy_for
from fomo_kernel.rules.policy import Policy
from fomo_kernel.rules.tickets import evidence_of, tickets_of
from fomo_kernel.rules.walk import Walk, walk

_FEW = 0.1  # of a holding, as with a coin's rewards


def check(
    rule: Rule, portfolio: Portfolio, since: date, among: Sequence[Step] | None = None
) -> RuleCheck:
    """Each trade is judged against the real book, so one breach never excuses the next.

    `among` are the only trades that the rule binds, if it has a term.
    """
    if rule.kind == CUSTOM:
        return RuleCheck(RuleVerdict.UNKNOWN)
    policy, walked = judge(rule, portfolio, since)
    steps, objections = portfolio.book.steps, walked.objections.tolist()
    tickets = tickets_of(portfolio)
    if among is not None:
        bound = set(map(id, among))
        objections = [number for number in objections if id(steps[number]) in bound]
        walked.cuts = {
            n: share
            for n, share in walked.cuts.items()
            if not bound.isdisjoint(map(id, tickets[n].legs))
        }
        walked.unjudged = [step for step in walked.unjudged if id(step) in bound]
    proven = [number for number in objections if is_proven(walked, number, portfolio)]
    effects = _effects(walked, portfolio) if proven else {}
    breaches = [
        _with_fills(
            evidence_for(portfolio, walked, number, effects[number]),
            () if number in walked.exits else steps[number].events,
        )
        for number in proven
    ]
    breaches += (
        _with_fills(evidence_of(number, share, portfolio), tickets[number].legs[0].events)
        for number, share in walked.cuts.items()
    )
    days = {breach.day for breach in breaches if policy.blames_by_rows(breach.day)}
    breaches = [replace(each, effect=None) if each.day in days else each for each in breaches]
    is_blind = rule.kind not in OF_CONTRACTS and portfolio.book.has_unpriced_trade(since)
    is_unsure = objections or is_blind
    otherwise = RuleVerdict.UNKNOWN if is_unsure else _without_breach(policy, walked, since)
    return RuleCheck(
        verdict=RuleVerdict.BROKEN if breaches else otherwise,
        breaches=tuple(sorted(breaches, key=lambda breach: breach.day)),
        drifted=_drifted(policy, [*(steps[n] for n in objections), *walked.unjudged], since),
        missed_exits=isinstance(policy, ExitPolicy),
        as_listed=bool(days),
        unchecked=policy.blind_to(since) if isinstance(policy, ExitPolicy) else (),
    )


def judge(rule: Rule, portfolio: Portfolio, since: date) -> tuple[Policy, Walk]:
    """A plan excuses a buy only if it was there before it, and was not itself built of breaches."""
    tape = tape_of(portfolio)
    planned = tape.flags(tape.plans.at_the_time)
    policy = policy_for(rule, portfolio, planned)
    walked = walk(policy, since)
    spoiled = tape.cycles[tape.planned & (walked.refused > 0)]
    if len(spoiled) and spares_plans(rule.kind):
        planned = planned & ~np.isin(tape.cycles, spoiled) | tape.flags(tape.plans.declared)
        policy = policy_for(rule, portfolio, planned)
        walked = walk(policy, since)
    return policy, walked


def _effects(walked: Walk, portfolio: Portfolio) -> dict[int, float]:
    effects = costs_of(portfolio).appraise(as_arrays(walked, portfolio)).effects
    return dict(zip(walked.objections.tolist(), effects.tolist(), strict=True))


def _with_fills(order: Evidence, events: Sequence[Event]) -> Evidence:
    """An order's average price, or its size after a split, is in no statement."""
    trades = [event for event in events if isinstance(event, Trade)]
    fills = tuple(
        TradedFill(copysign(float(trade.quantity), order.shares), float(trade.price), trade.source)
        for trade in trades
    )
    is_the_same = len(trades) == 1 and isclose(fills[0].shares, order.shares)
    return order if is_the_same else replace(order, fills=fills)


def is_proven(walked: Walk, number: int, portfolio: Portfolio) -> bool:
    """A missed exit needs daily prices: a fill below the stop says nothing of earlier closes.

    It also needs the average cost, which many shares of unknown cost would change.
    """
    if number not in walked.exits:
        return True
    step, day = portfolio.book.steps[number], date.fromordinal(walked.exits[number][0])
    uncosted = tape_of(portfolio).uncosted.get(step.symbol)
    beside = 0 if uncosted is None else uncosted[portfolio.grid.row(day - timedelta(days=1))]
    return portfolio.is_priced(step.symbol) and beside <= _FEW * abs(step.held_after)


def _without_breach(policy: Policy, walked: Walk, since: date) -> RuleVerdict:
    if walked.unjudged or (isinstance(policy, ExitPolicy) and policy.may_be_due(since)):
        return RuleVerdict.UNKNOWN
    if policy.had_chance(since):
        return RuleVerdict.KEPT
    is_blind = isinstance(policy, ExitPolicy) and policy.blind_to(since)
    return RuleVerdict.UNKNOWN if is_blind else RuleVerdict.UNTESTED


def _drifted(policy: Policy, suspects: Sequence[Step], since: date) -> tuple[str, ...]:
    """Newly past the cap, with no buy, transfer or delivery to explain it."""
    portfolio = policy.portfolio
    newly_over = policy.over_cap(-1) - policy.over_cap(portfolio.grid.row(since))
    book = portfolio.book
    bought = {step.symbol for step in suspects}
    if newly_over:
        moved = (step for step in book.steps if step.origin in (Origin.TRANSFER, Origin.DELIVERY))
        bought |= {step.symbol for step in moved if step.day > since and step.grows}
        bought |= {move.symbol for move in book.uncosted if move.day > since and move.shares > 0}
    drifted = {symbol for group in newly_over if bought.isdisjoint(group) for symbol in group}
    return tuple(sorted(drifted & portfolio.book.holdings.keys()))
