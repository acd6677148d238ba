"""Much of the book sold during a market fall, and the same shares later bought back for more."""

from typing import NamedTuple

import numpy as np

from fomo_kernel.diagnoses.history import MATERIAL, History
from fomo_kernel.diagnoses.report import by_symbol
from fomo_kernel.model.book import Step
from fomo_kernel.rules.sizes import sizes_of

_MARKET_FALL = 0.1  # from its high of the past six months
_HIGH_ROWS, _SELLING_ROWS, _RETURN_ROWS = 126, 10, 252
_MUCH_OF_THE_BOOK = 1 / 3


class Retreat(NamedTuple):
    sales: list[Step]
    share: float  # of the book, net of what was bought meanwhile
    market_fall: float
    extra: dict[str, float]  # by symbol: paid to buy the shares back, less what they had fetched


def costly_retreat(history: History) -> Retreat | None:
    """The largest such sale, if coming back cost a material sum.

    Someone who never came back may have needed the money, and nothing is claimed about them.
    """
    portfolio, tape = history.portfolio, history.tape
    longs = history.decided & (tape.grows == (tape.shares > 0))
    flows = np.nan_to_num(-np.sign(tape.shares) * tape.amounts) * longs
    taken_out = np.bincount(tape.rows, flows, len(portfolio.grid.days))
    in_window = np.convolve(taken_out, np.ones(_SELLING_ROWS))[_SELLING_ROWS - 1 :]
    before = np.concatenate(([np.nan], sizes_of(portfolio).book[:-1]))
    shares = in_window / np.maximum(before, max(1.0, history.size / 2))
    starts = np.flatnonzero((shares >= _MUCH_OF_THE_BOOK) & (taken_out > 0)).tolist()
    for start in sorted(starts, key=lambda row: -in_window[row]):
        first, end = tape.rows.searchsorted([start, start + _SELLING_ROWS])
        sales = [
            step
            for step in tape.steps[first:end]
            if longs[step.number] and step.shares < 0 and step.symbol not in portfolio.book.unseen
        ]
        if sales and (fall := _market_fall(history, sales)) >= _MARKET_FALL:
            extra = _extra_paid(history, sales, history.steps(longs & tape.grows))
            is_material = history.share(sum(extra.values())) >= MATERIAL
            return (
                Retreat(sales, min(1.0, shares.item(start)), fall, extra) if is_material else None
            )
    return None


def _market_fall(history: History, sales: list[Step]) -> float:
    """On the day of the largest sale."""
    largest = max(sales, key=lambda step: history.amount([step]))
    index = history.portfolio.grid.index.get(largest.symbol)
    row = history.portfolio.step_rows[largest.number]
    if index is None or np.isnan(index[row]):
        return 0.0
    return float(1 - index[row] / np.nanmax(index[max(0, row - _HIGH_ROWS) : row + 1]))


def _extra_paid(history: History, sales: list[Step], buys: list[Step]) -> dict[str, float]:
    """Shares bought back for less count too, against the rest."""
    rows = history.portfolio.step_rows
    bought, extra = by_symbol(buys), dict[str, float]()
    for symbol, own in by_symbol(sales).items():
        left, last = -sum(step.shares for step in own), own[-1].number
        fetched = sum(step.amount for step in own) / left
        for buy in bought.get(symbol, []):
            if left > 0 and last < buy.number and rows[buy.number] <= rows[last] + _RETURN_ROWS:
                shares = min(left, buy.shares)
                more = shares * (buy.price - fetched) * history.rates[buy.number]
                extra[symbol], left = extra.get(symbol, 0.0) + more, left - shares
    return extra
