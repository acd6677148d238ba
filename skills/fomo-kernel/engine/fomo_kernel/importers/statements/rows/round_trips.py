"""A journal's row holds a whole trade, from entry to exit. It becomes the two fills."""

from collections import Counter
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.importers.securities.contracts import SHARES_A_CONTRACT, front_month
from fomo_kernel.importers.statements.layout import FILLS, SALES, Field, Meaning
from fomo_kernel.importers.statements.rows.contracts.terms import multiplier_shown, resized
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.sheet import Sheet, bad_cell
from fomo_kernel.model.events import Effect, OtherAsset, OtherTrade
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import ZERO
from fomo_kernel.tables.dates import looks_like_date

_CENTS, _NEARLY = Decimal("0.015"), Decimal("0.02")


class _Trip(Struct):
    entry: ParsedRow
    exit: ParsedRow
    profit: Decimal | None  # before fees, as the row states it
    fee: Decimal

    @property
    def is_closed(self) -> bool:
        return self.exit.price is not None or bool(self.profit and self.exit.is_dated)

    @property
    def points(self) -> Decimal:
        """Gained over its whole quantity."""
        move = abs(self.exit.price or ZERO) - abs(self.entry.price or ZERO)
        return abs(self.entry.quantity or ZERO) * (-move if self.entry.meaning in SALES else move)

    @property
    def multiplier(self) -> Decimal:
        terms = self.entry.security.contract
        return terms.multiplier if terms else Decimal(1)

    def is_explained_by(self, multiplier: Decimal) -> bool:
        gain = self.points * multiplier
        return bool(gain) and abs(gain - (self.profit or ZERO)) <= abs(gain) * _NEARLY


def as_fills(sheet: Sheet, entries: list[ParsedRow], outcome: Outcome) -> list[ParsedRow]:
    trips = _trips(sheet, entries)
    if sheet.layout.counts_both_ways:
        _halve(trips)
    _take_fees_out(trips)
    _size(trips)
    if sheet.layout.assumes_currency and not any(
        map(any, (sheet.texts(Field.CURRENCY), sheet.currencies(Field.PRICE)))
    ):
        outcome.assumed.setdefault("journal_currency", [])
    fills = []
    for trip in trips:
        if trip.entry.meaning not in FILLS or not trip.is_closed:
            fills.append(trip.entry)
        elif cause := trip.entry.fault:
            outcome.cannot_read(trip.entry, cause)
        elif asset := _unreviewed(trip):
            _set_aside(trip, asset, outcome)
        else:
            _state_result(trip, outcome)
            fills += (trip.entry, trip.exit)
    return fills


def _trips(sheet: Sheet, entries: list[ParsedRow]) -> list[_Trip]:
    entry_days, entry_times = _days_and_times(sheet, Field.DATE, Field.TIME)
    exit_days, exit_times = _days_and_times(sheet, Field.EXIT_DATE, Field.EXIT_TIME)
    prices, orders = sheet.numbers(Field.EXIT_PRICE), sheet.texts(Field.EXIT_ORDER)
    profits, nets = sheet.numbers(Field.PROFIT), sheet.numbers(Field.NET_PROFIT)
    days, trips = sheet.texts(Field.EXIT_DATE), []
    has_one_date = sheet.columns.get(Field.EXIT_DATE) == sheet.columns.get(Field.DATE)
    for entry in entries:
        row, profit, net = entry.row, profits[entry.row], nets[entry.row]
        fee = entry.fees
        if net is not None:
            profit, fee = (net + fee, fee) if profit is None else (profit, profit - net)
        entry.day, entry.time = entry_days[row], entry_times[row]
        entry.amount = entry.gross = None
        closing = replace(
            entry,
            day=exit_days[row],
            time=exit_times[row],
            price=prices[row],
            order=orders[row],
            charges=(),
        )
        trip = _Trip(entry, closing, profit, fee)
        entry.fault = entry.fault or sheet.faults.get(row)
        _give_sides(trip)
        has_exit_day = days[row] and not has_one_date
        if closing.price == 0 and not (has_exit_day or profit):  # an open trade may show zeros
            closing.price = None
        if (trip.is_closed or has_exit_day) and entry.meaning in FILLS:
            trip.entry.fault = entry.fault or _fault(trip, days[row], sheet)
        trips.append(trip)
    return trips


def _days_and_times(sheet: Sheet, day: Field, time: Field) -> tuple[list[date], list[str]]:
    """A column of times may have the days too, and is then surer than a single date for both."""
    is_whole = looks_like_date(next(filter(None, sheet.texts(time)), ""))
    return sheet.days_and_times(time if is_whole else day, time)


def _give_sides(trip: _Trip) -> None:
    """With no word for it, a trip is short if its sale came first, or by a sign."""
    entry, closing = trip.entry, trip.exit
    if entry.word and entry.meaning not in FILLS:
        return
    if not (entry.word or entry.price or entry.quantity):
        entry.meaning = None
        return
    if entry.word:
        is_short = entry.meaning in SALES
    elif closing.is_dated and _instant(closing) < _instant(entry):
        trip.entry, trip.exit, is_short = closing, entry, True
    else:
        entry.meaning = Meaning.BUY
        is_short = (entry.quantity or 0) < 0 or trip.is_explained_by(-trip.multiplier)
    sides = (Meaning.SHORT, Meaning.COVER) if is_short else (Meaning.BUY, Meaning.SELL)
    trip.entry.meaning, trip.exit.meaning = sides
    entry.quantity = closing.quantity = entry.quantity and abs(entry.quantity)
    trip.entry.effect, trip.exit.effect = Effect.OPEN, Effect.CLOSE


def _instant(entry: ParsedRow) -> tuple[date, str]:
    return entry.day, entry.time


def _fault(trip: _Trip, day: str, sheet: Sheet) -> Message | None:
    entry, closing = trip.entry, trip.exit
    if not closing.is_dated:
        return bad_cell("bad_date" if day else "missing", Field.EXIT_DATE, day)
    if closing.day > sheet.options.today:
        return message("import.causes.future_date", day=str(closing.day))
    if not entry.is_dated:
        text = sheet.texts(Field.DATE)[entry.row]
        return bad_cell("bad_date" if text else "missing", Field.DATE, text)
    if closing.day < entry.day or (closing.time and _instant(closing) < _instant(entry)):
        return message("import.causes.exit_first")
    if not (entry.quantity and entry.price):
        return bad_cell("missing", Field.PRICE if entry.quantity else Field.QUANTITY, "")
    may_be_worthless = closing.price is not None and entry.security.asset is OtherAsset.OPTION
    return None if closing.price or may_be_worthless else bad_cell("missing", Field.EXIT_PRICE, "")


def _halve(trips: list[_Trip]) -> None:
    """Tradervue's volume counts the shares in and the shares out, unless the results say not."""
    closed = [trip for trip in trips if trip.is_closed and trip.entry.quantity]
    once = sum(trip.is_explained_by(trip.multiplier) for trip in closed)
    if once <= sum(trip.is_explained_by(trip.multiplier / 2) for trip in closed):
        for trip in closed:
            trip.entry.quantity = trip.exit.quantity = (trip.entry.quantity or ZERO) / 2


def _take_fees_out(trips: list[_Trip]) -> None:
    """A column named only "profit" may be after fees. The rows that add up show which it is."""
    votes = Counter(
        is_net
        for trip in trips
        if trip.fee and trip.profit is not None
        for is_net in (False, True)
        if abs(trip.points * trip.multiplier - trip.profit - trip.fee * is_net) <= _CENTS
    )
    for trip in trips:
        if votes[True] > votes[False] and trip.profit is not None:
            trip.profit += trip.fee
        if trip.is_closed and trip.fee:
            half = round(trip.fee / 2, 2)
            trip.entry.charges, trip.exit.charges = ((half, ""),), ((trip.fee - half, ""),)


def _size(trips: list[_Trip]) -> None:
    """The results give a contract's point value, and show when a bare root is a future."""
    by_symbol: dict[str, list[_Trip]] = {}
    for trip in trips:
        if trip.is_closed and trip.profit is not None:
            by_symbol.setdefault(trip.entry.security.symbol, []).append(trip)
    for own in by_symbol.values():
        security = own[0].entry.security
        shown = multiplier_shown((trip.points, trip.profit or ZERO) for trip in own)
        if shown and security.contract and not security.contract.multiplier:
            security = resized(security, shown)
        elif (
            not security.asset
            and shown == (future := front_month(security.written)).contract.multiplier
        ):
            security = replace(
                security, symbol=future.symbol, contract=future.contract, asset=OtherAsset.FUTURE
            )
        for trip in own:
            trip.entry.security = trip.exit.security = security


def _unreviewed(trip: _Trip) -> OtherAsset | None:
    """A journal may list an option under its stock's ticker, which only its result gives away."""
    security = trip.entry.security
    if security.asset and not security.is_named:
        return security.asset
    if not security.asset and trip.is_explained_by(SHARES_A_CONTRACT):
        return OtherAsset.OPTION
    value = _exit_value(trip)
    return security.asset or OtherAsset.OTHER if value is not None and value < 0 else None


def _exit_value(trip: _Trip) -> Decimal | None:
    if trip.profit is None or not trip.multiplier:
        return None
    entered = abs((trip.entry.quantity or ZERO) * (trip.entry.price or ZERO)) * trip.multiplier
    return entered + (-trip.profit if trip.entry.meaning in SALES else trip.profit)


def _state_result(trip: _Trip, outcome: Outcome) -> None:
    """A trade that was scaled in or out did not make its size times its change in price."""
    gap = ZERO if trip.profit is None else abs(trip.profit - trip.points * trip.multiplier)
    if gap and trip.multiplier:
        trip.exit.stated_value = _exit_value(trip)
        if gap > _NEARLY * abs(trip.profit or ZERO) + 1:
            outcome.note("stated_result", trip.entry)


def _set_aside(trip: _Trip, asset: OtherAsset, outcome: Outcome) -> None:
    aside = OtherTrade(
        **outcome.fields_of(trip.exit),
        asset=asset,
        currency=trip.entry.security.currency,
        cash=None if trip.profit is None else trip.profit - trip.fee,
        symbol=trip.entry.security.written[:40],
    )
    outcome.events.append((trip.exit, aside))
    outcome.leave(trip.entry.line, "other_asset", asset=message(f"import.assets.{asset}"))
