"""Each record in its place among the others, with its checks and its possible patterns."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from enum import IntEnum

from msgspec import Struct

from fomo_kernel.journal.cues import Lexicon
from fomo_kernel.journal.figures import RecordFigures, direction, measure, outcome
from fomo_kernel.journal.plan_checks import (
    Concern,
    PlanCheck,
    checked,
    execution_checks,
    is_to_a_loser,
    process_checks,
    risk_checks,
)
from fomo_kernel.journal.record import Planned, Record, TradeOutcome
from fomo_kernel.model.message import Message, message

TAGS = (
    "revenge_trade", "fomo_entry", "size_creep", "stop_moved", "loss_aversion",
    "overconfidence_after_winner", "premature_exit", "hesitation", "rule_drift",
    "unknown_size_discipline",
)  # fmt: skip
NO_PATTERN = "no_pattern_detected"
LOSSES_BEFORE_REVENGE = 2


class Placed(Struct, frozen=True):
    record: Record
    name: str
    trade: str  # shared by a partial close and the later record of the same trade
    outcome: TradeOutcome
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


class Confidence(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3


class Behaviour(Struct, frozen=True):
    """A possible pattern in one record. It describes an act, never a trait."""

    tag: str
    confidence: Confidence
    evidence: Message


def find_patterns(
    placed: Placed, checks: list[PlanCheck], said: Mapping[str, str]
) -> list[Behaviour]:
    """An act and the trader's words on it are surer together than either is alone."""
    acts: dict[str, Behaviour] = {}
    for act in _from_acts(placed, {check.id: check for check in checks}):
        acts.setdefault(act.tag, act)
    patterns = []
    for tag in TAGS:
        excused = tag == "stop_moved" and placed.record.actual.stop_move_planned
        if tag in said and not excused:
            quote = message("journal.evidence.words", text=said[tag])
            if tag in acts:
                both = message("journal.evidence.both", first=acts[tag].evidence, then=quote)
                patterns.append(Behaviour(tag, Confidence.HIGH, both))
            else:
                patterns.append(Behaviour(tag, Confidence.MEDIUM, quote))
        elif tag in acts:
            patterns.append(acts[tag])
    return patterns


_SHOWN_BY = (
    ("setup_confirmation", "fomo_entry", Confidence.LOW),
    ("entry_price", "fomo_entry", Confidence.LOW),
    ("position_size", "size_creep", Confidence.HIGH),
    ("stop_change_rule", "stop_moved", Confidence.HIGH),
    ("stop_ignored", "loss_aversion", Confidence.MEDIUM),
    ("exit", "premature_exit", Confidence.MEDIUM),
    ("hesitation", "hesitation", Confidence.HIGH),
)


def _from_acts(placed: Placed, checks: Mapping[str, PlanCheck]) -> Iterator[Behaviour]:
    record = placed.record
    missed = {name: check.evidence for name, check in checks.items() if check.is_off_plan}
    for subject, tag, confidence in _SHOWN_BY:
        if subject in missed:
            yield Behaviour(tag, confidence, missed[subject])
    if (size := checks.get("position_size")) and size.concern is Concern.GAP:
        yield Behaviour("unknown_size_discipline", Confidence.LOW, size.evidence)
    if "position_size" in missed and placed.wins_before:
        evidence = message("journal.evidence.after_win", size=missed["position_size"])
        yield Behaviour("overconfidence_after_winner", Confidence.LOW, evidence)
    if any(not add.planned and is_to_a_loser(record, add) for add in record.actual.adds or ()):
        yield Behaviour("loss_aversion", Confidence.LOW, checks["adds"].evidence)
    old, new = record.planned.stop, record.actual.new_stop
    if "stop_change_rule" in missed and old and new and (new - old) * direction(record) < 0:
        evidence = message("journal.evidence.stop_widened", old=float(old), new=float(new))
        yield Behaviour("loss_aversion", Confidence.MEDIUM, evidence)


class TradeReview(Struct, frozen=True):
    placed: Placed
    figures: RecordFigures
    checks: list[PlanCheck]
    patterns: list[Behaviour]
    losses_before: int  # by the other records, the stated count or the trader's words

    @property
    def breaches(self) -> set[str]:
        """Acts, so that one seen on several axes counts once."""
        acts = {check.subject.act for check in self.checks if check.concern is Concern.BREACH}
        return acts - {"stated"}

    @property
    def is_revenge(self) -> bool:
        return any(pattern.tag == "revenge_trade" for pattern in self.patterns)

    @property
    def adherence(self) -> str:
        """An add to a loser is a finding even with no plan, but then there was none to leave."""
        missed = [check for check in self.checks if check.is_off_plan]
        has_plan = self.placed.record.planned != Planned()
        if self.is_revenge or any(has_plan or not check.lacks_a_plan for check in missed):
            return "off_plan"
        is_unclear = missed or any(check.concern is Concern.GAP for check in self.checks)
        return "unclear" if is_unclear else "on_plan"


def review_trade(placed: Placed, lexicon: Lexicon, *, only_stated: bool = False) -> TradeReview:
    """`only_stated` is for a month given beside its trades, which need not repeat them."""
    record, figures = placed.record, measure(placed.record)
    checks = [*process_checks(record), *risk_checks(record), *execution_checks(record, figures)]
    if only_stated:
        checks = [check for check in checks if check.concern.status != "unclear"]
    owned_up = record.postmortem.root_cause == "rule_violation"
    if owned_up and not any(check.is_off_plan for check in checks):
        checks.append(checked("stated_violations", Concern.FINDING, "unnamed"))
    said = lexicon.find(record.texts)
    told = LOSSES_BEFORE_REVENGE if "after_losses" in said else 0
    losses = max(placed.losses_before, record.stated_losses, told)
    return TradeReview(placed, figures, checks, find_patterns(placed, checks, said), losses)
