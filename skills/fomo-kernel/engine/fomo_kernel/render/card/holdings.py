"""Positions ranked by money, and the largest exposure."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from fomo_kernel.model.finding import Tag
from fomo_kernel.model.message import excerpt
from fomo_kernel.model.money import Money
from fomo_kernel.model.performance import OpenContract, Position
from fomo_kernel.model.review import Card, Review
from fomo_kernel.render.card.contracts import contracts_panel
from fomo_kernel.render.card.voice import MOST_TRADES, Voice
from fomo_kernel.render.document import (
    Cell,
    Document,
    Figure,
    Fold,
    Panel,
    Paragraph,
    TextTable,
    Tile,
    signed,
)

_SHOWN = 5
_LISTED = 60
_SMALL_LOT = 0.02
MISSING = Cell("–")
UNPRICED_MARK, _PARTLY_MARK = "†", "‡"


def positions_of(review: Review) -> tuple[Position, ...]:
    """No weight is true if the export shows only a part, or a holding has no value."""
    if review.partial or any(position.weight is None for position in review.positions):
        return tuple(replace(position, weight=None) for position in review.positions)
    return review.positions


def holdings(card: Card, voice: Voice) -> Panel | None:
    review = card.review
    if not review.positions:
        return None
    tags = _tags(card, voice)
    positions = positions_of(review)
    large = sum(p.weight is None or abs(p.weight) >= _SMALL_LOT for p in positions[:_SHOWN])
    shown, rest = positions[: large or _SHOWN], positions[large or _SHOWN :]
    lines = [_rest(rest, voice)] if rest else []
    if review.partial:
        lines.append(voice.say("holdings.no_weights"))
    if review.cash:
        lines.append(voice.say("holdings.cash", cash=voice.money(review.cash)))
    lines += _footnotes(shown, voice)
    working = Paragraph(voice.say("holdings.method"), "muted")
    others = holdings_table(rest[:_LISTED], tags, voice)
    blocks = (
        holdings_table(shown, tags, voice),
        Paragraph(voice.words.joined(*lines), "muted"),
        Fold(voice.say("unfold_holdings" if rest else "unfold"), (working, others)),
    )
    return Panel(voice.say("holdings.partial" if review.partial else "holdings.title"), blocks)


def open_contracts_panel(review: Review, voice: Voice) -> Panel | None:
    return contracts_panel(review.contracts, voice, weighed=not review.partial)


def _tags(card: Card, voice: Voice) -> dict[str, str]:
    """What the user has explained is no longer called heavy, or averaging."""
    heavy = next((f for f in card.review.diagnosis.findings if f.id == "sizing"), None)
    settled = next((f for f in card.verdict.findings if f.id == "sizing" and f.flagged), None)
    answered = set(heavy.symbols if heavy else ()) - set(settled.symbols if settled else ())
    explained = {
        Tag.AVERAGING_LOSER: set(card.verdict.explained_adds),
        Tag.TOO_HEAVY: {*card.review.diagnosis.tags} if "sizing" in card.verdict.moot else answered,
    }

    def told(symbol: str, tags: Sequence[Tag]) -> str:
        names = dict.fromkeys("explained" if symbol in explained.get(t, ()) else t for t in tags)
        return " · ".join(voice.words.say(f"findings.tags.{name}") for name in names)

    return {symbol: told(symbol, tags) for symbol, tags in card.review.diagnosis.tags.items()}


def positions_document(
    positions: Sequence[Position],
    contracts: Sequence[OpenContract],
    voice: Voice,
    partial: bool = False,
) -> Document:
    """Every position, for the `positions` command."""
    also = contracts_panel(contracts, voice, weighed=not partial, shown=len(contracts))
    if not positions:
        return Document("", [also or Paragraph(voice.say("holdings.none"))])
    columns = _columns(positions, {}, voice)
    del columns["diagnosis"]
    footnotes = voice.words.joined(*_footnotes(positions, voice))
    if partial:
        del columns["weight"]
        positions = [replace(position, weight=None) for position in positions]
        footnotes = voice.words.joined(voice.say("holdings.no_weights"), footnotes)
    blocks = _table(columns, positions, voice), Paragraph(footnotes, "muted")
    return Document("", [Panel(voice.say("holdings.title"), blocks), also])


def _footnotes(positions: Sequence[Position], voice: Voice) -> Iterator[str]:
    if not all(position.priced for position in positions):
        yield voice.say("holdings.unpriced")
    if any(position.is_partly_counted for position in positions):
        yield voice.say("holdings.partly_counted")


def _rest(rest: Sequence[Position], voice: Voice) -> str:
    weights = [abs(position.weight) for position in rest if position.weight is not None]
    if len(weights) < len(rest):
        return voice.say("holdings.more", count=len(rest))
    return voice.say("holdings.rest", count=len(rest), weight=sum(weights))


def holdings_table(
    positions: Sequence[Position], tags: Mapping[str, str], voice: Voice
) -> TextTable | None:
    """A column that would be empty is left out. Shares stand in for missing weights."""
    if not positions:
        return None
    columns = _columns(positions, tags, voice)
    del columns["average_cost"]
    kept = {name: cells for name, cells in columns.items() if set(cells) != {MISSING}}
    if "weight" in kept:
        del kept["shares"]
    return _table(kept, positions, voice)


def _columns(
    positions: Sequence[Position], tags: Mapping[str, str], voice: Voice
) -> dict[str, list[Cell]]:
    return {
        "symbol": [Cell(position_name(position, voice)) for position in positions],
        "shares": [Cell(voice.words.show(position.shares)) for position in positions],
        "average_cost": [_average_cost(position, voice) for position in positions],
        "value": [_value(position, voice) for position in positions],
        "weight": [_weight(position, voice) for position in positions],
        "unrealized": [_unrealized(position, voice) for position in positions],
        "diagnosis": [Cell(tags[p.symbol]) if p.symbol in tags else MISSING for p in positions],
    }


def _table(
    columns: dict[str, list[Cell]], positions: Sequence[Position], voice: Voice
) -> TextTable:
    return TextTable(
        voice.headers(*columns),
        list(zip(*columns.values(), strict=True)),
        [i for i, name in enumerate(columns) if name not in ("symbol", "diagnosis")],
        bars=[abs(position.weight or 0) for position in positions],
    )


def position_name(position: Position, voice: Voice) -> str:
    symbol = voice.name(position.symbol)
    return voice.say("holdings.short", symbol=symbol) if position.shares < 0 else symbol


def _average_cost(position: Position, voice: Voice) -> Cell:
    if position.average_cost is None or position.is_mostly_uncosted:
        return MISSING
    return Cell(voice.words.show(Money.of(position.average_cost, position.currency), "price"))


def _value(position: Position, voice: Voice) -> Cell:
    if position.value is not None:
        value = voice.money(position.value)
    elif position.own_value is not None:
        value = Money.of(position.own_value, position.currency)
    else:
        return MISSING
    return Cell(voice.words.show(value) + ("" if position.priced else UNPRICED_MARK))


def _weight(position: Position, voice: Voice) -> Cell:
    return MISSING if position.weight is None else Cell(voice.words.show(position.weight, "pct"))


def _unrealized(position: Position, voice: Voice) -> Cell:
    if position.unrealized is None:
        return MISSING
    cell = signed(Money.of(position.unrealized, position.currency), voice.words)
    return replace(cell, text=cell.text + _PARTLY_MARK) if position.is_partly_counted else cell


def _is_small_change(review: Review) -> bool:
    """A last contract that is worth less than a usual loss is no bet, though it is all there is."""
    bet, payoff = review.diagnosis.exposure, review.pnl.payoff
    usual_loss = -(payoff.average_loss or 0.0) if payoff else 0.0
    return bet is not None and bet.with_contracts is not None and bet.with_contracts < usual_loss


def exposure(review: Review, voice: Voice) -> Tile | None:
    bet = review.diagnosis.exposure
    if bet is None or _is_small_change(review):
        return None
    name = excerpt(voice.words.show(bet.label), 40)
    members = set(bet.symbols)
    held = [position for position in review.positions if position.symbol in members]
    move = "exposure.rise" if held and all(p.shares < 0 for p in held) else "exposure.fall"
    kind = "fund_" if held and all(position.instrument.exempt for position in held) else ""
    weight = Cell(voice.words.show(bet.weight, "abs pct"))
    table = holdings_table(held[:MOST_TRADES], {}, voice)
    text = voice.say(move, fall=bet.fall, loss=voice.money(bet.loss))
    if bet.with_contracts is not None:
        text = voice.words.say("contracts.account.exposure", amount=voice.money(bet.with_contracts))
    if review.cash is None:
        text = voice.words.joined(text, voice.say("exposure.no_cash"))
    return Tile(
        voice.say(f"exposure.{kind}title"),
        text,
        Figure(weight, voice.say("exposure.caption", name=name)),
        voice.working(voice.say(f"exposure.{kind}method"), table),
    )
