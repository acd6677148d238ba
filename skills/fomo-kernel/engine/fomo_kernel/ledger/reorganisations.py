"""The rows of one merger or split may be read in two ways, from two exports. The later stands."""

from collections.abc import Iterator
from decimal import Decimal

from fomo_kernel.ledger.entries import Entry, Export, Ledger
from fomo_kernel.model.events import NEW_SHARES_WITHIN, CashFlow, Conversion, Event, Trade, Transfer

_Leg = tuple[str, Decimal]  # a symbol, and the change in its count


def drop_earlier_readings(ledger: Ledger, export: Export) -> None:
    moves = [row.event for row in export.new_rows if isinstance(row.event, Conversion | Transfer)]
    if not moves:
        return
    days = {move.day for move in moves}
    unlisted = [
        entry
        for entry in export.absent
        if entry.event.day in days and entry.strand in export.own
        if not entry.dropped and entry.listed != export.turn
    ]
    for entry in [entry for entry in unlisted if _is_read_anew(entry.event, moves)]:
        for gone in (entry, *_payouts(entry.event, unlisted)):
            ledger.drop(gone)


def _is_read_anew(known: Event, moves: list[Conversion | Transfer]) -> bool:
    near = [move for move in moves if abs((move.day - known.day).days) <= NEW_SHARES_WITHIN]
    exchanges = [move for move in near if isinstance(move, Conversion) and move.day == known.day]
    if not isinstance(known, Conversion):
        return any(leg in move.legs for move in exchanges for leg in _legs(known))
    # Old shares that have only a code are the poorer reading, and the book allows for it.
    if any(move.name and move.legs[1] == known.legs[1] for move in exchanges):
        return False
    legs = [leg for move in near for leg in _legs(move)]
    return known.legs[1] in legs and any(count == -known.given for _, count in legs)


def _legs(event: Event) -> tuple[_Leg, ...]:
    match event:
        case Conversion():
            return event.legs
        case Transfer() if not event.opening:
            return ((event.symbol, event.quantity),)
        case Trade() if not (event.order or event.fee or event.time):
            return ((event.symbol, event.signed_quantity),)
    return ()


def _payouts(known: Event, unlisted: list[Entry]) -> Iterator[Entry]:
    """The cash that came with it."""
    if not isinstance(known, Conversion):
        return
    for entry in unlisted:
        flow = entry.event
        is_its = isinstance(flow, CashFlow) and flow.symbol == known.symbol
        if is_its and flow.day == known.day and not entry.dropped:
            yield entry
