"""Tests against chance. Every p-value is one-sided, and the same input gives the same answer."""

from collections.abc import Mapping
from math import erfc, sqrt

import numpy as np

from fomo_kernel.model.market import Flags, Floats

ALPHA = 0.05
DRAWS = 1999
# Past this many values the normal curve is as good as drawing, and takes no time.
_LARGE_SAMPLE = 300
_SEED = 20_260_101
_ROUNDING = 1e-9


def holm(
    p_values: Mapping[str, float], alpha: float = ALPHA, weights: Mapping[str, float] | None = None
) -> set[str]:
    """The names that stand once the number of tests is allowed for.

    `weights` share `alpha` unequally; they must be fixed before the data is seen.
    """
    weight = weights or dict.fromkeys(p_values, 1.0)
    left = sum(weight[name] for name in p_values)
    found = set()
    for name in sorted(p_values, key=lambda name: p_values[name] / weight[name]):
        if p_values[name] > alpha * weight[name] / left:
            break
        found.add(name)
        left -= weight[name]
    return found


def count_test(hits: int, chances: Floats) -> float:
    """The chance of at least `hits` successes in independent trials of unequal odds."""
    if len(chances) > _LARGE_SAMPLE:
        variance = float(chances @ (1 - chances))
        return _normal_tail(hits - 0.5 - float(chances.sum()), variance)
    law = np.ones(1)
    for chance in chances.tolist():
        law = np.convolve(law, (1 - chance, chance))
    return min(1.0, float(law[hits:].sum()))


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
