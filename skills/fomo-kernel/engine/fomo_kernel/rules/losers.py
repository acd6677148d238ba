"""How far each position fell between one step and the next."""

from datetime import date

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import once_per_portfolio, tape_of
from fomo_kernel.model.market import Flags, Floats
from fomo_kernel.rules.policy import SAME_PRICE


@once_per_portfolio
def worst_closes(portfolio: Portfolio) -> Floats:
    """For each step, the lowest close until the next; for a short, minus the highest."""
    tape = tape_of(portfolio)
    worst = np.full(len(tape.steps), np.inf)
    spans = np.column_stack((tape.rows, tape.until_rows))
    for side in (1, -1):
        held = (tape.until_rows > tape.rows) & (side * tape.held_after > 0)
        for symbol, numbers in tape.by_symbol.items():
            if len(chosen := numbers[held[numbers]]):
                closes = np.append(side * portfolio.grid.close[symbol], np.inf)
                worst[chosen] = np.fmin.reduceat(closes, spans[chosen].ravel())[::2]
    return worst


def held_a_loser(portfolio: Portfolio, since: date, among: Flags) -> bool:
    """Whether a position left by one of those steps stood at a loss after that day."""
    tape = tape_of(portfolio)
    first = tape.row_after(since)
    for step in tape.held_after_day(since):
        if among[number := step.number]:
            rows = slice(max(first, tape.rows[number]), tape.until_rows[number])
            prices = portfolio.grid.close[step.symbol][rows]
            if (following := tape.following[number]) >= 0 and tape.decided[following]:
                prices = np.append(prices, tape.prices[following])
            cost = tape.costs_after[number]
            if (np.sign(step.held_after) * (prices - cost) < -SAME_PRICE * cost).any():
                return True
    return False
