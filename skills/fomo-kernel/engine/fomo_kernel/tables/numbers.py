"""Numbers as statements write them. Whether 1,234 is a thousand or one is settled per column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from fomo_kernel.model.currencies import CURRENCY_CODES, CURRENCY_SIGNS, PENCE
from fomo_kernel.model.errors import Refusal
from fomo_kernel.tables.cells import Column, Table

DecimalMark = Literal["point", "comma"]

# None: a sign that several currencies share, or a word for shares.
_UNITS: dict[str, str | None] = CURRENCY_SIGNS | dict.fromkeys(
    ("$", "¥", "\\", "元", "KR", "股", "株", "口", "SHARES", "SHS", "STK", "ST", "STÜCK", "SZT")
)
_MINUS = "-−–△▲"
_PARTS = re.compile(
    r"(\D*?)((?:\d|(?<![^\W\d])[.,](?=\d))(?:[\d.,'’ ]*\d)?[.,]?)([eE][-+]\d{1,2})?(\D*)", re.ASCII
)
_SIGN_MARKS = re.compile(rf"[{_MINUS}+()@ ]|\.(?!\d)")
_WITH_POINT = re.compile(
    r"(?:\d*|[1-9]\d{0,2}([,'’ ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"
)
_WITH_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}([.'’ ])\d{3}(?:\1\d{3})*)(?:,\d*)?")
_TO_PLAIN_POINT = str.maketrans("", "", ",'’ ")
_TO_PLAIN_COMMA = str.maketrans(",", ".", ".'’ ")
_PLAIN_CELLS = re.compile(r"(?:-?\d{1,15}(?:\.\d{1,20})?\0)*+", re.ASCII)
_CENTS = r"\$?(?:\d{1,12}|[1-9]\d{0,2}(?:,\d{3}){1,3})\.\d\d"
_MONEY = re.compile(rf"-?{_CENTS}|\({_CENTS}\)", re.ASCII)
_MONEY_CELLS = re.compile(rf"(?:(?:{_MONEY.pattern})\0)*+", re.ASCII)
_TO_PLAIN_MONEY = str.maketrans("(", "-", "$,)")
_PROVES_POINT = re.compile(r"\.(?!\d{3}\0)")
_DOTTED_DATE = re.compile(r"\d\d\.\d\d\.\d{4}\b")
_LARGEST = 10**15
_MOST_DECIMALS = 30
_LONGEST = 60
_decimal = Context().create_decimal  # with no more digits than arithmetic keeps


class _Readings(NamedTuple):
    point: Decimal | None = None
    comma: Decimal | None = None

    def under(self, mark: DecimalMark) -> Decimal | None:
        """A cell with one possible reading keeps it: some brokers mix both marks in a column."""
        return self.point if (self.proves() or mark) == "point" else self.comma

    def proves(self) -> DecimalMark | None:
        if (self.point is None) == (self.comma is None):
            return None
        return "comma" if self.point is None else "point"

    def is_doubtful(self) -> bool:
        return self.point != self.comma and not self.proves()


def parse_number(text: str, mark: DecimalMark = "point") -> Decimal | None:
    return _readings(text).under(mark)


def last_digit(figure: Decimal) -> Decimal:
    """What a 1 in its last written place is worth."""
    return Decimal(1).scaleb(int(figure.as_tuple().exponent))


def looks_like_number(text: str) -> bool:
    return _readings(text) != (None, None)


def currency_in(text: str) -> str | None:
    """The currency that a number's own sign or code names beyond doubt."""
    parts = _parts(text)
    if parts is None:
        return None
    if parts[4].strip() == "GBp":
        return PENCE
    return _UNITS.get(_unit(parts[4])) or _UNITS.get(_unit(parts[1]))


def read_numbers(
    column: Column, chosen: DecimalMark | None = None, usual: DecimalMark | None = None
) -> list[Decimal | None]:
    """None for a cell that is blank or no number. `chosen` is the user's, `usual` the layout's."""
    texts = list(filter(None, dict.fromkeys(column.cells)))
    values: dict[str, Decimal | None]
    joined = "\0".join([*texts, ""])
    if _are_plain(joined):
        values = dict(zip(texts, map(_decimal, texts), strict=True))
    elif _MONEY_CELLS.fullmatch(joined):
        plain = joined.translate(_TO_PLAIN_MONEY).split("\0")[:-1]
        values = dict(zip(texts, map(_decimal, plain), strict=True))
    else:
        readings = {text: _readings(text) for text in texts}
        mark = _settle(column, readings, chosen, usual)
        values = {text: reading.under(mark) for text, reading in readings.items()}
    return list(map(values.get, column.cells))


def _are_plain(joined: str) -> bool:
    """Most columns are bare digits and points, which one pass can tell."""
    unambiguous = "." not in joined or _PROVES_POINT.search(joined)
    return bool(unambiguous and _PLAIN_CELLS.fullmatch(joined))


def _parts(text: str) -> re.Match[str] | None:
    """What stands before the digits, the digits, an exponent, and what follows."""
    if len(text) > _LONGEST:
        return None
    return _PARTS.fullmatch(text if text.isascii() else unicodedata.normalize("NFKC", text))


def _unit(affix: str) -> str:
    return _SIGN_MARKS.sub("", affix).upper()


@lru_cache(maxsize=1_024)
def _sign(before: str, after: str) -> str | None:
    """None if what surrounds the digits is more than a sign and a unit."""
    debit = after.strip().upper() == "DR"
    if debit or after.strip().upper() == "CR":
        after = ""
    for unit in (_unit(before), _unit(after)):
        if unit and unit not in _UNITS and unit.strip("$") not in CURRENCY_CODES:
            return None
    around = before + after
    minuses = sum(map(around.count, _MINUS))
    brackets = before.count("("), after.count(")"), around.count("(") + around.count(")")
    if minuses + around.count("+") > 1 or brackets not in ((0, 0, 0), (1, 1, 2)):
        return None
    return "-" if minuses or debit or brackets[0] else ""


def _readings(text: str) -> _Readings:
    if _MONEY.fullmatch(text):
        return _Readings(_decimal(text.translate(_TO_PLAIN_MONEY)))
    parts = _parts(text)
    if parts is None:
        return _Readings()
    before, digits, exponent, after = parts.groups("")
    if digits[-1] in ".," and after.startswith(("-", "–")):  # 12,- is a round sum
        after = after[1:]
    sign = _sign(before, after) if before or after else ""
    if sign is None:
        return _Readings()

    def value(form: re.Pattern[str], to_plain: dict[int, int | None]) -> Decimal | None:
        if not form.fullmatch(digits):
            return None
        number = _decimal(sign + digits.translate(to_plain) + exponent)
        return number if abs(number) < _LARGEST and number.adjusted() > -_MOST_DECIMALS else None

    return _Readings(value(_WITH_POINT, _TO_PLAIN_POINT), value(_WITH_COMMA, _TO_PLAIN_COMMA))


def _settle(
    column: Column,
    readings: dict[str, _Readings],
    chosen: DecimalMark | None,
    usual: DecimalMark | None,
) -> DecimalMark:
    doubtful = next((text for text, reading in readings.items() if reading.is_doubtful()), None)
    if doubtful is None:
        return "point"
    proofs = _proofs(readings.values())
    if len(proofs) == 1:
        return next(iter(proofs))
    if proofs:
        mark = chosen or _prevailing(proofs) or usual
    else:
        mark = chosen or proved_mark(column.table) or usual or _customary(column.table, doubtful)
    if mark is None:
        raise Refusal(
            "ambiguous_decimal",
            "files.ambiguous_decimal",
            source=column.source_of(doubtful),
            text=doubtful,
        )
    return mark


def proved_mark(table: Table) -> DecimalMark | None:
    return _prevailing(_proofs(map(_readings, table.sample())))


def _proofs(readings: Iterable[_Readings]) -> Counter[DecimalMark]:
    return Counter(filter(None, map(_Readings.proves, readings)))


def _prevailing(proofs: Counter[DecimalMark]) -> DecimalMark | None:
    """A stray cell, such as a version number, does not outvote the rest."""
    return next((mark for mark, count in proofs.items() if count >= 0.8 * proofs.total()), None)


def _customary(table: Table, text: str) -> DecimalMark | None:
    """Where commas part the cells, and in East Asia, Britain and America, decimals are points."""
    by_sign = "R$" not in text and any(sign in text for sign in "$£¥₹")
    if by_sign or table.is_east_asian():
        return "point"
    # Those who write 31.12.2025 seldom mark thousands with a comma.
    if "," in text and any(map(_DOTTED_DATE.match, table.sample())):
        return "comma" if table.separator == ";" else None
    return "point" if table.separator == "," else None
