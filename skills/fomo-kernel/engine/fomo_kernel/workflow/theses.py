"""Which thesis belongs to which position, and how the position has gone against it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Book, Cycle, Step
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.performance import Position
from fomo_kernel.model.thesis import Thesis

_MOST_ASKED = 3
_LEAST_WEIGHT = 0.10
_NEAR = 0.02  # a fill this close to a level was meant for it
_FAR = 0.05  # a sale this far past a stop was not made at it
_EARLY = 0.5  # of a horizon


class PassedLevel(NamedTuple):
    symbol: str
    is_stop: bool
    line: Message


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
    for cycle in book.cycles if theses else ():
        cycles[cycle.symbol].append(cycle)
    for thesis in (_restated(stored, book) for stored in theses):
        own = (c.number for c in cycles[thesis.symbol] if (c.closed or date.max) > thesis.day)
        if (number := next(own, None)) is not None:
            yield number, thesis


def _restated(thesis: Thesis, book: Book) -> Thesis:
    """Under the holding's latest name, and in the share units of the as-of date."""
    symbol = book.renamed.get(thesis.symbol, thesis.symbol)
    units = book.split_since(symbol, thesis.day)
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
    if not theses:
        return {}
    with_cycles = {cycle.symbol for cycle in book.cycles}
    current: dict[str, Thesis] = {}
    for thesis in (_restated(stored, book) for stored in theses):
        # Shares of unknown cost have no cycle.
        only_uncosted = thesis.symbol in book.holdings and thesis.symbol not in with_cycles
        if only_uncosted and _outranks(thesis, current.get(thesis.symbol)):
            current[thesis.symbol] = thesis
    by_cycle = theses_by_cycle(book, theses)
    return current | {t.symbol: t for n, t in by_cycle.items() if not book.cycles[n].closed}


def expired_horizons(book: Book, theses: Sequence[Thesis]) -> dict[str, int]:
    """A horizon runs from the day that it was stated. A guess is never held against the user."""
    return {
        symbol: days
        for symbol, thesis in open_theses(book, theses).items()
        if thesis.author == "user"
        and (days := thesis.horizon_days)
        and (book.as_of - thesis.said_on("horizon_days")).days > days
    }


def worth_a_thesis(positions: Sequence[Position], current: Mapping[str, Thesis]) -> list[str]:
    large = (p for p in positions if (p.weight or 0) >= _LEAST_WEIGHT and not p.instrument.exempt)
    return [p.symbol for p in large if p.symbol not in current][:_MOST_ASKED]


def quoted(thesis: Thesis, book: Book) -> Message:
    parts = [
        message(f"memory.thesis.{name}", text=text)
        for name, text in (("why", thesis.why), ("wrong_if", thesis.wrong_if))
        if text
    ]
    if thesis.horizon_days:
        horizon = message("memory.thesis.horizon", count=thesis.horizon_days)
        if (since := thesis.said_on("horizon_days")) < thesis.day:
            horizon = message("memory.thesis.counted_from", horizon=horizon, day=str(since))
        parts.append(horizon)
    for name, price in (("stop", thesis.stop), ("target", thesis.target)):
        if price:
            parts.append(message(f"memory.thesis.{name}", price=price))
    if thesis.size:
        parts.append(message("memory.thesis.size", shares=thesis.size))
    said = message(f"memory.thesis.by_{thesis.author}", day=str(thesis.day), parts=tuple(parts))
    has_figures = thesis.stop or thesis.target or thesis.size
    if has_figures and book.split_since(thesis.symbol, thesis.day) != 1:
        return message("memory.thesis.restated", said=said)
    return said


def held_against(step: Step, thesis: Thesis, book: Book) -> Iterator[Message]:
    """Where one order stands against what the user had said, in the shares of its own day."""
    if thesis.author != "user" or step.day < thesis.day:
        return
    side = 1 if (step.held_before or step.held_after) > 0 else -1
    slack = 0.0 if step.grows else _NEAR
    past_stop = thesis.stop and side * (step.price / thesis.stop - 1) < slack
    past_target = thesis.target and side * (step.price / thesis.target - 1) > -slack
    split, currency = book.split_since(step.symbol, step.day), book.currencies[step.symbol]
    stop, target = (Money.of(split * (at or 0.0), currency) for at in (thesis.stop, thesis.target))
    held = (step.day - thesis.said_on("horizon_days")).days
    beyond = abs(step.price / thesis.stop - 1) if thesis.stop else 0.0
    if past_stop and step.grows:
        yield message("week.thesis.add_past_stop", stop=stop)
    elif past_stop:
        key = "week.thesis.exit_past_stop" if beyond > _FAR else "week.thesis.exit_at_stop"
        yield message(key, stop=stop, beyond=beyond)
    elif past_target:
        key = "week.thesis.add_past_target" if step.grows else "week.thesis.exit_at_target"
        yield message(key, target=target)
    elif not step.held_after and thesis.horizon_days and held < _EARLY * thesis.horizon_days:
        yield message("week.thesis.exit_early", held=held, count=thesis.horizon_days)
    if step.grows and thesis.size and abs(step.held_after) > thesis.size:
        made, size = abs(step.held_after) / split, thesis.size / split
        yield message("week.thesis.add_past_size", held=made, size=size)


def passed_levels(portfolio: Portfolio, theses: Sequence[Thesis], since: date) -> list[PassedLevel]:
    """Of what is still held, stops first. A stop is named for as long as the price is past it."""
    book, found = portfolio.book, []
    for symbol, thesis in open_theses(book, theses).items():
        if thesis.author != "user" or symbol not in book.holdings:
            continue
        if line := _stop_line(thesis, portfolio, since):
            found.append(PassedLevel(symbol, True, line))
        elif line := _target_line(thesis, portfolio, since):
            found.append(PassedLevel(symbol, False, line))
        said = thesis.said_on("horizon_days")
        then, now = ((day - said).days for day in (since, book.as_of))
        if (days := thesis.horizon_days) and then <= days < now:
            line = message("week.thesis.outstayed", symbol=symbol, day=str(said), count=days)
            if thesis.why:
                line = message("week.thesis.with_why", line=line, why=thesis.why)
            found.append(PassedLevel(symbol, False, line))
    return sorted(found, key=lambda level: not level.is_stop)


def _stop_line(thesis: Thesis, portfolio: Portfolio, since: date) -> Message | None:
    past = _days_past(thesis, portfolio, against=True)
    new = [day for day, is_past in past.items() if is_past and day > since]
    is_past_now = bool(past) and past[max(past)]
    if not new and not is_past_now:
        return None
    figures = _figures(thesis, portfolio) | {"stop": _price(thesis.stop, thesis, portfolio)}
    earlier = [is_past for day, is_past in past.items() if day <= since]
    if not new or earlier[-1:] == [True]:
        if not is_past_now:
            return None
        if not portfolio.is_priced(thesis.symbol):
            return message("week.thesis.stop_passed_then", day=str(max(past)), **figures)
        return message("week.thesis.stop_still_passed", **figures)
    key = "week.thesis.stop_passed" if is_past_now else "week.thesis.stop_recovered"
    line = message(key, day=str(new[0]), **figures)
    if thesis.wrong_if and is_past_now:
        return message("week.thesis.with_wrong_if", line=line, wrong_if=thesis.wrong_if)
    return line


def _target_line(thesis: Thesis, portfolio: Portfolio, since: date) -> Message | None:
    past = _days_past(thesis, portfolio, against=False)
    first = next((day for day, is_past in past.items() if is_past), since)
    if first <= since:
        return None
    figures = _figures(thesis, portfolio) | {"target": _price(thesis.target, thesis, portfolio)}
    return message("week.thesis.target_reached", day=str(first), **figures)


def _days_past(thesis: Thesis, portfolio: Portfolio, against: bool) -> dict[date, bool]:
    """For each price since its stop, or else its target, was set: whether it was at or past that.

    The prices are closes, or the user's own fills where there are none.
    """
    level = thesis.stop if against else thesis.target
    said = thesis.said_on("stop" if against else "target")
    if not level:
        return {}
    book, series = portfolio.book, portfolio.market.series.get(thesis.symbol)
    if series:
        recent = (series.days > said.toordinal()) & (series.days <= book.as_of.toordinal())
        days = map(date.fromordinal, series.days[recent].tolist())
        prices = dict(zip(days, series.close[recent].tolist(), strict=True))
    else:
        own = (s for s in book.steps if s.symbol == thesis.symbol and s.is_decision)
        prices = {step.day: step.price for step in own if step.day > said}
    downward = (book.holdings[thesis.symbol].shares > 0) == against
    return {day: price <= level if downward else price >= level for day, price in prices.items()}


def _figures(thesis: Thesis, portfolio: Portfolio) -> dict[str, str | Money]:
    latest = portfolio.last_price(thesis.symbol)
    return {"symbol": thesis.symbol, "price": _price(latest, thesis, portfolio)}


def _price(amount: float | None, thesis: Thesis, portfolio: Portfolio) -> Money:
    return Money.of(amount or 0.0, portfolio.currency_of(thesis.symbol))
