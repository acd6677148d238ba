"""Splits, subscriptions and journals, as some brokers write them over several rows."""

from datetime import date
from decimal import Decimal

import pytest

from fomo_kernel.book.fold import fold
from fomo_kernel.model.events import CashKind

DEGIRO = "Data,Ora,Data Valore,Prodotto,ISIN,Descrizione,Borsa,Variazioni,,Saldo,,ID Ordine"
TRANSACTIONS = (
    "Date,Time,Product,ISIN,Quantity,Price,,Local value,,Transaction costs,,Total,,Order ID"
)
OLD, NEW = "QUIZ INC,US01234Q1051", "QUIZ COMMON,US01234Q2042"
NORDNET = "Handelsdag;Transaktionstype;Værdipapirer;ISIN;Antal;Kurs;Beløb;Valuta;Totalt antal;Saldo"
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
CUSIP = "01234Q105"
QUESTRADE = (
    "Transaction Date,Action,Symbol,Description,Quantity,Price,Gross Amount,Commission,"
    "Net Amount,Currency,Activity Type"
)


def book_of(statement):
    return fold(statement.events, date(2025, 12, 31))


def held(book):
    return {symbol: (holding.shares, holding.cost) for symbol, holding in book.holdings.items()}


def degiro(day, security, text, cash):
    return f"{day}-2025,14:00,{day}-2025,{security},{text},,USD,{cash},,,"


def split(given, received):
    return (
        degiro(
            "20-03", NEW, f"FRAZIONAMENTO AZIONARIO: Acquisto {received} Q@30 USD", -30 * received
        ),
        degiro("20-03", OLD, f"FRAZIONAMENTO AZIONARIO: Vendita {given} Q@3 USD", 3 * given),
    )


def test_a_reverse_split_to_no_share_is_a_sale(read):
    book = book_of(read(DEGIRO, *split(4, 0), degiro("14-01", OLD, "Acquisto 4 Q@2 USD", -8)))
    assert (held(book), book.realized, book.unseen) == ({}, {"USD": 4}, ())


def test_a_reverse_split_pays_for_its_fraction(read):
    book = book_of(read(DEGIRO, *split(72, 7), degiro("14-01", OLD, "Acquisto 72 Q@2 USD", -144)))
    assert held(book) == {"US01234Q2042": (7, 144)}
    assert book.cash_flows == {CashKind.DIVIDEND: {"USD": 6}}


def test_a_reverse_split_may_leave_an_odd_share_behind(read):
    book = book_of(read(DEGIRO, *split(70, 7), degiro("14-01", OLD, "Acquisto 71 Q@2 USD", -142)))
    assert held(book) == {"US01234Q1051": (1, 2), "US01234Q2042": (7, 140)}


def test_a_money_fund_moves_the_balance_with_no_amount(read):
    statement = read(
        "Dato,Tid,Valør dato,Produkt,ISIN,Beskrivelse,FX,Ændringer,,Saldo,",
        "16-01-2025,00:00,15-01-2025,FIR DKK CASH FUND,NL000FIR0011,"
        'Pengemarkedsfond prisændring (DKK),,,,DKK,"484,20"',
        '14-01-2025,10:00,14-01-2025,QUIZ,DK000QUIZ011,DEGIRO Kurtage,,DKK,"-15,00",DKK,"485,00"',
        "14-01-2025,10:00,14-01-2025,QUIZ,DK000QUIZ011,Køb 5 QUIZ@100 DKK,,DKK,-500,DKK,500",
        '10-01-2025,09:00,10-01-2025,,,Indbetaling,,DKK,"1000,00",DKK,"1000,00"',
    )
    assert statement.proof.verdict == "proved"
    assert book_of(statement).cash_flows[CashKind.FEE] == {"DKK": -15}


def test_a_subscription_is_paid_once_and_becomes_the_stock(read):
    statement = read(
        NORDNET,
        "2025-04-10;KUPSKAT;QUIZ;DK000QUIZ011;10;0,00;-3,00;DKK;0;517,00",
        "2025-04-10;UDB.;QUIZ;DK000QUIZ011;10;2,00;20,00;DKK;0;520,00",
        "2025-02-10;OMV. INDLÆG  VP;QUIZ;DK000QUIZ011;10;0,00;500,00;DKK;10;500,00",
        "2025-02-10;OMV. OVERF.  VP;QUIZ TEGNING;ZX000QUIZ011;10;0,00;0,00;DKK;0;500,00",
        "2025-01-20;TEGNING LIKVID;QUIZ TEGNING;ZX000QUIZ011;10;50,00;-500,00;DKK;0;500,00",
        "2025-01-20;TEGNING INDLÆG  VP;QUIZ TEGNING;ZX000QUIZ011;10;50,00;-500,00;DKK;10;1.000,00",
        "2025-01-10;INDBETALING;;;0;0,00;1.000,00;DKK;0;1.000,00",
    )
    book = book_of(statement)
    assert (statement.proof.verdict, held(book)) == ("proved", {"DK000QUIZ011": (10, 500)})
    flows = book.cash_flows
    assert (flows[CashKind.DIVIDEND], flows[CashKind.TAX]) == ({"DKK": 20}, {"DKK": -3})


def test_a_brokers_own_code_is_the_ticker_with_its_name_and_currency(read):
    statement = read(
        QUESTRADE,
        "2025-03-31,DIV,F000111,FIR 500 ETF CASH DIV ON 9 SHS,0,0,0,0,4.50,USD,Dividends",
        "2025-03-31,DIV,F000222,FIR 500 GROWTH ETF CASH DIV ON 1 SHS,0,0,0,0,1,USD,Dividends",
        "2025-01-20,Sell,Q000333,QUIZ DOLLAR ETF WE ACTED AS AGENT,-50,10,500,0,500,USD,Trades",
        "2025-01-15,BRW,QZD,QUIZ DOLLAR ETF JOURNAL POSITION,50,0,0,0,0,USD,Other",
        "2025-01-15,BRW,QZD,QUIZ DOLLAR ETF JOURNAL POSITION,-50,0,0,0,0,CAD,Other",
        "2025-01-13,Buy,QZD.TO,QUIZ DOLLAR ETF WE ACTED AS AGENT,50,14,-700,0,-700,CAD,Trades",
        "2025-01-10,Buy,FIRS,FIR 500 ETF WE ACTED AS AGENT,9,100,-900,0,-900,USD,Trades",
    )
    book = book_of(statement)
    assert held(book) == {"FIRS": (9, Decimal(900))}
    assert "F000222" in book.unseen and "F000111" not in book.unseen


def test_a_country_in_a_name_is_no_ticker(read):
    row = degiro("14-01", "QUIZ HOLDINGS (US),US01234Q1051", "Acquisto 4 Q@2 USD", -8)
    assert list(book_of(read(DEGIRO, row)).holdings) == ["US01234Q1051"]


def from_ameritrade(day, action, symbol, text, shares="", price="", amount=""):
    return f"{day}/2022,{action},{symbol},TDA TRAN - {text},{shares},{price},,{amount}"


def bought(symbol, ticker="QZAA"):
    return from_ameritrade("01/10", "Buy", symbol, f"Bought 100 ({ticker}) @4.00", 100, 4, -400)


def journaled(symbol, text, shares="", amount=""):
    return from_ameritrade("06/06", "Journaled Shares", symbol, text, shares, amount=amount)


@pytest.mark.parametrize(
    ("first", "legs", "text", "after"),
    [
        ("QZAA", [("QZAA", 200)], "STOCK SPLIT", ("QZAA", 300)),
        ("QZAA", [("QZAA", 10), ("QZAA", -100)], "MANDATORY REVERSE SPLIT", ("QZAA", 10)),
        ("QZAA", [("QZAA", 10), (CUSIP, -100)], "MANDATORY REVERSE SPLIT", ("QZAA", 10)),
        (CUSIP, [("QZAA", 10), (CUSIP, -100)], "MANDATORY REVERSE SPLIT", ("QZAA", 10)),
        ("QZAA", [("QZNN", 50), ("QZAA", -100)], "MANDATORY - EXCHANGE", ("QZNN", 50)),
        (CUSIP, [("QZNN", 100), (CUSIP, -100)], "MANDATORY - NAME CHANGE", ("QZNN", 100)),
    ],
)
def test_schwab_journals_what_ameritrade_reorganised(read, first, legs, text, after):
    rows = [journaled(symbol, f"{text} ({symbol})", shares) for symbol, shares in legs]
    book = book_of(read(SCHWAB, *rows, bought(first), bought("QZBB", "QZBB")))
    assert held(book) == {after[0]: (after[1], 400), "QZBB": (100, 400)}
    assert not book.unseen


def test_schwab_journals_the_taxes_and_fees_of_ameritrade(read):
    statement = read(
        SCHWAB,
        journaled("MMDA1", "CASH ALTERNATIVES INTEREST (MMDA1)", "5.25"),
        journaled("", "CASH ALTERNATIVES PURCHASE (MMDA1) BANK SWEEP DEPOSIT", amount=900),
        journaled("", "MANDATORY REORGANIZATION FEE (QZAA)", amount=-38),
        journaled("", "W-8 WITHHOLDING (QZAA)", amount=-6),
        from_ameritrade("06/06", "Cash Dividend", "", "ORDINARY DIVIDEND (QZAA)", amount=20),
        bought("QZAA"),
    )
    book = book_of(statement)
    assert held(book) == {"QZAA": (100, 400)}
    assert {kind: flows["USD"] for kind, flows in book.cash_flows.items()} == {
        CashKind.DIVIDEND: 20,
        CashKind.TAX: -6,
        CashKind.FEE: -38,
    }


def test_avanza_reverses_a_sale_and_charges_for_its_services(read):
    statement = read(
        "Datum;Konto;Typ av transaktion;Värdepapper/beskrivning;Antal;Kurs;Belopp;Valuta;ISIN",
        "2025-03-31;ISK;Övrigt;Moms;;;-25;SEK;",
        "2025-03-31;ISK;Övrigt;Online Trader;;;-100;SEK;",
        "2025-03-05;ISK;Sälj;Quiz B;9;160;-1440;SEK;SE000QUIZ011",
        "2025-03-05;ISK;Sälj;Quiz B;-9;16;144;SEK;SE000QUIZ011",
        "2025-03-04;ISK;Sälj;Quiz B;-9;160;1440;SEK;SE000QUIZ011",
        "2025-01-14;ISK;Köp;Quiz B;9;10;-90;SEK;SE000QUIZ011",
    )
    book = book_of(statement)
    assert (book.realized, book.unseen) == ({"SEK": 54}, ())
    assert book.cash_flows == {CashKind.FEE: {"SEK": -125}}


def test_a_dividend_with_only_a_name_is_of_the_stock_with_that_name(read):
    statement = read(
        "Title,Type,Timestamp,Account Currency,Total Amount,Buy / Sell,Ticker,Quantity,"
        "Instrument Currency,Price per Share",
        "Quiz Foods,DIVIDEND,2025-03-31T03:30:00.000Z,GBP,0.40,,,3,,",
        "Quiz Foods,ORDER,2025-01-14T13:00:00.000Z,GBP,18.00,BUY,QZF,3,GBP,6",
    )
    assert [event.symbol for event in statement.events] == ["QZF.L", "QZF.L"]
    assert not book_of(statement).unseen


@pytest.mark.parametrize(
    ("name", "cell", "noted"), [("Note", "", True), ("Currency", "USD", False)]
)
def test_a_currency_taken_from_the_exchange_is_said(read, name, cell, noted):
    statement = read(
        f"AssetClass,Symbol,ListingExchange,DateTime,Quantity,TradePrice,{name}",
        f"STK,QZAA,NASDAQ,2025-01-14;10:00:00,2,100,{cell}",
        f"STK,QZUS,LSEETF,2025-01-15;10:00:00,2,100,{cell}",
    )
    assert [note.key for note in statement.notes] == ["import.notes.market_currency"] * noted


def test_a_plan_pays_in_units_and_a_bill_is_repaid(read):
    statement = read(
        "Run Date,Action,Symbol,Description,Quantity,Price ($),Amount ($)",
        "10/03/2025,REDEMPTION PAYOUT UNITED STATES TREAS BILLS,912797QZ1,"
        "UNITED STATES TREAS BILLS ZERO CPN 0.00000% 10/03/2025,-5000,1,5000",
        "10/02/2025,Change In Market Value,,QUIZ GROWTH K6,0.000,,0.08",
        "10/01/2025,Change In Market Value,,QUIZ GROWTH K6,0.2,,6",
        "09/05/2025,Contributions,,QUIZ GROWTH K6,4,,100",
        "04/03/2025,YOU BOUGHT UNITED STATES TREAS BILLS,912797QZ1,"
        "UNITED STATES TREAS BILLS ZERO CPN 0.00000% 10/03/2025,5000,98,-4900",
    )
    book = book_of(statement)
    assert held(book) == {"QUIZ GROWTH K6": (Decimal("4.2"), 106)}
    assert [trade.cash for trade in book.other_trades] == [-4900, 5000]


def test_robinhood_charges_for_a_withdrawal(read):
    statement = read(
        "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount",
        "1/21/2025,,Instant bank transfer - withdrawal fee,RTP,,,($3.50)",
        "1/21/2025,,Instant bank transfer - account ending in 0000,RTP,,,($200.00)",
        "1/14/2025,QZAA,Quiz,Buy,1,$5.00,($5.00)",
    )
    flows = book_of(statement).cash_flows
    assert flows == {CashKind.FEE: {"USD": Decimal("-3.5")}, CashKind.DEPOSIT: {"USD": -200}}


def test_an_activity_statement_lists_its_isins_apart(read):
    listed = "Financial Instrument Information"
    statement = read(
        "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,"
        "T. Price",
        'Trades,Data,Order,Stocks,USD,QZUS,"2025-01-14, 10:00:00",2,100',
        'Trades,Data,Order,Stocks,USD,QZTW,"2025-01-15, 10:00:00",2,100',
        f"{listed},Header,Asset Category,Symbol,Description,Conid,Security ID",
        f'{listed},Data,Stocks,"QZOL, QZUS",QUIZ US FUND,1,IE000QUIZ011',
        f"{listed},Data,Stocks,QZTW,QUIZ TWO,2,US01234Q1051",
        f"{listed},Data,Stocks,QZTW,QUIZ TWO,3,US01234Q2042",
    )
    assert [(e.symbol, e.isin) for e in statement.events] == [
        ("QZUS", "IE000QUIZ011"),
        ("QZTW", ""),
    ]


def transaction(day, security, quantity, price, order=""):
    cash = -quantity * price
    return f"{day}-2025,14:00,{security},{quantity},{price},EUR,{cash},EUR,,,{cash},EUR,{order}"


@pytest.mark.parametrize(("orders", "realized"), [(("", ""), {}), (("b", "c"), {"EUR": -60})])
def test_a_move_to_another_exchange_is_no_sale(read, orders, realized):
    statement = read(
        TRANSACTIONS,
        transaction("20-03", OLD, 10, 2, orders[0]),
        transaction("20-03", OLD, -10, 2, orders[1]),
        transaction("14-01", OLD, 10, 8, "a"),
    )
    assert book_of(statement).realized == realized


def test_an_exchange_at_no_price_keeps_the_cost(read):
    bought = transaction("14-01", OLD, 10, 8, "a")
    gone = transaction("20-03", OLD, -10, 0)
    statement = read(TRANSACTIONS, transaction("20-03", NEW, 10, 0), gone, bought)
    assert held(book_of(statement)) == {"US01234Q2042": (10, 80)}
    assert [note.key for note in read(TRANSACTIONS, gone, bought).notes] == [
        "import.notes.taken_over"
    ]


def test_rights_that_were_given_and_lapse_leave_nothing_uncounted(read):
    rights = transaction("20-03", NEW, -10, 0), transaction("20-02", NEW, 10, 0)
    statement = read(TRANSACTIONS, *rights, transaction("14-01", OLD, 10, 8, "a"))
    assert (held(book_of(statement)), statement.notes) == ({"US01234Q1051": (10, 80)}, ())


@pytest.mark.parametrize(
    "actions", [("Reorganization",) * 2, ("Exchange Delivered Out", "Exchange Received In")]
)
def test_old_shares_that_lost_their_ticker_are_known_by_name(read, actions):
    statement = read(
        "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
        f"03/20/25,{actions[0]},QUIZ MINING HLD CORP EXCHANGE,--,-50.0,,0.0",
        f"03/20/25,{actions[1]},QUIZ MINING HLDG NEW EXCHANGE,QZM,10.0,,0.0",
        "01/14/25,Bought,QUIZ MINING HLD CORP UNSOLICITED TRADE,QZM,50.0,2.0,-100.0",
    )
    assert held(book_of(statement)) == {"QZM": (10, 100)}


def test_free_shares_do_not_take_the_cost_of_an_unrelated_write_off(read):
    other = "FIR NV,NL000FIR0011"
    rows = transaction("24-03", other, 4, 0), transaction("20-03", OLD, -10, 0)
    statement = read(TRANSACTIONS, *rows, transaction("14-01", OLD, 10, 8, "a"))
    assert held(book_of(statement)) == {"NL000FIR0011": (4, 0)}


def test_a_row_with_no_ticker_takes_no_shares_from_a_holding_of_a_like_name(read):
    statement = read(
        "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
        "03/20/25,Reorganization,QUIZ ETF TRUST BEAR EXCHANGE,--,-50.0,,0.0",
        "03/20/25,Reorganization,QUIZ ETF TRUST BEAR EXCHANGE,QZS,10.0,,0.0",
        "01/14/25,Bought,QUIZ ETF TRUST BULL,QZL,50.0,2.0,-100.0",
    )
    assert held(book_of(statement)) == {"QZL": (50, 100), "QZS": (10, 0)}


def test_a_corporate_action_that_is_taken_back_and_booked_again_changes_nothing(read):
    text = '"QZR(US01234Q1051) Expire Right (QZR, QUIZ RIGHTS, US01234Q1051)"'
    statement = read(
        "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,T. Price",
        "Trades,Data,Order,USD,QZR,2025-01-14,100,2",
        "Corporate Actions,Header,Currency,Date/Time,Description,Quantity,Proceeds",
        *(
            f"Corporate Actions,Data,USD,2025-03-20,{text},{n},0"
            for n in (-1, 100, -99, 99, -100, 1)
        ),
    )
    assert held(book_of(statement)) == {"QZR": (100, 200)}


def exchanged_on_one_day(read, *sizes):
    rows = []
    for size, old, new in zip(sizes, ("QZOA", "QZOB"), ("QZNA", "QZNB"), strict=True):
        rows += [
            f"3/20/2025,3/20/2025,3/20/2025,{new},{new} Works,SXCH,{size},,",
            f"3/20/2025,3/20/2025,3/20/2025,{old},{old} Shell,SXCH,{size}S,,",
        ]
    return book_of(
        read(
            "Activity Date,Process Date,Settle Date,Instrument,Description,Trans Code,Quantity,"
            "Price,Amount",
            *rows,
            f"1/14/2025,1/14/2025,1/15/2025,QZOA,QZOA Shell,Buy,{sizes[0]},$1.00,(${sizes[0]})",
            f"1/14/2025,1/14/2025,1/15/2025,QZOB,QZOB Shell,Buy,{sizes[1]},$2.00,(${sizes[1] * 2})",
        )
    )


def test_two_exchanges_of_one_day_are_told_apart_by_size(read):
    assert held(exchanged_on_one_day(read, 25, 20)) == {"QZNA": (25, 25), "QZNB": (20, 40)}


def test_two_exchanges_of_one_day_and_size_are_not_guessed(read):
    assert held(exchanged_on_one_day(read, 20, 20)) == {"QZNA": (20, 0), "QZNB": (20, 0)}


def shares_after(product, header, *exports):
    for number, rows in enumerate(exports):
        file = product.trades(*rows, header=header, name=f"{number}.csv")
        product.text("review", file, "--rule", "skip", "--as-of", "2025-04-01")
    listed = product.json("positions", "--json", "--as-of", "2025-04-01")
    return {symbol: each["shares"] for symbol, each in listed["positions"].items()}, listed


def test_old_shares_with_no_ticker_may_have_been_bought_in_an_earlier_export(product):
    shares, _ = shares_after(
        product,
        "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
        ["01/14/25,Bought,QUIZ MINING HLD CORP UNSOLICITED TRADE,QZM,50.0,2.0,-100.0"],
        [
            "03/21/25,Bought,ALDER MILLS,ALDR,1.0,2.0,-2.0",
            "03/20/25,Exchange Delivered Out,QUIZ MINING HLD CORP EXCHANGE,--,-50.0,,0.0",
            "03/20/25,Exchange Received In,QUIZ MINING HLDG NEW EXCHANGE,QZM,10.0,,0.0",
        ],
    )
    assert shares == {"QZM": 10, "ALDR": 1}


def test_a_short_option_from_an_earlier_export_is_renamed_the_right_way(product):
    sold = "1/14/2025,QZO,QZO 6/20/2025 Call $25.00,STO,5,$2.00,$1000.00"
    renamed = [
        "3/21/2025,ALDR,Alder Mills,Buy,1,$2.00,($2.00)",
        "3/20/2025,QZO,QZO 6/20/2025 Call $25.00,OCA,5,,",
        "3/20/2025,QZN,QZN 6/20/2025 Call $25.00,OCA,5S,,",
    ]
    header = "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount"
    for exports in ([[sold], renamed], [[*renamed, sold]]):  # then the whole history again
        _, listed = shares_after(product, header, *exports)
        assert list(listed["contracts"]) == ["QZN250620C00025000"]


@pytest.mark.parametrize("price", ["6,855", "6.855"])
def test_the_amount_settles_the_decimal_mark_of_a_price_in_a_sentence(read, price):
    statement = read(
        DEGIRO,
        f'14-01-2025,14:00,14-01-2025,{OLD},"Acquisto 2 Q@{price} USD",,USD,-13.71,USD,86.29,',
    )
    assert statement.events[0].price == Decimal("6.855")


def test_a_right_that_comes_with_a_merger_does_not_take_the_cost_by_its_size(read):
    statement = read(
        SCHWAB,
        "03/20/2025,Stock Merger,QZCV,CONTINGENT RIGHT,1000,,,",
        "03/20/2025,Stock Merger,QZN,NEW WORKS,784,,,",
        "03/20/2025,Stock Merger,QZO,OLD MILLS,-1000,,,",
        "01/14/2025,Buy,QZO,OLD MILLS,1000,$2.50,,-$2500.00",
    )
    assert held(book_of(statement)) == {"QZCV": (1000, 0), "QZN": (784, 0)}


def test_old_shares_with_no_ticker_are_not_those_of_a_sister_stock(product):
    shares, _ = shares_after(
        product,
        "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
        ["01/14/25,Bought,QUIZ MEDIA CORP LIVE,QZL,100.0,2.0,-200.0"],
        [
            "03/21/25,Bought,ALDER MILLS,ALDR,1.0,2.0,-2.0",
            "03/20/25,Exchange Delivered Out,QUIZ MEDIA CORP RADIO EXCHANGE,--,-100.0,,0.0",
            "03/20/25,Exchange Received In,QUIZ MEDIA CORP LIVE EXCHANGE,QZL,25.0,,0.0",
        ],
    )
    assert shares == {"QZL": 125, "ALDR": 1}


def test_last_years_move_that_is_booked_again_does_not_undo_it(product):
    def statement(year, *moves):
        lines = (
            "Statement,Header,Field Name,Field Value",
            f'Statement,Data,Period,"January 1, {year} - December 31, {year}"',
            "Account Information,Data,Account,U1234567",
            "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,T. Price",
            f"Trades,Data,Order,USD,ALDR,{year}-01-14,10,50",
            "Corporate Actions,Header,Currency,Date/Time,Description,Quantity,Proceeds",
            *(
                f'Corporate Actions,Data,USD,{day},"Rights (QZR, QUIZ RIGHTS, US01234Q1051)",{n},0'
                for day, n in moves
            ),
        )
        return product.write(f"{year}.csv", "\n".join(lines))

    first = statement(2023, ("2023-11-15", 100), ("2023-12-08", -100))
    second = statement(2024, ("2023-12-08", 100), ("2023-12-08", -100))
    product.text("review", first, second, "--rule", "skip")
    assert list(product.json("positions", "--json")["positions"]) == ["ALDR"]


def test_rights_that_are_swapped_for_a_share_add_it_to_the_holding(read):
    rights = "QUIZ INC - NON TRADEABLE,US01234Q2042"
    book = book_of(
        read(
            DEGIRO,
            degiro("04-06", OLD, "STOCK DIVIDEND: Koop 1 @ 0 USD", 0),
            degiro("04-06", rights, "STOCK DIVIDEND: Verkoop 35 @ 0 USD", 0),
            degiro("12-05", rights, "CLAIMEMISSIE: Koop 35 @ 0 USD", 0),
            degiro("14-01", OLD, "Koop 35 @ 2 USD", -70),
        )
    )
    assert (held(book), book.unseen) == ({"US01234Q1051": (36, 70)}, ())


def test_a_liquidity_fund_and_a_settled_currency_deal_are_no_holdings(read):
    book = book_of(
        read(
            DEGIRO,
            degiro("16-01", "FIR USD LIQUIDITY FUND,LU000FIR0011", "Fund Distribution", 1),
            degiro("15-01", "EUR/USD,", "Règlement transaction devise: Vente 40 EUR/USD@1 USD", 40),
            degiro("14-01", OLD, "Achat 35 Q@2 USD", -70),
        )
    )
    assert (held(book), book.unseen) == ({"US01234Q1051": (35, 70)}, ())


def test_an_advance_tax_and_a_prepayment_move_no_shares(read):
    statement = read(
        "datetime,date,category,type,asset_class,name,symbol,shares,price,amount,fee,tax,currency",
        "2025-01-14T09:30:10Z,2025-01-14,TRADING,BUY,FUND,Quiz,US01234Q1051,10,12.5,-125,,,EUR",
        "2025-01-28T00:00:00Z,2025-01-28,CASH,EARNINGS,FUND,Quiz,US01234Q1051,10,,0,,-0.4,EUR",
        "2025-02-03T00:00:00Z,2025-02-03,CASH,PRIVATE_MARKET_BUY,PRIVATE_FUND,Fir,US01234Q2042,"
        "50,,-50,,,EUR",
    )
    book = book_of(statement)
    assert (held(book), statement.notes) == ({"US01234Q1051": (10, 125)}, ())
    assert book.paid(CashKind.TAX) == {"EUR": Decimal("0.4")}


def test_a_waived_fee_is_given_back(read):
    rows = (
        "06/06/2022,Misc Cash Entry,,WAIVE WIRE FEE,,,,$25.00",
        "06/06/2022,Service Fee,,WIRED FUNDS FEE,,,,-$25.00",
        "06/01/2022,Service Fee,,TRANSFER FEE CHARGED,,,,-$10.00",
    )
    assert book_of(read(SCHWAB, *rows, bought("QZAA"))).paid("fee") == {"USD": 10}


BEAR, BULL = "QUIZ DAILY CHIPS BEAR 3X", "QUIZ DAILY CHIPS BULL 3X"


@pytest.mark.parametrize("bull", [100, 1000])
@pytest.mark.parametrize("order", [1, -1])
def test_a_reverse_split_by_cusip_leaves_the_rest_of_a_fund_family_alone(read, order, bull):
    buys = [
        f"01/12/2025,Buy,QZS,{BEAR},1000,$5,,-$5000",
        f"01/12/2025,Buy,QZL,{BULL},{bull},$1,,-${bull}",
    ]
    statement = read(
        SCHWAB,
        f"03/11/2025,Reverse Split,QZS,{BEAR},100,,,",
        f"03/11/2025,Reverse Split,{CUSIP},QUIZ DAILY CHIXXXREVERSE SPLIT,-1000,,,",
        *buys[::order],
    )
    assert held(book_of(statement)) == {"QZS": (100, 5000), "QZL": (bull, bull)}


def test_two_funds_of_a_family_that_change_class_on_one_day_keep_their_own_costs(read):
    statement = read(
        SCHWAB,
        "03/11/2025,Stock Merger,QZIAX,QUIZ TOTAL WORLD INDEX ADM,60,,,",
        "03/11/2025,Stock Merger,QZSAX,QUIZ TOTAL HOME MARKET ADM,199,,,",
        "03/11/2025,Stock Merger,QZSMX,QUIZ TOTAL HOME MARKET INV,-200,,,",
        "03/11/2025,Stock Merger,QZGTX,QUIZ TOTAL WORLD INDEX INV,-100,,,",
        "01/10/2025,Buy,QZGTX,QUIZ TOTAL WORLD INDEX INV,100,$16,,-$1600",
        "01/10/2025,Buy,QZSMX,QUIZ TOTAL HOME MARKET INV,200,$50,,-$10000",
    )
    assert held(book_of(statement)) == {"QZIAX": (60, 1600), "QZSAX": (199, 10000)}


@pytest.mark.parametrize("paid_on", ["03/07", "03/11"])
def test_much_cash_beside_new_shares_is_no_dividend(read, paid_on):
    statement = read(
        SCHWAB,
        f"{paid_on}/2025,Cash Merger,{CUSIP},QUIZ INC,,,,$2000.00",
        "03/07/2025,Stock Merger,QZB,FIR WORKS INC,40,,,",
        f"03/07/2025,Stock Merger,{CUSIP},QUIZ INC,-100,,,",
        "01/10/2025,Buy,QZA,QUIZ INC,100,$50,,-$5000",
    )
    book = book_of(statement)
    assert (held(book), book.cash_flows) == ({"QZB": (40, 0)}, {})
    assert any(note.key.endswith("cash_and_shares") for note in statement.all_notes)


def test_a_takeover_for_cash_covers_a_short(read):
    statement = read(
        SCHWAB,
        "03/07/2025,Cash Merger,QZA,QUIZ INC,100,,,-$6000.00",
        "01/10/2025,Sell Short,QZA,QUIZ INC,100,$50,,$5000.00",
    )
    assert (held(book := book_of(statement)), book.realized) == ({}, {"USD": -1000})


def test_shares_that_are_subscribed_to_have_their_cost(read):
    claim = degiro("18-03", OLD, "CLAIMEMISSIE: Koop 25 @ 40 USD", -1000)
    book = book_of(read(DEGIRO, claim, degiro("14-01", OLD, "Acquisto 100 Q@50 USD", -5000)))
    assert held(book) == {"US01234Q1051": (125, 6000)}


@pytest.mark.parametrize(("time", "order", "sales"), [("00:00", "", 0), ("16:00", "a1", 1)])
def test_an_exchange_may_leave_a_fraction_over(read, time, order, sales):
    statement = read(
        TRANSACTIONS,
        f"11-03-2025,{time},{NEW},46,100,USD,-4600,USD,,,-4600,USD,{order}",
        f"11-03-2025,{time},{OLD},-27,172,USD,4644,USD,,,4644,USD,{order}",
        f"10-01-2025,16:00,{OLD},27,200,USD,-5400,USD,,,-5400,USD,b2",
    )
    book = book_of(statement)
    assert len(book.disposals) == sales
    assert held(book) == {"US01234Q2042": (46, 4600 if sales else 5400)}


def test_an_employers_shares_are_no_decisions(read):
    statement = read(
        "Run Date,Action,Symbol,Description,Quantity,Price,Amount",
        "03/11/2025,CONVERSION SHARES DEPOSITED QUIZ INC (QZA) (Cash),QZA,QUIZ INC,7,,350",
        "01/10/2025,YOU BOUGHT ESPP### AS OF 12-31-24 QUIZ INC (QZA),QZA,QUIZ INC,20,40,-800",
    )
    book = book_of(statement)
    assert held(book) == {"QZA": (27, 800)}
    assert [step.is_decision for step in book.steps] == [False]


@pytest.mark.parametrize("paid_on", ["03/07", "03/10"])
def test_a_takeover_is_paid_days_later_or_beside_another_stocks_exchange(read, paid_on):
    statement = read(
        SCHWAB,
        "03/20/2025,Credit Interest,,SCHWAB INT,,,,$1.00",
        "03/12/2025,Stock Merger,QZB,FIR WORKS INC,10,,,",
        "03/12/2025,Stock Merger,QZB,FIR WORKS INC,-100,,,",
        f"{paid_on}/2025,Cash Merger,{CUSIP},QUIZ INC,,,,$6000.00",
        f"03/07/2025,Cash Merger Adj,{CUSIP},QUIZ INC,-100,,,",
        "01/10/2025,Buy,QZB,FIR WORKS INC,100,$5,,-$500",
        "01/10/2025,Buy,QZA,QUIZ INC,100,$50,,-$5000",
    )
    assert (held(book := book_of(statement)), book.realized) == ({"QZB": (10, 500)}, {"USD": 1000})


@pytest.mark.parametrize(("cash", "cost"), [(2000, 0), (200, 5000)])
def test_a_mergers_cash_is_weighed_against_a_purchase_in_another_export(read, cash, cost):
    bought = read(SCHWAB, "01/10/2025,Buy,QZA,QUIZ INC,100,$50,,-$5000").events
    merged = read(
        SCHWAB,
        f"03/07/2025,Cash Merger,QZA,QUIZ INC,,,,${cash}",
        "03/07/2025,Stock Merger,QZB,FIR WORKS INC,40,,,",
        "03/07/2025,Stock Merger,QZA,QUIZ INC,-100,,,",
    ).events
    assert held(fold([*bought, *merged], date(2025, 12, 31))) == {"QZB": (40, cost)}


@pytest.mark.parametrize("later", [(), ("03/19/2025,Stock Merger,QZB,FIR WORKS INC,50,,,",)])
def test_cash_of_the_next_day_is_no_sale_while_shares_may_follow(read, later):
    statement = read(
        SCHWAB,
        *later,
        "03/08/2025,Cash Merger,QZA,QUIZ INC,,,,$1000.00",
        "03/07/2025,Stock Merger,QZA,QUIZ INC,-100,,,",
        "01/10/2025,Buy,QZA,QUIZ INC,100,$50,,-$5000",
    )
    assert book_of(statement).realized == {}
