"""What the card says of a proof, and what becomes of a holding that it puts in doubt."""

import pytest

from support.coach import CALM, FIRST, SECOND, THIRD_BUY, WEEK_ONE
from support.product import HEADER

ADDS = [*WEEK_ONE, THIRD_BUY]


def export(product, rows=ADDS, slip=0, name="trades.csv"):
    """With each row's amount, of which the last is off by `slip`."""
    amounts = [-int(row.split(",")[2]) * int(row.split(",")[3]) for row in rows]
    amounts[-1] -= slip
    lines = (f"{row},{amount}" for row, amount in zip(rows, amounts, strict=True))
    return product.trades(*lines, header=f"{HEADER},Amount", name=name)


def card(coach, *files, language="en"):
    flags = "--prices", coach.prices, "--as-of", SECOND, "--language", language
    return " ".join(coach.product.text("recap", *files, *flags).replace("│", " ").split())


def test_the_card_says_that_the_file_adds_up(coach, product):
    assert "trades.csv matches your broker's amounts on all 11 trades." in card(
        coach, export(product)
    )
    files = export(product, CALM, name="a.csv"), export(product, ADDS[8:], name="b.csv")
    assert "All 2 files match" in card(coach, *files)
    assert "match" not in card(coach, product.trades(*ADDS))


def test_a_contradicted_holding_stays_in_the_total_and_out_of_every_finding(coach, product):
    sound = coach.ask("recap", SECOND, export(product))
    doubted = coach.ask("recap", SECOND, export(product, slip=3000))
    assert "QZLO" in str(sound["findings"])
    assert [
        f for f in doubted["findings"] if "QZLO" in f["symbols"] or "QZLO" in f["cost_by_symbol"]
    ] == []
    assert (doubted["positions"]["QZLO"]["shares"], doubted["unrealized"]) == (
        300,
        sound["unrealized"],
    )


def test_the_contradiction_stands_beside_the_total(coach, product):
    said = card(coach, export(product, slip=3000))
    fault = "line 12: its amount for QZLO is 9,000, but quantity, price and fees give 6,000."
    assert said.count(fault) == 1
    assert said.index("7,500") < said.index(fault) < said.index("left out of every finding")


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_a_file_whose_every_holding_is_doubted_still_gets_a_card(coach, product, language):
    said = card(coach, export(product, ADDS[8:], slip=3000), language=language)
    assert ("Too few trades agree" if language == "en" else "交易太少") in said


def test_missing_prices_are_not_blamed_on_one_doubted_holding(product):
    rows = [f"2025-01-{day},BUY,{day},{day * 3},QZ{chr(55 + day)}A" for day in range(13, 31)]
    lines = [f"{row},{-int(row.split(',')[2]) * int(row.split(',')[3])}" for row in rows]
    lines[-1] += "0"
    path = product.trades(*lines, header="Date,Action,Quantity,Price,Symbol,Amount")
    said = " ".join(product.text("recap", path).replace("│", " ").split())
    assert "may be wrong" in said and "Too few trades agree" not in said


@pytest.mark.parametrize("remedy", ["correct", "export"])
def test_the_doubt_is_remembered_until_the_fill_is_mended(coach, product, remedy):
    coach.session = coach.ask("prepare", SECOND, export(product, slip=3000))["session_id"]
    coach.finalize("skip")
    assert "averaging_down" not in str(
        coach.ask("prepare", SECOND)["review_plan"]["question_queue"]
    )
    if remedy == "correct":
        fill = coach.ask("trades", SECOND)["trades"][-1]
        product.json("correct", fill["id"], "--price", "61", "--json")
    files = [export(product)] * (remedy == "export")
    assert "QZLO" in str(coach.ask("prepare", SECOND, *files)["review_plan"]["question_queue"])


@pytest.mark.parametrize("overlap", [[], ["QZAA,SELL,20,100,2025-02-03,50"]])
def test_an_opening_holding_is_not_added_to_shares_that_memory_holds(coach, product, overlap):
    header = f"{HEADER},ShareBalance"
    first = product.trades(
        "QZAA,BUY,10,100,2025-01-06,70", "QZAA,SELL,20,100,2025-02-03,50", header=header
    )
    coach.session = coach.ask("prepare", FIRST, first)["session_id"]
    coach.finalize("skip")
    second = product.trades(*overlap, "QZAA,SELL,5,100,2025-03-10,45", header=header)
    coach.session = coach.ask("prepare", SECOND, second)["session_id"]
    coach.finalize("skip")
    assert coach.ask("positions", SECOND)["positions"]["QZAA"]["shares"] == 45


def test_the_legs_of_a_split_in_two_reviews_are_one_split(coach, product):
    header = "Date,Type,Ticker,Shares,Price"
    first = "2025-01-06,Buy,QZAA,5,400", f"{FIRST},Split,QZAA,20,"
    for day, rows in (
        (FIRST, first),
        (SECOND, (f"{FIRST},Split,QZAA,-5,", "2025-03-10,Sell,QZAA,8,100")),
    ):
        coach.session = coach.ask("prepare", day, product.trades(*rows, header=header))[
            "session_id"
        ]
        coach.finalize("skip")
    assert coach.ask("positions", SECOND)["positions"]["QZAA"]["shares"] == 12


def test_the_trades_left_after_a_doubt_are_not_praised_as_few(coach, product):
    months = ("2024-07", "2024-08", "2024-10", "2024-11", "2025-01", "2025-02")
    seldom = [
        f"QZ{letter}A,BUY,{10 * 2**place},100,{month}-12"
        for place, (letter, month) in enumerate(zip("ABCDEF", months, strict=True))
    ]
    busy = [f"QZLO,BUY,1,80,2025-02-{day}" for day in range(13, 29)]
    assert "You traded sparingly: 6 times" in card(coach, export(product, seldom))
    assert "sparingly" not in card(coach, export(product, [*seldom, *busy], slip=3000))


def thinkorswim(product, *rows, closing):
    """The holding is marked at the last row's price."""
    return product.trades(
        *rows,
        "Symbol,Description,Qty,Trade Price,Mark",
        f"QZAA,Quarzite,+{closing},75,{rows[-1].rpartition(',')[2]}",
        header="Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Type,Price",
    )


def split_prices(product, ratio):
    bars = f"2025-01-14,QZAA,{15 / ratio},", f"2025-02-03,QZAA,72,{ratio}", "2025-02-12,QZAA,70,"
    return product.trades(*bars, header="Date,Symbol,Close,Split", name="prices.csv")


BOUGHT = "1/14/25 10:00:00,STOCK,BUY,+300,TO OPEN,QZAA,STOCK,15"
SOLD = "2/12/25 10:00:00,STOCK,SELL,-30,TO CLOSE,QZAA,STOCK,70"
DAY = "--as-of", "2025-02-12"


def said(product, *arguments):
    session = product.json("prepare", *arguments, *DAY)["session_id"]
    return product.json("preview", "--session-id", session, "--full")["private_card"]


@pytest.mark.parametrize("from_memory", [False, True])
def test_a_holding_that_needs_an_unlisted_split_is_doubted_until_prices_show_one(
    product, from_memory
):
    files = [thinkorswim(product, BOUGHT, closing=60)]
    if from_memory:
        product.text("review", files.pop(), *DAY, "--rule", "skip")
    unpriced = said(product, *files)
    assert "QZAA may be wrong" in unpriced and "review with prices" in unpriced
    assert "Too heavy" not in unpriced
    assert "may be wrong" not in said(product, *files, "--prices", split_prices(product, 0.2))


@pytest.mark.parametrize("from_memory", [False, True])
@pytest.mark.parametrize("priced", [False, True])
def test_a_split_that_the_closing_holding_and_the_fills_agree_on_is_applied_once(
    product, from_memory, priced
):
    files = [thinkorswim(product, BOUGHT, SOLD, closing=30)]
    if from_memory:
        product.text("review", files.pop(), *DAY, "--rule", "skip")
    flags = ("--prices", split_prices(product, 0.2)) if priced else ()
    card = said(product, *files, *flags)
    assert "may be wrong" not in card and ("show a split in QZAA" in card) is not priced
    # 300 shares at 15 became 60 at 75, and 30 of them were sold at 70.
    assert product.json("pnl", *files, *DAY, *flags, "--json")["total"]["USD"]["realized"] == -150


def test_a_split_of_another_ratio_leaves_the_doubt(product):
    statement = thinkorswim(product, BOUGHT, SOLD, closing=30)
    assert "QZAA may be wrong" in said(product, statement, "--prices", split_prices(product, 0.25))


def test_no_split_is_applied_where_the_price_does_not_step(product):
    statement = thinkorswim(product, BOUGHT, SOLD.replace(",70", ",16"), closing=30)
    card = said(product, statement)
    assert "QZAA may be wrong" in card and "has been applied" not in card
    assert product.json("pnl", statement, *DAY, "--json")["total"]["USD"]["realized"] == 30


def two_exports(product, *rows, closing):
    """The first ends with 300 shares bought at 15, and the second lists no split."""
    first = thinkorswim(product, BOUGHT, closing=300)
    product.text("review", first, "--as-of", "2025-01-31", "--rule", "skip")
    product.text("review", thinkorswim(product, *rows, closing=closing), *DAY, "--rule", "skip")
    totals = product.json("pnl", *DAY, "--json")["total"].values()
    realized = sum(total["realized"] for total in totals)
    return realized, product.json("positions", *DAY, "--json")["positions"]["QZAA"]["shares"]


def test_a_split_between_two_exports_is_applied(product):
    assert two_exports(product, SOLD, closing=30) == (30 * (70 - 75), 30)
    card = said(product)
    assert "show a split in QZAA" in card and "does not begin" not in card


@pytest.mark.parametrize(("price", "closing"), [(8, 570), (29, 120)])
def test_a_count_that_halved_or_doubled_between_exports_is_neither_gain_nor_loss(
    product, price, closing
):
    """It may be a split, or a trade in an export that is missing."""
    assert two_exports(product, SOLD.replace(",70", f",{price}"), closing=closing)[0] == 0


@pytest.mark.parametrize(("closing", "held"), [(30, 270), (170, 270), (570, 570)])
def test_trades_missing_between_two_exports_are_named(product, closing, held):
    assert two_exports(product, SOLD.replace(",70", ",16"), closing=closing) == (30, held)
    card = said(product)
    assert f"QZAA ({closing + 30} held, 300 in the book)" in card and "been applied" not in card
    assert closing == held or "Too heavy" not in card


def test_an_export_that_repeats_the_last_day_begins_before_that_days_fills(product):
    older = BOUGHT.replace("1/14/25", "1/7/25")
    first = thinkorswim(product, older, BOUGHT, closing=600)
    product.text("review", first, "--as-of", "2025-01-31", "--rule", "skip")
    second = thinkorswim(product, BOUGHT, SOLD.replace(",70", ",16"), closing=570)
    assert "does not begin" not in said(product, second)


@pytest.mark.parametrize(
    ("deposit", "parked", "flags", "idle"),
    [
        (9000, 0, (), "$3,000"),
        (9000, 2500, (), "$3,000"),
        (6100, 0, (), ""),
        (9000, 0, ("--cash", 1), ""),
    ],
)
def test_cash_that_the_export_shows_is_named_beside_a_heavy_weight(
    coach, product, deposit, parked, flags, idle
):
    rows = [f",DEPOSIT,,,2025-01-03,{deposit},{deposit}"]
    rows += [f"QZAA,BUY,60,100,2025-01-06,-6000,{deposit - 6000}"]
    rows += [f"SPAXX,BUY,{parked},1,2025-01-07,-{parked},{deposit - 6000 - parked}"] * bool(parked)
    text = card(coach, product.trades(*rows, header=f"{HEADER},Amount,CashBalance"), *flags)
    assert "QZAA is 100%" in text and ("in cash or money-market" in text) is bool(idle)
    assert not idle or f"ends with about {idle} in cash" in text


def test_cash_of_a_later_day_is_not_named(coach, product):
    rows = ",DEPOSIT,,,2025-01-03,6000,6000", "QZAA,BUY,60,100,2025-01-06,-6000,0"
    later = ",DEPOSIT,,,2025-09-01,5000,5000"
    text = card(coach, product.trades(*rows, later, header=f"{HEADER},Amount,CashBalance"))
    assert "QZAA is 100%" in text and "in cash or money-market" not in text
