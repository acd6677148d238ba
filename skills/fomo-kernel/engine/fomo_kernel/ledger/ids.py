"""The short id by which a user points at an event.

It is made once, from what the event says, and then stays with it through every correction. Events
stored in format 1 get theirs each time they are read, so the recipe must never change.
"""

from binascii import hexlify
from collections.abc import Iterable, Sequence
from zlib import crc32

import msgspec
from msgspec.structs import replace

from fomo_kernel.model.events import CashFlow, Event, Trade

# Consonants only: an id never reads as a number in a spreadsheet, a flag in a shell, or a word.
_HEX_TO_LETTERS = bytes.maketrans(b"0123456789abcdef", b"bcdfghjkmnpqrstv")
_ENCODER = msgspec.json.Encoder()


def identified(events: Sequence[Event], taken: Iterable[str] = ()) -> list[Event]:
    """The events, each with an id of its own. One that has an id keeps it."""
    used = {event.id for event in events}.union(taken)
    twins: dict[bytes, int] = {}

    def new_id(event: Event) -> str:
        content = _content(event)
        twin = twins.get(content, 0) if twins else 0
        while (letters := _letters(crc32(content, twin))) in used:
            twin += 1
            twins[content] = twin
        used.add(letters)
        return letters

    return [event if event.id else replace(event, id=new_id(event)) for event in events]


def _content(event: Event) -> bytes:
    """Without the file, line, account, time and fee, which differ from one export to the next."""
    said: tuple[object, ...]
    if isinstance(event, Trade):
        said = event.symbol, event.side, event.quantity.normalize(), event.price.normalize()
    elif isinstance(event, CashFlow):
        said = event.kind, event.amount.normalize()
    else:
        said = (getattr(event, "symbol", ""),)
    return _ENCODER.encode((event.day, said))


def _letters(number: int) -> str:
    return hexlify(number.to_bytes(4)).translate(_HEX_TO_LETTERS).decode()
