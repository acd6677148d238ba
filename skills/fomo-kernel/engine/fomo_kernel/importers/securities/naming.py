"""What a row of trades or holdings is about: its symbol, its currency, and if it is a stock."""

import re
from functools import cache

from msgspec import Struct

from fomo_kernel.importers.securities import assets, contracts, taiwan
from fomo_kernel.importers.securities.symbols import (
    ISIN,
    american_isin,
    find_isin,
    home_currency,
    is_bare,
    is_ticker,
    isin_currency,
    market_currency,
    yahoo_symbol,
)
from fomo_kernel.model.contracts import Contract
from fomo_kernel.model.currencies import CURRENCY_CODES, PENCE, whole_unit
from fomo_kernel.model.events import OtherAsset
from fomo_kernel.model.message import excerpt
from fomo_kernel.tables.numbers import parse_number

_CODE_THEN_NAME = re.compile(r"(\d{4,6}[A-Z]?) ?([^\x00-\x7f].*|(?<= )\D.*[^\x00-\x7f].*)")
_NAME_THEN_CODE = re.compile(r"(.+?) ?[(（]([A-Z]{1,5}|\d{4,6}[A-Z]?)[)）]")
_ASIAN_NAME_THEN_CODE = (  # slow to compile, and seldom needed
    r"([\u3040-\u9fff].*?)[ /]+((?!20\d\d$)\d{4,6}[A-Z]?|[A-Z]{1,5}(?= / ))(?: / [A-Za-z ]+)?"
)
_HONG_KONG_CODE_THEN_NAME = re.compile(r"(0\d{4})(?: -)? ([A-Za-z].*)")
_TICKER_THEN_NAME = re.compile(r"([A-Z][A-Z\d.]{0,7}) (?:\((.+)\)|[-–] (.+))")
_BRAZILIAN = re.compile(r"[A-Z]{4}\d\d? ")
_ROW_REFERENCE = re.compile(r" [A-Z]{2}-\d{5,}$")
_NOT_TICKERS = {
    "ACC", "DIST", "INC", "DE", "ADR", "THE", "A", "B", "C", "US", "UK", "ETF", "REIT", "NEW",
    "USD", "EUR", "GBP", "CHF", "SEK", "NOK", "DKK", "JPY", "CAD", "AUD", "HKD",
}  # fmt: skip
_LONGEST_NAME = 80


class Security(Struct, frozen=True, gc=False, cache_hash=True):
    symbol: str  # Yahoo's spelling, else the ISIN or the name; "" if the row is about none
    written: str  # the ticker as the row has it
    isin: str
    name: str
    currency: str
    in_pence: bool
    asset: OtherAsset | None  # None for a stock or a fund
    is_cash: bool = False  # a money-market fund
    delivered: bool = False  # by an option
    or_else: str = ""  # another code that this may be, if a spreadsheet dropped its zeros
    may_be_coin: bool = False  # some coins share their code with a stock
    contract: Contract | None = None  # once its terms are known; `symbol` is then its own
    is_coin: bool = False  # a coin that is known by name

    @property
    def is_named(self) -> bool:
        """No stock, and yet reviewed."""
        return self.is_coin or self.contract is not None


class Naming(Struct, frozen=True, gc=False):
    """The cells that say what a row is about."""

    symbol: str = ""
    isin: str = ""
    name: str = ""
    description: str = ""
    market: str = ""
    asset: str = ""
    strike: str = ""
    currency: str = ""


def identify(labels: Naming, usual_currency: str, listed_there: bool = True) -> Security:
    """Unless `listed_there`, a market in another currency is only where the order was sent."""
    ticker, name = _ticker_and_name(labels.symbol, " ".join(labels.name.split()))
    isin, name = _isin_and_name(labels.isin, ticker, name)
    currency = labels.currency or home_currency(ticker, labels.market) or usual_currency
    if assets.is_option_code(ticker.upper()) and not labels.strike:  # the rest is about stocks
        unit, in_pence = whole_unit(currency), currency == PENCE
        return Security(ticker, ticker, isin, name, unit, in_pence, OtherAsset.OPTION)
    market = labels.market
    if not listed_there and market_currency(market) not in ("", whole_unit(currency)):
        market = ""
    padded = taiwan.with_lost_zeros(ticker) if currency == "TWD" else ""
    if padded and (settled := taiwan.settle_code(ticker, padded, isin or name)):
        ticker, padded = settled, ""
    symbol = yahoo_symbol(ticker or isin, market, currency, isin, name) if ticker or isin else ""
    if not symbol and name:
        listed = yahoo_symbol(name, market, currency)
        symbol = listed if not name.isascii() or _is_bare_ticker(name) else name
    if labels.isin and not isin and currency == "USD" and ticker not in ("", labels.isin):
        isin = american_isin(labels.isin)
    text = " ".join(f"{labels.description[:300]} {name}".upper().split())
    return Security(
        symbol=excerpt(symbol, _LONGEST_NAME),
        written=ticker,
        isin=isin,
        name=name,
        currency=whole_unit(currency),
        in_pence=currency == PENCE,
        asset=_asset(labels, ticker.upper(), text, currency)
        or assets.listed_asset(ticker.upper(), isin, name.upper(), currency),
        is_cash=assets.is_money_fund(ticker.upper(), text),
        delivered=assets.is_delivery(text),
        or_else=padded,
        may_be_coin=assets.is_coin(ticker.upper() or isin, text)
        and not (market_currency(market) or isin_currency(isin)),
    )


def _isin_and_name(cell: str, ticker: str, name: str) -> tuple[str, str]:
    """The ISIN may stand in any of the three. It is no part of the name."""
    name = name and _ROW_REFERENCE.sub("", name)
    stated = cell and ISIN.search(cell.upper())
    isin = stated[0] if stated else find_isin(f"{ticker.upper()} {name}")
    if isin:
        name = re.sub(rf"[ /(]*(ISIN:? *)?{isin}\)?", "", name)
    return isin, excerpt(name, _LONGEST_NAME)


def _is_bare_ticker(name: str) -> bool:
    in_one_case = name == name.upper() or (name.islower() and len(name) <= 5)
    return in_one_case and " " not in name and len(name) <= 9 and is_ticker(name)


def _ticker_and_name(symbol: str, name: str) -> tuple[str, str]:
    """One cell may hold both: `2330 台積電`, `Acme World ETF (ACME)`, `ACME/USD`."""
    symbol = symbol.removesuffix(".0")  # a spreadsheet took the code for a number
    text = (symbol or name)[:200]
    if is_bare(text):
        return symbol, name
    code, slash, quoted_in = text.partition("/")
    if slash and quoted_in in CURRENCY_CODES and not assets.other_asset(text, ""):
        return code, name if symbol else ""
    if both := _CODE_THEN_NAME.fullmatch(text):
        return both[1], both[2]
    if both := _HONG_KONG_CODE_THEN_NAME.fullmatch(text):
        return both[1], both[2]
    if not text.isascii() and (both := re.fullmatch(_ASIAN_NAME_THEN_CODE, text)):
        return both[2], both[1]
    if (both := _NAME_THEN_CODE.fullmatch(text)) and both[2] not in _NOT_TICKERS:
        return both[2], both[1]
    # In a name, "DWS - Top Dividende" starts with no ticker, but Brazil's "ABCD3 - " does.
    if (symbol or _BRAZILIAN.match(text)) and (both := _TICKER_THEN_NAME.fullmatch(text)):
        return both[1], both[2] or both[3]
    return symbol, name


@cache
def _derivatives_market(market: str) -> OtherAsset | None:
    """A column of markets may name the segment. An exchange with such a name lists stocks too."""
    asset = assets.asset_class(market)
    is_exchange = re.search("exchange|börse|bolsa|取引所|交易所", market, re.IGNORECASE)
    return asset if asset in (OtherAsset.OPTION, OtherAsset.FUTURE) and not is_exchange else None


def _asset(labels: Naming, ticker: str, text: str, currency: str) -> OtherAsset | None:
    if labels.strike and assets.asset_class(labels.asset) is OtherAsset.OTHER:
        return OtherAsset.OTHER  # a warrant has a strike too
    if labels.strike and parse_number(labels.strike) != 0 and labels.strike.strip("0.,"):
        return OtherAsset.OPTION
    shaped = assets.other_asset(ticker, text)
    code = ticker or text
    # Elsewhere a short one may be a stock, as SIX2 is in Germany.
    if not shaped and (currency == "USD" or code[4:]) and contracts.is_future(code):
        shaped = OtherAsset.FUTURE
    stated = assets.asset_class(labels.asset) or _derivatives_market(labels.market)
    return shaped if stated is None or shaped is OtherAsset.OPTION else stated
