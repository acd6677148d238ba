"""The investor against the market, and whether luck can be told from skill."""

from fomo_kernel.model.performance import Returns
from fomo_kernel.model.review import Review, Route
from fomo_kernel.render.card.voice import LEAST_MONEY, MOST_TRADES, Voice
from fomo_kernel.render.document import Cell, Figure, Fold, TextTable, Tile, signed


def is_partly_covered(returns: Returns) -> bool:
    return returns.covered < 0.995


def returns_of(review: Review) -> Returns | None:
    """A list of holdings says nothing of how they were bought, so it has no return."""
    return None if review.route is Route.SNAPSHOT else review.returns


def money_disagrees(returns: Returns) -> bool:
    """Time-weighted return ignores when money came in, so the two can point opposite ways."""
    gap = returns.index_gap
    if gap is None or returns.benchmark is None or abs(gap) < LEAST_MONEY:
        return False
    return (gap > 0) != (returns.twr > returns.benchmark)


def against_market(review: Review, voice: Voice) -> Tile | None:
    if (returns := returns_of(review)) is None:
        return None
    working = _working(returns, voice)
    if returns.benchmark is None:
        figure = Figure(signed(returns.twr, voice.words, "pct"))
        return Tile(voice.say("market.alone"), voice.say("market.no_index"), figure, working)
    lead = signed(returns.twr - returns.benchmark, voice.words, "points")
    index = tuple(map(voice.name, returns.benchmarks))
    figures = {"you": returns.twr, "market": returns.benchmark, "index": index}
    lines = [voice.say("market.returns", **figures)]
    figure = Figure(Cell(voice.say("market.points", points=lead.text), lead.tone))
    if (gap := returns.index_gap) is not None and abs(gap) >= LEAST_MONEY:
        side, money = "ahead" if gap > 0 else "behind", voice.money(gap)
        if money_disagrees(returns):
            figure = Figure(voice.result(gap))
            shown = {voice.words.show(each, "pct") for each in (returns.twr, returns.benchmark)}
            key = "level" if len(shown) == 1 else "yet"
            lines = [voice.say(f"market.{key}_{side}", gap=money, **figures)]
        else:
            lines.append(voice.say(f"market.{side}", gap=money))
    title = "market.partial" if is_partly_covered(returns) else "market.title"
    return Tile(
        voice.say(title, covered=returns.covered), voice.words.joined(*lines), figure, working
    )


def _working(returns: Returns, voice: Voice) -> Fold:
    method = [voice.say("market.method", first=returns.first_day, last=returns.last_day)]
    if returns.xirr is not None:
        method.append(voice.say("market.xirr", xirr=returns.xirr))
    if returns.max_drawdown:
        method.append(voice.say("market.drawdown", fall=returns.max_drawdown))
    parts = returns.gap_by_symbol[:MOST_TRADES]
    rows = tuple((Cell(voice.name(symbol)), voice.result(gap)) for symbol, gap in parts)
    table = TextTable(voice.headers("symbol", "against_index"), rows, (1,)) if rows else None
    return voice.working(voice.words.joined(*method), table)


def sector_and_picking(returns: Returns) -> tuple[float, float] | None:
    """With most sectors unknown, everything would be put down to picking."""
    if returns.sector is None or returns.picking is None or returns.sector_known < 0.5:
        return None
    return returns.sector, returns.picking


def skill(review: Review, voice: Voice) -> Tile | None:
    returns = returns_of(review)
    if returns is None or returns.benchmark is None:
        return None
    said = voice.words.joined(sources_of_return(returns, voice), skill_or_luck(returns, voice))
    return Tile(voice.say("skill.title"), said)


def sources_of_return(returns: Returns, voice: Voice) -> str:
    lines = []
    if split := sector_and_picking(returns):
        lines.append(voice.say("skill.split", sector=split[0], picking=split[1]))
    if returns.beta is not None:
        lines.append(voice.say("skill.beta", beta=returns.beta))
    return voice.words.joined(*lines)


def skill_or_luck(returns: Returns, voice: Voice) -> str:
    if returns.alpha_interval is None:
        return voice.say("skill.too_short")
    low, high = returns.alpha_interval
    return voice.say("skill.ahead" if low > 0 else "skill.behind" if high < 0 else "skill.unclear")
