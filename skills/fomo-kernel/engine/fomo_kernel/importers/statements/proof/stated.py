"""The figures that a statement gives about itself, in whatever format it came."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from fomo_kernel.model.events import ClosingPrice, Conversion, Ending, Event, Split, Trade, Transfer
from fomo_kernel.model.money import ZERO, Money
from fomo_kernel.model.proof import Against, Comparison, Mismatch

ABOUT_A_CENT = Decimal("0.011")  # with room for figures that were rounded apart

HoldingKey = tuple[str, str]  # an account and a symbol


class StatedRow(Struct, gc=False):
    """One row's own figures, beside the event that it was read as. Money is never in pence."""

    line: int
    day: date
    account: str
    event: Event | None = None  # the trade, or else what moved shares; None for a row of cash
    price: Decimal | None = None  # None if the trade's price was worked out from its cash
    net: Decimal | None = None  # the cash that moved, signed or not
    gross: Decimal | None = None  # before fees
    currency: str = ""  # of `net` and `gross`, if the row names it
    rate: Decimal | None = None  # between that and the price's currency, either way round
    fees: Decimal = ZERO  # on a row that is no trade, which `net` may leave out
    unit_value: Decimal | None = None  # the cash for one share or contract, perhaps rounded
    net_is_unchecked: bool = False  # as on margin, where the cash is only a deposit or a profit
    net_is_exact: bool = False  # on a row that is no trade: it is cash, and its sign is meant
    symbol: str = ""  # whose balance `held` is
    balance: Decimal | None = None  # cash after the row
    balance_currency: str = ""
    held: Decimal | None = None  # shares after the row
    result: Money | None = None  # realized by the row


class StatedHolding(Struct, frozen=True):
    line: int
    account: str
    symbol: str
    quantity: Decimal  # negative for a short
    currency: str
    is_stock: bool = True
    isin: str = ""
    price: Decimal | None = None
    is_contract: bool = False
    may_be_later: bool = False  # it is as of the download, not the period's end


class StatedTotal(Struct, frozen=True):
    """A figure that must equal one of `sums`, which are the ways it could have been added up."""

    line: int
    figure: Decimal
    sums: tuple[Decimal, ...]
    against: Against = Against.TOTALS
    symbol: str = ""


class Stated(Struct):
    tables: list[Sequence[StatedRow]] = []  # each oldest first, with running balances of its own
    holdings: list[StatedHolding] = []  # all that the accounts named in them hold at the end
    omits_splits: bool = False  # no row would show one
    totals: list[StatedTotal] = []
    results: dict[int, Money] = {}  # by the `id` of a sale of shares, to be kept with it
    copied: set[int] = set()  # the `id` of each trade that copies another investor's


class Findings(Struct):
    """What the checks have learnt so far."""

    checks: dict[Against, Comparison] = {}
    suspects: list[Trade] = []
    surpluses: list[Transfer] = []
    openings: dict[HoldingKey, Transfer] = {}
    # For each holding that only a split would explain: a fill before it, and its ratio if clear.
    maybe_split: list[tuple[Trade, Decimal | None]] = []
    began_flat: set[HoldingKey] = set()  # shown to have held nothing before the first row
    closing_prices: dict[int, ClosingPrice] = {}  # by the `id` of the event that is to carry it
    older_contracts: list[str] = []  # open at the end, with no row to open them
    closing_cash: dict[tuple[str, str], Decimal] = {}  # by account and currency

    def check(self, against: Against) -> Comparison:
        return self.checks.setdefault(against, Comparison(against))

    def fail(self, against: Against, mismatch: Mismatch, suspects: Iterable[object] = ()) -> None:
        self.check(against).failed.append(mismatch)
        self.suspects += [event for event in suspects if isinstance(event, Trade)]


def apply_shares(event: Event | None, held: dict[HoldingKey, Decimal]) -> None:
    """A plain count, with none of the book's allowances for missing history."""
    if not isinstance(event, Trade | Transfer | Split | Conversion | Ending):
        return
    key = event.account, event.symbol
    before = held.get(key, ZERO)
    match event:
        case Trade():
            held[key] = before + event.signed_quantity
        case Transfer():
            held[key] = before + event.quantity
        case Split():
            held[key] = before + event.change if event.change else before * (event.ratio or 1)
        case Ending():
            held[key] = before - event.quantity.copy_sign(before)
        case Conversion():
            held[key] = before - event.given
            into = event.account, event.into
            held[into] = held.get(into, ZERO) + event.received
