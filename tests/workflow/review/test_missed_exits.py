"""A stop is broken by what did not happen, so each review has to say only what it has seen.

QZLO closes at 65 on 3 March, at 60 on the 10th, at 55 on the 17th and at 50 on the 31st.
"""

from support.coach import CALM, FIRST, SECOND, THIRD
from support.prices import flat, price_text

START = "2025-02-24"
HELD = [*CALM, "QZLO,BUY,100,100,2025-01-06"]
STOP = "loss_limit:30"  # so the exit falls due on 4 March, at 65
ON_TIME, LATE = "QZLO,SELL,100,65,2025-03-04", "QZLO,SELL,100,60,2025-03-11"


def verdicts(coach, day):
    return [review["verdict"] for review in coach.ask("history", day)["reviews"]]


def test_an_ignored_stop_is_priced_from_the_day_that_it_first_fell_due(coach):
    coach.review(HELD, START, STOP)
    assert "has cost $1,000" in coach.review(HELD, SECOND)
    card = coach.review(HELD, THIRD)
    assert "has cost $1,500" in card and "2025-03-04" in card


def test_a_stop_missed_while_no_export_came_is_told_once(coach):
    coach.review(HELD, START, STOP)
    coach.review([], SECOND)
    assert "has cost $500" in coach.review([*HELD, LATE], "2025-03-24")
    assert "Broken" not in coach.review([*HELD, LATE], THIRD)


def test_a_sale_that_arrives_late_withdraws_the_breach_only_if_it_was_in_time(coach):
    coach.review(HELD, START, STOP)
    coach.review(HELD, SECOND)
    coach.review([*HELD, ON_TIME], THIRD)
    assert verdicts(coach, THIRD)[1] == "kept"


def test_a_late_sale_leaves_the_breach(coach):
    coach.review(HELD, START, STOP)
    coach.review(HELD, SECOND)
    coach.review([*HELD, LATE], THIRD)
    assert verdicts(coach, THIRD)[1] == "broken"


def test_no_stop_is_called_missed_in_an_account_that_the_export_leaves_out(coach, product):
    def review(day, rule, *rows):
        trades = product.trades(*rows, header="Symbol,Action,Quantity,Price,TradeDate,Account")
        coach.ask("review", day, trades, "--rule", rule)

    taxable = [f"{row},taxable" for row in CALM]
    review(START, STOP, *taxable, f"{HELD[-1]},pension")
    review(SECOND, "skip", *taxable)
    assert verdicts(coach, SECOND)[1] == "unknown"


def test_a_leftover_is_no_missed_exit_and_a_buy_beside_it_is_no_add(coach):
    rows = [*CALM, "QZLO,BUY,100.05,100,2025-01-06", ON_TIME]
    coach.review(rows, START, STOP)
    assert "Kept" in coach.review(rows, SECOND, "no_averaging_down")
    card = coach.review([*rows, "QZLO,BUY,100,55,2025-03-18"], "2025-03-24", "min_hold:30")
    assert "Broken" not in card and "A new position" in card
    sold = [*rows, "QZLO,BUY,100,55,2025-03-18", "QZLO,SELL,100,55,2025-03-25"]
    assert "Broken" in coach.review(sold, THIRD)


def test_consider_names_an_earlier_rule_that_the_order_breaks(coach):
    coach.review(HELD, START, "no_averaging_down")
    coach.review(HELD, FIRST, "max_weekly_trades:3")
    answer = coach.ask("consider", SECOND, "buy", 20, "QZLO")
    assert "this keeps it" in str(answer) and "breaks an earlier rule" in str(answer)


def test_what_a_sale_cost_goes_by_its_price_and_not_by_that_days_close(coach):
    rows = [*CALM, "QZUP,BUY,100,100,2025-01-06", "QZUP,SELL,100,115,2025-03-04"]
    coach.review(rows, SECOND)
    assert "it returned +30%" in coach.review(rows, "2025-04-07")  # 150 against 115


def test_a_stop_that_is_passed_again_is_a_new_breach(product):
    levels = flat(100) | flat(70, "2024-03-01") | flat(95, "2024-04-01") | flat(72, "2024-06-03")
    prices = product.write("p.csv", price_text({"QZLO": levels, "SPY": flat(100)}))
    trades = product.trades("QZLO,BUY,100,100,2024-02-01")
    for day, rule in (("02-15", "loss_limit:20"), ("03-15", "skip"), ("05-15", "skip")):
        product.text("review", trades, "--prices", prices, "--as-of", f"2024-{day}", "--rule", rule)
    card = product.text("review", trades, "--as-of", "2024-06-14").split("New since")[0]
    assert "2024-06-04" in card and "2024-03-04" not in card


def test_an_exit_missed_in_an_account_is_told_once_its_export_comes(coach, product):
    def review(day, rule, *rows):
        trades = product.trades(*rows, header="Symbol,Action,Quantity,Price,TradeDate,Account")
        coach.ask("review", day, trades, "--rule", rule)

    taxable, pension = [f"{row},taxable" for row in CALM], f"{HELD[-1]},pension"
    review(START, STOP, *taxable, pension)
    review(SECOND, "skip", *taxable)
    review(THIRD, "skip", *taxable, pension, f"{LATE},pension")
    assert verdicts(coach, THIRD)[1:] == ["unknown", "broken"]


def test_a_late_sale_withdraws_only_the_repeats_of_its_breach(coach):
    coach.review(HELD, START, STOP)
    for day in (SECOND, "2025-03-24"):
        coach.review(HELD, day)
    coach.review([*HELD, LATE], THIRD)
    assert verdicts(coach, THIRD)[1:3] == ["broken", "untested"]


def test_a_small_position_after_a_leftover_has_its_own_stop_and_adds(coach):
    earlier = "QZLO,BUY,500.05,100,2025-01-06", "QZLO,BUY,500,100,2025-01-07"
    rows = [*CALM, *earlier, "QZLO,SELL,1000,100,2025-01-08", "QZLO,BUY,8,100,2025-01-20"]
    coach.review(rows, "2025-01-21", "max_adds:1")
    rows += ["QZLO,BUY,2,100,2025-01-22", "QZLO,SELL,1,100,2025-01-27"]
    assert "Kept" in coach.review(rows, START, STOP)
    assert "Broken" in coach.review(rows, SECOND)
