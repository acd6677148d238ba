"""Events become a Book here, and nowhere else."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, groupby
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.book import transfers
from fomo_kernel.book.campaigns import joined_with_contracts, share_campaigns
from fomo_kernel.book.coins import Rebooked, in_one_currency, last_unpriced_trade
from fomo_kernel.book.contracts import ContractFold, split_off
from fomo_kernel.book.days import by_day, until
from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.naming import (
    apply_renames,
    keep_currencies_apart,
    with_tickers_for_codes,
    without_misread,
)
from fomo_kernel.book.snapshots import apply_shown_splits, apply_snapshot, made_after
from fomo_kernel.book.splits import (
    SplitReports,
    apply_split,
    gather_splits,
    with_openings_before_splits,
)
from fomo_kernel.book.trading import Trading
from fomo_kernel.model.book import Book, Mark, Movement, Recount
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import (
    CashFlow,
    CashKind,
    Conversion,
    Event,
    OtherTrade,
    Snapshot,
    Split,
    Trade,
    Transfer,
    events_of,
)
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import ZERO

_DAY, _TIME = attrgetter("event.day"), attrgetter("event.time")
_PRICED = Trade, Transfer
_CLOSED = attrgetter("closing.day")


def fold(events: Iterable[Event], as_of: date, feed_splits: Sequence[Split] = ()) -> Book:
    """Events keep their order within a day. Nothing dated after `as_of` is used."""
    of_shares, of_contracts = split_off(events)
    shares = fold_shares(of_shares, as_of, feed_splits)
    contracts = ContractFold(of_contracts, shares)
    contracts.run()
    return with_contracts(shares, contracts)


def fold_shares(events: Iterable[Event], as_of: date, feed_splits: Sequence[Split] = ()) -> Book:
    """The book without its contracts, whose events have been split off."""
    ordered, guessed = with_tickers_for_codes(without_misread(until(events, as_of)))
    ordered, renamed = apply_renames(ordered)
    coins = in_one_currency(ordered)
    ordered, in_two_currencies = keep_currencies_apart(coins.events)
    ordered, splits = gather_splits(ordered, [s for s in feed_splits if s.day <= as_of])
    ordered = with_openings_before_splits(ordered, splits, as_of)
    state = _Fold(ordered, splits, coins)
    if in_two_currencies:
        state.notes.append(message("book.two_currencies", symbols=some_of(in_two_currencies)))
    state.notes += (message("book.taken_for", name=name, symbol=symbol) for name, symbol in guessed)
    may_split = (*(reports.first for reports in splits.values()), *events_of(Snapshot, ordered))
    last_split = max((event.day for event in may_split), default=date.min)
    for day, of_one_day in by_day(ordered).items():
        state.run_day(of_one_day)
        state.inventory.steps.end_day(splits_to_come=day < last_split)
    book = state.close(as_of, renamed, transfers.unexplained(state.inventory.recounts, ordered))
    return _with_closing_prices(book, ordered)


def _with_closing_prices(book: Book, events: Iterable[Event]) -> Book:
    stated = [
        (*event.closing_price, event.symbol, event.account)
        for event in events
        if isinstance(event, _PRICED) and event.closing_price
    ]
    stated.sort()
    # After a split that the book lacks, a price is in other units than its shares.
    fills = book.trades if stated else ()
    in_other_units = {fill.symbol for fill in fills if fill.before_split and book.lacks_split(fill)}
    marks = tuple(
        (symbol, Mark(day, float(price) / book.split_since(symbol, day)))
        for day, price, symbol, _ in stated
        if day <= book.as_of and symbol not in in_other_units
    )
    ends = {account: min(day, book.as_of) for day, _, _, account in stated}
    return replace(book, closing_marks=marks, stated_ends=ends)


def with_contracts(shares: Book, fold: ContractFold) -> Book:
    """The whole account. The contracts' fold has been run."""
    if not fold.events:
        return shares
    contracts, trading = fold.close(), fold.trading
    assets = shares.assets | fold.assets
    days = {day: list(of_one_day) for day, of_one_day in groupby(shares.movements, _DAY)}
    for day, movements in fold.movements.items():
        days[day] = sorted(days.get(day, []) + movements, key=_TIME)
    later = (fold.movements[day] for day in fold.movements if day > shares.cash_day)
    return replace(
        shares,
        campaigns=joined_with_contracts(shares, contracts, assets),
        disposals=tuple(sorted([*shares.disposals, *trading.disposals], key=_CLOSED)),
        movements=tuple(chain.from_iterable(days[day] for day in sorted(days))),
        realized=_added(shares.realized, trading.realized.items()),
        trade_fees=_added(shares.trade_fees, trading.fees.items()),
        cash=_moved(shares.cash, chain.from_iterable(later)),
        contracts=contracts,
        assets=assets,
    )


class _Fold:
    def __init__(
        self, events: Sequence[Event], splits: dict[int, SplitReports], coins: Rebooked
    ) -> None:
        self.coins = coins
        self.events, self.splits, self.pairs = events, splits, transfers.pair_transfers(events)
        self.inventory = Inventory()
        self.trading = Trading(self.inventory)
        self.movements: list[Movement] = []
        self.other_trades: list[OtherTrade] = []
        self.cash_flows: dict[CashKind, dict[str, Decimal]] = {}
        self.stated_cash: dict[str, Decimal] = {}
        self.cash_day, self.holdings_day, self.last_transfer = date.max, date.min, date.min
        self.notes: list[Message] = []
        self.snapshot_note: Message | None = None
        self.vanished: dict[str, Decimal] = {}  # with how many there were

    def run_day(self, events: Sequence[Event]) -> None:
        lists = (each for each in events_of(Snapshot, events) if not each.only_cash)
        later = next((made_after(self.inventory, each, events, self.events) for each in lists), [])
        if not later:
            self._run(events)
            return
        unlisted, day = set(map(id, later)), later[0].day
        symbols = some_of(list(dict.fromkeys(fill.symbol for fill in later)))
        self.notes.append(message("book.snapshot_early", day=str(day), symbols=symbols))
        self._run([event for event in events if id(event) not in unlisted])
        first = len(self.movements)
        self._run([event for event in events if id(event) in unlisted])
        if self.cash_day == day:
            self.stated_cash = _moved(self.stated_cash, self.movements[first:])

    def _run(self, events: Iterable[Event]) -> None:
        late: list[Trade] = []
        leaving: list[Transfer] = []
        snapshots: dict[tuple[bool, str], Snapshot] = {}
        for event in events:
            if isinstance(event, Trade):
                self.snapshot_note = None
                if self.trading.book(event, can_wait=True):
                    self.movements.append(Movement(event))
                else:
                    late.append(event)
            elif isinstance(event, Snapshot):
                snapshots[event.only_cash, event.account] = event
            elif isinstance(event, Transfer) and self._lacks_shares(event):
                leaving.append(event)
            else:
                self._other(event)
        for transfer in leaving:
            self._other(transfer)
        for trade in late:
            self.trading.book(trade)
            self.movements.append(Movement(trade))
        for snapshot in snapshots.values():
            if not snapshot.spared:  # the cash of some accounts says little about the total
                self.stated_cash = _added({}, ((m.currency, m.amount) for m in snapshot.cash))
                self.cash_day = snapshot.day
            if not snapshot.only_cash:
                self._holdings(snapshot)

    def _lacks_shares(self, transfer: Transfer) -> bool:
        """It has no time, so what it takes out may be bought later in its day."""
        out, _ = self.pairs.get(id(transfer)) or (transfer, None)
        return self.inventory.available(out.account, out.symbol) < -out.quantity

    def _other(self, event: Event) -> None:
        match event:
            case Split():
                if not apply_split(self.inventory, self.splits[id(event)]) and event.change:
                    self.notes.append(
                        message("book.unclear_split", symbol=event.symbol, source=event.source)
                    )
            case Conversion():
                transfers.apply_merger(self.inventory, event, self.events)
            case Transfer():
                if not event.opening:
                    self.last_transfer = event.day
                if id(event) not in self.pairs:
                    transfers.apply_transfer(self.inventory, event)
                elif pair := self.pairs[id(event)]:
                    transfers.move_between_accounts(self.inventory, *pair)
            case CashFlow():
                self._cash_flow(event)
            case OtherTrade():
                self.other_trades.append(event)
                if event.cash:
                    self.movements.append(Movement(event, event.cash))

    def _cash_flow(self, flow: CashFlow) -> None:
        totals = self.cash_flows.setdefault(flow.kind, {})
        totals[flow.currency] = totals.get(flow.currency, 0) + flow.amount
        self.movements.append(Movement(flow, flow.amount))
        is_payout = flow.kind is CashKind.DIVIDEND and flow.symbol
        if is_payout and flow.symbol not in self.inventory.currencies:
            self.inventory.unseen[flow.symbol] = None
        elif is_payout and flow.shares:
            self.inventory.note_paid_on(flow.symbol, flow.shares)

    def _holdings(self, snapshot: Snapshot) -> None:
        self.holdings_day = snapshot.day
        had_history = bool(self.inventory.currencies)
        if split := apply_shown_splits(self.inventory, snapshot):
            day = str(snapshot.day)
            self.notes.append(message("book.snapshot_split", day=day, symbols=some_of(split)))
        differing = apply_snapshot(self.inventory, snapshot)
        for symbol, (old, new) in differing.items():
            if abs(new) < abs(old) * (1 - transfers.ROUNDED_BY):
                self.vanished.setdefault(symbol, old)
            if abs(new) >= abs(self.vanished.get(symbol, ZERO)):
                self.vanished.pop(symbol, None)
        if had_history:
            key = "book.snapshot_differs" if differing else "book.snapshot_agrees"
            differences = [
                message("book.difference", symbol=symbol, booked=float(old), stated=float(new))
                for symbol, (old, new) in differing.items()
            ]
            self.snapshot_note = message(key, day=str(snapshot.day), symbols=some_of(differences))

    def close(self, as_of: date, renamed: dict[str, str], recounts: tuple[Recount, ...]) -> Book:
        inventory, trading = self.inventory, self.trading
        unsettled = (each for each in recounts if each.opening.day > self.holdings_day)
        inventory.unseen |= {each.opening.symbol: None for each in unsettled if each.surplus > 0}
        steps, cycles = inventory.steps.close()
        assets = dict.fromkeys(inventory.coins, Asset.CRYPTO)
        holdings = map(inventory.holding, inventory.currencies)
        movements = self.coins.restored(self.movements)
        later = movements[bisect_right(movements, self.cash_day, key=_DAY) :]
        return Book(
            as_of=as_of,
            trades=tuple(trading.fills),
            steps=steps,
            cycles=cycles,
            campaigns=share_campaigns(cycles, assets),
            disposals=tuple(trading.disposals),
            movements=tuple(movements),
            holdings={holding.symbol: holding for holding in holdings if holding.shares},
            currencies=inventory.currencies,
            marks={symbol: inventory.latest_mark(symbol) for symbol in inventory.marks},
            realized=dict(trading.realized),
            trade_fees=dict(trading.fees),
            cash_flows=self.cash_flows,
            cash=_moved(self.stated_cash, later),
            cash_day=self.cash_day,
            uncosted=tuple(
                replace(move, shares=move.shares * inventory.units.get(move.symbol, 1.0))
                for move in inventory.uncosted
            ),
            unknown_sales=tuple(trading.unknown_sales),
            unseen=tuple(inventory.unseen),
            other_trades=tuple(self.other_trades),
            notes=(*self.notes, *filter(None, [self.snapshot_note])),
            vanished=tuple(self.vanished),
            recounts=recounts,
            converted=self.coins.converted,
            unrated=self.coins.unrated,
            last_unpriced_trade=(
                last_unpriced_trade(self.events, self.coins.unrated) if inventory.coins else None
            ),
            last_transfer=self.last_transfer,
            holdings_day=self.holdings_day,
            splits=inventory.splits,
            renamed=renamed,
            assets=assets,
        )


def _moved(cash: dict[str, Decimal], movements: Iterable[Movement]) -> dict[str, Decimal]:
    """Cash that was never stated stays unknown."""
    return cash and _added(cash, ((move.event.currency, move.cash) for move in movements))


def _added(
    totals: dict[str, Decimal], amounts: Iterable[tuple[str, Decimal]]
) -> dict[str, Decimal]:
    added = dict(totals)
    for currency, amount in amounts:
        added[currency] = added.get(currency, ZERO) + amount
    return added
