"""How each position in shares turned out, or stands now, as arrays."""

import numpy as np

from fomo_kernel.analytics.columns import Columns, column, sums_by
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.market import Flags, Floats, Ints


class Outcomes(Columns, frozen=True):
    """Every array has one value a cycle. Money is zero where no exchange rate is known."""

    closed: Flags
    priced: Flags
    days_held: Ints
    final_prices: Floats  # at which it was closed, or the latest known
    gains: Floats  # of that price on the average cost
    realized: Floats  # in its own currency
    rates: Floats  # into the currency of totals, when it was closed or now
    results: Floats  # realized and unrealized, net of fees, in the currency of totals

    @property
    def known(self) -> Flags:
        """An open position with no prices may have gained or lost."""
        return self.closed | self.priced


@worked_out_once
def outcomes_of(portfolio: Portfolio) -> Outcomes:
    tape, book = tape_of(portfolio), portfolio.book
    lasts, count = tape.lasts, len(book.cycles)
    held, symbols = tape.held_after[lasts], tape.symbol_numbers[lasts]
    closed = held == 0

    latest = np.array([portfolio.last_price(symbol) for symbol in tape.symbols], float)[symbols]
    prices = np.where(closed | np.isnan(latest), tape.prices[lasts], latest)
    costs = column(book.cycles, "average_cost")
    changes = np.divide(prices, costs, out=np.ones(count), where=costs != 0) - 1

    rates_now = np.array([portfolio.rate_now(symbol) for symbol in tape.symbols])[symbols]
    rates = np.where(closed, np.nan_to_num(tape.rates[lasts]), rates_now)
    realized = sums_by(tape.cycles, tape.realized, count)
    paid = sums_by(tape.cycles, tape.shares * tape.prices + tape.fees, count)
    return Outcomes(
        closed=closed,
        priced=tape.priced[lasts],
        days_held=np.where(closed, tape.days[lasts], book.as_of.toordinal())
        - tape.days[tape.firsts],
        final_prices=prices,
        gains=changes * tape.sides[lasts],
        realized=realized,
        rates=rates,
        results=np.where(closed, realized, held * prices - paid) * rates,
    )
