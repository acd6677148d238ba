"""Decisions in coach memory, and records that are built from it."""

import json
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pytest

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.book.fold import fold
from fomo_kernel.journal.follow_up import open_rules
from fomo_kernel.journal.from_fills import Explained, record_of
from fomo_kernel.journal.operating import adopted
from fomo_kernel.model.events import Side, Split, Trade
from fomo_kernel.model.market import MarketData, PriceSeries
from fomo_kernel.model.session import JournalDecision, Session
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.model.thesis import Thesis
from fomo_kernel.render.words import Words
from fomo_kernel.store.sessions import read_sessions
from fomo_kernel.workflow.theses import paired_with_cycles
from support.coach import FIRST, SECOND, THIRD, THIRD_BUY, WEEK_ONE, Coach


def day(number):
    return date(2025, 6, 2) + timedelta(number)


def fills(*rows):
    """Each row is a day's number, shares (negative for a sale) and a price."""
    return [
        Trade(
            day=day(number),
            source=NO_SOURCE,
            symbol="KELP",
            side=Side.BUY if shares > 0 else Side.SELL,
            quantity=Decimal(abs(shares)),
            price=Decimal(price),
            currency="USD",
        )
        for number, shares, price in rows
    ]


def built(closes, *rows, splits=(), revised_stop=None, **plan):
    """100 shares bought at 40 on day 0, with a stop at 36 and a target of 50 set that evening."""
    book = fold(fills((0, 100, 40), *rows), day(max(len(closes) - 1, 3)), splits)
    bars, days = np.array(closes, dtype=float), np.arange(len(closes)) + day(0).toordinal()
    series = {"KELP": PriceSeries(days, *[bars] * 5, "USD")} if closes else {}
    theses = [Thesis("t", "KELP", day(0), "user", stop=36, target=50, size=150, **plan)]
    if revised_stop:
        theses.append(Thesis("u", "KELP", day(1), "user", stop=revised_stop))
    portfolio = Portfolio(book, MarketData("USD", series))
    plans = [thesis for _, thesis in paired_with_cycles(book, theses)]
    return record_of(book.cycles[0], plans, portfolio, Explained()).actual


@pytest.mark.parametrize(
    ("closes", "rows", "ignored"),
    [
        ([40, 39, 36, 38], [], False),
        ([40, 35, 35, 38], [], True),
        ([40, 39, 38, 35], [], None),
        ([40, 35, 34, 33], [(2, -100, 34)], False),
        ([40, 35, 34, 33], [(3, -100, 33)], True),
        ([], [], None),
    ],
)
def test_a_stop_is_ignored_only_after_a_day_to_act(closes, rows, ignored):
    assert built(closes, *rows).stop_ignored is ignored


def test_a_split_is_not_a_fall_through_the_stop():
    split = Split(day=day(2), source=NO_SOURCE, symbol="KELP", ratio=Decimal(2))
    actual = built([20, 20, 19, 21, 22], splits=[split])
    assert (actual.stop_ignored, actual.shares, actual.entry) == (False, 200, 20)


def test_a_revised_stop_is_a_move_to_ask_about():
    actual = built([40, 39, 35, 35, 35], revised_stop=30)
    assert (actual.stop_moved, actual.stop_move_planned, actual.stop_ignored) == (True, None, False)


def test_an_exit_is_early_only_before_any_reason_of_the_plan():
    early = built([40, 41, 42, 47, 51], (2, -100, 42))
    assert (early.premature_exit, early.target_reached_on) == (True, day(4))
    assert built([40, 41, 42, 35, 51], (2, -100, 42)).target_reached_on is None
    assert built([40, 50, 42, 47], (2, -100, 42)).premature_exit is False
    assert built([40, 41, 42, 47], (2, -100, 42), horizon_days=2).premature_exit is False


def test_an_add_within_the_planned_size_is_planned():
    adds = built([40, 39, 38, 38], (1, 50, 39), (2, 50, 38)).adds
    assert [(add.planned, add.losing) for add in adds] == [(True, True), (False, True)]


def unpriced(rows, as_of):
    return Portfolio(fold(fills((0, 100, 40), *rows), day(as_of)), MarketData("USD", {}))


def standing(rule_id, rows, as_of, reviewed=None):
    decision = JournalDecision("r", "accept_rules", (adopted(rule_id, day(4)),))  # a Friday
    sessions = [Session("j", 1, "journal", day(4), "en", journal=decision)]
    if reviewed:
        sessions.append(Session("r", 2, "review", day(reviewed), "en"))
    reminders, questions = open_rules(sessions, unpriced(rows, as_of))
    return " ".join(map(Words().tell, reminders)), len(questions)


def test_a_review_only_day_is_the_next_weekday_and_allows_selling():
    assert "broken on 2025-06-09" in standing("review_only_day", [(7, 10, 40)], 9)[0]
    assert "kept" in standing("review_only_day", [(7, -10, 40), (8, 10, 40)], 9)[0]
    assert standing("review_only_day", [(7, 10, 40)], 16, reviewed=9) == ("", 0)


def test_a_ban_on_adding_to_losers_is_judged_as_the_standing_rule_is():
    plan = [(-21, 10, 46), (-14, 10, 45), (-7, 10, 46), (7, 10, 38), (14, 10, 39)]
    assert "broken" not in standing("no_adds_to_losers", plan, 16)[0]
    assert "broken on 2025-06-11" in standing("no_adds_to_losers", [*plan, (9, 77, 35)], 16)[0]


def test_a_rule_for_five_trades_does_not_bind_the_sixth():
    rows = [(7, 3, 41), (8, 50, 42), (9, 11, 43), (10, 200, 44), (11, 25, 45), (14, 90, 30)]
    assert "broken" not in standing("no_adds_to_losers", rows, 16)[0]
    assert "broken" in standing("no_adds_to_losers", rows[1:], 16)[0]


def test_a_rule_for_two_trades_is_asked_about_until_they_are_reviewed():
    rows = [(7, 50, 40), (10, 40, 40), (11, 500, 40)]
    assert standing("half_risk", [], 9)[1] == 0
    text, asked = standing("half_risk", rows, 12, reviewed=8)
    assert "50% of your usual" in text and "ended" in text and asked == 1
    assert standing("half_risk", rows, 20, reviewed=12) == ("", 0)


def test_a_remembered_position_is_reviewed_and_the_decision_is_followed_up(product, check_report):
    coach = Coach(product)
    plan = {"ticker": "QZLO", "author": "user", "why": "New plant", "stop": 62, "size": 200}
    coach.review(WEEK_ONE, FIRST, thesis_updates=[plan])
    coach.review([THIRD_BUY], SECOND)
    answers = product.write("answers.yaml", "planned: {setup_confirmed: true}")
    flags = "--symbol", "qzlo", "--input", answers, "--decision", "accept_rules"
    report = coach.ask("journal", SECOND, *flags)
    check_report(report)
    (record,) = report["records"]
    assert record["planned"]["setup_confirmed"] and record["planned"]["stop"] == 62
    assert (record["actual"]["stop_passed_on"], record["actual"]["shares"]) == ("2025-03-10", 300)
    assert report["overall_verdict"] == "COOL_DOWN"
    coach.ask("journal", SECOND, *flags)
    assert [session.kind for session in read_sessions(product.root)].count("journal") == 1

    card = coach.review(["QZLO,BUY,10,55,2025-03-18"], THIRD, choices={"operating_rule": "partly"})
    assert "review-only day" in card and "broken on 2025-03-18" in card

    month = coach.ask("journal", THIRD, "--month", "2025-03")
    assert (month["review_type"], month["source_records"]) == (
        "monthly_aggregate",
        ["QZLO_2025-01-06"],
    )
    assert product.refusal("journal", "--month", "2024-03", "--stdout")["code"] == "empty_month"


def test_a_later_decision_replaces_the_earlier(product, record):
    file = product.write("r.json", json.dumps(record(actual={"risk_r": 2, "hesitated": True})))
    flags = "journal", "--input", file, "--as-of", day(4), "--stdout", "--decision"
    decided = product.json(*flags, "modify_rules", "--keep", 2, "--rule-text", "Walk first")
    assert len(decided["human_decision"]["rules"]) == 2
    book = unpriced([], 9)
    assert "Walk first" in Words().tell(open_rules(read_sessions(product.root), book)[1][0].text)
    product.json(*flags, "defer")
    assert open_rules(read_sessions(product.root), book) == ((), ())


def test_a_demo_position_needs_no_typed_record(product):
    root = "--root", product.folder / "demo"
    product.text("demo-weeks", *root)
    (record,) = product.json("journal", "--symbol", "BOTOWL", "--stdout", *root)["records"]
    assert {"stop", "target", "shares"} <= set(record["planned"])
    assert "stop_ignored" in record["actual"]


def month_of(product, rows, month="2025-03"):
    product.text("review", product.trades(*rows), "--as-of", "2025-03-31", "--rule", "skip")
    return product.json("journal", "--month", month, "--stdout")


def test_a_days_positions_in_one_symbol_all_count_in_the_order_of_their_closes(product):
    trips = [("QZAA", 9), ("QZAA", 11), ("QZAA", 8)]
    rows = ["QZBB,BUY,1,10,2025-03-03"]
    for symbol, price in trips:
        rows += [f"{symbol},BUY,5,10,2025-03-04", f"{symbol},SELL,5,{price},2025-03-04"]
    report = month_of(product, [*rows, "QZBB,SELL,1,9,2025-03-04"])
    assert [(r["trade_id"], r["outcome"]) for r in report["records"][:4]] == [
        ("QZAA_2025-03-04", "loss"),
        ("QZAA_2025-03-04_2", "win"),
        ("QZAA_2025-03-04_3", "loss"),
        ("QZBB_2025-03-03", "loss"),
    ]


def test_a_month_answers_only_for_its_own_adds(product):
    days = "01-06", "01-21", "02-28", "03-03"
    rows = [f"QZAA,BUY,{7 + 3 * n},{50 - 5 * n},2025-{day}" for n, day in enumerate(days)]
    assert [add["price"] for add in month_of(product, rows)["records"][0]["actual"]["adds"]] == [35]


@pytest.mark.parametrize(
    ("premium", "outcome", "whole"), [(1, "loss", "-$350"), (7, "mixed", "+$250")]
)
def test_shares_that_were_called_away_have_an_outcome(product, premium, outcome, whole):
    call = "QZAA250321C00045000"
    put = "QZAA250307P00050000"
    rows = [f"{put},SELL TO OPEN,1,0.5,2025-03-03", f"{put},ASSIGNED,1,0,2025-03-07"]
    rows += ["QZAA,BUY,100,50,2025-03-07", f"{call},SELL TO OPEN,1,{premium},2025-03-10"]
    rows += [f"{call},ASSIGNED,1,0,2025-03-21", "QZAA,SELL,100,45,2025-03-21"]
    product.text("review", product.trades(*rows), "--as-of", "2025-03-31", "--rule", "skip")
    report = product.json("journal", "--symbol", "QZAA", "--stdout")
    assert report["records"][0]["outcome"] == outcome and f"has realized {whole}" in str(report)
