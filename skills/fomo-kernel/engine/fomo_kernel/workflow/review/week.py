"""What a returning user's review adds to the all-time record: all that is new since the last."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from operator import attrgetter, countOf
from zlib import crc32

import msgspec
from msgspec.structs import replace

from fomo_kernel.analytics.daily import stretch_since
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.diagnoses.questions import lasting_replies, standing_replies
from fomo_kernel.journal.follow_up import open_rules
from fomo_kernel.model.book import Book, Step
from fomo_kernel.model.events import Ending, Event, Snapshot, Trade, events_of
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import Money
from fomo_kernel.model.progress import Milestone, Valuation
from fomo_kernel.model.review import Reconciliation, Review, Route, Week
from fomo_kernel.model.rule import CUSTOM, RuleVerdict
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.workflow import theses
from fomo_kernel.workflow.history import rule_progress
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.review.decisions import NewDecisions
from fomo_kernel.workflow.review.exit_follow_up import due_follow_ups, follow_up_lines
from fomo_kernel.workflow.review.next_rule import watched_commitments
from fomo_kernel.workflow.review.overturned import mended_fills
from fomo_kernel.workflow.review.question_queue import question_queue
from fomo_kernel.workflow.review.reconciliation import reconcile

_DAY = attrgetter("day")
_KEPT_FOR_MILESTONE = 4
_MUCH_OLDER_HISTORY = 0.2  # of the trades already remembered
_EXPIRING_SOON = timedelta(days=7)
_LATE_BY = timedelta(days=31)  # what is older is history, and no news
_MOST_LEVELS = 4
_REVIEWS_BETWEEN_OFFERS = 4
# Dates, decimals, and lists too long to name in full.
_DRIFTING = re.compile(rb'\d{4}-\d\d-\d\d|-?\d+\.\d+(e-?\d+)?|"names":\[[^]]*],"more":\d+')


def with_memory(
    review: Review,
    portfolio: Portfolio,
    memory: Memory,
    added: Sequence[Event],
    exported: frozenset[str] | None,
) -> Review:
    """`added` are the events that memory did not have. The review has its reconciliation."""
    follow_ups = due_follow_ups(portfolio.trusted, memory)
    operating_rules, journal_questions = open_rules(memory.sessions, portfolio)
    is_weekly = review.route is Route.WEEKLY
    review = replace(
        review,
        remembered=(
            *lasting_replies(review.diagnosis, memory.replies),
            *standing_replies(review.diagnosis, memory.replies).values(),
        ),
        standing_rule=memory.rule,
        week=_week(review, portfolio, memory, added, exported) if is_weekly else None,
        follow_ups=follow_ups,
        reminders=(*operating_rules, *follow_up_lines(follow_ups, portfolio, memory)),
    )
    return replace(review, questions=question_queue(review, memory, journal_questions))


def thesis_symbols(review: Review, book: Book, memory: Memory) -> tuple[str, ...]:
    """Offered at the first review, and then now and again for a position that has grown."""
    worth = theses.worth_a_thesis(review.positions, theses.open_theses(book, memory.theses))
    if review.week is None:
        return () if memory.reviews else tuple(worth)
    grown = {step.symbol for step in book.steps if step.day > review.week.seen_until and step.grows}
    offered = {
        mark for past in memory.reviews[-_REVIEWS_BETWEEN_OFFERS:] for mark in past.mentioned
    }
    return tuple(s for s in worth if s in grown and _offer_mark(s) not in offered)


def marks_of(review: Review, offered_theses: Sequence[str]) -> tuple[str, ...]:
    """What a session keeps, so that the next reviews do not say the same again."""
    return (*map(_note_mark, review.notes), *map(_offer_mark, offered_theses))


def _week(
    review: Review,
    portfolio: Portfolio,
    memory: Memory,
    added: Sequence[Event],
    exported: frozenset[str] | None,
) -> Week:
    earlier = (
        reconcile(portfolio.trusted, memory, added, exported, c)
        for c in watched_commitments(memory)
    )
    watched = tuple(filter(None, earlier))
    book, since = portfolio.book, memory.reviews[-1].as_of
    seen_until = _seen_until(memory, added, since)
    checks = filter(None, (review.reconciliation, *watched))
    breaches = {(breach.day, breach.symbol) for past in checks for breach in past.check.breaches}
    by_cycle = theses.theses_by_cycle(book, memory.theses)
    late = _late_steps(portfolio, memory, added, since)
    decisions = NewDecisions(portfolio, seen_until, by_cycle, review.principles, breaches, late)
    levels = theses.passed_levels(portfolio, memory.theses, since)
    mentioned = set(memory.reviews[-1].mentioned)
    return Week(
        since=since,
        seen_until=seen_until,
        exported=exported is not None,
        result=stretch_since(portfolio, since, late, _valued_then(portfolio, memory)),
        decisions=decisions.lines(),
        decision_count=decisions.count,
        closed=_closed_positions(book, seen_until),
        levels=(*(level.line for level in levels[:_MOST_LEVELS]), *_expiring(book)),
        stops_passed=tuple(level.symbol for level in levels if level.is_stop),
        new_notes=tuple(note for note in review.notes if _note_mark(note) not in mentioned),
        told=_claims_told(memory),
        rewritten=_is_rewritten(memory, added, seen_until),
        watched=watched,
        broken_before=_was_broken(memory),
        milestone=_milestone(review.reconciliation, portfolio, memory),
        has_unpriced_trade=book.has_unpriced_trade(seen_until),
    )


def _valued_then(portfolio: Portfolio, memory: Memory) -> Valuation:
    """A correction is no gain, so a price that may have been a mended fill's is worked out anew."""
    last = memory.reviews[-1]
    then = last.valuation or Valuation()
    mended = {fill.symbol for fill in mended_fills(memory)}
    return Valuation(
        prices={s: replace(p, price=None) if s in mended else p for s, p in then.prices.items()},
        rates=then.rates if last.currency == portfolio.market.currency else {},
    )


def _offer_mark(symbol: str) -> str:
    return f"thesis-{symbol}"


def _note_mark(note: Message) -> str:
    """The same from week to week for a note whose dates and shares move but whose news does not."""
    plain = replace(note, values={k: v for k, v in note.values.items() if k != "file"})
    return f"note-{crc32(_DRIFTING.sub(b'', msgspec.json.encode(plain))):08x}"


def _seen_until(memory: Memory, added: Sequence[Event], since: date) -> date:
    """The last review's day, or earlier if its export lacked trades that came only now."""
    last = _last_trade(memory, since)
    late = [e.day for e in added if isinstance(e, Trade) and last < e.day <= since]
    return min(late) - timedelta(days=1) if late else since


def _last_trade(memory: Memory, otherwise: date) -> date:
    return next((e.day for e in reversed(memory.events) if isinstance(e, Trade)), otherwise)


def _late_rows(
    memory: Memory, added: Sequence[Event], first: date, since: date
) -> list[Trade | Ending]:
    """From their own account's last trade on, since its export may lag behind another's."""
    rows = [e for e in added if first <= e.day <= since and isinstance(e, Trade | Ending)]
    if not rows:
        return []
    # A holdings file may have brought what a lagging account bought into the total already.
    has_holdings = any(not each.only_cash for each in events_of(Snapshot, memory.events))
    lasts = {} if has_holdings else {f.account: f.day for f in events_of(Trade, memory.events)}
    latest = _last_trade(memory, since)
    return [row for row in rows if row.day >= min(lasts.get(row.account, latest), since)]


def _late_steps(
    portfolio: Portfolio, memory: Memory, added: Sequence[Event], since: date
) -> list[Step]:
    """What the last export was too early for, and options that ran out on that review's day."""
    book, priced = portfolio.book, portfolio.market.underlyings
    exported = memory.exported or since
    rows = _late_rows(memory, added, exported - _LATE_BY, since)
    usual = max(_last_trade(memory, since), exported - _LATE_BY)
    last = min([usual, since, *(row.day for row in rows)])
    accounts = {event.account for event in memory.events} if rows else set()

    def is_past(expiry: date) -> bool:
        return expiry < since and expiry <= exported

    def may_be_counted(row: Trade | Ending) -> bool:
        """The prices may have shown the last review that it expired worthless."""
        terms = row.contract if isinstance(row, Ending) else None
        return bool(terms and is_past(terms.expiry or since) and terms.underlying in priced)

    ids = {row.id for row in rows if row.account in accounts and not may_be_counted(row)}

    def is_late(event: Event) -> bool:
        is_assumed = isinstance(event, Ending) and event.source == NO_SOURCE
        return event.id in ids or (is_assumed and not is_past(event.day))

    return [
        step
        for steps in (book.steps, book.contracts.steps)
        for step in steps[bisect_left(steps, last, key=_DAY) : bisect_right(steps, since, key=_DAY)]
        if all(map(is_late, step.events))
    ]


def _is_rewritten(memory: Memory, added: Sequence[Event], seen_until: date) -> bool:
    """The first trades after a list of holdings, or much older history, make a new record."""
    known = countOf(map(type, memory.events), Trade)
    older = sum(isinstance(event, Trade) and event.day <= seen_until for event in added)
    was_snapshot = memory.reviews[-1].route == Route.SNAPSHOT
    return was_snapshot or older > max(1, _MUCH_OLDER_HISTORY * known)


def _claims_told(memory: Memory) -> dict[str, tuple[str, ...]]:
    told: dict[str, tuple[str, ...]] = {}
    for past in memory.reviews:
        if past.focus:
            claims = (*told.get(past.focus, ()), past.claim)
            told[past.focus] = tuple(dict.fromkeys(filter(None, claims)))
    return told


def _was_broken(memory: Memory) -> bool:
    past = memory.reconciliation_of(memory.reviews[-1])
    return bool(past and past.rule == memory.rule and past.check.verdict is RuleVerdict.BROKEN)


def _closed_positions(book: Book, since: date) -> Message | None:
    closed = [c for c in book.campaigns if c.closed and c.closed > since and c.is_settled]
    if not closed:
        return None
    totals: dict[str, float] = {}
    for campaign in closed:
        totals[campaign.currency] = totals.get(campaign.currency, 0.0) + campaign.realized
    line = message(
        "week.closed",
        count=len(closed),
        won=sum(campaign.realized > 0 for campaign in closed),
        result=tuple(Money.of(totals[currency], currency) for currency in sorted(totals)),
    )
    are_mixed = (len({cycle.contract is None for cycle in each.cycles}) > 1 for each in closed)
    return message("week.closed_with_options", line=line) if any(are_mixed) else line


def _expiring(book: Book) -> Iterator[Message]:
    terms = book.contracts.terms
    soon = sorted(
        (expiry, symbol)
        for symbol in book.contracts.holdings
        if (expiry := terms[symbol].expiry) and expiry <= book.as_of + _EXPIRING_SOON
    )
    if soon:
        yield message("week.expiring", symbols=some_of([symbol for _, symbol in soon], 2))


def _milestone(
    result: Reconciliation | None, portfolio: Portfolio, memory: Memory
) -> Milestone | None:
    """For a rule that only the user can judge, it is worked out in case they say they kept it."""
    if result is None or not (
        result.check.verdict is RuleVerdict.KEPT or result.rule.kind == CUSTOM
    ):
        return None
    if (result.streak + (result.rule.kind == CUSTOM)) % _KEPT_FOR_MILESTONE:
        return None
    commitment = memory.commitments[-1]
    stretch = stretch_since(portfolio, commitment.since)
    return Milestone(
        rule_progress(commitment, portfolio.book.as_of, portfolio, memory),
        stretch and replace(stretch, by_day=()),
    )
