"""A row that repeats a known event adds nothing to the history, but may say more about it."""

from datetime import timedelta
from math import prod

from msgspec.structs import replace

from fomo_kernel.ledger.entries import Entry, Export, Ledger, Pairs
from fomo_kernel.ledger.likeness import asset_of, best_of, fee_differs, in_other_zone, split_between
from fomo_kernel.ledger.matching import Pairing
from fomo_kernel.ledger.report import MergeNote, Report
from fomo_kernel.model.events import CashFlow, CashKind, Event, OtherTrade, Trade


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
        elif isinstance(known, OtherTrade) and entry.event is not known:
            read_in_full.append(entry)
    if repriced:
        _drop_fee_rows(ledger, export, repriced)
    if pairing.restated:
        _undo_restatement(ledger, export, pairing.restated)
        report.tell(MergeNote.RESTATED, export.file, [e.event for e in pairing.restated.values()])
    if read_in_full:
        _drop_cash_rows(ledger, export, read_in_full)
        report.tell(MergeNote.READ_IN_FULL, export.file, [entry.event for entry in read_in_full])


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
