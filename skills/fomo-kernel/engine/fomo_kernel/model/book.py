"""What the fold makes of the events."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from msgspec import Struct

from fomo_kernel.model.events import CashKind, OtherTrade, Trade
from fomo_kernel.model.message import Message
from fomo_kernel.model.source import Source


class Origin(StrEnum):
    DECISION = "decision"
    REINVESTMENT = "reinvestment"
    TAKEOVER = "takeover"
    TRANSFER = "transfer"  # no cash moved: a snapshot, transfer or merger, priced at its cost


_DECISION = Origin.DECISION  # looked up once, since every step is asked


class Step(Struct, frozen=True, gc=False):
    """One day's change to one position, in one direction, of shares whose cost is known.

    Shares and prices are in the units of the as-of date, as market prices are, so no reader
    ever meets a split. Money is in the position's own currency.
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
    fills: int
    source: Source  # of its first fill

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


class Cycle(Struct, frozen=True):
    """One symbol from its first buy (or short sale) until it is flat again, over all accounts."""

    number: int
    symbol: str
    currency: str
    short: bool
    steps: tuple[Step, ...]
    closed: date | None
    realized: float
    average_cost: float  # of what is still held, or was held last

    @property
    def opened(self) -> date:
        return self.steps[0].day


class Holding(Struct, frozen=True):
    """An open position, exactly."""

    symbol: str
    currency: str
    shares: Decimal  # negative for a short
    costed_shares: Decimal  # those among them whose cost is known
    cost: Decimal  # of the costed shares' FIFO lots, with fees; negative for a short


class Mark(Struct, frozen=True, gc=False):
    """The latest price that the statements themselves show, in as-of units."""

    day: date
    price: float


class UncostedMove(Struct, frozen=True, gc=False):
    """A change in the shares held whose cost is unknown, in as-of units."""

    day: date
    symbol: str
    shares: float


class UnknownSale(Struct, frozen=True):
    """The part of a sale whose cost is unknown. It adds no P&L and is no step."""

    trade: Trade
    quantity: Decimal


class Book(Struct, frozen=True):
    as_of: date
    trades: tuple[Trade, ...]  # as traded, oldest first
    steps: tuple[Step, ...]  # oldest first
    cycles: tuple[Cycle, ...]
    holdings: dict[str, Holding]
    currencies: dict[str, str]  # of every symbol ever traded or held
    marks: dict[str, Mark]
    realized: dict[str, Decimal]  # by currency: FIFO, net of fees
    trade_fees: dict[str, Decimal]  # by currency
    cash_flows: dict[CashKind, dict[str, Decimal]]  # by kind, then currency
    cash: dict[str, Decimal]  # by currency; known only from a snapshot and what followed it
    uncosted: tuple[UncostedMove, ...]
    unknown_sales: tuple[UnknownSale, ...]
    unseen: tuple[str, ...]  # held before the history begins, in a size that it does not show
    other_trades: tuple[OtherTrade, ...]
    notes: tuple[Message, ...]
    splits: dict[str, list[tuple[date, float]]] = {}  # by symbol: each one's day and ratio
    renamed: dict[str, str] = {}  # a former symbol, and the latest
