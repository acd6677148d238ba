"""What a statement's tables say about themselves: amounts, balances, holdings and totals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from operator import attrgetter

from fomo_kernel.importers.statements.layout import BUYS, FILLS, SIDE_FIELDS, Field, Meaning
from fomo_kernel.importers.statements.proof.copied import take_out_copied
from fomo_kernel.importers.statements.proof.stated import (
    Stated,
    StatedHolding,
    StatedRow,
    StatedTotal,
)
from fomo_kernel.importers.statements.rows.cash import CASH_KINDS, cash_currency
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.screening import is_total
from fomo_kernel.importers.statements.sheet import Sheet
from fomo_kernel.model.currencies import PENCE, whole_unit
from fomo_kernel.model.events import CashFlow, Event, OtherTrade, Side, Trade, TradeKind
from fomo_kernel.model.money import ZERO, Money
from fomo_kernel.model.proof import Against
from fomo_kernel.tables.numbers import parse_number

_OWN_COLUMNS = (Field.BALANCE, Field.HELD, Field.RESULT, Field.UNIT_VALUE, Field.UNREAD_AMOUNT)
_FIGURES = (Field.AMOUNT, Field.GROSS, Field.PAID, *SIDE_FIELDS, *_OWN_COLUMNS)


def gather(outcome: Outcome) -> Stated:
    events = outcome.events
    stated = Stated()
    by_row: dict[int, Event] = {}
    for sheet, entries in outcome.sheets:
        stated.totals += _stated_above(sheet, entries)
        if sheet.layout.lists_holdings:
            # A statement of several accounts may list their holdings as one.
            if (
                Field.ACCOUNT in sheet.columns
                or len({e.account for _, e in events} | {e.account for e in entries}) < 2
            ):
                is_later = sheet.layout.lists_holdings == "at_download"
                stated.holdings += _holdings(entries, events, is_later)
            stated.omits_splits = sheet.layout.omits_splits
        elif any(map(sheet.has, _FIGURES)) or (
            outcome.sheets[1:] and any(e.gross for e in entries)
        ):
            by_row = by_row or {
                id(row): e for row, e in events if type(e) not in (CashFlow, OtherTrade)
            }
            stated.tables.append(_rows(sheet, entries, by_row))
            stated.totals += _total_rows(sheet, entries)
            if sheet.layout.is_known and sheet.has(Field.RESULT):
                stated.results |= _results_of_sales(stated.tables[-1])
            if sheet.layout.copies_trades:
                stated.copied |= take_out_copied(stated.tables[-1])
    return stated


def _results_of_sales(rows: Sequence[StatedRow]) -> dict[int, Money]:
    """A delivery's result may hold a premium, which is counted on the option."""
    return {
        id(sale): row.result
        for row in rows
        if row.result and isinstance(sale := row.event, Trade) and sale.side is Side.SELL
        if not sale.contract and sale.kind is not TradeKind.DELIVERY
    }


def _rows(sheet: Sheet, entries: Sequence[ParsedRow], events: dict[int, Event]) -> list[StatedRow]:
    listed = [entry for entry in entries if entry.is_dated and not entry.repeats]
    rows = list(map(_row, listed, map(events.get, map(id, listed))))
    if not any(map(sheet.has, _OWN_COLUMNS)):
        return rows
    pairs = list(zip(rows, listed, strict=True))
    amounts, values = sheet.numbers(Field.UNREAD_AMOUNT), sheet.numbers(Field.UNIT_VALUE)
    for row, entry in pairs:
        row.net, row.unit_value = amounts[entry.row] or row.net, values[entry.row]
    if sheet.has(Field.BALANCE) or sheet.has(Field.HELD):
        _add_balances(sheet, pairs)
    if sheet.has(Field.RESULT):
        _add_results(sheet, pairs)
    return rows


def _row(entry: ParsedRow, event: Event | None) -> StatedRow:
    price, net, gross, currency = entry.price, entry.amount, entry.gross, entry.cash_currency
    if price and (price.is_signed() or entry.security.in_pence):
        price = abs(price) / (100 if entry.security.in_pence else 1)
    if currency == PENCE:
        net, gross, currency = net and net / 100, gross and gross / 100, whole_unit(PENCE)
    row = StatedRow(entry.line, entry.day, entry.account, event, price, net, gross, currency)
    row.rate, row.net_is_unchecked = entry.rate, entry.net_is_unchecked
    return row


def _add_balances(sheet: Sheet, pairs: Sequence[tuple[StatedRow, ParsedRow]]) -> None:
    currencies = sheet.currencies(Field.BALANCE)
    # A month of a copied statement may have one balance, which so has to check all its rows.
    is_exact = sheet.layout.typed_by_hand and any((row.net or 0) < 0 for row, _ in pairs)
    for row, entry in pairs:
        row.net_is_exact = is_exact and entry.meaning in CASH_KINDS and not entry.charges
        row.balance = entry.balance
        row.balance_currency = currencies[entry.row] or row.currency or entry.security.currency
        row.fees = entry.fees
        if entry.meaning is Meaning.IGNORE and entry.security.is_cash and row.balance is not None:
            row.net = None  # cash that is kept in a fund also moves with the fund's price
        elif row.net is None and entry.meaning is Meaning.IGNORE:
            row.net = ZERO  # a line that only gives the balance
        # Beside a dividend, brokers write zero or the shares that earned it.
        is_only_a_balance = sheet.layout.typed_by_hand and entry.meaning is Meaning.IGNORE
        if entry.unclear or row.event or is_only_a_balance:
            row.held = entry.held
            row.symbol = row.event.symbol if isinstance(row.event, Trade) else entry.security.symbol


def _add_results(sheet: Sheet, pairs: Sequence[tuple[StatedRow, ParsedRow]]) -> None:
    results, currencies = sheet.numbers(Field.RESULT), sheet.currencies(Field.RESULT)
    for row, entry in pairs:
        if isinstance(row.event, Trade):
            unnamed = row.currency or (row.event.currency if row.rate in (None, 1) else "")
            if row.price and row.price != row.event.price:  # it was booked in another currency
                unnamed = ""
            if (result := results[entry.row]) and (currency := currencies[entry.row] or unnamed):
                row.result = Money(result, currency)


def _holdings(
    entries: Sequence[ParsedRow], events: Sequence[tuple[ParsedRow, Event]], may_be_later: bool
) -> Iterator[StatedHolding]:
    """Under the symbols of their trades, which may name a market that this table does not."""
    trades = [(row, e) for row, e in events if isinstance(e, Trade) and not row.security.asset]
    trades.sort(key=lambda pair: (pair[1].day, pair[1].time))
    traded = {row.security.written: trade.symbol for row, trade in trades}
    # One security may go by two tickers in one statement.
    by_isin = {(row.security.isin, trade.currency): trade.symbol for row, trade in trades}
    for entry in entries:
        security = entry.security
        if entry.quantity and security.symbol and not (entry.repeats or security.is_cash):
            is_stock = security.asset is None
            symbol = security.symbol
            if is_stock:
                symbol = traded.get(security.written or "?", symbol)
                symbol = by_isin.get((security.isin or "?", security.currency), symbol)
            held = entry.account, symbol, entry.quantity, security.currency
            price = entry.price and abs(entry.price) / (100 if security.in_pence else 1)
            is_contract = security.contract is not None
            yield StatedHolding(
                entry.line, *held, is_stock, security.isin, price, is_contract, may_be_later
            )


def _total_rows(sheet: Sheet, entries: Sequence[ParsedRow]) -> Iterator[StatedTotal]:
    """A symbol's subtotal, or the table's only total. What others sum up cannot be known."""
    totals = [e for e in entries if not e.is_dated and e.cash and is_total(sheet, e)]
    rows = [entry for entry in entries if entry.is_dated and not entry.repeats] if totals else []
    by_symbol: dict[tuple[str, str], list[ParsedRow]] = defaultdict(list)
    for entry in rows:
        by_symbol[entry.security.written, entry.security.currency].append(entry)
    by_row = {entry.row: entry for entry in entries} if totals else {}
    for total in totals:
        security = total.security
        own = by_symbol.get((security.written, security.currency)) if security.written else None
        if own and sum(other.security == security for other in totals[:1000]) == 1:
            # A certificate's name may change from row to row, so those just above count too.
            sums = *_sums(own), *_sums(_just_above(total, by_row))
            yield StatedTotal(total.line, total.cash or ZERO, sums, symbol=own[0].security.symbol)
        elif len(totals) == 1 and len(set(map(cash_currency, rows))) == 1:
            yield StatedTotal(total.line, total.cash or ZERO, _sums(rows))


def _just_above(total: ParsedRow, by_row: dict[int, ParsedRow]) -> list[ParsedRow]:
    upwards = (by_row[row] for row in reversed(range(total.row)) if row in by_row)
    return [entry for entry in takewhile(attrgetter("is_dated"), upwards) if not entry.repeats]


def _sums(entries: Sequence[ParsedRow]) -> tuple[Decimal, ...]:
    """As written, or with signs put on an unsigned column, or of one side alone."""
    written = sum((entry.cash or ZERO for entry in entries), ZERO)
    bought, sold = (
        sum((abs(e.cash or ZERO) for e in entries if e.meaning in side), ZERO)
        for side in (BUYS, FILLS - BUYS)
    )
    return written, sold - bought, sold + bought, bought, sold


def _stated_above(sheet: Sheet, entries: Sequence[ParsedRow]) -> Iterator[StatedTotal]:
    for field, (line, text) in sheet.above.items():
        if field in (Field.TOTAL, Field.ROW_COUNT) and (figure := parse_number(text)):
            dated = [entry for entry in entries if entry.is_dated]
            if field is Field.ROW_COUNT:
                yield StatedTotal(line, figure, (Decimal(len(dated)),), Against.ROW_COUNT)
            else:
                yield StatedTotal(line, figure, _sums(dated)[:1])
