"""What a fill does to the lots, and what it realizes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.lots import Lot
from fomo_kernel.book.steps import DIRECTIONS, Direction
from fomo_kernel.model.book import Disposal, Origin, UnknownSale
from fomo_kernel.model.currencies import rough_rate
from fomo_kernel.model.events import Effect, Ending, Side, Trade, TradeKind
from fomo_kernel.model.money import ZERO

# Brokers round fractions of a share. A gap this small in both shares and money is rounding.
_DUST_SHARES = Decimal("0.0001")
_DUST_MONEY = Decimal("0.10")
_TRACE = Decimal("0.1")  # of a sale from a rough holding, if it is also worth under about a dollar
_UNCHOSEN = {
    TradeKind.REINVESTMENT: Origin.REINVESTMENT,
    TradeKind.CONTRIBUTION: Origin.CONTRIBUTION,
    TradeKind.TAKEOVER: Origin.TAKEOVER,
    TradeKind.DELIVERY: Origin.DELIVERY,
    TradeKind.EMPLOYEE_PLAN: Origin.TRANSFER,
}
_DELIVERY, _OPEN = TradeKind.DELIVERY, Effect.OPEN


class _Intent(Struct, frozen=True):
    """What a fill may do. A cover opens no long, and a plain sale opens no short."""

    buying: bool
    only_opens: bool
    only_closes: bool
    opening: Direction
    closing: Direction


def _intent(side: Side, kind: TradeKind) -> _Intent:
    buying, is_short = side is Side.BUY, kind is TradeKind.SHORT
    origin = _UNCHOSEN.get(kind, Origin.DECISION)
    return _Intent(
        buying,
        only_opens=is_short and not buying,
        only_closes=is_short if buying else not is_short and kind is not TradeKind.SIGNED,
        opening=DIRECTIONS[not buying, True, origin],
        closing=DIRECTIONS[buying, False, origin],
    )


# Worked out once, since every fill asks and an enum's members are slow to look up.
_INTENTS = {(side, kind): _intent(side, kind) for side in Side for kind in TradeKind}
# A contract that is sold and not held is a short, unless its row says that it closes one.
_CONTRACT_INTENTS = {
    (side, effect): replace(
        _INTENTS[side, TradeKind.SIGNED],
        only_opens=effect is Effect.OPEN,
        only_closes=effect is Effect.CLOSE,
    )
    for side in Side
    for effect in (*Effect, None)
}


class _Listing:
    """Whether each account lists a day's untimed fills in the order in which they were made."""

    def __init__(self, disposals: list[Disposal]) -> None:
        self.with_older_shares: set[tuple[str, str]] = set()  # by account and symbol
        self._disposals, self._seen = disposals, 0
        self._waited: set[int] = set()
        self._in_order: set[tuple[str, str]] = set()  # with a day trade, likewise
        self._out_of_order: set[str] = set()

    def came_first(self, sale: Trade) -> bool:
        """Of a sale of more than is held. Asked once, and it waits if not."""
        if sale.seconds is not None:
            return True
        for each in self._disposals[self._seen :]:
            if each.opened == each.closed and id(each.closing) in self._waited:
                self._out_of_order.add(each.account)
            elif each.opened == each.closed:
                self._in_order.add((each.account, each.closing.symbol))
        self._seen, held = len(self._disposals), (sale.account, sale.symbol)
        is_trusted = held in self._in_order and sale.account not in self._out_of_order
        if is_trusted and held in self.with_older_shares:
            return True
        self._waited.add(id(sale))
        return False


class Trading:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.realized: dict[str, Decimal] = defaultdict(Decimal)
        self.fees: dict[str, Decimal] = defaultdict(Decimal)
        self.fills: list[Trade] = []
        self.disposals: list[Disposal] = []
        self.unknown_sales: list[UnknownSale] = []
        self._only_reinvested: set[str] = set()
        self._listing = _Listing(self.disposals)

    def book(self, trade: Trade, can_wait: bool = False) -> bool:
        """False if it waits for the rest of its day: it closes more than is held, and nothing
        shows that it came first."""
        inventory, symbol = self.inventory, trade.symbol
        intent = _INTENTS[trade.side, trade.kind]
        held = inventory.available(trade.account, symbol, intent.buying)
        is_early = can_wait and intent.only_closes and trade.quantity > held
        if is_early and (trade.kind is _DELIVERY or not self._listing.came_first(trade)):
            return False
        if symbol not in inventory.currencies:
            inventory.meet(trade)
            if trade.kind is TradeKind.REINVESTMENT:
                inventory.unseen[symbol] = None
                self._only_reinvested.add(symbol)
        if trade.effect is _OPEN:
            # Both legs of a spread may deliver at once, in either order.
            intent = replace(intent, only_opens=trade.kind is not _DELIVERY, only_closes=False)
        if trade.price and (trade.kind is not _DELIVERY or symbol not in inventory.marks):
            inventory.marks[symbol] = trade
        if symbol in self._only_reinvested and self._sells_older_shares(trade, intent):
            held = ZERO
        self._match(trade, intent, held)
        return True

    def book_contract(self, trade: Trade, is_undone: Callable[[Trade, Decimal], bool]) -> None:
        """A close of more than is held opens a position if that excess `is_undone` later."""
        intent = _CONTRACT_INTENTS[trade.side, trade.effect]
        self.inventory.meet(trade)
        held = self.inventory.available(trade.account, trade.symbol, intent.buying)
        if intent.only_closes and trade.quantity > held and is_undone(trade, trade.quantity - held):
            intent = _CONTRACT_INTENTS[trade.side, None]
        self._match(trade, intent, held)

    def end(self, ending: Ending, sides: Iterable[bool] = (True, False)) -> None:
        """The premium is realized on the option, whatever becomes of the shares."""
        if ending.fee:
            self.fees[ending.currency] += ending.fee
        for short in sides:
            if held := self.inventory.available(ending.account, ending.symbol, short):
                value = -ending.cash if short else ending.cash
                direction = DIRECTIONS[short, False, Origin.ENDING]
                self._dispose(ending, value, min(held, ending.quantity), held, direction)
                return

    def _sells_older_shares(self, trade: Trade, intent: _Intent) -> bool:
        """If only reinvestments were seen, a sale is of the older shares that paid them."""
        if not (trade.is_decision or (trade.kind is _DELIVERY and intent.buying)):
            return False
        if intent.buying or not intent.only_closes or trade.symbol not in self.inventory.unseen:
            self._only_reinvested.remove(trade.symbol)
            return False
        self.inventory.move_out(trade, trade.account, trade.symbol, trade.quantity)
        return True

    def _match(self, trade: Trade, intent: _Intent, held: Decimal) -> None:
        """`held` is what the account has that this fill could close."""
        self.fills.append(trade)
        if trade.fee:
            self.fees[trade.currency] += trade.fee
        value, left = trade.value, trade.quantity
        if held and not intent.only_opens:
            left = self._close(trade, value, held, intent.closing)
        if not left:
            return
        if intent.only_closes:
            self.unknown_sales.append(UnknownSale(trade, left))
            self._listing.with_older_shares.add((trade.account, trade.symbol))
            self.inventory.unseen[trade.symbol] = None
        else:
            self._open(trade, value, left, intent.opening)

    def _open(self, trade: Trade, value: Decimal, quantity: Decimal, direction: Direction) -> None:
        amount, fee = _part(trade, value, quantity)
        lot = Lot(quantity, amount - fee if direction.short else amount + fee, trade)
        self.inventory.lots(trade.account, trade.symbol, direction.short).add(lot)
        self.inventory.steps.record(trade, trade.symbol, direction, quantity, amount, fee)

    def _close(self, trade: Trade, value: Decimal, held: Decimal, direction: Direction) -> Decimal:
        """Match the fill against lots, and return the quantity that found none."""
        quantity, left = trade.quantity, ZERO
        if quantity != held and self._is_rounding(trade, held, direction.short):
            # The money is the row's, whatever the quantity really was.
            quantity, value = held, value * quantity / held
        elif quantity > held:
            quantity, left = held, quantity - held
        known = self._dispose(trade, value, quantity, held, direction)
        if known != quantity:
            unknown = quantity - known
            self.unknown_sales.append(UnknownSale(trade, unknown))
            change = unknown if direction.short else -unknown
            self.inventory.record_uncosted(trade.day, trade.symbol, change)
        return left

    def _dispose(
        self,
        trade: Trade | Ending,
        value: Decimal,
        quantity: Decimal,
        held: Decimal,
        direction: Direction,
    ) -> Decimal:
        """Close the oldest lots, and return how much of them had a known cost."""
        short = direction.short
        lots = self.inventory.take(trade.account, trade.symbol, quantity, short)
        last = lots[-1] if quantity == held else None
        disposals, known, gain = [], ZERO, ZERO
        for lot in lots:
            if lot.cost is not None:
                amount, fee = _part(trade, value, lot.quantity)
                cost, proceeds = (amount + fee, lot.cost) if short else (lot.cost, amount - fee)
                disposals.append(
                    Disposal(lot.opening, trade, lot.quantity, cost, proceeds, lot is last)
                )
                known += lot.quantity
                gain += proceeds - cost
        if known:
            self.realized[trade.currency] += gain
            self.disposals += disposals
            amount, fee = _part(trade, value, known)
            self.inventory.steps.record(
                trade, trade.symbol, direction, known, amount, fee, gain, disposals
            )
        return known

    def _is_rounding(self, trade: Trade, held: Decimal, short: bool) -> bool:
        gap = abs(held - trade.quantity)
        if trade.rough_holding and gap < _TRACE * trade.quantity:
            return gap * trade.price < rough_rate("USD", trade.currency)
        if gap >= _DUST_SHARES or gap * trade.price >= _DUST_MONEY:
            return False
        return (
            held < trade.quantity or self.inventory.lots(trade.account, trade.symbol, short).rounded
        )


def _part(trade: Trade | Ending, value: Decimal, quantity: Decimal) -> tuple[Decimal, Decimal]:
    """The value and the fee of some of a fill's shares."""
    whole, fee = trade.quantity, trade.fee
    if quantity == whole:
        return value, fee
    return value * quantity / whole, fee and fee * quantity / whole
