"""No buy may take one stock past a share of the book."""

import math

import numpy as np

from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.policy import Policy, Stake
from fomo_kernel.rules.sizes import ROUNDING, sizes_of


class MaxPosition(Policy):
    def set_up(self) -> None:
        tape, self.sizes, self.cap = self.tape, sizes_of(self.portfolio), self.value / 100
        share_price = np.where(tape.prices > 0, tape.prices * tape.rates, np.nan)
        self.most_shares: list[float] = (self.cap * self.sizes.book_after / share_price).tolist()
        self.uncosted: list[float] = np.abs(tape.uncosted_beside).tolist()
        self.cannot_judge: list[bool] = self.sizes.cannot_judge(self.cap).tolist()

    def watched(self) -> Flags:
        return self.tape.entries & ~self.tape.exempt

    def may_bind(self) -> Flags:
        return self.sizes.weights > self.cap

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        most, held = self.most_shares[step.number], stake.held + self.uncosted[step.number]
        if held + shares <= most * ROUNDING:
            return shares
        if self.cannot_judge[step.number] or math.isnan(most):
            return None
        return max(0.0, most - held)

    def over_cap(self, row: int) -> set[tuple[str, ...]]:
        values, book = self.sizes.closing(row)
        over = np.abs(values) > self.cap * ROUNDING * book
        instrument = self.portfolio.market.instrument
        return {(s,) for s, n in self.tape.symbols.items() if over[n] and not instrument(s).exempt}


POLICY = MaxPosition
