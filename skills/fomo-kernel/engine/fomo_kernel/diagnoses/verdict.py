"""The diagnosis in the light of the user's answers: one focus, one strength, a few rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from fomo_kernel.diagnoses.questions import (
    ADD_TO_LOSER,
    SELLING_WINNERS,
    admits_no_plan,
    explains,
    lasting_replies,
    moot_findings,
    standing_replies,
)
from fomo_kernel.model.finding import (
    FEWEST_POSITIONS,
    LEAST_COST,
    Diagnosis,
    Finding,
    Grounds,
    Level,
    Part,
    Reply,
    Strength,
    Verdict,
)
from fomo_kernel.model.message import Message, excerpt, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.rule import Replay

_MOST_CANDIDATES = 3
_MOST_EXPLAINED = 3
_LONGEST_QUOTE = 140
_CLEARLY_MORE = 2  # times the stake of the last focus, for a rival to take its place


def settle(diagnosis: Diagnosis, replies: Sequence[Reply]) -> Verdict:
    """`replies` come oldest first, those of earlier reviews included."""
    standing = standing_replies(diagnosis, replies)
    lasting = {reply.question.id: reply for reply in lasting_replies(diagnosis, replies)}
    binding = standing | lasting
    explained = {name: reply for name, reply in binding.items() if explains(reply)}
    moot = moot_findings(diagnosis, standing.values())
    findings = tuple(
        _cleared(finding)
        if finding.flagged and finding.id in moot
        else _settled(finding, explained)
        for finding in diagnosis.findings
    )
    ranked = by_importance(findings, diagnosis.earlier_focus)
    focus = ranked[0] if ranked and _is_headline(ranked[0]) else None
    latest = [reply for reply in replies if standing.get(reply.question.id) is reply]
    return Verdict(
        findings=findings,
        focus=focus,
        mirror=focus.mirror if focus and focus.mirror else _calm_mirror(diagnosis, findings),
        strength=diagnosis.strengths[0] if diagnosis.strengths else None,
        explained=(
            *(_acknowledged(reply, diagnosis, lasting) for reply in latest[-_MOST_EXPLAINED:]),
            *diagnosis.later_trades,
        ),
        candidates=_candidates(
            diagnosis,
            [f for f in ranked if focus or (f.cost_so_far or 0) >= 0],
            [f for f in findings if f.only_leans and (f.cost or 0) > LEAST_COST],
        ),
        explained_adds=tuple(
            reply.question.symbol or ""
            for reply in explained.values()
            if reply.question.kind == ADD_TO_LOSER.name
        ),
        searched=diagnosis.searched or any(finding.flagged for finding in diagnosis.findings),
        own_word=tuple(_own_word(focus, diagnosis, binding)) if focus else (),
        moot=moot,
    )


def by_importance(findings: Iterable[Finding], earlier_focus: str | None) -> list[Finding]:
    """The flagged ones: habits that have not paid before the rest, and then by money."""

    def importance(finding: Finding) -> tuple[bool, bool, float]:
        keeps_its_rank = finding.faded and finding.id == earlier_focus
        is_costly_habit = (finding.level is Level.HABIT or keeps_its_rank) and finding.has_cost
        lead = _CLEARLY_MORE if finding.id == earlier_focus else 1
        return _is_headline(finding), is_costly_habit, lead * finding.stake

    return sorted((f for f in findings if f.flagged), key=importance, reverse=True)


def _is_headline(finding: Finding) -> bool:
    return finding.stake > finding.trifle


def _own_word(
    focus: Finding, diagnosis: Diagnosis, standing: Mapping[str, Reply]
) -> Iterator[Grounds]:
    admitted = {name for name, reply in standing.items() if admits_no_plan(reply)}
    # Owning up to a small part says nothing of the rest.
    shares = [_cost_of(part, focus) for part in focus.parts if part.question in admitted]
    leading = {focus.question, *(part.question for part in focus.parts[:1])}
    if leading & admitted or (shares and 2 * sum(shares) >= (focus.cost_so_far or 0.0)):
        yield Grounds.ANSWER
    if set(diagnosis.against_own_rule.get(focus.id, ())) & set(focus.symbols):
        yield Grounds.OWN_RULE


def _cost_of(part: Part, finding: Finding) -> float:
    costs = finding.cost_by_symbol, finding.unpriced_by_symbol
    known = [cost[part.symbol] for cost in costs if part.symbol in cost]
    return sum(known) if known or finding.cost is not None else part.lost


def _settled(finding: Finding, explained: Mapping[str, Reply]) -> Finding:
    if finding.flagged and finding.question in explained:
        return _cleared(finding)
    gone = [part for part in finding.parts if part.question in explained]
    gone += _past_parts(finding, explained)
    if not gone or not finding.flagged:
        return finding
    rest = _without(finding, gone)
    if not rest.parts:
        return _cleared(finding)
    lead = rest.parts[0]
    fact = message("findings.rest", fact=lead.fact, explained=tuple(p.symbol for p in gone))
    still_repeated = rest.positions >= FEWEST_POSITIONS and 2 * rest.decisions >= finding.decisions
    if finding.level is Level.HABIT and still_repeated:
        return replace(rest, fact=fact)
    if rest.materiality >= 1:
        return replace(rest, level=Level.EVENT, fact=fact, mirror=lead.mirror)
    return _cleared(finding)


def _past_parts(finding: Finding, explained: Mapping[str, Reply]) -> Iterator[Part]:
    """Explained stocks that are no case any more, though the rule's replay still has their cost."""
    told = {part.symbol for part in finding.parts}
    for name, reply in explained.items() if finding.parts else ():
        symbol = reply.question.symbol or ""
        is_in_cost = symbol in finding.cost_by_symbol or symbol in finding.unpriced_by_symbol
        if reply.question.finding == finding.id and is_in_cost and symbol not in told:
            yield Part(symbol, name, finding.fact, finding.fact)


def _without(finding: Finding, gone: Sequence[Part]) -> Finding:
    symbols = {part.symbol for part in gone}
    costs, unpriced = (
        {symbol: cost for symbol, cost in by_symbol.items() if symbol not in symbols}
        for by_symbol in (finding.cost_by_symbol, finding.unpriced_by_symbol)
    )
    at_risk = (finding.at_risk or 0.0) - sum(part.at_risk for part in gone)
    return replace(
        finding,
        cost=None if finding.cost is None else sum(costs.values()),
        cost_by_symbol=costs,
        cost_from_fills=None,
        unpriced_by_symbol=unpriced,
        at_risk=at_risk if at_risk >= 0.005 else None,
        beyond_luck=False,  # the placebo was run on all of it
        decisions=finding.decisions - sum(part.decisions for part in gone),
        symbols=tuple(symbol for symbol in finding.symbols if symbol not in symbols),
        evidence=tuple(item for item in finding.evidence if item.symbol not in symbols),
        lost=max(0.0, finding.lost - sum(part.lost for part in gone)),
        positions=finding.positions - sum(part in finding.parts for part in gone),
        materiality=finding.materiality - sum(part.materiality for part in gone),
        parts=tuple(part for part in finding.parts if part.symbol not in symbols),
    )


def _cleared(finding: Finding) -> Finding:
    """An answer changes the verdict, and leaves the money as it was."""
    fact = message("findings.explained")
    return replace(finding, level=Level.NONE, fact=fact, beyond_luck=False, explained=True)


def _calm_mirror(diagnosis: Diagnosis, settled: Sequence[Finding]) -> Message:
    for finding in settled:
        if finding.level is Level.HABIT and finding.mirror and (finding.cost_so_far or 0.0) < 0:
            return message("findings.mirrors.paid_habit", mirror=finding.mirror)
        if finding.is_unpriced_habit and finding.mirror:
            return message("findings.mirrors.unpriced_habit", mirror=finding.mirror)
    if any(finding.flagged for finding in settled):
        return message("findings.mirrors.trifles")
    if any(finding.explained for finding in settled):
        return message("findings.mirrors.explained")
    return diagnosis.calm


def _acknowledged(reply: Reply, diagnosis: Diagnosis, lasting: Mapping[str, Reply]) -> Message:
    question, answer = reply.question, reply.answer
    if question.id in lasting and explains(reply):
        return message("questions.add_to_loser.only_latest", symbol=question.symbol or "")
    heard = message(
        f"questions.{question.kind}.heard.{answer.choice}",
        symbol=question.symbol or "",
        claim=excerpt(answer.claim, _LONGEST_QUOTE),
        source=excerpt(answer.source, _LONGEST_QUOTE),
    )
    finding = next((f for f in diagnosis.findings if f.id == question.finding), None)
    if finding is None or not explains(reply):
        return heard
    cost = finding.cost_so_far if finding.question == question.id else None
    for part in finding.parts:
        if part.question == question.id:
            cost = _cost_of(part, finding)
    if cost is None or abs(cost) < LEAST_COST:
        return heard
    amount = Money.of(abs(cost), diagnosis.currency)
    if cost > 0 and question.kind == SELLING_WINNERS.name:  # the money is in the losers that stayed
        return message("findings.losers_still_cost", heard=heard, cost=amount)
    key = "findings.still_cost" if cost > 0 else "findings.has_paid"
    said = message(key, heard=heard, cost=amount)
    is_replayed = finding.rule and finding.cost is not None
    if is_replayed and question.symbol not in finding.unpriced_by_symbol:
        return message("findings.by_replay", said=said)
    return said


def _candidates(
    diagnosis: Diagnosis, leaks: Sequence[Finding], leaning: Sequence[Finding]
) -> tuple[Replay, ...]:
    """Rules that answer the leaks, largest first; with none, those of a lean or a strength."""
    replays = diagnosis.replays
    sources: Sequence[Finding | Strength] = leaks or [*leaning, *diagnosis.strengths]
    rules = [source.rule for source in sources]
    if leaks:  # other rules for the focus are offered only if they would have changed a trade
        others = leaks[0].other_rules
        useful = [rule for rule in others if rule.id in replays and replays[rule.id].decisions]
        useful.sort(key=lambda rule: (replays[rule.id].cost_so_far or 0.0) < 0)
        rules = [*rules[:1], *useful[:1], *rules[1:], *useful[1:]]
    by_kind: dict[str, Replay] = {}
    for rule in filter(None, rules):
        by_kind.setdefault(rule.kind, replays[rule.id])
    easiest = min(replays.values(), key=lambda replay: replay.decisions)
    easiest = replays[diagnosis.basic_rule.id] if diagnosis.basic_rule else easiest
    return tuple(by_kind.values())[:_MOST_CANDIDATES] or (easiest,)
