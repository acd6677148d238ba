"""Rules kept and broken over time. Only what came after a commitment counts as progress."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import zip_longest
from math import ceil

import numpy as np

from fomo_kernel.analytics.daily import stretch_since
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.returns import measure_returns
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.progress import PastReview, Progress, RuleProgress
from fomo_kernel.model.rule import Rule, RuleVerdict
from fomo_kernel.model.session import Session
from fomo_kernel.rules.catalogue import spares_plans
from fomo_kernel.rules.check import check, is_proven, judge
from fomo_kernel.workflow import demo
from fomo_kernel.workflow.book_notes import LONG_SILENCE, last_on_record
from fomo_kernel.workflow.memory import Commitment, Memory
from fomo_kernel.workflow.names import known_names
from fomo_kernel.workflow.reasons import ADDS, SALES, reasons_that_paid
from fomo_kernel.workflow.review.next_rule import watched_commitments
from fomo_kernel.workflow.review.rule_questions import self_reported

_SPAN = timedelta(weeks=4)
_A_WEEK = timedelta(weeks=1)
_MOST_SPANS = 13  # on each side of a commitment
_A_YEAR = _MOST_SPANS * _SPAN
_CALENDAR = timedelta(days=140)  # back from the first of this month, which makes six months


def progress(memory: Memory, portfolio: Portfolio) -> Progress:
    as_of = portfolio.book.as_of
    calendar_start = (as_of.replace(day=1) - _CALENDAR).replace(day=1)
    return Progress(
        reviews=tuple(_past_review(review, memory) for review in memory.reviews),
        rules=tuple(_each_rule(memory, portfolio)),
        exit_reasons=tuple(reasons_that_paid(portfolio, memory.replies, SALES).values()),
        add_reasons=tuple(reasons_that_paid(portfolio, memory.replies, ADDS).values()),
        currency=portfolio.market.currency,
        names=known_names(portfolio.book),
        chart_days=portfolio.chart_days,
        returns=measure_returns(portfolio)[0],
        recent=stretch_since(portfolio, calendar_start - timedelta(days=1)),
        runs_on_to=as_of if as_of - memory.reviews[-1].as_of > _A_WEEK else None,
        invented=demo.is_invented(portfolio.book.fills),
    )


def _past_review(session: Session, memory: Memory) -> PastReview:
    past = memory.reconciliation_of(session)
    trades = past.check.breaches if past and not past.check.missed_exits else ()
    are_late = [breach.day <= past.since for breach in trades] if past else []
    return PastReview(
        session_id=session.id,
        as_of=session.as_of,
        focus=session.focus,
        checked=past.rule if past else None,
        verdict=self_reported(session.replies) or past.check.verdict if past else None,
        breaches=past.breach_count if past else 0,
        chosen=session.rule,
        only_late=bool(session.revised and are_late) and all(are_late),
    )


def _each_rule(memory: Memory, portfolio: Portfolio) -> Iterator[RuleProgress]:
    """A rule counts until the next was chosen, or for as long as it was watched."""
    commitments = memory.commitments
    seen_until = memory.exported or memory.reviews[-1].as_of
    last = min(seen_until, portfolio.book.as_of)
    watched = watched_commitments(memory)
    for commitment, later in zip_longest(commitments, commitments[1:]):
        until = last
        if later and commitment not in watched:
            again = (
                c.since for c in commitments if c.rule == commitment.rule and c.since > later.since
            )
            until = _watched_until(memory, commitment, later.since, min(again, default=last))
        if found := rule_progress(commitment, min(until, last), portfolio, memory):
            yield found


def _watched_until(memory: Memory, commitment: Commitment, first: date, last: date) -> date:
    checked = (r.as_of for r in memory.reviews if any(w.rule == commitment.rule for w in r.watched))
    return max((day for day in checked if first < day <= last), default=first)


def rule_progress(
    commitment: Commitment, until: date, portfolio: Portfolio, memory: Memory
) -> RuleProgress | None:
    """None if trades cannot show the behaviour. What is over a year old is no longer one's pace."""
    portfolio = portfolio.trusted
    book, rule, since = portfolio.book, commitment.rule, commitment.since
    start = min((step.day for step in (*book.steps[:1], *book.contracts.steps[:1])), default=None)
    result = check(rule, portfolio, date.min)
    if start is None or result.verdict is RuleVerdict.UNKNOWN:
        return None
    start = max(start, since - _A_YEAR)
    until = _seen_until(max(since, last_on_record(book)), until, memory)
    # An exit that was overdue is missed anew, and a plan that had begun by then excuses its buys.
    since_then = check(rule, portfolio, since)
    tape = tape_of(portfolio)
    plans = tape.steps_of(np.flatnonzero(tape.planned)) if spares_plans(rule.kind) else ()
    planned = {(step.day, step.symbol) for step in plans}
    before = [
        since - breach.day
        for breach in result.breaches
        if since - _A_YEAR < breach.day <= since and (breach.day, breach.symbol) not in planned
    ]
    after = [
        b.day - since - timedelta(days=1) for b in since_then.breaches if since < b.day <= until
    ]
    return RuleProgress(
        rule=rule,
        since=since,
        until=max(since, until),
        times_before=len(before),
        weeks_before=max(0, (since - start).days) / 7,
        times_after=len(after),
        weeks_after=max(0, (until - since).days) / 7,
        spans_before=_in_spans(before, since - start + timedelta(days=1))[::-1],
        spans_after=_in_spans(after, until - since),
        may_be_more=bool(since_then.unchecked) or _had_unknown_verdict(commitment, until, memory),
        may_have_been_more=result.missed_exits and _has_unproven(rule, start, since, portfolio),
    )


def _seen_until(seen: date, until: date, memory: Memory) -> date:
    """A long silence with no review in it may be an old export, and shows no change of habit."""
    for day in (*(review.as_of for review in memory.reviews if review.as_of < until), until):
        if day - seen > LONG_SILENCE:
            return seen
        seen = max(seen, day)
    return until


def _has_unproven(rule: Rule, first: date, last: date, portfolio: Portfolio) -> bool:
    _, walked = judge(rule, portfolio, date.min)
    return any(
        first.toordinal() <= day <= last.toordinal() and not is_proven(walked, number, portfolio)
        for number, (day, _) in walked.exits.items()
    )


def _had_unknown_verdict(commitment: Commitment, until: date, memory: Memory) -> bool:
    """In a review that had an export. The next export makes up for one that had none."""
    return any(
        past.rule == commitment.rule and past.exported and past.check.verdict is RuleVerdict.UNKNOWN
        for review in memory.reviews
        if commitment.since < review.as_of <= until
        for past in filter(None, (memory.reconciliation_of(review), *review.watched))
    )


def _in_spans(distances: Sequence[timedelta], length: timedelta) -> tuple[int, ...]:
    """How many fall in each four weeks, going outward from the day of the commitment."""
    counts = Counter(distance // _SPAN for distance in distances)
    return tuple(counts[span] for span in range(min(_MOST_SPANS, ceil(length / _SPAN))))
