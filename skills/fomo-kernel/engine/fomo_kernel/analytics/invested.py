"""The measurable part of the book, day by day, beside its benchmarks and sectors."""

from collections import defaultdict

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sleeves import Sleeve, sleeve_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.instrument import InstrumentKind
from fomo_kernel.model.market import STALE_DAYS, Floats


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
    def capital(self) -> Floats:
        return self.overnight + self.added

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
        for (symbol, short), steps in sides.items():
            if compared and symbol not in portfolio.grid.index:
                continue
            benchmark = market.benchmarks[symbol] if compared else symbol
            own, other = self._window(symbol), self._window(benchmark)
            window = range(max(own.start, other.start), min(own.stop, other.stop))
            sleeve = sleeve_of(portfolio, steps, window, market.series[benchmark].dividends)
            if sleeve is None:
                continue
            self._add(sleeve)
            if compared:
                self._compare(sleeve, symbol, short)

    def _steps_by_side(self) -> dict[tuple[str, bool], list[Step]]:
        portfolio, strays = self._portfolio, self._portfolio.market.stray_steps
        spoiled = {portfolio.book.steps[number].cycle for number in strays}
        sides: dict[tuple[str, bool], list[Step]] = defaultdict(list)
        for cycle in portfolio.book.cycles:
            known = portfolio.is_priced(cycle.symbol) and cycle.currency in portfolio.grid.rate
            if known and cycle.number not in spoiled:
                sides[cycle.symbol, cycle.short] += cycle.steps
        return sides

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
        market_returns = _daily_returns(index[rows])
        self.market_gain[rows] += sleeve.overnight * market_returns
        sector_returns = np.full(len(market_returns), np.nan)
        if not short and (level := self._sector_level(symbol)) is not None:
            sector_returns = _daily_returns(level[rows])
        known = ~np.isnan(sector_returns)
        self.sector_gain[rows] += sleeve.overnight * np.where(known, sector_returns, market_returns)
        self.capital_in_known_sectors += float(sleeve.overnight @ known)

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


def _daily_returns(level: Floats) -> Floats:
    return np.concatenate(([0.0], level[1:] / level[:-1] - 1))
