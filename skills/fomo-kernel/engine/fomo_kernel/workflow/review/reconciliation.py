"""Was the standing rule kept since the last review?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from heapq import nlargest
from itertools import takewhile
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.ledger.accounts import may_be_one
from fomo_kernel.model.events import Event, Trade, events_of
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.review import Reconciliation
from fomo_kernel.model.rule import CUSTOM, Rule, RuleCheck, RuleVerdict
from fomo_kernel.model.session import RevisedVerdict
from fomo_kernel.rules.catalogue import CAPS, OF_PACE
from fomo_kernel.rules.check import check
from fomo_kernel.workflow.lookup import account_names
from fomo_kernel.workflow.memory import Commitment, Memory
from fomo_kernel.workflow.review.missed_exits import (
    with_first_due_days,
    with_late_exits,
    without_unseen_exits,
)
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
            result = with_first_due_days(result, portfolio, memory, commitment, since)
            result = without_unseen_exits(result, portfolio, uncovered)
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


def _late_breaches(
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


def overturned(
    portfolio: Portfolio, memory: Memory, added: Sequence[Event]
) -> Iterator[RevisedVerdict]:
    """The earlier reviews in whose period the new fills or corrections change the verdict."""
    told: set[tuple[str, date]] = set()
    changed = sorted([*_mended_fills(memory), *events_of(Trade, added)], key=attrgetter("day"))
    for review in memory.reviews:
        past = memory.reconciliation_of(review)
        if past is None or past.rule.kind == CUSTOM:
            continue
        if past.check.missed_exits:
            revised = with_late_exits(past, review.as_of, told, portfolio, added)
            told |= {(breach.symbol, breach.day) for breach in past.check.breaches}
        else:
            revised = _without_disproved(past, review.as_of, changed, portfolio)
            late = _late_breaches(portfolio, memory, past.rule, past.since, review.as_of, added)
            revised = _with_late_breaches(revised, late) if late else revised
        if revised is not past:
            yield RevisedVerdict(review.id, revised)


def _with_late_breaches(past: Reconciliation, late: Sequence[Evidence]) -> Reconciliation:
    breaches = (*past.check.breaches, *late)[:_MOST_BREACHES]
    result = replace(past.check, verdict=RuleVerdict.BROKEN, breaches=breaches)
    count = past.breach_count + len(late)
    return replace(past, check=result, breach_count=count, breach_cost=None, streak=0)


def _mended_fills(memory: Memory) -> list[Trade]:
    """Those whose price, count or day the user has corrected since the last review."""
    since = takewhile(lambda session: session.kind != "review", reversed(memory.sessions))
    ids = {
        each.event_id
        for session in since
        for each in session.corrections
        if each.remove or each.day or (each.price, each.quantity) != (None, None)
    }
    return [fill for fill in events_of(Trade, memory.recorded if ids else ()) if fill.id in ids]


def _without_disproved(
    past: Reconciliation, until: date, changed: Sequence[Trade], portfolio: Portfolio
) -> Reconciliation:
    told = past.check.breaches
    if not (
        doubted := [each for each in told if _is_in_doubt(each, past.rule, changed, portfolio)]
    ):
        return past
    book, places = portfolio.book, {(breach.day, breach.symbol) for breach in told}
    orders = [
        step
        for step in (*book.steps, *book.contracts.steps)
        if past.since < step.day <= until or (step.day, step.symbol) in places
    ]
    since = min(past.since, min(places)[0] - timedelta(days=1))  # one may have been told late
    now = check(past.rule, portfolio, since, among=orders)
    # A breach whose date was corrected has only moved.
    fewer = Counter(each.symbol for each in told) - Counter(each.symbol for each in now.breaches)
    still, left = {(breach.day, breach.symbol) for breach in now.breaches}, list(told)
    for breach in doubted if now.verdict is not RuleVerdict.UNKNOWN else ():
        if fewer[breach.symbol] and (breach.day, breach.symbol) not in still:
            fewer[breach.symbol] -= 1
            left.remove(breach)
    if len(left) == len(told) or (now.breaches and not left):
        return past
    result = replace(past.check if left else now, breaches=tuple(left))
    count = past.breach_count - len(told) + len(left) if left else 0
    return replace(past, check=result, breach_count=count, breach_cost=None)


def _is_in_doubt(
    breach: Evidence, rule: Rule, changed: Sequence[Trade], portfolio: Portfolio
) -> bool:
    """A changed fill bears on it. Weights are not judged again on worse prices than a market's."""
    book = portfolio.book
    earlier = takewhile(lambda fill: fill.day <= breach.day, changed)
    if rule.kind not in CAPS:
        return any(book.renamed.get(fill.symbol, fill.symbol) == breach.symbol for fill in earlier)
    held = (c.symbol for c in book.cycles if c.opened <= breach.day <= (c.closed or breach.day))
    return next(earlier, None) is not None and all(map(portfolio.is_priced, held))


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
