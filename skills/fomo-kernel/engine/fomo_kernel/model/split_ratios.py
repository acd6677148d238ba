"""What makes a split: the ratios by which shares are split or joined, and its day."""

from fractions import Fraction
from math import log

SAME_SPLIT_DAYS = 10  # two reports of a split this near each other are of one split
# Prices alone can suggest only these: with the rare ones, some ratio would fit any fall.
_COMMON_MULTIPLES = (2, 10, 5, 4, 3, 20, 8, 15, 6, 25, 30, 50, 40, 12, 7)
_RARE_MULTIPLES = "100 35 16 9 60 75 80 150 200 250 3/2 4/3 5/4 5/2"
_MOVE_BESIDE_A_SPLIT = 1.35  # small enough that no price fits both a 2-for-1 split and none

# New shares for each old one. The commonest come first, since rounding lets several fit.
USUAL_RATIOS = tuple(
    Fraction(multiple) ** power
    for multiple in (*map(str, _COMMON_MULTIPLES), *_RARE_MULTIPLES.split())
    for power in (1, -1)
)


def usual_ratio_near(exact: Fraction, held: Fraction, shares: Fraction | int) -> Fraction | None:
    """The commonest that leaves a holding less than so many shares from where `exact` does."""
    return next((ratio for ratio in USUAL_RATIOS if abs(ratio - exact) * held < shares), None)


def common_ratio(observed: float, within: float, also: float = 2) -> float | None:
    """The split, or the multiple `also`, that a ratio of two prices looks like.

    `within` is a logarithm.
    """
    multiples = (*_COMMON_MULTIPLES, also)
    ratios = (float(multiple) ** power for multiple in multiples for power in (1, -1))
    nearest = min(ratios, key=lambda ratio: abs(log(observed / ratio)))
    return nearest if abs(log(observed / nearest)) <= within else None


def steps_like(ratio: float, before: float, after: float) -> bool:
    """Whether two prices bear out a split between them. A small one looks like any move."""
    if 0.5 < ratio < 2 or min(before, after) <= 0:
        return False
    return abs(log(after * ratio / before)) <= log(_MOVE_BESIDE_A_SPLIT)
