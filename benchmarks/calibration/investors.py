"""Investors of ordinary size, from models that know nothing of the product's tests.

The guilty ones act on thresholds and hazards, as in the literature, and not on tilted picks.
"""

from dataclasses import dataclass
from math import sqrt
from random import Random

import numpy as np

from benchmarks.calibration.account import Account
from benchmarks.calibration.market import YEAR

_USUAL_ORDER = 3_000.0
AFTERMATH = 20  # rows left after the last trade, at the end of which the history is reviewed


def _size(random: Random, usual: float = _USUAL_ORDER) -> float:
    return usual * random.lognormvariate(0, 0.35)


def _window(account: Account, random: Random, length: int = 0) -> range:
    """One to three years, after half a year of prices."""
    length = length or random.randrange(YEAR, 3 * YEAR)
    start = random.randrange(YEAR // 2, len(account.market.days) - length - AFTERMATH - 1)
    return range(start, start + length)


@dataclass(frozen=True)
class RandomPicker:
    """Keeps 4 to 12 stocks, and opens, adds and sells without looking at any price."""

    usual: float = _USUAL_ORDER
    length: int = 0

    def __call__(self, account: Account, random: Random, fills: int) -> None:
        names, rows = random.randrange(4, 13), _window(account, random, self.length)
        for account.row in sorted(random.choices(rows[:40], k=names)):
            account.buy(random.choice(account.unheld()), _size(random, self.usual))
        for account.row in sorted(random.choices(rows[40:], k=fills - names)):
            held = list(account.held)
            if random.random() < 0.3:
                account.buy(random.choice(held), _size(random, self.usual / 2))
            elif len(held) >= names + (random.random() < 0.5):
                account.sell(random.choice(held))
            else:
                account.buy(random.choice(account.unheld()), _size(random, self.usual))


def buy_and_hold(account: Account, random: Random, fills: int) -> None:
    """Equal sums in 4 to 12 stocks, then equal top-ups in strict rotation. Never sells."""
    stocks, rows = (
        random.sample(account.unheld(), random.randrange(4, 13)),
        _window(account, random),
    )
    account.row = rows[0]
    for stock in stocks:
        account.buy(stock, _USUAL_ORDER)
    for turn, row in enumerate(sorted(random.choices(rows[20:], k=fills - len(stocks)))):
        account.row = row
        account.buy(stocks[turn % len(stocks)], _USUAL_ORDER / 3)


def index_saver(account: Account, random: Random, _: int) -> None:
    """10,000 in the index and 500 more a month, with two to four stocks on the side."""
    market, rows = account.market, _window(account, random)
    picks = random.choices(rows[1:], k=random.randrange(2, 5))
    for account.row in rows:
        if account.row == rows[0]:
            account.buy(market.fund, 10_000)
        elif market.day(account.row).month != market.day(account.row - 1).month:
            account.buy(market.fund, 500)
        if account.row in picks:
            account.buy(random.choice(account.unheld()), _size(random, _USUAL_ORDER / 2))


def swings_beside_a_core(account: Account, random: Random, fills: int) -> None:
    """Eight stocks are bought and kept. Others are held for 5 to 20 days, whatever their price.

    Now and then one of the eight, picked blind, is added to.
    """
    rows, due = _window(account, random, 3 * YEAR), dict[int, int]()
    account.row = rows[0]
    core = random.sample(account.unheld(), 8)
    for stock in core:
        account.buy(stock, _size(random, 2 * _USUAL_ORDER))
    for account.row in rows[random.randrange(1, 60) :]:
        for stock in [stock for stock in due if due[stock] == account.row]:
            account.sell(stock)
            del due[stock]
        if len(account.events) >= fills:
            return
        if random.random() < 0.2:
            stock = random.choice(account.unheld())
            account.buy(stock, _size(random))
            due[stock] = account.row + random.randint(5, 20)
        elif random.random() < 0.1:
            account.buy(random.choice(core), _size(random, _USUAL_ORDER / 3))


def tops_up_the_smallest(account: Account, random: Random, fills: int) -> None:
    rows = _window(account, random, 3 * YEAR)
    account.row = rows[0]
    for stock in random.sample(account.unheld(), 10):
        account.buy(stock, _USUAL_ORDER)
    for account.row in sorted(random.sample(rows[1:], fills - 10)):
        account.buy(min(account.held, key=account.value), _size(random, _USUAL_ORDER / 5))


def harvests_losses(account: Account, random: Random, fills: int) -> None:
    """Saves into stocks picked blind. Each December the losers are swapped for others."""
    market, rows = account.market, _window(account, random, 4 * YEAR)
    saves = set(random.sample(rows, 2 * fills // 3))
    for account.row in rows:
        if market.day(account.row).month == 12 != market.day(account.row - 1).month:
            for stock in [stock for stock in account.held if account.gain(stock) < -0.05]:
                fetched = account.value(stock)
                account.sell(stock)
                other = random.choice([each for each in range(market.fund) if each != stock])
                account.buy(other, fetched * random.uniform(0.9, 1.1))
        elif account.row in saves:
            account.buy(random.randrange(market.fund), _size(random, _USUAL_ORDER / 3))


@dataclass
class _Holding:
    worst: float = 0.0
    doubled: int = 0


@dataclass(frozen=True)
class Trader:
    """Holds five to ten stocks, and replaces a sale some days later."""

    sells: str = "blind"  # or bracket, target, break_even, odean, martingale
    buys: str = "blind"  # or big_mover, top_gainer, year_high, lottery

    def __call__(self, account: Account, random: Random, fills: int) -> None:
        names, target = random.randrange(5, 11), random.uniform(0.1, 0.25)
        holdings: dict[int, _Holding] = {}
        start = random.randrange(YEAR, YEAR + 350)
        end = len(account.market.days) - AFTERMATH - 1
        for account.row in range(start, end):
            for stock in list(account.held):
                if random.random() < self._hazard(account, stock, holdings[stock], target):
                    account.sell(stock)
            if random.random() < 0.15 * (names - len(account.held)):
                stock = self._pick(account, random)
                account.buy(stock, _size(random))
                holdings[stock] = _Holding()
            if len(account.events) >= fills:
                return

    def _hazard(self, account: Account, stock: int, holding: _Holding, target: float) -> float:
        """Of selling today. A martingale doubles here instead."""
        gain, usual = account.gain(stock), 1 / 90
        holding.worst = min(holding.worst, gain)
        if self.sells == "bracket":
            return float(abs(gain) >= target / 2)
        if self.sells == "target":  # Barberis and Xiong's realization utility
            return 0.3 if gain >= target else 1 / 250
        if self.sells == "break_even":
            return 1 / 500 if gain < 0 else 0.5 if holding.worst < -0.05 else usual
        if self.sells == "odean":  # winners go 1.5 times as readily as losers
            return usual * sqrt(1.5 if gain > 0 else 1 / 1.5)
        if self.sells == "martingale" and gain < -0.1 and holding.doubled < 3:
            account.buy(stock, account.value(stock) / (1 + gain))
            holding.doubled += 1
            return 0.0
        return (0.5 if gain > 0.03 else 1 / 250) if holding.doubled else usual

    def _pick(self, account: Account, random: Random) -> int:
        choices = account.unheld()
        if self.buys == "blind":
            return random.choice(choices)
        past = account.market.close[account.row - YEAR : account.row, choices]
        moves = past[-21:] / past[-22:-1] - 1
        scores = {
            "big_mover": np.abs(moves[-1]),  # Barber and Odean's attention
            "top_gainer": moves[-1],
            "year_high": past[-1] / past.max(axis=0),
            "lottery": moves.max(axis=0),
        }
        leaders = np.argsort(-scores[self.buys], kind="stable")[:3]
        return random.choice([choices[int(place)] for place in leaders])
