"""One person's accounts, whose exports do not always come together."""

import pytest

from support.coach import CALM, FIRST, SECOND, THIRD
from support.product import HEADER

BOTH = [*(f"{row},One" for row in CALM), "QZNW,BUY,60,100,2025-01-06,Two"]


@pytest.fixture
def review(coach):
    def review(rows, as_of, rule="skip"):
        file = coach.product.trades(*rows, header=f"{HEADER},Account")
        card = coach.ask("review", as_of, file, "--rule", rule)["private_card"]
        return " ".join(card.replace("\\", "").split())

    return review


def history(coach):
    return coach.product.text("history", "--as-of", THIRD)


def test_a_short_in_one_account_leaves_the_others_holding_in_the_week(review):
    review(BOTH, FIRST)
    trip = ["QZNW,SELL SHORT,10,100,2025-03-05,One", "QZNW,BUY TO COVER,10,99,2025-03-06,One"]
    assert "**+$10" in review([*BOTH, *trip], SECOND)


@pytest.mark.parametrize(("own", "other", "is_loss"), [(65, 100, False), (100, 100, True)])
def test_another_accounts_cost_makes_no_loss_of_a_gain(review, own, other, is_loss):
    rows = [*BOTH, f"QZXX,BUY,10,{own},2025-01-06,One", f"QZXX,BUY,90,{other},2025-01-06,Two"]
    review(rows, FIRST, "pause_after_loss:3")
    rows += ["QZXX,SELL,10,80,2025-03-05,One", "QZAA,BUY,1,100,2025-03-06,One"]
    assert ("Broken" in review(rows, SECOND)) == is_loss


def test_a_breach_goes_once_the_other_account_shows_that_it_had_sold(review, coach):
    rows = [*BOTH, "QZLO,BUY,50,100,2025-01-06,Two"]
    review(rows, FIRST, "no_averaging_down")
    new = ["QZLO,BUY,10,60,2025-03-10,One"]
    assert "Broken" in review([*BOTH[:-1], *new], SECOND)
    review([*rows, "QZLO,SELL,50,65,2025-03-05,Two", *new], THIRD)
    assert "Broken" not in history(coach)


def test_a_lagging_accounts_trades_count_in_the_week_that_brings_them(review):
    review(BOTH, FIRST)
    seen = ["QZAA,BUY,1,100,2025-03-14,One"]
    review([*BOTH[:-1], *seen], SECOND)
    late = ["QZLO,BUY,100,65,2025-03-05,Two", "QZLO,SELL,100,60,2025-03-11,Two"]
    card = review([*BOTH, *seen, *late], THIRD)
    assert "**-$500" in card and "sold 100 QZLO" in card and "bought 1 QZAA" not in card


def test_late_fills_can_make_a_breach_of_a_trade_already_seen(review):
    review(BOTH, FIRST, "max_weekly_trades:2")
    seen = ["QZAA,BUY,1,100,2025-03-13,One", "QZBA,BUY,1,100,2025-03-14,One"]
    assert "Kept" in review([*BOTH[:-1], *seen], SECOND)
    assert "Broken" in review([*BOTH, *seen, "QZNW,BUY,1,100,2025-03-11,Two"], THIRD)


def test_a_breach_of_a_cap_is_not_judged_again_without_prices(review, coach):
    review(BOTH, FIRST, "max_position:15")
    rows = [*BOTH, "QZUP,BUY,100,120,2025-03-10,One"]
    assert "Broken" in review(rows, SECOND)
    older = ["QZXX,BUY,900,100,2024-12-02,One"]
    file = coach.product.trades(*older, *rows, header=f"{HEADER},Account")
    coach.prices.unlink()
    coach.product.text("review", file, "--as-of", THIRD, "--rule", "skip")
    assert "Broken" in history(coach)
