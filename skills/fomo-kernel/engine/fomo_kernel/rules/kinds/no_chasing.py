"""No buying a stock after a run-up, except by a regular plan."""

import numpy as np

from fomo_kernel.analytics.run_ups import RUN_UP, run_up_scores
from fomo_kernel.model.market import Flags, Floats, Ints, PriceSeries
from fomo_kernel.rules.policy import EntryFilter


class NoChasing(EntryFilter):
    def watched(self) -> Flags:
        return super().watched() & (self.tape.shares > 0)

    def verdicts(self, series: PriceSeries, days: Ints, sides: Floats) -> Floats:
        return np.heaviside(run_up_scores(series, days) - RUN_UP, 0.0)


POLICY = NoChasing
