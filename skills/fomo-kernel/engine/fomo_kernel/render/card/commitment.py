"""The rules on offer, or the one that was chosen."""

from fomo_kernel.model.review import Card, Route
from fomo_kernel.model.rule import CUSTOM, Replay, Rule
from fomo_kernel.render.card.text import RuleOption, RuleText, Trail
from fomo_kernel.render.card.voice import LEAST_MONEY, Voice


def replay_of(rule: Rule, card: Card) -> Replay | None:
    offered = {replay.rule.id: replay for replay in card.verdict.candidates}
    return offered.get(rule.id) or card.review.diagnosis.replays.get(rule.id)


def rule_text(card: Card, voice: Voice) -> RuleText:
    if not card.committed:
        return _offer(card, voice)
    if card.rule is None:
        return RuleText(voice.say("rule.none"), (), voice.say("rule.none_closing"))
    title = "rule.stands" if card.rule == card.review.standing_rule else "rule.chosen"
    closing = "rule.will_ask" if card.rule.kind == CUSTOM else "rule.will_check"
    if card.review.route is Route.TEST_DRIVE:
        closing = "rule.demo"
    option = _option(card.rule, card, voice)
    return RuleText(voice.say(title), (option,), voice.say(closing, day=card.review.as_of))


def _offer(card: Card, voice: Voice) -> RuleText:
    options = tuple(_option(replay.rule, card, voice) for replay in card.verdict.candidates)
    closing = [voice.say("rule.or_keep" if card.review.standing_rule else "rule.or_own")]
    if sum(bool(replay.cost) for replay in card.verdict.candidates) > 1:
        closing.append(voice.say("rule.not_added"))
    return RuleText(voice.say("rule.choose"), options, voice.say("space").join(closing), True)


def _option(rule: Rule, card: Card, voice: Voice) -> RuleOption:
    replay = replay_of(rule, card)
    if replay is None or card.review.route is Route.SNAPSHOT:
        return RuleOption(voice.rule(rule))
    trades = voice.trades(replay.changed, "result", voice.saving, replay.forced_exits)
    trail = Trail(voice.say("rule.method"), trades) if trades else None
    return RuleOption(voice.rule(rule), _effect(replay, voice), trail)


def _effect(replay: Replay, voice: Voice) -> str:
    if not replay.decisions:
        return voice.say(
            "rule.changes_nothing_seen" if replay.cost is None else "rule.changes_nothing"
        )
    action = "rule.forced" if replay.forced_exits else "rule.stopped"
    change = voice.say(action, count=replay.decisions, amount=voice.money(replay.amount))
    if replay.cost is None or abs(replay.cost) < LEAST_MONEY:
        return voice.say("rule.changes", change=change)
    outcome = "rule.better" if replay.cost > 0 else "rule.worse"
    return voice.say(outcome, change=change, cost=voice.money(replay.cost))
