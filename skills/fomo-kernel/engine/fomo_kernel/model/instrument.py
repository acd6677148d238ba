"""What a symbol is, and what drives it."""

from enum import StrEnum

from msgspec import Struct


class InstrumentKind(StrEnum):
    BROAD_MARKET_ETF = "broad_market_etf"
    REGIONAL_ETF = "regional_etf"
    BOND_ETF = "bond_etf"
    COMMODITY_ETF = "commodity_etf"
    SECTOR_ETF = "sector_etf"
    THEMATIC_ETF = "thematic_etf"
    LEVERAGED_ETF = "leveraged_etf"
    EQUITY = "equity"
    FUND = "fund"
    UNKNOWN = "unknown"


_EXEMPT = {
    InstrumentKind.BROAD_MARKET_ETF,
    InstrumentKind.REGIONAL_ETF,
    InstrumentKind.BOND_ETF,
    InstrumentKind.COMMODITY_ETF,
}


class Instrument(Struct, frozen=True, omit_defaults=True):
    """Sector and theme are ids under `drivers` in copy/, or a user's own labels; "" if unknown."""

    kind: InstrumentKind = InstrumentKind.UNKNOWN
    sector: str = ""
    theme: str = ""

    @property
    def exempt(self) -> bool:
        """Holding much of it is not concentration."""
        return self.kind in _EXEMPT
