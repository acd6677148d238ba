"""The public card at the size that social sites show: a PNG, or an SVG where no font fits."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from fomo_kernel.model.finding import Level
from fomo_kernel.model.review import Card
from fomo_kernel.render.card.public import PublicText, allowed_facts, public_text
from fomo_kernel.render.markup import tag
from fomo_kernel.render.words import Words
from fomo_kernel.render.wrapping import wrap

WIDTH, HEIGHT = 1200, 630
PAPER, PANEL, INK, MUTED = "#111418", "#1d222a", "#f2f0ea", "#a3aab5"
ACCENT, WARN = "#8fb2ff", "#f0b955"
_LEFT, _COLUMN, _LIST = 64, 630, 740


class Label(NamedTuple):
    x: int
    baseline: int
    text: str
    size: int
    colour: str
    bold: bool = False


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    radius: int
    colour: str


def public_image(card: Card, words: Words) -> tuple[str, bytes]:
    shapes = list(_layout(public_text(allowed_facts(card, words), words), words))
    if picture := _png(shapes):
        return "card-public.png", picture
    return "card-public.svg", _svg(shapes, words).encode()


def _ems(text: str) -> float:
    """A width that holds for any common font, so that PNG and SVG break lines alike."""
    return sum(0.56 if letter < "\u2e80" else 1.0 for letter in text)


def _layout(text: PublicText, words: Words) -> Iterator[Label | Box]:
    yield Box(0, 0, WIDTH, 8, 0, ACCENT)
    yield Label(_LEFT, 84, words.say("card.brand"), 28, ACCENT, bold=True)
    yield Label(_LEFT, 120, text.title, 22, MUTED)
    yield Label(_LEFT, 206, text.kicker, 24, WARN)
    for row, line in enumerate(wrap(text.pattern, _COLUMN / 48, _ems)):
        yield Label(_LEFT, 270 + 62 * row, line, 48, INK, bold=True)
    for column, (label, figure) in enumerate(text.figures):
        yield Label(_LEFT + 340 * column, 482, figure, 40, INK, bold=True)
        yield Label(_LEFT + 340 * column, 516, label, 20, MUTED)
    yield Label(_LEFT, 588, text.footer, 18, MUTED)
    pitch = min(60, 480 // max(len(text.findings), 1))
    top = 300 - pitch * len(text.findings) // 2
    yield Box(_LIST, top - 12, WIDTH - _LEFT - _LIST, pitch * len(text.findings) + 24, 16, PANEL)
    large, small, step = (20, 16, 21) if pitch >= 56 else (17, 13, 15)
    for row, (name, level, level_name) in enumerate(text.findings):
        flagged, y = level in (Level.HABIT, Level.EVENT), top + pitch * row
        base = y + 9 * pitch // 20
        yield Box(_LIST + 28, y + pitch // 5, 4, 3 * pitch // 5, 2, WARN if flagged else "#4a525e")
        yield Label(_LIST + 48, base, name, large, INK if flagged else MUTED, bold=flagged)
        yield Label(_LIST + 48, base + step, level_name, small, WARN if flagged else MUTED)


def _png(shapes: list[Label | Box]) -> bytes | None:
    from PIL import Image, ImageDraw

    from fomo_kernel.render.fonts import family_for

    family = family_for("".join(shape.text for shape in shapes if isinstance(shape, Label)))
    if family is None:
        return None
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in shapes:
        if isinstance(shape, Box):
            corners = shape.x, shape.y, shape.x + shape.width - 1, shape.y + shape.height - 1
            pen.rounded_rectangle(corners, shape.radius, shape.colour)
        else:
            font = family.font(shape.size, shape.bold)
            pen.text((shape.x, shape.baseline), shape.text, shape.colour, font, anchor="ls")
    output = BytesIO()
    image.save(output, "PNG", compress_level=3)
    return output.getvalue()


def _svg(shapes: list[Label | Box], words: Words) -> str:
    return tag(
        "svg",
        map(_element, [Box(0, 0, WIDTH, HEIGHT, 0, PAPER), *shapes]),
        xmlns="http://www.w3.org/2000/svg",
        width=WIDTH,
        height=HEIGHT,
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        lang=words.language,
        font_family="system-ui, sans-serif",
    )


def _element(shape: Label | Box) -> str:
    if isinstance(shape, Box):
        x, y, width, height, radius, colour = shape
        return tag("rect", x=x, y=y, width=width, height=height, rx=radius, fill=colour)
    x, y, text, size, colour, bold = shape
    return tag(
        "text", text, x=x, y=y, font_size=size, fill=colour, font_weight=700 if bold else None
    )
