"""The measurable part of the book, day by day, beside its benchmarks and sectors."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.compounding import daily_returns
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import LEFTOVER, tape_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.instrument import InstrumentKind
from fomo_kernel.model.market import STALE_DAYS, Floats, Ints

_SHORT_MARGIN = 0.5  # a short that has gone wrong still ties up this share of what it owes


class Sleeve(Struct, frozen=True):
    """One symbol's long or short holdings: a value for each row, in the currency of totals."""

    rows: slice
    steps: Ints  # the numbers of those that fall on these rows
    overnight: Floats  # capital carried in from the row before
    added: Floats  # capital put in
    paid: Floats  # net cash in; dividends and, on the last row, what is still held come out
    gain: Floats


def sleeve_of(portfolio: Portfolio, numbers: Ints, window: range, dividends: bool) -> Sleeve | None:
    """What is held when the window opens flows in at that day's close. None if nothing is held."""
    tape = tape_of(portfolio)
    opening, last = tape.steps_of(numbers[[0, -1]])
    symbol, short, step_rows = opening.symbol, opening.shares < 0, tape.rows[numbers]
    first = max(window.start, step_rows.item(0))
    stop = window.stop if last.held_after else min(window.stop, step_rows.item(-1) + 1)
    rate = portfolio.rate(symbol)
    if first >= stop or rate is None:
        return None
    rows, closes = slice(first, stop), portfolio.grid.close[symbol]
    latest = np.bincount(step_rows, minlength=stop).cumsum()[rows] - 1
    held = tape.held_after[numbers][latest]
    # A transfer moves shares at the day's close, whatever they cost.
    prices = np.where(tape.transferred[numbers], closes[step_rows], tape.prices[numbers])
    collateral = _collateral(tape.steps_of(numbers), prices) if short else np.zeros(len(numbers))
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


class Invested:
    """Sums over all sleeves, one value a grid row, in the currency of totals."""

    def __init__(self, portfolio: Portfolio) -> None:
        self._portfolio = portfolio
        self._windows: dict[str, range] = {}
        rows = len(portfolio.grid.days)
        self.overnight, self.added, self.paid, self.gain = np.zeros((4, rows))
        # What the overnight capital would have gained in its benchmark, and in its sector.
        self.market_gain, self.sector_gain = np.zeros((2, rows))
        self.paid_by_benchmark: dict[str, Floats] = defaultdict(lambda: np.zeros(rows))
        self.index_by_benchmark: dict[str, Floats] = {}
        self.gap_by_symbol: dict[str, float] = defaultdict(float)
        self.capital_in_known_sectors = 0.0
        self.is_measured = np.zeros(len(portfolio.book.steps), dtype=bool)  # by step number
        self._add_sleeves()

    @property
    def at_work(self) -> Floats:
        return self.overnight + self.added

    @cached_property
    def capital(self) -> Floats:
        """Zero on days with only a leftover, whose moves say nothing of anyone."""
        at_work = self.at_work
        return np.where(at_work < LEFTOVER * np.maximum.accumulate(at_work), 0.0, at_work)

    @property
    def nights(self) -> int:
        """How many of the days that count began with something held."""
        return int(np.count_nonzero(self.overnight * self.capital))

    def index_gain(self) -> Floats:
        """Gain so far of the same cash flows, put into each holding's benchmark."""
        gain = np.zeros(len(self.gain))
        for name, paid in self.paid_by_benchmark.items():
            index = np.nan_to_num(self.index_by_benchmark[name], nan=1.0)
            gain += (paid / index).cumsum() * index - paid.cumsum()
        return gain

    def _add_sleeves(self) -> None:
        portfolio, market = self._portfolio, self._portfolio.market
        sides = self._steps_by_side()
        # With a benchmark for only some, the others would be set against a market that stood still.
        compared = any(symbol in portfolio.grid.index for symbol, _ in sides)
        for (symbol, short), numbers in sides.items():
            if compared and symbol not in portfolio.grid.index:
                continue
            benchmark = market.benchmarks[symbol] if compared else symbol
            own, other = self._window(symbol), self._window(benchmark)
            window = range(max(own.start, other.start), min(own.stop, other.stop))
            if (series := market.series[symbol]).is_continued:
                end = portfolio.grid.row(date.fromordinal(series.quoted[1])) + 1
                window = range(window.start, min(window.stop, end))
            sleeve = sleeve_of(portfolio, numbers, window, market.series[benchmark].dividends)
            if sleeve is None:
                continue
            self._add(sleeve)
            if compared:
                self._compare(sleeve, symbol, short)

    def _steps_by_side(self) -> dict[tuple[str, bool], Ints]:
        """By symbol, and whether they are of a short."""
        tape = tape_of(self._portfolio)
        known = tape.priced & ~np.isnan(tape.rates) & ~tape.mistyped
        return {
            (symbol, side < 0): numbers
            for side in (1, -1)
            for symbol, numbers in tape.by_symbol_among(known & (tape.sides == side)).items()
        }

    def _window(self, name: str) -> range:
        """The rows on which a series has real prices."""
        if name not in self._windows:
            days = self._portfolio.grid.days
            first, last = self._portfolio.market.series[name].quoted
            if last + STALE_DAYS >= days[-1]:
                last = days.item(-1)
            self._windows[name] = range(*np.searchsorted(days, [first, last + 1]).tolist())
        return self._windows[name]

    def _add(self, sleeve: Sleeve) -> None:
        rows = sleeve.rows
        self.overnight[rows] += sleeve.overnight
        self.added[rows] += sleeve.added
        self.paid[rows] += sleeve.paid
        self.gain[rows] += sleeve.gain
        self.is_measured[sleeve.steps] = True

    def _compare(self, sleeve: Sleeve, symbol: str, short: bool) -> None:
        name, rows = self._portfolio.market.benchmarks[symbol], sleeve.rows
        index = self.index_by_benchmark[name] = self._portfolio.grid.index[symbol]
        self.paid_by_benchmark[name][rows] += sleeve.paid
        self.gap_by_symbol[symbol] -= float(sleeve.paid @ (index[-1] / index[rows]))
        market_returns = daily_returns(index[rows])
        self.market_gain[rows] += sleeve.overnight * market_returns
        sector_returns = market_returns
        if not short and (level := self._sector_level(symbol)) is not None:
            own = daily_returns(level[rows])
            sector_returns = np.where(np.isnan(own), market_returns, own)
            self.capital_in_known_sectors += float(sleeve.overnight @ ~np.isnan(own))
        self.sector_gain[rows] += sleeve.overnight * sector_returns

    def _sector_level(self, symbol: str) -> Floats | None:
        """Its sector fund, NaN where that has no prices. An index fund, no pick, is its own."""
        market, grid = self._portfolio.market, self._portfolio.grid
        instrument = market.instrument(symbol)
        is_index_fund = instrument.exempt or instrument.kind is InstrumentKind.SECTOR_ETF
        name = symbol if is_index_fund else market.sector_funds.get(symbol, "")
        if name not in market.series or market.series[name].currency not in grid.rate:
            return None
        dividends = market.series[market.benchmarks[symbol]].dividends
        level = (grid.total if dividends else grid.close)[name]
        level = level * grid.rate[market.series[name].currency]
        level[: self._window(name).start] = level[self._window(name).stop :] = np.nan
        return level
