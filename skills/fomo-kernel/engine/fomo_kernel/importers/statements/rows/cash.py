"""Rows that move only cash, and trades in what is not reviewed."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import (
    BUYS,
    CONTRIBUTIONS,
    FILLS,
    MOVES,
    SALES,
    Meaning,
)
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.model.currencies import PENCE, whole_unit
from fomo_kernel.model.events import CashFlow, CashKind, OtherAsset, OtherTrade
from fomo_kernel.model.message import message
from fomo_kernel.model.money import ZERO, Money

CASH_KINDS = {
    Meaning.DIVIDEND: CashKind.DIVIDEND,
    Meaning.REINVEST: CashKind.DIVIDEND,  # the cash leg
    Meaning.INTEREST: CashKind.INTEREST,
    Meaning.FEE: CashKind.FEE,
    Meaning.TAX: CashKind.TAX,
    Meaning.DEPOSIT: CashKind.DEPOSIT,
    Meaning.WITHDRAWAL: CashKind.DEPOSIT,
    Meaning.TRANSFER: CashKind.DEPOSIT,
    Meaning.TRANSFER_IN: CashKind.DEPOSIT,
    Meaning.TRANSFER_OUT: CashKind.DEPOSIT,
}
# With a quantity, the amount of such a row is only the worth of what moved.
_WITHOUT_CASH = (*MOVES, *CONTRIBUTIONS)
_REPAID = (OtherAsset.BOND, OtherAsset.OTHER)


def cash_currency(entry: ParsedRow) -> str:
    return whole_unit(entry.cash_currency) or entry.security.currency


def add_cash_flow(
    entry: ParsedRow, signed: bool, outcome: Outcome, withheld: Decimal | None, counts_shares: bool
) -> None:
    """`signed` says that the file shows money going out as negative, and `counts_shares` that a
    dividend's quantity is the holding that earned it."""
    amount = entry.cash or -entry.fees
    if entry.cash is None and entry.meaning is Meaning.DIVIDEND and entry.quantity and entry.price:
        amount += abs(entry.quantity * entry.price) / (100 if entry.security.in_pence else 1)
    if not amount or entry.meaning not in CASH_KINDS or entry.fault:
        return outcome.leave_as_no_effect(entry)
    kind, security = CASH_KINDS[entry.meaning], entry.security
    leaving = entry.meaning in (Meaning.WITHDRAWAL, Meaning.TRANSFER_OUT)
    if not signed and (leaving or kind in (CashKind.FEE, CashKind.TAX)):
        amount = -abs(amount)
    is_stock = not security.is_cash and security.asset is None
    flow = CashFlow(
        **outcome.fields_of(entry),
        kind=kind,
        amount=amount / 100 if entry.cash_currency == PENCE else amount,
        currency=cash_currency(entry),
        symbol=security.symbol if is_stock and kind is CashKind.DIVIDEND else "",
    )
    is_counted = counts_shares and flow.symbol and entry.meaning is Meaning.DIVIDEND and amount > 0
    outcome.events.append((entry, replace(flow, shares=entry.quantity) if is_counted else flow))
    if kind in (CashKind.DIVIDEND, CashKind.INTEREST):
        taxes = entry.charges if entry.amount is None and entry.gross else ()
        if withheld:
            taxes = ((withheld.copy_sign(amount), ""),)
        for taken, currency in taxes:
            tax = replace(flow, kind=CashKind.TAX, amount=-taken, symbol="")
            outcome.events.append((entry, replace(tax, currency=currency or flow.currency)))
    return outcome.leave(entry.line, kind)


def add_other_trade(entry: ParsedRow, asset: OtherAsset, outcome: Outcome) -> None:
    """Expiries, and the second leg of a conversion, go uncounted. A repayment counts."""
    outcome.leave(entry.line, "other_asset", asset=message(f"import.assets.{asset}"))
    if entry.meaning is Meaning.CONVERSION:
        counts = bool(entry.quantity) or (entry.cash or 0) < 0
    else:
        counts = entry.meaning in FILLS or bool(entry.quantity and entry.cash)
        counts &= entry.meaning not in _WITHOUT_CASH
        is_payout = entry.meaning is Meaning.MERGER or (
            not entry.quantity and (entry.cash or 0) > 0
        )
        counts |= asset in _REPAID and is_payout and bool(entry.cash)
    if counts:
        trade = OtherTrade(
            **outcome.fields_of(entry),
            asset=asset,
            currency=cash_currency(entry),
            cash=_net_cash(entry, asset),
            symbol=entry.security.written[:40],
            rate=entry.bought_at,
        )
        outcome.events.append((entry, trade))


def _net_cash(entry: ParsedRow, asset: OtherAsset) -> Decimal | None:
    """None where the value traded is not the cash that moved."""
    if asset in (OtherAsset.CURRENCY, OtherAsset.FUTURE) or entry.fault:
        return None
    if entry.amount is not None:
        cash, fees = entry.amount, ZERO
    elif entry.gross is not None:
        cash, fees = entry.gross, entry.fees
    else:
        return None
    if entry.meaning in FILLS:
        cash = -abs(cash) if entry.meaning in BUYS else abs(cash)
    elif entry.meaning is Meaning.MERGER and entry.leaves:
        cash = abs(cash)
    return cash - fees


def parked_cash(entries: Sequence[ParsedRow]) -> list[Money]:
    """What each row puts into a money-market fund, or takes out of one."""
    return [
        Money(sign * abs(e.cash or (e.quantity or ZERO) * (e.price or 1)), e.security.currency)
        for e in entries
        if e.security.is_cash
        if (sign := -1 if e.meaning in SALES or (e.quantity or 0) < 0 else int(e.meaning in BUYS))
    ]
