"""Sizing and averaging down in contracts: too much put into one position, at once or by adds."""

import numpy as np

from fomo_kernel.analytics.columns import added_up, median, window_medians
from fomo_kernel.diagnoses.conduct import Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import ContractPositions, Stance
from fomo_kernel.diagnoses.findings import averaging_down, sizing
from fomo_kernel.diagnoses.findings.contracts.tail_loss import stop_for
from fomo_kernel.diagnoses.from_fills import losses_at, report_losses
from fomo_kernel.diagnoses.questions import ADDED_CONTRACTS, LARGE_ORDER
from fomo_kernel.diagnoses.report import Examination, untested, worded
from fomo_kernel.model.finding import Finding, Level
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.rule import Rule

_FEWEST = 8  # positions of one stance, for there to be a usual size
_NEIGHBOURS = 15  # on each side: sizes drift over the years
_OVERSIZED = 3  # times the usual


def examine_sizes(conduct: Conduct) -> Examination:
    """A statement seldom shows the cash behind contracts, so size is set against the usual one.

    As with shares, only the part above that size is its cost.
    """
    settled = conduct.settled_contracts
    settled = settled.among(settled.stances.argsort(kind="stable"))
    sizes = np.where(settled.stances == Stance.BOUGHT, settled.paid, settled.at_work)
    usual = np.full(len(settled), np.nan)
    for stance in Stance:
        if len(alike := np.flatnonzero(settled.stances == stance)) >= _FEWEST:
            starts = np.arange(len(alike)) - _NEIGHBOURS
            usual[alike] = window_medians(sizes[alike], starts, 2 * _NEIGHBOURS + 1)
    is_large = (sizes >= _OVERSIZED * usual) & (usual > 0)
    large, others = settled.among(is_large), settled.among(~is_large & ~np.isnan(usual))
    if not others:
        return untested(sizing.NAME, message("findings.contract_sizes.untested"))
    if not large:
        even = message("findings.contract_sizes.even", count=len(others), times=_OVERSIZED)
        return _quiet(sizing.NAME, even)
    excess = large.results * (1 - usual[is_large] / sizes[is_large])
    lost = -added_up(excess)
    wording = worded(
        "findings.contract_sizes",
        count=len(large),
        times=_OVERSIZED,
        result=conduct.money(large.result),
        excess=conduct.money(-lost),
        others=len(others),
        rest=conduct.money(others.result),
    )
    if lost < conduct.material_in_contracts or large.result >= others.result / 2:
        return _quiet(sizing.NAME, wording[0])
    rules, losses = _limits(conduct, large), losses_at(conduct, large.openings, -excess)
    return report_losses(conduct, sizing.NAME, Level.EVENT, wording, rules, losses, LARGE_ORDER)


def examine_adds(conduct: Conduct) -> Examination:
    """Only the adds are priced, since a position has to be losing before it can be averaged."""
    name, settled, tickets = averaging_down.NAME, conduct.settled_contracts, conduct.tickets
    places = settled.places_of(tickets)
    adds = np.flatnonzero(tickets.adds_to_a_loser & (places >= 0))
    adds = adds[places[adds].argsort(kind="stable")]
    priced = adds[~np.isnan(tickets.gains[adds])]
    if not len(priced):
        if len(settled) < _FEWEST:
            return untested(name, message("findings.contract_sizes.untested"))
        if tickets.may_add_to_a_loser.any():
            return untested(name, message("findings.contract_adds.unclear"))
        return _quiet(name, message("findings.contract_adds.never"))
    result = added_up(tickets.gains[priced])
    wording = worded("findings.contract_adds", count=len(priced), result=conduct.money(result))
    if -result < conduct.material_in_contracts:
        return _quiet(name, wording[0])
    rules = [Rule("no_averaging_contracts"), *_limits(conduct, settled.among(places[adds]))]
    losses = losses_at(conduct, priced, -tickets.gains[priced])
    return report_losses(conduct, name, Level.EVENT, wording, rules, losses, ADDED_CONTRACTS)


def _limits(conduct: Conduct, positions: ContractPositions) -> list[Rule]:
    """For the stance of the one that lost most."""
    stance = Stance(positions.stances[positions.results.argmin()])
    alike = conduct.settled_contracts.of(stance)
    if stance is not Stance.BOUGHT:
        return [stop_for(alike)]
    return [Rule("max_premium", round_figure(2 * median(alike.paid))), stop_for(alike)]


def _quiet(name: str, fact: Message) -> Examination:
    return Examination(Finding(name, Level.NONE, fact))
