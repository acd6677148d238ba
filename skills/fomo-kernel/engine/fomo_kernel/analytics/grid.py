"""Prices, rates and benchmarks on one calendar, so that a day is a row number."""

from __future__ import annotations

from datetime import date

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.step_figures import figures_of
from fomo_kernel.model.book import Book, Mark, Origin, Step
from fomo_kernel.model.events import Conversion, Split
from fomo_kernel.model.market import LONG_WEEKEND, Floats, Ints, MarketData, PriceSeries

WARM_UP_DAYS = 420
_LIKE_A_SPLIT = 1.2

_Marks = list[tuple[str, Mark]]


def carried(days: Ints, known_days: Ints, values: Floats) -> Floats:
    """The latest value known on each day; NaN before the first. A table has a column a day."""
    latest = np.searchsorted(known_days, days, side="right") - 1
    return np.where(latest >= 0, values.take(latest, axis=-1), np.nan)


class Grid(Struct, frozen=True):
    """Rows are the days with a bar or a step, from a warm-up before the first to the as-of date.

    Every array has one value a row. A holiday carries the last value forward.
    """

    days: Ints  # `date.toordinal()`
    rows: dict[int, int]
    # By symbol, in its own currency. Without a series: the latest price in the statements.
    close: dict[str, Floats]
    total: dict[str, Floats]  # with dividends, for every series, benchmarks and funds included
    rate: dict[str, Floats]  # by currency, into the currency of totals; absent if unknown
    index: dict[str, Floats]  # by symbol: its benchmark's total return in the currency of totals

    def row(self, day: date) -> int:
        """The last row on or before the day; the first row for a day before them all."""
        found = self.rows.get(day.toordinal())
        if found is None:
            return max(0, int(np.searchsorted(self.days, day.toordinal(), side="right")) - 1)
        return found

    def rate_on(self, currency: str, day: date) -> float:
        """Into the currency of totals; NaN if unknown."""
        rate = self.rate.get(currency)
        return np.nan if rate is None else rate.item(self.row(day))

    def day(self, row: int) -> date:
        return date.fromordinal(int(self.days[row]))


def build_grid(book: Book, market: MarketData) -> Grid:
    marks = _unpriced_marks(book, market)
    days = _calendar(book, market, marks)

    def aligned(series: PriceSeries, values: Floats) -> Floats:
        return carried(days, series.days, values)

    rate = {market.currency: np.ones(len(days))}
    for currency, series in market.rates.items():
        rate[currency] = np.nan_to_num(aligned(series, series.close), nan=series.close[0])
    close, total = _statement_prices(book, market, marks, days), {}
    for symbol, series in market.series.items():
        close[symbol], total[symbol] = aligned(series, np.stack((series.close, series.total)))
    benchmarks = {
        name: total[name] * rate[market.series[name].currency]
        for name in set(market.benchmarks.values())
        if name in market.series and market.series[name].currency in rate
    }
    index = {s: benchmarks[name] for s, name in market.benchmarks.items() if name in benchmarks}
    # Once the prices of something sold have ended, it neither gains nor loses against its index.
    for symbol in index.keys() & market.series.keys() - book.holdings.keys():
        series = market.series[symbol]
        if days[-1] - series.days[-1] > LONG_WEEKEND and series.currency in rate:
            end = max(0, int(np.searchsorted(days, series.days[-1], side="right")) - 1)
            level = (index[symbol] / rate[series.currency])[end:]
            for prices in (close[symbol], total[symbol]):
                prices[end:] *= np.nan_to_num(level / level[0], nan=1.0)
    # What is set against an index that has no dividends is measured without its own, everywhere.
    total |= {
        symbol: close[symbol]
        for symbol in index
        if symbol in total and not market.series[market.benchmarks[symbol]].dividends
    }
    rows = {day: row for row, day in enumerate(days.tolist())}
    return Grid(days, rows, close, total, rate, index)


def _calendar(book: Book, market: MarketData, marks: _Marks) -> Ints:
    uncosted = np.array([move.day.toordinal() for move in book.uncosted], dtype=np.int64)
    moved = np.concatenate((figures_of(book).days, figures_of(book.contracts).days, uncosted))
    own = moved if len(moved) else np.array([book.as_of.toordinal()])
    first, last = int(own.min()) - WARM_UP_DAYS, book.as_of.toordinal()
    latest_mark = np.array(sorted(mark.day.toordinal() for _, mark in marks)[-1:], dtype=np.int64)
    seen = np.zeros(last - first + 1, dtype=bool)
    quoted = market.series or market.rates  # with no prices, only a rate moves a value
    for days in (own, latest_mark, *(series.days for series in quoted.values())):
        seen[days[(days >= first) & (days <= last)] - first] = True
    return np.flatnonzero(seen).astype(np.int64) + first


def _unpriced_marks(book: Book, market: MarketData) -> _Marks:
    marks = (*book.marks.items(), *trusted_closing_marks(book))
    return [each for each in marks if each[0] not in market.series]


def trusted_closing_marks(book: Book) -> _Marks:
    return [each for each in book.closing_marks if not _may_follow_a_split(book, *each)]


def _may_follow_a_split(book: Book, symbol: str, mark: Mark) -> bool:
    """The count changed unseen, and the price went the other way: it may be in other units."""
    for each in book.recounts:
        if each.opening.symbol == symbol and (day := each.opening.day) <= mark.day:
            known = (*book.closing_marks, *book.marks.items())
            before = [m for name, m in known if name == symbol and m.day < day] or [mark]
            last = max(before, key=lambda m: m.day)
            ratios = float(each.opening.quantity / each.booked), last.price / mark.price
            if min(ratios) > _LIKE_A_SPLIT or max(ratios) < 1 / _LIKE_A_SPLIT:
                return True
    return False


def _statement_prices(
    book: Book, market: MarketData, marks: _Marks, days: Ints
) -> dict[str, Floats]:
    prices: dict[str, dict[int, float]] = {s: {} for s in book.currencies if s not in market.series}
    for step in book.steps if prices else ():
        known = prices.get(step.symbol)
        if known is not None and _shows_a_price(step, is_first=not known):
            known[step.day.toordinal()] = step.price
    for symbol, mark in marks:
        if symbol in prices:
            prices[symbol][mark.day.toordinal()] = mark.price
    closes = {}
    for symbol, by_day in prices.items():
        known_days, values = zip(*sorted(by_day.items() or [(0, np.nan)]), strict=True)
        closes[symbol] = carried(days, np.array(known_days), np.array(values))
    return closes


def _shows_a_price(step: Step, is_first: bool) -> bool:
    """Shares that leave, or that a split or merger brings, move at what they once cost."""
    if step.origin is not Origin.TRANSFER:
        return True
    return step.grows and (is_first or not isinstance(step.events[0], Split | Conversion))
