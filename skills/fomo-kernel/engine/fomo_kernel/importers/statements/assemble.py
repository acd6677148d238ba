"""From bound sections to a statement: its events in order, and every other line accounted for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import chain, groupby
from operator import attrgetter, lt

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import FILLS, Field, Layout
from fomo_kernel.importers.statements.proof.gather import gather
from fomo_kernel.importers.statements.proof.prove import proved
from fomo_kernel.importers.statements.recognise import Binding
from fomo_kernel.importers.statements.rows.borrowed_codes import (
    name_old_shares,
    name_split_shares,
    replace_own_codes,
    replace_retired_codes,
    supply_isins,
    supply_missing_codes,
)
from fomo_kernel.importers.statements.rows.contracts.positions import link_contracts
from fomo_kernel.importers.statements.rows.contracts.spreads import take_listed_figures
from fomo_kernel.importers.statements.rows.contracts.terms import name_contracts
from fomo_kernel.importers.statements.rows.either_way import let_sales_go_short
from fomo_kernel.importers.statements.rows.entries import ParsedRow, read_entries
from fomo_kernel.importers.statements.rows.interpret import interpret
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.placeholders import see_through_placeholders
from fomo_kernel.importers.statements.rows.plans import read_plan_rows
from fomo_kernel.importers.statements.rows.round_trips import as_fills
from fomo_kernel.importers.statements.rows.sides import by_side
from fomo_kernel.importers.statements.sheet import UNDATED, ReadOptions, Sheet
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import CashFlow, Event, Split, Trade, Transfer, changes_nothing
from fomo_kernel.model.message import Message, message, some_lines
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.statement import ColumnMapping, SetAside, Statement
from fomo_kernel.tables.cells import Table
from fomo_kernel.tables.dates import parse_date

_CAUSES_SHOWN = 8
_LINES_SHOWN = 200
_SETTLED_WITHIN = 7  # days
_ABOUT_A_STOCK = (CashFlow, Split, Transfer)

_Rows = tuple[Sheet, list[ParsedRow]]


class Reading(Struct, frozen=True):
    bindings: Sequence[Binding]
    outcome: Outcome
    notes: tuple[Message, ...] = ()
    mapping: ColumnMapping | None = None


def read_bindings(bindings: Sequence[Binding], options: ReadOptions) -> Outcome:
    outcome = Outcome(bindings[0].section.table.file)
    sheets = [Sheet(binding, options) for binding in bindings]
    tables = [(sheet, by_side(sheet, read_entries(sheet))) for sheet in sheets]
    for sheet, entries in tables:
        if sheet.layout.plan_rows:
            read_plan_rows(sheet, entries)
        name_contracts(sheet, entries)
        if sheet.layout.own_codes:
            replace_own_codes(entries, sheet.layout.own_codes)
        if sheet.has(Field.ISIN):
            replace_retired_codes(entries)
        if sheet.has(Field.NAME):
            supply_missing_codes(entries)
        if sheet.has(Field.DESCRIPTION):
            name_old_shares(entries, sheet.texts(Field.DESCRIPTION))
        if sheet.layout.omits_old_tickers:
            name_split_shares(entries)
        if not sheet.layout.is_known:
            see_through_placeholders(entries, sheet.texts(Field.DESCRIPTION))
    leading = [(sheet, entries) for sheet, entries in tables if not sheet.layout.companion]
    for sheet, entries in tables:
        if sheet.layout.lists_isins:
            others = [rows for _, rows in tables if rows is not entries]
            supply_isins(entries, sheet.texts(Field.DESCRIPTION), others)
    own_rows = [_own_rows(sheet, entries, leading, outcome) for sheet, entries in tables]
    beside = [row for _, rows in leading for row in rows] if len(tables) > len(leading) else []
    for (sheet, entries), own in zip(tables, own_rows, strict=True):
        backwards = _runs_backwards(entries, sheet.layout)
        part = interpret(sheet, own, backwards, beside if sheet.layout.companion else ())
        part.events.sort(key=lambda pair: pair[0].row, reverse=backwards)
        part.sheets.append(
            (sheet, sorted(entries, key=attrgetter("row"), reverse=True) if backwards else entries)
        )
        outcome.add(part)
    link_contracts(outcome)
    let_sales_go_short(outcome)
    return outcome


def _own_rows(
    sheet: Sheet, entries: list[ParsedRow], leading: Sequence[_Rows], outcome: Outcome
) -> list[ParsedRow]:
    if sheet.layout.lists_isins:
        for entry in entries:
            outcome.leave(entry.line, "no_transaction")
        return []
    if sheet.layout.companion:
        return _without_repeats(sheet, entries, leading, outcome)
    return as_fills(sheet, entries, outcome) if sheet.has(Field.EXIT_PRICE) else entries


def _without_repeats(
    sheet: Sheet, entries: list[ParsedRow], leading: Sequence[_Rows], outcome: Outcome
) -> list[ParsedRow]:
    """A cash table lists the trades again, and may be the only place for their fees or sides."""
    if sheet.layout.lists_holdings:
        for entry, level in zip(entries, sheet.texts(Field.LEVEL), strict=True):
            entry.repeats = level.casefold() == "lot"
            outcome.leave(entry.line, "closing_holding" if entry.quantity else "no_transaction")
        return []
    fills = [entry for entry in entries if entry.meaning in FILLS]
    if not fills:
        return entries
    effects = sheet.texts(Field.EFFECT)  # only shares that an option delivered have one
    delivered = {e.row for e in take_listed_figures(fills, leading, lambda e: bool(effects[e.row]))}
    repeats = [entry for entry in fills if entry.row not in delivered]
    for repeat in repeats:
        outcome.leave(repeat.line, "repeats")
    sideless = [
        e for _, rows in leading for e in rows if e.meaning is None and not e.word and e.cash
    ]
    for fill in sideless[:_LINES_SHOWN]:
        near = (r for r in repeats if abs((r.day - fill.day).days) <= _SETTLED_WITHIN)
        sides = {r.meaning for r in near if abs(abs(r.cash or ZERO) - abs(fill.cash or ZERO)) < 1}
        fill.meaning = sides.pop() if len(sides) == 1 else None
    return [entry for entry in entries if entry.meaning not in FILLS or entry.row in delivered]


def _runs_backwards(entries: Sequence[ParsedRow], layout: Layout) -> bool:
    days = [day for day, _ in groupby(entries, attrgetter("day")) if day != UNDATED]
    rises, falls = sum(map(lt, days, days[1:])), sum(map(lt, days[1:], days))
    return layout.newest_first if rises == falls else falls > rises


def finish(tables: Sequence[Table], reading: Reading, options: ReadOptions) -> Statement:
    bindings, outcome = reading.bindings, reading.outcome
    unreadable = sorted(outcome.unreadable, key=lambda row: row.line)
    if unreadable and not options.skip_unreadable:
        raise _refusal(outcome.file, unreadable)
    if outcome.unsized and not options.skip_unreadable:
        raise _needs_point_values(outcome)
    for row in unreadable:
        reason = message("import.reasons.unreadable", cause=row.reason)
        outcome.set_aside.append(SetAside(row.line, reason, unreadable=True))
        outcome.assumed["skipped"].append(row.line)
    _leave_other_rows(tables, bindings, outcome)
    _put_under_traded_symbols(outcome.events)
    notes = [*reading.notes, *(_note(outcome.file, *pair) for pair in outcome.assumed.items())]
    if any(_is_for_practice(sheet) for sheet, _ in outcome.sheets):
        notes.append(message("import.notes.practice", file=outcome.file))
    begins = max(_first_day(*rows) for rows in outcome.sheets)
    ends = (day for sheet, _ in outcome.sheets for day in _stated_days(sheet, Field.LAST_DAY))
    # An earlier period's move that is taken back and booked again must not pass for that move.
    events = [e for _, e in outcome.events if e.day >= begins or not changes_nothing(e)]
    statement = Statement(
        name=outcome.file,
        broker=bindings[0].layout.id,
        events=_in_order(events),
        set_aside=tuple(sorted(outcome.set_aside, key=attrgetter("line"))),
        mapping=reading.mapping,
        cancellations=tuple(outcome.cancellations),
        of_orders=bindings[0].layout.lists_orders,
        notes=tuple(notes),
        lone_legs=tuple(outcome.lone_legs),
        named_by_file=_is_named_by_file(outcome.sheets[0][0]),
        begins=begins,
        ends=max(ends, default=date.min),
        shown_cash=tuple(outcome.parked),
    )
    return proved(statement, gather(outcome))


def _first_day(sheet: Sheet, entries: Sequence[ParsedRow]) -> date:
    """Of the period, where the earliest row may be a correction that lies before it."""
    if sheet.layout.backdates:
        posted, meant = sheet.cells(sheet.columns[Field.DATE][0]), sheet.texts(Field.DATE)
        own = (e for e in entries if posted[e.row] == meant[e.row] and "as of" not in meant[e.row])
        return min((entry.day for entry in own if entry.is_dated), default=date.min)
    return min(_stated_days(sheet, Field.FIRST_DAY), default=date.min)


def _stated_days(sheet: Sheet, field: Field) -> list[date]:
    texts = set(sheet.texts(field)) if sheet.has(field) else ()
    return [moment.day for text in texts if (moment := parse_date(text, "mdy"))]


def _is_named_by_file(sheet: Sheet) -> bool:
    line, _ = sheet.above.get(Field.ACCOUNT, (None, ""))
    return line == 0 and Field.ACCOUNT not in sheet.columns


def _is_for_practice(sheet: Sheet) -> bool:
    pattern = sheet.layout.practice_accounts
    return bool(pattern) and any(re.match(pattern, n) for n in set(sheet.texts(Field.ACCOUNT)))


def _in_order(events: list[Event]) -> tuple[Event, ...]:
    """Times settle the order within a day, and the file's order stands where there are none."""
    day, time = attrgetter("day"), attrgetter("time")
    days = groupby(sorted(events, key=day), day)
    return tuple(chain.from_iterable(sorted(own, key=time) for _, own in days))


def _put_under_traded_symbols(events: list[tuple[ParsedRow, Event]]) -> None:
    """A dividend paid in another currency must not put its stock on another market."""
    if {type(event) for _, event in events}.isdisjoint(_ABOUT_A_STOCK):
        return
    traded: dict[str, set[str]] = defaultdict(set)
    for entry, event in events:
        if isinstance(event, Trade) and not event.contract and entry.security.written:
            for code in filter(None, (entry.security.written, entry.security.isin)):
                traded[code].add(event.symbol)
    listings = set(chain.from_iterable(traded.values()))
    for at, (entry, event) in enumerate(events):
        if isinstance(event, _ABOUT_A_STOCK) and event.symbol not in listings:
            symbols = traded[entry.security.written] or traded[entry.security.isin]
            if len(symbols) == 1 and event.symbol and not entry.security.is_coin:
                events[at] = entry, replace(event, symbol=min(symbols))


def _leave_other_rows(
    tables: Sequence[Table], bindings: Sequence[Binding], outcome: Outcome
) -> None:
    for table in tables:
        sections = [binding.section for binding in bindings if binding.section.table is table]
        if sum(1 + len(s.repeats) + len(s.rows) for s in sections) == len(table.rows):
            continue
        read = {row for s in sections for row in (s.at, *s.repeats, *s.rows)}
        for row, line in enumerate(table.lines):
            if row not in read and not sections and table.name:
                outcome.leave(line, "other_sheet", sheet=table.name[:40])
            elif row not in read:
                outcome.leave(line, "outside_table")


def _note(file: str, name: str, lines: list[int]) -> Message:
    numbers = sorted(set(lines))
    return message(f"import.notes.{name}", file=file, count=len(numbers), lines=some_lines(numbers))


def _needs_point_values(outcome: Outcome) -> Refusal:
    roots = sorted(outcome.unsized)[:_CAUSES_SHOWN]
    refusal = Refusal(
        "needs_point_value",
        "import.needs_point_value",
        file=outcome.file,
        line=outcome.unsized[roots[0]],
        roots=tuple(roots),
        flags=" ".join(f"--point-value {root}=AMOUNT" for root in roots),
    )
    return refusal.with_details(file=outcome.file, roots=sorted(outcome.unsized)[:_LINES_SHOWN])


def _refusal(file: str, rows: Sequence[SetAside]) -> Refusal:
    causes = tuple(
        message("import.line_and_cause", line=row.line, cause=row.reason)
        for row in rows[:_CAUSES_SHOWN]
    )
    if rest := [row.line for row in rows[_CAUSES_SHOWN:]]:
        causes += (message("import.more_lines", lines=some_lines(rest, _LINES_SHOWN)),)
    refusal = Refusal(
        "unreadable_rows", "import.unreadable_rows", file=file, count=len(rows), causes=causes
    )
    return refusal.with_details(file=file, lines=[row.line for row in rows[: _LINES_SHOWN * 5]])
