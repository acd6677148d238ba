"""Where a fact came from."""

from msgspec import Struct


class Source(Struct, frozen=True, tag="source", gc=False):
    file: str  # the name alone, never the folder
    line: int


NO_SOURCE = Source("", 0)
