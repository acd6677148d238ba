"""Tests against chance. All are one-sided, and the same input gives the same answer.

A p-value serves a question that is asked once. A habit is asked about at every review, so its
tests give *evidence*, an e-value: what one unit has grown to when it is bet against chance, at fair
odds, on each decision in turn. By chance alone it reaches N in one history in N at most, however
often one looks.
"""

from collections.abc import Mapping
from math import erfc, sqrt

import numpy as np

from fomo_kernel.model.market import Flags, Floats, Ints

ALPHA = 0.05
DRAWS = 1999
# Past this many values the normal curve is as good as drawing, and takes no time.
_LARGE_SAMPLE = 300
_SEED = 20_260_101
_ROUNDING = 1e-9
# The unit is shared among bets on habits of these strengths, as odds for one point of score.
_STRENGTHS = np.log([1.5, 2.5, 4, 8])
_SHORTFALLS = np.array([0.1, 0.25, 0.6])  # the same for returns
_OUTLIER = 3  # standard deviations; a value further out counts as that
_LARGEST_LOG = 600


def count_evidence(
    hits: Flags, chances: Floats, scores: Floats | float = 1.0, weights: Floats | float = 1.0
) -> float:
    """That hits came more often than their chances explain, and most where the score is high.

    Decisions that share their luck must have weights that add up to one.
    """
    tilts = _STRENGTHS[:, None] * scores
    won = tilts * hits - np.log1p(chances * np.expm1(tilts))
    return _averaged((won * weights).sum(axis=1))


def pick_evidence(picked: Floats, odds: Floats, scores: Floats, picks: Ints) -> float:
    """That the scores `picked` are higher than chance explains.

    Each menu has a row of all the `scores` on offer, a row of the `odds` of taking each by
    chance, and its number of `picks`.
    """
    fair, used, tilted = [], picks > 0, np.empty(scores.shape)
    for tilt in _STRENGTHS:
        np.exp(np.multiply(scores, tilt, out=tilted), out=tilted)
        fair.append(picks[used] @ np.log(np.einsum("ij,ij->i", odds, tilted)[used]))
    return _averaged(_STRENGTHS * picked.sum() - fair)


def label_evidence(labelled: Flags, values: Floats) -> float:
    """That the labelled values are higher than they would be with the labels dealt at random."""
    if labelled.all() or not labelled.any() or values.std() <= _ROUNDING:
        return 1.0
    scores = ((values - values.mean()) / values.std()).clip(-_OUTLIER, _OUTLIER)
    return count_evidence(labelled, np.full(len(values), labelled.mean()), scores - scores.mean())


def sign_evidence(scores: Floats) -> float:
    """That the sum is above zero, where chance would give each score either sign."""
    scores = scores[scores != 0]
    if not len(scores):
        return 1.0
    sizes = np.abs(scores) / np.sqrt(scores @ scores / len(scores))
    return count_evidence(scores > 0, np.full(len(scores), 0.5), sizes.clip(max=_OUTLIER))


def shortfall_evidence(shortfalls: Floats, variances: Floats) -> float:
    """That returns fall short of a mark by more than their `variances` explain.

    A return has a floor and no ceiling, so the normal curve overstates the chance of a large
    shortfall, and the bet is on the safe side.
    """
    stakes = _SHORTFALLS[:, None] / variances
    return _averaged((stakes * (shortfalls - _SHORTFALLS[:, None] / 2)).sum(axis=1))


def _averaged(log_winnings: Floats) -> float:
    return float(np.exp(log_winnings.clip(max=_LARGEST_LOG)).mean())


def holm(p_values: Mapping[str, float]) -> set[str]:
    """The names that stand once the number of tests is allowed for."""
    found: set[str] = set()
    for name in sorted(p_values, key=p_values.__getitem__):
        if p_values[name] > ALPHA / (len(p_values) - len(found)):
            break
        found.add(name)
    return found


def sign_flip_test(scores: Floats) -> float:
    """Is the sum above zero beyond luck, with each score as one piece of evidence?"""
    scores = scores[scores != 0]
    total = float(scores.sum())
    if len(scores) > _LARGE_SAMPLE:
        return _normal_tail(total, float(scores @ scores))
    signs = np.random.default_rng(_SEED).integers(2, size=(DRAWS, len(scores)), dtype=np.int8)
    return _share_as_high(((2 * signs - 1) * scores).sum(axis=1), total)


def shuffle_test(values: Floats, labelled: Flags) -> float:
    """Are the labelled values higher than they would be with the labels dealt at random?"""
    size, count = len(values), int(labelled.sum())
    if count in (0, size):
        return 1.0
    centred = values - values.mean()
    total = float(centred[labelled].sum())
    if size > _LARGE_SAMPLE and min(count, size - count) > _LARGE_SAMPLE // 10:
        return _normal_tail(total, float(centred.var()) * count * (size - count) / (size - 1))
    if count > size - count:
        centred, count = -centred, size - count
    return _share_as_high(_random_sums(centred, count), total)


def _random_sums(values: Floats, count: int) -> Floats:
    """Sums of `count` values picked at random, none twice."""
    random = np.random.default_rng(_SEED)
    if len(values) > _LARGE_SAMPLE:
        draws = (random.choice(values, count, replace=False).sum() for _ in range(DRAWS))
        return np.fromiter(draws, np.float64)
    picks = random.random((DRAWS, len(values))).argpartition(count - 1, axis=1)[:, :count]
    return np.asarray(values[picks].sum(axis=1))


def _share_as_high(draws: Floats, seen: float) -> float:
    as_high = int((draws >= seen - _ROUNDING * (1 + abs(seen))).sum())
    return (1 + as_high) / (1 + len(draws))


def _normal_tail(excess: float, variance: float) -> float:
    if variance <= _ROUNDING**2:
        return 1.0
    return erfc(excess / sqrt(2 * variance)) / 2
