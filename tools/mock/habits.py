"""Investors who follow a habit day after day, knowing only past closes."""

from tools.mock.companies import AI, FADING, LIVELY, STEADY, symbols
from tools.mock.desk import Desk
from tools.mock.market import DAYS, row_of

_START = row_of("2024-07-08")


def fundamental(desk: Desk) -> None:
    """Banks any gain of 10% at a weekly look, and waits for every loser to come back."""
    for symbol in symbols(FADING, STEADY[:4], LIVELY[:4]):
        desk.buy(_START, symbol, desk.about(8_000))
    for row in range(_START + 5, len(DAYS), 5):
        for symbol in [symbol for symbol in desk.held if desk.gain(row, symbol) > 0.10]:
            replacement = desk.pick(symbols(STEADY, LIVELY, FADING))
            desk.sell(row, symbol)
            desk.buy(row, replacement, desk.about(8_000))


def swing(desk: Desk) -> None:
    """Means to be out in a week, and is, unless the trade is far down by then."""
    for row in range(_START, len(DAYS)):
        for symbol, position in list(desk.held.items()):
            age = row - position.opened
            if (age >= 3 and desk.gain(row, symbol) > 0) or age >= 130:
                desk.sell(row, symbol)
        if row % 4 == 0 and len(desk.held) < 10:
            desk.buy(row, desk.pick(symbols(LIVELY, FADING, STEADY)), desk.about(6_000))


def day_trader(desk: Desk) -> None:
    desk.fee = 6.95
    for row in range(row_of("2025-07-01"), len(DAYS)):
        for symbol in desk.rng.choice(symbols(LIVELY, AI), desk.rng.integers(1, 3), replace=False):
            bars = desk.market[symbol]
            desk.buy(row, symbol, desk.about(5_000), bars.open.item(row))
            desk.sell(row, symbol, price=bars.close.item(row))


def rotator(desk: Desk) -> None:
    """Every other week, swaps the oldest holding for the month's best performer."""
    for symbol in symbols(STEADY)[:8]:
        desk.buy(_START, symbol, desk.about(8_000))
    for row in range(_START + 10, len(DAYS), 10):
        others = [s for s in symbols(LIVELY, FADING, STEADY, AI[-3:]) if s not in desk.held]
        hottest = max(others, key=lambda symbol: desk.rise(row, symbol, 20))
        desk.buy(row, hottest, desk.sell(row, next(iter(desk.held))))
