"""No adding to a losing position, except by a regular plan."""

from datetime import date

from fomo_kernel.model.book import Step
from fomo_kernel.rules.losers import held_a_loser
from fomo_kernel.rules.policy import Policy, Stake


class NoAveragingDown(Policy):
    def set_up(self) -> None:
        self.uncosted: list[float] = self.tape.uncosted_beside.tolist()

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        if not stake.held and self.uncosted[step.number]:
            return None
        return 0.0 if stake.loses_at(step.price) else shares

    def had_chance(self, since: date) -> bool:
        return held_a_loser(self.portfolio, since)


POLICY = NoAveragingDown
