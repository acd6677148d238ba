"""Events in the order of their days. Within a day they keep the order that they came in."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from fomo_kernel.model.events import Event

_Dated = TypeVar("_Dated", bound=Event)
_DAY = attrgetter("day")


def until(events: Iterable[_Dated], last: date) -> list[_Dated]:
    ordered = sorted(events, key=_DAY)
    del ordered[bisect_right(ordered, last, key=_DAY) :]
    return ordered


def by_day(ordered: Iterable[_Dated]) -> dict[date, list[_Dated]]:
    return {day: list(of_one_day) for day, of_one_day in groupby(ordered, _DAY)}
