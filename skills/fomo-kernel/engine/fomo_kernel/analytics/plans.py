"""Which buys belong to a regular plan: a steady size on a steady schedule.

Buys of one size are gathered first and their dates read second, so extra buys in the same
position neither hide a plan nor pass as part of it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import compress, pairwise
from math import inf
from operator import attrgetter
from statistics import median
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.columns import Columns, grouped
from fomo_kernel.analytics.step_arrays import StepArrays
from fomo_kernel.model.book import Origin, Step
from fomo_kernel.model.market import LONG_WEEKEND, Flags, Floats, Ints

FEWEST_BUYS = 4
_FEWEST_DAILY_BUYS = 10
_YEARLY, _FEWEST_YEARLY_BUYS = 365.25, 3
_YEARLY_SLACK = 50.0  # days: a retirement contribution has a season, not a date
_MONTHLY, _MONTHLY_SLACK = 30.44, 4.0
_PERIODS = (7.0, 14.0, _MONTHLY, 91.3, _YEARLY)
_DAILY = 1
_MOST_PERIODS_APART = 3
_MOST_SIZES = 12  # a saver may change the amount now and then
_ON_TIME = 0.7  # of the gaps; the others span a missed date or two
_ROUGHLY_ALIKE = 1.6
_SOONEST_AGAIN = 5  # days between the buys of a declared plan
_GROWTH = 1.25
_PROVEN_BUYS, _PROVEN_DAYS, _STEEP_FALL = 8, 80, 0.8


class _Likeness(NamedTuple):
    """One sense in which buys are the same size."""

    size: str  # a field of both `Step` and `_Buys`
    spread: float  # the largest over the smallest
    exact: bool  # too close to happen by accident, however many other buys there are


_LIKENESSES = (
    _Likeness("amount", 1.03, exact=True),
    _Likeness("shares", 1.001, exact=True),
    _Likeness("amount", _ROUGHLY_ALIKE, exact=False),  # whole shares, or a sum picked by hand
)


class _Buys(Columns, frozen=True):
    """Those made by choice in long positions, one cycle after another."""

    numbers: Ints
    cycles: Ints
    days: Ints
    shares: Floats
    amount: Floats


class Plans(NamedTuple):
    """Step numbers."""

    in_hindsight: frozenset[int]  # every buy of a plan, its first ones included
    declared: frozenset[int]  # the buys that went on with a plan that the user had named
    at_the_time: frozenset[int]  # those, and the buys that went on with a plan that already showed


def find_plans(tape: StepArrays) -> Plans:
    """A buy that broke the user's rule is never part of one."""
    book, recalled = tape.portfolio.book, tape.portfolio.recalled
    in_hindsight, declared, shown = set[int](), set[int](), set[int]()
    for since, symbol in recalled.declared_plans:
        for cycle in (c for c in book.cycles if c.symbol == symbol and not c.short):
            buys = [step for step in cycle.steps if step.shares > 0 and step.is_decision]
            declared.update(_going_on(buys, since))
    for buys, likenesses in _candidates(tape):
        if planned := _planned_among(buys, likenesses):
            planned |= _on_its_calendar(buys, planned)
            in_hindsight |= planned
            own = [step for step in buys if step.number in planned]
            is_yearly = (own[1].day - own[0].day).days > _YEARLY - _YEARLY_SLACK
            first = _FEWEST_YEARLY_BUYS if is_yearly else FEWEST_BUYS
            shown.update(step.number for step in own[first:])
    return Plans(*map(frozenset, (in_hindsight | declared, declared, shown | declared)))


def _candidates(tape: StepArrays) -> Iterator[tuple[list[Step], Iterable[_Likeness]]]:
    """A position's buys, with the senses in which enough of them are alike. Most have none."""
    are_bought = tape.comes_from(Origin.DECISION) | tape.comes_from(Origin.CONTRIBUTION)
    numbers = np.flatnonzero(are_bought & (tape.shares > 0) & tape.grows)
    if breaches := tape.portfolio.recalled.not_plans:
        steps = map(tape.steps.__getitem__, numbers.tolist())
        numbers = numbers[[(step.day, step.symbol) not in breaches for step in steps]]
    buys = _Buys(
        np.arange(len(tape.steps)), tape.cycles, tape.days, tape.shares, tape.shares * tape.prices
    ).among(numbers[grouped(tape.cycles[numbers])])
    buys = buys.among(np.bincount(buys.cycles)[buys.cycles] >= _FEWEST_YEARLY_BUYS)
    _, starts, counts = np.unique(buys.cycles, return_index=True, return_counts=True)
    is_long = buys.days[starts + counts - 1] - buys.days[starts] > _YEARLY
    fewest = np.where(is_long, _FEWEST_YEARLY_BUYS, FEWEST_BUYS).repeat(counts)
    alike = np.array(
        [np.logical_or.reduceat(_begin_a_group(buys, each, fewest), starts) for each in _LIKENESSES]
    )
    for at in np.flatnonzero(alike.any(axis=0)).tolist():
        own = buys.numbers[starts[at] : starts[at] + counts[at]].tolist()
        yield [tape.steps[number] for number in own], compress(_LIKENESSES, alike[:, at].tolist())


def _begin_a_group(buys: _Buys, likeness: _Likeness, fewest: Ints) -> Flags:
    """With each cycle's buys from small to large: whether enough of the next ones are alike."""
    sizes: Floats = getattr(buys, likeness.size)
    rising = sizes.argsort()
    sizes = sizes[rising[grouped(buys.cycles[rising])]]
    last = np.arange(len(buys)) + fewest - 1
    is_within = last < buys.cycles.searchsorted(buys.cycles, "right")
    return is_within & (sizes.take(last, mode="clip") <= sizes * likeness.spread)


def _spans_a_year(buys: list[Step]) -> bool:
    return (buys[-1].day - buys[0].day).days > _YEARLY


def _going_on(buys: list[Step], declared: date) -> Iterator[int]:
    """Later buys that are no larger than the declared one by much, and not in a rush."""
    named = last = next((step for step in buys if step.day == declared), None)
    for step in buys:
        is_due = last is not None and (step.day - last.day).days >= _SOONEST_AGAIN
        if named and is_due and step.amount <= _ROUGHLY_ALIKE * named.amount:
            last = step
            yield step.number


def _planned_among(buys: list[Step], likenesses: Iterable[_Likeness]) -> set[int]:
    planned: set[int] = set()
    fewest = _FEWEST_YEARLY_BUYS if _spans_a_year(buys) else FEWEST_BUYS
    for likeness in likenesses:
        for alike in _same_size(buys, likeness, fewest):
            if len(alike) < _shortest_run(fewest, len(buys) - len(planned) - len(alike)):
                break  # and the later groups are no larger
            rivals = [step.number for step in (alike if likeness.exact else buys)]
            readings = (
                {
                    step.number
                    for run in _runs(alike, period)
                    if _stands_out(run, rivals, len(buys) - len(planned), _fewest(period))
                    and not _follows_the_fall(run)
                    for step in run
                }
                for period in _likely_periods(alike, likeness.exact)
            )
            planned |= max(readings, key=len, default=set())
    return planned


def _on_its_calendar(buys: list[Step], planned: set[int]) -> set[int]:
    """A monthly plan's other buys, in a stretch with too many skipped dates to show by itself."""
    days = [step.day for step in buys if step.number in planned]
    if abs(median((b - a).days for a, b in pairwise(days)) - _MONTHLY) > _MONTHLY_SLACK:
        return set()
    found: set[int] = set()
    for way in (buys, buys[::-1]):
        last = None
        for step in way:
            if step.number in planned or (last and _is_next_month(last, step, days)):
                found.add((last := step).number)
    return found


def _is_next_month(last: Step, step: Step, planned: list[date]) -> bool:
    months, off = divmod(abs(step.day - last.day).days + _MONTHLY_SLACK, _MONTHLY)
    is_due = 1 <= months <= _MOST_PERIODS_APART + 1 and off <= 2 * _MONTHLY_SLACK
    is_free = all(abs(step.day - day).days > _MONTHLY / 2 for day in planned)
    return (
        is_due
        and is_free
        and 1 / _ROUGHLY_ALIKE <= step.amount / (last.amount or inf) <= _ROUGHLY_ALIKE
    )


def _same_size(buys: list[Step], likeness: _Likeness, fewest: int) -> Iterator[list[Step]]:
    """Groups of like size, the most numerous first, each in date order."""
    size = attrgetter(likeness.size)
    left, spread = sorted(buys, key=size), likeness.spread
    sizes = list(map(size, left))
    for _ in range(_MOST_SIZES):
        counts = [
            bisect_right(sizes, sizes[first] * spread) - first
            for first in range(len(sizes) - fewest + 1)
        ]
        if not counts or (count := max(counts)) < fewest:
            return
        first = counts.index(count)
        yield sorted(left[first : first + count], key=attrgetter("number"))
        del left[first : first + count], sizes[first : first + count]


def _likely_periods(buys: list[Step], may_be_odd: bool) -> list[float]:
    """Only buys of exactly one size are believed to keep a period that no calendar has."""
    usual = max(1.0, median((b.day - a.day).days for a, b in pairwise(buys)))
    common = [period for period in _PERIODS if usual / 2 < period < usual * 3]
    return [usual, *common] if may_be_odd and not _DAILY < usual < _PERIODS[0] else common


def _fewest(period: float) -> int:
    return _FEWEST_YEARLY_BUYS if period == _YEARLY else FEWEST_BUYS


def _runs(buys: list[Step], period: float) -> Iterator[list[Step]]:
    """Stretches of buys that keep to the period."""
    days = [step.day.toordinal() for step in buys]
    fewest = _FEWEST_DAILY_BUYS if period == _DAILY else _fewest(period)
    taken: set[int] = set()
    for first in range(len(buys) - fewest + 1):
        run, on_time, at = [first], 0, first
        while at not in taken:
            taken.add(at)
            if following := _next_due(days, at, period):
                at, periods = following
                run.append(at)
                on_time += periods == 1
        if len(run) >= fewest and on_time >= _ON_TIME * (len(run) - 1):
            yield [buys[place] for place in run]


def _next_due(days: list[int], at: int, period: float) -> tuple[int, int] | None:
    """The place of the buy nearest the next due date, and how many periods on it is."""
    if period == _DAILY:  # a weekend counts as a missed date, of which a week may have one
        gap = days[at + 1] - days[at] if at + 1 < len(days) else 0
        return (at + 1, gap) if 0 < gap <= LONG_WEEKEND else None
    slack = _YEARLY_SLACK if period == _YEARLY else min(max(2.0, period / 5), 10.0)
    for periods in range(1, _MOST_PERIODS_APART + 1):
        due = days[at] + periods * period
        after = bisect_left(days, due, at + 1)
        early = due - days[after - 1] if after - 1 > at else inf
        late = days[after] - due if after < len(days) else inf
        if early <= slack or late <= slack:
            return after - 1 if early <= late else after, periods
    return None


def _stands_out(run: list[Step], rivals: list[int], unexplained: int, fewest: int) -> bool:
    during = bisect_right(rivals, run[-1].number) - bisect_left(rivals, run[0].number)
    mixed_in = during - len(run)
    needed = _shortest_run(fewest, unexplained - len(run)) + mixed_in // 2
    return len(run) >= max(needed, 3 * mixed_in // 2)


def _shortest_run(fewest: int, others: int) -> int:
    """Among enough buys a few will line up by accident, so more buys call for a longer run."""
    return fewest + max(0, max(0, others).bit_length() - 2)


def _follows_the_fall(run: list[Step]) -> bool:
    """Never bought in a rise, and either grew as the loss deepened or was one short, steep dive."""
    first, last = run[0], run[-1]
    if any(later.price > earlier.price for earlier, later in pairwise(run)):
        return False
    growing = all(later.amount >= earlier.amount for earlier, later in pairwise(run))
    if growing and last.amount > _GROWTH * first.amount:
        return True
    unproven = len(run) < _PROVEN_BUYS and (last.day - first.day).days < _PROVEN_DAYS
    return unproven and last.price < _STEEP_FALL * first.price
