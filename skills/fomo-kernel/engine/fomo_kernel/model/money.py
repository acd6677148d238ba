"""An exact amount in one currency."""

from __future__ import annotations

from decimal import Decimal

from msgspec import Struct


class Money(Struct, frozen=True, tag="money"):
    amount: Decimal
    currency: str

    @classmethod
    def of(cls, amount: float, currency: str) -> Money:
        """A computed figure, to the cent."""
        return cls(Decimal(f"{amount:.2f}"), currency)

    def __add__(self, other: Money) -> Money:
        if other.currency != self.currency:
            raise ValueError(f"cannot add {other.currency} to {self.currency}")
        return Money(self.amount + other.amount, self.currency)

    def __neg__(self) -> Money:
        return Money(-self.amount, self.currency)

    def __sub__(self, other: Money) -> Money:
        return self + -other
