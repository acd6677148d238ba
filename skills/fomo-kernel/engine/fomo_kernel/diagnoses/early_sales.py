"""Sales after which the stock ran ahead of both the index and the holdings that were kept."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fomo_kernel.diagnoses.aftermath import growth, lag_after
from fomo_kernel.diagnoses.history import MATERIAL, History
from fomo_kernel.diagnoses.report import by_symbol
from fomo_kernel.model.book import Step

HORIZON = 126  # trading days: six months
_SHORTEST_AFTERMATH = 21
# Hindsight finds a stock that went on rising in anyone's history, so the bar is high.
_BEYOND_LUCK = 0.0025
_FEWEST_SYMBOLS = 2
_MOST_COMPARED = 40


class EarlySales(NamedTuple):
    missed: dict[Step, float]  # money, against the index
    beyond_kept: float | None  # the same against the holdings kept; None if none were


def early_sales(history: History, sales: Sequence[Step]) -> EarlySales | None:
    """None unless the gain that was missed is material and more than luck."""
    exits = _lasting_exits(history, sales)
    lag = lag_after(history, exits, HORIZON)
    if history.share(lag.total) < MATERIAL or lag.p > _BEYOND_LUCK:
        return None
    missed = {step: lag.by_step[step.number] for step in exits if step.number in lag.by_step}
    costly = {step.symbol for step, money in missed.items() if money > 0}
    beyond_kept = _beyond_kept(history, missed)
    if len(costly) < _FEWEST_SYMBOLS or (beyond_kept is not None and beyond_kept <= 0):
        return None
    return EarlySales(missed, beyond_kept)


def _lasting_exits(history: History, sales: Sequence[Step]) -> list[Step]:
    """Sales of at least half a holding that were not bought back."""
    portfolio = history.portfolio
    rows, latest = portfolio.step_rows, len(portfolio.grid.days) - _SHORTEST_AFTERMATH
    buys = by_symbol(step for step in portfolio.book.steps if step.shares > 0 and step.is_decision)
    numbers = {symbol: [step.number for step in steps] for symbol, steps in buys.items()}

    def is_lasting(sale: Step) -> bool:
        own, row = numbers.get(sale.symbol, []), rows[sale.number]
        following = bisect_right(own, sale.number)
        return row < latest and (following == len(own) or rows[own[following]] > row + HORIZON)

    return [s for s in sales if 0 < s.held_before <= -2 * s.shares and is_lasting(s)]


def _beyond_kept(history: History, missed: dict[Step, float]) -> float | None:
    """Against selling a holding picked at random instead, for the largest of the sales."""
    portfolio = history.portfolio
    levels = {
        s: level for s in portfolio.book.currencies if (level := growth(portfolio, s)) is not None
    }
    gaps = []
    for sale in sorted(missed, key=lambda step: -history.amount([step]))[:_MOST_COMPARED]:
        start = portfolio.step_rows[sale.number]
        end = min(start + HORIZON, len(portfolio.grid.days) - 1)
        kept = [
            levels[cycle.symbol].item(end) / levels[cycle.symbol].item(start)
            for cycle in portfolio.book.cycles
            if (cycle.closed is None or cycle.closed > sale.day)
            and cycle.opened <= sale.day
            and cycle.symbol != sale.symbol
            and cycle.symbol in levels
            and not cycle.short
        ]
        if kept:
            own = levels[sale.symbol]
            gaps.append(history.amount([sale]) * (own.item(end) / own.item(start) - np.mean(kept)))
    return float(np.nansum(gaps)) if gaps else None
