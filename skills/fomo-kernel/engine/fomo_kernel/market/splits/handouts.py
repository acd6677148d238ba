"""Some brokers list a split's new shares as a distribution, with no word of a split."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import chain

from fomo_kernel.market.splits.listed import split_event
from fomo_kernel.market.splits.unpriced import Suspicion
from fomo_kernel.model.book import Book, Step, UncostedMove
from fomo_kernel.model.events import Event, Split, Trade, Transfer, events_of
from fomo_kernel.model.split_ratios import USUAL_RATIOS

_LARGE = 1.4  # times the holding


def distributed_splits(events: Sequence[Event], book: Book) -> list[Split]:
    """Shares handed out on a holding of the same shares, which they multiply by a usual ratio."""
    pooled = {
        (symbol, day): split_event(symbol, day, float(ratio))
        for symbol, day, ratio in _handouts(events, book)
        if ratio in USUAL_RATIOS
    }
    return list((pooled | _in_one_account(events)).values())


def unclear_handouts(events: Sequence[Event], book: Book) -> list[Suspicion]:
    """Large ones that no split explains. Some of the holding may be older than the record."""
    handouts = _handouts(events, book)
    return [Suspicion(s, day, True, False) for s, day, ratio in handouts if ratio >= _LARGE]


def _handouts(events: Sequence[Event], book: Book) -> Iterator[tuple[str, date, Fraction]]:
    """With the ratio by which each multiplies all accounts' shares, however those came."""
    handed = (e for e in events_of(Transfer, events) if e.may_be_split)
    days = {(each.symbol, each.day) for each in handed}
    if not days:
        return
    changes: dict[str, dict[date, float]] = {symbol: defaultdict(float) for symbol, _ in days}
    moves: Iterable[UncostedMove | Step] = chain(book.uncosted, book.steps)
    for move in moves:
        if move.symbol in changes:
            changes[move.symbol][move.day] += move.shares
    added: dict[tuple[str, date], float] = defaultdict(float)
    for move in book.uncosted:
        added[move.symbol, move.day] += move.shares
    for symbol in sorted(changes):
        held, is_all_free = 0.0, True
        for day, shares in sorted(changes[symbol].items()):
            if (symbol, day) not in days:
                is_all_free = False
            elif not is_all_free and min(round(held, 6), added[symbol, day]) > 0:
                yield symbol, day, 1 + Fraction(added[symbol, day] / held).limit_denominator(100)
            held += shares


def _in_one_account(events: Sequence[Event]) -> dict[tuple[str, date], Split]:
    """Another account that has the stock may list no handout."""
    symbols = {e.symbol for e in events_of(Transfer, events) if e.distributed}
    moves = (e for e in events if isinstance(e, Trade | Transfer | Split) and e.symbol in symbols)
    held: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    unclear: set[tuple[str, str]] = set()
    splits: dict[tuple[str, date], Split] = {}
    for move in sorted(moves if symbols else (), key=lambda m: (m.day, isinstance(m, Trade))):
        key = move.account, move.symbol
        if isinstance(move, Trade):
            held[key] += move.signed_quantity
            continue
        added = move.quantity if isinstance(move, Transfer) and move.distributed else Decimal(0)
        ratio = 1 + Fraction(added / held[key]).limit_denominator(100) if held[key] > 0 else 1
        if key in unclear or ratio < 1 or ratio not in USUAL_RATIOS:
            unclear.add(key)
        else:
            held[key] += added
            splits[move.symbol, move.day] = split_event(move.symbol, move.day, float(ratio))
    return splits
