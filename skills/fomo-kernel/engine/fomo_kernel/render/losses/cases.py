"""Each of the worst losses in words: what happened, and what the chart showed beforehand."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from fomo_kernel.model.bars import DAY, HOUR
from fomo_kernel.model.losses import Loss, LossReport
from fomo_kernel.model.message import excerpt
from fomo_kernel.model.money import Money
from fomo_kernel.model.strategy import RoundTrip
from fomo_kernel.render.document import Cell, TextTable, signed
from fomo_kernel.render.words import Words

_PRICE_DIGITS = 6
_UNKNOWN = "–"


@dataclass(frozen=True)
class LossCase:
    loss: Loss
    title: str
    result: Cell
    story: str
    patterns: tuple[str, ...]
    facts: tuple[tuple[str, str], ...]
    labels: dict[str, str]
    file: str  # of its chart, if it has one


def amount(value: float, report: LossReport) -> Money | float:
    currency = report.history.currency
    return Money.of(value, currency) if currency else round(value, 2)


def percent(share: float) -> str:
    """With the decimals that an intraday move needs."""
    return f"{share:+.2%}" if round(share, 4) else "0%"


def price(value: float) -> str:
    whole_digits = math.floor(math.log10(abs(value))) + 1 if value else 1
    text = f"{value:,.{max(0, min(12, _PRICE_DIGITS - whole_digits))}f}"
    whole, _, decimals = text.partition(".")
    return f"{whole}.{decimals[:2]}{decimals[2:].rstrip('0')}" if decimals else whole


def when(clock: int, timed: bool) -> str:
    return datetime.fromtimestamp(clock, UTC).strftime("%Y-%m-%d %H:%M" if timed else "%Y-%m-%d")


def trade_name(trade: RoundTrip, words: Words) -> str:
    if trade.legs > 1:
        return words.say("results.with_legs", symbol=trade.lead, count=trade.legs - 1)
    return excerpt(words.show(trade.symbol), 28) or f"#{trade.number}"


def cases_of(report: LossReport, words: Words) -> tuple[LossCase, ...]:
    wordings = {p.id: p.wording for p in report.patterns} | {
        gap.id: gap.wording for gap in report.unmeasured
    }
    return tuple(
        LossCase(
            loss=loss,
            title=f"{trade_name(loss.trade, words)} · {_side(loss.trade, words)}",
            result=signed(amount(loss.trade.pnl, report), words),
            story=_story(loss, report.history.timed, words),
            patterns=tuple(words.say(f"losses.patterns.{wordings[p]}.name") for p in loss.patterns),
            facts=(*_facts(loss, words), *_labels(loss).items()),
            labels=_labels(loss),
            file=f"loss-{rank:02}.svg" if loss.window or loss.story else "",
        )
        for rank, loss in enumerate(report.worst, 1)
    )


def cases_table(cases: tuple[LossCase, ...], report: LossReport, words: Words) -> TextTable:
    def known(share: float | None) -> str:
        return _UNKNOWN if share is None else percent(share)

    rows = (
        (
            trade_name(case.loss.trade, words),
            _side(case.loss.trade, words),
            when(case.loss.trade.entered.clock, report.history.timed),
            case.result,
            known(case.loss.trade.adverse),
            known(case.loss.trade.favourable),
        )
        for case in cases
    )
    columns = ("trade", "side", "entered", "result", "worst", "best")
    return titled_table(columns, rows, (3, 4, 5), words)


def titled_table(
    columns: Iterable[str],
    rows: Iterable[Iterable[Cell | str]],
    numeric: tuple[int, ...],
    words: Words,
) -> TextTable:
    return TextTable.of((words.say(f"losses.columns.{c}") for c in columns), rows, numeric)


def interval_name(seconds: int, words: Words) -> str:
    units = (("days", DAY), ("hours", HOUR), ("minutes", 60), ("seconds", 1))
    unit, size = next((unit, size) for unit, size in units if seconds % size == 0)
    return words.say(f"losses.intervals.{unit}", count=seconds // size)


def _side(trade: RoundTrip, words: Words) -> str:
    if trade.legs > 1 and trade.lead != trade.symbol:  # the side is another leg's
        return _UNKNOWN
    return words.say("losses.sides.long" if trade.long else "losses.sides.short")


def _labels(loss: Loss) -> dict[str, str]:
    return {name: excerpt(text, 24) for name, text in loss.context.labels.items()}


def _story(loss: Loss, timed: bool, words: Words) -> str:
    trade = loss.trade
    story = words.say(
        "losses.case.story",
        entered=when(trade.entered.clock, timed),
        exited=when(trade.exited.clock, timed),
        entry=price(trade.entry_price),
        exit=price(trade.exit_price),
        result=percent(trade.result),
    )
    if not trade.other_fills:
        return story
    return words.joined(story, words.say("losses.case.scaled", count=trade.other_fills))


def _facts(loss: Loss, words: Words) -> Iterator[tuple[str, str]]:
    """Only what is known."""
    context, trade = loss.context, loss.trade

    def fact(name: str, text: str) -> tuple[str, str]:
        return words.say(f"losses.facts.{name}"), text

    if context.above_ema is not None:
        yield fact("trend", words.say(f"losses.case.{'above' if context.above_ema else 'below'}"))
    if context.regime and context.move is not None:
        regime = words.say(f"losses.regimes.{context.regime}")
        yield fact("regime", f"{regime} {percent(context.move)}")
    if context.rsi is not None:
        yield fact("rsi", f"{context.rsi:.1f}")
    if context.macd_histogram is not None:
        side = "over_signal" if context.macd_histogram > 0 else "under_signal"
        yield fact("macd", words.say(f"losses.case.{side}"))
    if context.atr is not None:
        yield fact("atr", price(float(f"{context.atr:.3g}")))
    if loss.stop:
        away = "" if context.stop_atrs is None else f" · {context.stop_atrs:.1f} ATR"
        yield fact(f"stop_{loss.stop.origin}", price(loss.stop.price) + away)
    if trade.adverse is not None and trade.favourable is not None:
        yield fact("excursions", f"{percent(trade.adverse)} / {percent(trade.favourable)}")
