"""Was the standing rule kept since the last review?"""

from collections.abc import Sequence
from datetime import date
from heapq import nlargest

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.ledger.accounts import may_be_one
from fomo_kernel.model.events import Event, Trade
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.review import Reconciliation
from fomo_kernel.model.rule import CUSTOM, Rule, RuleCheck, RuleVerdict
from fomo_kernel.rules.catalogue import OF_PACE
from fomo_kernel.rules.check import check
from fomo_kernel.workflow.lookup import account_names
from fomo_kernel.workflow.memory import Commitment, Memory
from fomo_kernel.workflow.review.missed_exits import (
    with_first_due_days,
    without_unseen_exits,
)
from fomo_kernel.workflow.review.rule_questions import self_reported

MOST_BREACHES = 10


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
            result = with_first_due_days(result, portfolio, memory, commitment, since)
            result = without_unseen_exits(result, portfolio, uncovered)
        elif late := late_breaches(
            portfolio, memory, commitment.rule, commitment.since, since, added
        ):
            result = replace(result, verdict=RuleVerdict.BROKEN, breaches=(*late, *result.breaches))
    costs = [breach.effect for breach in result.breaches if breach.effect is not None]
    largest = nlargest(MOST_BREACHES, result.breaches, lambda breach: breach.importance)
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


def late_breaches(
    portfolio: Portfolio,
    memory: Memory,
    rule: Rule,
    since: date,
    until: date,
    added: Sequence[Event],
) -> list[Evidence]:
    """Among the orders of a period already reviewed that hold a fill which is only now known.

    No breach is told twice.
    """
    ids = {event.id for event in added if since < event.day <= until}
    if not ids:
        return []
    steps = (*portfolio.book.steps, *portfolio.book.contracts.steps)
    orders = [step for step in steps if any(e.id in ids for e in step.events)]
    told = {(b.day, b.symbol) for b in memory.recalled.breaches if b.kind == rule.kind}
    if orders and rule.kind in OF_PACE:  # a late fill can make a breach of a trade already seen
        first = min(step.day for step in orders)
        # Memory keeps only some of a review's breaches, so after any the rest would seem new.
        began = max((past.as_of for past in memory.reviews if past.as_of < first), default=since)
        if not any(began < day <= until for day, _ in told):
            orders = [step for step in steps if first <= step.day <= until]
    result = check(rule, portfolio, since, among=orders)
    # A stop comes here from a review with no export. `missed_exits` tells those breaches.
    breaches = () if result.missed_exits else result.breaches
    return [breach for breach in breaches if (breach.day, breach.symbol) not in told]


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
