"""Orders that open or close, whichever the holding calls for, so that a sale may be a short."""

from collections import defaultdict
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import Field
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.model.events import Trade, TradeKind

_EITHER_WAY = "AUTO"


def let_sales_go_short(outcome: Outcome) -> None:
    """Unless the closing holding is more than the rows account for: then older shares were sold."""
    either_way = {
        id(entry)
        for sheet, entries in outcome.sheets
        if sheet.has(Field.EFFECT) and _EITHER_WAY in (effects := sheet.texts(Field.EFFECT))
        for entry in entries
        if effects[entry.row] == _EITHER_WAY
    }
    if not either_way:
        return
    older: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for sheet, entries in outcome.sheets:
        for entry in entries if sheet.layout.lists_holdings else ():
            older[entry.account, entry.security.symbol] += entry.quantity or 0
    for _, event in outcome.events:
        if isinstance(event, Trade):
            older[event.account, event.symbol] -= event.signed_quantity
    for at, (entry, event) in enumerate(outcome.events):
        if id(entry) in either_way and isinstance(event, Trade):
            is_plain = event.kind is TradeKind.ORDINARY and not event.contract
            if is_plain and older[event.account, event.symbol] <= 0:
                outcome.events[at] = entry, replace(event, kind=TradeKind.SIGNED)
