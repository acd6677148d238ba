"""The thesis and process axes: was there a plan, and was the trade allowed under it."""

import re
from collections.abc import Iterator
from functools import partial

from fomo_kernel.journal.check import Check, Concern, checked
from fomo_kernel.journal.record import Record

_CLOSED_REGIMES = ("restrictive", "cash_priority")


def process_checks(record: Record) -> Iterator[Check]:
    yield _thesis_recorded(record)
    if not record.is_period:
        yield _falsifiable(record)
    yield _setup(record)
    yield _regime(record)
    yield _stop_change(record)
    if count := record.monthly.rule_violations:
        yield checked("stated_violations", Concern.BREACH, "counted", count=int(count))


def _thesis_recorded(record: Record) -> Check:
    say = partial(checked, "thesis_recorded_before_entry")
    match record.planned.thesis_recorded_before_entry:
        case True:
            return say(Concern.FINE, "before")
        case False:
            return say(Concern.FINDING, "after")
    return say(Concern.GAP, "unknown")


def _falsifiable(record: Record) -> Check:
    say, plan = partial(checked, "thesis_falsifiable"), record.planned
    if plan.invalidation and plan.invalidation.strip():
        return say(Concern.FINE, "stated", text=plan.invalidation[:200])
    if plan.stop is not None:
        return say(Concern.FINE, "stop", stop=plan.stop)
    return say(Concern.GAP, "unknown")


def _setup(record: Record) -> Check:
    say = partial(checked, "setup_confirmation")
    confirmed, early = record.planned.setup_confirmed, record.actual.entry_before_confirmation
    if early:
        return say(Concern.FINDING, "early")
    if confirmed is False:
        return say(Concern.FINDING, "unconfirmed")
    if confirmed or early is False:
        return say(Concern.FINE, "confirmed")
    return say(Concern.GAP, "unknown")


def _regime(record: Record) -> Check:
    say, actual = partial(checked, "market_regime_gate"), record.actual
    regime = re.sub(r"[\s-]+", "_", (record.planned.market_regime or "").strip().lower())
    if regime in _CLOSED_REGIMES:
        if actual.traded_against_regime or actual.entry or actual.risk_r or actual.shares:
            return say(Concern.BREACH, regime)
        return say(Concern.GAP, "no_trade_shown")
    if actual.traded_against_regime:
        return say(Concern.BREACH, "against")
    if regime == "allowed" or actual.traded_against_regime is False:
        return say(Concern.FINE, "allowed")
    return say(Concern.GAP, "unknown")


def _stop_change(record: Record) -> Check:
    say, actual = partial(checked, "stop_change_rule"), record.actual
    if actual.stop_moved is None:
        return say(Concern.GAP, "unknown")
    if not actual.stop_moved:
        return say(Concern.FINE, "unmoved")
    if actual.stop_move_planned is None:
        return say(Concern.GAP, "moved")
    if actual.stop_move_planned:
        return say(Concern.FINE, "planned")
    return say(Concern.BREACH, "unplanned")
