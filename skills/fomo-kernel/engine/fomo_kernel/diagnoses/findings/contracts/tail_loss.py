"""A rare large loss that undoes many small gains, as selling options or scalping can bring."""

import numpy as np

from fomo_kernel.analytics.columns import added_up, median
from fomo_kernel.diagnoses.conduct import Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import ContractPositions, Stance
from fomo_kernel.diagnoses.from_fills import losses_at, report_losses
from fomo_kernel.diagnoses.questions import LARGE_LOSS
from fomo_kernel.diagnoses.report import Examination, fact_alone, report, untested, worded
from fomo_kernel.diagnoses.tendency import HabitResult
from fomo_kernel.model.finding import Level
from fomo_kernel.model.market import Floats
from fomo_kernel.model.message import Value, message, some_of
from fomo_kernel.model.rule import Rule

NAME = "tail_loss"
_FEWEST_WINS = 5
_OUTSIZED = 5  # times the usual win, and the usual loss among the rest
_RARE = 20  # positions for each such loss
_MOST_TAILS = 3
_UNDONE = 1 / 3  # of all that the wins made
_ROOM = 3  # times the usual win or loss, for the limit on offer


def examine(conduct: Conduct, _: HabitResult) -> Examination:
    """No habit is claimed: rare large losses are what these trades are paid for bearing."""
    groups = [conduct.settled_contracts.of(stance) for stance in (Stance.SOLD, Stance.FUTURE)]
    groups = [group for group in groups if len(_wins(group)) >= _FEWEST_WINS]
    if not groups:
        return untested(NAME, message("findings.tail_loss.untested"))
    group = min(groups, key=lambda group: _tails(group).result)
    wins, tails = _wins(group), _tails(group)
    lost, gained, rule = -tails.result, added_up(wins), stop_for(group)
    kind = Stance(group.stances[0]).name.lower()
    figures: dict[str, Value] = {
        "what": message(f"findings.stances.{kind}"),
        "wins": len(wins),
        "gained": conduct.money(gained),
        "usual": conduct.money(median(wins)),
    }
    if lost < max(_UNDONE * gained, conduct.material_in_contracts):
        worst = conduct.money(float(group.results.min()))
        calm = fact_alone("findings.tail_loss.none", worst=worst, **figures)
        return report(conduct, NAME, Level.NONE, calm, [rule])
    losses = losses_at(conduct, tails.openings, -tails.results)
    wording = worded(
        "findings.tail_loss",
        count=len(tails),
        symbols=some_of(list(dict.fromkeys(loss.symbol for loss in losses)), _MOST_TAILS),
        lost=conduct.money(lost),
        times=round(lost / median(wins)),
        **figures,
    )
    return report_losses(conduct, NAME, Level.EVENT, wording, [rule], losses, LARGE_LOSS)


def stop_for(positions: ContractPositions) -> Rule:
    """Well beyond the usual result, so that it is no tighter than how they already trade."""
    usual = median(np.abs(positions.results))
    return Rule("max_contract_loss", round_figure(_ROOM * usual))


def _wins(positions: ContractPositions) -> Floats:
    return positions.results[positions.results > 0]


def _tails(positions: ContractPositions) -> ContractPositions:
    """The worst few, as far as they dwarf both the usual win and the other losses."""
    losers = positions.results.argsort(kind="stable")[: (positions.results < 0).sum()]
    most = min(_MOST_TAILS, 1 + len(positions) // _RARE)
    worst, ordinary = positions.among(losers[:most]), -positions.results[losers[most:]]
    line = _OUTSIZED * max(median(_wins(positions)), median(ordinary) if len(ordinary) else 0.0)
    return worst.among(-worst.results >= line)
