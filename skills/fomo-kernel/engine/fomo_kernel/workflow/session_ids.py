"""A session's id follows from its content, and says which root holds it."""

from datetime import date
from hashlib import sha256
from pathlib import Path

from fomo_kernel.store.root import demo_root

_TEST_DRIVE = "demo-"


def session_id(as_of: date, content: bytes, test_drive: bool = False) -> str:
    return f"{_TEST_DRIVE if test_drive else ''}{as_of}-{sha256(content).hexdigest()[:10]}"


def is_test_drive(session: str) -> bool:
    return session.startswith(_TEST_DRIVE)


def root_of(session: str, root: Path) -> Path:
    return demo_root() if is_test_drive(session) else root
