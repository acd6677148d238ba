"""A position ends once it closes further from its average cost than a set loss."""

from fomo_kernel.rules.exits import ExitPolicy


class LossLimit(ExitPolicy):
    def stop(self) -> tuple[float, int]:
        return self.value / 100, 0


POLICY = LossLimit
