"""Progress over time: the reasons that paid, and the page's charts."""

import re
from datetime import date, timedelta
from pathlib import Path

import pytest

from fomo_kernel.diagnoses.questions import EXIT, RETREAT
from fomo_kernel.model.finding import Answer, Reply
from fomo_kernel.model.message import message
from fomo_kernel.render.words import Words
from fomo_kernel.workflow.memory import recall
from fomo_kernel.workflow.portfolio import load_portfolio
from fomo_kernel.workflow.reasons import SALES, reasons_that_paid
from fomo_kernel.workflow.settings import Settings
from support.coach import CALM, FIRST, SECOND, THIRD, THIRD_BUY, WEEK_ONE

GOOD_SALE = ["QZLO,BUY,100,100,2025-01-06", "QZLO,SELL,100,80,2025-02-24"]


def test_a_reason_counts_from_the_day_that_it_is_given(coach):
    coach.review([*CALM, *GOOD_SALE], FIRST, choices={"exit": "nerves"})
    (line,) = coach.ask("history", SECOND)["exit_reasons"]
    assert "one sale" in line and "$2,500 ahead" in line  # sold at 80, and now at 55


def test_a_panic_sale_counts_with_the_other_sales_for_nerves(coach, product):
    coach.review([*CALM, *GOOD_SALE], FIRST)
    day, text = date.fromisoformat(SECOND), message("questions.skip")
    settings = Settings(
        root=product.root, language="en", as_of=day, today=day, prices=product.folder / coach.prices
    )
    portfolio = load_portfolio(recall(product.root).events, settings)
    questions = (
        EXIT.ask(text, None, 0, symbol="QZLO", day=date(2025, 2, 24)),
        RETREAT.ask(text, "exits", 3198, day=date(2025, 1, 10)),
        EXIT.ask(text, None, 0, symbol="QZXX", day=date(2025, 2, 25)),
    )
    replies = [Reply(question, Answer(question.id, "nerves")) for question in questions]
    line = Words().tell(reasons_that_paid(portfolio, replies, SALES)["nerves"])
    assert "3 sales" in line and "cost $698" in line and "1 of them cannot be judged" in line


def test_a_reason_for_an_add_is_priced_too(coach):
    coach.review(WEEK_ONE, FIRST, choices={"add_to_loser": "price_only"})
    (line,) = coach.ask("history", THIRD)["add_reasons"]
    assert "Only the lower price" in line and "cost $3,000" in line  # 100 × (80 − 50)


def test_the_page_charts_behaviour_money_and_days(coach):
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    coach.review([*WEEK_ONE, THIRD_BUY], THIRD)
    page = Path(coach.ask("history", THIRD)["page"]).read_text(encoding="utf-8")
    charts = re.findall(r'role="img" aria-label="([^"]*)"', page)
    assert "Times in each four weeks" in charts
    assert any("$9,000 behind" in title for title in charts)  # 24,000 paid, 15,000 left
    assert dict(re.findall(r'title="(\S+) ([-+]\$[\d,]+)"', page)) == {
        "2025-02-03": "-$2,000",
        "2025-03-03": "-$3,000",
        "2025-03-10": "-$1,000",
        "2025-03-17": "-$1,500",
        "2025-03-31": "-$1,500",
    }


def test_a_rule_keeps_the_breaches_of_all_the_time_that_it_was_watched(coach):
    rules = (
        "no_averaging_down",
        "max_adds:9",
        "max_weekly_trades:20",
        "max_position:90",
        "min_hold:2",
    )
    days = FIRST, "2025-03-05", "2025-03-07", SECOND, THIRD
    for rule, day in zip(rules, days, strict=True):
        coach.review([*WEEK_ONE, THIRD_BUY], day, rule)
    said = " ".join(coach.product.text("history", "--as-of", THIRD).split())
    assert "Since the rule: once in 4 weeks" in said


def test_the_record_of_past_buys_goes_by_their_fills_and_partial_sales(coach):
    coach.review(["QZLO,BUY,100,98,2025-01-06", "QZLO,SELL,99,103,2025-01-13"], THIRD)
    answer = coach.ask("consider", THIRD, "buy", 1, "QZNW")
    # 99 shares made 5 each, and one lost 48.
    assert "1 of 1 did better than the index, +$447" in str(answer)


def test_the_pace_before_a_rule_is_that_of_its_last_year(product):
    rows = [f"QZAA,BUY,1{n},{100 - 9 * n},2021-0{n + 1}-1{n}" for n in range(8)]
    for day, rule in (("2025-03-03", "no_averaging_down"), ("2025-06-02", "skip")):
        product.text("review", product.trades(*rows), "--as-of", day, "--rule", rule)
    (rule,) = product.json("history", "--as-of", "2025-06-02", "--json")["rules"]
    assert (rule["before"], rule["after"]) == ({"times": 0, "weeks": 52}, {"times": 0, "weeks": 13})


def test_weeks_that_no_export_covers_are_no_clean_weeks(coach):
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    coach.review(WEEK_ONE, SECOND)
    coach.review([], THIRD)
    answer = coach.ask("history", "2025-05-05")
    assert answer["rules"][0]["after"] == {"times": 0, "weeks": 2}
    assert "as if you had not traded" in Path(answer["page"]).read_text(encoding="utf-8")


def test_a_review_that_could_not_tell_leaves_the_change_open(product):
    rows = ["QZAA,BUY,20,50,2025-01-06", "QZAA,SELL,10,45,2025-01-13", "QZCC,BUY,5,9,2025-01-14"]
    product.text("review", product.trades(*rows), "--as-of", FIRST, "--rule", "pause_after_loss:3")
    rows += ["QZAA,SELL,10,40,2025-03-10", "QZBB,BUY,10,40,2025-03-10"]  # in either order
    product.text("review", product.trades(*rows), "--as-of", THIRD, "--rule", "skip")
    said = " ".join(product.text("history", "--as-of", THIRD).split())
    assert "count may be too low" in said and "has not happened" not in said


def test_a_weekend_does_not_test_a_limit_on_trades(coach):
    coach.review(WEEK_ONE, "2025-03-07", "max_daily_trades:3")
    for day in ("2025-03-09", "2025-03-10"):
        coach.review(WEEK_ONE, day)
    reviews = coach.ask("history", "2025-03-10")["reviews"]
    assert [review["verdict"] for review in reviews[1:]] == ["untested", "kept"]


@pytest.mark.parametrize(("between", "weeks"), [((), 1), (("2025-05-12", "2025-07-14"), 26)])
def test_months_after_an_old_export_ends_are_no_clean_weeks(product, between, weeks):
    file = product.trades(*WEEK_ONE, THIRD_BUY)
    product.text("review", file, "--as-of", FIRST, "--rule", "no_averaging_down")
    for day in (*between, "2025-09-01"):
        product.text("review", file, "--as-of", day, "--rule", "skip")
    (rule,) = product.json("history", "--as-of", "2025-09-01", "--json")["rules"]
    assert rule["after"] == {"times": 1, "weeks": weeks}


def test_a_plan_that_began_before_the_rule_is_no_breach_before_or_since(product):
    days = [date(2024, 9, 6) + timedelta(weeks=2 * n) for n in range(18)]
    rows = [f"QZAA,BUY,{500 / (100 - n):.4f},{100 - n},{day}" for n, day in enumerate(days)]
    file = product.trades(*rows)
    for day, rule in ((FIRST, "max_adds:2"), ("2025-05-05", "skip")):
        product.text("review", file, "--as-of", day, "--rule", rule)
    (rule,) = product.json("history", "--as-of", "2025-05-05", "--json")["rules"]
    assert (rule["before"]["times"], rule["after"]["times"]) == (0, 0)
