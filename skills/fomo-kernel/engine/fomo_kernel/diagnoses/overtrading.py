"""Turnover that does not pay for itself: fees, and buying what then lags what was sold."""

from collections import Counter
from statistics import median
from typing import NamedTuple

from fomo_kernel.diagnoses.aftermath import Lag, lag_after
from fomo_kernel.diagnoses.history import MATERIAL, History
from fomo_kernel.diagnoses.report import Case, Report, by_symbol, plain, report, worded
from fomo_kernel.diagnoses.tendency import Outcome, Tendency, week_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.finding import FEWEST_POSITIONS, Level
from fomo_kernel.model.message import Value
from fomo_kernel.model.rule import Rule

NAME = "overtrading"
_HORIZON = 63  # trading days: three months
_FEWEST_TRADES = 20
_ACTIVE = 2  # times the book sold in a year
_FRANTIC, _FRANTIC_DRAG, _FRANTIC_P = 12, 0.05, 0.02
_SHORTEST_YEARS = 0.25  # so that one busy week is not scaled up to a year
_DEFAULT_LIMIT = 3


class Activity(NamedTuple):
    trades: list[Step]
    years: float
    turnover: float  # times the book sold in a year
    fees: float

    @property
    def is_active(self) -> bool:
        return len(self.trades) >= _FEWEST_TRADES and self.turnover >= _ACTIVE


def activity_of(history: History) -> Activity:
    trades, rates = history.decisions, history.rates
    days = (trades[-1].day - trades[0].day).days if trades else 0
    years = max(_SHORTEST_YEARS, days / 365.25)
    sold = history.amount(step for step in trades if not step.grows)
    fees = sum(step.fee * rates[step.number] for step in trades)
    return Activity(trades, years, history.share(sold) / years, fees)


def test(history: History) -> Tendency | None:
    activity = activity_of(history)
    if not activity.is_active:
        return None
    lag = lag_after(history, activity.trades, _HORIZON)
    if len(lag.by_step) < _FEWEST_TRADES:
        return None
    is_material = _yearly(history, activity, lag.total) >= MATERIAL
    p = lag.p if is_material and _is_spread(history, lag) else 1.0
    return Tendency(len(lag.by_step), lag.total, 0.0, p)


def examine(history: History, outcome: Outcome) -> Report:
    activity = activity_of(history)
    rule, tendency = _rule(activity), outcome.tendency
    figures: dict[str, Value] = {
        "count": len(activity.trades),
        "turnover": activity.turnover,
        "fees": history.money(activity.fees),
    }
    if len(activity.trades) < _FEWEST_TRADES:
        return report(
            history, NAME, Level.UNTESTED, plain("findings.overtrading.few", **figures), [rule]
        )
    lag = tendency.seen if tendency else -_realized_before_fees(history, activity)
    has_lag = outcome.is_habit or (
        tendency is not None
        and tendency.p <= _FRANTIC_P
        and activity.turnover >= _FRANTIC
        and _yearly(history, activity, lag) >= _FRANTIC_DRAG
    )
    has_fees = _yearly(history, activity, activity.fees) >= MATERIAL and activity.fees + lag > 0
    if not activity.is_active or not (has_lag or has_fees):
        return report(
            history, NAME, Level.NONE, plain("findings.overtrading.none", **figures), [rule]
        )
    figures |= {"lag": history.money(lag), "share": history.share(activity.fees)}
    variant = "habit" if outcome.is_habit else "lag" if has_lag else "fees"
    wording = worded(f"findings.overtrading.{variant}", **figures)
    cases = [
        Case(symbol, steps, lost=sum(step.fee * history.rates[step.number] for step in steps))
        for symbol, steps in by_symbol(activity.trades).items()
    ]
    cases.sort(key=lambda case: (case.lost, len(case.steps)), reverse=True)
    rules = rule, Rule("min_hold", 5)
    return report(history, NAME, outcome.level(is_event=True), wording, rules, cases)


def _yearly(history: History, activity: Activity, amount: float) -> float:
    """As a share of the book. Less than a year is not scaled up."""
    return history.share(amount) / max(1.0, activity.years)


def _is_spread(history: History, lag: Lag) -> bool:
    """The lag stands without the position that did most of the damage."""
    steps, by_cycle = history.portfolio.book.steps, dict[int, float]()
    for number, money in lag.by_step.items():
        cycle = steps[number].cycle
        by_cycle[cycle] = by_cycle.get(cycle, 0.0) + money
    lags = sorted(by_cycle.values())
    return len(lags) >= FEWEST_POSITIONS and sum(lags[:-1]) > 0


def _realized_before_fees(history: History, activity: Activity) -> float:
    rates = history.rates
    return activity.fees + sum(step.realized * rates[step.number] for step in activity.trades)


def _rule(activity: Activity) -> Rule:
    """Half of the user's usual week."""
    weeks = Counter(map(week_of, activity.trades))
    limit = (
        min(1000, max(1, int(median(weeks.values()) / 2))) if activity.is_active else _DEFAULT_LIMIT
    )
    return Rule("max_weekly_trades", limit)
