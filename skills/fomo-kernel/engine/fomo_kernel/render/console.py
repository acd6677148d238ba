"""The terminal's shared parts. Text is printed as it is, never read as rich markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table as RichTable
from rich.text import Text
from rich.theme import Theme

from fomo_kernel.render.svg import Scale, thinned
from fomo_kernel.render.tables import Cell, Table
from fomo_kernel.render.words import Words, one_line
from fomo_kernel.render.wrapping import wrap

_PIPE_WIDTH = 80
_WIDEST = 100
_EIGHTHS = " ▏▎▍▌▋▊▉"
_HEIGHTS = "▁▂▃▄▅▆▇█"


def console(words: Words | None = None) -> Console:
    """Styles: `gain` and `loss` in the language's colours, `accent`, `warn` and `muted`."""
    gain = (words or Words()).say("card.gain_colour")
    loss = "green" if gain == "red" else "red"
    theme = Theme({"gain": gain, "loss": loss, "accent": "cyan", "warn": "yellow", "muted": "dim"})
    screen = Console(theme=theme, markup=False, highlight=False, emoji=False)
    screen.width = min(screen.width, _WIDEST) if screen.is_terminal else _PIPE_WIDTH
    return screen


@dataclass(frozen=True)
class Prose:
    """A paragraph that wraps in any language, hanging under its `lead`, such as "  • "."""

    text: str
    style: str = ""
    lead: str | Text = ""

    def __rich_console__(self, screen: Console, options: ConsoleOptions) -> RenderResult:
        indent = cell_len(str(self.lead))
        lines = wrap(one_line(self.text), max(options.max_width - indent, 8), cell_len)
        for number, line in enumerate(lines):
            yield Text.assemble(" " * indent if number else self.lead, (line, self.style))

    def __rich_measure__(self, screen: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, cell_len(f"{self.lead}{one_line(self.text)}"))


def heading(title: str, style: str = "accent") -> Rule:
    text = Text.assemble(("── ", "muted"), (one_line(title), style))
    text.stylize("bold", 3)
    return Rule(text, align="left", style="muted")


def styled(cell: Cell) -> Text:
    return Text(one_line(cell.text), cell.tone)


def grid(table: Table) -> Padding:
    """Figures are never cut or folded; text columns give way first."""
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    drawn.header_style = drawn.border_style = "muted"
    for column, header in enumerate(table.headers):
        numeric = column in table.numeric
        drawn.add_column(
            Text(header), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(
            *(
                styled(cell) if column in table.numeric else Prose(cell.text, cell.tone)
                for column, cell in enumerate(row)
            )
        )
    return Padding.indent(drawn, 2)


def bar(share: float, width: int) -> str:
    """`share` of `width` cells, to an eighth of a cell."""
    whole, part = divmod(round(min(abs(share), 1.0) * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip()


def sparkline(values: Sequence[float], width: int, scale: Scale | None = None) -> str:
    """Lines that are to be compared share one `scale`, onto 0..1."""
    scale = scale or Scale.around(values, 0, 1)
    return "".join(_HEIGHTS[round(scale(value) * 7)] for value in thinned(values, width))
