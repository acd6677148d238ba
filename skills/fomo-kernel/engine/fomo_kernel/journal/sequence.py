"""Records in the order that they happened, and what came just before each."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from msgspec import Struct

from fomo_kernel.journal.figures import outcome
from fomo_kernel.journal.record import Outcome, Record


class Placed(Struct, frozen=True):
    record: Record
    name: str
    trade: str  # shared by a partial close and the later record of the same trade
    outcome: Outcome
    is_result: bool  # the last word on a trade that is no longer open
    wins_before: int = 0  # in a row
    losses_before: int = 0


def unfolded(records: Iterable[Record]) -> Iterator[Record]:
    """Each record, after any that its `monthly.trades` holds."""
    for record in records:
        if isinstance(record.monthly.trades, tuple):
            yield from unfolded(t for t in record.monthly.trades if isinstance(t, Record))
        yield record


def distinct(records: Sequence[Record]) -> list[Record]:
    """A named record that is given twice, field for field, is one record."""
    return list({r if r.trade_id else number: r for number, r in enumerate(records)}.values())


def in_order(records: Sequence[Record]) -> list[Placed]:
    """By date when every trade has one, otherwise as given."""
    dated = all(_day(record) for record in records if not record.is_period)
    ordered = sorted(records, key=lambda r: _day(r) or date.max) if dated else list(records)
    trades = _trade_keys(ordered)
    last = {trade: number for number, trade in enumerate(trades)}
    runs, ended, placed = [(0, 0)], list[date](), []
    for number, (record, trade) in enumerate(zip(ordered, trades, strict=True)):
        result = outcome(record)
        is_result = last[trade] == number and result != "open" and not record.is_period
        # A trade cannot be a reaction to one that ended after it began.
        before = runs[bisect_right(ended, record.opened) if dated and record.opened else -1]
        name = str(record.trade_id or record.ticker or f"#{number + 1}")[:80]
        placed.append(Placed(record, name, trade, result, is_result, *before))
        if is_result:
            wins, losses = runs[-1]
            runs.append((wins + 1 if result == "win" else 0, losses + 1 if result == "loss" else 0))
            ended.append(_day(record) or date.max)
    return placed


def _day(record: Record) -> date | None:
    return record.closed or record.opened


def _trade_keys(records: Sequence[Record]) -> list[str]:
    in_parts = {r.trade_id for r in records if r.trade_id and r.kind == "partial_close"}
    return [
        f"id {record.trade_id}" if record.trade_id in in_parts else f"record {number}"
        for number, record in enumerate(records)
    ]
