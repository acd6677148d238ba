"""An Interactive Brokers Flex query in XML, as tables with the column names of its CSV form."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NoReturn
from xml.parsers import expat

from fomo_kernel.disk import limits
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.source import Source
from fomo_kernel.tables.cells import NamedCells, Table, table_of
from fomo_kernel.tables.rows import Rows

# Each column, and the attributes that may hold it: the user picks which a query has.
_SECURITY = {
    "ClientAccountID": "accountId",
    "CurrencyPrimary": "currency",
    "AssetClass": "assetCategory",
    "Symbol": "symbol",
    "ISIN": "isin securityID",
    "ListingExchange": "listingExchange",
}
_CONTRACT = {
    **_SECURITY,
    "Description": "description",
    "UnderlyingSymbol": "underlyingSymbol",
    "Multiplier": "multiplier",
    "Strike": "strike",
    "Expiry": "expiry",
    "Put/Call": "putCall",
}
_DAY = "dateTime date settleDate reportDate"
_TRADES = {
    **_CONTRACT,
    "FromDate": "fromDate",
    "TradeDate": "tradeDate dateTime",
    "TradeTime": "tradeTime dateTime",
    "Buy/Sell": "buySell",
    "Quantity": "quantity",
    "TradePrice": "tradePrice price",
    "Proceeds": "proceeds tradeMoney amount",
    "Taxes": "taxes tax",
    "IBCommission": "ibCommission commission",
    "IBCommissionCurrency": "ibCommissionCurrency commissionCurrency",
    "NetCash": "netCash",
    "FifoPnlRealized": "fifoPnlRealized",
    "Open/CloseIndicator": "openCloseIndicator",
    "Notes/Codes": "notes code",
    "IBOrderID": "ibOrderID orderID",
    "LevelOfDetail": "levelOfDetail",
}
_CASH = {
    **_SECURITY,
    "Date/Time": _DAY,
    "Type": "type",
    "Amount": "amount",
    "LevelOfDetail": "levelOfDetail",
}
_ACTIONS = {
    **_CONTRACT,
    "Description": "",
    "Date/Time": _DAY,
    "ActionDescription": "actionDescription description",
    "Quantity": "quantity",
    "Proceeds": "proceeds",
    "LevelOfDetail": "levelOfDetail",
}
_TRANSFERS = {
    **_CONTRACT,
    "Date/Time": "date dateTime reportDate",
    "Direction": "direction activityDescription",
    "Quantity": "quantity",
    "CashTransfer": "cashTransfer",
    "LevelOfDetail": "levelOfDetail",
}
_SETTLEMENTS = {**_CONTRACT, "Date/Time": "date", "CashSettlement": "proceeds"}
_HOLDINGS = {
    **_CONTRACT,
    "Position": "position",
    "Market Price": "markPrice",
    "Cost Basis Money": "costBasisMoney",
    "Note": "asOf",
}

_FILLS = {"Trade": "EXECUTION", "TradeConfirm": "EXECUTION", "Order": "ORDER"}
_MOVES = ("Transfer", "StockGrantActivity")
_READ = {*_FILLS, *_MOVES, "CashTransaction", "CorporateAction", "OptionEAE", "OpenPosition"}
_ENDINGS = {"Assignment": "A", "Exercise": "Ex", "Expiration": "Ep", "Buy": "A", "Sell": "A"}
# Around a corporate action, the old or the new shares go by such a name for a while.
_PASSING_NAME = re.compile(r"^\d{14}|\.(?:OLD|NEW)\d?$")
_PACKED_DAY = re.compile(r"^(20\d\d)(\d\d)(\d\d)$")

_Rows = list[tuple[int, NamedCells]]


class _Elements:
    def __init__(self, text: str, file: str) -> None:
        self.rows: dict[str, _Rows] = defaultdict(list)
        self.first_lines: dict[str, int] = {}  # of every kind of element that says anything
        self.tags: set[str] = set()
        self._file, self._account, self._first_day, self._last_day = file, "", "", ""
        self._skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.StartDoctypeDeclHandler = self._refuse_declarations
        try:
            self._parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            source = Source(file, error.lineno + self._skipped)
            raise Refusal("damaged_file", "files.bad_xml", source=source) from None

    def _refuse_declarations(self, *_: object) -> NoReturn:
        source = Source(self._file, self._parser.CurrentLineNumber + self._skipped)
        raise Refusal("damaged_file", "files.xml_declares", source=source)

    def _start(self, tag: str, attributes: NamedCells) -> None:
        line = self._parser.CurrentLineNumber + self._skipped
        self.tags.add(tag)
        if tag == "FlexStatement":
            self._account = attributes.get("accountId", "")
            self._first_day = attributes.get("fromDate", "")
            self._last_day = _PACKED_DAY.sub(r"\1-\2-\3", attributes.get("toDate", ""))
            # A query may have a statement for each day, and only the last one's holdings close it.
            held = self.rows["OpenPosition"]
            held[:] = [each for each in held if each[1]["accountId"] != self._account]
        elif tag in _READ and attributes:
            values = {name: text.strip() for name, text in attributes.items() if text}
            if values.get("accountId", "-") == "-":
                values["accountId"] = self._account
            values.setdefault(
                "levelOfDetail", _FILLS.get(tag, "TRANSFER" if tag in _MOVES else "DETAIL")
            )
            values["fromDate"] = self._first_day
            if tag == "OpenPosition":
                values["asOf"] = f"as of {self._last_day}"
            elif tag == "TradeConfirm":  # its codes say whether it opens or closes
                values["openCloseIndicator"] = values.get("code", "")
            values["symbol"] = _PASSING_NAME.sub("", values.get("symbol", ""))
            rows = self.rows["Trade" if tag in _FILLS else "Transfer" if tag in _MOVES else tag]
            rows.append((line, values))
            if len(rows) > limits.ROWS:
                raise limits.too_many_rows(self._file)
        elif attributes and self._account:
            self.first_lines.setdefault(tag, line)


def read_flex(text: str, file: str) -> list[Table]:
    found = _Elements(text, file)
    if "FlexStatement" not in found.tags:
        raise Refusal("no_table", "files.no_flex_statement", file=file)
    rows = found.rows
    settled = [
        (line, row)
        for line, row in rows["OptionEAE"]
        if row.get("transactionType") == "Cash Settlement" and row.get("proceeds")
    ]
    _use_last_names(rows)
    _mark_endings(rows["Trade"], rows["OptionEAE"])
    whole = [each for each in rows["OpenPosition"] if each[1]["levelOfDetail"] != "LOT"]
    # The proof allows for a split that no row shows, unless the query asked for such rows.
    complete = {"CorporateActions": ""} if "CorporateActions" in found.tags else {}
    others = [
        _table(file, _CASH, rows["CashTransaction"]),
        _table(file, _ACTIONS, rows["CorporateAction"]),
        _table(file, _TRANSFERS, rows["Transfer"]),
        _table(file, _SETTLEMENTS, settled),
        _table(file, _HOLDINGS | complete, whole or rows["OpenPosition"]),
    ]
    unread = Table(file, Rows([tag] for tag in found.first_lines), list(found.first_lines.values()))
    tables = [_table(file, _TRADES, rows["Trade"]), *(each for each in others if each.rows[1:])]
    return [*tables, unread] if unread.rows else tables


def _use_last_names(rows: Mapping[str, _Rows]) -> None:
    """A stock keeps its contract id through a new ticker or exchange, which no row reports."""
    tags = ("CashTransaction", "CorporateAction", "Transfer", "Trade", "OptionEAE", "OpenPosition")
    stocks = [
        (row, (row["conid"], row.get("currency")))
        for tag in tags
        for _, row in rows[tag]
        if row.get("assetCategory") == "STK" and row["symbol"] and row.get("conid")
    ]
    names = {key: (row["symbol"], row.get("listingExchange", "")) for row, key in stocks}
    for row, key in stocks:
        row["symbol"], row["listingExchange"] = names[key]


def _mark_endings(trades: _Rows, endings: _Rows) -> None:
    """A booked trade is no order. With no notes, only OptionEAE says what it was."""
    codes = {
        (row["accountId"], row["symbol"], row.get("date")): code
        for _, row in endings
        if (code := _ENDINGS.get(row.get("transactionType", "")))
    }
    for _, trade in trades:
        if trade.get("transactionType") == "BookTrade":
            trade["ibOrderID"] = trade["orderID"] = ""
            if code := codes.get((trade["accountId"], trade["symbol"], trade.get("tradeDate"))):
                trade.setdefault("notes", code)


def _table(file: str, columns: Mapping[str, str], rows: _Rows) -> Table:
    sources = [(column, name) for column, names in columns.items() for name in names.split()[::-1]]
    records = [
        (line, {column: row[name] for column, name in sources if name in row}) for line, row in rows
    ]
    return table_of(file, list(columns), records)
