"""Fills become decisions, and decisions become position cycles."""

from collections.abc import Iterable, Mapping
from datetime import date
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from fomo_kernel.model.book import Cycle, Origin, Step
from fomo_kernel.model.source import Source

_FLAT = 1e-9  # of the cycle's largest size: below this is floating-point residue
Key = tuple[str, bool, bool, Origin]  # symbol, in a short, grows the position, origin


class Change(Struct, gc=False):
    """Shares of known cost, in the units of the symbol's first day. Sizes are positive."""

    day: date
    key: Key
    shares: float
    amount: float
    fee: float
    realized: float
    source: Source
    fills: int = 1


class _Run(Struct):
    """A cycle while it is being followed."""

    number: int
    symbol: str
    short: bool
    steps: list[Step] = []
    held: float = 0.0
    peak: float = 0.0
    average_cost: float = 0.0
    realized: float = 0.0


class _Tracker:
    def __init__(self, units: Mapping[str, float]) -> None:
        self.units = units
        self.steps: list[Step] = []
        self.runs: list[_Run] = []
        self.open: dict[tuple[str, bool], _Run] = {}

    def overshoots(self, change: Change) -> bool:
        symbol, short, grows, _ = change.key
        if grows:
            return False
        run = self.open.get((symbol, short))
        return run is None or change.shares * self.units[symbol] > run.held + _FLAT * run.peak

    def apply(self, change: Change) -> None:
        symbol, short, grows, origin = change.key
        run = self.open.get((symbol, short))
        if run is None:
            if not grows:
                return
            run = self.open[symbol, short] = _Run(len(self.runs), symbol, short)
            self.runs.append(run)
        shares = change.shares * self.units[symbol]
        before, cost_before = run.held, run.average_cost
        if grows:
            run.held += shares
            run.peak = max(run.peak, run.held)
            run.average_cost = (before * cost_before + change.amount) / run.held
        else:
            run.held -= shares
            run.realized += change.realized
            if run.held <= _FLAT * run.peak:
                run.held = 0.0
                del self.open[symbol, short]
        step = Step(
            number=len(self.steps),
            day=change.day,
            symbol=symbol,
            cycle=run.number,
            origin=origin,
            shares=shares if grows != short else -shares,
            price=change.amount / shares,
            fee=change.fee,
            held_before=-before if short else before,
            held_after=-run.held if short else run.held,
            cost_before=cost_before,
            realized=change.realized,
            fills=change.fills,
            source=change.source,
        )
        self.steps.append(step)
        run.steps.append(step)


def follow(
    changes: Iterable[Change], units: Mapping[str, float], currencies: Mapping[str, str]
) -> tuple[tuple[Step, ...], tuple[Cycle, ...]]:
    tracker = _Tracker(units)
    for _, of_one_day in groupby(changes, attrgetter("day")):
        # Sell, buy and sell again is two decisions, and the merged sale needs the buy first.
        waiting = []
        for change in _merged(of_one_day):
            if tracker.overshoots(change):
                waiting.append(change)
            else:
                tracker.apply(change)
        for change in waiting:
            tracker.apply(change)
    cycles = tuple(
        Cycle(
            number=run.number,
            symbol=run.symbol,
            currency=currencies[run.symbol],
            short=run.short,
            steps=tuple(run.steps),
            closed=None if run.held else run.steps[-1].day,
            realized=run.realized,
            average_cost=run.average_cost,
        )
        for run in tracker.runs
    )
    return tuple(tracker.steps), cycles


def _merged(changes: Iterable[Change]) -> Iterable[Change]:
    merged: dict[Key, Change] = {}
    for change in changes:
        first = merged.setdefault(change.key, change)
        if first is not change:
            first.shares += change.shares
            first.amount += change.amount
            first.fee += change.fee
            first.realized += change.realized
            first.fills += 1
    return merged.values()
