"""Coins over several reviews, in several currencies and accounts."""

from datetime import date, timedelta

import pytest

BINANCE = "Date(UTC),Pair,Side,Price,Executed,Amount,Fee"
KRAKEN = "txid,ordertxid,pair,time,type,ordertype,price,cost,fee,vol,margin,misc"
REVOLUT = "Symbol,Type,Quantity,Price,Value,Fees,Date"
BOUGHT = "2025-02-03 10:00:00,ETHUSDT,BUY,2000,1ETH,2000USDT,0USDT"
FIRST, SECOND = "2025-03-01", "2025-03-20"


def price_file(product, has_rate=False):
    """ETH falls from 2,000 to 1,700 on 5 March, and to 1,400 on the 12th."""
    rows = []
    for day in (str(date(2025, 1, 1) + timedelta(days)) for days in range(80)):
        price = 2000 if day < "2025-03-05" else 1700 if day < "2025-03-12" else 1400
        rows += [f"{day},ETH-USD,{price}", f"{day},SPY,500", *[f"{day},EURUSD=X,1.25"] * has_rate]
    return product.trades(*rows, header="Date,Symbol,Close", name="prices.csv")


def review(product, files, as_of, rule="skip", has_rate=False):
    prices = price_file(product, has_rate)
    card = product.text("review", *files, "--prices", prices, "--as-of", as_of, "--rule", rule)
    return " ".join(card.split())


def week_after(product, rule, *rows):
    review(product, [product.trades(BOUGHT, header=BINANCE)], FIRST, rule)
    return review(product, [product.trades(*rows, BOUGHT, header=BINANCE)], SECOND)


@pytest.mark.parametrize(
    "cells", ["ETHBTC,BUY,0.028,2ETH,0.056BTC,0ETH", "ETHEUR,BUY,1120,2ETH,2240EUR,0EUR"]
)
def test_a_buy_with_no_price_in_money_keeps_no_rule(product, cells):
    card = week_after(product, "no_averaging_down", f"2025-03-14 10:00:00,{cells}")
    assert "Your trades cannot show it" in card and "Your only trades were swaps" in card


@pytest.mark.parametrize(("swapped", "is_broken"), [(9, False), (0.01, True)])
def test_a_stop_is_not_judged_on_a_small_part_of_a_holding(product, swapped, is_broken):
    swap = f"2025-03-06 10:00:00,ETHBTC,BUY,0.03,{swapped}ETH,{swapped * 0.03:.4f}BTC,0ETH"
    assert ("Broken" in week_after(product, "loss_limit:20", swap)) == is_broken


def test_a_dollar_coin_is_no_bet(product):
    path = product.trades(
        'ETH,Buy,0.25,"$2,000.00",$500.00,$0.00,"Feb 3, 2025, 9:05:10 AM"',
        'USDC,Buy,9500,$1.00,"$9,500.00",$0.00,"Feb 4, 2025, 9:05:10 AM"',
        header=REVOLUT,
    )
    card = review(product, [path], FIRST)
    assert "USDC-USD" in card and "Too heavy" not in card and "Broad fund" not in card


@pytest.mark.parametrize(
    ("has_rate", "held"), [(True, {"ETH-USD": 3}), (False, {"ETH-USD": 2, "ETH-USD (USD)": 1})]
)
def test_two_exchanges_hold_one_coin_if_there_is_a_rate(product, has_rate, held):
    euros = "T1,O1,ETH/EUR,2025-01-14 10:00:00,buy,limit,1600,3200,0,2,0,"
    files = (
        product.trades(euros, header=KRAKEN, name="k.csv"),
        product.trades(BOUGHT, header=BINANCE),
    )
    recap = product.json("recap", *files, "--prices", price_file(product, has_rate), "--json")
    assert {symbol: each["quantity"] for symbol, each in recap["contracts"].items()} == held


def test_a_given_cost_outlasts_an_older_fill_in_another_currency(product):
    sale = "T2,O2,ETH/USD,2025-02-14 10:00:00,sell,limit,2000,4000,0,2,0,"
    review(product, [product.trades(sale, header=KRAKEN)], FIRST, has_rate=True)
    product.text("correct", "--held", "ETH-USD", 2, 1000, "--as-of", FIRST)
    older = "T1,O1,ETH/EUR,2025-01-14 10:00:00,buy,limit,1600,16,0,0.01,0,"
    review(product, [product.trades(older, sale, header=KRAKEN)], SECOND, has_rate=True)
    pnl = product.json("pnl", "--prices", price_file(product, True), "--as-of", SECOND, "--json")
    # In euros: 3,200, less 16 for the older fill and 1.99 at 800
    assert pnl["total"]["EUR"]["realized"] == pytest.approx(1592)


def test_a_history_of_swaps_says_why_it_shows_nothing(product):
    path = product.trades("2025-02-14 10:00:00,ETHBTC,BUY,0.028,2ETH,0.056BTC,0ETH", header=BINANCE)
    card = review(product, [path], FIRST)
    assert "swaps of one coin for another" in card and "got in a swap" in card
    assert "only a slice" not in card and "Shares of" not in card
    refusal = product.refusal("what-if", path, "--kept", "ETH", "--json")
    assert "no buy or sale that can be reviewed" in refusal["error"]
