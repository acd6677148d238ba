"""Shares that move without a trade: transfers and mergers."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from math import prod
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.lots import Lot, Lots, costed, split_quantity
from fomo_kernel.model.book import Recount
from fomo_kernel.model.events import (
    SMALL_PART,
    CashFlow,
    CashKind,
    Conversion,
    Event,
    Side,
    Trade,
    Transfer,
    events_of,
)
from fomo_kernel.model.exchanges import is_code
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.model.split_ratios import USUAL_RATIOS

_DAY = attrgetter("day")
ROUNDED_BY = Decimal("0.01")  # of a count that a file states
_DAYS_IN_TRANSIT, _DAYS_TO_SETTLE = 21, 5


def pair_transfers(events: Sequence[Event]) -> dict[int, tuple[Transfer, Transfer] | None]:
    """Moves between the user's own accounts, by each leg's `id`.

    The earlier leg has the pair (out, in), and the later one has None.
    """
    waiting: dict[tuple[str, Decimal], list[Transfer]] = defaultdict(list)
    pairs: dict[int, tuple[Transfer, Transfer] | None] = {}
    for leg in events_of(Transfer, events):
        if leg.opening or leg.traded:
            continue
        others = waiting[leg.symbol, -leg.quantity]
        if others and (leg.day - others[-1].day).days <= _DAYS_IN_TRANSIT:
            other = others.pop()
            pairs[id(other)] = (other, leg) if other.quantity < 0 else (leg, other)
            pairs[id(leg)] = None
        else:
            waiting[leg.symbol, leg.quantity].append(leg)
    return pairs


def move_between_accounts(inventory: Inventory, out: Transfer, into: Transfer) -> None:
    """Out and in again, as when a broker is taken over, still shows how many were held."""
    known = min(into.quantity, inventory.available(out.account, out.symbol))
    if out.account != into.account:
        for lot in inventory.take(out.account, out.symbol, known):
            inventory.lots(into.account, into.symbol).add(lot)
    elif not _shows_older_shares(inventory, out, into, known):
        return
    if known < into.quantity:
        _receive(inventory, min(out, into, key=lambda leg: leg.day), into, into.quantity - known)


def _shows_older_shares(
    inventory: Inventory, out: Transfer, into: Transfer, known: Decimal
) -> bool:
    """It may instead undo an error, carry a short, settle a late sale, or follow a split."""
    if into.day < out.day or inventory.available(out.account, out.symbol, short=True):
        return False
    last = inventory.marks.get(out.symbol)
    is_sale = isinstance(last, Trade) and last.side is Side.SELL
    if last and is_sale and (out.day - last.day).days <= _DAYS_TO_SETTLE:
        return False
    return not (known and Fraction(into.quantity) / Fraction(known) in USUAL_RATIOS)


def apply_transfer(inventory: Inventory, transfer: Transfer) -> None:
    if transfer.listed is not None:
        _hold_against_list(inventory, transfer, transfer.listed)
    elif transfer.opening:
        _open_with(inventory, transfer)
    elif transfer.quantity > 0:
        _receive(inventory, transfer, transfer, transfer.quantity)
    elif transfer.quantity < 0:
        if inventory.available(transfer.account, transfer.symbol) < -transfer.quantity:
            inventory.unseen[transfer.symbol] = None
        inventory.move_out(transfer, transfer.account, transfer.symbol, -transfer.quantity)


def _hold_against_list(inventory: Inventory, row: Transfer, listed: Decimal) -> None:
    """What one list had beyond the rows, the next export may show bought."""
    holding = row.account, row.symbol
    if listed * (1 - ROUNDED_BY) > inventory.available(*holding):
        inventory.unseen[row.symbol] = None
        inventory.short_of_list.add(holding)
    elif holding in inventory.short_of_list:
        inventory.short_of_list.remove(holding)
        if all(symbol != row.symbol for _, symbol in inventory.short_of_list):
            inventory.unseen.pop(row.symbol, None)


def _open_with(inventory: Inventory, opening: Transfer) -> None:
    """It states all that was held then, some of which an earlier export may already show."""
    if opening.counted_earlier:
        opening = _in_units_of_now(inventory, opening, opening.counted_earlier)
    account, symbol, stated = opening.account, opening.symbol, opening.quantity
    if opening.source == NO_SOURCE and opening.unit_cost is not None:
        inventory.give_cost(opening, stated, opening.unit_cost)
        inventory.unseen.pop(symbol, None)
    booked = inventory.available(account, symbol)
    lots = inventory.accounts(symbol).get(account, Lots()).queue
    # The user's own statement of older shares may be of a part of them.
    is_counted = opening.unit_cost is None and any(type(lot.opening) is Trade for lot in lots)
    if is_counted and abs(stated - booked) > booked * ROUNDED_BY:
        inventory.recounts.append(Recount(opening, booked))
    if stated > booked:
        _receive(inventory, opening, opening, stated - booked)


def _in_units_of_now(inventory: Inventory, opening: Transfer, bought: date) -> Transfer:
    since = (ratio for day, ratio in inventory.splits.get(opening.symbol, ()) if day > bought)
    ratio = Fraction(prod(since)).limit_denominator(100_000)
    unit_cost = opening.unit_cost and opening.unit_cost * ratio.denominator / ratio.numerator
    return replace(opening, quantity=split_quantity(opening.quantity, ratio), unit_cost=unit_cost)


def unexplained(recounts: Sequence[Recount], events: Sequence[Event]) -> tuple[Recount, ...]:
    """Not by shares on their way between accounts, or by a fill that a closing list already
    reflects and only the next export gives."""
    symbols = {recount.opening.symbol for recount in recounts}
    moves: dict[tuple[str, Decimal], list[Trade | Transfer]] = defaultdict(list)
    for event in events if recounts else ():
        if isinstance(event, Trade | Transfer) and event.symbol in symbols:
            moves[event.symbol, abs(event.quantity)].append(event)

    def explains(move: Trade | Transfer, opening: Transfer) -> bool:
        if isinstance(move, Transfer):
            return not move.opening and abs((move.day - opening.day).days) <= _DAYS_IN_TRANSIT
        counted = opening.closing[0] if opening.closing else date.min
        is_unlisted = move.source.file != opening.source.file
        return is_unlisted and abs((move.day - counted).days) <= _DAYS_TO_SETTLE

    return tuple(
        recount
        for recount in recounts
        if not any(
            explains(move, recount.opening)
            for move in moves[recount.opening.symbol, abs(recount.surplus)]
        )
    )


def _receive(inventory: Inventory, cause: Transfer, into: Transfer, quantity: Decimal) -> None:
    inventory.meet(into)
    cost = None if into.unit_cost is None else into.unit_cost * quantity
    if into.unit_cost and into.symbol not in inventory.marks:
        inventory.mark(into.symbol, cause.day, into.unit_cost)
    inventory.move_in(cause, into.account, into.symbol, [Lot(quantity, cost, into)])


def apply_merger(inventory: Inventory, merger: Conversion, events: Sequence[Event]) -> None:
    """The old lots become lots of the new symbol, at the same cost if that is in its currency."""
    old, new = merger.symbol, merger.into
    if old not in inventory.currencies or not merger.given:
        inventory.unseen[new] = None
        return
    lots = Lots(inventory.move_out(merger, merger.account, old, merger.given))
    if lots.total < merger.given:
        lots.add(Lot(merger.given - lots.total, None, merger))
    if not merger.received:
        return
    currency = inventory.currencies[old]
    traded_in = (e.currency for e in events if type(e) is Trade and e.symbol == new)
    is_alike = inventory.currencies.setdefault(new, next(traded_in, currency)) == currency
    if not is_alike or _was_partly_paid(merger, costed(lots.queue)[1], events):
        lots = Lots([Lot(merger.given, None, merger)])
    ratio = Fraction(merger.received) / Fraction(merger.given)
    lots.rescale(ratio)
    if is_alike and new not in inventory.marks and old in inventory.marks:
        inventory.mark(new, merger.day, inventory.latest_mark(old).price / float(ratio))
    inventory.move_in(merger, merger.account, new, list(lots.queue))


def _was_partly_paid(merger: Conversion, cost: Decimal, events: Sequence[Event]) -> bool:
    """With more than a little cash, of which an export that lacks the purchase cannot tell."""
    first = bisect_left(events, merger.day, key=_DAY)
    paid = sum(
        flow.amount
        for flow in events_of(CashFlow, events[first : bisect_right(events, merger.day, key=_DAY)])
        if flow.account == merger.account and flow.kind is CashKind.DIVIDEND
        if flow.symbol == merger.symbol or (merger.name and is_code(flow.symbol))
    )
    if paid <= SMALL_PART * cost:
        return False
    prices = (f.price for f in events_of(Trade, events[:first]) if f.symbol == merger.symbol)
    worth = max([cost, *(price * merger.given for price in prices)])
    # What is paid for a fraction of a new share can be much of a small holding.
    return paid > SMALL_PART * worth and paid * merger.received >= worth
