"""Each pattern among the worst losses, among all losers and among all winners."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fomo_kernel.analytics.chance import ALPHA, holm, shuffle_test, sign_flip_test
from fomo_kernel.losses.entries import Entries
from fomo_kernel.losses.patterns import Sighting
from fomo_kernel.model.bars import DAY
from fomo_kernel.model.losses import Filter, PatternResult, Unmeasured
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.rule import Rule
from fomo_kernel.model.strategy import RoundTrip

_FEWEST_GROUPS = 40  # so that one long trade does not swallow the history


@dataclass(frozen=True)
class _Sample:
    """The trades of which a pattern can be judged, and those among them that show it."""

    sighting: Sighting
    judged: Flags
    flagged: Flags
    groups: Ints  # of the judged trades
    loses_by_chance: float


def measure_patterns(
    entries: Entries, sightings: Sequence[Sighting], worst: Ints
) -> tuple[tuple[PatternResult, ...], tuple[Unmeasured, ...]]:
    """The patterns that can be compared, strongest evidence first, and why the rest cannot."""
    groups = _group_overlapping(entries.trades)
    samples, unmeasured = [], []
    for sighting in sightings:
        judged = ~np.isnan(sighting.flags) & (entries.outcome != 0)
        if sighting.hindsight is not None:
            judged &= ~sighting.hindsight
        if reason := _obstacle(entries, sighting, judged):
            unmeasured.append(Unmeasured(sighting.id, sighting.wording, reason))
        else:
            samples.append(_sample(entries, sighting, judged, groups))
    standing = holm({sample.sighting.id: sample.loses_by_chance for sample in samples})
    results = (_result(entries, s, worst, s.sighting.id in standing, len(samples)) for s in samples)
    ranked = sorted(results, key=lambda r: (not r.is_leak, r.p_value, -r.in_worst))
    return tuple(ranked), tuple(unmeasured)


def _obstacle(entries: Entries, sighting: Sighting, judged: Flags) -> Message | None:
    if not entries.placements and np.isnan(sighting.flags).all():
        return message("losses.unmeasured.no_bars")
    if not judged.any():
        return message(f"losses.unmeasured.{sighting.needs}")
    outcomes = entries.outcome[judged]
    return None if outcomes.min() < 0 < outcomes.max() else message("losses.unmeasured.one_sided")


def _sample(entries: Entries, sighting: Sighting, judged: Flags, groups: Ints) -> _Sample:
    flagged = judged & (sighting.flags == 1)
    shown, lost, groups = flagged[judged], entries.outcome[judged] < 0, groups[judged]
    chance = _chance_of_losing_so_often(shown, lost, groups)
    return _Sample(sighting, judged, flagged, groups, chance)


def _earns_less(entries: Entries, sample: _Sample, tested: int) -> bool:
    """Losing more often is not enough: an exit rule can cause many small losses by design."""
    results = np.array([trade.result for trade in entries.trades])[sample.judged]
    shown = sample.flagged[sample.judged]
    # A near stop always loses more often, so here this test must allow for the number tried.
    level = ALPHA / tested if sample.sighting.shapes_exit else ALPHA
    return _chance_of_earning_so_little(shown, results, sample.groups) <= level


def _result(
    entries: Entries, sample: _Sample, worst: Ints, stands: bool, tested: int
) -> PatternResult:
    sighting, judged, flagged = sample.sighting, sample.judged, sample.flagged
    among_worst = entries.pnl[worst][sighting.flags[worst] == 1]
    return PatternResult(
        id=sighting.id,
        wording=sighting.wording,
        measured=int(judged.sum()),
        worst_measured=int((~np.isnan(sighting.flags[worst])).sum()),
        in_worst=len(among_worst),
        average_in_worst=float(among_worst.mean()) if len(among_worst) else None,
        in_losers=float(flagged[judged & (entries.outcome < 0)].mean()),
        in_winners=float(flagged[judged & (entries.outcome > 0)].mean()),
        losers_measured=int((judged & (entries.outcome < 0)).sum()),
        winners_measured=int((judged & (entries.outcome > 0)).sum()),
        p_value=sample.loses_by_chance,
        loses_more_often=stands,
        beyond_chance=stands and _earns_less(entries, sample, tested),
        filter=_filter(entries, sample),
    )


def _filter(entries: Entries, sample: _Sample) -> Filter:
    flagged, kind = sample.flagged, sample.sighting.rule_kind
    skipped, outcomes = entries.pnl[flagged], entries.outcome[flagged]
    daily = any(placed.bars.interval == DAY for placed in entries.placements)
    effects = -(entries.pnl * flagged)[sample.judged]
    first, second = (float(half.sum()) for half in np.array_split(effects, 2))
    return Filter(
        losers=int((outcomes < 0).sum()),
        winners=int((outcomes > 0).sum()),
        losses_avoided=abs(float(skipped[skipped < 0].sum())),
        wins_given_up=float(skipped[skipped > 0].sum()),
        halves=(first, second),
        at_random=-float(entries.pnl[sample.judged].mean()) * len(skipped),
        pine=sample.sighting.pine,
        rule=Rule(kind) if kind and daily else None,
    )


def _group_overlapping(trades: Sequence[RoundTrip]) -> Ints:
    """A group number for each trade. Trades that ride one move are one piece of evidence.

    Those are the parts of a partial exit, the entries of a pyramid, and stocks bought together.
    """
    reach = (trades[-1].entered.clock - trades[0].entered.clock) / _FEWEST_GROUPS
    groups, first = [0], trades[0]
    for trade in trades[1:]:
        later = trade.entered.clock - first.entered.clock
        overlaps = later == 0 or trade.entered.clock < first.exited.clock
        together = overlaps and (later <= reach or trade.exited == first.exited)
        groups.append(groups[-1] + (not together))
        first = first if together else trade
    return np.array(groups, dtype=np.int64)


def _chance_of_losing_so_often(flagged: Flags, lost: Flags, groups: Ints) -> float:
    """It must be unlikely both trade by trade and group by group."""
    harm = lost.astype(np.float64)
    return max(shuffle_test(harm, flagged), _by_group(flagged, harm, groups))


def _chance_of_earning_so_little(flagged: Flags, results: Floats, groups: Ints) -> float:
    return _by_group(flagged, -results, groups)


def _by_group(flagged: Flags, harm: Floats, groups: Ints) -> float:
    scores = np.bincount(groups, (flagged - flagged.mean()) * (harm - harm.mean()))
    return sign_flip_test(scores.astype(np.float64))
