"""From a set age on, a position ends at its first close at a loss."""

from fomo_kernel.rules.exits import ExitPolicy


class MaxLosingDays(ExitPolicy):
    def stop(self) -> tuple[float, int]:
        return 0.0, int(self.value)


POLICY = MaxLosingDays
