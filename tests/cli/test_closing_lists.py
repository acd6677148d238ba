"""What a statement's own list of holdings, and its dividend rows, say beyond the trades."""

import pytest

TRADES = (
    "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price"
)
HELD = "Open Positions,Header,DataDiscriminator,Asset Category,Currency,Symbol,Quantity,Close Price"
BOUGHT = "Trades,Data,Order,Stocks,USD,QZAA,2025-01-06,100,20"


def statement(product, end, trades, held, start="January 1"):
    lines = [
        "Statement,Header,Field Name,Field Value",
        f'Statement,Data,Period,"{start}, 2025 - {end}, 2025"',
        TRADES,
        *trades,
        HELD,
        *(f"Open Positions,Data,Summary,{line}" for line in held),
    ]
    return product.write(f"{end}.csv", "\n".join(lines) + "\n")


def card(product, path, day, *flags):
    return " ".join(product.text("review", path, "--as-of", day, *flags).split())


@pytest.mark.parametrize(("day", "value"), [("2025-04-02", "$2,600†"), ("2025-03-03", "$2,000†")])
def test_the_closing_price_values_a_holding_from_its_day_on(product, day, value):
    path = statement(product, "March 31", [BOUGHT], ["Stocks,USD,QZAA,100,26"])
    assert value in card(product, path, day)


def test_shares_from_before_the_record_get_a_value(product):
    held = ["Stocks,USD,QZAA,100,26", "Stocks,USD,QZBB,30,70"]
    assert "$2,100†" in card(product, statement(product, "March 31", [BOUGHT], held), "2025-04-02")


def test_a_later_statement_brings_a_later_price_and_changes_no_fill(product):
    first = statement(product, "March 31", [BOUGHT], ["Stocks,USD,QZAA,100,26"])
    card(product, first, "2025-04-01", "--rule", "skip")
    later = statement(product, "April 30", [BOUGHT], ["Stocks,USD,QZAA,100,31"])
    assert "replaced" not in card(product, later, "2025-05-01", "--rule", "skip")
    assert "$3,100†" in product.text("positions", "--as-of", "2025-05-01")
    assert "fill" not in product.text("undo")


def test_a_closing_price_in_another_currency_is_not_used(product):
    path = statement(product, "March 31", [BOUGHT], ["Stocks,EUR,QZAA,100,26"])
    assert "$2,000†" in card(product, path, "2025-04-02")


def after_a_recount(product, price, held, month, end, day):
    """The card of two statements, of which the later has another count and no trade in it."""
    first = statement(product, "March 31", [BOUGHT], [f"Stocks,USD,QZAA,100,{price}"])
    other = f"Trades,Data,Order,Stocks,USD,QZBB,2025-{month}-07,1,10"
    holdings = [f"Stocks,USD,QZAA,{held}", "Stocks,USD,QZBB,1,10"]
    later = statement(product, end, [other], holdings, start=f"{end.split()[0]} 1")
    return card(product, first, day, later)


@pytest.mark.parametrize(("count", "value"), [(1000, "$2,100†"), (1045, "$20,900†")])
def test_a_closing_price_after_an_unlisted_split_makes_no_loss(product, count, value):
    said = after_a_recount(product, 20, f"{count},2.1", "04", "April 30", "2025-05-01")
    assert value in said and "costly episode" not in said


@pytest.mark.parametrize(("count", "value"), [(110, "$572†"), (400, "$2,080†")])
def test_shares_bought_between_two_statements_are_no_split(product, count, value):
    said = after_a_recount(product, 5, f"{count},5.2", "05", "May 31", "2025-06-02")
    assert value in said and "show a split" not in said


def test_contracts_from_before_the_record_are_named(product):
    held = ["Stocks,USD,QZAA,100,26", "Equity and Index Options,USD,QZAA 20JUN25 25 P,-3,1.5"]
    said = card(product, statement(product, "March 31", [BOUGHT], held), "2025-04-02")
    assert "also lists QZAA 25 put 2025-06-20 as open" in said


def test_an_option_that_outlives_the_statement_has_no_known_result(product):
    sold = "Trades,Data,Order,Equity and Index Options,USD,QZAA 20JUN25 45 C,2025-02-03,-1,2"
    held = ["Stocks,USD,QZAA,100,26", "Equity and Index Options,USD,QZAA 20JUN25 45 C,-1,1"]
    said = card(product, statement(product, "March 31", [BOUGHT, sold], held), "2025-08-01")
    assert "still open on 2025-03-31" in said and "ends on 2025-03-31" in said


@pytest.mark.parametrize(("paid_on", "is_partial"), [(10, False), (25, True)])
def test_a_dividend_on_more_shares_than_were_bought_shows_older_ones(product, paid_on, is_partial):
    header = "Action,Time,ISIN,Ticker,No. of shares,Price / share,Currency (Price / share),Total"
    path = product.trades(
        "Market buy,2025-01-06 15:00:00,US01234Q1051,QZAA,10,20,USD,200",
        "Market sell,2025-03-03 15:00:00,US01234Q1051,QZAA,6,22,USD,132",
        f"Dividend,2025-03-14 09:00:00,US01234Q1051,QZAA,{paid_on},0.2,USD,{paid_on / 5}",
        header=header,
    )
    said = card(product, path, "2025-04-02")
    assert ("does not account for all your shares of QZAA" in said) is is_partial


def test_a_paper_gain_on_a_part_of_a_holding_is_marked(product):
    path = statement(product, "March 31", [BOUGHT], ["Stocks,USD,QZAA,900,26"])
    prices = "Date,Symbol,Close\n2025-01-06,QZAA,20\n2025-02-14,QZAA,23\n2025-03-31,QZAA,26\n"
    said = card(product, path, "2025-03-31", "--prices", product.write("prices.csv", prices))
    assert "$23,400" in said and "+$600‡" in said and "‡ Only on the shares whose cost" in said


def test_a_dividend_on_one_of_two_listings_shows_nothing(product):
    header = "Action,Time,ISIN,Ticker,No. of shares,Price / share,Currency (Price / share),Total"
    path = product.trades(
        "Market buy,2025-01-06 15:00:00,IE00Q0000011,QZAA,2,20,GBP,40",
        "Market buy,2025-02-03 15:00:00,IE00Q0000011,QZAA,50,24,EUR,1200",
        "Dividend,2025-03-14 09:00:00,IE00Q0000011,QZAA,50,0.2,GBP,10",
        header=header,
    )
    assert "does not account for all" not in card(product, path, "2025-04-02")


@pytest.mark.parametrize(
    ("last_bar", "day", "value", "gain"),
    [
        ("01-31", "2025-04-02", "$900", "-$100"),  # the closing price
        ("01-31", "2025-03-03", "$1,250", "+$250"),  # the sale, before there is one
        ("03-28", "2025-04-02", "$1,050", "+$50"),  # prices that have not ended
    ],
)
def test_the_statement_continues_prices_that_have_ended(product, last_bar, day, value, gain):
    bars = ["Date,Symbol,Close", "2025-01-06,QZAA,20", f"2025-{last_bar},QZAA,21"]
    prices = product.write("prices.csv", "\n".join(bars) + "\n")
    sold = "Trades,Data,Order,Stocks,USD,QZAA,2025-02-20,-50,25"
    path = statement(product, "March 31", [BOUGHT, sold], ["Stocks,USD,QZAA,50,18"])
    said = card(product, path, day, "--prices", prices)
    assert f"{value} 100% {gain}" in said
    assert ("later price than the market data for QZAA" in said) == (last_bar == "01-31")


@pytest.mark.parametrize(("split", "shown"), [(2, "$4,400 100% -$600"), (None, "$5,000†")])
def test_a_closing_price_after_an_omitted_split_waits_for_that_split(product, split, shown):
    path = product.trades(
        "1/14/25 10:00:00,STOCK,BUY,+100,TO OPEN,QZAA,STOCK,50",
        "3/31/25 10:00:00,STOCK,BUY,+1,TO OPEN,QZBB,STOCK,5",
        "3/31/25 11:00:00,STOCK,SELL,-1,TO CLOSE,QZBB,STOCK,5",
        "Symbol,Description,Qty,Trade Price,Mark",
        "QZAA,Quarzite,+200,25,22",
        header="Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Type,Price",
    )
    bars = "Date,Symbol,Close,Split\n2025-01-14,QZAA,25,\n2025-01-21,QZAA,26,2\n"
    flags = ("--prices", product.write("prices.csv", bars)) if split else ()
    assert shown in card(product, path, "2025-04-02", *flags)


def test_a_continued_price_counts_in_the_week_and_is_not_set_against_the_index(product):
    days = [f"2025-01-{day:02}" for day in (6, 13, 21, 24, 31)]
    bars = [f"{day},{bar}" for day in days for bar in ("QZAA,20", "SPY,500")]
    prices = product.write("prices.csv", "\n".join(["Date,Symbol,Close", *bars]) + "\n")
    weeks = ("January 24", "01-24", 20), ("February 7", "02-07", 14)
    said = []
    for end, day, close in weeks:
        path = statement(product, end, [BOUGHT], [f"Stocks,USD,QZAA,100,{close}"])
        said.append(card(product, path, f"2025-{day}", "--prices", prices, "--rule", "skip"))
    assert "-$600 change" in said[1]
    assert "-$600 was on priced" not in said[1] and "behind the index" not in said[1]


def test_older_shares_get_their_cost_once_however_many_statements_list_them(product):
    held = ["Stocks,USD,QZAA,130,26"]
    card(product, statement(product, "March 31", [BOUGHT], held), "2025-04-01", "--rule", "skip")
    added = ["Trades,Data,Order,Stocks,USD,QZAA,2025-04-07,10,25"]
    later = statement(product, "April 30", added, ["Stocks,USD,QZAA,140,26"], start="April 1")
    card(product, later, "2025-05-01", "--rule", "skip")
    assert "held now: 140." in product.text("correct", "--held", "QZAA", 30, 15)
