"""Long tables of prices, read by pandas. Importing this module loads pandas, which is slow."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct

from fomo_kernel.disk import limits
from fomo_kernel.disk.content import file_name, read_content
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.source import Source
from fomo_kernel.tables.cells import Column, Table, is_blank
from fomo_kernel.tables.numbers import DecimalMark, read_numbers
from fomo_kernel.tables.table import delimited_text, parse_tables, unguarded

_FIRST_LINES = re.compile(r"\s*(?:.*\n?){1,300}")
# A spreadsheet that expects another separator saves a row whole, inside quotes.
_QUOTED_ROW = re.compile(r'^"((?:[^"\n]|"")*)"[,;\t]*$', re.MULTILINE)
_NO_NUMBER = ["", "null", "NaN", "nan"]


class LongFile:
    """`heads` has the first rows of each of its tables, to look for a header in."""

    def __init__(self, path: Path, encoding: str | None = None, most_rows: int = limits.ROWS):
        data, name = read_content(path), file_name(path)
        self._text = text = delimited_text(data, name, encoding)
        if text is not None:
            if "\r" in text:
                self._text = text = text.replace("\r\n", "\n").replace("\r", "\n")
            self._breaks = text.count("\n")
            if self._breaks > most_rows + 1:
                raise limits.too_many_rows(name, most_rows)
            data, encoding = _FIRST_LINES.findall(text[: limits.MEGABYTE])[0].encode(), "utf-8"
        self.heads = parse_tables(data, name, encoding)

    def frame(
        self,
        head: Table,
        start: int,
        places: Iterable[int],
        texts: Sequence[int],
        kind: Literal["object", "category"] = "object",
    ) -> Frame:
        """These columns from row `start` of the head on.

        Those in `texts` never hold numbers, and are of that `kind`: categories, if they repeat.
        """
        wanted = sorted(set(places))
        if self._text is None or start == len(head.rows):
            cells = pd.DataFrame(head.rows[start:], list(head.lines[start:]), dtype=object)
            return Frame(head, cells.reindex(columns=wanted).astype(object).fillna(""))
        line, width = head.lines[start], wanted[-1] + 1
        # Under a header of our own, rows may be shorter or longer than the file's.
        rows = _Rows(head.separator * width, self._text, line, self._breaks)
        # Where commas do not part the cells, 1.000 may be a thousand: `numbers` settles that.
        texts = texts if head.separator == "," else wanted
        try:
            cells = pd.read_csv(
                rows,
                sep=head.separator,
                header=0,
                names=list(map(str, range(width + 1))),
                usecols=wanted,
                index_col=False,
                dtype={str(place): kind for place in texts},
                keep_default_na=False,
                na_values={str(place): _NO_NUMBER for place in wanted if place not in texts},
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,  # joining the categories of many pieces doubles the time
            )
        except pd.errors.ParserError:
            cells = pd.DataFrame()
        is_plain = len(cells) == rows.count
        starts = range(line, line + rows.count) if is_plain else _starts(head, rows, line, wanted)
        if len(cells) != len(starts):
            raise _open_quote(head, starts[-1])
        cells.index, cells.columns = pd.Index(starts), pd.Index(wanted)
        return Frame(head, cells)


def _starts(head: Table, rows: _Rows, first: int, wanted: list[int]) -> list[int]:
    """The line on which each row begins, which pandas does not tell. A note may take several."""
    lines = (line + "\n" for line in rows.lines())
    reader, starts = csv.reader(lines, delimiter=head.separator, skipinitialspace=True), [first]
    try:
        for row in reader:
            for place, cell in enumerate(row):
                # A note that holds a separator too may have swallowed a row.
                if "\n" in cell and (place in wanted or head.separator in cell):
                    raise _open_quote(head, starts[-1])
            starts.append(first + reader.line_num)
    except csv.Error:
        raise _open_quote(head, starts[-1]) from None
    return starts[:-1]


def _open_quote(head: Table, line: int) -> Refusal:
    return Refusal("open_quote", "files.open_quote", source=Source(head.file, line))


class _Rows(io.StringIO):
    """A header, and then a text from one line on. It hands out pieces, so as to copy no more."""

    def __init__(self, header: str, text: str, line: int, breaks: int) -> None:
        super().__init__(header + "\n")
        if '"' in text:
            text = _QUOTED_ROW.sub(lambda row: row[1].replace('""', '"'), text)
        start, end = 0, len(text)
        for _ in range(line - 1):
            start = text.find("\n", start) + 1
        while end > start and text[end - 1].isspace():
            end -= 1
        self._text, self._at, self._start, self._end = text, start, start, end
        self.count = breaks - text.count("\n", 0, start) - text.count("\n", end) + 1

    def read(self, size: int | None = -1, /) -> str:
        if header := super().read(size):
            return header
        start = self._at
        self._at = self._end if size is None or size < 0 else min(start + size, self._end)
        return self._text[start : self._at]

    def lines(self) -> list[str]:
        return self._text[self._start : self._end].split("\n")


class Distinct(Struct, frozen=True):
    """A column with each of its texts once, so that each is interpreted once."""

    column: Column
    codes: Ints  # for each row, the place of its text in the column

    def where(self, holds: Callable[[str], object]) -> Flags:
        return np.array([bool(holds(cell)) for cell in self.column.cells], dtype=bool)[self.codes]

    def of(self, rows: Ints) -> list[str]:
        return [self.column.cells[code] for code in self.codes[rows].tolist()]

    def text(self, row: int) -> str:
        return self.column.cells[self.codes.item(row)]


class Frame(Struct, frozen=True):
    head: Table
    cells: pd.DataFrame  # columns by their place in the file, rows by their line

    def only(self, kept: Flags) -> Frame:
        return self if kept.all() else Frame(self.head, self.cells[kept])

    def filled(self, place: int) -> Frame:
        """Without the rows that are sure to have nothing there."""
        return self.only(self.cells[place].notna().to_numpy())

    def source(self, row: int) -> Source:
        return Source(self.head.file, int(self.cells.index[row]))

    def texts(self, place: int) -> Distinct:
        codes, values = self.cells[place].factorize(use_na_sentinel=False)
        cells = [unguarded(str(value).strip()) if value == value else "" for value in values]
        first_rows = np.searchsorted(np.maximum.accumulate(codes), np.arange(len(cells)))
        return Distinct(Column(self.head, cells, self.cells.index[first_rows].tolist()), codes)

    def numbers(
        self, place: int, chosen: DecimalMark | None = None, usual: DecimalMark | None = None
    ) -> tuple[Floats, Flags]:
        """NaN where a cell holds no number, and which of those cells are not blank either."""
        if self.cells[place].dtype.kind in "fi":
            return self.cells[place].to_numpy(np.float64), np.zeros(len(self.cells), dtype=bool)
        texts = self.texts(place)
        values = np.array(read_numbers(texts.column, chosen, usual), dtype=np.float64)[texts.codes]
        return values, np.isnan(values) & ~texts.where(is_blank)
