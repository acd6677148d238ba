"""The modest facts that are praised when nothing better is there."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from fomo_kernel.model.events import CashFlow, CashKind
from fomo_kernel.model.instrument import Instrument, InstrumentKind
from support.rule_books import FUND, SOURCE, WIDE, day, series, trade
from support.stories import diagnosed, monday, said, wandering


def facts(weeks, shares=(10,) * 6, fee=0):
    rows = [
        f"{monday(week)} BUY {count} Q{week} 100 {fee}"
        for week, count in zip(weeks, shares, strict=True)
    ]
    return {strength.id: said(strength.fact) for strength in diagnosed(rows).strengths}


def test_openings_of_a_like_size():
    assert "between $1,000 and $1,500" in facts(range(6), (10, 11, 12, 13, 14, 15))["even_entries"]
    assert "even_entries" not in facts(range(6), (10, 11, 12, 13, 14, 16))


def test_few_trades_are_counted_only_while_the_export_runs():
    assert "6 times in the 9 months" in facts(range(0, 41, 8))["few_trades"]
    assert "few_trades" not in facts(range(6))


def test_a_quiet_year_does_not_excuse_a_busy_month():
    rows = ["01-06 BUY 10 AA 100", *(f"12-{n:02} BUY 10 B{n} 100" for n in (1, 2, 3, 4, 8, 9, 10))]
    more = [f"12-{n} BUY 10 B{n} 100" for n in (11, 12)]
    assert "few_trades" in [strength.id for strength in diagnosed(rows).strengths]
    assert "few_trades" not in [strength.id for strength in diagnosed(rows + more).strengths]


@pytest.mark.parametrize(("fee", "is_low"), [(0, False), (0.5, True), (2, False)])
def test_fees_must_be_listed_to_be_low(fee, is_low):
    assert ("low_fees" in facts(range(6), (10, 20, 10, 20, 10, 20), fee)) is is_low


@pytest.mark.parametrize("kind", [CashKind.FEE, CashKind.INTEREST])
def test_costs_are_not_low_beside_large_account_fees(kind):
    rows = [f"{monday(n)} BUY {10 + n % 2 * 10} P{n} 100 0.5" for n in range(6)]
    paid = CashFlow(day=day("06-02"), source=SOURCE, kind=kind, amount=Decimal(-90), currency="USD")
    assert "low_fees" in {strength.id for strength in diagnosed(rows).strengths}
    assert "low_fees" not in {strength.id for strength in diagnosed([*rows, paid]).strengths}


@pytest.mark.parametrize(("end", "praised"), [(100, True), (50, False)])
def test_broad_gains_are_not_praised_where_the_account_lost(end, praised):
    picks = [f"01-06 BUY 10 P{n} 100" for n in range(5)]
    plan = [f"{month:02}-03 BUY 10 FUND 100" for month in range(2, 9)]
    ends = {f"P{n}": 130 for n in range(5)} | {"FUND": end}
    found = diagnosed(picks + plan, ends).strengths
    assert ("broad_gains" in {strength.id for strength in found}) is praised


def praised_for(rows, ends=None, **options):
    return {strength.id for strength in diagnosed(rows, ends, **options).strengths}


SMALL_LOSSES = [
    row for n in range(5) for row in (f"01-06 BUY 10 L{n} 100", f"06-02 SELL 10 L{n} 95")
]


def test_small_losses_are_not_praised_beside_a_large_one_in_a_fund():
    fund = ["01-06 BUY 10 FF 100", "06-02 SELL 10 FF 60"]
    assert "small_losses" in praised_for(SMALL_LOSSES)
    assert "small_losses" not in praised_for(SMALL_LOSSES + fund, kinds={"FF": FUND})


def test_sitting_through_a_deep_fall_is_not_keeping_losses_small():
    dive = series(wandering("L0", {"01-06": 100, "03-03": 50, "06-02": 95, "12-31": 95}))
    assert "small_losses" not in praised_for(SMALL_LOSSES, prices={"L0": dive})


def test_a_plan_that_was_given_up_is_not_praised():
    plan = [f"{month:02}-03 BUY 10 AA 100" for month in range(2, 8)]
    assert "steady_plan" in praised_for(plan)
    assert "steady_plan" not in praised_for([*plan, "08-04 SELL 60 AA 100"])
    assert "steady_plan" not in praised_for([*plan, "12-15 BUY 1 BB 100"])


def test_gains_that_all_come_from_one_stock_hang_on_one_pick():
    def trips(*winners):
        return [
            row
            for n, name in enumerate(winners, 2)
            for row in (f"{n:02}-03 BUY 10 {name} 100", f"{n:02}-20 SELL 10 {name} 130")
        ]

    assert "broad_gains" in praised_for(trips("AA", "BB", "CC", "DD", "EE"))
    assert "broad_gains" not in praised_for(trips("AA", "AA", "AA", "AA", "AA"))


def test_adds_are_not_praised_by_an_average_that_another_account_lowered():
    old = replace(trade("01-06 BUY 100 AA 40"), account="IRA")
    adds = [f"{monday(4 + 5 * n * n)} BUY {10 + 9 * n} AA {150 - 15 * n}" for n in range(3)]
    assert "adds_at_a_gain" in praised_for([replace(old, account=""), *adds])
    assert "adds_at_a_gain" not in praised_for([old, *adds])


def test_even_weights_in_leveraged_funds_earn_no_praise():
    leveraged = {"W0": Instrument(InstrumentKind.LEVERAGED_ETF)}
    assert "even_sizes" in praised_for(WIDE)
    assert "even_sizes" not in praised_for(WIDE, kinds=leveraged)
