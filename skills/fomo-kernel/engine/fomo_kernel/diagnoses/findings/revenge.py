"""What follows a loss: a larger bet, or a quicker one."""

from math import exp, log
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import label_evidence
from fomo_kernel.diagnoses.conduct import MATERIAL, Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import Stance
from fomo_kernel.diagnoses.from_fills import report_losses
from fomo_kernel.diagnoses.questions import AFTER_LOSS, QUICK_RETURN
from fomo_kernel.diagnoses.report import (
    Examination,
    OrderLoss,
    fact_alone,
    habit_of_buys,
    report,
    worded,
)
from fomo_kernel.diagnoses.tendency import HabitResult, Tendency, is_repeated, strongest
from fomo_kernel.diagnoses.timeline import Timeline
from fomo_kernel.model.finding import FEWEST_POSITIONS, Level
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.rule import Rule

NAME = "revenge"
RULE = Rule("pause_after_loss", 3)
_COOL_OFF = Rule("cool_off", 30)
_LARGER_NEXT, _LARGER_THAT_DAY, _QUICKER = "larger_next", "larger_that_day", "quicker"
_STING_DAYS = 45
_NEIGHBOURS = 15  # on each side: order sizes drift over the years
_FEWEST = 4  # entries after a loss, and others
_LARGER = log(1.2)
_SOONER = 2  # times as soon
_SHORTEST_WAIT = 30  # seconds
_BASKET_SECONDS = 5  # between orders in different stocks: too quick to be decided one by one
_BAD_DAY = 2  # times the usual loss
_FRESH_DAYS = 7  # the loss on an older position is no news on the day that it is sold
_PART_OF_LOSSES = 0.15
_ABOUT_AS_MUCH = 2 / 3
_IN_STEP = 0.6  # a correlation
_SAME_MONEY = 0.03  # a buy this close to the proceeds is a swap
_ABOUT_THE_SAME_MONEY = 0.12  # as whole shares allow


class _Entries(NamedTuple):
    """Openings and adds, each with the closes that came just before it on one day."""

    orders: Ints
    sizes: Floats  # the logarithm, less that of the entries around it
    after: Floats  # -1 if those closes lost, 1 if they gained, 0 if there were none
    closed: Floats  # their size
    proceeds: Floats
    waits: Floats  # seconds since the last of them, if it ended a position that day; else NaN


def test(conduct: Conduct) -> Tendency | None:
    timeline = conduct.timeline
    entries = _entries(timeline)
    return strongest(
        (2, _larger_next(timeline, entries)),
        (1, _larger_that_day(timeline, entries)),
        (1, _quicker(timeline, entries)),
    )


def _larger_next(timeline: Timeline, every: _Entries) -> Tendency | None:
    """A swap says nothing of the size that was wanted, and is left out."""
    amounts = timeline.sizes[every.orders]
    is_swap = (every.after != 0) & (np.abs(amounts - every.proceeds) <= _SAME_MONEY * amounts)
    entries = _among(every, ~is_swap | (timeline.stances[every.orders] != Stance.SHARES))
    sizes, stung, follows = entries.sizes, entries.after < 0, entries.after != 0
    if _too_few(stung):
        return None
    gap, evidence = _gap(sizes, stung), 0.0
    if gap >= _LARGER and _mostly_swaps(timeline, every):
        return None
    if gap >= _LARGER and _recurs(timeline, entries.orders[stung & (sizes > 0)]):
        evidence = label_evidence(stung, sizes)
        if _reinvests(entries):
            evidence = min(evidence, label_evidence(stung[follows], sizes[follows]))
    behind = timeline.chosen_steps(entries.orders[stung])
    return Tendency(_LARGER_NEXT, len(behind), exp(gap), 1.0, evidence, behind=behind)


def _mostly_swaps(timeline: Timeline, entries: _Entries) -> bool:
    """After most losses on shares the day's buys spend about what was fetched, as for tax."""
    stung = _among(entries, entries.after < 0)
    begins = np.diff(timeline.days, prepend=0).astype(bool) | ~timeline.grows
    runs = np.cumsum(begins)
    spent = np.bincount(runs, timeline.sizes * timeline.grows)[runs[stung.orders]]
    is_swap = np.abs(spent - stung.proceeds) <= _ABOUT_THE_SAME_MONEY * stung.proceeds
    return bool(
        2 * (is_swap & (timeline.stances[stung.orders] == Stance.SHARES)).sum() > len(spent)
    )


def _larger_that_day(timeline: Timeline, entries: _Entries) -> Tendency | None:
    """After losses against after gains, both by the trade just closed and by the usual size.

    The first alone would convict whoever's small trades lose most, and the second whoever keeps
    one size through a bad day.
    """
    orders = entries.orders
    alike = timeline.stances[orders] == timeline.stances[orders - 1]
    entries = _among(entries, alike & ~np.isnan(entries.waits))
    stung = entries.after < 0
    if _too_few(stung):
        return None
    steps_up, evidence = np.log(timeline.sizes[entries.orders] / entries.closed), 0.0
    seen, usual = float(steps_up[stung].mean()), float(steps_up[~stung].mean())
    is_larger = min(seen, seen - usual) >= _LARGER
    if is_larger and _recurs(timeline, entries.orders[stung & (steps_up > 0)]):
        evidence = min(label_evidence(stung, steps_up), label_evidence(stung, entries.sizes))
    behind = timeline.chosen_steps(entries.orders[stung])
    return Tendency(_LARGER_THAT_DAY, len(behind), exp(seen), exp(usual), evidence, behind=behind)


def _quicker(timeline: Timeline, entries: _Entries) -> Tendency | None:
    """Someone who always trades one contract can only hurry."""
    entries = _among(entries, ~np.isnan(entries.waits))
    stung, minutes = entries.after < 0, entries.waits.clip(min=_SHORTEST_WAIT) / 60
    if _too_few(stung):
        return None
    seen, usual = float(np.median(minutes[stung])), float(np.median(minutes[~stung]))
    hasty, evidence = entries.orders[stung & (minutes < usual)], 0.0
    if seen < min(usual / _SOONER, _COOL_OFF.value or 0) and _recurs(timeline, hasty):
        evidence = label_evidence(stung, -np.log(minutes))
    behind = timeline.chosen_steps(hasty)
    return Tendency(_QUICKER, int(stung.sum()), seen, usual, evidence, behind=behind)


def examine(conduct: Conduct, outcome: HabitResult) -> Examination:
    if habit := outcome.habit:
        kind = QUICK_RETURN if habit.sign == _QUICKER else AFTER_LOSS
        return habit_of_buys(conduct, NAME, habit, _rules(conduct, habit), kind)
    if bad_days := _bad_days(conduct):
        return bad_days
    fact = fact_alone("findings.revenge.untested")
    if outcome.tendency:
        fact = fact_alone("findings.revenge.none", fact=outcome.tendency.fact)
    return report(conduct, NAME, outcome.level(), fact, [RULE])


def _rules(conduct: Conduct, habit: Tendency) -> tuple[Rule, ...]:
    """A pause of days is no answer for someone who trades all day."""
    timeline = conduct.timeline
    entries = _entries(timeline)
    waits = entries.waits[entries.after < 0]
    if habit.sign == _LARGER_NEXT and np.isnan(waits).mean() >= 0.5:
        return RULE, Rule("max_position", 20)
    stop = _daily_stop(timeline)
    is_soon = habit.sign == _QUICKER or np.nanmedian(waits) < 60 * (_COOL_OFF.value or 0)
    return (_COOL_OFF, stop) if is_soon else (Rule("pause_after_loss", 1), stop)


def _daily_stop(timeline: Timeline) -> Rule:
    usual_loss = -float(np.median(timeline.results[timeline.results < 0]))
    return Rule("max_daily_loss", round_figure(_BAD_DAY * usual_loss))


def _bad_days(conduct: Conduct) -> Examination | None:
    """Trading on while well down on the day, where that made up much of all that was lost."""
    timeline = conduct.timeline
    known = timeline.opens & _could_react(timeline) & ~np.isnan(timeline.times + timeline.outcomes)
    if not known.any() or not (timeline.results < 0).any():
        return None
    stop = _daily_stop(timeline)
    _, firsts, places = np.unique(timeline.positions, return_index=True, return_inverse=True)
    is_old_loss = (timeline.days - timeline.days[firsts][places] > _FRESH_DAYS) & (
        timeline.results < 0
    )
    so_far = timeline.earlier_that_day(np.where(is_old_loss, 0.0, timeline.results))
    down = np.where(so_far <= -(stop.value or 0), 1.0, 0.0)
    orders = np.flatnonzero(known & (timeline.earlier_that_day(down) + down > 0))
    lost, all_lost = -timeline.outcomes[orders].sum(), -timeline.outcomes[known].clip(max=0).sum()
    least = max(MATERIAL * conduct.size, _PART_OF_LOSSES * all_lost)
    if len(orders) < FEWEST_POSITIONS or lost < least:
        return None
    wording = worded(
        "findings.revenge.bad_days",
        count=len(np.unique(timeline.days[orders])),
        limit=conduct.money(stop.value or 0),
        positions=len(orders),
        lost=conduct.money(lost),
    )
    losses = [
        OrderLoss(conduct.portfolio.book.underlying(step.symbol), step, -outcome)
        for step, outcome in zip(
            timeline.chosen_steps(orders), timeline.outcomes[orders].tolist(), strict=True
        )
    ]
    return report_losses(
        conduct, NAME, Level.EVENT, wording, (stop, _COOL_OFF), losses, QUICK_RETURN
    )


def _entries(timeline: Timeline) -> _Entries:
    """One that comes long after a close is left out, since it may or may not follow from it."""
    closes, days = ~timeline.grows, timeline.days
    waited = np.diff(days, prepend=days[:1])
    follows = np.concatenate(([False], closes))[:-1]
    batch = np.cumsum(closes & ~(follows & (waited == 0)))  # an entry is in the batch before it
    result = np.bincount(batch, timeline.results)[batch]
    closed = np.bincount(batch, closes * timeline.sizes)[batch]
    orders = np.flatnonzero(_could_react(timeline) & ~(follows & (waited > _STING_DAYS)))
    after = (np.sign(result) * follows)[orders]
    is_next = (after != 0) & (waited[orders] == 0) & timeline.ends[orders - 1]
    waits = np.where(is_next, timeline.times[orders] - timeline.times[orders - 1], np.nan)
    sizes = np.log(timeline.sizes[orders])
    for alike in timeline.within_stance(orders):
        sizes[alike] = _against_neighbours(sizes[alike])
    return _Entries(orders, sizes, after, closed[orders], (closed + result)[orders], waits)


def _could_react(timeline: Timeline) -> Flags:
    """The entries, but for a basket's: they were sent together with its sales."""
    in_shares = timeline.stances == Stance.SHARES
    is_next = (np.diff(timeline.days) == 0) & (np.diff(timeline.times) <= _BASKET_SECONDS)
    is_next &= in_shares[1:] & in_shares[:-1]
    if not is_next.any():
        return timeline.grows
    runs = np.concatenate(([0], np.cumsum(~is_next)))
    moves_on = np.concatenate(([False], is_next & (np.diff(timeline.positions) != 0)))
    is_basket = (np.bincount(runs, moves_on) >= 2) & (np.bincount(runs, ~timeline.grows) > 0)
    return timeline.grows & ~is_basket[runs]


def _among(entries: _Entries, kept: Flags) -> _Entries:
    return _Entries._make(column[kept] for column in entries)


def _against_neighbours(sizes: Floats) -> Floats:
    sums, places = np.concatenate(([0.0], np.cumsum(sizes))), np.arange(len(sizes))
    start = np.maximum(places - _NEIGHBOURS, 0)
    end = np.minimum(places + _NEIGHBOURS + 1, len(sizes))
    return np.asarray(sizes - (sums[end] - sums[start]) / (end - start))


def _too_few(stung: Flags) -> bool:
    return bool(min(stung.sum(), (~stung).sum()) < _FEWEST)


def _gap(sizes: Floats, stung: Flags) -> float:
    return float(sizes[stung].mean() - sizes[~stung].mean())


def _reinvests(entries: _Entries) -> bool:
    """Any sale is followed by a larger buy, so a loss can only be compared with a gain."""
    sizes, after = entries.sizes, entries.after
    losses, gains, others = sizes[after < 0], sizes[after > 0], sizes[after == 0]
    if len(gains) < 2 or not len(others):
        return False
    usual = others.mean()
    least = max(_LARGER, _ABOUT_AS_MUCH * (losses.mean() - usual))
    paid = (after != 0) & (entries.proceeds > 0)
    return gains.mean() - usual >= least or _follows(sizes[paid], entries.proceeds[paid])


def _follows(sizes: Floats, proceeds: Floats) -> bool:
    """The more that a sale brought in, the larger the next buy."""
    if len(sizes) < 2 or not sizes.std() or not proceeds.std():
        return False
    return bool(np.corrcoef(sizes, np.log(proceeds))[0, 1] >= _IN_STEP)


def _recurs(timeline: Timeline, orders: Ints) -> bool:
    """One bad day is no habit."""
    return is_repeated(timeline.positions[orders], timeline.days[orders])
