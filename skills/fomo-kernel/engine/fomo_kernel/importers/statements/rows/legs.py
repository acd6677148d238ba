"""Cash and shares on different rows: one fill on two, or one amount for several fills."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal

from fomo_kernel.importers.statements.layout import BUYS, FILLS
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.pricing import is_near
from fomo_kernel.model.money import ZERO

_NEARLY_ALL = 0.8


def join_legs(entries: list[ParsedRow], outcome: Outcome) -> list[ParsedRow]:
    fills = [entry for entry in entries if entry.meaning in FILLS and not entry.fault]
    pairs = _cash_and_shares(fills) or _twins(fills)
    for kept, dropped in pairs:
        dropped.repeats = True
        kept.charges = kept.charges or dropped.charges
        kept.balance = dropped.balance if kept.balance is None else kept.balance
        kept.held = dropped.held if kept.held is None else kept.held
        if not kept.cash:
            kept.amount, kept.gross = dropped.amount, dropped.gross
            kept.cash_currency = dropped.cash_currency
        outcome.leave(dropped.line, "other_leg", other=kept.line)
    return [entry for entry in entries if not entry.repeats] if pairs else entries


def share_out_amounts(entries: Sequence[ParsedRow]) -> None:
    """An order's whole amount may stand beside one of its fills, and nothing beside the others."""
    fills = [e for e in entries if e.meaning in FILLS and e.price and e.quantity and not e.fault]
    orders: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for fill in fills if not all(fill.cash for fill in fills) else ():
        orders[fill.account, fill.day, fill.security, fill.meaning, fill.order].append(fill)
    for order in orders.values():
        paying = [fill for fill in order if fill.cash]
        if len(paying) != 1 or len(order) == 1 or not (whole := paying[0].amount):
            continue
        others = [fill for fill in order if not fill.cash]
        value, rest = _value(paying[0]), sum(map(_value, others), ZERO)
        gap = abs(abs(whole) - value - rest)
        if gap < abs(abs(whole) - value) and is_near(abs(whole), value + rest, paying[0].fees):
            for fill in others:
                fill.amount = _value(fill).copy_sign(whole)
            paying[0].amount = whole - rest.copy_sign(whole)


def _value(fill: ParsedRow) -> Decimal:
    return abs((fill.quantity or ZERO) * (fill.price or ZERO))


def _cash_and_shares(fills: Sequence[ParsedRow]) -> list[tuple[ParsedRow, ParsedRow]]:
    """Each row with only cash goes to the nearest with only shares, of its order or its symbol."""

    def terms(entry: ParsedRow) -> Hashable:
        return entry.account, entry.day, entry.order or (entry.security.symbol, entry.meaning)

    cash_rows = [entry for entry in fills if not entry.quantity and entry.cash]
    share_rows: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for entry in reversed(fills) if cash_rows else ():
        if entry.quantity and not entry.cash:
            share_rows[terms(entry)].append(entry)
    return [(share_rows[terms(row)].pop(), row) for row in cash_rows if share_rows[terms(row)]]


def _twins(fills: Sequence[ParsedRow]) -> list[tuple[ParsedRow, ParsedRow]]:
    """Rows with the same figures, of which one has the balance or the cash's true sign.

    Equal rows are usually separate fills, so nearly every fill of the file must have such a twin.
    """

    def is_cash_leg(entry: ParsedRow) -> bool:
        if has_balances:
            return entry.balance is not None
        return (
            bool(entry.cash) and (entry.cash or 0) < 0
            if entry.meaning in BUYS
            else (entry.cash or 0) > 0
        )

    def terms(entry: ParsedRow) -> Hashable:
        return (
            entry.account,
            entry.day,
            entry.time,
            entry.security.symbol,
            entry.meaning if entry.word or not has_balances else None,  # a sign gives no side here
            abs(entry.quantity or 0),
            entry.price,
        )

    has_balances = len({entry.balance is None for entry in fills}) == 2
    others: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for entry in fills:
        # A purchase of minus so many shares is a cancellation.
        if not is_cash_leg(entry) and not (entry.meaning in BUYS and (entry.quantity or 0) < 0):
            others[terms(entry)].append(entry)
    cash_legs = filter(is_cash_leg, fills if others else ())
    pairs = [(leg, others[terms(leg)].pop()) for leg in cash_legs if others[terms(leg)]]
    return pairs if 2 * len(pairs) >= _NEARLY_ALL * len(fills) else []
