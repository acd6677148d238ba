"""A reading is held against the file's own figures."""

import json
import random
from decimal import Decimal

import pytest

from fomo_kernel.model.events import Trade, Transfer
from fomo_kernel.model.money import Money

HEADER = "Date,Action,Symbol,Quantity,Price,Fee,Net Amount,Cash Balance,Share Balance,Realized"
ROWS = [
    "2025-01-06,Deposit,,,,,3000.00,3000.00,,",
    "2025-01-14,Buy,QZAA,10,50.00,2.00,-502.00,2498.00,10,",
    "2025-01-22,Buy,QZAA,10,40.00,2.00,-402.00,2096.00,20,",
    "2025-02-19,Buy,QZBA,30,20.00,2.00,-602.00,1494.00,30,",
    "2025-03-18,Sell,QZAA,4,60.00,2.00,238.00,1732.00,16,37.20",
]
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
IBKR = (
    "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,T. Price",
    "Trades,Data,Order,USD,QZAA,2025-01-14,10,50",
    "Trades,Data,Order,USD,QZAA,2025-02-14,-4,60",
    "Open Positions,Header,DataDiscriminator,Currency,Symbol,Quantity",
)


def failures(statement):
    checks = statement.proof.checks
    return {str(check.against): [m.line for m in check.failed] for check in checks if check.failed}


def agreements(statement):
    return {str(check.against): check.agreed for check in statement.proof.checks}


def doubted(statement):
    return [e.source.line for e in statement.events if isinstance(e, Trade) and e.doubted]


def openings(statement):
    return {e.symbol: e.quantity for e in statement.events if isinstance(e, Transfer) and e.opening}


def changed(old, new):
    return [row.replace(old, new) for row in ROWS]


@pytest.mark.parametrize("rows", [ROWS, ROWS[::-1]], ids=["oldest first", "newest first"])
def test_every_figure_that_agrees_is_counted(read, rows):
    statement = read(HEADER, *rows)
    assert statement.proof.verdict == "proved"
    assert agreements(statement) == {
        "row_cash": 4,
        "cash_balance": 4,
        "share_balance": 4,
        "realized": 1,
    }


FAULTS = {
    "a missing buy": (ROWS[:2] + ROWS[3:], {"cash_balance": [4], "share_balance": [5]}, [5]),
    "a missing cash row": ([ROWS[0].replace("3000", "2900"), *ROWS[1:]], {"cash_balance": [3]}, []),
    "a row twice": (ROWS[:3] + ROWS[2:], {"cash_balance": [5], "share_balance": [5]}, [5]),
    "a wrong price": (changed("30,20.00", "30,21.00"), {"row_cash": [5]}, [5]),
    "a wrong fee": (changed("40.00,2.00", "40.00,9.00"), {"row_cash": [4]}, [4]),
    "a result that no lot gives": (changed("37.20", "137.20"), {"realized": [6]}, [6]),
}


@pytest.mark.parametrize(("rows", "failed", "suspects"), FAULTS.values(), ids=FAULTS)
def test_a_fault_fails_once_on_its_own_line(read, rows, failed, suspects):
    statement = read(HEADER, *rows)
    assert statement.proof.verdict == "contradicted"
    assert (failures(statement), doubted(statement)) == (failed, suspects)


@pytest.mark.parametrize(("result", "agreed"), [("40.00", 1), ("57.20", 1), ("77.20", None)])
def test_a_result_may_be_before_fees_by_average_cost_or_of_a_chosen_lot(read, result, agreed):
    statement = read(HEADER, *changed("37.20", result))
    assert (statement.proof.verdict, agreements(statement).get("realized")) == ("proved", agreed)


def test_a_file_with_no_figures_of_its_own_is_unproved(read):
    proof = read("Symbol,Action,Quantity,Price,TradeDate", "QZAA,BUY,1,5,2025-01-14").proof
    assert (proof.verdict, proof.checks) == ("unproved", ())


def test_a_price_worked_out_from_the_amount_proves_nothing(read):
    statement = read("Date,Action,Symbol,Quantity,Amount", "2025-01-14,Buy,QZAA,10,-500")
    assert statement.proof.verdict == "unproved"


def test_a_share_balance_that_starts_above_zero_gives_the_opening_holding(read):
    statement = read(HEADER, *ROWS[2:])
    assert (statement.proof.verdict, openings(statement)) == ("proved", {"QZAA": 10})


@pytest.mark.parametrize(
    ("held", "verdict", "opening"),
    [(6, "proved", {}), (26, "unproved", {"QZAA": 20}), (2, "contradicted", {})],
)
def test_closing_holdings(read, held, verdict, opening):
    lot = "Open Positions,Data,Lot,USD,QZAA,1"
    statement = read(*IBKR, f"Open Positions,Data,Summary,USD,QZAA,{held}", lot)
    assert (statement.proof.verdict, openings(statement)) == (verdict, opening)
    assert doubted(statement) == [3] * (verdict == "contradicted")


def test_a_holding_that_the_closing_list_lacks_is_contradicted(read):
    statement = read(*IBKR, "Open Positions,Data,Summary,USD,QZBA,5")
    assert (failures(statement), openings(statement)) == ({"holdings": [3]}, {"QZBA": 5})


def test_a_split_that_the_layout_never_lists_is_no_contradiction(read):
    statement = read(
        "Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Type,Price",
        "1/14/25 10:00:00,STOCK,BUY,+100,TO OPEN,QZAA,STOCK,5",
        "Symbol,Description,Qty,Trade Price,Mark",
        "QZAA,Quarzite,+20,25,26",
    )
    assert (statement.proof.verdict, openings(statement)) == ("unproved", {})
    assert [note.key for note in statement.notes] == ["import.notes.maybe_split"]


@pytest.mark.parametrize(("total", "failed"), [("-$125.00", {}), ("-$925.00", {"totals": [3]})])
def test_a_total_line(read, total, failed):
    rows = "01/14/2025,Buy,QZAA,QUARZITE,10,$12.50,,-$125.00", f"Transactions Total,,,,,,,{total}"
    statement = read(SCHWAB, *rows)
    assert (failures(statement), "totals" in agreements(statement)) == (failed, True)


def test_a_page_is_contradicted_until_the_others_are_given(product):
    def page(number):
        header = f"根據您篩選的結果，總計有2筆資料，當前資料為{number}-{number}筆\n"
        header += "股名,日期,成交股數,淨收付金額,買賣別,成交價,手續費"
        row = f"台積電,2025/01/1{number},10,-10020,現買,1000,20"
        return product.trades(row, header=header, name=f"{number}.csv")

    def proofs(*files):
        return [file["proof"] for file in product.json("read", *files, "--json")["files"]]

    assert "says that there are 2 rows, but has 1" in proofs(page(1))[0]["summary"]
    assert [proof["verdict"] for proof in proofs(page(1), page(2))] == ["proved"] * 2


@pytest.mark.parametrize(
    "balances",
    [("700", "900", "650"), ("700", "700", "650"), ("-800", "-700", "-650")],
    ids=["out of order", "the day's close on each row", "kept as a debit"],
)
def test_a_cash_balance_in_other_forms(read, balances):
    rows = ("14,Buy,QZAA,2,100,-200", "14,Buy,QZBA,1,100,-100", "15,Buy,QZBA,1,50,-50")
    opening = "-1000" if balances[0] < "0" else "1000"
    statement = read(
        "Date,Action,Symbol,Quantity,Price,Amount,Cash Balance",
        f"2025-01-13,Deposit,,,,1000,{opening}",
        *(f"2025-01-{row},{balance}" for row, balance in zip(rows, balances, strict=True)),
    )
    assert (failures(statement), agreements(statement)["cash_balance"]) == ({}, 3)


@pytest.mark.parametrize(
    ("balances", "against"),
    [((900, 700, 790), "cash_balance"), ((10, 30, 21), "share_balance"), ((7, 7000, 1), None)],
)
def test_a_column_called_balance_is_what_its_figures_show(read, balances, against):
    rows = ("14,Buy,QZAA,10,10", "15,Buy,QZAA,20,10", "16,Sell,QZAA,9,10")
    lines = (f"2025-01-{row},{balance}" for row, balance in zip(rows, balances, strict=True))
    statement = read("Date,Action,Symbol,Quantity,Price,Balance", *lines)
    assert (list(agreements(statement)), failures(statement)) == ([against] * bool(against), {})


@pytest.mark.parametrize("leaves_out", [{}, {"amount": None, "balance": None}])
@pytest.mark.parametrize("wrong", [{"quantity": "Fee"}, {"price": "Fee"}])
def test_a_mapping_switches_no_check_off(read, tmp_path, wrong, leaves_out):
    (tmp_path / "mapping.json").write_text(json.dumps({"columns": wrong | leaves_out}))
    statement = read(HEADER, *ROWS, mapping=tmp_path / "mapping.json")
    assert failures(statement)["row_cash"] == [3, 4, 5, 6]
    assert "cash_balance" in agreements(statement)


@pytest.mark.parametrize(
    ("rate", "total", "verdict"),
    [("1.25", 100, "proved"), ("0.8", 100, "proved"), ("1.25", 50, "contradicted")],
)
def test_an_exchange_rate_is_checked_and_kept_whichever_way_it_is_quoted(
    read, rate, total, verdict
):
    statement = read(
        "Action,Time,ISIN,Ticker,No. of shares,Price / share,Currency (Price / share),"
        "Exchange rate,Total,Currency (Total)",
        f"Market buy,2025-01-14,,QZAA,10,12.5,USD,{rate},{total},EUR",
    )
    kept = Money(Decimal("0.8"), "EUR") if verdict == "proved" else None
    assert (statement.proof.verdict, statement.events[0].rate) == (verdict, kept)


def invented_rows(chance):
    cash, held, rows = Decimal(10**6), dict.fromkeys(("QZAA", "QZBA", "QZCA"), 0), []
    for day in range(60):
        symbol, price = chance.choice(list(held)), Decimal(chance.randint(1000, 9000)) / 100
        sells = held[symbol] and chance.random() < 0.4
        shares = -chance.randint(1, held[symbol]) if sells else chance.randint(5, 90)
        amount = -shares * price - 1
        cash, held[symbol] = cash + amount, held[symbol] + shares
        when, side = f"2025-{day // 12 + 1:02}-{day % 12 // 3 + 13}", "Sell" if sells else "Buy"
        rows.append(
            f"{when},{side},{symbol},{abs(shares)},{price},1,{amount},{cash},{held[symbol]},"
        )
    return rows


@pytest.mark.parametrize("seed", range(8))
def test_a_true_record_is_proved_and_any_lost_row_is_found(read, seed):
    chance = random.Random(seed)
    rows = invented_rows(chance)
    assert read(HEADER, *rows).proof.verdict == "proved"
    lost = chance.randrange(1, len(rows) - 1)
    assert failures(read(HEADER, *rows[:lost], *rows[lost + 1 :]))["cash_balance"] == [lost + 2]


def test_amounts_in_whole_units_agree(read):
    statement = read(
        "Date,Action,Symbol,Quantity,Price,Fee,Amount", "2025-01-14,Buy,QZAA,2,90.17,19,-199"
    )
    assert statement.proof.verdict == "proved"


def test_holdings_of_several_accounts_listed_as_one_open_nothing(read):
    trades = f"{IBKR[0]},Account", f"{IBKR[1]},U1001", f"{IBKR[1]},U1002"
    statement = read(*trades, IBKR[3], "Open Positions,Data,Summary,USD,QZAA,20")
    assert (statement.proof.verdict, openings(statement)) == ("unproved", {})


LISTED = (
    "Financial Instrument Information,Header,Symbol,Conid,Security ID",
    'Financial Instrument Information,Data,"QZAA, QZNN",1,US01234Q1051',
)


@pytest.mark.parametrize("sold_as", ["QZAA", "QZNN"])
def test_two_tickers_of_one_security_are_one_closing_holding(read, sold_as):
    rows = *IBKR[:2], IBKR[2].replace("QZAA", sold_as), IBKR[3]
    statement = read(*rows, "Open Positions,Data,Summary,USD,QZNN,6", *LISTED)
    assert (statement.proof.verdict, openings(statement)) == ("proved", {})


def test_a_backdated_correction_does_not_date_an_opening_holding(read):
    statement = read(
        'Statement,Data,Period,"January 1, 2025 - December 31, 2025"',
        *IBKR,
        "Open Positions,Data,Summary,USD,QZAA,6",
        "Open Positions,Data,Summary,USD,QZBA,5",
        "Withholding Tax,Header,Currency,Date,Description,Amount",
        "Withholding Tax,Data,USD,2024-05-16,QZBA Cash Dividend - US Tax,8.33",
    )
    days = {event.symbol: str(event.day) for event in reversed(statement.events)}
    assert days == {"": "2024-05-16", "QZAA": "2025-01-14", "QZBA": "2025-01-14"}


def test_a_subtotal_may_cover_a_certificate_whose_name_changes(read):
    statement = read(
        f"{IBKR[0]},Proceeds",
        "Trades,Data,Order,USD,QZAA,2025-01-14,10,50,-500",
        "Trades,Data,Order,USD,QZAB,2025-02-14,-10,60,600",
        "Trades,SubTotal,,USD,QZAA,,0,,100",
    )
    assert failures(statement) == {}


SOLD_OLDER = (
    "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,T. Price,Realized P/L,Code",
    "Trades,Data,Order,USD,QZAA,2025-01-14,10,50,0,O",
    "Trades,Data,Order,USD,QZAA,2025-02-14,-30,60,700,C",  # 20 older ones cost 30 each
    "Trades,Data,Order,USD,QZBA,2025-02-17,-5,20,-45,C",
)


def card_of(product, *rows):
    file = product.write("broker.csv", "\n".join(rows) + "\n")
    return " ".join(product.text("review", file, "--rule", "skip").split())


def test_the_card_gives_the_brokers_result_of_the_sales_that_it_leaves_out(product):
    card = card_of(product, *SOLD_OLDER)
    assert "Realized profit and loss +$100" in card
    assert "By your broker's own figures, they would change the total by +$555." in card


def test_the_brokers_result_of_a_delivery_is_not_added_since_it_holds_a_premium(product):
    card = card_of(product, *SOLD_OLDER, "Trades,Data,Order,USD,QZCA,2025-02-21,-100,9,310,A;C")
    assert "own figures, 2 of them would change the total by +$555." in card


def test_the_brokers_result_is_remembered_until_the_cost_is_known(product):
    card_of(product, *SOLD_OLDER)
    product.text("correct", "--held", "QZAA", "20", "30")
    card = card_of(product, SOLD_OLDER[0], "Trades,Data,Order,USD,QZDA,2025-03-03,1,10,0,O")
    assert "own figures, it would change the total by -$45." in card


def test_a_result_in_the_accounts_currency_is_less_the_counted_part_at_the_rows_rate(product):
    card = card_of(
        product,
        "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),"
        "Exchange rate,Result,Currency (Result),Total,Currency (Total)",
        "Market buy,2025-01-14 15:00:00,US01234Q1051,QZAA,Quiz,10,50,USD,1.25,,,400,EUR",
        "Market sell,2025-02-14 15:00:00,US01234Q1051,QZAA,Quiz,30,60,USD,1.25,560,EUR,1440,EUR",
    )
    assert "own figures, it would change the total by +€480." in card


def year_with(product, year, trade, held):
    """A statement in which QZOL, or QZNW in later years, is only held."""
    listed = "Financial Instrument Information"
    rows = (
        "Account Information,Data,Account,U0000001",
        IBKR[0],
        f"Trades,Data,Order,USD,{trade},{year}-01-14,10,50",
        IBKR[3],
        *(f"Open Positions,Data,Summary,USD,{symbol},10" for symbol in held),
        f"{listed},Header,Asset Category,Symbol,Description,Conid,Security ID",
        f"{listed},Data,Stocks,{held[0]},QUIZ,1,US01234Q1051",
    )
    return product.write(f"{year}.csv", "\n".join(rows) + "\n")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)], ids=["oldest first", "newest first"])
def test_a_ticker_that_changes_between_two_years_with_no_trade_is_one_holding(product, order):
    years = (
        year_with(product, 2024, "QZOL", ["QZOL"]),
        year_with(product, 2025, "QZAA", ["QZNW", "QZAA"]),
    )
    for at in order:
        product.text("review", years[at], "--rule", "skip")
    held = product.json("positions", "--json")["positions"]
    costs = {symbol: (each["shares"], each["cost"]) for symbol, each in held.items()}
    assert costs == {"QZNW": (10, 500), "QZAA": (10, 500)}


def test_the_broker_may_have_given_the_older_shares_to_a_sale_that_is_counted(product):
    card = card_of(
        product,
        *SOLD_OLDER[:2],
        "Trades,Data,Order,USD,QZAA,2025-02-14,-10,60,-400,C",
        "Trades,Data,Order,USD,QZAA,2025-02-17,-10,62,120,C",
    )
    assert "Realized profit and loss +$100" in card
    assert "own figures, it would change the total by -$380." in card
