"""Rules about adding to a position."""

from datetime import date

from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.exits import held_a_loser
from fomo_kernel.rules.policy import Policy, Stake


class _AboutAdds(Policy):
    def watched(self) -> Flags:
        tape = self.tape
        return super().watched() & ~(tape.exempt | tape.no_adds)


class NoAveragingDown(_AboutAdds):
    """No adding to a losing position, except by a regular plan or in a broad fund."""

    def watched(self) -> Flags:
        """A check looks at the buys that only may be reinvestments, and cannot tell."""
        unproven = self.tape.unproven_crumbs & ~(self.tape.exempt | self.planned)
        return super().watched() | unproven if self.accuses else super().watched()

    def may_bind(self) -> Flags:
        tape = self.tape
        return self.watched() & (tape.shares * (tape.prices - tape.costs_before) < 0) & ~tape.opens

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        if not stake.held and self.tape.uncosted_beside[step.number]:
            return None
        if not stake.loses_at(step.price):
            return shares
        is_unsure = self.tape.cost_unsure[step.number] or self.tape.crumbs[step.number]
        return None if is_unsure else 0.0

    def had_chance(self, since: date) -> bool:
        return held_a_loser(self.portfolio, since, ~self.tape.exempt)


class MaxAdds(_AboutAdds):
    """One position may be added to only so many times, apart from plans and broad funds."""

    def set_up(self) -> None:
        so_far = self.tape.count_so_far(self.watched() & ~(self.tape.opens | self.tape.remainders))
        self.adds = so_far - so_far[self.tape.starts]

    def may_bind(self) -> Flags:
        return self.adds > self.value

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        return 0.0 if self.adds.item(step.number) > self.value else shares

    def had_chance(self, since: date) -> bool:
        """A position had no add left."""
        tape = self.tape
        held = (step for step in tape.held_after_day(since) if not tape.exempt[step.number])
        return any(self.adds[tape.lasts[step.cycle]] >= self.value for step in held)
