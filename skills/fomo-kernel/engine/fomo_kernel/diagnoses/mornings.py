"""What was held on the morning of each trading day: the menu that a sale or an add chose from."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.market import Flags, Floats, Ints

# A history too large for this is sampled on evenly spaced days, which still leaves thousands.
_MOST_CELLS = 1_000_000
_SMALL_CHANGE = 0.4  # of the holding
_EVEN = 0.1  # this close to the average holding
_FEWEST_TO_BALANCE = 3
_SETTLING_ROWS, _QUIET_ROWS = 4, 10


class Mornings(Struct, frozen=True):
    """Tables of day by symbol, and the steps that changed a position held that morning."""

    rows: Ints  # of the days
    cycle: Ints  # -1 where nothing was held
    age: Ints  # in trading days
    value: Floats  # in the currency of totals; 0 where unknown
    gain: Floats  # on average cost, at the close or at the price of that day's step
    priced: Flags  # by symbol
    steps: Ints  # their numbers
    cells: tuple[Ints, Ints]  # of those steps
    change: Floats  # by those steps, as a share of the holding: -1 for a whole sale


def morning_holdings(portfolio: Portfolio) -> Mornings:
    tape, grid = tape_of(portfolio), portfolio.grid
    symbols, column = tape.symbols, tape.symbol_numbers
    rows = np.flatnonzero(np.bincount(tape.rows[~tape.opens]))
    rows = rows[:: 1 + len(rows) * len(symbols) // _MOST_CELLS]

    latest = np.full((len(rows) + 1, len(symbols)), -1)
    mornings = np.searchsorted(rows, tape.rows, side="right")
    np.maximum.at(latest.ravel(), mornings * len(symbols) + column, np.arange(len(column)))
    latest = np.maximum.accumulate(latest, out=latest)[:-1]

    def after_latest(of_steps: NDArray[Any], otherwise: float) -> NDArray[Any]:
        return np.append(of_steps, of_steps.dtype.type(otherwise)).take(latest)

    held = after_latest(np.where(tape.held_after != 0, tape.cycles, -1), -1)
    steps = np.flatnonzero(np.isin(tape.rows, rows))
    steps = steps[held[mornings[steps] - 1, column[steps]] == tape.cycles[steps]]
    cells = mornings[steps] - 1, column[steps]

    # The tables are large, so each is worked on in place.
    price = _table([grid.close[symbol] for symbol in symbols], rows)
    price[cells] = tape.prices[steps]
    gain = after_latest(np.where(tape.costs_after > 0, tape.costs_after, np.nan), np.nan)
    np.divide(price, gain, out=gain)
    gain -= 1
    gain *= after_latest(np.sign(tape.held_after).astype(np.int8), 0)
    price *= after_latest(np.abs(tape.held_after), 0)
    for currency in set(tape.currencies) - {portfolio.market.currency}:
        rate, own = grid.rate.get(currency), np.array(tape.currencies) == currency
        price[:, own] *= 0.0 if rate is None else rate[rows, None]
    gain[np.isnan(gain)] = price[np.isnan(price)] = 0
    opened = after_latest(tape.rows[tape.firsts][tape.cycles].astype(np.int32), 0)
    return Mornings(
        rows=rows,
        cycle=held,
        age=np.subtract(rows[:, None], opened, out=opened),
        value=price,
        gain=gain,
        priced=np.array([portfolio.is_priced(symbol) for symbol in symbols], dtype=bool),
        steps=steps,
        cells=cells,
        change=tape.shares[steps] / tape.held_after[latest[cells]],
    )


def _table(columns: list[Floats], rows: Ints) -> Floats:
    table = np.empty((len(rows), len(columns)))
    for at, values in enumerate(columns):
        table[:, at] = values[rows]
    return table


def rebalancing_steps(holdings: Mornings) -> Ints:
    """Trims and top-ups that restore weights. They sell winners and buy losers by design."""
    day = holdings.cells[0]
    count = (holdings.cycle >= 0).sum(axis=1)[day]
    small = (np.abs(holdings.change) <= _SMALL_CHANGE) & (count >= _FEWEST_TO_BALANCE)

    sitting = _sittings(holdings.rows)[day]

    def in_one_go(flags: Flags) -> Floats:
        return np.bincount(sitting, weights=flags)[sitting].astype(np.float64)

    trims, top_ups = (
        in_one_go(small & side) for side in (holdings.change < 0, holdings.change > 0)
    )
    touched = trims + top_ups
    all_round = (trims > 0) & (top_ups > 0) & (touched >= np.maximum(count / 2, _FEWEST_TO_BALANCE))

    average = holdings.value.sum(axis=1)[day] / count
    was = holdings.value[holdings.cells]
    distance = np.abs(was * (1 + holdings.change) - average)
    evened = (distance < _EVEN * average) & (2 * distance < np.abs(was - average))
    return np.extract(all_round | (small & evened), holdings.steps)


def _sittings(rows: Ints) -> Ints:
    """Each day's own number, or the first of a few that stand alone, as when sales must settle."""
    days = np.arange(len(rows))
    begins = np.diff(rows, prepend=-_QUIET_ROWS) >= _QUIET_ROWS
    firsts = np.maximum.accumulate(days * begins)
    lasts = np.searchsorted(firsts, firsts, side="right") - 1
    return np.where(rows[lasts] - rows[firsts] <= _SETTLING_ROWS, firsts, days)
