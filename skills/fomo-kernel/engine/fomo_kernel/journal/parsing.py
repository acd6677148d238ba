"""From plain JSON values to records. Numbers may be written as text, and null is not recorded."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import msgspec

from fomo_kernel.journal.record import Amount, Count, Record

_NUMBER = re.compile(r"\s*\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?\s*")
_LARGEST = Decimal(10) ** 15
_FINEST = Decimal(10) ** -12


def parse_records(document: object) -> list[Record]:
    """One record or a list of them. Raises `msgspec.ValidationError` with the field's path."""
    given = _without_nulls(document)
    if isinstance(given, list):
        return msgspec.convert(given, list[Record], strict=False, dec_hook=_number)
    return [msgspec.convert(given, Record, strict=False, dec_hook=_number)]


def plain(record: Record) -> dict[str, Any]:
    """The record as JSON values, in the form that `parse_records` reads."""
    return dict(msgspec.to_builtins(record, enc_hook=_plain_number))


def overlaid(record: Record, answers: Record) -> Record:
    """The record with every field that the answers give."""
    merged = plain(record)
    for name, given in plain(answers).items():
        merged[name] = merged.get(name, {}) | given if isinstance(given, dict) else given
    return parse_records(merged)[0]


def unread_fields(document: Any) -> Iterator[str]:
    """Keys that mean nothing here. A misspelt one would otherwise pass for a missing one."""
    blank = Record()
    for record in document if isinstance(document, list) else [document]:
        for name, part in record.items():
            if name not in blank.__struct_fields__:
                yield name
            elif isinstance(part, dict):
                known = getattr(blank, name).__struct_fields__
                yield from (f"{name}.{key}" for key in part if key not in known)


def _plain_number(number: Amount | Count) -> float:
    return int(number) if number == int(number) else float(number)


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_without_nulls(item) for item in value]
    return value


def _number(kind: type, value: object) -> Amount | Count:
    text = "0" if value == 0 and value is not False else str(value)  # -0.0 is zero too
    if not _NUMBER.fullmatch(text) or (number := Decimal(text)) >= _LARGEST:
        raise ValueError("not a number of zero or more")
    if kind is Amount:
        return Amount(number.quantize(_FINEST))
    if number != int(number):
        raise ValueError("not a whole number")
    return Count(number)
