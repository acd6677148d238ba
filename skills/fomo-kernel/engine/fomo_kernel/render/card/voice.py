"""The card's wording helpers, for one language and one currency of totals."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from fomo_kernel.model.message import Message
from fomo_kernel.model.money import Money
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Rule
from fomo_kernel.render.card.text import Aside
from fomo_kernel.render.tables import Cell, Table, signed
from fomo_kernel.render.words import Words
from fomo_kernel.rules.catalogue import describe

# These bound the page's size, however large the book and however long a user's text.
LONGEST_SENTENCE = 600
LONGEST_NAME = 24
MOST_TRADES = 12


def clipped(text: str, most: int = LONGEST_NAME) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


@dataclass(frozen=True)
class Voice:
    words: Words
    currency: str

    def say(self, key: str, /, **values: object) -> str:
        """A sentence of card.toml."""
        return clipped(self.words.say(f"card.{key}", **values), LONGEST_SENTENCE)

    def tell(self, message: Message) -> str:
        return clipped(self.words.tell(message), LONGEST_SENTENCE)

    def rule(self, rule: Rule) -> str:
        return self.tell(describe(rule))

    def money(self, amount: float) -> Money:
        return Money.of(amount, self.currency)

    def result(self, amount: float | None) -> Cell:
        return Cell("") if amount is None else signed(self.money(amount), self.words)

    def saving(self, cost: float | None) -> Cell:
        """A cost, shown as the result that it was for the investor: a loss if it cost money."""
        return self.result(None if cost is None else -cost)

    def headers(self, *keys: str) -> tuple[str, ...]:
        return tuple(self.say(f"columns.{key}") for key in keys)

    def narrated(self, *texts: str) -> tuple[Aside, ...]:
        label = self.say("asides.narrative")
        return tuple(Aside(label, clipped(text, LONGEST_SENTENCE)) for text in texts if text)

    def trades(
        self,
        evidence: Sequence[Evidence],
        effect: str = "",
        shown_as: Callable[[float | None], Cell] | None = None,
    ) -> tuple[Table, ...]:
        """A table, or none without trades. `effect` names the column that `shown_as` fills."""
        shown = evidence[:MOST_TRADES]
        if not shown:
            return ()
        if shown_as is None or all(trade.effect is None for trade in shown):
            rows = tuple((*self._trade(trade), self._source(trade)) for trade in shown)
            return (Table(self.headers("day", "trade", "source"), rows),)
        rows = tuple((*self._trade(t), shown_as(t.effect), self._source(t)) for t in shown)
        return (Table(self.headers("day", "trade", effect, "source"), rows, numeric=(2,)),)

    def trade(self, trade: Evidence) -> str:
        return self.say(
            "trade.buy" if trade.shares > 0 else "trade.sell",
            shares=abs(trade.shares),
            symbol=clipped(trade.symbol),
            price=Money.of(trade.price, trade.currency),
        )

    def _trade(self, trade: Evidence) -> Iterable[Cell]:
        return Cell(trade.day.isoformat()), Cell(self.trade(trade))

    def _source(self, trade: Evidence) -> Cell:
        file, line = trade.source.file, trade.source.line
        return Cell(
            self.words.say("common.source", file=clipped(file, 48), line=line) if file else ""
        )
