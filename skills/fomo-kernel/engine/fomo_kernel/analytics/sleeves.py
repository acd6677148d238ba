"""One symbol's long or short holdings as an investment: each day's capital, cash flow and gain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Floats, Ints

_SHORT_MARGIN = 0.5  # a short that has gone wrong still ties up this share of what it owes


@dataclass(frozen=True)
class Sleeve:
    """Arrays have one value for each of `rows`, in the currency of totals."""

    rows: slice
    steps: Ints  # the numbers of those that fall on these rows
    overnight: Floats  # capital carried in from the row before
    added: Floats  # capital put in
    paid: Floats  # net cash in; dividends and, on the last row, what is still held come out
    gain: Floats


def sleeve_of(
    portfolio: Portfolio, steps: Sequence[Step], window: range, dividends: bool
) -> Sleeve | None:
    """What is held when the window opens flows in at that day's close. None if nothing is held."""
    symbol, short = steps[0].symbol, steps[0].shares < 0
    numbers = np.array([step.number for step in steps])
    tape = tape_of(portfolio)
    step_rows = tape.rows[numbers]
    first = max(window.start, step_rows.item(0))
    stop = window.stop if steps[-1].held_after else min(window.stop, step_rows.item(-1) + 1)
    rate = portfolio.rate(symbol)
    if first >= stop or rate is None:
        return None
    rows, closes = slice(first, stop), portfolio.grid.close[symbol]
    latest = np.searchsorted(step_rows, np.arange(first, stop), side="right") - 1
    held = tape.held_after[numbers[latest]]
    # A transfer moves shares at the day's close, whatever they cost.
    prices = np.where(tape.transferred[numbers], closes[step_rows], tape.prices[numbers])
    collateral = _collateral(steps, prices) if short else np.zeros(len(steps))
    cash = tape.shares[numbers] * prices + tape.fees[numbers] + np.diff(collateral, prepend=0.0)
    close, rate = closes[rows], rate[rows]
    value = (held * close + collateral[latest]) * rate
    inside = (step_rows >= first) & (step_rows < stop)

    def daily(amounts: Floats) -> Floats:
        return np.bincount(step_rows[inside] - first, amounts[inside], stop - first) * rate

    paid, added = daily(cash), daily(cash * tape.grows[numbers])
    if first > step_rows[0]:
        paid[0] = added[0] = value[0]
    if dividends:
        # What the total return has beyond the price's is what was paid out on that day.
        reinvested = portfolio.grid.total[symbol][rows] / close
        paid[1:] -= held[:-1] * close[1:] * rate[1:] * (reinvested[1:] / reinvested[:-1] - 1)
    gain = np.diff(value, prepend=0.0) - paid
    paid[-1] -= value[-1]
    capital = np.maximum(value, _SHORT_MARGIN * np.abs(held) * close * rate)
    overnight = np.concatenate(([0.0], capital[:-1]))
    return Sleeve(rows, numbers[inside], overnight, np.maximum(added, 0.0), paid, gain)


def _collateral(steps: Sequence[Step], prices: Floats) -> Floats:
    """The cash that stands behind a short after each step.

    A short counts as an investment of what it was sold for: that sum and the proceeds are put
    aside until it is covered.
    """
    collateral, behind = np.zeros(len(steps)), 0.0
    for at, step in enumerate(steps):
        if step.grows:
            behind -= 2 * step.shares * prices.item(at)
        else:
            behind *= step.held_after / step.held_before
        collateral[at] = behind
    return collateral
