"""No adding to a losing position, except by a regular plan or in a broad fund."""

from datetime import date

from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.losers import held_a_loser
from fomo_kernel.rules.policy import Policy, Stake


class NoAveragingDown(Policy):
    def set_up(self) -> None:
        self.uncosted: list[float] = self.tape.uncosted_beside.tolist()

    def watched(self) -> Flags:
        return super().watched() & ~self.tape.exempt

    def may_bind(self) -> Flags:
        tape = self.tape
        return self.watched() & (tape.shares * (tape.prices - tape.costs_before) < 0) & ~tape.opens

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        if not stake.held and self.uncosted[step.number]:
            return None
        return 0.0 if stake.loses_at(step.price) else shares

    def had_chance(self, since: date) -> bool:
        return held_a_loser(self.portfolio, since, ~self.tape.exempt)


POLICY = NoAveragingDown
