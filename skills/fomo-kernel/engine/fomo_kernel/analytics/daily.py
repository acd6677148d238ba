"""How total profit and loss changed after a day, beside the same money in the index.

What has prices is marked to each close. The rest, contracts included, counts when it is realized,
as in the card's total. Dividends count on neither side.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from math import isclose, isnan

import numpy as np

from fomo_kernel.analytics.columns import sums_by
from fomo_kernel.analytics.compounding import compounded, daily_returns
from fomo_kernel.analytics.last_prices import last_closes, unseen_move
from fomo_kernel.analytics.pnl import exchange_gain_on_money_put_in
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import LONG_WEEKEND, Floats, Ints
from fomo_kernel.model.progress import LastPrice, Stretch, Valuation

_STEADY = 0.2
_DAY = timedelta(days=1)
_UP_TO_DATE = Valuation()


def stretch_since(
    portfolio: Portfolio, since: date, late: Sequence[Step] = (), then: Valuation = _UP_TO_DATE
) -> Stretch | None:
    """None if nothing that was held or closed can be given a result.

    The total of that day did not yet have the `late` steps, and rested on the prices of `then`.
    """
    tally = _Tally(portfolio, since, then)
    for symbol, numbers in tape_of(portfolio).by_symbol.items():
        tally.mark(symbol, numbers)
    tally.realize_the_rest()
    for step in late:
        tally.catch_up(step.symbol, _gain_by(portfolio, step, since))
    for symbol, last in then.prices.items():
        tally.catch_up_on_prices(symbol, last, late)
    return tally.stretch() if tally.by_symbol else None


class _Tally:
    """In the currency of totals."""

    def __init__(self, portfolio: Portfolio, since: date, then: Valuation) -> None:
        self.portfolio, self.since, self.then = portfolio, since, then
        self.book, self.grid, self.tape = portfolio.book, portfolio.grid, tape_of(portfolio)
        self.first = self.tape.row_after(since)
        self.by_row = np.zeros(len(self.grid.days) - self.first)  # of what is marked
        self.by_day: dict[date, float] = defaultdict(float)  # of the rest
        self.by_symbol: dict[str, float] = defaultdict(float)
        self.compared = self.in_index = self.at_start = self.revalued = self.by_delivery = 0.0
        self.marked, self.indexes, self.unrated = set[str](), set[str](), list[str]()
        self.behind: list[tuple[float, date]] = []  # the money held, at an earlier last close

    def mark(self, symbol: str, numbers: Ints) -> None:
        portfolio, grid, tape, first = self.portfolio, self.grid, self.tape, self.first
        held = _held(portfolio, numbers)
        if not len(numbers) or not (held[-1] or tape.rows[numbers[-1]] >= first):
            return
        rate = portfolio.rate(symbol)
        if rate is None or not _is_quoted(portfolio, symbol, self.since):
            return
        self.marked.add(symbol)
        *own, on_paper = _daily(portfolio, numbers, held, first)
        gain, overnight = (each * rate[first:] for each in own)
        # The card's total converts a paper gain at the latest rate.
        by_rates = on_paper * np.diff(rate[first:], prepend=self._rate_then(symbol))
        self.by_row += gain + by_rates
        self.revalued += float(by_rates.sum())
        self.by_symbol[symbol] = float((gain + by_rates).sum())
        if index := self._index_of(symbol):
            is_real = grid.days[first:] <= portfolio.market.series[symbol].quoted[1]
            gaps = sums_by(tape.rows[numbers], tape.delivery_gaps[numbers], len(grid.days))
            self.indexes.add(index)
            by_delivery = (gaps * rate)[first:]
            self.by_delivery += float(by_delivery[is_real].sum())
            self.compared += float((gain - by_delivery)[is_real].sum())
            self.in_index += float((overnight * _returns(grid.close[index], first))[is_real].sum())
            self.at_start += float(overnight[:1].sum())

    def realize_the_rest(self) -> None:
        book, tape = self.book, self.tape
        for step in (*tape.steps_of(np.flatnonzero(tape.after(self.since))), *book.contracts.steps):
            if step.day > self.since and step.realized and step.symbol not in self.marked:
                rate = self.grid.rate_on(self.portfolio.currency_of(step.symbol), step.day)
                if isnan(rate):
                    self.unrated.append(step.symbol)
                else:
                    self._add(step.symbol, step.day, step.realized * rate)

    def catch_up(self, symbol: str, gain: float) -> None:
        if gain and not isnan(gain):
            self._add(symbol, min(self.since + _DAY, self.book.as_of), gain)

    def catch_up_on_prices(self, symbol: str, last: LastPrice, late: Sequence[Step]) -> None:
        portfolio, grid, since = self.portfolio, self.grid, self.since
        if symbol not in self.tape.symbols or not _is_quoted(portfolio, symbol, since):
            return
        move, rate = unseen_move(portfolio, symbol, last, since, late), self._rate_then(symbol)
        if move is None or portfolio.rate(symbol) is None:
            return
        self.catch_up(symbol, move.gain * rate)
        self.behind.append((move.at_the_close * rate, last.closed))
        if index := self._index_of(symbol):
            until_then = grid.close[index][: grid.row(since) + 1]
            index_move = compounded(_returns(until_then, grid.row(last.closed) + 1))
            self.compared += move.since_the_close * rate
            self.in_index += move.at_the_close * index_move * rate

    def stretch(self) -> Stretch:
        portfolio, by_symbol, since = self.portfolio, self.by_symbol, self.since
        for row, gain in enumerate(self.by_row.tolist(), self.first):
            self.by_day[self.grid.day(row)] += gain
        mover = max(by_symbol, key=lambda symbol: abs(by_symbol[symbol]))
        _, began = max(self.behind, default=(0.0, since))
        largest = next((p.symbol for p in portfolio.positions if p.symbol in self.marked), "")
        return Stretch(
            since=since,
            gain=sum(by_symbol.values()),
            by_day=tuple(sorted(self.by_day.items())),
            mover=(mover, by_symbol[mover]) if len(by_symbol) > 1 else None,
            compared=self.compared,
            in_index=self.in_index if self.in_index or self.compared else None,
            index_return=self._index_return(began),
            left_out=self._left_out(),
            open_contracts=len(self.book.contracts.holdings),
            only_realized=not self.marked,
            revalued=self.revalued,
            by_delivery=self.by_delivery,
            on_money_put_in=exchange_gain_on_money_put_in(portfolio, since, self.then.rates),
            priced_after=began if began < since else None,
            priced_until=last_closes(portfolio).get(largest),
        )

    def _index_return(self, began: date) -> float | None:
        """Where much money came or went, it would not explain the amount."""
        if len(self.indexes) != 1:
            return None
        (index,) = self.indexes
        move = compounded(_returns(self.grid.close[index], self.tape.row_after(began)))
        is_steady = move and isclose(move * self.at_start, self.in_index, rel_tol=_STEADY)
        return move if is_steady else None

    def _left_out(self) -> tuple[str, ...]:
        """Also what was sold, since it brings in the result of all the time that it was held."""
        cycles = self.book.cycles if self.marked else ()
        sold = (c.symbol for c in cycles if c.closed and c.opened <= self.since < c.closed)
        symbols = dict.fromkeys([*self.book.holdings, *self.unrated, *sold])
        return tuple(symbol for symbol in symbols if symbol not in self.marked)

    def _add(self, symbol: str, day: date, gain: float) -> None:
        self.by_day[day] += gain
        # One leg of a spread says little, so contracts count under their underlying.
        self.by_symbol[self.book.underlying(symbol)] += gain

    def _index_of(self, symbol: str) -> str:
        index = self.portfolio.market.benchmarks.get(symbol, "")
        return index if _is_quoted(self.portfolio, index, self.since) else ""

    def _rate_then(self, symbol: str) -> float:
        currency = self.portfolio.currency_of(symbol)
        return self.then.rates.get(currency) or self.grid.rate_on(currency, self.since)


def _gain_by(portfolio: Portfolio, step: Step, day: date) -> float:
    """What the step had changed in the total by that day's close."""
    grid, gain = portfolio.grid, step.realized
    if step.symbol in grid.close and _is_quoted(portfolio, step.symbol, day):
        gain = step.shares * (grid.close[step.symbol].item(grid.row(day)) - step.price) - step.fee
    return gain * grid.rate_on(portfolio.currency_of(step.symbol), step.day)


def _is_quoted(portfolio: Portfolio, symbol: str, since: date) -> bool:
    """Prices that stop before the stretch begins would show a result of zero."""
    series, as_of = portfolio.market.series.get(symbol), portfolio.book.as_of
    needed = min(since.toordinal() + 1, as_of.toordinal() - LONG_WEEKEND)
    return series is not None and series.quoted[1] >= needed


def _daily(
    portfolio: Portfolio, numbers: Ints, held: Floats, first: int
) -> tuple[Floats, Floats, Floats]:
    """For each row from `first`: one symbol's gain, and the money and paper gain held overnight."""
    tape = tape_of(portfolio)
    close = np.nan_to_num(portfolio.grid.close[tape.steps[numbers[0]].symbol])
    rows, before = tape.rows[numbers], np.arange(first - 1, len(close))
    latest = np.searchsorted(rows, before, side="right") - 1
    value = np.where(latest < 0, 0.0, held[latest]) * close[before]
    # A transfer moves shares at the day's close, whatever they cost.
    prices = np.where(tape.transferred[numbers], close[rows], tape.prices[numbers])
    paid = np.bincount(rows, tape.shares[numbers] * prices + tape.fees[numbers], len(close))
    cost = tape.cost_changes[numbers].cumsum()
    on_paper = value - np.where(latest < 0, 0.0, cost[latest])
    return np.diff(value) - paid[first:], np.abs(value[:-1]), on_paper[:-1]


def _held(portfolio: Portfolio, numbers: Ints) -> Floats:
    """After each of a symbol's steps. One account may be short of it while another is long."""
    tape = tape_of(portfolio)
    held = np.zeros(len(numbers))
    for side in (1, -1):
        latest = np.maximum.accumulate(np.where(tape.sides[numbers] == side, numbers, -1))
        held += np.where(latest < 0, 0.0, tape.held_after[latest])
    return held


def _returns(level: Floats, first: int) -> Floats:
    return np.nan_to_num(daily_returns(level)[first:])
