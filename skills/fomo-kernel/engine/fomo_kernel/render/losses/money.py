"""Where an account's money went: its positions, its fees, and then the card's own verdict."""

from collections.abc import Iterator
from itertools import islice

from fomo_kernel.model.losses import Whereabouts
from fomo_kernel.model.money import Money
from fomo_kernel.render.card.findings import verdict_in_brief
from fomo_kernel.render.card.market import returns_of
from fomo_kernel.render.card.profit import converted, leads, profit
from fomo_kernel.render.card.voice import LEAST_MONEY, Voice
from fomo_kernel.render.charts.story import story_blocks
from fomo_kernel.render.document import Chapter, Cluster, Medium, Panel, Paragraph, TextTable
from fomo_kernel.render.words import Words

_NAMED, _LISTED = 3, 8


def voice_of(money: Whereabouts, words: Words) -> Voice:
    return Voice.of(money.card.review, words)


def money_summary(money: Whereabouts, words: Words) -> list[str]:
    """The headline first."""
    voice, card = voice_of(money, words), money.card
    whole = profit(card.review, voice)
    lines = [
        _headline(money, voice),
        whole.text
        if whole and (leads(card.review) or not money.is_whole)
        else converted(card.review, voice),
        *map(voice.tell, money.cautions),
        _other_currencies(money, voice),
        _positions(money, voice),
        _unrated_losers(money, voice),
        *_fees_and_index(money, voice),
        verdict_in_brief(card, voice),
    ]
    return [line for line in lines if line]


def _headline(money: Whereabouts, voice: Voice) -> str:
    if (total := money.total) is None or _may_be_outweighed(money, total):
        return voice.words.say("losses.money.unknown")
    side = "even" if abs(total) < LEAST_MONEY else "down" if total < 0 else "up"
    if side == "up" and (not money.is_whole or converted(money.card.review, voice)):
        side = "up_in_part"
    scope = voice.words.say(f"losses.money.{'whole' if money.is_whole else 'part'}")
    return voice.words.say(f"losses.money.{side}", total=voice.money(total), scope=scope)


def _may_be_outweighed(money: Whereabouts, total: float) -> bool:
    """The total is no loss, but a currency with no exchange rate has one."""
    review = money.card.review
    gains = review.pnl.whole
    others = (float(n) for currency, n in gains.realized.items() if currency != review.currency)
    return gains.total_realized is None and total >= 0 > min(others, default=0)


def _other_currencies(money: Whereabouts, voice: Voice) -> str:
    gains = money.card.review.pnl.whole
    if gains.total_realized is not None:
        return ""
    amounts = tuple(Money.of(float(n), currency) for currency, n in gains.realized.items())
    return voice.words.say("losses.money.apart", amounts=amounts)


def _unrated_losers(money: Whereabouts, voice: Voice) -> str:
    parts = tuple(
        voice.say("leak.origin.part", symbol=voice.name(symbol), amount=result)
        for symbol, result in islice(money.unrated_losers.items(), _NAMED)
    )
    return voice.words.say("losses.money.unrated", parts=parts) if parts else ""


def _positions(money: Whereabouts, voice: Voice) -> str:
    losers = money.losers
    if not losers:
        return (
            voice.words.say("losses.money.no_losers") if money.by_symbol and money.is_whole else ""
        )
    named = dict(islice(losers.items(), _NAMED))
    parts = tuple(
        voice.say("leak.origin.part", symbol=voice.name(symbol), amount=voice.money(result))
        for symbol, result in named.items()
    )
    lost, rest = sum(named.values()), sum(money.by_symbol.values()) - sum(named.values())
    key = "worst" if money.is_whole or len(named) > 1 else "only_known"
    said = voice.words.say(
        f"losses.money.{key}", count=len(named), parts=parts, lost=voice.money(lost)
    )
    if len(money.by_symbol) == len(named):
        return said
    return voice.words.joined(said, voice.words.say("losses.money.rest", rest=voice.money(rest)))


def _fees_and_index(money: Whereabouts, voice: Voice) -> Iterator[str]:
    if money.fees >= LEAST_MONEY and money.total is not None:
        before = money.total + money.fees
        key = "fees_decide" if money.total < 0 <= before else "fees"
        yield voice.words.say(
            f"losses.money.{key}", fees=voice.money(money.fees), before=voice.money(before)
        )
    returns = returns_of(money.card.review)
    if returns and returns.index_gap is not None and abs(returns.index_gap) >= LEAST_MONEY:
        side = "ahead" if returns.index_gap > 0 else "behind"
        yield voice.words.say(f"losses.money.{side}", gap=voice.money(returns.index_gap))


def money_chapter(money: Whereabouts, medium: Medium, words: Words) -> Chapter | None:
    voice, listed = voice_of(money, words), dict(islice(money.losers.items(), _LISTED))
    if not listed:
        return None
    say, total = voice.words.say, sum(money.by_symbol.values())
    rows = [(voice.name(symbol), voice.result(result)) for symbol, result in listed.items()]
    if others := len(money.by_symbol) - len(listed):
        rest = voice.result(total - sum(listed.values()))
        rows.append((say("losses.money.others", count=others), rest))
    headers = voice.say("columns.symbol"), say("losses.columns.result")
    table = TextTable.of(headers, rows, (1,), [(say("results.total"), voice.result(total))])
    charts = [
        Panel(name, story_blocks(story, name, voice), tags=[voice.result(listed[story.symbol])])
        for story in money.stories
        if medium == "page" and (name := voice.name(story.symbol))
    ]
    method = Paragraph(say("losses.money.method"), "muted")
    blocks = Panel("", (table, method)), Cluster(charts, "cards wide charts")
    return Chapter(say("losses.parts.money"), blocks)
