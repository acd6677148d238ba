"""Why a position is held, and how an exit turned out."""

from datetime import date
from typing import Literal

from msgspec import Struct


class Thesis(Struct, frozen=True, omit_defaults=True):
    id: str
    symbol: str
    day: date
    author: Literal["user", "agent"]  # the user's words, or the agent's guess
    why: str = ""
    wrong_if: str = ""
    horizon_days: int | None = None
    stop: float | None = None  # these three are in the share units of `day`
    target: float | None = None
    size: float | None = None
    revises: str | None = None
    carried: dict[str, date] = {}  # the fields that it did not restate, and when each was said

    def said_on(self, field: str) -> date:
        return self.carried.get(field, self.day)


class ExitFollowUp(Struct, frozen=True):
    """Total returns from the day of a sale to a milestone after it."""

    symbol: str
    day: date
    days_after: int
    reason: str  # the choice made when asked about the exit; "" if none was
    stock: float
    index: float
    replacement: str | None = None
    replacement_return: float | None = None
