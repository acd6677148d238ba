"""A merger that two exports read in two ways counts once."""

from datetime import date
from decimal import Decimal

import pytest
from msgspec.structs import replace

from fomo_kernel.book.fold import fold
from fomo_kernel.model.events import (
    CashFlow,
    CashKind,
    Conversion,
    OtherAsset,
    OtherTrade,
    Transfer,
)
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import NO_SOURCE
from support.exports import Memory, day, export, fill

ON = {"day": day(10), "source": NO_SOURCE}
BOUGHT = [fill(3, "QZA", 100, 50), fill(4, "QZX", 5, 9), fill(5, "QZY", 7, 11)]
MERGED = Conversion(**ON, symbol="QZA", into="QZB", given=Decimal(100), received=Decimal(40))
PAID = CashFlow(**ON, kind=CashKind.DIVIDEND, amount=Decimal(2000), currency="USD", symbol="QZA")
APART = [
    Transfer(**ON, symbol=symbol, quantity=Decimal(count), currency="USD")
    for symbol, count in (("QZA", -100), ("QZB", 40))
]
TRADED = [fill(10, "QZA", -100, 41), fill(10, "QZB", 40, 101)]


def held(memory):
    book = fold(memory.events, date(2025, 12, 31))
    return {symbol: holding.shares for symbol, holding in book.holdings.items()}, book.cash_flows


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ([MERGED, PAID], APART),
        (APART, [MERGED]),
        (TRADED, [MERGED]),
        ([replace(MERGED, symbol="QZX")], [MERGED]),
    ],
)
def test_the_later_reading_stands(earlier, later):
    memory = Memory(export([*BOUGHT, *earlier], "main"), export([*BOUGHT, *later], "main"))
    assert held(memory) == ({"QZX": 5, "QZY": 7, "QZB": 40}, {})


def test_a_conversion_that_gains_its_rate_is_no_trade_read_in_full():
    changed = OtherTrade(**ON, asset=OtherAsset.CURRENCY, currency="USD")
    memory = Memory(export([*BOUGHT, changed]))
    rated = replace(changed, rate=Money(Decimal("0.9"), "EUR"))
    assert memory.review(export([*BOUGHT, rated])) == []
    assert memory.events[-1].rate == rated.rate
