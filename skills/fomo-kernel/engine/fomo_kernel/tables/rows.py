"""Rows of text that can be read by the column without visiting each."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, groupby, islice
from typing import Any, TypeVar, overload

from msgspec import Struct

_T = TypeVar("_T")

_ROWS_AT_ONCE = 200
_CELLS_REMEMBERED = 20_000


class Block(Struct, frozen=True, gc=False):
    """Neighbouring rows of one length, end to end, so that a column is a slice."""

    rows: range
    width: int
    cells: list[str]

    def row(self, row: int) -> list[str]:
        start = (row - self.rows.start) * self.width
        return self.cells[start : start + self.width]

    def column(self, at: int) -> list[str]:
        return self.cells[at :: self.width] if at < self.width else [""] * len(self.rows)


class Rows(Sequence[list[str]]):
    """None is empty. A row that is taken out is a copy."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self.blocks: list[Block] = []
        self._ends: list[int] = []
        seen: dict[str, str] = {}  # most cells repeat, and equal ones are kept once
        for width, alike in groupby(rows, len):
            cells: list[str] = []
            while some := list(chain.from_iterable(islice(alike, _ROWS_AT_ONCE))):
                if len(seen) > _CELLS_REMEMBERED:
                    seen.clear()
                cells += map(seen.setdefault, some, some)
            places = range(len(self), len(self) + len(cells) // width)
            self.blocks.append(Block(places, width, cells))
            self._ends.append(places.stop)

    def __len__(self) -> int:
        return self._ends[-1] if self._ends else 0

    def __iter__(self) -> Iterator[list[str]]:
        return (block.row(row) for block in self.blocks for row in block.rows)

    @overload
    def __getitem__(self, at: int) -> list[str]: ...
    @overload
    def __getitem__(self, at: slice) -> list[list[str]]: ...
    def __getitem__(self, at: int | slice) -> list[str] | list[list[str]]:
        chosen = range(len(self))[at]
        if isinstance(chosen, range):
            return [self[row] for row in chosen]
        return self.blocks[bisect_right(self._ends, chosen)].row(chosen)

    def column(self, at: int, rows: Sequence[int]) -> list[str]:
        """Of these rows, which ascend. One that is too short has an empty cell."""
        if not rows:
            return []
        first, last = (bisect_right(self._ends, row) for row in (rows[0], rows[-1]))
        cells = self.blocks[first].column(at)
        for block in self.blocks[first + 1 : last + 1]:
            cells += block.column(at)
        return picked(cells, rows, self.blocks[first].rows.start)

    def cells(self) -> Iterator[str]:
        return chain.from_iterable(block.cells for block in self.blocks)

    def rewrite(self, cells: Mapping[str, str]) -> None:
        for block in self.blocks:
            block.cells[:] = map(cells.get, block.cells, block.cells)


def picked(values: list[_T], rows: Sequence[int], first: int = 0) -> list[_T]:
    """Those of these rows, which ascend. The values begin at row `first`."""
    if rows and rows[-1] - rows[0] < len(rows):
        return values[rows[0] - first : rows[-1] - first + 1]
    return [values[row - first] for row in rows]


def once_each(work: Callable[..., _T], *columns: list[Any]) -> list[_T]:
    """As `map`, but rows with equal cells share one result."""
    varying = [column for column in columns if column != column[:1] * len(column)]
    if not varying:
        return list(map(work, *(column[:1] for column in columns))) * len(columns[0])
    first_rows: dict[object, int] = {}
    keys = zip(*varying, strict=True) if varying[1:] else varying[0]
    like = list(map(first_rows.setdefault, keys, count()))
    rows = list(first_rows.values())
    results = map(work, *(map(column.__getitem__, rows) for column in columns))
    return list(map(dict(zip(rows, results, strict=True)).__getitem__, like))
