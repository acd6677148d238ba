"""Shares that options delivered, set against those options. Another export may have them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.book.adjustments import ContractEvent
from fomo_kernel.model.contracts import Contract, Right
from fomo_kernel.model.events import (
    POSTED_WITHIN,
    Effect,
    Ending,
    EndingKind,
    Event,
    Side,
    Trade,
    TradeKind,
    delivered_side,
    events_of,
)
from fomo_kernel.model.money import ZERO

_DELIVERY = TradeKind.DELIVERY
_COVERED_WITHIN = 7  # days


def as_delivered(events: list[Event], of_contracts: Sequence[ContractEvent]) -> list[Event]:
    """Each delivery on the day that it counts from, and marked if it may open a short."""
    if not any(type(event) is Trade and event.kind is _DELIVERY for event in events):
        return events
    return _with_shorts(_in_time(events, of_contracts), of_contracts)


def _in_time(events: list[Event], of_contracts: Sequence[ContractEvent]) -> list[Event]:
    """Shares that are posted days after their option ended may have been sold meanwhile."""
    ended: dict[tuple[str, str, Decimal | None], list[date]] = defaultdict(list)
    for ending in events_of(Ending, of_contracts):
        if ending.delivers:
            terms = ending.contract
            ended[ending.account, terms.underlying, terms.strike].append(ending.day)
    if not ended:
        return events
    sold = {(t.account, t.symbol, t.day) for t in events_of(Trade, events) if t.side is Side.SELL}

    def in_time(bought: Trade) -> Trade:
        for day in ended[bought.account, bought.symbol, bought.price]:
            late = (bought.day - day).days
            meanwhile = (day + timedelta(n) for n in range(late if late <= POSTED_WITHIN else 0))
            if any((bought.account, bought.symbol, each) in sold for each in meanwhile):
                return replace(bought, day=day, time="")
        return bought

    return [
        in_time(e) if type(e) is Trade and e.kind is _DELIVERY and e.side is Side.BUY else e
        for e in events
    ]


def _with_shorts(events: list[Event], of_contracts: Sequence[ContractEvent]) -> list[Event]:
    """A delivered sale of shares that are not held is of older ones, unless the next trade covers.

    A plain buy does so only behind a spread, since people also buy back what was called away.
    """
    options, shorts = _Options(of_contracts), set[int]()
    waiting: dict[tuple[str, str], list[Trade]] = {}
    fills = sorted(events_of(Trade, events), key=attrgetter("day"))
    bought: dict[Hashable, Decimal] = defaultdict(Decimal)
    for fill in fills:
        if fill.side is Side.BUY:
            bought[fill.account, fill.symbol, fill.day] += fill.quantity
    for fill in fills:
        if fill.kind is _DELIVERY and fill.side is Side.SELL:
            waiting.setdefault((fill.account, fill.symbol), []).append(fill)
        elif (sales := waiting.pop((fill.account, fill.symbol), None)) and fill.side is Side.BUY:
            is_soon = (fill.day - sales[0].day).days <= _COVERED_WITHIN
            says_so = fill.kind in (TradeKind.SHORT, TradeKind.SIGNED)
            counts = fill.quantity, bought[fill.account, fill.symbol, fill.day]
            is_as_many = sum(sale.quantity for sale in sales) in counts
            if says_so or (is_soon and is_as_many and options.was_a_spread(sales[0])):
                shorts.update(map(id, sales))
    return [replace(e, effect=Effect.OPEN) if id(e) in shorts else e for e in events]


def unlisted_endings(of_contracts: Sequence[ContractEvent], fills: Sequence[Trade]) -> list[Ending]:
    """Some brokers list only the shares, and the option may have been opened in an earlier file."""
    deliveries = [fill for fill in fills if fill.kind is _DELIVERY] if of_contracts else []
    options = _Options(of_contracts if deliveries else ())
    return [ending for shares in deliveries for ending in options.end_by(shares)]


class _Options:
    def __init__(self, events: Sequence[ContractEvent]) -> None:
        # By account and underlying, and then once by strike and once by expiry.
        self._rows: dict[Hashable, list[Trade | Ending]] = defaultdict(list)
        self._delivering: dict[tuple[str, str], list[Ending]] = defaultdict(list)
        for event in events:
            if isinstance(event, (Trade, Ending)) and (terms := event.contract) and terms.right:
                self._rows[event.account, terms.underlying, terms.strike].append(event)
                self._rows[event.account, terms.underlying, terms.expiry].append(event)
                if isinstance(event, Ending) and event.delivers:
                    self._delivering[event.account, terms.underlying].append(event)

    def was_a_spread(self, sale: Trade) -> bool:
        """Whether as many calls of the assigned one's expiry had been bought."""
        ending = self._listed_for(sale)
        if ending is None or ending.kind is not EndingKind.ASSIGNMENT:
            return False
        rows = self._rows[sale.account, sale.symbol, ending.contract.expiry]
        held = _held(rows, ending.day - timedelta(1)).values()
        calls = (n for terms, n in held if n > 0 and terms.right is Right.CALL)
        return sum(calls, ZERO) >= ending.quantity

    def _listed_for(self, shares: Trade) -> Ending | None:
        for listed in self._delivering[shares.account, shares.symbol]:
            is_its = listed.contract.adjusted or listed.contract.strike == shares.price
            if is_its and abs((listed.day - shares.day).days) <= POSTED_WITHIN:
                return listed
        return None

    def end_by(self, shares: Trade) -> Iterator[Ending]:
        """Of the options held at that strike, those that expire first. None if a row says which."""
        if self._listed_for(shares):
            return
        rows, left = self._rows[shares.account, shares.symbol, shares.price], shares.quantity
        held = _held(rows, shares.day).items()
        for symbol, (terms, count) in sorted(held, key=lambda each: each[1][0].expiry or date.max):
            kind = EndingKind.ASSIGNMENT if count < 0 else EndingKind.EXERCISE
            fits = delivered_side(kind, terms.right) is shares.side
            if fits and (ended := min(abs(count), left // terms.multiplier)):
                left -= ended * terms.multiplier
                ending = Ending(
                    day=min(shares.day, terms.expiry or date.max),
                    source=shares.source,
                    account=shares.account,
                    id=f"{shares.id}-end",
                    symbol=symbol,
                    contract=terms,
                    kind=kind,
                    quantity=ended,
                    currency=shares.currency,
                )
                rows.append(ending)
                yield ending


def _held(rows: Sequence[Trade | Ending], day: date) -> dict[str, tuple[Contract, Decimal]]:
    """At the end of that day. A short's count is negative."""
    held: dict[str, tuple[Contract, Decimal]] = {}
    for row in sorted(rows, key=attrgetter("day")):
        terms = row.contract
        if terms and row.day <= day and (day - (terms.expiry or day)).days <= POSTED_WITHIN:
            _, count = held.get(row.symbol, (terms, ZERO))
            if isinstance(row, Trade) and row.effect is not Effect.CLOSE:
                count += row.signed_quantity
            else:
                count = max(ZERO, abs(count) - row.quantity).copy_sign(count)
            held[row.symbol] = terms, count
    return held
