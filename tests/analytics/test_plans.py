import random
from datetime import timedelta

import pytest
from msgspec.structs import replace

from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.rule import Recalled
from support.rule_books import WIDE, day, portfolio
from support.stories import diagnosed, flagged, monday

MONTHS = [day(f"{month:02}-06") for month in range(1, 12)]
FALLING = [100 - 4 * month for month in range(11)]


def buy(when, amount, price, action="BUY"):
    return f"{when} {action} {amount / price:.4f} AA {price}"


def planned_days(rows):
    tape = tape_of(portfolio(rows))
    return sorted(tape.steps[number].day for number in tape.plans.in_hindsight)


def monthly(amounts=(1000,) * 11):
    return [buy(*each) for each in zip(MONTHS, amounts, FALLING, strict=True)]


def test_a_monthly_sum_in_a_falling_stock_is_a_plan_and_a_strength():
    diagnosis = diagnosed(WIDE + monthly())
    assert diagnosis.patterns == {"AA": "dca"}
    assert flagged(diagnosis) == {}
    assert diagnosis.strengths[0].id == "steady_plan"


def test_extra_buys_neither_hide_a_plan_nor_join_it():
    extras = [buy("03-19", 3000, 90), buy("07-22", 1000, 74), buy("09-16", 4200, 66)]
    assert planned_days(monthly() + extras) == MONTHS
    assert diagnosed(WIDE + monthly() + extras).patterns == {"AA": "dca"}


def test_breaches_are_no_plan_beside_a_doubted_holding_either():
    whole = replace(portfolio(monthly()), undoubted=portfolio(monthly()))
    assert len(tape_of(whole.trusted).plans.in_hindsight) == len(MONTHS)
    told = whole.recalling(Recalled(not_plans=frozenset((when, "AA") for when in MONTHS)))
    assert not tape_of(told.trusted).plans.in_hindsight


def test_a_plan_survives_a_missed_month_and_a_raise():
    rows = monthly([500] * 6 + [1200] * 5)
    del rows[2]
    assert planned_days(rows) == MONTHS[:2] + MONTHS[3:]


def test_whole_shares_for_a_fixed_budget():
    prices = [160, 170, 165, 180, 150, 172, 166, 158, 175, 169, 161]
    rows = [f"{when} BUY {500 // p} AA {p}" for when, p in zip(MONTHS, prices, strict=True)]
    assert planned_days(rows) == MONTHS


@pytest.mark.parametrize("gap", [1, 7, 10, 14, 28])
def test_other_schedules(gap):
    days = [day("01-06") + timedelta(gap * n) for n in range(12)]
    assert planned_days([buy(when, 100, 50 + n % 3) for n, when in enumerate(days)]) == days


@pytest.mark.parametrize("growth", [2, 1.12])
def test_weekly_buys_that_grow_as_the_loss_deepens_are_no_plan(growth):
    rows = [buy(monday(n), 1000 * growth**n, 100 - 7 * n) for n in range(6)]
    assert planned_days(rows) == []
    assert diagnosed(rows).patterns == {"AA": "averaging_loser"}


def test_a_few_equal_buys_down_one_steep_fall_are_no_plan():
    assert planned_days([buy(monday(n), 1000, 100 - 10 * n) for n in range(5)]) == []


def test_roughly_even_buys_on_no_calendar_are_no_plan():
    days = ["01-13", "03-24", "06-09", "08-11", "10-20"]
    assert planned_days([buy(d, 900 + 130 * (n % 3), 70 - 9 * n) for n, d in enumerate(days)]) == []


def test_reinvested_dividends_are_no_decisions():
    rows = [buy("01-02", 5000, 110)]
    rows += [buy(when, 50, price, "REINVEST") for when, price in zip(MONTHS, FALLING, strict=True)]
    assert planned_days(rows) == []
    assert diagnosed(WIDE + rows).patterns == {}


def test_random_buying_seldom_looks_like_a_plan():
    chance, found = random.Random(1), 0
    for _ in range(100):
        days = sorted(chance.sample(range(350), chance.choice([5, 10, 30, 100])))
        sizes = (1000 * chance.lognormvariate(0, 0.5) for _ in days)
        rows = [
            buy(day("01-02") + timedelta(n), next(sizes), chance.randint(90, 110)) for n in days
        ]
        found += bool(planned_days(rows))
    assert found <= 3


def test_yearly_retirement_contributions_are_a_plan():
    dated = {"2023-01-17": (6500, 100), "2024-02-20": (7000, 80), "2025-01-21": (7000, 85)}
    rows = [buy(when, *each) for when, each in dated.items()]
    assert planned_days(rows) == list(map(day, dated))
    assert planned_days([*rows[:2], buy("2024-09-16", 7000, 85)]) == []
