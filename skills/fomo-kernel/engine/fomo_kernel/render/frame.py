"""What every page shares: one file, with its style inside, that can make no request."""

from pathlib import Path

from markupsafe import Markup

from fomo_kernel.render.markup import Child, tag
from fomo_kernel.render.words import Words

STYLES = Path(__file__).with_name("styles")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(title: str, body: Child, words: Words, styles: tuple[str, ...] = ()) -> str:
    """`styles` names sheets in styles/ to add to the base one."""
    sheets = ((STYLES / f"{name}.css").read_text(encoding="utf-8") for name in ("base", *styles))
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        tag("style", Markup("".join(sheets))),
    )
    colours = f"gains-{words.say('card.gain_colour')}"
    document = tag(
        "html", head, tag("body", tag("main", body)), lang=words.language, class_=colours
    )
    return f"<!doctype html>\n{document}\n"


def masthead(title: str, subtitle: str, words: Words) -> Markup:
    brand = tag("span", words.say("card.brand"), class_="brand")
    return tag("header", tag("h1", brand, " ", title), tag("p", subtitle), class_="masthead")


def panel(title: str, *body: Child, kind: str = "") -> Markup:
    return tag("section", tag("h2", title), body, class_=f"panel {kind}".strip())


def fold(summary: Child, *body: Child) -> Markup:
    return tag("details", tag("summary", summary), body)
