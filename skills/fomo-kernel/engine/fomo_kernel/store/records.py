"""Stored format 2: what a session's bundle.json holds.

These records exist only to be stored, so that the model can change without touching what is on a
user's disk. A field may be added, with a default. No name, tag, value or default ever changes.
The model's records of the same names say what each field means.
"""

from datetime import date
from decimal import Decimal
from typing import Any, ClassVar, Literal

from msgspec import Struct

from fomo_kernel.model.message import Message

FORMAT = 2

Asset = Literal["stock", "option", "future", "crypto"]
TradeKind = Literal[
    "ordinary",
    "reinvestment",
    "delivery",
    "takeover",
    "employee_plan",
    "contribution",
    "short",
    "signed",
]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Source(Record, frozen=True, tag="source"):
    file: str
    line: int


class Money(Record, frozen=True, tag="money"):
    amount: Decimal
    currency: str


class Contract(Record, frozen=True):
    underlying: str
    multiplier: Decimal
    expiry: date | None = None
    right: Literal["call", "put"] | None = None
    strike: Decimal | None = None
    adjusted: bool = False


class _Event(Record, frozen=True, kw_only=True):
    day: date
    source: Source
    account: str = ""
    origin: int = 0
    id: str = ""
    time: str = ""


class Trade(_Event, frozen=True, kw_only=True, tag="trade"):
    symbol: str
    side: Literal["buy", "sell"]
    quantity: Decimal
    price: Decimal
    currency: str
    fee: Decimal = Decimal(0)
    kind: TradeKind = "ordinary"
    isin: str = ""
    name: str = ""
    order: str = ""
    asset: Asset = "stock"
    contract: Contract | None = None
    effect: Literal["open", "close"] | None = None
    stated_value: Decimal | None = None
    stated_result: Money | None = None
    rate: Money | None = None
    doubted: bool = False
    copied: bool = False
    rough_holding: bool = False
    before_split: bool = False
    split_ratio: Decimal | None = None
    closing_price: tuple[date, Decimal] | None = None


class Ending(_Event, frozen=True, kw_only=True, tag="ending"):
    symbol: str
    contract: Contract
    kind: Literal["expiry", "assignment", "exercise", "settlement"]
    quantity: Decimal
    currency: str
    cash: Decimal = Decimal(0)
    fee: Decimal = Decimal(0)
    asset: Asset = "option"


class Split(_Event, frozen=True, kw_only=True, tag="split"):
    symbol: str
    ratio: Decimal | None = None
    change: Decimal | None = None


class Conversion(_Event, frozen=True, kw_only=True, tag="conversion"):
    symbol: str
    into: str
    given: Decimal
    received: Decimal
    contract: Contract | None = None
    former: Contract | None = None
    name: str = ""


class Transfer(_Event, frozen=True, kw_only=True, tag="transfer"):
    symbol: str
    quantity: Decimal
    currency: str
    unit_cost: Decimal | None = None
    asset: Asset = "stock"
    opening: bool = False
    isin: str = ""
    traded: bool = False
    distributed: bool = False
    may_be_split: bool = False
    listed: Decimal | None = None
    closing: tuple[date, Decimal] | None = None
    name: str = ""
    closing_price: tuple[date, Decimal] | None = None


class CashFlow(_Event, frozen=True, kw_only=True, tag="cashflow"):
    kind: Literal["dividend", "interest", "fee", "tax", "deposit"]
    amount: Decimal
    currency: str
    symbol: str = ""
    shares: Decimal | None = None


class OtherTrade(_Event, frozen=True, kw_only=True, tag="othertrade"):
    asset: Literal["option", "future", "bond", "cfd", "crypto", "currency", "other"]
    currency: str
    cash: Decimal | None = None
    symbol: str = ""
    rate: Money | None = None


class SnapshotHolding(Record, frozen=True):
    symbol: str
    shares: Decimal
    currency: str
    average_cost: Decimal | None = None
    price: Decimal | None = None
    name: str = ""


class Snapshot(_Event, frozen=True, kw_only=True, tag="snapshot"):
    holdings: tuple[SnapshotHolding, ...]
    cash: tuple[Money, ...] = ()
    only_cash: bool = False
    spared: tuple[str, ...] = ()


Event = Trade | Ending | Split | Conversion | Transfer | CashFlow | OtherTrade | Snapshot


class Cancellation(Record, frozen=True):
    account: str
    symbol: str
    quantity: Decimal
    price: Decimal
    first: date
    last: date


class Correction(Record, frozen=True):
    event_id: str
    quantity: Decimal | None = None
    price: Decimal | None = None
    fee: Decimal | None = None
    day: date | None = None
    remove: bool = False


class HeldShares(Record, frozen=True):
    symbol: str
    quantity: Decimal
    unit_cost: Decimal
    currency: str
    account: str
    before: date
    bought: date | None = None
    asset: Asset = "stock"


class Coverage(Record, frozen=True):
    account: str
    first: date | None = None
    last: date | None = None


class MarketFlags(Record, frozen=True):
    prices: str = ""
    benchmark: str = ""
    currency: str = ""


class Rule(Record, frozen=True):
    kind: str
    value: float | None = None
    text: str = ""
    currency: str = ""


class TradedFill(Record, frozen=True):
    shares: float
    price: float
    source: Source


# The projections print some records whole, and their readers count on every key being there.
class Evidence(Record, frozen=True, omit_defaults=False):
    day: date
    symbol: str
    shares: float
    price: float
    currency: str
    source: Source
    effect: float | None = None
    fills: tuple[TradedFill, ...] = ()


class RuleCheck(Record, frozen=True, omit_defaults=False):
    verdict: Literal["kept", "broken", "untested", "unknown"]
    breaches: tuple[Evidence, ...] = ()
    drifted: tuple[str, ...] = ()
    missed_exits: bool = False
    as_listed: bool = False
    unchecked: tuple[str, ...] = ()


class Reconciliation(Record, frozen=True, omit_defaults=False):
    rule: Rule
    since: date
    check: RuleCheck
    breach_count: int
    breach_cost: float | None
    streak: int
    exported: bool = True
    uncovered: tuple[str, ...] = ()


class RevisedVerdict(Record, frozen=True):
    session_id: str
    reconciliation: Reconciliation


class Question(Record, frozen=True):
    # The sentence is in the session's plan.json. Memory itself holds no key into copy/.
    text: ClassVar[Message] = Message("store.earlier_question")

    id: str
    kind: str
    choices: tuple[str, ...]
    symbol: str | None = None
    finding: str | None = None
    day: date | None = None
    stake: float = 0.0
    extent: float = 0.0


class Answer(Record, frozen=True):
    question_id: str
    choice: str
    note: str = ""
    claim: str = ""
    source: str = ""


class Reply(Record, frozen=True):
    question: Question
    answer: Answer


class Thesis(Record, frozen=True):
    id: str
    symbol: str
    day: date
    author: Literal["user", "agent"]
    why: str = ""
    wrong_if: str = ""
    horizon_days: int | None = None
    stop: float | None = None
    target: float | None = None
    size: float | None = None
    revises: str | None = None
    carried: dict[str, date] = {}


class ExitFollowUp(Record, frozen=True, omit_defaults=False):
    symbol: str
    day: date
    days_after: int
    reason: str
    stock: float
    index: float
    replacement: str | None = None
    replacement_return: float | None = None


class Flagged(Record, frozen=True, omit_defaults=False):
    id: str
    level: str
    cost: float | None
    decisions: int
    symbols: tuple[str, ...]
    sign: str = ""


class OperatingRule(Record, frozen=True):
    id: str
    trades: int | None = None
    until: date | None = None
    text: str = ""


class JournalDecision(Record, frozen=True, omit_defaults=False):
    review_id: str
    decision: str
    rules: tuple[OperatingRule, ...] = ()


class LastPrice(Record, frozen=True):
    closed: date
    price: float


class Valuation(Record, frozen=True):
    prices: dict[str, LastPrice] = {}
    rates: dict[str, float] = {}


class Session(Record, frozen=True):
    id: str
    number: int
    kind: Literal["review", "rule", "journal", "correction", "undo", "lost"]
    as_of: date
    language: str
    route: str = ""
    currency: str = ""
    added: tuple[Event, ...] = ()
    removed: tuple[Event, ...] = ()
    mappings: tuple[dict[str, Any], ...] = ()
    splits: tuple[Split, ...] | None = None
    cash: Money | None = None
    labels: dict[str, dict[str, str]] = {}
    rule: Rule | None = None
    reconciliation: Reconciliation | None = None
    replies: tuple[Reply, ...] = ()
    theses: tuple[Thesis, ...] = ()
    follow_ups: tuple[ExitFollowUp, ...] = ()
    flagged: tuple[Flagged, ...] = ()
    focus: str | None = None
    journal: JournalDecision | None = None
    claim: str | None = None
    outdated: tuple[Event, ...] = ()
    cancellations: tuple[Cancellation, ...] = ()
    accounts: dict[str, str] = {}
    covered: tuple[Coverage, ...] = ()
    market_flags: MarketFlags | None = None
    watched: tuple[Reconciliation, ...] = ()
    revised: tuple[RevisedVerdict, ...] = ()
    corrections: tuple[Correction, ...] = ()
    held: tuple[HeldShares, ...] = ()
    undoes: str | None = None
    mentioned: tuple[str, ...] = ()
    valuation: Valuation | None = None
