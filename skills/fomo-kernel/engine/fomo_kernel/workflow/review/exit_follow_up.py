"""Looking back at a sale after 30, 60 and 90 days."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from operator import attrgetter

from fomo_kernel.analytics.aftermath import follow_exit
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.diagnoses.questions import EXIT, SKIP
from fomo_kernel.model.book import Step
from fomo_kernel.model.currencies import rough_rate
from fomo_kernel.model.finding import Question, Reply
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.thesis import ExitFollowUp
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.reasons import SALES, reasons_that_paid

_MILESTONES = (90, 60, 30)
_MOST_UNEXPLAINED = 1
_MOST_SHOWN = 3
_NO_REASON = "nerves"  # so it cannot hold or fail


def due_follow_ups(portfolio: Portfolio, memory: Memory) -> tuple[ExitFollowUp, ...]:
    """Every sale whose reason was given, and the largest other exit to pass a milestone."""
    if not memory.reviews:
        return ()
    reasons = {
        (reply.question.symbol, reply.question.day): reply.answer.choice
        for reply in memory.replies
        if reply.question.kind == EXIT.name and reply.answer.choice != SKIP
    }
    reported = {(past.symbol, past.day): past.days_after for past in memory.follow_ups}
    # Any older sale had passed every milestone by the last review, and has no reason to report on.
    oldest = memory.reviews[-1].as_of - timedelta(max(_MILESTONES))
    oldest = min([oldest, *(day for _, day in reasons if day)])
    steps = portfolio.book.steps
    explained, unexplained = [], []
    for sale in steps[bisect_left(steps, oldest, key=attrgetter("day")) :]:
        if sale.shares > 0 or sale.grows or not sale.is_decision:
            continue
        key, days = (sale.symbol, sale.day), _milestone(sale, portfolio.book.as_of)
        if days <= reported.get(key, 0):
            continue
        if key in reasons:
            explained.append((sale, days, reasons[key]))
        elif _ends_a_holding(sale, portfolio) and days > _milestone(sale, memory.reviews[-1].as_of):
            unexplained.append((sale, days, ""))

    def size(sale: Step) -> float:
        usual = rough_rate(portfolio.currency_of(sale.symbol), portfolio.market.currency)
        return sale.amount * (portfolio.rate_at(sale) or usual)

    unexplained.sort(key=lambda due: size(due[0]), reverse=True)
    lasting = (due for due in unexplained if not _was_bought_back(*due[:2], portfolio))
    chosen = *explained, *islice(lasting, _MOST_UNEXPLAINED)
    return tuple(filter(None, (follow_exit(portfolio, *due) for due in chosen)))


def _was_bought_back(sale: Step, days: int, portfolio: Portfolio) -> bool:
    """What the stock did after that was not missed."""
    tape = tape_of(portfolio)
    own = tape.by_symbol[sale.symbol]
    later = own[(own > sale.number) & (tape.days[own] <= sale.day.toordinal() + days)]
    return bool((tape.entries[later] & (tape.held_after[later] >= -sale.shares / 2)).any())


def _ends_a_holding(sale: Step, portfolio: Portfolio) -> bool:
    """A day trade was never meant to be held, so what came after it teaches nothing."""
    return not sale.held_after and portfolio.book.cycles[sale.cycle].opened < sale.day


def _milestone(sale: Step, day: date) -> int:
    passed = (day - sale.day).days
    for days in _MILESTONES:
        if passed >= days:
            return days
    return 0


def _reason(choice: str) -> Message:
    return message(f"questions.exit.choices.{choice}")


def follow_up_lines(
    due: Sequence[ExitFollowUp], portfolio: Portfolio, memory: Memory
) -> Iterator[Message]:
    for past in due[:_MOST_SHOWN]:
        line = message(
            "memory.exit.since",
            days=past.days_after,
            symbol=past.symbol,
            day=str(past.day),
            stock=past.stock,
            index=past.index,
        )
        if past.replacement and past.replacement_return is not None:
            change = past.replacement_return
            line = message(
                "memory.exit.replaced", line=line, symbol=past.replacement, change=change
            )
        if past.reason:
            line = message("memory.exit.with_reason", line=line, reason=_reason(past.reason))
        yield line
    given = [reply.answer.choice for reply in memory.replies if reply.question.kind in SALES]
    if repeated := {past.reason for past in due if given.count(past.reason) > 1}:
        records = reasons_that_paid(portfolio, memory.replies, SALES)
        yield from (line for reason, line in records.items() if reason in repeated)


def reason_question(due: Sequence[ExitFollowUp], replies: Sequence[Reply]) -> Question | None:
    """Once for each sale, unless the user said that it was too early to tell."""
    said = {
        (reply.question.symbol, reply.question.day): reply.answer.choice
        for reply in replies
        if reply.question.kind == "exit_reason"
    }
    still_open = (past for past in due if said.get((past.symbol, past.day)) in (None, "too_early"))
    past = next((past for past in still_open if past.reason not in ("", _NO_REASON)), None)
    if past is None:
        return None
    text = message(
        "memory.ask.exit_reason",
        symbol=past.symbol,
        day=str(past.day),
        reason=_reason(past.reason),
        days=past.days_after,
        stock=past.stock,
        index=past.index,
    )
    choices = ("holds", "no_longer", "too_early")
    return Question("exit_reason", "exit_reason", text, choices, past.symbol, day=past.day)
