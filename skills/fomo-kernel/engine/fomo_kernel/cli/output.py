"""JSON goes to stdout; progress and warnings go to stderr."""

import sys

import msgspec

_ENCODER = msgspec.json.Encoder(decimal_format="number")


def encode_json(document: object) -> bytes:
    return _ENCODER.encode(document)


def print_json(document: object) -> None:
    print(encode_json(document).decode())


def warn(text: str) -> None:
    print(text, file=sys.stderr)
