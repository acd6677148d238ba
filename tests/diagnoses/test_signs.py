"""The signs of a habit that show in one day's move, in the size of a gain, or within a day."""

from datetime import timedelta

import numpy as np
import pytest
from msgspec.structs import replace

from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.rules.catalogue import parse_rule
from fomo_kernel.rules.check import check
from support.rule_books import DAYS, FUND, day, series, trade
from support.stories import book_of, diagnosed, finding, flagged, monday, said


def movers(moves, days_before=1):
    """Each stock wobbles by 1% a day, and makes its one big move so many days before the buy."""
    rows, prices = [], {}
    for n, move in enumerate(moves):
        bought = monday(3 * n + 1) + timedelta(2)
        bar = int(DAYS.searchsorted(bought.toordinal()))
        daily = np.resize([0.01, -0.01], len(DAYS))
        daily[bar - days_before], daily[bar - 15] = move, -move
        close = 100 * np.exp(daily.cumsum())
        prices[f"M{n}"] = series(close)
        rows.append(f"{bought} BUY 50 M{n} {close[bar]:.4f}")
    return rows, prices


@pytest.mark.parametrize(
    ("moves", "days_before", "words"),
    [
        ([0.04] * 6, 1, "big jump"),
        ([0.04] * 6, 0, "big jump"),
        ([0.04, -0.04] * 3, 1, "up or down"),
    ],
)
def test_buying_on_a_big_move_is_chasing(moves, days_before, words):
    rows, prices = movers(moves, days_before)
    found = finding(diagnosed(rows, prices=prices), "chasing")
    assert (found.level, found.decisions, found.rule.id) == ("habit", 6, "no_big_mover")
    assert words in said(found.fact)
    result = check(parse_rule("no_big_mover"), book_of(rows, prices=prices), day("01-01"))
    assert len(result.breaches) == 6


@pytest.mark.parametrize(("move", "days_before"), [(-0.04, 1), (-0.04, 0), (0.04, 5)])
def test_buying_dips_or_after_a_wait_is_not(move, days_before):
    rows, prices = movers([move] * 8, days_before)
    found = finding(diagnosed(rows, prices=prices), "chasing")
    assert (found.level, found.leans) == ("none", False)


def test_buying_on_the_day_of_a_move_either_way_is_no_buying_of_jumps():
    rows, prices = movers([0.04, -0.04] * 8, 0)
    found = finding(diagnosed(rows, prices=prices), "chasing")
    assert (found.level, found.leans) == ("none", False)


def sales_of_the_largest_gain(count):
    """Nothing held is down, and the one sold is up most."""
    rows = [f"01-06 BUY 50 K{n} 100" for n in range(5)]
    for n in range(count):
        rows += [f"01-06 BUY 50 G{n} 100", f"{monday(3 + 3 * n)} SELL 50 G{n} 130"]
    prices = {f"K{n}": {"01-06": 100, "01-07": 103 + n} for n in range(5)}
    return diagnosed(rows, prices=prices)


def test_selling_the_largest_gain_shows_where_nothing_is_losing():
    found = finding(sales_of_the_largest_gain(14), "exits")
    assert found.level == "habit" and "gained more than 100% of your other" in said(found.fact)


def timed(trips, symbol="AA"):
    """For each day, its round trips as (minutes waited, shares, price sold at). Each takes ten."""
    rows = []
    for number, of_the_day in enumerate(trips):
        when, minute = monday(number), 600
        for wait, shares, price in of_the_day:
            for action, at, later in (("BUY", 100, wait), ("SELL", price, 10)):
                minute += later
                fill = trade(f"{when} {action} {shares} {symbol} {at}")
                rows.append(replace(fill, time=f"{minute // 60}:{minute % 60:02}:00".zfill(8)))
    return rows


def after_each_result(days, size_after_loss=50, wait_after_loss=20):
    lost = [(0, 50, 99), (wait_after_loss, size_after_loss, 99.5)]
    won = [(0, 50, 101), (20, 50, 100.5)]
    return [lost if number % 2 else won for number in range(days)]


@pytest.mark.parametrize("options", [{}, {"kinds": {"AA": FUND}}], ids=["a stock", "a broad fund"])
def test_doubling_after_a_loss_within_the_day(options):
    rows = timed(after_each_result(24, size_after_loss=100))
    found = finding(diagnosed(rows, unpriced="all", **options), "revenge")
    assert (found.level, found.rule.id, found.decisions) == ("habit", "cool_off:30", 12)
    assert "2.0 times the size of the trade that lost" in said(found.fact)
    assert found.cost_from_fills == pytest.approx(12 * 100 * 0.5)


def test_a_day_traders_book_is_the_money_at_work_at_once_and_not_all_that_was_traded():
    ten_trips = [(5, 50, 99.9)] * 10
    diagnosis = diagnosed(timed([ten_trips] * 5), unpriced="all")
    assert finding(diagnosis, "overtrading").trifle == pytest.approx(0.02 * 5_000)
    assert "small_losses" not in {strength.id for strength in diagnosis.strengths}


def test_a_short_history_only_leans():
    diagnosis = diagnosed(timed(after_each_result(8, size_after_loss=100)), unpriced="all")
    found, verdict = finding(diagnosis, "revenge"), settle(diagnosis, [])
    assert (found.level, found.leans, verdict.claim) == ("none", True, None)
    assert "chance could still explain it" in said(found.fact)


def test_jumping_straight_back_in_at_the_same_size():
    found = finding(diagnosed(timed(after_each_result(24, wait_after_loss=2))), "revenge")
    assert found.level == "habit" and "2.0 minutes later" in said(found.fact)


def test_the_same_size_and_wait_after_any_result_is_calm():
    found = finding(diagnosed(timed(after_each_result(24))), "revenge")
    assert (found.level, found.leans) == ("none", False)


def test_trading_on_through_a_bad_day_is_an_event():
    bad_day = [(20, 50, 99), (20, 50, 99), (20, 50, 98), (20, 50, 101), (20, 50, 95)]
    found = finding(diagnosed(timed([*after_each_result(4), [(0, 50, 99)], bad_day])), "revenge")
    assert (found.level, found.rule.id) == ("event", "max_daily_loss:100")
    assert found.cost_so_far == pytest.approx(100 - 50 + 250)


@pytest.mark.parametrize(
    ("days_held", "bought_at", "level"),
    [(1, "10:20:00", "event"), (1, "10:00:02", None), (30, "10:20:00", None)],
    ids=["fresh losses", "a basket", "old losses"],
)
def test_a_rebalancing_is_no_bad_day(days_held, bought_at, level):
    rows, swapped = timed([[(0, 50, 99)]] * 5), monday(12)
    orders = [
        (swapped - timedelta(days_held), "09:00:00", "BUY 50 OLD 100"),
        (swapped, "10:00:00", "SELL 50 OLD 95"),
        *((swapped, bought_at, f"BUY 50 NEW{n} 100") for n in range(3)),
        *((monday(20), "11:00:00", f"SELL 50 NEW{n} 90") for n in range(3)),
    ]
    rows += [replace(trade(f"{when} {order}"), time=time) for when, time, order in orders]
    assert flagged(diagnosed(rows, unpriced="all")).get("revenge") == level


def test_the_later_trades_of_a_busy_day_lose():
    busy = [(20, 50, 100.5), (20, 50, 100.4), (20, 50, 99), (20, 50, 99.2)]
    found = finding(diagnosed(timed([busy] * 10), unpriced="all"), "overtrading")
    assert (found.level, found.rule.id, found.decisions) == ("habit", "max_daily_trades:4", 20)


def test_later_trades_that_lose_more_often_but_by_less_are_not_worse():
    early = [[100.3, 100.3], [100.3, 100.3], [100.3, 100.3], [100.3, 98]]
    days = [[(20, 50, price) for price in (*early[n % 4], 100.3, 99.6)] for n in range(60)]
    assert "overtrading" not in flagged(diagnosed(timed(days), unpriced="all"))


def test_a_day_that_is_busy_because_it_began_badly_is_not_overtrading():
    days = [[(20, 50, 101)], [(20, 50, 99), (20, 50, 99), (20, 50, 101), (20, 50, 99.5)]] * 12
    assert "overtrading" not in flagged(diagnosed(timed(days), unpriced="all"))
