"""Options and futures in the fold: their fills, their endings, and those that never got one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain, pairwise

from fomo_kernel.book.adjustments import ContractEvent, turned_the_right_way, unlisted_renames
from fomo_kernel.book.days import by_day, until
from fomo_kernel.book.deliveries import as_delivered, unlisted_endings
from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.lots import Lots, costed
from fomo_kernel.book.trading import Trading
from fomo_kernel.model.book import Book, Contracts, Disposal, Lapse, Movement
from fomo_kernel.model.contracts import Asset, Contract
from fomo_kernel.model.events import (
    Conversion,
    Effect,
    Ending,
    EndingKind,
    Event,
    Side,
    Trade,
    events_of,
)
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.source import NO_SOURCE

# Given the row that an option lacks, and the day on which its position was opened.
IsWorthless = Callable[[Ending, date], bool]
_OPTION, _FUTURE, _CLOSE = Asset.OPTION, Asset.FUTURE, Effect.CLOSE
_FEWEST_PAUSES = 20  # to know how long an account is apt to lie idle


def split_off(events: Iterable[Event]) -> tuple[list[Event], list[ContractEvent]]:
    """The events of shares, coins and cash, and those of contracts."""
    others: list[Event] = []
    own: list[ContractEvent] = []
    for event in events:
        if isinstance(event, (Trade, Ending, Conversion)) and event.contract:
            own.append(event)
        else:
            others.append(event)
    return as_delivered(others, own), turned_the_right_way(own)


class ContractFold:
    """The terms are known at once, so that prices can be looked up before it is run."""

    def __init__(
        self, events: Iterable[ContractEvent], shares: Book, exported: date | None = None
    ) -> None:
        """`exported` is the latest day on which the statements can have been made."""
        self._shares, self._exported, as_of = shares, exported, shares.as_of
        self.events = until(events, as_of)
        if endings := unlisted_endings(self.events, shares.trades):
            self.events = until([*self.events, *endings], as_of)
        self.terms: dict[str, Contract] = {}
        last_seen: dict[str, date] = {}
        for event in self.events:
            symbol = event.symbol
            last_seen[symbol] = event.day
            if type(event) is Conversion:
                symbol = event.into
                last_seen[symbol] = event.day
            if symbol not in self.terms and event.contract:
                self.terms[symbol] = event.contract
        if renames := unlisted_renames(self.events, self.terms, shares.renamed):
            self.events = until([*self.events, *renames], as_of)
        self.assets = {s: _OPTION if terms.right else _FUTURE for s, terms in self.terms.items()}
        self._due: dict[date, list[str]] = defaultdict(list)
        for symbol, terms in self.terms.items():
            if terms.expiry and terms.expiry < as_of:
                # Some brokers post an ending days after the expiry.
                self._due[max(terms.expiry, last_seen[symbol])].append(symbol)
        self.inventory = Inventory(self.terms)
        self.trading = Trading(self.inventory)
        self.movements: dict[date, list[Movement]] = {}
        self._lapses: list[Lapse] = []
        self._reopenings: list[Trade] = []

    def run(self, is_worthless: IsWorthless = lambda ending, opened: False) -> None:
        days = by_day(self.events)
        for day in sorted(days.keys() | self._due.keys()):
            movements = self.movements[day] = []
            listed = days.get(day, [])
            if (in_turn := sorted(listed, key=_turn)) != listed:
                self._reopenings += self._listed_after_a_close(listed)
            for event in in_turn:
                if isinstance(event, Trade):
                    movements.append(self._trade(event))
                elif isinstance(event, Ending):
                    movements.append(self._end(event))
                else:
                    self._adjust(event)
            if day in self._due:
                movements += self._expire(self._due[day], day, is_worthless)
            self.inventory.steps.end_day()

    def _listed_after_a_close(self, day: list[ContractEvent]) -> Iterator[Trade]:
        """After one that left nothing. Closing more than is held shows rows out of order."""
        held: dict[tuple[str, str, bool], Decimal] = {}
        closed = set[tuple[str, str, bool]]()
        for fill in day:
            if not isinstance(fill, Trade) or fill.seconds is not None:
                continue
            closes = fill.effect is _CLOSE
            key = fill.account, fill.symbol, (fill.side is Side.BUY) is closes
            before = held.setdefault(key, self.inventory.available(*key))
            held[key] = before - fill.quantity if closes else before + fill.quantity
            if closes and not held[key]:
                closed.add(key)
            elif not closes and key in closed:
                yield fill

    def _trade(self, trade: Trade) -> Movement:
        before = len(self.trading.disposals)
        self.trading.book_contract(trade, self._is_undone)
        if trade.asset is not _FUTURE:
            return Movement(trade)
        gain = sum(map(_before_fees, self.trading.disposals[before:]), ZERO)
        return Movement(trade, gain - trade.fee)

    def _is_undone(self, close: Trade, excess: Decimal) -> bool:
        """Whether the contract's next rows are closes on the other side, of just this much.

        No account is both long and short of one contract, so they cannot all close older ones.
        """
        later = self._next_rows.get(id(close))
        while isinstance(later, Trade) and later.effect is _CLOSE and later.side is not close.side:
            excess -= later.quantity
            if excess <= 0:
                break
            later = self._next_rows.get(id(later))
        return not excess

    @cached_property
    def _next_rows(self) -> dict[int, ContractEvent]:
        """By an event's `id`, the one that follows it in its account and contract."""
        following: dict[int, ContractEvent] = {}
        last: dict[tuple[str, str], ContractEvent] = {}
        for event in sorted(self.events, key=lambda event: (event.day, _turn(event))):
            if before := last.get((event.account, event.symbol)):
                following[id(before)] = event
            last[event.account, event.symbol] = event
        return following

    def _end(self, ending: Ending) -> Movement:
        if ending.asset is _FUTURE:  # with no final price, its result cannot be known
            for missing, short in self._missing_endings(ending.symbol, ending.day):
                self._lapse(missing, short)
        else:
            self.trading.end(ending)
        return Movement(ending, ending.cash - ending.fee)

    def _expire(self, symbols: list[str], day: date, is_worthless: IsWorthless) -> list[Movement]:
        """What no row has ended lapses, unless it is known to have been worth nothing."""
        movements, unknown = [], []
        for symbol in symbols:
            for ending, short in self._missing_endings(symbol, day):
                opened = self.inventory.steps.open_since(symbol, short)
                if opened and not self._record_stops(ending) and is_worthless(ending, opened):
                    self.trading.end(ending, sides=[short])
                    movements.append(Movement(ending, ZERO))
                else:
                    unknown.append((ending, short))
        for ending, short in unknown:
            self._lapse(ending, short)
        for symbol in symbols:
            self.inventory.forget(symbol)
        return movements

    def _record_stops(self, missing: Ending) -> date | None:
        """The account's last day on record, if its export was made before this expiry.

        What happened next is then unknown: the contract may have been closed at any price.
        """
        last, expiry = self._last_days.get(missing.account, self._exported), missing.contract.expiry
        return last if last and expiry and last < expiry else None

    @cached_property
    def _last_days(self) -> dict[str, date]:
        """Of the accounts where silence means that the export had ended: it says when, their
        broker lists expiries, or they were never before silent for so long."""
        days: dict[str, set[date]] = defaultdict(set)
        listed = (event for event in self.events if event.source != NO_SOURCE)
        for event in chain(listed, (movement.event for movement in self._shares.movements)):
            days[event.account].add(event.day)
        endings = events_of(Ending, self.events)
        listing = {ending.account for ending in endings if ending.kind is EndingKind.EXPIRY}
        for account, day in self._shares.stated_ends.items():
            days[account].add(day)
            listing.add(account)
        return {
            account: max(active)
            for account, active in days.items()
            if account in listing or _fell_silent(sorted(active), self._shares.as_of)
        }

    def _adjust(self, change: Conversion) -> None:
        """The lots become lots of the new contract, at the same cost."""
        inventory = self.inventory
        if change.symbol not in inventory.currencies or not (change.given and change.received):
            return
        inventory.currencies.setdefault(change.into, inventory.currencies[change.symbol])
        short = not inventory.available(change.account, change.symbol)
        lots = Lots(inventory.move_out(change, change.account, change.symbol, change.given, short))
        lots.rescale(Fraction(change.received) / Fraction(change.given))
        inventory.move_in(change, change.account, change.into, list(lots.queue), short)

    def _missing_endings(self, symbol: str, day: date) -> Iterator[tuple[Ending, bool]]:
        """One for each account that still holds it, and whether that is short."""
        for short in (False, True):
            for account, lots in self.inventory.accounts(symbol, short).items():
                if lots.total:
                    ending = Ending(
                        day=day,
                        source=NO_SOURCE,
                        account=account,
                        id=f"{lots.queue[0].opening.id}-end",
                        symbol=symbol,
                        contract=self.terms[symbol],
                        kind=EndingKind.EXPIRY,
                        quantity=lots.total,
                        currency=self.inventory.currencies[symbol],
                        asset=self.assets[symbol],
                    )
                    yield ending, short

    def _lapse(self, end: Ending, short: bool) -> None:
        _, cost = costed(self.inventory.move_out(end, end.account, end.symbol, end.quantity, short))
        sign = -1 if short else 1
        self._lapses.append(Lapse(end, sign * end.quantity, sign * cost, self._record_stops(end)))

    def close(self) -> Contracts:
        inventory = self.inventory
        steps, cycles = inventory.steps.close()
        held = (inventory.holding(cycle.symbol) for cycle in cycles if not cycle.closed)
        return Contracts(
            fills=tuple(self.trading.fills),
            terms=self.terms,
            currencies=inventory.currencies,
            steps=steps,
            cycles=cycles,
            holdings={holding.symbol: holding for holding in held if holding.shares},
            lapses=tuple(self._lapses),
            unknown_closes=tuple(self.trading.unknown_sales),
            reopenings=tuple(self._reopenings),
        )


def _turn(event: ContractEvent) -> int:
    """Adjustments take effect at the open and endings after the close. With no times, a day's
    opening rows come before its closing rows."""
    if isinstance(event, Trade):
        return 2 if event.effect is _CLOSE and event.seconds is None else 1
    return 3 if isinstance(event, Ending) else 0


def _fell_silent(active: list[date], as_of: date) -> bool:
    pauses = [later - earlier for earlier, later in pairwise(active)]
    return len(pauses) >= _FEWEST_PAUSES and as_of - active[-1] > max(pauses)


def _before_fees(disposal: Disposal) -> Decimal:
    """What a future's lot gained in price alone: the only cash that it ever moves."""
    fills = (fill for fill in (disposal.opening, disposal.closing) if isinstance(fill, Trade))
    return disposal.realized + sum(fill.fee * disposal.quantity / fill.quantity for fill in fills)
