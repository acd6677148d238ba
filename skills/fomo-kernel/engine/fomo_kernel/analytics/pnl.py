"""Money made and lost: realized, unrealized, and wins against losses."""

import heapq
from collections import defaultdict
from datetime import date

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.book import Cycle
from fomo_kernel.model.events import CashKind
from fomo_kernel.model.performance import Evidence, Payoff, ProfitAndLoss

LARGEST_SALES = 5
_HALF_A_CENT = 0.005


def measure_pnl(portfolio: Portfolio) -> ProfitAndLoss:
    book = portfolio.book
    results = _converted_results(portfolio)
    unrealized: dict[str, float] = defaultdict(float)
    for position in portfolio.positions:
        if position.unrealized is not None:
            unrealized[position.currency] += position.unrealized
    return ProfitAndLoss(
        realized=book.realized,
        unrealized=dict(unrealized),
        total_realized=None if results is None else sum(results, 0.0),
        total_unrealized=_total_unrealized(portfolio, unrealized),
        dividends=book.cash_flows.get(CashKind.DIVIDEND, {}),
        fees=book.trade_fees,
        payoff=_payoff(portfolio, results),
        largest_sales=_largest_sales(portfolio, results or []),
        realized_curve=_realized_curve(portfolio, results or []),
    )


def _converted_results(portfolio: Portfolio) -> list[float] | None:
    """What each step realized, at its day's rate; None if a result has no rate."""
    results = []
    for step, rate in zip(portfolio.book.steps, portfolio.step_rates, strict=True):
        if rate is None and step.realized:
            return None
        results.append(step.realized * (rate or 0.0))
    return results


def _total_unrealized(portfolio: Portfolio, unrealized: dict[str, float]) -> float | None:
    rates = portfolio.grid.rate
    if (portfolio.positions and not unrealized) or not unrealized.keys() <= rates.keys():
        return None
    return sum((amount * rates[currency].item(-1) for currency, amount in unrealized.items()), 0.0)


def _payoff(portfolio: Portfolio, results: list[float] | None) -> Payoff | None:
    cycles = portfolio.book.cycles
    totals = np.bincount(tape_of(portfolio).cycles, results) if results else None

    def average(group: list[Cycle]) -> float | None:
        if totals is None or not group:
            return None
        return float(totals[[cycle.number for cycle in group]].mean())

    wins = [cycle for cycle in cycles if cycle.closed and cycle.realized >= _HALF_A_CENT]
    losses = [cycle for cycle in cycles if cycle.closed and cycle.realized <= -_HALF_A_CENT]
    if not wins and not losses:
        return None
    return Payoff(len(wins), len(losses), average(wins), average(losses))


def _largest_sales(portfolio: Portfolio, results: list[float]) -> tuple[Evidence, ...]:
    sales = (number for number, result in enumerate(results) if result)
    largest = heapq.nlargest(LARGEST_SALES, sales, key=lambda number: abs(results[number]))
    return tuple(portfolio.evidence(portfolio.book.steps[n], results[n]) for n in largest)


def _realized_curve(portfolio: Portfolio, results: list[float]) -> tuple[tuple[date, float], ...]:
    if not any(results):
        return ()
    grid = portfolio.grid
    so_far = np.bincount(portfolio.step_rows, results, len(grid.days)).cumsum()
    return tuple((grid.day(row), so_far.item(row)) for row in portfolio.chart_rows.tolist())
