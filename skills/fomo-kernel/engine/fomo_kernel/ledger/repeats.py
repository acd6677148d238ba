"""A row that repeats a known event adds nothing to the history, but may say more about it."""

from datetime import timedelta
from decimal import ROUND_DOWN
from math import prod

from msgspec.structs import replace

from fomo_kernel.ledger.entries import Entry, Export, Ledger, Pairs
from fomo_kernel.ledger.likeness import (
    agree,
    asset_of,
    best_of,
    fee_differs,
    in_other_zone,
    split_between,
)
from fomo_kernel.ledger.matching import Pairing
from fomo_kernel.ledger.report import MergeNote, Report
from fomo_kernel.model.events import CashFlow, CashKind, Event, OtherTrade, Trade, events_of
from fomo_kernel.model.money import CENT, ZERO


def take_repeats(ledger: Ledger, export: Export, pairing: Pairing, report: Report) -> None:
    differing = {row: e for row, e in pairing.pairs.items() if row not in pairing.as_known}
    read_in_full, has_new_clock = [], _has_new_clock(ledger, export, differing)
    repriced: list[Event] = []
    for entry in (*pairing.pairs.values(), *pairing.summed):
        entry.listed = export.turn
    for row, entry in differing.items():
        known, listed = entry.event, row.event
        new_fee = fee_differs(known, listed) and not ledger.was_covered_past(known, export.last)
        best = best_of(known, listed, new_fee)
        if has_new_clock:
            best = replace(best, day=listed.day, time=listed.time or best.time)
        if best.day == known.day:
            entry.event = best
        else:
            ledger.rewrite(entry, best, keep_place=False)
        if new_fee:
            repriced.append(best)
            report.tell(MergeNote.CORRECTED, export.file, [(known, entry.event)])
        elif isinstance(known, OtherTrade) and not isinstance(entry.event, OtherTrade):
            read_in_full.append(entry)
    for entries, rows in pairing.totals:
        if not ledger.was_covered_past(entries[0].event, export.last):
            changes = _share_new_fee(entries, rows)
            repriced += (new for _, new in changes)
            report.tell(MergeNote.CORRECTED, export.file, changes)
    if repriced:
        _drop_fee_rows(ledger, export, repriced)
    if pairing.restated:
        _undo_restatement(ledger, export, pairing.restated)
        report.tell(MergeNote.RESTATED, export.file, [e.event for e in pairing.restated.values()])
    if read_in_full:
        _drop_cash_rows(ledger, export, read_in_full)
        report.tell(MergeNote.READ_IN_FULL, export.file, [entry.event for entry in read_in_full])


def _share_new_fee(entries: list[Entry], rows: list[Entry]) -> list[tuple[Event, Event]]:
    """An order is listed in other pieces, at another fee. Returns each fill, before and after."""
    known, listed = (events_of(Trade, (e.event for e in side)) for side in (entries, rows))
    old, fee = (sum((fill.fee for fill in side), ZERO) for side in (known, listed))
    if not fee or agree(old, fee):
        return []
    shares, value = sum(fill.quantity for fill in listed), sum(fill.value for fill in listed)
    at_prices = sum(fill.quantity * fill.price for fill in known) or 1
    for entry, fill in zip(entries, known, strict=True):
        weight = fill.quantity / shares
        part = fee if weight == 1 else (fee * weight).quantize(CENT, ROUND_DOWN)
        # A stated value may have had the fee in it.
        stated = fill.stated_value and fill.quantity * fill.price * value / at_prices
        entry.event = replace(fill, fee=part, stated_value=stated)
        fee, shares = fee - part, shares - fill.quantity
    return [(fill, entry.event) for fill, entry in zip(known, entries, strict=True)]


def _has_new_clock(ledger: Ledger, export: Export, pairs: Pairs) -> bool:
    """The latest export's time zone stands, or its new fills could sort before the known ones."""
    moved = [entry.event for row, entry in pairs.items() if in_other_zone(entry.event, row.event)]
    return bool(moved) and not ledger.was_covered_past(moved[-1], export.last + timedelta(days=1))


def _undo_restatement(ledger: Ledger, export: Export, restated: Pairs) -> None:
    """A broker that restated the known fills for a split restated the new ones too."""
    splits = ledger.history.splits
    last = [split_between(known.event, row.event, splits) for row, known in restated.items()]
    until = {split.symbol: split.day for split in last if split}
    for row in export.new_rows:
        if isinstance(fill := row.event, Trade) and (day := until.get(fill.symbol)):
            since = (s for s in splits if s.symbol == fill.symbol and fill.day < s.day <= day)
            ratio = prod(split.ratio or 1 for split in since)
            row.event = replace(fill, quantity=fill.quantity / ratio, price=fill.price * ratio)


def _drop_fee_rows(ledger: Ledger, export: Export, repriced: list[Event]) -> None:
    """A fee that stood alone, at the moment of a fill whose fee has changed, is now part of it."""
    moments = {(fill.account, fill.day, fill.time) for fill in repriced if fill.time}
    for entry in export.absent:
        flow = entry.event
        is_fee = isinstance(flow, CashFlow) and flow.kind is CashKind.FEE
        if is_fee and (flow.account, flow.day, flow.time) in moments:
            ledger.drop(entry)


def _drop_cash_rows(ledger: Ledger, export: Export, read_in_full: list[Entry]) -> None:
    """What moved only cash, such as a future's daily settlement, is now part of the fills."""
    assets = {asset_of(entry.event) for entry in read_in_full}
    for entry in export.absent:
        is_cash_row = isinstance(entry.event, OtherTrade) and asset_of(entry.event) in assets
        if is_cash_row and entry.strand in export.own and export.relists(entry.event.day):
            ledger.drop(entry)
