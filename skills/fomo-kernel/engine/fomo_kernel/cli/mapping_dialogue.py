"""Complete a draft mapping by asking in the terminal."""

import re
import unicodedata
from typing import cast

from fomo_kernel.cli.asking import Asker
from fomo_kernel.cli.output import show
from fomo_kernel.importers.statements.rows.fund_prices import FUND_UNITS
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.statement import ColumnMapping
from fomo_kernel.render.document import Document, TextTable
from fomo_kernel.render.words import Words

_ASKED = ("date", "symbol", "quantity", "price", "amount", "action", "fee")
_OPTIONAL = ("price", "amount", "action", "fee")
_STAND_INS = {"symbol": ("isin", "name"), "quantity": ("filled",), "amount": ("gross",)}
_NOT_BY_SIDE = ("price", "amount", "action")
_MEANINGS = ("buy", "sell", "short", "cover", "reinvest", "dividend", "split", "transfer", "ignore")
_SIDES = {"quantity": "by_quantity", "amount": "by_amount", "all_buys": "all_buys"}
_EXAMPLES = 3


def complete_mapping(refusal: Refusal, words: Words) -> ColumnMapping:
    """New answers may uncover action words, and then the file is refused and asked about again."""
    mapping = dict(cast(ColumnMapping, refusal.details["draft_mapping"]))
    asker = Asker(words)
    asker.heading(str(refusal.details["file"]))
    asker.tell(words.say("import.dialogue.intro", file=refusal.details["file"]))
    asker.tell(words.say("import.dialogue.doubt", doubt=refusal.message.values["doubt"]), "muted")
    if codes := cast(dict[str, list[str]], refusal.details.get("symbol_choices")):
        mapping["symbols"] = mapping["symbols"] | {
            code: _chosen(
                asker, words.say("import.dialogue.code", code=code), {c: c for c in meant}
            )
            for code, meant in codes.items()
        }
    elif "layout" in mapping and mapping.get("currency", "") is None:
        mapping["currency"] = _currency(asker, "account_currency", "")
    elif mapping.get("price_per", 1) is None:
        labels = {str(units): f"{units:,}" for units in (FUND_UNITS, 1)}
        mapping["price_per"] = int(_chosen(asker, words.say("import.dialogue.price_per"), labels))
    elif "unknown_words" in refusal.details:
        unknown = [word for word, meaning in mapping["actions"].items() if meaning is None]
        mapping["actions"] = mapping["actions"] | {word: _meaning(asker, word) for word in unknown}
    else:
        _show_columns(asker, mapping["header"], cast(list[list[str]], refusal.details["rows"]))
        mapping |= _columns(asker, mapping)
    return mapping


def _meaning(asker: Asker, word: str) -> str:
    asker.screen.print()
    labels = {name: asker.words.say(f"import.dialogue.meanings.{name}") for name in _MEANINGS}
    return _chosen(asker, asker.words.say("import.dialogue.word", word=word), labels)


def _chosen(asker: Asker, question: str, labels: dict[str, str]) -> str:
    """There is no default: pressing Enter must not decide what a row means."""
    while True:
        asker.tell(question)
        if picked := asker.choice(labels, default=""):
            return picked


def _show_columns(asker: Asker, header: list[str], rows: list[list[str]]) -> None:
    def examples(at: int) -> str:
        return " · ".join(list(dict.fromkeys(row[at] for row in rows if row[at]))[:_EXAMPLES])

    lines = ((str(at + 1), name, examples(at)) for at, name in enumerate(header))
    table = TextTable.of(asker.words.entry("import.dialogue.column_headers"), lines, [0])
    show(Document("", [table]), asker.words)


def _columns(asker: Asker, draft: ColumnMapping) -> ColumnMapping:
    found = {field: name for field, name in draft["columns"].items() if name is not None}
    if found:
        asker.tell(asker.words.show(tuple(_found(field, name) for field, name in found.items())))
        if not asker.agrees(asker.words.say("import.dialogue.confirm")):
            found = {}
    last = len(draft["header"])
    settled = found and None not in draft["columns"].values()
    for field in () if settled else _ASKED:
        has = any(name in found for name in (field, *_STAND_INS.get(field, ())))
        if "buy_quantity" in found and field in ("quantity", *_NOT_BY_SIDE):
            continue
        if not has and not (field == "amount" and found["price"]):
            form = "optional" if field in _OPTIONAL and field != "amount" else ""
            found[field] = _column(asker, field, last, "or_sides" if field == "quantity" else form)
            if field == "quantity" and not found[field]:
                found |= _side_columns(asker, last)
    answers: ColumnMapping = {"columns": found}
    if not (found.get("action") or "buy_quantity" in found):
        labels = {side: asker.words.say(f"import.dialogue.{key}") for side, key in _SIDES.items()}
        answers["side_from"] = _chosen(asker, asker.words.say("import.dialogue.side_from"), labels)
    if draft.get("date_order", "") is None:
        labels = {order: asker.words.say(f"import.orders.{order}") for order in ("dmy", "mdy")}
        answers["date_order"] = _chosen(asker, asker.words.say("import.dialogue.order"), labels)
    if "currency" in draft:
        answers["currency"] = _currency(asker, "currency", draft["currency"] or "")
    return answers


def _found(field: str, name: object) -> Message:
    names = " + ".join(map(str, name)) if isinstance(name, list) else str(name)
    return message("import.notes.column", field=message(f"import.fields.{field}"), name=names)


def _side_columns(asker: Asker, last: int) -> dict[str, int | None]:
    found = {}
    for side in ("buy", "sell"):
        found[f"{side}_quantity"] = _column(asker, f"{side}_quantity", last, "")
        price = found[f"{side}_price"] = _column(asker, f"{side}_price", last, "optional")
        found[f"{side}_amount"] = _column(asker, f"{side}_amount", last, "optional" * bool(price))
    return found


def _column(asker: Asker, field: str, last: int, zero_means: str) -> int | None:
    """With no `zero_means`, a column has to be given."""
    question = asker.words.say("import.dialogue.column", field=message(f"import.fields.{field}"))
    if zero_means:
        question = asker.words.say(f"import.dialogue.{zero_means}", question=question)
    while True:
        typed = asker.text(question)
        if typed.isdecimal() and int(not zero_means) <= int(typed) <= last:
            return int(typed) or None
        asker.tell(asker.words.say("import.dialogue.needed", last=last), "warn")


def _currency(asker: Asker, asked: str, likely: str) -> str:
    question = asker.words.say(f"import.dialogue.{asked}") + (likely and f" [{likely}]")
    while (typed := asker.text(question)) or not likely:
        if re.fullmatch("[A-Z]{3}", code := unicodedata.normalize("NFKC", typed).upper()):
            return code
        asker.tell(asker.words.say("import.dialogue.bad_currency"), "warn")
    return likely
