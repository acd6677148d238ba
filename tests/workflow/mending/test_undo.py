"""`undo`: the last session stops counting, and nothing is destroyed."""

import json

import pytest

from support.coach import FIRST, SECOND, THIRD_BUY, WEEK_ONE
from support.memories import contents

ONE, TWO = "QZA,BUY,10,60,2024-01-10", "QZB,BUY,5,40,2024-04-03"


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_it_takes_back_trades_answers_theses_and_rule(coach, desk, product):
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    asked = "positions", "history"
    before, summaries = [coach.ask(name, SECOND) for name in asked], contents(product.root)
    question = coach.prepare([*WEEK_ONE, THIRD_BUY], SECOND)["question_queue"][0]
    answer = {"question_id": question["id"], "choice": question["options"][0]["value"]}
    thesis = {"ticker": "QZLO", "author": "user", "why": "Xylophones"}
    coach.preview(answers=[answer], thesis_updates=[thesis])
    coach.finalize("max_position:15")
    sessions = contents(product.root / "sessions")

    shown = desk.ask("undo")
    assert (shown["status"], shown["session_id"]) == ("would_undo", coach.session)
    assert shown["lines"][1:3] == ["1 fill leaves your record (QZLO).", "1 answer goes."]
    assert "QZLO" in shown["lines"][3] and "earlier rule stands again" in shown["lines"][4]
    assert contents(product.root / "sessions") == sessions

    assert desk.ask("undo", "--confirm", "--language", "en")["status"] == "undone"
    assert [coach.ask(name, SECOND) for name in asked] == before
    assert "Xylophones" not in str(coach.ask("consider", SECOND, "buy", 1, "QZLO"))
    now = contents(product.root)
    assert sessions.items() < contents(product.root / "sessions").items()
    assert all(now[name] == summaries[name] for name in ("ledger.jsonl", "rules.jsonl"))


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_it_can_be_repeated_down_to_nothing(desk, product, language):
    desk.review([ONE], "2024-04-01", rule="max_adds:2")
    desk.review([ONE, TWO], "2024-04-08")
    desk.ask("correct", "--held", "QZC", 3, 10)
    kinds = [desk.ask("undo", "--confirm", "--language", language)["kind"] for _ in range(3)]
    assert kinds == ["correction", "review", "review"]
    assert desk.refused("undo") == "nothing_to_undo" and desk.held() == {}
    assert desk.ask("prepare", product.trades(ONE))["review_plan"]["route"] == "first_review"


@pytest.mark.parametrize("day", ["2024-04-05", "2024-04-08"])
def test_what_was_undone_can_be_given_again_even_for_an_earlier_day(desk, day):
    desk.review([ONE], "2024-04-01")
    desk.review([ONE, TWO], "2024-04-08")
    desk.ask("undo", "--confirm")
    desk.review([ONE, TWO], day)
    assert desk.held() == {"QZA": 10, "QZB": 5}
    assert [review["as_of"] for review in desk.ask("history")["reviews"]] == ["2024-04-01", day]


def test_with_an_id_a_second_run_undoes_nothing_more(desk):
    desk.review([ONE], "2024-04-01")
    first = desk.ask("undo")["session_id"]
    desk.review([ONE, TWO], "2024-04-08")
    assert desk.refused("undo", "--confirm", "--session-id", first) == "not_last_session"
    again = "undo", "--confirm", "--session-id", desk.ask("undo")["session_id"]
    assert desk.ask(*again) == desk.ask(*again)
    assert desk.held() == {"QZA": 10}


def test_the_log_shows_the_standing_rule_on_every_line(desk, product):
    desk.review([ONE], "2024-04-01", rule="max_adds:2")
    desk.review([ONE], "2024-04-08")
    desk.review([ONE], "2024-04-15", rule="min_hold:30")
    desk.ask("undo", "--confirm")
    log = lines(product.root / "log.jsonl")
    assert [line["rule"] for line in log] == [*["max_adds:2"] * 2, "min_hold:30", "max_adds:2"]
    assert [line["chosen_rule"] for line in log] == ["max_adds:2", None, "min_hold:30", None]
    assert log[3]["undoes"] == log[2]["session_id"]
    [state] = lines(product.root / "last_state.json")
    assert (state["last_review"]["number"], state["standing_rule"]["kind"]) == (2, "max_adds")


def test_an_option_is_named_by_its_terms(desk, product):
    bought = product.trades("QZA240621C00060000,BUY,1,2,2024-01-10")
    product.text("review", bought, "--as-of", "2024-01-11", "--rule", "skip")
    assert desk.ask("undo")["lines"][1] == "1 fill leaves your record (QZA 60 call 2024-06-21)."
