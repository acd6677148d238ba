"""What a changed decision is worth, when all the cash it frees or needs is the index's.

A share's worth is counted in units of its position's index, together with the dividends that it
has paid so far. Holding it from one day to another then gains the difference between two such
figures, and every change can be priced on its own. NaN marks what cannot be priced.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.performance import Evidence
from fomo_kernel.rules.exits import Quote
from fomo_kernel.rules.tape import Tape, once_per_portfolio, tape_of
from fomo_kernel.rules.walk import Objection, Walk


@dataclass(frozen=True)
class _Stock:
    per_money: Floats  # on each row, the index units that one of its currency buys
    dividends: Floats  # paid on one share up to each row
    fee_rate: float  # what its real trades paid


@dataclass(frozen=True)
class Costs:
    tape: Tape
    stocks: dict[str, _Stock]  # only those with prices, a rate and an index
    at_steps: Floats  # one share at each step's price, with its fee
    charted: Floats  # [symbol, chart point]: one share at the close
    index: Floats  # [symbol, chart point]: one unit, in the currency of totals

    @cached_property
    def kept(self) -> Floats:
        """What one share held after each step came to, through the real sales that followed."""
        tape = self.tape
        kept: list[float] = self.charted[tape.symbol_numbers, -1].tolist()
        worth, following = self.at_steps.tolist(), tape.following.tolist()
        before = np.where(tape.opens, np.nan, tape.held_after - tape.shares)
        adds = tape.grows & (tape.decided | tape.transferred)
        left = np.where(adds, 1.0, tape.held_after / before).tolist()
        for number in range(len(kept) - 1, -1, -1):
            if (later := following[number]) >= 0:
                kept[number] = left[later] * kept[later] + (1 - left[later]) * worth[later]
        return np.array(kept)

    def effects(self, objections: Sequence[Objection]) -> Floats:
        """For each, final wealth with it minus final wealth without."""
        numbers = np.array([item.step.number for item in objections], dtype=np.int64)
        shares = np.array([item.shares for item in objections])
        symbols = self.tape.symbol_numbers[numbers]
        start = self.at_steps[numbers]
        end = np.where(self.tape.grows[numbers], self.kept[numbers], self.charted[symbols, -1])
        for place, item in enumerate(objections):
            if item.exit:
                start[place], end[place] = self._closing(item, item.exit), self.kept[numbers[place]]
            elif item.resumed:
                end[place] = self._closing(item, item.resumed)
        effects: Floats = shares * (end - start) * self.index[symbols, -1]
        return np.where(self._priced[numbers], effects, np.nan)

    def curve(self, walked: Walk) -> Floats:
        """Wealth under the rule minus real wealth, at each chart point."""
        tape, rows_of = self.tape, self.tape.portfolio.grid.rows
        changes = np.copysign(walked.traded, tape.shares) - tape.shares
        curve = self._gains(np.arange(len(changes)), tape.rows, changes, self.at_steps)
        extra = [(item, q) for item in walked.objections if (q := item.exit or item.resumed)]
        return curve + self._gains(
            np.array([item.step.number for item, _ in extra], dtype=np.int64),
            np.array([rows_of[day] for _, (day, _) in extra], dtype=np.int64),
            np.array([item.shares if item.exit else -item.shares for item, _ in extra]),
            np.array([self._closing(item, quote) for item, quote in extra]),
        )

    @cached_property
    def _priced(self) -> Flags:
        """A cycle is priced whole or not at all."""
        gaps = np.bincount(self.tape.cycles, np.isnan(self.at_steps))
        return np.equal(gaps[self.tape.cycles], 0)

    def _closing(self, item: Objection, quote: Quote) -> float:
        """One share, in a trade that was not really made and that shrinks the position."""
        stock = self.stocks.get(item.step.symbol)
        if stock is None:
            return np.nan
        portfolio = self.tape.portfolio
        row = portfolio.grid.rows[quote[0]]
        fee = stock.fee_rate if portfolio.book.cycles[item.step.cycle].short else -stock.fee_rate
        return quote[1] * (1 + fee) * stock.per_money.item(row) + stock.dividends.item(row)

    def _gains(self, numbers: Ints, rows: Ints, shares: Floats, worth: Floats) -> Floats:
        chosen = self._priced[numbers] & (shares != 0)
        points = self.tape.portfolio.chart_rows.searchsorted(rows[chosen])
        cells = self.tape.symbol_numbers[numbers[chosen]] * self.index.shape[1] + points

        def running(amounts: Floats) -> Floats:
            by_cell = np.bincount(cells, amounts[chosen], self.index.size)
            return by_cell.reshape(self.index.shape).cumsum(axis=1, dtype=np.float64)

        gains = (running(shares) * self.charted - running(shares * worth)) * self.index
        total: Floats = np.nansum(gains, axis=0)
        return total


def evidence_for(portfolio: Portfolio, item: Objection, effect: float) -> Evidence:
    """The real trade objected to, or the exit that was called for."""
    step, known = item.step, None if np.isnan(effect) else effect
    if item.exit is None:
        return portfolio.evidence(step, known)
    day, currency = date.fromordinal(item.exit[0]), portfolio.book.currencies[step.symbol]
    return Evidence(day, step.symbol, item.shares, item.exit[1], currency, step.source, known)


@once_per_portfolio
def costs_of(portfolio: Portfolio) -> Costs:
    tape, grid, points = tape_of(portfolio), portfolio.grid, portfolio.chart_rows
    stocks, at_steps = {}, np.full(len(tape.steps), np.nan)
    charted, index = np.full((2, len(tape.symbols), len(points)), np.nan)
    paid = tape.prices + tape.fees / tape.shares
    for symbol, numbers in tape.by_symbol.items():
        rate = portfolio.rate(symbol)
        if rate is None or symbol not in grid.index or not portfolio.is_priced(symbol):
            continue
        close, rows, number = grid.close[symbol], tape.rows[numbers], tape.symbols[symbol]
        stock = stocks[symbol] = _stock(tape, symbol, rate / grid.index[symbol])
        # A transfer is booked at cost, but the shares that leave with it are worth the close.
        known_close = np.where(np.isnan(close[rows]), paid[numbers], close[rows])
        price = np.where(tape.transferred[numbers], known_close, paid[numbers])
        at_steps[numbers] = price * stock.per_money[rows] + stock.dividends[rows]
        charted[number] = close[points] * stock.per_money[points] + stock.dividends[points]
        index[number] = grid.index[symbol][points]
    at_steps[list(portfolio.market.stray_steps)] = np.nan
    return Costs(tape, stocks, at_steps, charted, index)


def _stock(tape: Tape, symbol: str, per_money: Floats) -> _Stock:
    grid, numbers = tape.portfolio.grid, tape.by_symbol[symbol]
    close, total = grid.close[symbol], grid.total[symbol]
    paid = (close[:-1] * total[1:] / total[:-1] - close[1:]) * per_money[1:]
    decided = numbers[tape.decided[numbers]]
    turnover = float(np.abs(tape.shares[decided]) @ tape.prices[decided])
    fee_rate = float(tape.fees[decided].sum()) / turnover if turnover else 0.0
    return _Stock(per_money, np.concatenate(([0.0], np.nancumsum(paid))), fee_rate)
