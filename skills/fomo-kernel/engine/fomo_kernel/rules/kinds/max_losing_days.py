"""From a set age on, a position ends at its first close at a loss."""

from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.policy import Stake


class MaxLosingDays(ExitPolicy):
    def stop(self, stake: Stake) -> tuple[float, int]:
        return stake.price_at_loss(0.0), stake.opened + int(self.value)


POLICY = MaxLosingDays
