"""The feed behind --prices: one file, and no network."""

import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import numpy as np

from fomo_kernel.disk import limits
from fomo_kernel.market.feeds.quotes import CASH_YIELD, FIELDS, Quotes, quotes_from
from fomo_kernel.market.instruments.identify import ticker_of
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.exchanges import spellings
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.message import Message, excerpt, message, some_of
from fomo_kernel.model.source import Source
from fomo_kernel.tables.cells import Table, folded
from fomo_kernel.tables.dates import looks_like_date, read_dates
from fomo_kernel.tables.frames import Distinct, Frame, LongFile
from fomo_kernel.tables.headers import PREAMBLE, Titles, first_section
from fomo_kernel.tables.numbers import looks_like_number

_TITLES = Titles(
    {name: name for name in ("date", "open", "high", "low", "close")}
    | {"symbol": "symbol|ticker", "total": "adj(usted)? ?close", "split": "(stock ?)?splits?"},
    required=("date", "symbol", "close"),
)
_TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "average", "合計", "總計")
_SMALLEST, _LARGEST = 1e-12, 1e15


class PriceFile:
    is_local = True
    is_behind = False

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        rows = _PriceRows(path, encoding)
        self._days, self._values = rows.days, rows.values
        self._rows_of = rows.by_symbol()

    def quotes(self, symbols: Sequence[str], final: Mapping[str, date] = {}) -> dict[str, Quotes]:
        return {symbol: found for symbol in symbols if (found := self._quotes(symbol))}

    def profiles(self, symbols: Sequence[str]) -> dict[str, Instrument]:
        return {}

    def explain(self, unpriced: Sequence[str]) -> list[Message]:
        return [message("market.not_in_file", symbols=some_of(unpriced))] if unpriced else []

    def _quotes(self, symbol: str) -> Quotes | None:
        if symbol not in self._rows_of:
            symbol = ticker_of(symbol) or symbol
        for spelling in (*spellings(symbol.upper()), symbol.replace("-", ".")):
            if (at := self._rows_of.get(spelling)) is None:
                continue
            table = np.full((len(at), len(FIELDS)), np.nan, order="F")
            for field, values in self._values.items():
                table[:, FIELDS.index(field)] = values[at]
            return quotes_from(symbol, self._days[at], table, "", "split" in self._values)
        return None


class _PriceRows:
    """The file's rows of prices, checked. Rows of units, totals and notes are left out."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        file = LongFile(path, encoding, limits.PRICE_ROWS)
        section = first_section(file.heads, _TITLES)
        if section is None:
            raise _no_header(file.heads[0])
        head, self.places, self.titles = section.table, section.places, section.header
        beyond = len(self.titles)
        texts = self.places["date"], self.places["symbol"]
        rows = file.frame(head, section.at + 1, [*self.places.values(), beyond], texts, "category")
        dates = rows.texts(self.places["date"])
        kept = self._priced(rows, dates)
        self.frame = rows.only(kept)
        if self.frame.cells.empty:
            raise Refusal("no_price_rows", "market.no_price_rows", file=head.file)
        longer = self.frame.filled(beyond)
        if (spills := longer.texts(beyond).where(bool)).any():
            source = longer.source(int(spills.argmax()))
            raise Refusal("price_row_too_long", "market.price_row_too_long", source=source)
        self.symbols, self.codes = self._symbols()
        self.values = {role: self._numbers(role) for role in FIELDS if role in self.places}
        self.days = self._days(dates if kept.all() else self.frame.texts(self.places["date"]))

    def by_symbol(self) -> dict[str, Ints]:
        """Each symbol's rows by day, with a repeated row once."""
        keys = self.codes * (date.max.toordinal() + 1) + self.days
        order = np.argsort(keys, kind="stable")
        repeats = np.flatnonzero(np.diff(keys[order]) == 0)
        earlier, later, close = order[repeats], order[repeats + 1], self.values["close"]
        if (differs := np.abs(close[earlier] - close[later]) > 1e-4 * np.abs(close[later])).any():
            first, second = earlier[differs].item(0), later[differs].item(0)
            raise Refusal(
                "two_prices",
                "market.two_prices",
                source=self.frame.source(second),
                symbol=self.symbols[self.codes[second]][:40],
                other=self.frame.source(first).line,
            )
        order = np.delete(order, np.where(np.isnan(close[later]), repeats + 1, repeats))
        starts = np.searchsorted(self.codes[order], np.arange(1, len(self.symbols)))
        return dict(zip(self.symbols, np.split(order, starts), strict=True))

    def _priced(self, frame: Frame, dates: Distinct) -> Flags:
        """A row with no date is a remark, unless it has a symbol and a price: then it is faulty."""
        kept = dates.where(looks_like_date)
        undated = frame.only(~kept)
        labels = [undated.texts(self.places[role]) for role in ("date", "symbol")]
        is_named = np.any([label.where(bool) for label in labels], axis=0)
        is_total = np.any([label.where(_is_total) for label in labels], axis=0)
        fields = [undated.texts(place) for role, place in self.places.items() if role in FIELDS]
        has_price = np.any([field.where(looks_like_number) for field in fields], axis=0)
        kept[~kept] = has_price & is_named & ~is_total
        return kept

    def _symbols(self) -> tuple[list[str], Ints]:
        """Each symbol once, without the full-width letters and stray marks of a typed one."""
        texts = self.frame.texts(self.places["symbol"])
        typed = (unicodedata.normalize("NFKC", cell).upper() for cell in texts.column.cells)
        tidy = np.array([cell.strip().lstrip("$").rstrip(".,; ") for cell in typed], dtype=object)
        self._require("symbol", "symbol", (tidy == "")[texts.codes])
        symbols, codes = np.unique(tidy, return_inverse=True)
        return symbols.tolist(), codes[texts.codes]

    def _days(self, texts: Distinct) -> Ints:
        ordinals = [moment.day.toordinal() if moment else 0 for moment in read_dates(texts.column)]
        days: Ints = np.array(ordinals, dtype=np.int64)[texts.codes]
        self._require("date", "date", days == 0)
        return days

    def _numbers(self, role: str) -> Floats:
        """Yahoo writes 0 for a missing range or no split, but only a yield can close at 0."""
        is_european = self.frame.head.separator == ";"
        values, bad = self.frame.numbers(
            self.places[role], None, "comma" if is_european else "point"
        )
        self._require(role, "number", bad)
        wrong = ((values < _SMALLEST) | (values > _LARGEST)) & ((values != 0) | (role == "close"))
        if CASH_YIELD in self.symbols:
            wrong &= self.codes != self.symbols.index(CASH_YIELD)
        if wrong.any():
            source, text = self.frame.source(int(wrong.argmax())), f"{values[wrong][0]:g}"
            raise Refusal("impossible_price", "market.impossible_price", source=source, text=text)
        return values

    def _require(self, role: str, wanted: str, bad: Flags) -> None:
        if bad.any():
            row, place = int(bad.argmax()), self.places[role]
            raise Refusal(
                f"bad_price_{wanted}",
                f"market.bad_price_{wanted}",
                source=self.frame.source(row),
                column=excerpt(self.titles[place]),
                text=excerpt(self.frame.texts(place).text(row)),
            )


def _no_header(head: Table) -> Refusal:
    """Names what the row most like a header lacks."""
    lacking = [
        tuple(role.title() for role in _TITLES.required if role not in places)
        for places in map(_TITLES.places, head.rows[:PREAMBLE])
    ]
    missing = min(lacking, key=len)
    source = Source(head.file, head.lines[lacking.index(missing)])
    return Refusal("price_columns", "market.price_columns", source=source, missing=missing)


def _is_total(label: str) -> bool:
    return folded(label).rstrip(":") in _TOTALS
