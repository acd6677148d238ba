"""Progress over time: the reasons that paid, and the page's charts."""

import re
from datetime import date
from pathlib import Path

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
