"""What a caller asks of the market."""

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from msgspec import Struct

from fomo_kernel.model.events import Split
from fomo_kernel.model.instrument import Labels

# Called with done and total. The last call of a round has them equal.
OnProgress = Callable[[int, int], None] | None


class MarketOptions(Struct, frozen=True, kw_only=True):
    as_of: date
    today: date
    root: Path
    prices: Path | None = None
    encoding: str | None = None  # of that file
    offline: bool = False
    currency: str | None = None
    earlier_currency: str = ""  # of the last review's totals
    benchmark: str | None = None
    labels: Mapping[str, Labels] = {}
    known_splits: tuple[Split, ...] = ()  # from earlier prices, for when a symbol has none now
    extra_symbols: tuple[str, ...] = ()  # to be priced although they are not in the book
    exported: date | None = None  # the latest day on which the statements can have been made
    progress: OnProgress = None
