"""The leak's position: its price, the buys and sales, and the average cost."""

import math
from datetime import date

from markupsafe import Markup

from fomo_kernel.model.money import Money
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.review import Card, PositionStory
from fomo_kernel.render import svg
from fomo_kernel.render.card.voice import Voice
from fomo_kernel.render.charts.timeline import BOTTOM, TOP, beside_labels, time_plot
from fomo_kernel.render.document import Blocks, Drawing, Panel, Paragraph


def story_chart(card: Card, voice: Voice) -> Panel | None:
    if (focus := card.verdict.focus) is None:
        return None
    # A finding on options names their underlying, whose own trades may have no part in it.
    traded = {trade.symbol for trade in focus.evidence} or set(focus.symbols)
    stories = (card.review.stories.get(symbol) for symbol in focus.symbols if symbol in traded)
    story = next((story for story in stories if story and story.trades), None)
    if story is None:
        return None
    title = _title(story, card, voice)
    return Panel(title, story_blocks(story, title, voice))


def story_blocks(story: PositionStory, title: str, voice: Voice) -> Blocks:
    drawn, gutter = story_plot(story, title, voice)
    note = voice.words.say("charts.story.note" if story.prices else "charts.story.no_prices")
    return (
        Drawing(_legend(story, voice)),
        Drawing(beside_labels(drawn, gutter)),
        Paragraph(note, "muted"),
    )


def story_plot(story: PositionStory, title: str, voice: Voice) -> tuple[Markup, float]:
    trades = sorted(story.trades, key=_amount, reverse=True)
    prices = svg.thinned(story.prices)
    costs = svg.thinned(story.average_cost)
    dated = [*prices, *((trade.day, trade.price) for trade in trades), *(c for c in costs if c[1])]
    across = svg.day_scale((day for day, _ in dated), 1.5, 98.5)
    down = svg.Scale.around((price for _, price in dated), BOTTOM - 6, TOP)

    def at(day: date, price: float) -> svg.Point:
        return across(day.toordinal()), down(price)

    runs = _while_held(list(costs), date.fromordinal(round(across.high)))
    marks = (
        svg.curve([at(*point) for point in prices], "thin-line"),
        *(svg.curve(svg.steps([at(*point) for point in run]), "dashed-line") for run in runs),
        *(_mark(t, at(t.day, t.price), _amount(trades[0]), voice) for t in trades),
    )

    def show(price: float) -> str:
        style = "price" if down.high - down.low < 5 else ""
        return voice.words.show(Money.of(price, story.currency), style)

    return time_plot(title, across, down, show, *marks)


def _amount(trade: Evidence) -> float:
    return abs(trade.shares * trade.price)


def _while_held(costs: list[tuple[date, float]], end: date) -> list[list[tuple[date, float]]]:
    """One line for each time that the position was open, up to the day it closed."""
    runs: list[list[tuple[date, float]]] = [[]]
    for day, cost in [*costs, (end, 0.0)]:
        if cost:
            runs[-1].append((day, cost))
        elif runs[-1]:
            runs[-1].append((day, runs[-1][-1][1]))
            runs.append([])
    return runs[:-1]


def _mark(trade: Evidence, at: svg.Point, largest: float, voice: Voice) -> Markup:
    size = 3.5 + 6.5 * math.sqrt(_amount(trade) / (largest or 1))
    kind = "accent-fill" if trade.shares > 0 else "warn-fill"
    return svg.triangle(
        at, size, kind, up=trade.shares > 0, hint=f"{trade.day} {voice.trade(trade)}"
    )


def _legend(story: PositionStory, voice: Voice) -> Markup:
    entries = {"price": svg.swatch("thin-line")} if story.prices else {}
    if any(trade.shares > 0 for trade in story.trades):
        entries["buy"] = svg.triangle((50, 7), 6, "accent-fill", up=True)
    if any(trade.shares < 0 for trade in story.trades):
        entries["sell"] = svg.triangle((50, 5), 6, "warn-fill", up=False)
    entries["cost"] = svg.swatch("dashed-line")
    return svg.legend(
        *((mark, voice.words.say(f"charts.story.{k}")) for k, mark in entries.items())
    )


def _title(story: PositionStory, card: Card, voice: Voice) -> str:
    def say(key: str, **values: object) -> str:
        return voice.words.say(
            f"charts.story.titles.{key}", symbol=voice.name(story.symbol), **values
        )

    held = next((p for p in card.review.positions if p.symbol == story.symbol), None)
    if held and held.average_cost and held.price:
        # The line is a running average, and the holding's own is that of the lots that are left.
        if not math.isclose(story.average_cost[-1][1], held.average_cost, rel_tol=0.02):
            return say("trades")
        move = held.price / held.average_cost - 1
        side = "at_cost" if abs(move) < 0.005 else "above" if move > 0 else "below"
        cost = Money.of(held.average_cost, held.currency)
        return say(side if held.priced else "cost_only", move=move, cost=cost)
    first, last = (pick(story.trades, key=lambda trade: trade.day) for pick in (min, max))
    is_round_trip = len(story.trades) == 2 and first.shares == -last.shares > 0
    about_exits = card.verdict.focus and card.verdict.focus.id == "exits"
    if is_round_trip and first.price and not held and not about_exits:
        move = last.price / first.price - 1
        return say("round_trip", move=move, count=(last.day - first.day).days)
    if about_exits and not held and story.prices and last.price and story.prices[-1][0] > last.day:
        end, price = story.prices[-1]
        return say("closed", move=price / last.price - 1, day=last.day, count=(end - last.day).days)
    return say("trades")
