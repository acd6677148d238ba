"""Header names and action words, reduced to what stays the same from one export to the next."""

import re
import unicodedata
from functools import lru_cache

from fomo_kernel.model.currencies import CURRENCY_CODES

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNITS = re.compile(r"\((?:p|pence)\)|usドル|米ドル|\[円\]|\(円\)|〔円〕|\(元\)")
_MONEY_SIGNS = re.compile(r"\b[a-z]{1,2}\$|[€£]")
_BRACKETED = re.compile(r"[(\[〔].*?[)\]〕]")
_CURRENCY_WORDS = {code.casefold() for code in CURRENCY_CODES} | {"euro", "ntd", "rmb"}
_LONGEST_TEXT = 200


def _plain(text: str) -> str:
    if text.isascii():
        return text[:_LONGEST_TEXT].lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text[:_LONGEST_TEXT]))
    return unicodedata.normalize("NFC", bare).casefold().replace("ı", "i")  # Turkish I


def tokens(text: str) -> list[str]:
    """Words and numbers, without case or accents. Each Chinese or Japanese sign is a word."""
    return _TOKEN.findall(_plain(text))


def is_unspaced(text: str) -> bool:
    return any("\u3040" <= sign <= "\u9fff" for sign in text)


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    return "".join(tokens(text))


def keys(listing: str) -> list[str]:
    """The entries of a list with commas between them."""
    return [found for entry in listing.split(",") if (found := key(entry))]


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """`Price ($)`, `price in CHF` and `PRICE` are one name."""
    words = _TOKEN.findall(_UNITS.sub("", _plain(name)))
    kept = [word for word in words if word not in _CURRENCY_WORDS]
    if len(kept) < len(words) and kept[-1:] in (["in"], ["en"], ["em"], ["i"], ["v"], ["w"], ["в"]):
        kept.pop()
    return "".join(kept or words)


def short_header_key(name: str) -> str:
    """The name without its remarks in brackets."""
    return header_key(_BRACKETED.sub("", _plain(name)))


def currency_marks(name: str) -> list[str]:
    """The words and signs in a header name that could name a currency."""
    plain = _plain(name)
    words = [*_TOKEN.findall(_UNITS.sub("", plain)), *_UNITS.findall(plain)]
    return [word for word in words if len(word) > 2] + _MONEY_SIGNS.findall(plain)
