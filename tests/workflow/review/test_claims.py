"""What a card may claim: a leak, a cost, a rule kept."""

from datetime import date, timedelta

import pytest

from support.coach import CALM, FIRST, SECOND, THIRD, THIRD_BUY, WEEK_ONE

RULE = "no_averaging_down"
FOURTH_BUY = "QZLO,BUY,100,50,2025-04-07"


def verdict(coach):
    result = coach.plan["reconciliation"]
    return result["verdict"], [breach["date"] for breach in result["breaches"]]


@pytest.mark.parametrize(
    ("choice", "claim"),
    [("skip", "episode"), ("valuation_change", "episode"), ("price_only", "leak")],
)
def test_the_answer_turns_an_episode_into_a_leak(coach, choice, claim):
    coach.prepare(WEEK_ONE, SECOND)
    shown = coach.preview({"add_to_loser": choice})
    card = shown["private_card"]
    assert shown["claim"] == claim and ("Biggest leak" in card) == (claim == "leak")
    assert "$2,500" in card and "freed cash in the index" in card and "comes from QZLO" in card


def test_breaking_ones_own_rule_makes_it_a_leak(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.prepare([THIRD_BUY], SECOND)
    assert coach.preview()["claim"] == "leak"


@pytest.mark.parametrize("fills", [1, 2])
def test_a_breach_in_several_fills_says_that_they_count_once(coach, fills):
    coach.review(WEEK_ONE, FIRST, RULE)
    symbol, side, _, price, day = THIRD_BUY.split(",")
    rows = [f"{symbol},{side},{10 + at},{price},{day}" for at in range(fills)]
    card = coach.review(rows, SECOND)
    assert verdict(coach) == ("broken", [day])
    assert ("Fills that belong together count once." in card) == (fills > 1)


def test_a_breach_of_many_fills_hides_no_other(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    symbol, side, _, price, day = THIRD_BUY.split(",")
    rows = [f"{symbol},{side},{10 + at},{price},{day}" for at in range(13)]
    card = coach.review([*rows, "QZLO,BUY,100,50,2025-03-11"], SECOND)
    assert verdict(coach) == ("broken", [day, "2025-03-11"])
    table = card.partition("Fills that belong together")[2].partition("New since")[0]
    assert f"208 {symbol}" in table and "100 QZLO" in table


def test_an_explanation_leaves_the_cost_in_view(coach):
    coach.prepare(WEEK_ONE, SECOND)
    shown = coach.preview({"add_to_loser": "planned_tranche"})
    assert shown["claim"] is None and "Those trades have still cost $2,500" in shown["private_card"]


def test_a_cap_is_offered_for_the_risk_that_it_removes(coach):
    coach.prepare([*CALM, "QZUP,BUY,400,100,2025-01-06"], THIRD)
    shown = coach.preview()
    offer = shown["private_card"].partition("Choose one rule")[2]
    # 30% of 20% of a book of 108,000.
    assert shown["claim"] == "risk" and offer.index("$6,480") < offer.index("has made you")
    assert "worse off" not in offer and "no forecast" in offer


def test_a_closed_position_has_its_cost_with_no_prices(coach, product):
    delisted = "QZXX,BUY,100,100,2025-01-06", "QZXX,BUY,100,80,2025-02-03"
    rows = [*CALM, *delisted, "QZXX,SELL,100,70,2025-02-10", "QZXX,SELL,100,50,2025-02-24"]
    recap = product.json("recap", product.trades(*rows), "--json")
    found = next(finding for finding in recap["findings"] if finding["id"] == "averaging_down")
    # Half of the added 100 shares went at 70, and half at 50.
    assert (found["cost"], found["cost_from_fills"], recap["claim"]) == (None, 2000, "episode")
    coach.prepare([*rows, *WEEK_ONE[-2:]], SECOND)
    card = coach.preview()["private_card"]
    assert "$4,500" in card and "QZLO ($2,500), QZXX ($2,000)" in card
    assert "cover 79% of the money" in card


def test_a_buy_that_broke_the_rule_never_joins_a_plan(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([THIRD_BUY], SECOND)
    card = coach.review([FOURTH_BUY], "2025-04-14")
    assert verdict(coach) == ("broken", ["2025-04-07"]) and "You kept to a regular plan" not in card
    coach.review(["QZLO,BUY,100,50,2025-05-07"], "2025-05-12")
    assert verdict(coach) == ("broken", ["2025-05-07"])
    assert coach.ask("positions", "2025-05-12")["positions"]["QZLO"]["pattern"] != "dca"


def test_breaches_within_one_review_build_no_plan_either(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([THIRD_BUY, FOURTH_BUY, "QZLO,BUY,100,50,2025-05-07"], "2025-05-12")
    assert verdict(coach) == ("broken", ["2025-03-10", "2025-04-07", "2025-05-07"])


def test_a_plan_that_was_there_before_goes_on(coach):
    earlier = [f"QZLO,BUY,100,100,2024-{day}" for day in ("11-06", "12-06")]
    coach.review([*earlier, *WEEK_ONE], FIRST, RULE)
    coach.review([THIRD_BUY], SECOND)
    assert verdict(coach) == ("kept", [])


@pytest.mark.parametrize(("shares", "outcome"), [(100, "kept"), (400, "broken")])
def test_a_declared_plan_excuses_only_buys_like_it(coach, shares, outcome):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review([THIRD_BUY], SECOND, choices={"rule_breach": "regular_plan"})
    coach.review([f"QZLO,BUY,{shares},50,2025-04-07"], "2025-04-14")
    assert verdict(coach)[0] == outcome


def test_no_export_is_no_verdict(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    assert "No current export of trades" in coach.review([], SECOND)
    assert verdict(coach) == ("unknown", [])


def test_a_late_fill_corrects_only_the_review_of_its_own_period(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    coach.review(WEEK_ONE, SECOND)
    coach.review(WEEK_ONE, "2025-03-24")
    assert "trades from 2025-03-24 or before" in coach.review([*WEEK_ONE, THIRD_BUY], THIRD)
    reviews = coach.ask("history", THIRD)["reviews"]
    assert [review["verdict"] for review in reviews[1:3]] == ["broken", "kept"]
    shown = coach.product.text("history", "--prices", coach.prices, "--as-of", THIRD)
    assert "in 1 of the 2 reviews" in shown


def test_the_card_names_an_account_that_the_export_left_out(coach, product):
    def review(day, rule, *rows):
        header = "Symbol,Action,Quantity,Price,TradeDate,Account"
        plan = coach.ask("prepare", day, product.write("accounts.csv", "\n".join([header, *rows])))
        coach.session = plan["session_id"]
        return (coach.finalize(rule) / "card-private.md").read_text(encoding="utf-8")

    taxable = [f"{row},Taxable" for row in WEEK_ONE]
    review(FIRST, RULE, *taxable, "QZNW,BUY,10,100,2025-01-06,Roth")
    card = review(SECOND, "skip", *taxable)
    assert "Kept" in card and "leaves out roth" in card


def test_a_breach_cites_its_fills_and_not_their_average(coach):
    coach.review(WEEK_ONE, FIRST, RULE)
    card = coach.review(["QZLO,BUY,30,61,2025-03-10", "QZLO,BUY,70,59,2025-03-10"], SECOND)
    assert "Bought 30 QZLO at $61.00" in card and "Bought 70 QZLO at $59.00" in card
    assert verdict(coach) == ("broken", ["2025-03-10"])


def test_with_no_prices_the_focus_and_its_rule_give_one_cost(product):
    rows = [*WEEK_ONE, "QZLO,SELL,100,70,2025-02-24", THIRD_BUY]
    card = product.text("review", product.trades(*rows))
    # Of 100 added at 80, half went at 70 and half stand at the last trade, 60.
    assert " ".join(card.split()).count("$1,500") >= 2 and "in the index" not in card


def lost_options(weeks, life=2, contracts=1):
    """Each is bought on a Monday for 300 a contract, and sold the next day for 100."""
    for week in weeks:
        monday = date(2025, 1, 6) + timedelta(weeks=week)
        symbol = f"QZO{chr(65 + week)}{monday + timedelta(life):%y%m%d}C00100000"
        yield f"{symbol},BUY,{contracts},3,{monday}"
        yield f"{symbol},SELL,{contracts},1,{monday + timedelta(1)}"


def test_a_stated_strategy_is_followed_up_in_each_week_that_has_trades(coach):
    coach.review([*lost_options(range(8))], FIRST, choices={"long_shot": "budgeted"})
    card = coach.review([*lost_options([9])], SECOND)
    assert "deliberate on 2025-03-03: 1 more such trade, for a loss of $200" in card
    assert "deliberate" not in coach.review([*lost_options([9])], THIRD)


def test_a_rule_whose_money_is_not_the_findings_says_so(coach):
    """The finding counts the 9 contracts above the usual one; a cap of 750 lets two through."""
    usual, large = lost_options(range(8), 60), lost_options([8], 60, contracts=10)
    coach.prepare([*usual, *large], SECOND)
    card = coach.preview()["private_card"]
    assert "**$1,800** is what it has cost" in card
    assert "so its money differs. Not following it has cost you $1,600" in card


def test_consider_counts_the_adds_that_the_card_counts_though_some_have_no_prices(coach):
    unpriced = ["QZXX,BUY,10,100,2025-01-06", "QZXX,BUY,10,70,2025-02-03"]
    assert "2 such adds" in coach.review([*WEEK_ONE, *unpriced], FIRST)
    record = coach.ask("consider", FIRST, "buy", 10, "QZLO")["lines"][-1]
    assert "2 so far, of which later prices can judge 1" in record and "-$1,500" in record


def test_a_cost_that_counts_later_buys_than_the_finding_says_so(coach):
    """Without the add at 60, the buy at 62 is below cost too."""
    rows = ["QZLO,BUY,10,100,2025-01-06", "QZLO,BUY,300,60,2025-03-10", "QZLO,BUY,9,62,2025-03-12"]
    card = coach.review([*CALM, *rows], THIRD)
    assert "all 2 buys that the rule would have stopped" in card
