"""Was the standing rule kept since the last review?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from heapq import nlargest

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.ledger.accounts import may_be_one
from fomo_kernel.model.events import Event, Trade
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.review import Reconciliation
from fomo_kernel.model.rule import CUSTOM, Rule, RuleCheck, RuleVerdict
from fomo_kernel.model.session import RevisedVerdict
from fomo_kernel.rules.check import check
from fomo_kernel.workflow.lookup import account_names
from fomo_kernel.workflow.memory import Commitment, Memory
from fomo_kernel.workflow.review.rule_questions import self_reported

_MOST_BREACHES = 10


def reconcile(
    portfolio: Portfolio,
    memory: Memory,
    added: Sequence[Event],
    exported: frozenset[str] | None,
    commitment: Commitment | None = None,
) -> Reconciliation | None:
    """Of the standing rule, unless an earlier commitment is given."""
    if not memory.commitments:
        return None
    commitment = commitment or memory.commitments[-1]
    since = max(commitment.since, memory.reviewed or date.min)
    names = account_names({event.account for event in memory.events if isinstance(event, Trade)})
    uncovered = _uncovered(set(names), exported) if exported else set()
    if commitment.rule.kind == CUSTOM or exported is None:
        result = RuleCheck(RuleVerdict.UNKNOWN)
    else:
        result = check(commitment.rule, portfolio, since)
        if result.missed_exits:
            result = _with_first_due_days(result, portfolio, memory, commitment)
            result = _without_unseen_exits(result, portfolio, uncovered)
        elif late := _late_breaches(
            portfolio, memory, commitment.rule, commitment.since, since, added
        ):
            result = replace(result, verdict=RuleVerdict.BROKEN, breaches=(*late, *result.breaches))
    costs = [breach.effect for breach in result.breaches if breach.effect is not None]
    largest = nlargest(_MOST_BREACHES, result.breaches, lambda breach: breach.importance)
    streak = _streak(memory, commitment) + (result.verdict is RuleVerdict.KEPT)
    return Reconciliation(
        rule=commitment.rule,
        since=since,
        check=replace(result, breaches=tuple(sorted(largest, key=lambda breach: breach.day))),
        breach_count=len(result.breaches),
        breach_cost=sum(costs) if costs and len(costs) == len(result.breaches) else None,
        streak=0 if result.verdict is RuleVerdict.BROKEN else streak,
        exported=exported is not None,
        uncovered=tuple(sorted(names[account] for account in uncovered)),
    )


def _uncovered(known: set[str], exported: frozenset[str]) -> set[str]:
    """The remembered accounts with trades that none of the exports can be of."""
    new_names = exported - known  # this review may have learnt a fuller one
    return {a for a in known - exported if not any(may_be_one(a, new) for new in new_names)}


def _with_first_due_days(
    result: RuleCheck, portfolio: Portfolio, memory: Memory, commitment: Commitment
) -> RuleCheck:
    """An exit that is still overdue keeps the day and price at which it was first due.

    One that fell due while no review had an export is told now, even if it has since been made.
    """
    checked = (r.as_of for r in memory.reviews if r.reconciliation and r.reconciliation.exported)
    checked_until = max([commitment.since, *checked])
    missed = check(commitment.rule, portfolio, commitment.since).breaches
    days: dict[str, list[date]] = defaultdict(list)
    for breach in missed:
        days[breach.symbol].append(breach.day)
    overdue = {
        (now.symbol, max((day for day in days[now.symbol] if day <= now.day), default=None))
        for now in result.breaches
    }
    breaches = tuple(b for b in missed if b.day > checked_until or (b.symbol, b.day) in overdue)
    return replace(result, verdict=RuleVerdict.BROKEN, breaches=breaches) if breaches else result


def _without_unseen_exits(
    result: RuleCheck, portfolio: Portfolio, uncovered: set[str]
) -> RuleCheck:
    """Shares in an account that no export shows may have been sold in time."""
    holdings = portfolio.book.holdings.values()
    unseen = {held.symbol for held in holdings if held.by_account.keys() <= uncovered}
    seen = tuple(breach for breach in result.breaches if breach.symbol not in unseen)
    if result.breaches and not seen:
        result = replace(result, verdict=RuleVerdict.UNKNOWN)
    return replace(result, breaches=seen)


def _late_breaches(
    portfolio: Portfolio,
    memory: Memory,
    rule: Rule,
    since: date,
    until: date,
    added: Sequence[Event],
) -> list[Evidence]:
    """Among the orders of a period already reviewed that hold a fill which is only now known.

    No trade is judged twice.
    """
    ids = {event.id for event in added if since < event.day <= until}
    if not ids:
        return []
    steps = (*portfolio.book.steps, *portfolio.book.contracts.steps)
    orders = [step for step in steps if any(e.id in ids for e in step.events)]
    told = {(b.day, b.symbol) for b in memory.recalled.breaches if b.kind == rule.kind}
    result = check(rule, portfolio, since, among=orders)
    breaches = () if result.missed_exits else result.breaches
    return [breach for breach in breaches if (breach.day, breach.symbol) not in told]


def overturned(
    portfolio: Portfolio, memory: Memory, added: Sequence[Event]
) -> Iterator[RevisedVerdict]:
    """The earlier reviews in whose period the new fills show a breach, or an exit made in time."""
    for review in memory.reviews:
        past = memory.reconciliation_of(review)
        if past is None or past.rule.kind == CUSTOM:
            continue
        if past.check.missed_exits:
            if (revised := _with_late_exits(past, review.as_of, portfolio, added)) is not past:
                yield RevisedVerdict(review.id, revised)
        elif late := _late_breaches(portfolio, memory, past.rule, past.since, review.as_of, added):
            breaches = (*past.check.breaches, *late)[:_MOST_BREACHES]
            result = replace(past.check, verdict=RuleVerdict.BROKEN, breaches=breaches)
            count = past.breach_count + len(late)
            revised = replace(past, check=result, breach_count=count, breach_cost=None, streak=0)
            yield RevisedVerdict(review.id, revised)


def _with_late_exits(
    past: Reconciliation, until: date, portfolio: Portfolio, added: Sequence[Event]
) -> Reconciliation:
    """A missed exit rests on a sale that no export showed, so a later one can disprove it."""
    traded = {e.symbol for e in added if isinstance(e, Trade) and e.day <= until}
    if not (in_doubt := traded & {breach.symbol for breach in past.check.breaches}):
        return past
    now = check(past.rule, portfolio, past.since).breaches
    if not (made := in_doubt - {breach.symbol for breach in now if breach.day <= until}):
        return past
    left = tuple(breach for breach in past.check.breaches if breach.symbol not in made)
    count = past.breach_count - len(past.check.breaches) + len(left)
    verdict = RuleVerdict.BROKEN if count else RuleVerdict.KEPT
    result = replace(past.check, verdict=verdict, breaches=left)
    return replace(past, check=result, breach_count=count, breach_cost=None)


def _streak(memory: Memory, commitment: Commitment) -> int:
    """Earlier reviews in a row with this rule kept. One that could not test it breaks nothing."""
    kept = 0
    for review in reversed(memory.reviews):
        past = memory.reconciliation_of(review)
        if past is None or past.rule != commitment.rule or past.since < commitment.since:
            break
        verdict = self_reported(review.replies) or past.check.verdict
        if verdict is RuleVerdict.BROKEN:
            break
        kept += verdict is RuleVerdict.KEPT
    return kept
