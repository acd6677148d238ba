"""Other worlds for one symbol. As in a replay, the cash between two worlds is in the index."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.events import Trade, TradeKind
from fomo_kernel.model.market import Flags, Floats
from fomo_kernel.model.rule import OtherWorld
from fomo_kernel.rules.costs import Costs, costs_from_fills, costs_of


def never_sold(portfolio: Portfolio, symbol: str) -> OtherWorld:
    """Every buy stays as it was. A sale that nobody chose, as in a takeover, stays too."""
    costs = costs_of(portfolio)
    tape = costs.tape
    left = tape.of_symbols(symbol.__eq__) & ~tape.grows & (tape.shares < 0)
    sales = left & tape.decided
    taken = _older_shares(portfolio, symbol, lambda sale: sale.kind is TradeKind.DELIVERY)
    delivered = float(-tape.shares[left & tape.delivered].sum()) + sum(n for _, n, _ in taken)
    older = list(_older_shares(portfolio, symbol, lambda sale: sale.is_decision))
    count = int(sales.sum()) + len(older)
    shares = float(-tape.shares[sales].sum()) + sum(shares for _, shares, _ in older)
    if not count or symbol not in costs.stocks:
        return OtherWorld(count, shares, None if count else 0.0, delivered=delivered)
    difference, number = _undone(costs, sales).sum(), tape.symbols[symbol]
    for row, sold, price in older:
        worth = costs.stocks[symbol].worth(np.array([price]), np.array([row])).item()
        difference += sold * (costs.charted[number, -1] - worth) * costs.index[number, -1]
    known = None if np.isnan(difference) else float(difference)
    return OtherWorld(count, shares, known, delivered=delivered)


def _older_shares(
    portfolio: Portfolio, symbol: str, left_by: Callable[[Trade], bool]
) -> Iterator[tuple[int, float, float]]:
    """Their cost is unknown, which does not matter here. Each is a row, shares and a net price."""
    for sale in portfolio.book.unknown_sales:
        if (trade := sale.trade).symbol == symbol and left_by(trade):
            units = portfolio.book.split_since(symbol, trade.day)
            price = float(trade.price - trade.fee / trade.quantity) / units
            yield portfolio.grid.row(trade.day), float(sale.quantity) * units, price


def never_bought(portfolio: Portfolio, symbols: Collection[str]) -> OtherWorld:
    """Closed positions with no prices, contracts among them, count by their fills alone."""
    costs, book = costs_of(portfolio), portfolio.book
    tape, own = costs.tape, costs.tape.of_symbols(symbols.__contains__)
    priced = own & costs.priced
    all_sold = tape.in_closed & ~np.isin(tape.cycles, tape.cycles[tape.transferred_out])
    closed = own & ~priced & all_sold & costs_from_fills(portfolio).priced
    idle = [
        -step.realized * tape.rates.item(step.number) for step in tape.steps if closed[step.number]
    ]
    left_out, count = int((own & ~priced & ~closed).sum()), int(own.sum())
    for step in book.contracts.steps:
        if step.symbol in symbols:
            count += step.is_decision
            rate = portfolio.rate_at(step)
            if rate is not None and book.contracts.cycles[step.cycle].closed:
                idle.append(-step.realized * rate)
            else:
                left_out += step.is_decision
    unknown = (*book.unknown_sales, *book.contracts.unknown_closes)
    staying = len({id(sale.trade) for sale in unknown if sale.trade.symbol in symbols})
    if not priced.any() and not idle:
        return OtherWorld(count, 0.0, None, of_unknown_cost=staying)
    difference = float(_undone(costs, priced).sum()) + sum(idle)
    from_fills = sum(idle) if idle else None
    return OtherWorld(
        count, 0.0, difference, from_fills, left_out, bool(priced.any()), of_unknown_cost=staying
    )


def _undone(costs: Costs, steps: Flags) -> Floats:
    """For each of the steps, final wealth had it not been made, minus real wealth."""
    symbols = costs.tape.symbol_numbers[steps]
    gained = costs.charted[symbols, -1] - costs.at_steps[steps]
    return np.asarray(-costs.tape.shares[steps] * gained * costs.index[symbols, -1])
