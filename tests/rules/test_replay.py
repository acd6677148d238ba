"""Replayed costs against figures worked by hand."""

from decimal import Decimal

import numpy as np
import pytest
from pytest import approx

from fomo_kernel.model.events import Transfer
from fomo_kernel.rules.catalogue import KINDS, parse_rule
from fomo_kernel.rules.replay import replay
from support.rule_books import DAYS, FUND, SOURCE, day, levels, portfolio, series

TWO_BUYS = ["01-06 BUY 100 A 100", "03-03 BUY 100 A 80"]
RISING_INDEX = {"INDEX": {"01-01": 100, "12-01": 110}}


def replayed(rule, rows, prices=None, **options):
    result = replay(parse_rule(rule), portfolio(rows, prices, **options))
    if result.cost is not None:
        assert result.curve[-1] == approx(result.cost, abs=1e-6)
        assert sum(result.cost_by_symbol.values()) == approx(result.cost)
    return result


def changed(result):
    return [(str(item.day)[5:], item.symbol, item.shares, item.price) for item in result.changed]


@pytest.mark.parametrize(("last", "cost"), [(50, 8800 - 5000), (120, 8800 - 12000)])
def test_a_skipped_buy_goes_into_the_index(last, cost):
    result = replayed("no_averaging_down", TWO_BUYS, {"A": {"12-01": last}} | RISING_INDEX)
    assert (result.cost, result.decisions, result.amount) == (approx(cost), 1, 8000)
    assert changed(result) == [("03-03", "A", 100, 80)]
    assert result.curve[0] == 0


@pytest.mark.parametrize("rule", ["no_averaging_down", "max_adds:0"])
@pytest.mark.parametrize(
    ("buy", "adds"),
    [
        ("03-03 BUY 40 A 80.1", 0),
        ("03-03 BUY 41 A 80.1", 1),
        ("03-03 BUY 40 A 78", 1),
        ("03-04 BUY 40 A 80", 1),
    ],
)
def test_buying_back_what_was_just_sold_is_no_add(rule, buy, adds):
    rows = [TWO_BUYS[0], "03-03 SELL 40 A 80", buy]
    assert replayed(rule, rows, {"A": {"12-01": 50}} | RISING_INDEX).decisions == adds


def test_a_later_sale_keeps_its_fraction_and_fees_follow_the_shares():
    rows = [TWO_BUYS[0], "03-03 BUY 100 A 80 10", "06-02 SELL 50 A 60 4"]
    result = replayed("no_averaging_down", rows, {"A": {"12-01": 40}} | RISING_INDEX)
    # A quarter of the skipped 100 shares was sold, with half of the sale's fee.
    assert result.cost == approx(8010 * 1.1 - (25 * 60 - 2) * 1.1 - 75 * 40)


def test_the_skipped_shares_forgo_their_dividends():
    close = levels({"01-06": 100, "03-03": 80})
    paying = series(close, total=close * levels({"01-01": 1, "06-02": 1.05}))
    result = replayed("no_averaging_down", TWO_BUYS, {"A": paying} | RISING_INDEX)
    assert result.cost == approx(8800 - 8000 - 100 * 4 * 1.1)


def test_each_amount_converts_at_the_rate_of_its_day():
    rows = [f"{row} 0 EUR" for row in TWO_BUYS]
    rates = {"EUR": {"01-01": 1.0, "03-01": 1.25, "12-01": 1.5}}
    result = replayed("no_averaging_down", rows, {"A": {"12-01": 50}}, rates=rates)
    assert (result.cost, result.amount) == approx((8000 * 1.25 - 5000 * 1.5, 10_000))


def test_adding_to_a_losing_short_is_averaging_down():
    rows = ["01-06 SHORT 100 A 100", "02-03 SHORT 10 A 90", "03-03 SHORT 100 A 120"]
    result = replayed("no_averaging_down", rows, {"A": {"12-01": 150}})
    assert (result.cost, result.decisions) == (approx(3000), 1)


def test_reinvestments_and_transfers_are_no_decisions():
    gift = Transfer(
        day=day("04-01"), source=SOURCE, symbol="A", quantity=Decimal(50), currency="USD",
        unit_cost=Decimal(10),
    )  # fmt: skip
    rows = [TWO_BUYS[0], "03-03 REINVEST 1 A 80", gift]
    for rule in ("no_averaging_down", "max_adds:0", "max_position:20", "max_weekly_trades:1"):
        assert replayed(rule, rows).decisions == 0


@pytest.mark.parametrize("rule", ["no_averaging_down", "max_adds:0"])
def test_a_regular_plan_is_excepted_and_an_extra_buy_is_not(rule):
    months = ["01-06", "02-05", "03-05", "04-07", "05-05", "06-05", "07-07"]
    plan = [f"{when} BUY {1000 / (100 - n):.4f} A {100 - n}" for n, when in enumerate(months)]
    result = replayed(rule, [*plan, "04-22 BUY 200 A 90"])
    assert changed(result) == [("04-22", "A", 200, 90)]


def test_without_prices_the_decisions_stand_and_the_cost_is_left_out():
    result = replayed("no_averaging_down", TWO_BUYS, unpriced="all")
    assert (result.cost, result.decisions, result.amount, result.curve) == (None, 1, 8000, ())
    assert result.changed[0].effect is None


def test_an_unpriced_stock_is_counted_but_stays_out_of_the_cost():
    rows = [*TWO_BUYS, "01-06 BUY 10 B 10", "03-03 BUY 10 B 5"]
    result = replayed("no_averaging_down", rows, {"A": {"12-01": 50}}, unpriced=["B"])
    assert (result.cost_by_symbol, result.decisions) == ({"A": approx(3000)}, 2)
    assert replayed("no_averaging_down", rows[2:] + rows[:1], unpriced=["B"]).cost is None


def test_a_stop_that_gaps_fills_at_the_next_open_and_pays_a_fee():
    close = levels({"01-06": 100, "03-07": 79, "03-10": 72, "12-01": 40})
    gapping = series(close, opens=levels({"01-06": 100, "03-10": 70}))
    result = replayed("loss_limit:20", ["01-06 BUY 100 A 100 100"], {"A": gapping} | RISING_INDEX)
    assert changed(result) == [("03-10", "A", -100, 70)]
    assert (result.cost, result.amount) == approx((7000 * 0.99 * 1.1 - 4000, 7000))
    assert result.forced_exits


def test_a_stop_covers_a_short_that_rose():
    prices = {"A": {"03-07": 121, "12-01": 200}}
    result = replayed("loss_limit:20", ["01-06 SHORT 100 A 100"], prices)
    assert (changed(result), result.cost) == ([("03-10", "A", 100, 121)], approx(7900))


def test_a_stop_leaves_alone_a_prompt_exit_an_exact_limit_and_a_broad_fund():
    rows = ["01-06 BUY 1 A 100", "03-10 SELL 1 A 70", "01-06 BUY 1 B 100", "01-06 BUY 1 F 100"]
    prices = {"A": {"03-07": 75}, "B": {"03-07": 80}, "F": {"03-07": 50}}
    result = replayed("loss_limit:20", rows, prices, kinds={"F": FUND})
    assert (result.cost, result.decisions) == (0, 0)


def test_a_buy_after_a_forced_exit_starts_afresh():
    rows = ["01-06 BUY 100 A 100", "06-02 BUY 100 A 60", "09-02 SELL 100 A 55"]
    result = replayed("loss_limit:20", rows, {"A": {"03-07": 75, "12-01": 50}})
    assert (result.decisions, result.cost) == (1, approx(7500 - 50 * 55 - 50 * 50))


def test_without_prices_a_sale_far_past_the_stop_still_counts():
    rows = ["01-06 BUY 100 A 100", "06-02 SELL 100 A 60"]
    for rule in ("loss_limit:20", "max_losing_days:30"):
        result = replayed(rule, rows, unpriced="all")
        assert (result.cost, result.decisions, result.amount) == (None, 1, 6000)


def test_a_loser_gets_its_days_and_a_winner_gets_for_ever():
    rows = ["01-06 BUY 100 A 100", "01-06 BUY 100 B 100"]
    prices = {"A": {"01-08": 95, "12-01": 60}, "B": {"01-08": 90, "01-20": 110}}
    result = replayed("max_losing_days:30", rows, prices)
    assert (changed(result), result.cost) == ([("02-06", "A", -100, 95)], approx(3500))


def test_an_early_sale_waits_for_the_minimum_hold():
    rows = ["01-06 BUY 100 A 100", "01-08 SELL 60 A 105", "06-02 SELL 40 A 90"]
    result = replayed("min_hold:30", rows, {"A": {"02-05": 130, "02-06": 1}})
    assert (result.decisions, result.cost) == (1, approx(60 * 25))


def test_a_sale_that_would_still_be_waiting_is_valued_at_the_last_close():
    rows = ["12-15 BUY 100 A 100", "12-16 SELL 100 A 105"]
    assert replayed("min_hold:30", rows, {"A": {"12-31": 95}}).cost == approx(-1000)


def test_adds_are_counted_by_position():
    rows = [f"01-{n:02} BUY {n * n} A 100" for n in (6, 7, 9, 20)]
    rows += ["02-03 SELL 566 A 100", "03-03 BUY 1 A 100", "03-04 BUY 9 A 100"]
    assert changed(replayed("max_adds:2", rows)) == [("01-20", "A", 400, 100)]


def test_a_pause_follows_a_loss_and_not_a_gain():
    rows = ["01-06 BUY 1 A 100", "01-06 BUY 1 B 100", "02-03 SELL 1 B 110", "02-04 BUY 1 C 10"]
    rows += ["03-03 SELL 1 A 90", "03-05 BUY 5 D 10", "03-06 BUY 1 E 10"]
    assert changed(replayed("pause_after_loss:3", rows)) == [("03-05", "D", 5, 10)]


def test_a_weekly_limit_stops_buys_but_never_a_sale_or_the_first_basket():
    rows = [f"01-06 BUY 1 {symbol} 10" for symbol in "ABC"]
    rows += ["02-03 SELL 1 A 10", "02-04 BUY 1 D 10", "02-05 BUY 2 E 10", "02-07 SELL 1 B 10"]
    result = replayed("max_weekly_trades:2", [*rows, "02-10 BUY 1 F 10"])
    assert changed(result) == [("02-05", "E", 2, 10)]


def test_chasing_is_judged_on_the_close_before_the_buy():
    wobble = 1 + 0.01 * (np.arange(len(DAYS)) % 2)
    prices = {"A": series(wobble * levels({"01-01": 100, "03-03": 120}))}
    rows = ["03-03 BUY 1 A 120", "03-04 BUY 7 A 120", "06-02 BUY 30 A 120"]
    assert changed(replayed("no_chasing", rows, prices)) == [("03-04", "A", 7, 120)]


@pytest.mark.parametrize("rule", KINDS)
def test_an_empty_book_replays_to_nothing(rule):
    assert replayed(rule, []).decisions == 0


def test_without_prices_a_part_that_is_transferred_out_counts_at_its_last_trade():
    out = Transfer(
        day=day("06-02"), source=SOURCE, symbol="A", quantity=Decimal(-100), currency="USD"
    )
    rows = [*TWO_BUYS, out, "09-01 SELL 100 A 50"]
    result = replay(parse_rule("no_averaging_down"), portfolio(rows, unpriced="all"))
    # Half of the added shares left at the 80 that they cost, and half were sold at 50.
    assert result.cost_from_fills == approx(50 * (80 - 50))
