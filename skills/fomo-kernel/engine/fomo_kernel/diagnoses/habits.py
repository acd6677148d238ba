"""Every test for a habit, and the evidence that each needs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from fomo_kernel.diagnoses import choices
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.findings import (
    averaging_down,
    chasing,
    exits,
    holding_time,
    overtrading,
    revenge,
)
from fomo_kernel.diagnoses.findings.contracts import long_shots, rolling
from fomo_kernel.diagnoses.tendency import LEANS, HabitResult, Tendency

_OFTEN = 0.25


class HabitTest(NamedTuple):
    run: Callable[[Conduct], Tendency | None]
    bar: float  # without the habit, one trader in this many at most would ever reach it


# Holding and overtrading have a high bar, since their costly cases are events anyway.
TESTS = {
    averaging_down.NAME: HabitTest(choices.adding_to_losers, 25),
    exits.NAME: HabitTest(choices.selling_winners, 30),
    holding_time.NAME: HabitTest(holding_time.test, 200),
    chasing.NAME: HabitTest(chasing.test, 30),
    revenge.NAME: HabitTest(revenge.test, 30),
    overtrading.NAME: HabitTest(overtrading.test, 50),
    long_shots.EXPIRY: HabitTest(partial(long_shots.test, long_shots.EXPIRY), 20),
    long_shots.LOTTERY: HabitTest(partial(long_shots.test, long_shots.LOTTERY), 20),
    rolling.NAME: HabitTest(rolling.test, 20),
}


def find_habits(conduct: Conduct) -> dict[str, HabitResult]:
    """A bar limits the chance of ever reaching it, so a habit once shown stands while it leans."""
    if not conduct.choices:
        return {}
    shown = conduct.portfolio.recalled.habits
    outcomes = {}
    for name, test in TESTS.items():
        tendency, bar = test.run(conduct), test.bar
        if tendency and name in shown:
            tendency, bar = tendency.told_by(shown[name]), LEANS
        outcomes[name] = HabitResult(tendency, tendency is not None and tendency.evidence >= bar)
    return outcomes


def good_habits(conduct: Conduct, outcomes: Mapping[str, HabitResult]) -> dict[str, Tendency]:
    """The leans away from a habit that meet the same standard."""
    return {
        name: outcome.tendency
        for name, outcome in outcomes.items()
        if outcome.tendency and outcome.tendency.opposite >= TESTS[name].bar
        if not _is_hollow(conduct, name)
    }


def _is_hollow(conduct: Conduct, habit: str) -> bool:
    """The lean is real, and yet the praise for it would be untrue."""
    tape = conduct.tape
    if habit == exits.NAME:  # a loss that is taken late was not cut
        losses = -conduct.gains[conduct.sales & (conduct.gains < 0)]
        return bool((losses > exits.DEEP_LOSS).sum() > _OFTEN * len(losses))
    if habit == chasing.NAME:  # only openings are tested
        opened, added = (
            tape.amounts[each] for each in (conduct.picked & tape.begins, conduct.adds)
        )
        return bool(np.nansum(added) > np.nansum(opened))
    return False
