"""The legs of one order, where a file gives its time, its id or its fee only once."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal

from fomo_kernel.importers.statements.layout import FILLS, Field
from fomo_kernel.importers.statements.rows.cash import add_other_trade
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.fees import Charges
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.sheet import Sheet
from fomo_kernel.model.events import OtherAsset
from fomo_kernel.model.money import CENT, ZERO
from fomo_kernel.tables.clock import parse_clock

_NEAREST = 200  # unmatched orders of one symbol and day that are looked through

_Order = list[ParsedRow]


def without_headings(sheet: Sheet, entries: list[ParsedRow], outcome: Outcome) -> list[ParsedRow]:
    """A spread's heading is no trade. Its legs follow it, and take its order and its fee."""
    marks, kept = sheet.texts(Field.SPREAD), []
    spreads: list[tuple[ParsedRow, _Order]] = []
    is_inside = False
    for entry in entries:
        is_named = bool(entry.security.written)
        if entry.meaning in FILLS and (marks[entry.row] or (entry.security.name and not is_named)):
            spreads.append((entry, []))
            is_inside = True
            continue
        kept.append(entry)
        is_inside = is_inside and entry.order in ("", spreads[-1][0].order)
        if is_inside:
            heading, legs = spreads[-1]
            if legs and not is_named:  # one more fill of the leg above
                entry.security, entry.meaning = legs[-1].security, legs[-1].meaning
            entry.order = heading.order
            if not entry.is_dated:
                entry.day, entry.time = heading.day, heading.time
            legs.append(entry)
    for heading, legs in spreads:
        filled = [leg for leg in legs if leg.quantity]
        if heading.quantity and not filled:
            add_other_trade(heading, OtherAsset.OPTION, outcome)
        else:
            outcome.leave(heading.line, "spread_heading")
            share_charges(heading.charges, filled)
    return kept


def orders_of(sheet: Sheet, entries: Sequence[ParsedRow]) -> list[_Order]:
    """A fill with no date of its own is a later leg of the order above, and takes its time."""
    dates = sheet.texts(Field.DATE)
    has_legs = sheet.layout.legs_share_date
    orders: list[_Order] = []
    for entry in entries:
        if entry.meaning in FILLS and (dates[entry.row] or not (orders and has_legs)):
            orders.append([entry])
        elif entry.meaning in FILLS:
            first = orders[-1][0]
            first.order = first.order or dates[first.row]
            entry.day, entry.time, entry.order = first.day, first.time, first.order
            orders[-1].append(entry)
    return orders


def take_listed_figures(
    repeats: Sequence[ParsedRow],
    tables: Sequence[tuple[Sheet, list[ParsedRow]]],
    is_delivery: Callable[[ParsedRow], bool],
) -> list[ParsedRow]:
    """A cash table has one row for each order, with the only mention of its fees.

    Returns the rows of delivered shares, unless they repeat a trade too.
    """
    exact: dict[object, list[_Order]] = defaultdict(list)
    daily: dict[tuple[date, str], list[_Order]] = defaultdict(list)
    for sheet, entries in tables:
        symbols = sheet.texts(Field.SYMBOL)
        for order in orders_of(sheet, entries):
            first = order[0]
            root = _root(symbols[first.row] or first.security.written)
            exact[first.day, first.time, root, abs(first.quantity or ZERO)].append(order)
            daily[first.day, root].append(order)
    matched, others = set(), []
    for repeat in repeats:
        root = _root(repeat.security.written)
        if same := exact[repeat.day, repeat.time, root, abs(repeat.quantity or ZERO)]:
            order = min(same[:-_NEAREST:-1], key=lambda each: _cash_gap(each[0], repeat))
            same[:] = [other for other in same if other is not order]
            matched.add(id(order))
            share_charges(repeat.charges, order)
            if len(order) == 1:  # so the proof can hold its price against the cash
                order[0].gross = order[0].gross or repeat.amount
        else:
            others.append(repeat)
    # The two tables may differ by some seconds, or in how they split an order into fills.
    for repeat in others:
        orders = daily[repeat.day, _root(repeat.security.written)]
        if orders and repeat.charges and not is_delivery(repeat):
            free = [order for order in orders if id(order) not in matched][:_NEAREST] or orders
            order = min(free, key=lambda order: abs(_seconds(order[0]) - _seconds(repeat)))
            matched.add(id(order))
            share_charges(repeat.charges, order)
    return list(filter(is_delivery, others))


def share_charges(charges: Charges, legs: Sequence[ParsedRow]) -> None:
    """By the number of contracts, to the cent. Shares that go with them pay none."""
    paying = [leg for leg in legs if leg.security.contract] or legs
    count = sum(abs(leg.quantity or ZERO) for leg in paying)
    for fee, currency in charges if count else ():
        parts = [round(fee * abs(leg.quantity or ZERO) / count / CENT) * CENT for leg in paying[1:]]
        for leg, part in zip(paying, (fee - sum(parts), *parts), strict=True):
            leg.charges += ((part, currency),)


def _cash_gap(fill: ParsedRow, repeat: ParsedRow) -> Decimal:
    """To tell apart orders of one size in the same second."""
    terms = fill.security.contract
    value = (fill.quantity or ZERO) * (fill.price or ZERO) * (terms.multiplier if terms else 1)
    return abs(abs(value) - abs(repeat.amount or ZERO))


def _root(symbol: str) -> str:
    """`/MESH26` of `/MESH26:XCME 1/5 9 JAN 26`, and `BTC` of `BTC/USD`."""
    return re.split("[ :]", symbol)[0].removesuffix("/USD")


def _seconds(entry: ParsedRow) -> int:
    clock = parse_clock(entry.time)
    hours, minutes, seconds = map(int, (clock.time if clock else "0:0:0").split(":"))
    return (hours * 60 + minutes) * 60 + seconds
