"""Between the model and the stored records, and from an older format to today's.

Fields pass by name. When the model renames or reshapes one, the difference is made up here.
Converting a long history takes longer than decoding it, so an event has the same JSON on both
sides and is decoded as the one that is wanted.
"""

from datetime import date

from msgspec import convert
from msgspec.structs import replace

from fomo_kernel.model import events
from fomo_kernel.model.session import Session
from fomo_kernel.store import records

RECORD_OF: dict[type, type] = {
    events.Trade: records.Trade,
    events.Ending: records.Ending,
    events.Split: records.Split,
    events.Conversion: records.Conversion,
    events.Transfer: records.Transfer,
    events.CashFlow: records.CashFlow,
    events.OtherTrade: records.OtherTrade,
    events.Snapshot: records.Snapshot,
}
_FIELDS_OF_EVENTS = ("added", "removed", "outdated")


class Draft(Session, frozen=True):
    """A session that is decoded only to be stored, so its events are records already."""

    added: tuple[records.Event, ...] = ()  # type: ignore[assignment]


class Remembered(records.Session, frozen=True):
    """A record that is decoded only to be used, so its events are the model's already."""

    added: tuple[events.Event, ...] = ()  # type: ignore[assignment]
    removed: tuple[events.Event, ...] = ()  # type: ignore[assignment]
    outdated: tuple[events.Event, ...] = ()  # type: ignore[assignment]


def to_record(session: Session) -> records.Session:
    stored = {name: tuple(map(_stored, getattr(session, name))) for name in _FIELDS_OF_EVENTS}
    return convert(replace(session, **stored), records.Session, from_attributes=True)


def _stored(event: events.Event | records.Event) -> object:
    kind = RECORD_OF.get(type(event))
    return convert(event, kind, from_attributes=True) if kind else event


def to_model(record: records.Session) -> Session:
    """Of one that was decoded as `Remembered`."""
    return convert(record, Session, from_attributes=True)


def upgrade(record: records.Session, version: int) -> records.Session:
    """Format 2 only added fields, so format 1 decodes as it is and lacks only what they say.

    Its events keep an empty id, which the ledger fills in once it has the whole history.
    """
    return replace(record, covered=_covered_by_new_rows(record)) if version == 1 else record


def _covered_by_new_rows(record: records.Session) -> tuple[records.Coverage, ...]:
    days: dict[str, list[date]] = {}
    for event in record.added:
        days.setdefault(event.account, []).append(event.day)
    return tuple(records.Coverage(account, min(own), max(own)) for account, own in days.items())
