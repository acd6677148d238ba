"""What `history` says: rules kept and broken, and each behaviour before and after its rule."""

from fomo_kernel.model.progress import PastReview, Progress, RuleProgress
from fomo_kernel.model.rule import CUSTOM, RuleVerdict
from fomo_kernel.render.card.voice import Voice
from fomo_kernel.render.charts.progress import behaviour_chart, calendar_panel
from fomo_kernel.render.charts.timeline import against_index
from fomo_kernel.render.document import (
    Blocks,
    Bullets,
    Cluster,
    Document,
    Drawing,
    Gauge,
    Headline,
    Medium,
    Panel,
    Paragraph,
    TextTable,
)
from fomo_kernel.render.markup import tag
from fomo_kernel.render.words import Words

_WEEKS_A_MONTH = 365.25 / 12 / 7
# With fewer expected cases than this, seeing none says nothing.
_LEAST_EXPECTED = 3
_CLEAR_CHANGE = 0.25


def history_document(progress: Progress, medium: Medium, words: Words) -> Document:
    say, reviews = words.say, progress.reviews
    voice = Voice(words.naming(progress.names), progress.currency)
    headers = (say(f"history.columns.{key}") for key in ("day", "verdict", "focus", "rule"))
    table = TextTable.of(headers, (_row(review, voice) for review in reversed(reviews)))
    reasons = Bullets(
        [voice.tell(line) for line in (*progress.exit_reasons, *progress.add_reasons)]
    )
    method = Paragraph(say("history.reasons.method"), "muted")
    blocks = (
        Paragraph(say("card.demo"), "warn") if progress.invented else None,
        Headline(_summary(progress, words)),
        _strip(reviews, words) if reviews else None,
        Cluster([change_panel(rule, voice) for rule in reversed(progress.rules)]),
        Cluster(_charts(progress, voice), "stack") if medium == "page" else None,
        Panel(say("history.exit_reasons"), [reasons, method] if reasons.lines else []),
        Panel(say("history.reviews"), [table]),
    )
    if not reviews:
        return Document(say("history.title"), blocks)
    period = say("history.period", first=reviews[0].as_of, last=reviews[-1].as_of)
    footer = words.joined(say("history.footer"), say("card.disclaimer"))
    return Document(say("history.title"), blocks, period, footer, "history")


def _charts(progress: Progress, voice: Voice) -> Blocks:
    returns, days = progress.returns, progress.chart_days
    chosen = [
        review.as_of for review in progress.reviews if review.chosen not in (None, review.checked)
    ]
    has_curve = returns and len(returns.gain_curve) == len(days) > 1
    charts = (
        against_index(returns, days, voice, events=chosen) if returns and has_curve else None,
        calendar_panel(progress.recent, voice) if progress.recent else None,
    )
    if progress.runs_on_to and any(charts):
        caution = voice.words.say("history.chart.runs_on", day=progress.runs_on_to)
        return Paragraph(caution, "warn"), *charts
    return charts


def _strip(reviews: tuple[PastReview, ...], words: Words) -> Panel:
    """One square a review. A verdict's name starts with its sign."""
    squares, key = [], {}
    for review in reviews:
        name, kind = _verdict_name(review, words), review.verdict or "none"
        squares.append(tag("li", name[0], class_=kind, title=f"{review.as_of} {name}"))
        key[kind] = tag("li", words.say(f"history.key.{kind}"))
    strip, legend = (
        tag("ol", squares, class_="strip"),
        tag("ul", key.values(), class_="legend muted"),
    )
    return Panel(words.say("history.strip"), (Drawing(strip), Drawing(legend)))


def _summary(progress: Progress, words: Words) -> str:
    if not progress.reviews:
        return words.say("history.empty")
    verdicts = [review.verdict for review in progress.reviews if not review.only_late]
    kept, broken = verdicts.count(RuleVerdict.KEPT), verdicts.count(RuleVerdict.BROKEN)
    if not kept + broken:
        return words.say("history.untested")
    if kept + broken == 1:
        return words.say("history.kept_once" if kept else "history.broken_once")
    return words.say("history.summary", kept=kept, count=kept + broken)


def _verdict_name(review: PastReview, words: Words) -> str:
    if review.verdict is None:
        return words.say("history.verdicts.none")
    if review.verdict is RuleVerdict.BROKEN and not review.breaches:  # by the user's own word
        return words.say("history.key.broken")
    return words.say(f"history.verdicts.{review.verdict}", times=review.breaches)


def _row(review: PastReview, voice: Voice) -> tuple[str, ...]:
    say = voice.words.say
    rule = say("history.same_rule") if review.checked else "–"
    if review.chosen and review.chosen != review.checked:
        rule = voice.rule(review.chosen)
    focus = say(f"findings.names.{review.focus}") if review.focus else "–"
    return str(review.as_of), _verdict_name(review, voice.words), focus, rule


def change_panel(rule: RuleProgress, voice: Voice) -> Panel:
    say = voice.words.say
    sentence = Paragraph(voice.rule(rule.rule))
    period = Paragraph(say("history.period", first=rule.since, last=rule.until), "muted")
    if rule.rule.kind == CUSTOM:
        return Panel(say("history.change.unseen"), (sentence, period))
    spans, weekly = _spans(rule), _weekly(rule)
    most = max(weekly.values(), default=0) or 1
    direction, rates = _direction(rule, weekly), []
    for name, rate in weekly.items():
        label, times = say(f"history.{name}"), _times(*spans[name], voice.words)
        if direction in ("too_early", "never", "unclear"):
            rates.append(Gauge(label, times, None))
        else:
            text = say("history.rate", times=times, monthly=rate * _WEEKS_A_MONTH)
            fill = "muted-fill" if name == "before" else "accent-fill"
            rates.append(Gauge(label, text, rate / most, fill))
    chart = Drawing(behaviour_chart(rule, voice.words))
    return Panel(say(f"history.change.{direction}"), (sentence, chart, *rates, period))


def change_sentences(rule: RuleProgress, words: Words) -> tuple[str, str]:
    """The same comparison in words, for a card."""
    before, after = (_times(*span, words) for span in _spans(rule).values())
    direction = _direction(rule, _weekly(rule))
    is_quiet = direction == "too_early" and not rule.times_after
    conclusion = "week.milestone.early" if is_quiet else f"history.change.{direction}"
    return words.say("week.milestone.rates", before=before, after=after), words.say(conclusion)


def _spans(rule: RuleProgress) -> dict[str, tuple[int, float]]:
    return {
        "before": (rule.times_before, rule.weeks_before),
        "after": (rule.times_after, rule.weeks_after),
    }


def _weekly(rule: RuleProgress) -> dict[str, float]:
    return {name: times / weeks for name, (times, weeks) in _spans(rule).items() if weeks > 0}


def _times(times: int, weeks: float, words: Words) -> str:
    span = words.say("history.weeks", count=round(weeks, 1 if weeks < 2 else None))
    return words.say("history.times", count=times, span=span)


def _direction(rule: RuleProgress, weekly: dict[str, float]) -> str:
    if len(weekly) < 2:
        return "too_early"
    expected = weekly["before"] * rule.weeks_after
    if rule.may_be_more and rule.times_after <= (1 + _CLEAR_CHANGE) * expected:
        return "unclear"
    if rule.may_have_been_more and rule.times_after >= (1 - _CLEAR_CHANGE) * expected:
        return "unclear"
    if not rule.times_before and not rule.times_after:
        return "never"
    if max(expected, rule.times_after) < _LEAST_EXPECTED:
        return "too_early"
    if abs(rule.times_after - expected) <= _CLEAR_CHANGE * expected:
        return "same"
    return "less" if rule.times_after < expected else "more"
