"""Sales that may open a short, though their rows do not say so."""

from collections import defaultdict
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import Field
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.model.events import Side, Trade, TradeKind
from fomo_kernel.model.money import ZERO

_EITHER_WAY = "AUTO"


def let_sales_go_short(outcome: Outcome) -> None:
    shorts = _placed_either_way(outcome) | _covered_with_a_result(outcome)
    for at, (entry, event) in enumerate(outcome.events if shorts else ()):
        is_plain = (
            isinstance(event, Trade) and event.kind is TradeKind.ORDINARY and not event.contract
        )
        if is_plain and id(entry) in shorts:
            outcome.events[at] = entry, replace(event, kind=TradeKind.SIGNED)


def _placed_either_way(outcome: Outcome) -> set[int]:
    """Orders that open or close, whichever the holding calls for.

    Unless the closing holding is more than the rows account for: then older shares were sold.
    """
    either_way = {
        id(entry)
        for sheet, entries in outcome.sheets
        if sheet.has(Field.EFFECT) and _EITHER_WAY in (effects := sheet.texts(Field.EFFECT))
        for entry in entries
        if effects[entry.row] == _EITHER_WAY
    }
    if not either_way:
        return either_way
    older: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for sheet, entries in outcome.sheets:
        for entry in entries if sheet.layout.lists_holdings else ():
            older[entry.account, entry.security.symbol] += entry.quantity or 0
    for _, event in outcome.events:
        if isinstance(event, Trade):
            older[event.account, event.symbol] -= event.signed_quantity
    trades = ((id(entry), e) for entry, e in outcome.events if isinstance(e, Trade))
    return {row for row, e in trades if row in either_way and older[e.account, e.symbol] <= 0}


def _covered_with_a_result(outcome: Outcome) -> set[int]:
    """Sales of more than was held, where it is the next buy that realizes a result."""
    realizing = {
        id(entry)
        for sheet, entries in outcome.sheets
        if sheet.has(Field.RESULT) and not sheet.layout.is_known
        for results in [sheet.numbers(Field.RESULT)]
        for entry in entries
        if (result := results[entry.row]) and abs(result) != abs(entry.fees)
    }
    if not realizing:
        return realizing
    trades = [(id(row), e) for row, e in outcome.events if isinstance(e, Trade)]
    held: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    oversold: dict[tuple[str, str], list[tuple[int, Decimal]]] = defaultdict(list)
    shorts: set[int] = set()
    for row, trade in sorted(trades, key=lambda pair: (pair[1].day, pair[1].time)):
        key, left = (trade.account, trade.symbol), trade.quantity
        sales = oversold[key]
        if trade.side is Side.SELL:
            if left > held[key] and (held[key] or row not in realizing):
                sales.append((row, left - held[key]))
            held[key] = max(ZERO, held[key] - left)
            continue
        if row not in realizing:
            sales.clear()  # they were older shares
        while sales and left > 0:  # the latest first, since the others may be older shares too
            sale, excess = sales.pop()
            shorts.add(sale)
            if excess > left:
                sales.append((sale, excess - left))
            left -= excess
        held[key] += max(ZERO, left)
    return shorts
