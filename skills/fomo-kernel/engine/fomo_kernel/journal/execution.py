"""The execution axis: the fills against the planned levels."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from fomo_kernel.journal.check import Check, Concern, checked
from fomo_kernel.journal.figures import TOLERANCE, Figures, direction
from fomo_kernel.journal.record import Record

CHASED = Decimal("0.5")  # R paid beyond the planned entry


def execution_checks(record: Record, figures: Figures) -> Iterator[Check]:
    yield from _entry(record, figures)
    if record.actual.hesitated:
        yield checked("hesitation", Concern.FINDING, "hesitated")
    yield from _trims(record, figures)
    yield from _stop(record, figures)
    yield from _exit(record, figures)


def _entry(record: Record, figures: Figures) -> Iterator[Check]:
    planned, filled, slip = record.planned.entry, record.actual.entry, figures.entry_slippage_r
    if planned is None or filled is None or slip is None:
        if not record.is_period:
            yield checked("entry_price", Concern.UNSAID, "unknown")
        return
    say = partial(checked, "entry_price", planned=planned, filled=filled, slip=round(slip, 2))
    concern = Concern.MINOR if slip <= CHASED else Concern.FINDING
    yield say(Concern.FINE if slip <= TOLERANCE else concern, "worse" if slip > 0 else "as_good")


def _trims(record: Record, figures: Figures) -> Iterator[Check]:
    price, level = record.actual.partial_exit, record.planned.partial_target
    if price is not None and level is not None:
        early = (level - price) * direction(record) > 0
        concern, case = (Concern.MINOR, "early") if early else (Concern.FINE, "at_level")
        yield checked("trims", concern, case, price=price, level=level)
    elif price is not None and figures.partial_r is not None:
        yield checked(
            "trims", Concern.UNSAID, "no_level", price=price, r=round(figures.partial_r, 2)
        )
    plans = [trim.planned for trim in record.actual.trims or ()]
    for planned, concern, case in (
        (False, Concern.FINDING, "unplanned"),
        (None, Concern.UNSAID, "unknown"),
        (True, Concern.FINE, "planned"),
    ):
        if planned in plans:
            yield checked("trims", concern, case, count=plans.count(planned))
            break


def _stop(record: Record, figures: Figures) -> Iterator[Check]:
    actual, slip = record.actual, figures.stop_slippage_r
    if actual.stop_ignored:
        day = actual.stop_passed_on
        yield checked("stop_ignored", Concern.BREACH, "on_day" if day else "held", day=str(day))
    elif slip is not None and slip > TOLERANCE and actual.exit is not None:
        concern, case = (Concern.FINE, "gapped") if actual.gapped else (Concern.FINDING, "beyond")
        yield checked("stop_fill", concern, case, price=actual.exit, slip=round(slip, 2))
    elif actual.stop_ignored is False:
        yield checked("stop_ignored", Concern.FINE, "honoured")


def _exit(record: Record, figures: Figures) -> Iterator[Check]:
    actual, result = record.actual, figures.result_r
    if actual.premature_exit:
        day = actual.target_reached_on
        yield checked(
            "exit", Concern.FINDING, "early_then_target" if day else "early", day=str(day)
        )
    elif actual.exit is not None and result is not None:
        say = partial(checked, "exit", price=actual.exit, r=round(result, 2))
        slip, shortfall = figures.stop_slippage_r, figures.target_shortfall_r
        if shortfall is not None and shortfall <= TOLERANCE:
            yield say(Concern.FINE, "at_target")
        elif slip is not None and abs(slip) <= TOLERANCE:
            yield say(Concern.FINE, "at_stop")
        elif slip is not None and slip < 0 and actual.premature_exit is None:
            yield say(Concern.UNSAID, "between")
        elif slip is not None and slip < 0:
            yield say(Concern.FINE, "not_early")
