"""What one position's chart shows: its price, the user's trades and their average cost."""

from collections.abc import Iterable, Sequence
from datetime import date
from heapq import nlargest

import numpy as np

from fomo_kernel.analytics.portfolio import CHART_POINTS, Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.book import Origin, Step
from fomo_kernel.model.review import PositionStory

_MOST_TRADES = 60
_ROWS_BEFORE = 20
_ROWS_AFTER = 60


def position_stories(
    portfolio: Portfolio, symbols: Iterable[str], most_trades: int = _MOST_TRADES
) -> dict[str, PositionStory]:
    tape = tape_of(portfolio)
    steps = {s: tape.steps_of(tape.by_symbol[s]) for s in symbols if s in tape.symbols}
    return {symbol: _story(portfolio, own, most_trades) for symbol, own in steps.items() if own}


def _story(portfolio: Portfolio, steps: Sequence[Step], most_trades: int) -> PositionStory:
    symbol = steps[0].symbol
    trades = (step for step in steps if step.is_decision or step.origin is Origin.DELIVERY)
    largest = sorted(nlargest(most_trades, trades, lambda s: s.amount), key=lambda s: s.number)
    after, drawn = tape_of(portfolio).costs_after, (steps[at] for at in _spread(0, len(steps) - 1))
    costs = [(step.day, after.item(step.number) if step.held_after else 0.0) for step in drawn]
    return PositionStory(
        symbol=symbol,
        currency=portfolio.book.currencies[symbol],
        prices=_prices(portfolio, steps, largest) if portfolio.is_priced(symbol) else (),
        trades=tuple(map(portfolio.evidence, largest)),
        average_cost=tuple(costs),
    )


def _spread(first: int, last: int) -> list[int]:
    return sorted(set(np.linspace(first, last, CHART_POINTS).round().astype(int).tolist()))


def _prices(
    portfolio: Portfolio, steps: Sequence[Step], drawn: Sequence[Step]
) -> tuple[tuple[date, float], ...]:
    grid = portfolio.grid
    close = grid.close[steps[0].symbol]
    first, last = max(0, grid.row(steps[0].day) - _ROWS_BEFORE), len(close) - 1
    if not steps[-1].held_after:
        last = min(last, grid.row(steps[-1].day) + _ROWS_AFTER)
        if series := portfolio.market.series.get(steps[0].symbol):
            last = min(last, grid.row(date.fromordinal(series.days.item(-1))))
    rows = sorted({*_spread(first, last), *(grid.row(step.day) for step in drawn)})
    return tuple((grid.day(row), close.item(row)) for row in rows if not np.isnan(close[row]))
