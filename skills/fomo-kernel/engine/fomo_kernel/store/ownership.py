"""Whose lines a file under a projection's name holds."""

from pathlib import Path

import msgspec
from msgspec import Raw

from fomo_kernel.store.layout import MARK
from fomo_kernel.store.sealing import UNREADABLE


def is_json(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=Raw)
    except UNREADABLE:
        return False
    return True


def foreign_part(data: bytes) -> bytes:
    """The lines that we did not write. The last of ours may have been cut short."""
    *lines, unfinished = data.split(b"\n")
    foreign = [line + b"\n" for line in lines if not (line.startswith(MARK) and is_json(line))]
    cut_short = MARK.startswith(unfinished[: len(MARK)])
    return b"".join(foreign) + (b"" if cut_short else unfinished)


def holds_records(data: bytes) -> bool:
    """Another program's data, as opposed to bytes that no program can be reading."""
    return is_json(data) or any(map(is_json, data.splitlines()))


def is_regular(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()
