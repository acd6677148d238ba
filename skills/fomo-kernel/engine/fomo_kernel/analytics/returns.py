"""How the book did against the market, and how much of that can be told from luck."""

import math
from collections import defaultdict

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.compounding import compounded, linked, max_drawdown, period_returns, xirr
from fomo_kernel.analytics.contract_tape import contract_tape_of
from fomo_kernel.analytics.grid import carried
from fomo_kernel.analytics.invested import Invested
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import in_place, tape_of
from fomo_kernel.model.contracts import Right
from fomo_kernel.model.currencies import rough_rate
from fomo_kernel.model.market import Flags, Floats
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import Money
from fomo_kernel.model.performance import Returns

LEAST_COVERED = 0.25
_LEAST_BESIDE_CONTRACTS = 0.5  # their premiums and the shares that they deliver are one result
_MUCH_OFF_MARKET = 0.05  # of the most that was invested
LEAST_DAYS_FOR_BETA = 60
LARGEST_GAPS = 8
_DAYS_A_YEAR, _WEEKS_A_YEAR = 252, 52
_SPARSE_DAYS = 3  # between rows, as in a file of weekly or monthly closes
_Z_95 = 1.96
_ROUNDING = 1e-6  # a perfect fit must not make rounding noise look like proven skill
_WORTH_A_NOTE = 0.25  # of the capital in unknown sectors
_LEAST_MOVEMENT = 1e-9


class _Coverage(Struct, frozen=True):
    share: float  # the next one, or less where much lies still at an unknown cost
    of_money_put_in: float
    left_out: tuple[str, ...]  # largest first


def measure_returns(portfolio: Portfolio) -> tuple[Returns | None, tuple[Message, ...]]:
    if not any(map(portfolio.is_priced, portfolio.book.currencies)):
        return None, ()
    invested = Invested(portfolio)
    coverage = _coverage(portfolio, invested)
    has_contracts = bool(portfolio.book.contracts.steps)
    if coverage.of_money_put_in < (_LEAST_BESIDE_CONTRACTS if has_contracts else 0):
        return None, (message("contracts.returns.give_way", share=coverage.of_money_put_in),)
    if coverage.share < LEAST_COVERED and coverage.left_out:
        return None, (message("market.returns.too_thin", symbols=some_of(coverage.left_out)),)
    if not invested.overnight.any() and not invested.gain.any():
        return None, ()
    if (gap := _delivered_off_market(portfolio)) > _MUCH_OFF_MARKET * invested.capital.max():
        amount = Money.of(gap, portfolio.market.currency)
        return None, (message("contracts.returns.delivered", amount=amount),)
    daily = period_returns(invested.gain, invested.capital)
    returns = _alone(portfolio, invested, daily, coverage.share)
    if invested.paid_by_benchmark:
        returns = _against_the_market(returns, portfolio, invested, daily)
    return returns, _notes(returns, portfolio, invested, coverage)


def _delivered_off_market(portfolio: Portfolio) -> float:
    """The gap between strike and close. Premiums paid for it, and returns leave those out."""
    tape = tape_of(portfolio)
    return abs(float(np.nansum(tape.delivery_gaps * tape.rates)))


def _coverage(portfolio: Portfolio, invested: Invested) -> _Coverage:
    book, grid = portfolio.book, portfolio.grid
    missed: dict[str, float] = defaultdict(float)
    tape = tape_of(portfolio)
    amounts, into = tape.rough_amounts, portfolio.market.currency
    for step in tape.steps_of(np.flatnonzero(~invested.is_measured & tape.grows)):
        missed[step.symbol] += amounts.item(step.number)
    for sale in book.unknown_sales:
        trade, rates = sale.trade, grid.rate.get(sale.trade.currency)
        row = grid.row(trade.day)
        rate = rough_rate(trade.currency, into) if rates is None else rates.item(row)
        missed[trade.symbol] += float(sale.quantity * trade.price) * rate
    held_aside = 0.0
    for position in portfolio.positions:
        holding = book.holdings[position.symbol]
        if uncosted := float(1 - holding.costed_shares / holding.shares):
            value = portfolio.rough_value(position) * uncosted
            missed[position.symbol] += value
            held_aside += value
    measured = float(invested.added.sum())
    share = measured / (measured + sum(missed.values())) if measured else 0.0
    if book.contracts.steps:
        share *= _share_beside_contracts(portfolio, invested)
    # Trading puts the same money in again and again, which says little beside what lies still.
    sizes = (np.abs(tape.held_after) * tape.prices * tape.rates)[invested.is_measured]
    most = float(max(invested.overnight.max(), sizes.max(initial=0.0)))
    left_out = tuple(sorted(missed, key=lambda symbol: (-missed[symbol], symbol)))
    return _Coverage(min(share, most / (most + held_aside)) if most else share, share, left_out)


def _share_beside_contracts(portfolio: Portfolio, invested: Invested) -> float:
    """Of the money put in, or of the money at work from day to day, whichever is less.

    An option counts its premium. While it is open, a future or a sold put with no bought put
    beside it counts all that it controls.
    """
    put_in = at_work = 0.0
    tape = contract_tape_of(portfolio)
    rows, rates = in_place(tape.rows), in_place(np.nan_to_num(tape.rates))
    for campaign in portfolio.book.campaigns:
        legs = [(cycle, cycle.contract) for cycle in campaign.cycles if cycle.contract]
        hedged = any(terms.right is Right.PUT and not cycle.short for cycle, terms in legs)
        for cycle, terms in legs:
            last = rows[cycle.steps[-1].number] if cycle.closed else len(portfolio.grid.days) - 1
            is_bare_put = cycle.short and terms.right is Right.PUT and not hedged
            strike = float(terms.at_strike)
            for step in (step for step in cycle.steps if step.grows):
                size = abs(step.shares) * rates[step.number]
                put_in += size * step.price
                at_work += (
                    size * (strike if is_bare_put else step.price) * (last - rows[step.number])
                )
    pairs = (float(invested.added.sum()), put_in), (float(invested.overnight.sum()), at_work)
    return min((own / (own + other) for own, other in pairs if own + other), default=1.0)


def _alone(portfolio: Portfolio, invested: Invested, daily: Floats, covered: float) -> Returns:
    grid, rows = portfolio.grid, np.flatnonzero(invested.capital)
    first_day, last_day = grid.day(rows.item(0)), grid.day(rows.item(-1))
    flows = np.flatnonzero(invested.at_work)
    lasted_a_year = (last_day - first_day).days >= 365
    return Returns(
        first_day=first_day,
        last_day=last_day,
        benchmarks=(),
        covered=covered,
        twr=compounded(daily),
        benchmark=None,
        xirr=xirr(grid.days[flows], -invested.paid[flows]) if lasted_a_year else None,
        index_gap=None,
        beta=None,
        alpha=None,
        alpha_interval=None,
        sector=None,
        picking=None,
        max_drawdown=max_drawdown(daily),
        gain_curve=tuple(invested.gain.cumsum()[portfolio.chart_rows].tolist()),
    )


def _against_the_market(
    returns: Returns, portfolio: Portfolio, invested: Invested, daily: Floats
) -> Returns:
    market = period_returns(invested.market_gain, invested.capital)
    sectors = period_returns(invested.sector_gain, invested.capital)
    benchmark, sector = compounded(market), linked(sectors - market, daily, market)
    gaps = sorted(invested.gap_by_symbol.items(), key=lambda item: (-abs(item[1]), item[0]))
    flows = invested.paid_by_benchmark
    returns = replace(
        returns,
        benchmarks=tuple(sorted(flows, key=lambda name: -np.abs(flows[name]).sum())),
        benchmark=benchmark,
        index_gap=sum(gap for _, gap in gaps),
        sector=sector,
        picking=returns.twr - benchmark - sector,
        sector_known=invested.capital_in_known_sectors / (float(invested.overnight.sum()) or 1.0),
        index_curve=tuple(invested.index_gain()[portfolio.chart_rows].tolist()),
        gap_by_symbol=tuple(gaps[:LARGEST_GAPS]),
    )
    if invested.nights < LEAST_DAYS_FOR_BETA:
        return returns
    # Cash earns its yield only on the capital that was there overnight, as the benchmark does.
    cash = period_returns(invested.overnight * _daily_cash_yield(portfolio), invested.capital)
    return _with_alpha(returns, portfolio, daily - cash, market - cash, invested.capital > 0)


def _daily_cash_yield(portfolio: Portfolio) -> Floats:
    days, yields = portfolio.grid.days, portfolio.market.cash_yield
    if yields is None:
        return np.zeros(len(days))
    yearly = np.nan_to_num(carried(days, yields.days, yields.close)) / 100
    return np.asarray(yearly * np.diff(days, prepend=days[0]) / 365, dtype=np.float64)


def _with_alpha(
    returns: Returns, portfolio: Portfolio, own: Floats, market: Floats, invested: Flags
) -> Returns:
    own, market, periods = own[invested], market[invested], _DAYS_A_YEAR
    days_apart = float(np.diff(portfolio.grid.days).mean())
    if days_apart > _SPARSE_DAYS:
        periods = round(365 / days_apart)
    elif portfolio.market.closes_differ:
        _, starts = np.unique(portfolio.grid.days[invested] // 7, return_index=True)
        own, market = (np.multiply.reduceat(1 + daily, starts) - 1 for daily in (own, market))
        periods = _WEEKS_A_YEAR
    fit = regress(own, market)
    if fit is None:
        return returns
    alpha, reach = periods * fit.alpha, _Z_95 * periods * fit.alpha_error + _ROUNDING
    interval = alpha - reach, alpha + reach
    return replace(returns, beta=fit.beta, alpha=alpha, alpha_interval=interval)


def _notes(
    returns: Returns, portfolio: Portfolio, invested: Invested, coverage: _Coverage
) -> tuple[Message, ...]:
    notes, series = [], portfolio.market.series
    if portfolio.book.contracts.steps:
        notes.append(message("contracts.returns.left_out"))
    if coverage.left_out:
        key = "market.returns.partial" if coverage.share < 0.995 else "market.returns.left_out"
        notes.append(message(key, share=coverage.share, symbols=some_of(coverage.left_out)))
    if returns.benchmark is None:
        return (*notes, message("market.returns.no_benchmark"))
    if invested.nights < LEAST_DAYS_FOR_BETA:
        notes.append(message("market.returns.too_short", least=LEAST_DAYS_FOR_BETA))
    if invested.nights and 1 - returns.sector_known >= _WORTH_A_NOTE:
        notes.append(message("market.returns.unknown_sectors", share=1 - returns.sector_known))
    if price_only := [name for name in returns.benchmarks if not series[name].dividends]:
        notes.append(message("market.returns.no_dividends", symbols=some_of(price_only)))
    return tuple(notes)


class Regression(Struct, frozen=True):
    alpha: float  # for one period
    beta: float
    alpha_error: float  # its standard error


def regress(returns: Floats, market: Floats) -> Regression | None:
    """Least squares, with Newey-West errors. None if the market did not move."""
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
