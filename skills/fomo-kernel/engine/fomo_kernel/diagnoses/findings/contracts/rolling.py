"""A losing option replaced by a later one, so that the position goes on."""

from collections.abc import Sequence
from math import isnan

import numpy as np
from msgspec.structs import replace

from fomo_kernel.analytics.chance import label_evidence
from fomo_kernel.analytics.contract_tape import contract_tape_of
from fomo_kernel.analytics.obligations import likely_unseen_covers
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.contract_positions import Stance, loss_in_a_fall
from fomo_kernel.diagnoses.from_fills import report_losses, total
from fomo_kernel.diagnoses.questions import ROLLED_LOSER
from fomo_kernel.diagnoses.report import (
    Examination,
    OrderLoss,
    Wording,
    fact_alone,
    report,
    untested,
)
from fomo_kernel.diagnoses.tendency import FEWEST_DECISIONS, HabitResult, Tendency, is_repeated
from fomo_kernel.model.finding import Level
from fomo_kernel.model.market import Ints
from fomo_kernel.model.message import message
from fomo_kernel.model.performance import Obligation
from fomo_kernel.model.rule import Rule
from fomo_kernel.rules.contract_walk import fair_gains
from fomo_kernel.rules.kinds import policy_for
from fomo_kernel.rules.tickets import Ticket, tickets_of
from fomo_kernel.rules.walk import walk

NAME = "rolling"
RULE = Rule("no_rolling_losers")
_MORE_OFTEN = 0.15


def _closes(conduct: Conduct) -> Ints:
    """Expiries count, since letting an option end is the other choice.

    A future is rolled because it expires, whatever its result.
    """
    tickets, contracts = conduct.tickets, conduct.contracts
    in_options = contracts.among(contracts.stances != Stance.FUTURE).holds(tickets)
    return np.flatnonzero(in_options & ~tickets.grows & (tickets.realized != 0))


def test(conduct: Conduct) -> Tendency | None:
    """Is a loser rolled more often than a winner? Rolling all by the calendar is no habit."""
    tickets, closes = conduct.tickets, _closes(conduct)
    # An assignment of unknown result is a loser, or the only losers would be the rolled ones.
    lost, rolled = ~(tickets.came_to[closes] >= 0), tickets.any_leg(tickets.legs.rolled_out)[closes]
    losers, winners = rolled[lost], rolled[~lost]
    if min(len(losers), len(winners)) < FEWEST_DECISIONS or not rolled.any():
        return None
    seen, usual = float(losers.mean()), float(winners.mean())
    is_clear = seen - usual >= _MORE_OFTEN and is_repeated(tickets.positions[closes[lost & rolled]])
    evidence = label_evidence(rolled, lost.astype(np.float64)) if is_clear else 0.0
    return Tendency("rolled_losers", len(losers), seen, usual, evidence)


def examine(conduct: Conduct, outcome: HabitResult) -> Examination:
    """What is priced is all that came after a losing roll, and not the loss that led to it."""
    numbers = list(walk(policy_for(RULE, conduct.portfolio)).cuts)
    rolls = [tickets_of(conduct.portfolio)[number] for number in numbers]
    if not rolls:
        if len(_closes(conduct)) < FEWEST_DECISIONS:
            return untested(NAME, message("findings.rolling.untested"))
        return report(conduct, NAME, Level.NONE, fact_alone("findings.rolling.never"), [RULE])
    gains = fair_gains(np.array(numbers), conduct.portfolio).tolist()
    losses = [
        OrderLoss(roll.symbol, roll.legs[0], 0.0 if isnan(gain) else -gain, _at_risk(conduct, roll))
        for roll, gain in zip(rolls, gains, strict=True)
    ]
    lost, unknown = total(losses), sum(map(isnan, gains))
    losing = [result for result in conduct.tickets.replaced[numbers].tolist() if result < 0]
    taken = conduct.money(-sum(losing))
    fact = message("findings.rolling.fact", count=len(losing), taken=taken)
    if unknown < len(rolls):
        key = "findings.rolling.so_far" if unknown else "findings.rolling.since"
        fact = message(key, fact=fact, result=conduct.money(-lost), count=unknown)
        if _counts_an_assignment(conduct, rolls):
            fact = message("findings.rolling.assigned", fact=fact)
    mirror = message("findings.rolling.mirror", count=len(losing), lost=conduct.money(lost))
    if habit := outcome.habit:
        mirror = habit.mirror
        fact = message("findings.rolling.habit", fact=fact, seen=habit.seen, usual=habit.usual)
    elif lost < conduct.material_in_contracts:
        return report(conduct, NAME, Level.NONE, Wording(fact), [RULE])
    level = outcome.level(is_event=True)
    found = report_losses(conduct, NAME, level, (fact, mirror), [RULE], losses, ROLLED_LOSER)
    if unknown < len(rolls):
        return found
    return found._replace(finding=replace(found.finding, cost_from_fills=None))


def _counts_an_assignment(conduct: Conduct, rolls: Sequence[Ticket]) -> bool:
    legs = contract_tape_of(conduct.portfolio)
    rolled_into = [leg.cycle for roll in rolls for leg in roll.legs]
    return bool(np.isin(legs.cycles[legs.delivered & (legs.values > 0)], rolled_into).any())


def _at_risk(conduct: Conduct, roll: Ticket) -> float:
    """Of the legs that are still open. A call on shares, seen or not, can only miss a gain."""
    book = conduct.portfolio.book
    cycles, may_be_covered = book.contracts.cycles, book.unseen or likely_unseen_covers(book)
    held = {leg.symbol for leg in roll.legs if leg.opens and not cycles[leg.cycle].closed}
    return sum(
        loss_in_a_fall(contract)
        for contract in (conduct.portfolio.contracts if held else ())
        if contract.symbol in held
        and not (contract.obligation is Obligation.MUST_SELL and may_be_covered)
    )
