"""Closed trades, from a strategy's list or from the book: what a review of losses is given."""

from datetime import date
from enum import StrEnum
from typing import Self

from msgspec import Struct

from fomo_kernel.model.bars import DAY, EPOCH, HOUR
from fomo_kernel.model.message import Message
from fomo_kernel.model.source import Source


class Stamp(Struct, frozen=True, gc=False):
    clock: int  # seconds since 1970 on the file's own clock; midnight if it gives only a day
    offset: int | None = None  # of that clock, in seconds east of UTC, if the file says

    @classmethod
    def at(cls, day: date, time: str = "", offset: int | None = None) -> Self:
        """`time` is HH:MM:SS."""
        hours, minutes, seconds = map(int, (time or "0:0:0").split(":"))
        return cls((day.toordinal() - EPOCH) * DAY + hours * HOUR + minutes * 60 + seconds, offset)


class StopOrigin(StrEnum):
    PLAN = "plan"
    COLUMN = "column"
    FLAG = "flag"
    EXIT = "exit"  # known only because it was hit


class Stop(Struct, frozen=True, gc=False):
    price: float
    origin: StopOrigin


class StopDistance(Struct, frozen=True):
    """The same stop for every trade: the sum of whichever parts are given."""

    share: float = 0.0  # of the entry price
    atrs: float = 0.0
    points: float = 0.0


class RoundTrip(Struct, frozen=True, kw_only=True, gc=False):
    number: int
    symbol: str = ""
    lead: str = ""  # of several legs, the one that did most for the result
    legs: int = 1
    long: bool
    entered: Stamp
    exited: Stamp
    entry_price: float
    exit_price: float
    pnl: float  # in the history's currency
    result: float  # as a share of the money put in
    adverse: float | None = None  # the worst and the best that it showed, as shares too
    favourable: float | None = None
    stop: Stop | None = None
    chosen: bool = True  # the moment of entry was; not so for a regular plan or a transfer
    other_fills: int = 0  # adds and partial sales between the entry and the exit
    source: Source

    @property
    def side(self) -> int:
        return 1 if self.long else -1

    @property
    def outcome(self) -> float:
        """Its sign tells a win from a loss, even where a list rounds the money to nothing."""
        return self.pnl or self.result


class TradeHistory(Struct, frozen=True, kw_only=True):
    name: str
    trades: tuple[RoundTrip, ...]  # by entry time
    currency: str
    net: float
    still_open: int
    timed: bool  # fills have a time of day
    notes: tuple[Message, ...] = ()


class ScheduledEvent(Struct, frozen=True, gc=False):
    at: Stamp
    whole_day: bool
