"""What rows mean, and what happens to those that cannot be read."""

from decimal import Decimal

import pytest

from fomo_kernel.model.errors import Refusal
from support.coach import FIRST, SECOND
from support.product import HEADER
from support.statements import is_stock_trade, other_events_of, trades_of

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
FIDELITY = "Run Date,Action,Symbol,Description,Quantity,Price,Amount"
ROBINHOOD = "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount"
TASTYTRADE = "Date,Type,Sub Type,Action,Symbol,Instrument Type,Value,Quantity,Average Price"
IBKR = "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,T. Price,Code"
DEGIRO = "Date,Time,Product,ISIN,Quantity,Price,,Local value,,Transaction fees,Total,"
CATHAY = "股名,日期,成交股數,淨收付金額,買賣別,成交價,手續費,交易稅"
ETORO = "Date,Type,Details,Amount,Units,Position ID,Asset type"
UNKNOWN = "Date,Type,Ticker,Shares,Price,Amount"
DESCRIBED = "Date,Description,Ticker,Shares,Price,Amount"
BOUGHT = "01/14/2025,Buy,ALDR,ALDER MILLS,10,$12.50,,-$125.00"
CANCELLED = "01/21/2025,Cancel Buy,ALDR,ALDER MILLS,-10,$12.50,,$125.00"


def told(statement):
    shown = "{side} {quantity:g} {symbol} at {price:g} {currency} {kind}"
    trades = [shown.format(**trade).removesuffix(" ordinary") for trade in trades_of(statement)]
    return trades + [event.partition(" ")[2] for event in other_events_of(statement)]


MEANINGS = {
    "a fund with a call in its name": (
        [SCHWAB, "01/14/2025,Buy,FIRC,FIR 500 COVERED CALL,5,$30.00,,-$150.00"],
        ["buy 5 FIRC at 30 USD"],
    ),
    "a name that starts like a sale": (
        [DESCRIBED, "2025-01-14,S&P 500 ETF,FIRS,2,50,-100"],
        ["buy 2 FIRS at 50 USD"],
    ),
    "a bill, priced per hundred": (
        [SCHWAB, "01/14/2025,Buy,912797AB1,,10000,$98.00,,-$9800.00"],
        ["OtherTrade bond 912797AB1 -9800.00 USD"],
    ),
    "a sale on margin, whose cash is small": (
        [CATHAY, "聯電,2025/02/20,1000,500,資賣,50,20,150"],
        ["sell 1000 2303.TW at 50 TWD"],
    ),
    "an option under its stock's ticker": (
        [UNKNOWN, "2025-01-14,Buy,ALDR,10,12.5,-125", "2025-01-15,Buy,ALDR,2,0.5,-101.3"],
        ["buy 10 ALDR at 12.5 USD", "OtherTrade option ALDR -101.3 USD"],
    ),
    "a reinvestment into a money fund": (
        [FIDELITY, "01/14/2025,REINVESTMENT FIR (FIRXX),FIRXX,FIR MONEY MARKET,2,1,-2"],
        [],
    ),
    "a reinvestment that is called a buy": (
        [ROBINHOOD, "1/14/2025,ALDR,Alder Dividend Reinvestment,Buy,0.04,$12.50,($0.50)"],
        ["buy 0.04 ALDR at 12.5 USD reinvestment"],
    ),
    "a dividend that opens a position": (
        [TASTYTRADE, "2025-01-14,Receive Deliver,Dividend,BUY_TO_OPEN,ALDR,Equity,-5,0.4,-12.5"],
        ["buy 0.4 ALDR at 12.5 USD reinvestment"],
    ),
    "shares received and delivered": (
        [
            TASTYTRADE,
            "2025-01-17,Receive Deliver,Buy to Open,BUY_TO_OPEN,ALDR,Equity,-1500,100,-15",
            "2025-02-21,Receive Deliver,Sell to Close,SELL_TO_CLOSE,ALDR,Equity,1600,100,16",
        ],
        ["buy 100 ALDR at 15 USD delivery", "sell 100 ALDR at 16 USD delivery"],
    ),
    "an assignment in a sentence": (
        [FIDELITY, "01/17/2025,YOU BOUGHT ASSIGNED PUTS ALDER (ALDR),ALDR,ALDER,100,15,-1500"],
        ["buy 100 ALDR at 15 USD delivery"],
    ),
    "an assignment in a code": (
        [IBKR, "Trades,Data,Order,USD,ALDR,2025-01-17,100,15,A;O"],
        ["buy 100 ALDR at 15 USD delivery"],
    ),
    "a journal with a price": (
        [SCHWAB, "01/14/2025,Journaled Shares,ALDR,ALDER MILLS,-5,$80.00,,"],
        ["Transfer ALDR -5 USD"],
    ),
    "a transfer out with no sign": (
        [TASTYTRADE, "2025-01-14,Receive Deliver,ACAT,SELL_TO_CLOSE,ALDR,Equity,0,4,0"],
        ["Transfer ALDR -4 USD"],
    ),
    "a deposit of shares": (
        [UNKNOWN, "2025-01-14,Deposit,ALDR,7,,", "2025-01-15,Sell,ALDR,7,10,70"],
        ["sell 7 ALDR at 10 USD", "Transfer ALDR 7 USD"],
    ),
    "a dividend of so much a share": (
        [UNKNOWN, "2025-01-14,Buy,ALDR,10,12.5,", "2025-02-28,Dividend,ALDR,10,0.5,"],
        ["buy 10 ALDR at 12.5 USD", "CashFlow dividend ALDR 5.0 USD"],
    ),
    "names in either case": (
        [
            "Date,Type,Stock,Shares,Price",
            "2025-01-14,Buy,Elm Wind,9,5",
            "2025-01-15,Sell,ELM WIND,9,6",
        ],
        ["buy 9 ELM WIND at 5 USD", "sell 9 ELM WIND at 6 USD"],
    ),
    "a split as a sale and a buy": (
        [
            DEGIRO,
            "10-06-2025,00:00,ELM,NL00000ELM01,100,1.25,EUR,-125,EUR,,-125,EUR",
            "10-06-2025,00:00,ELM,NL00000ELM01,-10,12.5,EUR,125,EUR,,125,EUR",
        ],
        ["Conversion NL00000ELM01 NL00000ELM01 10 100"],
    ),
    "a sale and a buy back for the same sum": (
        [UNKNOWN, "2025-01-14,Sell,ALDR,10,10,100", "2025-01-14,Buy,ALDR,10.101,9.9,-100"],
        ["sell 10 ALDR at 10 USD", "buy 10.101 ALDR at 9.9 USD"],
    ),
    "a London stock paid for in dollars": (
        [ETORO, "14/01/2025 15:05:00,Open Position,IVYP/GBX,190.00,100,1,Stocks"],
        ["buy 100 IVYP.L at 1.9 USD"],
    ),
    "a batched buy after a dividend, and recurring ones": (
        [
            ROBINHOOD,
            "1/17/2023,ALDR,Alder Mills order batcher,Buy,0.1,$30.00,($3.00)",
            "1/16/2023,ALDR,Alder Mills order batcher,Buy,2,$25.00,($50.00)",
            "1/16/2023,ALDR,Alder Mills order batcher,Buy,0.2,$25.00,($5.00)",
            "1/16/2023,ALDR,Alder Mills,Buy,0.1,$25.00,($2.50)",
            "1/13/2023,ALDR,Cash Div,CDIV,,,$4.00",
            "1/13/2023,ALDR,Manufactured Div,MDIV,,,$1.00",
            "1/03/2023,ALDR,Alder Mills order batcher,Buy,0.1,$20.00,($2.00)",
        ],
        [
            "buy 0.1 ALDR at 20 USD",
            "buy 0.1 ALDR at 25 USD",
            "buy 0.2 ALDR at 25 USD reinvestment",
            "buy 2 ALDR at 25 USD",
            "buy 0.1 ALDR at 30 USD",
            "CashFlow dividend ALDR 1.00 USD",
            "CashFlow dividend ALDR 4.00 USD",
        ],
    ),
    "tax that only a description shows": (
        [
            "Symbol,Quantity,Price,Action,Description,TradeDate,SettledDate,Amount,CUSIP",
            "ALDR,10,5,BUY,ALDER MILLS,2025-01-02,2025-01-03,-50,",
            "ALDR,0,,Dividend,ALDER NON-RES TAX WITHHELD  $1.50,2025-01-14,2025-01-14,5.00,",
        ],
        ["buy 10 ALDR at 5 USD", "CashFlow dividend ALDR 5.00 USD", "CashFlow tax -1.50 USD"],
    ),
    "a coin whose price is rounded away": (
        [
            "Name,Symbol,Side,Status,Filled,Total Qty,Price,Avg Price,Time-in-Force,Placed Time,"
            "Filled Time",
            "Shiba Inu,SHIBUSD,Buy,Filled,900000,900000,@0.000,0.000,DAY,,01/15/2025 10:00:00 EST",
            "Alder Mills,ALDR,Buy,Filled,10,10,@5.00,5.00,DAY,,01/14/2025 10:00:00 EST",
        ],
        ["buy 10 ALDR at 5 USD", "OtherTrade crypto SHIB-USD USD"],
    ),
    "a symbol is text": (
        [f"{HEADER},Market", "NA,BUY,1,5,2025-01-14,", "0050,BUY,1,190,2025-01-15,TW"],
        ["buy 1 NA at 5 USD", "buy 1 0050.TW at 190 TWD"],
    ),
    "equal rows": ([SCHWAB, BOUGHT, BOUGHT], ["buy 10 ALDR at 12.5 USD"] * 2),
    "one of two equal fills cancelled": (
        [SCHWAB, CANCELLED, BOUGHT, BOUGHT],
        ["buy 10 ALDR at 12.5 USD"],
    ),
    "one day, newest first": (
        [SCHWAB, "01/14/2025,Sell,ALDR,ALDER MILLS,10,$13.00,,$130.00", BOUGHT],
        ["buy 10 ALDR at 12.5 USD", "sell 10 ALDR at 13 USD"],
    ),
}


@pytest.mark.parametrize(("lines", "events"), MEANINGS.values(), ids=MEANINGS)
def test_what_rows_mean(read, lines, events):
    assert told(read(*lines)) == events


def test_a_description_that_varies_is_no_name(read):
    with pytest.raises(Refusal) as asked:
        read(
            "Date,Type,Description,Shares,Price",
            "2025-01-14,Buy,ALDER MILLS UNSOLICITED,9,5",
            "2025-01-15,Sell,ALDER MILLS AVERAGE PRICE,9,6",
        )
    assert asked.value.message.values["doubt"].key == "import.doubts.names_vary"


GIVEN_UP = "04/09/2025,Cash Merger Adj,ALDR,ALDER MILLS,-10,,,"
PAID_OUT = "04/09/2025,Cash Merger,ALDR,ALDER MILLS,,,,$500.00"


@pytest.mark.parametrize("rows", [(PAID_OUT, GIVEN_UP), (f"{GIVEN_UP}$500.00",)])
def test_a_takeover_for_cash_is_a_sale_at_the_price_paid_out(read, rows):
    statement = read(SCHWAB, *rows)
    (sale,) = statement.events
    assert (sale.side, sale.quantity, sale.symbol, sale.price) == ("sell", 10, "ALDR", 50)
    assert [note.key for note in statement.notes] == ["import.notes.bought_out"]


def test_a_takeover_realizes_its_profit_but_is_nobodys_decision(product):
    bought = "01/14/2025,Buy,ALDR,ALDER MILLS,10,$40.00,,-$400.00"
    statement = product.trades(PAID_OUT, GIVEN_UP, bought, header=SCHWAB)
    assert [t["side"] for t in product.json("read", statement, "--json")["trades"]] == ["buy"]
    flags = statement, "--as-of", "2025-04-15", "--json"
    assert product.json("recap", *flags)["realized"] == {"USD": 100}
    assert product.json("prepare", *flags)["review_plan"]["question_queue"] == []


def test_cash_beside_new_shares_is_not_the_whole_price(read):
    statement = read(SCHWAB, "04/10/2025,Stock Merger,BRCH,BIRCH CO,4,,,", PAID_OUT, GIVEN_UP)
    assert told(statement) == ["Transfer ALDR -10 USD", "Transfer BRCH 4 USD"]


@pytest.mark.parametrize(
    ("written", "currency", "symbol"),
    [("QZAd", "EUR", "QZA.DE"), ("QZAl", "GBP", "QZA.L"), ("QZAd", "USD", "QZAD")],
)
def test_a_small_last_letter_names_a_european_exchange(read, written, currency, symbol):
    header = "Symbol,TradeDate,Quantity,TradePrice,CurrencyPrimary"
    assert read(header, f"{written},20250114,5,10,{currency}").events[0].symbol == symbol


def test_a_takeover_with_no_payout_ends_the_holding_and_says_so(read):
    statement = read(SCHWAB, GIVEN_UP)
    assert told(statement) == ["Transfer ALDR -10 USD"]
    assert [note.key for note in statement.notes] == ["import.notes.taken_over"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Date,Ref,Ticker,Shares,Price", "2025-01-14,B0IVY00,IVYP,2,50"],
        ["Date,Type,Details,Amount", "2025-01-14,Buy,Got 2 ALDR at 2025-01-13,-100"],
        [DESCRIBED, "2025-01-14,ALDER,ALDR,10,12.5,-125", "2025-02-28,Dividend,ALDR,10,0.5,5"],
        [UNKNOWN, "2025-01-14,Buy,ALDR,10,12.5,125", "2025-02-28,Deposit,ALDR,10,13,130"],
    ],
    ids=[
        "a reference is no side",
        "a date is no price",
        "a dividend is no sale",
        "a deposit that buys",
    ],
)
def test_a_lookalike_is_asked_about(read, lines):
    with pytest.raises(Refusal) as asked:
        read(*lines)
    assert asked.value.code == "needs_mapping"


def test_three_decimals_or_thousands_is_told_by_the_dates_or_asked(read):
    rows = (
        ("Datum", "Typ", "ISIN", "Stück", "Kurs"),
        ("14.01.2025", "Kauf", "DE00000ULME7", "100,000", "12,500"),
    )
    assert told(read(*map(";".join, rows))) == ["buy 100 DE00000ULME7 at 12.5 EUR"]
    with pytest.raises(Refusal) as asked:
        read(*map("\t".join, rows))
    assert asked.value.code == "ambiguous_decimal"


@pytest.mark.parametrize(
    "later", [[CANCELLED], [CANCELLED, BOUGHT]], ids=["alone", "with its fill"]
)
def test_a_cancellation_takes_a_remembered_fill_out_of_memory(coach, product, later):
    def export(name, *rows):
        rows = [row.replace("ALDR", "QZAA") for row in rows]
        return product.trades(*rows, name=name, header=SCHWAB)

    kept = "01/06/2025,Buy,QZBA,BIRCH,5,$100.00,,-$500.00"
    coach.session = coach.ask("prepare", FIRST, export("first.csv", BOUGHT, kept))["session_id"]
    coach.finalize("skip")
    assert "QZAA" in str(coach.ask("positions", SECOND))
    coach.session = coach.ask("prepare", SECOND, export("next.csv", *later))["session_id"]
    coach.finalize("skip")
    held = str(coach.ask("positions", SECOND))
    assert "QZBA" in held
    assert "QZAA" not in held


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ALDR,BUY,ten,5,2025-01-15", "bad_number"),
        ("ALDR,BUY,10,,2025-01-15", "missing"),
        (",BUY,10,5,2025-01-15", "missing"),
        ("ALDR,,10,5,2025-01-15", "missing"),
        ("ALDR,BUY,-10,5,2025-01-15", "not_positive"),
        ("ALDR,BUY,10,0,2025-01-15", "not_positive"),
        ("ALDR,BUY,10,5,2025-02-30", "bad_date"),
        ("ALDR,BUY,10,5,2052-01-15", "future_date"),
        ("ALDR,BUY,1000000000000,5,2025-01-15", "absurd"),
    ],
)
def test_an_unreadable_trade_stops_the_reading_unless_it_is_skipped(read, row, cause):
    lines = HEADER, "ALDR,BUY,1,5,2025-01-14", row
    with pytest.raises(Refusal) as stopped:
        read(*lines)
    assert (stopped.value.code, stopped.value.details["lines"]) == ("unreadable_rows", [3])
    statement = read(*lines, skip_unreadable=True)
    assert told(statement) == ["buy 1 ALDR at 5 USD"]
    assert statement.set_aside[0].reason.values["cause"].key == f"import.causes.{cause}"


def test_a_trade_whose_side_is_its_sign_is_not_dropped_for_want_of_a_quantity(read):
    with pytest.raises(Refusal) as stopped:
        read(DEGIRO, "14-01-2025,10:05,ELM,NL00000ELM01,,12.5,EUR,125,EUR,,125,EUR")
    assert stopped.value.details["lines"] == [2]


def test_the_command_lists_every_unreadable_line_and_the_way_on(product):
    file = product.trades("ALDR,BUY,1,5,2025-01-14", *["ALDR,BUY,ten,5,2025-01-15"] * 12)
    refusal = product.refusal("read", file, "--json")
    assert refusal["lines"] == list(range(3, 15))
    assert 'line 3: the quantity "ten" is not a number' in refusal["error"]
    assert "--skip-unreadable" in refusal["error"]
    read = product.json("read", file, "--json", "--skip-unreadable")
    assert len(read["trades"]) == 1
    assert "12 rows of trades.csv" in read["notes"][0]


@pytest.mark.parametrize(
    ("header", "row", "doubt"),
    [
        ("Date,Side,Paper,Qty,Price,Route", "2025-01-14,Buy,QZAA,9,5,ARCA", "missing"),
        ("Date,Side,Symbol,Qty,Price,Currency", "2025-01-14,Buy,QZAA,9,5,Kronor", "no_currency"),
        ("Fecha,Tipo,Ticker,Cantidad,Precio", "2025-01-14,Compra,QZAA,9,$5.00", "no_currency"),
        ("Date,Type,Ticker,Shares,Amount", "2025-01-14,Contribution,QZAA,9,45", "unknown_words"),
    ],
)
def test_what_only_looks_settled_is_asked(read, header, row, doubt):
    with pytest.raises(Refusal) as asked:
        read(header, row)
    assert asked.value.message.values["doubt"].key == f"import.doubts.{doubt}"


def test_a_nameless_column_is_the_ticker_if_it_goes_with_the_names(read):
    names = {"QZAA": "Alder Inc", "QZAB": "Birch Inc", "QZAC": "Cedar Inc", "QZAD": "Damson Inc"}
    rows = [f"2025-01-14,Buy,{name},ARCA,{code},9,5" for code, name in names.items()]
    statement = read("Date,Side,Security,Via,Key,Qty,Price", *rows)
    assert [trade.symbol for trade in statement.events] == list(names)


def test_every_event_has_its_time_and_a_trade_its_order(read):
    statement = read(
        "Date,Time,Action,Symbol,Quantity,Price,Amount,Order ID",
        "2025-01-06,09:31:05,Buy,QZAA,10,5,-50,A17",
        "2025-01-06,10:00,Dividend,QZAA,,,3,",
        "2025-01-07,00:00,Sell,QZAA,5,6,30,1.2E+15",
    )
    assert [event.time for event in statement.events] == ["09:31:05", "10:00:00", ""]
    assert [event.order for event in statement.events[::2]] == ["A17", ""]


DEGIRO_ACCOUNT = "Datum,Uhrzeit,Valutadatum,Produkt,ISIN,Beschreibung,FX,Änderung,,Saldo,,Order-ID"


def of_one_order(text, currency, cash, order="ab12-cd34"):
    return f"14-01-2025,15:40,14-01-2025,QUIZ INC,US01234Q1051,{text},,{currency},{cash},,,{order}"


CONVERTED = (
    of_one_order("Währungswechsel (Ausbuchung)", "CHF", "-900.00"),
    of_one_order("Währungswechsel (Einbuchung)", "USD", "1000.00"),
    of_one_order("Währungswechsel (Ausbuchung)", "CHF", "-1800.00"),
)


def test_cells_that_run_over_to_a_row_of_their_own_are_joined(read):
    statement = read(
        DEGIRO_ACCOUNT,
        *CONVERTED,
        of_one_order("Währungswechsel (Einbuchung)", "USD", "2000.00", "ab12-"),
        ",,,,,,,,,,,cd34",
        of_one_order("Kauf 1’500 zu je", "USD", "-3000.00"),
        ",,,,,2.00 USD (US01234Q1051),,,,,,",
    )
    (trade,) = filter(is_stock_trade, statement.events)
    assert (trade.quantity, trade.price, trade.rate.amount) == (1500, 2, Decimal("0.9"))


def test_a_conversion_that_lacks_a_leg_gives_no_rate(read):
    bought = of_one_order("Kauf 1’500 zu je 2.00 USD (US01234Q1051)", "USD", "-3000.00")
    (trade,) = filter(is_stock_trade, read(DEGIRO_ACCOUNT, *CONVERTED, bought).events)
    assert (trade.quantity, trade.rate) == (1500, None)


def test_a_fraction_of_a_coin_is_worked_out_from_its_amount(read):
    statement = read(
        "Date,Time,Product,ISIN,Quantity,Price,,Local value,,Transaction costs,,Total,,Order ID",
        "20-03-2025,10:00,QUIZCOIN,,,50.00,EUR,25.00,EUR,-0.10,EUR,24.90,EUR,b",
        "14-01-2025,10:00,QUIZCOIN,,,40.00,EUR,-100.00,EUR,-0.30,EUR,-100.30,EUR,a",
    )
    assert [trade.signed_quantity for trade in statement.events] == [2.5, -0.5]
