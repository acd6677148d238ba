"""A broker's own code for a security gives way to the ticker that its other rows use."""

import re
from collections.abc import Sequence

from fomo_kernel.importers.securities.naming import Security
from fomo_kernel.importers.statements.rows.entries import ParsedRow

_FEWEST_WORDS = 3  # of a name that was cut short


def replace_own_codes(entries: Sequence[ParsedRow], pattern: str) -> None:
    """Only where one ticker in that currency has the name. Rows are changed in place."""
    named = {entry.security for entry in entries if entry.security.name and entry.security.written}
    coded = {security for security in named if re.fullmatch(pattern, security.written)}
    tickers = sorted((s for s in named - coded if not s.asset), key=lambda s: s.name)
    meant = {}
    for code in coded:
        alike = {s.symbol: s for s in tickers if _are_alike(s, code)}
        if len(alike) == 1:
            (meant[code],) = alike.values()
    for entry in entries if meant else ():
        entry.security = meant.get(entry.security, entry.security)


def _are_alike(one: Security, other: Security) -> bool:
    shorter, longer = sorted((one.name.split(), other.name.split()), key=len)
    is_cut = len(shorter) >= _FEWEST_WORDS and shorter == longer[: len(shorter)]
    return one.currency == other.currency and (is_cut or shorter == longer)
