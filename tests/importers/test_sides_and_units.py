"""Columns for each side, prices for 10,000 units, and an account whose currency is not named."""

import io
import json

import pytest

from fomo_kernel.cli.mapping_dialogue import complete_mapping
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words
from support.coach import FIRST
from support.contracts import realized
from support.statements import trades_of


def fills(statement):
    names = ("side", "quantity", "price", "fee")
    return [tuple(trade[name] for name in names) for trade in trades_of(statement)]


@pytest.fixture
def answer(read, tmp_path, monkeypatch):
    """The mapping that these replies in a terminal make for a refused file."""

    def answered(lines, *replies):
        with pytest.raises(Refusal) as refused:
            read(*lines)
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(replies) + "\n"))
        mapping = complete_mapping(refused.value, Words("en"))
        (tmp_path / "mapping.json").write_text(json.dumps(mapping))
        return tmp_path / "mapping.json"

    return answered


def test_a_header_of_two_rows_and_a_day_with_both_sides(read):
    statement = read(
        "일자,종목명,기간 중 매수,,,기간 중 매도,,,매매비용,손익금액",
        ",,수량,평균단가,매수금액,수량,평균단가,매도금액,,",
        "2025/02/14,가상전자,5,1100,5500,15,1200,18000,40,2460",
        "2025/02/13,가상전자,10,1000,10000,0,0,0,0,0",
    )
    assert fills(statement) == [("buy", 10, 1000, 0), ("buy", 5, 1100, 0), ("sell", 15, 1200, 40)]
    assert (statement.events[0].currency, statement.proof.verdict) == ("KRW", "proved")


def test_a_korean_file_in_its_windows_encoding(product, tmp_path):
    rows = (f"2025/02/1{day},삼성전자 우선주,1,1000,0,0\n" for day in range(8))
    text = "매매일자,종목명,매수수량,매수단가,매도수량,매도단가\n" + "".join(rows)
    (tmp_path / "export.csv").write_bytes(text.encode("cp949"))
    trades = product.json("read", tmp_path / "export.csv", "--json")["trades"]
    assert [trade["symbol"] for trade in trades] == ["삼성전자 우선주"] * 8


def test_the_average_cost_of_the_holding_is_not_taken_for_the_buying_price(read):
    statement = read(
        "매매일자,종목코드,구분,매입단가,매수수량,매도단가,매도수량,매수금액,매도금액,수수료,제세금",
        "2025/02/13,005930,현금,990,2,0,0,2000,0,0,0",
        "2025/02/14,005930,현금,990,0,1200,1,0,1200,3,20",
    )
    assert fills(statement) == [("buy", 2, 1000, 0), ("sell", 1, 1200, 23)]


def test_selling_half_of_an_earlier_holding_is_not_taken_for_a_short(read):
    statement = read(
        "Date,Symbol,Buy Qty,Sell Qty,Price,Share Balance",
        "2025-02-13,QZAA,,9,10,9",
        "2025-02-14,QZAA,,2,11,7",
    )
    assert statement.events[0].quantity == 18
    assert [(check.agreed, check.failed) for check in statement.proof.checks] == [(1, [])]


@pytest.mark.parametrize("last", ["Note,x", "Sell Date,2025-03-20"])
def test_a_list_of_round_trips_is_not_read_as_trades_of_one_day(read, last):
    name, cell = last.split(",")
    rows = [
        f"2025-02-13,QZAA,5,10,5,12,{cell}",
        *[f"2025-02-14,QZBA,3,10,,,{cell}"] * (cell != "x"),
    ]
    with pytest.raises(Refusal) as refused:
        read(f"Date,Symbol,Buy Qty,Buy Price,Sell Qty,Sell Price,{name}", *rows)
    assert refused.value.code == "needs_mapping"


UNNAMED = (
    "Date,Symbol,In,In at,Out,Out at,Out sum",
    "2025-01-06,QZAA,60,100,0,0,0",
    "2025-02-03,QZAA,10,90,20,95,1900",
)


def test_sides_are_asked_for_in_the_terminal_and_remembered(coach, product, answer):
    # As guessed; no one quantity; the buy's columns, with no value; the sale's; no fee; dollars.
    mapping = answer(UNNAMED, "y", "0", "3", "4", "0", "5", "6", "7", "0", "")
    file = product.trades(*UNNAMED[1:], header=UNNAMED[0])
    coach.session = coach.ask("prepare", FIRST, file, "--mapping", mapping)["session_id"]
    coach.finalize("skip")
    read = product.json("read", file, "--json")
    assert [(t["side"], float(t["quantity"]), float(t["price"])) for t in read["trades"]] == [
        ("buy", 60, 100),
        ("buy", 10, 90),
        ("sell", 20, 95),
    ]
    slip = product.trades("2025-03-03,QZAA,0,0,20,95,2900", header=UNNAMED[0])
    assert product.json("read", slip, "--json")["files"][0]["proof"]["verdict"] == "contradicted"


def test_the_draft_offers_the_sides_that_it_found(product):
    file = product.trades("2025-01-13,Ab 12,5,10,,", header="Date,X,Buy Qty,Buy Price,Sell Qty,Y")
    columns = product.refusal("read", file, "--json")["draft_mapping"]["columns"]
    assert (columns["buy_quantity"], columns["sell_quantity"]) == ("Buy Qty", "Sell Qty")
    assert not {"quantity", "action"} & columns.keys()


def test_the_cash_shows_a_price_for_ten_thousand_units(read):
    statement = read(
        "約定日,ファンド名,取引,数量［口］,単価,経費,受渡金額/(ポイント利用)[円]",
        '2025/1/14,架空ファンド,買付,"20,000","25,000",0,"50,000(500)"',
        '2025/2/14,架空ファンド,再投資,40,"25,000",0,-',
        '2025/3/14,一口ファンド,買付,3,"12,000",0,"36,000"',
    )
    assert fills(statement) == [("buy", 20000, 2.5, 0), ("buy", 40, 2.5, 0), ("buy", 3, 12000, 0)]


FUNDS = (
    "約定日,銘柄コード,銘柄名,取引,数量,単価",
    '2025/1/14,,架空インデックス,買付,"20,000","25,000"',
    '2025/1/15,1306,架空インデックス上場,買付,10,"2,800"',
)


@pytest.mark.parametrize(("reply", "price"), [("1", 2.5), ("2", 25000)])
def test_with_no_cash_the_unit_is_asked_for_and_spares_what_is_listed(read, answer, reply, price):
    saved = read(*FUNDS, mapping=answer(FUNDS, reply)).mapping
    again = read(*FUNDS, saved_mappings=(saved,))
    assert fills(again) == [("buy", 20000, price, 0), ("buy", 10, 2800, 0)]


def test_a_draft_accepted_unchanged_does_not_settle_the_unit(product, tmp_path):
    file = product.trades(*FUNDS[1:], header=FUNDS[0])
    draft = product.refusal("read", file, "--json")["draft_mapping"]
    (tmp_path / "draft.json").write_text(json.dumps(draft))
    again = product.refusal("read", file, "--json", "--mapping", tmp_path / "draft.json")
    assert again["draft_mapping"]["price_per"] is None


XTB = (
    "Type,Ticker,Instrument,Time,Amount,ID,Comment",
    "Stock purchase,FIRW.UK,Fir World,2025-01-16 12:00:00,-90,2,OPEN BUY 2 @ 50.00",
    "Stock purchase,ALDR.US,Alder Mills,2025-01-15 16:00:00,-112.5,1,OPEN BUY 10 @ 12.50",
)


def test_xtb_books_london_in_the_accounts_currency_which_is_asked_for_if_unseen(read, answer):
    def prices(statement):
        return [(trade["price"], trade["currency"]) for trade in trades_of(statement)]

    expected = [(12.5, "USD"), (45, "EUR")]
    assert prices(read(*XTB, mapping=answer(XTB, "", "eur"))) == expected
    assert prices(read("Currency,EUR", *XTB)) == expected


def test_a_price_that_only_the_rate_explains_is_not_in_the_currency_of_the_cash(read):
    statement = read(
        "Date,Side,ISIN,Units,Price,Currency,Amount (DKK),Exchange rate",
        "2025-01-14,Buy,DK00000ELM01,10,20,DKK,-200,",
        "2025-01-15,Buy,US01234Q1051,10,10,USD,-700,7",
        "2025-01-16,Buy,SE00000ALM25,100,10,,-650,0.65",
    )
    assert [(t["price"], t["currency"]) for t in trades_of(statement)] == [
        (20, "DKK"),
        (10, "USD"),
        (6.5, "DKK"),
    ]


@pytest.mark.parametrize(
    ("holdings", "results"),
    [
        ([], {"QZAA": 200}),
        (["", "Symbol,Description,Qty,Trade Price,Mark", "QZAA,Q,100,48,48"], {}),
    ],
    ids=["nothing is held", "older shares are held"],
)
def test_a_sale_that_opens_or_closes_is_a_short_unless_older_shares_show(read, holdings, results):
    statement = read(
        ",Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Exp,Strike,Type,Price,Net Price",
        ",2/18/25 10:30:00,STOCK,BUY,+100,AUTO,QZAA,,,STOCK,48,48",
        ",2/18/25 10:00:00,STOCK,SELL,-100,AUTO,QZAA,,,STOCK,50,50",
        *holdings,
    )
    assert realized(statement) == results
