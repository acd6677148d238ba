"""One record held against its plan, on four axes: thesis, process, risk and execution."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import IntEnum
from functools import partial

from msgspec import Struct

from fomo_kernel.journal.figures import TOLERANCE, RecordFigures, direction
from fomo_kernel.journal.record import Add, Record
from fomo_kernel.model.message import Message

_CLOSED_REGIMES = ("restrictive", "cash_priority")
CRITICALLY_OVER = Decimal("1.25")
NEAR_LIMIT = Decimal("0.9")
LOSSES_TO_WARN, LOSSES_TO_STOP = 3, 4
CLUSTER = 3  # positions on one bet, this one included
CHASED = Decimal("0.5")  # R paid beyond the planned entry


class Concern(IntEnum):
    FINE = 0
    UNSAID = 1  # not recorded, and many good records leave it out
    GAP = 2  # not recorded, and the review needs it
    MINOR = 3
    FINDING = 4
    LIMIT = 5  # critical, though no rule was broken: a run of losses
    BREACH = 6

    @property
    def status(self) -> str:
        return "met" if self is Concern.FINE else "unclear" if self < Concern.MINOR else "missed"

    @property
    def severity(self) -> str:
        return "info" if self < Concern.GAP else "warning" if self < Concern.LIMIT else "critical"


class Subject(Struct, frozen=True):
    axis: str  # thesis, process, risk or execution
    act: str  # subjects that share an act count as one breach
    cause: str = ""  # empty when it is a circumstance, and not something the trader did
    topic: str = ""  # among the risk notes
    phase: str = ""  # in the execution assessment

    @property
    def areas(self) -> set[str]:
        """The parts of the report, and the scores, in which it shows."""
        shown = {"process": self.axis in ("thesis", "process"), "risk": self.topic}
        return {area for area, shows in (shown | {"execution": self.phase}).items() if shows}


SUBJECTS = {
    "thesis_recorded_before_entry": Subject("thesis", "thesis", "thesis_quality"),
    "thesis_falsifiable": Subject("thesis", "thesis", "thesis_quality"),
    "setup_confirmation": Subject("process", "entry", "execution", phase="entry"),
    "market_regime_gate": Subject("process", "regime", "market_environment", "regime_gate"),
    "stop_change_rule": Subject("process", "stop", "execution", "stop_discipline", "stop"),
    "stated_violations": Subject("process", "stated", "rule_violation"),
    "position_size": Subject("risk", "size", "risk_sizing", "position_size"),
    "adds": Subject("risk", "size", "risk_sizing", "position_size", "add"),
    "portfolio_heat": Subject("risk", "heat", "risk_sizing", "portfolio_heat"),
    "weekly_loss": Subject("risk", "weekly_loss", "risk_sizing", "loss_limit"),
    "correlation": Subject("risk", "cluster", "risk_sizing", "correlation"),
    "losing_streak": Subject("risk", "streak", topic="drawdown"),
    "entry_price": Subject("execution", "entry", "execution", phase="entry"),
    "hesitation": Subject("execution", "entry", "execution", phase="entry"),
    "trims": Subject("execution", "exit", "execution", phase="trim"),
    "stop_ignored": Subject("execution", "stop", "execution", "stop_discipline", "stop"),
    "stop_fill": Subject("execution", "stop", "execution", phase="stop"),
    "exit": Subject("execution", "exit", "execution", phase="exit"),
}


class PlanCheck(Struct, frozen=True):
    id: str  # a key of SUBJECTS
    concern: Concern
    case: str
    evidence: Message

    @property
    def subject(self) -> Subject:
        return SUBJECTS[self.id]

    @property
    def lacks_a_plan(self) -> bool:
        return (self.id, self.case) == ("adds", "loser")

    @property
    def is_off_plan(self) -> bool:
        return self.concern >= Concern.FINDING and bool(self.subject.cause)


def checked(subject: str, concern: Concern, case: str, **values: Decimal | int | str) -> PlanCheck:
    shown = {name: float(v) if isinstance(v, Decimal) else v for name, v in values.items()}
    return PlanCheck(
        subject, concern, case, Message(f"journal.checks.{subject}.{case}", dict(shown))
    )


def process_checks(record: Record) -> Iterator[PlanCheck]:
    """Was there a plan, and was the trade allowed under it?"""
    yield _thesis_recorded(record)
    if not record.is_period:
        yield _falsifiable(record)
    yield _setup(record)
    yield _regime(record)
    yield _stop_change(record)
    if count := record.monthly.rule_violations:
        yield checked("stated_violations", Concern.BREACH, "counted", count=int(count))


def _thesis_recorded(record: Record) -> PlanCheck:
    say = partial(checked, "thesis_recorded_before_entry")
    match record.planned.thesis_recorded_before_entry:
        case True:
            return say(Concern.FINE, "before")
        case False:
            return say(Concern.FINDING, "after")
    return say(Concern.GAP, "unknown")


def _falsifiable(record: Record) -> PlanCheck:
    say, plan = partial(checked, "thesis_falsifiable"), record.planned
    if plan.invalidation and plan.invalidation.strip():
        return say(Concern.FINE, "stated", text=plan.invalidation[:200])
    if plan.stop is not None:
        return say(Concern.FINE, "stop", stop=plan.stop)
    return say(Concern.GAP, "unknown")


def _setup(record: Record) -> PlanCheck:
    say = partial(checked, "setup_confirmation")
    confirmed, early = record.planned.setup_confirmed, record.actual.entry_before_confirmation
    if early:
        return say(Concern.FINDING, "early")
    if confirmed is False:
        return say(Concern.FINDING, "unconfirmed")
    if confirmed or early is False:
        return say(Concern.FINE, "confirmed")
    return say(Concern.GAP, "unknown")


def _regime(record: Record) -> PlanCheck:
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


def _stop_change(record: Record) -> PlanCheck:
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


def risk_checks(record: Record) -> Iterator[PlanCheck]:
    actual, limits = record.actual, record.risk_plan
    yield _size(record)
    yield _against_limit("portfolio_heat", actual.portfolio_heat_r, limits.max_portfolio_heat_r)
    if actual.weekly_loss_r is not None or limits.max_weekly_loss_r is not None:
        yield _against_limit("weekly_loss", actual.weekly_loss_r, limits.max_weekly_loss_r)
    yield from _correlation(record)
    if actual.adds:
        yield _adds(record, actual.adds)


def streak_checks(losses: int) -> Iterator[PlanCheck]:
    if losses >= LOSSES_TO_WARN:
        concern = Concern.LIMIT if losses >= LOSSES_TO_STOP else Concern.FINDING
        yield checked("losing_streak", concern, "run", count=losses)


def allowed_risk(record: Record) -> Decimal | None:
    most = record.risk_plan.max_risk_per_trade_r
    return record.planned.risk_r if most is None else most


def _size(record: Record) -> PlanCheck:
    taken: Decimal | None = record.actual.risk_r
    allowed = allowed_risk(record)
    basis = "plan" if record.risk_plan.max_risk_per_trade_r is None else "maximum"
    if taken is None or allowed is None:
        taken, allowed, basis = record.actual.shares, record.planned.shares, "shares"
    if taken is None or allowed is None:
        return checked("position_size", Concern.GAP, "unknown")
    say = partial(checked, "position_size", taken=taken, allowed=allowed)
    if taken <= allowed:
        return say(Concern.FINE, f"within_{basis}")
    return say(
        Concern.BREACH if taken > allowed * CRITICALLY_OVER else Concern.FINDING, f"over_{basis}"
    )


def _against_limit(subject: str, value: Decimal | None, limit: Decimal | None) -> PlanCheck:
    if value is None or limit is None:
        return checked(subject, Concern.UNSAID, "unknown")
    say = partial(checked, subject, value=value, limit=limit)
    if value > limit:
        return say(Concern.BREACH, "past")
    if value and value >= limit * NEAR_LIMIT:
        return say(Concern.MINOR, "near")
    return say(Concern.FINE, "within")


def _correlation(record: Record) -> Iterator[PlanCheck]:
    risk, limit = record.actual.correlated_risk_r, record.risk_plan.max_correlated_risk_r
    others = set(record.actual.correlated_positions or ()) - {str(record.ticker)}
    if (risk is None or limit is None) and len(others) + 1 >= CLUSTER:
        yield checked("correlation", Concern.FINDING, "cluster", count=len(others) + 1)
    elif risk is not None or limit is not None:
        yield _against_limit("correlation", risk, limit)


def is_to_a_loser(record: Record, add: Add) -> bool:
    entry = record.actual.entry
    if add.losing is not None or add.price is None or entry is None:
        return bool(add.losing)
    return (add.price - entry) * direction(record) < 0


def _adds(record: Record, adds: tuple[Add, ...]) -> PlanCheck:
    """The gravest kind among them, with how many there were of it."""
    judged = [_add(add.planned, is_to_a_loser(record, add)) for add in adds]
    concern, case = max(judged)
    return checked("adds", concern, case, count=judged.count((concern, case)))


def _add(planned: bool | None, losing: bool) -> tuple[Concern, str]:
    if planned:
        return Concern.FINE, "planned"
    if planned is None:
        return (Concern.FINDING, "loser") if losing else (Concern.UNSAID, "unknown")
    return (Concern.BREACH, "unplanned_loser") if losing else (Concern.FINDING, "unplanned")


def execution_checks(record: Record, figures: RecordFigures) -> Iterator[PlanCheck]:
    yield from _entry(record, figures)
    if record.actual.hesitated:
        yield checked("hesitation", Concern.FINDING, "hesitated")
    yield from _trims(record, figures)
    yield from _stop(record, figures)
    yield from _exit(record, figures)


def _entry(record: Record, figures: RecordFigures) -> Iterator[PlanCheck]:
    planned, filled, slip = record.planned.entry, record.actual.entry, figures.entry_slippage_r
    if planned is None or filled is None or slip is None:
        if not record.is_period:
            yield checked("entry_price", Concern.UNSAID, "unknown")
        return
    say = partial(checked, "entry_price", planned=planned, filled=filled, slip=round(slip, 2))
    concern = Concern.MINOR if slip <= CHASED else Concern.FINDING
    yield say(Concern.FINE if slip <= TOLERANCE else concern, "worse" if slip > 0 else "as_good")


def _trims(record: Record, figures: RecordFigures) -> Iterator[PlanCheck]:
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


def _stop(record: Record, figures: RecordFigures) -> Iterator[PlanCheck]:
    actual, slip = record.actual, figures.stop_slippage_r
    if actual.stop_ignored:
        day = actual.stop_passed_on
        yield checked("stop_ignored", Concern.BREACH, "on_day" if day else "held", day=str(day))
    elif slip is not None and slip > TOLERANCE and actual.exit is not None:
        concern, case = (Concern.FINE, "gapped") if actual.gapped else (Concern.FINDING, "beyond")
        yield checked("stop_fill", concern, case, price=actual.exit, slip=round(slip, 2))
    elif actual.stop_ignored is False:
        yield checked("stop_ignored", Concern.FINE, "honoured")


def _exit(record: Record, figures: RecordFigures) -> Iterator[PlanCheck]:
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
