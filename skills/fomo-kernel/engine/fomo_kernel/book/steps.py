"""Fills become orders, and orders become positions that run from flat to flat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from fomo_kernel.model.book import ONE_ORDER_SECONDS, Cycle, Disposal, Origin, Step
from fomo_kernel.model.contracts import Contract
from fomo_kernel.model.events import Event, Trade
from fomo_kernel.model.money import ZERO

_FLAT = 1e-9  # of the position's largest size: below this is floating-point residue
_TRANSFER = Origin.TRANSFER
_size = lru_cache(maxsize=4096)(float)  # a Decimal is slow to convert, and sizes repeat


class Direction(Struct, frozen=True, eq=False):
    """Each exists once, in `DIRECTIONS`."""

    short: bool
    grows: bool
    origin: Origin


DIRECTIONS = {
    (short, grows, origin): Direction(short, grows, origin)
    for short in (False, True)
    for grows in (False, True)
    for origin in Origin
}


class _Order(Struct, gc=False):
    """What some fills did to the shares of known cost. Sizes are positive."""

    position: _Position
    direction: Direction
    place: int  # among the orders that wait to become steps
    time: int | None
    events: list[Event]
    shares: float  # in the units of the symbol's first day
    amount: float
    fee: float
    realized: float
    ends: bool  # it leaves the position flat

    def is_at(self, time: int | None) -> bool:
        if self.time is None or time is None:
            return self.time is time
        return abs(time - self.time) < ONE_ORDER_SECONDS

    def absorb(self, later: _Order) -> None:
        self.events += later.events
        self.shares += later.shares
        self.amount += later.amount
        self.fee += later.fee
        self.realized += later.realized
        self.ends = later.ends


class _Position:
    """A cycle while it is being followed."""

    def __init__(self, number: int, symbol: str, opened: date) -> None:
        self.number, self.symbol, self.opened = number, symbol, opened
        self.left = self.peak = 0.0  # after the latest fill, in the units of the symbol's first day
        self.held = 0.0  # after the latest step, in as-of units
        self.average_cost = self.realized = 0.0
        self.steps: list[Step] = []
        self.disposals: list[Disposal] = []

    def take_step(self, number: int, order: _Order, units: float) -> Step:
        short, grows, events = order.direction.short, order.direction.grows, order.events
        shares, before, cost_before = order.shares * units, self.held, self.average_cost
        if grows:
            self.held += shares
            self.average_cost = (before * cost_before + order.amount) / self.held
        else:
            self.held = 0.0 if order.ends else before - shares
            self.realized += order.realized
        step = Step(
            number,
            events[0].day,
            self.symbol,
            self.number,
            order.direction.origin,
            shares=shares if grows != short else -shares,
            price=order.amount / shares,
            fee=order.fee,
            held_before=-before if short else before,
            held_after=-self.held if short else self.held,
            cost_before=cost_before,
            realized=order.realized,
            events=tuple(events),
            time=order.time,
        )
        self.steps.append(step)
        return step


class Steps:
    """It is told of each change to the shares of known cost, oldest first."""

    def __init__(
        self,
        units: Mapping[str, float],
        currencies: Mapping[str, str],
        terms: Mapping[str, Contract],
    ) -> None:
        self._units, self._currencies, self._terms = units, currencies, terms
        self._open: tuple[dict[str, _Position], ...] = {}, {}  # the long, and the short
        self._latest: dict[object, _Order] = {}  # today's, by side and by the broker's id
        self._waiting: list[_Order | None] = []
        self._peaks: dict[str, float] = {}  # of closed positions
        self._steps: list[Step] = []
        self._cycles: list[Cycle | None] = []  # each is filled in when it is complete

    def record(
        self,
        event: Event,
        symbol: str,
        direction: Direction,
        quantity: Decimal,
        amount: Decimal,
        fee: Decimal,
        gain: Decimal = ZERO,
        disposals: Sequence[Disposal] = (),
    ) -> None:
        opened = self._open[direction.short]
        position = opened.get(symbol)
        if position is None:
            if not direction.grows:
                return
            position = _Position(len(self._cycles), symbol, event.day)
            opened[symbol] = position
            self._cycles.append(None)
        shares = _size(quantity) / self._units.get(symbol, 1.0)
        ends = False
        if direction.grows:
            position.left += shares
            if position.left > position.peak:
                position.peak = position.left
        else:
            position.disposals += disposals
            position.left -= shares
            if ends := position.left <= _FLAT * position.peak:
                del opened[symbol]
                if position.peak > self._peaks.get(symbol, 0.0):
                    self._peaks[symbol] = position.peak
        fill = _Order(
            position,
            direction,
            place=len(self._waiting),
            time=event.seconds if event.time and direction.origin is not _TRANSFER else None,
            events=[event],
            shares=shares,
            amount=float(amount),
            fee=float(fee) if fee else 0.0,
            realized=float(gain) if gain else 0.0,
            ends=ends,
        )
        self._place(fill, event.order if type(event) is Trade else "")

    def _place(self, fill: _Order, order_id: str) -> None:
        """It continues an order of its day and its cycle, or is a new one."""
        latest, side = self._latest, (fill.position, fill.direction)
        order = latest.get((side, order_id)) if order_id else None
        if order is None and (last := latest.get(side)) and last.is_at(fill.time):
            order = last
        if order is None:
            order = latest[side] = fill
            self._waiting.append(order)
        else:
            order.absorb(fill)
            # A sale in several fills may need shares that were bought in between.
            if not fill.direction.grows:
                self._waiting[order.place], order.place = None, fill.place
                self._waiting.append(order)
        if order_id:
            latest[side, order_id] = order

    def open_since(self, symbol: str, short: bool) -> date | None:
        position = self._open[short].get(symbol)
        return position.opened if position else None

    def most_held(self, symbol: str) -> float:
        """So far, on either side, in the units of its first day."""
        peaks = (opened[symbol].peak for opened in self._open if symbol in opened)
        return max(self._peaks.get(symbol, 0.0), *peaks, 0.0)

    def end_day(self, splits_to_come: bool = False) -> None:
        """Steps are in as-of units, so the orders wait until the last split is past."""
        self._latest.clear()
        if splits_to_come:
            return
        waiting, steps = self._waiting, self._steps
        waiting.reverse()
        while waiting:  # they are used up, so that the steps take their room
            if order := waiting.pop():
                position = order.position
                units = self._units.get(position.symbol, 1.0)
                steps.append(position.take_step(len(steps), order, units))
                if order.ends:
                    self._complete(position)

    def close(self) -> tuple[tuple[Step, ...], tuple[Cycle, ...]]:
        for opened in self._open:
            for position in opened.values():
                self._complete(position)
        return tuple(self._steps), tuple(filter(None, self._cycles))

    def _complete(self, position: _Position) -> None:
        self._cycles[position.number] = Cycle(
            number=position.number,
            symbol=position.symbol,
            currency=self._currencies[position.symbol],
            short=position.steps[0].shares < 0,
            steps=tuple(position.steps),
            closed=None if position.held else position.steps[-1].day,
            realized=position.realized,
            average_cost=position.average_cost,
            disposals=tuple(position.disposals),
            contract=self._terms.get(position.symbol),
        )
