"""The result of one test for a habit, and the guards that every such test shares."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import count_evidence, sign_flip_test
from fomo_kernel.model.book import Step
from fomo_kernel.model.finding import FEWEST_POSITIONS, Level
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.message import Message, Value, message

FEWEST_DECISIONS = 5
LEANS = 5  # the evidence from which a history is said to lean
# With thousands of trades a lean of a point or two is beyond chance, and still no habit.
SMALLEST_LEAN = 0.05
_CLUSTERS_AGREE = 0.1  # the p-value needed when whole positions or weeks are the evidence


class Tendency(NamedTuple):
    sign: str  # which of the habit's signs was measured
    decisions: int
    seen: float
    usual: float  # what `seen` would be without the habit
    evidence: float  # an e-value; 0 if a guard failed
    opposite: float = 0.0  # the evidence of the same lean the other way, which may be a strength
    behind: Sequence[Step] = ()  # the steps that show it, where only the test knows
    limit: float = 0.0  # the line that divided the decisions, where the test drew one
    signs: Sequence["Tendency"] = ()  # all that were tested, each with its own evidence

    def told_by(self, sign: str) -> "Tendency":
        """Each sign has its own rule and cost, so the one told before stays while it leans."""
        own = (each for each in self.signs if each.sign == sign and each.evidence >= LEANS)
        return next(own, self)._replace(evidence=self.evidence)

    @property
    def figures(self) -> dict[str, Value]:
        return {
            "count": self.decisions,
            "seen": self.seen,
            "usual": self.usual,
            "limit": self.limit,
        }

    @property
    def fact(self) -> Message:
        """The figures alone, with no claim that they are more than chance."""
        return message(f"findings.signs.{self.sign}.fact", **self.figures)

    @property
    def mirror(self) -> Message:
        return message(f"findings.signs.{self.sign}.mirror")


class HabitResult(NamedTuple):
    """A habit's test, held against its bar."""

    tendency: Tendency | None = None  # None if there was too little to test
    is_habit: bool = False

    @property
    def habit(self) -> Tendency | None:
        return self.tendency if self.is_habit else None

    @property
    def lean(self) -> Tendency | None:
        leans = self.tendency and not self.is_habit and self.tendency.evidence >= LEANS
        return self.tendency if leans else None

    def level(self, is_event: bool = False) -> Level:
        if self.is_habit:
            return Level.HABIT
        return Level.EVENT if is_event else Level.NONE if self.tendency else Level.UNTESTED


def strongest(*signs: tuple[float, Tendency | None]) -> Tendency | None:
    """One habit from its signs, each with its share of the evidence.

    An average of e-values is an e-value, so looking for several signs is no easier than for one.
    The first sign is the one told unless another leans.
    """
    tested = [(share, tendency) for share, tendency in signs if tendency]
    if not tested:
        return None
    whole = sum(share for share, _ in tested)
    evidence = sum(share * tendency.evidence for share, tendency in tested) / whole
    told = max(tested, key=lambda s: s[0] * s[1].evidence) if evidence >= LEANS else tested[0]
    return told[1]._replace(evidence=evidence, signs=[tendency for _, tendency in tested])


def guarded(evidence: float, lean: float, positions: Ints, scores: Callable[[], Floats]) -> float:
    """The evidence stands only for a lean of some size, in several positions.

    `scores` gives one figure for each cluster of decisions that share their luck. These must
    agree, so that one position or one week cannot convict.
    """
    if evidence < LEANS:
        return evidence
    is_broad = lean >= SMALLEST_LEAN and is_repeated(positions)
    return evidence if is_broad and sign_flip_test(scores()) <= _CLUSTERS_AGREE else 0.0


def is_repeated(*clusters: Ints) -> bool:
    return all(len(np.unique(cluster)) >= FEWEST_POSITIONS for cluster in clusters)


def counted(
    sign: str,
    hits: Flags,
    chances: Floats,
    positions: Ints,
    scores: Callable[[], Floats],
    weights: Floats | None = None,
) -> Tendency | None:
    """Did more decisions go one way than their chances explain?"""
    free = (chances > 0) & (chances < 1)
    hits, chances, positions = hits[free], chances[free], positions[free]
    if len(hits) < FEWEST_DECISIONS:
        return None

    def evidence(hits: Flags, chances: Floats, side: int) -> float:
        found = count_evidence(hits, chances, weights=1.0 if weights is None else weights[free])
        lean = float(hits.mean() - chances.mean())
        return guarded(found, lean, positions[hits], lambda: side * scores())

    return Tendency(
        sign,
        decisions=len(hits),
        seen=float(hits.mean()),
        usual=float(chances.mean()),
        evidence=evidence(hits, chances, 1),
        opposite=evidence(~hits, 1 - chances, -1),
    )


def summed_by(clusters: Ints, scores: Floats) -> Floats:
    """In the order of the clusters, which are small whole numbers."""
    places = clusters.ravel()
    return np.bincount(places, scores.ravel())[np.bincount(places) > 0].astype(np.float64)
