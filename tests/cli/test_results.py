import csv
import io
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from support.product import HEADER, Product

FULL = f"{HEADER},Fee,Account,Time"
ROWS = (
    "QZAA,BUY,10,100,2024-02-05,1,Taxable,",
    "QZAA,BUY,10,50,2024-03-04,1,Roth IRA,",
    "QZAA,SELL,10,80,2024-11-04,2,Roth IRA,",  # +297
    "QZAA,SELL,5,90,2025-03-03,3,Taxable,",  # -53.50
    "QZBB,BUY,100,100,2025-03-04,0,Taxable,10:00:00",
    "QZBB,SELL,100,98,2025-03-04,0,Taxable,10:30:00",  # -200
    "QZBB,BUY,100,99,2025-03-04,0,Taxable,11:00:00",
    "QZBB,SELL,100,96,2025-03-04,0,Taxable,11:30:00",  # -300
    "QZBB,BUY,100,95,2025-03-04,0,Taxable,14:00:00",
    "QZBB,SELL,100,113,2025-03-04,0,Taxable,15:30:00",  # +1,800
)


@pytest.fixture
def file(product):
    return product.trades(*ROWS, header=FULL)


def rows(product, *arguments, keys=("realized", "closed", "won")):
    found = product.json("pnl", *arguments, "--json")["rows"]
    return [(row["key"], *(row[key] for key in keys)) for row in found]


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("year", [("2024", 297, 0, 0), ("2025", 1246.5, 3, 1)]),
        ("symbol", [("QZBB", 1300, 3, 1), ("QZAA", 243.5, 0, 0)]),
        ("account", [("taxable", 1246.5, 3, 1), ("roth ira", 297, 1, 1)]),
        ("weekday", [("monday", 243.5, 0, 0), ("tuesday", 1300, 3, 1)]),
        ("hour", [("10", -200, 1, 0), ("11", -300, 1, 0), ("15", 1800, 1, 1), ("", 243.5, 0, 0)]),
        ("hold", [("same_day", 1300, 3, 1), ("open", 243.5, 0, 0)]),
        ("kind", [("stock", 1543.5, 3, 1)]),
    ],
)
def test_results_are_grouped(product, file, by, expected):
    assert rows(product, file, "--by", by) == expected


def test_the_rates_are_those_of_closed_positions(product, file):
    total = product.json("pnl", file, "--json")["total"]["USD"]
    assert (total["win_rate"], total["profit_factor"]) == (0.3333, 3.6)
    assert total["break_even_win_rate"] == pytest.approx(250 / (250 + 1800), abs=1e-4)


@pytest.mark.parametrize(
    ("filters", "realized", "fees"),
    [
        (("--account", "IRA"), 297, 3),
        (("--from", "2025-01-01", "--to", "2025-03-03"), -53.5, 3),
        (("--symbol", "qzaa", "--account", "Taxable"), -53.5, 4),
    ],
)
def test_filters_select_by_the_day_and_account_of_the_close(product, file, filters, realized, fees):
    total = product.json("pnl", file, *filters, "--json")["total"]["USD"]
    assert (total["realized"], total["fees"]) == (realized, fees)


@pytest.mark.parametrize(
    ("filters", "named"),
    [
        (("--account", "pension"), "roth ira, taxable"),
        (("--symbol", "QZCC"), "QZAA, QZBB"),
        (("--kind", "bond"), "crypto"),
        (("--by", "mood"), "weekday"),
        (("--from", "last year"), "--from needs a date"),
        (("--from", "2025-02-01", "--to", "2025-01-01"), "Swap"),
    ],
)
def test_a_bad_filter_is_refused_with_what_would_do(product, file, filters, named):
    assert named in product.refusal("pnl", file, *filters, "--json")["error"]


def test_a_fill_has_its_cash_its_line_and_the_same_id_in_memory(product, file):
    listed = product.json("trades", file, "--json")["trades"]
    sale = {key: listed[2][key] for key in ("action", "cash", "fee", "line", "time", "account")}
    assert sale == {
        "action": "sell", "cash": 798, "fee": 2, "line": 4, "time": None, "account": "roth ira",
    }  # fmt: skip
    product.text("review", file, "--rule", "skip")
    assert product.json("trades", "--json")["trades"] == listed
    assert len({fill["id"] for fill in listed}) == len(ROWS)


def test_closed_positions_run_from_best_to_worst(product, file):
    closed = product.json("trades", file, "--closed", "--json")
    assert [position["realized"] for position in closed["trades"]] == [1800, -200, -300]
    assert "+$1,300" in closed["summary"]


def test_closed_positions_and_results_say_why_they_differ(product, file):
    closed, whole = (
        product.json(*ask, file, "--json") for ask in (["trades", "--closed"], ["pnl"])
    )
    assert "realized +$244, which makes the +$1,544 that `pnl` gives" in closed["summary"]
    assert "realized +$1,300, and sales out of those not fully closed +$244" in whole["summary"]
    assert closed["trades"][0]["text"] == "QZBB, 2025-03-04 to 2025-03-04: +$1,800."


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ((), "3 day trades came to +$1,300"),
        # 4 of the 10 go again: 4 x (130 - 110), less 0.40 of the buy's fee and 1.60 on the sale.
        (
            ("BUY,10,110,{},1,Taxable,", "SELL,4,130,{},1.6,Taxable,"),
            "4 day trades came to +$1,378",
        ),
        (("SELL,4,130,{},0,Taxable,10:00:00", "BUY,4,110,{},0,Taxable,11:00:00"), "3 day trades"),
        (("BUY,4,110,{},0,Roth IRA,", "SELL,4,130,{},0,Taxable,"), "3 day trades"),
    ],
    ids=["none", "in a holding", "sold and bought back", "in two accounts"],
)
def test_a_day_trade_in_a_stock_that_is_held_counts_at_its_own_prices(product, more, said):
    file = product.trades(*ROWS, *(f"QZAA,{row.format('2025-03-10')}" for row in more), header=FULL)
    summary = product.json("pnl", file, "--by", "hold", "--json")["summary"]
    assert summary.startswith(said) and ("overlap" in summary) == said.startswith("4")
    assert more or "Positions held overnight realized +$244." in summary


def test_many_groups_are_told_by_their_best_and_worst(product):
    file = product.trades(
        *(
            f"QZAA,{side},1,{price},2024-0{month}-10"
            for month, gain in enumerate((1, 300, 2, -150, 3, 4), 1)
            for side, price in (("BUY", 500), ("SELL", 500 + gain))
        )
    )
    answer = product.json("pnl", file, "--by", "month", "--json")
    assert answer["summary"].startswith("The best was 2024-02 at +$300, and the worst 2024-04 at -")
    assert answer["rows"][1]["text"] == "2024-02: +$300 realized, 1 of 1 closed position won."


def test_a_long_list_is_cut_but_its_totals_are_not(product):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(60)]
    file = product.trades(
        *(f"QZAA,{s},1,{p},{d}" for d in days for s, p in (("BUY", 5), ("SELL", 7)))
    )
    listed = product.json("trades", file, "--json")
    assert (listed["count"], len(listed["trades"])) == (120, 50)
    assert listed["trades"][-1]["date"] == str(days[-1])
    assert len(product.json("trades", file, "--all", "--json")["trades"]) == 120
    result = product.json("pnl", file, "--by", "day", "--json")
    assert (len(result["rows"]), result["total"]["USD"]["realized"]) == (50, 120)
    assert len(product.text("pnl", file, "--by", "day", "--csv").splitlines()) == 61


@pytest.mark.parametrize("name", ["=1+1", "+1+cmd", "-1+cmd", "@sum(a1)"])
@pytest.mark.parametrize("command", [("trades",), ("pnl", "--by", "account")])
def test_a_cell_that_a_spreadsheet_would_run_stays_text(product, name, command):
    file = product.trades(f"QZAA,BUY,1,5,2025-01-06,1,{name},", header=FULL)
    cells = [*csv.reader(io.StringIO(product.text(*command, file, "--csv")))][1]
    assert f"'{name}" in cells and name not in cells


@pytest.mark.parametrize(("language", "total"), [("en", "Total"), ("zh-TW", "合計")])
def test_the_tables_are_in_both_languages(product, file, language, total):
    table = product.text("pnl", file, "--by", "hold", "--language", language)
    assert total in table and "$1,544" in table and "$1,300" in table
    assert "$11,300.00" in product.text("trades", file, "--language", language)
    assert "$1,800" in product.text("trades", file, "--closed", "--language", language)


def test_a_loss_takes_its_times_from_its_own_fills(product):
    for day, hour in (("2025-03-03", 10), ("2025-03-10", 14)):
        week = (
            f"QZAA,{s},10,{p},{day},0,,{hour}:{m}:00"
            for s, p, m in (("BUY", 9, 10), ("SELL", 8, 40))
        )
        product.text("review", product.trades(*week, header=FULL), "--rule", "skip", "--as-of", day)
    entered = sorted(loss["entered"] for loss in product.json("losses", "--json")["worst"])
    assert [(when[:10], when[11:16]) for when in entered] == [
        ("2025-03-03", "10:10"),
        ("2025-03-10", "14:10"),
    ]


fills = st.tuples(
    st.sampled_from(["QZAA", "QZBB"]),
    st.sampled_from(["BUY", "SELL"]),
    st.integers(1, 3),
    st.integers(900, 1100).map(lambda cents: cents / 100),
    st.integers(0, 500).map(lambda n: date(2024, 1, 1) + timedelta(n)),
    st.sampled_from([0, 0.1, 1]),
    st.sampled_from(["a", "b"]),
)


@settings(max_examples=15)
@given(
    st.lists(fills, min_size=1, max_size=30), st.sampled_from(["week", "symbol", "hold", "hour"])
)
def test_the_rows_add_up_to_the_figures_on_the_card(history, by):
    with tempfile.TemporaryDirectory() as folder:
        product = Product(Path(folder))
        lines = [",".join(map(str, fill)) + "," for fill in sorted(history, key=lambda f: f[4])]
        file = product.trades(*lines, header=FULL)
        card = product.json("recap", file, "--json")["realized"].get("USD", 0)
        grouped = rows(product, file, "--by", by, "--all", keys=("realized", "fees"))
        listed = product.json("trades", file, "--all", "--json")["trades"]
    assert sum(row[1] for row in grouped) == pytest.approx(card, abs=1e-4)
    assert sum(row[2] for row in grouped) == pytest.approx(sum(fill[5] for fill in history))
    cash = sum((q * p if side == "SELL" else -q * p) - fee for _, side, q, p, _, fee, _ in history)
    assert sum(fill["cash"] for fill in listed) == pytest.approx(cash)


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_a_wide_table_fits_80_columns_with_every_id_and_date_whole(product, language):
    rows = (
        "QZAA250321C00025500,BUY,1200,1234.56,2025-01-06,123.45,Retirement,10:15:07",
        "QZBB,BUY,0.711792,87416.59,2025-01-07,1.25,Taxable,11:20:09",
    )
    file = product.trades(*rows, header=FULL)
    table = product.text("trades", file, "--language", language)
    assert max(map(cell_len, table.splitlines())) <= 80
    for fill in product.json("trades", file, "--json")["trades"]:
        assert {fill["id"], fill["date"], fill["account"]} <= set(table.split())
    assert {"1,200", "0.711792", "87,416.59", "--csv"} <= set(table.split())


SCHWAB_HEADER = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"


@pytest.mark.parametrize(
    ("other_row", "told"),
    [
        ("", "Net interest paid  $70 "),
        ("02/03/2025,Cash Dividend,QZA,QUIZ,,,,$4.00", "You paid $70 in net interest"),
    ],
)
def test_the_card_tells_of_interest_paid(product, other_row, told):
    rows = (
        "03/03/2025,Margin Interest,,INTEREST,,,,-$75.00",
        "03/03/2025,Credit Interest,,INTEREST,,,,$5.00",
        other_row,
        "01/06/2025,Buy,QZA,QUIZ,10,$100.00,,-$1000.00",
    )
    card = product.text("review", product.write("t.csv", "\n".join([SCHWAB_HEADER, *rows])))
    assert " ".join(told.split()) in " ".join(card.split())


def test_a_file_of_nothing_but_bonds_is_refused_for_that_reason(product):
    bond = "01/06/2025,Buy,912797QZ1,US TREASURY BILL 25 DUE 06/26/25,10000,$98.00,,-$9800.00"
    done = product.run("prepare", product.write("t.csv", f"{SCHWAB_HEADER}\n{bond}\n"))
    assert done.returncode == 2 and "of a kind that cannot be reviewed" in done.stdout


def test_a_sale_whose_cost_is_partly_known_is_not_said_to_add_nothing(product):
    trades = product.trades("QZAA,BUY,33,10,2024-03-01", "QZAA,SELL,36,20,2024-06-03")
    said = " ".join(product.text("pnl", trades).split())
    assert "+$330" in said and "Part of a sale of QZAA has no known cost" in said
