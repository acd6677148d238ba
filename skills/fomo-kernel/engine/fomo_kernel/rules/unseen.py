"""How much of the book an export that starts late may be missing."""

from math import inf

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import once_per_portfolio

_SMALL_UNSEEN_SALES = 0.1  # of the book
_UNSEEN_PER_SOLD = 3


def is_partial(portfolio: Portfolio) -> bool:
    """Holdings from before the history began may be a large part of the book."""
    return _unseen_share(portfolio) > _SMALL_UNSEEN_SALES


def is_over(portfolio: Portfolio, weight: float, limit: float) -> bool:
    """Even if several times the older shares that were sold are still held, unseen."""
    return weight > limit * (1 + _UNSEEN_PER_SOLD * _unseen_share(portfolio))


@once_per_portfolio
def _unseen_share(portfolio: Portfolio) -> float:
    """Proceeds of shares never seen bought, over the book. A dividend alone gives no size."""
    unseen, sold = set(portfolio.book.unseen), dict[str, float]()
    for sale in portfolio.book.unknown_sales:
        if (symbol := sale.trade.symbol) in unseen:
            rate = portfolio.grid.rate.get(sale.trade.currency)
            proceeds = float(sale.quantity * sale.trade.price)
            sold[symbol] = sold.get(symbol, 0.0) + (
                inf if rate is None else proceeds * rate.item(-1)
            )
    if not unseen:
        return 0.0
    return sum(sold.values()) / portfolio.value if portfolio.value and unseen == set(sold) else inf
