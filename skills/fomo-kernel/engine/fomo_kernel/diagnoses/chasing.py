"""New positions opened after a run-up: the fear of missing out."""

from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.run_ups import RISE_DAYS, RUN_UP, run_up_scores
from fomo_kernel.diagnoses.history import History
from fomo_kernel.diagnoses.questions import RUN_UP as RUN_UP_QUESTION
from fomo_kernel.diagnoses.report import Report, by_symbol, habit_of_buys, plain, report
from fomo_kernel.diagnoses.tendency import Outcome, Tendency, counted, summed_by, week_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.rule import Rule

NAME = "chasing"
RULE = Rule("no_chasing")
_RULES = RULE, Rule("loss_limit", 20), Rule("max_position", 20)
_SHORTEST_WINDOW = 250  # trading days over which a stock's share of run-ups is taken


class Entry(NamedTuple):
    step: Step
    chased: bool
    chance: float  # the stock's own share of days that followed a run-up


def entries_of(history: History) -> list[Entry]:
    """One run-up lasts for weeks, so going back into a stock within a month counts once."""
    portfolio, entries = history.portfolio, []
    opens = [step for step in history.picks if step.opens and step.shares > 0 and step.price]
    if not opens:
        return []
    rows = portfolio.step_rows
    last = rows[opens[-1].number]
    first = max(0, min(rows[opens[0].number], last - _SHORTEST_WINDOW))
    for symbol, steps in by_symbol(opens).items():
        if not portfolio.is_priced(symbol):
            continue
        scores = run_up_scores(
            portfolio.market.series[symbol], portfolio.grid.days[first : last + 1]
        )
        known, hot = ~np.isnan(scores), scores > RUN_UP
        chance, previous = hot.sum() / max(1, known.sum()), -RISE_DAYS
        for step in steps:
            row = rows[step.number] - first
            if known[row] and row - previous >= RISE_DAYS:
                entries.append(Entry(step, bool(hot[row]), float(chance)))
                previous = row
    return entries


def test(history: History) -> Tendency | None:
    entries = entries_of(history)
    chased = np.array([entry.chased for entry in entries], dtype=bool)
    chances = np.array([entry.chance for entry in entries])
    positions = np.array([entry.step.cycle for entry in entries], dtype=np.int64)
    weeks = np.array([week_of(entry.step) for entry in entries], dtype=np.int64)
    return counted(chased, chances, positions, lambda: summed_by(weeks, chased - chances))


def examine(history: History, outcome: Outcome) -> Report:
    if habit := outcome.habit:
        chased = [entry.step for entry in entries_of(history) if entry.chased]
        return habit_of_buys(history, NAME, habit, _RULES, chased, RUN_UP_QUESTION)
    fact = plain("findings.chasing.untested")
    if outcome.tendency:
        fact = plain("findings.chasing.none", **outcome.tendency.figures)
    return report(history, NAME, outcome.level(), fact, [RULE])
