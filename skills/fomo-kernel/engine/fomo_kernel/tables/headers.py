"""Finding headers under whatever preamble, and the rows that belong to each."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import compress, islice

from msgspec import Struct

from fomo_kernel.tables.cells import Column, Table, folded
from fomo_kernel.tables.rows import Rows, picked
from fomo_kernel.tables.spelling import header_key

Places = dict[str, int]  # where each wanted column is
# Given a row: the places of the wanted columns if it is a header, else None.
Wanted = Callable[[Sequence[str]], Places | None]

PREAMBLE = 40  # rows in which the first header is looked for
_FIGURE = re.compile(r"\n[^\w\n]*\d")


class Titles(Struct, frozen=True):
    """Columns wanted by title: a pattern for each, in lower case and with spaces for `_`."""

    patterns: Mapping[str, str]
    required: Collection[str]

    def __call__(self, row: Sequence[str]) -> Places | None:
        places = self.places(row)
        return places if all(name in places for name in self.required) else None

    def places(self, row: Sequence[str]) -> Places:
        """The first column to match each pattern, even if a required one is missing."""
        places: Places = {}
        for at, title in enumerate(folded(cell).strip('<>"').replace("_", " ") for cell in row):
            for name, pattern in self.patterns.items():
                if re.fullmatch(pattern, title):
                    places.setdefault(name, at)
        return places


class Section(Struct, eq=False):
    """A header and its rows, which are indexes into `table.rows`."""

    table: Table
    at: int  # the header's row
    rows: list[int] = []
    repeats: list[int] = []  # rows that give the header again
    places: Places = {}

    @property
    def header(self) -> list[str]:
        return self.table.rows[self.at]

    @property
    def names(self) -> list[str]:
        return [header_key(name) for name in self.header]

    def column(self, at: int) -> Column:
        return self.table.column(at, self.rows)

    def find(self, alternatives: str) -> int | None:
        """The first column called A, or else B, of "A|B". `Profit %` is not `Profit`."""
        names = [
            header_key(name) * ("%" not in name or "%" in alternatives) for name in self.header
        ]
        wanted = (header_key(name) for name in alternatives.split("|"))
        return next((names.index(name) for name in wanted if name in names), None)


def find_sections(table: Table, wanted: Wanted) -> list[Section]:
    """Rows under equal headers, as after a page break, are one section."""
    rows = table.rows
    found = {at: wanted(rows[at]) for at in _possible_headers(rows)}
    starts = [at for at, places in found.items() if places is not None]
    sections: dict[tuple[str, ...], Section] = {}
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        names = tuple(map(header_key, rows[start]))
        section = sections.setdefault(names, Section(table, start, places=found[start] or {}))
        section.rows.extend(range(start + 1, end))
        if start != section.at:
            section.repeats.append(start)
    return list(sections.values())


def first_section(tables: Sequence[Table], wanted: Wanted) -> Section | None:
    """For a file that holds one list: the first header, with every row below it but its repeats."""
    for table in tables:
        for at, header in enumerate(table.rows[:PREAMBLE]):
            if (places := wanted(header)) is not None:
                section = Section(table, at, places=places)
                for below, row in islice(enumerate(table.rows), at + 1, None):
                    (section.repeats if row == header else section.rows).append(below)
                return section
    return None


def has_figure(row: Sequence[str]) -> bool:
    return _FIGURE.search("\n" + "\n".join(row)) is not None


def _possible_headers(rows: Rows) -> Iterator[int]:
    """Past the preamble, only rows with no figure. A column of figures rules out most."""
    yield from range(min(PREAMBLE, len(rows)))
    for block in rows.blocks:
        middle = block.row(block.rows[len(block.rows) // 2])
        left: Sequence[int] = block.rows
        for at in (at for at, cell in enumerate(middle) if cell[:1].isdecimal() and left):
            cells = picked(block.column(at), left, block.rows.start)
            words = {cell for cell in set(cells) if not cell[:1].isdecimal()}
            left = list(compress(left, map(words.__contains__, cells)))
        yield from (row for row in left if row >= PREAMBLE and not has_figure(block.row(row)))
