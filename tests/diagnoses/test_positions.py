"""The short diagnosis of each position, and the winner sold too soon, as the card shows them."""

import pandas as pd
import pytest

from support.rule_books import FUND, WIDE
from support.stories import diagnosed, flagged, said

MONTHLY = [
    f"{month:02}-03 BUY {1000 / price:.4f} AA {price}"
    for month, price in enumerate([90, 95, 92, 99, 104], 2)
]
STEPS = {"INDEX": {"01-01": 100}}


@pytest.mark.parametrize(
    ("rows", "end", "options", "tags"),
    [
        (["01-06 BUY 100 AA 100"], 110, {}, ["disciplined_hold"]),
        (["01-06 BUY 100 AA 100"], 86, {}, ["held"]),
        (["01-06 BUY 100 AA 100"], 70, {}, ["deep_loss"]),
        (["01-06 BUY 100 AA 100"], 70, {"unpriced": "all"}, ["held"]),
        (["12-01 BUY 100 AA 100"], 100, {}, ["recent"]),
        (["01-06 BUY 500 AA 100"], 100, {}, ["too_heavy"]),
        (["01-06 BUY 500 AA 100"], 100, {"kinds": {"AA": FUND}}, ["broad_fund"]),
        (["01-06 BUY 50 AA 100", "03-03 BUY 10 AA 97"], 100, {}, ["added_lower"]),
        # The average is 150, but the lot that is left cost 100.
        (
            ["01-06 BUY 10 AA 200", "03-03 BUY 10 AA 100", "04-07 SELL 10 AA 100"],
            105,
            {},
            ["added_lower"],
        ),
        (MONTHLY, 104, {}, ["regular_plan"]),
        (
            ["01-06 BUY 100 AA 100", "03-03 BUY 200 AA 80", "08-04 BUY 400 AA 60"],
            60,
            {},
            ["too_heavy", "averaging_loser"],
        ),
    ],
)
def test_tags(rows, end, options, tags):
    assert list(diagnosed(WIDE + rows, {"AA": end}, **options).tags["AA"]) == tags


def sold(price_later, *others):
    rows = [*WIDE, "01-06 BUY 100 AA 100", "03-03 SELL 60 AA 120", *others]
    prices = {"AA": {"01-06": 100, "04-01": price_later}, "BB": {"01-06": 100, "04-01": 70}}
    return diagnosed(rows, prices=STEPS | prices)


def test_a_winner_sold_too_soon_is_told_beside_what_the_other_sales_saved():
    diagnosis = sold(180, "01-06 BUY 100 BB 100", "03-03 SELL 100 BB 90")
    assert diagnosis.sold_early.missed == pytest.approx(60 * (180 - 120))
    assert "lasting exit with prices saved you $2,000" in said(diagnosis.sold_early.fact)
    assert diagnosis.tags["AA"] == ("sold_early",)
    assert diagnosis.questions[0].id == "exit-AA" and "$3,600" in said(diagnosis.questions[0].text)
    assert flagged(diagnosis) == {}


def test_a_small_lead_or_a_stock_bought_back_is_no_early_sale():
    assert sold(135).sold_early is None
    assert sold(180, "03-17 BUY 60 AA 120").sold_early is None


def test_the_end_of_a_day_trade_is_no_early_sale():
    rows = [*WIDE, "03-03 BUY 100 AA 119", "03-03 SELL 100 AA 120"]
    prices = {"AA": {"01-06": 120, "04-01": 180}}
    assert diagnosed(rows, prices=STEPS | prices).sold_early is None


def test_the_card_shows_both(product):
    trades, prices = product.home / "trades.csv", product.home / "prices.csv"
    rows = [f"QZ{letter},BUY,100,100,2025-01-06" for letter in "ABCDEF"]
    trades.write_text(
        "\n".join(["Symbol,Action,Quantity,Price,TradeDate", *rows, "QZA,SELL,100,110,2025-03-03"])
    )
    closes = [
        f"{day:%Y-%m-%d},{symbol},{100 + (max(0, min(50, n - 30)) if symbol == 'QZA' else n % 2)}"
        for n, day in enumerate(pd.bdate_range("2025-01-06", "2025-12-31"))
        for symbol in ("SPY", *(row[:3] for row in rows))
    ]
    prices.write_text("\n".join(["Date,Symbol,Close", *closes]))
    card = product.text("recap", trades, "--prices", prices, "--as-of", "2025-12-31")
    assert "Sold too soon" in card and "$4,000" in card
    assert card.count("Disciplined hold") == 5
