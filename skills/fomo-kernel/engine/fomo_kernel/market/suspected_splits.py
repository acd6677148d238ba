"""Without prices, a split shows only in the fills: the price steps down and the shares up."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import log

from fomo_kernel.market.splits import USUAL_RATIOS
from fomo_kernel.model.book import Book, Origin, Step
from fomo_kernel.model.market import PriceSeries

_LOWEST_AFTER_A_SPLIT = 5.0  # nobody splits a share down to less, or joins dearer ones
_SUDDEN_DAYS, _QUICK_DAYS = 45, 400


@dataclass(frozen=True)
class Suspicion:
    symbol: str
    day: date  # of the first fill after it
    likely: bool  # if not, the fills are taken as they stand


def suspect_splits(book: Book, series: Mapping[str, PriceSeries]) -> list[Suspicion]:
    return [
        Suspicion(step.symbol, step.day, likely)
        for before, step, sold in _jumps(book, series)
        if (likely := _is_likely(before, step, sold)) or _is_possible(before, step)
    ]


def _jumps(book: Book, series: Mapping[str, PriceSeries]) -> Iterator[tuple[Step, Step, float]]:
    """Neighbouring steps far apart in price, with the multiple of the holding that was sold."""
    beyond: dict[tuple[str, date], float] = defaultdict(float)
    explained = {move.symbol for move in book.uncosted}
    for sale in book.unknown_sales:
        if sale.trade.symbol not in explained:
            beyond[sale.trade.symbol, sale.trade.day] += float(sale.quantity * sale.trade.price)
    for cycle in book.cycles:
        priced_until = series[cycle.symbol].quoted[1] if cycle.symbol in series else 0
        if cycle.short or cycle.steps[-1].day.toordinal() <= priced_until:
            continue
        traded = (s for s in cycle.steps if s.origin is not Origin.TRANSFER and s.price > 0)
        for before, step in pairwise(traded):
            is_jump = not 0.25 < before.price / step.price < 1.4 and before.day < step.day
            if is_jump and step.day.toordinal() > priced_until:
                extra = beyond.get((step.symbol, step.day), 0.0) / step.price
                yield before, step, 0.0 if step.grows else (extra - step.shares) / step.held_before


def _is_likely(before: Step, step: Step, sold: float) -> bool:
    fall, days = before.price / step.price, (step.day - before.day).days
    if fall < 1:
        is_cheap = before.price < _LOWEST_AFTER_A_SPLIT
        return is_cheap and _sold_it_all(1 / fall, 1 / sold if sold else 0.0)
    if sold > 1.001:
        return _sold_it_all(fall, sold) or (fall >= 2.5 and sold <= 1.6 * fall)
    if step.price < _LOWEST_AFTER_A_SPLIT or not _is_usual(fall, 0.15):
        return False
    # Selling exactly what was bought is what a real loss looks like, unless it came overnight.
    if days <= _SUDDEN_DAYS:
        return fall >= 3.7
    return fall >= 8.5 and days <= _QUICK_DAYS and sold < 0.999


def _sold_it_all(fall: float, sold: float) -> bool:
    """The sale is the whole holding after a usual split, at about that split's price."""
    return sold > 1 and _is_usual(sold, 0.001) and 0.5 <= fall / sold <= 2


def _is_usual(ratio: float, within: float) -> bool:
    return any(abs(log(ratio / usual)) <= within for usual in USUAL_RATIOS)


def _is_possible(before: Step, step: Step) -> bool:
    return before.price / step.price >= 3.7 and step.price >= _LOWEST_AFTER_A_SPLIT
