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
