"""Whatever the events and however patchy the prices, every figure is finite and adds up."""

import math
import random
from datetime import date
from decimal import Decimal

import pytest
from msgspec.structs import asdict

from fomo_kernel.analytics.returns import measure_returns
from fomo_kernel.model.events import Snapshot, SnapshotHolding, Split, TradeKind, Transfer
from fomo_kernel.model.source import NO_SOURCE
from support.prices import END, fill, priced, said, walk, weekdays

DAYS = weekdays("2024-06-03")
CURRENCIES = {"QZ": "USD", "AAPL": "USD", "SPY": "USD", "QZ.L": "GBP", "9999.TW": "TWD"}
NAMES = (*CURRENCIES, "XLK", "^TWII", "TWD=X", "GBP=X", "^IRX")
WALKS = {name: walk(name, swing=0.03, first=DAYS[0]) for name in NAMES}


def any_event(chance):
    symbol, day = chance.choice(list(CURRENCIES)), chance.choice(DAYS)
    currency, when = CURRENCIES[symbol], {"day": date.fromisoformat(day), "source": NO_SOURCE}
    shares, cost = chance.choice([10, 20, 30, -5, -40]), chance.choice([None, Decimal(90)])
    price = WALKS[symbol][day] * chance.choice([1] * 16 + [0, 2, 10, 0.1])
    holding = SnapshotHolding(symbol, Decimal(shares), currency, cost)
    events = [
        fill(symbol, shares, price, day, currency, kind=chance.choice(list(TradeKind))),
        Split(symbol=symbol, ratio=chance.choice([None, Decimal(2)]), **when),
        Transfer(
            symbol=symbol, quantity=Decimal(shares), currency=currency, unit_cost=cost, **when
        ),
        Snapshot(holdings=(holding,), **when),
    ]
    return chance.choices(events, [20, 1, 1, 1])[0]


def patchy(closes, chance):
    first, stop = chance.choice([0, 0, 60]), chance.choice([None, None, 90])
    return {day: closes[day] for day in DAYS[first : stop : chance.choice([1, 1, 5])]}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_any_book(tmp_path, seed):
    chance = random.Random(seed)
    events = [any_event(chance) for _ in range(chance.randrange(12))]
    closes = {name: patchy(WALKS[name], chance) for name in chance.sample(NAMES, 9)}
    splits = chance.choice([None, {}, {"QZ": {DAYS[70]: chance.choice([2, 0.1, 1.324])}}])
    portfolio = priced(tmp_path, events, closes, splits, as_of=chance.choice([END, DAYS[100]]))
    returns, notes = measure_returns(portfolio)
    said((*portfolio.market.notes, *notes))
    if returns:
        assert all(math.isfinite(v) for v in asdict(returns).values() if isinstance(v, float))
    if returns and returns.index_curve:
        gap = returns.gain_curve[-1] - returns.index_curve[-1]
        assert gap == pytest.approx(returns.index_gap, abs=1e-6)
