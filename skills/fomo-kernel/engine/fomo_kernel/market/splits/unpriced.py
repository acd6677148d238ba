"""Without prices, a split shows only in the rows: as a step in price and shares."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.market.splits.listed import split_event
from fomo_kernel.market.splits.witness import steps_at_market
from fomo_kernel.model.book import Book, Step
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Split
from fomo_kernel.model.market import PriceSeries
from fomo_kernel.model.split_ratios import USUAL_RATIOS, common_ratio, steps_like

_LOWEST_AFTER_A_SPLIT = 5.0  # nobody splits a share down to less, or joins dearer ones
# A fall is the price before over the price after.
_ORDINARY = (0.25, 1.4)
_TRADED_MULTIPLE = 3.01
_TELLING_FALL = 2.5  # together with a sale of more than was held
_STEEP_FALL, _SUDDEN_DAYS = 3.7, 45
_STEEPEST_FALL, _QUICK_DAYS = 8.5, 400
_ISSUER_SIGNS = 8  # of an ISIN


class Suspicion(Struct, frozen=True):
    symbol: str
    day: date  # of the first fill after it
    likely: bool  # if not, the fills are taken as they stand
    joins: bool  # a reverse split


def needed_splits(book: Book, series: Mapping[str, PriceSeries]) -> list[Split]:
    """Those that a closing holding needs, where no prices are there to say."""
    # Each is filed under the first step after it, since several accounts or exports may show it.
    found = dict(_within_an_export(book, series))
    for step, split in reversed(_between_exports(book, series)):  # the earliest has the last word
        if not _may_be_a_trade(split):
            found[step] = split
    return list(found.values())


def _between_exports(book: Book, series: Mapping[str, PriceSeries]) -> list[tuple[int, Split]]:
    """The count has changed by a usual ratio, and so has the price on either side."""
    recounts = [recount for recount in book.recounts if recount.opening.symbol not in series]
    steps = steps_at_market(book) if recounts else {}
    found = []
    for recount in recounts:
        symbol, day = recount.opening.symbol, recount.opening.day
        ratio = Fraction(recount.opening.quantity) / Fraction(recount.booked)
        own = steps.get(symbol, []) if ratio in USUAL_RATIOS else []
        if not (earlier := [step for step in own if step.day < day]):
            continue
        later = [(step.number, step.price) for step in own[len(earlier) :]]
        marks = [mark for name, mark in book.closing_marks if name == symbol]
        later += [(~earlier[-1].number, mark.price) for mark in marks if mark.day >= day]
        before = [earlier[-1].price, *(m.price for m in marks if earlier[-1].day <= m.day < day)]
        if later and steps_like(float(ratio), before[-1], later[0][1]):
            found.append((later[0][0], split_event(symbol, day, float(ratio))))
    return found


def _may_be_a_trade(split: Split) -> bool:
    """People also sell half of what has doubled, perhaps in an export that is missing."""
    return 1 / _TRADED_MULTIPLE <= float(split.ratio or 1) <= _TRADED_MULTIPLE


def _within_an_export(book: Book, series: Mapping[str, PriceSeries]) -> Iterator[tuple[int, Split]]:
    """Each is dated by the first fill at the new price, which may be another account's."""
    needing = [
        fill
        for fill in book.trades
        if fill.split_ratio and fill.symbol not in series
        if book.split_since(fill.symbol, fill.day) == 1
    ]
    steps = steps_at_market(book) if needing else {}
    for fill in needing:
        ratio = float(fill.split_ratio or 1)
        for before, step in pairwise(steps.get(fill.symbol, ())):
            is_later = step.day > max(fill.day, before.day)
            if is_later and steps_like(ratio, before.price, step.price):
                yield step.number, split_event(fill.symbol, step.day, ratio)
                break


def suspect_splits(book: Book, series: Mapping[str, PriceSeries]) -> list[Suspicion]:
    """Among the fills that no market price covers. A coin never splits."""
    if all(symbol in series and not series[symbol].fills_after for symbol in book.currencies):
        return []
    recounted = {
        split.symbol: Suspicion(split.symbol, split.day, True, (split.ratio or 1) < 1)
        for _, split in reversed(_between_exports(book, series))
    }
    return [*recounted.values()] + [
        Suspicion(step.symbol, step.day, likely, step.price > before.price)
        for before, step, sold in _jumps(book, series)
        if book.asset(step.symbol) is Asset.STOCK and step.symbol not in recounted
        if (likely := _is_likely(before, step, sold) or _is_reissued(book, before, step))
        or (_is_possible(before, step) and not _has_split_between(book, before, step))
    ]


def _is_reissued(book: Book, before: Step, step: Step) -> bool:
    """In India a split, and in America a reverse split, gives the stock a new ISIN."""
    old, new = (getattr(each.events[0], "isin", "") for each in (before, step))
    is_new = old != new and old[:_ISSUER_SIGNS] == new[:_ISSUER_SIGNS]
    if step.price < before.price:
        fits = old.startswith("IN")
    else:
        fits = old.startswith(("US", "CA")) and _may_be_joined(before, step)
    return is_new and fits and not _has_split_between(book, before, step)


def _has_split_between(book: Book, before: Step, step: Step) -> bool:
    return any(before.day < day <= step.day for day, _ in book.splits.get(step.symbol, ()))


def _jumps(book: Book, series: Mapping[str, PriceSeries]) -> Iterator[tuple[Step, Step, float]]:
    """Neighbouring steps far apart in price, with the multiple of the holding that was sold."""
    beyond: dict[tuple[str, date], float] = defaultdict(float)
    explained = {move.symbol for move in book.uncosted}
    for sale in book.unknown_sales:
        if sale.trade.symbol not in explained:
            beyond[sale.trade.symbol, sale.trade.day] += float(sale.quantity * sale.trade.price)
    for symbol, steps in steps_at_market(book).items():
        priced_until = date.fromordinal(series[symbol].quoted[1]) if symbol in series else date.min
        for before, step in pairwise(steps if steps[-1].day > priced_until else ()):
            if before.day < priced_until < step.day:  # the last close is the better witness
                close = series[symbol].close[series[symbol].real_bars].item(-1)
                before = replace(before, day=priced_until, price=close)
            is_held = before.cycle == step.cycle and step.held_before > 0
            is_jump = not _ORDINARY[0] < before.price / step.price < _ORDINARY[1]
            if is_jump and is_held and step.day > max(before.day, priced_until):
                extra = beyond.get((symbol, step.day), 0.0) / step.price
                sold = 0.0 if step.grows else (extra - step.shares) / step.held_before
                yield before, step, _sold_in_the_end(book, before, step, beyond) or sold


def _sold_in_the_end(
    book: Book, before: Step, step: Step, beyond: Mapping[tuple[str, date], float]
) -> float | None:
    """The multiple of the holding that a later sale shows, if it is just that of the prices."""
    last = book.cycles[step.cycle].steps[-1]
    if last is step or last.held_after or not last.price:
        return None
    ratio = 1 + beyond.get((last.symbol, last.day), 0.0) / last.price / step.held_before
    fits = _is_usual(ratio, 0.001) and steps_like(ratio, before.price, step.price)
    return ratio if fits else None


def _is_likely(before: Step, step: Step, sold: float) -> bool:
    fall, days = before.price / step.price, (step.day - before.day).days
    if fall < 1:
        is_cheap = before.price < _LOWEST_AFTER_A_SPLIT
        if is_cheap and _sold_it_all(1 / fall, 1 / sold if sold else 0.0):
            return True
        return 1 / fall >= _STEEPEST_FALL and days <= _QUICK_DAYS and _may_be_joined(before, step)
    if sold > 1.001:
        return _sold_it_all(fall, sold) or (fall >= _TELLING_FALL and sold <= 1.6 * fall)
    if step.price < _LOWEST_AFTER_A_SPLIT or not _is_usual(fall, 0.15):
        return False
    # Selling exactly what was bought is what a real loss looks like, unless it came overnight.
    # Nobody would name the old count after a split, if it ends in a fraction.
    if days <= _SUDDEN_DAYS:
        return fall >= _STEEP_FALL and not (sold == 1 and round(step.shares, 6) % 1)
    return fall >= _STEEPEST_FALL and days <= _QUICK_DAYS and sold < 0.999


def _sold_it_all(fall: float, sold: float) -> bool:
    """The sale is the whole holding after a usual split, at about that split's price."""
    return sold > 1 and _is_usual(sold, 0.001) and 0.5 <= fall / sold <= 2


def _is_usual(ratio: float, within: float) -> bool:
    return ratio > 1 and common_ratio(ratio, within) is not None


def _is_possible(before: Step, step: Step) -> bool:
    if step.price >= _STEEP_FALL * before.price:
        return _may_be_joined(before, step)
    return before.price / step.price >= _STEEP_FALL and step.price >= _LOWEST_AFTER_A_SPLIT


def _may_be_joined(before: Step, step: Step) -> bool:
    """A cheap stock has leapt, and the trade is the size of a holding that shrank as much."""
    joined = step.held_before * before.price / step.price
    return before.price < _LOWEST_AFTER_A_SPLIT and abs(step.shares) <= 2 * joined
