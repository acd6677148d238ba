"""Overtrading in contracts: fees that take the gains, or make up much of the loss."""

import numpy as np
from msgspec.structs import replace

from fomo_kernel.analytics.columns import added_up
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.findings.overtrading import FEWEST_TRADES, NAME, slower_pace
from fomo_kernel.diagnoses.from_fills import losses_at, report_losses
from fomo_kernel.diagnoses.questions import PACE
from fomo_kernel.diagnoses.report import Examination, untested, worded
from fomo_kernel.model.finding import Finding, Level
from fomo_kernel.model.message import message

_OF_THE_LOSS = 0.25


def examine(conduct: Conduct) -> Examination:
    settled, tickets = conduct.settled_contracts, conduct.tickets
    count = (tickets.decided & settled.holds(tickets)).sum()
    if count < FEWEST_TRADES:
        return untested(NAME, message("findings.overtrading.few", count=conduct.choices))
    by_campaign = np.bincount(tickets.legs.positions, tickets.legs.fees)
    paid = settled.rates * by_campaign[settled.campaigns]
    fees, result = added_up(paid), settled.result
    if not fees:
        fact = message("findings.contract_fees.unlisted", count=len(settled))
        return Examination(Finding(NAME, Level.NONE, fact))
    wording = worded(
        "findings.contract_fees",
        count=len(settled),
        fees=conduct.money(fees),
        before=conduct.money(result + fees),
        after=conduct.money(result),
    )
    if result > 0 or fees < max(conduct.material_in_contracts, -_OF_THE_LOSS * result):
        return Examination(Finding(NAME, Level.NONE, wording[0]))
    rules, losses = [slower_pace(conduct)], losses_at(conduct, settled.openings, paid)
    found = report_losses(conduct, NAME, Level.EVENT, wording, rules, losses, PACE)
    # Fees are no matter of luck, if they are what turned a gain into a loss.
    return found._replace(finding=replace(found.finding, beyond_luck=result + fees >= 0))
