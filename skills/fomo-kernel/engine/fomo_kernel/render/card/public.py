"""The card that can be shared. It is drawn from `PublicFacts` and can reach nothing else."""

import math

from msgspec import Struct

from fomo_kernel.model.finding import Level
from fomo_kernel.model.review import Card, Route
from fomo_kernel.render.card.findings import is_too_early, shown_findings
from fomo_kernel.render.card.market import money_disagrees
from fomo_kernel.render.card.private import is_demo
from fomo_kernel.render.document import Cell, Document, Facts, Headline, Panel
from fomo_kernel.render.words import Words
from fomo_kernel.render.writers.markdown import as_markdown

_MOST_POINTS = 999
_MOST_BETA = 9.9
_OF_CONTRACTS = frozenset({"expiry", "lottery", "rolling", "tail_loss"})  # findings
_LEAST_COVERED = 0.8  # the private card says how much of the money returns cover; this one cannot


class PublicFacts(Struct, frozen=True):
    """The allow-list. Its only strings are finding ids that public.toml knows."""

    focus: str | None
    levels: dict[str, Level]
    leaning: frozenset[str]
    beta: float | None  # to one decimal
    points: int | None  # against the benchmark
    too_early: bool
    snapshot: bool
    demo: bool


class PublicText(Struct, frozen=True):
    title: str
    kicker: str
    pattern: str
    figures: tuple[tuple[str, str], ...]  # what it is, and the figure
    findings: tuple[tuple[str, Level, str], ...]  # name, level, and the level's name
    footer: str


def allowed_facts(card: Card, words: Words) -> PublicFacts:
    known = words.entry("public.patterns")
    # One that an answer explained was not absent, and the answer is private, so it is left out.
    stood_out = {found.id for found in card.review.diagnosis.findings if found.flagged}
    levels = {
        found.id: Level(found.level)
        for found in shown_findings(card)
        if found.id in known and (found.flagged or found.id not in stood_out)
    }
    focus = card.verdict.focus.id if card.verdict.focus else None
    snapshot = card.review.route is Route.SNAPSHOT
    beta = points = None
    if (returns := card.review.returns) and not snapshot and returns.covered >= _LEAST_COVERED:
        beta = _rounded(returns.beta, 1, _MOST_BETA)
        if returns.benchmark is not None and not money_disagrees(returns):
            points = _rounded((returns.twr - returns.benchmark) * 100, 0, _MOST_POINTS)
    whole_points = None if points is None else int(points)
    focus = focus if focus in levels else None
    too_early = focus is None and is_too_early(card)
    leaning = frozenset(f.id for f in card.verdict.findings if f.id in levels and f.only_leans)
    demo = is_demo(card.review)
    return PublicFacts(focus, levels, leaning, beta, whole_points, too_early, snapshot, demo)


def _rounded(value: float | None, digits: int, most: float) -> float | None:
    """A figure out of all range is left out: it would be wrong, or single a person out."""
    if value is None or not math.isfinite(value) or abs(value) > most:
        return None
    return round(value, digits) + 0.0


def public_text(facts: PublicFacts, words: Words) -> PublicText:
    figures = []
    if facts.points is not None:
        points = words.say("public.points", points=facts.points, count=abs(facts.points))
        scope = "against_market" if _OF_CONTRACTS.isdisjoint(facts.levels) else "without_contracts"
        figures.append((words.say(f"public.{scope}"), points))
    if facts.beta is not None:
        figures.append((words.say("public.beta"), f"{facts.beta:.1f}×"))
    said = facts.levels | dict.fromkeys(facts.leaning, "leans")
    findings = tuple(
        (words.say(f"findings.names.{name}"), level, words.say(f"findings.levels.{said[name]}"))
        for name, level in facts.levels.items()
    )
    return PublicText(
        words.say("public.demo_title" if facts.demo else "public.title"),
        words.say(f"public.kickers.{_kicker(facts)}"),
        words.say(_pattern_key(facts)),
        tuple(figures),
        findings,
        words.say("public.footer"),
    )


def _kicker(facts: PublicFacts) -> str:
    if facts.snapshot:
        return "snapshot"
    return "habit" if facts.focus and facts.levels[facts.focus] is Level.HABIT else "event"


def _pattern_key(facts: PublicFacts) -> str:
    if facts.focus:
        return f"public.patterns.{facts.focus}"
    return "public.too_early" if facts.too_early else "public.nothing"


def public_card(card: Card, words: Words) -> str:
    text = public_text(allowed_facts(card, words), words)
    levels = Facts([(name, Cell(level)) for name, _, level in text.findings])
    blocks = (
        Headline(text.pattern),
        Facts([(label, Cell(figure)) for label, figure in text.figures], large=True),
        Panel(words.say("public.checked"), [levels]),
    )
    return as_markdown(Document(text.title, blocks, text.kicker, text.footer), words)
