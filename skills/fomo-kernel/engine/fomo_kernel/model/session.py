"""What one committed session adds to coach memory: the content of its bundle.json."""

from datetime import date
from typing import Literal

from msgspec import Struct

from fomo_kernel.model.events import Event, Split
from fomo_kernel.model.finding import Reply
from fomo_kernel.model.instrument import Labels
from fomo_kernel.model.money import Money
from fomo_kernel.model.review import Reconciliation
from fomo_kernel.model.rule import Rule
from fomo_kernel.model.statement import ColumnMapping
from fomo_kernel.model.thesis import ExitFollowUp, Thesis

SCHEMA_VERSION = 1


class Flagged(Struct, frozen=True):
    """A finding that was a habit or an event at a review."""

    id: str
    level: str
    cost: float | None
    decisions: int
    symbols: tuple[str, ...]


class OperatingRule(Struct, frozen=True, omit_defaults=True):
    """A temporary rule from a journal review. It ends after so many trades, or on a day."""

    id: str
    trades: int | None = None
    until: date | None = None
    text: str = ""  # the user's own words, when they modified it


class JournalDecision(Struct, frozen=True):
    review_id: str
    decision: str
    rules: tuple[OperatingRule, ...] = ()


class Session(Struct, frozen=True, omit_defaults=True):
    id: str
    number: int  # 1 for the first; sessions are folded in this order
    kind: Literal["review", "rule", "journal", "lost"]  # a lost one only holds its number
    as_of: date
    language: str
    route: str = ""
    currency: str = ""
    added: tuple[Event, ...] = ()
    removed: tuple[Event, ...] = ()  # remembered events that a later export corrected
    mappings: tuple[ColumnMapping, ...] = ()
    splits: tuple[Split, ...] | None = None  # all that prices have shown, if that has changed
    cash: Money | None = None  # as the user stated it
    labels: dict[str, Labels] = {}  # by symbol: what is new in the user's maps
    rule: Rule | None = None  # newly chosen; None leaves the standing rule
    reconciliation: Reconciliation | None = None
    replies: tuple[Reply, ...] = ()
    theses: tuple[Thesis, ...] = ()
    follow_ups: tuple[ExitFollowUp, ...] = ()
    flagged: tuple[Flagged, ...] = ()
    focus: str | None = None
    journal: JournalDecision | None = None
