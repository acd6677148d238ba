"""Events in; the book and its market out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from itertools import chain
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.grid import WARM_UP_DAYS
from fomo_kernel.analytics.step_figures import figures_of
from fomo_kernel.book.coins import coin_currencies
from fomo_kernel.book.contracts import ContractFold, split_off
from fomo_kernel.book.fold import fold_shares, with_contracts
from fomo_kernel.market.benchmarks import (
    Listed,
    References,
    choose_benchmarks,
    choose_sector_funds,
    reference_symbols,
    untraded_series,
)
from fomo_kernel.market.feeds.checks import CheckedFeed
from fomo_kernel.market.feeds.fetching import DEADLINE_SECONDS
from fomo_kernel.market.feeds.online import OnlineFeed
from fomo_kernel.market.feeds.quotes import CASH_YIELD, Feed, Quotes
from fomo_kernel.market.instruments.identify import built_in, region_of, usual_instrument
from fomo_kernel.market.instruments.maps import labelled
from fomo_kernel.market.matching import match
from fomo_kernel.market.notes import adjustment_notes, index_notes, price_notes
from fomo_kernel.market.options import MarketOptions
from fomo_kernel.market.rates import Rates, rate_symbols
from fomo_kernel.market.underlyings import Underlyings, last_expiries, listing_of
from fomo_kernel.model.book import Book
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.currencies import DOLLAR_COINS
from fomo_kernel.model.events import Conversion, Event, Trade, Transfer, events_of
from fomo_kernel.model.exchanges import bare, exchange_of, is_yahoo_ticker
from fomo_kernel.model.instrument import Instrument, InstrumentKind
from fomo_kernel.model.market import MarketData, PriceSeries
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import NO_SOURCE

_EARLIEST = date(1972, 1, 1)
# Days after a sale. Follow-ups need every price until the first. After that the prices are
# brought up to date once for each of the horizons that findings and rules look ahead.
_LOOKS_AFTER_A_SALE = (100, 190, 370, 740)


class _Found(Struct, frozen=True):
    """What the feed has on the book's own symbols, without the currency that the book may add."""

    quotes: dict[str, Quotes]
    profiles: dict[str, Instrument]
    underlyings: dict[str, Quotes]

    def renamed(self, names: Mapping[str, str]) -> "_Found":
        return _Found(
            {names.get(symbol, symbol): quotes for symbol, quotes in self.quotes.items()},
            {names.get(symbol, symbol): profile for symbol, profile in self.profiles.items()},
            self.underlyings,
        )


def price_book(
    events: Sequence[Event], options: MarketOptions, feed: Feed | None = None
) -> tuple[Book, MarketData]:
    since = min(map(attrgetter("day"), events), default=options.as_of)
    feed = CheckedFeed(feed or _feed(events, options), since, options.as_of)
    events, of_contracts = split_off(events)
    events = _with_coin_rates(events, feed, options.as_of)
    book = fold_shares(events, options.as_of)
    contracts = ContractFold(of_contracts, book, options.exported)
    contract_fills = events_of(Trade, contracts.events)
    by_use = _most_traded_first(chain(book.trades, contract_fills), book)
    currency = options.currency or by_use[0]
    expiries = last_expiries(contracts.terms.values())
    in_use = {currency, *_currencies(book), *(fill.currency for fill in contract_fills)}
    found = _look_up(book, expiries, currency, in_use, options, feed)
    if tickers := _tickers_for_isins(book, found.quotes):
        events = [*events, *(_rename(old, new, options.as_of) for old, new in tickers.items())]
        book, found = fold_shares(events, options.as_of), found.renamed(tickers)
    underlyings = Underlyings(found.underlyings, book)
    if adjusted := underlyings.unlisted_adjustments(contracts.events):
        contracts = ContractFold([*of_contracts, *adjusted], book, options.exported)
    contracts.run(underlyings.show_worthless)
    rates = Rates(feed, options.as_of, [*book.other_trades, *book.trades, *contracts.trading.fills])
    # With no rate, totals in a currency that is now little used would leave most out.
    earlier = options.earlier_currency
    if not options.currency and earlier in by_use[1:] and rates.between(currency, earlier):
        currency = earlier
    own = {s: found.quotes[bare(s)] for s in book.currencies if bare(s) in found.quotes}
    matched = match(events, book, own, rates, options.known_splits)
    book = with_contracts(matched.book, contracts)
    last_fills = {trade.symbol: trade for trade in book.trades}
    listed = _listed(book, options, found, last_fills)
    series = matched.series | _extra_series(book, options, found)
    references = References(feed, book, series, rates, currency)
    benchmarks = choose_benchmarks(book, listed, references, options.benchmark)
    sector_funds = choose_sector_funds(listed, references)
    known = rates.into(
        currency, _currencies(book) | {s.currency for s in references.series.values()}
    )
    notes = (
        *price_notes(matched, feed),
        *adjustment_notes(adjusted),
        *feed.notes(unused={bare(symbol) for symbol in matched.misfits}),
        *rates.notes(currency, {*book.currencies.values(), *book.contracts.currencies.values()}),
        *benchmarks.notes,
        *index_notes(book, benchmarks.by_symbol, references.series),
    )
    return book, MarketData(
        currency=currency,
        series=references.series,
        rates=known,
        instruments=_underlying_instruments(expiries, options, found)
        | {symbol: entry.instrument for symbol, entry in listed.items()},
        underlyings=underlyings.bars,
        benchmarks=benchmarks.by_symbol,
        sector_funds=sector_funds,
        notes=notes,
        stray_steps=frozenset(matched.strays),
        cash_yield=references.cash_yield(),
        splits=tuple(matched.splits),
        uncounted=frozenset(each.symbol for each in matched.suspicions if each.likely),
        listings={symbol: quotes.listing for symbol, quotes in own.items()},
        spin_offs=matched.spin_offs,
        closes_differ=benchmarks.closes_differ,
    )


def _with_coin_rates(events: Sequence[Event], feed: Feed, as_of: date) -> Sequence[Event]:
    """A coin's fill for other money than its holding's gets the rate of its day."""
    rates = cache(lambda: Rates(feed, as_of, events_of(Trade, events)))
    others = coin_currencies(events, lambda move, into: bool(rates().between(move.currency, into)))
    if not others:
        return events
    rated = list(events)
    for at, currency in others.items():
        move = events[at]
        if isinstance(move, Trade) and (rate := rates().on_day(move.currency, currency, move.day)):
            rated[at] = replace(move, rate=Money(rate, currency))
        elif isinstance(move, Transfer) and move.unit_cost:
            rate = rates().on_day(move.currency, currency, move.day)
            if rate:
                rated[at] = replace(move, currency=currency, unit_cost=move.unit_cost * rate)
    return rated


def _feed(events: Sequence[Event], options: MarketOptions) -> Feed:
    if options.prices is None:
        return online_feed(events, options)
    from fomo_kernel.market.feeds.price_file import PriceFile  # loads pandas

    return PriceFile(options.prices, options.encoding)


def online_feed(
    events: Sequence[Event], options: MarketOptions, seconds: float = DEADLINE_SECONDS
) -> OnlineFeed:
    """The start date is a New Year's Day, so that it gives away only roughly when trading began."""
    first = max(_EARLIEST, min((event.day for event in events), default=options.as_of))
    start = date((first - timedelta(days=WARM_UP_DAYS)).year, 1, 1)
    isins = {e.symbol: e.isin for e in events if isinstance(e, Trade) and e.isin}
    moves = (event for event in events if isinstance(event, Trade | Transfer))
    coins = {move.symbol for move in moves if move.asset is Asset.CRYPTO}
    return OnlineFeed(options, start, isins, coins, seconds)


def _most_traded_first(fills: Iterable[Trade], book: Book) -> list[str]:
    """By the number of fills, each in its account's currency where the statement says that."""
    counts = Counter([(trade.rate or trade).currency for trade in fills])
    counts = counts or Counter(book.currencies.values())
    return sorted(counts, key=lambda c: (-counts[c], c != "USD", c)) or ["USD"]


def _currencies(book: Book) -> set[str]:
    paid = {fill.currency for fill in book.converted}
    return {*book.currencies.values(), *book.contracts.currencies.values(), *book.cash, *paid}


def _look_up(
    book: Book,
    expiries: Mapping[str, date],
    currency: str,
    in_use: set[str],
    options: MarketOptions,
    feed: Feed,
) -> _Found:
    """All that is sure to be needed is asked for in one round, the most needed first."""
    fills = {trade.symbol: trade for trade in book.trades}
    listed = _listed(book, options, _Found({}, {}, {}), fills)
    benchmarks, funds = reference_symbols(listed.values(), options.benchmark)
    rates = rate_symbols(in_use)
    held = [bare(symbol) for symbol in (*options.extra_symbols, *_largest_first(book))]
    needed_now = [*benchmarks, *rates, *held, *funds, *([CASH_YIELD] if currency == "USD" else [])]
    final = _final_days(book, expiries, set(needed_now))
    found = feed.quotes([*needed_now, *final] if listed else [*rates, *final], final)
    own = dict.fromkeys([*held, *final])
    coins = {bare(symbol) for symbol, entry in listed.items() if entry.is_coin}
    unknown = [s for s in own if s in found and s[0] != "^" and s not in coins]
    return _Found(
        {name: found[name] for name in map(bare, listed) if name in found},
        feed.profiles([symbol for symbol in unknown if not built_in(found[symbol].listing)]),
        {s: found[listing_of(s)] for s in expiries if listing_of(s) in found},
    )


def _final_days(book: Book, expiries: Mapping[str, date], needed_now: set[str]) -> dict[str, date]:
    """For what is not held, the last day whose price this review needs. Latest first."""
    sold = dict.fromkeys(book.currencies, date.min)
    steps = figures_of(book).by_symbol
    moves = [(symbol, book.steps[own[-1]].day) for symbol, own in steps.items() if len(own)]
    moves += [(sale.trade.symbol, sale.trade.day) for sale in book.unknown_sales]
    for symbol, day in (*moves, *((move.symbol, move.day) for move in book.uncosted)):
        sold[symbol] = max(day, sold.get(symbol, day))
    days = [(bare(symbol), _latest_look(day, book.as_of)) for symbol, day in sold.items()]
    days += [(listing_of(underlying), day) for underlying, day in expiries.items()]
    final: dict[str, date] = {}
    for symbol, day in sorted(days, key=lambda pair: pair[1], reverse=True):
        if symbol not in needed_now:
            final.setdefault(symbol, day)
    return final


def _latest_look(sold: date, as_of: date) -> date:
    looks = [sold + timedelta(days=days) for days in _LOOKS_AFTER_A_SALE]
    return max((look for look in looks if look <= as_of), default=looks[0])


def _largest_first(book: Book) -> list[str]:
    """By their share of what is held in their currency, since there are no rates yet."""
    values = {
        symbol: abs(float(holding.shares)) * book.marks[symbol].price if symbol in book.marks else 0
        for symbol, holding in book.holdings.items()
    }
    totals: dict[str, float] = defaultdict(float)
    for symbol, value in values.items():
        totals[book.currencies[symbol]] += value
    return sorted(values, key=lambda s: -values[s] / (totals[book.currencies[s]] or 1))


def _tickers_for_isins(book: Book, found: Mapping[str, Quotes]) -> dict[str, str]:
    """A holding known only by ISIN or name takes its ticker, unless another holding has that."""
    owners = {
        q.listing: s for s, q in found.items() if not is_yahoo_ticker(s) and s in book.currencies
    }
    return {old: new for new, old in owners.items() if new not in book.currencies}


def _rename(old: str, new: str, day: date) -> Conversion:
    one = Decimal(1)
    return Conversion(day=day, source=NO_SOURCE, symbol=old, into=new, given=one, received=one)


def _listed(
    book: Book, options: MarketOptions, found: _Found, fills: Mapping[str, Trade]
) -> dict[str, Listed]:
    listed = {}
    for symbol in (*book.currencies, *options.extra_symbols):
        name, fill, is_coin = bare(symbol), fills.get(symbol), book.asset(symbol) is Asset.CRYPTO
        listing = found.quotes[name].listing if name in found.quotes else name
        usual = (
            _coin(name) if is_coin else usual_instrument(listing, found.profiles.get(name), fill)
        )
        listed[symbol] = Listed(
            exchange=exchange_of(listing, book.currencies.get(symbol, "USD")),
            instrument=labelled(usual, name, options.labels),
            usual_sector=usual.sector,
            region=region_of(listing, fill) if usual.exempt else None,
            is_coin=is_coin,
        )
    return listed


def _underlying_instruments(
    expiries: Iterable[str], options: MarketOptions, found: _Found
) -> dict[str, Instrument]:
    instruments = {}
    for symbol in expiries:
        listing = listing_of(symbol)
        usual = usual_instrument(listing, found.profiles.get(listing), None)
        instruments[symbol] = labelled(usual, symbol, options.labels)
    return instruments


def _extra_series(book: Book, options: MarketOptions, found: _Found) -> dict[str, PriceSeries]:
    extra = (s for s in options.extra_symbols if s in found.quotes and s not in book.currencies)
    return {s: bars for s in extra if (bars := untraded_series(found.quotes[s], book.as_of))}


def _coin(symbol: str) -> Instrument:
    if symbol.removesuffix("-USD") in DOLLAR_COINS:
        return Instrument(InstrumentKind.STABLECOIN)
    return Instrument(InstrumentKind.UNKNOWN, theme="crypto")
