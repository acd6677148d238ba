"""Which thesis belongs to which position, and when to quote it back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from math import prod

from msgspec.structs import replace

from fomo_kernel.model.book import Book, Cycle
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.performance import Position
from fomo_kernel.model.thesis import Thesis

_MOST_ASKED = 3
_LEAST_WEIGHT = 0.10
_MOST_QUOTED = 3


def theses_by_cycle(book: Book, theses: Sequence[Thesis]) -> dict[int, Thesis]:
    """The latest for each position cycle. A guess never displaces the user's own words."""
    current: dict[int, Thesis] = {}
    for number, thesis in paired_with_cycles(book, theses):
        if _outranks(thesis, current.get(number)):
            current[number] = thesis
    return current


def paired_with_cycles(book: Book, theses: Sequence[Thesis]) -> Iterator[tuple[int, Thesis]]:
    """Each thesis, restated, after the number of the position cycle that it is about."""
    cycles: dict[str, list[Cycle]] = defaultdict(list)
    for cycle in book.cycles:
        cycles[cycle.symbol].append(cycle)
    for thesis in (_restated(stored, book) for stored in theses):
        own = (c.number for c in cycles[thesis.symbol] if (c.closed or date.max) > thesis.day)
        if (number := next(own, None)) is not None:
            yield number, thesis


def _restated(thesis: Thesis, book: Book) -> Thesis:
    """Under the holding's latest name, and in the share units of the as-of date."""
    symbol = book.renamed.get(thesis.symbol, thesis.symbol)
    units = prod(ratio for day, ratio in book.splits.get(symbol, ()) if day > thesis.day)
    return replace(
        thesis,
        symbol=symbol,
        stop=thesis.stop and thesis.stop / units,
        target=thesis.target and thesis.target / units,
        size=thesis.size and thesis.size * units,
    )


def _outranks(later: Thesis, earlier: Thesis | None) -> bool:
    return earlier is None or later.author == "user" or earlier.author == "agent"


def open_theses(book: Book, theses: Sequence[Thesis]) -> dict[str, Thesis]:
    """By symbol, for what is held now."""
    with_cycles = {cycle.symbol for cycle in book.cycles}
    current: dict[str, Thesis] = {}
    for thesis in (_restated(stored, book) for stored in theses):
        # Shares of unknown cost have no cycle.
        only_uncosted = thesis.symbol in book.holdings and thesis.symbol not in with_cycles
        if only_uncosted and _outranks(thesis, current.get(thesis.symbol)):
            current[thesis.symbol] = thesis
    by_cycle = theses_by_cycle(book, theses)
    return current | {t.symbol: t for n, t in by_cycle.items() if not book.cycles[n].closed}


def expired_horizons(current: Mapping[str, Thesis], as_of: date) -> dict[str, int]:
    """A horizon runs from the day that it was stated. A guess is never held against the user."""
    return {
        symbol: days
        for symbol, thesis in current.items()
        if thesis.author == "user"
        and (days := thesis.horizon_days)
        and (as_of - thesis.day).days > days
    }


def worth_a_thesis(positions: Sequence[Position], current: Mapping[str, Thesis]) -> list[str]:
    large = (p for p in positions if (p.weight or 0) >= _LEAST_WEIGHT and not p.instrument.exempt)
    return [p.symbol for p in large if p.symbol not in current][:_MOST_ASKED]


def quoted(thesis: Thesis) -> Message:
    parts = [
        message(f"memory.thesis.{name}", text=text)
        for name, text in (("why", thesis.why), ("wrong_if", thesis.wrong_if))
        if text
    ]
    if thesis.horizon_days:
        parts.append(message("memory.thesis.horizon", count=thesis.horizon_days))
    for name, price in (("stop", thesis.stop), ("target", thesis.target)):
        if price:
            parts.append(message(f"memory.thesis.{name}", price=price))
    if thesis.size:
        parts.append(message("memory.thesis.size", shares=thesis.size))
    return message(f"memory.thesis.by_{thesis.author}", day=str(thesis.day), parts=tuple(parts))


def thesis_reminders(book: Book, theses: Sequence[Thesis], since: date) -> list[Message]:
    reminders = [
        message(f"memory.thesis.{occasion}", symbol=thesis.symbol, thesis=quoted(thesis))
        for number, thesis in theses_by_cycle(book, theses).items()
        if (occasion := next(_occasions(book.cycles[number], thesis, since, book.as_of), None))
    ]
    return reminders[:_MOST_QUOTED]


def _occasions(cycle: Cycle, thesis: Thesis, since: date, as_of: date) -> Iterator[str]:
    for step in reversed(cycle.steps):
        if step.day > since and step.is_decision:
            yield "added" if step.grows else "sold"
    if thesis.horizon_days and not cycle.closed:
        then, now = ((day - thesis.day).days for day in (since, as_of))
        if then <= thesis.horizon_days < now:
            yield "outstayed"
