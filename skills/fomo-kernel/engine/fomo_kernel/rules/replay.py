"""The history lived again under a rule, and what that would have changed."""

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import Tape
from fomo_kernel.model.finding import FALL
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import Money
from fomo_kernel.model.rule import CUSTOM, Replay, Rule
from fomo_kernel.rules.catalogue import CAPS, STOPS, in_currency
from fomo_kernel.rules.contract_walk import MOST_SHOWN, with_contracts
from fomo_kernel.rules.costs import as_arrays, costs_from_fills, costs_of, evidence_for
from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.kinds import policy_for
from fomo_kernel.rules.sizes import is_partial
from fomo_kernel.rules.walk import walk


def replay(rule: Rule, portfolio: Portfolio) -> Replay:
    if rule.kind == CUSTOM:
        return Replay(rule, None, 0, 0.0, {}, ())
    rule = in_currency(rule, portfolio.market.currency)
    policy, costs = policy_for(rule, portfolio), costs_of(portfolio)
    walked = walk(policy)
    objected = as_arrays(walked, portfolio)
    changes = costs.appraise(objected)
    numbers, effects, amounts = changes.numbers, changes.effects, changes.amounts
    priced = ~np.isnan(effects)
    has_cost = bool(priced.any()) if len(numbers) or walked.cuts else bool(costs.stocks)
    idle = costs_from_fills(portfolio).appraise(objected).effects
    tape = policy.tape
    # The fills price only a buy that a later price followed: no forced exit, and no delayed sale.
    is_followed = tape.grows[numbers] & _has_later_price(tape, numbers)
    is_shown = is_followed & (not isinstance(policy, ExitPolicy))
    idle[~is_shown & ~tape.priced[numbers]] = np.nan
    closed, unpriced = ~np.isnan(idle) & tape.in_closed[numbers], ~np.isnan(idle) & ~priced
    known = np.where(priced, effects, idle)
    largest = _largest(np.nan_to_num(np.abs(known), nan=-1.0), amounts)
    of_shares = Replay(
        rule=rule,
        cost=float(effects[priced].sum()) if has_cost else None,
        decisions=len(numbers),
        amount=float(amounts.sum()),
        cost_by_symbol=_by_symbol(tape, numbers[priced], effects[priced]),
        changed=tuple(
            evidence_for(portfolio, walked, numbers.item(n), known.item(n)) for n in largest
        ),
        curve=tuple(costs.curve(walked.traded, changes).tolist()) if has_cost else (),
        forced_exits=isinstance(policy, ExitPolicy),
        cost_from_fills=float(idle[closed].sum()) if closed.any() else None,
        unpriced_by_symbol=_by_symbol(tape, numbers[unpriced], idle[unpriced]),
        unjudged=len(walked.unjudged),
        unvalued=int(np.isnan(known).sum()),
    )
    return with_contracts(of_shares, walked.cuts, portfolio)


def _has_later_price(tape: Tape, numbers: Ints) -> Flags:
    """A sale of shares whose cost is unknown gives one too, though it is no step."""
    marks = tape.portfolio.book.marks
    last = np.array([marks[s].day.toordinal() if s in marks else 0 for s in tape.symbols], int)
    is_later = last[tape.symbol_numbers[numbers]] > tape.days[numbers]
    following = tape.following[numbers]
    return np.asarray(is_later | ((following >= 0) & (tape.prices[following] > 0)))


def _largest(sizes: Floats, amounts: Floats) -> Ints:
    """The places of those that are shown. The amount settles a tie."""
    places = np.flatnonzero(sizes >= np.sort(sizes)[-MOST_SHOWN:].min(initial=np.inf))
    return places[np.lexsort((-amounts[places], -sizes[places]))[:MOST_SHOWN]]


def protection(rule: Rule, portfolio: Portfolio) -> Message | None:
    """What a cap or a stop removes, and the holdings that would break it from the first day."""
    line = _risk_removed(rule, portfolio)
    if line and rule.kind in STOPS:
        policy = policy_for(rule, portfolio)
        assert isinstance(policy, ExitPolicy)
        if past := _already_past(portfolio, *policy.stop()):
            return message("rules.protection.already", line=line, symbols=some_of(past, 2))
    return line


def _already_past(portfolio: Portfolio, loss: float, age: int) -> list[str]:
    return [
        p.symbol
        for p in portfolio.positions
        if p.opened and (portfolio.book.as_of - p.opened).days >= age and not p.instrument.exempt
        if (p.unrealized or 0.0) < -loss * abs(p.cost or 0.0)
    ]


def _risk_removed(rule: Rule, portfolio: Portfolio) -> Message | None:
    """In today's money."""
    share, currency = (rule.value or 0) / 100, portfolio.market.currency
    key = f"rules.protection.{rule.kind}"
    is_whole = not is_partial(portfolio) and all(p.value is not None for p in portfolio.positions)
    if rule.kind in CAPS and portfolio.value and is_whole:
        loss = Money.of(FALL * share * portfolio.value, currency)
        return message(key, fall=FALL, loss=loss, share=FALL * share)
    if rule.kind == "max_contract_loss" and rule.value:
        return message(key, loss=Money.of(rule.value, rule.currency or currency))
    stocks = (p for p in portfolio.positions if p.average_cost and not p.instrument.exempt)
    largest = next(stocks, None)
    if rule.kind == "loss_limit" and largest and not largest.is_mostly_uncosted:
        paid = abs(float(largest.shares)) * (largest.average_cost or 0.0)
        # A position that is already past the stop has lost more than the rule could now save.
        if (largest.unrealized or 0.0) > -share * paid:
            loss = Money.of(share * paid, largest.currency)
            return message(key, share=share, symbol=largest.symbol, loss=loss)
    if rule.kind in (*CAPS, *STOPS, "no_rolling_losers"):
        return message("rules.protection.cap" if rule.kind in CAPS else "rules.protection.stop")
    return None


def _by_symbol(tape: Tape, numbers: Ints, effects: Floats) -> dict[str, float]:
    """Costliest first."""
    symbols, names = tape.symbol_numbers[numbers], list(tape.symbols)
    totals = np.bincount(symbols, effects).tolist()
    changed = sorted(
        np.flatnonzero(np.bincount(symbols)).tolist(), key=lambda number: -totals[number]
    )
    return {names[number]: totals[number] for number in changed}
