"""The history lived again under a rule, and what that would have changed."""

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.market import Floats, Ints
from fomo_kernel.model.rule import CUSTOM, Replay, Rule
from fomo_kernel.rules.costs import costs_of, evidence_for
from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.policy import policy_for
from fomo_kernel.rules.tape import Tape
from fomo_kernel.rules.walk import Objection, walk

MOST_SHOWN = 8


def replay(rule: Rule, portfolio: Portfolio) -> Replay:
    if rule.kind == CUSTOM:
        return Replay(rule, None, 0, 0.0, {}, ())
    policy, costs = policy_for(rule, portfolio), costs_of(portfolio)
    walked = walk(policy)
    objections = walked.objections
    numbers = np.array([item.step.number for item in objections], dtype=np.int64)
    effects, amounts = costs.effects(objections), _amounts(policy.tape, objections, numbers)
    priced = ~np.isnan(effects)
    has_cost = bool(priced.any()) if objections else bool(costs.stocks)
    largest = np.lexsort((-amounts, -np.nan_to_num(np.abs(effects), nan=-1.0)))[:MOST_SHOWN]
    return Replay(
        rule=rule,
        cost=float(effects[priced].sum()) if has_cost else None,
        decisions=len(objections),
        amount=float(amounts.sum()),
        cost_by_symbol=_by_symbol(policy.tape, numbers[priced], effects[priced]),
        changed=tuple(evidence_for(portfolio, objections[n], effects.item(n)) for n in largest),
        curve=tuple(costs.curve(walked).tolist()) if has_cost else (),
        forced_exits=isinstance(policy, ExitPolicy),
    )


def _amounts(tape: Tape, objections: list[Objection], numbers: Ints) -> Floats:
    """In the currency of totals; nothing where the rate is unknown."""
    amounts = np.abs([item.shares for item in objections]) * tape.prices[numbers]
    amounts *= tape.rates[numbers]
    for place, item in enumerate(objections):
        if item.exit and (rate := tape.portfolio.rate(item.step.symbol)) is not None:
            day, price = item.exit
            amounts[place] = abs(item.shares) * price * rate.item(tape.portfolio.grid.rows[day])
    known: Floats = np.nan_to_num(amounts)
    return known


def _by_symbol(tape: Tape, numbers: Ints, effects: Floats) -> dict[str, float]:
    """Costliest first."""
    symbols, names = tape.symbol_numbers[numbers], list(tape.symbols)
    totals = np.bincount(symbols, effects).tolist()
    changed = sorted(np.unique(symbols).tolist(), key=lambda number: -totals[number])
    return {names[number]: totals[number] for number in changed}
