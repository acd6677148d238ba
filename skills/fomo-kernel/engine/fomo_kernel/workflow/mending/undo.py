"""Taking back the last session that still stands."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.diagnoses.questions import SKIP
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Ending, Event, Trade
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.rule import Rule
from fomo_kernel.model.session import Session
from fomo_kernel.workflow.memory import Memory, add_session, recall
from fomo_kernel.workflow.settings import Settings


class Undoing(Struct, frozen=True):
    session: Session
    done: bool
    changes: tuple[Message, ...]
    rules: tuple[Rule | None, Rule | None]  # the standing rule with the session, and without it
    notes: tuple[Message, ...] = ()


def undo(settings: Settings, confirm: bool, session_id: str | None = None) -> Undoing:
    """Given the id from a dry run, it takes back only that session, however often it runs."""
    memory = recall(settings.root)
    for at, later in enumerate(memory.committed):
        if session_id and later.undoes == session_id:
            return _undoing(Memory(memory.committed[:at]), done=True)
    if not memory.sessions:
        raise Refusal("nothing_to_undo", "mending.nothing_to_undo", root=str(settings.root))
    last = memory.sessions[-1]
    if session_id not in (None, last.id):
        raise Refusal("not_last_session", "mending.not_last", id=str(session_id), last=last.id)
    notes = add_session(memory, settings, "undo", undoes=last.id).notes if confirm else ()
    return _undoing(memory, confirm, notes)


def _undoing(memory: Memory, done: bool, notes: tuple[Message, ...] = ()) -> Undoing:
    session, without = memory.sessions[-1], Memory(memory.sessions[:-1])
    changes = (*_rows_changed(memory.events, without.events), *_words_lost(session))
    return Undoing(session, done, changes, (memory.rule, without.rule), notes)


def _rows_changed(now: Sequence[Event], then: Sequence[Event]) -> Iterator[Message]:
    present, earlier = _fills(now), _fills(then)
    both = present.keys() & earlier.keys()
    groups = {
        "fills_go": [fill for name, fill in present.items() if name not in both],
        "fills_return": [fill for name, fill in earlier.items() if name not in both],
        "fills_revert": [f for name, f in earlier.items() if name in both and present[name] != f],
    }
    for key, fills in groups.items():
        if fills:
            symbols = some_of(list(dict.fromkeys(fill.symbol for fill in fills)))
            yield message(f"mending.undo.{key}", count=len(fills), symbols=symbols)
    others = {event.id for event in now} - {event.id for event in then} - {*present, ""}
    if others:
        yield message("mending.undo.other_rows", count=len(others))


def _fills(events: Sequence[Event]) -> dict[str, Trade | Ending]:
    """A statement's closing price is no part of the fill that carries it."""
    return {
        event.id: replace(event, closing_price=None) if isinstance(event, Trade) else event
        for event in events
        if isinstance(event, Trade | Ending)
    }


def _words_lost(session: Session) -> Iterator[Message]:
    if answers := sum(reply.answer.choice != SKIP for reply in session.replies):
        yield message("mending.undo.answers", count=answers)
    if session.theses:
        symbols = some_of([thesis.symbol for thesis in session.theses])
        yield message("mending.undo.theses", symbols=symbols)
    if session.kind == "correction" and session.held:
        yield message("mending.undo.held", symbol=session.held[0].symbol)
    if session.journal and session.journal.rules:
        yield message("mending.undo.journal_rules", count=len(session.journal.rules))
