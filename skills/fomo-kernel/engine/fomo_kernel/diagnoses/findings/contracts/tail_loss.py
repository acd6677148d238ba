"""A rare large loss that undoes many small gains, as selling options or scalping can bring."""

from collections.abc import Sequence
from datetime import date
from math import inf

import numpy as np

from fomo_kernel.analytics.columns import added_up, median
from fomo_kernel.analytics.obligations import shares_owed
from fomo_kernel.diagnoses.conduct import Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import ContractPositions, Stance
from fomo_kernel.diagnoses.from_fills import losses_at, report_losses
from fomo_kernel.diagnoses.questions import LARGE_LOSS
from fomo_kernel.diagnoses.report import Examination, fact_alone, report, untested, worded
from fomo_kernel.diagnoses.tendency import HabitResult
from fomo_kernel.model.book import Book, Campaign, Cycle
from fomo_kernel.model.contracts import Asset, Contract, Right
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
_NEAR_STRIKE = 0.05
_ROOM = 3  # times the usual win or loss, for the limit on offer


def examine(conduct: Conduct, _: HabitResult) -> Examination:
    """No habit is claimed: rare large losses are what these trades are paid for bearing."""
    groups = [conduct.settled_contracts.of(stance) for stance in (Stance.SOLD, Stance.FUTURE)]
    groups = [group for group in groups if len(_wins(group)) >= _FEWEST_WINS]
    if not groups:
        return untested(NAME, message("findings.tail_loss.untested"))
    bare = ((_without_offset(each, conduct.portfolio.book), each) for each in groups)
    group, whole = min(bare, key=lambda pair: _tails(pair[0]).result)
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
        if count := len(whole) - len(group):
            amount = conduct.money(group.result - whole.result)
            calm = fact_alone(
                "findings.tail_loss.left_out", fact=calm.fact, count=count, lost=amount
            )
        if any(conduct.portfolio.book.campaigns[at].rolls for at in group.campaigns.tolist()):
            calm = fact_alone("findings.tail_loss.rolls_as_one", fact=calm.fact)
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


def _without_offset(positions: ContractPositions, book: Book) -> ContractPositions:
    """Without the outsized losses that were not the price of selling an option."""
    while offset := [
        place
        for place in _tails(positions).campaigns.tolist()
        if _is_offset(book.campaigns[place], book)
    ]:
        positions = positions.among(~np.isin(positions.campaigns, offset))
    return positions


def _is_offset(position: Campaign, book: Book) -> bool:
    """No sold leg lost, or each that did had a cover elsewhere in the account."""
    if position.asset is Asset.FUTURE or not all(cycle.contract for cycle in position.cycles):
        return False
    sold = [cycle for cycle in position.cycles if cycle.short and cycle.realized < 0]
    others = [
        cycle
        for other in book.campaigns
        if other.symbol == position.symbol and other is not position
        if not any(leg.short and leg.contract for leg in other.cycles)
        for cycle in other.cycles
    ]
    is_spread = not all(cycle.short for cycle in position.cycles)
    return not (sold and is_spread) and all(_is_covered(leg, others, book) for leg in sold)


def _is_covered(sold: Cycle, others: Sequence[Cycle], book: Book) -> bool:
    """On each day that it grew, by what was still held on its last day."""
    terms = book.contracts.terms[sold.symbol]
    lasting = [cycle for cycle in others if (cycle.closed or date.max) >= sold.steps[-1].day]
    return all(
        round(_cover(terms, step.day, lasting, book), 6) >= -step.held_after
        for step in sold.steps
        if step.grows
    )


def _cover(sold: Contract, day: date, others: Sequence[Cycle], book: Book) -> float:
    """For how many contracts: shares, and bought options that pay from about the same price."""
    side, owed = 1 if sold.right is Right.CALL else -1, shares_owed(sold, day, book)
    cover = _older_shares(sold.underlying, day, book) / owed if side > 0 else 0.0
    for cycle in others:
        if not (held := [step.held_after for step in cycle.steps if step.day <= day]):
            continue
        if cycle.contract is None:
            cover += side * held[-1] / owed
        elif _stands_behind(cycle.contract, sold, side):
            cover += held[-1] * float(cycle.contract.multiplier / sold.multiplier)
    return cover


def _stands_behind(bought: Contract, sold: Contract, side: int) -> bool:
    lasts = (bought.expiry or date.min) >= (sold.expiry or date.max)
    further_out = side * (float(bought.strike or 0) / float(sold.strike or 1) - 1)
    return bought.right is sold.right and lasts and further_out <= _NEAR_STRIKE


def _older_shares(symbol: str, day: date, book: Book) -> float:
    """Those of unknown cost that were held that day. A dividend alone shows any number."""
    sales = [sale for sale in book.unknown_sales if sale.trade.symbol == symbol]
    if symbol in book.unseen and not sales:
        return inf
    moved_in = sum(m.shares for m in book.uncosted if m.symbol == symbol and m.day <= day)
    later = (sale for sale in sales if sale.trade.day >= day)
    sold = sum(float(sale.quantity) * book.split_since(symbol, sale.trade.day) for sale in later)
    return max(moved_in, sold)
