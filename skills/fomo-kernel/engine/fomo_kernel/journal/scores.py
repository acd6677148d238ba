"""Four scores from 0 to 100. They grade the process, and never look at the profit."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from fomo_kernel.journal.check import Check, Concern
from fomo_kernel.journal.trade_review import TradeReview

_PENALTY = {
    Concern.GAP: 10,
    Concern.MINOR: 10,
    Concern.FINDING: 20,
    Concern.LIMIT: 40,
    Concern.BREACH: 40,
}


class Scores(Struct, frozen=True):
    process_score: int
    risk_score: int
    execution_score: int
    review_quality_score: int


def score(reviews: Sequence[TradeReview], overall: Sequence[Check]) -> Scores:
    """The average over the records, less what holds for them all, such as a run of losses."""

    def average(area: str) -> int:
        each = [max(0, 100 - _penalty(review.checks, area)) for review in reviews]
        return max(0, sum(each) // len(each) - _penalty(overall, area))

    complete = sum(map(_completeness, reviews)) // len(reviews)
    return Scores(average("process"), average("risk"), average("execution"), complete)


def _penalty(checks: Iterable[Check], area: str) -> int:
    by_act: dict[str, int] = {}
    for check in checks:
        if check.concern in _PENALTY and area in check.subject.areas:
            act = check.subject.act
            by_act[act] = max(by_act.get(act, 0), _PENALTY[check.concern])
    return sum(by_act.values())


def _completeness(review: TradeReview) -> int:
    record = review.placed.record
    plan, actual = record.planned, record.actual
    given = [check.concern.status != "unclear" for check in review.checks if _is_expected(check)]
    given += [review.placed.outcome != "unknown", any(map(str.strip, record.texts))]
    if not record.is_period:
        ended = actual.exit is not None or review.placed.outcome == "open"
        levels = (plan.entry, plan.stop, plan.target, actual.entry)
        given += [bool(plan.thesis), ended, *(level is not None for level in levels)]
    return 100 * sum(given) // len(given)


def _is_expected(check: Check) -> bool:
    return "process" in check.subject.areas or check.id in ("position_size", "portfolio_heat")
