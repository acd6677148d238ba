"""HTML and SVG elements. Whatever is not already `Markup` is escaped.

A template engine would cost `finalize` a third of its time, in import and compilation.
"""

from collections.abc import Iterable

from markupsafe import Markup, escape

from fomo_kernel.render.words import one_line

Child = str | None | Iterable["Child"]
_VOID = {"br", "link", "meta"}


def join(*children: Child) -> Markup:
    """None and "" leave nothing, so that an optional part needs no branch."""
    return Markup("".join(map(_written, children)))


def _written(child: Child) -> str:
    if isinstance(child, Markup):
        return child
    if isinstance(child, str):
        return escape(one_line(child))
    return join(*child) if child else ""


def tag(name: str, /, *children: Child, **attributes: str | float | None) -> Markup:
    """`class_` is written `class`, and `aria_label` is `aria-label`. None and "" are left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None and value != ""
    )
    closing = "" if name in _VOID else f"{join(*children)}</{name}>"
    return Markup(f"<{name}{written}>{closing}")


def _attribute(value: str | float) -> str:
    return escape(one_line(value)) if isinstance(value, str) else f"{round(value, 1):g}"
