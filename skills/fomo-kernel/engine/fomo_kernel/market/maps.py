"""The user's own word on what their holdings are: driver maps and instrument maps."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace

from fomo_kernel.files.documents import read_document, validate
from fomo_kernel.market.exchanges import SECTOR_FUNDS
from fomo_kernel.model.instrument import Instrument, InstrumentKind

_IDS = {name: name for name in (*SECTOR_FUNDS, "ai", "crypto", "electric_vehicles")} | {
    "basic_materials": "materials",
    "chips": "semiconductors",
    "communication_services": "communication",
    "consumer_cyclical": "consumer_discretionary",
    "consumer_defensive": "consumer_staples",
    "ev": "electric_vehicles",
    "financial": "financials",
    "financial_services": "financials",
    "health": "healthcare",
    "health_care": "healthcare",
    "information_technology": "technology",
    "semiconductor": "semiconductors",
    "semis": "semiconductors",
    "tech": "technology",
    "半導體": "semiconductors",
    "科技": "technology",
    "金融": "financials",
}


def known_id(label: str) -> str | None:
    """The built-in sector or theme that a label spells, so that the two count as one bet."""
    return _IDS.get(re.sub(r"[\s-]+", "_", label.strip().lower()))


class Maps:
    """Later files win, and a driver map wins over an instrument map's sector."""

    def __init__(self, driver_maps: Sequence[Path], instrument_maps: Sequence[Path]) -> None:
        self._changes: dict[str, dict[str, Any]] = {}
        for symbol, entry in _entries(instrument_maps, "instrument-map"):
            changes = self._changes.setdefault(symbol, {})
            changes["kind"] = InstrumentKind(entry["kind"])
            changes |= {key: _label(entry[key]) for key in ("sector", "theme") if key in entry}
        for symbol, (sector, *theme) in _entries(driver_maps, "driver-map"):
            changes = self._changes.setdefault(symbol, {})
            changes["sector"] = _label(sector)
            if theme:
                rides_ai = "ai" if theme[0] else ""
                changes["theme"] = _label(theme[0]) if isinstance(theme[0], str) else rides_ai

    def over(self, base: Instrument, symbol: str) -> Instrument:
        """An entry may spell 2330.TW as 2330, and BRK-B as BRK.B."""
        name = symbol.upper()
        for spelling in (name, name.replace("-", "."), name.rpartition(".")[0]):
            if spelling in self._changes and (spelling == name or not spelling.isalpha()):
                return replace(base, **self._changes[spelling])
        return base


def _label(text: str) -> str:
    return known_id(text) or text.strip()


def _entries(paths: Sequence[Path], schema: str) -> Iterator[tuple[str, Any]]:
    for path in paths:
        document = read_document(path)
        validate(document, schema, path.name)
        for symbol, entry in cast("dict[object, Any]", document).items():
            if not str(symbol).startswith("_"):
                yield str(symbol).strip().upper(), entry
