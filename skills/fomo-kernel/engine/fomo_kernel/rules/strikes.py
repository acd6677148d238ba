"""How far from the money an option was bought, in the underlying's usual moves until expiry."""

import numpy as np

from fomo_kernel.analytics.columns import window_medians
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.readings import FEWEST_USUAL_DAYS, USUAL_DAYS
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.market import Flags, Floats, Ints, PriceSeries
from fomo_kernel.rules.ticket_tape import ticket_tape_of

AT_THE_MONEY = 0.4  # the relative price of such an option
# An option about one usual move out pays one time in six, and has about this relative price.
_FAR_MOVES, _FAR_PRICE = 1.1, 0.1
# Without prices, the daily move of a calm index is assumed, so that only clear cases are far.
_CALM_DAY = 0.009


def relative_prices(portfolio: Portfolio) -> Floats:
    """By ticket, the premium over the usual move. NaN unless it is one bought option."""
    return _in_usual_moves(portfolio)[0]


@worked_out_once
def far_out(portfolio: Portfolio) -> Flags:
    """By ticket, whether it is far by its strike or by its premium.

    In its last day or so any option is cheap, and hours count, so it is not judged.
    """
    prices, distances = _in_usual_moves(portfolio)
    is_judged = ticket_tape_of(portfolio).days_left > 1
    return is_judged & ((prices < _FAR_PRICE) | (distances >= _FAR_MOVES))


@worked_out_once
def _in_usual_moves(portfolio: Portfolio) -> tuple[Floats, Floats]:
    """Each ticket's premium, and the way to its strike.

    That is from the nearer of the day's open and the close before. Its own close came too late.
    """
    tickets = ticket_tape_of(portfolio)
    terms = tickets.legs.terms.among(tickets.leads)
    is_one = (tickets.leg_counts == 1) & (tickets.paid > 0) & ~terms.adjusted & (terms.strikes != 0)
    daily, spots = np.full(len(tickets), _CALM_DAY), np.full((2, len(tickets)), np.nan)
    for symbol, own in tickets.by_underlying(np.flatnonzero(is_one)):
        if (series := portfolio.market.underlyings.get(symbol)) is not None:
            bars = series.days.searchsorted(tickets.days[own])
            is_usual, is_inside = bars >= FEWEST_USUAL_DAYS, (bars > 0) & (bars < len(series.days))
            daily[own[is_usual]] = _daily_moves(series, bars[is_usual])
            spots[:, own[is_inside]] = (
                series.close[bars[is_inside] - 1],
                series.open[bars[is_inside]],
            )
    strikes = np.where(is_one, terms.strikes, np.nan)
    usual = daily * np.sqrt(np.fmax(1.0, tickets.days_left * 5 / 7))
    prices = tickets.legs.prices[tickets.leads] / (strikes * terms.multipliers)
    return prices / usual, (terms.rights * np.log(strikes / spots)).min(axis=0) / usual


def _daily_moves(series: PriceSeries, bars: Ints) -> Floats:
    """Among the closes before each bar. The median is not thrown by a split, or by one crash."""
    distinct, places = np.unique(bars, return_inverse=True)
    moves = np.abs(np.diff(np.log(series.close)))
    middle = window_medians(moves, distinct - USUAL_DAYS, USUAL_DAYS - 1)[places]
    return np.maximum(middle / 0.6745, _CALM_DAY / 2)
