"""The patterns and their filters in words, and the verdict that they add up to."""

from fomo_kernel.model.losses import LossReport, PatternResult
from fomo_kernel.model.message import message
from fomo_kernel.render.document import (
    Block,
    Blocks,
    Bullets,
    Cell,
    Chapter,
    Cluster,
    Facts,
    Fold,
    Gauge,
    Medium,
    Panel,
    Paragraph,
    Snippet,
    TextTable,
    signed,
)
from fomo_kernel.render.losses.cases import amount, titled_table
from fomo_kernel.render.words import Words
from fomo_kernel.rules.catalogue import describe

_ENOUGH_TRADES = 30
_TEMPTING = 0.4  # of the worst losses: enough to look like a cause
_TOP_PATTERNS = 3
_MOST_PINE_LINES = 6  # in the terminal; the file has the rest


def verdict(report: LossReport, words: Words) -> tuple[str, list[str]]:
    """The headline, and the sentences that back it."""
    if not report.worst:
        return words.say("losses.verdict.no_losses"), []
    if not report.patterns and not report.charted:
        kind = "list" if report.of_strategy else "statement"
        return words.say(f"losses.verdict.{kind}_alone"), [words.say(f"losses.verdict.{kind}_how")]
    leading = report.patterns[0] if report.patterns else None
    if leading and leading.loses_more_often:
        key = "leak" if leading.is_leak else "pays_its_way"
        values = _values(leading, report)
        backing = words.say(f"losses.verdict.{key}_because", **values)
        return words.say(f"losses.verdict.{_named(key, report)}", **values), [backing]
    if max((pattern.measured for pattern in report.patterns), default=0) < _ENOUGH_TRADES:
        return words.say("losses.verdict.too_few"), [words.say("losses.verdict.too_few_because")]
    backing_up = [words.say("losses.verdict.nothing_because", count=len(report.patterns))]
    tempting = max(report.patterns, key=lambda pattern: pattern.in_worst)
    if tempting.in_worst >= max(2, _TEMPTING * len(report.worst)) and tempting.in_winners:
        backing_up.append(words.say("losses.verdict.tempting", **_values(tempting, report)))
    return words.say("losses.verdict.nothing"), backing_up


def _named(key: str, report: LossReport) -> str:
    """For an account, only the card says what is a leak."""
    return key if report.of_strategy else f"{key}_in_account"


def patterns_chapter(report: LossReport, medium: Medium, words: Words) -> Chapter | None:
    """The page has a panel for each pattern; the other forms have one table."""
    patterns = report.patterns
    gaps = [
        words.say(
            "losses.compare.unmeasured", name=_word(gap.wording, "name", words), reason=gap.reason
        )
        for gap in (report.unmeasured if report.charted else ())
    ]
    if not patterns and not gaps:
        return None
    blocks: list[Block] = [
        Paragraph(words.say(f"losses.compare.{_named('method', report)}"), "muted")
    ]
    unmeasured = [Paragraph(line, "muted") for line in gaps]
    if medium == "page":
        panels = [_pattern_panel(pattern, report, words) for pattern in patterns]
        blocks.append(Cluster(panels[:_TOP_PATTERNS], "cards"))
        if rest := len(panels[_TOP_PATTERNS:]) + len(gaps):
            others = Cluster(panels[_TOP_PATTERNS:], "cards")
            blocks.append(Fold(words.say("losses.compare.more", count=rest), [others, *unmeasured]))
    else:
        meanings = [
            words.labelled(
                _word(p.wording, "name", words),
                words.joined(_word(p.wording, "meaning", words), _in_worst(p, report, words)),
            )
            for p in patterns[:_TOP_PATTERNS]
        ]
        blocks += [_patterns_table(report, words), Bullets(meanings), *unmeasured]
    return Chapter(words.say("losses.parts.patterns"), blocks)


def _word(wording: str, part: str, words: Words) -> str:
    return words.say(f"losses.patterns.{wording}.{part}")


def _pattern_panel(pattern: PatternResult, report: LossReport, words: Words) -> Panel:
    def gauge(name: str, share: float, measured: int, every: int, fill: str) -> Gauge:
        key = name if measured == every else f"measured_{name}"
        label = words.say(f"losses.compare.{key}", count=measured)
        return Gauge(label, words.show(share, "pct"), share, fill)

    total = report.total
    blocks: Blocks = [
        gauge("losers", pattern.in_losers, pattern.losers_measured, total.losers, "loss"),
        gauge("winners", pattern.in_winners, pattern.winners_measured, total.winners, "gain"),
        Paragraph(_in_worst(pattern, report, words)),
        Paragraph(_word(pattern.wording, "meaning", words), "muted"),
    ]
    name, standing = _word(pattern.wording, "name", words), Cell(_standing(pattern, report, words))
    return Panel(name, blocks, "flagged" if pattern.is_leak else "", [standing])


def _patterns_table(report: LossReport, words: Words) -> TextTable:
    rows = (
        (
            _word(pattern.wording, "name", words),
            words.show(pattern.in_worst),
            words.show(pattern.in_losers, "pct"),
            words.show(pattern.in_winners, "pct"),
            _standing(pattern, report, words),
        )
        for pattern in report.patterns
    )
    columns = ("pattern", "in_worst", "in_losers", "in_winners", "standing")
    return titled_table(columns, rows, (1, 2, 3), words)


def _in_worst(pattern: PatternResult, report: LossReport, words: Words) -> str:
    values = {"count": pattern.in_worst, "worst": len(report.worst)}
    if pattern.worst_measured < len(report.worst):
        return words.say("losses.compare.in_measured", measured=pattern.worst_measured, **values)
    if len(report.worst) == 1:
        return words.say(f"losses.compare.{'in_the_one' if pattern.in_worst else 'not_in_the_one'}")
    if pattern.average_in_worst is None:
        return words.say("losses.compare.in_none", **values)
    average = amount(pattern.average_in_worst, report)
    return words.say("losses.compare.in_worst", average=average, **values)


def filters_chapter(report: LossReport, medium: Medium, words: Words) -> Chapter | None:
    """The terminal spells out only the filters that answer a leak."""
    if not report.patterns:
        return None
    shown = list(report.patterns)
    if medium == "terminal":
        shown = [pattern for pattern in shown if pattern.is_leak][:_TOP_PATTERNS]
    blocks = (
        Paragraph(words.say("losses.filters.method" if shown else "losses.filters.none"), "muted"),
        None if medium == "page" else _filters_table(report, words),
        Cluster([_filter_panel(pattern, report, medium, words) for pattern in shown], "cards wide"),
    )
    return Chapter(words.say("losses.parts.filters"), blocks)


def pine_script(report: LossReport, words: Words) -> str:
    return "\n".join(
        f"// {_word(p.wording, 'filter', words)}\n{p.filter.pine}\n" for p in report.patterns
    )


def _filter_panel(
    pattern: PatternResult, report: LossReport, medium: Medium, words: Words
) -> Panel:
    gate, ways = pattern.filter, list[Block]()
    if gate.rule:
        ways.append(Paragraph(words.say("losses.filters.rule", rule=describe(gate.rule))))
        ways.append(Snippet(f"fomo-kernel losses --commit {gate.rule.id}"))
    if medium != "terminal" or len(gate.pine.splitlines()) <= _MOST_PINE_LINES:
        ways += [Paragraph(words.say("losses.filters.paste"), "muted"), Snippet(gate.pine, "pine")]
    if medium == "page" and not pattern.is_leak:
        ways = [Fold(words.say("losses.filters.try_it"), ways)]
    effects = Facts(_effects(pattern, report, words), large=True) if medium == "page" else None
    blocks = effects, Paragraph(words.joined(*_remarks(pattern, report, words))), *ways
    tags = [Cell(_standing(pattern, report, words))] if pattern.is_leak else []
    return Panel(_word(pattern.wording, "filter", words), blocks, "flagged" if tags else "", tags)


def _filters_table(report: LossReport, words: Words) -> TextTable:
    rows = (
        (
            Cell(_word(pattern.wording, "name", words)),
            *(cell for _, cell in _effects(pattern, report, words)),
            Cell(words.say(f"losses.halves.{_halves_helped(pattern)}")),
        )
        for pattern in report.patterns
    )
    columns = ("skipping", "avoided", "given_up", "net_effect", "halves")
    return titled_table(columns, rows, (1, 2, 3), words)


def _effects(pattern: PatternResult, report: LossReport, words: Words) -> list[tuple[str, Cell]]:
    gate = pattern.filter
    effects = {
        "avoided": gate.losses_avoided,
        "given_up": -gate.wins_given_up,
        "net_effect": gate.net_effect,
    }
    return [
        (words.say(f"losses.columns.{name}"), signed(amount(value, report), words))
        for name, value in effects.items()
    ]


def _halves_helped(pattern: PatternResult) -> str:
    return ("neither", "one", "both")[sum(half > 0 for half in pattern.filter.halves)]


def _standing(pattern: PatternResult, report: LossReport, words: Words) -> str:
    standing = "chance" if pattern.measured >= _ENOUGH_TRADES else "too_few"
    if pattern.loses_more_often:
        standing = _named("leak", report) if pattern.is_leak else "pays_its_way"
    return words.say(f"losses.standings.{standing}")


def _remarks(pattern: PatternResult, report: LossReport, words: Words) -> tuple[str, ...]:
    gate = pattern.filter
    if not gate.losers + gate.winners:
        return (words.say("losses.filters.skips_nothing"),)
    first, second = (amount(half, report) for half in gate.halves)
    remarks = [
        words.say("losses.filters.skips", losers=gate.losers, winners=gate.winners),
        words.say(f"losses.filters.helped_{_halves_helped(pattern)}", first=first, second=second),
    ]
    if gate.net_effect > 0 and gate.at_random > 0:
        remarks.append(words.say("losses.filters.at_random", effect=amount(gate.at_random, report)))
    if gate.net_effect > 0 and not pattern.is_leak:
        remarks.append(words.say("losses.filters.may_be_luck"))
    return tuple(remarks)


def _values(pattern: PatternResult, report: LossReport) -> dict[str, object]:
    return {
        "entries": message(f"losses.patterns.{pattern.wording}.entries"),
        "losers": pattern.in_losers,
        "winners": pattern.in_winners,
        "count": pattern.in_worst,
        "worst": len(report.worst),
        "effect": amount(pattern.filter.net_effect, report),
    }
