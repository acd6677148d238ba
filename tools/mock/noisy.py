"""A plain investor behind a messy export: newest first, dollar signs, and much that is no trade."""

import csv
import io
from collections.abc import Iterator

from tools.mock.companies import STEADY, symbols
from tools.mock.desk import Desk, Fill
from tools.mock.market import DAYS, DIVIDEND_ROWS, row_of

_HEADER = "Date", "Action", "Symbol", "Description", "Quantity", "Price", "Fees & Comm", "Amount"
_SPLITTING = "SHOPSHEEP"
_Entry = tuple[int, tuple[str, ...]]  # a row of the calendar, and the cells after the date


def noisy_broker(desk: Desk) -> None:
    for week, symbol in enumerate(symbols(STEADY)[2:]):
        # An order often fills in two parts.
        for part in (0.6, 0.4) if week % 3 == 0 else (1.0,):
            desk.buy(row_of("2025-01-07") + 3 * week, symbol, part * 6_000)
    desk.sell("2025-08-12", _SPLITTING, 0.5)
    desk.sell("2025-10-07", "STEELSTAG")


def noisy_lines(desk: Desk) -> Iterator[str]:
    entries = [*map(_trade, desk.fills), *_dividends(desk), _split(desk), *_other_business()]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(["Transactions for account Invented XXXX-0000 as of 12/31/2025 18:00:00 ET"])
    writer.writerow(_HEADER)
    for row, cells in sorted(entries, key=lambda entry: entry[0])[::-1]:
        writer.writerow([f"{DAYS[row]:%m/%d/%Y}", *cells])
    total = sum(float(cells[-1].replace("$", "").replace(",", "") or 0) for _, cells in entries)
    writer.writerow(["Transactions Total", *[""] * 6, _dollars(total)])
    yield from text.getvalue().splitlines()


def _dollars(amount: float) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


def _trade(fill: Fill) -> _Entry:
    action, name = "Buy" if fill.shares > 0 else "Sell", f"{fill.symbol} INC"
    money = map(_dollars, (fill.price, fill.fee, -fill.shares * fill.price - fill.fee))
    return fill.row, (action, fill.symbol, name, str(abs(fill.shares)), *money)


def _shares_before(desk: Desk, symbol: str, row: int) -> int:
    return sum(fill.shares for fill in desk.fills if fill.symbol == symbol and fill.row < row)


def _dividends(desk: Desk) -> Iterator[_Entry]:
    for company in STEADY:
        for row in DIVIDEND_ROWS if company.symbol != _SPLITTING else ():
            if shares := _shares_before(desk, company.symbol, row):
                paid = shares * desk.market[company.symbol].close[row] * company.dividend_yield / 4
                name = f"{company.symbol} INC"
                yield row, ("Qualified Dividend", company.symbol, name, "", "", "", _dollars(paid))


def _split(desk: Desk) -> _Entry:
    day, ratio = desk.market[_SPLITTING].split or ("", 1)
    gained = _shares_before(desk, _SPLITTING, row_of(day)) * (ratio - 1)
    return row_of(day), ("Stock Split", _SPLITTING, f"{_SPLITTING} INC", str(gained), "", "", "")


def _other_business() -> Iterator[_Entry]:
    for day, action, about, amount in (
        ("2025-01-03", "MoneyLink Transfer", "Tfr INVENTED BANK", 50_000),
        ("2025-03-31", "Credit Interest", "INTEREST 03/01-03/31", 1.84),
        ("2025-06-30", "Service Fee", "PAPER STATEMENT FEE", -5),
        ("2025-11-04", "MoneyLink Transfer", "Tfr INVENTED BANK", -4_000),
    ):
        yield row_of(day), (action, "", about, "", "", "", _dollars(amount))
    call = "PILLPANDA 09/19/2025 140.00 C", "CALL PILLPANDA INC $140 EXP 09/19/25", "1"
    yield row_of("2025-07-15"), ("Buy to Open", *call, "$1.20", "$0.65", "-$120.65")
    yield row_of("2025-09-19"), ("Expired", *call[:2], "-1", "", "", "")
