"""The rules on offer, or the one that was chosen."""

from collections.abc import Iterator

from fomo_kernel.model.review import Card, Route
from fomo_kernel.model.rule import CUSTOM, Replay, Rule
from fomo_kernel.render.card.findings import name_of
from fomo_kernel.render.card.voice import LEAST_MONEY, Voice
from fomo_kernel.render.document import Offer, Offers, Panel, Paragraph


def replay_of(rule: Rule, card: Card) -> Replay | None:
    offered = {replay.rule.id: replay for replay in card.verdict.candidates}
    return offered.get(rule.id) or card.review.diagnosis.replays.get(rule.id)


def rule_panel(card: Card, voice: Voice, asking: bool = True) -> Panel:
    if not card.committed:
        return _on_offer(card, voice, asking)
    if card.rule is None:
        closing = Paragraph(voice.say("rule.none_closing"), "muted")
        return Panel(voice.say("rule.none"), [closing], "rule")
    title = "rule.stands" if card.rule == card.review.standing_rule else "rule.chosen"
    follow_up = "rule.will_ask" if card.rule.kind == CUSTOM else "rule.will_check"
    if card.review.route is Route.TEST_DRIVE:
        follow_up = "rule.demo"
    blocks = (
        Offers([_offer(card.rule, card, voice)], numbered=False),
        Paragraph(voice.say(follow_up, day=card.review.as_of), "muted"),
    )
    return Panel(voice.say(title), blocks, "rule")


def _on_offer(card: Card, voice: Voice, asking: bool) -> Panel:
    offers = Offers([_offer(replay.rule, card, voice) for replay in card.verdict.candidates])
    priced = sum(
        abs(replay.cost_so_far or 0.0) >= LEAST_MONEY for replay in card.verdict.candidates
    )
    has_index = any(replay.cost for replay in card.verdict.candidates)
    basis = voice.say("rule.freed_cash" if has_index else "rule.by_fills")
    caution = voice.say("rule.no_forecast", count=priced, basis=basis) if priced else ""
    if not asking:
        return Panel(voice.say("rule.to_try"), [offers, Paragraph(caution, "muted")], "rule")
    closing = voice.say("rule.or_keep" if card.review.standing_rule else "rule.or_own")
    blocks = offers, Paragraph(voice.words.joined(caution, closing), "muted")
    return Panel(voice.say("rule.choose"), blocks, "rule")


def _offer(rule: Rule, card: Card, voice: Voice) -> Offer:
    replay = replay_of(rule, card)
    protection = voice.tell(replay.protection) if replay and replay.protection else ""
    if replay is None or card.review.route is Route.SNAPSHOT:
        return Offer(voice.rule(rule), protection)
    trades = voice.trades(replay.changed, "result", voice.saving, replay.forced_exits)
    working = voice.working(voice.say("rule.method"), trades) if trades else None
    effect = voice.words.joined(protection, *_past_effect(replay, card, voice))
    return Offer(voice.rule(rule), effect, working)


def _past_effect(replay: Replay, card: Card, voice: Voice) -> Iterator[str]:
    """Worded as what the real trades did, so that it cannot be read as what the rule will save."""
    cost, focus = replay.cost_so_far or 0.0, card.verdict.focus
    has_money = abs(cost) >= LEAST_MONEY
    told = (finding for finding in card.verdict.findings if finding.flagged)
    own = next((f for f in told if f.rule and f.rule.id == replay.rule.id), None)
    if has_money and own and abs((own.cost_so_far or 0.0) - cost) >= LEAST_MONEY:
        yield changes(replay, voice)
        yield voice.say("rule.other_trades", name=name_of(own, voice))
    # The focus has counted its trades already, and a replay's own count may differ by a few.
    elif not (has_money and (replay.protection or (own and focus and own.id == focus.id))):
        yield changes(replay, voice)
    if has_money:
        yield voice.say("rule.cost" if cost > 0 else "rule.paid", cost=voice.money(cost))


def changes(replay: Replay, voice: Voice) -> str:
    if not replay.decisions:
        unsure = replay.cost is None
        if replay.unjudged and not unsure:
            return voice.say("rule.changes_nothing_judged", count=replay.unjudged)
        return voice.say("rule.changes_nothing_seen" if unsure else "rule.changes_nothing")
    if replay.rule.kind == "max_contract_loss":
        return voice.say("rule.went_past", count=replay.decisions)
    action = "rule.forced" if replay.forced_exits else "rule.stopped"
    if replay.amount < LEAST_MONEY and not replay.forced_exits:  # a future costs nothing to open
        action = "rule.stopped_trades"
    change = voice.say(action, count=replay.decisions, amount=voice.money(replay.amount))
    return voice.say("rule.changes", change=change)
