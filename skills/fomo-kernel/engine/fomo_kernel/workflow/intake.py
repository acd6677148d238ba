"""What a review is about: the files handed over, read and joined to what is remembered."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.disk.exports import Exports
from fomo_kernel.importers.statements.exports import read_exports
from fomo_kernel.importers.statements.sheet import ReadOptions
from fomo_kernel.ledger.accounts import may_be_one
from fomo_kernel.ledger.amend import amended
from fomo_kernel.ledger.merge import Update, absorb
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import (
    CashFlow,
    Event,
    OtherAsset,
    OtherTrade,
    Split,
    Trade,
    events_of,
)
from fomo_kernel.model.message import Message, some_of
from fomo_kernel.model.session import Coverage
from fomo_kernel.model.statement import ColumnMapping, Statement
from fomo_kernel.workflow.listed_holdings import under_traded_symbols
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.settings import Settings

_LONG_BEFORE = timedelta(days=31)


class Intake(Struct, frozen=True):
    update: Update
    notes: tuple[Message, ...]


def take_in(
    memory: Memory,
    statements: Sequence[Statement],
    settings: Settings,
    answers: Mapping[str, str] | None = None,
) -> Intake:
    """`answers` are to the ledger's questions, by id."""
    until_as_of = [
        replace(statement, events=tuple([e for e in statement.events if e.day <= settings.as_of]))
        for statement in under_traded_symbols(statements, memory.history.events)
    ]
    update = absorb(memory.history, until_as_of, answers)
    events = amended(update.events, memory.corrections, memory.held_as(update.former))
    update = replace(update, events=events, new=amended(update.new, memory.corrections))
    is_alone = len(statements) == 1 and not memory.history.events
    notes = [note for each in statements for note in (each.all_notes if is_alone else each.notes)]
    return Intake(update, (*update.notes, *notes))


def accounts_exported(
    intake: Intake, exports: Sequence[Statement], memory: Memory
) -> frozenset[str] | None:
    """None without an export of the user's own. One with no rows counts too.

    An old one does not: it has nothing new from under the rule, and ends before a known trade.
    """
    update = intake.update
    if len(exports) <= update.left_out:
        return None
    if not memory.commitments:
        return frozenset(span.account for span in update.covered)
    since, removed = memory.commitments[-1].since, {event.id for event in update.removed}
    known = (fill for fill in events_of(Trade, memory.recorded) if fill.id not in removed)
    latest = {fill.account: fill.day for fill in known}
    with_news = {event.account for event in update.new if event.day > since}
    with_older = {event.account for event in update.new}

    def is_current(span: Coverage) -> bool:
        is_history = span.account in with_older and since - (span.last or since) > _LONG_BEFORE
        rivals = (
            day for name, day in latest.items() if is_history or may_be_one(name, span.account)
        )
        return span.account in with_news or all(day <= (span.last or day) for day in rivals)

    current = frozenset(span.account for span in update.covered if is_current(span))
    return current if current or not update.covered else None


def require_something_held(
    events: Sequence[Event], statements: Sequence[Statement], settings: Settings
) -> None:
    def is_holding(event: Event) -> bool:
        return not isinstance(event, CashFlow | OtherTrade | Split)

    if any(map(is_holding, events)):
        return
    files = some_of([statement.name for statement in statements])
    if any(is_holding(event) for statement in statements for event in statement.events):
        raise Refusal(
            "nothing_by_then", "workflow.nothing_by_then", files=files, day=str(settings.as_of)
        )
    if any(trade.asset is not OtherAsset.CURRENCY for trade in events_of(OtherTrade, events)):
        raise Refusal("no_trades", "workflow.only_other_trades", files=files)
    raise Refusal("no_trades", "workflow.no_trades", files=files)


def read_statements(
    paths: Sequence[Path],
    settings: Settings,
    mappings: Sequence[ColumnMapping] = (),
    *,
    returning: bool = False,
) -> list[Statement]:
    exports = Exports(paths, settings.other_files)
    options = ReadOptions(
        today=settings.today,
        mapping=settings.mapping,
        saved_mappings=tuple(mappings),
        date_order=settings.date_order,
        decimal=settings.decimal,
        encoding=settings.encoding,
        skip_unreadable=settings.skip_unreadable,
        may_be_empty=returning or len(exports.found) > 1,
        point_values=settings.point_values,
    )
    return read_exports(exports, options)
