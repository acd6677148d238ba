"""The lots of every account, and a record of each change to them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from operator import mul

from fomo_kernel.book.lots import Lot, Lots, costed
from fomo_kernel.book.steps import DIRECTIONS, Steps
from fomo_kernel.model.book import Holding, Mark, Origin, Recount, UncostedMove
from fomo_kernel.model.contracts import Asset, Contract
from fomo_kernel.model.events import Event, Trade, Transfer
from fomo_kernel.model.money import ZERO, normalized

# Lots from a snapshot belong to no account, so a sale in any account may use them.
ANY_ACCOUNT = "*"
_CRYPTO = Asset.CRYPTO
_ROUNDED_UP = 1.02


class Inventory:
    """Orders, marks and moves are kept in the units of a symbol's first day.

    `units` says what one such share has become, so a split never has to revisit them.
    """

    def __init__(self, terms: Mapping[str, Contract] = {}) -> None:
        # The long and the short, by symbol and then by account.
        self._lots: tuple[dict[str, dict[str, Lots]], ...] = {}, {}
        self.units: dict[str, float] = {}  # of the symbols that have split
        self.splits: dict[str, list[tuple[date, float]]] = {}
        self.currencies: dict[str, str] = {}
        self.coins: set[str] = set()
        self.marks: dict[str, Mark | Trade] = {}  # a fill stands for its price until a split
        self.steps = Steps(self.units, self.currencies, terms)
        self.uncosted: list[UncostedMove] = []
        self.recounts: list[Recount] = []
        self.unseen: dict[str, None] = {}
        self.short_of_list: set[tuple[str, str]] = set()  # by account and symbol

    def meet(self, event: Trade | Transfer) -> None:
        """The first event in a symbol settles its currency and its kind."""
        if event.symbol not in self.currencies:
            self.currencies[event.symbol] = event.currency
            if event.asset is _CRYPTO:
                self.coins.add(event.symbol)

    def accounts(self, symbol: str, short: bool = False) -> dict[str, Lots]:
        return self._lots[short].get(symbol, {})

    def lots(self, account: str, symbol: str, short: bool = False) -> Lots:
        accounts = self._lots[short].get(symbol)
        if accounts is None:
            accounts = self._lots[short][symbol] = {}
        found = accounts.get(account)
        if found is None:
            found = accounts[account] = Lots()
        return found

    def available(self, account: str, symbol: str, short: bool = False) -> Decimal:
        accounts = self._lots[short].get(symbol)
        if accounts is None:
            return ZERO
        own, shared = accounts.get(account), accounts.get(ANY_ACCOUNT)
        held = own.total if own else ZERO
        return held + shared.total if shared and shared is not own else held

    def take(self, account: str, symbol: str, quantity: Decimal, short: bool = False) -> list[Lot]:
        own = self.lots(account, symbol, short)
        shared = self._lots[short][symbol].get(ANY_ACCOUNT)
        if shared is None:
            return own.take(quantity)
        first = min(quantity, shared.total)
        return shared.take(first) + own.take(quantity - first)

    def forget(self, symbol: str) -> None:
        """It will never be held again."""
        for side in self._lots:
            side.pop(symbol, None)

    @contextmanager
    def without(self, accounts: Collection[str], but_stated_for: str) -> Iterator[None]:
        """Meanwhile their lots are out of sight, with those that their holdings files stated."""
        hidden: list[tuple[dict[str, Lots], str, Lots]] = []
        stated_for = set(accounts) - {but_stated_for}
        for held in (held for side in self._lots if accounts for held in side.values()):
            hidden += [(held, name, held.pop(name)) for name in held.keys() & accounts]
            if shared := held.get(ANY_ACCOUNT):
                queue = shared.queue
                held[ANY_ACCOUNT] = Lots(x for x in queue if x.opening.account not in stated_for)
                theirs = Lots(lot for lot in queue if lot.opening.account in stated_for)
                hidden.append((held, ANY_ACCOUNT, theirs))
        yield
        for held, name, lots in sorted(hidden, key=lambda each: each[1]):
            for lot in held[name].queue if name in held else ():
                lots.add(lot)
            held[name] = lots

    def mark(self, symbol: str, day: date, price: Decimal | float) -> None:
        if price:
            self.marks[symbol] = Mark(day, float(price) * self.units.get(symbol, 1.0))

    def latest_mark(self, symbol: str) -> Mark:
        """In the units of now."""
        mark = self._settled_mark(symbol)
        return Mark(mark.day, mark.price / self.units.get(symbol, 1.0))

    def _settled_mark(self, symbol: str) -> Mark:
        if isinstance(mark := self.marks[symbol], Trade):
            price = mark.price if mark.stated_value is None else mark.value / mark.quantity
            return Mark(mark.day, float(price) * self.units.get(symbol, 1.0))
        return mark

    def move_in(
        self, cause: Event, account: str, symbol: str, lots: Sequence[Lot], short: bool = False
    ) -> None:
        """Shares arrive without a trade."""
        target = self.lots(account, symbol, short)
        for lot in lots:
            target.add(lot)
        self._record_move(cause, symbol, lots, short, grows=True)

    def move_out(
        self, cause: Event, account: str, symbol: str, quantity: Decimal, short: bool = False
    ) -> list[Lot]:
        lots = self.take(account, symbol, quantity, short)
        self._record_move(cause, symbol, lots, short, grows=False)
        return lots

    def give_cost(self, cause: Transfer, most: Decimal, unit_cost: Decimal) -> None:
        """To the oldest of its account's lots that have none. They keep their place."""
        own, symbol = self.lots(cause.account, cause.symbol), cause.symbol
        for lot in own.take(own.total):
            if lot.cost is None and (part := min(most, lot.quantity)):
                most -= part
                lot.quantity -= part
                self.record_uncosted(cause.day, symbol, -part)
                self.move_in(cause, cause.account, symbol, [Lot(part, part * unit_cost, cause)])
            if lot.quantity:
                own.add(lot)

    def record_uncosted(self, day: date, symbol: str, shares: Decimal) -> None:
        if shares:
            units = self.units.get(symbol, 1.0)
            self.uncosted.append(UncostedMove(day, symbol, float(shares) / units))

    def note_paid_on(self, symbol: str, shares: Decimal) -> None:
        """A dividend on more shares than the record ever had shows older ones."""
        uncosted = sum(m.shares for m in self.uncosted if m.symbol == symbol and m.shares > 0)
        # It may have been counted before or after any split.
        most_units = max(
            accumulate((ratio for _, ratio in self.splits.get(symbol, ())), mul, initial=1.0)
        )
        if float(shares) > _ROUNDED_UP * (self.steps.most_held(symbol) + uncosted) * most_units:
            self.unseen[symbol] = None

    def split(self, symbol: str, day: date, ratio: Fraction) -> None:
        if symbol in self.marks:
            self.marks[symbol] = self._settled_mark(symbol)
        self.splits.setdefault(symbol, []).append((day, float(ratio)))
        self.units[symbol] = self.units.get(symbol, 1.0) * float(ratio)
        for short in (False, True):
            for lots in self.accounts(symbol, short).values():
                lots.rescale(ratio)

    def holding(self, symbol: str) -> Holding:
        shares, parts = ZERO, dict[str, tuple[Decimal, Decimal]]()
        for short, sign in ((False, 1), (True, -1)):
            for account, lots in self.accounts(symbol, short).items():
                shares += sign * lots.total
                for lot in lots.queue:
                    if lot.cost is not None:
                        owner = lot.opening.account if account == ANY_ACCOUNT else account
                        known, cost = parts.get(owner, (ZERO, ZERO))
                        parts[owner] = known + sign * lot.quantity, cost + sign * lot.cost
        known, cost = (sum((part[n] for part in parts.values()), ZERO) for n in (0, 1))
        return Holding(
            symbol, self.currencies[symbol], normalized(shares), normalized(known), cost, parts
        )

    def _record_move(
        self, cause: Event, symbol: str, lots: Sequence[Lot], short: bool, grows: bool
    ) -> None:
        known, cost = costed(lots)
        unknown = sum((lot.quantity for lot in lots), ZERO) - known
        self.record_uncosted(cause.day, symbol, unknown if grows != short else -unknown)
        if known:
            direction = DIRECTIONS[short, grows, Origin.TRANSFER]
            self.steps.record(cause, symbol, direction, known, cost, ZERO)
