"""One file for each symbol that was asked about, replaced whole since splits restate it."""

from contextlib import suppress
from datetime import date
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

import msgspec
import numpy as np
from msgspec.structs import replace

from fomo_kernel.disk.writing import DEVICE_NAME, replace_file
from fomo_kernel.market.feeds.quotes import FIELDS, Quotes, quotes_from
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.market import Floats, Ints

_LONGEST_NAME = 200


class Failure(StrEnum):
    UNKNOWN = "unknown"  # a typo, a renamed ticker and an old delisting look alike
    DELISTED = "delisted"  # Yahoo knows it, or once did, and has no bars
    RATE_LIMITED = "rate_limited"
    UNREACHABLE = "unreachable"
    BAD_REPLY = "bad_reply"
    OUT_OF_TIME = "out_of_time"


class CachedPrices(msgspec.Struct, frozen=True):
    listing: str
    currency: str
    table: bytes  # little-endian doubles: for each bar, its day's ordinal and then FIELDS

    @property
    def _rows(self) -> Floats:
        return np.frombuffer(self.table, "<f8").reshape(-1, 1 + len(FIELDS))

    @property
    def days(self) -> Ints:
        return self._rows[:, 0].astype(np.int64)

    def quotes(self, start: date) -> Quotes | None:
        figures = self._rows[:, 1:]
        quotes = quotes_from(self.listing, self.days, figures, self.currency, lists_splits=True)
        return quotes and replace(quotes, asked_from=start.toordinal())


class Cached(msgspec.Struct, frozen=True):
    asked: date
    start: date
    history: CachedPrices | None = None
    failure: Failure | None = None  # Yahoo's own answer; a network fault is never stored
    profile: Instrument | None = None


class PriceCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_writable = True

    def read(self, symbol: str) -> Cached | None:
        """A damaged file is as good as none: it will be fetched again."""
        with suppress(OSError, ValueError, msgspec.DecodeError):
            entry = msgspec.msgpack.decode(self._path(symbol).read_bytes(), type=Cached)
            if entry.history is None or len(entry.history.table) % (8 * (1 + len(FIELDS))) == 0:
                return entry
        return None

    def write(self, symbol: str, entry: Cached) -> None:
        """A review goes on where the cache cannot be written."""
        try:
            replace_file(self._path(symbol), msgspec.msgpack.encode(entry))
        except OSError:
            self.is_writable = False

    def _path(self, symbol: str) -> Path:
        name = quote(symbol, safe="^=", errors="replace")[:_LONGEST_NAME]
        if DEVICE_NAME.fullmatch(name.partition(".")[0]):  # PRN and CON are tickers too
            name = f"_{name}"
        return self.folder / f"{name}.msgpack"
