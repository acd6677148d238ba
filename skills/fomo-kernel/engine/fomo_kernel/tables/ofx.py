"""An OFX or QFX investment statement, as a table of transactions and a table of holdings.

Version 1 is SGML whose values have no closing tag, and version 2 is XML. Both are read as a run of
tags, so no declaration or entity is ever looked at.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from html import unescape

from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.money import ZERO
from fomo_kernel.tables.cells import NamedCells, Table, table_of
from fomo_kernel.tables.numbers import parse_number

_SECURITY = ("Symbol", "ISIN", "Name", "Kind", "Underlying", "Expiry", "Strike", "Right")
_FEES = ("COMMISSION", "FEES", "TAXES", "LOAD")
_WITHHELD = ("WITHHOLDING", "STATEWITHHOLDING", "PENALTY")  # from the proceeds, and no trading cost
_TRANSACTIONS = (
    "Date", "Time", "Action", "Account", *_SECURITY, "MEMO", "Quantity", "Price", *_FEES, "Amount",
    "Currency", "SHPERCTRCT", "Ratio", "DTSTART",
)  # fmt: skip
_HOLDINGS = ("Account", *_SECURITY, "Quantity", "Market Price", "Market Value", "Currency", "Note")

_TAG = re.compile(r"<(/?)([A-Za-z][\w.]*)\s*/?>\s*(?:<!\[CDATA\[([^\]]*)\]\]>|([^<]*))")
_FIGURE = re.compile(r"[-+]?(?:\d{0,30}[.,])?\d{1,30}", re.ASCII)
_KINDS = {"OPT": "option", "DEBT": "bond"}
_ACTIONS = {
    "BUYTOCOVER": "Buy to cover", "BUYTOOPEN": "Buy to open", "BUYTOCLOSE": "Buy to close",
    "SELLSHORT": "Sell short", "SELLTOOPEN": "Sell to open", "SELLTOCLOSE": "Sell to close",
    "EXERCISE": "Exercised", "ASSIGN": "Assigned", "EXPIRE": "Expired",
    "REINVEST": "Reinvest", "SPLIT": "Split", "TRANSFER": "Transfer", "INVBANKTRAN": "Transfer",
    "INCOME": "Dividend", "DIV": "Dividend", "RETOFCAP": "Return of capital",
    "INTEREST": "Interest", "INT": "Interest", "MARGININTEREST": "Interest",
    "INVEXPENSE": "Fee", "FEE": "Fee", "SRVCHG": "Fee",
    "JRNLSEC": "Between sub-accounts", "JRNLFUND": "Between sub-accounts",
}  # fmt: skip
_SUBTYPES = ("BUYTYPE", "SELLTYPE", "OPTBUYTYPE", "OPTSELLTYPE", "OPTACTION", "TRNTYPE")
# Brokers put much under these few records, and say what it is only in the memo.
_TAX = r"\bTAX(?!.(EXEMPT|FREE))\b|WITHH[OE]LD|\bW/H"
_BY_MEMO = {
    "BUY": {"Reinvest": r"^(DIV\w* )?REINV"},
    "INVEXPENSE": {"Tax": _TAX, "Interest": r"\bINTEREST\b"},
    "INVBANKTRAN": {
        "Currency exchange": r"^CASH TRADE\b",
        "Tax": r"\b(FOREIGN|NRA|DIVIDEND)\b.*\bTAX\b",
        "Interest": r"\bINTEREST\b",
        "Fee": r"\bFEES?\b",
        "Dividend": r"\bDIVIDEND\b",
    },
    "TRANSFER": {
        "Spin-off": r"\bSPIN.?OFF\b",
        "Split": r"\bSPLIT\b|\bR/S\b",
        "Merger": r"\bMERGER\b|\b(NAME|SYMBOL|CUSIP) CHANGE|\bREORG|\bCONVERSION\b",
    },
}


@dataclass(slots=True)
class _Node:
    tag: str
    line: int
    text: str
    children: list["_Node"] = field(default_factory=list)

    def walk(self) -> Iterator["_Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def values(self) -> NamedCells:
        """The first of each tag, at any depth. One that holds other tags stands for itself."""
        found = [(n.tag, n.text or n.tag) for n in self.walk() if n.text or n.children]
        return defaultdict(str, reversed(found))

    def within(self, tag: str) -> Iterator["_Node"]:
        return (child for node in self.children if node.tag == tag for child in node.children)


def read_ofx(text: str, file: str) -> list[Table]:
    nodes = [node for node in _tree(text, file).walk() if node.children]
    statements = [node for node in nodes if node.tag == "INVSTMTRS"]
    if not statements:
        raise Refusal("no_table", "files.no_investments", file=file)
    securities = _securities([each for n in nodes if n.tag == "SECLIST" for each in n.children])
    transactions, holdings, other_days = [], [], []
    for statement in statements:
        account = _Account(statement, securities)
        transactions += (own := account.transactions())
        if account.holds_at_end(max((row["Date"] for _, row in own), default="")):
            holdings += account.holdings()
        else:
            other_days += account.holdings()
    held = (
        table_of(file, (*_HOLDINGS, "INVPOSLIST"), holdings),
        table_of(file, _HOLDINGS, other_days),
    )
    return [table_of(file, _TRANSACTIONS, transactions), *(each for each in held if each.rows[1:])]


def _tree(text: str, file: str) -> _Node:
    """A closing tag takes in all that came since it was opened, so an empty value takes nothing."""
    nodes: list[_Node] = []
    opened: dict[str, list[int]] = defaultdict(list)
    line, counted, ending = 1, 0, "\n" if "\n" in text else "\r"
    for found in _TAG.finditer(text):
        tag = found[2].upper()
        if not found[1]:
            line, counted = line + text.count(ending, counted, found.start()), found.start()
            opened[tag].append(len(nodes))
            nodes.append(_Node(tag, line, " ".join((found[3] or unescape(found[4] or "")).split())))
        elif opened[tag]:
            at = opened[tag][-1]
            for node in nodes[at:]:
                while opened[node.tag] and opened[node.tag][-1] >= at:
                    opened[node.tag].pop()
            nodes[at].children = nodes[at + 1 :]
            del nodes[at + 1 :]
    if opened["OFX"] or not nodes:
        raise Refusal("damaged_file", "files.damaged_file", file=file)
    return _Node("", 1, "", nodes)


def _securities(listed: list[_Node]) -> dict[str, NamedCells]:
    described = [(node, node.values()) for node in listed]
    tickers: dict[str, set[str]] = defaultdict(set)
    for _, values in described:
        tickers[values["UNIQUEID"]] |= {values["TICKER"]} - {""}
    securities = {}
    for node, values in described:
        code = values["UNIQUEID"]
        # An id with two tickers does not say which is meant.
        symbol = code if len(tickers[code]) > 1 else min(tickers[code], default="")
        security = {"Symbol": symbol or code * (not values["SECNAME"]), "Name": values["SECNAME"]}
        security["Kind"] = _KINDS.get(node.tag.removesuffix("INFO"), "")
        if node.tag in ("STOCKINFO", "MFINFO") and symbol not in ("", code):
            security["ISIN"] = code if values["UNIQUEIDTYPE"] in ("ISIN", "CUSIP") else ""
        if node.tag == "OPTINFO" and (strike := parse_number(_figure(values["STRIKEPRICE"]))):
            on = next((n.text for n in node.within("SECID") if n.tag == "UNIQUEID"), code)
            root = min(tickers[on], default="") if on != code else ""
            security |= {
                "Symbol": symbol if re.search(r"\d{6}", symbol) or not root else root,
                "Underlying": root,
                "Expiry": _day(values["DTEXPIRE"]),
                "Strike": str(strike),
                "Right": values["OPTTYPE"],
            }
        securities[code] = security
    return securities


class _Account:
    def __init__(self, statement: _Node, securities: dict[str, NamedCells]) -> None:
        self._statement, self._securities = statement, securities
        self._own = statement.values()

    def transactions(self) -> list[tuple[int, NamedCells]]:
        listed = [node for node in self._statement.within("INVTRANLIST") if node.children]
        rows = [(node.line, self._transaction(node.tag, node.values())) for node in listed]
        # Most brokers write one filler, such as the market's close, which summer time makes two.
        if len({row["Time"] for _, row in rows if row["Price"]}) <= 2:
            for _, row in rows:
                row["Time"] = ""
        _mark_internal_moves([row for _, row in rows if row["Action"] == "Transfer"])
        # A REINVEST record is the income too, though some brokers list that again.
        paid = {_payment(row) for _, row in rows if row["Action"] in ("Dividend", "Interest")}
        whole = []
        for node, (line, row) in zip(listed, rows, strict=True):
            if node.tag == "REINVEST" and row["Action"] == "Reinvest" and _payment(row) not in paid:
                cash = {
                    key: row.get(key, "") for key in ("Date", "Account", "Currency", *_SECURITY)
                }
                whole.append((line, cash | {"Action": "Dividend", "Amount": _payment(row)[-1]}))
            whole.append((line, row))
        return whole

    def holdings(self) -> list[tuple[int, NamedCells]]:
        rows = []
        for node in self._statement.within("INVPOSLIST"):
            values = node.values()
            units = _figure(values["UNITS"])
            figures = {
                "Quantity": f"-{units.lstrip('-')}" if values["POSTYPE"] == "SHORT" else units,
                "Market Price": _money(values, "UNITPRICE"),
                "Market Value": _money(values, "MKTVAL"),
                "Note": f"as of {_day(self._own['DTASOF'])}",
            }
            rows.append((node.line, self._about(node.tag, values) | figures))
        return rows

    def holds_at_end(self, last_row: str) -> bool:
        """Holdings are those of the download, whatever period the transactions were asked for."""
        priced = (node.values()["DTPRICEASOF"] for node in self._statement.within("INVPOSLIST"))
        day = _day(max(priced, default="") or self._own["DTASOF"])
        return last_row <= day <= _day(self._own["DTEND"])

    def _about(self, tag: str, values: NamedCells) -> NamedCells:
        code = values["UNIQUEID"]
        about = {
            "Account": f"{self._own['BROKERID']} {self._own['ACCTID']}".strip(),
            "Currency": values["CURSYM"] or self._own["CURDEF"],
            "ISIN": code if values["UNIQUEIDTYPE"] == "ISIN" else "",
            **self._securities.get(code, {"Symbol": code}),
        }
        kind = _KINDS.get(re.sub("^(BUY|SELL|POS|CLOSURE)", "", tag))
        return about | {"Kind": kind} if kind else about

    def _transaction(self, tag: str, values: NamedCells) -> NamedCells:
        action = _action(tag, values)
        row = self._about(tag, values) | {fee: _money(values, fee) for fee in _FEES}
        row |= {
            "Date": _day(values["DTTRADE"] or values["DTPOSTED"]),
            "Time": values["DTTRADE"][8:14] if values["DTTRADE"][8:14].isdecimal() else "",
            "Action": action,
            "MEMO": values["MEMO"] if values["UNIQUEID"] else "",
            "Quantity": _figure(values["UNITS"]),
            "Price": _money(values, "UNITPRICE"),
            "Amount": _money(values, "TOTAL") or _money(values, "TRNAMT"),
            "SHPERCTRCT": _figure(values["SHPERCTRCT"]),
            "DTSTART": _day(self._own["DTSTART"]),
        }
        units, cash = parse_number(row["Quantity"]) or ZERO, parse_number(row["Amount"]) or ZERO
        if tag == "TRANSFER" and units:  # its price is the day's, and not what the shares cost
            leaves = values["TFERACTION"] == "OUT"
            row |= {"Quantity": f"{-abs(units) if leaves else units:f}", "Price": ""}
        elif tag == "SPLIT":
            row |= _split(values)
        elif tag == "REINVEST" and units > 0 and cash:  # brokers differ on its sign
            row["Amount"] = f"{-abs(cash):f}"
        elif tag.startswith("SELL") and units > 0 > cash:
            row["Action"] = "Cancel"
        elif tag.startswith("SELL") and cash:
            withheld = (abs(parse_number(_money(values, name)) or ZERO) for name in _WITHHELD)
            row["Amount"] = f"{cash + sum(withheld):f}"
        return row


def _action(tag: str, values: NamedCells) -> str:
    kind = "BUY" if tag.startswith("BUY") else "SELL" if tag.startswith("SELL") else tag
    if values["REVERSALFITID"] and kind in ("BUY", "SELL", "REINVEST"):
        return "Cancel"
    subtypes = (*_SUBTYPES, "INCOMETYPE") if tag == "INCOME" else _SUBTYPES
    stated = (_ACTIONS.get(values[name]) for name in subtypes)
    memo = (values["MEMO"] or values["NAME"])[:255].upper()
    described = (word for word, signs in _BY_MEMO.get(kind, {}).items() if re.search(signs, memo))
    return next(filter(None, stated), None) or next(described, _ACTIONS.get(kind, kind))


def _split(values: NamedCells) -> NamedCells:
    names = ("OLDUNITS", "NEWUNITS", "DENOMINATOR", "NUMERATOR")
    old, new, given, received = (parse_number(_figure(values[name])) for name in names)
    if old and new and given and received and (abs(new) > abs(old)) != (received > given):
        given, received = received, given
    return {"Quantity": f"{new - old:f}" if old and new else "", "Ratio": f"{received} for {given}"}


def _mark_internal_moves(transfers: list[NamedCells]) -> None:
    """Out and in again on one day, as between the parts of a 401(k), must not lose the cost."""
    moves = [(row, parse_number(row["Quantity"])) for row in transfers if not row.get("Kind")]
    keyed = [(row, (row["Date"], row["Symbol"], row.get("Name")), n) for row, n in moves if n]
    counts = Counter((key, units) for _, key, units in keyed)
    for row, key, units in keyed:
        if counts[key, units] == counts[key, -units]:
            row["Action"] = _ACTIONS["JRNLSEC"]


def _payment(row: NamedCells) -> tuple[str, ...]:
    cash = abs(parse_number(row["Amount"]) or ZERO)
    return row["Date"], row["Symbol"], row.get("Name", ""), f"{cash.normalize():f}"


def _day(stamp: str) -> str:
    """As written, since converting its zone can move the day."""
    return re.sub(r"^(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", stamp)


def _figure(text: str) -> str:
    """Without its padding. OFX has no thousands mark, so a lone comma is the decimal mark."""
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _FIGURE.fullmatch(text) else text


def _money(values: NamedCells, name: str) -> str:
    """In the security's own currency, where the file has converted it to the account's."""
    figure = _figure(values[name])
    rate = parse_number(_figure(values["CURRATE"])) if values["ORIGCURRENCY"] else None
    number = parse_number(figure) if rate else None
    return (
        _figure(f"{number / rate:.{6 if name == 'UNITPRICE' else 2}f}")
        if number and rate
        else figure
    )
