"""One statement, read by the user's mapping, by its broker's layout, or by inference."""

from collections.abc import Sequence
from pathlib import Path

from fomo_kernel.files.table import read_tables
from fomo_kernel.importers.layout import Layout
from fomo_kernel.importers.options import ReadOptions
from fomo_kernel.importers.recognise import known_layouts, recognise
from fomo_kernel.importers.sections import find_sections
from fomo_kernel.importers.statements import finish, read_bindings
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.statement import Statement

__all__ = ["ReadOptions", "read_statement"]


def read_statement(
    path: Path, options: ReadOptions, layouts: Sequence[Layout] | None = None
) -> Statement:
    tables = read_tables(path, options.encoding)
    sections = [section for table in tables for section in find_sections(table)]
    bindings = recognise(sections, known_layouts() if layouts is None else layouts)
    if not bindings:
        raise Refusal("import.no_table", file=path.name)
    outcome = read_bindings(bindings, options)
    if outcome.unknown_words:
        raise Refusal("import.no_table", file=path.name)
    return finish(tables, bindings, outcome, options)
