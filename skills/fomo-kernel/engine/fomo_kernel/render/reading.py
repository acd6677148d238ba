"""What was understood from statements."""

from collections import defaultdict
from collections.abc import Sequence

from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Side, Trade
from fomo_kernel.model.message import Message, some_of
from fomo_kernel.model.proof import ProofVerdict, proof_sentence
from fomo_kernel.model.statement import Statement
from fomo_kernel.render.document import Blocks, Bullets, Document, Panel, Paragraph, TextTable
from fomo_kernel.render.words import Words

_AT_EACH_END = 10
_MOST_REASONS = 20
_LINES_SHOWN = 4


def reading_document(
    statements: Sequence[Statement],
    trades: Sequence[Trade],
    notes: Sequence[Message],
    words: Words,
    whole: bool,
) -> Document:
    fills = (event for statement in statements for event in statement.events)
    others = sum(isinstance(fill, Trade) and fill.asset is not Asset.STOCK for fill in fills)
    listed = _trades(trades, words, whole) if trades or not others else ()
    counted = Paragraph(words.say("import.read.contracts", count=others)) if others else None
    panels = [Panel(words.say("import.read.trades"), (*listed, counted))]
    for statement in statements:
        layout = words.entry(f"import.layouts.{statement.broker}") or statement.broker
        all_read = "" if statement.set_aside else words.say("import.read.all_trades")
        blocks = (
            *_proof(statement, words, whole),
            _set_aside(statement, words, whole),
            Paragraph(all_read, "muted"),
        )
        panels.append(Panel(f"{statement.name} · {layout}", blocks))
    assumed = [*(note for statement in statements for note in statement.all_notes), *notes]
    lines = Bullets([words.tell(note) for note in assumed])
    return Document("", [*panels, Panel(words.say("import.read.assumed"), [lines])])


def _trades(trades: Sequence[Trade], words: Words, whole: bool) -> Blocks:
    if not trades:
        return [Paragraph(words.say("import.read.none"))]
    buys = sum(trade.side is Side.BUY for trade in trades)
    summary = words.say(
        "import.read.summary",
        buys=buys,
        sells=len(trades) - buys,
        symbols=len({trade.symbol for trade in trades}),
        first=trades[0].day,
        last=trades[-1].day,
    )
    hidden = 0 if whole else max(len(trades) - 2 * _AT_EACH_END, 0)
    shown = [*trades[:_AT_EACH_END], *trades[_AT_EACH_END + hidden :]]
    rows = [_trade_row(trade, words) for trade in shown]
    if hidden:
        rows.insert(_AT_EACH_END, ("…",))
    return (
        Paragraph(summary),
        TextTable.of(words.entry("import.read.headers"), rows, (3, 4, 5)),
        Paragraph(words.say("import.read.hidden", count=hidden), "muted") if hidden else None,
    )


def _trade_row(trade: Trade, words: Words) -> tuple[str, ...]:
    price = words.show(trade.price)
    return (
        str(trade.day),
        words.say(f"import.read.{trade.side}"),
        f"{trade.symbol} {(words.names or {}).get(trade.symbol, '')}".rstrip(),
        f"{trade.quantity.normalize():,f}",
        price if len(price.partition(".")[2]) > 2 else f"{trade.price:,.2f}",
        f"{trade.fee:,.2f}" if trade.fee else "",
        trade.currency,
    )


def _proof(statement: Statement, words: Words, whole: bool) -> Blocks:
    proof = statement.proof
    failed = proof.verdict is ProofVerdict.CONTRADICTED
    rows = [
        (
            words.say(f"import.proof.against.{check.against}"),
            words.show(check.agreed),
            words.tell(some_of(lines, len(lines) if whole else _LINES_SHOWN)) if lines else "",
        )
        for check in proof.checks
        for lines in [[str(mismatch.line) for mismatch in check.failed]]
    ]
    headers = words.entry("import.proof.headers")
    sentence = words.tell(proof_sentence(proof, statement.name))
    return Paragraph(sentence, "warn" if failed else ""), TextTable.of(headers, rows, [1])


def _set_aside(statement: Statement, words: Words, whole: bool) -> TextTable:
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
    return TextTable.of(words.entry("import.read.aside_headers"), rows, [0])
