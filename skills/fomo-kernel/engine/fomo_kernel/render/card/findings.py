"""The strength, the leak with its money, and every finding in brief."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import nlargest
from math import isclose

from fomo_kernel.model.finding import Claim, Finding, Grounds, Level, Reply
from fomo_kernel.model.message import excerpt, some_of
from fomo_kernel.model.review import Card, Review, Route
from fomo_kernel.render.card.voice import LEAST_MONEY, LONGEST_SENTENCE, Voice
from fomo_kernel.render.document import (
    Aside,
    Cell,
    Cluster,
    Figure,
    Fold,
    Panel,
    Paragraph,
    Rating,
    Tile,
)

# All that a list of holdings can show; the other findings are about behaviour.
OF_HOLDINGS = ("sizing", "diversification")
_MOST_NAMED = 3
_CLEARLY_MORE = 1.1
_DOTS = {Level.HABIT: 3, Level.EVENT: 2, Level.NONE: 1, Level.UNTESTED: 0}


def strength(card: Card, voice: Voice) -> Panel | None:
    if card.verdict.strength is None:
        return None
    fact = Paragraph(voice.tell(card.verdict.strength.fact))
    return Panel(voice.say("strength"), (fact, voice.narrated(card.narrative.strength)), "strength")


def leak(card: Card, voice: Voice) -> Panel:
    """Its figure is the one that ranked it: the cost so far, or else what is still at risk."""
    focus, claim = card.verdict.focus, card.verdict.claim
    if focus is None:
        title, line = _why_no_leak(card, voice)
        return Panel(title, [Paragraph(line), *_leans(card, voice)], "calm")
    stake = voice.words.show(voice.money(focus.stake))
    if focus.is_costly:
        figure = Figure(Cell(stake, "loss"), voice.say("leak.caption", basis=_basis(focus, voice)))
        money = [
            *_origin_lines(focus, voice),
            *_coverage_lines(focus, card, voice),
            *_risk_lines(focus, voice),
        ]
    else:
        figure = Figure(Cell(stake), _at_risk(focus, "caption", voice))
        money = _cost_lines(focus, card, voice)
    blocks = (
        figure,
        Paragraph(voice.tell(focus.fact)),
        Paragraph(voice.words.joined(*money, *_standing_lines(card, voice))),
        _principle(focus, card, voice),
        voice.narrated(card.narrative.leak),
        _working(focus, voice),
    )
    return Panel(voice.say(f"leak.titles.{claim}", name=name_of(focus, voice)), blocks, "leak")


def verdict_in_brief(card: Card, voice: Voice) -> str:
    """What the card says of its focus, for another report to quote."""
    focus = card.verdict.focus
    if focus is None:
        return voice.words.labelled(*_why_no_leak(card, voice))
    title = voice.say(f"leak.titles.{card.verdict.claim}", name=name_of(focus, voice))
    return voice.words.joined(
        voice.say("figure_then", figure=title, text=voice.tell(focus.fact)),
        *_cost_lines(focus, card, voice),
        *_standing_lines(card, voice),
        *([] if focus.is_costly else _risk_lines(focus, voice)),
    )


def _standing_lines(card: Card, voice: Voice) -> list[str]:
    """Why it is called a leak, or why not."""
    claim, grounds = card.verdict.claim, card.verdict.grounds
    if claim is Claim.EPISODE:
        return [voice.say("leak.may_be_luck")]
    shown = [each for each in grounds if claim is Claim.LEAK or each is Grounds.HABIT]
    return [voice.say(f"leak.grounds.{each}") for each in shown]


def name_of(finding: Finding, voice: Voice) -> str:
    return voice.words.say(f"findings.names.{finding.id}")


def _why_no_leak(card: Card, voice: Voice) -> tuple[str, str]:
    """A title and a line. Finding nothing is told apart from having too little to look at."""
    findings = shown_findings(card)
    untested = sum(finding.level is Level.UNTESTED for finding in findings)
    if small := [name_of(f, voice) for f in findings if f.level is Level.EVENT]:
        line = voice.say("leak.only_trifles", names=tuple(small))
        return voice.say("leak.nothing"), line
    if any(finding.is_unpriced_habit for finding in findings):
        return voice.say("leak.nothing"), voice.say("leak.unpriced_habit")
    if habits := sum(finding.level is Level.HABIT for finding in findings):
        return voice.say("leak.nothing"), voice.say("leak.cheap_habits", count=habits)
    if any(finding.explained for finding in findings):
        why = "left"
    elif card.review.route is Route.SNAPSHOT:
        why = "in_snapshot"
    else:
        why = "tested" if untested == len(findings) else "yet" if untested else "at_all"
    line = voice.say(f"leak.nothing_{why}", count=untested, all=len(findings))
    title = "leak.too_early" if is_too_early(card) else "leak.nothing"
    return voice.say(title), line


def _leans(card: Card, voice: Voice) -> Iterator[Paragraph]:
    """And the habits that have cost too little to be the focus."""
    for found in card.verdict.findings:
        if found.level is Level.HABIT or found.only_leans:
            yield Paragraph(voice.say("leak.leans", name=name_of(found, voice), fact=found.fact))


def sold_early(review: Review, voice: Voice) -> Tile | None:
    sale = review.diagnosis.sold_early
    if sale is None:
        return None
    missed = Cell(voice.words.show(voice.money(sale.missed)))
    return Tile(
        voice.say("sold_early.title"),
        voice.tell(sale.fact),
        Figure(missed, voice.say("sold_early.caption", name=voice.name(sale.symbol))),
        voice.working(voice.say("sold_early.method"), None),
    )


def is_too_early(card: Card) -> bool:
    """Whether there was too little to look at for finding no leak to mean anything."""
    nothing_tested = all(finding.level is Level.UNTESTED for finding in shown_findings(card))
    return nothing_tested or not card.verdict.searched


def _basis(finding: Finding, voice: Voice) -> str:
    """What the cost is measured against."""
    if finding.cost is None:
        return voice.say("leak.basis.fills")
    return voice.say("leak.basis.index" if finding.rule else "leak.basis.cash")


def in_brief(finding: Finding, voice: Voice) -> str:
    """Its name, what was seen, and what it has cost."""
    seen = voice.words.labelled(name_of(finding, voice), voice.tell(finding.fact))
    is_told = finding.flagged or finding.explained
    return voice.words.joined(seen, *(_cost_sentences(finding, voice) if is_told else ()))


def _cost_lines(finding: Finding, card: Card, voice: Voice) -> list[str]:
    if card.review.route is Route.SNAPSHOT or not (said := _cost_sentences(finding, voice)):
        return []
    return [*said, *_coverage_lines(finding, card, voice)]


def _cost_sentences(finding: Finding, voice: Voice) -> list[str]:
    cost = finding.cost_so_far
    if cost is None:
        return [voice.say("leak.no_cost")]
    if abs(cost) < LEAST_MONEY:
        return []
    key = "leak.cost" if cost > 0 else "leak.paid"
    said = voice.say(key, cost=voice.money(cost), basis=_basis(finding, voice))
    return [said, *_origin_lines(finding, voice)]


def _origin_lines(finding: Finding, voice: Voice) -> Iterator[str]:
    parts, unpriced = finding.cost_by_symbol, sum(finding.unpriced_by_symbol.values())
    if isclose(sum(parts.values()) + unpriced, finding.cost_so_far or 0.0, abs_tol=LEAST_MONEY):
        yield origin(voice, parts, finding.unpriced_by_symbol)
    elif finding.cost is None and finding.symbols:
        yield voice.say("leak.origin.among", symbols=some_of(finding.symbols, _MOST_NAMED))
    if finding.cost is not None and abs(unpriced) >= LEAST_MONEY:
        key = "leak.unpriced_cost" if unpriced > 0 else "leak.unpriced_gain"
        yield voice.say(key, amount=voice.money(unpriced))


def _adds_stopped(finding: Finding, card: Card) -> int:
    """By the replay behind its cost, if they are clearly more than the finding counts."""
    rule = finding.rule if finding.rule and finding.rule.kind == "no_averaging_down" else None
    replay = card.review.diagnosis.replays.get(rule.id) if rule else None
    if not (replay and replay.cost_so_far and replay.cost_so_far == finding.cost_so_far):
        return 0
    return replay.decisions if replay.decisions > _CLEARLY_MORE * finding.decisions else 0


def _coverage_lines(finding: Finding, card: Card, voice: Voice) -> Iterator[str]:
    if count := _adds_stopped(finding, card):
        yield voice.say("leak.later_adds", count=count)
    if finding.cost is not None and (share := card.review.diagnosis.priced_share) < 0.995:
        yield voice.say("leak.priced_share", share=share)
    traded = {trade.symbol for trade in finding.evidence}
    held = [p.symbol for p in card.review.positions if not p.priced and p.symbol in traded]
    if stale := [s for s in held if abs(finding.unpriced_by_symbol.get(s, 0.0)) >= LEAST_MONEY]:
        yield voice.say("leak.still_held", symbols=some_of(stale, _MOST_NAMED))


def origin(voice: Voice, *by_symbol: Mapping[str, float]) -> str:
    """The largest parts of a sum, and what the rest add to it or take from it."""
    parts: dict[str, float] = defaultdict(float)
    for amounts in by_symbol:
        for symbol, amount in amounts.items():
            parts[symbol] += amount
    sign = 1 if sum(parts.values()) > 0 else -1
    largest = nlargest(_MOST_NAMED, parts, key=lambda symbol: sign * parts[symbol])
    named = [symbol for symbol in largest if sign * parts[symbol] >= LEAST_MONEY] or largest[:1]
    rest = sign * sum(amount for symbol, amount in parts.items() if symbol not in named)
    if len(named) == 1 and abs(rest) < LEAST_MONEY:
        return voice.say("leak.origin.only", symbol=voice.name(named[0]))
    listed = tuple(
        voice.say("leak.origin.part", symbol=voice.name(symbol), amount=voice.money(parts[symbol]))
        for symbol in named
    )
    key = "all" if abs(rest) < LEAST_MONEY else "plus" if rest > 0 else "less"
    return voice.say(f"leak.origin.{key}", parts=listed, rest=voice.money(rest))


def _risk_lines(finding: Finding, voice: Voice) -> list[str]:
    return [_at_risk(finding, "line", voice)] if finding.at_risk else []


def _at_risk(finding: Finding, form: str, voice: Voice) -> str:
    """Of a concentration, only the part above the cap counts."""
    cap = finding.rule.value if finding.rule and finding.id in OF_HOLDINGS else None
    key = f"leak.above_cap_{form}" if cap else f"leak.at_risk_{form}"
    return voice.say(key, risk=voice.money(finding.at_risk or 0), cap=cap)


def shown_findings(card: Card) -> list[Finding]:
    snapshot = card.review.route is Route.SNAPSHOT
    hidden = card.review.diagnosis.beside_the_point
    shown = (found for found in card.verdict.findings if found.id not in hidden)
    return [found for found in shown if not snapshot or found.id in OF_HOLDINGS]


def checks(card: Card, voice: Voice) -> Panel:
    """Every finding: the focus first, then by level."""
    focus = card.verdict.focus.id if card.verdict.focus else None
    ranked = sorted(shown_findings(card), key=lambda f: (f.id != focus, -_DOTS[f.level]))
    ratings = Cluster([_rating(finding, card, voice) for finding in ranked], "ratings")
    overlap = sum(bool(finding.cost) for finding in ranked if finding.flagged) > 1
    caution = Paragraph(voice.say("rule.not_added"), "muted") if overlap else None
    return Panel(_checks_title(ranked, voice), (ratings, caution))


def _rating(finding: Finding, card: Card, voice: Voice) -> Rating:
    money = _cost_lines(finding, card, voice) + _risk_lines(finding, voice)
    if finding.beyond_luck:
        money.append(voice.say(f"leak.grounds.{Grounds.BEYOND_LUCK}"))
    said = Paragraph(voice.words.joined(*money)) if finding.flagged or finding.explained else None
    return Rating(
        name_of(finding, voice),
        _DOTS[finding.level],
        voice.words.say(f"findings.levels.{'leans' if finding.only_leans else finding.level}"),
        finding.flagged,
        voice.tell(finding.fact),
        (said, _principle(finding, card, voice)),
        _working(finding, voice).blocks,
    )


def _working(finding: Finding, voice: Voice) -> Fold:
    method = [voice.words.say(f"findings.methods.{finding.id}")]
    if finding.flagged and finding.rule and abs(finding.cost or 0.0) >= LEAST_MONEY:
        method.append(voice.say("leak.method", rule=voice.rule(finding.rule)))
    trades = voice.trades(finding.evidence, "result", voice.saving)
    return voice.working(voice.words.joined(*method), trades)


def _principle(finding: Finding, card: Card, voice: Voice) -> Aside | None:
    principle = excerpt(card.review.principles.get(finding.id, ""), LONGEST_SENTENCE)
    return Aside(voice.say("asides.principle"), principle) if principle else None


def answers(card: Card, voice: Voice) -> Panel:
    heard = (Paragraph(voice.tell(line)) for line in card.verdict.explained)
    notes = (_note(r, voice) for r in card.replies if r.answer.note and r.question.finding)
    return Panel(voice.say("answers"), (*heard, *notes), "plain")


def _note(reply: Reply, voice: Voice) -> Aside:
    symbol = voice.name(reply.question.symbol or "")
    label = voice.say("asides.note_on" if symbol else "asides.note", symbol=symbol)
    return Aside(label, excerpt(reply.answer.note, LONGEST_SENTENCE))


def _checks_title(findings: list[Finding], voice: Voice) -> str:
    if flagged := sum(finding.flagged for finding in findings):
        return voice.say("checks.some", count=flagged, all=len(findings))
    tested = sum(finding.level is not Level.UNTESTED for finding in findings)
    return voice.say(
        "checks.none" if tested else "checks.untested", count=tested, all=len(findings)
    )
