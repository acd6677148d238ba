"""No part of a position may be closed until it is a set number of days old."""

from datetime import date

from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.policy import Policy, Stake


class MinHold(Policy):
    def watched(self) -> Flags:
        return self.tape.decided & ~self.tape.grows

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        if step.day.toordinal() >= self.release_day(stake):
            return shares
        return 0.0 if self._age_is_known(step) else None

    def release_day(self, stake: Stake) -> int:
        return stake.opened + int(self.value)

    def had_chance(self, since: date) -> bool:
        """A position was still too young to sell."""
        cycles = self.portfolio.book.cycles
        return any(
            self._age_is_known(step) and (since - cycles[step.cycle].opened).days + 1 < self.value
            for step in self.tape.held_after_day(since)
        )

    def _age_is_known(self, step: Step) -> bool:
        """Shares that came by transfer, or that join an older holding, may be of any age."""
        first = self.portfolio.book.cycles[step.cycle].steps[0]
        return first.is_decision and not self.tape.uncosted_beside.item(first.number)


POLICY = MinHold
