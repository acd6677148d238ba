"""Rules about when a position has to end, and when it may not yet."""

from datetime import date

import numpy as np

from fomo_kernel.analytics.tape import LEFTOVER
from fomo_kernel.model.book import Step
from fomo_kernel.model.events import Trade
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.policy import Policy, Stake


class LossLimit(ExitPolicy):
    """A position ends once it closes further from its average cost than a set loss."""

    def stop(self) -> tuple[float, int]:
        return self.value / 100, 0


class MaxLosingDays(ExitPolicy):
    """From a set age on, a position ends at its first close at a loss."""

    def stop(self) -> tuple[float, int]:
        return 0.0, int(self.value)


class MinHold(Policy):
    """No part of a position may be closed until it is a set number of days old."""

    def set_up(self) -> None:
        # Shares that came by transfer or merger, or from before the record, may be of any age.
        tape = self.tape
        arrivals = tape.steps_of(np.flatnonzero(tape.transferred & tape.grows))
        moved_in = (step.number for step in arrivals if not isinstance(step.events[0], Trade))
        undated = (tape.opens & ~tape.decided) | tape.flags(moved_in)
        self.age_is_known = tape.count_so_far(undated | (tape.uncosted_beside != 0)) == 0

    def watched(self) -> Flags:
        tape, sizes = self.tape, np.abs(self.tape.shares)
        is_tidying = (sizes < 1) & (sizes <= LEFTOVER * np.abs(tape.held_before))
        return np.asarray(tape.decided & ~tape.grows & ~is_tidying)

    def may_bind(self) -> Flags:
        return self.watched() & (self.tape.ages < self.value)

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        if step.day.toordinal() >= self.release_day(stake):
            return shares
        return 0.0 if self.age_is_known[step.number] else None

    def release_day(self, stake: Stake) -> int:
        return stake.opened + int(self.value)

    def had_chance(self, since: date) -> bool:
        """A position was still too young to sell."""
        return any(
            self.age_is_known[step.number]
            and (since - step.day).days + self.tape.ages[step.number] + 1 < self.value
            for step in self.tape.held_after_day(since)
        )
