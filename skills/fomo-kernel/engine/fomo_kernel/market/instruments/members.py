"""The members of the large stock indexes, as the pytickersymbols package lists them."""

from functools import cache
from typing import Any

from fomo_kernel.market.instruments.maps import SECTOR_FUNDS, known_id
from fomo_kernel.model.exchanges import EXCHANGES, exchange_of, is_yahoo_ticker

_AMERICAN = ("DOW JONES", "NASDAQ 100", "S&P 100", "S&P 500", "S&P 600")

_Entry = dict[str, Any]


def member_ticker(isin: str) -> str | None:
    return _tickers_by_isin().get(isin)


def member_sector(ticker: str) -> str | None:
    """Only if the package says it without ambiguity."""
    for industries in _industries().get(ticker, ()):
        sectors = SECTOR_FUNDS.keys() & map(known_id, industries)
        if "semiconductors" in sectors:
            sectors.discard("technology")
        if len(sectors) == 1:
            return sectors.pop()
    return None


@cache
def _entries() -> list[tuple[str, _Entry]]:
    """With their tickers. A stock has one for each index that it is in."""
    from pytickersymbols import PyTickerSymbols

    package = PyTickerSymbols()
    return [
        (ticker, stock)
        for index in package.get_all_indices()
        for stock in package.get_stocks_by_index(index)
        if (ticker := _ticker(stock.get("symbol") or "", index in _AMERICAN))
    ]


@cache
def _industries() -> dict[str, list[list[str]]]:
    industries: dict[str, list[list[str]]] = {}
    for ticker, stock in _entries():
        industries.setdefault(ticker, []).append(stock.get("industries") or [])
    return industries


@cache
def _tickers_by_isin() -> dict[str, str]:
    tickers: dict[str, str] = {}
    for ticker, stock in _entries():
        isins = stock.get("isins") or []
        if len(isins) > 1:  # the others are of receipts, or from before a move abroad
            isins = [isin for isin in isins if isin[:2] == exchange_of(ticker).country]
        if len(isins) == 1:
            tickers.setdefault(isins[0], ticker)
    return tickers


def _ticker(symbol: str, is_american: bool) -> str | None:
    """Outside America, a symbol with no exchange would be taken for an American company's."""
    stem, _, suffix = symbol.rpartition(".")
    if is_american and stem and suffix in ("A", "B", "C"):
        symbol = f"{stem}-{suffix}"
    elif not is_american and not (stem and suffix in EXCHANGES):
        return None
    return symbol if is_yahoo_ticker(symbol) else None
