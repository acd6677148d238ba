"""The weekly card: what is new comes first, and the record returns only when it has news."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest

from support.coach import CALM, FIRST, SECOND, THIRD, THIRD_BUY, WEEK_ONE
from support.prices import flat, price_text

RULE = "no_averaging_down"
NEW_NAME = "QZNW,BUY,10,100,2025-03-11"
RISER = "QZUP,BUY,100,100,2025-01-06"


def thesis(ticker, author="user", **levels):
    return {"thesis_updates": [{"ticker": ticker, "author": author, "why": "Pumps", **levels}]}


def kinds(coach):
    return [question["kind"] for question in coach.plan["question_queue"]]


def weeks_after(first, count):
    return [str(date.fromisoformat(first) + timedelta(weeks=n)) for n in range(1, count + 1)]


def test_a_kept_week_is_short_and_asks_for_no_rule(coach, product):
    first = coach.review(WEEK_ONE, FIRST, RULE)
    coach.prepare([*WEEK_ONE, NEW_NAME], SECOND)
    shown = coach.preview()
    card = shown["private_card"]
    assert len(card) < len(first) / 2 and not shown["offer_rule"] and "Choose" not in card
    assert "**-$2,000** change" in card  # 200 shares went from 65 to 55
    assert "2025-03-11: bought 10 QZNW at $100.00. A new position." in card
    # 18,000 was paid for shares now worth 11,000, and the add of 100 at 80 lost 25 a share.
    assert "-$7,000; you are $7,000 behind the index" in card
    assert "Averaging down, $2,500 so far" in card
    assert "What you hold" in Path(shown["page"]).read_text(encoding="utf-8")
    full = product.json("preview", "--session-id", coach.session, "--full")["private_card"]
    assert "What you hold" in full and "Choose" not in full
    coach.finalize("skip")
    assert "What you hold" in product.json("render", "--full", "--json")["private_card"]
    assert "What you hold" not in product.text("render")


def test_the_week_is_set_against_the_same_money_in_the_index(coach):
    coach.review([*CALM, "QZLO,BUY,100,100,2025-01-06"], SECOND)
    coach.prepare([], THIRD, "--benchmark", "QZUP")
    # The index rose from 120 to 150 on 20 March, when 48,000 + 100 × 55 was held.
    card = coach.preview()["private_card"]
    assert "**-$500**" in card and "in the index (+25%): +$13,375" in card


def test_without_prices_the_week_counts_what_was_realized(product):
    rows = "QZAA,BUY,10,100,2025-01-06", "QZBB,BUY,10,100,2025-01-06"
    product.text("review", product.trades(*rows), "--as-of", FIRST, "--rule", "skip")
    later = product.trades(*rows, "QZAA,SELL,10,130,2025-03-07")
    screen = " ".join(product.text("review", later, "--as-of", SECOND).split())
    assert "+$300 realized" in screen and "still open has no price" in screen
    assert "Closed after 60 days, for +$300" in screen and "in the index" not in screen


def test_the_record_returns_in_full_once_when_its_focus_changes(coach):
    coach.review(CALM, FIRST)
    rows = [*CALM, "QZLO,BUY,200,65,2025-03-04", "QZLO,BUY,200,60,2025-03-10"]
    assert "What you hold" in coach.review(rows, SECOND)
    assert "What you hold" not in coach.review(rows, "2025-03-24")


def test_a_note_on_the_data_is_given_once(coach):
    coach.review(WEEK_ONE, FIRST)
    rows = [*WEEK_ONE, "QZXX,BUY,1,100,2025-03-10"]
    assert "no prices for QZXX" in coach.review(rows, SECOND)
    card = coach.review(rows, "2025-03-18")
    assert "no prices for QZXX" not in card and "earlier note" in card


def test_a_trade_that_the_last_export_lacked_is_new(coach):
    coach.review(WEEK_ONE, FIRST)
    assert "No new export" in coach.review([], SECOND)
    assert "2025-03-11: bought 10 QZNW" in coach.review([*WEEK_ONE, NEW_NAME], THIRD)


def test_a_busy_week_lists_the_largest_and_sums_up(coach):
    coach.review(CALM, FIRST)
    days = [f"2025-03-{day:02}" for day in (4, 5, 6, 7, 10, 11, 12, 13)]
    rows = [
        f"QZNW,{'SELL' if at % 2 else 'BUY'},{10 * (1 + at // 2)},{100 + at % 2},{day}"
        for at, day in enumerate(days)
    ]
    card = coach.review([*CALM, *rows], SECOND)
    assert "the 6 largest or most telling of 8" in card and "bought 10 " not in card
    assert "You closed 4 positions and 4 won, for +$100 in all" in card  # 10 + 20 + 30 + 40


def test_a_buy_under_the_stop_is_said_to_be_under_it(coach):
    coach.review(WEEK_ONE, FIRST, **thesis("QZLO", stop=62, size=250))
    card = coach.review([*WEEK_ONE, THIRD_BUY], SECOND)
    assert coach.plan["stops_passed"] == ["QZLO"]
    assert "down 33% on its average price of $90.00: that makes 2 adds" in card
    assert "past your stop of $62.00. It makes 300 shares, where you had set 250" in card
    assert "QZLO passed your stop of $62.00 on 2025-03-10. It is at $55.00" in card
    assert "QZLO is still past your stop of $62.00, now at $50.00" in coach.review([], THIRD)


@pytest.mark.parametrize(("author", "stop"), [("agent", 62), ("user", 54)])
def test_a_guess_or_a_stop_not_reached_is_not_held_against_the_user(coach, author, stop):
    coach.review(WEEK_ONE, FIRST, **thesis("QZLO", author, stop=stop))
    assert "stop" not in coach.review([*WEEK_ONE, THIRD_BUY], SECOND)
    assert coach.plan["stops_passed"] == []


@pytest.mark.parametrize(
    ("sale", "said"),
    [("60,2025-03-10", "and you acted on it"), ("55,2025-03-17", "11% past your stop")],
)
def test_only_a_sale_near_the_stop_is_said_to_follow_it(coach, sale, said):
    coach.review(WEEK_ONE, FIRST, **thesis("QZLO", stop=62))
    assert said in coach.review([*WEEK_ONE, f"QZLO,SELL,200,{sale}"], SECOND)
    assert coach.plan["stops_passed"] == []


def test_a_shorts_stop_is_above_the_price(coach):
    coach.review([*CALM, "QZUP,SHORT,100,100,2025-01-06"], FIRST, **thesis("QZUP", stop=140))
    assert coach.prepare([], SECOND)["stops_passed"] == []
    assert coach.prepare([], THIRD)["stops_passed"] == ["QZUP"]


def test_a_target_is_named_once(coach):
    coach.review([*CALM, RISER], FIRST, **thesis("QZUP", target=140))
    assert "reached your target of $140.00 on 2025-03-20" in coach.review([], THIRD)
    assert "target" not in coach.review([], "2025-04-07")


def test_questions_are_about_new_trades_and_never_twice_running(coach):
    coach.review(WEEK_ONE, FIRST)
    assert "add_to_loser" in kinds(coach)
    coach.review(WEEK_ONE, "2025-03-07")
    assert kinds(coach) == []
    coach.review([*WEEK_ONE, THIRD_BUY], SECOND)
    assert "add_to_loser" in kinds(coach)
    coach.review([*WEEK_ONE, THIRD_BUY, "QZLO,BUY,30,55,2025-03-18"], THIRD)
    assert "add_to_loser" not in kinds(coach)


def test_a_second_breach_offers_another_rule_instead_of_the_same_question(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([*WEEK_ONE, THIRD_BUY], SECOND, choices={"rule_breach": "keep"})
    coach.prepare([*WEEK_ONE, THIRD_BUY, "QZLO,BUY,30,55,2025-03-18"], THIRD)
    shown = coach.preview()
    assert "rule_breach" not in kinds(coach) and shown["offer_rule"]
    assert "broken at your last review too" in shown["private_card"]


def test_four_kept_reviews_earn_the_next_rule_and_the_first_stays_watched(coach):
    rows = [*WEEK_ONE, "QZNW,BUY,400,100,2025-01-07"]
    coach.review(rows, FIRST, RULE)
    *early, fourth, fifth, sixth = weeks_after(FIRST, 6)
    for day in early:
        assert "in a row\n" not in coach.review(rows, day)
    coach.prepare(rows, fourth)
    shown = coach.preview()
    card = shown["private_card"]
    assert "Kept 4 times in a row" in card and "once in 8 weeks" in card
    assert "changed by -$3,000" in card  # 200 shares went from 65 to 50
    assert "Next on your record: Position size" in card and shown["offer_rule"]
    assert [rule["kind"] for rule in shown["candidate_rules"]] == ["max_position"]
    coach.finalize("max_position:20")
    assert "Your earlier rule held" in coach.review(rows, fifth)
    card = coach.review([*rows, "QZLO,BUY,10,50,2025-04-08"], sixth)
    assert "Your earlier rule was broken once, in QZLO" in card


def test_a_rule_that_was_revised_away_is_not_watched(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    rows = [*WEEK_ONE, THIRD_BUY]
    coach.review(rows, SECOND, "max_adds:9", choices={"rule_breach": "revise"})
    assert "earlier rule" not in coach.review([*rows, "QZLO,BUY,30,55,2025-03-18"], THIRD)


def test_a_rule_in_the_users_own_words_reaches_the_milestone_on_their_word(coach):
    coach.prepare(WEEK_ONE, FIRST)
    coach.finalize("custom", "--rule-text", "Sleep on it")
    cards = [coach.review([], day, choices={"own_rule": "kept"}) for day in weeks_after(FIRST, 4)]
    assert ["Kept 4 times" in card for card in cards] == [False, False, False, True]


OPTIONS = """Symbol,Action,Quantity,Price,TradeDate
QZAA250321P00090000,SELL,2,3,2025-02-20
QZAA250321P00090000,BUY,2,5,2025-03-05
QZAA250417P00090000,SELL,2,6,2025-03-05
QZBA250321C00110000,BUY,1,2,2025-03-10
QZCA250620C00110000,BUY,1,4,2025-03-11
QZCA250620C00110000,SELL,1,7,2025-03-13
"""


def test_an_options_week_has_its_rolls_premiums_and_expiries(product):
    file = product.write("options.csv", OPTIONS)
    product.text("review", file, "--as-of", FIRST, "--rule", "skip")
    card = product.json("review", file, "--as-of", SECOND, "--json")["private_card"]
    assert "**-$100** realized" in card and "QZAA mattered most: -$400" in card
    roll = "bought back 2 × QZAA 90 put 2025-03-21, sold 2 × QZAA 90 put 2025-04-17"
    assert f"{roll}, receiving $200. A roll, which realized -$400. 43 days to expiry." in card
    assert "paying $200. 11 days to expiry." in card
    assert "Closed after 2 days, for +$300 in all." in card
    assert "Expiring within a week: QZBA 110 call 2025-03-21." in card


def test_a_stop_on_offer_names_what_is_already_past_it(coach, product):
    # QZLO stands at 65: 35% below its cost, and 19% below that of a later buyer.
    def offer(price):
        trades = product.trades(*CALM, f"QZLO,BUY,100,{price},2025-01-06")
        flags = "--prices", coach.prices, "--as-of", FIRST, "--rule", "loss_limit:20", "--json"
        root = product.folder / str(price)
        return product.json("review", trades, *flags, "--root", root)["private_card"]

    assert "Already past it: QZLO." in offer(100)
    assert "Already past it" not in offer(80)


def test_a_week_says_when_it_catches_up_on_trades_that_were_unseen(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.prepare([], SECOND)
    assert "Not checked yet" in coach.preview()["private_card"]
    coach.finalize("skip")
    coach.prepare([*WEEK_ONE, NEW_NAME], THIRD)
    assert "The list goes back to 2025-03-11" in coach.preview()["private_card"]


def test_a_trade_before_a_split_is_told_as_it_was_made(product):
    closes, splits = {"QZSP": flat(25), "SPY": flat(100)}, {"QZSP": {"2024-06-10": 4}}
    prices = "--prices", product.write("prices.csv", price_text(closes, splits))
    rows = "QZSP,BUY,10,100,2024-02-01", "QZSP,BUY,3,100,2024-06-05"
    product.text(
        "review", product.trades(*rows), *prices, "--as-of", "2024-06-03", "--rule", "skip"
    )
    screen = product.text("review", product.trades(*rows), "--as-of", "2024-06-17")
    assert "bought 3 QZSP at $100.00" in screen


def test_a_stop_from_before_a_split_is_quoted_as_restated(product):
    closes, splits = {"QZSP": flat(25), "SPY": flat(100)}, {"QZSP": {"2024-06-10": 4}}
    prices = "--prices", product.write("prices.csv", price_text(closes, splits))
    trades = product.trades("QZSP,BUY,10,100,2024-02-01")
    session = product.json("prepare", trades, *prices, "--as-of", "2024-06-03")["session_id"]
    thesis = {"ticker": "QZSP", "author": "user", "why": "Margins", "stop": 80}
    answers = json.dumps({"answers": [], "thesis_updates": [thesis]})
    product.text("preview", "--session-id", session, "--answers", "-", stdin=answers)
    product.text("finalize", "--session-id", session, "--rule", "skip")
    for day, stop in (("2024-06-04", 80), ("2024-06-17", 20)):
        text = " ".join(product.text("consider", "buy", 1, "QZSP", *prices, "--as-of", day).split())
        assert f"stop at {stop}" in text and ("has split" in text) is (stop == 20)


def two_weeks(product, closes, rows, later=(), *flags):
    prices = product.write("prices.csv", price_text(closes))
    first = product.trades(*rows, header="Symbol,Action,Quantity,Price,TradeDate,Currency")
    product.text("review", first, "--prices", prices, "--as-of", FIRST, "--rule", "skip", *flags)
    again = product.trades(*rows, *later, header="Symbol,Action,Quantity,Price,TradeDate,Currency")
    return " ".join(product.text("review", again, "--as-of", SECOND).split())


def level(price, then=None):
    """Flat, or changing once between the two reviews."""
    return flat(price, last=SECOND) | flat(then or price, "2025-03-06", SECOND)


def test_a_week_gives_what_the_rate_did_to_the_money_put_in(product):
    risen = level(120) | flat(100, last="2025-02-03")
    closes = {"QZAA": risen, "SPY": level(500), "TWD=X": level(33, 30)}
    screen = two_weeks(product, closes, ["QZAA,BUY,100,100,2025-01-06,USD"], (), "--currency=TWD")
    # Three less for each dollar: 2,000 of them are the gain, and 10,000 were put in.
    assert "-NT$6,000 change" in screen and "that comes to -NT$30,000" in screen


def test_a_stock_that_is_counted_only_at_its_sale_is_named_beside_the_week(product):
    closes = {"QZAA": level(100), "QZBB": level(100), "SPY": level(500)}
    rows = "QZAA,BUY,10,100,2025-01-06,USD", "QZBB,BUY,10,100,2025-01-06,USD"
    screen = two_weeks(product, closes, rows, ["QZBB,SELL,10,170,2025-03-07,USD"])
    assert "Counted only when sold, for lack of a price or a cost: QZBB" in screen
    assert "The QZBB fill at trades.csv" in screen and "line 4" in screen


def test_a_position_opened_after_the_prices_end_has_no_cost_against_the_index(product):
    prices = product.write("prices.csv", price_text({"QZAA": flat(100), "SPY": flat(500)}))
    buys = (f"QZAA,BUY,100,{100 - 10 * n},2025-03-0{n + 3}" for n in range(4))
    trades = product.trades(*buys, "QZAA,SELL,400,60,2025-03-10")
    flags = "--prices", prices, "--as-of", SECOND, "--rule", RULE
    answer = product.text("what-if", trades, *flags)
    assert "$6,000" in answer and "in the index" not in answer  # 100 × (30 + 20 + 10)


def test_the_exit_that_is_followed_up_is_the_largest_in_one_currency(product):
    closes = {"QZAA": level(100), "7777.T": level(2000), "SPY": level(500), "1306.T": level(3000)}
    rows = [
        f"{symbol},{side},100,{price},{day},{currency}"
        for symbol, price, currency in (("7777.T", 2000, "JPY"), ("QZAA", 100, "USD"))
        for side, day in (("BUY", "2025-01-06"), ("SELL", "2025-02-10"))
    ]
    screen = two_weeks(product, closes | {"JPY=X": level(150)}, rows)  # 1,333 dollars, or 10,000
    assert "after you sold QZAA" in screen and "after you sold 7777" not in screen


def test_an_assignment_is_no_part_of_what_the_shares_made(coach, product):
    """QZLO is put at 70 while it stands at 60, falls to 55, and is sold there."""
    put = "QZLO 03/10/2025 70.00 P,PUT QUARZLO $70 EXP 03/10/25"
    rows = [
        "03/17/2025,Sell,QZLO,QUARZLO,100,55,,5500",
        "03/10/2025,Buy,QZLO,QUARZLO,100,70,,-7000",
        f"03/10/2025,Assigned,{put},1,,,",
        f"02/10/2025,Sell to Open,{put},1,2,,200",
        "01/06/2025,Buy,QZAA,QUARZITE,60,100,,-6000",
    ]
    header = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
    flags = product.trades(*rows, header=header), "--prices", coach.prices, "--rule", "skip"
    product.text("review", *flags, "--as-of", FIRST)
    card = " ".join(product.text("review", *flags, "--as-of", SECOND).split())
    assert "-$1,300" in card and "priced holdings moved by -$500" in card
    assert "a further -$1,000" in card and "Of that" not in card


@pytest.mark.parametrize(
    ("later", "is_followed", "is_replaced"),
    [
        (["QZNW,BUY,50,100,2025-03-05"], True, True),
        (["QZNW,BUY,30,100,2025-03-05", "QZAA,BUY,20,100,2025-03-05"], True, False),
        (["QZUP,BUY,40,120,2025-03-12"], False, False),
    ],
)
def test_a_sale_is_followed_unless_it_was_undone(coach, later, is_followed, is_replaced):
    rows = [*CALM, "QZUP,BUY,40,100,2025-01-06"]
    coach.review(rows, FIRST)
    card = coach.review([*rows, "QZUP,SELL,40,120,2025-03-05", *later], "2025-04-14")
    assert ("after you sold QZUP" in card) == is_followed
    assert ("which you bought next" in card) == is_replaced


def test_an_add_to_a_broad_fund_is_not_counted_against_anyone(coach):
    rows = [*CALM, "VTI,BUY,10,100,2025-01-06"]
    coach.review(rows, FIRST, "no_averaging_down")
    card = coach.review([*rows, "VTI,BUY,10,90,2025-03-10"], SECOND)
    assert "down 10%. Adding to this kind of holding is not counted" in card
