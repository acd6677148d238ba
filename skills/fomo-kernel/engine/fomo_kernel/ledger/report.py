"""What a merge tells the user, and what it asks where it can only guess."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from zlib import crc32

import msgspec

from fomo_kernel.ledger.accounts import shown
from fomo_kernel.model.events import Event, Trade
from fomo_kernel.model.finding import Question
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money

_MOST_IN_A_NOTE, _MOST_IN_A_QUESTION = 3, 2

# An event, an event and its other version, an account, or an account and its other name.
Mention = Event | tuple[Event, Event] | str | tuple[str, str]


class Kind(StrEnum):
    """Of a question, the weightiest first."""

    NEW_ACCOUNT = auto()
    CHANGED_FILLS = auto()
    MISSING_FILLS = auto()
    PARTIAL_HOLDINGS = auto()


class Choice(StrEnum):
    MINE = auto()
    SAME = auto()
    NOT_MINE = auto()
    EXPORT = auto()
    MEMORY = auto()
    BOTH = auto()
    KEEP = auto()
    REMOVE = auto()
    SOME_ACCOUNTS = auto()
    ALL_ACCOUNTS = auto()


class Doubt(StrEnum):
    """Why a question is asked."""

    NEW_ACCOUNT = auto()
    NEW_NAME = auto()  # probably a new account, but one that is known could be it
    SECOND_ACCOUNT = auto()  # where neither export names its account
    OTHER_NAME = auto()
    CHANGED = auto()
    OUTDATED = auto()
    MISSING = auto()
    DISOWNED = auto()
    PARTIAL = auto()


class MergeNote(StrEnum):
    """What a merge did. Each is one note for each file."""

    LEFT_OUT = auto()
    JOINED = auto()
    NEW_ACCOUNT = auto()
    CORRECTED = auto()
    CANCELLED = auto()
    MOVED = auto()
    OUTDATED = auto()
    DOUBLED = auto()
    UNLISTED = auto()
    RESTATED = auto()
    READ_IN_FULL = auto()
    SPARED = auto()


_KINDS = {
    Doubt.NEW_ACCOUNT: Kind.NEW_ACCOUNT,
    Doubt.NEW_NAME: Kind.NEW_ACCOUNT,
    Doubt.SECOND_ACCOUNT: Kind.NEW_ACCOUNT,
    Doubt.OTHER_NAME: Kind.NEW_ACCOUNT,
    Doubt.CHANGED: Kind.CHANGED_FILLS,
    Doubt.OUTDATED: Kind.CHANGED_FILLS,
    Doubt.MISSING: Kind.MISSING_FILLS,
    Doubt.DISOWNED: Kind.MISSING_FILLS,
    Doubt.PARTIAL: Kind.PARTIAL_HOLDINGS,
}


def is_about_trades(question: Question) -> bool:
    """It asks what happened, where the other questions of a review ask why."""
    return question.kind in tuple(Kind)


class Report:
    def __init__(self, given: Mapping[str, str], earlier: Mapping[str, str]) -> None:
        """The answers of this review and of earlier ones, by question id."""
        self._given, self._earlier = given, earlier
        self._questions: dict[str, Question] = {}
        self._items: dict[MergeNote, dict[str, list[Mention]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def ask(
        self,
        doubt: Doubt,
        file: str,
        items: Sequence[Mention],
        *choices: Choice,
        again: object = "",
    ) -> Choice:
        """The first choice is the safe one, which a skip takes.

        What an earlier review asked is not asked anew, unless `again` differs from what it was.
        """
        kind = _KINDS[doubt]
        about = msgspec.json.encode((again, [_essence(item) for item in items]))
        question_id = f"{kind}-{crc32(about):08x}"
        if question_id not in self._earlier:
            text = message(
                "merge.question",
                text=_sentence(f"merge.doubts.{doubt}", file, items, _MOST_IN_A_QUESTION),
                default=message(f"questions.{kind}.choices.{choices[0]}"),
            )
            self._questions[question_id] = Question(question_id, kind, text, choices)
        answer = self._given.get(question_id) or self._earlier.get(question_id)
        return next((choice for choice in choices if choice == answer), choices[0])

    def tell(self, note: MergeNote, file: str, items: Sequence[Mention]) -> None:
        if items:
            self._items[note][file] += items

    def questions(self) -> tuple[Question, ...]:
        return tuple(q for kind in Kind for q in self._questions.values() if q.kind == kind)

    def notes(self) -> list[Message]:
        return [
            _sentence(f"merge.outcomes.{note}", file, items, _MOST_IN_A_NOTE)
            for note in MergeNote
            for file, items in self._items[note].items()
        ]


def _essence(item: Mention) -> object:
    """The same whichever file and line it was read from."""
    if isinstance(item, str):
        return item
    if isinstance(item, tuple):
        return [_essence(part) for part in item]
    return (item.day, _terms(item) if isinstance(item, Trade) else None)


def _sentence(key: str, file: str, items: Sequence[Mention], most: int) -> Message:
    first, *others = map(_described, sorted(items, key=_is_minor)[:most])
    for other in others:
        first = message("merge.both", first=first, then=other)
    if len(items) > most:
        first = message("merge.and_more", first=first, more=len(items) - most)
    return message(key, file=file, count=len(items), items=first)


def _is_minor(item: Mention) -> bool:
    return not isinstance(item[0] if isinstance(item, tuple) else item, Trade | str)


def _described(item: Mention) -> Message:
    match item:
        case (str(label), str(account)):
            return message("merge.names", label=_described(label), account=_described(account))
        case str():
            return message("merge.account", name=shown(item)) if item else message("merge.unnamed")
        case (Trade() as known, Trade() as listed) if _differ_in_fee_alone(known, listed):
            old, new = Money(known.fee, known.currency), Money(listed.fee, listed.currency)
            return message("merge.changes.fee", fill=_described(known), old=old, new=new)
        case (Trade() as known, Trade() as listed) if (known.day, known.side) == (
            listed.day,
            listed.side,
        ):
            return message("merge.changes.event", old=_described(known), new=_terms(listed))
        case (known, listed):
            return message("merge.changes.event", old=_described(known), new=_described(listed))
        case Trade():
            return message(f"merge.fills.{item.side}", day=str(item.day), terms=_terms(item))
        case _:
            return message("merge.entry", day=str(item.day), source=item.source)


def _terms(fill: Trade) -> Message:
    price = Money(fill.price, fill.currency)
    return message("merge.terms", quantity=float(fill.quantity), symbol=fill.symbol, price=price)


def _differ_in_fee_alone(known: Trade, listed: Trade) -> bool:
    return _described(known) == _described(listed)
