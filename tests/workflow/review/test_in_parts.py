"""A history that arrives in several exports gives what one export of all of it would."""

import pytest

from support.prices import flat, price_text

DAY = "--as-of", "2024-12-31"
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
CUSIPS = {"QZAA": "01234Q105", "QZNW": "01234Q105", "QZBA": "01234Q204"}


def schwab(product, name, *rows):
    return product.trades(*reversed(rows), header=SCHWAB, name=name)


def fill(day, symbol, shares, price, name="QUARZITE ALLIED AVIATION"):
    side = "Buy" if shares > 0 else "Sell"
    return f"{day}/2024,{side},{symbol},{name},{abs(shares)},{price},,{-shares * price}"


def ofx(product, month, fills, held, more=""):
    """One month of the account 987654321. A fill is its day, symbol, shares and price."""

    def security(symbol):
        return f"<SECID><UNIQUEID>{CUSIPS[symbol]}<UNIQUEIDTYPE>CUSIP</SECID>"

    def record(day, symbol, shares, price):
        tag = "BUYSTOCK" if shares > 0 else "SELLSTOCK"
        figures = f"<UNITS>{shares}<UNITPRICE>{price}<TOTAL>{-shares * price}"
        return f"<{tag}><DTTRADE>2024{month}{day}{security(symbol)}{figures}</{tag}>"

    positions = (f"<POSSTOCK>{security(s)}<UNITS>{n}</POSSTOCK>" for s, n in held.items())
    symbols = {*held, *(each[1] for each in fills)}
    names = (f"<STOCKINFO>{security(s)}<SECNAME>{s} INC<TICKER>{s}</STOCKINFO>" for s in symbols)
    lines = (
        f"OFXHEADER:100\n<OFX><INVSTMTRS><DTASOF>2024{month}28<CURDEF>USD<INVACCTFROM>",
        "<BROKERID>fidelity.com<ACCTID>987654321</INVACCTFROM>",
        f"<INVTRANLIST><DTSTART>2024{month}01<DTEND>2024{month}28",
        *(record(*each) for each in fills),
        f"{more}</INVTRANLIST><INVPOSLIST>{''.join(positions)}</INVPOSLIST></INVSTMTRS>",
        f"<SECLIST>{''.join(names)}</SECLIST></OFX>",
    )
    return product.write(f"{month}.qfx", "\n".join(lines))


def after(product, *files, flags=()):
    """What is realized and held once each file has had its review."""
    for file in files:
        product.text("review", file, *DAY, *flags, "--rule", "skip")
    total = product.json("pnl", *DAY, *flags, "--json")["total"]
    positions = product.json("positions", *DAY, *flags, "--json")["positions"]
    held = {symbol: each["shares"] for symbol, each in positions.items()}
    return total["USD"]["realized"] if total else 0, held


def split_prices(product):
    closes = {"QZAA": flat(10), "QZBA": flat(50), "SPY": flat(100)}
    splits = {"QZAA": {"2024-06-10": 10}}
    return "--prices", product.write("prices.csv", price_text(closes, splits))


GONE = "01234Q105,QUARZITE ALLIED AVIATION XXXMANDATORY MERGER"
FOR_CASH = f"10/16/2024,Cash Merger,{GONE},,,,9500", f"10/16/2024,Cash Merger Adj,{GONE},-100,,,"
FOR_SHARES = (
    f"10/16/2024,Stock Merger,{GONE},-100,,,",
    "10/16/2024,Stock Merger,QZNW,QUIZ NORTHWEST,50,,,",
    fill("11/01", "QZNW", -50, 190, "QUIZ NORTHWEST"),
)


@pytest.mark.parametrize("merger", [FOR_CASH, FOR_SHARES])
@pytest.mark.parametrize("order", ["ab", "ba", "abw", "wab"])
def test_a_takeover_finds_the_shares_that_another_export_bought(product, merger, order):
    bought = fill("03/01", "QZAA", 100, 75), fill("03/04", "FIR", 100, 10, "FIR MILLS")
    parts = {"a": bought, "b": merger, "w": (*bought, *merger)}
    files = [schwab(product, f"{name}.csv", *parts[name]) for name in order]
    assert after(product, *files) == (9500 - 7500, {"FIR": 100})


@pytest.mark.parametrize(("symbol", "shares"), [("FIR", 100), ("Q", 100), ("QZAA", 60)])
def test_a_takeover_ends_no_holding_of_another_name_or_size(product, symbol, shares):
    first = schwab(product, "a.csv", fill("03/01", symbol, shares, 75, "OTHER"))
    assert after(product, first, schwab(product, "b.csv", *FOR_CASH)) == (0, {symbol: shares})


def test_a_row_dated_back_does_not_make_earlier_fills_look_cancelled(product):
    early = [fill("01/05", "QZAA", 5, 10), fill("01/17", "QZAA", 7, 10)]
    shared = [fill(f"01/{day}", "QZAA", day, 10) for day in (23, 24, 25, 26)]
    tax = "02/05/2024 as of 01/10/2024,Foreign Tax Paid,QZAA,QUARZITE,,,,-2"
    files = schwab(product, "a.csv", *early, *shared), schwab(product, "b.csv", *shared, tax)
    assert after(product, *files) == (0, {"QZAA": 110})


def test_the_file_name_keeps_two_accounts_at_one_broker_apart(product):
    name = "{}_Transactions_20240401-120000.csv".format
    cheap, dear = fill("01/05", "QZAA", 10, 100), fill("01/02", "QZAA", 10, 185)
    files = (
        schwab(product, name("Roth_IRA_XXX456"), dear),
        schwab(product, name("Individual_XXX123"), cheap, fill("03/05", "QZAA", -10, 170)),
    )
    assert after(product, *files) == (700, {"QZAA": 10})


SPLIT = (
    "<SPLIT><DTTRADE>20240610<SECID><UNIQUEID>01234Q105</SECID>"
    "<OLDUNITS>10<NEWUNITS>100<NUMERATOR>10<DENOMINATOR>1</SPLIT>"
)


@pytest.mark.parametrize("row", ["", SPLIT], ids=["unlisted", "listed"])
@pytest.mark.parametrize("is_priced", [False, True])
def test_a_split_in_a_month_without_trades_in_it_counts_once(product, row, is_priced):
    files = (
        ofx(product, "05", [("06", "QZAA", 10, 100)], {"QZAA": 10}),
        ofx(product, "06", [("03", "QZBA", 4, 50)], {"QZAA": 100, "QZBA": 4}, row),
        ofx(product, "07", [("22", "QZAA", -50, 10.5)], {"QZAA": 50, "QZBA": 4}),
    )
    flags = split_prices(product) if is_priced else ()
    assert after(product, *files, flags=flags) == (25, {"QZAA": 50, "QZBA": 4})


@pytest.mark.parametrize("row", ["", SPLIT], ids=["unlisted", "listed"])
def test_older_shares_that_were_held_through_a_split_are_as_many_as_stated(product, row):
    june = ofx(product, "06", [("03", "QZBA", 4, 50)], {"QZAA": 100, "QZBA": 4}, row)
    assert after(product, june, flags=split_prices(product))[1] == {"QZAA": 100, "QZBA": 4}


def test_older_shares_are_no_split_where_the_price_holds(product):
    fills = [("06", "QZAA", 10, 150), ("20", "QZAA", -25, 146)]
    assert after(product, ofx(product, "05", fills, {"QZAA": 5})) == (-20, {"QZAA": 5})


def test_a_new_ticker_under_one_cusip_is_one_holding(product):
    may = ofx(product, "05", [("06", "QZAA", 10, 200)], {"QZAA": 10})
    june = ofx(product, "06", [("20", "QZNW", -4, 170)], {"QZNW": 6})
    assert after(product, may, june) == (-120, {"QZNW": 6})


@pytest.mark.parametrize("name", ["History_for_Account_987654321.csv", "may.csv"])
def test_a_brokers_ofx_file_continues_its_csv(product, name):
    header = "Run Date,Action,Symbol,Quantity,Price,Amount"
    may = product.trades("05/06/2024,YOU BOUGHT,QZAA,10,200,-2000", header=header, name=name)
    june = ofx(product, "06", [("20", "QZAA", -4, 170)], {"QZAA": 6})
    assert after(product, may, june) == (-120, {"QZAA": 6})


def activity(product, month, *rows):
    return product.trades(
        f'Statement,Data,Period,"{month} 1, 2024 - {month} 30, 2024"',
        "Account Information,Header,Field Name,Field Value",
        "Account Information,Data,Account,U7654321",
        "Open Positions,Header,DataDiscriminator,Currency,Symbol,Quantity",
        "Open Positions,Data,Summary,USD,QZAA,10",
        *rows,
        header="Statement,Header,Field Name,Field Value",
        name=f"{month}.csv",
    )


@pytest.mark.parametrize("paid", [0, 2.5])
def test_an_activity_statement_with_no_table_of_trades_is_a_quiet_month(product, paid):
    may = activity(
        product,
        "May",
        "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,T. Price",
        "Trades,Data,Order,USD,QZAA,2024-05-02,10,50",
    )
    dividend = (
        "Dividends,Header,Currency,Date,Description,Amount",
        f"Dividends,Data,USD,2024-06-25,QZAA(US01234Q1051) Cash Dividend,{paid}",
    )
    files = may, activity(product, "June", *(dividend if paid else ()))
    totals = product.json("pnl", *files, *DAY, "--json")["total"].values()
    assert sum(total["dividends"] for total in totals) == paid
    card = " ".join(product.text("recap", *files, *DAY).split())
    assert "Nothing is known" not in card and "cost is unknown" not in card
    assert after(product, *files) == (0, {"QZAA": 10})


def test_a_file_name_starts_no_account_beside_one_that_had_no_name(product):
    name = "Individual_XXX123_Transactions_2024{}-120000.csv".format
    files = (
        schwab(product, "first.csv", fill("01/05", "QZAA", 10, 100)),
        schwab(product, name("0301"), fill("02/05", "QZAA", 10, 150)),
        schwab(product, name("0401"), fill("03/05", "QZAA", -10, 170)),
    )
    assert after(product, *files) == (700, {"QZAA": 10})


def test_a_closing_list_that_is_ahead_of_its_rows_is_no_gap(product):
    files = (
        ofx(product, "05", [("06", "QZAA", 30, 100)], {"QZAA": 30}),
        ofx(product, "06", [("03", "QZBA", 4, 50)], {"QZAA": 23, "QZBA": 4}),
        ofx(product, "07", [("01", "QZAA", -7, 110)], {"QZAA": 23, "QZBA": 4}),
    )
    assert after(product, *files) == (70, {"QZAA": 23, "QZBA": 4})
    assert "does not begin" not in " ".join(product.text("review", *DAY).split())


def test_a_table_of_trades_that_is_not_understood_makes_no_quiet_month(product):
    may = activity(
        product,
        "May",
        "Trades,Header,DataDiscriminator,Currency,Symbol,Date/Time,Quantity,Price",
        "Trades,Data,Order,USD,QZAA,2024-05-02,10,50",
    )
    assert product.refusal("trades", may, *DAY, "--json")["code"] == "needs_mapping"


def test_a_fill_that_the_next_export_cancels_and_rebooks_counts_once(product):
    first = schwab(product, "a.csv", fill("01/05", "FIR", 1, 10), fill("03/25", "QZAA", 40, 70))
    day = "03/27/2024 as of 03/25"
    rows = f"{day}/2024,Cancel Buy,QZAA,QUARZITE,-40,70,,2800", fill(day, "QZAA", 40, 69)
    second = schwab(product, "b.csv", *rows, fill("04/02", "QZAA", -10, 75))
    assert after(product, first, second, second) == (60, {"FIR": 1, "QZAA": 30})
