"""Another world in words: a rule followed, or a stock never sold or never bought."""

from collections.abc import Iterator
from datetime import date

from fomo_kernel.model.rule import OtherWorld, Replay
from fomo_kernel.render.card.commitment import changes
from fomo_kernel.render.card.findings import origin
from fomo_kernel.render.card.voice import LEAST_MONEY, Voice
from fomo_kernel.render.document import Bullets, Document, Paragraph
from fomo_kernel.rules.catalogue import OF_CONTRACTS


def under_rule(replay: Replay, day: date, voice: Voice) -> str:
    say, difference = voice.words.say, replay.cost_so_far
    lines = [say("what_if.rule", rule=voice.rule(replay.rule)), changes(replay, voice)]
    if replay.unjudged:
        lines.append(say("what_if.unjudged", count=replay.unjudged))
    # No price file could give a figure for contracts, so none is asked for.
    if not replay.decisions or (difference is None and replay.rule.kind in OF_CONTRACTS):
        return voice.words.joined(*lines)
    from_fills = sum(replay.unpriced_by_symbol.values()) if replay.unpriced_by_symbol else None
    lines += _outcome(difference, from_fills, replay.cost is not None, day, voice)
    if difference is not None and abs(difference) >= LEAST_MONEY:
        lines.insert(-1, origin(voice, replay.cost_by_symbol, replay.unpriced_by_symbol))
    if difference is not None and replay.unvalued:
        lines.insert(-1, say("what_if.unvalued", count=replay.unvalued, all=replay.decisions))
    return voice.words.joined(*lines)


def kept(symbol: str, world: OtherWorld, day: date, voice: Voice) -> str:
    say = voice.words.say
    delivered = say("what_if.delivered", shares=world.delivered) if world.delivered else ""
    if not world.trades:
        return voice.words.joined(say("what_if.no_sale", symbol=symbol), delivered)
    supposed = say("what_if.kept", symbol=symbol, count=world.trades, shares=world.shares)
    return voice.words.joined(
        supposed, delivered, *_outcome(world.difference, None, True, day, voice)
    )


def without(symbol: str, world: OtherWorld, day: date, voice: Voice) -> str:
    say = voice.words.say
    if not world.trades:
        return say("what_if.no_buy", symbol=symbol)
    lines = [say("what_if.without", symbol=symbol, count=world.trades)]
    if world.of_unknown_cost:
        lines.append(say("what_if.of_unknown_cost", count=world.of_unknown_cost))
    lines += _outcome(world.difference, world.from_fills, world.has_prices, day, voice)
    if world.left_out and world.difference is not None:
        lines.insert(-1, say("what_if.left_out", count=world.left_out))
    return voice.words.joined(*lines)


def _outcome(
    difference: float | None, from_fills: float | None, has_prices: bool, day: date, voice: Voice
) -> Iterator[str]:
    """The last line is the caution, where there is a figure."""
    say = voice.words.say
    if difference is None:
        yield say("what_if.needs_prices")
        return
    side = "same" if abs(difference) < LEAST_MONEY else "more" if difference > 0 else "less"
    key = f"what_if.by_{'prices' if has_prices else 'fills'}"
    yield say(key, day=day, outcome=say(f"what_if.{side}", amount=voice.money(difference)))
    if has_prices and from_fills is not None:
        yield say("what_if.from_fills", amount=voice.money(from_fills))
    yield say("what_if.hindsight")


def what_if_document(
    summary: str, replay: Replay | None, notes: list[str], voice: Voice
) -> Document:
    changed = None
    if replay:
        changed = voice.trades(replay.changed, "result", voice.saving, replay.forced_exits)
    return Document("", [Paragraph(summary), changed, Bullets(notes) if notes else None])
