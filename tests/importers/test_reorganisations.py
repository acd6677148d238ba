"""Splits, subscriptions and journals, as some brokers write them over several rows."""

from datetime import date
from decimal import Decimal

from fomo_kernel.book.fold import fold
from fomo_kernel.model.events import CashKind

DEGIRO = "Data,Ora,Data Valore,Prodotto,ISIN,Descrizione,Borsa,Variazioni,,Saldo,,ID Ordine"
OLD, NEW = "QUIZ INC,US01234Q1051", "QUIZ COMMON,US01234Q2042"
NORDNET = "Handelsdag;Transaktionstype;Værdipapirer;ISIN;Antal;Kurs;Beløb;Valuta;Totalt antal;Saldo"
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
