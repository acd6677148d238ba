"""Text with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from fomo_kernel.disk import limits
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.source import Source
from fomo_kernel.tables.cells import Table
from fomo_kernel.tables.rows import Rows

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
# What is left in a cell when a row was cut at the wrong mark: any but a comma in a number or prose.
_UNCUT = re.compile(r"[;\t|]|(?<!\d),(?! )|,(?![\d ])")
_IN_ONE_CELL = re.compile(r'"((?:[^"]|"")*+)"(?=;)')
_SAMPLED_CHARACTERS = 60_000
_END = "\0"  # added as a last line: if it ends up inside a cell, a quotation mark was left open


def read_delimited(text: str, file: str) -> Table:
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda mark: _clean_cells(text, mark))
    _require_within_limits(text, file, separator)
    if separator == "," and _is_saved_with_semicolons(text):
        text = "\n".join(map(_as_first_written, _lines(text)))
    if '="' in text:  # ="1,000" would be cut at its comma
        text = re.sub(f'(?<![^\r\n{re.escape(separator)}])=(?="[^"\r\n]*")', "", text)
    lines: list[int] = []
    rows = Rows(_split(text, file, separator, lines))
    return Table(file, _unwrapped(rows, separator), lines, separator=separator)


def _lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline=None)


def _is_saved_with_semicolons(text: str) -> bool:
    """A spreadsheet that expects them has each row in one cell, and pads it with empty ones."""
    sample = [line.rstrip() for line in islice(_lines(text[:_SAMPLED_CHARACTERS]), 300)]
    return 2 * sum(line.endswith(";") for line in sample) > len(sample)


def _as_first_written(line: str) -> str:
    quoted = _IN_ONE_CELL.match(line)
    whole = quoted[1].replace('""', '"') + line[quoted.end() :] if quoted else line
    return whole.rstrip().rstrip(";")


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]


def _clean_cells(text: str, separator: str) -> int:
    rows = csv.reader(_lines(text[:_SAMPLED_CHARACTERS]), delimiter=separator)
    filled = ([cell for cell in map(str.strip, row) if cell] for row in islice(rows, 300))
    return sum(not _UNCUT.search(cell) for row in filled if len(row) > 1 for cell in row)


def _require_within_limits(text: str, file: str, separator: str) -> None:
    lines = max(text.count("\n"), text.count("\r"))
    if lines > limits.ROWS + 1:
        raise limits.too_many_rows(file)
    if text.count(separator) > min(limits.CELLS, (lines + 1) * limits.COLUMNS):
        raise limits.too_many_cells(file)


def _split(text: str, file: str, separator: str, lines: list[int]) -> Iterator[list[str]]:
    """The rows that hold anything. The line on which each begins is added to `lines`."""
    reader = csv.reader(
        chain(_lines(text), [_END]), delimiter=separator, skipinitialspace=separator != " "
    )
    above: list[str] = []
    line, padded = 1, _may_be_padded(text, separator)
    spaced = text.startswith(" ", text.find(separator) + 1)
    try:
        for raw in reader:
            last_line = reader.line_num
            if last_line > line and _swallows_rows(raw, separator, len(above or raw), spaced):
                raise Refusal("open_quote", "files.open_quote", source=Source(file, line))
            row = list(map(str.strip, raw)) if padded or last_line > line else raw
            if any(row) and row[0] != _END:
                lines.append(line)
                yield (above := row)
            line = last_line + 1
    except csv.Error:
        limit = limits.CELL_CHARACTERS
        raise Refusal(
            "cell_too_long", "files.cell_too_long", source=Source(file, line), limit=limit
        ) from None


def _may_be_padded(text: str, separator: str) -> bool:
    """Stripping every cell would double the time that a tidy file takes."""
    if not text.isascii() or "\t" in text or text.endswith(" "):
        return True
    return re.search(f' (?:[\r\n"{re.escape(separator)}]|(?<=" ))', text) is not None


def _swallows_rows(row: list[str], separator: str, width: int, spaced: bool) -> bool:
    """Whether a row of several lines comes from a stray quotation mark, not a long description."""
    if row[-1].endswith(_END):
        return True
    if len(row) == width == 1:  # prose, and no table above it
        return False
    for cell in row:
        if "\n" in cell:
            # A separator before a space is prose, unless the file spaces its cells that way.
            cuts = cell.count(separator) - (0 if spaced else cell.count(separator + " "))
            closed_by_next_row = cell.endswith('"') and cell.count('"') == 1 and len(row) > width
            if cuts >= max(3, width - 1) or closed_by_next_row:
                return True
    return len(row) > width + 1 > 4 and all(row[width:])


def _unwrapped(rows: Rows, separator: str) -> Rows:
    """A spreadsheet that expects another separator saves some rows whole, inside quotes."""
    widths = {block.width for block in rows.blocks}
    lone = {cell for block in rows.blocks if block.width == 1 for cell in block.cells}
    inner = {cell: _cells(cell, separator) for cell in lone if widths != {1} and "\n" not in cell}
    whole = {cell: row for cell, row in inner.items() if len(row) > 3 and len(row) in widths}
    return Rows(row if row[1:] else whole.get(row[0], row) for row in rows) if whole else rows
