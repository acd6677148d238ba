"""Reading committed sessions. Nothing is returned that has not passed its hash."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fomo_kernel.disk.writing import entries
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.session import Session
from fomo_kernel.store import sealing
from fomo_kernel.store.conversion import Remembered, to_model
from fomo_kernel.store.layout import BUNDLE, SESSIONS, is_plain_name, session_path
from fomo_kernel.store.sealing import Damage, Manifest, Reader
from fomo_kernel.store.survey import Fault, Survey, damage_message, is_marked, reader, survey

_MOST_NAMED = 5


def read_sessions(root: Path) -> list[Session]:
    return [to_model(record) for record in require_undamaged(survey(root, Remembered)).sessions]


def require_undamaged(found: Survey) -> Survey:
    if found.faults:
        raise _refusal(found.faults)
    return found


def session_folder(root: Path, session_id: str) -> Path | None:
    """None unless a session of ours is committed under that id."""
    folder = session_path(root, session_id)
    return folder if is_marked(folder) else None


def read_file(root: Path, session_id: str, name: str) -> bytes:
    with _opened(root, session_id) as (manifest, read):
        if name not in manifest.sha256:
            raise Refusal("not_in_session", "store.not_in_session", id=session_id, file=name)
        return sealing.read_checked(manifest, name, read)


def read_session(root: Path, session_id: str) -> Session:
    bundle = read_file(root, session_id, BUNDLE)
    return to_model(sealing.decode_bundle(session_id, bundle, Remembered))


def intact_files(root: Path, session_id: str) -> dict[str, bytes]:
    """Beside the bundle."""
    files = {}
    with _opened(root, session_id) as (manifest, read):
        for name in sorted(manifest.sha256.keys() - {BUNDLE}):
            with suppress(Damage):
                files[name] = sealing.read_checked(manifest, name, read)
    return files


@contextmanager
def _opened(root: Path, session_id: str) -> Iterator[tuple[Manifest, Reader]]:
    if (folder := session_folder(root, session_id)) is None:
        raise Refusal("unknown_session", "store.unknown_session", id=session_id)
    try:
        yield sealing.read_manifest(session_id, reader(folder)), reader(folder)
    except Damage as damage:
        raise _refusal([Fault(session_id, damage_message(session_id, damage))]) from None


def last_language(root: Path) -> str | None:
    """Asked before every command, also those that mend a memory, so it never fails."""
    languages: dict[int, str] = {}
    with suppress(OSError):
        for folder in entries(root / SESSIONS):
            with suppress(OSError, Damage, Refusal):
                if is_plain_name(folder.name):
                    manifest = sealing.read_manifest(folder.name, reader(folder))
                    languages[manifest.number] = manifest.language
    return languages[max(languages)] if languages else None


def _refusal(faults: list[Fault]) -> Refusal:
    named = tuple(fault.message for fault in faults[:_MOST_NAMED])
    ids = [fault.id for fault in faults if fault.id]
    return Refusal("damaged_session", "store.damaged_session", faults=named).with_details(
        sessions=ids
    )
