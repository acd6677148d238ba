"""Rows that can be read only by what the account held at the time.

An adjustment does not say which contract is the old one, an ending may give no quantity, and some
files show only the shares that an option delivered.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from decimal import Decimal
from itertools import product

from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import SALES, Meaning
from fomo_kernel.importers.statements.rows.actions import meaning_of
from fomo_kernel.importers.statements.rows.contracts.endings import (
    mark_deliveries,
    settle_in_cash,
)
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.share_moves import GOING_OUT
from fomo_kernel.model.contracts import Asset, Contract
from fomo_kernel.model.events import (
    POSTED_WITHIN,
    Conversion,
    Effect,
    Ending,
    EndingKind,
    Event,
    Side,
    Trade,
    TradeKind,
    delivered_side,
)
from fomo_kernel.model.money import ZERO

_DELIVERED = frozenset({TradeKind.DELIVERY})
_MOST_ADJUSTED = 200  # rows of one account and day; more are not paired
_SAME_STRIKE_VALUE = Decimal("0.01")  # a split's new strike is rounded to the cent

_Held = tuple[str, str]  # account and symbol
_Pair = tuple[ParsedRow, ParsedRow]  # the row that takes contracts away, and the one that adds


def link_contracts(outcome: Outcome) -> None:
    """Over all the tables of a file, once each has been read."""
    is_dependent = (
        type(e) is Ending or (type(e) is Trade and e.kind in _DELIVERED) for _, e in outcome.events
    )
    if not (outcome.waiting or any(is_dependent)):
        return
    settle_in_cash([row for row in outcome.waiting if row.meaning is Meaning.OPTION], outcome)
    _Walk(outcome, mark_deliveries(outcome)).run()
    outcome.waiting.clear()


class _Walk:
    def __init__(self, outcome: Outcome, explained: set[int]) -> None:
        self._outcome, self._explained = outcome, explained
        self._held: dict[_Held, Decimal] = defaultdict(Decimal)  # a short is negative
        self._terms: dict[str, Contract] = {}
        self._series: dict[str, list[str]] = defaultdict(list)  # the symbols on each underlying
        self._last_seen: dict[str, date] = {}
        self._dropped: set[int] = set()

    def run(self) -> None:
        events = self._outcome.events
        days: dict[date, list[int]] = defaultdict(list)
        for at, (_, event) in enumerate(events):
            if isinstance(event, Trade | Ending) and (event.contract or not _is_chosen(event)):
                days[event.day].append(at)
                self._last_seen[event.symbol] = max(
                    event.day, self._last_seen.get(event.symbol, date.min)
                )
        moves: dict[date, dict[str, list[ParsedRow]]] = defaultdict(lambda: defaultdict(list))
        for row in self._outcome.waiting:
            if row.meaning is not Meaning.OPTION:
                moves[row.day][row.account].append(row)
        for day in sorted({*days, *moves}):
            for rows in moves[day].values():
                self._adjust(rows)
            for at in sorted(days[day], key=lambda at: _turn(events[at][1])):
                self._step(at)
        self._mark_early_closes(max(days, default=date.min))
        events[:] = [pair for at, pair in enumerate(events) if at not in self._dropped]

    def _step(self, at: int) -> None:
        entry, event = self._outcome.events[at]
        if isinstance(event, Ending):
            held = self._held[event.account, event.symbol]
            quantity = event.quantity or abs(held) or Decimal(bool(event.cash))
            self._outcome.events[at] = entry, replace(event, quantity=quantity)
            self._reduce((event.account, event.symbol), quantity)
            if not quantity:
                self._dropped.add(at)
                self._outcome.note("unclear_contract", entry)
        elif isinstance(event, Trade):
            if event.contract and event.effect is Effect.CLOSE:
                self._reduce((event.account, event.symbol), event.quantity)
            elif event.contract:
                bought = event.signed_quantity
                self._add((event.account, event.symbol), event.contract, bought)
            if event.kind is TradeKind.DELIVERY and at not in self._explained:
                self._end_what_delivered(entry, event)

    def _mark_early_closes(self, last_day: date) -> None:
        """A broker that lists expiries lists them all. So what seems left over after its expiry
        was never opened: its first fills closed a position from before the file."""
        events = self._outcome.events
        lists_expiries = any(
            isinstance(e, Ending) and e.kind is EndingKind.EXPIRY for _, e in events
        )
        if not (lists_expiries and self._outcome.sheets[0][0].layout.broker):
            return
        unmarked = [
            (fill.day, at, fill)
            for at, (_, fill) in enumerate(events)
            if isinstance(fill, Trade) and fill.asset is Asset.OPTION and fill.effect is None
        ]
        for _, at, fill in sorted(unmarked, key=lambda each: each[:2]):
            held, expiry = (fill.account, fill.symbol), self._terms[fill.symbol].expiry or date.max
            left = self._held[held] if fill.side is Side.BUY else -self._held[held]
            if left < fill.quantity or (last_day - expiry).days <= POSTED_WITHIN:
                self._held[held] = ZERO
            else:
                events[at] = events[at][0], replace(fill, effect=Effect.CLOSE)
                self._reduce(held, fill.quantity)

    def _add(self, held: _Held, terms: Contract, quantity: Decimal) -> None:
        self._held[held] += quantity
        if held[1] not in self._terms:
            self._terms[held[1]] = terms
            self._series[terms.underlying].append(held[1])

    def _reduce(self, held: _Held, quantity: Decimal) -> None:
        before = self._held[held]
        self._held[held] = max(abs(before) - quantity, ZERO).copy_sign(before)

    def _open_on(self, account: str, underlying: str) -> list[tuple[str, Contract, Decimal]]:
        held = ((s, self._terms[s], self._held.get((account, s))) for s in self._series[underlying])
        return [(symbol, terms, quantity) for symbol, terms, quantity in held if quantity]

    def _end_what_delivered(self, entry: ParsedRow, shares: Trade) -> None:
        """Of the options held at that strike, those that expire first."""
        left = shares.quantity
        held = self._open_on(shares.account, shares.symbol)
        for symbol, terms, quantity in sorted(held, key=lambda each: each[1].expiry or date.max):
            kind = EndingKind.ASSIGNMENT if quantity < 0 else EndingKind.EXERCISE
            size, expiry = 1 if terms.is_on_future else terms.multiplier, terms.expiry or date.max
            fits = (terms.strike, delivered_side(kind, terms.right)) == (shares.price, shares.side)
            count = min(abs(quantity), left // size)
            if fits and count and (shares.day - expiry).days <= POSTED_WITHIN:
                ending = Ending(
                    day=min(shares.day, expiry),
                    source=shares.source,
                    account=shares.account,
                    symbol=symbol,
                    contract=terms,
                    kind=kind,
                    quantity=count,
                    currency=shares.currency,
                )
                self._outcome.events.append((replace(entry), ending))
                self._reduce((shares.account, symbol), count)
                left -= count * size

    def _adjust(self, rows: list[ParsedRow]) -> None:
        paired = set()
        for one, other in _pairs(rows, self._is_held) if len(rows) <= _MOST_ADJUSTED else ():
            paired |= {id(one), id(other)}
            new, old = sorted((one, other), key=self._seems_old)
            self._outcome.leave(old.line, "adjusted")
            self._outcome.leave(new.line, "adjusted")
            if old.security.symbol != new.security.symbol:  # else it moved between margin and cash
                given, received = abs(_change(old)), abs(_change(new))
                self._convert(new, old.security.symbol, _terms(old), given, received)
        for row in rows:
            if id(row) not in paired and not self._split(row):
                self._outcome.leave(row.line, "unclear_contract", word=row.word[:40])
                self._outcome.note("unclear_contract", row)

    def _is_held(self, row: ParsedRow) -> bool:
        return self._held[row.account, row.security.symbol] * _change(row) < 0

    def _seems_old(self, row: ParsedRow) -> tuple[bool, ...]:
        """Its signs, the surest first. A short leaves by a plus, so the quantity's is the last."""
        symbol, terms = row.security.symbol, _terms(row)
        return (
            self._is_held(row),
            "close" in " ".join(row.words[:2]).casefold(),
            not terms.adjusted,
            self._last_seen.get(symbol, date.min) < row.day,
            _change(row) < 0,
        )

    def _split(self, row: ParsedRow) -> bool:
        """Schwab names only the new contract, with the number that the split added."""
        new = _terms(row)
        for symbol, old, held in self._open_on(row.account, new.underlying):
            after = held + _change(row)
            gap = abs((old.strike or ZERO) * held - (new.strike or ZERO) * after)
            if _is_like(old, new) and gap <= _SAME_STRIKE_VALUE * abs(after):
                self._convert(row, symbol, old, abs(held), abs(after))
                self._outcome.leave(row.line, "adjusted")
                return True
        return False

    def _convert(
        self, new: ParsedRow, symbol: str, old: Contract, given: Decimal, received: Decimal
    ) -> None:
        into, terms = new.security.symbol, _terms(new)
        if symbol in self._terms:
            terms = replace(terms, multiplier=self._terms[symbol].multiplier)
        conversion = Conversion(
            **self._outcome.fields_of(new),
            symbol=symbol,
            into=into,
            given=given,
            received=received,
            contract=terms,
            former=None if symbol in self._terms else old,
        )
        self._outcome.events.append((new, conversion))
        self._reduce((new.account, symbol), given)
        self._add((new.account, into), terms, received.copy_sign(_change(new)))


def _pairs(rows: Sequence[ParsedRow], is_held: Callable[[ParsedRow], bool]) -> list[_Pair]:
    """An adjustment keeps the right and the expiry, and nearly keeps strike times quantity."""

    def distance(pair: _Pair) -> tuple[bool, bool, bool, Decimal]:
        """A special dividend may move a spread's strikes by more than they are apart."""
        one, other = (abs(_change(row)) * (_terms(row).strike or 1) for row in pair)
        is_renamed = len({_terms(row).underlying for row in pair}) > 1
        are_of_an_age = is_held(pair[0]) == is_held(pair[1])
        return one != other, are_of_an_age, is_renamed, abs(one - other) / (one + other)

    going, coming = [r for r in rows if _change(r) < 0], [r for r in rows if _change(r) > 0]
    alike = [(a, b) for a, b in product(going, coming) if _is_like(_terms(a), _terms(b))]
    pairs, taken = [], set[int]()
    for pair in sorted(alike, key=distance):
        if taken.isdisjoint(map(id, pair)):
            taken.update(map(id, pair))
            pairs.append(pair)
    return _in_order_of_strikes(pairs, is_held)


def _in_order_of_strikes(pairs: list[_Pair], is_held: Callable[[ParsedRow], bool]) -> list[_Pair]:
    """The lower of two strikes stays the lower, though the other's may be nearer to it."""
    alike: dict[Hashable, list[_Pair]] = defaultdict(list)
    for pair in pairs:
        key = ((replace(_terms(row), strike=None), _change(row), is_held(row)) for row in pair)
        alike[tuple(key)].append(pair)
    in_order: list[_Pair] = []
    for own in alike.values():
        going, coming = (sorted(side, key=_strike) for side in zip(*own, strict=True))
        in_order += zip(going, coming, strict=True)
    return in_order


def _strike(row: ParsedRow) -> Decimal:
    return _terms(row).strike or ZERO


def _is_like(one: Contract, other: Contract) -> bool:
    return (one.right, one.expiry) == (other.right, other.expiry)


def _terms(row: ParsedRow) -> Contract:
    assert row.security.contract is not None
    return row.security.contract


def _change(row: ParsedRow) -> Decimal:
    quantity = row.quantity or ZERO
    sells = row.leaves or any(meaning_of(word) in SALES for word in row.words)
    return -abs(quantity) if sells or row.meaning in GOING_OUT else quantity


def _is_chosen(event: Trade | Ending) -> bool:
    return isinstance(event, Trade) and event.kind is not TradeKind.DELIVERY


def _turn(event: Event) -> int:
    """Within a day: openings, closings, endings, and then what they delivered."""
    if isinstance(event, Trade):
        return 3 if event.kind is TradeKind.DELIVERY else int(event.effect is Effect.CLOSE)
    return 2
