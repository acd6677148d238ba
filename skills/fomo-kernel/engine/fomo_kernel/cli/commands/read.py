"""Show what was understood from statements, and what was set aside."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from fomo_kernel.cli.flags import add_reading_flags, settings_from
from fomo_kernel.cli.output import print_json, show, showing_progress
from fomo_kernel.ledger.history import History
from fomo_kernel.ledger.merge import absorb
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Side, Trade, TradeKind
from fomo_kernel.model.message import Message
from fomo_kernel.model.proof import proof_sentence
from fomo_kernel.model.statement import Statement
from fomo_kernel.render.reading import reading_document
from fomo_kernel.render.words import Words
from fomo_kernel.workflow.intake import read_statements
from fomo_kernel.workflow.memory import recall
from fomo_kernel.workflow.names import names_of


class _TradeRow(Struct, gc=False):
    date: date
    symbol: str
    side: Side
    quantity: Decimal
    price: Decimal
    fee: Decimal
    currency: str


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=words.say("cli.flags.files"))
    parser.add_argument("--all", action="store_true", help=words.say("import.read.all"))
    add_reading_flags(parser, words)


def run(arguments: Namespace, words: Words) -> None:
    settings = settings_from(arguments, words)
    paths = [Path(name) for name in arguments.files]
    with showing_progress(words):
        statements = read_statements(paths, settings, recall(settings.root).mappings)
        merged = absorb(History(), statements)
    fills = (e for e in merged.events if isinstance(e, Trade) and e.asset is Asset.STOCK)
    trades = [fill for fill in fills if fill.kind is not TradeKind.TAKEOVER]
    if arguments.json:
        print_json(_document(statements, trades, merged.notes, words))
    else:
        words = words.naming(names_of({trade.symbol for trade in trades}, trades))
        show(reading_document(statements, trades, merged.notes, words, whole=arguments.all), words)


def _proof(statement: Statement, words: Words) -> dict[str, object]:
    proof = statement.proof
    return {
        "verdict": proof.verdict,
        "summary": words.tell(proof_sentence(proof, statement.name)),
        "checks": [
            {
                "against": check.against,
                "agreed": check.agreed,
                "failed": [m.line for m in check.failed],
            }
            for check in proof.checks
        ],
    }


def _document(
    statements: Sequence[Statement], trades: Sequence[Trade], notes: Sequence[Message], words: Words
) -> dict[str, object]:
    files = [
        {
            "name": statement.name,
            "broker": statement.broker,
            "proof": _proof(statement, words),
            "set_aside": [
                {"line": row.line, "reason": words.tell(row.reason)} for row in statement.set_aside
            ],
        }
        for statement in statements
    ]
    assumed = [note for statement in statements for note in statement.all_notes]
    return {
        "files": files,
        "notes": [words.tell(note) for note in (*assumed, *notes)],
        "trades": [
            _TradeRow(t.day, t.symbol, t.side, t.quantity, t.price, t.fee, t.currency)
            for t in trades
        ],
    }
