"""Rows that amend another row: a cancellation, a split's other leg, or a fee listed apart."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from datetime import date, timedelta
from decimal import Decimal

from fomo_kernel.importers.statements.layout import BUYS, FILLS, Meaning
from fomo_kernel.importers.statements.rows.cash import cash_currency
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.pricing import from_amount, from_price, rounded
from fomo_kernel.model.events import CashFlow, CashKind
from fomo_kernel.model.money import CENT, ZERO, Money
from fomo_kernel.model.statement import Cancellation

_CHARGED = (Meaning.FEE, Meaning.TAX)
_OF_AN_ORDER = (*_CHARGED, Meaning.CONVERSION)
_OF_A_HOLDING = re.compile("div|withh|quellen|ritenuta|reten|adr|custod|vorab|股息|红利", re.I)
_REINVEST, _CONVERSION = Meaning.REINVEST, Meaning.CONVERSION
_ENOUGH_FOR_A_RATE = 2  # of either money; with less, rounding to cents is too much of it
_MOST_FILLS = 50
_NOTICED_WITHIN = timedelta(days=14)  # of a fill that a later export cancels


def undo_cancelled(
    entries: list[ParsedRow], outcome: Outcome, signed_fees: bool, backwards: bool
) -> list[ParsedRow]:
    """A cancellation and the latest like fill before it both drop out."""
    _mark_reversed_sales(entries)
    _mark_reversed_reinvestments(entries)
    cancellations = list(filter(_cancels, entries))
    if not cancellations:
        return entries
    fills: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for entry in entries:
        if entry.meaning in FILLS and not _cancels(entry):
            fills[_terms(entry)].append(entry)
    dropped, unrefunded = set(), []
    for cancellation in cancellations:
        if not cancellation.price:
            cancellation.price = _price_repaid(cancellation, fills)
        if fill := _cancelled_by(cancellation, fills[_terms(cancellation)], backwards):
            fills[_terms(fill)].remove(fill)
            outcome.leave(fill.line, "cancelled", other=cancellation.line)
            outcome.leave(cancellation.line, "cancels", other=fill.line)
            dropped |= {fill.row, cancellation.row}
            _take_back(fill, timedelta(), outcome)
            if kept := _fee_not_refunded(fill, cancellation, signed_fees):
                unrefunded.append((fill, kept))
        elif cancellation.meaning is Meaning.CANCEL:
            outcome.leave(cancellation.line, "cancels_nothing")
            dropped.add(cancellation.row)
            _take_back(cancellation, _NOTICED_WITHIN, outcome)
    standing = [entry for entry in entries if entry.row not in dropped]
    for fill, fee in unrefunded:
        _keep_fee(fill, fee, standing, outcome)
    return standing


def _mark_reversed_sales(entries: list[ParsedRow]) -> None:
    """A sale that brings shares in and repays just what a like sale fetched cancels it."""
    repaying = [e for e in entries if e.amount and e.meaning is Meaning.SELL and e.amount < 0]
    sold = {
        (_terms(entry), -entry.amount)
        for entry in (entries if repaying else ())
        if entry.meaning is Meaning.SELL and entry.amount and (entry.quantity or 0) < 0
    }
    for entry in repaying:
        if (entry.quantity or 0) > 0 and (_terms(entry), entry.amount) in sold:
            entry.meaning = Meaning.CANCEL


def _mark_reversed_reinvestments(entries: list[ParsedRow]) -> None:
    """So does a reinvestment that pays back just what an earlier one cost."""
    rows = [(e, e.amount) for e in entries if e.meaning is _REINVEST and e.amount and e.quantity]
    latest_first = sorted(rows, key=lambda pair: pair[0].day, reverse=True)
    paid = {(_terms(entry), -amount): entry.day for entry, amount in latest_first if amount < 0}
    for entry, amount in rows:
        if paid.get((_terms(entry), amount), date.max) <= entry.day:
            entry.meaning = Meaning.CANCEL


def _price_repaid(
    cancellation: ParsedRow, fills: Mapping[Hashable, list[ParsedRow]]
) -> Decimal | None:
    """A cancellation with no price is of the fill whose shares and cash it takes back."""

    def moved(entry: ParsedRow) -> Hashable:
        return entry.account, entry.security.symbol, abs(entry.quantity or 0), abs(entry.cash or 0)

    wanted = moved(cancellation)
    alike = (fill for same in fills.values() for fill in same if moved(fill) == wanted)
    return next((fill.price for fill in alike if cancellation.cash), cancellation.price)


def _fee_not_refunded(fill: ParsedRow, cancellation: ParsedRow, signed_fees: bool) -> Decimal:
    charged = fill.fees
    if fill.amount and cancellation.amount and fill.amount * cancellation.amount < 0:
        lost = -(fill.amount + cancellation.amount)
    else:
        lost = charged + cancellation.fees if signed_fees else ZERO
    return lost if 0 < lost <= charged else ZERO


def _keep_fee(fill: ParsedRow, fee: Decimal, standing: list[ParsedRow], outcome: Outcome) -> None:
    """It is a cost of the fill that was booked in its place, or else of the account."""
    currency = fill.charges[0][1]
    after = (e for e in standing if e.meaning is fill.meaning and e.security == fill.security)
    rebooked = [e for e in after if e.account == fill.account and e.day == fill.day]
    if rebooked:
        entry = min(
            rebooked, key=lambda each: (each.quantity != fill.quantity, abs(each.row - fill.row))
        )
        entry.charges += ((fee, currency),)
        entry.net_is_unchecked = True
    else:
        flow = CashFlow(
            **outcome.fields_of(fill),
            kind=CashKind.FEE,
            amount=-fee,
            currency=currency or cash_currency(fill),
        )
        outcome.events.append((fill, flow))


def _take_back(entry: ParsedRow, within: timedelta, outcome: Outcome) -> None:
    """An earlier export may have put the fill in memory."""
    if entry.fault or not entry.quantity or (entry.security.asset and not entry.security.is_named):
        return
    quantity, day = abs(entry.quantity), entry.day
    if entry.price:
        priced = from_price(entry, quantity)
    else:
        priced = from_amount(entry, quantity, entry.meaning in BUYS)
    terms = entry.account, entry.security.symbol, quantity, priced.price
    outcome.cancellations.append(Cancellation(*terms, day - within, day))


def _cancels(entry: ParsedRow) -> bool:
    """Some brokers write a cancelled purchase as a purchase of minus so many shares."""
    if entry.meaning in BUYS:
        return bool(entry.quantity and entry.quantity.is_signed()) and (entry.cash or 0) > 0
    return entry.meaning not in FILLS and entry.meaning is Meaning.CANCEL


def _terms(entry: ParsedRow) -> Hashable:
    return entry.account, entry.security.symbol, abs(entry.quantity or 0), abs(entry.price or 0)


def _cancelled_by(
    cancellation: ParsedRow, fills: list[ParsedRow], backwards: bool
) -> ParsedRow | None:
    def closeness(fill: ParsedRow) -> tuple[bool, date]:
        reverses_cash = (fill.cash or 0) * (cancellation.cash or 0) <= 0
        return reverses_cash, fill.day

    def is_rebooked(fill: ParsedRow) -> bool:
        """Fidelity dates an option's correction as of the trade, and lists it afterwards."""
        is_later = fill.row < cancellation.row if backwards else fill.row > cancellation.row
        return bool(fill.security.contract and is_later and not fill.time)

    earlier = [f for f in fills[-1000:] if f.day <= cancellation.day and not is_rebooked(f)]
    return max(earlier, key=closeness, default=None)


def unmask_splits(entries: list[ParsedRow], is_known: bool) -> None:
    """A sale and a buy at one moment, for the same sum and no fee, exchange old shares for new."""
    if is_known:
        _mark_free_exchanges(entries)
    free = [entry for entry in entries if entry.cash and entry.quantity and not entry.charges]
    sales = {_sum_and_moment(entry): entry for entry in free if entry.meaning is Meaning.SELL}
    unordered: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for each in sales.values():
        if is_known and not (each.order or each.fault):
            unordered[_moment(each)].append(each)
    for buy in (entry for entry in free if entry.meaning is Meaning.BUY) if sales else ():
        near = (sale for sale in unordered[_moment(buy)] if _leaves_a_fraction(sale, buy))
        if (sale := sales.get(_sum_and_moment(buy)) or next(near, None)) is None or sale.leaves:
            continue
        fewer, more = sorted(abs(leg.quantity or ZERO) for leg in (sale, buy))
        same = sale.security.symbol == buy.security.symbol
        is_split = same and 2 * more >= 3 * fewer
        is_relisted = fewer == more and not (sale.order or buy.order)  # on another exchange
        if is_split or (is_known and (is_relisted or not same)):
            sale.meaning = buy.meaning = Meaning.SPLIT if is_split else Meaning.MERGER
            sale.leaves = True


def _leaves_a_fraction(sale: ParsedRow, buy: ParsedRow) -> bool:
    """What is left of the sale would not buy one more of the new shares."""
    if buy.order or buy.fault or sale.leaves:
        return False
    paid, left = abs(buy.cash or ZERO), abs(sale.cash or ZERO) - abs(buy.cash or ZERO)
    # With few new shares, almost any sum would fit.
    is_telling = 10 * left < paid or sale.security.name.split()[:1] == buy.security.name.split()[:1]
    return is_telling and not buy.time and 0 < left * abs(buy.quantity or ZERO) < paid


def _mark_free_exchanges(entries: list[ParsedRow]) -> None:
    """A transfer is booked at its value, so shares that leave for nothing are reorganised.

    Those that arrive for nothing replace them only on that day, by a like name or number.
    """

    def clues(entry: ParsedRow) -> set[Hashable]:
        own = *entry.security.name.split()[:1], abs(entry.quantity or ZERO)
        return {(entry.day, clue) for clue in own}

    free = [e for e in entries if e.meaning in FILLS and e.price == e.cash == 0 and not e.order]
    left = {clue for entry in free if entry.meaning is Meaning.SELL for clue in clues(entry)}
    for entry in free:
        if clues(entry) & left:
            entry.meaning = Meaning.MERGER


def _moment(entry: ParsedRow) -> Hashable:
    return entry.account, entry.day, entry.time


def _sum_and_moment(entry: ParsedRow) -> Hashable:
    return _moment(entry), abs(entry.cash or 0)


def attach_fees(entries: list[ParsedRow], outcome: Outcome) -> list[ParsedRow]:
    """A fee that shares a trade's order number is part of that trade's cost."""
    if not any(entry.order and entry.meaning in _OF_AN_ORDER for entry in entries):
        return entries
    orders: dict[str, list[ParsedRow]] = defaultdict(list)
    for entry in entries:
        if entry.order:
            orders[entry.order].append(entry)
    attached = set()
    for rows in orders.values():
        fill = next((entry for entry in rows if entry.meaning in FILLS), None)
        if fill is None or fill.security.asset:
            continue
        homes = {cash_currency(row) for row in rows if row.meaning is Meaning.CONVERSION}
        for home in homes - {fill.security.currency} if len(homes) == 2 else ():
            rate = _conversion_rate(rows, fill.security.currency, home)
            for row in rows if rate else ():
                row.home_rate = Money(rounded(rate or ZERO), home)
        for row in rows:
            if row.meaning in _CHARGED and _attach(row, fill, rows):
                outcome.leave(row.line, "fee_of_trade", other=fill.line)
                attached.add(row.row)
    return [entry for entry in entries if entry.row not in attached]


def attach_unnumbered_fees(entries: list[ParsedRow], outcome: Outcome) -> list[ParsedRow]:
    """So is a fee that names a security on a day when it was traded, and did nothing else."""
    fees = [e for e in entries if e.meaning in _CHARGED and e.security.symbol and not e.quantity]
    days: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for entry in entries if fees else ():
        if entry.meaning not in _CHARGED:
            days[entry.account, entry.day, entry.security.symbol].append(entry)
    owners = []
    for fee in fees:
        rows = days[fee.account, fee.day, fee.security.symbol]
        is_cost = not fee.charges and not _OF_A_HOLDING.search(fee.word) and (fee.cash or 0) < 0
        if is_cost and 0 < len(rows) <= _MOST_FILLS and all(map(_shows_no_fee, rows)):
            owners.append((fee, min(rows, key=lambda row: (abs(row.row - fee.row), row.row))))
    attached = set()
    for fee, fill in owners:
        if _attach(fee, fill, []):
            outcome.leave(fee.line, "fee_of_trade", other=fill.line)
            attached.add(fee.row)
    return [entry for entry in entries if entry.row not in attached]


def _shows_no_fee(entry: ParsedRow) -> bool:
    """Otherwise the fee's own row may only repeat what the trade's amount holds."""
    if entry.meaning not in FILLS or entry.charges or entry.security.asset or not entry.quantity:
        return False
    if not (entry.price and entry.amount):
        return not entry.security.is_cash
    return abs(abs(entry.amount) - abs(entry.price * entry.quantity)) <= CENT


def _attach(fee: ParsedRow, fill: ParsedRow, order: list[ParsedRow]) -> bool:
    if not fee.cash or abs((fee.day - fill.day).days) > 7:
        return False
    currency, wanted = cash_currency(fee), fill.security.currency
    rate = Decimal(1) if currency == wanted else _conversion_rate(order, currency, wanted)
    if rate is not None:
        if not fill.price and not fill.charges:  # its amount does not hold this fee
            fill.gross = fill.gross or fill.amount
        fill.charges += ((rounded(abs(fee.cash) * rate, Decimal("1e-4")), wanted),)
    return rate is not None


def rate_conversions(entries: list[ParsedRow]) -> None:
    """The two legs of a currency conversion show a rate, also on days with no trade."""
    moments: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for leg in [e for e in entries if e.meaning is _CONVERSION and e.cash and not e.quantity]:
        moments[_moment(leg), leg.order].append(leg)
    for legs in (legs for legs in moments.values() if len(legs) == 2):
        out, into = sorted(legs, key=lambda leg: leg.cash or ZERO)
        given, got = -(out.cash or ZERO), into.cash or ZERO
        old, new = cash_currency(out), cash_currency(into)
        if min(given, got) >= _ENOUGH_FOR_A_RATE and old != new:
            out.bought_at = Money(rounded(got / given), new)


def _conversion_rate(order: list[ParsedRow], currency: str, wanted: str) -> Decimal | None:
    """None unless the legs come in pairs: with one missing, any rate might come out."""
    legs: dict[str, list[Decimal]] = defaultdict(list)
    for leg in order:
        if leg.meaning is Meaning.CONVERSION and leg.cash is not None:
            legs[cash_currency(leg)].append(abs(leg.cash))
    given, got = sum(legs[currency], ZERO), sum(legs[wanted], ZERO)
    return got / given if given and got and len(legs[currency]) == len(legs[wanted]) else None
