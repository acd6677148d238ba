"""How one order would change the weights."""

from decimal import Decimal

from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.performance import Obligation, OpenContract
from fomo_kernel.model.rule import Order


class Shift(Struct, frozen=True):
    """Weights before and after, with the position valued at the order's price."""

    position: tuple[float, float]
    driver: str  # its theme or sector, whichever weighs more; "" if neither is known
    with_peers: tuple[float, float]


def weight_shift(portfolio: Portfolio, order: Order) -> Shift | None:
    """None if currencies stay apart. Known cash pays for a buy and receives a sale."""
    rate = portfolio.rate(order.symbol)
    if rate is None or any(p.value is None and p.own_value for p in portfolio.positions):
        return None
    holding = portfolio.book.holdings.get(order.symbol)
    held, price = float(holding.shares) if holding else 0.0, order.price * rate.item(-1)
    others = {symbol: stake for symbol, stake in portfolio.stakes.items() if symbol != order.symbol}
    rest, cash = sum(others.values()) + portfolio.in_expired, portfolio.spare_cash
    now, then = (sum(c.value or 0.0 for c in side) for side in _contracts_around(portfolio, order))
    own = abs(held) * price + now, abs(held + order.shares) * price + then
    cashes = (0.0, 0.0) if cash is None else (cash, max(0.0, cash - order.shares * price))

    def weights(alongside: float) -> tuple[float, float]:
        before, after = (
            (value + alongside) / ((value + rest + spare) or 1.0)
            for value, spare in zip(own, cashes, strict=True)
        )
        return before, after

    driver, alongside = _heaviest_driver(portfolio, order.symbol)
    return Shift(weights(0.0), driver, weights(alongside))


def newly_uncovered(portfolio: Portfolio, order: Order) -> int:
    """How many sold calls the order would leave with no cover."""
    before, after = (
        sum(-c.quantity for c in side if c.obligation is Obligation.MUST_SELL)
        for side in _contracts_around(portfolio, order)
    )
    return max(0, int(after - before))


def _contracts_around(portfolio: Portfolio, order: Order) -> list[list[OpenContract]]:
    """Those on its symbol, before the order and after it."""
    holding = portfolio.book.holdings.get(order.symbol)
    held = holding.shares if holding else ZERO
    counts = held, held + Decimal(str(order.shares))
    return [portfolio.contracts_on(order.symbol, shares) for shares in counts]


def contract_shift(before: Portfolio, after: Portfolio, underlying: str) -> Shift | None:
    """Of the underlying's shares and contracts together. None if currencies stay apart."""
    held = (*after.book.holdings.values(), *after.book.contracts.holdings.values())
    if any(holding.currency not in after.grid.rate for holding in held):
        return None

    def weights(alongside: float) -> tuple[float, float]:
        now, then = (
            (side.stakes.get(underlying, 0.0) + alongside) / (side.value or 1.0)
            for side in (before, after)
        )
        return now, then

    driver, alongside = _heaviest_driver(after, underlying)
    return Shift(weights(0.0), driver, weights(alongside))


def _heaviest_driver(portfolio: Portfolio, symbol: str) -> tuple[str, float]:
    """The symbol's theme or sector with the most money in other holdings, and that money."""
    instrument = portfolio.market.instrument
    others = {other: stake for other, stake in portfolio.stakes.items() if other != symbol}
    peers = {
        driver: sum(stake for other, stake in others.items() if driver in instrument(other).drivers)
        for driver in instrument(symbol).drivers
    }
    return max(peers.items(), key=lambda pair: pair[1], default=("", 0.0))
