"""What stocks did against the index after they were bought or sold."""

from collections import defaultdict
from datetime import date
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import sign_flip_test
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.analytics.tape import in_place
from fomo_kernel.diagnoses.conduct import MATERIAL, Conduct
from fomo_kernel.diagnoses.report import by_symbol
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags, Floats
from fomo_kernel.rules.sizes import sizes_of

_WEEK = 5
HORIZON = 126  # trading days: six months
_SHORTEST_AFTERMATH = 21
_SHORTEST_HOLD = 5  # days
# Hindsight finds a stock that went on rising in anyone's history, so the bar is high.
_BEYOND_LUCK = 0.0025
_FEWEST_SYMBOLS = 2
_FAR_AHEAD = 0.2  # of the proceeds
_MOST_COMPARED = 40
_MARKET_FALL = 0.1  # from its high of the past six months
_HIGH_ROWS, _SELLING_ROWS, _RETURN_ROWS = 126, 10, 252
_MUCH_OF_THE_BOOK = 1 / 3
_FEWEST_TO_BE_ROUTINE, _SHORT_TRADE = 10, 60  # other sales, and their usual age in days
_NO_SHARES = 1e-9


class Lag(NamedTuple):
    """Money by which buys fell behind the index and sales ran ahead of it."""

    measured: Flags  # the steps that had the prices for it
    by_step: Floats
    by_week: Floats  # trades that overlap share their luck, so weeks are the evidence

    @property
    def total(self) -> float:
        return float(self.by_step.sum())

    @property
    def p(self) -> float:
        return sign_flip_test(self.by_week)


def growth(portfolio: Portfolio, symbol: str) -> Floats | None:
    """Its total return in the currency of totals, if it has an index to be set against."""
    rate = portfolio.rate(symbol)
    if rate is None or not portfolio.is_priced(symbol) or symbol not in portfolio.grid.index:
        return None
    return portfolio.grid.total[symbol] * rate


def lag_after(conduct: Conduct, steps: Flags, horizon: int) -> Lag:
    """From each step's own price to `horizon` trading days on, or to the as-of date."""
    tape, grid = conduct.tape, conduct.portfolio.grid
    length = len(grid.days)
    measured, by_step, by_day = np.zeros_like(steps), np.zeros(len(steps)), np.zeros(length)
    for symbol, own in tape.by_symbol_among(steps).items():
        if (stock := growth(conduct.portfolio, symbol)) is None:
            continue
        index, start = grid.index[symbol], tape.rows[own]
        end = np.minimum(start + horizon, length - 1)
        units, close = tape.shares[own] * tape.rates[own], grid.close[symbol][start]
        worth, same_day = _known(units * close), _known(units * (tape.prices[own] - close))
        later = worth * _known(index[end] / index[start] - stock[end] / stock[start])
        measured[own], by_step[own] = True, same_day + later
        exposed = np.cumsum(np.bincount(start, worth, length) - np.bincount(end, worth, length))
        by_day += np.bincount(start, same_day, length)
        by_day[1:] += exposed[:-1] * _known(index[1:] / index[:-1] - stock[1:] / stock[:-1])
    return Lag(measured, by_step, np.add.reduceat(by_day, np.arange(0, length, _WEEK)).round(6))


def _known(values: Floats) -> Floats:
    return np.where(np.isnan(values), 0.0, values)


class EarlySales(NamedTuple):
    """Sales after which the stock ran ahead of both the index and the holdings kept."""

    missed: dict[Step, float]  # money, against the index
    beyond_kept: float | None  # the same against the holdings kept; None if none were


def early_sales(conduct: Conduct, sales: Flags) -> EarlySales | None:
    """None unless the gain that was missed is material and more than luck."""
    lag = lag_after(conduct, sales & _lasting_exits(conduct), HORIZON)
    if conduct.share(lag.total) < MATERIAL or lag.p > _BEYOND_LUCK:
        return None
    missed = {step: lag.by_step.item(step.number) for step in conduct.steps(lag.measured)}
    costly = {step.symbol for step, money in missed.items() if money > 0}
    beyond_kept = _beyond_kept(conduct, missed)
    if len(costly) < _FEWEST_SYMBOLS or (beyond_kept is not None and beyond_kept <= 0):
        return None
    return EarlySales(missed, beyond_kept)


class Outrun(NamedTuple):
    """A winner sold that then ran far ahead of the index, and all the other lasting sales."""

    sale: Step
    missed: float
    others: int
    saved: float  # by those others, against the index


def furthest_outrun(conduct: Conduct) -> Outrun | None:
    """Every history has a worst sale, so it is only ever told together with the rest."""
    lag = lag_after(conduct, conduct.sales & _lasting_exits(conduct), HORIZON)
    is_far = (conduct.gains > 0) & (lag.by_step >= _FAR_AHEAD * conduct.tape.amounts)
    missed = lag.by_step * is_far
    if not missed.any() or conduct.share(most := float(missed.max())) < MATERIAL:
        return None
    sale = conduct.tape.steps[missed.argmax()]
    return Outrun(sale, most, int(lag.measured.sum()) - 1, most - lag.total)


def quick_exits(conduct: Conduct) -> Flags:
    """Such an exit was part of its entry."""
    tape = conduct.tape
    firsts = tape.firsts[tape.cycles]
    return np.asarray(tape.decided[firsts] & (tape.days - tape.days[firsts] < _SHORTEST_HOLD))


def _lasting_exits(conduct: Conduct) -> Flags:
    """Sales of at least half a holding that were not bought back, and ended no quick trade."""
    tape, length = conduct.tape, len(conduct.portfolio.grid.days)
    bought_back = np.zeros(len(tape.steps), dtype=bool)
    is_buy = tape.decided & (tape.shares > 0)
    for numbers in tape.by_symbol.values():
        buy_rows = np.where(is_buy[numbers], tape.rows[numbers], np.inf)
        next_buy = np.minimum.accumulate(buy_rows[::-1])[::-1]
        bought_back[numbers] = next_buy <= tape.rows[numbers] + HORIZON
    is_exit = (tape.shares < 0) & (tape.held_after >= 0) & (tape.held_after <= -tape.shares)
    is_exit &= ~quick_exits(conduct)
    return np.asarray(is_exit & ~bought_back & (tape.rows < length - _SHORTEST_AFTERMATH))


def _beyond_kept(conduct: Conduct, missed: dict[Step, float]) -> float | None:
    """Against selling a holding picked at random instead, for the largest of the sales."""
    portfolio = conduct.portfolio
    levels = {
        s: level for s in portfolio.book.currencies if (level := growth(portfolio, s)) is not None
    }
    gaps = []
    for sale in sorted(missed, key=lambda step: -conduct.amount([step]))[:_MOST_COMPARED]:
        start = portfolio.grid.row(sale.day)
        end = min(start + HORIZON, len(portfolio.grid.days) - 1)
        kept = [
            levels[cycle.symbol].item(end) / levels[cycle.symbol].item(start)
            for cycle in portfolio.book.cycles
            if (cycle.closed is None or cycle.closed > sale.day)
            and cycle.opened <= sale.day
            and cycle.symbol != sale.symbol
            and cycle.symbol in levels
            and not cycle.short
        ]
        if kept:
            own = levels[sale.symbol]
            gaps.append(conduct.amount([sale]) * (own.item(end) / own.item(start) - np.mean(kept)))
    return float(np.nansum(gaps)) if gaps else None


class Retreat(NamedTuple):
    """Much of the book sold in a market fall, and the same shares bought back for more."""

    sales: list[Step]
    rebuys: list[Step]
    share: float  # of the book as it was the day before, net of what was bought meanwhile
    market_fall: float
    extra: dict[str, float]  # by symbol: paid to buy the shares back, less what they had fetched
    largest: Step  # of the sales; the fall is that of its day

    @property
    def day(self) -> date:
        return self.sales[0].day

    @property
    def cost(self) -> float:
        return sum(self.extra.values())


def costly_retreat(conduct: Conduct, after: date = date.min) -> Retreat | None:
    """The costliest, if coming back cost a material sum, also net of the other retreats.

    Someone who never came back may have needed the money, and nothing is claimed about them.
    """
    later = [retreat for retreat in retreats(conduct) if retreat.day > after]
    worst = max(later, key=attrgetter("cost"), default=None)
    net = sum(retreat.cost for retreat in later)
    return worst if worst and conduct.share(min(worst.cost, net)) >= MATERIAL else None


@worked_out_once
def retreats(conduct: Conduct) -> list[Retreat]:
    """Largest first. No sale is in two of them."""
    portfolio, tape = conduct.portfolio, conduct.tape
    longs = conduct.decided & (tape.grows == (tape.shares > 0))
    longs &= ~conduct.delivered[tape.cycles]
    flows = np.nan_to_num(-np.sign(tape.shares) * tape.amounts) * longs
    taken_out = np.bincount(tape.rows, flows, len(portfolio.grid.days))
    in_window = np.convolve(taken_out, np.ones(_SELLING_ROWS))[_SELLING_ROWS - 1 :]
    before = np.concatenate(([np.nan], sizes_of(portfolio).book[:-1]))
    shares = in_window / np.maximum(before, max(1.0, conduct.size / 2))
    starts = np.flatnonzero((shares >= _MUCH_OF_THE_BOOK) & (taken_out > 0)).tolist()
    found: dict[int, Retreat] = {}  # by its first row
    for start in sorted(starts, key=lambda row: -in_window[row]):
        if any(abs(start - other) < _SELLING_ROWS for other in found):
            continue
        first, end = tape.rows.searchsorted([start, start + _SELLING_ROWS])
        sales = [
            step
            for step in tape.steps[first:end]
            if longs[step.number] and step.shares < 0 and step.symbol not in portfolio.book.unseen
        ]
        if not sales:
            continue
        largest = max(sales, key=lambda step: conduct.amount([step]))
        fall = _market_fall(conduct, largest)
        if fall >= _MARKET_FALL and not _is_routine(conduct, sales):
            rebuys, extra = _bought_back(conduct, sales, conduct.steps(longs))
            share = in_window[start] / max(before[start], in_window[start])
            found[start] = Retreat(sales, rebuys, float(share), fall, extra, largest)
    return list(found.values())


def _is_routine(conduct: Conduct, sales: list[Step]) -> bool:
    """Most of the money came out of short trades, of the kind that this person ends all along."""
    tape, own = conduct.tape, [step.number for step in sales]
    ages = tape.ages[conduct.decided & ~tape.grows & ~tape.flags(own)]
    if len(ages) < _FEWEST_TO_BE_ROUTINE or (usual := np.quantile(ages, 0.75)) > _SHORT_TRADE:
        return False
    amounts = np.nan_to_num(tape.amounts[own])
    return bool(2 * amounts[tape.ages[own] <= 2 * usual].sum() > amounts.sum())


def _market_fall(conduct: Conduct, sale: Step) -> float:
    index = conduct.portfolio.grid.index.get(sale.symbol)
    row = conduct.portfolio.grid.row(sale.day)
    if index is None or np.isnan(index[row]):
        return 0.0
    return float(1 - index[row] / np.nanmax(index[max(0, row - _HIGH_ROWS) : row + 1]))


def _bought_back(
    conduct: Conduct, sales: list[Step], trades: list[Step]
) -> tuple[list[Step], dict[str, float]]:
    """The buys, and the extra paid. Shares bought back for less count too, against the rest.

    Shares that were gone again by the evening were a day trade, and no return to the stock.
    """
    rows, traded = in_place(conduct.tape.rows), by_symbol(trades)
    rebuys, extra = [], dict[str, float]()
    for symbol, own in by_symbol(sales).items():
        left, last = -sum(step.shares for step in own), own[-1].number
        fetched = sum(step.amount for step in own) / left
        latest = rows[last] + _RETURN_ROWS
        later = [s for s in traded[symbol] if last < s.number and rows[s.number] <= latest]
        overnight: dict[date, float] = defaultdict(float)
        for step in later:
            overnight[step.day] += step.shares
        for buy in later:
            if (shares := min(left, buy.shares, overnight[buy.day])) > _NO_SHARES:
                more = shares * (buy.price - fetched) * conduct.rates.item(buy.number)
                extra[symbol], left = extra.get(symbol, 0.0) + more, left - shares
                overnight[buy.day] -= shares
                rebuys.append(buy)
    return rebuys, extra
