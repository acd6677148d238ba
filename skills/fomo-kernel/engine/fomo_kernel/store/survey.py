"""Which folders under sessions/ are whole, damaged, missing, mere copies, or not ours."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from fomo_kernel.disk.writing import STAGING_PREFIX, entries, read_if_file
from fomo_kernel.model.message import Message, message
from fomo_kernel.store import sealing
from fomo_kernel.store.layout import (
    BUNDLE,
    LOG,
    MANIFEST,
    MARK,
    SESSIONS,
    is_plain_name,
    own_name,
)
from fomo_kernel.store.records import Session
from fomo_kernel.store.sealing import UNREADABLE, Damage, Reader

_HEAD_BYTES = 200
_ID_IN_HEAD = re.compile(rb'"session":\{"id":"([\w.-]+)"')


class Fault(Struct, frozen=True):
    id: str  # empty when nothing is left that names the session
    message: Message


class Folders(NamedTuple):
    """What lies under sessions/."""

    ours: list[Path]
    copies: dict[Path, str]  # as a sync tool leaves them, each with the id of its original
    foreign: list[Path]


class Survey(Struct):
    sessions: list[Session] = []  # whole, in order
    damaged: list[Path] = []
    faults: list[Fault] = []
    foreign: list[Path] = []
    copies: dict[Path, str] = {}
    spoilt: dict[str, list[str]] = {}  # by id: files that no review needs

    @property
    def warnings(self) -> list[Message]:
        return [
            *(message("store.files_spoilt", id=i, files=tuple(f)) for i, f in self.spoilt.items()),
            *(message("store.session_copy", name=p.name, id=i) for p, i in self.copies.items()),
        ]


class _Logged(Struct, frozen=True):
    session_id: str
    number: int
    kind: str


def reader(folder: Path) -> Reader:
    return lambda name: read_if_file(folder / name)


def is_marked(folder: Path) -> bool:
    """Either file is enough, so that damage to one does not make the session a stranger's."""
    return any(_head(folder / name).startswith(MARK) for name in (MANIFEST, BUNDLE))


def _head(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb", buffering=0) as file:
        return file.read(_HEAD_BYTES)


def logged_numbers(root: Path) -> dict[str, int]:
    """The log is never a source. It is only a witness that a session was once here."""
    # Once another program has the usual name, our lines under it are out of date.
    log = read_if_file(root / own_name(LOG))
    log = read_if_file(root / LOG) if log is None else log
    numbers = {}
    for line in (log or b"").splitlines():
        with suppress(*UNREADABLE):
            entry = msgspec.json.decode(line, type=_Logged)
            if line.startswith(MARK) and entry.kind != "lost" and is_plain_name(entry.session_id):
                numbers[entry.session_id] = entry.number
    return numbers


def sort_folders(root: Path, logged: Collection[str]) -> Folders:
    found = Folders([], {}, [])
    for path in entries(root / SESSIONS):
        if path.name.startswith(STAGING_PREFIX):
            continue
        if path.name in logged:
            found.ours.append(path)
        elif not is_marked(path):
            found.foreign.append(path)
        elif (original := _original_id(path, logged)) != path.name:
            found.copies[path] = original
        else:
            (found.ours if is_plain_name(path.name) else found.foreign).append(path)
    return found


def _original_id(folder: Path, logged: Collection[str]) -> str:
    """As its bundle says. A copy whose bundle has not arrived is known by how its name begins."""
    if said := _ID_IN_HEAD.search(_head(folder / BUNDLE)):
        return said[1].decode()
    return next((i for i in logged if re.match(rf"{re.escape(i)}[\W_]", folder.name)), folder.name)


def survey(root: Path, kind: type[Session] = Session, *, every_file: bool = False) -> Survey:
    """Bundles are always checked; the cards of older sessions only with `every_file`."""
    # The log first: a writer adds to it only after its session is in place.
    logged = logged_numbers(root)
    ours, copies, foreign = sort_folders(root, logged)
    found = Survey(foreign=foreign, copies=copies)
    latest = next(reversed(logged), None)
    for folder in ours:
        _examine(found, folder, kind, every_file or folder.name == latest)
    found.sessions.sort(key=lambda session: session.number)
    present = {folder.name for folder in ours}
    for missing in (session_id for session_id in logged if session_id not in present):
        found.faults.append(Fault(missing, message("store.session_missing", id=missing)))
    found.faults = found.faults or _sequence_faults(found.sessions)
    return found


def damage_message(session_id: str, damage: Damage) -> Message:
    return message("store.session_damaged", id=session_id, file=damage.file)


def _examine(found: Survey, folder: Path, kind: type[Session], every_file: bool) -> None:
    read = reader(folder)
    try:
        if every_file:
            files, spoilt = sealing.read_intact(folder.name, read)
        else:
            manifest = sealing.read_manifest(folder.name, read)
            files, spoilt = {BUNDLE: sealing.read_checked(manifest, BUNDLE, read)}, []
        found.sessions.append(sealing.decode_bundle(folder.name, files[BUNDLE], kind))
        if spoilt:
            found.spoilt[folder.name] = spoilt
    except Damage as damage:
        found.damaged.append(folder)
        found.faults.append(Fault(folder.name, damage_message(folder.name, damage)))


def _sequence_faults(sessions: list[Session]) -> list[Fault]:
    faults = []
    places = [(0, ""), *((session.number, session.id) for session in sessions)]
    for (before, other), (number, name) in pairwise(places):
        if number == before:
            faults.append(Fault(name, message("store.session_twice", id=name, other=other)))
        elif number > before + 1:
            faults.append(Fault("", message("store.session_gap", number=before + 1, next=name)))
    return faults
