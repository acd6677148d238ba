"""Broker statements and coach memory, on daily prices; and the filters as rules."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.losses.market import exchange_hours, written
from benchmarks.losses.strategies import against_trend, at_opens
from support.coach import FIRST, SECOND, THIRD, THIRD_BUY, WEEK_ONE, Coach
from support.strategies import invent

MARKET, _ = invent(exchange_hours(1_100, 1_440, "2021-01-04"))
DAYS = written(MARKET.times, "day", "UTC")
ENTRIES = 620 + np.cumsum(np.random.default_rng(3).integers(7, 13, 45))
DEALS = [at_opens(MARKET, 1, row, row + 5, 3 + row % 40) for row in ENTRIES.tolist()]


def rows(deals, symbol="QZAA"):
    for deal in deals:
        yield f"{symbol},BUY,{deal.quantity},{deal.entry_price},{DAYS[deal.entry]}"
        yield f"{symbol},SELL,{deal.quantity},{deal.exit_price},{DAYS[deal.exit]}"


@pytest.fixture
def prices(product):
    bars = {name.title(): getattr(MARKET, name) for name in ("open", "high", "low", "close")}
    table = pd.concat(pd.DataFrame({"Date": DAYS, "Symbol": s} | bars) for s in ("QZAA", "SPY"))
    return "--prices", product.write("prices.csv", table.to_csv(index=False)), "--json"


def test_a_statement_on_daily_prices(product, prices):
    still_held = f"QZAA,BUY,10,{MARKET.close[-3]},{DAYS[-3]}"
    printed = product.json("losses", product.trades(*rows(DEALS), still_held), *prices)
    assert (printed["closed"], printed["open"]) == (45, 1)
    assert printed["net"] == pytest.approx(sum(deal.pnl for deal in DEALS))
    for loss, deal in zip(printed["worst"], sorted(DEALS, key=lambda d: d.pnl), strict=False):
        assert (loss["symbol"], loss["entered"]) == ("QZAA", DAYS[deal.entry])
        assert loss["above_ema200"] != against_trend(MARKET, deal)
        lowest = min(deal.exit_price, *MARKET.low[deal.entry + 1 : deal.exit])
        assert loss["mae"] == pytest.approx(lowest / deal.entry_price - 1, rel=1e-3)
    rules = {gate["pattern"]: gate["rule"] for gate in printed["filters"]}
    assert rules["counter_trend"] == "no_counter_trend" and "session_edge" not in rules


def test_bars_go_to_the_symbol_that_they_fit_and_the_rest_stand_without_prices(product):
    other = replace(DEALS[0], entry_price=900, exit_price=9)
    statement = product.trades(*rows([other], "QZBB"), *rows(DEALS))
    printed = product.json(
        "losses", statement, "--bars", product.write("b", MARKET.csv()), "--json"
    )
    first, second = printed["worst"][:2]
    assert (first["symbol"], first["chart"], first["rsi"]) == ("QZBB", None, None)
    assert second["chart"] and second["rsi"]


def refused(kind, deal):
    close = pd.Series(MARKET.close[: deal.entry])
    step = close.diff()
    if kind == "no_chop_entry":
        return abs(step.tail(20).sum()) < 0.15 * step.tail(20).abs().sum()
    if kind == "no_stretched_entry":
        up, moved = (s.ewm(alpha=1 / 14).mean().iloc[-1] for s in (step.clip(lower=0), step.abs()))
        return up / moved > 0.7
    return against_trend(MARKET, deal)


@pytest.mark.parametrize("kind", ["no_counter_trend", "no_stretched_entry", "no_chop_entry"])
def test_a_committed_filter_is_checked_on_the_trades_that_follow(product, prices, kind):
    commit = "losses", "--commit", kind, "--as-of", DAYS[DEALS[1].exit], "--json"
    assert product.json(*commit)["status"] == "committed"
    checked = product.json("losses", product.trades(*rows(DEALS)), *prices)["reconciliation"]
    expected = [DAYS[deal.entry] for deal in DEALS[2:] if refused(kind, deal)]
    assert checked["verdict"] == "broken"
    assert [breach["date"] for breach in checked["breaches"]] == expected[-10:]


def test_the_next_review_reconciles_the_rule_and_memory_serves_without_a_file(product, prices):
    assert product.refusal("losses", "--json")["code"] == "no_file"
    midway = "--as-of", DAYS[DEALS[19].exit]
    session = product.json("prepare", product.trades(*rows(DEALS)), *prices, *midway)["session_id"]
    product.json("finalize", "--session-id", session, "--rule", "max_adds:1")
    assert product.json("losses", *prices)["closed"] == 20
    assert "It replaces" in product.text("losses", "--commit", "no_counter_trend", *midway)
    assert product.json("losses", "--commit", "no_counter_trend", "--json")["status"] == "no-op"
    plan = product.json("prepare", product.trades(*rows(DEALS)), *prices)["review_plan"]
    broken = {DAYS[deal.entry] for deal in DEALS[20:] if against_trend(MARKET, deal)}
    assert plan["reconciliation"]["verdict"] == "broken"
    assert {breach["date"] for breach in plan["reconciliation"]["breaches"]} <= broken


def test_a_planned_stop_is_drawn_and_held_against_the_exit(product):
    coach = Coach(product)
    coach.review(WEEK_ONE, FIRST, thesis_updates=[{"ticker": "QZLO", "stop": 70, "author": "user"}])
    statement = product.trades(*WEEK_ONE, "QZLO,SELL,200,55,2025-03-17")
    printed = coach.ask("losses", SECOND, statement)
    (loss,) = printed["worst"]
    assert (loss["pnl"], loss["stop"], printed["past_stop"]) == (-7_000, 70, [1])


def test_a_planned_stop_follows_a_split_once(product):
    def prices(name, before, after, split):
        days = pd.bdate_range("2025-01-02", "2025-03-31").strftime("%Y-%m-%d")
        lines = (
            f"{day},QZLO,{before if day < '2025-03-14' else after},{split * (day == '2025-03-10')}"
            for day in days
        )
        return product.write(name, "\n".join(["Date,Symbol,Close,Split", *lines]))

    coach, bought = Coach(product), "QZLO,BUY,100,100,2025-01-06"
    coach.prices = prices("adjusted.csv", 25, 19, 4)
    thesis = {"ticker": "QZLO", "stop": 90, "target": 140, "size": 100, "author": "user"}
    coach.review([bought], FIRST, thesis_updates=[thesis])
    restated = {"ticker": "QZLO", "why": "Still growing", "author": "user"}
    coach.review([bought], "2025-03-12", thesis_updates=[restated])
    coach.review([bought, "QZLO,SELL,400,19,2025-03-20"], "2025-03-21")
    printed = coach.ask("losses", "2025-03-21")
    assert (printed["worst"][0]["stop"], printed["past_stop"]) == (22.5, [1])
    (record,) = coach.ask("journal", "2025-03-21", "--symbol", "QZLO")["records"]
    assert [record["planned"][name] for name in ("stop", "target", "shares")] == [22.5, 35, 400]
    assert record["actual"]["stop_moved"] is False


def test_the_stop_of_an_earlier_position_is_not_held_against_a_later_one(product):
    coach = Coach(product)
    coach.review(WEEK_ONE, FIRST, thesis_updates=[{"ticker": "QZLO", "stop": 58, "author": "user"}])
    later = product.trades("QZLO,BUY,10,60,2025-03-10", "QZLO,SELL,10,55,2025-03-17")
    printed = coach.ask("losses", SECOND, later)
    assert (printed["worst"][0]["stop"], printed["past_stop"]) == (None, [])


def test_an_investor_is_told_where_the_money_went_in_the_cards_own_terms(product):
    coach = Coach(product)
    rows = [*WEEK_ONE, THIRD_BUY, "QZUP,BUY,10,100,2025-01-06"]
    card = coach.review(rows, THIRD, choices={"add_to_loser": "price_only"})
    answer = coach.ask("losses", THIRD, "--brief")
    # 300 shares that cost 24,000 are at 50, and 10 bought at 100 are at 150.
    assert answer["money"] == {
        "total": -8500,
        "whole": True,
        "fees": 0,
        "losers": {"QZLO": -9000},
        "focus": "averaging_down",
        "claim": "leak",
    }
    assert answer["verdict"][0] == "You are down $8,500 in all." and "-$8,500" in card
    assert "Biggest leak: Averaging down" in answer["verdict"][-1] and "Biggest leak" in card
    page = (product.folder / answer["page"]).read_text(encoding="utf-8")
    assert page.count("Bought 100 QZLO") == 3 and "RSI" not in page


@pytest.mark.parametrize(("bought", "is_short"), [("2025-01-06", False), ("2025-02-24", True)])
def test_indicators_are_only_for_short_trades(product, bought, is_short):
    rows = f"QZLO,BUY,100,80,{bought}", THIRD_BUY, "QZLO,SELL,200,55,2025-03-17"
    answer = Coach(product).ask("losses", THIRD, product.trades(*rows))
    chart = (product.folder / answer["worst"][0]["chart"]).read_text(encoding="utf-8")
    assert ("RSI" in chart) == is_short and ("Bought 100 QZLO at $60" in chart) != is_short
    assert any("when you enter" in line for line in answer["verdict"]) == is_short


def test_someone_who_is_up_is_not_told_that_they_are_losing(product):
    answer = Coach(product).ask("losses", THIRD, product.trades("QZUP,BUY,10,100,2025-01-06"))
    assert answer["verdict"][0] == "You are not losing: you are up $500 in all."


def test_shares_that_a_holdings_file_drops_leave_the_total_partial(coach, product):
    coach.review(["QZUP,BUY,10,100,2025-01-06", "QZLO,BUY,100,100,2025-01-06"], "2025-03-03")
    held = product.write("held.csv", "Symbol,Shares\nQZUP,10")
    coach.ask("review", "2025-03-17", "--snapshot", held, "--rule", "skip")
    said = " ".join(product.text("losses", "--as-of", "2025-03-17").split())
    assert "fewer shares of QZLO" in said
    assert "not losing" not in said and "No holding has lost" not in said


def test_a_loss_in_a_currency_with_no_rate_is_told_beside_the_gain(product):
    rows = (
        "QZAA,BUY,10,100,2025-01-06,USD", "QZAA,SELL,10,130,2025-02-06,USD",
        "QZAB,BUY,10,100,2025-01-06,USD", "QZAB,SELL,10,110,2025-02-06,USD",
        "QZBB.DE,BUY,100,100,2025-01-06,EUR", "QZBB.DE,SELL,100,40,2025-02-06,EUR",
    )  # fmt: skip
    trades = product.trades(*rows, header="Symbol,Action,Quantity,Price,TradeDate,Currency")
    said = product.text("losses", trades, "--brief")
    assert "-€6,000" in said and "not losing" not in said and "You are up" not in said


def test_a_position_that_was_added_to_has_no_worst_point_by_its_first_price(coach, product):
    rows = "QZLO,BUY,1,100,2025-01-06", "QZLO,BUY,100,80,2025-02-03", "QZLO,SELL,101,55,2025-03-18"
    (worst,) = coach.ask("losses", "2025-03-31", product.trades(*rows))["worst"]
    assert worst["mae"] is None


def test_fees_in_a_holding_with_no_result_are_not_said_to_be_included(product):
    rows = "QZBB,BUY,10,50,2024-02-01,40", "QZBB,SELL,4,45,2024-03-01,3"
    file = product.trades(*rows, header="Symbol,Action,Quantity,Price,TradeDate,Fee")
    money = product.json("losses", file, "--json")["money"]
    assert (money["total"], money["fees"]) == (-4 * 5 - 16 - 3, 16 + 3)


def test_a_sale_of_older_shares_prices_the_buy_before_it(product):
    rows = ["QZBB,Transfer In,100,,2024-01-10", "QZBB,BUY,10,50,2024-02-01"]
    rows += ["QZBB,BUY,10,40,2024-02-15", "QZBB,SELL,5,30,2024-03-01"]
    said = product.text("what-if", product.trades(*rows), "--rule", "max_position:20")
    assert "you would have $100 more" in " ".join(said.split())  # 10 × (40 − 30)
