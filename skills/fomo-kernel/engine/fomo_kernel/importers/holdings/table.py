"""Holdings from a table, as brokers export them and people type them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from msgspec import Struct

from fomo_kernel.importers.holdings.columns import Held, holdings_columns, lists_trades
from fomo_kernel.importers.securities.assets import asset_class, names_a_fund
from fomo_kernel.importers.securities.naming import Naming, Security, identify
from fomo_kernel.importers.securities.symbols import find_isin, isin_currency
from fomo_kernel.importers.statements.column_names import header_currency
from fomo_kernel.model.currencies import PENCE, currency_named, whole_unit
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import OtherAsset, SnapshotHolding
from fomo_kernel.model.message import excerpt
from fomo_kernel.model.source import Source
from fomo_kernel.tables.cells import Table, folded, is_blank
from fomo_kernel.tables.dates import parse_date
from fomo_kernel.tables.headers import Section, find_sections
from fomo_kernel.tables.numbers import DecimalMark, currency_in, read_numbers
from fomo_kernel.tables.spelling import is_unspaced

_FIGURES = (Held.SHARES, Held.AVERAGE_COST, Held.TOTAL_COST, Held.COST, Held.PRICE, Held.VALUE)
_TOTAL = re.compile(r"(account |positions |grand |sub ?)?totals?:?|合計|總計|小計|合计|总计")
_CASH = re.compile(r"cash( (&|and) .*| balance)?|[a-z]{3} cash|現金|现金")
_DATED = re.compile(r"as of|as at|downloaded|generated|valuation|period|日期", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|[A-Z][a-z]{2,8}[- ]\d\d?[-, ]+\d{4}")
_TITLE = re.compile(r"for account (.+?) as of", re.IGNORECASE)
_BOARD_LOT = 1_000
_LONGEST_TICKER = 5


class Holdings(Struct):
    """A file's content, before one symbol's lots and accounts are combined."""

    positions: list[SnapshotHolding] = []
    cash: dict[str, Decimal] = {}
    left_out: list[str] = []  # options, bonds and the like
    unsure: dict[str, str] = {}  # a code, and the one that it may be without its zeros
    day: date | None = None
    accounts: set[str] = set()  # as the file names them


@dataclass
class _Row:
    source: Source
    header: dict[Held, str]
    texts: dict[Held, str]
    figures: dict[Held, Decimal | None]
    likely_currency: str

    def text(self, column: Held) -> str:
        text = self.texts.get(column, "")
        return "" if is_blank(text) else text

    def figure(self, column: Held) -> Decimal | None:
        """Brokers write a word, such as Incomplete, for a cost that they do not know."""
        figure, text = self.figures.get(column), excerpt(self.text(column))
        if figure is None and (column is Held.SHARES or any(map(str.isdigit, text))):
            name = self.header[column]
            raise Refusal(
                "bad_number", "snapshot.bad_number", source=self.source, column=name, text=text
            )
        return figure

    def currency_of(self, column: Held) -> str:
        return currency_in(self.text(column)) or header_currency(self.header.get(column, ""))

    @property
    def label(self) -> str:
        return self.text(Held.SYMBOL) or self.text(Held.ISIN) or self.text(Held.NAME)

    @cached_property
    def security(self) -> Security:
        symbol, isin, name = map(self.text, (Held.SYMBOL, Held.ISIN, Held.NAME))
        market, asset = self.text(Held.MARKET), self.text(Held.ASSET)
        if _is_what_a_fund_holds(asset, symbol, name):
            asset = ""
        labels = Naming(symbol.rstrip("*"), isin, name, "", market, asset, "", self.currency)
        return held_security(labels, self.likely_currency)

    @property
    def currency(self) -> str:
        """Of the price of a share."""
        stated = currency_named(self.text(Held.CURRENCY))
        marked = next(filter(None, map(self.currency_of, (Held.PRICE, *_FIGURES[1:]))), "")
        return marked if marked == PENCE else stated or marked


def _is_what_a_fund_holds(label: str, symbol: str, name: str) -> bool:
    """Lists of holdings file a fund under bonds or coins. A bond itself has no short ticker."""
    asset, is_fund = asset_class(label), names_a_fund(name.upper())
    if asset is OtherAsset.BOND:
        return is_fund or (symbol.isalpha() and len(symbol) <= _LONGEST_TICKER)
    return is_fund and asset is OtherAsset.CRYPTO


def held_security(labels: Naming, usual_currency: str = "USD") -> Security:
    """A holding that is known only by its ISIN is taken to be in its home currency."""
    home = isin_currency(find_isin(labels.symbol or labels.isin))
    return identify(labels, home or usual_currency)


def holding(
    security: Security, shares: Decimal, cost: Decimal | None, price: Decimal | None
) -> SnapshotHolding:
    unit = 100 if security.in_pence else 1
    cost, price = (abs(figure) / unit if figure else None for figure in (cost, price))
    return SnapshotHolding(security.symbol, shares, security.currency, cost, price, security.name)


def read_holdings(tables: list[Table], decimal: DecimalMark | None) -> Holdings:
    sections = [section for table in tables for section in find_sections(table, holdings_columns)]
    held = [section for section in sections if not lists_trades(section.header)]
    if not sections:
        raise Refusal("no_columns", "snapshot.no_columns", file=tables[0].file)
    if not held:
        raise Refusal("lists_trades", "snapshot.lists_trades", file=tables[0].file)
    # Other tables that name shares, such as a summary of the year, would count them twice.
    fullest = max(held, key=lambda section: len(section.places))
    found = Holdings(day=_stated_day(fullest.table), accounts=_titled_accounts(fullest.table))
    for section in held:
        if section.header == fullest.header:
            for row in _rows(section, decimal):
                _take(row, found)
    return found


def _rows(section: Section, decimal: DecimalMark | None) -> Iterator[_Row]:
    table, columns = section.table, {Held(name): at for name, at in section.places.items()}
    if section.header[1:2] == ["Header"]:  # each row names its section and kind
        section.rows = [
            at for at in section.rows if table.rows[at][:2] == [section.header[0], "Data"]
        ]
    header = {name: section.header[at] for name, at in columns.items()}
    # DEGIRO puts the currency under the value's name, and the figure in the next column.
    if (value := columns.get(Held.VALUE)) and any(map(currency_named, section.column(value).cells)):
        columns |= {Held.CURRENCY: value, Held.VALUE: value + 1}
    cells = {name: section.column(at) for name, at in columns.items()}
    figures = {name: read_numbers(cells[name], decimal) for name in _FIGURES if name in cells}
    for turn, at in enumerate(section.rows):
        texts = {name: column.cells[turn] for name, column in cells.items()}
        numbers = {name: column[turn] for name, column in figures.items()}
        likely = _likely_currency(header[Held.SHARES], texts.get(Held.SYMBOL, ""))
        yield _Row(Source(table.file, table.lines[at]), header, texts, numbers, likely)


def _likely_currency(shares_name: str, symbol: str) -> str:
    """From the language of the header, for a code that is no American ticker."""
    if not is_unspaced(shares_name) or (symbol[:1].isascii() and symbol[:1].isalpha()):
        return "USD"
    if "保有" in shares_name or "株" in shares_name:
        return "JPY"
    return "TWD" if "数" not in shares_name else "HKD" if len(symbol) == 5 else "CNY"


def _take(row: _Row, found: Holdings) -> None:
    label = row.label
    if _TOTAL.fullmatch(folded(label)) or folded(row.text(Held.DETAIL)) == "lot":
        return
    if _is_cash(row):
        amount = row.figures.get(Held.VALUE) or row.figures[Held.SHARES]
        currency = whole_unit(row.currency or currency_named(label) or row.likely_currency)
        if amount:
            found.cash[currency] = found.cash.get(currency, 0) + amount
    elif not row.text(Held.SHARES):
        if label and any(row.figures.get(column) for column in _FIGURES[1:5]):
            raise Refusal(
                "no_shares", "snapshot.no_shares", source=row.source, symbol=excerpt(label)
            )
    elif row.security.asset:
        found.left_out.append(excerpt(label))
    elif label:
        found.positions.append(_position(row))
        if row.security.or_else:
            found.unsure[row.security.written] = row.security.or_else
        found.accounts.update(filter(None, [row.text(Held.ACCOUNT)]))
    elif not any(_TOTAL.fullmatch(folded(text)) for text in row.texts.values()):
        found.left_out.append(f"{row.source.file}:{row.source.line}")


def _is_cash(row: _Row) -> bool:
    """CASH is also a ticker, and then it has a price or a cost."""
    is_priced = any(row.figures.get(c) not in (None, 1) for c in (Held.PRICE, Held.AVERAGE_COST))
    named_cash = _CASH.fullmatch(folded(row.label)) or row.label == currency_named(row.label) != ""
    return not is_priced and bool(named_cash or row.security.is_cash)


def _position(row: _Row) -> SnapshotHolding:
    shares = row.figure(Held.SHARES) or Decimal(0)
    if "張" in row.header[Held.SHARES]:
        shares *= _BOARD_LOT
    price = row.figures.get(Held.PRICE) or _each(
        row, Held.VALUE, row.figures.get(Held.VALUE), shares
    )
    return holding(row.security, shares, _average_cost(row, shares, price), price)


def _each(row: _Row, column: Held, total: Decimal | None, shares: Decimal) -> Decimal | None:
    """A total as so much a share, if it is in the currency of the price."""
    if not total or not shares or row.currency_of(column) not in ("", row.security.currency):
        return None
    return abs(total / shares) * (100 if row.security.in_pence else 1)


def _average_cost(row: _Row, shares: Decimal, price: Decimal | None) -> Decimal | None:
    if average := row.figure(Held.AVERAGE_COST):
        return abs(average)
    if total := row.figure(Held.TOTAL_COST):
        return _each(row, Held.TOTAL_COST, total, shares)
    cost = row.figure(Held.COST)
    each = _each(row, Held.COST, cost, shares)
    if not (cost and each) or each == abs(cost) or "basis" in folded(row.header[Held.COST]):
        return each
    if not price:
        raise Refusal(
            "unclear_cost", "snapshot.unclear_cost", source=row.source, column=row.header[Held.COST]
        )
    return min(each, abs(cost), key=lambda figure: max(figure / abs(price), abs(price) / figure))


def _titled_accounts(table: Table) -> set[str]:
    return {name for row in table.rows for cell in row[:1] for name in _TITLE.findall(cell[:200])}


def _stated_day(table: Table) -> date | None:
    """From a title or a footer, if it can be read in only one way."""
    edges = (" ".join(row) for row in table.rows[:12] + table.rows[-12:])
    texts = [text for line in edges if _DATED.search(line) for text in _DATE.findall(line)]
    for text in texts[::-1]:
        days = {moment.day for order in ("dmy", "mdy") if (moment := parse_date(text, order))}
        if len(days) == 1:
            return days.pop()
    return None
