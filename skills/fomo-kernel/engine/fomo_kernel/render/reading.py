"""What was understood from statements, for the terminal."""

from collections import defaultdict
from collections.abc import Sequence

from rich.console import Console

from fomo_kernel.model.events import Side, Trade
from fomo_kernel.model.message import Message, some_of
from fomo_kernel.model.statement import Statement
from fomo_kernel.render.console import Prose, console, grid, heading
from fomo_kernel.render.tables import Cell, Table
from fomo_kernel.render.words import Words

_AT_EACH_END = 10
_MOST_REASONS = 20
_LINES_SHOWN = 4


def print_reading(
    statements: Sequence[Statement],
    trades: Sequence[Trade],
    notes: Sequence[Message],
    words: Words,
    whole: bool,
) -> None:
    screen = console(words)
    screen.print(heading(words.say("import.read.trades")))
    _print_trades(screen, trades, words, whole)
    for statement in statements:
        layout = words.entry(f"import.layouts.{statement.broker}") or statement.broker
        screen.print()
        screen.print(heading(f"{statement.name} · {layout}"))
        if statement.set_aside:
            screen.print(grid(_set_aside(statement, words, whole)))
        else:
            screen.print(Prose(words.say("import.read.all_trades"), "muted"))
    if assumed := [*(note for statement in statements for note in statement.notes), *notes]:
        screen.print()
        screen.print(heading(words.say("import.read.assumed"), "warn"))
        for note in assumed:
            screen.print(Prose(words.tell(note), lead="  • "))


def _print_trades(screen: Console, trades: Sequence[Trade], words: Words, whole: bool) -> None:
    if not trades:
        screen.print(Prose(words.say("import.read.none")))
        return
    buys = sum(trade.side is Side.BUY for trade in trades)
    summary = words.say(
        "import.read.summary",
        buys=buys,
        sells=len(trades) - buys,
        symbols=len({trade.symbol for trade in trades}),
        first=trades[0].day,
        last=trades[-1].day,
    )
    screen.print(Prose(summary), "")
    hidden = 0 if whole else max(len(trades) - 2 * _AT_EACH_END, 0)
    shown = [*trades[:_AT_EACH_END], *trades[_AT_EACH_END + hidden :]]
    rows = [_trade_row(trade, words) for trade in shown]
    if hidden:
        rows.insert(_AT_EACH_END, (Cell("…"),))
    screen.print(grid(Table(tuple(words.entry("import.read.headers")), tuple(rows), (3, 4, 5))))
    if hidden:
        screen.print(Prose(words.say("import.read.hidden", count=hidden), "muted", lead="  "))


def _trade_row(trade: Trade, words: Words) -> tuple[Cell, ...]:
    price = words.show(trade.price)
    cells = (
        str(trade.day),
        words.say(f"import.read.{trade.side}"),
        trade.symbol,
        f"{trade.quantity.normalize():,f}",
        price if len(price.partition(".")[2]) > 2 else f"{trade.price:,.2f}",
        f"{trade.fee:,.2f}" if trade.fee else "",
        trade.currency,
    )
    return tuple(map(Cell, cells))


def _set_aside(statement: Statement, words: Words, whole: bool) -> Table:
    lines: dict[str, list[str]] = defaultdict(list)
    for row in statement.set_aside:
        lines[words.tell(row.reason)].append(str(row.line))
    reasons = sorted(lines, key=lambda reason: -len(lines[reason]))
    if not whole and len(reasons) > _MOST_REASONS:
        rest = [line for reason in reasons[_MOST_REASONS:] for line in lines[reason]]
        reasons[_MOST_REASONS:] = [words.say("import.read.other_reasons")]
        lines[reasons[-1]] = sorted(rest, key=int)
    most = len(statement.set_aside) if whole else _LINES_SHOWN
    rows = (
        (words.show(len(lines[reason])), reason, words.tell(some_of(lines[reason], most)))
        for reason in reasons
    )
    headers = tuple(words.entry("import.read.aside_headers"))
    return Table(headers, tuple(tuple(map(Cell, row)) for row in rows), (0,))
