"""What the commands that list the book share: their filters, their length and their CSV."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, TypeVar

from fomo_kernel.cli import flags
from fomo_kernel.cli.output import encode_json, showing_progress, warn
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words, one_line
from fomo_kernel.workflow.lookup import Filters, Lookup, look_up

MOST_ROWS = 50
_BRIEF_ROWS, _BYTES_BEFORE_NOTES = 12, 4_200
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_Row = TypeVar("_Row")


def add_listing_flags(parser: ArgumentParser, words: Words) -> None:
    def about(name: str) -> str:
        return words.say(f"results.flags.{name}")

    flags.add_files(parser, words)
    parser.add_argument("--from", dest="first", metavar="DATE", help=about("from"))
    parser.add_argument("--to", dest="last", metavar="DATE", help=about("to"))
    parser.add_argument("--account", help=about("account"))
    parser.add_argument("--symbol", help=about("symbol"))
    kinds = [asset.value for asset in Asset]
    parser.add_argument("--kind", choices=kinds, type=str.lower, help=about("kind"))
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--all", action="store_true", help=about("all"))
    length.add_argument("--brief", action="store_true", help=about("brief"))
    parser.add_argument("--csv", action="store_true", help=about("csv"))
    flags.add_reading_flags(parser, words)
    flags.add_market_flags(parser, words)


def lookup_from(arguments: Namespace, words: Words) -> Lookup:
    if arguments.csv and (arguments.json or arguments.brief):
        raise Refusal("usage", "results.one_format")
    filters = Filters(
        date.min if arguments.first is None else flags.day_from("--from", arguments.first),
        date.max if arguments.last is None else flags.day_from("--to", arguments.last),
        arguments.account,
        arguments.symbol,
        arguments.kind and Asset(arguments.kind),
    )
    if filters.last < filters.first:
        first, last = str(filters.first), str(filters.last)
        raise Refusal("empty_period", "results.empty_period", first=first, last=last)
    with showing_progress(words) as on_fetch:
        lookup = look_up(arguments.files, filters, flags.settings_from(arguments, words), on_fetch)
    # Freeing a long history record by record is slow, and the exit does it at once. With the
    # collector off, whatever a cycle holds is left until then.
    cycle: list[object] = [lookup]
    cycle.append(cycle)
    return lookup


def shortened(
    rows: Sequence[_Row],
    arguments: Namespace,
    part: Literal["latest", "extremes", "first"],
    as_json: Callable[[_Row], object],
    beside: object,
    words: Words,
) -> tuple[Sequence[_Row], str]:
    """The rows to show, and a sentence if some are left out. `beside` shares a brief answer."""

    def some(most: int) -> Sequence[_Row]:
        if len(rows) <= most or part == "first":
            return rows[:most]
        return rows[-most:] if part == "latest" else [*rows[: most // 2], *rows[-most // 2 :]]

    shown = rows if arguments.all or arguments.csv else some(MOST_ROWS)
    if arguments.brief:
        longest = max((len(encode_json(as_json(row))) for row in some(_BRIEF_ROWS)), default=1)
        room = _BYTES_BEFORE_NOTES - len(encode_json(beside))
        shown = some(max(2, min(_BRIEF_ROWS, room // longest)))
    if len(shown) == len(rows):
        return shown, ""
    rest = words.say("results.rest.brief" if arguments.brief else "results.rest.all")
    return shown, words.say(f"results.{part}", shown=len(shown), rows=len(rows), rest=rest)


def figure(amount: Decimal) -> Decimal:
    """Without the endless digits of a divided cost, trailing zeros or an exponent."""
    return Decimal(f"{amount:.4f}".rstrip("0")) + 0


def print_csv(
    columns: Sequence[str], rows: Iterable[Mapping[str, object]], notes: Iterable[str]
) -> None:
    """The header is the JSON's keys in every language, so that a spreadsheet's formulas last."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    for note in notes:
        warn(note)


def _cell(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    if not isinstance(value, str):
        return value
    text = one_line(value).strip()
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
