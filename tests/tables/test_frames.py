import io

import openpyxl
import pytest

from fomo_kernel.model.errors import Refusal
from fomo_kernel.tables.frames import LongFile

LONG = [f"Q{number},{number}.5" for number in range(2000)]


def frame_of(folder, content):
    (folder / "t").write_bytes(content if isinstance(content, bytes) else content.encode())
    file = LongFile(folder / "t")
    head = file.heads[0]
    return file.frame(head, head.rows.index(["Code", "Price"]) + 1, [0, 1], texts=[0])


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Code", "Price"], ["0050", 1000.5], ["NA", 2000]):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "Code,Price\r0050,1000.5\rNA,2000",
        'Code,Price\n="0050", 1000.5 ,,,\nNA,"2,000",\n',
        "sep=;\nCode;Price\n'0050;1.000,5\nNA;2.000\n",
        '"Code,Price"\n"0050,""1,000.5"""\n"NA,2000"\n',
        "<table><tr><td>Code<td>Price<tr><td>0050<td>1000.5<tr><td>NA<td>2000</table>",
        workbook(),
    ],
    ids=["old Mac", "guarded and padded", "European", "rows in quotes", "page", "workbook"],
)
def test_codes_stay_text_and_prices_become_numbers(tmp_path, content):
    frame = frame_of(tmp_path, content)
    assert frame.texts(0).column.cells == ["0050", "NA"]
    assert frame.numbers(1)[0].tolist() == [1000.5, 2000]


def test_a_garbled_cell_far_down_is_told_from_a_blank_one_and_keeps_its_line(tmp_path):
    frame = frame_of(tmp_path, "\n".join(["", "Title", "Code,Price", *LONG, "", "A,--", "B,ten"]))
    values, garbled = frame.numbers(1)
    assert values[1999] == 1999.5
    assert [frame.source(row).line for row in garbled.nonzero()[0]] == [2006]


@pytest.mark.parametrize("later", ["B,2", '"B,2'])
def test_a_stray_quotation_mark_swallows_no_rows(tmp_path, later):
    with pytest.raises(Refusal) as raised:
        frame_of(tmp_path, "\n".join(["Code,Price", *LONG, '"A,1', later, "C,3"]))
    assert (raised.value.code, raised.value.message.values["source"].line) == ("open_quote", 2002)


def test_a_note_of_several_lines_loses_no_row_and_moves_no_line(tmp_path):
    text = "\n".join(["Code,Price", *LONG, 'A,7,"halted\nall day"', "", "B,ten", "C"])
    frame = frame_of(tmp_path, text)
    values, garbled = frame.numbers(1)
    assert [code for code in frame.texts(0).column.cells[2000:] if code] == ["A", "B", "C"]
    assert values[1999:2001].tolist() == [1999.5, 7]
    assert [frame.source(row).line for row in garbled.nonzero()[0]] == [2005]


def test_a_row_in_quotes_is_read_beside_a_note_of_several_lines(tmp_path):
    frame = frame_of(tmp_path, 'Code,Price\nA,7,"halted\nall day"\n"B,8"\n')
    assert frame.numbers(1)[0].tolist() == [7, 8]


@pytest.mark.parametrize("after", [[], LONG * 20], ids=["at the end", "far from it"])
def test_a_note_that_is_never_closed_is_refused_at_its_line(tmp_path, after):
    with pytest.raises(Refusal) as raised:
        frame_of(tmp_path, "\n".join(["Code,Price", *LONG, 'A,1,"early', *after]))
    assert (raised.value.code, raised.value.message.values["source"].line) == ("open_quote", 2002)


def test_stray_quotation_marks_in_a_spaced_price_file_are_refused(product):
    text = 'Date, Symbol, Close, Note\n2024-01-05, QZ, 10, "early\n2024-01-08, QZ, 12, "late\n'
    trades, prices = product.trades("QZ,BUY,3,10,2024-01-05"), product.write("p.csv", text)
    assert "p.csv, line 2" in product.refusal("pnl", trades, "--prices", prices, "--json")["error"]


def test_a_price_file_may_have_a_note_of_several_lines(product):
    text = 'Date,Symbol,Close,Note\n2024-01-05,QZ,10,"halted\nall day"\n2024-01-08,QZ,12,\n'
    trades, prices = product.trades("QZ,BUY,3,10,2024-01-05"), product.write("p.csv", text)
    flags = "--prices", prices, "--as-of", "2024-01-08", "--json"
    assert product.json("pnl", trades, *flags)["total"]["USD"]["unrealized"] == 3 * (12 - 10)


@pytest.mark.parametrize("later", ["B,2,0,", 'B,2,0,"late', 'B, 2, 0, "late', 'B,2"'])
def test_a_stray_quotation_mark_in_a_note_swallows_no_rows(tmp_path, later):
    rows = ["Code,Price", *LONG, 'N,5,0,"halted\nall day"', 'A,1,0,"early', later, "C,3"]
    with pytest.raises(Refusal) as raised:
        frame_of(tmp_path, "\n".join(rows))
    assert (raised.value.code, raised.value.message.values["source"].line) == ("open_quote", 2004)


@pytest.mark.parametrize(
    "day", ["2023-02-29", "2024-13-01", "2024-1-05", "0000-01-01", "2024/01/05"]
)
def test_one_bad_date_in_a_long_price_file_is_refused_with_its_line(product, day):
    rows = [f"2024-01-05,QZ{number},10" for number in range(2000)]
    prices = product.write("p.csv", "\n".join(["Date,Symbol,Close", *rows, f"{day},QZ,10"]))
    done = product.run("recap", product.trades("QZ,BUY,1,10,2024-01-05"), "--prices", prices)
    is_readable = day in ("2024-1-05", "2024/01/05")
    assert done.returncode == 0 if is_readable else "line 2002" in done.stderr
