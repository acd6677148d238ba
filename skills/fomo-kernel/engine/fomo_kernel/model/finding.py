"""What the diagnosis found: numbers and evidence, with keys into copy/ and no sentences."""

from datetime import date
from enum import StrEnum

from msgspec import Struct

from fomo_kernel.model.message import Message
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Replay, Rule


class Level(StrEnum):
    HABIT = "habit"
    EVENT = "event"
    NONE = "none"
    UNTESTED = "untested"


class Pattern(StrEnum):
    DCA = "dca"
    AVERAGING_LOSER = "averaging_loser"
    UNCLEAR = "unclear"


class Finding(Struct, frozen=True):
    id: str
    level: Level
    fact: Message  # one sentence on what was seen, or on why it could not be tested
    mirror: Message | None = None  # the card's opening sentence, should this be the focus
    cost: float | None = None
    at_risk: float | None = None  # the loss in the stated fall, beyond what the limit allows
    beyond_luck: bool = False  # the cost beats a placebo
    decisions: int = 0
    symbols: tuple[str, ...] = ()  # most money first
    evidence: tuple[Evidence, ...] = ()  # the largest few
    rule: Rule | None = None  # the one replayed for `cost`


class Strength(Struct, frozen=True):
    id: str
    fact: Message
    rule: Rule | None = None  # that would keep it up


class Exposure(Struct, frozen=True):
    """The largest single bet: one position, a sector or a theme."""

    label: str | Message
    symbols: tuple[str, ...]
    weight: float
    fall: float
    loss: float  # in that fall


class Question(Struct, frozen=True):
    id: str  # short, and safe on a command line
    kind: str
    text: Message
    choices: tuple[str, ...]  # labelled in copy/ under questions.KIND.choices; skip is implied
    symbol: str | None = None
    finding: str | None = None
    day: date | None = None  # of the latest decision that it asks about
    stake: float = 0.0


class Answer(Struct, frozen=True, omit_defaults=True):
    question_id: str
    choice: str
    note: str = ""
    claim: str = ""  # new evidence needs both of these
    source: str = ""


class Reply(Struct, frozen=True):
    """A question together with its answer, as memory keeps it."""

    question: Question
    answer: Answer


class Diagnosis(Struct, frozen=True):
    findings: tuple[Finding, ...]  # all eight, always
    patterns: dict[str, Pattern]  # of open positions with something to classify
    strengths: tuple[Strength, ...]  # best first
    exposure: Exposure | None
    questions: tuple[Question, ...]  # worth asking, most money first
    replays: dict[str, Replay]  # by rule id: every rule that may become a candidate


class Verdict(Struct, frozen=True):
    """The diagnosis in the light of the user's answers."""

    findings: tuple[Finding, ...]
    focus: Finding | None
    mirror: Message
    strength: Strength | None
    explained: tuple[Message, ...]  # what the answers changed or confirmed
    candidates: tuple[Replay, ...]  # one to three
