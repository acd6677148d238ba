"""Price bars at any interval, and where trades fall among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from fomo_kernel.model.market import Floats, Ints

HOUR = 3600
DAY = 24 * HOUR
EPOCH = date(1970, 1, 1).toordinal()
NO_BAR = -1


def day_of(clock: int) -> date:
    return date.fromordinal(EPOCH + clock // DAY)


@dataclass(frozen=True)
class Bars:
    name: str
    times: Ints  # when each opens, in seconds since 1970, rising
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    interval: int  # seconds
    zoned: bool = False  # the times are UTC; otherwise a clock that the file does not name
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # bias or regime columns
    stops: Floats | None = None  # a plotted stop, NaN where there is none


@dataclass(frozen=True)
class Placement:
    """The trades that belong to one series of bars. Every array has one value a trade."""

    bars: Bars
    trades: Ints  # places in `TradeHistory.trades`
    entry_rows: Ints  # the bar in which the fill happened, or NO_BAR
    exit_rows: Ints
    shifts: Ints  # how far the trade's own clock is ahead of the bars', in seconds
    zone: str = ""  # of the trades' clock, where the bars or the user can tell
    on_close: bool = False  # orders fill at the close of their bar, not at the next open
