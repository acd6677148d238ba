"""What a round trip made is what its amounts say, however its prices were rounded."""

from decimal import Decimal

import pytest

from support.contracts import realized

ROBINHOOD = "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount"
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
TRADING_212 = (
    "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),"
    "Exchange rate,Total,Currency (Total),Currency conversion fee,"
    "Currency (Currency conversion fee)"
)
TRIPS = {
    "both in the user's favour": (
        ROBINHOOD,
        "1/15/2025,QZAA,Quiz,Sell,3000,$1.53,$4599.00",
        "1/14/2025,QZAA,Quiz,Buy,3000,$1.57,($4701.00)",
        ("-102", "0"),
    ),
    "both against the user, which is no fee": (
        ROBINHOOD,
        "1/15/2025,QZAA,Quiz,Sell,3000,$1.53,$4581.00",
        "1/14/2025,QZAA,Quiz,Buy,3000,$1.57,($4719.00)",
        ("-138", "0"),
    ),
    "the regulators' cents are a fee": (
        ROBINHOOD,
        "1/15/2025,QZAA,Quiz,Sell,100,$50.00,$4999.86",
        "1/14/2025,QZAA,Quiz,Buy,100,$49.00,($4900.00)",
        ("99.86", "0.14"),
    ),
    "beside a listed fee": (
        SCHWAB,
        "01/15/2025,Sell,QZAA,QUIZ,1000,$2.10,$1.00,$2103.00",
        "01/14/2025,Buy,QZAA,QUIZ,1000,$2.00,$1.00,-$2001.00",
        ("102", "2"),
    ),
    "an amount before its fee": (
        SCHWAB,
        "01/15/2025,Sell,QZAA,QUIZ,1000,$2.10,$1.00,$2100.00",
        "01/14/2025,Buy,QZAA,QUIZ,1000,$2.00,$1.00,-$2000.00",
        ("98", "2"),
    ),
    "a price of one cent, paid in euros": (
        TRADING_212,
        "Market buy,2025-01-14 15:00:00,,QZAA,Quiz,8000,0.01,USD,1.25,88.20,EUR,0.20,EUR",
        "Market sell,2025-01-15 15:00:00,,QZAA,Quiz,8000,0.01,USD,1.25,39.80,EUR,0.20,EUR",
        ("-60.5", "0.5"),
    ),
}


@pytest.mark.parametrize(("header", "first", "second", "figures"), TRIPS.values(), ids=TRIPS)
def test_the_amount_counts_where_the_price_is_rounded(read, header, first, second, figures):
    statement, (result, fees) = read(header, first, second), map(Decimal, figures)
    assert realized(statement) == {"QZAA": result}
    assert sum(fill.fee for fill in statement.events) == fees
    assert statement.proof.verdict == "proved"


@pytest.mark.parametrize(
    ("name", "received", "verdict", "result"),
    [
        ("Quartz Mid Cap Growth Direct Plan", "5940.00", "proved", 940),  # a load of 1%
        ("Quartz Mid Cap Growth Direct Plan", "5850.00", "contradicted", 1000),
        ("Quartz Motors", "5940.00", "contradicted", 1000),
    ],
)
def test_only_a_funds_sale_may_fall_short_by_a_load(product, name, received, verdict, result):
    file = product.trades(
        *(f"2025-01-{day},{name},buy,10,50.00,500.00" for day in range(10, 30)),
        f"2025-03-17,{name},sell,100,60.00,{received}",
        header="Date,Name,Type,Units,Price,Amount (INR)",
    )
    assert product.json("read", file, "--json")["files"][0]["proof"]["verdict"] == verdict
    assert product.json("pnl", file, "--json")["total"]["INR"]["realized"] == result


def test_amounts_before_fees_do_not_favour_a_column_that_is_mostly_zero(read):
    statement = read(
        "date;type;isin;shares;price;amount;fee;tax;currency",
        "2025-02-03;Buy;DE000QZ00001;20;2,50;-50,00;0,99;0,05;EUR",
        "2025-02-10;Buy;DE000QZ00001;20;2,50;-50,00;0,99;0,00;EUR",
        "2025-02-17;Sell;DE000QZ00001;40;3,00;120,00;0,99;0,00;EUR",
    )
    assert list(realized(statement).values()) == [Decimal("16.98")]


SWISS = "Datum;Transaktionen;Symbol;Name;Anzahl;Stückpreis;Kosten;Nettobetrag;Währung"
SWISS_BUY = "13-01-2025;Kauf;QZAA;QUARZIT N;50.0;80.00;20.00;-4'020.00;CHF"


def test_a_dividend_written_as_one_unit_buys_no_share(read):
    statement = read(
        SWISS,
        SWISS_BUY,
        "14-04-2025;Dividende;QZAA;QUARZIT N;1.0;150.00;0.00;150.00;CHF",
        "16-06-2025;Verkauf;QZAA;QUARZIT N;50.0;90.00;20.00;4'480.00;CHF",
    )
    bought, paid, sold = statement.events
    assert (bought.quantity, paid.kind, paid.amount, sold.quantity) == (50, "dividend", 150, 50)


def test_a_price_in_percent_is_that_of_a_bond(read):
    note = "14-04-2025;Kauf;QZBND;QUARZIT 07-26;4000.0;97.50 %;50.00;-3'950.00;CHF"
    bought, aside = read(SWISS, SWISS_BUY, note).events
    assert (bought.quantity, aside.asset, aside.cash) == (50, "bond", -3950)


def test_a_value_and_an_amount_that_agree_outweigh_a_rounded_price(read):
    statement = read(
        "交易日期,证券代码,买卖标志,成交价格,成交数量,成交金额,发生金额,佣金,币种",
        "20250113,512000,买入,0.7,10000,7000,-7005,5,人民币",
        "20250120,512000,卖出,0.686,10000,6863,6858,5,人民币",
    )
    assert list(realized(statement).values()) == [-147]


def test_a_levy_counts_also_where_the_price_is_in_another_currency(read):
    statement = read(
        "交易日期,证券代码,买卖标志,成交价格,成交数量,成交金额,发生金额,佣金,汇率,币种",
        "20250106,512000,买入,0.7,10000,7000,-7005,5,0,人民币",
        "20250107,512001,买入,0.8,10000,8000,-8005,5,0,人民币",
        "20250108,512002,买入,0.9,10000,9000,-9005,5,0,人民币",
        "20250113,1999,买入,25,4000,83000,-83090,83,0.83,人民币",
        "20250120,1999,卖出,26,4000,86320,86227,86,0.83,人民币",
    )
    assert list(realized(statement).values()) == [86227 - 83090]


def test_one_dividend_of_one_share_at_its_price_is_a_share(read):
    paid = "14-04-2025;Dividende;QZAA;QUARZIT N;1.0;82.00;0.00;82.00;CHF"
    assert read(SWISS, SWISS_BUY, paid).events[1].kind == "reinvestment"
