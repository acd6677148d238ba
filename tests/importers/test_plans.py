"""Workplace plans, whose funds have only names and whose rows go by their units."""

from decimal import Decimal

import pytest

from fomo_kernel.model.errors import Refusal
from support.statements import other_events_of, trades_of

PLAN = "Date,Investment,Transaction Type,Amount,Shares/Unit"
DAY = "2025-09-30"
PAID_IN = "01/14/2025,ELM VALUE R6,Contributions,1300,10"


def recap(product, *rows, header=PLAN):
    file = product.trades(*rows, header=header)
    return product.json("recap", file, "--as-of", DAY, "--json")


def test_an_index_fund_is_no_single_bet_and_contributions_are_no_adds(product):
    index = (f"{n:02}/14/2025,FID 500 INDEX,Contributions,900,{n + 30}" for n in (9, 5, 4, 3))
    falling = (
        f"{n:02}/14/2025,ELM VALUE R6,Contributions,{n}0,{n + n**2 / 9:.3f}" for n in (8, 2, 1)
    )
    found = recap(product, *sorted([*index, *falling], reverse=True))
    assert len(found["positions"]) == 2
    assert {finding["level"] for finding in found["findings"]} <= {"none", "untested"}


@pytest.mark.parametrize(
    "split", [[], ["02/03/2025,ELM VALUE R6,Stock Split,0.00,90"]], ids=["unlisted", "listed"]
)
def test_a_funds_split_is_no_loss(product, split):
    later = "03/14/2025,ELM VALUE R6,Exchange Out,-1430,-110"
    found = recap(product, later, "02/14/2025,ELM VALUE R6,Contributions,130,10", *split, PAID_IN)
    assert not any(found["account_realized"].values())


def test_a_dividend_that_is_booked_again_counts_once(read):
    rows = (f"03/28/2025,ELM VALUE R6,Dividend,{sign}55,{sign}0.5" for sign in ("", "-", ""))
    assert other_events_of(read(PLAN, *rows, PAID_IN)) == [
        "2025-03-28 CashFlow dividend ELM VALUE R6 55.0 USD"
    ]


@pytest.mark.parametrize(
    ("word", "is_sale"),
    [
        ("Withdrawals", True),
        ("Loans", True),
        ("Payout", True),
        ("Contributions", False),
        ("Forfeitures", False),
    ],
)
def test_units_that_leave_are_sold_only_if_they_were_asked_for(read, word, is_sale):
    statement = read(PLAN, f"03/28/2025,ELM VALUE R6,{word},-140,-1", PAID_IN)
    assert [trade["side"] for trade in trades_of(statement)] == ["buy", *["sell"] * is_sale]


@pytest.mark.parametrize(
    ("fund", "figures"),
    [*(("ELM", each) for each in ("-140,", "-140,n/a", "-140,#REF!", ",-1")), ("", "-140,-1")],
)
def test_a_row_without_its_fund_its_units_or_its_amount_is_refused(read, fund, figures):
    with pytest.raises(Refusal) as refused:
        read(PLAN, f"03/28/2025,{fund},Withdrawals,{figures}", PAID_IN)
    assert refused.value.code == "unreadable_rows"


def test_an_unknown_layout_asks_about_a_contribution_in_a_fund_with_only_a_name(read):
    rows = "01/15/2025,Contribution,Elm Stock R3,50,20,1000", "06/16/2025,Buy,Fir Bond R3,20,6,120"
    with pytest.raises(Refusal) as refused:
        read("Date,Action,Security,Price,Quantity,Amount", *rows)
    assert refused.value.details["unknown_words"] == ["Contribution"]


def vanguard(product, held, *plan_rows):
    return product.trades(
        "70000001,2025-01-15,Buy,QUIZ INC,QZAA,10,100,-1000",
        "Plan Number,Plan Name,Fund Name,Shares,Price,Total Value",
        f"090001,QUIZ PLAN,Target Retire 2050 Tr,{held},50,{50 * held}",
        "Account Number,Trade Date,Transaction Activity,Transaction Description,Investment Name,"
        "Transaction Shares,Dollar Amount",
        "090001,02/14/2025,114001,Plan Contribution,Target Retire 2050 Tr,20,1000",
        *plan_rows,
        header="Account Number,Trade Date,Transaction Type,Investment Name,Symbol,Shares,"
        "Share Price,Net Amount",
    )


@pytest.mark.parametrize(("held", "is_whole"), [(20, True), (1020, False)])
def test_no_weight_is_judged_while_vanguard_lists_more_than_the_rows_bought(
    product, held, is_whole
):
    credit = "090001,03/14/2025,1,Miscellaneous Credits/Adjustment,Target Retire 2050 Tr,,5.50"
    found = product.json("recap", vanguard(product, held, credit), "--as-of", DAY, "--json")
    assert Decimal(found["positions"]["Target Retire 2050 Tr"]["shares"]) == 20
    levels = {finding["id"]: finding["level"] for finding in found["findings"]}
    assert (levels["sizing"] == "event") is is_whole


def test_a_later_export_explains_what_vanguard_had_listed_early(product):
    product.text("review", vanguard(product, 30), "--as-of", "2025-03-03", "--rule", "skip")
    assert "no weights" in product.text("positions", "--as-of", "2025-03-03")
    later = product.trades(
        "090001,QUIZ PLAN,Target Retire 2050 Tr,30,50,1500",
        "Account Number,Trade Date,Transaction Activity,Transaction Description,Investment Name,"
        "Transaction Shares,Dollar Amount",
        "090001,02/28/2025,114001,Plan Contribution,Target Retire 2050 Tr,10,500",
        header="Plan Number,Plan Name,Fund Name,Shares,Price,Total Value",
    )
    product.text("review", later, "--as-of", "2025-03-10", "--rule", "skip")
    shown = product.text("positions", "--as-of", "2025-03-10")
    assert "no weights" not in shown and "$1,500" in shown


def test_a_rollover_is_no_buy_on_schedule_and_no_decision(product):
    file = product.trades(
        "03/14/2025,FID 500 INDEX,Rollover,80000,400",
        *(f"0{month}/14/2025,FID 500 INDEX,Contributions,500,2.5" for month in (2, 1)),
        header=PLAN,
    )
    card = " ".join(product.text("recap", file, "--as-of", "2025-03-20").split())
    assert "on schedule" not in card and "paid into a workplace plan" in card


def test_a_brokerage_trade_with_no_symbol_is_not_taken_for_a_plans(read):
    rows = (
        f"03/14/2025,YOU {side},,QUIZ INC,{n},1,{-n}" for side, n in (("SOLD", -9), ("BOUGHT", 9))
    )
    statement = read("Run Date,Action,Symbol,Description,Quantity,Price ($),Amount ($)", *rows)
    assert [trade["kind"] for trade in trades_of(statement)] == ["ordinary"] * 2


def test_a_fund_that_vanguard_no_longer_lists_gets_no_opening_holding(product):
    sold = "090001,03/14/2025,1,Withdrawal,Elm Value Tr,-5,-100"
    said = product.text("recap", vanguard(product, 20, sold), "--as-of", DAY)
    assert "Elm Value Tr" in said and "before its first" not in " ".join(said.split())
