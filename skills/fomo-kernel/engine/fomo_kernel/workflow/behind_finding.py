"""The fills behind the money in one of the card's findings."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.diagnoses.diagnose import diagnose_with_steps
from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.model.book import Campaign, Step
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.finding import Diagnosis, Finding, Level
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.results import Fill
from fomo_kernel.model.rule import Replay
from fomo_kernel.rules.catalogue import CAPS, STOPS, describe
from fomo_kernel.rules.kinds import policy_for
from fomo_kernel.rules.tickets import tickets_of
from fomo_kernel.rules.walk import walk
from fomo_kernel.workflow import theses
from fomo_kernel.workflow.lookup import Lookup


class Behind(NamedTuple):
    finding: Finding  # after the user's remembered answers
    fills: list[Fill]  # by symbol, the costliest first
    about: list[Message]  # what those fills are


def behind_finding(lookup: Lookup, name: str, fills: list[Fill]) -> Behind:
    portfolio, memory = lookup.portfolio, lookup.memory
    horizons = theses.expired_horizons(portfolio.book, memory.theses)
    diagnosis, decisions = diagnose_with_steps(portfolio, horizons)
    wanted = name.strip().lower().replace("-", "_")
    if wanted not in decisions:
        raise Refusal(
            "unknown_finding", "results.unknown_finding", typed=name, choices=tuple(decisions)
        )
    before, after = (
        next(finding for finding in findings if finding.id == wanted)
        for findings in (diagnosis.findings, settle(diagnosis, memory.replies).findings)
    )
    steps, about = _steps(before, diagnosis, decisions[wanted], portfolio.trusted)
    explained = {part.symbol for part in before.parts} - {part.symbol for part in after.parts}
    own = {event.id for step in steps for event in step.events}
    sizes = _parts_by_symbol(after)

    def subject(fill: Fill) -> str:
        return portfolio.book.underlying(fill.event.symbol)

    found = [fill for fill in fills if fill.event.id in own and subject(fill) not in explained]
    found.sort(key=lambda fill: (-sizes.get(subject(fill), 0.0), subject(fill)))
    if any(len(step.events) > 1 for step in steps):
        about.append(message("results.behind.in_parts"))
    return Behind(after, found, about if found else [])


def _is_risk(finding: Finding) -> bool:
    """The card then leads with the money at risk, and not with the cost."""
    return bool(finding.at_risk) and not finding.is_costly


def _parts_by_symbol(finding: Finding) -> dict[str, float]:
    """Highest for the symbol that the finding names first."""
    if _is_risk(finding):
        return {symbol: rank for rank, symbol in enumerate(reversed(finding.symbols), 1)}
    sign = -1 if (finding.cost_so_far or 0.0) < 0 else 1
    costs = finding.unpriced_by_symbol | finding.cost_by_symbol
    return {symbol: sign * cost for symbol, cost in costs.items()}


def _steps(
    finding: Finding, diagnosis: Diagnosis, decisions: Sequence[Step], portfolio: Portfolio
) -> tuple[Sequence[Step], list[Message]]:
    book, rule = portfolio.book, finding.rule
    if not finding.flagged:
        return decisions, [message("results.behind.decisions")]
    if rule and _is_risk(finding) and rule.kind in (*CAPS, *STOPS):
        held = (c for c in book.campaigns if not c.closed and c.symbol in finding.symbols)
        return _steps_of(held), [message("results.behind.held")]
    replay = diagnosis.replays.get(rule.id) if rule and not _is_risk(finding) else None
    if replay and replay.changed and replay.cost_so_far == finding.cost_so_far is not None:
        steps, about = _changed_by(replay, portfolio)
        if finding.level is Level.HABIT or set(map(id, steps)) != set(map(id, decisions)):
            return steps, [about, message("results.behind.counted_apart")]
        return steps, [about]
    if finding.cost is None and (openings := {id(step) for step in decisions if step.opens}):
        opened = (c for c in book.campaigns if openings & {id(leg.steps[0]) for leg in c.cycles})
        return [*decisions, *_steps_of(opened)], [message("results.behind.with_closes")]
    return decisions, [message("results.behind.decisions")]


def _changed_by(replay: Replay, portfolio: Portfolio) -> tuple[list[Step], Message]:
    """A replay itself keeps only its largest changes, so the history is walked again."""
    walked, rule = walk(policy_for(replay.rule, portfolio)), describe(replay.rule)
    steps = [portfolio.book.steps[number] for number in walked.objections.tolist()]
    if not replay.forced_exits:
        steps += [leg for number in walked.cuts for leg in tickets_of(portfolio)[number].legs]
        return steps, message("results.behind.orders", rule=rule)
    held_on = {step.cycle for step in steps}
    steps = [step for step in portfolio.book.steps if step.cycle in held_on]
    return steps, message("results.behind.positions", rule=rule, count=len(held_on))


def _steps_of(positions: Iterable[Campaign]) -> list[Step]:
    return [step for position in positions for leg in position.cycles for step in leg.steps]
