"""Line breaks for text that may have no spaces, as Chinese has none."""

import re
from collections.abc import Callable, Iterator

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING = "（「『"
_CLOSING = "，。、；：！？）」』"
# Punctuation stays with its word, so that no line starts with a full stop.
_PIECE = re.compile(rf"[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[{_CLOSING}]*\s*")


def wrap(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    lines = [""]
    for piece in _pieces(text, width, measure):
        if lines[-1] and measure((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _pieces(text: str, width: float, measure: Callable[[str], float]) -> Iterator[str]:
    for piece in _PIECE.findall(text):
        if len(piece) > 4 and measure(piece.rstrip()) > width:
            yield from piece
        else:
            yield piece
