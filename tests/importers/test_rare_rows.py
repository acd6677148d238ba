"""Rows that only a long history has. Each case ends with what is realized and what is held."""

from datetime import date

import pytest
from msgspec.structs import replace

from fomo_kernel.book.fold import fold
from fomo_kernel.model.events import OtherAsset

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
SCHWAB_BUY = "01/06/2025,Buy,QZAA,QUARZITE,100,20,,-2000"
DEGIRO = "Date,Time,Value date,Product,ISIN,Description,FX,Change,,Balance,,Order Id"
FIDELITY = "Run Date,Action,Symbol,Description,Price,Quantity,Amount"
FIDELITY_BUY = "01/06/2025,YOU BOUGHT QUARZITE CO (QZAA) (Cash),QZAA,QUARZITE CO,20,100,-2000"
ROBINHOOD = "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount"
NORDNET = "Handelsdag;Transaksjonstype;Verdipapir;ISIN;Antall;Kurs;Beløp;Valuta;Totalt antall;Saldo"
AMERITRADE = "DATE,TRANSACTION ID,DESCRIPTION,QUANTITY,SYMBOL,PRICE,AMOUNT,REG FEE"
QUESTRADE = (
    "Transaction Date,Action,Symbol,Description,Quantity,Price,Gross Amount,Net Amount,Currency,"
    "Activity Type"
)
IBKR = (
    "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price",
    "Trades,Data,Order,Stocks,USD,QZAA,2025-01-06,100,20",
    "Corporate Actions,Header,Asset Category,Currency,Date/Time,Description,Quantity,Proceeds",
)
OLD, NEW = "US01234Q1051", "US01234Q2042"


def degiro(day, text, cash, product=f"QUARZITE,{OLD}"):
    return f"{day}-2025,10:00,{day}-2025,{product},{text},,USD,{cash},,,"


def action(text, shares, cash=0):
    return f'Corporate Actions,Data,Stocks,USD,2025-06-02,"QZAA({OLD}) {text}",{shares},{cash}'


def reorganised(text, code, symbol, shares, cash):
    said = f"{text}#REOR M01 QUARZITE CO ({code}) (Cash)"
    return f"05/20/2025,{said},{symbol},QUARZITE CO,,{shares},{cash}"


def exchanged(what, symbol, shares):
    """100 QZAA bought at 20 leave with no name."""
    return (
        AMERITRADE,
        "01/06/2025,1,Bought 100 QZAA @ 20,100,QZAA,20,-2000,",
        f"05/20/2025,3,MANDATORY {what} (01234Q105),100,,,0,",
        f"05/20/2025,4,MANDATORY {what} ({symbol}),{shares},{symbol},,0,",
        f"06/02/2025,5,Sold {shares} {symbol} @ 30,{shares},{symbol},30,{30 * shares},",
    )


CASES = {
    "a reverse split of unnamed shares": (exchanged("REVERSE SPLIT", "QZAA", 10), -1700, {}),
    "a new name, whose old shares are not guessed": (
        exchanged("- NAME CHANGE", "QZNW", 100),
        0,
        {"QZAA": 100},
    ),
    "an exchange under the same ticker": (exchanged("- EXCHANGE", "QZAA", 100), 1000, {}),
    "a dividend in shares": (
        (
            QUESTRADE,
            "2025-09-03,Sell,QZAA,QUARZITE WE ACTED AS AGENT,-110,6,660,660,USD,Trades",
            "2025-06-20,DIS,QZAA,QUARZITE STK DIV ON 100 SHS,10,0,0,0,USD,Dividends",
            "2025-03-03,Buy,QZAA,QUARZITE WE ACTED AS AGENT,100,5,-500,-500,USD,Trades",
        ),
        160,
        {},
    ),
    "a delisting that is paid out": (
        (
            DEGIRO,
            degiro("16-10", "Corporate Action Cash Settlement", 950),
            degiro("16-10", "DESLISTAMIENTO : Venta 10 Quarzite@0 USD", 0),
            degiro("03-03", "Compra 10 Quarzite@80 USD", -800),
        ),
        150,
        {},
    ),
    "a split with no word for its sides": (
        (
            DEGIRO,
            degiro("01-12", "Vente 4 Quarzite@110 USD", 440),
            degiro("17-11", "Ajustement fractionnement: 40 Quarzite @ 111 USD", -4440),
            degiro("17-11", "Ajustement fractionnement: 4 Quarzite @ 1 110 USD", 4440),
            degiro("03-03", "Achat 4 Quarzite@900 USD", -3600),
        ),
        4 * (110 - 90),
        {OLD: 36},
    ),
    "a name that starts with a number": (
        (
            DEGIRO,
            degiro("01-12", "Vente 4 321 Quarzite@11 USD", 44, f"321 QUARZITE,{OLD}"),
            degiro("03-03", "Achat 1 321 321 Quarzite@9 USD", -11889, f"321 QUARZITE,{OLD}"),
        ),
        4 * (11 - 9),
        {OLD: 1317},
    ),
    "a currency that is bought like a share": (
        (
            DEGIRO,
            degiro("04-03", "Achat 4 Quarzite@900 USD", -3600),
            degiro("03-03", "Achat 2 000 EUR/USD@1.1 USD ()", -2200, "EUR/USD,"),
        ),
        0,
        {OLD: 4},
    ),
    "a transfer at a price": (
        (
            DEGIRO,
            degiro("30-06", "Verkauf 5 zu je 30 USD", 150),
            degiro("30-03", "EINGEHENDER ÜBERTRAG: Kauf 25 zu je 24 USD", 0),
        ),
        5 * 6,
        {OLD: 20},
    ),
    "a reinvestment that is taken back": (
        (
            SCHWAB,
            "03/06/2025,Reinvestment Adj,QZAA,QUARZITE,2,30,,60",
            "03/05/2025,Reinvest Shares,QZAA,QUARZITE,2,30,,-60",
            SCHWAB_BUY,
        ),
        0,
        {"QZAA": 100},
    ),
    "a cancellation with no price": (
        (
            SCHWAB,
            "04/07/2025 as of 04/02/2025,Cancel Sell,QZAA,QUARZITE,40,,,-999",
            "04/02/2025,Sell,QZAA,QUARZITE,40,25,1,999",
            "04/01/2025,Sell,QZAA,QUARZITE,40,22,,880",
            SCHWAB_BUY,
        ),
        40 * 2,
        {"QZAA": 60},
    ),
    "a liquidation at Schwab": (
        (
            SCHWAB,
            "04/22/2025,Final Cash Liquid,QZAA,QUARZITE,,,,1500",
            "04/22/2025,Final Cash Liquid Adj,QZAA,QUARZITE,-100,,,",
            SCHWAB_BUY,
        ),
        -500,
        {},
    ),
    "a liquidation at Robinhood": (
        (
            ROBINHOOD,
            "6/2/2025,QZAA,Cash for a liquidation,LIQ,,,$245.00",
            "6/2/2025,QZAA,Quarzite,SXCH,10S,,",
            "1/6/2025,QZAA,Quarzite,Buy,10,$20.00,($200.00)",
        ),
        45,
        {},
    ),
    "a reverse split whose rows have no symbol": (
        (
            FIDELITY,
            reorganised("REVERSE SPLIT R/S FROM 01234Q105", "01234Q204", "", 10, 2800),
            reorganised("REVERSE SPLIT R/S TO 01234Q204", "01234Q105", "", -100, -2800),
            FIDELITY_BUY,
        ),
        0,
        {"QZAA": 10},
    ),
    "a new name, booked at its value": (
        (
            FIDELITY,
            "06/02/2025,YOU SOLD QUIZ CO (QZNW) (Cash),QZNW,QUIZ CO,30,-10,300",
            reorganised("NAME CHANGED N/C FROM 01234Q105", "QZNW", "QZNW", 100, 2800),
            reorganised("NAME CHANGED N/C TO 01234Q204", "01234Q105", "01234Q105", -100, -2800),
            FIDELITY_BUY,
        ),
        10 * 10,
        {"QZNW": 90},
    ),
    "an exchange of shares": (
        (
            NORDNET,
            f"2025-06-13;SALG;QUIZ;{NEW};700;7;4900;NOK;0;5700",
            f"2025-04-14;BYTTE INNLEGG VP;QUIZ;{NEW};700;0;0;NOK;700;800",
            f"2025-04-14;BYTTE UTTAK VP;QUARZITE;{OLD};70;0;0;NOK;0;800",
            f"2025-01-13;KJØPT;QUARZITE;{OLD};70;60;-4200;NOK;70;800",
        ),
        700,
        {},
    ),
    "rights, which are not their stock": (
        (*IBKR, action(f"Subscribable Rights Issue 1 for 1 (QZAA RT, QUARZITE -RTS, {NEW})", 100)),
        0,
        {"QZAA": 100, "QZAA-RT": 100},
    ),
    "rights on the day of a takeover": (
        (
            *IBKR,
            action(f"Merged(Acquisition) for USD 18 per Share (QZAA, QUARZITE, {OLD})", -100, 1800),
            action(f"Dividend Rights Issue 1 for 1 (FIR.DIV, FIR - DIVIDEND RIGHTS, {NEW})", 50),
        ),
        -200,
        {"FIR-DIV": 50},
    ),
}


def book_of(read, lines):
    return fold(read(*lines).events, date(2025, 12, 31))


@pytest.mark.parametrize(("lines", "realized", "held"), CASES.values(), ids=CASES)
def test_rare_rows(read, lines, realized, held):
    book = book_of(read, lines)
    assert sum(book.realized.values()) == realized
    assert {symbol: holding.shares for symbol, holding in book.holdings.items()} == held


def test_much_cash_beside_new_shares_is_no_dividend_where_another_table_has_the_trades(read):
    terms = "Cash and Stock Merger (Acquisition) 1 FOR 2 AND USD 8"
    legs = (
        action(f"{terms} (QZAA, QUARZITE, {OLD})", -100, 800),
        action(f"{terms} (FIR, FIR MILLS, {NEW})", 50),
    )
    book = book_of(read, (*IBKR, *legs))
    assert (book.cash_flows, book.holdings["FIR"].costed_shares) == ({}, 0)


@pytest.mark.parametrize(
    ("row", "note"),
    [
        (degiro("16-10", "Quarzausgleich", 950), "unclear_payout"),
        (degiro("16-10", "QUARZAUSGLEICH: Verkauf 10 zu je 0 USD", 0), "for_nothing"),
    ],
)
def test_a_result_that_is_left_out_is_named(read, row, note):
    statement = read(DEGIRO, row, degiro("03-03", "Kauf 10 zu je 80 USD", -800))
    assert [each.key for each in statement.all_notes] == [f"import.notes.{note}"]


@pytest.mark.parametrize(
    ("listed", "saved", "held"),
    [
        ("ABBA", "06/03/2025", {"QZAA": 102, "QZAB": 2}),
        ("ABAABAAA", "06/03/2025", {"QZAA": 106, "QZAB": 2}),
        ("AABB", "06/03/2025", {"QZAA": 104, "QZAB": 4}),
        ("AA", "06/03/2025", {"QZAA": 104}),
        ("ABBA", "06/04/2025", {"QZAA": 104, "QZAB": 4}),
    ],
)
def test_fidelity_may_list_the_day_of_the_download_twice(read, listed, saved, held):
    rows = (f"06/03/2025,YOU BOUGHT (QZA{n}) (Cash),QZA{n},CO {n},30,2,-60" for n in listed)
    statement = read(FIDELITY, *rows, FIDELITY_BUY, "", f"Date downloaded {saved} 11:20 pm")
    book = fold(statement.events, date(2025, 12, 31))
    assert {symbol: each.shares for symbol, each in book.holdings.items()} == held
    is_noted = any(note.key == "import.notes.echoed" for note in statement.notes)
    assert is_noted is (sum(held.values()) < 100 + 2 * len(listed))


def test_etrades_margin_interest_may_be_typed_as_misc(read):
    statement = read(
        "TransactionDate,TransactionType,SecurityType,Symbol,Quantity,Amount,Price,Commission,"
        "Description",
        "05/30/25,MISC,UNKNOWN, ,0,-53.1,0,0,Thru 05/31/25 for 31 days",
        "01/06/25,Bought,EQ,QZAA,100,-2000,20,0,QUARZITE CO",
    )
    assert (statement.events[-1].kind, str(statement.events[-1].amount)) == ("interest", "-53.1")


def test_degiros_older_transactions_call_the_quantity_a_number(read):
    statement = read(
        "Date,Time,Product,ISIN,Exchange,Number,,Price,,Local value,,Value,Exchange rate,,Fee,,"
        "Total,Order ID",
        "06-01-2025,10:00,QUARZITE,NL0000000016,EAM,10,EUR,20.5,EUR,-205,EUR,-205,,EUR,-2,EUR,-207,a1",
    )
    (trade,) = statement.events
    assert statement.broker == "degiro_transactions"
    assert (trade.quantity, trade.price, trade.fee, trade.currency) == (10, 20.5, 2, "EUR")


@pytest.mark.parametrize("sold_as", ["DLR.U.TO", "DLR", "G000001"])
def test_money_changed_through_torontos_dollar_fund_is_no_bet(read, sold_as):
    fund = "QUARTZ US DLR CURRENCY ETF UNIT CL A"
    statement = read(
        QUESTRADE,
        "2025-03-12,Buy,DLR,DIGITAL REALTY TRUST INC,10,150,-1500,-1500,USD,Trades",
        f"2025-03-10,Sell,{sold_as},{fund} WE ACTED AS AGENT,-900,10.10,9090,9090,USD,Trades",
        f"2025-03-06,BRW,DLR.U.TO,{fund} JOURNAL POSITION FROM CAD,900,0,0,0,USD,Other",
        f"2025-03-06,BRW,DLR.TO,{fund} JOURNAL POSITION TO USD,-900,0,0,0,CAD,Other",
        f"2025-03-03,Buy,DLR.TO,{fund} WE ACTED AS AGENT,900,14.40,-12960,-12960,CAD,Trades",
    )
    *changed, bought = statement.events
    assert [event.asset for event in changed] == [OtherAsset.CURRENCY] * 2
    assert (bought.symbol, bought.quantity) == ("DLR", 10)


@pytest.mark.parametrize("code", ["T 15FEB34", "T 4 5/8 09/15/26", "B 03/20/25"])
def test_a_treasury_under_a_traders_shorthand_is_no_stock(read, code):
    statement = read(
        "Symbol,Action,Quantity,Price,TradeDate",
        f"{code},BUY,5000,98.5,2025-01-06",
        "T,BUY,10,22,2025-01-07",
    )
    assert [event.asset for event in statement.events] == [OtherAsset.BOND, "stock"]


@pytest.mark.parametrize(
    ("stated", "paid", "realized"),
    [("-2029", 0, -2029), ("-2029", 2400, 0), ("-900", 0, 0), ("", 0, 0)],
)
def test_shares_that_the_broker_writes_off_are_a_loss(coach, product, stated, paid, realized):
    path = product.trades(
        f"2025-02-24;INNL. VP LIKVID;QZLO;;0;0;{paid};USD;0;{7971 + paid};;USD",
        f"2025-02-20;INNLØSN. UTTAK VP;QZLO;;20;0;0;USD;0;7971;{stated};USD",
        "2025-01-06;KJØPT;QZLO;;20;100;-2029;USD;20;7971;0;USD",
        header=f"{NORDNET};Resultat;Valuta",
    )
    assert coach.ask("pnl", "2025-03-03", path)["total"]["USD"]["realized"] == realized
    card = product.text("recap", path, "--prices", coach.prices, "--as-of", "2025-03-03")
    assert ("-$2,029" in card) == bool(realized)


def test_a_bond_that_was_remembered_as_a_stock_is_not_held_for_ever(read):
    rows = "T,BUY,10,22,2025-01-06", "T 15FEB34,SELL,50,99,2025-02-03"
    stock, sale = read("Symbol,Action,Quantity,Price,TradeDate", *rows).events
    book = fold([replace(stock, symbol="T 15FEB34"), stock, sale], date(2025, 12, 31))
    assert list(book.holdings) == ["T"]


def test_a_conversion_that_names_a_stock_leaves_its_trades_alone(read):
    statement = read(
        "Date,Action,Symbol,Quantity,Price,Amount,Currency",
        "2025-01-06,Buy,QZA.TO,10,170,-1700,CAD",
        "2025-01-06,Currency conversion,QZA.TO,,,-1200,USD",
        "2025-02-06,Sell,QZA.TO,10,180,1800,CAD",
    )
    assert fold(statement.events, date(2025, 12, 31)).realized == {"CAD": 100}
