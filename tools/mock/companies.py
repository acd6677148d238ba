"""The invented companies. Each symbol is a trade and an animal, too long to be a US ticker."""

from collections.abc import Mapping
from typing import NamedTuple

Path = Mapping[str, float]  # ISO day -> the level that a random walk is tied to on that day
END = "2025-12-31"


class Company(NamedTuple):
    symbol: str
    sector: str
    first_price: float
    beta: float
    volatility: float  # its own, daily
    path: Path  # closing prices
    ai: bool = False
    dividend_yield: float = 0.0
    split: tuple[str, int] | None = None


def _ai(symbol: str, sector: str, first: float, path: Path) -> Company:
    return Company(symbol, sector, first, 1.6, 0.014, path, ai=True)


def _steady(symbol: str, sector: str, first: float, last: float) -> Company:
    return Company(symbol, sector, first, 0.7, 0.009, {END: last}, dividend_yield=0.028)


def _lively(symbol: str, sector: str, first: float, last: float) -> Company:
    return Company(symbol, sector, first, 1.15, 0.018, {END: last})


def _fading(symbol: str, sector: str, first: float, last: float) -> Company:
    middle = {"2024-09-03": first * 0.97, "2025-04-01": (first * last) ** 0.5}
    return Company(symbol, sector, first, 0.9, 0.012, middle | {END: last})


# A calm rise, a sharp fall in the spring of 2025, and a recovery.
INDEX: Path = {
    "2024-01-02": 400, "2024-06-28": 432, "2024-12-31": 462, "2025-02-21": 474,
    "2025-03-21": 388, "2025-05-30": 452, "2025-09-30": 492, END: 508,
}  # fmt: skip

AI = (
    _ai("CHIPFOX", "semiconductors", 62, {"2024-07-01": 84, "2025-02-21": 118, END: 152}),
    _ai("GPUYAK", "semiconductors", 95, {"2024-07-01": 112, "2024-12-02": 134, END: 236}),
    _ai("WAFERBEE", "semiconductors", 41, {"2024-07-01": 47, END: 66}),
    _ai("MEMORYEEL", "semiconductors", 58, {"2024-07-01": 69, END: 91}),
    _ai("CLOUDELK", "technology", 148, {"2024-07-01": 171, END: 232}),
    _ai("SERVERAPE", "technology", 33, {"2024-07-01": 39, "2025-06-02": 44, END: 71}),
    _ai("GRIDMOOSE", "utilities", 54, {"2024-07-01": 63, END: 88}),
    _ai("BOTOWL", "technology", 52, {
        "2024-09-09": 78, "2024-11-18": 86, "2025-01-13": 69, "2025-02-24": 61, "2025-03-18": 47,
        "2025-06-09": 43, "2025-08-11": 36, "2025-10-20": 30, END: 24,
    }),
)  # fmt: skip
STEADY = (
    _steady("OILOTTER", "energy", 88, 107),
    _steady("BANKBISON", "financials", 46, 60),
    _steady("SOAPSEAL", "consumer_staples", 121, 140),
    _steady("PILLPANDA", "healthcare", 97, 119),
    _steady("RAILRHINO", "industrials", 164, 205),
    _steady("STEELSTAG", "materials", 37, 44),
    _steady("WATTWREN", "utilities", 58, 69),
    _steady("PHONEFINCH", "communication", 29, 35),
    _steady("RENTRAVEN", "real_estate", 72, 83),
    _steady("SHOPSHEEP", "consumer_discretionary", 54, 69)._replace(split=("2025-06-16", 2)),
)
LIVELY = (
    _lively("GAMEGECKO", "communication", 44, 66),
    _lively("PAYPUFFIN", "financials", 71, 98),
    _lively("GENEGOAT", "healthcare", 38, 52),
    _lively("JETJACKAL", "industrials", 112, 163),
    _lively("MINEMOLE", "materials", 27, 35),
    _lively("SOLARSLOTH", "energy", 49, 55),
    _lively("SHOESHARK", "consumer_discretionary", 83, 104),
    _lively("SNACKSNAIL", "consumer_staples", 35, 47),
)
FADING = (
    _fading("MALLMOTH", "consumer_discretionary", 64, 27),
    _fading("CABLECRAB", "communication", 48, 25),
    _fading("PAPERPIKE", "materials", 76, 44),
    _fading("LOANLEMUR", "financials", 39, 21),
)
COMPANIES = (*AI, *STEADY, *LIVELY, *FADING)


def symbols(*groups: tuple[Company, ...]) -> list[str]:
    return [company.symbol for group in groups for company in group]
