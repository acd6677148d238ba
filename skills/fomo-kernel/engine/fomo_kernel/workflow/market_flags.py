"""--prices, --benchmark and --currency hold until the user gives others, or `auto`."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from fomo_kernel.model.market import STALE_DAYS, MarketData
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.session import MarketFlags
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.settings import Settings


def remembered_flags(memory: Memory) -> MarketFlags:
    given = (session.market_flags for session in reversed(memory.sessions))
    return next((flags for flags in given if flags is not None), MarketFlags())


def standing_flags(settings: Settings, memory: Memory) -> MarketFlags:
    """Those of this run, over those of earlier reviews."""
    earlier = replace(remembered_flags(memory), **dict.fromkeys(settings.automatic, ""))
    # A path that is not UTF-8 cannot be stored as it is, and is then reported as gone.
    path = settings.prices and os.path.abspath(settings.prices).encode(errors="replace").decode()
    return MarketFlags(
        prices=path or earlier.prices,
        benchmark=settings.benchmark or earlier.benchmark,
        currency=settings.currency or earlier.currency,
    )


def changed_flags(settings: Settings, memory: Memory) -> MarketFlags | None:
    flags = standing_flags(settings, memory)
    return None if flags == remembered_flags(memory) else flags


def with_standing_flags(settings: Settings, memory: Memory) -> Settings:
    """Whoever chose a price file chose to send nothing, so its loss starts no fetching."""
    flags = standing_flags(settings, memory)
    settings = replace(settings, benchmark=flags.benchmark or None, currency=flags.currency or None)
    if settings.prices or not flags.prices:
        return settings
    if os.path.isfile(flags.prices):
        return replace(settings, prices=Path(flags.prices))
    return replace(settings, offline=True)


def earlier_currency(settings: Settings, memory: Memory) -> str:
    """Totals that changed currency by themselves would change every figure, and --cash too."""
    is_kept = memory.reviews and "currency" not in settings.automatic
    return memory.reviews[-1].currency if is_kept else ""


def price_file_notes(settings: Settings, memory: Memory, market: MarketData) -> Iterator[Message]:
    """About a price file that was given earlier and not now."""
    path = standing_flags(settings, memory).prices
    if settings.prices or not path:
        return
    last_day = max((series.quoted[1] for series in market.series.values()), default=0)
    if not os.path.isfile(path):
        yield message("market.remembered_file_gone", file=Path(path).name)
    elif settings.as_of.toordinal() - last_day > STALE_DAYS // 2:
        yield message("market.remembered_file_ends", file=Path(path).name)
