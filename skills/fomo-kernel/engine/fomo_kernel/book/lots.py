"""First in, first out."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from fomo_kernel.model.events import Event
from fomo_kernel.model.money import ZERO

_FINEST_SHARE = Decimal("1e-12")


class Lot(Struct, gc=False):
    quantity: Decimal
    cost: Decimal | None  # with fees; for a short, what its sale brought in; None if unknown
    opening: Event

    def give_up(self, quantity: Decimal) -> Lot:
        """A part of it, with that part's cost."""
        cost = None
        if self.cost is not None:
            cost = self.cost * quantity / self.quantity
            self.cost -= cost
        self.quantity -= quantity
        return Lot(quantity, cost, self.opening)


def costed(lots: Iterable[Lot]) -> tuple[Decimal, Decimal]:
    """The quantity whose cost is known, and that cost."""
    quantity = cost = ZERO
    for lot in lots:
        if lot.cost is not None:
            quantity += lot.quantity
            cost += lot.cost
    return quantity, cost


def split_quantity(quantity: Decimal, ratio: Fraction) -> Decimal:
    exact = quantity * ratio.numerator / ratio.denominator
    return exact if exact == exact.to_integral() else exact - exact % _FINEST_SHARE


class Lots:
    """One account's lots of one symbol, on one side."""

    __slots__ = ("queue", "rounded", "total")

    def __init__(self, lots: Iterable[Lot] = ()) -> None:
        self.queue: deque[Lot] = deque()
        self.total = ZERO
        self.rounded = False  # a split left a fraction that the broker may round otherwise
        for lot in lots:
            self.add(lot)

    def add(self, lot: Lot) -> None:
        self.queue.append(lot)
        self.total += lot.quantity

    def take(self, quantity: Decimal) -> list[Lot]:
        """Remove the oldest lots, up to this quantity."""
        taken, queue = [], self.queue
        while quantity and queue:
            lot = queue[0].give_up(quantity) if queue[0].quantity > quantity else queue.popleft()
            taken.append(lot)
            quantity -= lot.quantity
            self.total -= lot.quantity
        return taken

    def rescale(self, ratio: Fraction) -> None:
        """Change every lot's quantity and keep its cost. Rounding never builds up."""
        old, before, after = self.queue, ZERO, ZERO
        self.queue = deque()
        for lot in old:
            before += lot.quantity
            quantity = split_quantity(before, ratio) - after
            after += quantity
            self.queue.append(Lot(quantity, lot.cost, lot.opening))
        self.total, self.rounded = after, True
