"""Japanese funds are priced for 10,000 units. The cash shows it, or else the layout has to say."""

import re
from collections.abc import Sequence
from decimal import Decimal

from fomo_kernel.importers.statements.layout import FILLS, Field
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.pricing import is_near, value_ratio
from fomo_kernel.importers.statements.sheet import Sheet

FUND_UNITS = 10_000
_LISTED = re.compile(r"\d[\dA-Z]{3}0?(\.\w+)?")  # a fund's own code has eight signs
_OF_FUNDS = re.compile("口数|[(（［\\[]口|万口|基準価額|ファンド|投信|投資信託|インデックス")
_LOAD = Decimal("0.02")  # beyond the usual tolerance: a fund may charge a buyer 4.4%


def price_by_the_unit(sheet: Sheet, entries: Sequence[ParsedRow], outcome: Outcome) -> None:
    """A row with no cash goes by the other rows of its fund."""
    stated = sheet.layout.price_per
    priced = [entry for entry in entries if entry.security.currency == "JPY" and entry.price]
    if stated and not priced and not sheet.layout.is_known:  # a mapping for another market
        priced = [entry for entry in entries if entry.price]
    sizes = (1, stated or FUND_UNITS, FUND_UNITS)
    shown = [(entry, _shown(entry, sizes)) for entry in priced]
    by_fund = {entry.security.symbol: units for entry, units in shown if units}
    places = (sheet.columns.get(field, ()) for field in (Field.QUANTITY, Field.PRICE, Field.NAME))
    titles = " ".join(sheet.section.header[at] for each in places for at in each)
    for entry, own in shown:
        units = own or by_fund.get(entry.security.symbol)
        if units and units not in (1, stated) and entry.meaning in FILLS:
            outcome.note("price_per", entry)
        if not units and not _LISTED.fullmatch(entry.security.written):
            units = stated
            is_open = not (stated or entry.cash or sheet.layout.is_known) and entry.meaning in FILLS
            if is_open and _OF_FUNDS.search(" ".join((titles, entry.security.name, *entry.words))):
                outcome.unit_unknown.append(entry.line)
        if units and entry.price:
            entry.price /= units


def _shown(entry: ParsedRow, sizes: Sequence[int]) -> int | None:
    """How many units the row's cash shows its price to be for."""
    ratio = value_ratio(entry)
    fits = (size for size in sizes if ratio and is_near(ratio * size, Decimal(1), _LOAD))
    return next(fits, None)
