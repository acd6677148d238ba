"""An entry while the price is going nowhere."""

from fomo_kernel.analytics.bars_conditions import CHOP_BELOW, choppy
from fomo_kernel.analytics.bars_readings import RECENT_BARS
from fomo_kernel.forensics.entries import Entries
from fomo_kernel.forensics.pattern import Sighting

_PINE = f"""\
travelled = math.sum(math.abs(ta.change(close)), {RECENT_BARS})
chopOk = math.abs(close - close[{RECENT_BARS}]) >= {CHOP_BELOW} * travelled"""


def sight(entries: Entries) -> Sighting:
    flags = choppy(entries.reading(lambda readings: readings.efficiency))
    return Sighting("chop", flags, _PINE, "no_chop_entry")
