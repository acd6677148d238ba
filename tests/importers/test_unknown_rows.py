"""Rows of an unknown layout that look like ordinary trades or cash, and are something else."""

from datetime import date

import pytest

from fomo_kernel.book.fold import fold
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import OtherTrade
from support.statements import other_events_of, trades_of

PLAIN = "Date,Type,Ticker,Shares,Price,Amount"
NAMED = "Date,Type,Ticker,ISIN,Name,Shares,Price,Amount,Currency"
BUY = "2025-01-14,Buy,ALDR,30,10,-300"


def notes(statement):
    return {note.key.rpartition(".")[2] for note in statement.notes} - {"inferred", "currency"}


def others(statement):
    return [event.partition(" ")[2].removesuffix(" USD") for event in other_events_of(statement)]


def fees(statement):
    return [trade["fee"] for trade in trades_of(statement)]


@pytest.mark.parametrize(
    ("naming", "currency", "asset"),
    [
        (",DE000ZZ1AAA1,Elmbank OE Turbo Long Alder 12.5", "EUR", "other"),
        (",DE000ZZ1AAA1,Elmbank Discount Zertifikat Alder", "EUR", "other"),
        (",DE000HZ1AAA1,HSBC Alder 12.5", "EUR", "other"),
        ("P1AAA1,NLBNPIT1AAA1,CC ALDER/BIRCH", "EUR", "other"),
        (",DE000A9ZZZZ1,Alder AG Bezugsrechte", "EUR", "other"),
        ("M.1,IT0000000AA1,BTP 1MZ35", "EUR", "bond"),
        ("ALD29,,Alder 4.5% 15/03/2029", "EUR", "bond"),
        ("ALDW,,Alder Call Warrant", "EUR", "other"),
        ("113999,,新增证券", "CNY", "bond"),
        ("61234,,ALDER RC2512A", "HKD", "other"),
        ("039999,,赤楊甲乙", "TWD", "other"),
        ("ALDRA125,,ALDR ON", "BRL", "option"),
        ("GD99,,", "ARS", "bond"),
        ("GD99,,", "EUR", None),
        ("TURB,,Turbo Alder SA", "EUR", None),
        (",GB0000000AA1,HSBC Holdings", "EUR", None),
        (",DE0008000AA1,UBS (D) Aktien Alder", "EUR", None),
        ("019999,,29国债01", "CNY", "bond"),
        ("511999,,七年国债", "CNY", None),
        ("110999,,赤杨混合", "CNY", None),
        ("113999,,오리나무", "KRW", None),
        ("SOL,AU000000AAA1,Alder Holdings", "AUD", None),
    ],
)
def test_a_name_or_a_number_tells_what_is_no_stock(read, naming, currency, asset):
    statement = read(
        NAMED,
        f"2025-01-14,Buy,BRCH,US00000BRC01,Birch Inc,30,10,-300,{currency}",
        f"2025-01-15,Buy,{naming},30,10,-300,{currency}",
    )
    set_aside = [event.asset for event in statement.events if isinstance(event, OtherTrade)]
    assert (len(trades_of(statement)), set_aside) == ((1, [asset]) if asset else (2, []))


def test_a_coupon_shows_that_a_security_is_a_certificate(read):
    statement = read(
        NAMED,
        "2025-01-14,Buy,BRCH,US00000BRC01,Birch Inc,30,10,-300,EUR",
        "2025-01-15,Buy,Q1,XS00000AAA01,Alder Elm 60,3,100,-300,EUR",
        "2025-02-15,Coupon certif.,Q1,XS00000AAA01,Alder Elm 60,,,3,EUR",
    )
    assert [trade["quantity"] for trade in trades_of(statement)] == [30]


def test_a_dividend_shows_that_a_code_is_no_coin(read):
    rows = (PLAIN, BUY, "2025-01-15,Buy,LTC,3,30,-90")
    assert len(trades_of(read(*rows))) == 1
    assert len(trades_of(read(*rows, "2025-02-15,Dividend,LTC,,,0.57"))) == 2


def test_an_order_that_was_not_filled_is_told_under_any_column_name(read):
    statement = read(f"{PLAIN},Outcome", f"{BUY},Filled", "2025-01-15,Buy,ALDR,5,9,-45,Rejected")
    assert [trade["quantity"] for trade in trades_of(statement)] == [30]


@pytest.mark.parametrize("name", ["Filled", "Dealt Qty"])
def test_the_filled_quantity_counts_although_most_orders_have_none(read, name):
    rows = (f"2025-01-1{day},Buy,ALDR,30,10,{filled}" for day, filled in enumerate((0, 5, 0)))
    statement = read(f"Date,Side,Symbol,Quantity,Price,{name}", *rows)
    assert [trade["quantity"] for trade in trades_of(statement)] == [5]


@pytest.mark.parametrize(("name", "no", "yes"), [("Cancelled", "No", "Yes"), ("Remaining", 0, 30)])
def test_a_sign_that_an_order_was_not_filled_is_mentioned(read, name, no, yes):
    assert not notes(read(f"{PLAIN},{name}", f"{BUY},{no}"))
    assert notes(read(f"{PLAIN},{name}", f"{BUY},{yes}")) == {"maybe_unfilled"}


@pytest.mark.parametrize("row", ["Dividend,ALDR,3,10,0", "Opening balance,ELM,3,10,"])
def test_priced_shares_on_a_row_that_changed_nothing_are_mentioned(read, row):
    assert notes(read(PLAIN, BUY, f"2025-02-03,{row}")) == {"unclear_move"}


def test_fills_share_the_amount_of_their_order(read):
    statement = read(PLAIN, "2025-01-14,Buy,ALDR,20,10,0", "2025-01-14,Buy,ALDR,30,10,-507.50")
    assert (fees(statement), statement.proof.verdict) == ([0, 7.5], "proved")


def test_a_column_of_zeros_is_no_balance(read):
    statement = read(f"{PLAIN},Cash Balance", f"{BUY},0", "2025-01-15,Buy,ALDR,5,9,-45,0")
    assert statement.proof.verdict == "proved"


def test_the_amounts_show_a_fee_under_an_unknown_name(read):
    statement = read(f"{PLAIN},Fee,Duty", "2025-01-14,Buy,ALDR,30,10,-305.25,5,0.25")
    assert fees(statement) == [5.25]


def test_small_figures_that_nothing_explains_are_mentioned(read):
    assert notes(read(f"{PLAIN},Extra", f"{BUY},1.00")) == {"unread_fee"}
    assert not notes(read(f"{PLAIN},Asked", f"{BUY},10.05"))


@pytest.mark.parametrize(
    ("rows", "fee"),
    [
        ([BUY, "2025-01-14,Commission,ALDR,,,-2", "2025-01-14,Stamp duty,ALDR,,,-1.5"], 3.5),
        ([BUY, "2025-01-15,Commission,ALDR,,,-2"], 0),
        ([BUY, "2025-01-14,Dividend,ALDR,,,9", "2025-01-14,Tax,ALDR,,,-2"], 0),
        (["2025-01-14,Buy,ALDR,30,10,-302", "2025-01-14,Commission,ALDR,,,-2"], 2),
    ],
)
def test_a_fee_on_its_own_row_goes_to_that_days_trade(read, rows, fee):
    assert fees(read(PLAIN, *rows)) == [fee]


MOVES = {
    "shares under a word for a fee": (
        [
            "2025-02-03,Balance adjustment,ALDR,-30,,",
            "2025-02-03,Balance adjustment,ELM,30,,",
            "2025-03-03,Balance adjustment,FIR,4,,",
        ],
        ["Conversion ALDR ELM 30 30", "Transfer FIR 4"],
        set(),
    ),
    "shares booked in and out again": (
        ["2025-02-03,Sundry,ELM,4,,", "2025-02-03,Sundry,ELM,-4,,"],
        [],
        set(),
    ),
    "a fee in shares with no sign to go by": (["2025-03-03,Fee,ALDR,4,,"], [], {"unclear_move"}),
    "a merger for cash and shares": (
        ["2025-03-03,Merger,ALDR,-30,,200", "2025-03-03,Merger,ELM,5,,"],
        ["Transfer ALDR -30", "Transfer ELM 5"],
        {"cash_and_shares"},
    ),
    "the same with the cash on its own row": (
        [
            "2025-03-03,Merger,ALDR,-30,,",
            "2025-03-03,Merger,ALDR,,,200",
            "2025-03-03,Merger,ELM,5,,",
        ],
        ["Transfer ALDR -30", "Transfer ELM 5"],
        {"cash_and_shares"},
    ),
    "a merger with cash for a fraction": (
        ["2025-03-03,Merger,ALDR,-30,,4", "2025-03-03,Merger,ELM,17,,"],
        ["CashFlow dividend ALDR 4", "Conversion ALDR ELM 30 17"],
        set(),
    ),
    "a reverse split on the day of another stock's split": (
        ["2025-03-03,Reverse split,ALDR,-27,,", "2025-03-03,Split,ELM,10,,"],
        ["Split ALDR -27", "Split ELM 10"],
        set(),
    ),
    "a reverse split under a new ticker": (
        ["2025-03-03,Reverse split,ALDR,-30,,", "2025-03-03,Reverse split,ALDRD,3,,"],
        ["Conversion ALDR ALDRD 30 3"],
        set(),
    ),
}


@pytest.mark.parametrize("case", MOVES)
def test_shares_that_move_without_a_trade(read, case):
    rows, events, noted = MOVES[case]
    statement = read(PLAIN, BUY, *rows)
    assert (others(statement), notes(statement)) == (events, noted)


def test_two_funds_of_one_family_split_on_one_day(read):
    statement = read(
        "Date,Type,Ticker,Name,Shares,Price,Amount",
        "2025-01-14,Buy,ALDR,Oak Trust Bear ETF,30,10,-300",
        "2025-01-14,Buy,ELM,Oak Trust Bull ETF,10,10,-100",
        "2025-03-03,Split,ALDR,Oak Trust Bear ETF,-27,,",
        "2025-03-03,Split,ELM,Oak Trust Bull ETF,10,,",
    )
    assert others(statement) == ["Split ALDR -27", "Split ELM 10"]


def test_rows_that_the_proof_does_not_cover_are_named_beside_the_total(product):
    rows = BUY, "2025-02-03,Sell,ALDR,10,12,120", "2025-03-03,Sundry,ALDR,4,,"
    export = product.trades(*rows, header=PLAIN)
    card = " ".join(product.text("review", export, "--as-of", "2025-03-31").split())
    assert card.index("(line 4), a row moves shares") < card.index("matches your broker's amounts")


def fills(statement):
    wanted = ("date", "side", "quantity", "price", "currency")
    return [tuple(trade[name] for name in wanted) for trade in trades_of(statement)]


@pytest.mark.parametrize(
    ("traded", "settled", "day"),
    [("05/02/25", "07/02/25", "2025-02-05"), ("05/02/25", "05/05/25", "2025-05-02")],
)
def test_the_day_of_settlement_shows_the_order_of_day_and_month(read, traded, settled, day):
    statement = read(
        "Trade Date,Settlement Date,Type,Ticker,Shares,Price,Currency",
        f"{traded},{settled},Buy,ALDR,30,10,USD",
    )
    assert fills(statement) == [(day, "buy", 30, 10, "USD")]
    assert "date_order" in notes(statement)


@pytest.mark.parametrize("settled", ["05/02/25", "09/09/25"])
def test_a_settlement_that_fits_both_orders_or_neither_leaves_the_question(read, settled):
    with pytest.raises(Refusal) as refused:
        read(
            "Trade Date,Settlement Date,Type,Ticker,Shares,Price,Currency",
            f"05/02/25,{settled},Buy,ALDR,30,10,USD",
        )
    assert refused.value.code == "ambiguous_date"


def test_a_german_list_of_orders_gives_only_the_executed_ones(read):
    statement = read(
        "Orderdatum;Gültigkeit;Orderart;Name;WKN;Stück/Nominal;Ausführungskurs;Status",
        "14.01.25;31.01.25;Kauf;Alder AG;A9ZZZ1;30 Stück;10,50;voll ausgeführt",
        "15.01.25;31.01.25;Kauf;Alder AG;A9ZZZ1;20 Stück;;gestrichen",
        "16.01.25;31.01.25;Verkauf;Alder AG;A9ZZZ1;30 Stück;11,25;ausgeführt",
    )
    assert fills(statement) == [
        ("2025-01-14", "buy", 30, 10.5, "EUR"),
        ("2025-01-16", "sell", 30, 11.25, "EUR"),
    ]


def test_a_polish_cash_history_holds_its_trades_as_sentences(read):
    statement = read(
        "data;kwota;tytuł operacji;szczegóły",
        "2025-01-14;-318,00;Rozliczenie transakcji kupna;OLCHA (PL00000OLC01) 30 x 10.50 PLN",
        "2025-02-14;12,00;Wypłata dywidendy OLCHA;",
        "2025-03-14;222,00;Rozliczenie transakcji sprzedaży;OLCHA (PL00000OLC01) 20 x 11.25 PLN",
    )
    assert fills(statement) == [
        ("2025-01-14", "buy", 30, 10.5, "PLN"),
        ("2025-03-14", "sell", 20, 11.25, "PLN"),
    ]
    assert fees(statement) == [3, 3]
    assert ["dividend" in event for event in others(statement)] == [True]


def test_a_listed_chinese_money_fund_is_cash(read):
    statement = read(
        NAMED,
        "2025-01-14,Buy,600999,,赤杨股份,100,10,-1000,CNY",
        "2025-01-15,Buy,511990,,华宝添益,100,100,-10000,CNY",
    )
    assert fills(statement) == [("2025-01-14", "buy", 100, 10, "CNY")]


@pytest.mark.parametrize(("result", "realized", "held"), [("30", 30, {}), ("0", 0, {"QZAA": 10})])
def test_a_buy_that_realizes_a_result_shows_that_the_sale_before_was_a_short(
    read, result, realized, held
):
    statement = read(
        "Date,Side,Ticker,Qty,Price,Currency,Realized Profit",
        "2025-01-13,Sell,QZAA,4,51,USD,8",  # of older shares
        "2025-01-14,Sell,QZAA,10,50,USD,0",
        f"2025-01-15,Buy,QZAA,10,47,USD,{result}",
    )
    book = fold(statement.events, date(2025, 12, 31))
    assert book.realized.get("USD", 0) == realized
    assert {symbol: holding.shares for symbol, holding in book.holdings.items()} == held


@pytest.mark.parametrize("bought", ["U.S. DOLLARS", "EURO", "HONG KONG DOLLAR"])
def test_foreign_cash_that_is_bought_like_a_stock_is_a_conversion(read, bought):
    statement = read(
        "Date,Symbol,Quantity,Price,Description,Debit,Credit",
        "24/06/2025,QZA,100,£5.00,100 QUIZ DOLLAR Del 5.00,£500.00,n/a",
        f"25/06/2025,n/a,1000,£0.80,1000 {bought} .80 S Date 27/06/25,£800.00,n/a",
        "26/06/2025,QZA,100,£6.00,100 QUIZ DOLLAR Del 6.00,n/a,£600.00",
    )
    assert [trade["side"] for trade in trades_of(statement)] == ["buy", "sell"]
    assert [e.asset for e in statement.events if isinstance(e, OtherTrade)] == ["currency"]


def test_only_the_sales_that_a_cover_accounts_for_are_shorts(read):
    statement = read(
        "Date,Side,Ticker,Qty,Price,Currency,Realized Profit",
        "2025-01-10,Buy,QZAA,10,40,USD,0",
        "2025-01-13,Sell,QZAA,100,51,USD,900",
        "2025-01-14,Sell,QZAA,100,50,USD,0",
        "2025-01-15,Buy,QZAA,100,47,USD,300",
    )
    book = fold(statement.events, date(2025, 12, 31))
    assert (book.realized["USD"], book.holdings) == (110 + 300, {})
