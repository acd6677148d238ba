"""What stocks did against the index after they were bought or sold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import sign_flip_test
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.diagnoses.history import History
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Floats

_WEEK = 5


class Lag(NamedTuple):
    """Money by which buys fell behind the index and sales ran ahead of it."""

    by_step: dict[int, float]  # of priced steps only
    by_week: Floats  # trades that overlap share their luck, so weeks are the evidence

    @property
    def total(self) -> float:
        return sum(self.by_step.values())

    @property
    def p(self) -> float:
        return sign_flip_test(self.by_week)


def growth(portfolio: Portfolio, symbol: str) -> Floats | None:
    """Its total return in the currency of totals, if it has an index to be set against."""
    rate = portfolio.rate(symbol)
    if rate is None or not portfolio.is_priced(symbol) or symbol not in portfolio.grid.index:
        return None
    return portfolio.grid.total[symbol] * rate


def lag_after(history: History, steps: Sequence[Step], horizon: int) -> Lag:
    """From each step's own price to `horizon` trading days on, or to the as-of date."""
    portfolio = history.portfolio
    length, step_rows = len(portfolio.grid.days), portfolio.step_rows
    by_symbol = defaultdict(list)
    for step in steps:
        by_symbol[step.symbol].append(step)
    by_step: dict[int, float] = {}
    by_day = np.zeros(length)
    for symbol, own in by_symbol.items():
        if (stock := growth(portfolio, symbol)) is None:
            continue
        index, numbers = portfolio.grid.index[symbol], [step.number for step in own]
        start = np.array([step_rows[number] for number in numbers])
        end = np.minimum(start + horizon, length - 1)
        units = np.array([step.shares * history.rates[step.number] for step in own])
        worth = np.nan_to_num(units * portfolio.grid.close[symbol][start])
        same_day = np.where(worth, units * np.array([step.price for step in own]) - worth, 0)
        later = worth * np.nan_to_num(index[end] / index[start] - stock[end] / stock[start])
        by_step.update(zip(numbers, (same_day + later).tolist(), strict=True))
        exposed = np.cumsum(np.bincount(start, worth, length) - np.bincount(end, worth, length))
        by_day += np.bincount(start, same_day, length)
        by_day[1:] += exposed[:-1] * np.nan_to_num(index[1:] / index[:-1] - stock[1:] / stock[:-1])
    return Lag(by_step, np.add.reduceat(by_day, np.arange(0, length, _WEEK)).round(6))
