"""A ticker that has changed still names its position when the user types it."""

import pytest

from support.coach import CALM, FIRST, Coach

RENAMED = [
    "QZXX,BUY,100,100,2025-01-06",
    "QZXX,Symbol Change,-100,,2025-01-21",
    "QZLO,Symbol Change,100,,2025-01-21",
]


@pytest.fixture
def coach(product):
    coach = Coach(product)
    coach.review([*CALM, *RENAMED], FIRST)
    return coach


def test_journal_follows_the_change(coach):
    report = coach.ask("journal", FIRST, "--symbol", "qzxx")
    assert [record["ticker"] for record in report["records"]] == ["QZLO"]


def test_consider_follows_the_change(coach):
    former, latest = (coach.ask("consider", FIRST, "sell", 50, name) for name in ("QZXX", "QZLO"))
    assert former == latest


def test_a_contract_that_a_merger_moved_is_pointed_to(product):
    old, new = "QZOL  250321P00020000,Equity Option", "QZNW1 250321P00020000,Equity Option"
    file = product.trades(
        f"2025-03-10T10:00:00-0500,Trade,Buy to Close,BUY_TO_CLOSE,{new},-900,1,-900,100",
        f"2025-03-03T10:00:00-0500,Receive Deliver,Stock Merger,SELL_TO_OPEN,{new},200,1,200,100",
        f"2025-03-03T10:00:00-0500,Receive Deliver,Stock Merger,BUY_TO_CLOSE,{old},-200,1,-200,100",
        f"2025-02-03T10:00:00-0500,Trade,Sell to Open,SELL_TO_OPEN,{old},200,1,200,100",
        header="Date,Type,Sub Type,Action,Symbol,Instrument Type,Value,Quantity,Average Price,"
        "Multiplier",
    )
    before, after = (product.json("pnl", file, "--symbol", s, "--json") for s in ("QZOL", "QZNW"))
    assert "went on under QZNW" in before["notes"][0]
    assert after["total"]["USD"]["realized"] == -700 and "went on" not in str(after["notes"])


@pytest.mark.parametrize(
    ("row", "typed"),
    [("ETH,BUY,10,2000,2025-01-06,crypto", "eth"), ("2454.TW,BUY,10,2000,2025-01-06,", "聯發科")],
)
def test_a_holding_goes_by_the_name_that_the_user_knows(product, row, typed):
    file = product.trades(row, header="Symbol,Action,Quantity,Price,TradeDate,Kind")
    product.text("review", file, "--as-of", FIRST, "--rule", "no_averaging_down")
    asked = "buy", 1, typed, "--price", 1500, "--as-of", "2025-03-10", "--json"
    assert product.json("consider", *asked)["verdict"] == "breaks"
    assert len(product.json("trades", "--symbol", typed, "--json")["trades"]) == 1


def test_a_new_ticker_is_not_taken_for_another_class_that_is_held(product):
    file = product.trades("QZB-PL,BUY,10,1200,2025-01-06")
    product.text("review", file, "--as-of", FIRST, "--rule", "skip")
    said = product.text("consider", "buy", 10, "QZB", "--price", 45, "--as-of", FIRST)
    assert "QZB goes from 0%" in said
