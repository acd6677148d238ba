"""The card's wording helpers, for one language and one currency of totals."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.model.message import Message, excerpt
from fomo_kernel.model.money import Money
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.review import Review
from fomo_kernel.model.rule import CUSTOM, Rule
from fomo_kernel.render.document import Aside, Cell, Fold, Paragraph, TextTable, signed
from fomo_kernel.render.words import Words, is_option
from fomo_kernel.rules.catalogue import describe

# These bound the page's size, however large the book and however long a user's text.
LONGEST_SENTENCE = 600
LONGEST_NAME = 32
MOST_TRADES = 12
LEAST_MONEY = 0.5  # less is not worth a sentence


def _as_traded(order: Evidence) -> list[Evidence]:
    """Its fills, where it has them, each with its share of the effect."""
    whole = sum(fill.shares for fill in order.fills)
    return [
        Evidence(
            order.day,
            order.symbol,
            fill.shares,
            fill.price,
            order.currency,
            fill.source,
            order.effect and order.effect * fill.shares / whole,
        )
        for fill in order.fills
    ] or [order]


def _rows(orders: Sequence[Evidence]) -> list[Evidence]:
    """If their fills are too many, the orders with most are shown whole, so that none is lost."""
    parts = [_as_traded(order) for order in orders[:MOST_TRADES]]
    for at in sorted(range(len(parts)), key=lambda at: -len(parts[at])):
        if sum(map(len, parts)) > MOST_TRADES:
            parts[at] = [orders[at]]
    return [row for part in parts for row in part]


class Voice(Struct, frozen=True):
    words: Words
    currency: str

    @classmethod
    def of(cls, review: Review, words: Words) -> "Voice":
        return cls(words.naming(review.names), review.currency)

    def name(self, symbol: str) -> str:
        return excerpt(self.words.show(symbol), LONGEST_NAME)

    def say(self, key: str, /, **values: object) -> str:
        """A sentence of card.toml."""
        return excerpt(self.words.say(f"card.{key}", **values), LONGEST_SENTENCE)

    def tell(self, message: Message) -> str:
        return excerpt(replace(self.words, backticks=False).tell(message), LONGEST_SENTENCE)

    def rule(self, rule: Rule) -> str:
        """With the investor's own words for it, where they differ from the sentence."""
        sentence = self.tell(describe(rule))
        if rule.text and rule.kind != CUSTOM:
            return self.say("rule.in_own_words", sentence=sentence, text=rule.text)
        return sentence

    def money(self, amount: float) -> Money:
        return Money.of(amount, self.currency)

    def result(self, amount: float | None) -> Cell:
        return Cell("") if amount is None else signed(self.money(amount), self.words)

    def saving(self, cost: float | None) -> Cell:
        """A cost, shown as the result that it was for the investor: a loss if it cost money."""
        return self.result(None if cost is None else -cost)

    def headers(self, *keys: str) -> tuple[str, ...]:
        return tuple(self.say(f"columns.{key}") for key in keys)

    def narrated(self, text: str) -> Aside | None:
        return (
            Aside(self.say("asides.narrative"), excerpt(text, LONGEST_SENTENCE)) if text else None
        )

    def working(self, method: str, *tables: TextTable | None) -> Fold:
        """What a figure unfolds to."""
        summary = self.say("unfold_trades" if any(tables) else "unfold")
        return Fold(summary, (Paragraph(method, "muted"), *tables))

    def trades(
        self,
        evidence: Sequence[Evidence],
        effect: str = "",
        shown_as: Callable[[float | None], Cell] | None = None,
        due: bool = False,
    ) -> TextTable | None:
        """`effect` names the column that `shown_as` fills. With `due`, the rows are exits that a
        rule called for and that were never made.
        """
        shown = _rows(evidence)
        if not shown:
            return None
        columns = {
            "day": [Cell(trade.day.isoformat()) for trade in shown],
            "due" if due else "trade": [Cell(self.trade(trade, due)) for trade in shown],
        }
        if shown_as and any(trade.effect is not None for trade in shown):
            columns[effect] = [shown_as(trade.effect) for trade in shown]
        columns["position_from" if due else "source"] = [self._source(trade) for trade in shown]
        rows = tuple(zip(*columns.values(), strict=True))
        return TextTable(self.headers(*columns), rows, (2,) if effect in columns else ())

    def trade(self, trade: Evidence, due: bool = False) -> str:
        key = "due" if due else "buy" if trade.shares > 0 else "sell"
        if is_option(trade.symbol) and not due:
            key = f"option_{key if trade.price else 'ended'}"
        return self.say(
            f"trade.{key}",
            shares=abs(trade.shares),
            symbol=self.name(trade.symbol),
            price=Money.of(trade.price, trade.currency),
        )

    def _source(self, trade: Evidence) -> Cell:
        file, line = trade.source.file, trade.source.line
        return Cell(
            self.words.say("common.source", file=excerpt(file, 48), line=line) if file else ""
        )
