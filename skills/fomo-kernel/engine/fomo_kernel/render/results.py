"""Fills, closed positions and results: each as a table, and in a sentence or two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.model.events import Trade
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import CENT, Money
from fomo_kernel.model.results import (
    SAME_DAY,
    ClosedPosition,
    DayTrades,
    Fill,
    Grouping,
    Result,
    Selection,
)
from fomo_kernel.render.document import Bullets, Cell, Document, Paragraph, TextTable, signed
from fomo_kernel.render.words import Words

_NAMED_KEYS = {Grouping.WEEKDAY: "weekdays", Grouping.HOLD: "holds", Grouping.KIND: "kinds"}
_NO_FIGURE = "–"
_MOST_TOLD = 5


def listing(table: TextTable | None, summary: str, notes: Sequence[str]) -> Document:
    shown = table if table and table.rows else None
    return Document("", [shown, Paragraph(summary), Bullets(notes) if notes else None])


def fills_table(fills: Sequence[Fill], accounts: Mapping[str, str], words: Words) -> TextTable:
    def row(fill: Fill) -> dict[str, Cell | str]:
        event, currency = fill.event, fill.event.currency
        return {
            "id": event.id,
            "date": f"{event.day}" if event.seconds is None else f"{event.day} {event.time[:5]}",
            "account": accounts[event.account],
            "symbol": words.show(event.symbol),
            "action": words.say(f"results.actions.{fill.action}"),
            "quantity": f"{event.quantity.normalize():,f}",
            "price": words.show(event.price) if isinstance(event, Trade) else "",
            "fee": words.show(Money(event.fee, currency), "price") if event.fee else "",
            "cash": words.show(Money(fill.cash, currency), "signed price"),
        }

    return _table(map(row, fills), ("quantity", "price", "fee", "cash"), words)


def closed_table(
    positions: Sequence[ClosedPosition], accounts: Mapping[str, str], words: Words
) -> TextTable:
    def row(position: ClosedPosition) -> dict[str, Cell | str]:
        others = position.legs - 1
        with_legs = words.say("results.with_legs", symbol=position.symbol, count=others)
        return {
            "symbol": with_legs if others else words.show(position.symbol),
            "account": accounts[position.ending.account],
            "opened": str(position.opened),
            "ended": str(position.ending.day),
            "realized": signed(Money(position.realized, position.ending.currency), words),
        }

    return _table(map(row, positions), ("realized",), words)


def _table(
    rows: Iterable[dict[str, Cell | str]], numeric: Sequence[str], words: Words
) -> TextTable:
    """An account's column is left out when every row has the same one."""
    rows = list(rows)
    several = len({row["account"] for row in rows}) > 1
    names = [name for row in rows[:1] for name in row if name != "account" or several]
    table = TextTable.of(
        (words.say(f"results.columns.{name}") for name in names),
        ([row[name] for name in names] for row in rows),
        (place for place, name in enumerate(names) if name in numeric),
    )
    return replace(table, spare=[names.index(name) for name in ("fee", "cash") if name in names])


def results_table(
    rows: Sequence[Result], totals: Sequence[Result], grouping: Grouping, words: Words
) -> TextTable:
    def cells(label: str, result: Result) -> list[Cell | str]:
        score, currency = result.score, result.currency
        factor, needed = score.profit_factor, score.break_even_win_rate
        return [
            label,
            signed(Money(result.realized, currency), words),
            words.show(Money(result.fees, currency)),
            words.show(Money(result.dividends, currency)),
            words.show(score.closed),
            _NO_FIGURE if score.win_rate is None else words.show(score.win_rate, "pct"),
            _NO_FIGURE if needed is None else words.show(needed, "pct"),
            _NO_FIGURE if factor is None else words.show(factor, ".2f"),
        ]

    names = ("realized", "fees", "dividends", "closed", "won", "break_even", "factor")
    return TextTable.of(
        (words.say(f"results.columns.{name}") for name in (grouping, *names)),
        (cells(_label(row.key, grouping, words), row) for row in rows),
        range(1, len(names) + 1),
        (cells(words.say("results.total"), total) for total in totals),
    )


def _label(key: str, grouping: Grouping | None, words: Words) -> str:
    if not key:
        return words.say("results.no_time" if grouping is Grouping.HOUR else "results.no_key")
    if grouping in _NAMED_KEYS:
        return words.say(f"results.{_NAMED_KEYS[grouping]}.{key}")
    return f"{key}:00" if grouping is Grouping.HOUR else words.show(key)


def scope_line(filters: Iterable[Message], words: Words) -> str:
    named = tuple(filters)
    return words.say("results.scope.line", filters=named) if named else ""


def fills_summary(fills: Sequence[Fill], words: Words) -> str:
    if not fills:
        return words.say("results.no_fills")
    days = {fill.event.day for fill in fills}
    return words.say(
        "results.fills" if len(days) > 1 else "results.fills_of_a_day",
        count=len(fills),
        first=min(days),
        last=max(days),
        cash=_sums(Money(fill.cash, fill.event.currency) for fill in fills),
        fees=_sums(Money(fill.event.fee, fill.event.currency) for fill in fills),
    )


def closed_summary(
    positions: Sequence[ClosedPosition], sales: Sequence[Money], selection: Selection, words: Words
) -> str:
    """`sales` are all that was realized in the selection, as `pnl` counts it."""
    if not positions:
        return words.say("results.none_closed")
    realized = [Money(position.realized, position.ending.currency) for position in positions]
    lines = [words.say("results.closed", count=len(positions), realized=_sums(realized))]
    gaps = _sums([*sales, *(Money(-money.amount, money.currency) for money in realized)])
    if rest := tuple(gap for gap in gaps if abs(gap.amount) >= CENT):
        nothing = (Money.of(0, gap.currency) for gap in rest)
        key = f"results.closed_gap.{_why_apart(selection)}"
        lines.append(words.say(key, rest=rest, whole=_sums([*sales, *nothing])))
    if len(positions) > 1 and len({money.currency for money in realized}) == 1:
        best, worst = positions[0].symbol, positions[-1].symbol
        ends = {"best": best, "most": realized[0], "worst": worst, "least": realized[-1]}
        lines.append(words.say("results.best_and_worst", **ends))
    return words.joined(*lines, words.say("results.one_position") if len(positions) > 1 else "")


def position_line(position: ClosedPosition, words: Words) -> str:
    return words.say(
        "results.position",
        symbol=position.symbol,
        opened=position.opened,
        closed=position.ending.day,
        realized=Money(position.realized, position.ending.currency),
    )


def result_line(result: Result, grouping: Grouping | None, words: Words) -> str:
    parts = [words.say("results.row.realized", amount=_realized(result))]
    if result.unrealized is not None:
        gain = Money(result.unrealized, result.currency)
        parts.append(words.say("results.row.unrealized", amount=gain))
    if (score := result.score).closed:
        parts.append(words.say("results.row.won", won=score.won, count=score.closed))
    return words.say("results.row.line", label=_label(result.key, grouping, words), parts=parts)


def groups_summary(rows: Sequence[Result], grouping: Grouping, words: Words) -> str:
    """Every row if there are few, and else the best and the worst in each currency."""
    if len(rows) <= _MOST_TOLD:
        return words.joined(*(result_line(row, grouping, words) for row in rows))
    lines = []
    for currency in sorted({row.currency for row in rows})[:_MOST_TOLD]:
        own = sorted(
            (r for r in rows if r.currency == currency and r.key and r.realized),
            key=lambda r: r.realized,
        )
        if own and own[0].realized < own[-1].realized:
            worst, best = (_label(row.key, grouping, words) for row in (own[0], own[-1]))
            least, most = _realized(own[0]), _realized(own[-1])
            ends = {"best": best, "most": most, "worst": worst, "least": least}
            lines.append(words.say("results.best_and_worst", **ends))
        elif len(own) == 1:
            lines.append(result_line(own[0], grouping, words))
    lines += (result_line(row, grouping, words) for row in rows if row.realized and not row.key)
    return words.joined(*lines)


def holds_summary(rows: Sequence[Result], inside: Mapping[str, DayTrades], words: Words) -> str:
    """Day trades against overnight ones. `inside` are those that the rows count as overnight."""
    same_day = [row for row in rows if row.key == SAME_DAY]
    hidden = [Money(trades.result, currency) for currency, trades in inside.items()]
    whole = sum(row.score.closed for row in same_day)
    count = sum(trades.count for trades in inside.values())
    result = _sums([*map(_realized, same_day), *hidden])
    key = "results.day_trades.all" if whole + count else "results.day_trades.none"
    lines = [words.say(key, count=whole + count, result=result)] if rows else []
    if overnight := [row for row in rows if row.key and row.key != SAME_DAY]:
        lines.append(words.say("results.overnight", result=_sums(map(_realized, overnight))))
    if count:
        lines.append(words.say("results.day_trades.inside", count=count, result=_sums(hidden)))
    return words.joined(*lines)


def results_summary(
    totals: Sequence[Result], selection: Selection, unpriced: int, after_parts: bool, words: Words
) -> str:
    key = "results.realized_in_all" if after_parts else "results.realized"
    lines: list[str] = []
    for total in totals:
        lines += words.say(key, amount=_realized(total)), *_on_total(total, selection, words)
    if unpriced:
        lines.append(words.say("results.unpriced", count=unpriced))
    return words.joined(*([] if totals else [words.say("results.no_results")]), *lines)


def _on_total(total: Result, selection: Selection, words: Words) -> Iterator[str]:
    for name in ("fees", "account_fees", "dividends"):
        if amount := getattr(total, name):
            key = "fees_credit" if name == "account_fees" and amount < 0 else name
            yield words.say(f"results.{key}", amount=Money(amount, total.currency))
    if total.unrealized is not None:
        key = "results.unrealized.period" if selection.has_period else "results.unrealized.whole"
        yield words.say(key, amount=Money(total.unrealized, total.currency))
    if not (score := total.score).closed:
        return
    yield words.say("results.won", count=score.closed, won=score.won, rate=score.win_rate)
    closed = Money(score.gains - score.losses, total.currency)
    if abs(rest := total.realized - closed.amount) >= CENT:
        key = f"results.realized_gap.{_why_apart(selection)}"
        yield words.say(key, closed=closed, rest=Money(rest, total.currency))
    if (needed := score.break_even_win_rate) is not None:
        yield words.say("results.break_even", rate=needed, factor=score.profit_factor)


def _why_apart(selection: Selection) -> str:
    """These filters can take some of a position's sales or legs and leave the others."""
    return "filtered" if selection.has_period or selection.symbols or selection.asset else "open"


def _realized(result: Result) -> Money:
    return Money(result.realized, result.currency)


def _sums(amounts: Iterable[Money]) -> tuple[Money, ...]:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for money in amounts:
        sums[money.currency] += money.amount
    return tuple(Money(sums[currency], currency) for currency in sorted(sums))
