"""From events to a priced portfolio, under the flags and maps that memory holds."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.market.instruments.maps import read_maps
from fomo_kernel.market.load import price_book
from fomo_kernel.market.options import MarketOptions, OnProgress
from fomo_kernel.model.book import Book
from fomo_kernel.model.events import Event, Snapshot
from fomo_kernel.model.instrument import Labels, layered
from fomo_kernel.model.market import MarketData
from fomo_kernel.model.message import message
from fomo_kernel.workflow import demo
from fomo_kernel.workflow.former_tickers import under_latest_tickers, with_former_tickers
from fomo_kernel.workflow.market_flags import (
    earlier_currency,
    price_file_notes,
    with_standing_flags,
)
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.proofs import with_doubts_apart
from fomo_kernel.workflow.settings import Settings


def user_labels(settings: Settings, memory: Memory) -> dict[str, Labels]:
    """The maps of earlier reviews, under those given now."""
    return layered(memory.labels, read_maps(settings.driver_map, settings.instrument_map))


def load_portfolio(
    events: Sequence[Event],
    settings: Settings,
    progress: OnProgress = None,
    memory: Memory | None = None,
    extra_symbols: tuple[str, ...] = (),
    labels: Mapping[str, Labels] | None = None,
    has_export: bool = False,
    former: Mapping[str, str] | None = None,
) -> Portfolio:
    """The cash, flags, maps, splits and former tickers of memory hold until there are others."""
    memory = memory or Memory()
    given, settings = settings, with_standing_flags(settings, memory)
    bundled = settings.prices is None and demo.is_invented(events)
    labels = user_labels(settings, memory) if labels is None else labels
    options = MarketOptions(
        as_of=min(settings.as_of, demo.LAST_DAY) if bundled else settings.as_of,
        today=settings.today,
        root=settings.root,
        prices=demo.PRICES if bundled else settings.prices,
        encoding=settings.encoding,
        offline=settings.offline,
        currency=settings.currency,
        earlier_currency=earlier_currency(given, memory),
        benchmark=settings.benchmark,
        labels=layered(read_maps(demo.DRIVERS, demo.INSTRUMENTS), labels) if bundled else labels,
        known_splits=memory.splits,
        extra_symbols=extra_symbols,
        exported=None if has_export else memory.exported,
        progress=progress,
    )

    def priced(some: Sequence[Event]) -> tuple[Book, MarketData]:
        book, market = price_book(some, options)
        return with_former_tickers(
            book, memory.history.former if former is None else former
        ), market

    carried = _carried_cash(events, settings, memory)
    book, market = priced([*events, carried] if carried else events)
    if notes := tuple(price_file_notes(given, memory, market)):
        market = replace(market, notes=(*notes, *market.notes))
    if carried:
        note = message("book.cash_carried", cash=carried.cash[0], day=str(carried.day))
        book = replace(book, notes=(*book.notes, note))
    cash = None if settings.cash is None else float(settings.cash)
    portfolio = Portfolio(book, market, cash, under_latest_tickers(memory, book).recalled)
    return with_doubts_apart(portfolio, events, priced)


def _carried_cash(events: Sequence[Event], settings: Settings, memory: Memory) -> Snapshot | None:
    stated = memory.stated_cash
    if settings.cash is not None or stated is None or stated.day > settings.as_of:
        return None
    outdated = any(isinstance(event, Snapshot) and event.day > stated.day for event in events)
    return None if outdated else stated
