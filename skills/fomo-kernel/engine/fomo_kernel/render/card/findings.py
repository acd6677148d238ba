"""The strength, the leak with its money, and every finding in brief."""

from fomo_kernel.model.finding import Finding, Level, Reply
from fomo_kernel.model.review import Card, Route
from fomo_kernel.render.card.text import Aside, FindingText, Section, Trail
from fomo_kernel.render.card.voice import LONGEST_SENTENCE, Voice, clipped
from fomo_kernel.render.tables import Cell

FLAGGED = (Level.HABIT, Level.EVENT)
# All that a list of holdings can show; the other findings are about behaviour.
OF_HOLDINGS = ("sizing", "diversification")
_LEAST_MONEY = 0.5


def strength(card: Card, voice: Voice) -> Section | None:
    if card.verdict.strength is None:
        return None
    fact = voice.tell(card.verdict.strength.fact)
    return Section(voice.say("strength"), (fact,), asides=voice.narrated(card.narrative.strength))


def leak(card: Card, voice: Voice) -> Section:
    focus = card.verdict.focus
    if focus is None:
        return Section(voice.say("leak.nothing"), (_why_nothing(card, voice),))
    told = _finding(focus, card, voice)
    figure, caption, lines = _stake(focus, card, voice)
    is_risk = card.review.route is Route.SNAPSHOT or (focus.at_risk and not _has_cost(focus))
    habit = [voice.say("leak.habit")] if focus.level is Level.HABIT else []
    return Section(
        voice.say("leak.risk" if is_risk else "leak.title", name=told.name),
        (told.fact, *habit, *lines),
        figure,
        caption,
        asides=(*told.asides, *voice.narrated(card.narrative.leak)),
        trail=told.trail,
    )


def _why_nothing(card: Card, voice: Voice) -> str:
    if card.review.route is Route.SNAPSHOT:
        return voice.say("leak.nothing_in_snapshot")
    untested = sum(finding.level is Level.UNTESTED for finding in card.verdict.findings)
    if untested:
        return voice.say("leak.nothing_yet", count=untested, all=len(card.verdict.findings))
    return voice.say("leak.nothing_at_all")


def _has_cost(finding: Finding) -> bool:
    return finding.cost is not None and finding.cost >= _LEAST_MONEY


def _has_paid(finding: Finding) -> bool:
    return finding.cost is not None and finding.cost <= -_LEAST_MONEY


def _stake(finding: Finding, card: Card, voice: Voice) -> tuple[Cell | None, str, list[str]]:
    """The one figure that ranks the finding, what it is, and the sentences for the rest."""
    if _has_cost(finding):
        figure = Cell(voice.words.show(voice.money(finding.cost or 0)), "loss")
        luck = [voice.say("leak.beyond_luck")] if finding.beyond_luck else []
        return figure, voice.say("leak.cost_caption"), luck + _risk_lines(finding, voice)
    if finding.at_risk:
        figure = Cell(voice.words.show(voice.money(finding.at_risk)))
        return figure, voice.say("leak.risk_caption"), _cost_lines(finding, card, voice)
    return None, "", _cost_lines(finding, card, voice)


def _cost_lines(finding: Finding, card: Card, voice: Voice) -> list[str]:
    if card.review.route is Route.SNAPSHOT:
        return []
    if finding.cost is None:
        return [voice.say("leak.no_cost")]
    if _has_paid(finding):
        return [voice.say("leak.paid", cost=voice.money(finding.cost))]
    if not _has_cost(finding):
        return []
    luck = [voice.say("leak.beyond_luck")] if finding.beyond_luck else []
    return [voice.say("leak.cost", cost=voice.money(finding.cost)), *luck]


def _risk_lines(finding: Finding, voice: Voice) -> list[str]:
    return [voice.say("leak.at_risk", risk=voice.money(finding.at_risk))] if finding.at_risk else []


def shown_findings(card: Card) -> list[Finding]:
    snapshot = card.review.route is Route.SNAPSHOT
    return [found for found in card.verdict.findings if not snapshot or found.id in OF_HOLDINGS]


def all_findings(card: Card, voice: Voice) -> list[FindingText]:
    """The focus first, then by level."""
    focus = card.verdict.focus.id if card.verdict.focus else None
    ranked = sorted(shown_findings(card), key=lambda f: (f.id != focus, list(Level).index(f.level)))
    return [_finding(finding, card, voice) for finding in ranked]


def _finding(finding: Finding, card: Card, voice: Voice) -> FindingText:
    flagged = finding.level in FLAGGED
    money = _cost_lines(finding, card, voice) + _risk_lines(finding, voice) if flagged else []
    method = [voice.words.say(f"findings.methods.{finding.id}")]
    if flagged and finding.rule and (_has_cost(finding) or _has_paid(finding)):
        method.append(voice.say("leak.method", rule=voice.rule(finding.rule)))
    principle = clipped(card.review.principles.get(finding.id, ""), LONGEST_SENTENCE)
    return FindingText(
        voice.words.say(f"findings.names.{finding.id}"),
        finding.level,
        voice.words.say(f"findings.levels.{finding.level}"),
        voice.tell(finding.fact),
        tuple(money),
        (Aside(voice.say("asides.principle"), principle),) if principle else (),
        Trail(
            voice.say("space").join(method), voice.trades(finding.evidence, "result", voice.saving)
        ),
    )


def answers(card: Card, voice: Voice) -> Section | None:
    lines = tuple(map(voice.tell, card.verdict.explained[:8]))
    asides = tuple(aside for reply in card.replies for aside in _own_words(reply, voice))
    return Section(voice.say("answers"), lines, asides=asides) if lines or asides else None


def _own_words(reply: Reply, voice: Voice) -> list[Aside]:
    answer, symbol = reply.answer, clipped(reply.question.symbol or "")
    said = {"claim": answer.claim, "source": answer.source, "note": answer.note}
    return [
        Aside(
            voice.say(f"asides.{part}_on" if symbol else f"asides.{part}", symbol=symbol),
            clipped(text, LONGEST_SENTENCE),
        )
        for part, text in said.items()
        if text
    ]


def findings_title(card: Card, voice: Voice) -> str:
    findings = shown_findings(card)
    flagged = sum(finding.level in FLAGGED for finding in findings)
    return voice.say("checks.some" if flagged else "checks.none", count=flagged, all=len(findings))
