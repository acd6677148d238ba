"""The one table of markets, by Yahoo's suffix, and what a symbol's spelling says."""

import re
from typing import NamedTuple

from fomo_kernel.model.currencies import whole_unit

_TAIWAN, _CHINA = "0050.TW ^TWII", "510300.SS 000001.SS"
_EUROPE, _CANADA = "EXSA.DE ^STOXX ^STOXX50E", "XIC.TO ^GSPTSE"
_INDIA, _KOREA = "NIFTYBEES.NS ^NSEI", "069500.KS ^KS11"
_ROWS = (
    ("", "USD", "US", "SPY", """US, USA, United States, NYSE, NASDAQ, NDQ, NSY, NMS, AMEX, ARCA,
        NYSE Arca, BATS, OTC, PINK, XNAS, XNYS, XASE, ARCX, 美股, 美國, 美国, 米国"""),
    ("TW", "TWD", "TW", _TAIWAN, "TW, TWSE, TPE, XTAI, Taiwan, 台股, 台灣, 臺灣, 上市"),
    ("TWO", "TWD", "", _TAIWAN, "TWO, TPEx, ROCO, 上櫃, 興櫃, 櫃買"),
    ("T", "JPY", "JP", "1306.T ^N225", "JP, Japan, TSEJ, TYO, JPX, XTKS, Tokyo, 東証, 日股"),
    ("HK", "HKD", "HK", "2800.HK ^HSI", "HK, HKEX, SEHK, HKG, XHKG, Hong Kong, 港股, 香港"),
    ("SS", "CNY", "CN", _CHINA, "CN, SH, SSE, SHA, XSHG, China, A股, 沪A, 上海, 沪深"),
    ("SZ", "CNY", "", _CHINA, "SZSE, SHE, XSHE, 深A, 深圳"),
    ("KS", "KRW", "KR", _KOREA, "KR, KRX, KOSPI, XKRX, Korea"),
    ("SI", "SGD", "SG", "ES3.SI ^STI", "SG, SGX, XSES, Singapore"),
    ("NS", "INR", "IN", _INDIA, "IN, NSE, XNSE, India"),
    ("BO", "INR", "", _INDIA, "BSE, XBOM"),
    ("AX", "AUD", "AU", "STW.AX ^AXJO", "AU, ASX, XASX, Australia"),
    ("NZ", "NZD", "NZ", "^NZ50", "NZX, XNZE"),
    ("TO", "CAD", "CA", _CANADA, "CA, CAN, Canada, TSX, TOR, XTSE, Toronto"),
    ("V", "CAD", "", _CANADA, "TSXV, VENTURE, XTSX"),
    ("L", "GBp", "GB", "ISF.L ^FTSE", """UK, GB, LN, LSE, LSEETF, LON, XLON, London,
        London Stock Exchange"""),
    ("DE", "EUR", "DE", _EUROPE, """Germany, XETRA, XET, XETR, ETR, IBIS, IBIS2, GETTEX, Tradegate,
        TDG, TGATE"""),
    ("F", "EUR", "", _EUROPE, "FRA, FWB, XFRA, Frankfurt"),
    ("AS", "EUR", "NL", _EUROPE, "NL, NV, AEB, EAM, AMS, XAMS, Amsterdam, Euronext Amsterdam"),
    ("PA", "EUR", "FR", _EUROPE, "FR, SBF, EPA, XPAR, Paris, Euronext Paris"),
    ("BR", "EUR", "BE", _EUROPE, """BE, EBR, XBRU, ENEXT.BE, Brussels, Euronext Brussels,
        Euronext Bruxelles"""),
    ("MI", "EUR", "IT", _EUROPE, """IT, MIL, BIT, BVME, BVME.ETF, XMIL, Milan, Milano,
        Borsa Italiana, MTA, EXM, ETFplus, Euronext Milan"""),
    ("MC", "EUR", "ES", _EUROPE, """ES, BM, BME, MAD, XMAD, XMCE, Madrid, Bolsa de Madrid,
        M. Continuo, Mercado Continuo, Continuo, SIBE"""),
    ("LS", "EUR", "PT", _EUROPE, "PT, BVL, ELI, XLIS, Lisbon, Euronext Lisbon, Euronext Lisboa"),
    ("VI", "EUR", "AT", _EUROPE, "AT, VSE, XWBO, Vienna"),
    ("IR", "EUR", "", _EUROPE, "IE, ISED, XDUB, Dublin"),
    ("HE", "EUR", "FI", _EUROPE, "FI, HEX, XHEL, Helsinki, Nasdaq Helsinki"),
    ("SW", "CHF", "CH", _EUROPE, """CH, ZU, SIX, SWX, EBS, XSWX, XVTX, Switzerland,
        SIX Swiss Exchange"""),
    ("ST", "SEK", "SE", _EUROPE, "SE, SFB, STO, XSTO, XOME, Stockholm, Nasdaq Stockholm"),
    ("OL", "NOK", "NO", _EUROPE, "NO, OSE, OSL, XOSL, Oslo, Oslo Børs"),
    ("CO", "DKK", "DK", _EUROPE, "DK, CPH, XCSE, Copenhagen, Nasdaq Copenhagen"),
    ("WA", "PLN", "PL", _EUROPE, "PL, WSE, GPW, XWAR, Warsaw"),
    ("SA", "BRL", "BR", "BOVA11.SA", "B3, BOVESPA, BVMF, Brazil"),
    ("MX", "MXN", "MX", "^MXX", "BMV, MEXI, XMEX"),
    ("JO", "ZAc", "ZA", "STX40.JO", "ZA, JSE, XJSE"),
    ("TA", "ILA", "IL", "^TA125.TA", "IL, TASE, XTAE"),
    ("NE", "CAD", "", _CANADA, "NEO, NEOE"),
    ("CN", "CAD", "", _CANADA, "CNSX, XCNQ"),
    ("KQ", "KRW", "", _KOREA, "KOSDAQ"),
    ("KL", "MYR", "MY", "^KLSE", "MY, KLSE, XKLS"),
    ("BK", "THB", "TH", "^SET.BK", "TH, SET, XBKK"),
    # Only Yahoo uses these. In a statement SG is Singapore, BE Belgium and AT Austria.
    *((suffix, "EUR", "", _EUROPE, "") for suffix in ("SG", "MU", "BE", "DU", "HM", "AT")),
)  # fmt: skip
_TICKER = re.compile(r"\^?[A-Z0-9][A-Z0-9&-]{0,19}(\.[A-Z]{1,3}|=[XF])?")
_ISIN = re.compile(r"[A-Z]{2}[A-Z0-9]{9}[0-9]")
DOLLAR_FUND_CODE = re.compile(r"DLR([-./ ]U(\.TO)?|\.TO)")  # Toronto's, in either currency
TREASURY_CODE = re.compile(
    r"(T|B|UST)( \d[\d. /]*)? (\d\d[A-Z]{3}\d\d|\d\d/\d\d/\d\d)( [\d.]+%)?"  # T 4 5/8 09/15/26
)
_SECOND_CURRENCY = re.compile(r" \([A-Z]{3}\)$")


class Exchange(NamedTuple):
    suffix: str
    unit: str  # what prices are usually quoted in
    country: str  # of the ISINs that are at home here
    benchmarks: tuple[str, ...]  # an index fund, which has dividends, then the bare index
    names: str  # what brokers call it, parted by commas

    @property
    def currency(self) -> str:
        return whole_unit(self.unit)

    @property
    def pays_stock_dividends(self) -> bool:
        """So commonly that an odd split ratio means new shares, and not a spin-off."""
        return self.unit in ("TWD", "CNY")


EXCHANGES = {
    suffix: Exchange(suffix, unit, country, tuple(benchmarks.split()), names)
    for suffix, unit, country, benchmarks, names in _ROWS
}
US = EXCHANGES[""]
_BY_CURRENCY = {exchange.currency: exchange for exchange in reversed(EXCHANGES.values())}
_BY_INDEX = {name: e for e in reversed(EXCHANGES.values()) for name in e.benchmarks}
_BY_INDEX |= {"^GDAXI": EXCHANGES["DE"], "^FCHI": EXCHANGES["PA"], "^BSESN": EXCHANGES["BO"]}


def exchange_of(listing: str, currency: str = "USD") -> Exchange:
    """The currency decides only where the symbol cannot, as for an ISIN or a fund's name."""
    stem, _, suffix = listing.rpartition(".")
    if stem and suffix and suffix in EXCHANGES:
        return EXCHANGES[suffix]
    if listing in _BY_INDEX:
        return _BY_INDEX[listing]
    if is_yahoo_ticker(listing) and not stem and not listing[0].isdigit():
        return US
    if currency in _BY_CURRENCY:
        return _BY_CURRENCY[currency]
    return Exchange(suffix if stem else "", currency, "", (), "")


def is_isin(symbol: str) -> bool:
    return bool(_ISIN.fullmatch(symbol))


def is_yahoo_ticker(symbol: str) -> bool:
    return bool(_TICKER.fullmatch(symbol)) and not is_isin(symbol)


def in_second_currency(symbol: str, currency: str) -> str:
    return f"{symbol} ({currency})"


def is_code(symbol: str) -> bool:
    """A CUSIP's third sign is a digit."""
    return symbol[2:3].isdigit()


def bare(symbol: str) -> str:
    """Without the currency that the book adds to a symbol traded in two."""
    return _SECOND_CURRENCY.sub("", symbol)


def spellings(symbol: str) -> list[str]:
    """Digits do not tell Taiwan's two exchanges apart, and companies move between them."""
    if symbol.endswith(".TW"):
        return [symbol, f"{symbol}O"]
    return [symbol, symbol[:-1]] if symbol.endswith(".TWO") else [symbol]
