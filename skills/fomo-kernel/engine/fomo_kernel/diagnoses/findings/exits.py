"""Winners sold and losers kept, open ones included, and sales that came too soon."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import partial
from statistics import median

from msgspec.structs import replace

from fomo_kernel.diagnoses.conduct import MATERIAL, Conduct
from fomo_kernel.diagnoses.hindsight import EarlySales, Retreat, costly_retreat, early_sales
from fomo_kernel.diagnoses.position_questions import about_held_loser, about_sale
from fomo_kernel.diagnoses.questions import RETREAT, SELLING_WINNERS
from fomo_kernel.diagnoses.report import (
    MOST_EVIDENCE,
    Examination,
    SymbolCase,
    Telling,
    Wording,
    by_symbol,
    fact_alone,
    ranked,
    report,
    worded,
)
from fomo_kernel.diagnoses.tendency import HabitResult, Tendency
from fomo_kernel.model.book import Cycle, Step
from fomo_kernel.model.finding import FALL, Level
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Rule

NAME = "exits"
DEEP_LOSS = 0.2
RULE = Rule("loss_limit", 100 * DEEP_LOSS)
_RULES = RULE, Rule("max_losing_days", 90), Rule("min_hold", 30)
_MUCH_LOST = 0.1  # of the book
_FEWEST_WINNERS_SOLD = 2
_ONE_FALL = timedelta(days=183)  # an answer covers later sales in the same fall
_HOLDS = (30, 90, 180, 365, 730)  # days


def examine(conduct: Conduct, outcome: HabitResult) -> Examination:
    at_a_gain, at_a_loss = conduct.sales & (conduct.gains > 0), conduct.sales & (conduct.gains < 0)
    sold, winners = int(conduct.sales.sum()), int(at_a_gain.sum())
    losers = {cycle.symbol: cycle for cycle in _deep_losers(conduct)}
    kept = ranked(conduct, RULE, (_kept(conduct, cycle) for cycle in losers.values()))
    tell = partial(_tell_kept, conduct, losers)
    excused = conduct.portfolio.recalled.excused
    unexcused = costly_retreat(conduct, excused.get(RETREAT.name, date.min) + _ONE_FALL)
    if unexcused and SELLING_WINNERS.name in excused:  # or that answer would cover this too
        return _bought_back(conduct, unexcused)
    if habit := outcome.habit:
        wording = _with_kept(conduct, habit.fact, kept), habit.mirror
        return _losers_held(conduct, Level.HABIT, wording, habit, conduct.steps(at_a_gain), kept)
    leans = winners >= max(_FEWEST_WINNERS_SOLD, 2 * (sold - winners))
    if leans and sum(case.materiality for case in kept) >= 1:
        wording = worded(
            "findings.exits.kept",
            sales=sold,
            winners=winners,
            count=len(kept),
            symbols=some_of([case.symbol for case in kept], 3),
            depth=DEEP_LOSS,
            loss=conduct.money(sum(case.lost for case in kept)),
        )
        return report(conduct, NAME, Level.EVENT, wording, _RULES, kept, tell=tell)
    retreat = unexcused or (costly_retreat(conduct) if RETREAT.name in excused else None)
    if (tendency := outcome.tendency) and _holding_cost_most(conduct, outcome, retreat):
        count = len(conduct.replay(RULE).cost_by_symbol)
        fact, mirror = worded("findings.exits.held_on", count=count, depth=DEEP_LOSS)
        wording = _with_kept(conduct, fact, kept), mirror
        return _losers_held(conduct, Level.EVENT, wording, tendency, conduct.steps(at_a_gain), kept)
    if retreat:
        return _bought_back(conduct, retreat)
    for variant, sales in (("early", at_a_gain), ("shaken_out", at_a_loss)):
        if early := early_sales(conduct, sales):
            return _sold_early(conduct, variant, early)
    found = report(conduct, NAME, outcome.level(), _quiet(conduct, outcome, sold, winners), [RULE])
    return found._replace(steps=conduct.steps(at_a_gain)) if outcome.lean else found


def _deep_losers(conduct: Conduct) -> list[Cycle]:
    outcomes = conduct.outcomes
    still_open = conduct.bets & ~outcomes.closed & outcomes.priced
    return conduct.cycles(still_open & (outcomes.gains < -DEEP_LOSS))


def _kept(conduct: Conduct, cycle: Cycle) -> SymbolCase:
    buys = [step for step in cycle.steps if step.grows and step.is_decision]
    paid = (
        abs(cycle.steps[-1].held_after)
        * cycle.average_cost
        * conduct.portfolio.rate_now(cycle.symbol)
    )
    lost = -conduct.gain_now(cycle) * paid
    at_risk = FALL * conduct.still_held(cycle.steps)
    return SymbolCase(cycle.symbol, buys, at_risk, lost, conduct.share(lost) / _MUCH_LOST)


def _tell_kept(conduct: Conduct, losers: dict[str, Cycle], case: SymbolCase) -> Telling:
    cycle = losers[case.symbol]
    fact, mirror = worded(
        "findings.exits.one_kept",
        symbol=case.symbol,
        depth=-conduct.gain_now(cycle),
        loss=conduct.money(case.lost),
    )
    return Telling(fact, mirror, about_held_loser(conduct, cycle, NAME))


def _holding_cost_most(conduct: Conduct, outcome: HabitResult, retreat: Retreat | None) -> bool:
    """In hindsight a stop helps many, so it counts only where sales lean, or did, to winners."""
    cost = conduct.replay(RULE).cost or 0.0
    if retreat and retreat.cost >= cost:
        return False
    if NAME in conduct.portfolio.recalled.habits:
        return conduct.share(cost) >= MATERIAL
    return outcome.lean is not None and conduct.share(cost) >= _MUCH_LOST


def _with_kept(conduct: Conduct, fact: Message, kept: list[SymbolCase]) -> Message:
    if not kept:
        return fact
    names = some_of([case.symbol for case in kept], 3)
    loss = conduct.money(sum(case.lost for case in kept))
    return message("findings.exits.with_kept", fact=fact, symbols=names, loss=loss)


def _losers_held(
    conduct: Conduct,
    level: Level,
    wording: tuple[Message, Message],
    tendency: Tendency,
    winners: list[Step],
    kept: list[SymbolCase],
) -> Examination:
    """The decisions are the sales of winners; the money is in the losers that stayed."""
    replay, sold = conduct.replay(RULE), by_symbol(winners)
    cases = {symbol: SymbolCase(symbol) for symbol in (*sold, *replay.cost_by_symbol)}
    cases |= {case.symbol: case for case in kept}
    behind = (case._replace(steps=sold.get(symbol, [])) for symbol, case in cases.items())
    stake = max(replay.cost or 0.0, sum(case.at_risk for case in kept))
    asked = message("questions.selling_winners.text", fact=tendency.fact)
    question = SELLING_WINNERS.ask(asked, NAME, stake, extent=len(winners))
    found = report(
        conduct, NAME, level, wording, _RULES, ranked(conduct, RULE, behind), question=question
    )
    evidence = _openings(conduct, replay.changed[:MOST_EVIDENCE]) or found.finding.evidence
    return found._replace(finding=replace(found.finding, evidence=evidence))


def _openings(conduct: Conduct, missed_exits: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """The trade that opened each position, with what leaving it would have saved."""
    cycles, effects = conduct.portfolio.book.cycles, dict[int, float]()
    for due in missed_exits:
        number = max(c.number for c in cycles if c.symbol == due.symbol and c.opened < due.day)
        effects[number] = effects.get(number, 0.0) + (due.effect or 0.0)
    return tuple(
        conduct.portfolio.evidence(cycles[number].steps[0], effects[number] or None)
        for number in sorted(effects)
    )


def _sold_early(conduct: Conduct, variant: str, early: EarlySales) -> Examination:
    cases = []
    for symbol, steps in by_symbol(early.missed).items():
        missed = sum(early.missed[step] for step in steps)
        if missed > 0:
            materiality = conduct.share(missed) / MATERIAL
            cases.append(SymbolCase(symbol, steps, lost=missed, materiality=materiality))
    cases.sort(key=lambda case: case.lost, reverse=True)
    fact, mirror = worded(
        f"findings.exits.{variant}",
        count=len(early.missed),
        symbols=some_of([case.symbol for case in cases], 3),
        missed=conduct.money(sum(early.missed.values())),
    )
    if early.beyond_kept is not None:
        fact = message("findings.exits.beyond_kept", fact=fact)
    rules = [_longer_hold(conduct, early.missed)]
    tell = partial(_tell_sold, conduct)
    return report(conduct, NAME, Level.EVENT, (fact, mirror), rules, cases, tell=tell)


def _bought_back(conduct: Conduct, retreat: Retreat) -> Examination:
    """No replay prices this: replays keep freed cash in the index, and here it was out of it."""
    sold, extra = by_symbol(retreat.sales), retreat.cost
    symbols = sorted(retreat.extra, key=retreat.extra.__getitem__, reverse=True)
    cases = [SymbolCase(symbol, sold[symbol], lost=retreat.extra[symbol]) for symbol in symbols]
    day, rule = retreat.day, _longer_hold(conduct, retreat.sales)
    fact, mirror = worded(
        "findings.exits.bought_back",
        day=str(retreat.largest.day),
        fall=retreat.market_fall,
        share=retreat.share,
        symbols=some_of(symbols, 2),
        extra=conduct.money(extra),
    )
    question = RETREAT.ask(message("questions.retreat.text", fact=fact), NAME, extra, day=day)
    conduct.withhold_cost(rule)
    found = report(conduct, NAME, Level.EVENT, (fact, mirror), [rule], cases, question=question)
    finding = replace(
        found.finding, cost=extra, cost_by_symbol=retreat.extra, rule=None, other_rules=(rule,)
    )
    return found._replace(finding=finding, steps=[*retreat.sales, *retreat.rebuys])


def _longer_hold(conduct: Conduct, sold: Iterable[Step]) -> Rule:
    cycles = conduct.portfolio.book.cycles
    age = median((step.day - cycles[step.cycle].opened).days for step in sold)
    return Rule("min_hold", next((days for days in _HOLDS if days >= age + 60), _HOLDS[-1]))


def _tell_sold(conduct: Conduct, case: SymbolCase) -> Telling:
    sale = case.steps[-1]
    fact, mirror = worded(
        "findings.exits.one_sold",
        symbol=case.symbol,
        day=str(sale.day),
        missed=conduct.money(case.lost),
    )
    return Telling(fact, mirror, about_sale(conduct, sale, NAME, case.lost))


def _quiet(conduct: Conduct, outcome: HabitResult, sold: int, winners: int) -> Wording:
    if outcome.tendency:
        return Wording(outcome.tendency.fact)
    if not sold:
        return fact_alone("findings.exits.no_sales")
    why = "untested" if conduct.tape.priced[conduct.sales].any() else "unpriced"
    return fact_alone(f"findings.exits.{why}", count=sold, winners=winners)
