"""Small portfolios for the rules, on prices that a reader can follow by hand."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.book.fold import fold
from fomo_kernel.model.events import Side, Trade, TradeKind
from fomo_kernel.model.instrument import Instrument, InstrumentKind
from fomo_kernel.model.market import MarketData, PriceSeries
from fomo_kernel.model.source import Source

FIRST_DAY, LAST_DAY = date(2024, 6, 3), date(2025, 12, 31)
_EVERY_DAY = (FIRST_DAY + timedelta(n) for n in range((LAST_DAY - FIRST_DAY).days + 1))
DAYS = np.array([day.toordinal() for day in _EVERY_DAY if day.weekday() < 5])
SOURCE = Source("trades.csv", 2)
FUND = Instrument(InstrumentKind.BROAD_MARKET_ETF)
# Nine stocks of 10,000 each, bought together.
WIDE = [f"2025-01-06 BUY 100 W{number} 100" for number in range(9)]
_ACTIONS = {
    "BUY": (Side.BUY, TradeKind.ORDINARY),
    "SELL": (Side.SELL, TradeKind.ORDINARY),
    "SHORT": (Side.SELL, TradeKind.SHORT),
    "COVER": (Side.BUY, TradeKind.SHORT),
    "REINVEST": (Side.BUY, TradeKind.REINVESTMENT),
}


def day(text):
    """`03-10` is in 2025."""
    return date.fromisoformat(text if len(text) == 10 else f"2025-{text}")


def trade(row):
    """`DAY ACTION SHARES SYMBOL PRICE [FEE [CURRENCY]]`"""
    when, action, shares, symbol, price, *rest = row.split()
    side, kind = _ACTIONS[action]
    return Trade(
        day=day(when),
        source=SOURCE,
        symbol=symbol,
        side=side,
        kind=kind,
        quantity=Decimal(shares),
        price=Decimal(price),
        fee=Decimal(rest[0] if rest else 0),
        currency=rest[1] if len(rest) > 1 else "USD",
    )


def levels(points):
    """Each level lasts until the next; the first also reaches back."""
    known = sorted((day(when).toordinal(), level) for when, level in points.items())
    latest = np.searchsorted([when for when, _ in known], DAYS, side="right") - 1
    return np.array([float(level) for _, level in known])[np.maximum(latest, 0)]


def series(close, opens=None, total=None, currency="USD"):
    opens, total = close if opens is None else opens, close if total is None else total
    high, low = np.maximum(opens, close), np.minimum(opens, close)
    return PriceSeries(DAYS, opens, high, low, close, total, currency)


def until(prices, as_of):
    kept = prices.days <= as_of.toordinal()
    columns = prices.days, prices.open, prices.high, prices.low, prices.close, prices.total
    return PriceSeries(*(column[kept] for column in columns), prices.currency, prices.dividends)


def portfolio(rows, prices=None, *, as_of="12-31", cash=None, unpriced=(), kinds=None, rates=None):
    """A price holds from each fill on, unless `prices` moves it. The index is flat by default."""
    events = [trade(row) if isinstance(row, str) else row for row in rows]
    book, given = fold(events, day(as_of)), prices or {}
    points = {"INDEX": {"01-01": 100}}
    for event in events:
        if isinstance(event, Trade):
            points.setdefault(event.symbol, {})[str(event.day)] = event.price
    known = {}
    for symbol in dict.fromkeys([*points, *given]):
        prices = given.get(symbol, {})
        if isinstance(prices, dict):
            moves = {str(day(when)): level for when, level in prices.items()}
            own = {} if symbol == "INDEX" and moves else points.get(symbol, {})
            prices = series(levels(own | moves), currency=book.currencies.get(symbol, "USD"))
        if unpriced != "all" and symbol not in unpriced:
            known[symbol] = until(prices, book.as_of)
    market = MarketData(
        "USD",
        known,
        {currency: series(levels(moves)) for currency, moves in (rates or {}).items()},
        kinds or {},
        dict.fromkeys(known, "INDEX"),
    )
    return Portfolio(book, market, cash)
