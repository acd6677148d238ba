"""Rules that turn down an entry by how the chart looked at the previous close."""

import numpy as np

from fomo_kernel.analytics.grid import carried
from fomo_kernel.analytics.readings import (
    RUN_UP,
    Readings,
    against_trend,
    big_moves,
    choppy,
    run_up_scores,
    stretched,
)
from fomo_kernel.analytics.tape import in_place
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import STALE_DAYS, Flags, Floats, Ints, PriceSeries
from fomo_kernel.rules.policy import Policy, Stake


class EntryFilter(Policy):
    """A kind only has to give its `verdicts`."""

    # Adds pass, unless the opening was refused and the add has become the opening.
    only_new_positions = False

    def verdicts(self, series: PriceSeries, days: Ints, numbers: Ints) -> Floats:
        """For the steps of those numbers and days: 1 refuses, 0 allows, NaN is unsure."""
        raise NotImplementedError

    def set_up(self) -> None:
        tape, verdicts = self.tape, np.full(len(self.tape.steps), np.nan)
        for symbol, numbers in tape.by_symbol.items():
            if series := self.portfolio.market.series.get(symbol):
                verdicts[numbers] = self.verdicts(series, tape.days[numbers], numbers)
        self.refused = in_place(verdicts)

    def watched(self) -> Flags:
        return super().watched() & ~self.tape.exempt

    def may_bind(self) -> Flags:
        return np.not_equal(self.refused, 0)

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        passes = self.only_new_positions and stake.held and not self.tape.fresh_starts[step.number]
        refused = 0 if passes else self.refused[step.number]
        return shares if refused == 0 else 0.0 if refused == 1 else None


class ChartFilter(EntryFilter):
    """Turns down a new position by one of the conditions that `losses` measures."""

    only_new_positions = True

    def refuses(self, readings: Readings, side: int) -> Floats:
        """For each bar, whether an entry on that side is refused after it."""
        raise NotImplementedError

    def watched(self) -> Flags:
        return self.tape.entries & ~self.planned

    def verdicts(self, series: PriceSeries, days: Ints, numbers: Ints) -> Floats:
        real = series.real_bars
        readings = Readings(series.high[real], series.low[real], series.close[real])
        long, short = (
            carried(days - 1, series.days[real], self.refuses(readings, side)) for side in (1, -1)
        )
        is_stale = days - series.quoted[1] > STALE_DAYS
        return np.where(is_stale, np.nan, np.where(self.tape.shares[numbers] > 0, long, short))


class NoChasing(EntryFilter):
    """No buying a stock after a run-up, except by a regular plan."""

    def watched(self) -> Flags:
        return super().watched() & (self.tape.shares > 0)

    def verdicts(self, series: PriceSeries, days: Ints, numbers: Ints) -> Floats:
        return np.heaviside(run_up_scores(series, days) - RUN_UP, 0.0)


class NoBigMover(NoChasing):
    """No new long on the day after a big move either way, or on a day that is already one up."""

    only_new_positions = True

    def verdicts(self, series: PriceSeries, days: Ints, numbers: Ints) -> Floats:
        jumped, moved = big_moves(series, days, self.tape.prices[numbers])
        return np.maximum(jumped, moved)


class NoCounterTrend(ChartFilter):
    """No new long below the 200-day exponential average, and no new short above it."""

    def refuses(self, readings: Readings, side: int) -> Floats:
        return against_trend(readings.trend, side)


class NoStretchedEntry(ChartFilter):
    """No new long when RSI is overbought, and no new short when it is oversold."""

    def refuses(self, readings: Readings, side: int) -> Floats:
        return stretched(readings.rsi, side)


class NoChopEntry(ChartFilter):
    """No new position while the price is going nowhere."""

    def refuses(self, readings: Readings, side: int) -> Floats:
        return choppy(readings.efficiency)
