"""What has become of a file's rows so far."""

from collections import defaultdict
from datetime import date
from typing import TypedDict

from msgspec import Struct, field

from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.fees import Charges
from fomo_kernel.importers.statements.sheet import Sheet
from fomo_kernel.model.events import CashFlow, CashKind, Event
from fomo_kernel.model.message import Message, Value, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import Source
from fomo_kernel.model.statement import Cancellation, SetAside


class EventFields(TypedDict):
    """What every event takes from its row."""

    day: date
    time: str
    source: Source
    account: str


class Outcome(Struct):
    file: str
    events: list[tuple[ParsedRow, Event]] = []
    set_aside: list[SetAside] = []
    unreadable: list[SetAside] = []  # rows that look like trades and have a bad cell
    unknown_words: list[ParsedRow] = []  # or an unknown action word
    cancellations: list[Cancellation] = []
    lone_legs: list[int] = []  # lines
    unit_unknown: list[int] = []  # lines whose price may be for many units
    parked: list[Money] = []  # into money-market funds, or out of them
    waiting: list[ParsedRow] = []  # of contracts, until all tables are read
    unsized: dict[str, int] = {}  # futures with no point value: a line each
    sheets: list[tuple[Sheet, list[ParsedRow]]] = []  # rows oldest first
    assumed: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # note: lines

    def fields_of(self, entry: ParsedRow) -> EventFields:
        source = Source(self.file, entry.line)
        return {"day": entry.day, "time": entry.time, "source": source, "account": entry.account}

    def leave(self, line: int, reason: str, /, **values: Value) -> None:
        self.set_aside.append(SetAside(line, message(f"import.reasons.{reason}", **values)))

    def leave_as_no_effect(self, entry: ParsedRow) -> None:
        self.leave(entry.line, "no_effect", word=entry.word[:40])

    def add_foreign_fees(self, entry: ParsedRow, fees: Charges) -> None:
        """A fee in another currency than its trade's is a cash flow of its own."""
        for fee, currency in fees:
            flow = CashFlow(
                **self.fields_of(entry), kind=CashKind.FEE, amount=-fee, currency=currency
            )
            self.events.append((entry, flow))
            self.note("foreign_fee", entry)

    def cannot_read(self, entry: ParsedRow, cause: Message) -> None:
        self.unreadable.append(SetAside(entry.line, cause))

    def note(self, name: str, entry: ParsedRow) -> None:
        self.assumed[name].append(entry.line)

    def add(self, other: "Outcome") -> None:
        self.events += other.events
        self.set_aside += other.set_aside
        self.unreadable += other.unreadable
        self.unknown_words += other.unknown_words
        self.cancellations += other.cancellations
        self.lone_legs += other.lone_legs
        self.unit_unknown += other.unit_unknown
        self.parked += other.parked
        self.waiting += other.waiting
        self.unsized |= other.unsized
        self.sheets += other.sheets
        for name, lines in other.assumed.items():
            self.assumed[name] += lines
