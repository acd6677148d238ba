"""Excel and OpenDocument workbooks.

The library is native code that a damaged file can crash, so it runs in a process of its own.
"""

import io
import re
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import msgspec

from fomo_kernel.disk import limits
from fomo_kernel.disk.limits import too_large
from fomo_kernel.model.errors import Refusal
from fomo_kernel.tables.cells import Table
from fomo_kernel.tables.rows import Rows

_WORKER = Path(__file__).with_name("workbook_worker.py")
_PATIENCE_SECONDS = 100
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(data: bytes, file: str) -> list[Table]:
    if data.startswith(b"PK"):
        _inspect_archive(data, file)
    elif _ENCRYPTED in data:
        raise Refusal("password_protected", "files.password_protected", file=file)
    command = [sys.executable, "-P", str(_WORKER)]  # -P: numbers.py here would hide Python's own
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=_PATIENCE_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise Refusal("damaged_file", "files.damaged_file", file=file) from None
    sheets = msgspec.msgpack.decode(done.stdout, type=list[tuple[str, list[list[str]], list[int]]])
    return [Table(file, Rows(rows), lines, name) for name, rows, lines in sheets]


def _inspect_archive(data: bytes, file: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if not any(
                m.filename.startswith("xl/") or m.filename == "content.xml" for m in members
            ):
                raise Refusal("archive", "files.archive", file=file)
            if sum(member.file_size for member in members) > limits.FILE_BYTES:
                raise too_large(file, limits.FILE_BYTES)
            for member in members:
                if member.filename.startswith("xl/worksheets/"):
                    with archive.open(member) as sheet:
                        _require_modest_extent(sheet.read(4_096), file)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Refusal("damaged_file", "files.damaged_file", file=file) from None


def _require_modest_extent(sheet_start: bytes, file: str) -> None:
    """One cell in the far corner makes a tiny file into billions of empty cells."""
    if extent := _EXTENT.search(sheet_start):
        letters, rows = extent[1], int(extent[2])
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        if rows * columns > limits.CELLS:
            raise limits.too_many_cells(file)
