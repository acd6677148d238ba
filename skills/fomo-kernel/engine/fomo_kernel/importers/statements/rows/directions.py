"""Whether a row that is no plain trade moves shares, and which way, going by the holding."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby

from msgspec import Struct

from fomo_kernel.importers.statements.layout import (
    BUYS,
    CONTRIBUTIONS,
    FILLS,
    MOVES,
    REORGANISATIONS,
    SPLITS,
    Layout,
    Meaning,
)
from fomo_kernel.importers.statements.rows import pricing
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.share_moves import GOING_OUT
from fomo_kernel.model.currencies import currency_named
from fomo_kernel.model.money import ZERO

_IN_UNITS = (Meaning.DIVIDEND, Meaning.FEE)
_NEAR = Decimal("0.2")
_ONLY_CASH = (Meaning.FEE, Meaning.TAX, Meaning.INTEREST)


class _Holding(Struct):
    shares: Decimal = ZERO
    is_stated: bool = False  # `shares` is the file's own balance
    price: Decimal | None = None  # of its latest trade, or else its first


def doubt_cash_words(entries: Sequence[ParsedRow], layout: Layout) -> None:
    """A word for cash does not explain a row that has shares and no money."""
    for entry in entries:
        if entry.meaning in _ONLY_CASH and entry.quantity and _is_stock(entry):
            has_money = entry.cash or entry.price or entry.charges
            is_currency = currency_named(entry.security.written)
            if not (has_money or is_currency or entry.word in layout.actions):
                entry.meaning = None


def settle_directions(entries: Sequence[ParsedRow], outcome: Outcome) -> None:
    """`entries` are oldest first. Meanings and signs are changed in place."""
    open_rows = [e for e in entries if e.meaning not in FILLS and e.quantity and _is_stock(e)]
    if not open_rows:
        return
    symbols = {entry.security.symbol for entry in open_rows}
    rows = [e for e in entries if e.security.symbol in symbols and e.quantity and _is_stock(e)]
    holdings: dict[tuple[str, str], _Holding] = defaultdict(_Holding)
    for entry in reversed(rows):
        if entry.meaning in FILLS and entry.price:
            holdings[_key(entry)].price = abs(entry.price)
    returning = {_key(e): e.day for e in open_rows if _is_unexplained(e) and _shares(e) > 0}
    # Where such rows have signs, one that adds shares to none can only be an arrival.
    signed = any(_is_unexplained(e) and (e.quantity or 0) < 0 for e in open_rows)
    # Some brokers write every payment as one unit, with the whole sum for its price.
    units = [abs(_shares(e)) for e in open_rows if e.meaning in _IN_UNITS and e.price]
    lumps = len(units) if set(units) == {1} else 0
    known = {_key(e): e.day for e in reversed(rows)}
    for _, grouped in groupby(
        sorted(rows, key=lambda e: (e.account, e.day)), lambda e: (e.account, e.day)
    ):
        day = list(grouped)
        _settle_legs([e for e in day if e.meaning in REORGANISATIONS and e.held is None], holdings)
        _settle_spin_off([entry for entry in day if entry.meaning is Meaning.SPIN_OFF])
        _settle_swap([entry for entry in day if _is_unexplained(entry)])
        bought = {(_key(e), abs(_shares(e))) for e in day if e.meaning in BUYS}
        leaving = any(_is_unexplained(entry) and _shares(entry) < 0 for entry in day)
        is_lone_leg = sum(entry.meaning in REORGANISATIONS for entry in day) == 1
        for entry in day:
            holding = holdings[_key(entry)]
            if entry.meaning in FILLS:
                holding.price = abs(entry.price) if entry.price else holding.price
            elif change := _stated_change(entry, holding):
                _take_change(entry, change, holding, is_lone_leg)
            elif (
                _is_paid_in_units(entry, holding, lumps)
                and (_key(entry), abs(_shares(entry))) not in bought
            ):
                sign = 1 if entry.meaning is Meaning.DIVIDEND else -1
                _take_change(entry, abs(_shares(entry)) * sign, holding, is_lone_leg)
            elif _is_unexplained(entry) and 0 < -_shares(entry) <= holding.shares:
                was_lent = returning.get(_key(entry), date.min) >= entry.day
                if not was_lent:
                    entry.meaning = Meaning.TRANSFER_OUT
                    outcome.note("for_nothing", entry)
            elif _is_unexplained(entry) and signed and _shares(entry) > 0:
                is_new = not holding.shares and known[_key(entry)] == entry.day
                entry.meaning = Meaning.TRANSFER if is_new and not leaving else None
            _count(entry, holding)


def _key(entry: ParsedRow) -> tuple[str, str]:
    return entry.account, entry.security.symbol


def _is_stock(entry: ParsedRow) -> bool:
    security = entry.security
    return bool(security.symbol) and not (security.asset or security.is_cash or entry.fault)


def _is_unexplained(entry: ParsedRow) -> bool:
    """Shares move for no money, under a word that is not known."""
    return entry.meaning is None and not entry.cash and not (entry.price and entry.cash is None)


def _shares(entry: ParsedRow) -> Decimal:
    quantity = entry.quantity or ZERO
    leaves = entry.leaves or entry.meaning in GOING_OUT or entry.meaning in FILLS - BUYS
    return -abs(quantity) if leaves else quantity


def _count(entry: ParsedRow, holding: _Holding) -> None:
    if entry.meaning in FILLS or entry.meaning in MOVES:
        holding.is_stated = entry.held is not None
        holding.shares = holding.shares + _shares(entry) if entry.held is None else entry.held


def _settle_legs(legs: Sequence[ParsedRow], holdings: dict[tuple[str, str], _Holding]) -> None:
    """Of legs with no sign, the old shares bring cash in, or are all that is held."""
    if not legs or any(_shares(leg) < 0 for leg in legs):
        return
    paid_for = [leg for leg in legs if (leg.cash or 0) > 0]
    whole = [leg for leg in legs if leg.quantity == holdings[_key(leg)].shares]
    if paid_for and any((leg.cash or 0) < 0 for leg in legs):
        going = paid_for
    elif len(legs) == 2 and len(whole) == 1:
        # Two stocks may split on one day, each with one row for the shares that it adds.
        new = legs[legs[0] is whole[0]]
        going = whole if _key(new) == _key(whole[0]) or not holdings[_key(new)].shares else []
    else:
        going = [leg for leg in whole if leg.meaning is Meaning.MERGER and leg in paid_for]
        if len(legs) == 1 and whole and not going and legs[0].meaning is Meaning.MERGER:
            legs[0].meaning = None  # a new name or a removal: adding the shares would double them
    for leg in going:
        leg.leaves = True


def _settle_spin_off(legs: Sequence[ParsedRow]) -> None:
    """The parent's shares may be taken out and booked in again, which keeps their cost."""
    for old in [leg for leg in legs if _shares(leg) < 0]:
        same = [
            leg for leg in legs if leg.meaning is Meaning.SPIN_OFF and _shares(leg) == -_shares(old)
        ]
        same = [leg for leg in same if _key(leg) == _key(old)] or same
        if len(same) == 1:
            old.meaning = same[0].meaning = Meaning.MERGER


def _settle_swap(rows: Sequence[ParsedRow]) -> None:
    """Old shares out and new shares in on one day are an exchange, whatever it is called."""
    if len(rows) == 2 and _shares(rows[0]) * _shares(rows[1]) < 0:
        is_undone = _key(rows[0]) == _key(rows[1]) and _shares(rows[0]) == -_shares(rows[1])
        rows[0].meaning = rows[1].meaning = Meaning.IGNORE if is_undone else Meaning.MERGER


def _stated_change(entry: ParsedRow, holding: _Holding) -> Decimal | None:
    """What the share balance says that the row did."""
    if entry.held is None:
        return None
    quantity, change = abs(entry.quantity or ZERO), entry.held - holding.shares
    if entry.meaning in MOVES or _is_unexplained(entry):
        if not holding.is_stated:
            return (
                -quantity
                if entry.held == 0
                else quantity
                if entry.held == quantity == change
                else None
            )
        gives_new_total = entry.meaning in SPLITS and entry.held == quantity
        return change if abs(change) == quantity or gives_new_total else None
    # Beside a dividend, a balance of zero only means that none is given.
    return change if holding.is_stated and entry.held and abs(change) == quantity else None


def _is_paid_in_units(entry: ParsedRow, holding: _Holding, lumps: int) -> bool:
    """Its price is that of a share, where a cash dividend's would be a small part of one."""
    if entry.meaning not in _IN_UNITS or entry.held is not None:
        return False
    if not (holding.price and entry.price and pricing.amount_agrees(entry)):
        return False
    if lumps > 1 or (lumps and abs(abs(entry.price) / holding.price - 1) >= _NEAR):
        return False
    # A liquidating dividend is paid on the whole holding.
    return (
        holding.price / 2 < abs(entry.price) < 3 * holding.price
        and abs(_shares(entry)) != holding.shares
    )


def _take_change(entry: ParsedRow, change: Decimal, holding: _Holding, is_lone_leg: bool) -> None:
    meaning, is_paid_for = entry.meaning, bool(entry.cash or entry.price)
    if meaning in (Meaning.DIVIDEND, Meaning.INTEREST) and change > 0:
        entry.meaning = Meaning.REINVEST if is_paid_for else Meaning.SPLIT
        entry.pays_itself = (entry.cash or 0) > 0
    elif meaning in (Meaning.FEE, Meaning.TAX) and change < 0:
        entry.meaning = Meaning.TRANSFER_OUT
    elif entry.cash and (meaning in CONTRIBUTIONS or (meaning is None and not entry.word)):
        entry.meaning = Meaning.BUY if change > 0 else Meaning.SELL
    elif (
        meaning is Meaning.MERGER
        and is_lone_leg
        and entry.held
        and holding.shares
        and not entry.cash
    ):
        entry.meaning = Meaning.SPLIT
    elif _is_unexplained(entry) or meaning in CONTRIBUTIONS:
        entry.meaning = Meaning.MERGER
    elif meaning not in MOVES:
        return
    elif meaning in GOING_OUT and change > 0:
        entry.meaning = Meaning.SPLIT if meaning in SPLITS else Meaning.TRANSFER
    entry.quantity, entry.leaves = change, False
