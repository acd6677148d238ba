"""What a statement says happened."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cache
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.model.contracts import Asset, Contract, Right
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import Source

POSTED_WITHIN = 5  # days between an option's ending and the rows that go with it
NEW_SHARES_WITHIN = 7  # days between the rows of one reorganisation
SMALL_PART = Decimal("0.05")  # of what merged shares cost, as is paid for a fraction of one

# A statement's last day, and its price for a holding then. The holding's last event carries it.
ClosingPrice = tuple[date, Decimal]


class Side(StrEnum):
    BUY = "buy"
    SELL = "sell"


class TradeKind(StrEnum):
    ORDINARY = "ordinary"
    REINVESTMENT = "reinvestment"
    DELIVERY = "delivery"  # shares delivered by an option
    TAKEOVER = "takeover"  # shares bought out for cash: it realizes a result, but nobody traded
    EMPLOYEE_PLAN = "employee_plan"  # bought from one's pay, on a set day and below the market
    CONTRIBUTION = "contribution"  # to a workplace plan: likewise, but at the market
    SHORT = "short"  # the row says that it opens or covers a short
    SIGNED = "signed"  # the layout shows shorts only by sign, so an uncovered sale is one


_UNCHOSEN = (
    TradeKind.REINVESTMENT,
    TradeKind.DELIVERY,
    TradeKind.TAKEOVER,
    TradeKind.EMPLOYEE_PLAN,
    TradeKind.CONTRIBUTION,
)


class Effect(StrEnum):
    """What a row says that it does to a position. Of shares, only a few rows do."""

    OPEN = "open"
    CLOSE = "close"


class EndingKind(StrEnum):
    EXPIRY = "expiry"
    ASSIGNMENT = "assignment"
    EXERCISE = "exercise"
    SETTLEMENT = "settlement"  # in cash


class CashKind(StrEnum):
    DIVIDEND = "dividend"
    INTEREST = "interest"
    FEE = "fee"
    TAX = "tax"
    DEPOSIT = "deposit"  # a withdrawal is a negative one


class OtherAsset(StrEnum):
    OPTION = "option"
    FUTURE = "future"
    BOND = "bond"
    CFD = "cfd"
    CRYPTO = "crypto"
    CURRENCY = "currency"
    OTHER = "other"


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    day: date
    source: Source
    account: str = ""  # lots are matched within one
    origin: int = 0  # tells apart exports that name no account and share no fill
    id: str = ""  # given by the ledger, and kept through later exports and corrections
    time: str = ""  # HH:MM:SS on the file's own clock, if it gives one

    @property
    def seconds(self) -> int | None:
        """Into its day. Midnight is what an export writes when it has no time."""
        return _seconds(self.time)


@cache
def _seconds(time: str) -> int | None:
    if not time:
        return None
    return int(time[:2]) * 3600 + int(time[3:5]) * 60 + int(time[6:]) or None


class Trade(_Event, frozen=True, kw_only=True, tag="trade"):
    """One fill, as traded: not split-adjusted, and in whole currency units (never pence)."""

    symbol: str  # Yahoo's spelling where known, else the ISIN or name
    side: Side
    quantity: Decimal  # positive
    price: Decimal
    currency: str
    fee: Decimal = Decimal(0)  # in `currency`, taxes included; a rebate is negative
    kind: TradeKind = TradeKind.ORDINARY
    isin: str = ""
    name: str = ""
    order: str = ""  # the broker's id, shared by the fills and the legs of one order
    asset: Asset = Asset.STOCK
    contract: Contract | None = None  # of an option or a future
    effect: Effect | None = None
    stated_value: Decimal | None = None  # where the row's money is not quantity times price
    stated_result: Money | None = None  # of a sale of shares, as the broker has it
    rate: Money | None = None  # one unit of `currency` in the account's own, if the row says
    doubted: bool = False  # the statement's own figures contradict how this holding was read
    copied: bool = False  # from another investor, automatically
    rough_holding: bool = False  # a sale of coins whose quantity was worked out from rounded fees
    before_split: bool = False  # the closing holding fits only if an unlisted split came later
    split_ratio: Decimal | None = None  # of that split, if the next fill's price bears it out
    closing_price: ClosingPrice | None = None

    @property
    def value(self) -> Decimal:
        """Before fees. For a future it is the notional, which is never cash."""
        if self.stated_value is not None:
            return self.stated_value
        value = self.quantity * self.price
        return value * self.contract.multiplier if self.contract else value

    @property
    def cash(self) -> Decimal:
        """Its value after fees, positive into the account."""
        return (self.value if self.side is Side.SELL else -self.value) - self.fee

    @property
    def signed_quantity(self) -> Decimal:
        return self.quantity if self.side is Side.BUY else -self.quantity

    @property
    def is_decision(self) -> bool:
        return self.kind not in _UNCHOSEN

    def has_rate(self, into: str) -> bool:
        return bool(self.rate and self.rate.currency == into)

    def converted(self) -> Self:
        """As if it had been made in the currency of its `rate`."""
        assert self.rate is not None
        rate = self.rate.amount
        return replace(
            self,
            currency=self.rate.currency,
            price=self.price * rate,
            fee=self.fee * rate,
            stated_value=self.stated_value and self.stated_value * rate,
            rate=None,
        )


class Ending(_Event, frozen=True, kw_only=True, tag="ending"):
    """Contracts leave the account without a trade. Delivered shares are a Trade of their own."""

    symbol: str
    contract: Contract
    kind: EndingKind
    quantity: Decimal  # positive, for a long or a short
    currency: str
    cash: Decimal = Decimal(0)  # of a settlement, before fees; positive into the account
    fee: Decimal = Decimal(0)
    asset: Asset = Asset.OPTION

    @property
    def delivers(self) -> bool:
        return self.kind in (EndingKind.ASSIGNMENT, EndingKind.EXERCISE)


class Split(_Event, frozen=True, kw_only=True, tag="split"):
    """With neither figure it is only suspected, and the cost of what is held becomes unknown."""

    symbol: str
    ratio: Decimal | None = None  # new shares for each old one
    change: Decimal | None = None  # shares that the account gained, or lost if negative


class Conversion(_Event, frozen=True, kw_only=True, tag="conversion"):
    """A rename (as many received as given), a merger or an adjusted contract. Cost carries over."""

    symbol: str
    into: str
    given: Decimal
    received: Decimal
    contract: Contract | None = None  # the new terms
    former: Contract | None = None  # the old ones, if its file does not show which were held
    name: str = ""  # as on a Transfer

    @property
    def legs(self) -> tuple[tuple[str, Decimal], tuple[str, Decimal]]:
        """What goes and what comes: a symbol, and the change in its count."""
        return (self.symbol, -self.given), (self.into, self.received)


class Transfer(_Event, frozen=True, kw_only=True, tag="transfer"):
    """Shares or coins in or out without a trade: a move between brokers, a grant, a spin-off."""

    symbol: str
    quantity: Decimal  # negative going out
    currency: str
    unit_cost: Decimal | None = None
    asset: Asset = Asset.STOCK
    opening: bool = False  # already held when the record begins, so it moved from nowhere
    isin: str = ""  # of an opening holding, whose ticker may have changed with no row to say so
    traded: bool = False  # a side of a swap, or a fee, so no other account has its other half
    distributed: bool = False  # handed out by the company: a spin-off, or a split's new shares
    may_be_split: bool = False  # its row calls it a distribution, and no more
    # The holding, and its day, that an opening one was worked out from. Most often a closing one.
    closing: tuple[date, Decimal] | None = None
    # Of an opening of no shares: the count in a list that may be later than its export's period.
    listed: Decimal | None = None
    name: str = ""  # of shares that leave under a code, having lost their ticker
    closing_price: ClosingPrice | None = None

    @property
    def counted_earlier(self) -> date | None:
        """The day in whose share units the user stated an opening, if that is before its own."""
        return self.closing[0] if self.closing and self.closing[0] < self.day else None


class CashFlow(_Event, frozen=True, kw_only=True, tag="cashflow"):
    kind: CashKind
    amount: Decimal  # positive into the account
    currency: str
    symbol: str = ""
    shares: Decimal | None = None  # that earned a dividend, if its row says


class OtherTrade(_Event, frozen=True, kw_only=True, tag="othertrade"):
    """A trade in something that is not reviewed. It is counted and named on the card."""

    asset: OtherAsset
    currency: str
    cash: Decimal | None = None  # net, positive into the account
    symbol: str = ""
    rate: Money | None = None  # of a currency conversion: what one unit of `currency` bought


class SnapshotHolding(Struct, frozen=True, omit_defaults=True):
    symbol: str
    shares: Decimal
    currency: str
    average_cost: Decimal | None = None
    price: Decimal | None = None
    name: str = ""


class Snapshot(_Event, frozen=True, kw_only=True, tag="snapshot"):
    """Everything held at some time of a day, most often its end. The book is brought into line."""

    holdings: tuple[SnapshotHolding, ...]
    cash: tuple[Money, ...] = ()
    only_cash: bool = False  # it says nothing of the holdings
    spared: tuple[str, ...] = ()  # the accounts that it does not show


Event = Trade | Ending | Split | Conversion | Transfer | CashFlow | OtherTrade | Snapshot
_Kind = TypeVar("_Kind", bound=Event)


def events_of(kind: type[_Kind], events: Iterable[Event]) -> list[_Kind]:
    return [event for event in events if type(event) is kind]  # isinstance is slow to say no


def delivered_side(kind: EndingKind, right: Right | None) -> Side:
    return Side.BUY if (kind is EndingKind.ASSIGNMENT) == (right is Right.PUT) else Side.SELL


def changes_nothing(event: Event) -> bool:
    if not isinstance(event, Conversion):
        return False
    return event.symbol == event.into and event.given == event.received
