"""Things done right with options and futures, from the fills alone."""

from collections.abc import Iterator, Set

import numpy as np

from fomo_kernel.analytics.columns import added_up, median
from fomo_kernel.diagnoses.conduct import Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import ContractPositions, Stance
from fomo_kernel.model.finding import FEWEST_POSITIONS, Strength
from fomo_kernel.model.market import Floats
from fomo_kernel.model.rule import Rule

_FEWEST = 5
_ENDED = 0.75  # of the positions: it is the losers that stay open, or lapse with no row
_MAIN = 0.25  # of the positions, for a stance to be worth a remark
_LARGER = 1.2
_SMALL_LOSSES = 2  # times the usual win
_MOSTLY = 0.9
_ALIKE = 2  # times the usual size
_OUTLIER = 4  # times the usual loss
_WEEK = 7
_NEARLY_ALL = 0.8  # of the premium


def contract_strengths(conduct: Conduct, flagged: Set[str]) -> Iterator[Strength]:
    """Best first. None is one that a finding contradicts."""
    settled = conduct.settled_contracts
    if len(settled) < _FEWEST:
        return
    closed = np.count_nonzero(conduct.contracts.closed)
    is_known = len(settled) >= max(_MOSTLY * closed, _ENDED * len(conduct.contracts))
    is_known &= conduct.lost_in_open_contracts < conduct.material_in_contracts
    if is_known and "tail_loss" not in flagged:
        yield from _of_results(conduct, settled.results)
    for look, *contradictions in (
        (_limited_risk, "tail_loss"),
        (_gave_time, "expiry"),
        (_even_sizes, "sizing", "revenge"),
        (_never_added, "averaging_down"),
        (_cut_before_expiry, "rolling"),
        (_flat_overnight, "tail_loss"),
        (_no_outlier, "tail_loss", "rolling"),
        (_mostly_won, "tail_loss"),
    ):
        if flagged.isdisjoint(contradictions):
            yield from look(conduct)


def _of_results(conduct: Conduct, results: Floats) -> Iterator[Strength]:
    wins, losses, worst = results[results > 0], -results[results < 0], -float(results.min())
    # A few trifling losses show no limit that was kept to.
    limit = worst if len(losses) >= _FEWEST else max(worst, median(np.abs(results)))
    stop = Rule("max_contract_loss", round_figure(limit)) if len(losses) else None
    if (net := added_up(results) - float(results.max())) >= conduct.material_in_contracts:
        yield Strength.of(
            "contract_gains", stop, wins=len(wins), count=len(results), net=conduct.money(net)
        )
    if min(len(wins), len(losses)) < _FEWEST:
        return
    win, loss = median(wins), median(losses)
    if worst <= _SMALL_LOSSES * win:
        largest, usual = conduct.money(worst), conduct.money(win)
        yield Strength.of("no_large_loss", stop, count=len(losses), worst=largest, win=usual)
    elif win >= _LARGER * loss:
        yield Strength.of("larger_wins", stop, win=conduct.money(win), loss=conduct.money(loss))


def _of(conduct: Conduct, stance: Stance) -> ContractPositions:
    is_alike = conduct.contracts.stances == stance
    return conduct.contracts.among(is_alike & (is_alike.sum() >= _MAIN * len(is_alike)))


def _limited_risk(conduct: Conduct) -> Iterator[Strength]:
    sold = _of(conduct, Stance.SOLD)
    if (hedged := int(sold.hedged.sum())) >= max(_FEWEST, _MOSTLY * len(sold)):
        yield Strength.of("limited_risk", None, hedged=hedged, count=len(sold))


def _gave_time(conduct: Conduct) -> Iterator[Strength]:
    days = conduct.tickets.days_left[_of(conduct, Stance.BOUGHT).openings]
    if (enough := int((days >= _WEEK).sum())) >= max(_FEWEST, _MOSTLY * len(days)):
        rule = Rule("min_days_to_expiry", _WEEK)
        yield Strength.of("gave_time", rule, enough=enough, count=len(days))


def _even_sizes(conduct: Conduct) -> Iterator[Strength]:
    paid = _of(conduct, Stance.BOUGHT).paid
    if len(paid) >= _FEWEST and (most := float(paid.max())) <= _ALIKE * median(paid):
        rule = Rule("max_premium", round_figure(most))
        yield Strength.of("even_premiums", rule, count=len(paid), most=conduct.money(most))
    futures, tickets = _of(conduct, Stance.FUTURE), conduct.tickets
    entered = np.bincount(tickets.positions, tickets.sizes * tickets.grows)[futures.campaigns]
    sizes = futures.at_work * entered / tickets.sizes[futures.openings]  # with its adds
    if len(sizes) >= _FEWEST and sizes.max() <= _ALIKE * median(sizes):
        yield Strength.of("even_futures", None, count=len(sizes), times=_ALIKE)


def _never_added(conduct: Conduct) -> Iterator[Strength]:
    tickets, losers = conduct.tickets, int((conduct.contracts.results < 0).sum())
    added, at_most = (
        len(np.unique(tickets.positions[adds & conduct.contracts.holds(tickets)]))
        for adds in (tickets.adds_to_a_loser, tickets.may_add_to_a_loser)
    )
    if losers >= _FEWEST and at_most == added <= (1 - _MOSTLY) * losers:
        name = "seldom_added" if added else "never_added"
        yield Strength.of(name, Rule("no_averaging_contracts"), added=added, count=losers)


def _cut_before_expiry(conduct: Conduct) -> Iterator[Strength]:
    """One that lapsed with no row counts as left to expire."""
    bought = _of(conduct, Stance.BOUGHT)
    ended = bought.among((bought.closed > 0) & ~(bought.results > 0))
    lost = -ended.results
    cut = (lost / ended.paid)[(lost > 0) & (lost < _NEARLY_ALL * ended.paid)]
    if len(cut) >= max(_FEWEST, 2 / 3 * len(ended)):
        yield Strength.of("cut_options", None, cut=len(cut), count=len(ended), share=median(cut))


def _flat_overnight(conduct: Conduct) -> Iterator[Strength]:
    """Flat by the end of the day, for someone whose futures could otherwise gap overnight."""
    futures = _of(conduct, Stance.FUTURE)
    flat = int((futures.closed == futures.opened).sum())
    if flat >= max(_FEWEST, _MOSTLY * len(futures)):
        yield Strength.of("flat_overnight", None, flat=flat, count=len(futures))


def _no_outlier(conduct: Conduct) -> Iterator[Strength]:
    losses = -conduct.contracts.results[conduct.contracts.results < 0]
    if len(losses) < FEWEST_POSITIONS:
        return
    if conduct.lost_in_open_contracts <= (most := float(losses.max())) <= _OUTLIER * median(losses):
        worst, usual = conduct.money(most), conduct.money(median(losses))
        rule = Rule("max_contract_loss", round_figure(most))
        yield Strength.of("no_outlier", rule, count=len(losses), worst=worst, usual=usual)


def _mostly_won(conduct: Conduct) -> Iterator[Strength]:
    """Of all that were opened, since one that is open or has lapsed may well be a loser."""
    wins = int((conduct.contracts.results > 0).sum())
    is_up = conduct.contracts.result > conduct.lost_in_open_contracts
    if 2 * wins > len(conduct.contracts) and is_up:
        yield Strength.of("mostly_won", None, wins=wins, count=len(conduct.contracts))
