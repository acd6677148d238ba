"""Once a week's trades reach a number, nothing more is opened or added to until Monday.

Closing counts as a trade but is never stopped. A regular plan does not count, and nor does the
first day of the history, when a whole book may be bought at once.
"""

from datetime import date

from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.policy import Policy, Stake


class MaxWeeklyTrades(Policy):
    def set_up(self) -> None:
        tape = self.tape
        self.counted: Flags = tape.decided & ~tape.planned & (tape.rows > tape.rows[:1])
        self.counts: list[bool] = self.counted.tolist()
        # Ordinal 1 is a Monday.
        self.weeks: list[int] = ((self.portfolio.grid.days[tape.rows] - 1) // 7).tolist()
        self.made = dict.fromkeys(self.weeks, 0)

    def watched(self) -> Flags:
        return self.counted & self.tape.entries

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        return 0.0 if self.made[self.weeks[step.number]] >= self.value else shares

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        if shares and self.counts[step.number]:
            self.made[self.weeks[step.number]] += 1

    def had_chance(self, since: date) -> bool:
        """Any day is a chance to trade too much."""
        return since < self.portfolio.book.as_of


POLICY = MaxWeeklyTrades
