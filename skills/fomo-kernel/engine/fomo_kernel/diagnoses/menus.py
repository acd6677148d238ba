"""Which of a morning's holdings a sale or an add really chose among."""

from collections.abc import Callable

import numpy as np

from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.tendency import FEWEST_DECISIONS
from fomo_kernel.model.market import Flags, Ints

_FAVOURITE = 0.5  # of all the decisions
_FAR_OLDER, _NEARLY_ALL = 2, 0.9  # times that quantile of the ages at which holdings are picked
_JUST_BEFORE = 7  # days before the first that was sold
_SOME_WINNERS = 0.25

Cells = tuple[Ints, Ints]


def menu_of_sales(conduct: Conduct) -> tuple[Flags, Cells]:
    return _menu(conduct, conduct.sales, _kept_apart)


def menu_of_adds(conduct: Conduct) -> tuple[Flags, Cells]:
    return _menu(conduct, conduct.adds, _passing_through)


def _menu(
    conduct: Conduct, steps: Flags, no_candidates: Callable[[Conduct, Flags, Cells], Flags]
) -> tuple[Flags, Cells]:
    """The holdings that could have been picked each day, and those that were."""
    holdings = conduct.holdings
    allowed = np.append(conduct.bets, False)  # the last is for -1
    made = steps[holdings.steps]
    days, columns = (axis[made] for axis in holdings.cells)
    # Going back to one stock whatever its price says nothing about winners and losers.
    times = np.bincount(holdings.cycle[days, columns], minlength=len(allowed))
    allowed[times > _FAVOURITE * len(days)] = False
    menu = allowed[holdings.cycle] & holdings.priced
    if (on_menu := menu[days, columns]).sum() >= FEWEST_DECISIONS:
        menu &= ~no_candidates(conduct, menu, (days[on_menu], columns[on_menu]))
    days, columns = days[menu[days, columns]], columns[menu[days, columns]]
    left_some = (np.bincount(days, minlength=len(menu)) < menu.sum(axis=1))[days]
    return menu, (days[left_some], columns[left_some])


def _kept_apart(conduct: Conduct, menu: Flags, chosen: Cells) -> Flags:
    """Holdings far older than those that get picked, such as investments beside the trading.

    They stay on the menu if they began as trades and nearly all were down on growing that old:
    that is the habit itself.
    """
    holdings = conduct.holdings
    reach = _FAR_OLDER * np.quantile(holdings.age[chosen], _NEARLY_ALL)
    is_old: Flags = menu & (holdings.age > reach)
    cycles, firsts = np.unique(holdings.cycle[is_old], return_index=True)
    opened = conduct.tape.days[conduct.tape.firsts]
    began = opened[holdings.cycle[chosen][~is_old[chosen]]].min() - _JUST_BEFORE
    is_later = opened[cycles] >= began
    if (holdings.gain[is_old][firsts][is_later] > 0).sum() > _SOME_WINNERS * is_later.sum():
        return is_old
    return np.asarray(is_old & (opened < began)[holdings.cycle])


def _passing_through(conduct: Conduct, menu: Flags, chosen: Cells) -> Flags:
    """Holdings far younger than those that get added to, such as trades beside the investments."""
    ages = conduct.holdings.age
    return np.asarray(menu & (ages < np.quantile(ages[chosen], 1 - _NEARLY_ALL) / _FAR_OLDER))
