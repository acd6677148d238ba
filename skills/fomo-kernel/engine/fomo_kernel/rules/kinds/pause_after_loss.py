"""After a loss is taken, nothing is opened or added to for some days, except by a regular plan."""

from datetime import date, timedelta

from fomo_kernel.model.book import Step
from fomo_kernel.rules.policy import Policy, Stake


class PauseAfterLoss(Policy):
    def set_up(self) -> None:
        self.exits: list[bool] = (self.tape.decided & ~self.tape.grows).tolist()
        self.pause, self.resumes = timedelta(days=self.value), date.min

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        return 0.0 if step.day < self.resumes else shares

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        if self.exits[step.number] and stake.loses_at(step.price):
            self.resumes = step.day + self.pause

    def had_chance(self, since: date) -> bool:
        """Some day of a pause has come since."""
        return since < self.portfolio.book.as_of and (self.resumes - since).days > 1


POLICY = PauseAfterLoss
