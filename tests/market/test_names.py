"""Holdings that a statement gives only by ISIN or by name."""

import tomllib

import pytest

from fomo_kernel.market.instruments.identify import built_in, ticker_of, usual_instrument
from fomo_kernel.market.instruments.profiles import named_fund
from support.prices import flat, price_text
from support.product import SKILL

HEADER = "Date,Name,ISIN,Action,Quantity,Price,Currency"


@pytest.mark.parametrize(
    "name",
    [
        "Vanguard FTSE Developed World UCITS ETF",
        "S&P 500 EUR (Dist)",
        "Vanguard FTSE Global All Cap Index Fund Accumulation",
        "Vanguard LifeStrategy 80% Equity Fund - Accumulation",
        "iShares Core MSCI World UCITS ETF USD (Acc)",
        "ISHARES CORE S&P 500",
        "ISHSIV-MSCI WLD.SRI U.EOA",
        "IS C.MSCI EMIMI U.ETF DLA",
        "X(IE)-MSCI WORLD 1C",
        "Vanguard U.S. Equity Index Fund GBP Acc",
        "Vanguard FTSE Developed World ex-U.K. Equity Index Fund",
        "LYX.MSCI WORLD U.ETF D",
        "MUL-LYX.S+P500UC.ETF DEO",
        "VANGUARD FTSE ALL-WLD UCITS ETF",
        "Xtrackers MSCI Emerging Markets UCITS ETF 1C",
        "HSBC FTSE All-World Index Class C",
        "Fidelity Index World Fund P Accumulation",
        "Vanguard Total Stock Market Index Fund Admiral Shares",
        "ISHARES $ TREASURY BD 20+YR UCITS ETF",
        "Xtrackers II EUR Corporate Bond UCITS ETF 1C",
        "Vanguard Global Bond Index Fund GBP Hedged Acc",
        "ｅＭＡＸＩＳ　Ｓｌｉｍ　全世界株式（オール・カントリー）",
        "eMAXIS Slim 米国株式(S&P500)",
        "楽天・全米株式インデックス・ファンド",
        "FID 500 INDEX FUND",
        "FID FDM IDX 2050 IPR FUND",
        "Fidelity Freedom 2005 Fund",
        "C Fund",
        "VANG TOT STK MKT IP FUND",
        "SS TRGT RET 2060 III FUND",
    ],
)
def test_an_index_fund_is_known_by_its_name(name):
    assert named_fund(name).exempt


@pytest.mark.parametrize(
    "name",
    [
        "Xtrackers MSCI World Information Technology UCITS ETF 1C",
        "iShares Global Clean Energy UCITS ETF",
        "Amundi MSCI USA Daily (2x) Leveraged UCITS ETF",
        "Xtrackers S&P 500 Inverse Daily Swap UCITS ETF",
        "ProShares Short S&P 500 ETF",
        "Fundsmith Equity Fund",
        "Treasury Wine Estates Ltd",
        "ProShares Short 20+ Year Treasury ETF",
        "Direxion Daily 20+ Year Treasury Bull 3X ETF",
        "MSCI Inc",
        "XTR.S+P500 INV.D.SWAP 1C",
        "X(IE)-MSCI USA C.D. 1D",
        "XTR.MSCI WLD M 1C",
        "Enhanced S&P 500 Index ETF",
        "X(IE)-MSCI WLD HEALTH C.1C",
        "ISHSII-GL.CL.ENERGY DLDIS",
        "S&P Global Inc",
        "Invesco Ltd",
        "FID EXTD MKT IDX FUND",
        "BD STOCK FUND",
        "US BTC ETF",
        "Climate Path 2050 ETF",
        "Daily Target 2030 Bull 3X ETF",
        "Municipal 2030 Target Term Fund",
        "Global X Uranium ETF",
        "eMAXIS Neo 自動運転",
        "",
    ],
)
def test_anything_narrower_is_not(name):
    assert named_fund(name) is None


def test_every_isin_has_a_right_check_digit_and_a_known_ticker():
    table = tomllib.loads((SKILL / "engine/fomo_kernel/market/instruments/isins.toml").read_text())
    for isin, ticker in table.items():
        digits = "".join(str(int(letter, 36)) for letter in isin)[::-1]
        doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(digits))
        assert sum(sum(divmod(number, 10)) for number in doubled) % 10 == 0, isin
        assert built_in(ticker), ticker


def recap(product, row, *flags):
    statement = product.trades(f"2024-02-01,{row},Buy,100,100,USD", header=HEADER)
    return product.json("recap", statement, "--as-of", "2024-12-31", "--json", *flags)


@pytest.mark.parametrize(
    ("row", "focus"),
    [
        ("ISHARES MSCI WOR A,IE00B4L5Y983", None),
        ("Vanguard FTSE Developed World UCITS ETF,IE00QZ000018", None),
        ("Quartz Robotics,IE00QZ000018", "sizing"),
    ],
)
def test_one_index_fund_is_no_concentration_offline(product, row, focus):
    result = recap(product, row)
    name, isin = row.split(",")
    assert result["focus"] == focus
    assert result["names"][isin][:18] == name[:18]


def test_a_price_file_needs_no_isins(product):
    prices = product.write("prices.csv", price_text({"AAPL": flat(100) | {"2024-12-31": 110}}))
    result = recap(product, "APPLE INC,US0378331005", "--prices", prices)
    assert (list(result["positions"]), result["unrealized"]) == (["AAPL"], {"USD": 1000})


def test_members_of_large_indexes_are_known_from_the_package():
    assert ticker_of("DE000SYM9999") == "SY1.DE"  # Symrise, whose receipts have another ISIN
    assert ticker_of("US87155N1090") is None
    assert built_in("UVV").sector == "consumer_staples"
    assert ticker_of("GB00BP6MXD84") == "SHEL.L"  # our own table comes first


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("HDFC Nifty 50 Index Fund - Direct Plan - Growth", "regional_etf"),
        ("Kotak Nifty Next 50 Index Growth Regular Plan", "regional_etf"),
        ("Tata S&P BSE Sensex Index Direct Growth", "regional_etf"),
        ("TARGET DATE 2050", "broad_market_etf"),
        ("Fidelity Freedom Index 2045 Fund", "broad_market_etf"),
        ("INTL EQUITY INDEX", "broad_market_etf"),
        ("RUSSELL 3000 INDEX POOL CL F", "broad_market_etf"),
        ("QUARTZ STABLE VALUE", "bond_etf"),
        ("Quartz Flexi Cap Growth Direct Plan", "fund"),
        ("UTI Nifty Bank Index Growth Direct Plan", "fund"),
        ("Kotak Nifty 200 Momentum 30 Index Direct Growth", "fund"),
        ("Quartz Nifty 50 2x Leveraged ETF", "fund"),
        ("iShares S&P 500 Growth ETF", "fund"),
        ("INTERNATIONAL TECHNOLOGY INDEX", "fund"),
        ("Quartz Infrastructure ELTIF", "fund"),
        ("Private Equity", "fund"),
        ("American Vanguard Corp", "unknown"),
        ("Index Quartz Malls", "unknown"),
        ("Quartz Fund Management PLC", "unknown"),
        ("Quartz Direct", "unknown"),
        ("Target Corp", "unknown"),
        ("Tata Motors", "unknown"),
        ("Invesco Ltd", "unknown"),
    ],
)
def test_a_fund_is_no_stock_and_only_a_broad_one_is_exempt(name, kind):
    assert usual_instrument(name, None, None).kind == kind
