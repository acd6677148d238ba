"""Any file that holds a table, told by its content and never by its name."""

import re
from pathlib import Path

from msgspec.structs import replace

from fomo_kernel.disk import limits
from fomo_kernel.disk.content import file_name, read_content
from fomo_kernel.disk.exports import TRANSCRIBE
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.source import Source
from fomo_kernel.tables.cells import Table
from fomo_kernel.tables.delimited import read_delimited
from fomo_kernel.tables.encoding import decode_text

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PICTURES = re.compile(
    rb"\s*%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|mif|avif)|II\*\0|MM\0\*",
    re.DOTALL,
)
_OTHER_FORMATS = {
    "RTF": re.compile(rb"\{\\rtf"),
    "JSON": re.compile(rb'\s*(\[\s*)?\{\s*"'),
}
_OFX = re.compile(r"\s*(?:OFXHEADER|(?:<[?!][^>]*>\s*)*<\??OFX\b)", re.I)
_FLEX = re.compile(r"\s*<(?:[^<]*<){0,9}?Flex(?:Query|Statement)")
_MARKUP = re.compile(
    r"\s*<(?:[!?]|\w+(?::\w+)?[\s/]|(?:html|head|body|table|div|style|h\d)>)", re.I
)
# How spreadsheets and exports keep 0050 from turning into 50.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|['`](\d[\w./-]*)""")


def read_tables(path: Path, encoding: str | None = None) -> list[Table]:
    return parse_tables(read_content(path), file_name(path), encoding)


def parse_tables(data: bytes, file: str, encoding: str | None = None) -> list[Table]:
    """One table for each sheet that holds anything, and at least one."""
    _refuse_other_formats(data, file)
    if data.startswith(_WORKBOOKS):
        from fomo_kernel.tables.workbook import read_workbook

        tables, may_hold_guards = _within_limits(read_workbook(data, file)), True
    else:
        text = decode_text(data, file, encoding)
        if records := _record_tables(text, file):
            return _within_limits(records)
        tables, may_hold_guards = _text_tables(text, file), any(mark in text for mark in "='`")
    tables = [_unfolded(table) for table in tables if table.rows]
    if not tables:
        raise Refusal("empty_file", "files.empty_file", file=file)
    if may_hold_guards:
        for table in tables:
            _drop_text_guards(table)
    return tables


def delimited_text(data: bytes, file: str, encoding: str | None = None) -> str | None:
    """None for a workbook or a page."""
    _refuse_other_formats(data, file)
    text = None if data.startswith(_WORKBOOKS) else decode_text(data, file, encoding)
    return None if text is None or _MARKUP.match(text[:1_000]) else text


def unguarded(cell: str) -> str:
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return (kept[1] or kept[2] or "").strip() if kept else cell


def _refuse_other_formats(data: bytes, file: str) -> None:
    if _PICTURES.match(data[:1_000]):
        refusal = Refusal("unsupported_format", "files.picture", file=file)
        raise refusal.with_details(flow_path=TRANSCRIBE)
    for kind, start in _OTHER_FORMATS.items():
        if start.match(data[:1_000]):
            raise Refusal("unsupported_format", "files.unsupported_format", file=file, format=kind)


def _record_tables(text: str, file: str) -> list[Table]:
    if _OFX.match(text[:1_000]):
        from fomo_kernel.tables.ofx import read_ofx

        return read_ofx(text, file)
    if _FLEX.match(text[:2_000]):
        from fomo_kernel.tables.flex import read_flex

        return read_flex(text, file)
    return []


def _text_tables(text: str, file: str) -> list[Table]:
    if _MARKUP.match(text[:1_000]):
        from fomo_kernel.tables.markup import read_markup

        return _within_limits(read_markup(text, file))
    return [read_delimited(text, file)]


def _within_limits(tables: list[Table]) -> list[Table]:
    for table in tables:
        if len(table.rows) > limits.ROWS + 1:
            raise limits.too_many_rows(table.file)
        for line, row in zip(table.lines, table.rows, strict=True):
            if max(map(len, row)) > limits.CELL_CHARACTERS:
                source = Source(table.file, line)
                raise Refusal(
                    "cell_too_long",
                    "files.cell_too_long",
                    source=source,
                    limit=limits.CELL_CHARACTERS,
                )
    return tables


def _unfolded(table: Table) -> Table:
    """A CSV file that a spreadsheet opened into its first column, and saved that way."""
    if any(any(row[1:]) for row in table.rows):
        return table
    inner = read_delimited(
        "\n".join(" ".join(row[0].splitlines()) for row in table.rows), table.file
    )
    if not inner.rows:
        return table
    return replace(inner, name=table.name, lines=[table.lines[line - 1] for line in inner.lines])


def _drop_text_guards(table: Table) -> None:
    guarded = {cell for cell in table.rows.cells() if cell and cell[0] in "='`"}
    if bare := {cell: unguarded(cell) for cell in guarded if unguarded(cell) != cell}:
        table.rows.rewrite(bare)
