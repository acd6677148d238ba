"""One old sale of shares that the record never shows bought leaves the other checks on."""

import pytest

from support.coach import CALM, FIRST, SECOND
from support.product import HEADER

OLD_SALE = "QZUP,SELL,400,100,2024-07-01"
HEAVY = [*CALM, "QZNW,BUY,500,100,2025-01-06"]


def sizing(coach, rows, **file):
    findings = coach.ask("recap", FIRST, coach.product.trades(*rows, **file))["findings"]
    return next(finding["level"] for finding in findings if finding["id"] == "sizing")


def test_a_position_of_half_the_book_is_still_seen(coach):
    assert sizing(coach, [OLD_SALE, *HEAVY]) == sizing(coach, HEAVY) == "event"


@pytest.mark.parametrize(("paid", "level"), [("2024-07-20", "event"), ("2025-01-20", "untested")])
def test_unless_a_later_dividend_shows_that_more_is_held(coach, paid, level):
    rows = [*(f"{row}," for row in (OLD_SALE, *HEAVY)), f"QZUP,DIVIDEND,,,{paid},90"]
    assert sizing(coach, rows, header=f"{HEADER},Amount") == level


def test_a_cap_is_still_checked(coach):
    coach.review([OLD_SALE, *CALM], FIRST, "max_position:20")
    plan = coach.prepare([OLD_SALE, *CALM, "QZNW,BUY,500,100,2025-03-10"], SECOND)
    assert plan["reconciliation"]["verdict"] == "broken"


def test_a_sale_after_the_mornings_holdings_file_is_not_undone(desk):
    rows = ["QZA,BUY,10,60,2024-01-10", "QZB,BUY,5,40,2024-01-10"]
    holdings = desk.product.write("holdings.csv", "Symbol,Shares,Avg Cost\nQZA,10,60\nQZB,5,40\n")
    desk.review(rows, "2024-04-01", "--snapshot", holdings)
    for as_of in ("2024-04-08", "2024-04-15"):
        desk.review([*rows, "QZA,SELL,10,70,2024-04-01"], as_of)
        assert (desk.held(), desk.realized()) == ({"QZB": 5}, 100)
