"""Currencies, under the names that statements give them."""

from functools import lru_cache

PENCE = "GBX"
CURRENCIES = frozenset(
    """USD EUR GBP GBX JPY TWD NTD HKD CNY CNH RMB CAD AUD NZD CHF SEK NOK DKK ISK PLN CZK HUF RON
    BGN INR SGD KRW THB MYR IDR PHP VND ILS ZAR BRL MXN CLP ARS AED SAR TRY RUB""".split()  # noqa: SIM905
)
_OTHER_NAMES = {
    "USD": "US US$ 美元 美金 米ドル USドル ドル",
    "EUR": "€ EURO 歐元 欧元",
    "GBP": "£ 英鎊",
    PENCE: "(P) (PENCE) PENCE",
    "JPY": "円 [円] (円) 〔円〕 日本円 日圓 日幣 日元",
    "TWD": "NTD NT$ 台幣 臺幣 新台幣 新臺幣",
    "HKD": "HK$ 港幣 港币 港元",
    "CNY": "CNH RMB 人民幣 人民币",
    "CAD": "CAN C$",
}
_CODES = {code: code for code in CURRENCIES} | {
    name: code for code, names in _OTHER_NAMES.items() for name in names.split()
}


@lru_cache(maxsize=1024)
def currency_named(text: str) -> str:
    """The ISO code, GBX for pence, or ""."""
    return PENCE if text == "GBp" else _CODES.get(text.upper(), "")


def whole_unit(currency: str) -> str:
    return "GBP" if currency == PENCE else currency
