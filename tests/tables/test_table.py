import csv
import gzip
import io
import os
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
import xlwt

from fomo_kernel.disk import limits
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words, languages
from fomo_kernel.tables.table import parse_tables, read_tables
from support.product import posix_only

ROWS = [
    ["Symbol", "Name", "Quantity", "Price", "Date"],
    ["0050", 'Quill, "Zed"; Co', "1,000", "12,50", "2025-03-04"],
    ["NA", "", "2", "1,234.50", "Mar 5, 2025"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def table_of(content, encoding=None):
    data = content if isinstance(content, bytes) else content.encode()
    (table,) = parse_tables(data, "t.csv", encoding)
    return table


def refusal_of(content, encoding=None):
    with pytest.raises(Refusal) as refused:
        table_of(content, encoding)
    assert all(Words(language).tell(refused.value.message) for language in languages())
    return refused.value


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_separator_line_ending_and_quoting(separator, ending, quoting):
    text = saved(ROWS, delimiter=separator, lineterminator=ending, quoting=quoting)
    table = table_of(f"Report, all accounts{ending}{ending}{text}")
    assert (table.rows[1:], list(table.lines)) == (ROWS, [1, 3, 4, 5])


def test_decimal_commas_do_not_pass_for_separators():
    assert table_of("A;1,5;2,5;1.000,25\n" * 3).rows[0] == ["A", "1,5", "2,5", "1.000,25"]


def test_a_declared_separator_is_obeyed_and_keeps_the_line_numbers():
    table = table_of("sep=^\r\na^b,c\r\n")
    assert (list(table.rows), list(table.lines)) == ([["a", "b,c"]], [2])


@pytest.mark.parametrize(
    "codec", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]
)
def test_unicode_with_or_without_a_mark(codec):
    rows = [*ROWS, ["2330", "买入", "1", "2", "2025-03-06"]]
    assert list(table_of(saved(rows).encode(codec)).rows) == rows


@pytest.mark.parametrize(
    ("codec", "cell"),
    [
        ("cp950", "買"),
        ("cp950", "台積電"),
        ("cp950", "宏碁"),
        ("cp950", "成交日期 現賣 元大高股息"),
        ("gbk", "成交日期 证券卖出"),
        ("gbk", "贵州茅台 证券买入"),
        ("gbk", "買賣別 成交股數 台積電"),
        ("cp932", "買付"),
        ("cp932", "トヨタ自動車"),
        ("cp932", "約定日 ｿﾆｰｸﾞﾙｰﾌﾟ"),
        ("cp1252", "Bought 100 Vodafone Group at £12.50 each"),
        ("cp1252", "Société Générale 12 €"),
        ("cp1252", "Stück Gebühren Größe"),
        ("cp1252", "OPERAÇÃO Köp Sälj"),
    ],
)
def test_older_encodings_are_told_apart(codec, cell):
    assert table_of(f"Symbol,Note\nA,{cell}\n".encode(codec)).rows[1] == ["A", cell]


def test_padding_after_a_text_is_dropped():
    assert table_of("Symbol,Name,Shares\nA,Quiz\0\0,1\n").rows[1] == ["A", "Quiz", "1"]


def test_damaged_utf8_is_refused_at_its_line():
    data = "日期,名稱,股數\n2025-03-04,台積電,1\n".encode() + b"x,\xff,2\n"
    assert refusal_of(data).message.values["source"].line == 3


@pytest.mark.parametrize("encoding", [None, "cp1252", "big5"])
def test_valid_utf8_is_never_taken_for_another_encoding(encoding):
    assert table_of("Symbol,Price\nA,₹12 é\n", encoding).rows[1] == ["A", "₹12 é"]


def test_an_encoding_that_cannot_be_told_names_the_flag():
    data = "a,b\n1,ЩЪЫЬЭЮЯюяэ\n".encode("cp1251")
    assert "line 2" in (text := Words().tell(refusal_of(data).message))
    assert "--encoding" in text
    assert table_of(data, "cp1251").rows[1][1] == "ЩЪЫЬЭЮЯюяэ"
    assert refusal_of(data, "ascii").code == "wrong_encoding"
    assert refusal_of(data, "hex").code == "unknown_encoding_name"


def test_what_spreadsheets_leave_behind():
    text = 'a,b,c,d\n="0050",="1,000","=""2330""", \'0056 \n'
    assert table_of(text).rows[1] == ["0050", "1,000", "2330", "0056"]


def test_a_csv_opened_into_one_column_and_saved_again():
    lines = [[line] for line in saved(ROWS).splitlines()]
    assert list(table_of(saved(lines, quoting=csv.QUOTE_ALL)).rows) == ROWS
    assert list(table_of(workbook(lines)).rows) == ROWS
    assert list(table_of(",".join(ROWS[0]) + "\n" + saved(lines[1:])).rows) == ROWS


def test_a_description_may_span_lines():
    table = table_of('a,b,c,d\n1,"Quill Co\nCUSIP: 1, 2, 3, 4",3,4\n5,6,7,8\n')
    assert (len(table.rows), list(table.lines)) == (3, [1, 2, 4])


@pytest.mark.parametrize(
    "rest",
    [
        'A,"BUY,1,2\nB,BUY,3,4\n',
        'A,BUY,1,"\nB,BUY,3,"\nC,BUY,5,6\n',
        '"A","BUY","1","2\n"B","BUY","3","4"\n',
        '"A","BUY","1","12.',
    ],
)
def test_a_stray_quote_never_swallows_rows(rest):
    refusal = refusal_of("s,a,q,p\n" + rest)
    assert (refusal.code, refusal.message.values["source"].line) == ("open_quote", 2)


def test_stray_quotes_swallow_no_row_where_a_space_follows_each_comma():
    refusal = refusal_of('s, a, q, note\nA, BUY, 1, "early\nB, BUY, 3, "late\nC, BUY, 5,\n')
    assert (refusal.code, refusal.message.values["source"].line) == ("open_quote", 2)


def test_a_workbook_gives_text_as_the_sheet_shows_it():
    values = [2330.0, 0.1 + 0.2, 1.234, 1e-7, date(2025, 3, 4), datetime(2025, 3, 4, 9, 30), " x "]
    first, second = parse_tables(workbook([[], values], [], [["a", "b"]]), "t.csv")
    shown = ["2330", "0.3", "1.2340", "0.0000001", "2025-03-04", "2025-03-04 09:30:00", "x"]
    assert (list(first.rows), first.lines, list(second.rows)) == ([shown], [2], [["a", "b"]])


def test_an_old_excel_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("成交")
    sheet.write(0, 0, 2330)
    sheet.write(0, 1, date(2025, 3, 4), xlwt.easyxf(num_format_str="YYYY/MM/DD"))
    book.save(data := io.BytesIO())
    table = table_of(data.getvalue())
    assert (table.name, list(table.rows)) == ("成交", [["2330", "2025-03-04"]])


def test_a_web_page():
    page = """<html><script>let a = "<td>no</td>"</script><table><tr><td>
      <table><tr><th>Day<th>Name<th>Qty</table>
      <table><tr><td rowspan=2>3/4</td><td>A &amp;<br>B</td><td>1,000&nbsp;</td></tr>
      <tr><td><b>C</b></td><td>2</td></tr><tr><td colspan="2">Total</td><td>1,002</td></table>
    </td></tr></table></html>"""
    assert list(table_of(page).rows) == [
        ["Day", "Name", "Qty"],
        ["3/4", "A & B", "1,000"],
        ["3/4", "C", "2"],
        ["Total", "", "1,002"],
    ]


def test_excel_xml():
    text = """<?xml version="1.0"?><Workbook><Worksheet><Table><Row><Cell><Data>a</Data></Cell>
      <Cell/><Cell ss:Index="4"><Data>d</Data></Cell></Row></Table></Worksheet></Workbook>"""
    assert list(table_of(text).rows) == [["a", "", "", "d"]]


def zipped(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("code", "make"),
    [
        ("unsupported_format", lambda: b"%PDF-1.7"),
        ("not_text", lambda: bytes(range(256))),
        ("empty_file", lambda: b"\xef\xbb\xbf,,,\n"),
        ("no_table", lambda: "<!DOCTYPE html><p>Sign in</p>"),
        ("archive", lambda: zipped("trades.csv", "a,b")),
        ("damaged_file", lambda: workbook(ROWS)[:-40]),
        ("damaged_file", lambda: b"\xd0\xcf\x11\xe0" + bytes(600)),
        ("too_many_rows", lambda: b"a,b\n" * (limits.ROWS + 2)),
        ("too_many_cells", lambda: b"a," * 20_000),
        ("too_many_cells", lambda: zipped("xl/worksheets/s", '<dimension ref="A1:XFD999999"/>')),
        ("cell_too_long", lambda: b"a,b\n1," + b"x" * (limits.CELL_CHARACTERS + 1)),
    ],
)
def test_what_is_no_table_or_past_a_limit(code, make):
    assert refusal_of(make()).code == code


def test_a_workbook_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    assert refusal_of(zipped("xl/sharedStrings.xml", "x" * 10_001)).code == "too_large"


@posix_only
def test_paths_that_are_not_readable_files(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "empty").touch()
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"a,b\n" * 99)[:-9])
    (tmp_path / "swelling.gz").write_bytes(gzip.compress(b"a" * 10**6) * 201)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    expected = {
        "absent": "missing_file",
        ".": "is_folder",
        "pipe": "not_a_file",
        "empty": "empty_file",
        "cut.gz": "damaged_file",
        "swelling.gz": "too_large",
        "huge": "too_large",
    }
    for name, code in expected.items():
        with pytest.raises(Refusal) as refused:
            read_tables(tmp_path / name)
        assert refused.value.code == code, name


def test_gzip_is_told_by_content(tmp_path):
    (tmp_path / "t.csv").write_bytes(gzip.compress(saved(ROWS).encode()))
    assert list(read_tables(tmp_path / "t.csv")[0].rows) == ROWS


def test_a_comma_file_that_a_spreadsheet_saved_with_semicolons():
    rows = [*ROWS, ["QZA", "A;B", "3", "4", "2025-03-06"]]
    cut_at_semicolons = [[*line.split(";"), ""][:2] for line in saved(rows).splitlines()]
    cut_at_semicolons += [[line, ""] for line in ["QZB,,1,2,2025-03-07"] * 3]
    (table,) = parse_tables(saved(cut_at_semicolons, delimiter=";").encode(), "t.csv")
    assert list(table.rows)[2:] == [*rows[2:], *[["QZB", "", "1", "2", "2025-03-07"]] * 3]
