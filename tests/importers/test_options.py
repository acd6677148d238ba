"""Each broker's options, against results worked out by hand."""

from decimal import Decimal

import pytest

from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Conversion, Ending, OtherTrade, Trade
from support.contracts import notes_of, realized, summary

ROBINHOOD = "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount"
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
FIDELITY = "Run Date,Action,Symbol,Description,Price ($),Quantity,Fees ($),Amount ($)"
TASTYTRADE = (
    "Date,Type,Sub Type,Action,Symbol,Instrument Type,Description,Value,Quantity,Average Price,"
    "Commissions,Fees,Multiplier,Order #"
)
ACTIVITY = (
    "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,"
    "Proceeds,Comm/Fee,Code"
)
CASH_BALANCE = "DATE,TIME,TYPE,REF #,DESCRIPTION,Misc Fees,Commissions & Fees,AMOUNT,BALANCE"
TRADE_HISTORY = ",Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Exp,Strike,Type,Price,Net Price"
PLAIN = "Symbol,Action,Quantity,Price,TradeDate"
PUT, CALL = "QZA250321P00050000", "QZA250321C00055000"


def test_an_unlisted_fee_is_no_new_multiplier(read):
    statement = read(ROBINHOOD, "2/18/2025,QZA,QZA 3/21/2025 Put $50.00,STO,1,$0.50,$49.95")
    (trade,) = statement.events
    assert (trade.contract.multiplier, trade.value, trade.fee) == (100, 50, Decimal("0.05"))


def test_cash_wins_over_a_rounded_price_and_a_far_one_fails_the_proof(read):
    row = "2/18/2025,QZA,QZA 3/21/2025 Call $55.00,BTO,10,$0.34,(${})"
    rounded, far = read(ROBINHOOD, row.format("335.00")), read(ROBINHOOD, row.format("517.13"))
    assert (rounded.events[0].value, rounded.proof.verdict) == (335, "proved")
    assert (far.events[0].value, far.proof.verdict) == (Decimal("517.13"), "contradicted")


def test_a_sale_may_cost_more_than_it_brings(read):
    statement = read(
        SCHWAB, "03/20/2025,Sell to Close,QZA 03/21/2025 55.00 C,,1,$0.01,$5.60,-$4.60"
    )
    assert (statement.events[0].value, statement.events[0].fee) == (1, Decimal("5.60"))


@pytest.mark.parametrize(
    ("opening", "old", "new", "closing", "profit"),
    [
        ("STO,2,$1.00,$200.00", "2", "2S", "BTC,2,$0.25,($50.00)", 150),
        ("BTO,2,$1.00,($200.00)", "2S", "2", "STC,2,$0.25,$50.00", -150),
    ],
)
def test_the_contract_that_was_held_is_the_old_one(read, opening, old, new, closing, profit):
    statement = read(
        ROBINHOOD,
        f"3/10/2025,QZB,QZB 3/21/2025 Put $50.00,{closing}",
        f"3/3/2025,QZA,QZA 3/21/2025 Put $50.00,OCA,{old},,",
        f"3/3/2025,QZB,QZB 3/21/2025 Put $50.00,OCA,{new},,",
        f"2/18/2025,QZA,QZA 3/21/2025 Put $50.00,{opening}",
    )
    assert realized(statement) == {"QZB250321P00050000": profit}


def test_a_special_dividend_may_move_strikes_past_each_other(read):
    statement = read(
        ROBINHOOD,
        "3/10/2025,QZA,QZA 3/21/2025 Call $55.00,BTC,1,$2.00,($200.00)",
        "3/10/2025,QZA,QZA 3/21/2025 Call $45.00,STC,1,$9.00,$900.00",
        "3/3/2025,QZA,QZA 3/21/2025 Call $55.00,OCA,1S,,",
        "3/3/2025,QZA,QZA 3/21/2025 Call $70.00,OCA,1,,",
        "3/3/2025,QZA,QZA 3/21/2025 Call $45.00,OCA,1,,",
        "3/3/2025,QZA,QZA 3/21/2025 Call $60.00,OCA,1S,,",
        "2/18/2025,QZA,QZA 3/21/2025 Call $70.00,STO,1,$1.00,$100.00",
        "2/18/2025,QZA,QZA 3/21/2025 Call $60.00,BTO,1,$4.00,($400.00)",
    )
    assert realized(statement) == {"QZA250321C00045000": 500, "QZA250321C00055000": -100}


def test_two_bought_calls_keep_their_order_through_a_special_dividend(read):
    moves = ((55, "1"), (70, "1S"), (45, "1"), (60, "1S"))
    statement = read(
        ROBINHOOD,
        "3/10/2025,QZA,QZA 3/21/2025 Call $45.00,STC,1,$9.00,$900.00",
        *(f"3/3/2025,QZA,QZA 3/21/2025 Call ${strike}.00,OCA,{n},," for strike, n in moves),
        "2/18/2025,QZA,QZA 3/21/2025 Call $70.00,BTO,1,$1.00,($100.00)",
        "2/18/2025,QZA,QZA 3/21/2025 Call $60.00,BTO,1,$4.00,($400.00)",
    )
    assert realized(statement) == {"QZA250321C00045000": 500}


def test_the_legs_of_an_adjusted_spread_keep_their_strikes(read):
    statement = read(
        FIDELITY,
        "03/03/2025,DISTRIBUTION PUT (QZA), -QZA250321P49.84,,,4,,132",
        "03/03/2025,DISTRIBUTION PUT (QZA), -QZA250321P50.84,,,-4,,-140",
        "03/03/2025,DISTRIBUTION PUT (QZA), -QZA250321P51,,,4,,140",
        "03/03/2025,DISTRIBUTION PUT (QZA), -QZA250321P50,,,-4,,-132",
        "02/18/2025,YOU BOUGHT OPENING TRANSACTION PUT, -QZA250321P50,,1,4,,-400",
        "02/18/2025,YOU SOLD OPENING TRANSACTION PUT, -QZA250321P51,,1.5,-4,,600",
    )
    moves = {(e.symbol[-5:], e.into[-5:]) for e in statement.events if isinstance(e, Conversion)}
    assert moves == {("50000", "49840"), ("51000", "50840")}
    assert len(statement.events) == 4


def test_schwab_names_only_the_new_contract_of_a_split(read):
    statement = read(
        SCHWAB,
        "03/10/2025,Buy to Close,QZA 03/21/2025 33.33 C,,3,$0.50,,-$150.00",
        "03/03/2025,Options Frwd Split,QZA 03/21/2025 33.33 C,,-2,,,",
        "02/18/2025,Sell to Open,QZA 03/21/2025 100.00 C,,1,$4.00,,$400.00",
    )
    assert realized(statement) == {"QZA250321C00033330": 250}


def test_a_contract_that_arrives_from_another_broker_is_pointed_out(read):
    statement = read(SCHWAB, "03/03/2025,Security Transfer,QZA 03/21/2025 55.00 C,,2,,,")
    assert (statement.events, notes_of(statement)) == ((), ["unclear_contract"])


def test_only_the_shares_that_an_assignment_accounts_for_were_delivered(read):
    statement = read(
        SCHWAB,
        "03/25/2025,Buy,QZA,QUIZ INC,100,$50.00,,-$5000.00",
        "03/24/2025 as of 03/21/2025,Buy,QZA,QUIZ INC,100,$50.00,,-$5000.00",
        "03/24/2025 as of 03/21/2025,Assigned,QZA 03/21/2025 50.00 P,,1,,,",
    )
    kinds = [(e.day.day, e.kind) for e in statement.events if isinstance(e, Trade)]
    assert kinds == [(21, "delivery"), (25, "ordinary")]


def test_an_expiry_that_is_posted_late_is_dated_on_its_day(read):
    statement = read(
        "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
        "03/24/25,Option Expired,CALL QZA    03/21/25    55.000,QZA,2.0,,0.0",
    )
    assert summary(statement) == [f"2025-03-21 expiry 2 {CALL}"]


def test_robinhood_pays_an_index_spread_on_rows_that_name_no_contract(read):
    statement = read(
        ROBINHOOD,
        "3/21/2025,SPXW,Option Maturity: Cash Component,OCC,,,($300.00)",
        "3/21/2025,SPXW,Option Maturity: Cash Component,OCC,,,$800.00",
        '3/21/2025,SPXW,"SPXW 3/21/2025 Call $5,005.00",OASGN,1,,',
        '3/21/2025,SPXW,"SPXW 3/21/2025 Call $5,000.00",OEXCS,1S,,',
        '3/20/2025,SPXW,"SPXW 3/21/2025 Call $5,005.00",STO,1,$4.00,$400.00',
        '3/20/2025,SPXW,"SPXW 3/21/2025 Call $5,000.00",BTO,1,$6.00,($600.00)',
    )
    assert realized(statement) == {"SPXW250321C05000000": 200, "SPXW250321C05005000": 100}


def test_an_index_option_exercised_for_unknown_cash_is_not_called_worthless(read):
    rows = (
        ACTIVITY,
        'Trades,Data,Order,Options,USD,SPX 21MAR25 5000 C,"2025-03-20, 10:00:00",1,6,-600,0,O',
        'Trades,Data,Order,Options,USD,SPX 21MAR25 5000 C,"2025-03-21, 16:20:00",-1,0,0,0,C;Ex',
    )
    assert (realized(read(*rows)), notes_of(read(*rows))) == ({}, ["unsettled"])
    settled = read(
        *rows,
        "Option Cash Settlement,Header,Currency,Date,Description,Amount",
        "Option Cash Settlement,Data,USD,2025-03-21,Exercise ( SPX 21MAR25 5000 C ),800",
    )
    assert realized(settled) == {"SPX250321C05000000": 200}


def test_tastytrade_settles_in_two_rows_on_new_yorks_day(read):
    symbol = "SPXW  250321C05000000,Equity Option"
    statement = read(
        TASTYTRADE,
        f"2025-03-22T10:00:00+1300,Receive Deliver,Cash Settled Assignment,,{symbol},,-700,1,"
        "-700,,-5,100,",
        f"2025-03-22T10:00:00+1300,Receive Deliver,Assignment,,{symbol},Removal,0,1,0,,0,100,",
        f"2025-03-21T08:30:00+1300,Trade,Sell to Open,SELL_TO_OPEN,{symbol},Sold 1 @ 4.00,400,"
        "1,400,-1,0,100,7",
    )
    assert summary(statement) == [
        "2025-03-20 sell 1 SPXW250321C05000000",
        "2025-03-21 settlement 1 SPXW250321C05000000",
    ]
    assert realized(statement) == {"SPXW250321C05000000": -306}


def test_a_call_assigned_with_no_shares_opens_a_short_that_nobody_chose(read):
    statement = read(
        TASTYTRADE,
        "2025-03-26T17:00:00-0400,Receive Deliver,Buy to Close,,QZA,Equity,,-5600,100,-56,,0,,",
        "2025-03-21T17:00:00-0400,Receive Deliver,Sell to Open,,QZA,Equity,,5500,100,55,,0,,",
        "2025-03-21T17:00:00-0400,Receive Deliver,Assignment,,QZA   250321C00055000,Option,,0,"
        "1,0,,0,,",
    )
    sale = next(e for e in statement.events if isinstance(e, Trade))
    assert (sale.is_decision, realized(statement)) == (False, {"QZA": -100})


def test_interactive_brokers_gives_a_foreign_options_size_by_its_proceeds(read):
    statement = read(
        ACTIVITY,
        'Trades,Data,Order,Options,EUR,QZA 21MAR25 50 P,"2025-02-18, 10:00:00",-2,3,30,-1,O',
        'Trades,Data,Order,Options,EUR,QZA 21MAR25 50 P,"2025-03-21, 16:20:00",2,0,0,0,C;Ep',
        'Trades,Data,Order,Options,EUR,QZB 21MAR25 40 C,"2025-03-21, 16:20:00",-1,0,0,0,C;Ex',
        'Trades,Data,Order,Stocks,EUR,QZB,"2025-03-21, 16:20:00",100,40,-4000,0,Ex;O',
    )
    assert (statement.events[0].contract.multiplier, realized(statement)) == (5, {PUT: 29})


def test_flex_columns_give_the_terms_and_its_notes_the_ending(read):
    statement = read(
        "CurrencyPrimary,AssetClass,Symbol,UnderlyingSymbol,Multiplier,Strike,Expiry,Put/Call,"
        "TradeDate,Quantity,TradePrice,IBCommission,Open/CloseIndicator,Notes/Codes",
        "USD,FOP,QZUH5 C1290,6SH5,125000,1.29,20250307,C,20250218,-1,0.002,-2,O,",
        "USD,FOP,QZUH5 C1290,6SH5,125000,1.29,20250307,C,20250307,1,0,0,C,A",
        "USD,FUT,6SH5,,125000,,20250317,,20250307,-1,1.29,0,O,A",
        "USD,FUT,6SH5,,125000,,20250317,,20250310,1,1.291,-2,C,",
    )
    assert realized(statement) == {"6SH25-250307C1.29": 248, "6SH25": -127}
    assert [e.kind for e in statement.events] == ["ordinary", "assignment", "delivery", "ordinary"]


def test_the_history_books_an_option_in_the_base_currency(read):
    lead = "Transaction History,Data"
    statement = read(
        "Summary,Header,Field Name,Field Value",
        "Summary,Data,Base Currency,GBP",
        "Transaction History,Header,Date,Transaction Type,Symbol,Quantity,Price,Gross Amount,"
        "Commission,Net Amount",
        f"{lead},2025-03-21,Buy,QZA   250321P00050000,1,-,0.0,-,0.0",
        f"{lead},2025-02-18,Sell,QZA   250321P00050000,-1,2.0,160.0,-1.0,159.0",
    )
    assert (statement.events[0].currency, statement.events[1].kind) == ("GBP", "expiry")
    assert (realized(statement), statement.proof.verdict) == ({PUT: 159}, "unproved")


def test_thinkorswim_shares_an_orders_fee_and_shows_an_assignment_by_its_shares(read):
    statement = read(
        CASH_BALANCE,
        "2/18/25,10:00:01,TRD,1,SOLD -2 VERTICAL QZA 100 21 MAR 25 50/45 PUT @1.00,-0.10,"
        "-2.60,200,197.30",
        "3/21/25,23:25:00,RAD,2,Removed due to Expiration PUT QUIZ $45 EXP 03/21/25: EXP: "
        "-2.0 .QZA250321P45,,,,197.30",
        "3/22/25,01:00:00,EXP,3,BOT 200.0 QZA UPON QUIZ INC,,,-10000,-9802.70",
        TRADE_HISTORY,
        ",2/18/25 10:00:00,VERTICAL,SELL,-2,TO OPEN,QZA,21 MAR 25,50,PUT,1.50,1.00",
        ",,,BUY,+2,TO OPEN,QZA,21 MAR 25,45,PUT,.50,CREDIT",
    )
    assert realized(statement) == {PUT: Decimal("298.65"), "QZA250321P00045000": Decimal("-101.35")}
    short, long, *_, shares = statement.events
    assert short.order == long.order != ""
    assert (shares.symbol, shares.kind, shares.quantity, shares.price) == (
        "QZA",
        "delivery",
        200,
        50,
    )


def test_thinkorswim_removes_a_weekly_index_option_under_another_root(read):
    statement = read(
        CASH_BALANCE,
        "3/21/25,23:25:00,RAD,2,Removed due to Expiration CALL INDEX: EXP: -1.0 "
        ".SPXW250321C6000,,,,0",
        TRADE_HISTORY,
        ",3/20/25 10:00:00,SINGLE,BUY,+1,TO OPEN,SPX,21 MAR 25,6000,CALL,1.50,1.50",
    )
    assert realized(statement) == {"SPX250321C06000000": -150}


def test_the_legs_of_a_moomoo_spread_take_its_fee_and_their_later_fills(read):
    when = '"Feb 18, 2025 10:00:00 ET"'
    statement = read(
        "Side,Symbol,Name,Order Qty,Status,Filled@Avg Price,Order Time,Fill Qty,Fill Price,"
        "Fill Time,Total",
        f"Sell,QZA250321P45/50, Vertical,2unit(s),Filled,2unit(s)@1.00,{when},,,,4",
        f"Buy,QZA250321P45000,QZA 250321 45.00P,2,,,,2,0.50,{when},",
        f"Sell,QZA250321P50000,QZA 250321 50.00P,2,,,,1,1.50,{when},",
        f",,,,,,,1,1.50,{when},",
        'Buy,QZB,Quiz,10,Filled,10@5,"Feb 14, 2025 10:00:00 ET",4,5,"Feb 14, 2025 10:00:00 ET",1',
        ',,,,,,,6,5,"Feb 14, 2025 10:00:01 ET",',
    )
    assert sorted((e.symbol, e.side, e.quantity, e.fee) for e in statement.events) == [
        ("QZA250321P00045000", "buy", 2, 2),
        (PUT, "sell", 1, 1),
        (PUT, "sell", 1, 1),
        ("QZB", "buy", 10, 1),
    ]


CORRECTION = (
    "03/03/2025,YOU BOUGHT OPENING TRANSACTION CORRECTED CONFIRM as of Feb-18-2025 CALL (QZA),"
    " -QZA250321C55,,1,1,0.03,-100.03",
    "03/03/2025,BUY CANCEL OPENING TRANSACTION CXL as of Feb-18-2025 CALL (QZA),"
    " -QZA250321C55,,1,-1,-0.12,100.12",
)
MISTAKEN = "02/18/2025,YOU BOUGHT OPENING TRANSACTION CALL (QZA), -QZA250321C55,,1,1,0.12,-100.12"


def test_a_corrected_fill_is_one_trade_on_its_own_day(read):
    statement = read(FIDELITY, *CORRECTION, MISTAKEN)
    assert summary(statement) == [f"2025-02-18 buy 1 {CALL}"]
    assert statement.events[0].fee == Decimal("0.03")


def test_a_correction_in_a_later_export_replaces_the_fill(product):
    first, later = product.folder / "first.csv", product.folder / "later.csv"
    first.write_text(f"{FIDELITY}\n{MISTAKEN}\n")
    later.write_text("\n".join((FIDELITY, *CORRECTION)))
    product.text("review", first, "--rule", "skip", "--as-of", "2025-02-20")
    product.text("review", later, "--rule", "skip", "--as-of", "2025-03-04")
    assert [fill["cash"] for fill in product.json("trades", "--json")["trades"]] == [-100.03]


def test_the_plain_layout_takes_a_symbol_or_columns_and_an_ending_with_no_quantity(read):
    statement = read(
        f"{PLAIN},Expiry,Strike,Right",
        "QZA,SELL,3,1.00,2025-02-18,2025-03-21,50,Put",
        f"{PUT},BUY,1,0.40,2025-03-03,,,",
        f"{PUT},EXPIRED,,,2025-03-21,,,",
    )
    assert realized(statement) == {PUT: 260}
    assert [e.quantity for e in statement.events if isinstance(e, Ending)] == [2]


@pytest.mark.parametrize(
    "row",
    [
        f"{PUT},BUY,two,1.00,2025-02-18",
        f"{PUT},BUY,2,,2025-02-18",
        f"{PUT},BUY,,1.00,2025-02-18",
        f"{PUT},BUY,2,1.00,someday",
        f"{PUT},BUY,2,1e30,2025-02-18",
    ],
)
def test_a_fill_that_cannot_be_read_is_listed_by_its_line(read, row):
    with pytest.raises(Refusal) as refused:
        read(PLAIN, f"{CALL},BUY,1,1.00,2025-02-17", row)
    assert (refused.value.code, refused.value.details["lines"]) == ("unreadable_rows", [3])


def test_an_unknown_layout_sets_aside_an_option_whose_price_may_be_for_a_contract(read):
    statement = read(
        "Date,Side,Ticker,Shares,Price,Net Amount",
        "2025-02-17,Buy,QZA,10,50,-500",
        f"2025-02-18,Buy,{CALL},2,150,-300",
        f"2025-02-18,Buy,{PUT},2,1.50,-300",
    )
    assert [(type(e), e.symbol) for e in statement.events[1:]] == [(OtherTrade, CALL), (Trade, PUT)]


def test_a_covered_call_fund_is_no_option(read):
    statement = read(SCHWAB, "03/03/2025,Sell,QZLD,QUIZ 100 COV CALL,10,$17.00,,$170.00")
    assert statement.events[0].asset == "stock"


@pytest.mark.parametrize(
    ("header", "row", "words"),
    [
        (ROBINHOOD, "2/18/2025,QZA,QZA 3/21/2025 Put $50.00,{},1,$1,$100", "BTO|STO|STC|BTC"),
        (
            SCHWAB,
            "02/18/2025,{},QZA 03/21/2025 50.00 P,,1,$1,,$100",
            "Buy to Open|Sell to Open|Sell to Close|Buy to Close",
        ),
        (
            "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
            "02/18/25,{},PUT QZA 03/21/25 50.000,QZA,1,1,100",
            "Bought To Open|Sold Short|Sold To Close|Bought To Cover",
        ),
        (
            FIDELITY,
            "02/18/2025,YOU {} TRANSACTION PUT, -QZA250321P50,,1,1,,100",
            "BOUGHT OPENING|SOLD OPENING|SOLD CLOSING|BOUGHT CLOSING",
        ),
        (
            TASTYTRADE,
            f"2025-02-18T10:00:00-0500,Trade,,{{}},{PUT},Equity Option,,100,1,100,,,100,7",
            "BUY_TO_OPEN|SELL_TO_OPEN|SELL_TO_CLOSE|BUY_TO_CLOSE",
        ),
        (PLAIN, f"{PUT},{{}},1,1,2025-02-18", "BTO|SELL TO OPEN|STC|BUY TO CLOSE"),
    ],
)
def test_each_brokers_words_say_whether_a_fill_opens_or_closes(read, header, row, words):
    fills = (read(header, row.format(word)).events[0] for word in words.split("|"))
    said = [f"{fill.side} {fill.effect}" for fill in fills]
    assert said == ["buy open", "sell open", "sell close", "buy close"]


def test_a_purchase_left_over_where_expiries_are_listed_closed_an_earlier_short(read):
    statement = read(
        "DATE,TRANSACTION ID,DESCRIPTION,QUANTITY,SYMBOL,PRICE,AMOUNT,REG FEE",
        "02/03/2025,1,Bought 1 QZA @ 0.1,1,QZA Feb 7 2025 50.0 Put,0.1,-10,",
        "02/03/2025,2,Bought 1 QZB @ 0.2,1,QZB Feb 7 2025 20.0 Put,0.2,-20,",
        "02/10/2025,3,REMOVAL OF OPTION DUE TO EXPIRATION (0QZB..N750020000),1,,,0,",
        "03/03/2025,4,Bought 1 QZA @ 0.3,1,QZA Mar 21 2025 50.0 Put,0.3,-30,",
    )
    assert [e.effect for e in statement.events if isinstance(e, Trade)] == ["close", None, None]
    assert realized(statement) == {"QZB250207P00020000": -20}


def test_a_settlement_that_is_called_a_sale_closes_a_short_too(read):
    statement = read(
        "Activity/Trade Date,Activity Type,Description,Symbol,Quantity #,Price $,Amount $",
        "02/03/25,Sold,PUT  SPXW   01/31/25  6000.000,SPX,1.0,30.0,-3000.0",
        "02/03/25,Sold,PUT  SPXW   01/31/25  5995.000,SPX,-1.0,25.0,2500.0",
        "01/27/25,Sold Short,PUT  SPXW   01/31/25  6000.000,SPX,-1.0,8.0,800.0",
        "01/27/25,Bought To Open,PUT  SPXW   01/31/25  5995.000,SPX,1.0,7.0,-700.0",
    )
    assert realized(statement) == {"SPXW250131P05995000": 1800, "SPXW250131P06000000": -2200}
    assert statement.proof.verdict == "proved"


def test_a_sale_for_less_than_its_fee_is_still_a_sale(read):
    statement = read(
        SCHWAB,
        "02/01/2025,Sell to Close,QZA 01/31/2025 50.00 C,CALL,2,$0.01,$2.60,-$0.60",
        "01/06/2025,Buy to Open,QZA 01/31/2025 50.00 C,CALL,2,$3.00,$2.60,-$602.60",
    )
    assert realized(statement) == {"QZA250131C00050000": Decimal("-603.20")}


def test_a_special_dividend_lowers_the_strike_and_realizes_nothing(read):
    def row(day, kind, action, strike, text, value):
        symbol = f"QZA   250620C000{strike}"
        figures = f"{value},1,{value}"
        return f"2025-{day}T15:00:00+0000,{kind},{action},{symbol},Equity Option,{text},{figures}"

    adjusted = "Receive Deliver,Special Dividend"
    statement = read(
        "Date,Type,Sub Type,Action,Symbol,Instrument Type,Description,Value,Quantity,Average Price",
        row("03-03", "Trade,Sell to Close", "SELL_TO_CLOSE", 49700, "Sold", 350),
        row("02-03", adjusted, "BUY_TO_OPEN", 49700, "Special dividend: Open 1.0 QZA", -200),
        row("02-03", adjusted, "SELL_TO_CLOSE", 50000, "Special dividend: Close 1.0 QZA", 200),
        row("01-06", "Trade,Buy to Open", "BUY_TO_OPEN", 50000, "Bought", -200),
    )
    assert realized(statement) == {"QZA250620C00049700": 150}


def test_an_option_on_a_future_is_neither_a_stock_nor_an_option_on_one(read):
    statement = read(
        "Transaction History,Header,Date,Description,Transaction Type,Symbol,Quantity,Price,"
        "Price Currency,Gross Amount,Net Amount",
        "Transaction History,Data,2025-03-04,CC MAY25 4500 C,Buy,COK5 C4500,1,200,USD,-2000,-2000",
        "Transaction History,Data,2025-03-03,CL 28MAR25 70 P,Buy,ML4H5 P7000,1,2,USD,-2000,-2000",
    )
    named, unnamed = statement.events
    assert (named.contract.multiplier, named.value) == (1000, 2000)
    assert (type(unnamed), unnamed.cash) == (OtherTrade, -2000)


def test_a_description_may_break_inside_the_ticker(read):
    statement = read(
        ROBINHOOD,
        '3/10/2025,QZAB,"QZA\nB 3/21/2025 Put $50.00",BTC,1,$0.20,($20.00)',
        "2/18/2025,QZAB,QZAB 3/21/2025 Put $50.00,STO,1,$0.50,$50.00",
    )
    assert realized(statement) == {"QZAB250321P00050000": 30}
