"""Alpha and beta by least squares, with Newey-West errors."""

import math
from dataclasses import dataclass

import numpy as np

from fomo_kernel.model.market import Floats

_LEAST_MOVEMENT = 1e-9


@dataclass(frozen=True)
class Regression:
    alpha: float  # for one period
    beta: float
    alpha_error: float  # its standard error


def regress(returns: Floats, market: Floats) -> Regression | None:
    """None if the market did not move."""
    if market.std() < _LEAST_MOVEMENT:
        return None
    design = np.column_stack([np.ones(len(market)), market])
    inverse = np.linalg.inv(design.T @ design)
    coefficients = inverse @ design.T @ returns
    scores = design * (returns - design @ coefficients)[:, None]
    lags = math.floor(4 * (len(market) / 100) ** (2 / 9))
    spread = scores.T @ scores
    for lag in range(1, lags + 1):
        overlap = scores[lag:].T @ scores[:-lag]
        spread += (1 - lag / (lags + 1)) * (overlap + overlap.T)
    variance = (inverse @ spread @ inverse).item(0, 0)
    return Regression(coefficients.item(0), coefficients.item(1), math.sqrt(max(variance, 0.0)))
