"""Strategies that enter at random, and one with a planted leak."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.losses.market import Market

WARM_UP = 620
STOP = 0.004  # of the entry price
_LONGEST = 40  # bars held


@dataclass(frozen=True)
class Deal:
    side: int
    entry: int  # a row of the market
    exit: int
    entry_price: float
    exit_price: float
    signal: str = "Close"
    quantity: float = 20

    @property
    def pnl(self) -> float:
        return round(self.side * (self.exit_price - self.entry_price) * self.quantity, 2)


Style = Callable[[Market, int, int, np.random.Generator], Iterator[Deal]]


def at_opens(market: Market, side: int, entry: int, leave: int, quantity: float = 20) -> Deal:
    prices = market.open.item(entry), market.open.item(leave)
    return Deal(side, entry, leave, *prices, quantity=quantity)


def timed(market: Market, side: int, row: int, random: np.random.Generator) -> Iterator[Deal]:
    yield at_opens(market, side, row, row + int(random.integers(4, _LONGEST)))


def stopped(market: Market, side: int, row: int, _: np.random.Generator) -> Iterator[Deal]:
    """A near stop and a time limit: in a fast market it loses more often, and no more money."""
    yield with_stop(market, at_opens(market, side, row, row + 12), STOP)


def reverting(market: Market, side: int, row: int, _: np.random.Generator) -> Iterator[Deal]:
    """Out once past the recent average: where it enters decides how often it wins."""
    target = market.close[row - 20 : row].mean()
    reached = np.flatnonzero(side * (market.close[row : row + _LONGEST - 1] - target) > 0)
    yield at_opens(market, side, row, row + 1 + (reached.item(0) if len(reached) else _LONGEST - 1))


def pyramid(market: Market, side: int, row: int, _: np.random.Generator) -> Iterator[Deal]:
    """Three entries and two partial exits: six rows of the list ride one move."""
    for entry in (row, row + 2, row + 4):
        for leave in (row + 25, row + 30):
            yield at_opens(market, side, entry, leave, quantity=5)


STYLES: dict[str, Style] = {style.__name__: style for style in (timed, stopped, reverting, pyramid)}


def with_stop(market: Market, deal: Deal, distance: float) -> Deal:
    level = round(deal.entry_price * (1 - deal.side * distance), 2)
    extremes = (market.low if deal.side > 0 else market.high)[deal.entry : deal.exit]
    hits = np.flatnonzero(deal.side * (extremes - level) <= 0)
    if not len(hits):
        return deal
    row = deal.entry + hits.item(0)
    gapped = deal.side * (market.open[row] - level) < 0
    price = market.open.item(row) if gapped else level
    return Deal(deal.side, deal.entry, row, deal.entry_price, price, "Stop loss")


def trade_at_random(
    market: Market, count: int, random: np.random.Generator, style: Style = timed
) -> list[Deal]:
    """`count` entries, at any time, so that some overlap."""
    rows = random.choice(np.arange(WARM_UP, len(market.times) - _LONGEST), count, replace=False)
    sides = random.choice([1, -1], count).tolist()
    entries = zip(sides, np.sort(rows).tolist(), strict=True)
    return [deal for side, row in entries for deal in style(market, side, row, random)]


def against_trend(market: Market, deal: Deal) -> bool:
    return bool(market.above_ema[deal.entry - 1]) != (deal.side > 0)


def plant_leak(
    market: Market, deals: list[Deal], share: float, random: np.random.Generator
) -> list[Deal]:
    """That share of the winners against the trend never happened."""
    return [
        deal
        for deal in deals
        if not (deal.pnl > 0 and against_trend(market, deal) and random.random() < share)
    ]
