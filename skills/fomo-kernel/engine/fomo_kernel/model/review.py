"""Everything that `prepare` works out, so that the later steps only choose and draw."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from msgspec import Struct

from fomo_kernel.model.finding import Diagnosis, Question, Reply, Verdict
from fomo_kernel.model.message import Message
from fomo_kernel.model.performance import Evidence, OpenContract, Position, ProfitAndLoss, Returns
from fomo_kernel.model.progress import Milestone, Stretch
from fomo_kernel.model.rule import Rule, RuleCheck
from fomo_kernel.model.thesis import ExitFollowUp


class Route(StrEnum):
    FIRST = "first_review"
    WEEKLY = "weekly_review"
    SNAPSHOT = "snapshot_review"
    TEST_DRIVE = "test_drive"


class Reconciliation(Struct, frozen=True):
    rule: Rule
    since: date
    check: RuleCheck  # with only the largest breaches
    breach_count: int
    breach_cost: float | None  # of all of them; negative if they made money
    streak: int  # reviews in a row with the rule kept, this one included
    exported: bool = True  # without an export, the verdict is unknown
    uncovered: tuple[str, ...] = ()  # remembered accounts that the export left out

    @property
    def lists_all(self) -> bool:
        return self.breach_count <= len(self.check.breaches)

    @property
    def symbols(self) -> list[str]:
        """Of the breaches that are listed, the earliest first."""
        return list(dict.fromkeys(breach.symbol for breach in self.check.breaches))


class DecisionLine(Struct, frozen=True):
    """One new order, in words."""

    day: date
    did: Message
    remarks: tuple[Message, ...]


class Week(Struct, frozen=True):
    """What is new since the last review."""

    since: date
    seen_until: date  # trades after this day are new; before `since` if an export came late
    exported: bool  # the review was given a file
    result: Stretch | None
    decisions: tuple[DecisionLine, ...]  # the few that matter most
    decision_count: int
    closed: Message | None  # how the positions closed since then did
    levels: tuple[Message, ...]  # stops, targets and horizons passed, and expiries ahead
    stops_passed: tuple[str, ...]
    new_notes: tuple[Message, ...]  # those of `Review.notes` that the last review did not have
    told: dict[str, tuple[str, ...]]  # by finding id: the claims that earlier cards led with
    rewritten: bool  # the record before `since` is much changed
    watched: tuple[Reconciliation, ...]  # of earlier rules
    broken_before: bool  # the standing rule, at the last review
    milestone: Milestone | None
    changes: Message | None = None  # how many trades it adds to memory, replaces and removes
    has_unpriced_trade: bool = False  # which is none of the decisions


class PositionStory(Struct, frozen=True):
    """One position's chart, in its own currency and as-of units."""

    symbol: str
    currency: str
    prices: tuple[tuple[date, float], ...]  # thinned; empty without prices
    trades: tuple[Evidence, ...]  # the largest
    average_cost: tuple[tuple[date, float], ...]  # from each day on; 0 while flat


class Review(Struct, frozen=True):
    route: Route
    as_of: date
    currency: str
    first_day: date | None
    trade_count: int
    invented: bool  # on the bundled demo market
    positions: tuple[Position, ...]  # largest first
    cash: float | None
    pnl: ProfitAndLoss
    returns: Returns | None
    diagnosis: Diagnosis
    chart_days: tuple[date, ...]
    stories: dict[str, PositionStory]  # for the leading symbols of each flagged finding
    notes: tuple[Message, ...]  # on the data; only those that apply
    proof: Message | None = None  # that the files agree with their own figures
    left_out: tuple[Message, ...] = ()  # among the notes: what the total does not count
    contracts: tuple[OpenContract, ...] = ()  # largest first
    reinvestments: int = 0  # among the trades
    account_fees: dict[str, Decimal] = {}  # by currency, beside those on trades
    interest: dict[str, Decimal] = {}  # by currency: what was paid, less what was received
    taxes: dict[str, Decimal] = {}  # by currency, beside those on trades
    partial: bool = False  # the history misses holdings, so weights mean little
    questions: tuple[Question, ...] = ()
    remembered: tuple[Reply, ...] = ()  # earlier answers that still bear on a finding
    standing_rule: Rule | None = None
    reconciliation: Reconciliation | None = None
    week: Week | None = None
    follow_ups: tuple[ExitFollowUp, ...] = ()  # that fell due since the last review
    reminders: tuple[Message, ...] = ()  # theses quoted back, exits followed up, and the like
    principles: dict[str, str] = {}  # by finding id: the line of profile.md that bears on it
    names: dict[str, str] = {}  # by symbol, where that is only a code


class Narrative(Struct, frozen=True, omit_defaults=True):
    """The agent's qualitative words. They hold no figure."""

    headline: str = ""
    mirror: str = ""
    strength: str = ""
    leak: str = ""


class Card(Struct, frozen=True):
    """All that is drawn."""

    review: Review
    verdict: Verdict
    replies: tuple[Reply, ...] = ()
    narrative: Narrative = Narrative()
    rule: Rule | None = None  # in force after this review
    committed: bool = False  # until then, the card offers `verdict.candidates`
    brief: bool = False  # the all-time record has no news, so text forms give it two lines
    offers_rule: bool = True  # False while the standing rule needs no decision
    at_milestone: bool = False
    next_finding: str | None = None  # the largest that no rule of the user's answers yet
