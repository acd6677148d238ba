"""A table of finished text, and its Markdown and HTML forms. `console.grid` is the third."""

from decimal import Decimal
from typing import Literal

from markupsafe import Markup
from msgspec import Struct

from fomo_kernel.model.money import Money
from fomo_kernel.render import escaping
from fomo_kernel.render.markup import tag
from fomo_kernel.render.words import Words

Tone = Literal["gain", "loss", ""]


class Cell(Struct, frozen=True):
    text: str
    tone: Tone = ""


class Table(Struct, frozen=True):
    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    numeric: tuple[int, ...] = ()  # the columns that are set to the right


def tone_of(value: float | Decimal) -> Tone:
    return "gain" if value > 0 else "loss" if value < 0 else ""


def signed(value: Money | float, words: Words, style: str = "") -> Cell:
    """A gain or a loss. It carries its sign, so colour is never the only signal."""
    text = words.show(value, f"signed {style}".strip())
    return Cell(text, "gain" if text[0] == "+" else "loss" if text[0] == "-" else "")


def markdown_table(table: Table) -> str:
    rule = ["--:" if column in table.numeric else "---" for column in range(len(table.headers))]
    lines = [
        [escaping.markdown(header) for header in table.headers],
        rule,
        *([escaping.markdown(cell.text) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def html_table(table: Table) -> Markup:
    """On a narrow screen the table scrolls by itself, and the page does not."""

    def classes(column: int, tone: Tone = "") -> str:
        return f"{'num' if column in table.numeric else ''} {tone}".strip()

    head = (tag("th", text, scope="col", class_=classes(i)) for i, text in enumerate(table.headers))
    rows = (
        tag(
            "tr", (tag("td", cell.text, class_=classes(i, cell.tone)) for i, cell in enumerate(row))
        )
        for row in table.rows
    )
    whole = tag("table", tag("thead", tag("tr", head)), tag("tbody", rows))
    return tag("div", whole, class_="scroll", tabindex=0)
