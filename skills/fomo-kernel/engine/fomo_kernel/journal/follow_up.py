"""What the fills can say about an accepted operating rule."""

from datetime import date
from statistics import median

from msgspec import Struct

from fomo_kernel.model.book import Book, Step
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.session import OperatingRule

_FORBIDS_ALL = ("review_only_day", "pause_for_the_week")
_USUAL_FROM = 10  # the latest entries before the rule


class Standing(Struct, frozen=True):
    result: Message
    ends: date  # its last day, as far as is known
    needs_asking: bool


def standing(rule: OperatingRule, since: date, book: Book) -> Standing:
    """A rule binds entries and adds after the day it was accepted. Selling is always free."""
    until = rule.until or date.max
    entries = [step for step in book.steps if step.is_decision and step.grows]
    bound = [step for step in entries if since < step.day <= until][: rule.trades]
    ends = bound[-1].day if len(bound) == rule.trades else until
    if rule.id in _FORBIDS_ALL:
        return Standing(_verdict(bound), ends, False)
    if not bound and not rule.text:
        return Standing(message("journal.standing.untested"), ends, False)
    if rule.id == "no_adds_to_losers":
        return Standing(_verdict([step for step in bound if step.gain_before < 0]), ends, False)
    if rule.id == "half_risk" and (size := _size_against_usual(bound, entries, since, book)):
        return Standing(message("journal.standing.size", size=size), ends, True)
    return Standing(message("journal.standing.unknown"), ends, True)


def _verdict(breaches: list[Step]) -> Message:
    if not breaches:
        return message("journal.standing.kept")
    symbols = some_of(list(dict.fromkeys(step.symbol for step in breaches)), 2)
    return message("journal.standing.broken", symbols=symbols, day=str(breaches[0].day))


def _size_against_usual(
    bound: list[Step], entries: list[Step], since: date, book: Book
) -> float | None:
    """Fills show the money in a trade but not its stop, so this informs and does not judge."""
    ratios = []
    for step in bound:
        currency = book.currencies[step.symbol]
        past = [
            s.amount for s in entries if s.day <= since and book.currencies[s.symbol] == currency
        ]
        if past and (usual := median(past[-_USUAL_FROM:])):
            ratios.append(step.amount / usual)
    return max(ratios, default=None)
