"""What a fill does to the lots, and what it realizes."""

from collections import defaultdict
from decimal import Decimal

from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.lots import ZERO, Lot, costed
from fomo_kernel.book.steps import Change, Key
from fomo_kernel.model.book import Origin, UnknownSale
from fomo_kernel.model.events import Side, Trade, TradeKind

# Brokers round fractions of a share. A gap this small in both shares and money is rounding.
_DUST_SHARES = Decimal("0.0001")
_DUST_MONEY = Decimal("0.10")
_UNTIMED = ("", "00:00:00")
_UNCHOSEN = {TradeKind.REINVESTMENT: Origin.REINVESTMENT, TradeKind.TAKEOVER: Origin.TAKEOVER}
_DELIVERY = TradeKind.DELIVERY


def _effect(side: Side, kind: TradeKind) -> tuple[bool, bool, bool, Origin]:
    """Whether it buys, only opens and only closes, and its origin.

    A cover opens no long, and a plain sale opens no short.
    """
    buying, is_short = side is Side.BUY, kind is TradeKind.SHORT
    only_closes = is_short if buying else not is_short and kind is not TradeKind.SIGNED
    return buying, is_short and not buying, only_closes, _UNCHOSEN.get(kind, Origin.DECISION)


# Worked out once, since every fill asks and an enum's members are slow to look up.
_EFFECTS = {(side, kind): _effect(side, kind) for side in Side for kind in TradeKind}


class Trading:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.realized: dict[str, Decimal] = defaultdict(Decimal)
        self.fees: dict[str, Decimal] = defaultdict(Decimal)
        self.unknown_sales: list[UnknownSale] = []
        self._only_reinvested: set[str] = set()

    def may_be_listed_early(self, trade: Trade) -> bool:
        """It closes more than is held, and has no time to prove that it came first that day."""
        buying, _, only_closes, _ = _EFFECTS[trade.side, trade.kind]
        return (
            only_closes
            and trade.time in _UNTIMED
            and trade.quantity > self.inventory.available(trade.account, trade.symbol, buying)
        )

    def book(self, trade: Trade) -> None:
        inventory, symbol = self.inventory, trade.symbol
        buying, only_opens, only_closes, origin = _EFFECTS[trade.side, trade.kind]
        if symbol not in inventory.currencies:
            inventory.currencies[symbol] = trade.currency
            if origin is Origin.REINVESTMENT:
                inventory.unseen[symbol] = None
                self._only_reinvested.add(symbol)
        price = float(trade.price)
        if trade.kind is not _DELIVERY or symbol not in inventory.marks:
            inventory.mark(symbol, trade.day, price)
        if trade.fee:
            self.fees[trade.currency] += trade.fee
        if symbol in self._only_reinvested and trade.is_decision:
            if not buying and only_closes and symbol in inventory.unseen:
                self._sell_older_shares(trade)
                return
            self._only_reinvested.remove(symbol)
        left = trade.quantity
        if not only_opens and (held := inventory.available(trade.account, symbol, buying)):
            left = self._close(trade, held, price, buying, origin)
        if not left:
            return
        if only_closes:
            self.unknown_sales.append(UnknownSale(trade, left))
            inventory.unseen[symbol] = None
        else:
            self._open(trade, left, price, not buying, origin)

    def _sell_older_shares(self, trade: Trade) -> None:
        """The shares that paid the dividends are older than any that the book has seen."""
        self.inventory.move_out(trade, trade.account, trade.symbol, trade.quantity)
        self.unknown_sales.append(UnknownSale(trade, trade.quantity))

    def _open(
        self, trade: Trade, quantity: Decimal, price: float, short: bool, origin: Origin
    ) -> None:
        amount, fee = quantity * trade.price, _fee_on(trade, quantity)
        lot = Lot(quantity, amount - fee if short else amount + fee)
        self.inventory.lots(trade.account, trade.symbol, short).add(lot)
        self._record(trade, (trade.symbol, short, True, origin), quantity, price, fee, 0.0)

    def _close(
        self, trade: Trade, held: Decimal, price: float, short: bool, origin: Origin
    ) -> Decimal:
        """Match the fill against lots, and return the quantity that found none."""
        inventory = self.inventory
        gap = abs(held - trade.quantity)
        is_rounding = (
            gap < _DUST_SHARES
            and gap * trade.price < _DUST_MONEY
            and (
                held < trade.quantity or inventory.lots(trade.account, trade.symbol, short).rounded
            )
        )
        quantity = held if is_rounding else min(held, trade.quantity)
        known, cost = costed(inventory.take(trade.account, trade.symbol, quantity, short))
        if known:
            amount, fee = known * trade.price, _fee_on(trade, known)
            gain = (cost - amount if short else amount - cost) - fee
            self.realized[trade.currency] += gain
            key = trade.symbol, short, False, origin
            self._record(trade, key, known, price, fee, float(gain))
        if unknown := quantity - known:
            self.unknown_sales.append(UnknownSale(trade, unknown))
            inventory.record_uncosted(trade.day, trade.symbol, unknown if short else -unknown)
        return ZERO if is_rounding else trade.quantity - quantity

    def _record(
        self, trade: Trade, key: Key, quantity: Decimal, price: float, fee: Decimal, gain: float
    ) -> None:
        size, paid = float(quantity), float(fee) if fee else 0.0
        shares = size / self.inventory.units[trade.symbol]
        change = Change(trade.day, key, shares, size * price, paid, gain, trade.source)
        self.inventory.changes.append(change)


def _fee_on(trade: Trade, quantity: Decimal) -> Decimal:
    return trade.fee if quantity == trade.quantity else trade.fee * quantity / trade.quantity
