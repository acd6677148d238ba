"""Read a file as a mapping says. What the mapping leaves out is inferred."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from fomo_kernel.importers.statements.assemble import Reading, read_bindings
from fomo_kernel.importers.statements.column_names import named_like
from fomo_kernel.importers.statements.inference.doubts import doubt_beyond_proof
from fomo_kernel.importers.statements.inference.guess import guess
from fomo_kernel.importers.statements.inference.infer import require_whole
from fomo_kernel.importers.statements.layout import MAPPED, Columns, Field, Layout, Meaning
from fomo_kernel.importers.statements.mapping.draft import unknown_currency, unknown_unit
from fomo_kernel.importers.statements.mapping.masking import masked_header
from fomo_kernel.importers.statements.recognise import Binding
from fomo_kernel.importers.statements.sheet import ReadOptions
from fomo_kernel.model.message import message
from fomo_kernel.model.statement import ColumnMapping
from fomo_kernel.tables.headers import Section
from fomo_kernel.tables.spelling import header_key
from fomo_kernel.tables.structured.load import read_document, validate

_ONLY_FOR_PROOF = (Field.BALANCE, Field.HELD, Field.RESULT, Field.BUY_AMOUNT, Field.SELL_AMOUNT)
_AS_GIVEN = ("currency", "market", "date_order", "decimal", "lot_size", "price_per")


def load_mapping(path: Path) -> ColumnMapping:
    document = read_document(path)
    validate(document, "mapping", path.name)
    assert isinstance(document, dict)
    return document


def column_names(mapping: ColumnMapping) -> list[str]:
    named = (name for wanted in mapping.get("columns", {}).values() for name in _listed(wanted))
    return [name for name in named if isinstance(name, str)]


def has_header_of(mapping: ColumnMapping, section: Section) -> bool:
    """A draft has the header as it was shown, perhaps with parts masked."""
    names = [header_key(name) for name in mapping.get("header", ())]
    return names in (section.names, list(map(header_key, masked_header(section.header))))


def sections_for(mapping: ColumnMapping, sections: Sequence[Section]) -> list[Section]:
    """Those with the mapping's own header, or else the largest with all the columns it names."""
    fitting = [section for section in sections if _columns(mapping, section) is not None]
    same = [section for section in fitting if has_header_of(mapping, section)]
    if same or not fitting or ("header" in mapping and len(column_names(mapping)) < 3):
        return same
    largest = max(fitting, key=lambda section: len(section.rows))
    return [section for section in fitting if section.names == largest.names]


def with_actions(mapping: ColumnMapping, binding: Binding) -> Binding:
    layout = replace(
        binding.layout,
        actions={**binding.layout.actions, **_actions(mapping)},
        symbols=_symbols(mapping),
    )
    return replace(binding, layout=layout)


def read_mapped(
    mapping: ColumnMapping, sections: Sequence[Section], options: ReadOptions
) -> Reading:
    guesses = []
    for section in sections:
        columns = _keeping_checks(_columns(mapping, section) or {}, section)
        guessed = guess(section, options, columns, _actions(mapping))
        binding = replace(guessed.binding, layout=_layout(mapping, guessed.binding.layout))
        unknown = guessed.date_order_unknown and not binding.layout.date_order
        guesses.append(replace(guessed, binding=binding, date_order_unknown=unknown))
        require_whole(guesses[-1])
        if guessed.currency_unknown and mapping.get("currency", "") is None:
            raise unknown_currency(binding, mapping)
    bindings = [each.binding for each in guesses]
    notes = tuple(note for key, note in guesses[0].assumed.items() if not mapping.get(key))
    saved = {**mapping, "header": sections[0].header}
    outcome = read_bindings(bindings, options)
    if outcome.unit_unknown:
        raise unknown_unit(bindings[0], outcome.unit_unknown, mapping)
    if len(bindings) == 1 and (doubt := doubt_beyond_proof(bindings[0], outcome)):
        notes += (message("import.notes.despite_mapping", file=outcome.file, doubt=doubt),)
    return Reading(bindings, outcome, notes, saved)


def _listed(wanted: str | int | list[str | int] | None) -> list[str | int]:
    return [] if wanted is None else wanted if isinstance(wanted, list) else [wanted]


def _columns(mapping: ColumnMapping, section: Section) -> Columns | None:
    """None if the section lacks one of them. Numbers hold only for their own header."""
    if "columns" not in mapping:
        return None
    moved = "header" in mapping and not has_header_of(mapping, section)
    columns = {}
    for field, wanted in mapping["columns"].items():
        places = []
        for name in _listed(wanted):
            at = _place(section, name) if isinstance(name, str) or not moved else None
            if at is None:
                return None
            places.append(at)
        columns[Field(field)] = tuple(places)
    return columns


def _place(section: Section, name: str | int) -> int | None:
    if not isinstance(name, str):
        return int(name) - 1 if name <= len(section.header) else None
    return section.header.index(name) if name in section.header else section.find(name)


def _actions(mapping: ColumnMapping) -> dict[str, Meaning]:
    return {word: Meaning(said) for word, said in mapping.get("actions", {}).items() if said}


def _symbols(mapping: ColumnMapping) -> dict[str, str]:
    return {code: meant for code, meant in mapping.get("symbols", {}).items() if meant}


def _keeping_checks(columns: Columns, section: Section) -> Columns:
    """A mapping may say that there is no amount or balance. The proof uses them anyway."""
    kept = {field: at for field, at in columns.items() if at or field not in _ONLY_FOR_PROOF}
    taken = {at for places in columns.values() for at in places}
    left_out = (field for field in (Field.AMOUNT, Field.GROSS) if columns.get(field) == ())
    free = [at for field in left_out for at in named_like(field, section.header) if at not in taken]
    if free and not columns.get(Field.AMOUNT):
        kept[Field.UNREAD_AMOUNT] = (free[0],)
    return kept


def _layout(mapping: ColumnMapping, guessed: Layout) -> Layout:
    layout = replace(
        guessed,
        id=MAPPED,
        symbols=_symbols(mapping),
        **{key: mapping[key] for key in _AS_GIVEN if mapping.get(key)},
    )
    per = layout.price_per and int(layout.price_per)  # JSON's 1000.0 is an integer too
    layout = replace(layout, lot_size=int(layout.lot_size), price_per=per)
    if mapping.get("side_from") == "all_buys":
        return replace(layout, every_row=Meaning.BUY)
    if "side_from" in mapping:
        return replace(layout, every_row=Meaning.TRADE, side_from=mapping["side_from"])
    return layout
