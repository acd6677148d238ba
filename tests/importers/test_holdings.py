from datetime import date

import pytest

from fomo_kernel.importers.holdings.read import read_snapshot
from fomo_kernel.importers.statements.read import read_statement
from fomo_kernel.importers.statements.sheet import ReadOptions
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words
from support.product import FIXTURES

TODAY, STATED = date(2025, 3, 31), date(2025, 3, 3)
EXPECTED = {  # the day; symbol, shares, average cost and currency; cash
    "with_title.csv": (STATED, [("QZAA", 1200, 20, "USD"), ("QZBB", 10, None, "USD")], [750.25]),
    "two_accounts.csv": (STATED, [("QZAA", 40, 17.5, "USD")], [300]),
    "sections.csv": (STATED, [("QZAA", -10, 30, "USD")], []),
    "taiwan.csv": (TODAY, [("0050.TW", 2000, 150, "TWD"), ("2330.TW", 100, 900, "TWD")], []),
    "pence.csv": (TODAY, [("QZL.L", 1000, 2, "GBP")], []),
    "by_isin.csv": (TODAY, [("US00000QZF18", 4, None, "USD")], [40.5]),
    "transcribed.json": (
        STATED,
        [("QZAA", 1.5, 10.1, "USD"), ("2330.TW", 100, None, "TWD")],
        [500],
    ),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_holdings_files(name):
    (snapshot,) = read_snapshot(FIXTURES / "snapshots" / name, TODAY).events
    held = [
        (h.symbol, h.shares, h.average_cost and float(h.average_cost), h.currency)
        for h in snapshot.holdings
    ]
    assert (snapshot.day, held, [money.amount for money in snapshot.cash]) == EXPECTED[name]


def test_what_is_left_out_is_named():
    (note,) = read_snapshot(FIXTURES / "snapshots" / "with_title.csv", TODAY).notes
    assert "QZAA 06/20/2025 30.00 C" in Words().tell(note)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Symbol,Action,Quantity,Price\nQZAA,BUY,1,2", "lists_trades"),
        ("Symbol,Colour\nQZAA,red", "no_columns"),
        ("Symbol,Shares\nQZAA,0", "no_holdings"),
        ("Symbol,Shares\nQZAA,ten", "bad_number"),
        ("Symbol,Shares,Avg Cost\nQZAA,10,1O", "bad_number"),
        ("Symbol,Shares,Avg Cost\nQZAA,,10", "no_shares"),
        ("Symbol,Shares,Cost\nQZAA,10,500", "unclear_cost"),
        (
            '{"as_of": "2025-04-01", "positions": [{"ticker": "A", "shares": 1}]}',
            "later_than_review",
        ),
        ('{"as_of": "3/4", "positions": [{"ticker": "A", "shares": 1}]}', "invalid_document"),
    ],
)
def test_refusals(tmp_path, text, code):
    (tmp_path / "held").write_text(text)
    with pytest.raises(Refusal) as refused:
        read_snapshot(tmp_path / "held", TODAY)
    assert refused.value.code == code
    assert all("held" in Words(name).tell(refused.value.message) for name in ("en", "zh-TW"))


@pytest.mark.parametrize(
    ("cell", "symbol"),
    [
        ("Quill Inc (QZAA)", "QZAA"),
        ("qzaa", "QZAA"),
        ("Quill Fund (US0378331005)", "US0378331005"),
        ("Quill Fund US0378331006", "Quill Fund US0378331006"),  # a wrong check digit
    ],
)
def test_a_holding_is_named_as_its_trades_are(tmp_path, cell, symbol):
    (tmp_path / "held").write_text(f"Security,Shares,Currency\n{cell},10,USD")
    (tmp_path / "traded").write_text(
        f"Date,Action,Security,Quantity,Price,Currency\n2025-01-06,Buy,{cell},10,5,USD"
    )
    (snapshot,) = read_snapshot(tmp_path / "held", TODAY).events
    (trade,) = read_statement(tmp_path / "traded", ReadOptions(TODAY)).events
    assert (snapshot.holdings[0].symbol, trade.symbol) == (symbol, symbol)


def test_a_code_that_may_have_lost_its_zeros_is_pointed_out(tmp_path):
    (tmp_path / "held").write_text("Symbol,Shares,Currency\n6208,1000,TWD")
    (note,) = read_snapshot(tmp_path / "held", TODAY).notes
    assert "the fund 006208" in Words().tell(note)


@pytest.mark.parametrize(
    ("table", "held"),
    [
        ("Symbol,Shares,Avg Cost\nQZA,5,10\nBTC,0.1,90000", {"QZA"}),
        ("Symbol,Shares\nQZA,5\nBTC,0.1", {"QZA"}),
        ("Symbol,Shares,Avg Cost,Type\nQZA,5,10,Stock\nSOL,3,200,Crypto", {"QZA"}),
        ("Symbol,Shares,Avg Cost,Type\nQZA,5,10,Fixed Income", {"QZA"}),
        ("Symbol,Name,Shares,Avg Cost,Type\nQZA,Qz Bitcoin ETF,5,10,Crypto", {"QZA"}),
        ("Symbol,Shares,Avg Cost\nQZA,5,10\nBTC,20,90000", {"QZA", "BTC"}),
        ("Symbol,Shares,Avg Cost\nQZA,5,10\nBTC,20,45", {"QZA", "BTC"}),
    ],
)
def test_a_listed_coin_does_not_become_a_stock_of_its_name(product, table, held):
    header = "Symbol,Action,Quantity,Price,TradeDate,Kind"
    trades = product.trades("BTC-USD,BUY,0.1,100000,2025-01-06,crypto", header=header)
    flags = "--snapshot", product.write("held.csv", table), "--as-of", "2025-01-31"
    product.text("review", trades, *flags, "--rule", "skip")
    shown = product.text("positions", "--as-of", "2025-01-31").split()
    assert "BTC-USD" in shown and {"QZA", "BTC", "SOL"} & set(shown) == held
