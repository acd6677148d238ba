"""What a symbol's suffix says: its currency, its benchmark, and its customs."""

import re
from dataclasses import dataclass

HUNDREDTHS = {"GBp": "GBP", "GBX": "GBP", "ZAc": "ZAR", "ILA": "ILS"}
_TICKER = re.compile(r"\^?[A-Z0-9][A-Z0-9&-]{0,19}(\.[A-Z]{1,3}|=[XF])?")
_ISIN = re.compile(r"[A-Z]{2}[A-Z0-9]{9}[0-9]")
_SECOND_CURRENCY = re.compile(r" \([A-Z]{3}\)$")


@dataclass(frozen=True)
class Exchange:
    unit: str  # what prices are usually quoted in
    benchmarks: tuple[str, ...]  # an index fund, which has dividends, then the bare index
    stock_dividends: bool = False  # an odd split ratio really is new shares here

    @property
    def currency(self) -> str:
        return HUNDREDTHS.get(self.unit, self.unit)


US = Exchange("USD", ("SPY",))
_TAIWAN = Exchange("TWD", ("0050.TW", "^TWII"), stock_dividends=True)
_EUROPE = ("EXSA.DE", "^STOXX", "^STOXX50E")
_EXCHANGES = {
    "TW TWO": _TAIWAN,
    "T": Exchange("JPY", ("1306.T", "^N225")),
    "HK": Exchange("HKD", ("2800.HK", "^HSI")),
    "L": Exchange("GBp", ("ISF.L", "^FTSE")),
    "DE F SG MU BE DU HM PA AS BR MI MC LS VI HE IR AT": Exchange("EUR", _EUROPE),
    "SW": Exchange("CHF", _EUROPE),
    "ST": Exchange("SEK", _EUROPE),
    "CO": Exchange("DKK", _EUROPE),
    "OL": Exchange("NOK", _EUROPE),
    "WA": Exchange("PLN", _EUROPE),
    "TO V NE CN": Exchange("CAD", ("XIC.TO", "^GSPTSE")),
    "NS BO": Exchange("INR", ("NIFTYBEES.NS", "^NSEI")),
    "AX": Exchange("AUD", ("STW.AX", "^AXJO")),
    "KS KQ": Exchange("KRW", ("069500.KS", "^KS11")),
    "SS SZ": Exchange("CNY", ("510300.SS", "000001.SS"), stock_dividends=True),
    "SI": Exchange("SGD", ("ES3.SI", "^STI")),
    "SA": Exchange("BRL", ("BOVA11.SA",)),
    "JO": Exchange("ZAc", ("STX40.JO",)),
    "TA": Exchange("ILA", ("^TA125.TA",)),
}
SECTOR_FUNDS = {
    "technology": "XLK",
    "semiconductors": "XLK",
    "communication": "XLC",
    "consumer_discretionary": "XLY",
    "consumer_staples": "XLP",
    "energy": "XLE",
    "financials": "XLF",
    "healthcare": "XLV",
    "industrials": "XLI",
    "materials": "XLB",
    "real_estate": "XLRE",
    "utilities": "XLU",
}
_SECTOR_FUNDS_AT = {
    US: SECTOR_FUNDS,
    _TAIWAN: {"technology": "0053.TW", "semiconductors": "00891.TW", "financials": "0055.TW"},
}
_BY_SUFFIX = {suffix: e for suffixes, e in _EXCHANGES.items() for suffix in suffixes.split()}
_BY_INDEX = {name: e for e in reversed(_EXCHANGES.values()) for name in e.benchmarks}
_BY_INDEX |= {"^GDAXI": _BY_SUFFIX["DE"], "^FCHI": _BY_SUFFIX["PA"], "^BSESN": _BY_SUFFIX["BO"]}
_BY_CURRENCY = {e.currency: e for e in _EXCHANGES.values()}


def exchange_of(listing: str, currency: str = "USD") -> Exchange:
    """The currency decides only where the symbol cannot, as for an ISIN or a fund's name."""
    stem, _, suffix = listing.rpartition(".")
    if stem and suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if listing in _BY_INDEX:
        return _BY_INDEX[listing]
    if is_ticker(listing) and not stem and not listing[0].isdigit():
        return US
    return _BY_CURRENCY.get(currency, US)


def sector_fund(sector: str, exchange: Exchange) -> str | None:
    return _SECTOR_FUNDS_AT.get(exchange, {}).get(sector)


def is_isin(symbol: str) -> bool:
    return bool(_ISIN.fullmatch(symbol))


def is_ticker(symbol: str) -> bool:
    return bool(_TICKER.fullmatch(symbol)) and not is_isin(symbol)


def bare(symbol: str) -> str:
    """Without the currency that the book adds to a symbol traded in two."""
    return _SECOND_CURRENCY.sub("", symbol)


def spellings(symbol: str) -> list[str]:
    """Digits do not tell Taiwan's two exchanges apart, and companies move between them."""
    if symbol.endswith(".TW"):
        return [symbol, f"{symbol}O"]
    return [symbol, symbol[:-1]] if symbol.endswith(".TWO") else [symbol]
