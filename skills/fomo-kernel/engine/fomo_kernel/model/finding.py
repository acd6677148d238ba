"""What the diagnosis found: numbers and evidence, with keys into copy/ and no sentences."""

from datetime import date
from enum import StrEnum

from msgspec import Struct

from fomo_kernel.model.message import Message, Value, message
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Replay, Rule

FEWEST_POSITIONS = 3  # behind a habit
FALL = 0.3  # the stated fall behind every figure for money at risk
LEAST_COST = 0.5  # less is rounding
_NEGLIGIBLE = 0.1  # a cost this far under the money at risk says nothing about the risk


class Level(StrEnum):
    HABIT = "habit"
    EVENT = "event"
    NONE = "none"
    UNTESTED = "untested"


class Claim(StrEnum):
    """What the card says of its focus."""

    LEAK = "leak"  # it has not paid, and is a habit, beats luck, or was no plan by the user's word
    EPISODE = "episode"  # it cost money, and luck could explain that
    RISK = "risk"  # it has cost little or has paid, and money still rides on it


class Grounds(StrEnum):
    """Why a cost is put down to a leak and not to luck."""

    HABIT = "habit"
    BEYOND_LUCK = "beyond_luck"
    ANSWER = "answer"
    OWN_RULE = "own_rule"


class Pattern(StrEnum):
    DCA = "dca"
    AVERAGING_LOSER = "averaging_loser"
    UNCLEAR = "unclear"


class Tag(StrEnum):
    """The short diagnosis of one open position."""

    TOO_HEAVY = "too_heavy"
    AVERAGING_LOSER = "averaging_loser"
    REGULAR_PLAN = "regular_plan"
    SOLD_EARLY = "sold_early"
    DEEP_LOSS = "deep_loss"
    ADDED_LOWER = "added_lower"
    DISCIPLINED_HOLD = "disciplined_hold"
    HELD = "held"  # as long, but at a loss or with no price to say how it has gone
    RECENT = "recent"
    BROAD_FUND = "broad_fund"
    FROM_OPTION = "from_option"


class SoldEarly(Struct, frozen=True):
    """The winner sold that then ran furthest ahead of the index."""

    symbol: str
    missed: float
    fact: Message  # which also says what the other sales came to


class Part(Struct, frozen=True):
    """One symbol's share of a finding, so that an answer about it can take just that away."""

    symbol: str
    question: str  # the id of the one whose answer can explain it
    fact: Message  # these two stand in for the finding's own once a larger part is explained
    mirror: Message
    decisions: int = 0
    at_risk: float = 0.0
    lost: float = 0.0
    materiality: float = 0.0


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
    other_rules: tuple[Rule, ...] = ()  # that would also answer it
    lost: float = 0.0  # as the fills alone show it; ranks the finding when there is no `cost`
    positions: int = 0  # behind it, of which `symbols` names the largest
    materiality: float = 0.0  # its size over the threshold for an event
    parts: tuple[Part, ...] = ()  # the largest few
    question: str = ""  # the id of the one whose answer can explain all of it
    leans: bool = False  # the evidence points to a habit and falls short of one
    cost_by_symbol: dict[str, float] = {}  # adds up to `cost`
    cost_from_fills: float | None = None  # as on a `Replay`, as is the next
    unpriced_by_symbol: dict[str, float] = {}
    explained: bool = False  # by the user's answers, so no longer flagged
    trifle: float = 0.0  # less money than this is no headline
    sign: str = ""  # of a habit: which of its signs is told
    faded: bool = False  # an event that an earlier review showed to be a habit

    @property
    def flagged(self) -> bool:
        return self.level in (Level.HABIT, Level.EVENT)

    @property
    def cost_so_far(self) -> float | None:
        """Against the index where there are prices, and from the fills where there are none."""
        unpriced = sum(self.unpriced_by_symbol.values())
        if self.cost is None and not self.unpriced_by_symbol:
            return self.lost or None
        return (self.cost or 0.0) + unpriced

    @property
    def only_leans(self) -> bool:
        return self.leans and not (self.flagged or self.explained)

    @property
    def is_unpriced_habit(self) -> bool:
        is_unknown = self.cost_so_far is None and self.cost_from_fills is None
        return self.level is Level.HABIT and is_unknown

    @property
    def has_cost(self) -> bool:
        return (self.cost_so_far or 0.0) >= LEAST_COST

    @property
    def is_costly(self) -> bool:
        least = max(self.trifle, _NEGLIGIBLE * (self.at_risk or 0.0))
        return (self.cost_so_far or 0.0) > least

    @property
    def stake(self) -> float:
        """The money at stake: its cost so far, or what is still at risk if it has cost little."""
        return (self.cost_so_far if self.is_costly else self.at_risk) or 0.0


class Strength(Struct, frozen=True):
    id: str
    fact: Message
    rule: Rule | None = None  # that would keep it up

    @classmethod
    def of(cls, name: str, rule: Rule | None, /, **figures: Value) -> "Strength":
        return cls(name, message(f"findings.strengths.{name}", **figures), rule)


class Exposure(Struct, frozen=True):
    """The largest single bet: one position, a sector or a theme."""

    label: str | Message
    symbols: tuple[str, ...]
    weight: float
    fall: float
    loss: float  # in that fall
    is_sector: bool = False
    # Its money, if some is in contracts, whose loss is not linear.
    with_contracts: float | None = None


class Question(Struct, frozen=True):
    id: str  # short, and safe on a command line
    kind: str
    text: Message
    choices: tuple[str, ...]  # labelled in copy/ under questions.KIND.choices; skip is implied
    symbol: str | None = None
    finding: str | None = None
    day: date | None = None  # of the latest decision that it asks about
    stake: float = 0.0
    extent: float = 0.0  # the weight or count asked about; if it grows much, it is asked again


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
    findings: tuple[Finding, ...]  # eight always, and four more with contracts
    patterns: dict[str, Pattern]  # of open positions with something to classify
    strengths: tuple[Strength, ...]  # best first
    exposure: Exposure | None
    questions: tuple[Question, ...]  # worth asking, most money first
    replays: dict[str, Replay]  # by rule id: every rule that may become a candidate
    calm: Message = Message("findings.mirrors.no_trades")  # the mirror if nothing is flagged
    searched: bool = False  # enough was tested for an empty result to mean something
    priced_share: float = 1.0  # of the money put in, the part in stocks that have prices
    earlier_focus: str | None = None
    against_own_rule: dict[str, tuple[str, ...]] = {}  # by finding id: the symbols that broke it
    later_trades: tuple[Message, ...] = ()  # how each stated strategy has done since
    currency: str = ""  # of totals
    tags: dict[str, tuple[Tag, ...]] = {}  # by open position, the gravest first
    sold_early: SoldEarly | None = None
    basic_rule: Rule | None = None  # to offer when nothing calls for one; else the easiest is
    beside_the_point: tuple[str, ...] = ()  # findings about what the user does not trade
    not_bought_since: tuple[str, ...] = ()  # the user answered for their size
    is_a_part: bool = False  # the user has lately said that most of their money is elsewhere


class Verdict(Struct, frozen=True):
    """The diagnosis in the light of the user's answers."""

    findings: tuple[Finding, ...]
    focus: Finding | None
    mirror: Message
    strength: Strength | None
    explained: tuple[Message, ...]  # what the answers changed or confirmed
    candidates: tuple[Replay, ...]  # one to three
    explained_adds: tuple[str, ...] = ()  # symbols
    searched: bool = False  # so that having no focus is good news, and not merely too early
    own_word: tuple[Grounds, ...] = ()  # the answer or the rule that says the focus was no plan
    moot: tuple[str, ...] = ()  # the findings that say nothing, since most money is elsewhere

    @property
    def grounds(self) -> tuple[Grounds, ...]:
        if self.focus is None:
            return ()
        habit = (Grounds.HABIT,) if self.focus.level is Level.HABIT else ()
        luck = (Grounds.BEYOND_LUCK,) if self.focus.beyond_luck else ()
        return (*habit, *luck, *self.own_word)

    @property
    def claim(self) -> Claim | None:
        if self.focus is None:
            return None
        if self.grounds and self.focus.has_cost:
            return Claim.LEAK
        return Claim.EPISODE if self.focus.is_costly else Claim.RISK
