"""Fill the price cache with all that a review of these statements would ask for."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from fomo_kernel.market.load import online_feed, price_book
from fomo_kernel.market.options import MarketOptions, OnProgress
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.message import Message, message
from fomo_kernel.workflow.intake import read_statements, take_in
from fomo_kernel.workflow.market_flags import standing_flags
from fomo_kernel.workflow.memory import recall
from fomo_kernel.workflow.portfolio import user_labels
from fomo_kernel.workflow.settings import Settings

# Nothing waits on this command, unlike a review inside an agent's time limit.
DEADLINE_SECONDS = 600.0


class Fetched(Struct, frozen=True):
    folder: Path
    priced: tuple[str, ...]
    unpriced: tuple[str, ...]
    notes: tuple[Message, ...]


def fetch_prices(files: Sequence[Path], settings: Settings, progress: OnProgress) -> Fetched:
    if settings.offline:
        raise Refusal("fetch_offline", "market.fetch.fetch_offline")
    memory = recall(settings.root)
    statements = read_statements(files, settings, memory.mappings)
    events = take_in(memory, statements, settings).update.events
    if not events:
        raise Refusal("nothing_to_fetch", "market.fetch.nothing_to_fetch")
    flags = standing_flags(settings, memory)
    options = MarketOptions(
        as_of=settings.today,
        today=settings.today,
        root=settings.root,
        currency=flags.currency or None,
        benchmark=flags.benchmark or None,
        labels=user_labels(settings, memory),
        progress=progress,
    )
    feed = online_feed(events, options, DEADLINE_SECONDS)
    book, market = price_book(events, options, feed)
    if feed.faults and not feed.fetched:
        why = message(f"market.faults.{next(iter(feed.faults.values()))}")
        raise Refusal("fetch_failed", "market.fetch.fetch_failed", why=why)
    if not feed.cache.is_writable:
        raise Refusal(
            "cache_unwritable", "market.fetch.cache_unwritable", folder=str(feed.cache.folder)
        )
    return Fetched(
        feed.cache.folder,
        priced=tuple(symbol for symbol in book.currencies if symbol in market.series),
        unpriced=tuple(symbol for symbol in book.currencies if symbol not in market.series),
        notes=market.notes,
    )
