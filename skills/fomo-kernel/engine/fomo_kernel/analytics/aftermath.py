"""What happened to a stock after it was sold."""

from bisect import bisect_left, bisect_right
from datetime import date, timedelta
from math import isfinite, nan
from operator import attrgetter

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import STALE_DAYS
from fomo_kernel.model.thesis import ExitFollowUp

_DAYS_TO_REPLACE = 5
_MOST = 0.75  # of the money that was put back to work
_DAY = attrgetter("day")


def returns_since(portfolio: Portfolio, trade: Step, last: date) -> tuple[float, float] | None:
    """Total returns of the stock, from the trade's price, and of its index."""
    symbol = trade.symbol
    grid, rate = portfolio.grid, portfolio.rate(symbol)
    if not portfolio.is_priced(symbol) or symbol not in grid.index or rate is None:
        return None
    start, end = grid.row(trade.day), grid.row(last)
    total, index = grid.total[symbol], grid.index[symbol]
    growth = total.item(end) * rate.item(end) / (total.item(start) * rate.item(start))
    stock = growth * grid.close[symbol].item(start) / (trade.price or nan) - 1
    market = index.item(end) / index.item(start) - 1
    return (stock, market) if isfinite(stock + market) else None


def follow_exit(portfolio: Portfolio, sale: Step, days: int, reason: str) -> ExitFollowUp | None:
    until = sale.day + timedelta(days=days)
    returns = returns_since(portfolio, sale, until)
    if returns is None:
        return None
    if portfolio.market.series[sale.symbol].quoted[1] < until.toordinal() - STALE_DAYS:
        return None
    bought = _replacement(portfolio, sale)
    theirs = bought and returns_since(portfolio, bought, until)
    replacement = (bought.symbol, theirs[0]) if bought and theirs else (None, None)
    return ExitFollowUp(sale.symbol, sale.day, days, reason, *returns, *replacement)


def _replacement(portfolio: Portfolio, sale: Step) -> Step | None:
    """The largest other buy within days of the sale, if most of the money went there."""

    def size(step: Step) -> float:
        return step.amount * (portfolio.rate_at(step) or 0.0)

    steps, last = portfolio.book.steps, sale.day + timedelta(_DAYS_TO_REPLACE)
    soon = steps[bisect_left(steps, sale.day, key=_DAY) : bisect_right(steps, last, key=_DAY)]
    buys = [step for step in soon if step.shares > 0 and step.is_decision]
    buys = [step for step in buys if step.symbol != sale.symbol]
    largest = max(buys, key=size, default=None)
    if largest is None or size(largest) < size(sale) / 2:
        return None
    in_it = sum(size(step) for step in buys if step.symbol == largest.symbol)
    return largest if in_it >= _MOST * min(size(sale), sum(map(size, buys))) else None
