"""The name that people know, for a security whose symbol is only a code."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from fomo_kernel.importers.securities.taiwan import listed_name
from fomo_kernel.market.instruments.identify import ticker_of
from fomo_kernel.model.book import Book
from fomo_kernel.model.events import Snapshot, SnapshotHolding, Trade
from fomo_kernel.model.exchanges import is_isin

# A number on an Asian exchange, a fund's code at Yahoo, or a SEDOL.
_CODE = re.compile(r"(\d{3,6}[A-Z]?\d?|0P\w{8}|[B\d][A-Z\d]{5}\d)(\.[A-Z]{1,3})?")
_LEGAL_FORM = re.compile(
    r"[ ,-]+(inc|corp|corporation|co|ltd|limited|plc|n\.?v|s\.?a|ag|se|ab|asa|oyj|holdings?"
    r"|ord|o\.n|adr|ucits etf)\b.*",
    re.IGNORECASE,
)
_LONGEST = 28


def known_names(book: Book) -> dict[str, str]:
    """By symbol. A ticker such as AAPL is a name already, and gets none."""
    symbols = {*book.currencies, *book.unseen}
    if not any(map(_is_code, symbols)):
        return {}
    openings = (event for cycle in book.cycles for event in cycle.steps[0].events)
    snapshots = {id(event): event for event in openings if isinstance(event, Snapshot)}
    held = [holding for snapshot in snapshots.values() for holding in snapshot.holdings]
    # A symbol that is traded in a second currency is a second holding, called "SYMBOL (USD)".
    codes = {symbol: symbol.partition(" (")[0] for symbol in sorted(symbols)}
    names = names_of(sorted(set(codes.values())), [*held, *book.trades])
    return {s: names[code] + s.removeprefix(code) for s, code in codes.items() if code in names}


def names_of(symbols: Collection[str], rows: Iterable[Trade | SnapshotHolding]) -> dict[str, str]:
    """`rows` may state a name; the latest wins."""
    stated = {row.symbol: row.name for row in rows if row.name}
    codes = filter(_is_code, symbols)
    found = {symbol: name for symbol in codes if (name := _name(symbol, stated.get(symbol, "")))}
    uses = Counter([*found.values(), *symbols])
    return {s: name if uses[name] == 1 else f"{name} ({_code(s)})" for s, name in found.items()}


def _is_code(symbol: str) -> bool:
    return is_isin(symbol) or bool(_CODE.fullmatch(symbol))


def _code(symbol: str) -> str:
    return symbol[-4:] if is_isin(symbol) else symbol


def _name(symbol: str, stated: str) -> str:
    short = _LEGAL_FORM.sub("", stated).strip()
    if short == symbol or short.isdigit():
        short = ""
    ticker = (ticker_of(symbol) or "").partition(".")[0]
    if ticker and not ticker.isdigit() and not 0 < len(short) <= _LONGEST:
        return ticker
    name = listed_name(symbol) or short
    return name if len(name) <= _LONGEST else name[: _LONGEST - 1].rstrip() + "…"
