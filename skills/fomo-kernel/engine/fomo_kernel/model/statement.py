"""What was understood from one file."""

from datetime import date
from decimal import Decimal
from typing import Any

from msgspec import Struct

from fomo_kernel.model.events import Event
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import Money
from fomo_kernel.model.proof import Proof

# As in schemas/mapping.schema.json. A saved one may hold only a header and the flags chosen for it.
ColumnMapping = dict[str, Any]


class SetAside(Struct, frozen=True, gc=False):
    line: int
    reason: Message
    unreadable: bool = False  # it looks like a trade, so the file's history has a hole


class Cancellation(Struct, frozen=True):
    """A row that takes back a fill, which memory or another file may hold."""

    account: str
    symbol: str
    quantity: Decimal  # positive
    price: Decimal  # as on a Trade
    first: date  # the fill's day lies between these two
    last: date


class Statement(Struct, frozen=True):
    name: str
    broker: str  # the layout's id, or "inferred" or "mapped"
    events: tuple[Event, ...]  # oldest first, and in order within a day
    set_aside: tuple[SetAside, ...] = ()
    notes: tuple[Message, ...] = ()  # what was assumed
    notes_alone: tuple[Message, ...] = ()  # what another export may make untrue
    mapping: ColumnMapping | None = None  # the user's, to be found again next week
    cancellations: tuple[Cancellation, ...] = ()
    proof: Proof = Proof()
    lone_legs: tuple[int, ...] = ()  # lines of a split or merger whose other leg is not in the file
    quiet_accounts: tuple[str, ...] = ()  # that it is an export of, though it has no rows
    of_orders: bool = False  # a row is all that an order has filled so far
    named_by_file: bool = False  # only the file's name says whose account it is
    begins: date = date.min  # its period, if it says; a correction may be dated long before
    ends: date = date.min  # likewise
    shown_cash: tuple[Money, ...] = ()  # adds up to roughly what lies idle at its end

    @property
    def all_notes(self) -> tuple[Message, ...]:
        """Of the file by itself."""
        return *self.notes, *self.notes_alone

    @property
    def first_day(self) -> date:
        """From when it lists all that happened. It must have events."""
        return min(max(self.begins, self.events[0].day), self.events[-1].day)
