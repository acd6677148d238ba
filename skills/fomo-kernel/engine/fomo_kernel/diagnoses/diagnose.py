"""Every finding, with what goes beside them on a card."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from heapq import nlargest

import numpy as np
from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.contract_positions import Stance
from fomo_kernel.diagnoses.findings import (
    averaging_down,
    chasing,
    diversification,
    exits,
    holding_time,
    overtrading,
    revenge,
    sizing,
)
from fomo_kernel.diagnoses.findings.contracts import (
    fees,
    long_shots,
    rolling,
    stakes,
    tail_loss,
    weights,
)
from fomo_kernel.diagnoses.habits import TESTS, find_habits
from fomo_kernel.diagnoses.patterns import patterns
from fomo_kernel.diagnoses.position_questions import about_recent_sales, sold_too_soon
from fomo_kernel.diagnoses.report import Examination, untested
from fomo_kernel.diagnoses.strengths import strengths
from fomo_kernel.diagnoses.tags import tags
from fomo_kernel.diagnoses.tendency import HabitResult
from fomo_kernel.diagnoses.verdict import by_importance
from fomo_kernel.model.book import Step
from fomo_kernel.model.events import Trade
from fomo_kernel.model.finding import Diagnosis, Finding, Level, Question
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.rule import Replay, Rule
from fomo_kernel.rules.check import check
from fomo_kernel.rules.replay import protection
from fomo_kernel.rules.sizes import is_partial

EXAMINERS: Mapping[str, Callable[[Conduct, HabitResult], Examination]] = {
    sizing.NAME: sizing.examine,
    averaging_down.NAME: averaging_down.examine,
    exits.NAME: exits.examine,
    diversification.NAME: diversification.examine,
    holding_time.NAME: holding_time.examine,
    chasing.NAME: chasing.examine,
    revenge.NAME: revenge.examine,
    overtrading.NAME: overtrading.examine,
}
# Only an account with such contracts has these.
_OF_OPTIONS: Mapping[str, Callable[[Conduct, HabitResult], Examination]] = {
    long_shots.EXPIRY: partial(long_shots.examine, long_shots.EXPIRY),
    long_shots.LOTTERY: partial(long_shots.examine, long_shots.LOTTERY),
    rolling.NAME: rolling.examine,
}
_OF_CONTRACTS = {tail_loss.NAME: tail_loss.examine}
# The same findings as for shares, looked for in another way.
_ALSO_IN_CONTRACTS: Mapping[str, Sequence[Callable[[Conduct], Examination | None]]] = {
    sizing.NAME: (stakes.examine_sizes, weights.examine),
    averaging_down.NAME: (stakes.examine_adds,),
    overtrading.NAME: (fees.examine,),
}
_OF_ANY_ORDER = revenge.NAME, overtrading.NAME
_LEAKS_WITH_OTHER_RULES = 2  # the focus, and the one that an answer would move on to
_WORTH_ASKING = 0.005  # of the book, for a question about something that is not flagged
_NO_AVERAGING_CONTRACTS = Rule("no_averaging_contracts")
_SELDOM = 0.1  # of the positions in contracts
_MOST_COSTS_KEPT = 12
_FEW_DECISIONS = 10
_ELSEWHERE_HOLDS = timedelta(days=365)


def diagnose(portfolio: Portfolio, horizons: Mapping[str, int] | None = None) -> Diagnosis:
    """`horizons` are the user's stated ones that have run out, in days by symbol."""
    return diagnose_with_steps(portfolio, horizons)[0]


def diagnose_with_steps(
    portfolio: Portfolio, horizons: Mapping[str, int] | None
) -> tuple[Diagnosis, dict[str, Sequence[Step]]]:
    """Second come the decisions behind each finding, which are too many to keep with a review."""
    conduct = Conduct(portfolio.trusted, horizons or {})
    outcomes = find_habits(conduct)
    reports = _examine_all(conduct, outcomes)
    findings = tuple(report.finding for report in reports)
    leaks = by_importance(findings, portfolio.recalled.focus)
    against = {finding.id for finding in findings if finding.flagged or finding.leans}
    has_doubts = portfolio.undoubted is not None
    good = strengths(conduct, outcomes, against, has_doubts=has_doubts)
    rules = [rule for leak in leaks[:_LEAKS_WITH_OTHER_RULES] for rule in leak.other_rules]
    rules += [strength.rule for strength in good if strength.rule]
    basic = _NO_AVERAGING_CONTRACTS if conduct.mostly_contracts else averaging_down.RULE
    calm, searched = _calm(conduct, findings, portfolio.book.doubted_fills)
    sold_early, about_it = sold_too_soon(conduct) or (None, None)
    adds = patterns(conduct)
    diagnosis = Diagnosis(
        findings=findings,
        patterns=adds,
        strengths=good,
        exposure=diversification.largest_exposure(conduct),
        questions=_questions(conduct, reports, leaks, about_it),
        replays=_replays(conduct, (*rules, basic)),
        calm=calm,
        searched=searched,
        priced_share=_priced_share(conduct),
        earlier_focus=portfolio.recalled.focus,
        against_own_rule={leak.id: _broke_its_rule(leak, portfolio) for leak in leaks},
        later_trades=tuple(_later_trades(conduct, reports)),
        currency=portfolio.market.currency,
        tags=tags(conduct, adds, sold_early.symbol if sold_early else None),
        sold_early=sold_early,
        basic_rule=basic if conduct.mostly_contracts else None,
        beside_the_point=_beside_the_point(conduct, findings),
        not_bought_since=tuple(sizing.not_bought_since(conduct)),
        is_a_part=portfolio.book.as_of - portfolio.recalled.held_elsewhere <= _ELSEWHERE_HOLDS,
    )
    return diagnosis, {report.finding.id: report.steps for report in reports}


def _examine_all(conduct: Conduct, outcomes: Mapping[str, HabitResult]) -> list[Examination]:
    stances = conduct.contracts.stances
    examiners = {
        **EXAMINERS,
        **(_OF_OPTIONS if (stances != Stance.FUTURE).any() else {}),
        **(_OF_CONTRACTS if conduct.contracts else {}),
    }
    reports = []
    for name, examiner in examiners.items():
        outcome = outcomes.get(name, HabitResult())
        found = _nothing_to_judge(conduct, name) or examiner(conduct, outcome)
        for look in _ALSO_IN_CONTRACTS.get(name, ()) if conduct.contracts else ():
            found = _weightier(conduct, found, look(conduct) or found)
        faded = found.finding.level is Level.EVENT and name in conduct.portfolio.recalled.habits
        finding = replace(
            found.finding, faded=faded, sign=outcome.habit.sign if outcome.habit else ""
        )
        found = _with_lean(found._replace(finding=finding), outcome)
        reports.append(_with_unjudged(conduct, found))
    return reports


def _nothing_to_judge(conduct: Conduct, name: str) -> Examination | None:
    if name not in TESTS or name not in EXAMINERS or conduct.decided.any():
        return None
    if (name == holding_time.NAME and conduct.horizons) or (
        name in _OF_ANY_ORDER and conduct.choices
    ):
        return None
    why = (
        "only_plans"
        if (conduct.tape.planned | conduct.tape.contributed).any()
        else "no_shares"
        if conduct.choices
        else "no_trades"
    )
    return untested(name, message(f"findings.{why}"))


def _beside_the_point(conduct: Conduct, findings: Sequence[Finding]) -> tuple[str, ...]:
    """The checks that no length of history would test, since they are about something else."""
    counts = Counter(conduct.contracts.stances.tolist())
    stances = {stance for stance, count in counts.items() if count >= _SELDOM * counts.total()}
    names: set[str] = set()
    if stances and not conduct.decided.any():
        names |= {exits.NAME, diversification.NAME, holding_time.NAME, chasing.NAME}
    if Stance.BOUGHT not in stances:
        names |= {long_shots.EXPIRY, long_shots.LOTTERY}
    if stances == {Stance.BOUGHT}:
        names.add(tail_loss.NAME)
    return tuple(f.id for f in findings if f.id in names and f.level is Level.UNTESTED)


def _weightier(conduct: Conduct, in_shares: Examination, in_contracts: Examination) -> Examination:
    """One finding tells one story: the graver, or else that of what is mostly traded."""

    def weight(found: Examination) -> tuple[bool, float, bool]:
        finding = found.finding
        is_costly_habit = finding.level is Level.HABIT and finding.has_cost
        stake = 1 + finding.stake if finding.flagged else 0.0
        return is_costly_habit, stake, finding.level is not Level.UNTESTED

    both = (in_contracts, in_shares) if conduct.mostly_contracts else (in_shares, in_contracts)
    return max(both, key=weight)


def _with_unjudged(conduct: Conduct, found: Examination) -> Examination:
    """A quiet check must not pass for an all-clear on the stocks that it left out."""
    finding, tape = found.finding, conduct.tape
    if finding.flagged or finding.id not in (averaging_down.NAME, exits.NAME):
        return found
    trades = ~tape.grows if finding.id == exits.NAME else tape.grows & ~tape.opens
    trades &= conduct.decided & ~tape.exempt & ~tape.of_symbols(conduct.judged.__contains__)
    if not (symbols := list(tape.by_symbol_among(trades))):
        return found
    fact = message("findings.unjudged", fact=finding.fact, symbols=some_of(symbols, 2))
    return found._replace(finding=replace(finding, fact=fact))


def _with_lean(found: Examination, outcome: HabitResult) -> Examination:
    if (lean := outcome.lean) is None:
        return found
    finding = replace(found.finding, leans=True)
    if not finding.flagged:
        finding = replace(finding, level=Level.NONE, fact=message("findings.leans", fact=lean.fact))
    return found._replace(finding=finding, steps=found.steps or lean.behind)


def _questions(
    conduct: Conduct, reports: list[Examination], leaks: list[Finding], early_sale: Question | None
) -> tuple[Question, ...]:
    """Each leak's own first question leads, since its answer can change the verdict."""
    by_finding = {report.finding.id: report.questions for report in reports}
    leading = [question for leak in leaks for question in by_finding[leak.id][:1]]
    others = [
        question
        for report in reports
        for question in report.questions
        if report.finding.flagged or conduct.share(question.stake) >= _WORTH_ASKING
    ]
    asked = {question.id for question in others}
    others += [question for question in about_recent_sales(conduct) if question.id not in asked]
    others.sort(key=lambda question: question.stake, reverse=True)
    questions: dict[str, Question] = {}
    if early_sale and early_sale.id not in asked:
        others.insert(0, early_sale)
    for question in (*leading[:2], *others):
        questions.setdefault(question.id, question)
    return tuple(questions.values())


def _replays(conduct: Conduct, rules: Iterable[Rule]) -> dict[str, Replay]:
    for rule in rules:
        conduct.replay(rule)
    return {name: _offered(replay, conduct) for name, replay in conduct.replays.items()}


def _offered(replay: Replay, conduct: Conduct) -> Replay:
    costs = replay.cost_by_symbol
    largest = set(nlargest(_MOST_COSTS_KEPT, costs, key=lambda symbol: abs(costs[symbol])))
    costs = {symbol: cost for symbol, cost in costs.items() if symbol in largest}
    return replace(
        replay, cost_by_symbol=costs, protection=protection(replay.rule, conduct.portfolio)
    )


def _priced_share(conduct: Conduct) -> float:
    tape = conduct.tape
    put_in, covered = tape.rough_amounts * tape.grows, tape.priced & ~np.isnan(tape.rates)
    return float(put_in @ covered / put_in.sum()) if put_in.any() else 1.0


def _broke_its_rule(finding: Finding, portfolio: Portfolio) -> tuple[str, ...]:
    """The symbols in which the user broke a rule of theirs that is the finding's own."""
    kind = finding.rule and finding.rule.kind
    return tuple(sorted({b.symbol for b in portfolio.recalled.breaches if b.kind == kind}))


def _later_trades(conduct: Conduct, reports: Iterable[Examination]) -> Iterator[Message]:
    """What the user called a strategy, set against the trades that came after they said so."""
    for found in reports:
        finding = found.finding
        since = conduct.portfolio.recalled.strategies.get(finding.id)
        # One that no longer stands out still counts, if it can only be about the same trades.
        is_the_same = finding.question or finding.id in _OF_OPTIONS
        if since is None or finding.rule is None or not is_the_same:
            continue
        what = "after_loss" if finding.id == revenge.NAME else "trades"
        effects: list[float | None] = []
        if finding.id == sizing.NAME:  # its rule is a limit in money, which binds other trades too
            effects += (loss.amount for loss in found.losses if loss.step.day > since)
        else:
            later = check(finding.rule, conduct.portfolio, since)
            what = "losers" if later.missed_exits else what
            effects += (trade.effect for trade in later.breaches)
        if not effects:
            continue
        cost = sum(filter(None, effects))
        by_fills = finding.cost is None or finding.id in _OF_OPTIONS
        better, worse = ("made", "lost") if by_fills else ("ahead", "behind")
        result = worse if cost > 0 else better
        line = message(
            f"findings.since_answer.{'counted' if None in effects else result}",
            name=message(f"findings.names.{finding.id}"),
            day=str(since),
            what=message(
                f"findings.since_answer.{what}",
                count=len(effects),
                depth=finding.rule.value or 0,
            ),
            cost=conduct.money(abs(cost)),
        )
        if finding.id == sizing.NAME:
            line = message("findings.since_answer.above_usual", line=line)
        elif finding.id == long_shots.EXPIRY:  # its limit moves as the history grows
            line = message("findings.since_answer.near", line=line, count=finding.rule.value or 0)
        yield line


def _calm(
    conduct: Conduct, findings: Sequence[Finding], doubted: Sequence[Trade]
) -> tuple[Message, bool]:
    """The opening sentence when nothing is flagged, and whether enough could be tested."""
    tested = {finding.id for finding in findings if finding.level is not Level.UNTESTED}
    leaning = tuple(message(f"findings.names.{f.id}") for f in findings if f.leans)
    count = conduct.choices + int((conduct.tape.decided & conduct.tape.planned).sum())
    book = conduct.portfolio.book
    if book.last_unpriced_trade and not book.fills:
        key, searched = "only_swaps", False
    elif is_partial(conduct.portfolio) and count < _FEW_DECISIONS:
        key, searched = "partial", False
    elif not count:
        searched = sizing.NAME in tested
        key = "holdings_only" if searched else "no_trades"
        key = "only_contributions" if conduct.tape.contributed.any() else key
    elif count == 1 or (
        count < _FEW_DECISIONS and len(conduct.portfolio.positions) < _FEW_DECISIONS / 2
    ):
        key, searched = "too_little", False
    elif conduct.picked.any() and not (conduct.portfolio.market.series or conduct.mostly_contracts):
        key, searched = "unpriced", False
    elif not tested:
        key, searched = "too_little", False
    else:
        key, searched = "worth_watching" if leaning else "nothing", True
    if doubted and not searched and key != "unpriced":
        are_copied = 2 * sum(fill.copied for fill in doubted) > len(doubted)
        return message(f"import.proof.{'mostly_copied' if are_copied else 'nothing_left'}"), False
    # As overtrading counts them, without plans.
    chosen = conduct.choices if conduct.choices > 1 else count
    mirror = message(f"findings.mirrors.{key}", count=chosen, names=leaning)
    if searched and any(lapse.record_stops is None for lapse in book.contracts.lapses):
        mirror = message("findings.mirrors.but_for_lapses", mirror=mirror)
    return mirror, searched
