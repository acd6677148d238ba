"""Text that stays text in Markdown. HTML and SVG are escaped by `markup.tag`."""

import re

from fomo_kernel.render.words import one_line

_ACTIVE = re.compile(
    r"""[\\`*\[\]|~]
      | (?<![^\W_])_ | _(?![^\W_])      # inside a word, an underscore is only a letter
      | &(?=\#?\w+;)
      | :(?=//) | (?<=www)\. | @        # bare addresses become links
      | ^[#>=] | ^[-+](?=[-\s]|$) | \#$""",
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?:\s|$))")


def markdown(text: str) -> str:
    """One line, safe as a paragraph, heading, list item or table cell."""
    escaped = _ACTIVE.sub(r"\\\g<0>", one_line(text).strip())
    # Not every renderer honours a backslash before a tag; all honour the entity.
    return _LIST_NUMBER.sub(r"\1\\\2", escaped).replace("<", "&lt;")
