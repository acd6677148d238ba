"""A question about the book, put to the given files or else to coach memory."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.market.options import OnProgress
from fomo_kernel.model.book import Book
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Ending, Event, OtherTrade, Trade
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.results import Selection
from fomo_kernel.workflow.book_notes import book_notes, left_out
from fomo_kernel.workflow.memory import Memory, recall_some
from fomo_kernel.workflow.names import known_names
from fomo_kernel.workflow.portfolio import load_portfolio
from fomo_kernel.workflow.settings import Settings

_MOST_CHOICES = 30


class Filters(Struct, frozen=True):
    """As the user typed them."""

    first: date = date.min
    last: date = date.max
    account: str | None = None
    symbol: str | None = None
    asset: Asset | None = None


class Lookup(Struct, frozen=True):
    portfolio: Portfolio
    selection: Selection
    accounts: dict[str, str]  # the name to show for each
    notes: tuple[Message, ...]  # on what the figures leave out
    memory: Memory  # empty when files were given
    filters: Filters

    @property
    def scope(self) -> Iterator[Message]:
        """The filters in words."""
        selection, typed = self.selection, (self.filters.symbol or "").strip().upper()
        if names := sorted(self.accounts[account] for account in selection.accounts):
            yield message("results.scope.account", names=some_of(names, 3), count=len(names))
        if symbols := selection.symbols:
            yield message("results.scope.symbol", name=min(symbols) if len(symbols) == 1 else typed)
        if selection.asset:
            yield message(f"results.scope.kinds.{selection.asset}")
        if selection.first > date.min:
            yield message("results.scope.first", day=str(selection.first))
        if selection.last < date.max:
            yield message("results.scope.last", day=str(selection.last))


def look_up(
    files: Sequence[Path],
    filters: Filters,
    settings: Settings,
    progress: OnProgress,
    follows_sold: bool = False,
) -> Lookup:
    """With `follows_sold`, the symbol asked about is priced up to today even if long since sold."""
    memory = Memory() if files else recall_some(settings.root)
    events, read_notes = _from_files(files, settings) if files else (memory.events, ())
    portfolio = load_portfolio(events, settings, progress, memory)
    book = portfolio.book
    accounts = account_names({movement.event.account for movement in book.movements})
    selection = Selection(
        filters.first,
        filters.last,
        frozenset(() if filters.account is None else accounts_meant(filters.account, accounts)),
        frozenset(() if filters.symbol is None else symbols_meant(filters.symbol, book)),
        filters.asset,
    )
    if follows_sold and (sold := selection.symbols & book.currencies.keys() - book.holdings.keys()):
        portfolio = load_portfolio(events, settings, progress, memory, tuple(sold))
    notes = (*book_notes(portfolio), *read_notes)
    if left_out(book) and selection != Selection():
        notes = (*notes, message("results.whole_account"))
    notes = (*_went_on_elsewhere(book, selection), *notes)
    return Lookup(portfolio, selection, accounts, notes, memory, filters)


def _went_on_elsewhere(book: Book, selection: Selection) -> Iterator[Message]:
    """A merger puts open contracts on another company, where their result is then counted."""
    others = {
        book.underlying(cycle.symbol)
        for campaign in (book.campaigns if selection.symbols else ())
        if campaign.cycles[0].symbol in selection.symbols
        for cycle in campaign.cycles
    }.difference(map(book.underlying, selection.symbols))
    if others:
        yield message("results.went_on", symbols=some_of(sorted(others)))


def _from_files(
    files: Sequence[Path], settings: Settings
) -> tuple[Sequence[Event], tuple[Message, ...]]:
    from fomo_kernel.workflow.intake import read_statements, take_in  # the readers are slow to load

    intake = take_in(Memory(), read_statements(files, settings), settings)
    return intake.update.events, intake.notes


def account_names(accounts: Collection[str]) -> dict[str, str]:
    """The label, or else the broker. Two that would read alike get their whole names."""
    short = {a: re.sub(r"~\w\w", "", a.partition(":")[2]) or a.rstrip(":") for a in accounts}
    uses = Counter(short.values())
    return {
        a: name if uses[name] == 1 else a.replace(":", " ").strip() for a, name in short.items()
    }


def accounts_meant(typed: str, names: dict[str, str]) -> list[str]:
    """By its name, else by a word of it or its broker, else by how its number ends."""
    wanted, digits = " ".join(typed.casefold().split()), re.sub(r"\D", "", typed)
    word = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])")
    found = (
        [account for account, name in names.items() if name == wanted]
        or [account for account in names if wanted and word.search(account)]
        or [a for a in names if (end := re.search(r"…(\d+)", a)) and digits.endswith(end[1])]
    )
    if not found:
        key = "unknown_account" if any(names.values()) else "no_accounts"
        choices = _choices(filter(None, names.values()))
        raise Refusal("unknown_account", f"results.{key}", typed=typed, choices=choices)
    return found


def symbols_called(typed: str, known: Collection[str], book: Book) -> list[str]:
    """People use a former ticker or the name on their card, or type 2330 for 2330.TW."""
    wanted = typed.strip().upper()
    wanted = book.renamed.get(wanted, wanted).upper()
    return (
        [symbol for symbol in known if symbol.upper() == wanted]
        or [symbol for symbol in known if re.split(r"[.-]| \(", symbol.upper())[0] == wanted]
        or [s for s, name in known_names(book).items() if s in known and name.upper() == wanted]
    )


def symbols_meant(typed: str, book: Book) -> list[str]:
    """An underlying takes in its contracts."""
    families: dict[str, str] = {}
    for movement in book.movements:
        if not isinstance(event := movement.event, OtherTrade) and event.symbol:
            contract = event.contract if isinstance(event, Trade | Ending) else None
            families[event.symbol] = contract.underlying if contract else event.symbol
    called = symbols_called(typed, {*families, *families.values()}, book)
    found = [symbol for symbol, family in families.items() if symbol in called or family in called]
    if not families:
        raise Refusal("unknown_symbol", "results.no_symbols", typed=typed)
    if not found:
        choices = _choices(families.values())
        raise Refusal("unknown_symbol", "results.unknown_symbol", typed=typed, choices=choices)
    return found


def _choices(names: Iterable[str]) -> Message:
    return some_of(sorted(set(names)), _MOST_CHOICES)
