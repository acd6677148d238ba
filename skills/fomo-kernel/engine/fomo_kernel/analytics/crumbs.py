"""Buys that look like a reinvested dividend, in a file that does not mark them."""

from collections.abc import Iterator
from math import isclose

import numpy as np

from fomo_kernel.analytics.step_arrays import StepArrays
from fomo_kernel.model.book import Origin
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.market import STALE_DAYS, Flags, Floats, Ints, PriceSeries

_SMALL = 0.02  # of the holding
_OFF_A_ROUND_SUM = 0.02  # of five, since a broker rounds the fraction and the price
_SAME_SUM = 0.0003  # reinvested sums grow by more than this, as the holding does
_PAID_WITHIN = 90  # days after a stock goes without its dividend
_ABOUT_AS_MUCH = 2


def find_crumbs(tape: StepArrays) -> dict[int, bool]:
    """By step number, whether the prices show its dividend. If they show none, it is no crumb."""
    is_fraction = np.abs(tape.shares - tape.shares.round()) > 1e-9
    small = is_fraction & (tape.shares > 0) & (tape.shares < _SMALL * tape.held_before)
    if not (small & tape.comes_from(Origin.DECISION)).any():
        return {}
    return dict(_crumbs(tape, small))


def _crumbs(tape: StepArrays, small: Flags) -> Iterator[tuple[int, bool]]:
    book, market = tape.portfolio.book, tape.portfolio.market
    # A price file may give each close again as the adjusted one.
    tells = any(map(_has_paid, market.series.values()))
    sums = tape.shares * tape.prices
    for symbol, own in tape.by_symbol_among(small).items():
        if book.asset(symbol) is Asset.CRYPTO:
            continue
        series = market.series.get(symbol) if tells else None
        days, parts = tape.days[own], tape.shares[own] / tape.held_before[own]
        so_far = np.concatenate(([0.0], parts.cumsum()))
        spent = so_far[1:] - so_far[days.searchsorted(days - _PAID_WITHIN, "right")]
        paid = _yields(series, days)
        is_crumb = ~(spent > _ABOUT_AS_MUCH * paid) & ~_are_chosen(sums[own])
        for number, is_shown in zip(own[is_crumb].tolist(), paid[is_crumb] > 0, strict=True):
            step = tape.steps[number]
            if step.is_decision and step.events:  # one with no fills is only being considered
                yield number, bool(is_shown)


def _are_chosen(sums: Floats) -> Flags:
    """Round, or one of three in a row that are the same."""
    fives = sums / 5
    is_round = (fives > 0.5) & (np.abs(fives - fives.round()) <= _OFF_A_ROUND_SUM)
    repeats = np.abs(np.diff(sums)) <= _SAME_SUM * sums[1:]
    middles = np.flatnonzero(repeats[:-1] & repeats[1:]) + 1
    return np.asarray(is_round | np.isin(np.arange(len(sums)), [middles - 1, middles, middles + 1]))


def _has_paid(series: PriceSeries) -> bool:
    return not isclose(*(series.total[[0, -1]] / series.close[[0, -1]]), rel_tol=1e-4)


def _yields(series: PriceSeries | None, days: Ints) -> Floats:
    """Of the dividends that could be paid by each day. NaN where the prices cannot say."""
    if series is None or not series.dividends:
        return np.full(len(days), np.nan)
    first, last = series.quoted
    reinvested = series.total / series.close
    before, after = (
        np.interp(ends, series.days, reinvested) for ends in (days - _PAID_WITHIN, days)
    )
    is_quoted = (days - _PAID_WITHIN >= first) & (days <= last + STALE_DAYS)
    return np.where(is_quoted, after / before - 1, np.nan)
