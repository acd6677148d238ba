import json
from pathlib import Path

import pytest

from support.coach import CALM, FIRST, SECOND, THIRD, THIRD_BUY, WEEK_ONE, price_rows

RULE = "no_averaging_down"
BREACH = [{"date": "2025-03-10", "symbol": "QZLO"}]


def outcome(plan):
    result = plan["reconciliation"]
    return result["verdict"], result["breaches"], result["streak"]


def kinds(plan):
    return [question["kind"] for question in plan["question_queue"]]


@pytest.mark.parametrize("export", [[*WEEK_ONE, THIRD_BUY], [THIRD_BUY], [WEEK_ONE[-1], THIRD_BUY]])
def test_any_export_shows_the_breach_and_what_it_has_cost(coach, export):
    coach.review(WEEK_ONE, FIRST, RULE)
    card = coach.review(export, SECOND)
    assert (outcome(coach.plan), kinds(coach.plan)[0]) == (("broken", BREACH, 0), "rule_breach")
    assert "$500" in card  # 100 shares bought at 60 are now at 55, and the index is flat
    assert coach.ask("positions", SECOND)["positions"]["QZLO"]["shares"] == 300


def test_the_streak_grows_with_any_export_and_a_breach_is_counted_once(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([THIRD_BUY], SECOND)
    coach.review([*WEEK_ONE, THIRD_BUY], "2025-03-24")
    assert outcome(coach.plan) == ("kept", [], 1)
    assert outcome(coach.prepare([THIRD_BUY], THIRD)) == ("kept", [], 2)


def test_a_breach_that_an_earlier_export_lacked_is_not_missed(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([], SECOND)
    assert outcome(coach.prepare([*WEEK_ONE, THIRD_BUY], THIRD)) == ("broken", BREACH, 0)


def test_an_exception_needs_its_reason_and_keeps_the_rule(coach, product):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.prepare([THIRD_BUY], SECOND)
    bare = "preview", "--session-id", coach.session, "--answer", "rule_breach=exception"
    assert product.refusal(*bare)["code"] == "incomplete_answer"
    answer = {"choice": "exception", "note": "a rights issue"}
    assert "a rights issue" in coach.preview({"rule_breach": answer})["private_card"]
    coach.finalize("skip")
    assert outcome(coach.prepare([THIRD_BUY], THIRD))[0] == "kept"


def test_a_rule_in_the_users_own_words_is_asked_about(coach):
    coach.prepare(WEEK_ONE, FIRST)
    coach.finalize("custom", "--rule-text", "Sleep on every order")
    coach.review([], SECOND, choices={"own_rule": "kept"})
    assert outcome(coach.plan)[0] == "unknown"
    assert "Sleep on every order" in coach.question("own_rule")["question"]
    assert coach.ask("history", SECOND)["reviews"][1]["verdict"] == "kept"


def test_an_explained_finding_is_not_asked_again_until_something_changes(coach):
    coach.review(WEEK_ONE, FIRST, choices={"add_to_loser": "planned_tranche"})
    assert "add_to_loser" not in kinds(coach.prepare([], "2025-03-07"))
    assert "add_to_loser" in kinds(coach.prepare([THIRD_BUY], SECOND))


def test_a_review_cannot_go_back_in_time(coach, product):
    coach.review(WEEK_ONE, SECOND)
    assert product.refusal("prepare", "--as-of", FIRST)["code"] == "before_last_review"


def test_a_thesis_is_quoted_back_and_a_correction_points_to_it(coach, product):
    thesis = {"ticker": "qzlo", "author": "user", "why": "Best pumps", "horizon_days": 20}
    coach.review(WEEK_ONE, FIRST, thesis_updates=[thesis])
    assert coach.plan["thesis_tickers"] == ["QZLO"]
    assert "Best pumps" not in coach.review([], "2025-03-07")
    guess = {"ticker": "QZLO", "why": "Probably cheap"}
    card = coach.review([THIRD_BUY], SECOND, thesis_updates=[guess])
    assert "bought 100 QZLO" in card and "You had said: “Best pumps”" in card
    card = coach.review([], THIRD)
    assert "past its horizon" in card and "Best pumps" in card and "Probably cheap" not in card
    first, second = map(json.loads, (product.root / "theses.jsonl").read_text().splitlines())
    assert (second["revises"], second["author"]) == (first["id"], "agent")


def test_an_exit_is_followed_up_once_at_each_milestone(coach):
    swap = [
        "QZUP,BUY,100,100,2025-01-06",
        "QZUP,SELL,100,120,2025-02-24",
        "QZNW,BUY,100,100,2025-02-25",
    ]
    coach.review([*CALM, *swap], FIRST, choices={"exit": "swap"})
    assert "days after you sold" not in coach.review([], SECOND)
    card = coach.review([], THIRD, choices={"exit_reason": "no_longer"})
    assert "30 days after you sold QZUP" in card and "+25%" in card and "QZNW, which" in card
    assert "days after you sold" not in coach.review([], "2025-04-07")
    assert "60 days after you sold QZUP on 2025-02-24, it returned +50%" in coach.review(
        [], "2025-04-28"
    )
    # 100 shares sold at 120 are now at 180, and the index is flat.
    assert "cost $6,000" in coach.ask("history", "2025-04-28")["exit_reasons"][0]


def test_nobody_is_asked_whether_their_nerves_still_hold(coach):
    sold = ["QZUP,BUY,100,100,2025-01-06", "QZUP,SELL,100,120,2025-02-24"]
    coach.review([*CALM, *sold], FIRST, choices={"exit": "nerves"})
    assert "30 days after you sold QZUP" in coach.review([], THIRD)
    assert "exit_reason" not in kinds(coach.plan)


def test_the_profile_is_offered_once_and_set_beside_its_finding(coach, product):
    profile = {"goals": "A house", "principles": ["Sleep well", "Never average down"]}
    coach.review(WEEK_ONE, FIRST, profile=profile)
    written = (product.root / "profile.md").read_text()
    assert coach.plan["offer_profile"] and "2. Never average down" in written
    card = coach.review([THIRD_BUY], SECOND, profile={"goals": "Something else"})
    assert not coach.plan["offer_profile"] and "Never average down" in card
    assert (product.root / "profile.md").read_text() == written


def test_a_snapshot_starts_a_book_and_a_later_one_is_reconciled(coach, product):
    def snapshot(day, shares):
        held = [{"ticker": "QZLO", "shares": shares, "avg_cost": 90}]
        return "--snapshot", product.write(
            "held.json", json.dumps({"as_of": day, "positions": held})
        )

    plan = coach.prepare([], FIRST, *snapshot(FIRST, 200))
    assert plan["route"] == "snapshot_review" and "add_to_loser" not in kinds(plan)
    coach.finalize(RULE)
    coach.review([THIRD_BUY], SECOND)
    assert outcome(coach.plan) == ("broken", BREACH, 0)
    plan = coach.prepare([], THIRD, *snapshot(THIRD, 250))
    assert any("differ from the book in QZLO" in note for note in plan["notes"])
    coach.finalize("skip")
    assert coach.ask("positions", THIRD)["positions"]["QZLO"]["shares"] == 250


def test_consider_states_the_consequences_and_saves_nothing(coach, product):
    thesis = {"ticker": "QZLO", "author": "user", "why": "Best pumps"}
    coach.review(WEEK_ONE, FIRST, RULE, thesis_updates=[thesis])
    before = sorted(product.root.rglob("*"))
    more = coach.ask("consider", SECOND, "buy", 100, "qzlo")
    assert (more["verdict"], len(more["lines"])) == ("breaks", 5)
    assert more["weight_before"] == pytest.approx(11_000 / 59_000)
    assert more["weight_after"] == pytest.approx(16_500 / 64_500)
    assert "Best pumps" in more["lines"][3] and "-$2,500" in more["lines"][4]
    less = coach.ask("consider", SECOND, "sell", 200, "QZLO", "--cash", 1000)
    assert (less["verdict"], less["weight_after"]) == ("keeps", 0)
    assert product.refusal("consider", "buy", 1, "QZXX", "--json")["code"] == "price_needed"
    assert sorted(product.root.rglob("*")) == before


def test_only_what_came_after_a_commitment_counts_as_progress(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([THIRD_BUY], SECOND)
    coach.review([THIRD_BUY], THIRD)
    history = coach.ask("history", THIRD)
    assert [review["verdict"] for review in history["reviews"]] == [None, "broken", "kept"]
    (rule,) = history["rules"]
    assert (rule["before"], rule["after"]) == ({"times": 1, "weeks": 8}, {"times": 1, "weeks": 4})


def test_render_redraws_the_saved_card_in_either_language(coach, product):
    card = coach.review(WEEK_ONE, FIRST, RULE)
    assert product.json("render", "--json")["private_card"] == card
    product.text("render", "--language", "zh-TW", "--out", "cards")
    assert "規則" in (product.folder / "cards" / "card-private.md").read_text(encoding="utf-8")


def test_the_language_follows_the_flag_then_the_last_review_then_the_locale(coach, product):
    product.env["LANG"] = "zh_TW.UTF-8"
    assert coach.prepare(WEEK_ONE, FIRST)["language"] == "zh-TW"
    coach.prepare(WEEK_ONE, FIRST, "--language", "en")
    coach.finalize("skip")
    assert coach.prepare([], SECOND)["language"] == "en"


def test_demo_weeks_plays_a_first_visit_a_breach_and_a_kept_rule(product):
    played = product.json("demo-weeks", "--json")
    assert [review["verdict"] for review in played["reviews"]] == [None, "broken", "kept"]
    assert not list(product.home.iterdir()) and not list((product.folder / "temp").iterdir())


def test_only_the_history_of_the_demo_says_that_it_is_invented(coach, product):
    root = "--root", product.folder / "demo"
    product.text("demo-weeks", *root)
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    assert "are invented" in product.text("history", *root)
    assert "are invented" not in product.text("history", "--as-of", FIRST)


def test_a_cap_is_not_called_broken_on_part_of_a_book(coach):
    older_shares = "QZUP,SELL,500,150,2025-02-25"
    coach.review([*CALM, older_shares], FIRST, "max_position:20")
    assert "not all of them" in coach.ask("consider", FIRST, "buy", 900, "QZNW")["lines"][0]
    assert outcome(coach.prepare(["QZNW,BUY,900,100,2025-03-10"], SECOND))[0] == "unknown"


def test_progress_counts_an_exit_that_was_overdue_before_the_rule(coach):
    coach.review([*CALM, "QZLO,BUY,100,100,2025-01-06"], "2025-03-12", "loss_limit:20")
    coach.review(CALM, THIRD)
    history = coach.ask("history", THIRD)
    assert history["reviews"][-1]["breaches"] == history["rules"][0]["after"]["times"] == 1


@pytest.mark.parametrize(("as_of", "is_late"), [("2025-03-10", False), (THIRD, True)])
def test_a_horizon_runs_from_the_day_that_it_was_stated(coach, as_of, is_late):
    thesis = {"ticker": "QZLO", "author": "user", "horizon_days": 20}
    coach.review([*CALM, "QZLO,BUY,100,100,2025-01-06"], FIRST, thesis_updates=[thesis])
    coach.prepare([], as_of)
    page = Path(coach.preview()["page"]).read_text(encoding="utf-8")
    assert ("You gave QZLO 20 days" in page) is is_late


def test_the_breaches_shown_are_those_that_moved_the_most_money(coach):
    # The three larger adds were made at the day's close, so only the small one has cost anything.
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    adds = [f"QZLO,BUY,50,55,2025-03-{day}" for day in (12, 13, 14)]
    coach.prepare([*WEEK_ONE, "QZLO,BUY,30,65,2025-03-04", *adds], SECOND)
    verdict = coach.preview()["private_card"].split("## New since")[0]
    assert "These are the largest" in verdict and "Bought 30 QZLO at $65.00 | -$300" in verdict


def test_more_overdue_exits_than_a_review_stores_all_keep_their_day(coach, product):
    names = [f"QY{letter}" for letter in "ABCDEFGHIJKL"]
    days = sorted({row[:10] for row in price_rows()})
    levels = {day: 100 if day < "2025-03-05" else 70 if day < "2025-03-12" else 60 for day in days}
    rows = [f"{day},{name},{levels[day]}" for name in names for day in days]
    product.write("prices.csv", "\n".join(["Date,Symbol,Close", *price_rows(), *rows]))
    bought = [f"{name},BUY,100,100,2025-01-06" for name in names]
    coach.review(bought, FIRST, "loss_limit:20")
    coach.review(bought, SECOND)
    assert "broken 12 times. So far that has cost $12,000" in coach.review(bought, THIRD)


@pytest.mark.parametrize("without_export", [False, True])
def test_a_missed_exit_is_not_taken_for_that_of_an_earlier_position(coach, without_export):
    first = [*CALM, "QZLO,BUY,100,100,2025-01-06"]
    coach.review(first, "2025-01-31", "loss_limit:5")
    coach.review(first, "2025-02-10")
    again = [*first, "QZLO,SELL,100,80,2025-02-12", "QZLO,BUY,30,80,2025-02-20"]
    if without_export:
        coach.review([], "2025-03-05")
        again.append("QZLO,SELL,30,65,2025-03-05")
    else:
        coach.review(again, FIRST)
    coach.prepare(again, SECOND)
    assert "2025-03-04 | 30 QZLO was due" in coach.preview()["private_card"]


def test_more_breaches_than_are_listed_get_no_first_day_or_count_of_stocks(coach):
    coach.review(WEEK_ONE, FIRST, "max_daily_trades:1")
    buys = [f"QY{letter},BUY,{n + 1},100,2025-03-10" for n, letter in enumerate("ABCDEFGHIJKLMN")]
    coach.prepare([*WEEK_ONE, *buys], SECOND)
    asked = coach.question("rule_breach")["question"]
    assert "13 times, including in QY" in asked and " more" not in asked.split("broken")[1]


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (WEEK_ONE, "kept"),
        (WEEK_ONE[:-1], "unknown"),
        (["QZNW,BUY,5,100,2024-07-01", "QZNW,SELL,5,100,2024-08-01"], "unknown"),
    ],
    ids=["the same again", "an earlier export", "older history"],
)
def test_an_old_export_shows_nothing_of_the_rule(coach, rows, verdict):
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    assert coach.prepare(rows, SECOND)["reconciliation"]["verdict"] == verdict


def test_a_breach_that_is_withdrawn_is_not_held_against_the_next_one(coach):
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    coach.review([*WEEK_ONE, THIRD_BUY], SECOND)
    rows = [*WEEK_ONE, THIRD_BUY, "QZLO,BUY,100,55,2025-03-20"]
    coach.prepare(rows, THIRD)
    assert "at your last review too" in coach.preview()["private_card"]
    wrong = coach.ask("trades", SECOND, "--symbol", "QZLO", "--from", "2025-03-10")["trades"]
    coach.product.text("correct", wrong[0]["id"], "--remove", "--as-of", SECOND)
    coach.prepare(rows, THIRD)
    assert "at your last review too" not in coach.preview()["private_card"]


def test_a_fill_whose_date_was_corrected_does_not_make_its_export_old(coach):
    coach.review(WEEK_ONE, FIRST, "no_averaging_down")
    (last,) = coach.ask("trades", FIRST, "--from", "2025-02-01")["trades"]
    coach.product.text("correct", last["id"], "--date", "2025-02-04", "--as-of", FIRST)
    assert coach.prepare(WEEK_ONE, SECOND)["reconciliation"]["verdict"] == "kept"
