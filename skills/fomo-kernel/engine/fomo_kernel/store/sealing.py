"""The stored form of one session: its bundle, and the manifest of hashes that seals it."""

from collections.abc import Callable, Mapping
from functools import cache
from hashlib import sha256
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from fomo_kernel.model.errors import Refusal
from fomo_kernel.store.conversion import upgrade
from fomo_kernel.store.layout import BUNDLE, MANIFEST, WRITER, is_plain_name
from fomo_kernel.store.records import FORMAT, Session

Reader = Callable[[str], bytes | None]  # a session's file by name; None if it is not there
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_Decoded = TypeVar("_Decoded", bound=Session)


class Damage(Exception):
    """One file of a session is missing, or is not what was written."""

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.file = file


class Manifest(Struct, frozen=True):
    written_by: str
    schema_version: int
    number: int
    language: str
    sha256: dict[str, str]


class _Bundle(Struct, Generic[_Decoded], frozen=True):
    written_by: str
    schema_version: int
    session: _Decoded


class _Versioned(Struct, frozen=True):
    schema_version: int


def seal(session: Session, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Every file of the session's folder."""
    sealed = {BUNDLE: msgspec.json.encode(_Bundle(WRITER, FORMAT, session)), **files}
    return sealed | {MANIFEST: manifest_for(session, sealed)}


def manifest_for(session: Session, files: Mapping[str, bytes]) -> bytes:
    hashes = {name: sha256(files[name]).hexdigest() for name in sorted(files)}
    return msgspec.json.encode(Manifest(WRITER, FORMAT, session.number, session.language, hashes))


def read_manifest(session_id: str, read: Reader) -> Manifest:
    data = read(MANIFEST) or b""
    try:
        _refuse_newer(session_id, msgspec.json.decode(data, type=_Versioned).schema_version)
        manifest = msgspec.json.decode(data, type=Manifest)
    except UNREADABLE:
        raise Damage(MANIFEST) from None
    if BUNDLE not in manifest.sha256 or not all(map(is_plain_name, manifest.sha256)):
        raise Damage(MANIFEST)
    return manifest


def read_checked(manifest: Manifest, name: str, read: Reader) -> bytes:
    data = read(name) if name in manifest.sha256 else None
    if data is None or sha256(data).hexdigest() != manifest.sha256[name]:
        raise Damage(name)
    return data


def decode_bundle(session_id: str, data: bytes, kind: type[Session] = Session) -> Session:
    try:
        try:
            bundle: _Bundle[Session] = msgspec.json.decode(data, type=_bundle_of(kind))
        except msgspec.ValidationError:
            _refuse_newer(session_id, msgspec.json.decode(data, type=_Versioned).schema_version)
            raise
    except UNREADABLE:
        raise Damage(BUNDLE) from None
    _refuse_newer(session_id, bundle.schema_version)
    if bundle.session.id != session_id or bundle.session.number < 1:
        raise Damage(BUNDLE)
    return upgrade(bundle.session, bundle.schema_version)


@cache
def _bundle_of(kind: type[Session]) -> Any:
    return _Bundle[kind]  # type: ignore[valid-type]


def read_intact(session_id: str, read: Reader) -> tuple[dict[str, bytes], list[str]]:
    """The files that match their hash, and the names of the rest. Only the bundle is vital."""
    manifest = read_manifest(session_id, read)
    files, spoilt = {BUNDLE: read_checked(manifest, BUNDLE, read)}, []
    for name in sorted(manifest.sha256.keys() - {BUNDLE}):
        try:
            files[name] = read_checked(manifest, name, read)
        except Damage:
            spoilt.append(name)
    return files | {MANIFEST: read(MANIFEST) or b""}, spoilt


def _refuse_newer(session_id: str, version: int) -> None:
    if version > FORMAT:
        raise Refusal(
            "newer_format", "store.newer_format", id=session_id, found=version, known=FORMAT
        )
