"""Buys that a broker placed by itself, where the row does not say that a dividend paid for them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from fomo_kernel.importers.statements.layout import Field, Meaning
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.sheet import Sheet
from fomo_kernel.model.money import CENT, ZERO

_REINVESTED_WITHIN = 7  # days
_ROUNDING = 2 * CENT


def mark_reinvestments(sheet: Sheet, entries: Sequence[ParsedRow]) -> None:
    """Recurring buys have the same words, but are of whole dollars, or more than the dividends."""
    descriptions = sheet.texts(Field.DESCRIPTION)
    automatic = set(filter(re.compile(sheet.layout.automatic_buys).search, set(descriptions)))
    dividends: dict[str, list[ParsedRow]] = defaultdict(list)
    for entry in entries if automatic else ():
        if entry.meaning is Meaning.DIVIDEND:
            dividends[entry.security.symbol].append(entry)
    for entry in entries if dividends else ():
        if entry.meaning is Meaning.BUY and entry.cash and descriptions[entry.row] in automatic:
            recent = (
                dividend.cash or ZERO
                for dividend in dividends[entry.security.symbol]
                if 0 <= (entry.day - dividend.day).days <= _REINVESTED_WITHIN
            )
            left = sum(recent, ZERO) - abs(entry.cash)
            if left >= -_ROUNDING and (entry.cash % 1 or left <= _ROUNDING):
                entry.meaning = Meaning.REINVEST
