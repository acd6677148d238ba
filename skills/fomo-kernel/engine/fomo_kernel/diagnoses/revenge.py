"""Larger buys right after a loss."""

from itertools import groupby
from math import exp, log
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import shuffle_test
from fomo_kernel.diagnoses.history import History
from fomo_kernel.diagnoses.questions import AFTER_LOSS
from fomo_kernel.diagnoses.report import Report, habit_of_buys, plain, report
from fomo_kernel.diagnoses.tendency import Outcome, Tendency, week_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.finding import FEWEST_POSITIONS
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.rule import Rule

NAME = "revenge"
RULE = Rule("pause_after_loss", 3)
_RULES = RULE, Rule("max_position", 20)
_STING_DAYS = 45
_NEIGHBOURS = 15  # on each side: order sizes drift over the years
_FEWEST = 4  # buys after a loss, and other buys
_LARGER = log(1.2)
_SAME_MONEY = 0.03  # a buy this close to the proceeds is a swap


class Buy(NamedTuple):
    step: Step
    size: float  # the logarithm of its amount
    after: int  # -1 if it is the first buy after a loss, 1 after a gain, otherwise 0


def buys_of(history: History) -> list[Buy]:
    buys: list[Buy] = []
    sales: list[Step] = []
    rates = history.rates
    for grows, steps in groupby(history.picks, attrgetter("grows")):
        if not grows:
            sales = list(steps)
            continue
        for step in steps:
            if amount := step.amount * rates[step.number]:
                after = _mood(history, sales, step, amount) if sales else 0
                if after is not None:
                    buys.append(Buy(step, log(amount), after))
                sales = []
    return buys


def _mood(history: History, sales: list[Step], buy: Step, amount: float) -> int | None:
    """How the last day's sales went. None where the buy says nothing either way."""
    latest = [sale for sale in sales if sale.day == sales[-1].day]
    if abs(amount - history.amount(latest)) <= _SAME_MONEY * amount:
        return None
    gain = sum(sale.gain_before * abs(sale.shares) * sale.cost_before for sale in latest)
    if (buy.day - latest[0].day).days > _STING_DAYS:
        return None
    return (gain > 0) - (gain < 0)


def test(history: History) -> Tendency | None:
    buys = buys_of(history)
    after = np.array([buy.after for buy in buys])
    stung = after < 0
    if min(stung.sum(), (~stung).sum()) < _FEWEST:
        return None
    sizes = _against_neighbours(np.array([buy.size for buy in buys]))
    gap = float(sizes[stung].mean() - sizes[~stung].mean())
    p = 1.0
    if gap >= _LARGER and _is_repeated(buys, stung & (sizes > 0)):
        p = shuffle_test(sizes, stung)
        if _reinvests(sizes, after):
            p = max(p, shuffle_test(sizes[after != 0], stung[after != 0]))
    return Tendency(int(stung.sum()), exp(gap), 1.0, p)


def examine(history: History, outcome: Outcome) -> Report:
    if habit := outcome.habit:
        steps = [buy.step for buy in buys_of(history) if buy.after < 0]
        return habit_of_buys(history, NAME, habit, _RULES, steps, AFTER_LOSS)
    fact = plain("findings.revenge.untested")
    if outcome.tendency:
        fact = plain("findings.revenge.none", **outcome.tendency.figures)
    return report(history, NAME, outcome.level(), fact, [RULE])


def _against_neighbours(sizes: Floats) -> Floats:
    sums, places = np.concatenate(([0.0], np.cumsum(sizes))), np.arange(len(sizes))
    start = np.maximum(places - _NEIGHBOURS, 0)
    end = np.minimum(places + _NEIGHBOURS + 1, len(sizes))
    return np.asarray(sizes - (sums[end] - sums[start]) / (end - start))


def _reinvests(sizes: Floats, after: Ints) -> bool:
    """Buys after a gain are larger too, so a loss can only be compared with a gain."""
    gains, others = sizes[after > 0], sizes[after == 0]
    return len(gains) > 1 and len(others) > 0 and gains.mean() - others.mean() >= _LARGER


def _is_repeated(buys: list[Buy], larger: Flags) -> bool:
    steps = [buys[place].step for place in np.flatnonzero(larger).tolist()]
    positions, weeks = {step.cycle for step in steps}, set(map(week_of, steps))
    return min(len(positions), len(weeks)) >= FEWEST_POSITIONS
