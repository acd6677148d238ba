import json

import pytest

from fomo_kernel.market.instruments.identify import built_in, large_unknowns, usual_instrument
from fomo_kernel.market.instruments.maps import SECTOR_FUNDS, read_maps
from fomo_kernel.market.instruments.profiles import fund_profile, stock_profile
from fomo_kernel.model.instrument import Instrument, InstrumentKind, layered
from fomo_kernel.render.words import Words, languages
from support.prices import fill, flat, priced

DAY = "2024-02-01"


@pytest.mark.parametrize(
    "symbol",
    ["VOO", "VTSAX", "0050.TW", "00679B.TWO", "VWCE.DE", "VWRP.L", "XEQT.TO", "GLD", "EWT"],
)
def test_broad_regional_bond_and_commodity_funds_are_exempt(symbol):
    assert built_in(symbol).exempt


@pytest.mark.parametrize("symbol", ["XLK", "ARKK", "TQQQ", "00631L.TW", "IBIT", "JEPI", "BRK-B"])
def test_other_funds_and_stocks_are_not(symbol):
    assert not built_in(symbol).exempt


def test_chip_makers_share_a_sector_across_markets():
    symbols = "NVDA", "2330.TW", "6488.TWO", "ASML.AS", "8035.T", "SOXX"
    assert {built_in(symbol).sector for symbol in symbols} == {"semiconductors"}
    assert built_in("NVDA").theme == "ai"
    assert built_in("QZ") is None


@pytest.mark.parametrize("language", languages())
def test_every_sector_has_a_name(language):
    assert set(SECTOR_FUNDS) <= set(Words(language).entry("drivers.names"))


@pytest.mark.parametrize(
    ("category", "name", "kind"),
    [
        ("Large Blend", "Acme 500 ETF", "broad_market_etf"),
        ("Mid-Cap Growth", "Acme Disruptive Innovation ETF", "fund"),
        ("Mid-Cap Growth", "Acme Russell Midcap Growth ETF", "broad_market_etf"),
        ("Ultrashort Bond", "Acme Ultra Short Income", "bond_etf"),
        ("Commodities Focused", "Acme Gold Trust", "commodity_etf"),
        ("Japan Stock", "Acme Japan", "regional_etf"),
        ("Technology", "Acme Software", "sector_etf"),
        ("Trading--Leveraged Equity", "Acme Bull", "leveraged_etf"),
        ("Large Blend", "Acme Daily 2x Long", "leveraged_etf"),
        ("", "", "fund"),
    ],
)
def test_yahoos_fund_categories(category, name, kind):
    assert fund_profile(category, name, "ETF").kind == kind


def test_yahoos_sectors():
    assert stock_profile({"sector": "Consumer Defensive"}).sector == "consumer_staples"
    chips = {"sector": "Technology", "industry": "Semiconductor Equipment & Materials"}
    assert stock_profile(chips).sector == "semiconductors"
    assert stock_profile({"trailingPegRatio": None}) == Instrument()


def test_maps_win_over_the_table_and_later_maps_over_earlier(tmp_path):
    def saved(name, document):
        (tmp_path / name).write_text(json.dumps(document))
        return tmp_path / name

    drivers = {"nvda": ["My bets", 0], "QZA": ["Semis", 1], "2330": ["foundry", "Taiwan"]}
    kinds = {"QZB": {"kind": "bond_etf"}, "VOO": {"kind": "fund"}}
    earlier = read_maps(saved("a.json", {"QZA": ["energy", 0]}), saved("c.json", kinds))
    portfolio = priced(
        tmp_path,
        [fill(symbol, 1, 100, DAY) for symbol in ("NVDA", "QZA", "QZB", "VOO", "2330.TW")],
        {"NVDA": flat(100), "XLK": flat(100)},
        labels=layered(earlier, read_maps(saved("b.json", drivers), None)),
    )
    assert portfolio.market.instruments == {
        "NVDA": Instrument(InstrumentKind.EQUITY, "My bets"),
        "QZA": Instrument(InstrumentKind.UNKNOWN, "semiconductors", "ai"),
        "QZB": Instrument(InstrumentKind.BOND_ETF),
        "VOO": Instrument(InstrumentKind.FUND),
        "2330.TW": Instrument(InstrumentKind.EQUITY, "foundry", "Taiwan"),
    }
    assert portfolio.market.sector_funds == {"NVDA": "XLK"}


@pytest.mark.parametrize(
    ("flag", "entry"),
    [
        ("--driver-map", "chips"),
        ("--driver-map", ["chips", 7]),
        ("--instrument-map", {"kind": "etf"}),
    ],
)
def test_a_malformed_map_is_refused_with_its_key(product, flag, entry):
    path = product.write("map.json", json.dumps({"QZBAD": entry}))
    refusal = product.refusal("prepare", product.trades("QZ,BUY,1,10,2024-01-02"), flag, path)
    assert "map.json" in refusal["error"] and "QZBAD" in refusal["error"]


def test_only_large_unknowns_are_listed(tmp_path):
    shares = {"QZBIG": 50, "AAPL": 20, "VOO": 20, "QZMID": 9, "QZTINY": 1}
    portfolio = priced(tmp_path, [fill(symbol, n, 100, DAY) for symbol, n in shares.items()])
    assert large_unknowns(portfolio.positions) == ("QZBIG", "QZMID")


def test_a_european_fund_is_known_without_its_market_unless_yahoo_knows_a_stock():
    stock = Instrument(InstrumentKind.EQUITY, "industrials")
    assert usual_instrument("VUSD", None, None).exempt
    assert usual_instrument("VUSD", stock, None) == stock
    assert not usual_instrument("CAC", None, None).exempt
