"""Accounts in several currencies, and prices that are quoted in pence."""

import json

import pytest

from support.prices import flat, price_text
from support.product import HEADER

IN_CURRENCY = f"{HEADER},Currency"
FIRST, SECOND = "2024-06-03", "2024-06-17"


def review(product, rows, as_of, *flags):
    file = product.trades(*rows, header=IN_CURRENCY)
    said = product.text("review", file, "--as-of", as_of, "--rule", "skip", *flags)
    return " ".join(said.split())


def prices(product, **closes):
    series = {name.replace("_X", "=X").replace("_", "."): each for name, each in closes.items()}
    return "--prices", product.write("prices.csv", price_text({"SPY": flat(100), **series}))


@pytest.mark.parametrize("stop", [300, 3])
def test_a_stop_means_the_same_in_pence_and_in_pounds(product, stop):
    flags = prices(product, QZT_L=flat(350))
    rows = ["QZT.L,BUY,1000,3.5,2024-02-01,GBP"]
    file = product.trades(*rows, header=IN_CURRENCY)
    session = "--session-id", product.json("prepare", file, *flags, "--as-of", FIRST)["session_id"]
    thesis = {"ticker": "QZT.L", "author": "user", "stop": stop}
    answers = json.dumps({"answers": [], "thesis_updates": [thesis]})
    product.text("preview", *session, "--answers", "-", stdin=answers)
    product.text("finalize", *session, "--rule", "skip")
    assert "your stop" not in review(product, rows, SECOND)
    said = product.text("consider", "buy", 1, "QZT", "--price", stop * 0.9, "--as-of", SECOND)
    assert "£2.70" in said and "£3.00" in said


@pytest.mark.parametrize(
    ("typed", "realized"),
    [
        ((3,), 500),
        ((300, "--currency", "GBX"), 500),
        ((90, "--currency", "GBP"), -86_500),
    ],
)
def test_a_cost_may_be_given_in_pence(product, typed, realized):
    review(product, ["QZT.L,SELL,1000,3.5,2024-02-01,GBP"], FIRST)
    assert (
        product.refusal("correct", "--held", "QZT.L", 1000, 300, "--json")["code"] == "unit_needed"
    )
    product.text("correct", "--held", "QZT.L", 1000, *typed)
    assert product.json("pnl", "--json")["total"]["GBP"]["realized"] == realized


def test_totals_stay_in_their_currency_until_asked(product):
    rows = ["QZT.L,BUY,1000,3.5,2024-02-01,GBP"]
    flags = prices(product, QZT_L=flat(350), QZAA=flat(50), GBP_X=flat(0.8))
    review(product, rows, FIRST, *flags)
    rows += [f"QZAA,BUY,10,50,2024-06-{day},USD" for day in (10, 11)]
    assert "converted to GBP" in review(product, rows, SECOND)
    assert "converted to USD" in review(product, rows, SECOND, "--currency", "auto")


def test_losses_says_what_a_converted_result_leaves_out(product):
    file = product.trades("QZAA,BUY,100,50,2024-02-01,USD", header=IN_CURRENCY)
    flags = prices(product, QZAA=flat(50), TWD_X=flat(32))
    said = product.text("losses", file, *flags, "--currency", "TWD", "--as-of", FIRST)
    assert "What the exchange rate did" in " ".join(said.split())


@pytest.mark.parametrize(("last", "is_old"), [("2024-03-01", True), (FIRST, False)])
def test_rates_that_end_early_are_dated(product, last, is_old):
    flags = prices(product, QZAA=flat(50), TWD_X=flat(32, last=last))
    said = review(product, ["QZAA,BUY,100,50,2024-02-01,USD"], FIRST, *flags, "--currency", "TWD")
    assert ("end as early as 2024-03-01" in said) == is_old


def test_losses_names_a_loser_that_has_no_rate(product):
    rows = [
        f"QZA{n},{side},10,50,2024-02-0{day},USD"
        for n in "AB"
        for side, day in (("BUY", 1), ("SELL", 2))
    ]
    rows += ["QZT.L,BUY,1000,3.5,2024-02-01,GBP", "QZT.L,SELL,1000,3,2024-03-01,GBP"]
    said = product.text("losses", product.trades(*rows, header=IN_CURRENCY), "--as-of", FIRST)
    assert "most was lost on QZT.L (£500)" in " ".join(said.split())


def test_a_conversion_with_no_trade_gives_a_later_rate_and_is_no_option(product):
    def row(day, security, text, cash, order=""):
        return f"{day}-2024,10:00,{day}-2024,{security},{text},,{cash},,,{order}"

    stock, call = "QUIZ INC,US01234Q1051", "CALL 20.12.24 QUIZ 26,DE000QZ18NA0"
    file = product.trades(
        row("03-05", call, "Währungswechsel (Einbuchung)", "USD,50.00", "b"),
        row("03-05", call, "Währungswechsel (Ausbuchung)", "EUR,-41.00", "b"),
        row("03-05", call, "Kauf 50 zu je 1 USD", "USD,-50.00", "b"),
        row("08-01", stock, "Währungswechsel (Einbuchung)", "USD,1000.00", "a"),
        row("08-01", stock, "Währungswechsel (Ausbuchung)", "EUR,-900.00", "a"),
        row("08-01", stock, "Kauf 10 zu je 100 USD", "USD,-1000.00", "a"),
        header="Datum,Uhrze,Valutadatum,Produkt,ISIN,Beschreibung,FX,Änderung,,Saldo,,Order-ID",
    )
    said = " ".join(product.text("review", file, "--as-of", FIRST, "--rule", "skip").split())
    assert "1 option trade (net cash -$50)" in said and "€820" in said
