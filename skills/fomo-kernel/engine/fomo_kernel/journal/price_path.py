"""When a price first got to a level, for a long or a short. Spans are after `since`, to `until`."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from fomo_kernel.model.market import Flags, PriceSeries


@dataclass(frozen=True)
class PricePath:
    series: PriceSeries
    short: bool

    def closed_beyond(self, stop: float, since: date, until: date) -> date | None:
        close = self.series.close
        return self._first(close > stop if self.short else close < stop, since, until)

    def touched_stop(self, stop: float, since: date, until: date) -> date | None:
        bars = self.series
        return self._first(bars.high >= stop if self.short else bars.low <= stop, since, until)

    def touched_target(self, target: float, since: date, until: date) -> date | None:
        bars = self.series
        return self._first(bars.low <= target if self.short else bars.high >= target, since, until)

    def day_after(self, day: date) -> date | None:
        """The next day with a bar."""
        return self._first(np.ones(len(self.series.days), dtype=bool), day, date.max)

    def _first(self, happened: Flags, since: date, until: date) -> date | None:
        days = self.series.days
        found = days[happened & (days > since.toordinal()) & (days <= until.toordinal())]
        return date.fromordinal(int(found[0])) if len(found) else None
