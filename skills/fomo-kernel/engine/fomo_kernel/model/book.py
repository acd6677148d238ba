"""What the fold makes of the events."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from math import isclose, prod
from operator import mul
from typing import cast

from msgspec import Struct

from fomo_kernel.model.contracts import Asset, Contract
from fomo_kernel.model.events import CashFlow, CashKind, Ending, Event, OtherTrade, Trade, Transfer
from fomo_kernel.model.message import Message
from fomo_kernel.model.source import NO_SOURCE, Source

ONE_ORDER_SECONDS = 60  # fills or legs that are closer than this are one order


class Origin(StrEnum):
    DECISION = "decision"
    REINVESTMENT = "reinvestment"
    CONTRIBUTION = "contribution"
    TAKEOVER = "takeover"
    DELIVERY = "delivery"  # shares that an option delivered or called away
    ENDING = "ending"  # a contract expired, or was assigned, exercised or settled
    TRANSFER = "transfer"  # a snapshot, transfer, merger or employee plan, priced at its cost


_DECISION = Origin.DECISION  # looked up once, since every step is asked


class Step(Struct, frozen=True, gc=False):
    """One order's change to one position, of shares whose cost is known.

    An order is the fills of one side under one id or within a minute; with no times, of one day.

    Shares and prices are in the units of the as-of date, as market prices are, so no reader
    ever meets a split. Money is in the position's own currency. For an option or a future,
    `shares` counts contracts and `price` is that of one whole contract.
    """

    number: int  # its place in `Book.steps`
    day: date
    symbol: str
    cycle: int  # its place in `Book.cycles`
    origin: Origin
    shares: float  # positive for a buy, negative for a sale
    price: float
    fee: float
    held_before: float  # negative in a short
    held_after: float  # exactly zero when the cycle ends
    cost_before: float  # average price paid for what was held, without fees; 0 when opening
    realized: float  # FIFO, net of fees
    events: tuple[Event, ...] = ()  # its fills; none for a trade that is only considered
    time: int | None = None  # of its first fill, in seconds into the day

    @property
    def source(self) -> Source:
        return self.events[0].source if self.events else NO_SOURCE

    @property
    def amount(self) -> float:
        return abs(self.shares) * self.price

    @property
    def is_decision(self) -> bool:
        return self.origin is _DECISION

    @property
    def opens(self) -> bool:
        return self.held_before == 0

    @property
    def grows(self) -> bool:
        """It opens or adds to the position, long or short."""
        return self.shares * self.held_before >= 0

    @property
    def gain_before(self) -> float:
        """The position's return on its average cost at this step's price."""
        if not self.cost_before:
            return 0.0
        change = self.price / self.cost_before - 1
        return change if self.held_before > 0 else -change


class Disposal(Struct, frozen=True, gc=False):
    """One lot, or a part of one, from the event that opened it to the one that closed it.

    Fees are in both sums. A short's proceeds came from its opening, and its cost from its close.
    """

    opening: Event
    closing: Trade | Ending
    quantity: Decimal  # in the units of the closing day
    cost: Decimal
    proceeds: Decimal
    empties: bool  # the account has none of the symbol left

    @property
    def lot(self) -> str:
        return self.opening.id

    @property
    def account(self) -> str:
        return self.closing.account

    @property
    def opened(self) -> date:
        return self.opening.day

    @property
    def closed(self) -> date:
        return self.closing.day

    @property
    def realized(self) -> Decimal:
        return self.proceeds - self.cost


class Movement(Struct, frozen=True, gc=False):
    """The cash that one event moved on its day: fees included, and positive into the account."""

    event: Trade | Ending | CashFlow | OtherTrade
    amount: Decimal | None = None  # left out for a fill that moves just what it says

    @property
    def cash(self) -> Decimal:
        return cast(Trade, self.event).cash if self.amount is None else self.amount


class Cycle(Struct, frozen=True, gc=False):
    """One symbol from its first buy (or short sale) until it is flat again, over all accounts."""

    number: int
    symbol: str
    currency: str
    short: bool
    steps: tuple[Step, ...]
    closed: date | None
    realized: float
    average_cost: float  # of what is still held, or was held last
    disposals: tuple[Disposal, ...] = ()
    contract: Contract | None = None  # if so, it and its steps are numbered in `Book.contracts`

    @property
    def opened(self) -> date:
        return self.steps[0].day


class Roll(Struct, frozen=True, gc=False):
    """One contract was closed, and another opened in its place."""

    closing: Step
    opening: Step


class Campaign(Struct, frozen=True, gc=False):
    """A position as its trader meant it, from flat to flat. Wins and losses are counted on it."""

    symbol: str  # of the shares, or the contracts' underlying
    asset: Asset  # an option's, if any leg is one
    cycles: tuple[Cycle, ...]  # oldest first
    closed: date | None
    rolls: tuple[Roll, ...] = ()
    inferred: bool = False  # some legs were joined by their day or time, for want of an order id
    lapsed: bool = False  # a leg ended in a way that nothing shows

    @property
    def opened(self) -> date:
        return self.cycles[0].opened

    @property
    def currency(self) -> str:
        return self.cycles[0].currency

    @property
    def realized(self) -> float:
        return sum(cycle.realized for cycle in self.cycles)

    def lead(self, legs: Iterable[Cycle] = ()) -> Cycle:
        """Of those legs, or of all, the one that did most for its result."""
        way = -1 if self.realized < 0 else 1
        return max(legs or self.cycles, key=lambda cycle: way * cycle.realized)

    @property
    def is_settled(self) -> bool:
        """It is closed and has a result, which shares that were only moved away have not."""
        if self.closed and not self.lapsed:
            for cycle in self.cycles:
                if cycle.disposals:
                    return True
        return False


class Holding(Struct, frozen=True):
    """An open position, exactly."""

    symbol: str
    currency: str
    shares: Decimal  # negative for a short
    costed_shares: Decimal  # those among them whose cost is known
    cost: Decimal  # of the costed shares' FIFO lots, with fees; negative for a short
    by_account: dict[str, tuple[Decimal, Decimal]] = {}  # each one's part of the last two


class Mark(Struct, frozen=True, gc=False):
    """The latest price that the statements themselves show, in as-of units."""

    day: date
    price: float


class UncostedMove(Struct, frozen=True, gc=False):
    """A change in the shares held whose cost is unknown, in as-of units."""

    day: date
    symbol: str
    shares: float


class Recount(Struct, frozen=True):
    """An export begins with another count of a holding than the earlier ones add up to."""

    opening: Transfer
    booked: Decimal

    @property
    def surplus(self) -> Decimal:
        """Of the book, which keeps its shares, since nothing shows what became of them."""
        return self.booked - self.opening.quantity


class UnknownSale(Struct, frozen=True):
    """The part of a sale whose cost is unknown. It adds no P&L and is no step."""

    trade: Trade
    quantity: Decimal


class Lapse(Struct, frozen=True):
    """Contracts still held past their expiry. They are no longer open, and add no P&L."""

    ending: Ending  # the row that is missing, if they expired worthless
    count: Decimal  # negative for a short, as is the cost
    cost: Decimal
    record_stops: date | None  # the account's last day, if its export predates the expiry


class Contracts(Struct, frozen=True, dict=True):
    """The options and futures. They have no prices, so they stay apart from the shares' steps."""

    fills: tuple[Trade, ...] = ()
    terms: dict[str, Contract] = {}
    currencies: dict[str, str] = {}
    steps: tuple[Step, ...] = ()
    cycles: tuple[Cycle, ...] = ()
    holdings: dict[str, Holding] = {}
    lapses: tuple[Lapse, ...] = ()
    unknown_closes: tuple[UnknownSale, ...] = ()
    reopenings: tuple[Trade, ...] = ()  # booked before a close of their day, yet listed after it


class Book(Struct, frozen=True, dict=True):
    """Campaigns, disposals, movements and money by currency cover the whole account.

    The other fields are of what can be priced: stocks, funds and coins.
    """

    as_of: date
    trades: tuple[Trade, ...]  # as traded, oldest first
    steps: tuple[Step, ...]  # oldest first
    cycles: tuple[Cycle, ...]
    campaigns: tuple[Campaign, ...]
    disposals: tuple[Disposal, ...]  # oldest first, as are the movements
    movements: tuple[Movement, ...]
    holdings: dict[str, Holding]
    currencies: dict[str, str]  # of every symbol ever traded or held
    marks: dict[str, Mark]
    realized: dict[str, Decimal]  # by currency: FIFO, net of fees
    trade_fees: dict[str, Decimal]  # by currency
    cash_flows: dict[CashKind, dict[str, Decimal]]  # by kind, then currency
    cash: dict[str, Decimal]  # by currency; known only from a snapshot and what followed it
    cash_day: date  # of that snapshot; the last of all days if there is none
    uncosted: tuple[UncostedMove, ...]
    unknown_sales: tuple[UnknownSale, ...]
    unseen: tuple[str, ...]  # held before the history begins, in a size that it does not show
    other_trades: tuple[OtherTrade, ...]
    notes: tuple[Message, ...]
    vanished: tuple[str, ...] = ()  # of which a holdings file showed fewer, with no sale
    recounts: tuple[Recount, ...] = ()
    converted: tuple[Trade, ...] = ()  # coins' fills for other money than their holding's
    unrated: tuple[Trade, ...] = ()  # likewise, but with no rate, so only their quantity counts
    last_unpriced_trade: date | None = None  # one of those, or a swap: no step shows it
    splits: dict[str, list[tuple[date, float]]] = {}  # by symbol: each one's day and ratio
    renamed: dict[str, str] = {}  # a former symbol, and the latest
    contracts: Contracts = Contracts()
    assets: dict[str, Asset] = {}  # of the symbols that are not stocks or funds
    last_transfer: date = date.min  # that a statement lists
    holdings_day: date = date.min  # of the latest holdings file
    closing_marks: tuple[tuple[str, Mark], ...] = ()  # from lists of holdings, oldest first
    stated_ends: dict[str, date] = {}  # by account: the last day of a statement that says so

    @property
    def fills(self) -> tuple[Trade, ...]:
        """Of every kind: those of shares and coins, and then those of contracts."""
        return self.trades + self.contracts.fills

    @cached_property
    def doubted_fills(self) -> list[Trade]:
        """Those that their statement contradicts, that need a split which nothing supplied, or
        that somebody else chose."""
        return [
            fill
            for fill in self.fills
            if fill.doubted or fill.copied or (fill.before_split and self.lacks_split(fill))
        ]

    def lacks_split(self, fill: Trade) -> bool:
        later = [ratio for day, ratio in self.splits.get(fill.symbol, ()) if day > fill.day]
        if fill.split_ratio is None:
            return not later
        return not any(isclose(r, fill.split_ratio, rel_tol=1e-3) for r in accumulate(later, mul))

    @property
    def of_unsure_cost(self) -> set[str]:
        """The symbols with shares from before the record, so that average cost is not known."""
        return {*self.unseen, *(move.symbol for move in self.uncosted)}

    @property
    def doubted(self) -> list[str]:
        return sorted({fill.symbol for fill in self.doubted_fills})

    def underlying(self, symbol: str) -> str:
        """Of a contract. Anything else is its own."""
        terms = self.contracts.terms.get(symbol)
        return terms.underlying if terms else symbol

    def open_cycle(self, symbol: str) -> Cycle | None:
        return next((c for c in self.cycles if c.symbol == symbol and not c.closed), None)

    def paid(self, kind: CashKind) -> dict[str, Decimal]:
        """By currency, where more went out than came back."""
        return {
            currency: -net for currency, net in self.cash_flows.get(kind, {}).items() if net < 0
        }

    def split_since(self, symbol: str, day: date) -> float:
        """What one share held on that day has become."""
        return prod(ratio for split_day, ratio in self.splits.get(symbol, ()) if split_day > day)

    def has_unpriced_trade(self, after: date) -> bool:
        return (self.last_unpriced_trade or after) > after

    def asset(self, symbol: str) -> Asset:
        return self.assets.get(symbol, Asset.STOCK)
