"""What holdings are measured against: benchmarks, sector funds and the yield of cash."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.market.feeds.quotes import CASH_YIELD, Feed, Quotes, in_whole_units
from fomo_kernel.market.instruments.maps import sector_fund
from fomo_kernel.market.matching import first_days_of
from fomo_kernel.market.rates import Rates
from fomo_kernel.market.splits.listed import restate
from fomo_kernel.model.book import Book
from fomo_kernel.model.exchanges import US, Exchange, exchange_of
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.market import PriceSeries
from fomo_kernel.model.message import Message, message, some_of

DEMO_INDEX = "DEMO-INDEX"
_REGION_FUNDS = {"world": ("VT", "ACWI"), "us": US.benchmarks}


class References:
    """Whatever it picks joins `series`, which begins as the holdings' own."""

    def __init__(
        self, feed: Feed, book: Book, own: Mapping[str, PriceSeries], rates: Rates, currency: str
    ) -> None:
        self._feed, self._book, self._own = feed, book, own
        self._rates, self._currency = rates, currency
        self._bars: dict[str, PriceSeries | None] = {}
        self.series = dict(own)
        self.is_demo = feed.is_local and self._read(DEMO_INDEX) is not None

    def prices(self, symbol: str) -> bool:
        return symbol in self._own

    def cash_yield(self) -> PriceSeries | None:
        return self._read(CASH_YIELD) if self._currency == "USD" and self._own else None

    def pick(self, names: Sequence[str], needed_from: int = 0) -> str | None:
        """The key in `series` of the first that reaches back far enough, else of the longest."""
        found: dict[str, PriceSeries] = {}
        for name in names:
            bars = self._read(name)
            if bars and self._converts(bars.currency):
                found[name] = bars
                if bars.days[0] <= needed_from:
                    break
        if not found:
            return None
        name = min(found, key=lambda name: found[name].days.item(0))
        # A holding whose fills did not fit stays unpriced, even if it is also the benchmark.
        key = f"^{name}" if name in self._book.currencies and name not in self._own else name
        self.series.setdefault(key, found[name])
        return key

    def match_dividends(self, symbol: str, benchmark: str) -> None:
        """A holding whose prices have no dividends is set against a benchmark with none."""
        if self.prices(symbol) and not self._own[symbol].dividends:
            bars = self.series[benchmark]
            self.series[benchmark] = replace(bars, total=bars.close, dividends=False)

    def _converts(self, currency: str) -> bool:
        return currency == self._currency or bool(self._rates.between(currency, self._currency))

    def _read(self, name: str) -> PriceSeries | None:
        if name not in self._bars:
            quotes = self._feed.quotes([name]).get(name)
            self._bars[name] = untraded_series(quotes, self._book.as_of) if quotes else None
        return self._bars[name]


def untraded_series(quotes: Quotes, as_of: date) -> PriceSeries | None:
    """For a symbol that has no fills to check against: in its usual currency and as-of units."""
    restated = restate(quotes.listing, quotes, as_of, (), ())
    return in_whole_units(restated.bars, quotes.listing) if restated else None


class Listed(Struct, frozen=True):
    exchange: Exchange
    instrument: Instrument
    usual_sector: str  # without the user's maps, whose labels need not have a fund
    region: str | None  # of an index fund that holds the world or America
    is_coin: bool

    @property
    def indexes(self) -> tuple[str, ...]:
        """Best first. Empty if its market has none."""
        return (
            () if self.is_coin else _REGION_FUNDS.get(self.region or "", self.exchange.benchmarks)
        )


class Benchmarks(Struct, frozen=True):
    by_symbol: dict[str, str]
    closes_differ: bool
    notes: tuple[Message, ...]


def reference_symbols(
    listed: Collection[Listed], chosen: str | None
) -> tuple[list[str], list[str]]:
    """The benchmarks, and the sector funds."""
    benchmarks = [chosen or (entry.indexes or US.benchmarks)[0] for entry in listed]
    funds = [sector_fund(entry.usual_sector, entry.exchange) for entry in listed]
    return sorted(set(benchmarks)), sorted(set(filter(None, funds)))


def choose_benchmarks(
    book: Book, listed: Mapping[str, Listed], references: References, chosen: str | None
) -> Benchmarks:
    """The user's choice, else each market's own index, else the US one."""
    began: dict[tuple[str, ...], int] = {}
    first_days = first_days_of(book)
    for symbol, entry in listed.items():
        day = first_days.get(symbol, book.as_of).toordinal()
        began[entry.indexes] = min(day, began.get(entry.indexes, day))
    notes = []
    common = references.pick([chosen]) if chosen else None
    if chosen and not common:
        notes.append(message("market.benchmark_missing", symbol=chosen[:40]))
    common = common or (references.pick([DEMO_INDEX]) if references.is_demo else None)
    picks = {names: common or references.pick(names, day) for names, day in began.items()}
    by_symbol, lacking = {}, []
    for symbol, entry in listed.items():
        # Without prices for its region, an index fund is nearer to it than its exchange is.
        own = symbol if entry.region and references.prices(symbol) else None
        if not (name := picks[entry.indexes] or own):
            name = references.pick(US.benchmarks)
            lacking += [symbol] if name and references.prices(symbol) else []
        if name:
            by_symbol[symbol] = name
            if not entry.is_coin:
                references.match_dividends(symbol, name)
    if wanted := tuple(dict.fromkeys(i[0] for s in lacking if (i := listed[s].indexes))):
        notes.append(message("market.benchmark_stand_in", symbols=wanted))
    if homeless := [symbol for symbol in lacking if not listed[symbol].indexes]:
        notes.append(message("market.no_own_benchmark", symbols=some_of(homeless)))
    closes_differ = not references.is_demo and any(
        exchange_of(name).benchmarks != listed[symbol].exchange.benchmarks or listed[symbol].is_coin
        for symbol, name in by_symbol.items()
        if references.prices(symbol)
    )
    return Benchmarks(by_symbol, closes_differ, tuple(notes))


def choose_sector_funds(listed: Mapping[str, Listed], references: References) -> dict[str, str]:
    funds = {}
    for symbol, entry in listed.items():
        sectors = [entry.instrument.sector, entry.usual_sector]
        names = [fund for sector in sectors if (fund := sector_fund(sector, entry.exchange))]
        if references.is_demo:
            names = [f"DEMO-{sector.upper()}" for sector in sectors if sector]
        if references.prices(symbol) and (name := references.pick(names[:1])):
            funds[symbol] = name
    return funds
