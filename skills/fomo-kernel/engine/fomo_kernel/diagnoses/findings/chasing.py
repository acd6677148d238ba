"""New positions opened after a run-up, or on a big day's move: the fear of missing out."""

from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.readings import RISE_DAYS, RUN_UP, big_moves, has_dropped, run_up_scores
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.questions import AFTER_RUN_UP
from fomo_kernel.diagnoses.report import Examination, Wording, fact_alone, habit_of_buys, report
from fomo_kernel.diagnoses.tendency import (
    LEANS,
    HabitResult,
    Tendency,
    counted,
    strongest,
    summed_by,
)
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.rule import Rule

NAME = "chasing"
RULE = Rule("no_chasing")
_AFTER_RUN_UP, _ON_JUMP, _AFTER_BIG_MOVE = "run_up", "jump", "big_move"
_OTHER_RULES = Rule("loss_limit", 20), Rule("max_position", 20)
_SHORTEST_WINDOW = 250  # trading days over which a stock's share of such days is taken
_AS_MANY = 0.5
_SOME_RISES = 0.3  # of the big moves bought after; with fewer, it is buying dips


class _Sign(NamedTuple):
    """By step: whether an entry came on such a day, and that stock's share of such days."""

    hits: Flags
    chances: Floats  # 0 for a step that is not tested

    def note(self, entries: Ints, on_entry: Floats, daily: Floats) -> None:
        """Each condition is 1, 0, or NaN where it is not known."""
        self.hits[entries] = on_entry == 1
        share = np.count_nonzero(daily == 1) / (np.count_nonzero(daily >= 0) or 1)
        self.chances[entries] = np.where(np.isnan(on_entry), 0, share)


def test(conduct: Conduct) -> Tendency | None:
    run_up, jump, big_move = _signs(conduct)
    after_big_move = _tested(conduct, _AFTER_BIG_MOVE, big_move)
    if after_big_move and jump.hits[big_move.hits].sum() < _SOME_RISES * big_move.hits.sum():
        after_big_move = after_big_move._replace(evidence=0.0)
    on_jump = _tested(conduct, _ON_JUMP, jump)
    if on_jump and on_jump.evidence >= LEANS and _buys_drops_too(conduct, jump):
        on_jump = on_jump._replace(evidence=0.0)
    return strongest(
        (4, _tested(conduct, _AFTER_RUN_UP, run_up)), (2, on_jump), (1, after_big_move)
    )


def _buys_drops_too(conduct: Conduct, jump: _Sign) -> bool:
    """As someone does who buys on the day of a company's results, whichever way they went."""
    tape, series = conduct.tape, conduct.portfolio.market.series
    drops = sum(
        int(has_dropped(series[symbol], tape.days[own], tape.prices[own]).sum())
        for symbol, own in tape.by_symbol_among((jump.chances > 0) & ~jump.hits).items()
    )
    return bool(drops >= _AS_MANY * jump.hits.sum())


def _tested(conduct: Conduct, name: str, sign: _Sign) -> Tendency | None:
    """Stocks move together, so the entries of one day count as one."""
    entries, tape = np.flatnonzero(sign.chances), conduct.tape
    hits, chances, rows = sign.hits[entries], sign.chances[entries], tape.rows[entries]
    tendency = counted(
        name,
        hits,
        chances,
        tape.cycles[entries],
        lambda: summed_by(conduct.weeks[entries], hits - chances),
        weights=1 / np.bincount(rows)[rows],
    )
    return tendency and tendency._replace(behind=[tape.steps[n] for n in entries[hits].tolist()])


def _signs(conduct: Conduct) -> tuple[_Sign, _Sign, _Sign]:
    tape, grid = conduct.tape, conduct.portfolio.grid
    signs = run_up, jump, big_move = _no_sign(conduct), _no_sign(conduct), _no_sign(conduct)
    opens = conduct.picked & tape.opens & tape.entries & tape.priced & (tape.shares > 0)
    if not opens.any():
        return signs
    first, last = tape.rows[opens][[0, -1]].tolist()
    window = slice(max(0, min(first, last - _SHORTEST_WINDOW)), last + 1)
    days = grid.days[window]
    for symbol, entries in tape.by_symbol_among(opens).items():
        series = conduct.portfolio.market.series[symbol]
        own = _apart(entries, tape.rows, RISE_DAYS)
        daily = np.heaviside(run_up_scores(series, days) - RUN_UP, 0.0)
        run_up.note(own, daily[tape.rows[own] - window.start], daily)
        own = _apart(entries, tape.rows, 2)
        # Only the stock's own trading days have a move of their own.
        bars = slice(*series.days.searchsorted((days[0], days[-1] + 1)))
        traded, closes = series.days[bars], series.close[bars]
        conditions = big_moves(
            series,
            np.concatenate((grid.days[tape.rows[own]], traded)),
            np.concatenate((tape.prices[own], closes)),
        )
        for sign, met in zip((jump, big_move), conditions, strict=True):
            sign.note(own, met[: len(own)], met[len(own) :])
    return signs


def _no_sign(conduct: Conduct) -> _Sign:
    count = len(conduct.tape.steps)
    return _Sign(np.zeros(count, dtype=bool), np.zeros(count))


def _apart(numbers: Ints, rows: Ints, length: int) -> Ints:
    """Going back into a stock while one move lasts counts once."""
    kept, previous = [], -length
    for number, row in zip(numbers.tolist(), rows[numbers].tolist(), strict=True):
        if row - previous >= length:
            kept.append(number)
            previous = row
    return np.array(kept, dtype=np.int64)


def examine(conduct: Conduct, outcome: HabitResult) -> Examination:
    if habit := outcome.habit:
        rule = RULE if habit.sign == _AFTER_RUN_UP else Rule("no_big_mover")
        return habit_of_buys(conduct, NAME, habit, (rule, *_OTHER_RULES), AFTER_RUN_UP)
    fact = (
        Wording(outcome.tendency.fact)
        if outcome.tendency
        else fact_alone("findings.chasing.untested")
    )
    return report(conduct, NAME, outcome.level(), fact, [RULE])
