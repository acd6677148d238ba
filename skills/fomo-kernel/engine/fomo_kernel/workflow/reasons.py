"""Which of the user's own reasons for a trade have paid. Every answer counts, by its money."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from fomo_kernel.analytics.aftermath import returns_since
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.hindsight import retreats
from fomo_kernel.diagnoses.questions import ADD_TO_LOSER, EXIT, RETREAT, SKIP
from fomo_kernel.model.book import Step
from fomo_kernel.model.finding import LEAST_COST, Question, Reply
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money
from fomo_kernel.rules.track_record import track_record

SALES, ADDS = (EXIT.name, RETREAT.name), (ADD_TO_LOSER.name,)
_RETREAT_LASTS = timedelta(days=14)


def reasons_that_paid(
    portfolio: Portfolio, replies: Sequence[Reply], kinds: Sequence[str]
) -> dict[str, Message]:
    """A sentence for each choice, for answers to questions of these kinds: SALES or ADDS."""
    gains: dict[str, list[float | None]] = defaultdict(list)
    labels = {}
    for reply in _each_once(replies, kinds):
        choice = reply.answer.choice
        gains[choice].append(_gain(reply.question, portfolio))
        labels[choice] = message(f"questions.{reply.question.kind}.choices.{choice}")
    labels["new_evidence"] = message("history.reasons.new_evidence")  # its choice is also a prompt
    what = "adds" if kinds == ADDS else "sales"
    currency = portfolio.market.currency
    return {c: _sentence(what, labels[c], gains[c], currency) for c in gains}


def _each_once(replies: Sequence[Reply], kinds: Sequence[str]) -> Iterator[Reply]:
    """The latest answer on each trade. A sale within a retreat is already in the retreat's cost."""
    given = (r for r in replies if r.question.kind in kinds and r.answer.choice != SKIP)
    latest = {(reply.question.id, reply.question.day): reply for reply in given}.values()
    in_a_fall = [
        (r.answer.choice, r.question.day) for r in latest if r.question.kind == RETREAT.name
    ]
    for reply in latest:
        day = reply.question.day or date.min
        is_part = reply.question.kind == EXIT.name and any(
            choice == reply.answer.choice and start and start <= day <= start + _RETREAT_LASTS
            for choice, start in in_a_fall
        )
        if not is_part:
            yield reply


def _gain(question: Question, portfolio: Portfolio) -> float | None:
    """What the trade has made, in the currency of totals. None if it cannot be judged."""
    if question.kind == RETREAT.name:
        now = (each for each in retreats(Conduct(portfolio)) if each.day == question.day)
        return -next((each.cost for each in now), question.stake)  # the extra paid to buy back
    book, is_add = portfolio.book, question.kind == ADD_TO_LOSER.name
    symbol = book.renamed.get(question.symbol or "", question.symbol)
    own = [step for step in book.steps if step.symbol == symbol and step.is_decision]
    steps = [step for step in own if step.day == question.day and step.grows == is_add]
    if is_add:
        record = track_record(portfolio, steps)
        return record.gain if record.trades else None
    gains = [_gain_of_sale(sale, own, portfolio) for sale in steps]
    return sum(filter(None, gains)) if gains and None not in gains else None


def _gain_of_sale(sale: Step, own: Sequence[Step], portfolio: Portfolio) -> float | None:
    """Against the index, until today or until the shares were bought back and kept overnight."""
    until, missing = portfolio.book.as_of, abs(sale.shares)
    for day, steps in groupby((step for step in own if step.day > sale.day), attrgetter("day")):
        bought = sum(step.shares for step in steps) * (1 if sale.shares < 0 else -1)
        if (missing := missing - max(0.0, bought)) <= 0:
            until = day
            break
    returns = returns_since(portfolio, sale, until)
    if returns is None or until <= sale.day:
        return None
    money = sale.shares * sale.price * (portfolio.rate_at(sale) or 0.0)
    return money * (returns[0] - returns[1])


def _sentence(what: str, reason: Message, gains: Sequence[float | None], currency: str) -> Message:
    known = [gain for gain in gains if gain is not None]
    trades = message(f"history.reasons.{what}", count=len(gains), reason=reason)
    if not known:
        return message("history.reasons.unjudged", trades=trades)
    total = sum(known)
    outcome = "even" if abs(total) < LEAST_COST else "paid" if total > 0 else "cost"
    line = message(f"history.reasons.{outcome}", trades=trades, amount=Money.of(total, currency))
    if len(known) < len(gains):
        return message("history.reasons.in_part", line=line, count=len(gains) - len(known))
    return line
