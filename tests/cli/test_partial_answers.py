"""An answer that covers only a part of the record says which part it leaves out."""

import pytest

DAY = "2025-03-31"
CALL = "QZUP250321C00130000"
OLDER_SALE = "QZLO,SELL,70,60,2025-03-10"


def consider(coach, *order):
    return coach.ask("consider", DAY, *order)


def what_if(coach, product, rows, *world):
    return coach.ask("what-if", DAY, product.trades(*rows), *world)["summary"]


@pytest.mark.parametrize(("sold", "after", "calls"), [(100, 0.5, ""), (300, 0.4, "leave 2 calls")])
def test_a_sale_that_uncovers_calls_keeps_their_weight(coach, sold, after, calls):
    rows = ["QZUP,BUY,300,100,2025-01-06", "QZAA,BUY,300,100,2025-01-06"]
    coach.review([*rows, "QZUP250620C00100000,SELL TO OPEN,2,5,2025-01-06"], DAY)
    answer = consider(coach, "sell", sold, "QZUP")
    assert answer["weight_after"] == pytest.approx(after)  # 200 × 150 or 200 × 100, beside 30,000
    assert calls in answer["lines"][0] and ("no limit" in answer["lines"][0]) == bool(calls)


def test_a_sale_is_set_beside_neither_covers_nor_day_trades(coach):
    rows = [
        "QZUP,SELL SHORT,100,100,2025-01-06",
        "QZUP,BUY TO COVER,100,120,2025-02-24",
        "QZAA,BUY,10,101,2025-01-07",
        "QZAA,SELL,10,99,2025-01-07",
        "QZLO,BUY,20,100,2025-01-06",
        "QZLO,SELL,10,80,2025-02-03",
    ]
    coach.review(rows, DAY)
    record = consider(coach, "sell", 5, "QZLO")["lines"][-1]
    assert "sales at a loss: 1 of 1 did better than the index, +$300" in record


def test_shares_of_unknown_cost_are_at_no_gain_and_have_no_weight(coach, product):
    coach.review([OLDER_SALE, "QZLO,BUY,10,55,2025-03-17", "QZAA,BUY,5,100,2025-03-03"], DAY)
    record = consider(coach, "buy", 5, "QZLO")["lines"][-1]
    assert "record with adds:" in record and "Trades in QZLO are not counted" in record
    table = product.text("positions", "--as-of", DAY)
    assert "no weights are shown" in table and "%" not in table


def test_shares_that_were_called_away_are_named(coach, product):
    rows = [
        "QZUP,BUY,110,100,2025-01-06",
        "QZUP,SELL,10,120,2025-02-20",
        f"{CALL},SELL TO OPEN,1,2,2025-02-20",
        f"{CALL},ASSIGNED,1,0,2025-03-21",
        "QZUP,SELL,100,130,2025-03-21",
    ]
    said = what_if(coach, product, rows, "--kept", "QZUP")
    assert "$300 more" in said and "100 shares that left through an option stay sold" in said


def test_trades_that_cannot_be_judged_are_counted(coach, product):
    rows = ["QZLO,BUY,10,100,2025-01-06", "QZLO,BUY,10,80,2025-02-03", OLDER_SALE]
    said = what_if(coach, product, rows, "--rule", "no_averaging_down")
    assert "At least 1 trade could not be judged" in said
    assert "leaves out 1 closing trade" in what_if(coach, product, rows, "--without", "QZLO")


def test_exits_with_no_price_are_counted(coach, product):
    rows = ["QZLO,BUY,10,100,2025-01-06", "QZXX,BUY,10,100,2025-01-06"]
    rows += ["QZXX,BUY,1,60,2025-02-03", "QZXX,SELL,11,55,2025-03-10"]
    assert "leaves out 1 of the 2" in what_if(coach, product, rows, "--rule", "loss_limit:25")


def test_an_old_record_is_named_before_a_trade(coach):
    coach.review(["QZAA,BUY,5,100,2024-07-01"], DAY)
    assert "record ends on 2024-07-01" in str(consider(coach, "buy", 1, "QZAA")["notes"])


def test_a_record_goes_on_to_its_last_transfer(coach, product):
    file = product.trades("QZAA,BUY,5,100,2024-07-01", "QZAA,Transfer in,1,,2024-09-02")
    assert "record ends on 2024-09-02" in str(coach.ask("recap", DAY, file)["notes"])


def test_prices_taken_to_be_in_the_fills_currency_are_named(coach, product):
    header = "Symbol,Action,Quantity,Price,TradeDate,Currency"
    file = product.trades("QZAA,BUY,5,97,2025-03-03,EUR", header=header)
    assert "QZAA are not in the listing's currency" in str(coach.ask("recap", DAY, file)["notes"])


def test_losses_names_an_old_record_and_invents_no_range_for_a_day_trade(coach, product):
    rows = "QZLO,BUY,5,100,2024-07-01", "QZAA,BUY,5,101,2024-07-01", "QZAA,SELL,5,99,2024-07-01"
    answer = coach.ask("losses", DAY, product.trades(*rows))
    assert "record ends on 2024-07-01" in str(answer["verdict"])
    assert (answer["worst"][0]["mae"], answer["worst"][0]["mfe"]) == (None, None)


PUT, LATER_PUT = "QZAA250620P00100000", "QZAA250718P00095000"
SOLD_PUT = f"{PUT},SELL TO OPEN,2,3,2025-03-10"
LOST_TODAY = [f"QZUP250620C00150000,BUY,1,5,{DAY}", f"QZUP250620C00150000,SELL,1,2,{DAY}"]


@pytest.mark.parametrize(
    ("rule", "rows", "order", "verdict"),
    [
        ("no_rolling_losers", [f"{PUT},BUY TO CLOSE,2,5,{DAY}"], ("sell", LATER_PUT), "breaks"),
        ("no_rolling_losers", [f"{PUT},BUY TO CLOSE,2,1,{DAY}"], ("sell", LATER_PUT), "keeps"),
        ("no_rolling_losers", [], ("sell", LATER_PUT), "unknown"),
        ("no_rolling_losers", [], ("sell", "QZUP250718P00095000"), "keeps"),
        ("max_daily_loss:100", [f"{PUT},BUY TO CLOSE,2,5,{DAY}"], ("sell", LATER_PUT), "keeps"),
        ("no_averaging_contracts", [], ("sell", PUT), "breaks"),
        ("max_premium:100", [f"{PUT},SELL TO OPEN,1,3,{DAY}"], ("buy", LATER_PUT), "unknown"),
        ("max_premium:100", [], ("buy", LATER_PUT), "breaks"),
        ("max_daily_loss:100", LOST_TODAY, ("buy", "QZUP250620C00160000"), "breaks"),
        ("no_rolling_losers", LOST_TODAY, ("buy", "QZUP250620C00160000"), "keeps"),
        ("no_averaging_contracts", [f"{PUT},SELL TO OPEN,98,3.9,{DAY}"], ("sell", PUT), "keeps"),
        ("max_weekly_trades:9", [], ("buy", PUT), "unknown"),
    ],
)
def test_an_option_order_is_judged_beside_what_is_held(coach, rule, rows, order, verdict):
    coach.review([SOLD_PUT], "2025-03-17", rule)
    coach.review([SOLD_PUT, *rows], DAY)
    side, symbol = order
    assert consider(coach, side, 3, symbol, "--price", 4)["verdict"] == verdict


@pytest.mark.parametrize(("shares", "verdict"), [(10, "unknown"), (100, "keeps")])
def test_only_a_whole_sale_keeps_a_stop_that_is_due(coach, shares, verdict):
    coach.review(["QZLO,BUY,100,100,2025-01-06"], "2025-03-17", "loss_limit:20")
    assert consider(coach, "sell", shares, "QZLO")["verdict"] == verdict


def test_a_loss_on_assigned_shares_is_named_beside_the_options_gain(coach, product):
    put = "QZLO250221P00100000"
    rows = [f"{put},SELL TO OPEN,1,3,2025-01-06", f"{put},ASSIGNED,1,0,2025-02-21"]
    rows += ["QZLO,BUY,100,100,2025-02-21", "QZLO,BUY,50,70,2025-02-24"]
    rows += ["QZLO,SELL,150,80,2025-02-25"]
    said = "-$2,000 realized on shares that options delivered"
    assert said in coach.ask("pnl", DAY, product.trades(*rows), "--by", "kind")["summary"]
    assert said in coach.review(rows, DAY).replace("\\", "")
