"""From what a module saw, symbol by symbol, to a priced finding and its questions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import ALPHA, sign_evidence
from fomo_kernel.diagnoses.conduct import MATERIAL, Conduct
from fomo_kernel.diagnoses.questions import QuestionKind
from fomo_kernel.diagnoses.tendency import Tendency
from fomo_kernel.model.book import Step
from fomo_kernel.model.finding import FALL, FEWEST_POSITIONS, Finding, Level, Part, Question
from fomo_kernel.model.message import Message, Value, message
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Replay, Rule

_MOST_SYMBOLS = 12
_MOST_PARTS = 8
MOST_EVIDENCE = 6


class SymbolCase(NamedTuple):
    """What one symbol adds to a finding."""

    symbol: str
    steps: Sequence[Step] = ()  # the decisions behind it
    at_risk: float = 0.0
    lost: float = 0.0
    materiality: float = 0.0


class OrderLoss(NamedTuple):
    """What one decision has lost. It is negative if the decision made money."""

    symbol: str  # of a contract, its underlying
    step: Step
    amount: float
    at_risk: float = 0.0


class Wording(NamedTuple):
    fact: Message
    mirror: Message | None = None


class Telling(NamedTuple):
    """One case in words, and what to ask about it."""

    fact: Message
    mirror: Message
    question: Question


class Examination(NamedTuple):
    finding: Finding
    questions: tuple[Question, ...] = ()
    steps: Sequence[Step] = ()  # every decision behind it
    losses: Sequence[OrderLoss] = ()  # of each, where they are its cost


def fact_alone(key: str, /, **figures: Value) -> Wording:
    """For a finding that cannot be the focus, and so needs no mirror."""
    return Wording(message(key, **figures))


def worded(key: str, /, **figures: Value) -> tuple[Message, Message]:
    """The `fact` and the `mirror` under a key."""
    return message(f"{key}.fact", **figures), message(f"{key}.mirror", **figures)


def by_symbol(steps: Iterable[Step]) -> dict[str, list[Step]]:
    grouped = defaultdict(list)
    for step in steps:
        grouped[step.symbol].append(step)
    return grouped


def untested(name: str, why: Message) -> Examination:
    """Nothing to go on, not even for a replay."""
    return Examination(Finding(name, Level.UNTESTED, why))


def ranked(conduct: Conduct, rule: Rule, cases: Iterable[SymbolCase]) -> list[SymbolCase]:
    """Most money first. A finding that has cost little is told as a risk, so that leads."""
    replay, cases = conduct.replay(rule), list(cases)
    costs = replay.unpriced_by_symbol | replay.cost_by_symbol
    cost, trifle = replay.cost_so_far, MATERIAL * conduct.size
    is_a_risk = cost is not None and cost <= trifle < sum(case.at_risk for case in cases)

    def money(case: SymbolCase) -> tuple[float, float, float]:
        most = max(costs.get(case.symbol, case.lost), case.at_risk)
        return is_a_risk * case.at_risk, most, conduct.amount(case.steps)

    return sorted(cases, key=money, reverse=True)


def report(
    conduct: Conduct,
    name: str,
    level: Level,
    wording: Wording | tuple[Message, Message],
    rules: Sequence[Rule],
    cases: Sequence[SymbolCase] = (),
    *,
    tell: Callable[[SymbolCase], Telling] | None = None,
    question: Question | None = None,
) -> Examination:
    """The first rule is the one priced. `cases` come most money first.

    `tell` words the cases that an answer can explain one by one; `question` is about them all.
    """
    (fact, mirror), replay = wording, conduct.replay(rules[0])
    told = [(case, tell(case)) for case in cases[:_MOST_PARTS]] if tell else []
    parts = tuple(_part(case, telling) for case, telling in told)
    steps = [step for case in cases for step in case.steps]
    finding = Finding(
        name,
        level,
        fact,
        mirror,
        cost=replay.cost,
        at_risk=sum(case.at_risk for case in cases) or None,
        beyond_luck=level in (Level.HABIT, Level.EVENT) and beats_placebo(replay),
        decisions=len(steps),
        symbols=tuple(case.symbol for case in cases[:_MOST_SYMBOLS]),
        evidence=_evidence(conduct, cases, replay),
        rule=rules[0],
        other_rules=tuple(rules[1:]),
        lost=max(0.0, sum(case.lost for case in cases)),
        positions=len(cases),
        materiality=sum(case.materiality for case in cases),
        parts=parts,
        question=question.id if question else "",
        cost_by_symbol=replay.cost_by_symbol,
        cost_from_fills=replay.cost_from_fills,
        unpriced_by_symbol=replay.unpriced_by_symbol,
        trifle=MATERIAL * conduct.size,
    )
    asked = [question] if question else []
    return Examination(finding, (*asked, *(telling.question for _, telling in told)), steps)


def habit_of_buys(
    conduct: Conduct,
    name: str,
    habit: Tendency,
    rules: Sequence[Rule],
    kind: QuestionKind,
) -> Examination:
    """A test shows a pattern and never a motive, so it comes with a question about all of it."""
    buys, grouped = habit.behind, defaultdict(list)
    for step in buys:
        grouped[conduct.portfolio.book.underlying(step.symbol)].append(step)
    cases = [
        SymbolCase(symbol, steps, FALL * conduct.still_held(steps))
        for symbol, steps in grouped.items()
    ]
    stake = max(conduct.replay(rules[0]).cost_so_far or 0.0, sum(case.at_risk for case in cases))
    text = message(f"questions.{kind.name}.text", fact=habit.fact)
    return report(
        conduct,
        name,
        Level.HABIT,
        (habit.fact, habit.mirror),
        rules,
        ranked(conduct, rules[0], cases),
        question=kind.ask(text, name, stake, extent=len(buys)),
    )


def beats_placebo(replay: Replay) -> bool:
    """The placebo makes the same trades, with a coin deciding who led in each stretch of time.

    It is tried at every review, so it takes evidence and not a p-value. Adds to one stock share
    one outcome, so the cost must also stand without the largest.
    """
    costs = sorted(replay.cost_by_symbol.values())
    if len(costs) < FEWEST_POSITIONS or sum(costs[:-1]) <= 0:
        return False
    return sign_evidence(np.diff(replay.curve, prepend=0.0)) >= 1 / ALPHA


def _part(case: SymbolCase, telling: Telling) -> Part:
    return Part(
        case.symbol,
        telling.question.id,
        telling.fact,
        telling.mirror,
        decisions=len(case.steps),
        at_risk=case.at_risk,
        lost=case.lost,
        materiality=case.materiality,
    )


def _evidence(
    conduct: Conduct, cases: Sequence[SymbolCase], replay: Replay
) -> tuple[Evidence, ...]:
    """The largest trades of the leading cases, and always one of the first, oldest first."""
    effects = {_place(item): item.effect for item in replay.changed}

    def amount(step: Step) -> float:
        return conduct.amount([step])

    lead = max(cases[0].steps, key=amount, default=None) if cases else None
    steps = nlargest(
        MOST_EVIDENCE,
        (step for case in cases[:MOST_EVIDENCE] for step in case.steps),
        key=lambda step: (step is lead, amount(step)),
    )
    return tuple(
        conduct.portfolio.evidence(step, effects.get(_place(step)))
        for step in sorted(steps, key=lambda step: step.number)
    )


def _place(trade: Step | Evidence) -> Hashable:
    """Two orders of one size may share a day."""
    return trade.symbol, trade.day, trade.shares, trade.source
