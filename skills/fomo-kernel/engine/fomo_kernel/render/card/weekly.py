"""A returning investor's card: the rule's verdict, the week, and the record in two lines."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from heapq import nlargest

from msgspec.structs import replace

from fomo_kernel.model.message import some_of
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.progress import Stretch
from fomo_kernel.model.review import Card, DecisionLine, Reconciliation, Review
from fomo_kernel.model.rule import CUSTOM, RuleVerdict
from fomo_kernel.render.card import findings, market, profit
from fomo_kernel.render.card.commitment import rule_panel
from fomo_kernel.render.card.profit import converted
from fomo_kernel.render.card.voice import LEAST_MONEY, Voice
from fomo_kernel.render.document import (
    Blocks,
    Bullets,
    Cell,
    Figure,
    Link,
    Offers,
    Panel,
    Paragraph,
    TextTable,
)
from fomo_kernel.render.history import change_sentences

_BREACHES_SHOWN = 3
_MOST_REMINDERS = 12
_PAGE = "card-private.html"


def last_rule(review: Review, voice: Voice) -> Panel | None:
    if (result := review.reconciliation) is None:
        return None
    check = result.check

    def table(breaches: Sequence[Evidence]) -> TextTable | None:
        return voice.trades(breaches, "since", voice.saving, check.missed_exits)

    largest = nlargest(_BREACHES_SHOWN, check.breaches, lambda breach: breach.importance)
    hidden = check.breaches if len(check.breaches) > len(largest) else ()
    in_parts = voice.say("verdict.in_parts") if any(len(b.fills) > 1 for b in largest) else ""
    name = Cell(voice.say(f"verdict.names.{_standing(result)}"))
    blocks: Blocks = (
        Figure(name, voice.say("quoted", text=voice.rule(result.rule))),
        Paragraph(voice.words.joined(*_verdict_lines(result, review.as_of, voice), in_parts)),
        table(sorted(largest, key=lambda breach: breach.day)),
        *map(Paragraph, _watched_lines(review.week.watched if review.week else (), voice)),
        voice.working(voice.say("verdict.method"), table(hidden)),
    )
    return Panel(voice.say("verdict.title", since=result.since), blocks, f"verdict {check.verdict}")


def _standing(result: Reconciliation) -> str:
    return result.check.verdict if result.exported or result.rule.kind == CUSTOM else "no_export"


def _verdict_lines(result: Reconciliation, as_of: date, voice: Voice) -> Iterator[str]:
    verdict, cost = result.check.verdict, result.breach_cost
    if verdict is RuleVerdict.KEPT and result.rule.kind == "no_averaging_down":
        yield voice.say("verdict.left_a_loser")
    else:
        yield voice.say(f"verdict.why.{_standing(result)}", count=result.breach_count)
    if not result.check.missed_exits and any(b.day <= result.since for b in result.check.breaches):
        yield voice.say("verdict.late", since=result.since)
    if result.check.as_listed:
        yield voice.say("verdict.as_listed")
    if verdict in (RuleVerdict.KEPT, RuleVerdict.BROKEN) and result.check.unchecked:
        names = [voice.name(symbol) for symbol in result.check.unchecked]
        yield voice.say("verdict.unchecked", symbols=some_of(names, 3))
    if result.uncovered:
        yield voice.say("verdict.uncovered", accounts=some_of(result.uncovered))
    has_had_time = any(breach.day < as_of for breach in result.check.breaches)
    if cost is not None and abs(cost) >= LEAST_MONEY and has_had_time:
        yield voice.say("verdict.cost" if cost > 0 else "verdict.made", cost=voice.money(cost))
    if result.streak > 1:
        key = "verdict.streak" if verdict is RuleVerdict.KEPT else "verdict.streak_stands"
        yield voice.say(key, count=result.streak)
    if result.check.drifted:
        yield voice.say("verdict.drift", symbols=some_of(result.check.drifted))
    if result.breach_count > _BREACHES_SHOWN:
        yield voice.say("verdict.largest")


def _watched_lines(watched: Sequence[Reconciliation], voice: Voice) -> Iterator[str]:
    for earlier in watched:
        if symbols := earlier.symbols:
            key = "week.watched_broken" if earlier.lists_all else "week.watched_often_broken"
            named = some_of(symbols, 2) if earlier.lists_all else symbols[:2]
            rule, count = voice.rule(earlier.rule), earlier.breach_count
            yield voice.words.say(key, rule=rule, count=count, symbols=named)
    if kept := [earlier for earlier in watched if earlier.check.verdict is RuleVerdict.KEPT]:
        if len(kept) == len(watched):
            yield voice.words.say("week.watched_kept", count=len(kept))
        else:
            yield from (voice.words.say("week.one_kept", rule=voice.rule(k.rule)) for k in kept)


def news(review: Review, voice: Voice) -> Panel | None:
    if (week := review.week) is None:
        return None
    say, result = voice.words.say, week.result
    lines = [_decision(decision, voice) for decision in week.decisions]
    caption = "week.realized" if result and result.only_realized else "week.gain"
    caution, closing = converted(review, voice, result), []
    if week.decision_count > len(lines):
        closing = [say("week.busy", shown=len(lines), count=week.decision_count)]
        closing += [voice.tell(week.closed)] if week.closed else []
    elif not lines and week.has_unpriced_trade:
        closing = [say("week.only_unpriced")]
    elif not lines:
        closing = [say("week.quiet" if week.exported else "week.no_export")]
    if lines and week.seen_until < week.since:
        closing.append(say("week.catching_up", first=week.seen_until + timedelta(days=1)))
    blocks = (
        Figure(voice.result(result.gain), say(caption)) if result else None,
        Paragraph(voice.words.joined(*_result_lines(result, voice), caution)) if result else None,
        Bullets(lines),
        Paragraph(voice.words.joined(*closing)),
        Paragraph(voice.tell(week.changes), "muted") if week.changes else None,
    )
    return Panel(say("week.title", since=week.since), blocks, "news")


def _result_lines(result: Stretch, voice: Voice) -> Iterator[str]:
    yield _against_index(result, voice)
    if result.mover and abs(result.mover[1]) >= LEAST_MONEY:
        symbol, gain = result.mover
        yield voice.words.say("week.mover", symbol=voice.name(symbol), gain=voice.money(gain))
    yield _days_priced(result, voice)
    if result.only_realized and (result.left_out or result.open_contracts):
        yield voice.words.say("week.open_unpriced")
        return
    if result.left_out:
        names = [voice.name(symbol) for symbol in result.left_out]
        yield voice.words.say("week.left_out", symbols=some_of(names, 2))
    if result.open_contracts:
        yield voice.words.say("week.open_contracts")


def _days_priced(result: Stretch, voice: Voice) -> str:
    say, first, last = voice.words.say, result.priced_after, result.priced_until
    if first and last:
        return say("week.priced_between", first=first, last=last)
    if first:
        return say("week.priced_after", day=first)
    return say("week.priced_until", day=last) if last else ""


def _against_index(result: Stretch, voice: Voice) -> str:
    if result.in_index is None:
        return ""
    say, index = voice.words.say, voice.money(result.in_index)
    if abs(result.by_delivery) >= LEAST_MONEY:
        own, gap = voice.money(result.compared), voice.money(result.by_delivery)
        return say("week.in_index_delivered", own=own, index=index, gap=gap)
    if abs(result.gain - result.compared) >= LEAST_MONEY:
        key = "by_closes" if result.priced_after or result.priced_until else "in_part"
        key = "revalued" if abs(result.revalued) >= LEAST_MONEY else key
        return say(f"week.in_index_{key}", own=voice.money(result.compared), index=index)
    if result.index_return:
        return say("week.in_index_moved", move=result.index_return, index=index)
    return say("week.in_index", index=index)


def _decision(decision: DecisionLine, voice: Voice) -> str:
    said = voice.words.joined(*map(voice.tell, (decision.did, *decision.remarks)))
    return voice.words.say("week.line", day=decision.day, did=said)


def due(review: Review, voice: Voice) -> Panel:
    """Levels that were passed, and follow-ups."""
    lines = (*(review.week.levels if review.week else ()), *review.reminders)[:_MOST_REMINDERS]
    return Panel(voice.words.say("week.due"), [Bullets([*map(voice.tell, lines)])], "news")


def milestone(card: Card, voice: Voice) -> Panel | None:
    week, past, say = card.review.week, card.review.reconciliation, voice.words.say
    if not (card.at_milestone and week and week.milestone and past):
        return None
    change, result = week.milestone.rule, week.milestone.result
    lines = [voice.words.joined(*change_sentences(change, voice.words))] if change else []
    if result:
        made = say("week.milestone.result", since=result.since, gain=voice.money(result.gain))
        lines.append(voice.words.joined(made, _against_index(result, voice)))
    found = next((f for f in card.verdict.findings if f.id == card.next_finding), None)
    lines.append(
        say("week.milestone.next", name=findings.name_of(found, voice), fact=found.fact)
        if found
        else say("week.milestone.nothing_next")
    )
    return Panel(
        say("week.milestone.title", count=past.streak), [*map(Paragraph, lines)], "strength"
    )


def rule_or_offer(card: Card, voice: Voice, asking: bool = True) -> Panel:
    """The rule that stands is shown as settled unless there is a reason to choose."""
    panel = rule_panel(card if card.offers_rule else replace(card, committed=True), voice, asking)
    week, past = card.review.week, card.review.reconciliation
    if card.committed or not card.offers_rule or not week or not past:
        return panel
    if card.at_milestone:
        stays = Paragraph(voice.words.say("week.milestone.stays"), "muted")
        offers = [block for block in panel.blocks if isinstance(block, Offers)]
        return Panel(voice.words.say("week.milestone.offer"), (*offers, stays), "rule")
    if week.broken_before and not past.streak and past.breach_count:
        return replace(
            panel, blocks=(Paragraph(voice.words.say("week.broken_again")), *panel.blocks)
        )
    return panel


def brief_rule(card: Card, voice: Voice) -> Panel | None:
    """The verdict has already quoted a rule that stands. Without one, a single rule is offered."""
    standing = card.review.standing_rule
    if (card.committed and card.rule == standing) or not (card.committed or card.offers_rule):
        return None
    if standing is None:
        card = replace(card, verdict=replace(card.verdict, candidates=card.verdict.candidates[:1]))
    return rule_or_offer(card, voice)


def brief_record(card: Card, voice: Voice) -> Panel:
    review, say = card.review, voice.words.say
    fresh = review.week.new_notes if review.week else ()
    older = sum(note not in fresh for note in review.notes)
    link = say("week.record.page_with_notes" if older else "week.record.page", count=older)
    lines = [line for line in (_total_line(review, voice), _focus_line(card, voice)) if line]
    return Panel(say("week.record.title"), (Bullets(lines), Link(link, _PAGE)))


def _total_line(review: Review, voice: Voice) -> str:
    tile, returns = profit.profit(review, voice), review.returns
    if tile is None or tile.figure is None:
        return ""
    total = voice.words.labelled(tile.title, tile.figure.value.text)
    # The gap is only of what has prices, so it stands beside no total that holds more.
    is_whole = returns and not market.is_partly_covered(returns) and len(review.pnl.by_asset) < 2
    gap = returns.index_gap if returns and is_whole else None
    if gap is None or abs(gap) < LEAST_MONEY:
        return voice.words.say("week.record.alone", total=total)
    side = "ahead" if gap > 0 else "behind"
    line = voice.words.say(f"week.record.{side}", total=total, gap=voice.money(gap))
    if review.week and review.week.result and _moved_against_the_week(gap, review.week.result):
        return voice.words.joined(line, voice.words.say("week.record.gap_moves"))
    return line


def _moved_against_the_week(gap: float, week: Stretch) -> bool:
    """The old gap rises and falls with the index, which can outweigh what the week added to it."""
    if week.in_index is None or not week.index_return:
        return False
    added = week.compared - week.in_index
    before = (gap - added) / (1 + week.index_return)
    return (gap - before) * added < 0


def _focus_line(card: Card, voice: Voice) -> str:
    if (focus := card.verdict.focus) is None:
        return voice.tell(card.verdict.mirror)
    title, kind = findings.leak(card, voice).title, "cost" if focus.is_costly else "at_risk"
    return voice.words.say(f"week.record.{kind}", title=title, stake=voice.money(focus.stake))
