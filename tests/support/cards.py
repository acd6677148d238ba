"""A card of each kind from the real workflow, made once, and ways to read what is drawn."""

import json
from contextlib import redirect_stdout
from datetime import date
from functools import cached_property
from html.parser import HTMLParser
from io import StringIO

import msgspec
from msgspec.structs import replace

from fomo_kernel.disk.skill import MOCK
from fomo_kernel.model.review import Card, Narrative
from fomo_kernel.render.card.private import private_card, private_page, terminal_card
from fomo_kernel.render.history import history_document
from fomo_kernel.render.words import Words
from fomo_kernel.render.writers.page import as_page
from fomo_kernel.render.writers.terminal import print_document
from fomo_kernel.workflow.history import progress
from fomo_kernel.workflow.memory import recall
from fomo_kernel.workflow.portfolio import load_portfolio
from fomo_kernel.workflow.recap import recap
from fomo_kernel.workflow.review.cards import build_card
from fomo_kernel.workflow.review.demo_weeks import play_weeks
from fomo_kernel.workflow.review.prepare import Request, prepare
from fomo_kernel.workflow.settings import Settings

TODAY = date(2025, 12, 31)
SAMPLES = [path.stem.removeprefix("sample_") for path in sorted(MOCK.glob("sample_*.csv"))]
WEEKS = ["first", "broken", "kept"]
OFFLINE = """Symbol,Action,Quantity,Price,TradeDate,Market,Currency
QZAA,BUY,100,100,2025-01-06,US,USD
QZAA,BUY,100,80,2025-02-03,US,USD
QZAA,BUY,150,60,2025-03-19,US,USD
QZBB,BUY,50,40,2025-01-06,US,USD
QZBB,SELL,50,55,2025-04-01,US,USD
9991,BUY,12000,650,2025-01-06,TW,TWD
"""
NOTHING_HELD = """Symbol,Action,Quantity,Price,TradeDate
QZAA,BUY,1,100,2025-01-06
QZAA,SELL,1,100,2025-01-07
"""
HOLDINGS = {"QZAA": (900, 120), "QZBB": (80, 150), "VOO": (20, 500)}
NAMES = [*SAMPLES, *WEEKS, "offline", "nothing_held", "snapshot"]


class Gallery:
    def __init__(self, folder):
        self.folder, self._cards = folder, {}
        self.settings = Settings(
            root=folder / "root", language="en", as_of=TODAY, today=TODAY, offline=True
        )

    def __getitem__(self, name):
        if name not in self._cards:
            self._cards[name] = self._make(name)
        return self._cards[name]

    def _make(self, name):
        if name in WEEKS:
            return self._weeks[name]
        if name in SAMPLES:
            return recap([MOCK / f"sample_{name}.csv"], self.settings)
        if name == "snapshot":
            return self._snapshot()
        return self.of({"offline": OFFLINE, "nothing_held": NOTHING_HELD}[name])

    def of(self, statement):
        path = self.folder / "trades.csv"
        path.write_text(statement, encoding="utf-8")
        return recap([path], self.settings)

    def _snapshot(self):
        held = [{"ticker": t, "shares": n, "avg_cost": cost} for t, (n, cost) in HOLDINGS.items()]
        path = self.folder / "holdings.json"
        path.write_text(json.dumps({"as_of": str(TODAY), "positions": held}))
        settings = replace(self.settings, root=self.folder / "snapshot")
        return build_card(prepare(Request((), path), settings).review, (), Narrative())

    @cached_property
    def _weeks(self):
        return dict(play_weeks(self.settings, Words()))

    @cached_property
    def progress(self):
        settings = replace(self.settings, as_of=self["kept"].review.as_of)
        memory = recall(settings.root)
        return progress(memory, load_portfolio(memory.events, settings, None))


def reworded(card, changes):
    """The card with some text changed wherever it occurs."""
    stored = msgspec.json.encode(card).decode()
    for old, new in changes.items():
        assert old in stored
        stored = stored.replace(old, json.dumps(new)[1:-1])
    return msgspec.json.decode(stored, type=Card)


class Parsed(HTMLParser):
    """The elements, attribute names and visible text of a page."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self._texts = [], set(), []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        if self.tags[-1:] != ["style"]:
            self._texts.append(data)

    @property
    def text(self):
        return " ".join(self._texts)


def printed(draw, *arguments):
    with redirect_stdout(StringIO()) as screen:
        draw(*arguments)
    return screen.getvalue()


def recap_screen(card, words):
    return printed(print_document, terminal_card(card, words, recap=True), words)


def history_screen(record, words):
    return printed(print_document, history_document(record, "terminal", words), words)


def history_page(record, words):
    return as_page(history_document(record, "page", words), words)


def private_forms(card, words):
    """What a reader sees in the chat, on the page and in a terminal."""
    page = Parsed(private_page(card, words)).text
    return private_card(card, words), page, recap_screen(card, words)
