"""Shares that come without a trade: what they are worth with no prices, and what they cost."""

from decimal import Decimal

import pytest

from support.prices import flat, price_text

ROBINHOOD = (
    "Activity Date,Process Date,Settle Date,Instrument,Description,Trans Code,Quantity,Price,Amount"
)
DEGIRO = "Datum,Uhrze,Valutadatum,Produkt,ISIN,Beschreibung,FX,Änderung,,Saldo,,Order-ID"
AS_OF = "--as-of", "2025-06-30"


def robinhood(product, *rows):
    """Each is a day, a symbol, a code, a quantity and perhaps a price. The oldest come first."""
    lines = []
    for day, symbol, code, quantity, *price in (row.split() for row in reversed(rows)):
        sign = -1 if code == "Buy" else 1
        money = f"{price[0]},{sign * Decimal(quantity) * Decimal(price[0]):.2f}" if price else ","
        lines.append(f"{day}/2025," * 3 + f"{symbol},{symbol},{code},{quantity},{money}")
    return product.trades(*lines, header=ROBINHOOD)


def degiro(product, *rows):
    lines = [
        f"{day}-2025,10:00,{day}-2025,QUIZ INC,US01234Q1051,{text},,{cash},,,"
        for day, text, cash in reversed(rows)
    ]
    return product.trades(*lines, header=DEGIRO)


def positions(product, file):
    product.text("review", file, *AS_OF, "--rule", "skip")
    return product.json("positions", *AS_OF, "--json")["positions"]


def realized(product, *files, currency="USD"):
    return product.json("pnl", *files, *AS_OF, "--json")["total"][currency]["realized"]


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        (("1/6 QZA Buy 10.308642 810", "3/10 QZA SPL 92.7778"), 8350),
        (("1/6 QZA Buy 105 2", "3/10 QZA SPR 105S", "3/10 QZA SPR 11"), 210),
        (("1/6 QZA Buy 101 30", "3/10 QZA SPL 51"), 152 * 20),
    ],
)
def test_a_split_that_is_rounded_up_leaves_the_holding_its_value(product, rows, value):
    held = positions(product, robinhood(product, "1/3 QZB Buy 10 50", *rows))
    assert held["QZA"]["value"] == pytest.approx(value, rel=0.05)


def test_a_merger_into_a_holding_leaves_that_its_own_last_price(product):
    rows = "1/6 QZA Buy 10 20", "2/3 QZB Buy 10 300", "3/10 QZA MRGS 10S", "3/10 QZB MRGS 5"
    assert positions(product, robinhood(product, *rows))["QZB"]["value"] == 15 * 300


@pytest.mark.parametrize(
    ("bought", "added", "ratio"), [("0.555556", "1.1111", 3), ("0.123457", "1.1111", 10)]
)
def test_less_than_a_share_splits_by_the_ratio_that_fits_closely(product, bought, added, ratio):
    rows = f"1/6 QZA Buy {bought} 900", f"3/10 QZA SPL {added}", f"4/1 QZA Sell 1 {1200 / ratio}"
    assert realized(product, robinhood(product, *rows)) == pytest.approx(300 / ratio, abs=0.02)


BOUGHT = "06-01", "Kauf 5 zu je 90 USD", "USD,-450.00"
ARRIVED = "03-02", "EINGEHENDER ÜBERTRAG: Kauf 10 zu je 100 EUR", "EUR,0.00"


def test_shares_that_arrive_in_another_currency_are_sold_in_it(product):
    file = degiro(product, BOUGHT, ARRIVED, ("10-03", "Verkauf 10 zu je 150 EUR", "EUR,1500.00"))
    assert realized(product, file, currency="EUR") == 500
    assert [row["shares"] for row in positions(product, file).values()] == [5]


@pytest.mark.parametrize("rows", [(BOUGHT, ARRIVED), (("02-01", *ARRIVED[1:]), BOUGHT)])
def test_a_cost_in_euros_is_never_taken_for_dollars(product, rows):
    file = degiro(product, *rows, ("10-03", "Verkauf 15 zu je 150 USD", "USD,2250.00"))
    assert realized(product, file) == 5 * 60


def test_the_cost_that_the_user_gives_is_in_the_currency_of_the_holding(product):
    arrived = "03-02", "EINGEHENDER ÜBERTRAG: Kauf 10 zu je 0 EUR", "EUR,0.00"
    file = degiro(product, BOUGHT, arrived, ("10-03", "Verkauf 15 zu je 150 USD", "USD,2250.00"))
    product.text("review", file, *AS_OF, "--rule", "skip")
    product.text("correct", "--held", "US01234Q1051", "10", "110", *AS_OF)
    assert realized(product) == 5 * 60 + 10 * 40


@pytest.mark.parametrize("rule", ["loss_limit:20", "no_averaging_down"])
def test_the_price_that_a_spin_off_takes_breaks_no_rule(product, rule):
    closes = {"SPY": flat(100, last="2025-06-30"), "QZA": flat(30, last="2025-06-30")}
    prices = product.write("prices.csv", price_text(closes, {"QZA": {"2025-03-10": 1.657}}))
    rows = ["QZA,BUY,100,49.71,2025-01-06"]
    first = "--prices", prices, "--as-of", "2025-03-03", "--rule", rule
    product.text("review", product.trades(*rows), *first)
    file = product.trades(*rows, "QZA,BUY,100,30,2025-04-07")
    assert (
        product.json("prepare", file, *AS_OF)["review_plan"]["reconciliation"]["verdict"]
        == "unknown"
    )


@pytest.mark.parametrize(
    ("held_as", "listed"),
    [("US0378331005", "AAPL,Apple"), ("QUIZ GROWTH POOL K6", "QZGRX,Quiz Growth Pool K6")],
)
def test_a_holdings_file_may_give_the_ticker_of_an_isin_or_a_name(product, held_as, listed):
    header = "Date,Action,Symbol,Description,Quantity,Price,Currency"
    code = held_as if held_as.startswith("US") else ""
    rows = [
        f"2025-01-06,Buy,{code},{held_as},10,100,USD",
        f"2025-02-03,Sell,{code},{held_as},2,100,USD",
    ]
    product.text(
        "review", product.trades(*rows, header=header), "--as-of", "2025-03-03", "--rule", "skip"
    )
    listing = product.write("held.csv", f"Symbol,Description,Shares,Currency\n{listed},8,USD\n")
    said = product.text("review", "--snapshot", listing, "--as-of", "2025-03-10", "--rule", "skip")
    assert "agree with the book" in " ".join(said.split())


def test_an_add_at_a_loss_before_a_spin_off_is_still_a_breach(product):
    closes = {"SPY": flat(100, last="2025-06-30"), "QZA": flat(30, last="2025-06-30")}
    closes["QZA"] |= flat(50, last="2025-02-28")
    prices = product.write("prices.csv", price_text(closes, {"QZA": {"2025-06-10": 1.032}}))
    rows = ["QZA,BUY,100,51.6,2025-01-06"]
    first = "--prices", prices, "--as-of", "2025-02-03", "--rule", "no_averaging_down"
    product.text("review", product.trades(*rows), *first)
    plan = product.json("prepare", product.trades(*rows, "QZA,BUY,50,31,2025-04-07"), *AS_OF)
    assert plan["review_plan"]["reconciliation"]["verdict"] == "broken"


def test_a_ticker_in_dollars_is_not_the_isin_that_is_held_in_euros(product):
    header = "Date,Action,Symbol,Quantity,Price,Currency"
    file = product.trades("2025-01-06,Buy,US0378331005,10,180,EUR", header=header)
    listing = product.write("held.csv", "Symbol,Shares,Avg Cost,Currency\nAAPL,100,100,USD\n")
    product.text("review", file, "--snapshot", listing, *AS_OF, "--rule", "skip")
    assert product.json("positions", *AS_OF, "--json")["positions"]["AAPL"]["cost"] == 10_000
