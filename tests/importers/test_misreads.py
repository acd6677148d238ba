"""Rows that are easy to misread with no error, and what their own figures show them to be."""

import pytest

from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Trade
from support.statements import other_events_of, trades_of

UNKNOWN = "Date,Type,Ticker,Shares,Price,Amount"
HELD = f"{UNKNOWN},Share Balance"
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
DEGIRO = "Date,Time,Product,ISIN,Description,Change,,Balance,,Order Id"
FIRSTRADE = "Symbol,Quantity,Price,Action,Description,TradeDate,SettledDate,Amount,CUSIP"
FIDELITY = "Run Date,Action,Symbol,Description,Price,Quantity,Amount"
BUY = "2025-01-14,Buy,ALDR,30,10,-300"
BOUGHT = "buy 30 ALDR at 10"


def told(statement):
    """Trades, then the other events, without their days and currencies."""
    shown = "{side} {quantity:g} {symbol} at {price:g} fee {fee:g} {kind}"
    trades = (shown.format(**trade).replace(" fee 0 ", " ") for trade in trades_of(statement))
    others = (event.partition(" ")[2].removesuffix(" USD") for event in other_events_of(statement))
    return [trade.removesuffix(" ordinary") for trade in trades] + list(others)


OUTGOING_LEGS = {
    "a split whose old shares are sold in a sentence": (
        [
            DEGIRO,
            "13-06-2025,08:00,ELM,NL00000ELM01,STOCK SPLIT: Buy 30 Elm@4 EUR,EUR,-120,EUR,0,",
            "13-06-2025,08:00,ELM,NL00000ELM01,STOCK SPLIT: Sell 10 Elm@12 EUR,EUR,120,EUR,120,",
        ],
        ["Conversion NL00000ELM01 NL00000ELM01 10 30"],
    ),
    "two legs with no sign, of which one is all that is held": (
        [UNKNOWN, BUY, "2025-03-14,Split,ALDR,6,,", "2025-03-14,Split,ALDR,30,,"],
        [BOUGHT, "Conversion ALDR ALDR 30 6"],
    ),
    "two stocks that split on one day": (
        [
            UNKNOWN,
            BUY,
            "2025-01-15,Buy,BRCH,5,10,-50",
            "2025-03-14,Split,ALDR,30,,",
            "2025-03-14,Split,BRCH,10,,",
        ],
        [BOUGHT, "buy 5 BRCH at 10", "Split ALDR 30", "Split BRCH 10"],
    ),
    "a consolidation that only the balance shows": (
        [HELD, f"{BUY},30", "2025-03-14,Reorganization,ALDR,27,,,3"],
        [BOUGHT, "Split ALDR -27"],
    ),
    "a split that gives the new total": (
        [HELD, f"{BUY},30", "2025-03-14,Split,ALDR,90,,,90"],
        [BOUGHT, "Split ALDR 60"],
    ),
    "a spin-off that books the parent out and in": (
        [
            UNKNOWN,
            "2025-03-14,Spin-off out,ALDR,30,,",
            "2025-03-14,Spin-off,ALDR,30,,",
            "2025-03-14,Spin-off,BRCH,3,,",
            BUY,
        ],
        [BOUGHT, "Transfer BRCH 3", "Conversion ALDR ALDR 30 30"],
    ),
    "a swap under a word that is not known": (
        [UNKNOWN, BUY, "2025-03-14,Misc,ALDR,-30,,", "2025-03-14,Misc,BRCH,12,,"],
        [BOUGHT, "Conversion ALDR BRCH 30 12"],
    ),
    "a delisting": (
        [UNKNOWN, BUY, "2025-03-14,Delisting,ALDR,30,,"],
        [BOUGHT, "Transfer ALDR -30"],
    ),
    "a removal under a word that is not known": (
        [HELD, f"{BUY},30", "2025-03-14,Misc,ALDR,30,,,0"],
        [BOUGHT, "Transfer ALDR -30"],
    ),
    "shares that are lent and come back": (
        [UNKNOWN, BUY, "2025-03-14,Loan,ALDR,-30,,", "2025-03-20,Loan,ALDR,30,,"],
        [BOUGHT],
    ),
    "a merger for cash with no sign": (
        [UNKNOWN, BUY, "2025-03-14,Merger,ALDR,30,,360"],
        [BOUGHT, "sell 30 ALDR at 12 takeover"],
    ),
    "a preferred share that is called": (
        [FIDELITY, "03/14/2025,REDEMPTION PAYOUT ALDER PFD,ALDRP,ALDER PFD,,-8,200"],
        ["sell 8 ALDRP at 25 takeover"],
    ),
    "a split in a description": (
        [FIRSTRADE, "ALDR,30,,Other,ALDER MILLS STK SPLIT ON    10 SHS,2025-03-14,2025-03-14,0,"],
        ["Split ALDR 4 30"],
    ),
}
FEES = {
    "a total beside its parts, told by the amount": (
        [f"{UNKNOWN},Commission,Levy,Charges", "2025-01-14,Buy,ALDR,30,10,-307,5,2,7"],
        ["buy 30 ALDR at 10 fee 7"],
    ),
    "a total beside its parts, with no amount": (
        [
            "Date,Type,Ticker,Shares,Price,Commission,Levy,Charges",
            "2025-01-14,Buy,ALDR,30,10,5,2,7",
        ],
        ["buy 30 ALDR at 10 fee 7"],
    ),
    "parts that only look like a total": (
        [f"{UNKNOWN},Commission,Levy,Charges", "2025-01-14,Buy,ALDR,30,10,-314,5,2,7"],
        ["buy 30 ALDR at 10 fee 14"],
    ),
    "a duty that no column lists": (
        [f"{UNKNOWN},Commission", "2025-01-14,Buy,ALDR,30,100,-3020,5"],
        ["buy 30 ALDR at 100 fee 20"],
    ),
    "a fee above the proceeds": (
        [
            "Activity Date,Instrument,Trans Code,Quantity,Price,Amount",
            "1/14/2025,ALDR,Sell,3,$1.00,($4.00)",
        ],
        ["sell 3 ALDR at 1 fee 7"],
    ),
    "a fee that a cancellation does not refund": (
        [
            SCHWAB,
            "01/14/2025,Buy,ALDR,ALDER,30,$9.00,,-$270.00",
            "01/14/2025,Cancel Buy,ALDR,ALDER,-30,$10.00,,$300.00",
            "01/14/2025,Buy,ALDR,ALDER,30,$10.00,$4.00,-$304.00",
        ],
        ["buy 30 ALDR at 9 fee 4"],
    ),
    "a fee column under a new name": (
        [
            "Transaktionen,Header,DataDiscriminator,Symbol,Datum/Zeit,Menge,T.-Kurs,Provision/Gebühr",
            "Transaktionen,Data,Order,ALDR,2025-01-14,30,10,-2",
        ],
        ["buy 30 ALDR at 10 fee 2 signed"],
    ),
}
UNITS_AND_CASH = {
    "a dividend at the price of a share": (
        [UNKNOWN, BUY, "2025-03-14,Dividend,ALDR,0.5,12,6"],
        [BOUGHT, "buy 0.5 ALDR at 12 reinvestment", "CashFlow dividend ALDR 6.0"],
    ),
    "a dividend beside a balance of zero": (
        [HELD, f"{BUY},30", "2025-03-14,Dividend,ALDR,30,0.2,6,0"],
        [BOUGHT, "CashFlow dividend ALDR 6"],
    ),
    "a fee that is paid in units": (
        [HELD, f"{BUY},30", "2025-03-14,Fee,ALDR,0.5,12,-6,29.5"],
        [BOUGHT, "Transfer ALDR -0.5"],
    ),
    "a contribution that the balance shows to be a buy": (
        [HELD, f"{BUY},30", "2025-03-14,Contribution,ALDR,5,12,-60,35"],
        [BOUGHT, "buy 5 ALDR at 12"],
    ),
    "a plan's units under the price": (
        [
            FIDELITY,
            "03/14/2025,Contributions,,ELM INDEX,4,,100",
            "03/13/2025,Exchange Out,,ELM INDEX,-2,,-48",
        ],
        ["sell 2 ELM INDEX at 24", "buy 4 ELM INDEX at 25 contribution"],
    ),
    "a short-term gain": (
        [SCHWAB, "03/14/2025,Short Term Cap Gain,ALDR,ALDER,,,,$9.00"],
        ["CashFlow dividend ALDR 9.00"],
    ),
    "a side in brackets": ([UNKNOWN, "2025-01-14,Swap (Buy),ALDR,30,10,-300"], [BOUGHT]),
}
REPEATS = {
    "a cash row and a share row with the same figures": (
        [UNKNOWN, BUY, "2025-01-14,Buy,ALDR,30,10,300"],
        [BOUGHT],
    ),
    "a cash row and a share row with half the figures each": (
        [UNKNOWN, "2025-01-14,Buy,ALDR,,,-300", "2025-01-14,Buy,ALDR,30,10,"],
        [BOUGHT],
    ),
    "two equal fills": ([UNKNOWN, BUY, BUY], [BOUGHT, BOUGHT]),
    "an order's figures and its fill's under the same names": (
        [
            "Date,Type,Ticker,Shares,Price,Shares,Price,Amount",
            "2025-01-14,Buy,ALDR,50,10.1,30,10,-300",
        ],
        [BOUGHT],
    ),
}
CASES = OUTGOING_LEGS | FEES | UNITS_AND_CASH | REPEATS


@pytest.mark.parametrize(("lines", "events"), CASES.values(), ids=CASES)
def test_what_the_figures_show(read, lines, events):
    statement = read(*lines)
    assert told(statement) == events
    assert statement.proof.verdict != "contradicted"


@pytest.mark.parametrize(
    ("column", "stock", "other"),
    [
        ("Instrument type", "Aktier", "Mini Future Long"),
        ("Security type", "Bond ETF", "Zertifikat"),
        ("Asset class", "Depositary certificate", "Fixed Income"),
        ("Market", "Mercado à Vista", "Opção de Compra"),
        ("Name", "石英股份", "石英转债"),
    ],
)
def test_what_the_file_calls_something_else_is_no_stock(read, column, stock, other):
    rows = f"{BUY},USD,{stock}", f"2025-01-15,Buy,BRCH,5,10,-50,USD,{other}"
    events = read(f"{UNKNOWN},Currency,{column}", *rows).events
    assert [event.symbol for event in events if isinstance(event, Trade)] == ["ALDR"]


@pytest.mark.parametrize("overlap", [False, True])
def test_the_legs_of_a_merger_in_two_files_carry_the_cost_over(product, overlap):
    old, new = "2025-03-14,Merger,ALDR,-30,,", "2025-03-14,Merger,BRCH,10,,"
    first = product.trades(BUY, old, *[new] * overlap, header=UNKNOWN, name="first.csv")
    second = product.trades(new, "2025-04-14,Sell,BRCH,4,35,140", header=UNKNOWN, name="next.csv")
    recap = product.json("recap", first, second, "--as-of", "2025-04-15", "--json")
    assert (recap["realized"], recap["positions"]["BRCH"]["shares"]) == ({"USD": 20}, 6)


@pytest.mark.parametrize(
    "lines",
    [
        ["Date,Ticker,Type,Quantity,Price per share,Total Amount", "03/04/2025,ALDR,BUY,1,5,5"],
        [SCHWAB, "03.04.2025,Buy,ALDR,ALDER,1,$5.00,,-$5.00"],
    ],
    ids=["the broker writes the year first", "the broker writes slashes"],
)
def test_dates_that_a_spreadsheet_rewrote_are_asked_about(read, lines):
    with pytest.raises(Refusal) as asked:
        read(*lines)
    assert asked.value.code == "ambiguous_date"


def test_many_days_in_sequence_outweigh_the_brokers_habit(read):
    days = ("09/01", "12/01", "03/02", "10/02", "04/03", "11/03", "02/04")
    statement = read(SCHWAB, *(f"{day}/2025,Buy,ALDR,ALDER,1,$5.00,,-$5.00" for day in days))
    assert str(statement.events[0].day) == "2025-01-09"


@pytest.mark.parametrize(
    ("word", "into", "kinds"),
    [
        ("Merger", "BRCH", ["Conversion"]),
        ("Reverse split", "ALDR", ["Conversion"]),
        ("Split", "BRCH", ["Split", "Split"]),
    ],
)
def test_legs_a_few_days_apart_are_one_exchange_unless_two_stocks_split(read, word, into, kinds):
    legs = f"2025-03-14,{word},ALDR,-30,,", f"2025-03-18,{word},{into},3,,"
    events = read(UNKNOWN, BUY, *legs).events
    assert [type(event).__name__ for event in events[1:]] == kinds


def test_one_page_of_a_longer_list_is_contradicted_in_an_unknown_layout_too(read):
    assert read("Showing 1 - 1 of 81 transactions", UNKNOWN, BUY).proof.verdict == "contradicted"
    assert read("Showing 1 - 1 of 1 transactions", UNKNOWN, BUY).proof.verdict == "proved"


def test_a_split_whose_legs_end_one_file_and_begin_the_next_keeps_its_cost(product):
    first = product.trades(BUY, "2025-03-31,Reverse split,ALDR,-30,,", header=UNKNOWN)
    first = first.rename(first.with_name("march.csv"))
    rows = "2025-04-01,Reverse split,ALDR,3,,", "2025-04-15,Sell,ALDR,3,110,330"
    recap = product.json("recap", first, product.trades(*rows, header=UNKNOWN), "--json")
    assert recap["realized"] == {"USD": 30}


def test_two_legs_with_opposite_signs_and_no_word_are_one_fill(read):
    statement = read(
        "Date,Symbol,Units,Price,Amount,Balance",
        "2025-01-14,ALDR,10,10,-100,900",
        "2025-01-14,ALDR,10,10,100,",
        "2025-02-14,ALDR,5,12,60,960",
        "2025-02-14,ALDR,5,12,-60,",
    )
    assert [(t.side, t.quantity) for t in statement.events] == [("buy", 10), ("sell", 5)]
