"""What is traded: shares, coins, and the terms of an option or a future."""

import re
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cache

from msgspec import Struct

ON_A_FUTURE = re.compile(r"(?:=F|[FGHJKMNQUVXZ]\d\d)$")  # how a future's symbol ends

CASH_SETTLED = frozenset({"SPX", "XSP", "NDX", "XND", "RUT", "MRUT", "VIX", "DJX", "OEX", "XEO"})


class Asset(StrEnum):
    STOCK = "stock"  # funds too
    OPTION = "option"
    FUTURE = "future"
    CRYPTO = "crypto"


class Right(StrEnum):
    CALL = "call"
    PUT = "put"


class Contract(Struct, frozen=True, omit_defaults=True, gc=False):
    """An option has a right, a strike and an expiry. A future has no right and no strike."""

    underlying: str  # SPX for an SPXW option, MES for MESH25, MESH25 for an option on it
    multiplier: Decimal  # what one point of the price is worth, for one contract
    expiry: date | None = None
    right: Right | None = None
    strike: Decimal | None = None
    adjusted: bool = False  # it may not deliver `multiplier` shares of the underlying

    def rolls_into(self, new: "Contract") -> bool:
        is_alike = (self.underlying, self.right) == (new.underlying, new.right)
        return is_alike and (new.expiry or date.max) >= (self.expiry or date.min)

    @property
    def at_strike(self) -> Decimal:
        """What changes hands when one option is exercised."""
        return (self.strike or 0) * self.multiplier

    @property
    def is_on_future(self) -> bool:
        """A future, or an option that delivers one."""
        return self.right is None or _is_future(self.underlying)


@cache
def _is_future(symbol: str) -> bool:
    return ON_A_FUTURE.search(symbol) is not None
