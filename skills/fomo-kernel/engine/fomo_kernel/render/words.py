"""Sentences from copy/, with their figures filled in.

The key `card.leak.title` is `leak.title` in copy/LANGUAGE/card.toml. An entry may be a table of
`one` and `other`, chosen by the value named `count`.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from string import Formatter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.disk.skill import COPY
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import Source
from fomo_kernel.render import figures
from fomo_kernel.render.wrapping import is_wide, run_together

DEFAULT_LANGUAGE = "en"
_OPTION = re.compile(r"([A-Z][A-Z\d.]{0,6})(\d\d)(\d\d)(\d\d)([CP])(\d{8})")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def languages() -> list[str]:
    return sorted(folder.name for folder in COPY.iterdir() if folder.is_dir())


def one_line(text: str) -> str:
    """Text that cannot move a cursor, start a new line or reverse what follows it."""
    return _CONTROLS.sub(" ", text)


@cache
def _page(language: str, name: str) -> dict[str, Any]:
    return tomllib.loads((COPY / language / f"{name}.toml").read_text(encoding="utf-8"))


class Words(Struct, frozen=True):
    language: str = DEFAULT_LANGUAGE
    escape: Callable[[str], str] = one_line  # applied to every text value, never to the copy
    backticks: bool = True  # around the commands in the copy
    names: Mapping[str, str] | None = None  # without them, every symbol is shown as it is

    def naming(self, names: Mapping[str, str]) -> "Words":
        """The same words, calling securities by these names and options by their terms."""
        return replace(self, names=names)

    def entry(self, key: str) -> Any:
        name, *path = key.split(".")
        entry: Any = _page(self.language, name)
        for part in path:
            entry = entry.get(part) if isinstance(entry, dict) else None
        return entry

    def say(self, key: str, /, **values: object) -> str:
        template = self.entry(key)
        if template is None:
            raise KeyError(f"{key} is not in copy/{self.language}")
        if isinstance(template, dict):
            template = template["one" if values["count"] == 1 else "other"]
        if not self.backticks:
            template = template.replace("`", "")
        return run_together(
            piece
            for literal, name, style, _ in Formatter().parse(template)
            for piece in (literal, "" if name is None else self.show(values[name], style or ""))
        )

    def tell(self, message: Message) -> str:
        return self.say(message.key, **message.values)

    def labelled(self, label: str, text: str) -> str:
        return self.say("card.labelled", label=label, text=text) if label else text

    def joined(self, *sentences: str) -> str:
        """One paragraph. Chinese puts no space between sentences."""
        return self.say("card.space").join(filter(None, sentences))

    def show(self, value: object, style: str = "") -> str:
        """One value. Styles are those of `figures`, `driver` for a sector or theme, and
        `typed` for symbols that the user must type or look up.
        """
        if style == "typed":
            return replace(self, names=None).show(value)
        match value:
            case Message():
                return self.tell(value)
            case Money():
                return figures.money(value, self.entry("common.currency_signs"), style)
            case Source():
                return self.say("common.source", file=value.file, line=value.line)
            case tuple() | list():
                return self.say("common.comma").join(self.show(item, style) for item in value)
            case int() | float() | Decimal():
                return figures.number(value, style)
            case str() if style == "driver" and value in self.entry("drivers.names"):
                return self.say(f"drivers.names.{value}")
            case str() if self.names is not None:
                return self._name(value, self.names)
        return self.escape(str(value))

    def _name(self, text: str, names: Mapping[str, str]) -> str:
        if text.startswith("^") and (index := self.entry("card.index_names").get(text)):
            return str(index)
        if name := names.get(text):
            is_legible = self.entry("common.reads_chinese") or not is_wide(name)
            code = f" ({text.partition('.')[0]})"
            return self.escape(name if is_legible or name.endswith(f" ({text})") else name + code)
        if not (option := _OPTION.fullmatch(text)):
            return self.escape(text)
        root, year, month, day, right, strike = option.groups()
        terms = {"root": root, "strike": int(strike) / 1000, "expiry": f"20{year}-{month}-{day}"}
        return self.say("common.call" if right == "C" else "common.put", **terms)


def is_option(symbol: str) -> bool:
    return _OPTION.fullmatch(symbol) is not None
