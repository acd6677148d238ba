"""Tables in a saved web page, or in the XML that some brokers call .xls."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from fomo_kernel.disk import limits
from fomo_kernel.model.errors import Refusal
from fomo_kernel.tables.cells import Table
from fomo_kernel.tables.rows import Rows

_ROW_TAGS = ("tr", "row")
_CELL_TAGS = ("td", "th", "cell")
_BREAKS = ("br", "p", "div")
_UNSEEN = ("script", "style", "comment")
_WIDEST_SPAN = 200


@dataclass
class _Grid:
    """A table being read. A cell that spans rows is repeated in each; one across, padded."""

    rows: list[list[str]] = field(default_factory=list)
    hanging: dict[int, tuple[str, int]] = field(default_factory=dict)  # column: text, rows left
    text: list[str] | None = None  # of the open cell
    spans: tuple[int, int] = (1, 1)

    def open_row(self) -> None:
        self.close_cell()
        self.rows.append([])
        self._fill_from_above()

    def open_cell(self, attributes: dict[str, str | None]) -> None:
        self.close_cell()
        if not self.rows:
            self.open_row()

        def number(name: str) -> int:
            text = attributes.get(name) or ""
            return min(int(text[:6]), _WIDEST_SPAN) if text.isdecimal() else 0

        self.rows[-1] += [""] * (number("index") - 1 - len(self.rows[-1]))
        self.spans = number("colspan") or number("mergeacross") + 1, number("rowspan")
        self.text = []

    def close_cell(self) -> None:
        if self.text is None:
            return
        row, text, (across, down) = self.rows[-1], " ".join("".join(self.text).split()), self.spans
        if down > 1:
            self.hanging[len(row)] = text, down - 1
        row += [text] + [""] * (across - 1)
        self.text = None
        self._fill_from_above()

    def _fill_from_above(self) -> None:
        row = self.rows[-1]
        while above := self.hanging.pop(len(row), None):
            if above[1] > 1:
                self.hanging[len(row)] = above[0], above[1] - 1
            row.append(above[0])


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.grids: list[_Grid] = []
        self.open: list[_Grid] = []
        self.unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = _local(tag)
        if tag == "table":
            self.grids.append(_Grid())
            self.open.append(self.grids[-1])
        elif tag in _UNSEEN:
            self.unseen = True
        elif tag in _BREAKS:
            self.handle_data(" ")
        elif self.open and tag in _ROW_TAGS:
            self.open[-1].open_row()
        elif self.open and tag in _CELL_TAGS:
            self.open[-1].open_cell({_local(name): value for name, value in attrs})

    def handle_endtag(self, tag: str) -> None:
        tag = _local(tag)
        if tag in _UNSEEN:
            self.unseen = False
        elif self.open and tag == "table":
            self.open.pop().close_cell()
        elif self.open and tag in _ROW_TAGS + _CELL_TAGS:
            self.open[-1].close_cell()

    def handle_data(self, data: str) -> None:
        if self.open and not self.unseen and (text := self.open[-1].text) is not None:
            text.append(data)


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def read_markup(text: str, file: str) -> list[Table]:
    """A page may be one long line, so rows are numbered as a spreadsheet would show them."""
    if sum(text.count(tag) for tag in ("<tr", "<TR", "<Row")) > limits.ROWS + 1:
        raise limits.too_many_rows(file)
    reader = _Reader()
    try:
        reader.feed(text)
    except (AssertionError, ValueError):  # how html.parser rejects a broken declaration
        raise Refusal("damaged_file", "files.damaged_file", file=file) from None
    if any(grid.text is not None for grid in reader.open):  # cut off inside a cell
        raise Refusal("damaged_file", "files.damaged_file", file=file)
    tables, first = [], 1
    for rows in _with_headings_joined(reader.grids):
        lines = [line for line, row in enumerate(rows, first) if any(row)]
        tables.append(Table(file, Rows(filter(any, rows)), lines))
        first += len(rows)
    if not any(table.rows for table in tables):
        raise Refusal("no_table", "files.no_table", file=file)
    return tables


def _with_headings_joined(grids: list[_Grid]) -> list[list[list[str]]]:
    """A scrolling table is often two: its heading, then its body."""
    tables: list[list[list[str]]] = []
    for rows in (grid.rows for grid in grids if grid.rows):
        if tables and len(tables[-1]) == 1 and len(tables[-1][0]) == len(rows[0]):
            tables[-1] += rows
        else:
            tables.append(rows)
    return tables
