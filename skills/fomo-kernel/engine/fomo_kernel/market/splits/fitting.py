"""Whether a series is the one that the fills were traded at, and what would make it so."""

from collections.abc import Sequence
from datetime import date
from math import log

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.market.feeds.quotes import scaled
from fomo_kernel.market.splits.cliffs import cliffs_of, levelled, split_like_day
from fomo_kernel.market.splits.witness import Witness
from fomo_kernel.model.market import Flags, PriceSeries
from fomo_kernel.model.split_ratios import common_ratio

TOLERANCE = 0.05  # beyond the range of the days around a fill
CLOSE_ONLY_TOLERANCE = 0.10
_STRAY = log(1.35)  # further than any extended session
_LEAP = log(1.8)  # more often a split or a slip than the move of a few days
_SAME_RATIO = 0.04
_MOST_REPAIRS = 4


class Clues(Struct, frozen=True):
    """What else is known of a symbol's splits."""

    may_split: bool  # a coin cannot
    likely_days: Sequence[date]  # on which there may have been one, of a ratio not known
    # Prices that miss every fill by one ratio are rescaled, unless they may be another company's.
    may_rescale: bool


class Fit(Struct, frozen=True):
    bars: PriceSeries
    fits: bool = True
    strays: tuple[int, ...] = ()  # step numbers
    unchecked: tuple[int, ...] = ()  # as far off, but after the last bar
    rescaled_by: float = 1.0
    missed_splits: dict[date, float] = {}
    cliff: date | None = None  # why it does not fit: a split that nobody lists, or a crash

    @property
    def is_settled(self) -> bool:
        return self.fits and not self.missed_splits


def distance(bars: PriceSeries, fills: Witness) -> float | None:
    """How far the middle fill lies from the series, as a logarithm. None if none can be checked."""
    checked = fills.within(bars)
    if not len(checked.days):
        return None
    return np.sort(checked.outside(bars)).item(len(checked.days) // 2)


def fit(bars: PriceSeries, fills: Witness, clues: Clues) -> Fit:
    result, (fills, moved_on) = Fit(bars), _apart_from_later_moves(bars, fills.within(bars))
    tolerance = TOLERANCE if (bars.high > bars.low).any() else CLOSE_ONLY_TOLERANCE
    outside = fills.outside(bars)
    for _ in range(_MOST_REPAIRS if clues.may_split else 0):
        repair = _repair(result, fills, outside <= tolerance, clues)
        if repair is None:
            break
        result, fills = repair
        outside = fills.outside(result.bars)
    strays = outside > _STRAY
    if not _enough_agree(outside <= tolerance, strays):
        is_one_slip = len(strays) == 2 and strays.any() and (outside <= tolerance).any()
        return Fit(bars, fits=False, strays=tuple(fills.numbers[strays & is_one_slip].tolist()))
    first = fills.days.item(0) if len(fills.days) else bars.days.item(-1)
    if clues.may_split and (day := split_like_day(result.bars, first)):
        return Fit(bars, fits=False, cliff=date.fromordinal(day))
    moves = moved_on.outside(result.bars)
    return replace(
        result,
        strays=(*fills.numbers[strays].tolist(), *moved_on.numbers[moves > _LEAP].tolist()),
        unchecked=tuple(moved_on.numbers[(moves > _STRAY) & (moves <= _LEAP)].tolist()),
    )


def _apart_from_later_moves(bars: PriceSeries, fills: Witness) -> tuple[Witness, Witness]:
    """A fill after the last bar may show a real move. It counts only if no other can check them."""
    moved_on = is_later = fills.days > bars.days[-1]
    if is_later.any():
        outside = fills.outside(bars)
        moved_on = is_later & (outside > TOLERANCE) & ((outside <= _LEAP) | ~is_later.all())
    return fills.among(~moved_on), fills.among(moved_on)


def _enough_agree(agrees: Flags, strays: Flags) -> bool:
    """Another listing hardly meets the fills twice, while odd fills can outnumber the rest."""
    count = int(agrees.sum())
    if count >= 2:
        return count * 3 >= len(agrees)
    # One fill of two a little off is an odd fill. One of two far off could be either's fault.
    return count * 2 >= len(agrees) and not strays.any()


def _repair(result: Fit, fills: Witness, agrees: Flags, clues: Clues) -> tuple[Fit, Witness] | None:
    """Mend the latest split that one side lacks: every fill before it is off by its ratio."""
    bars = result.bars
    if agrees.all():
        return None
    count = int(agrees.argmax()) if agrees.any() else len(agrees)
    ratio = _split_ratio(bars, fills, count) if count else None
    if ratio is None:
        return None
    after = fills.days.item(count - 1) + 1
    by = fills.days.item(count) if count < len(agrees) else bars.days.item(-1)
    if cliffs := cliffs_of(bars, 1 / ratio, after, by):
        return replace(result, bars=levelled(bars, cliffs[-1], 1 / ratio)), fills
    day = next((day for day in clues.likely_days if after <= day.toordinal() <= by), None)
    if day is None and count == 1 and 0.5 < ratio < 2:  # one odd fill can be off by as much
        return None
    if day is None and count == len(agrees):
        if not clues.may_rescale:
            return None
        rescaled_by = result.rescaled_by * ratio
        return replace(result, bars=scaled(bars, ratio), rescaled_by=rescaled_by), fills
    missed = result.missed_splits | {day or date.fromordinal(by): ratio}
    prices = fills.prices / np.where(fills.days < after, ratio, 1.0)
    return replace(result, missed_splits=missed), replace(fills, prices=prices)


def _split_ratio(bars: PriceSeries, fills: Witness, count: int) -> float | None:
    """The usual ratio by which the last of the first `count` fills is off, if there is one."""
    off = fills.over_close(bars)[:count]
    typical = np.sort(off[np.abs(np.log(off / off[-1])) < 0.15])
    ratio = common_ratio(typical.item(len(typical) // 2), within=log(1.5), also=1.5)
    if ratio is None:
        return None
    adjusted = replace(fills, prices=fills.prices / ratio)
    return ratio if adjusted.outside(bars)[count - 1] <= _SAME_RATIO else None
