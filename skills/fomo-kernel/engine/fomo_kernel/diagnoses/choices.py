"""Were winners sold, or losers added to, more often than a blind pick among the holdings?

The pick is blind to gain and loss only. It shares the investor's leaning to large or small
holdings, so that someone who sells whatever has grown too big is not said to sell winners.
"""

from functools import partial

import numpy as np

from fomo_kernel.analytics.chance import count_evidence, pick_evidence
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.menus import Cells, menu_of_adds, menu_of_sales
from fomo_kernel.diagnoses.mornings import Mornings
from fomo_kernel.diagnoses.tendency import (
    FEWEST_DECISIONS,
    LEANS,
    SMALLEST_LEAN,
    Tendency,
    counted,
    guarded,
    strongest,
    summed_by,
)
from fomo_kernel.model.market import Flags, Floats, Ints

_OVERWEIGHT, _UNDERWEIGHT = 1.3, 0.75  # times the average holding
_YOUNG_ROWS = 21
_NEARLY_ALL = 0.9
_SOME_STOPS = 0.1  # of the sales
_AS_FAR = 1.5  # the usual loss over the usual gain, or the other way round
_FITTING_ROUNDS = 20
_LIKES_YOUNG = 2  # evidence enough for a doubt that can only excuse
_ROUNDING = 1e-6
_RANK_SCORE = 2  # of the largest gain held, where the smallest has none


def selling_winners(conduct: Conduct) -> Tendency | None:
    holdings = conduct.holdings
    menu, chosen = menu_of_sales(conduct)
    if len(chosen[0]) < FEWEST_DECISIONS:
        return None
    ranks, winners = _heaviness(_relative_size(holdings, menu)), holdings.gain > 0
    # The largest gain tends to be in the oldest holding, which some sell for its age alone.
    older = _in_upper_half(holdings.age, menu)
    by_gain = _larger_gains(holdings, menu, _blind_odds(menu, 2 * ranks + older, chosen), chosen)
    odds = _blind_odds(menu, ranks, chosen)
    chances = _chances(odds, winners)[chosen[0]]
    signs = _lean("sold_winners", holdings, winners, odds, chosen, chances), by_gain
    leans = any(sign and sign.evidence >= LEANS for sign in signs)
    if leans and _has_a_stop(holdings, menu, chosen):
        return signs[0] and signs[0]._replace(evidence=0.0)
    return strongest((2, signs[0]), (1, signs[1]))


def _has_a_stop(holdings: Mornings, menu: Flags, chosen: Cells) -> bool:
    """Losers are sold about as far down as winners are up, and are hardly ever held beyond that.

    How many of each are sold is then the market's doing.
    """
    sold = holdings.gain[chosen]
    wins, losses = sold[sold > 0], -sold[sold < 0]
    if len(losses) < max(2, _SOME_STOPS * len(sold)) or not len(wins):
        return False
    is_past = menu & (holdings.gain < -np.median(losses))
    is_past[chosen] = False  # a gap can carry the sale itself there
    is_alike = 1 / _AS_FAR <= np.median(losses) / np.median(wins) <= _AS_FAR
    return bool(is_alike and is_past.sum() <= _SOME_STOPS * len(losses))


def _heaviness(size: Floats) -> Ints:
    """1 for a holding that is overweight, and 2 if it is the largest too."""
    heavy = size >= _OVERWEIGHT
    return np.asarray(heavy.astype(np.int8) + (heavy & (size == size.max(axis=1, keepdims=True))))


def _larger_gains(holdings: Mornings, menu: Flags, odds: Floats, chosen: Cells) -> Tendency | None:
    """Where nearly everything is up, only the size of the gain shows what is being sold.

    In the test all losses rank alike: selling the smaller of two is no taking of a gain. The
    figures that are told rank them as they were, and have to lean too.
    """
    alike = _by_rank(holdings, _gain_ranks(holdings.gain, menu), odds, chosen)
    if alike is None or alike.evidence < LEANS:
        return alike
    above_the_worst = holdings.gain - holdings.gain.min() + 1
    apart = _by_rank(holdings, _gain_ranks(above_the_worst, menu), odds, chosen)
    leans = apart is not None and apart.seen - apart.usual >= SMALLEST_LEAN
    return apart and apart._replace(evidence=alike.evidence * leans)


def _by_rank(holdings: Mornings, ranks: Floats, odds: Floats, chosen: Cells) -> Tendency | None:
    usual = _chances(odds, ranks)
    apart = ranks - usual[:, None]
    free = (_chances(odds, np.abs(apart, out=apart)) > _ROUNDING)[chosen[0]]
    if free.sum() < FEWEST_DECISIONS:
        return None
    chosen = chosen[0][free], chosen[1][free]
    picked, usual = ranks[chosen], usual[chosen[0]]
    picks = np.bincount(chosen[0], minlength=len(odds))
    evidence = guarded(
        pick_evidence(_RANK_SCORE * picked, odds, _RANK_SCORE * ranks, picks),
        float(picked.mean() - usual.mean()),
        holdings.cycle[chosen][picked > usual],
        lambda: _by_position(holdings, ranks, odds, chosen),
    )
    return Tendency("sold_gains", len(picked), float(picked.mean()), float(usual.mean()), evidence)


def _gain_ranks(gains: Floats, menu: Flags) -> Floats:
    """The share of that day's other holdings that each is above, a tie counting half."""
    winners, width = menu & (gains > 0), menu.shape[1]
    counts = menu.sum(axis=1)
    losers, halves = counts - winners.sum(axis=1), (2 * counts - 2).clip(1)
    ranks: Floats = menu * ((losers - 1) / halves)[:, None]

    days, places = np.nonzero(np.arange(width) < (counts - losers)[:, None])
    order = np.where(winners, gains, np.inf).argsort(axis=1)
    cells = days * width + order[days, places]
    rising = gains.take(cells)
    starts = np.flatnonzero((places == 0) | (rising != np.roll(rising, 1)))
    ties = np.diff(starts, append=len(rising))
    beaten = np.repeat(2 * places[starts] + ties - 1, ties) + 2 * losers[days]
    ranks.put(cells, beaten / halves[days])
    return ranks


def _in_upper_half(values: Ints, menu: Flags) -> Flags:
    """More of that day's holdings are below it than above it."""
    rising = np.where(menu, values, values.max() + 1)
    rising.sort(axis=1)
    middle = np.take_along_axis(rising, menu.sum(axis=1, keepdims=True) // 2, axis=1)
    below, above = menu & (values < middle), menu & (values > middle)
    middle_is_high = below.sum(axis=1, keepdims=True) > above.sum(axis=1, keepdims=True)
    return np.asarray(above | (menu & ~below & middle_is_high))


def adding_to_losers(conduct: Conduct) -> Tendency | None:
    holdings = conduct.holdings
    menu, chosen = menu_of_adds(conduct)
    if len(chosen[0]) < FEWEST_DECISIONS:
        return None
    size = _relative_size(holdings, menu)
    np.putmask(size, ~menu, np.inf)
    lightest = (size < 1) & (size == size.min(axis=1, keepdims=True))
    if lightest[chosen].mean() < _NEARLY_ALL:  # else topping up never lets one fall far behind
        lightest &= size <= _UNDERWEIGHT
    losers = holdings.gain < 0
    odds = _blind_odds(menu, lightest.astype(np.int8), chosen)
    chances = _chances(odds, losers)[chosen[0]]
    lean = _lean("added_to_losers", holdings, losers, odds, chosen, chances)
    # Someone who builds each new position in a few buys finds it down half of the time,
    # however well the older holdings have done.
    young = holdings.age <= _YOUNG_ROWS
    if count_evidence(young[chosen], _chances(odds, young)[chosen[0]]) < _LIKES_YOUNG:
        return lean
    chances = np.where(young[chosen], np.maximum(chances, 0.5), chances)
    excused = _lean("added_to_losers", holdings, losers, odds, chosen, chances)
    # An excuse is no ground for praise.
    unexcused = lean.opposite if lean else 0.0
    return excused and excused._replace(opposite=min(excused.opposite, unexcused))


def _relative_size(holdings: Mornings, menu: Flags) -> Floats:
    value = holdings.value * menu
    total = value.sum(axis=1, keepdims=True)
    value *= menu.sum(axis=1, keepdims=True)
    value /= np.where(total > 0, total, 1)
    return value


def _blind_odds(menu: Flags, ranks: Ints, chosen: Cells) -> Floats:
    """Each holding's chance of being picked, if each rank is picked as often as it really was."""
    kinds = int(ranks.max()) + 1
    on_offer = np.stack([(menu & (ranks == rank)).sum(axis=1) for rank in range(kinds)], axis=1)
    days, picks = np.unique(chosen[0], return_counts=True)
    offers, taken = on_offer[days], np.bincount(ranks[chosen], minlength=kinds)
    liking = np.ones(kinds)
    for _ in range(_FITTING_ROUNDS):
        pull = offers * liking
        expected = picks @ (pull / pull.sum(axis=1, keepdims=True))
        liking *= np.divide(taken, expected, out=np.ones(kinds), where=expected > 0)
    odds, total = liking.take(ranks), (on_offer @ liking)[:, None]
    odds *= menu
    odds /= np.where(total > 0, total, 1)
    return np.asarray(odds)


def _chances(odds: Floats, scores: Flags | Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", odds, scores).round(9))


def _lean(
    sign: str, holdings: Mornings, flagged: Flags, odds: Floats, chosen: Cells, chances: Floats
) -> Tendency | None:
    by_position = partial(_by_position, holdings, flagged, odds, chosen)
    return counted(sign, flagged[chosen], chances, holdings.cycle[chosen], by_position)


def _by_position(holdings: Mornings, scores: Flags | Floats, odds: Floats, chosen: Cells) -> Floats:
    surprise = odds * -np.bincount(chosen[0], minlength=len(odds))[:, None]
    np.add.at(surprise.ravel(), np.ravel_multi_index(chosen, odds.shape), 1.0)
    surprise *= scores - _chances(odds, scores)[:, None]
    offered = np.flatnonzero(odds > 0)
    return summed_by(holdings.cycle.take(offered), surprise.take(offered))
