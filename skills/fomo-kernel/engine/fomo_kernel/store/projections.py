"""What the summary files hold. Each is a function of the sessions alone."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from fomo_kernel.model.session import SCHEMA_VERSION, Session
from fomo_kernel.store.layout import LOG, MARK, own_name

LAST_STATE = "last_state.json"
_ENCODER = msgspec.json.Encoder()


def _lines(session: Session, records: Iterable[object], **labels: object) -> bytes:
    """One line a record: the mark, the session and the labels, then the record's own fields."""
    body = _ENCODER.encode_lines(records)
    opening = MARK + _ENCODER.encode({"session_id": session.id, **labels})[1:-1] + b","
    return opening + body[1:].replace(b"\n{", b"\n" + opening) if body else b""


def _summary(session: Session) -> dict[str, object]:
    checked = session.reconciliation
    return {
        "number": session.number,
        "kind": session.kind,
        "as_of": session.as_of,
        "route": session.route,
        "focus": session.focus,
        "rule": session.rule and session.rule.id,
        "verdict": checked and checked.check.verdict,
        "added": len(session.added),
        "removed": len(session.removed),
    }


def _log(session: Session) -> bytes:
    return _lines(session, [_summary(session)])


def _theses(session: Session) -> bytes:
    return _lines(session, session.theses)


def _rules(session: Session) -> bytes:
    records = {
        "checked": session.reconciliation,
        "chosen": session.rule,
        "journal": session.journal,
    }
    return b"".join(
        _lines(session, [record], as_of=session.as_of, event=event)
        for event, record in records.items()
        if record
    )


def _problems(session: Session) -> bytes:
    return _lines(session, session.flagged, as_of=session.as_of)


def _ledger(session: Session) -> bytes:
    removed = _lines(session, session.removed, entry="removed")
    return removed + _lines(session, session.added, entry="added")


def _revisit(session: Session) -> bytes:
    return _lines(session, session.follow_ups)


def _last_state(sessions: Sequence[Session]) -> bytes:
    review = next((s for s in reversed(sessions) if s.kind == "review"), None)
    state = {
        "schema_version": SCHEMA_VERSION,
        "sessions": len(sessions),
        "last_review": review and {"session_id": review.id, **_summary(review)},
        "standing_rule": next((s.rule for s in reversed(sessions) if s.rule), None),
    }
    return MARK + _ENCODER.encode(state)[1:] + b"\n"


_BY_SESSION: dict[str, Callable[[Session], bytes]] = {
    LOG: _log,
    "theses.jsonl": _theses,
    "rules.jsonl": _rules,
    "problems.jsonl": _problems,
    "ledger.jsonl": _ledger,
    "revisit.jsonl": _revisit,
}
NAMES = (*_BY_SESSION, LAST_STATE)
ALL_NAMES = (*NAMES, *map(own_name, NAMES))


def project(name: str, sessions: Sequence[Session]) -> bytes:
    if name == LAST_STATE:
        return _last_state(sessions)
    return b"".join(map(_BY_SESSION[name], sessions))
