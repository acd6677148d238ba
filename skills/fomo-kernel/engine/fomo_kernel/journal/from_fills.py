"""A record built from a remembered thesis, the real fills and the prices. Nothing is guessed."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from math import isclose

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.journal.figures import TOLERANCE
from fomo_kernel.journal.record import Actual, Add, Amount, Planned, Record, TradeOutcome, Trim
from fomo_kernel.model.book import Book, Campaign, Cycle, Origin, Step
from fomo_kernel.model.market import Flags, PriceSeries
from fomo_kernel.model.thesis import Thesis

_DAYS_WATCHED_AFTER_EXIT = 90
_ROUNDING = 1 + 1e-6
_SAME_LEVEL = 1e-3  # a stop said again after a split is rounded to the cent


@dataclass(frozen=True)
class PricePath:
    """The first day after `since`, up to `until`, on which a price got to a level."""

    series: PriceSeries
    short: bool

    def closed_beyond(self, stop: float, since: date, until: date) -> date | None:
        close = self.series.close
        return self._first(close > stop if self.short else close < stop, since, until)

    def touched_stop(self, stop: float, since: date, until: date) -> date | None:
        bars = self.series
        return self._first(bars.high >= stop if self.short else bars.low <= stop, since, until)

    def touched_target(self, target: float, since: date, until: date) -> date | None:
        bars = self.series
        return self._first(bars.low <= target if self.short else bars.high >= target, since, until)

    def day_after(self, day: date) -> date | None:
        """The next day with a bar."""
        return self._first(np.ones(len(self.series.days), dtype=bool), day, date.max)

    def _first(self, happened: Flags, since: date, until: date) -> date | None:
        days = self.series.days
        found = days[happened & (days > since.toordinal()) & (days <= until.toordinal())]
        return date.fromordinal(int(found[0])) if len(found) else None


class Explained(Struct, frozen=True):
    """What the user has already said at reviews, or what a regular plan shows."""

    planned_steps: Container[int] = frozenset()
    thesis_broke: bool = False


def record_of(
    cycle: Cycle,
    plans: Sequence[Thesis],
    portfolio: Portfolio,
    explained: Explained,
    first: date = date.min,
) -> Record:
    """`plans` are the user's own theses for this position, oldest first and in as-of units.

    Adds and size count from the day `first`.
    """
    with_levels = [plan for plan in plans if plan.stop or plan.target or plan.size]
    plan = next(iter(with_levels or plans), None)
    start = max(cycle.opened, plan.day) if plan else cycle.opened
    sales = [step for step in cycle.steps if not step.grows and step.is_decision]
    sold_out = cycle.closed is not None and cycle.steps[-1].is_decision
    trimmed = sales[:-1] if sold_out else sales
    before_adds = start if start >= first else first - timedelta(1)
    whole = sum(abs(step.shares) for step in cycle.steps if step.grows)
    is_broad = portfolio.market.instrument(cycle.symbol).exempt
    actual = Actual(
        entry=_amount(_cost_on(cycle, start)),
        exit=_amount(sales[-1].price) if sold_out else None,
        shares=_amount(_most_held(cycle, start, first)),
        adds=_adds(cycle, plans, before_adds, explained, is_broad) or None,
        trims=tuple(_trim(step, whole, _latest(plans, step.day), cycle) for step in trimmed)
        or None,
    )
    series = portfolio.market.series.get(cycle.symbol)
    path = PricePath(series, cycle.short) if series else None
    actual = _with_stops(actual, cycle, plans, path)
    if sold_out and path and (last := _latest(plans, cycle.steps[-1].day)):
        actual = _with_exit(actual, cycle, last, path, explained)
    return Record(
        review_type="partial_close" if sales and not cycle.closed else "single_trade",
        trade_id=_trade_ids(portfolio.book)[cycle.number],
        ticker=cycle.symbol,
        side="short" if cycle.short else "long",
        opened=cycle.opened,
        closed=cycle.closed,
        outcome=_outcome(cycle, portfolio.book),
        planned=_planned(cycle, plans),
        actual=actual,
    )


def _amount(value: float | None) -> Amount | None:
    return Amount.of(value) if value else None


def _latest(plans: Sequence[Thesis], day: date) -> Thesis | None:
    """A thesis is written after its day's trades, so it binds from the next day."""
    return next((plan for plan in reversed(plans) if plan.day < day), None)


def _planned(cycle: Cycle, plans: Sequence[Thesis]) -> Planned:
    return Planned(
        thesis=next((plan.why for plan in plans if plan.why), None),
        invalidation=next((plan.wrong_if for plan in plans if plan.wrong_if), None),
        stop=_amount(next((plan.stop for plan in plans if plan.stop), None)),
        target=_amount(next((plan.target for plan in plans if plan.target), None)),
        shares=_amount(max((plan.size or 0 for plan in plans), default=0)),
        # One told to the coach later may still have been written down elsewhere first.
        thesis_recorded_before_entry=True if _latest(plans, cycle.opened) else None,
    )


@worked_out_once
def _trade_ids(book: Book) -> dict[int, str]:
    """By cycle. A day's later positions in one symbol are numbered."""
    ids, seen = {}, Counter[str]()
    for cycle in book.cycles:
        name = f"{cycle.symbol}_{cycle.opened}"
        seen[name] += 1
        ids[cycle.number] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return ids


@worked_out_once
def with_options(book: Book) -> dict[int, Campaign]:
    """By cycle: the whole position, where an option delivered its first shares."""
    mixed = (campaign for campaign in book.campaigns if len(campaign.cycles) > 1)
    return {c.number: campaign for campaign in mixed for c in campaign.cycles if not c.contract}


def _outcome(cycle: Cycle, book: Book) -> TradeOutcome:
    if not cycle.closed:
        return "open"
    if cycle.steps[-1].origin is Origin.TRANSFER:
        return "unknown"
    whole = with_options(book).get(cycle.number)
    if whole and whole.realized * cycle.realized < 0:
        return "mixed"
    return "win" if cycle.realized > 0 else "loss" if cycle.realized < 0 else "breakeven"


def _cost_on(cycle: Cycle, day: date) -> float:
    following = next((step for step in cycle.steps if step.day > day), None)
    return following.cost_before if following else cycle.average_cost


def _most_held(cycle: Cycle, start: date, first: date) -> float:
    """From the plan and `first` on. Reinvested dividends and transfers are no choice of size."""
    later = [step for step in cycle.steps if step.day > start]
    held = [step.held_after for step in cycle.steps if step.day <= start]
    most = abs(held[-1]) or max(map(abs, held))
    unchosen = 0.0
    for step in later:
        if step.grows and not step.is_decision:
            unchosen += abs(step.shares)
        chosen = abs(step.held_after) - unchosen
        most = chosen if step.day < first else max(most, chosen)
    return most


def _adds(
    cycle: Cycle, plans: Sequence[Thesis], start: date, explained: Explained, is_broad: bool
) -> tuple[Add, ...]:
    """Buying more of a broad fund is judged only against a size that the user has set."""

    def was_planned(step: Step) -> bool | None:
        if step.number in explained.planned_steps:
            return True
        plan = _latest(plans, step.day)
        return abs(step.held_after) <= plan.size * _ROUNDING if plan and plan.size else None

    return tuple(
        Add(_amount(step.price), was_planned(step), step.gain_before < 0)
        for step in cycle.steps
        if step.grows and step.is_decision and step.day > start
        if not is_broad or was_planned(step) is not None
    )


def _trim(step: Step, whole: float, plan: Thesis | None, cycle: Cycle) -> Trim:
    sign = -1 if cycle.short else 1
    at_level = plan is not None and (
        (plan.target is not None and (step.price - plan.target) * sign >= 0)
        or (plan.stop is not None and (step.price - plan.stop) * sign <= 0)
    )
    return Trim(_amount(step.price), _amount(abs(step.shares) / whole), at_level or None)


def _with_stops(
    actual: Actual, cycle: Cycle, plans: Sequence[Thesis], path: PricePath | None
) -> Actual:
    stops = [(plan.day, plan.stop) for plan in plans if plan.stop]
    if not stops:
        return actual
    moved = not isclose(stops[-1][1], stops[0][1], rel_tol=_SAME_LEVEL)
    actual = replace(actual, stop_moved=moved, new_stop=_amount(stops[-1][1]) if moved else None)
    if path is None:
        return actual
    ends = [*(day for day, _ in stops[1:]), cycle.closed or date.max]
    for (since, stop), until in zip(stops, ends, strict=True):
        # The day's close counts on the day of entry too, but not on the day that a stop is set.
        passed = path.closed_beyond(stop, max(since, cycle.opened - timedelta(1)), until)
        if passed:
            chance = path.day_after(passed)
            if chance is None and not cycle.closed:
                return actual  # there has been no chance to act yet
            if chance and chance < (cycle.closed or date.max):
                return replace(actual, stop_ignored=True, stop_passed_on=passed)
            return replace(actual, stop_ignored=False, gapped=True)
    return replace(actual, stop_ignored=False)


def _with_exit(
    actual: Actual, cycle: Cycle, plan: Thesis, path: PricePath, explained: Explained
) -> Actual:
    """Early means that none of the plan's own reasons to sell had come."""
    if not (plan.stop and plan.target):
        return actual
    sale, eve = cycle.steps[-1], cycle.opened - timedelta(1)
    near = float(TOLERANCE) * abs(sale.cost_before - plan.stop)
    held = (sale.day - plan.said_on("horizon_days")).days
    had_reason = (
        explained.thesis_broke
        or (plan.horizon_days is not None and held >= plan.horizon_days)
        or not min(plan.stop, plan.target) + near < sale.price < max(plan.stop, plan.target) - near
        or path.touched_stop(plan.stop, max(eve, plan.said_on("stop")), sale.day)
        or path.touched_target(plan.target, max(eve, plan.said_on("target")), sale.day)
    )
    if had_reason:
        return replace(actual, premature_exit=False)
    until = sale.day + timedelta(_DAYS_WATCHED_AFTER_EXIT)
    until = path.touched_stop(plan.stop, sale.day, until) or until
    reached = path.touched_target(plan.target, sale.day, until)
    return replace(actual, premature_exit=True, target_reached_on=reached)
