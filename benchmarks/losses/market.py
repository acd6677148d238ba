"""Invented bars: a random walk whose volatility comes and goes, so no entry has an edge."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fomo_kernel.model.market import Flags, Floats, Ints

_TICKS = 12  # in a bar


@dataclass(frozen=True)
class Market:
    times: Ints  # UTC seconds
    open: Floats
    high: Floats
    low: Floats
    close: Floats

    @cached_property
    def above_ema(self) -> Flags:
        """Worked out with pandas, apart from the engine's own indicators."""
        return self.close > pd.Series(self.close).ewm(span=200, adjust=False).mean().to_numpy()

    def csv(self, form: str = "seconds", zone: str = "UTC") -> str:
        """`form` is seconds, milliseconds, iso (with an offset), clock (without) or day."""
        prices = {"open": self.open, "high": self.high, "low": self.low, "close": self.close}
        table = pd.DataFrame({"time": written(self.times, form, zone)} | prices)
        return table.to_csv(index=False, lineterminator="\n")


def written(times: Ints, form: str, zone: str) -> list[str]:
    if form in ("seconds", "milliseconds"):
        return [str(time) for time in (times * (1 if form == "seconds" else 1000)).tolist()]
    local = pd.to_datetime(times, unit="s", utc=True).tz_convert(zone)
    if form == "iso":
        return [moment.isoformat() for moment in local]
    return list(local.strftime("%Y-%m-%d" if form == "day" else "%Y-%m-%d %H:%M"))


def round_the_clock(count: int, minutes: int, start: str = "2024-01-01") -> Ints:
    return int(pd.Timestamp(start).timestamp()) + 60 * minutes * np.arange(count)


def exchange_hours(days: int, minutes: int, start: str = "2024-01-02") -> Ints:
    """New York's weekdays, from 09:30 to 16:00."""
    mornings = pd.bdate_range(start, periods=days) + pd.Timedelta(hours=9.5)
    opens = mornings.tz_localize("America/New_York").as_unit("s").astype("int64").to_numpy()
    times: Ints = np.add.outer(opens, np.arange(0, 390 * 60, minutes * 60)).ravel()
    return times


def random_market(random: np.random.Generator, times: Ints, volatility: float = 0.004) -> Market:
    spells = np.convolve(random.normal(size=len(times)), np.ones(40) / 40**0.5, mode="same")
    size = volatility * np.exp(0.35 * spells)[:, None] / _TICKS**0.5
    steps = 1 + size * random.normal(size=(len(times), _TICKS))
    steps[:, 0] = 1 + (steps[:, 0] - 1) / 10  # a bar opens close to where the last one closed
    path = (500 * np.cumprod(steps).reshape(steps.shape)).round(2)
    return Market(times, path[:, 0], path.max(axis=1), path.min(axis=1), path[:, -1])
