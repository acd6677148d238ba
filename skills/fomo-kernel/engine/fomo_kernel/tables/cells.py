"""A table of text cells, each row with the line that it came from."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import product

from msgspec import Struct

from fomo_kernel.model.source import Source
from fomo_kernel.tables.rows import Rows, picked

# "NA" is missing on purpose: it is a ticker.
_BLANKS = frozenset(
    ("", "-", "--", "---", "–", "—", "－", "n/a", "#n/a", "nan", "null", "none", "not available")
)
_EAST_ASIAN = "[\u3040-\u30ff\u4e00-\u9fff]"  # slow to compile, and seldom needed
_SAMPLED_ROWS = 2_000

NamedCells = dict[str, str]


class Table(Struct, frozen=True):
    """Rows may differ in length. Cells are stripped, and blank rows are left out."""

    file: str
    rows: Rows
    lines: list[int]
    name: str = ""  # the sheet's
    separator: str = ""  # of a text file

    def column(self, index: int, rows: Sequence[int]) -> Column:
        return Column(self, self.rows.column(index, rows), picked(self.lines, rows))

    def sample(self) -> set[str]:
        """Distinct cells from all over the table, to learn its conventions from."""
        step = len(self.rows) // _SAMPLED_ROWS + 1
        return {cell for row in self.rows[::step] for cell in row}

    def is_east_asian(self) -> bool:
        return any(re.search(_EAST_ASIAN, cell) for row in self.rows[:50] for cell in row)


class Column(Struct, frozen=True):
    table: Table
    cells: Sequence[str]
    lines: Sequence[int]

    def source_of(self, cell: str) -> Source:
        return Source(self.table.file, self.lines[self.cells.index(cell)])


def table_of(file: str, header: Sequence[str], records: Sequence[tuple[int, NamedCells]]) -> Table:
    """For a format that names each value. A record comes with the line on which it starts."""
    rows = [[record.get(name, "") for name in header] for _, record in records]
    return Table(file, Rows([header, *rows]), [1, *(line for line, _ in records)])


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def without_blanks(cells: list[str]) -> list[str]:
    """With "--" and its like made empty."""
    blanks = _blanks_in_any_case()
    return cells if blanks.isdisjoint(cells) else ["" if cell in blanks else cell for cell in cells]


@cache
def _blanks_in_any_case() -> frozenset[str]:
    signs = ([{sign, sign.upper()} for sign in blank] for blank in _BLANKS if blank)
    return frozenset("".join(spelling) for each in signs for spelling in product(*each))


def folded(text: str) -> str:
    """Text with its letter case, full-width forms and spacing ironed out."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
