"""Each holding's own series: in its currency and as-of units, and agreeing with its fills."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from math import isclose, log, prod

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.grid import trusted_closing_marks
from fomo_kernel.analytics.step_figures import figures_of
from fomo_kernel.book.fold import fold_shares
from fomo_kernel.market.feeds.quotes import Quotes, only, scaled
from fomo_kernel.market.rates import Rates
from fomo_kernel.market.splits.fitting import TOLERANCE, Clues, Fit, distance, fit
from fomo_kernel.market.splits.handouts import distributed_splits, unclear_handouts
from fomo_kernel.market.splits.listed import Restated, restate, split_event
from fomo_kernel.market.splits.unpriced import Suspicion, needed_splits, suspect_splits
from fomo_kernel.market.splits.witness import Witness, fills_by_symbol, padded
from fomo_kernel.model.book import Book, Step
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.currencies import HUNDREDTHS, whole_unit
from fomo_kernel.model.events import Event, Split, Trade, Transfer, events_of
from fomo_kernel.model.exchanges import exchange_of
from fomo_kernel.model.market import STALE_DAYS, PriceSeries
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.model.split_ratios import SAME_SPLIT_DAYS

_WRONG_UNIT = log(20)  # between a stated cost and the market, which may differ a great deal


class Matched(Struct):
    book: Book
    series: dict[str, PriceSeries] = {}
    misfits: list[str] = []
    cliffs: dict[str, date] = {}  # of misfits whose fills do agree
    strays: list[int] = []  # step numbers
    unchecked: list[Step] = []  # far from the last close, and later than it
    rescaled: list[str] = []
    unconverted: list[str] = []  # listed in another currency, with no rate to try that by
    splits: list[Split] = []
    inferred: list[Split] = []
    distributed: list[Split] = []
    spin_offs: dict[str, date] = {}  # while the parent was held
    suspicions: list[Suspicion] = []


def match(
    events: Sequence[Event],
    book: Book,
    quotes: Mapping[str, Quotes],
    rates: Rates,
    known: Sequence[Split],
) -> Matched:
    """`book` is the fold of the shares' events. It is folded again only if a split turns up."""
    return _Matcher(events, book, quotes, rates).run(known)


class _Matcher:
    def __init__(
        self, events: Sequence[Event], book: Book, quotes: Mapping[str, Quotes], rates: Rates
    ) -> None:
        self.events, self.book, self.quotes, self.rates = events, book, quotes, rates
        self.stated: dict[str, list[Split]] = defaultdict(list)
        for split in events_of(Split, events):
            self.stated[split.symbol].append(split)
        self.uncosted = {(move.symbol, move.day) for move in book.uncosted}
        self.restated = dict(self._restated())
        self.known: list[Split] = []  # from memory or a distribution, and not in the feed's list
        self.splits: list[Split] = []
        self.fills: dict[str, Witness] = {}

    def run(self, remembered: Sequence[Split]) -> Matched:
        first_days = first_days_of(self.book)
        for older in events_of(Transfer, self.events):
            if older.counted_earlier and older.symbol in first_days:
                first_days[older.symbol] = min(older.counted_earlier, first_days[older.symbol])
        listed = [
            split
            for symbol, restated in self.restated.items()
            for split in restated.splits
            if split.day > first_days.get(symbol, split.day) or self.stated[symbol]
        ]
        distributed = distributed_splits(self.events, self.book)
        for split in (*remembered, *distributed):
            is_relevant = split.symbol in first_days and split.day <= self.book.as_of
            if is_relevant and not self._is_listed(split) and not _near(split, self.known):
                self.known.append(split)
        fits = self._fit_with(listed + self.known)
        inferred = self._inferred(fits)
        if any(result.missed_splits for result in fits.values()):
            fits = self._fit_with(listed + self.known + inferred)
        # A series that does not fit may be another company's, so its splits are not used either.
        earlier = [*remembered, *distributed]
        kept = [
            split
            for split in self.splits
            if split.symbol not in fits or fits[split.symbol].is_settled or _near(split, earlier)
        ]
        matched = self._gathered(fits if kept == self.splits else self._fit_with(kept))
        matched.splits = sorted(kept, key=lambda split: (split.day, split.symbol))
        matched.inferred = [split for split in inferred if split in kept]
        matched.distributed = [split for split in distributed if split in self.known]
        # These stay out of `matched.splits`, and so of memory: prices would give the true day.
        if needed := needed_splits(self.book, matched.series):
            matched.inferred += needed
            self.splits = self.splits + needed
            self._fold_again(matched, self.splits)
        matched.suspicions = suspect_splits(matched.book, matched.series)
        handouts = unclear_handouts(self.events, matched.book)
        matched.suspicions += [each for each in handouts if each.symbol not in matched.series]
        if any(suspicion.likely for suspicion in matched.suspicions):
            self._forget_costs(matched)
        return matched

    def _inferred(self, fits: Mapping[str, Fit]) -> list[Split]:
        """One that undoes a known split, as after a corrected fill, takes that split away."""
        inferred = []
        for symbol, result in fits.items():
            for day, ratio in result.missed_splits.items():
                split = split_event(symbol, day, ratio)
                if undone := next((old for old in self.known if _undoes(split, old)), None):
                    self.known.remove(undone)
                else:
                    inferred.append(split)
        return inferred

    def _restated(self) -> Iterator[tuple[str, Restated]]:
        trades: dict[str, list[Trade]] = {s: [] for s, q in self.quotes.items() if q.splits}
        for trade in self.book.trades if trades else ():
            if trade.symbol in trades:
                trades[trade.symbol].append(trade)
        for symbol, quotes in self.quotes.items():
            own = trades.get(symbol, ())
            if restated := restate(symbol, quotes, self.book.as_of, own, self.stated[symbol]):
                yield symbol, restated

    def _is_listed(self, split: Split) -> bool:
        days = self.quotes[split.symbol].splits if split.symbol in self.restated else ()
        return any(abs(day - split.day.toordinal()) <= SAME_SPLIT_DAYS for day in days)

    def _fit_with(self, splits: list[Split]) -> dict[str, Fit]:
        if splits != self.splits:
            self.book, self.splits = fold_shares(self.events, self.book.as_of, splits), splits
        self.fills = fills_by_symbol(self.book) if self.restated else {}
        return {symbol: self._fit(symbol) for symbol in self.restated}

    def _fit(self, symbol: str) -> Fit:
        bars = self._in_own_currency(symbol)
        if bars is None or self._is_reused_ticker(symbol):
            return Fit(self.restated[symbol].bars, fits=False)
        fills = self.fills[symbol]
        known = [split for split in self.known if split.symbol == symbol]
        # Prices that end before a known split may or may not have been adjusted for it.
        if later := [float(s.ratio or 1) for s in known if s.day.toordinal() > bars.days[-1]]:
            readings = scaled(bars, 1 / prod(later)), bars
            bars = min(readings, key=lambda reading: distance(reading, fills) or 0.0)
        # The fold makes the cost unknown at a split whose ratio it cannot tell.
        unclear = [s.day for s in self.stated[symbol] if (symbol, s.day) in self.uncosted]
        clues = Clues(
            may_split=self.book.asset(symbol) is Asset.STOCK,
            likely_days=[*unclear, *self.quotes[symbol].cliffs, *(split.day for split in known)],
            may_rescale=self._may_lack_a_split(symbol),
        )
        return fit(bars, fills, clues)

    def _may_lack_a_split(self, symbol: str) -> bool:
        """Where a feed lists splits, a listing in another currency, or one that misses the fills
        although a split was applied, is more likely another company's."""
        quotes, currency = self.quotes[symbol], self.book.currencies[symbol]
        if not quotes.lists_splits:
            return True
        unit = quotes.bars.currency or exchange_of(quotes.listing, currency).unit
        first = self.fills[symbol].days.min(initial=date.max.toordinal())
        has_split = symbol in self.book.splits or any(day > first for day in quotes.splits)
        return whole_unit(unit) == currency and not has_split

    def _is_reused_ticker(self, symbol: str) -> bool:
        """It was listed only after the last fill, so the ticker has passed to another company."""
        quotes, days = self.quotes[symbol], self.fills[symbol].days
        if quotes.asked_from is None or not len(days):
            return False
        return quotes.asked_from <= days.item(-1) < quotes.bars.days.item(0) - STALE_DAYS

    def _in_own_currency(self, symbol: str) -> PriceSeries | None:
        """A price file does not say what it is quoted in, so the fills have to."""
        bars, currency = self.restated[symbol].bars, self.book.currencies[symbol]
        exchange = exchange_of(self.quotes[symbol].listing, currency)
        units = [bars.currency]
        if not bars.currency:
            units = [exchange.unit, currency, exchange.currency]
            units += [small for small, whole in HUNDREDTHS.items() if whole == currency]
        if set(units) == {currency}:
            return replace(bars, currency=currency)
        readings = []
        for unit in dict.fromkeys(units):
            if reading := self.rates.converted(bars, unit, currency):
                if self._is_plausible(symbol, reading):
                    return reading
                readings.append(reading)
        return min(readings, key=lambda r: distance(r, self.fills[symbol]) or 0.0, default=None)

    def _may_be_in_another_currency(self, symbol: str) -> bool:
        """Dollars and euros are near enough for fills in one to fit prices in the other."""
        quotes, currency = self.quotes[symbol], self.book.currencies[symbol]
        usual = exchange_of(quotes.listing, currency).currency
        return not (
            quotes.bars.currency or usual == currency or self.rates.between(usual, currency)
        )

    def _is_plausible(self, symbol: str, bars: PriceSeries) -> bool:
        if (apart := distance(bars, self.fills[symbol])) is not None:
            return apart <= TOLERANCE
        mark = self.book.marks.get(symbol)
        return mark is None or abs(log(mark.price / bars.close[-1])) < _WRONG_UNIT

    def _gathered(self, fits: Mapping[str, Fit]) -> Matched:
        matched, first_days = Matched(self.book), first_days_of(self.book)
        traded_on = (
            {step.day.toordinal() for step in self.book.steps} if self.book.assets else set()
        )
        closing = defaultdict(list)
        for symbol, mark in trusted_closing_marks(self.book):
            closing[symbol].append(mark)
        for symbol, result in fits.items():
            if not result.is_settled:
                matched.misfits.append(symbol)
                if not result.fits:
                    matched.strays += result.strays
                if result.cliff:
                    matched.cliffs[symbol] = result.cliff
                continue
            bars = result.bars
            if self.book.asset(symbol) is Asset.CRYPTO:
                bars = _on_trading_days(bars, traded_on)
            since = first_days.get(symbol, self.book.as_of).toordinal()
            matched.series[symbol] = padded(bars, self.fills[symbol], closing[symbol], since)
            matched.strays += result.strays
            matched.unchecked += (self.book.steps[number] for number in result.unchecked)
            if result.rescaled_by != 1:
                matched.rescaled.append(symbol)
            if self._may_be_in_another_currency(symbol):
                matched.unconverted.append(symbol)
        spin_offs = {s: days for s in fits if (days := self.restated[s].spin_offs)}
        for cycle in self.book.cycles if spin_offs else ():
            for day in spin_offs.get(cycle.symbol, ()):
                if cycle.opened < day <= (cycle.closed or day):
                    matched.spin_offs[cycle.symbol] = day
        return matched

    def _forget_costs(self, matched: Matched) -> None:
        """A split with no ratio makes the fold treat the cost of what was held as unknown."""
        likely = [suspicion for suspicion in matched.suspicions if suspicion.likely]
        splits = [Split(day=s.day, source=NO_SOURCE, symbol=s.symbol) for s in likely]
        steps, symbols = matched.book.steps, {split.symbol for split in splits}
        matched.strays = [n for n in matched.strays if steps[n].symbol not in symbols]
        self._fold_again(matched, self.splits + splits)
        for suspicion in likely:
            if matched.series.pop(suspicion.symbol, None):
                matched.misfits.append(suspicion.symbol)

    def _fold_again(self, matched: Matched, splits: list[Split]) -> None:
        steps = matched.book.steps
        strays = {(steps[number].symbol, steps[number].day) for number in matched.strays}
        matched.book = fold_shares(self.events, self.book.as_of, splits)
        matched.strays = [s.number for s in matched.book.steps if (s.symbol, s.day) in strays]


def _near(split: Split, others: Sequence[Split]) -> bool:
    return any(
        other.symbol == split.symbol and abs((other.day - split.day).days) <= SAME_SPLIT_DAYS
        for other in others
    )


def _undoes(new: Split, old: Split) -> bool:
    product = float((new.ratio or 0) * (old.ratio or 0))
    return (new.symbol, new.day) == (old.symbol, old.day) and isclose(product, 1, rel_tol=1e-3)


def _on_trading_days(bars: PriceSeries, traded_on: set[int]) -> PriceSeries:
    """Returns and horizons count weekdays, so a coin keeps only the weekend bars it needs."""
    needed = [bars.days.item(-1), *traded_on]
    return only(bars, ((bars.days - 1) % 7 < 5) | np.isin(bars.days, needed)) or bars


def first_days_of(book: Book) -> dict[str, date]:
    """When each symbol was first held."""
    steps = figures_of(book).by_symbol
    first = {symbol: book.steps[own[0]].day for symbol, own in steps.items() if len(own)}
    for move in book.uncosted:
        first[move.symbol] = min(move.day, first.get(move.symbol, move.day))
    return first
