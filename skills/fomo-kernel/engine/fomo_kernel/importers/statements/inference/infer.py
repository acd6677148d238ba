"""Read a file of unknown layout, or ask."""

from collections.abc import Sequence

from fomo_kernel.importers.statements.assemble import Reading, read_bindings
from fomo_kernel.importers.statements.inference.doubts import doubt_about, note_long_and_short
from fomo_kernel.importers.statements.inference.guess import Guess, guess
from fomo_kernel.importers.statements.layout import Field
from fomo_kernel.importers.statements.mapping.draft import (
    leaving_open,
    needs_mapping,
    unknown_currency,
    unknown_unit,
)
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.sheet import ReadOptions
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Trade
from fomo_kernel.model.message import Message, message
from fomo_kernel.tables.headers import Section

_MOST_TABLES = 40


def infer(sections: Sequence[Section], options: ReadOptions) -> Reading:
    largest = sorted(sections, key=lambda section: -len(section.rows))[:_MOST_TABLES]
    guesses = [guess(section, options, {}, {}) for section in largest]
    whole = [each for each in guesses if not each.missing and has_sides(each)]
    # A cash table may repeat as sentences what another table has in columns.
    whole = [each for each in whole if not each.binding.extracts] or whole
    if not whole:
        require_whole(min(guesses, key=lambda each: len(each.missing)))
    tried = [(each, read_bindings([each.binding], options)) for each in whole]
    trading = [pair for pair in tried if _has_trades(pair[1])] or tried[:1]
    first = trading[0][0]
    if any(each.binding.section.names != first.binding.section.names for each, _ in trading):
        raise needs_mapping(first.binding, message("import.doubts.several_tables"))
    if first.currency_unknown:
        raise unknown_currency(first.binding, None)
    together = Outcome(first.binding.section.table.file)
    for each, outcome in trading:
        if not outcome.unknown_words and (doubt := doubt_about(each.binding, outcome)):
            raise needs_mapping(each.binding, doubt)
        if outcome.unit_unknown:
            raise unknown_unit(each.binding, outcome.unit_unknown, None)
        together.add(outcome)
    note_long_and_short(together)
    return Reading([each.binding for each, _ in trading], together, tuple(first.assumed.values()))


def has_sides(guessed: Guess) -> bool:
    told = {Field.ACTION, Field.BUY_QUANTITY, Field.SELL_QUANTITY} & guessed.binding.columns.keys()
    return bool(told) or guessed.binding.layout.every_row is not None


def require_whole(guessed: Guess) -> None:
    if guessed.missing:
        fields = tuple(message(f"import.fields.{field}") for field in guessed.missing)
        is_list = Field.DATE in guessed.missing and not has_sides(guessed)
        doubt = message(f"import.doubts.{'undated' if is_list else 'missing'}", fields=fields)
        raise _incomplete(guessed, doubt)
    if not has_sides(guessed):
        raise _incomplete(guessed, message("import.doubts.no_side"))


def _incomplete(guessed: Guess, doubt: Message) -> Refusal:
    """Everything that is open is asked at once."""
    missing = guessed.missing if has_sides(guessed) else (*guessed.missing, Field.ACTION)
    refusal = needs_mapping(guessed.binding, doubt, missing, ask_order=guessed.date_order_unknown)
    return leaving_open("currency", refusal) if guessed.currency_unknown else refusal


def _has_trades(outcome: Outcome) -> bool:
    found = any(isinstance(event, Trade) for _, event in outcome.events)
    return found or bool(outcome.unknown_words or outcome.unreadable)
