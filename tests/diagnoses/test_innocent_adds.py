"""Ordinary ways of buying that take place below cost, and are no averaging down."""

import pytest
from msgspec.structs import replace

from fomo_kernel.model.source import Source
from support.rule_books import WIDE, trade
from support.stories import diagnosed, finding, flagged, said


@pytest.mark.parametrize(
    ("days", "is_flagged"), [(("01-07", "01-08"), False), (("02-04", "03-05"), True)]
)
def test_an_entry_in_equal_steps_within_a_week_is_no_episode(days, is_flagged):
    rows = ["01-06 BUY 100 AA 100", f"{days[0]} BUY 100 AA 96", f"{days[1]} BUY 100 AA 92"]
    assert ("averaging_down" in flagged(diagnosed(WIDE + rows, {"AA": 60}))) is is_flagged


@pytest.mark.parametrize(("day", "adds"), [("06-02", 0), ("06-05", 0), ("07-07", 2)])
def test_a_rebalance_may_wait_for_its_sales_to_settle(day, adds):
    opened = [f"01-06 BUY {count} R{n} 100" for n, count in enumerate((100, 200, 300, 400))]
    trims = ["06-02 SELL 20 R0 130", "06-02 SELL 40 R1 130"]
    top_ups = [f"{day} BUY 50 R2 75", f"{day} BUY 60 R3 75"]
    assert finding(diagnosed(opened + trims + top_ups), "averaging_down").decisions == adds


def test_a_plan_goes_on_through_a_stretch_of_skipped_months():
    steady = [
        f"{month:02}-03 BUY {300 / (100 + month):.4f} AA {100 + month}" for month in range(2, 7)
    ]
    patchy = ["08-04 BUY 6.25 AA 64", "10-03 BUY 8 AA 50", "12-03 BUY 10 AA 40"]
    assert finding(diagnosed(WIDE + steady + patchy), "averaging_down").decisions == 0
    off_its_calendar = ["08-19 BUY 6.25 AA 64"]
    assert finding(diagnosed(WIDE + steady + off_its_calendar), "averaging_down").decisions == 1


@pytest.mark.parametrize(("shares", "adds"), [(0.734, 0), (5.734, 1), (0.625, 1)])
def test_a_small_fraction_is_taken_for_a_reinvested_dividend(shares, adds):
    rows = ["01-06 BUY 100 AA 100", f"06-02 BUY {shares} AA 80"]
    assert finding(diagnosed(WIDE + rows, unpriced="all"), "averaging_down").decisions == adds


@pytest.mark.parametrize(("growth", "is_a_plan"), [(0.0031, False), (0, True)])
def test_reinvested_dividends_are_no_saving_plan(growth, is_a_plan):
    monthly = [f"{month:02}-03 BUY {1.9 + growth * month:.4f} AA 80" for month in range(2, 13)]
    diagnosis = diagnosed(["01-06 BUY 100 AA 80", *monthly], unpriced="all")
    assert any("steady_plan" in each.fact.key for each in diagnosis.strengths) is is_a_plan


def test_a_question_counts_the_adds_that_it_leaves_out():
    opened = [f"01-06 BUY {count} R{n} 100" for n, count in enumerate((100, 200, 300, 400))]
    trims = ["06-02 SELL 20 R0 130", "06-02 SELL 40 R1 130"]
    adds = ["06-02 BUY 50 R2 75", "06-02 BUY 60 R3 75", "09-01 BUY 300 R2 60"]
    fact = said(finding(diagnosed(opened + trims + adds), "averaging_down").fact)
    assert "added $18,000 to R2" in fact and "leaves out one that looks like rebalancing" in fact


def test_a_quiet_check_names_the_stocks_that_it_could_not_judge():
    rows = ["01-06 SELL 10 AA 100", "02-03 BUY 50 AA 100", "03-03 BUY 50 AA 70"]
    found = finding(diagnosed(WIDE + rows), "averaging_down")
    assert not found.flagged and "trades in AA are not judged" in said(found.fact)


def test_two_adds_of_one_size_on_one_day_each_have_their_own_effect():
    adds = [
        replace(trade(f"03-03 BUY 100 AA {price}"), time=time, source=Source("trades.csv", price))
        for time, price in (("10:00:00", 80), ("15:00:00", 70))
    ]
    diagnosis = diagnosed(
        [*WIDE, "01-06 BUY 100 AA 100", *adds], {"AA": 60}, prices={"INDEX": {"01-01": 100}}
    )
    effects = [each.effect for each in finding(diagnosis, "averaging_down").evidence]
    assert effects == pytest.approx([2000, 1000], rel=0.05)
