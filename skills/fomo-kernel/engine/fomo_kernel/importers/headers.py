"""What the names in a header suggest, before any value is looked at."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fomo_kernel.importers.layout import Field
from fomo_kernel.importers.spelling import header_key, is_unspaced, keys, short_header_key, tokens
from fomo_kernel.importers.vocabulary import columns as vocabulary

_RANKS = {
    field: {name: rank for rank, name in enumerate(keys(listing))}
    for field, listing in vocabulary.NAMES.items()
}
_KNOWN = {name for ranks in _RANKS.values() for name in ranks}
_ANOTHER_THING = frozenset(keys(vocabulary.ANOTHER_THING))
_FEE_STEMS = keys(vocabulary.FEE_STEMS)
_FEE_NAMES = keys(vocabulary.FEE_NAMES)
_NOT_FEES = keys(vocabulary.NOT_FEES)
_ALL_FEES = keys(vocabulary.ALL_FEES)
_CURRENCY_STEMS = tuple(keys(vocabulary.CURRENCY_STEMS))


@lru_cache(maxsize=4096)
def is_column_name(name: str) -> bool:
    return bool(_known_as(name))


def _known_as(name: str) -> str:
    """The whole name, or else without its brackets, or else the first of `単価/返済単価`."""
    first = short_header_key(re.split("/(?![^(（]*[)）])", name)[0]) if is_unspaced(name) else ""
    return next(filter(_KNOWN.__contains__, (header_key(name), short_header_key(name), first)), "")


def named_like(field: Field, header: Sequence[str]) -> list[int]:
    """The columns that could hold the field, the likeliest first."""
    ranks = _RANKS[field]
    found = []
    for at, name in enumerate(header):
        if (rank := ranks.get(_known_as(name))) is not None:
            found.append((rank, at))
    return [at for _, at in sorted(found)]


def mentioning(field: Field, header: Sequence[str]) -> list[int]:
    """Columns whose unknown name has a word for the field in it, as `Dealt Price` has."""
    found = []
    for at, name in enumerate(header):
        words = set(tokens(name))
        words |= {word.removesuffix("s") for word in words}
        if words & _RANKS[field].keys() and not words & _ANOTHER_THING and not _known_as(name):
            found.append(at)
    return found


def fee_columns(header: Sequence[str]) -> tuple[int, ...]:
    """Every column named like a fee or a tax, or their total where there is one."""
    fees = tuple(at for at, name in enumerate(header) if _is_fee(name) and not _is_currency(name))
    names = {at: header_key(header[at]) for at in fees}
    # "Brokerage + GST" already holds "GST".
    held = {tax for tax in ("gst", "vat") for name in names.values() if name[1:].endswith(tax)}
    total = tuple(at for at in fees if names[at] in _ALL_FEES)[:1]
    return total or tuple(at for at in fees if names[at] not in held)


def _is_fee(name: str) -> bool:
    whole = header_key(name)
    if "%" in name or any(word in whole for word in _NOT_FEES):
        return False
    named = short_header_key(name) in _FEE_NAMES or whole in _ALL_FEES
    return named or any(s in whole for s in _FEE_STEMS)


def _is_currency(name: str) -> bool:
    """`Currency (Finra fee)` is, and `Currency conversion fee` is not."""
    whole = header_key(name)
    if whole.startswith(("currencyconversion", "currencyexchange")):
        return False
    return whole.startswith(_CURRENCY_STEMS) or whole.endswith(_CURRENCY_STEMS)


def currency_column(header: Sequence[str], at: int) -> int | None:
    """The column that may name the currency of the figures in another."""
    names = [header_key(name) for name in header]
    for stem in _CURRENCY_STEMS:
        for wanted in (stem + names[at], names[at] + stem):
            if names[at] and wanted in names:
                return names.index(wanted)
    following = names[at + 1] if at + 1 < len(names) else ""
    repeated = following in _CURRENCY_STEMS and names.count(following) > 1
    return at + 1 if repeated or not following else None
