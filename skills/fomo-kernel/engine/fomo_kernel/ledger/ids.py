"""The short id by which a user points at an event.

It is made once, from what the event says, and then stays with it through every correction. Events
stored in format 1 get theirs each time they are read, so the recipe must never change.
"""

from collections.abc import Iterable, Iterator, Sequence
from struct import pack
from zlib import crc32

import msgspec
from msgspec.structs import replace

from fomo_kernel.model.events import CashFlow, Event, Trade

# Consonants only: an id never reads as a number in a spreadsheet, a flag in a shell, or a word.
_HEX_TO_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")
_ENCODER = msgspec.json.Encoder()
_AT_ONCE = 500  # events are encoded in batches, since a call for each costs more than its work


def identified(events: Sequence[Event], taken: Iterable[str] = ()) -> list[Event]:
    """The events, each with an id of its own. One that has an id keeps it."""
    ids = _new_ids([e for e in events if not e.id], {e.id for e in events}.union(taken))
    return [event if event.id else replace(event, id=next(ids)) for event in events]


def _new_ids(events: Sequence[Event], used: set[str]) -> Iterator[str]:
    twins: dict[bytes, int] = {}
    for start in range(0, len(events), _AT_ONCE):
        some = list(map(_content, events[start : start + _AT_ONCE]))
        contents = _ENCODER.encode_lines(some).splitlines()
        for content, letters in zip(contents, _letters(*map(crc32, contents)), strict=True):
            while letters in used:
                twins[content] = twins.get(content, 0) + 1
                (letters,) = _letters(crc32(content, twins[content]))
            used.add(letters)
            yield letters


def _content(event: Event) -> object:
    """Without the file, line, account, time and fee, which differ from one export to the next."""
    if isinstance(event, Trade):
        quantity, price = event.quantity.normalize(), event.price.normalize()
        return event.day, (event.symbol, event.side, quantity, price)
    if isinstance(event, CashFlow):
        return event.day, (event.kind, event.amount.normalize())
    return event.day, (getattr(event, "symbol", ""),)


def _letters(*numbers: int) -> list[str]:
    return pack(f">{len(numbers)}I", *numbers).hex(" ", 4).translate(_HEX_TO_LETTERS).split()
