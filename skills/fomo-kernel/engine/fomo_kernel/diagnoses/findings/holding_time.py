"""A short-term trade that becomes an investment once it loses."""

from collections import defaultdict
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import label_evidence
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.diagnoses.conduct import MATERIAL, Conduct
from fomo_kernel.diagnoses.position_questions import about_held_loser
from fomo_kernel.diagnoses.report import (
    Examination,
    SymbolCase,
    Telling,
    Wording,
    fact_alone,
    ranked,
    report,
    worded,
)
from fomo_kernel.diagnoses.tendency import HabitResult, Tendency
from fomo_kernel.model.book import Cycle
from fomo_kernel.model.finding import FALL, FEWEST_POSITIONS, Level
from fomo_kernel.model.market import Flags
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.rule import Rule

NAME = "holding"
_SHORT_TERM = 45  # days: the longest usual hold that is still trading
_FEWEST_TRADES = 4
_FAR_LONGER, _AT_LEAST_DAYS = 4, 14  # times the usual hold, and days past it
_WEEK = 7
_PAST_STATED = 1.5  # times a stated horizon
_A_LOSS = 0.05
_LOPSIDED = 3  # losers that overstay, for each other position that does
_MOSTLY_WINNERS = 0.7
_TIME_LIMITS = (5, 10, 20, 30, 60, 90)
_LONG_LIMIT = 180


class Style(NamedTuple):
    """Positions of known age, split by whether they kept to the usual holding time."""

    usual: float  # days
    quick: Flags  # by cycle
    overstayed: Flags
    of_winners: bool  # the usual time is theirs alone

    @property
    def told(self) -> Message:
        days = _days(self.usual)
        return message("findings.holding.of_winners", days=days) if self.of_winners else days


@worked_out_once
def style_of(conduct: Conduct) -> Style | None:
    """None unless short trades are the usual thing."""
    tape, outcomes = conduct.tape, conduct.outcomes
    dated = conduct.bets & tape.decided[tape.firsts] & (tape.prices[tape.lasts] != 0)
    closed = dated & outcomes.closed & tape.decided[tape.lasts]
    if closed.sum() < _FEWEST_TRADES:
        return None
    winners, days = closed & (outcomes.realized > 0), outcomes.days_held
    of_winners = bool(_FEWEST_TRADES <= winners.sum() < closed.sum())
    usual = float(np.median(days[winners if of_winners else closed]))
    longest = max(_FAR_LONGER * usual, usual + _AT_LEAST_DAYS)
    quick = closed & (days <= longest)
    if usual > _SHORT_TERM or quick.sum() < _FEWEST_TRADES:
        return None
    # A loser that was bought well before the first short trade was never one.
    opened = tape.days[tape.firsts]
    is_older = _losers(conduct) & (opened < opened[quick].min() - max(usual, _WEEK))
    return Style(usual, quick, dated & (days > longest) & ~is_older, of_winners)


def test(conduct: Conduct) -> Tendency | None:
    """Does being down at the usual time to sell foretell overstaying it?

    The final result would not do: in a falling market whatever is held longest loses most.
    """
    if (style := style_of(conduct)) is None:
        return None
    quick, late = style.quick & conduct.outcomes.priced, style.overstayed & conduct.outcomes.priced
    if quick.sum() < _FEWEST_TRADES or not late.any():
        return None
    was_down, either = _were_down(conduct, style.usual), quick | late
    seen, usual = float(was_down[late].mean()), float(was_down[quick].mean())
    is_clear = (late & _losers(conduct)).sum() >= FEWEST_POSITIONS and seen - usual >= 0.25
    evidence = label_evidence(late[either], was_down[either].astype(float)) if is_clear else 0.0
    return Tendency("overstayed", int(late.sum()), seen, usual, evidence)


def examine(conduct: Conduct, outcome: HabitResult) -> Examination:
    style = style_of(conduct)
    late = conduct.cycles(style.overstayed & _losers(conduct)) if style else []
    if style and not outcome.is_habit and not _only_losers_stay(conduct, style, late):
        late = []
    cycles = defaultdict(list)
    for cycle in {c.number: c for c in (*late, *_past_stated_horizon(conduct))}.values():
        cycles[cycle.symbol].append(cycle)
    rule = _rule(conduct, style, list(cycles))
    cases = ranked(conduct, rule, (_case(conduct, own) for own in cycles.values()))
    if not outcome.is_habit and sum(case.materiality for case in cases) < 1:
        if style is None:
            return report(
                conduct, NAME, Level.UNTESTED, fact_alone("findings.holding.untested"), [rule]
            )
        return report(conduct, NAME, Level.NONE, _quiet(conduct, style), [rule])
    tell = partial(_tell, conduct, style, cycles)
    wording = tell(cases[0])[:2]
    if style and len(late) > 1:
        wording = worded(
            f"findings.holding.{'habit' if outcome.is_habit else 'several'}",
            usual=style.told,
            count=len(late),
            symbols=some_of([case.symbol for case in cases], 3),
            held=_days(median(map(conduct.days_held, late))),
            loss=conduct.money(-sum(map(conduct.result, late))),
        )
    rules = rule, Rule("loss_limit", 10)
    return report(conduct, NAME, outcome.level(is_event=True), wording, rules, cases, tell=tell)


def _quiet(conduct: Conduct, style: Style) -> Wording:
    outcomes = conduct.outcomes
    days = outcomes.days_held[conduct.bets & outcomes.closed & (outcomes.realized < 0)]
    if style.of_winners and len(days) and (held := float(np.median(days))) > 2 * style.usual + 1:
        return fact_alone("findings.holding.both", usual=_days(style.usual), losers=_days(held))
    return fact_alone("findings.holding.none", usual=style.told)


def _were_down(conduct: Conduct, age: float) -> Flags:
    """By cycle: at that age, or when it ended if that was sooner."""
    tape, grid = conduct.tape, conduct.portfolio.grid
    prices, lasted = tape.prices[tape.lasts], conduct.outcomes.days_held > age
    for symbol, openings in tape.by_symbol_among(tape.opens & lasted[tape.cycles]).items():
        rows = grid.days.searchsorted(tape.days[openings] + int(age))
        prices[tape.cycles[openings]] = grid.close[symbol].take(rows, mode="clip")
    return tape.sides[tape.firsts] * (prices - tape.prices[tape.firsts]) < 0


def _losers(conduct: Conduct) -> Flags:
    outcomes = conduct.outcomes
    return outcomes.known & (outcomes.gains <= -_A_LOSS) & (outcomes.results < 0)


def _only_losers_stay(conduct: Conduct, style: Style, losers: list[Cycle]) -> bool:
    """Someone who sometimes holds on, win or lose, is being consistent."""
    won, quick = conduct.outcomes.closed & (conduct.outcomes.realized > 0), style.quick.sum()
    others = style.overstayed.sum() - len(losers)
    if (style.quick & won).sum() >= _MOSTLY_WINNERS * quick:
        # Losses are seldom taken, so open winners are investments kept beside the trading.
        others = (style.overstayed & won).sum()
    return bool(_LOPSIDED * others <= len(losers) <= quick)


def _past_stated_horizon(conduct: Conduct) -> list[Cycle]:
    return [
        cycle
        for cycle in conduct.cycles(conduct.bets & ~conduct.outcomes.closed & _losers(conduct))
        if (horizon := conduct.horizons.get(cycle.symbol)) is not None
        and conduct.days_held(cycle) > max(_PAST_STATED * horizon, horizon + _TIME_LIMITS[0])
    ]


def _rule(conduct: Conduct, style: Style | None, symbols: list[str]) -> Rule:
    """A limit well beyond the user's own horizon, fixed before its cost is known."""
    stated = [conduct.horizons[symbol] for symbol in symbols if symbol in conduct.horizons]
    if style is None and stated:
        return Rule("max_losing_days", max(1, min(stated)))
    wanted = 2 * style.usual if style else _LONG_LIMIT
    return Rule("max_losing_days", next((n for n in _TIME_LIMITS if n >= wanted), _LONG_LIMIT))


def _case(conduct: Conduct, cycles: list[Cycle]) -> SymbolCase:
    steps = [cycle.steps[0] for cycle in cycles]
    lost = -sum(map(conduct.result, cycles))
    held = sum(conduct.still_held(cycle.steps) for cycle in cycles)
    return SymbolCase(cycles[0].symbol, steps, FALL * held, lost, conduct.share(lost) / MATERIAL)


def _tell(
    conduct: Conduct, style: Style | None, cycles: dict[str, list[Cycle]], case: SymbolCase
) -> Telling:
    cycle = min(cycles[case.symbol], key=conduct.result)
    stated = None if cycle.closed else conduct.horizons.get(case.symbol)
    fact, mirror = worded(
        f"findings.holding.{'one' if stated is None else 'stated'}",
        symbol=case.symbol,
        usual=style.told if style and stated is None else _days(stated or 0),
        held=_days(conduct.days_held(cycle)),
        loss=conduct.money(-conduct.result(cycle)),
    )
    return Telling(fact, mirror, about_held_loser(conduct, cycle, NAME))


def _days(days: float) -> Message:
    count = round(days)
    return message("findings.days", count=count) if count else message("findings.same_day")
