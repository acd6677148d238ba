"""`losses`, `journal` and `consider` say no more than the card would of the same record."""

import json

import pytest

from support.coach import FIRST, SECOND, WEEK_ONE
from support.product import HEADER

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
PUT = "QZAA 02/21/2025 50.00 P,PUT QUARZITE"
ASSIGNED = (
    f"01/06/2025,Sell to Open,{PUT},1,2,,200",
    f"02/21/2025,Assigned,{PUT},1,,,",
    "02/21/2025,Buy,QZAA,QUARZITE,100,50,,-5000",
    "02/28/2025,Sell,QZAA,QUARZITE,100,40,,4000",
)


def flowing(text):
    return " ".join(text.split())


def test_a_loss_on_assigned_shares_is_not_laid_on_the_put_that_paid(product):
    statement = product.trades(*ASSIGNED, header=SCHWAB), "--as-of", FIRST
    (worst,) = product.json("losses", *statement, "--json")["worst"]
    assert (worst["lead"], worst["legs"], worst["pnl"]) == ("QZAA", 2, 200 - 1000)
    assert "QZAA and 1 more leg – 2025-01-06 -$800" in flowing(product.text("losses", *statement))
    assert "its shares alone" in flowing(product.text("pnl", *statement, "--by", "symbol"))


@pytest.mark.parametrize("which", [("--month", "2025-01"), ("--symbol", "QZAA")])
def test_the_journal_says_that_it_has_no_records_of_options(product, which):
    statement = product.trades(ASSIGNED[0], header=SCHWAB)
    product.text("review", statement, "--as-of", "2025-01-31", "--rule", "skip")
    done = product.run("journal", *which)
    assert done.returncode == 2 and "none for options or futures" in done.stderr


def records(product, *which):
    product.text("journal", *which, "--output-dir", "out")
    (path,) = (product.folder / "out").glob("*.json")
    return json.loads(path.read_text(encoding="utf-8"))["records"]


@pytest.mark.parametrize(("symbol", "adds"), [("VT", 0), ("QZAA", 1)])
def test_the_journal_holds_no_add_to_a_broad_fund_against_anyone(product, symbol, adds):
    rows = f"{symbol},BUY,10,100,2025-01-06", f"{symbol},BUY,10,90,2025-02-03"
    product.text("review", product.trades(*rows), "--as-of", FIRST, "--rule", "skip")
    (record,) = records(product, "--symbol", symbol)
    assert len(record["actual"].get("adds") or ()) == adds


def test_a_months_journal_leaves_out_a_holding_that_its_statement_contradicts(product):
    rows = [f"QZ{letter}A,BUY,10,100,2025-01-06,-1000" for letter in "ABCDEFGH"]
    statement = product.trades(*rows, "QZLO,BUY,10,100,2025-01-07,-1500", header=f"{HEADER},Amount")
    product.text("review", statement, "--as-of", FIRST, "--rule", "skip")
    built = records(product, "--month", "2025-01")
    assert sum("ticker" in record for record in built) == 8 and "QZLO" not in str(built)


@pytest.mark.parametrize(("price", "is_named"), [(85, True), (70, False), (95, False)])
def test_consider_names_the_average_where_the_lots_that_are_left_differ(coach, price, is_named):
    """100 at 100 and 100 at 80 average 90. The sale leaves the lot at 80."""
    coach.review([*WEEK_ONE, "QZLO,SELL,100,80,2025-02-10"], FIRST)
    flags = "--price", price, "--as-of", SECOND
    text = flowing(coach.product.text("consider", "sell", 1, "QZLO", *flags))
    assert ("go by $90.00" in text and "cost $80.00" in text) is is_named
    assert ("until today" in text) is (price < 90)
