"""Bytes to text."""

import codecs
import re
import unicodedata

from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.message import excerpt
from fomo_kernel.model.source import Source

_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp950", "cp932", "gb18030"]
# Other texts would pass for these encodings, so each is tried only with a word that gives it away.
_TELLTALES = {"종목": "cp949", "ość": "cp1250", "Počet": "cp1250"}
_MOST_MESS = 0.5  # the library's default is for prose, and rejects tables of names and codes
# Windows writes more characters than the standards that people name.
_SUPERSETS = {"big5": "cp950", "shift_jis": "cp932", "gbk": "gb18030", "gb2312": "gb18030"}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\ud800-\udfff]")
# As a fixed-width export leaves after a text. A longer run is a hole in the file.
_PADDING = re.compile(r'(?<!\0)\0{1,64}(?=[",;\t|\r\n])')
_SAMPLED = 4_096


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Valid UTF-8 is UTF-8, also under `--encoding`, which covers every file of a run."""
    codec = _codec(encoding) if encoding else None
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        text = _decoded(data, Source(name, data.count(b"\n", 0, error.start) + 1), codec)
    if "\0" in text and 10 * text.count("\0") < len(text):  # too few for UTF-16
        text = _PADDING.sub("", text)
    if "\0" in text.rstrip("\0"):  # UTF-16 with no byte order mark can be valid UTF-8
        text = _decoded(data, Source(name, 1), codec)
    text = text.rstrip("\0\x1a")
    if "\0" in text or _CONTROLS.search(text, 0, _SAMPLED):
        raise Refusal("not_text", "files.not_text", file=name)
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _decoded(data: bytes, source: Source, codec: str | None) -> str:
    if codec and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            return data.decode(codec)
        except UnicodeError:
            raise Refusal(
                "wrong_encoding", "files.wrong_encoding", source=source, encoding=codec
            ) from None
    from charset_normalizer import from_bytes

    told = [name for word, name in _TELLTALES.items() if word.encode(name) in data[:_SAMPLED]]
    likely = told[:1] or _ENCODINGS
    best = from_bytes(data, threshold=_MOST_MESS, cp_isolation=likely).best()
    if best is None and _CONTROLS.search(data[:_SAMPLED].decode("latin-1")):
        raise Refusal("not_text", "files.not_text", file=source.file)
    if best is None:
        raise Refusal("ambiguous_encoding", "files.ambiguous_encoding", source=source)
    return str(best)


def _codec(encoding: str) -> str:
    try:
        codec = codecs.lookup(encoding).name
        b"text".decode(codec, "replace")
    except (LookupError, ValueError):
        raise Refusal(
            "unknown_encoding_name", "files.unknown_encoding_name", encoding=excerpt(encoding)
        ) from None
    return _SUPERSETS.get(codec, codec)
