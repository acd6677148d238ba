"""Returns over many periods: time-weighted, money-weighted, and parts that still add up."""

from math import log

import numpy as np

from fomo_kernel.model.market import Floats, Ints

_NEAR_RUIN = -0.999999  # keeps logarithms finite
_YEARLY_GROWTHS = np.geomspace(0.01, 101.0, 200)  # -99% to +10,000% a year
_BISECTIONS = 50


def period_returns(gains: Floats, capital: Floats) -> Floats:
    """Capital is the value at the start plus what flowed in. With none, the return is zero."""
    returns = np.divide(gains, capital, out=np.zeros_like(gains), where=capital > 0)
    return np.maximum(returns, _NEAR_RUIN)


def compounded(returns: Floats) -> float:
    return float(np.expm1(np.log1p(returns).sum()))


def max_drawdown(returns: Floats) -> float:
    growth = np.concatenate(([0.0], np.log1p(returns).cumsum()))
    return float(np.expm1((growth - np.maximum.accumulate(growth)).min()))


def linked(part: Floats, returns: Floats, benchmark: Floats) -> float:
    """Carino's linking: parts of each day's lead become parts of the compounded lead."""
    whole = _log_slope(np.array([compounded(returns)]), np.array([compounded(benchmark)]))
    return float(part @ _log_slope(returns, benchmark) / whole[0])


def _log_slope(first: Floats, second: Floats) -> Floats:
    first, second = np.maximum(first, _NEAR_RUIN), np.maximum(second, _NEAR_RUIN)
    rise, run = np.log1p(first) - np.log1p(second), first - second
    return np.asarray(np.divide(rise, run, out=1 / (1 + first), where=np.abs(run) > 1e-9))


def xirr(days: Ints, flows: Floats) -> float | None:
    """The yearly rate at which the flows are worth nothing; None if there is none, or several."""
    years = (days - days[0]) / 365

    def is_positive(growth: float) -> bool:
        return bool(flows @ np.exp(years * -log(growth)) > 0)

    signs = [is_positive(growth) for growth in _YEARLY_GROWTHS]
    crossings = np.flatnonzero(np.diff(signs))
    if len(crossings) != 1:
        return None
    at = int(crossings[0])
    low, high = _YEARLY_GROWTHS.item(at), _YEARLY_GROWTHS.item(at + 1)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if is_positive(middle) == signs[at] else (low, middle)
    return low - 1


def daily_returns(level: Floats) -> Floats:
    return np.concatenate(([0.0], level[1:] / level[:-1] - 1))
