"""Rows of uneven length read the same by the row and by the column."""

import random

import pytest

from fomo_kernel.tables.headers import PREAMBLE, Titles, find_sections
from fomo_kernel.tables.rows import Rows
from fomo_kernel.tables.table import parse_tables

UNEVEN = [["title"], ["a", "b", "c"], ["1", "2", "3"], ["4", "5"], ["6", "7", "8", "9"]]


def test_rows_come_back_as_they_were_given():
    rows = Rows(UNEVEN)
    assert (list(rows), rows[-1], rows[1::2]) == (UNEVEN, UNEVEN[-1], UNEVEN[1::2])
    assert (len(Rows([])), Rows([])[:3], rows.column(0, [])) == (0, [], [])
    with pytest.raises(IndexError):
        rows[5]


def test_a_short_row_has_an_empty_cell():
    assert Rows(UNEVEN).column(2, [2, 3, 4]) == ["3", "", "8"]
    assert Rows(UNEVEN).column(3, [0, 4]) == ["", "9"]


@pytest.mark.parametrize("seed", range(5))
def test_any_rows_of_any_column(seed):
    chance = random.Random(seed)
    widths = [w for _ in range(30) for w in [chance.randint(1, 6)] * chance.choice([1, 2, 450])]
    given = [[f"{row}:{at}" for at in range(width)] for row, width in enumerate(widths)]
    rows = Rows(given)
    start, end = sorted(chance.sample(range(len(given)), 2))
    for chosen in (range(start, end), sorted(chance.sample(range(len(given)), 25))):
        for at in range(7):
            assert rows.column(at, chosen) == ["".join(given[row][at : at + 1]) for row in chosen]


def test_a_header_is_found_among_figures_in_changing_columns():
    above = "Code,Price,Note\n" + "A,1,\nB,,2\nC,$3,\n" * PREAMBLE
    (table,) = parse_tables(f"{above}Price,Code,Note\n4,D,\n".encode(), "t.csv")
    sections = find_sections(table, Titles({"code": "code"}, ["code"]))
    assert [(s.at, len(s.rows)) for s in sections] == [(0, 3 * PREAMBLE), (3 * PREAMBLE + 1, 1)]
