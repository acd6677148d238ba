"""For each open position that was added to: a regular plan, averaging a loser, or unclear."""

from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.findings.averaging_down import DEEP, ROUNDING
from fomo_kernel.model.book import Cycle, Step
from fomo_kernel.model.finding import Pattern

_EXTRAS_OUTWEIGH = 1.5  # times the plan's money
_MOSTLY = 2 / 3  # of the money added
_DOUBLING_DEPTH = 0.1


def patterns(conduct: Conduct) -> dict[str, Pattern]:
    return {
        cycle.symbol: pattern
        for cycle in conduct.cycles(~conduct.outcomes.closed)
        if (pattern := _pattern(conduct, cycle))
    }


def _pattern(conduct: Conduct, cycle: Cycle) -> Pattern | None:
    """None where no add was planned or made at a loss: there is nothing to tell apart."""
    buys = [step for step in cycle.steps if step.is_decision and step.grows and step.price]
    if not conduct.savings[cycle.number]:
        buys = [step for step in buys if not conduct.tape.crumbs[step.number]]
    planned = [step for step in buys if conduct.tape.planned[step.number]]
    extras = [step for step in buys if not conduct.tape.planned[step.number] and not step.opens]
    lower = [step for step in extras if step.gain_before < -ROUNDING]
    if conduct.savings[cycle.number] and _sum(lower) <= _EXTRAS_OUTWEIGH * _sum(planned):
        return Pattern.DCA
    added = (step for step in lower if conduct.adds[step.number])
    chosen = [step for step in added if not conduct.instalments[step.number]]
    if _sum(chosen) >= _MOSTLY * _sum(extras) and _goes_deep(chosen):
        return Pattern.AVERAGING_LOSER
    is_fund = conduct.portfolio.market.instrument(cycle.symbol).exempt
    return Pattern.UNCLEAR if (planned or lower) and not is_fund else None


def _goes_deep(steps: list[Step]) -> bool:
    """One add may be anything, unless it doubles a position that is well down."""
    if len(steps) == 1:
        only = steps[0]
        return only.gain_before <= -_DOUBLING_DEPTH and abs(only.shares) > abs(only.held_before)
    return any(step.gain_before <= -DEEP for step in steps)


def _sum(steps: list[Step]) -> float:
    return sum(step.amount for step in steps)
