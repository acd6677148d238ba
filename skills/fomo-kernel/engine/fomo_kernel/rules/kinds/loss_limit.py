"""A position ends once it closes further from its average cost than a set loss."""

from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.policy import Stake


class LossLimit(ExitPolicy):
    def stop(self, stake: Stake) -> tuple[float, int]:
        return stake.price_at_loss(self.value / 100), stake.opened


POLICY = LossLimit
