"""Whatever the bytes, a reader gives its result or a refusal that can be put into words."""

import io
import os
import random
from contextlib import contextmanager
from datetime import date

import openpyxl
import pytest
import xlwt

from fomo_kernel.importers.holdings.read import read_snapshot
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words
from fomo_kernel.tables.dates import read_dates
from fomo_kernel.tables.numbers import currency_in, read_numbers
from fomo_kernel.tables.structured.load import parse_document
from fomo_kernel.tables.table import parse_tables
from support.product import FIXTURES

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1500"))
TEXT = """sep=;
代號;Qty;Price;Date
="0050";"1.000,5";($12.50);03/04/25 9:30 PM EST
A;1E-4;1,234;114/03/04
"B
C";２;USD 5;4 Mar 2025 10:00+01:00
D;45720.5;0;14.03.2025
"""
PAGE = "<table><tr><td rowspan=2>1,5<td colspan=2>03/04/25<tr><td>&#50;<!-- x --></table>"
PIECES = [
    *(piece.encode() for piece in "\"',;\t\n\r\0=-./:()<>&*![]{}09e ٣²\x85\u2028"),
    *(b"\xff", b"\xfe\xff", b"<![", b"<table>", b"99999999999", b"!!set ", b"<<: ", b"sep="),
]


def mutated(seed, dice):
    data = bytearray(seed)
    for _ in range(dice.randint(1, 6)):
        at = dice.randint(0, len(data))
        piece = dice.choice([b"", dice.choice(PIECES), dice.choice(PIECES), dice.randbytes(1)])
        data[at : at + dice.choice([0, 0, 1, 1, 4, 60])] = piece
    return bytes(data)


@contextmanager
def refusal_allowed():
    try:
        yield
    except Refusal as refusal:
        assert Words().tell(refusal.message).encode()


def read_all_of(data):
    with refusal_allowed():
        for table in parse_tables(data, "t"):
            assert len(table.rows) == len(table.lines) > 0
            for index in range(4):
                column = table.column(index, range(len(table.rows)))
                assert all(len(currency_in(cell) or "USD") == 3 for cell in column.cells)
                for read in (read_numbers, read_dates):
                    with refusal_allowed():
                        assert len(read(column)) == len(table.rows)


@pytest.mark.parametrize(
    "seed",
    [TEXT.encode(), TEXT[6:].encode("cp950"), TEXT.encode("utf-16"), PAGE.encode()],
    ids=["utf-8", "big5", "utf-16", "html"],
)
def test_text(seed):
    dice = random.Random(1)
    for _ in range(ROUNDS):
        read_all_of(mutated(seed, dice))


def test_workbooks():
    new, old, dice = openpyxl.Workbook(), xlwt.Workbook(), random.Random(2)
    new.active.append(["A", 1.5, date(2025, 3, 4)])
    old.add_sheet("s").write(0, 0, "A")
    for book in (new, old):
        book.save(saved := io.BytesIO())
        for _ in range(ROUNDS // 150):
            data = bytearray(saved.getvalue())
            for _ in range(dice.randint(1, 20)):
                data[dice.randrange(4, len(data))] = dice.randrange(256)
            read_all_of(bytes(data))


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_documents(name):
    dice = random.Random(3)
    seed = b'{"a": [1, -2.5e3, "\\u00e9", null], "b": {"c": true}}'
    if name.endswith("yaml"):
        seed = b"a: &x [1, 2.5, !!str b]\nc: {<<: {d: *x}}\ne: |\n  text\n"
    for _ in range(ROUNDS):
        with refusal_allowed():
            parse_document(mutated(seed, dice), name)


def test_holdings(tmp_path):
    dice = random.Random(4)
    seeds = [path.read_bytes() for path in sorted((FIXTURES / "snapshots").iterdir())]
    for _ in range(ROUNDS // 2):
        (tmp_path / "held").write_bytes(mutated(dice.choice(seeds), dice))
        with refusal_allowed():
            assert read_snapshot(tmp_path / "held", date(2025, 12, 31)).events[0].holdings
