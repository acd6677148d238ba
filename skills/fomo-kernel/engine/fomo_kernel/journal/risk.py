"""The risk axis: size, heat, the weekly loss, adds, clusters and runs of losses."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from fomo_kernel.journal.check import Check, Concern, checked
from fomo_kernel.journal.figures import direction
from fomo_kernel.journal.record import Add, Record

CRITICALLY_OVER = Decimal("1.25")
NEAR_LIMIT = Decimal("0.9")
LOSSES_TO_WARN, LOSSES_TO_STOP = 3, 4
CLUSTER = 3  # positions on one bet, this one included


def risk_checks(record: Record) -> Iterator[Check]:
    actual, limits = record.actual, record.risk_plan
    yield _size(record)
    yield _against_limit("portfolio_heat", actual.portfolio_heat_r, limits.max_portfolio_heat_r)
    if actual.weekly_loss_r is not None or limits.max_weekly_loss_r is not None:
        yield _against_limit("weekly_loss", actual.weekly_loss_r, limits.max_weekly_loss_r)
    yield from _correlation(record)
    if actual.adds:
        yield _adds(record, actual.adds)


def streak_checks(losses: int) -> Iterator[Check]:
    if losses >= LOSSES_TO_WARN:
        concern = Concern.LIMIT if losses >= LOSSES_TO_STOP else Concern.FINDING
        yield checked("losing_streak", concern, "run", count=losses)


def allowed_risk(record: Record) -> Decimal | None:
    most = record.risk_plan.max_risk_per_trade_r
    return record.planned.risk_r if most is None else most


def _size(record: Record) -> Check:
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


def _against_limit(subject: str, value: Decimal | None, limit: Decimal | None) -> Check:
    if value is None or limit is None:
        return checked(subject, Concern.UNSAID, "unknown")
    say = partial(checked, subject, value=value, limit=limit)
    if value > limit:
        return say(Concern.BREACH, "past")
    if value and value >= limit * NEAR_LIMIT:
        return say(Concern.MINOR, "near")
    return say(Concern.FINE, "within")


def _correlation(record: Record) -> Iterator[Check]:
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


def _adds(record: Record, adds: tuple[Add, ...]) -> Check:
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
