"""Where an invented investor places orders, and the statement that results."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tools.mock.market import DAYS, Bars, row_of


class Fill(NamedTuple):
    """As traded: in the shares and prices of its own day."""

    row: int
    symbol: str
    shares: int  # negative for a sale
    price: float
    fee: float


@dataclass
class Position:
    opened: int
    shares: int = 0  # split-adjusted, like the cost
    cost: float = 0.0


@dataclass
class Desk:
    market: dict[str, Bars]
    rng: np.random.Generator
    fee: float = 1.0
    fills: list[Fill] = field(default_factory=list)
    held: dict[str, Position] = field(default_factory=dict)

    def buy(self, when: int | str, symbol: str, money: float, price: float | None = None) -> None:
        row = _row(when)
        price, split = price or self._quote(row, symbol), self._later_split(row, symbol)
        shares = max(1, round(money / price / split))
        position = self.held.setdefault(symbol, Position(row))
        position.shares += shares * split
        position.cost += shares * split * price
        self.fills.append(Fill(row, symbol, shares, round(price * split, 2), self.fee))

    def sell(
        self, when: int | str, symbol: str, part: float = 1.0, price: float | None = None
    ) -> float:
        """Returns the proceeds."""
        row, position = _row(when), self.held[symbol]
        price, split = price or self._quote(row, symbol), self._later_split(row, symbol)
        shares = round(position.shares * part / split)
        position.cost *= 1 - shares * split / position.shares
        position.shares -= shares * split
        if not position.shares:
            del self.held[symbol]
        self.fills.append(Fill(row, symbol, -shares, round(price * split, 2), self.fee))
        return shares * split * price

    def gain(self, row: int, symbol: str) -> float:
        """On the average cost, at the previous close."""
        position = self.held[symbol]
        return self.market[symbol].close.item(row - 1) * position.shares / position.cost - 1

    def rise(self, row: int, symbol: str, days: int) -> float:
        close = self.market[symbol].close
        return close.item(row - 1) / close.item(row - 1 - days) - 1

    def pick(self, symbols: list[str]) -> str:
        """At random, among those not held."""
        return str(self.rng.choice([symbol for symbol in symbols if symbol not in self.held]))

    def about(self, money: float) -> float:
        return money * self.rng.uniform(0.85, 1.15)

    def plain_lines(self) -> Iterator[str]:
        yield "Symbol,Action,Quantity,Price,TradeDate,Fee"
        for fill in sorted(self.fills, key=lambda fill: fill.row):
            order = f"{'BUY' if fill.shares > 0 else 'SELL'},{abs(fill.shares)},{fill.price:.2f}"
            yield f"{fill.symbol},{order},{DAYS[fill.row]},{fill.fee:.2f}"

    def _quote(self, row: int, symbol: str) -> float:
        bars = self.market[symbol]
        opens, close = bars.open.item(row), bars.close.item(row)
        return opens + self.rng.random() * (close - opens)

    def _later_split(self, row: int, symbol: str) -> int:
        split = self.market[symbol].split
        return split[1] if split and row < row_of(split[0]) else 1


def _row(when: int | str) -> int:
    return when if isinstance(when, int) else row_of(when)
