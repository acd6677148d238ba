"""A simulated trader's own record of what they hold, kept apart from the product's book."""

from dataclasses import dataclass, field
from decimal import Decimal

from benchmarks.calibration.market import CURRENCY, Market, symbol_of
from fomo_kernel.model.events import Side, Trade
from fomo_kernel.model.source import Source

_UNITS = 10_000  # shares are counted in ten-thousandths, so that a whole sale is exact


@dataclass
class Position:
    opened: int
    units: int = 0
    average_cost: float = 0.0


@dataclass
class Account:
    market: Market
    row: int = 0
    held: dict[int, Position] = field(default_factory=dict)
    trades: list[Trade] = field(default_factory=list)
    stocks: set[int] = field(default_factory=set)

    def price(self, stock: int) -> float:
        return self.market.close.item(self.row, stock)

    def value(self, stock: int) -> float:
        return self.held[stock].units * self.price(stock) / _UNITS

    def is_winner(self, stock: int) -> bool:
        return self.price(stock) > self.held[stock].average_cost * (1 + 1e-9)

    def buy(self, stock: int, amount: float) -> None:
        position, price = self.held.setdefault(stock, Position(self.row)), self.price(stock)
        units = max(1, round(amount / price * _UNITS))
        paid = position.average_cost * position.units + price * units
        position.units += units
        position.average_cost = paid / position.units
        self._record(stock, Side.BUY, units)

    def sell(self, stock: int, share: float = 1.0) -> None:
        position = self.held[stock]
        units = max(1, round(position.units * share))
        position.units -= units
        if not position.units:
            del self.held[stock]
        self._record(stock, Side.SELL, units)

    def _record(self, stock: int, side: Side, units: int) -> None:
        self.stocks.add(stock)
        self.trades.append(
            Trade(
                day=self.market.day(self.row),
                source=Source("simulated", len(self.trades) + 1),
                symbol=symbol_of(stock),
                side=side,
                quantity=Decimal(units) / _UNITS,
                price=Decimal(f"{self.price(stock):.4f}"),
                currency=CURRENCY,
            )
        )
