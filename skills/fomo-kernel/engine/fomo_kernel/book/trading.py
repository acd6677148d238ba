"""What a fill does to the lots, and what it realizes."""

from collections import defaultdict
from decimal import Decimal

from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.lots import ZERO, Lot, costed
from fomo_kernel.book.steps import Change
from fomo_kernel.model.book import Origin, UnknownSale
from fomo_kernel.model.events import Side, Trade, TradeKind

# Brokers round fractions of a share. A gap this small in both shares and money is rounding.
_DUST_SHARES = Decimal("0.0001")
_DUST_MONEY = Decimal("0.10")
_UNTIMED = ("", "00:00:00")
_UNCHOSEN = {TradeKind.REINVESTMENT: Origin.REINVESTMENT, TradeKind.TAKEOVER: Origin.TAKEOVER}


class Trading:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.realized: dict[str, Decimal] = defaultdict(Decimal)
        self.fees: dict[str, Decimal] = defaultdict(Decimal)
        self.unknown_sales: list[UnknownSale] = []
        self._only_reinvested: set[str] = set()

    def may_be_listed_early(self, trade: Trade) -> bool:
        """It closes more than is held, and has no time to prove that it came first that day."""
        buying = trade.side is Side.BUY
        return (
            _only_closes(trade)
            and trade.time in _UNTIMED
            and trade.quantity > self.inventory.available(trade.account, trade.symbol, buying)
        )

    def book(self, trade: Trade) -> None:
        inventory, buying = self.inventory, trade.side is Side.BUY
        if trade.symbol not in inventory.currencies:
            inventory.currencies[trade.symbol] = trade.currency
            if trade.kind is TradeKind.REINVESTMENT:
                inventory.unseen[trade.symbol] = None
                self._only_reinvested.add(trade.symbol)
        if trade.kind is not TradeKind.DELIVERY or trade.symbol not in inventory.marks:
            inventory.mark(trade.symbol, trade.day, trade.price)
        if trade.fee:
            self.fees[trade.currency] += trade.fee
        if trade.symbol in self._only_reinvested and trade.is_decision:
            if not buying and _only_closes(trade) and trade.symbol in inventory.unseen:
                self._sell_older_shares(trade)
                return
            self._only_reinvested.remove(trade.symbol)
        left = trade.quantity
        if buying or trade.kind is not TradeKind.SHORT:
            left = self._close(trade, short=buying)
        if not left:
            return
        if _only_closes(trade):
            self.unknown_sales.append(UnknownSale(trade, left))
            inventory.unseen[trade.symbol] = None
        else:
            self._open(trade, left, short=not buying)

    def _sell_older_shares(self, trade: Trade) -> None:
        """The shares that paid the dividends are older than any that the book has seen."""
        self.inventory.move_out(trade, trade.account, trade.symbol, trade.quantity)
        self.unknown_sales.append(UnknownSale(trade, trade.quantity))

    def _open(self, trade: Trade, quantity: Decimal, short: bool) -> None:
        amount, fee = quantity * trade.price, _fee_on(trade, quantity)
        lot = Lot(quantity, amount - fee if short else amount + fee)
        self.inventory.lots(trade.account, trade.symbol, short).add(lot)
        self._record(trade, short, True, quantity, fee, ZERO)

    def _close(self, trade: Trade, short: bool) -> Decimal:
        """Match the fill against lots, and return the quantity that found none."""
        inventory = self.inventory
        held = inventory.available(trade.account, trade.symbol, short)
        if not held:
            return trade.quantity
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
            self._record(trade, short, False, known, fee, gain)
        if unknown := quantity - known:
            self.unknown_sales.append(UnknownSale(trade, unknown))
            inventory.record_uncosted(trade.day, trade.symbol, unknown if short else -unknown)
        return ZERO if is_rounding else trade.quantity - quantity

    def _record(
        self, trade: Trade, short: bool, grows: bool, quantity: Decimal, fee: Decimal, gain: Decimal
    ) -> None:
        origin = _UNCHOSEN.get(trade.kind, Origin.DECISION)
        size = float(quantity)
        self.inventory.changes.append(
            Change(
                trade.day,
                (trade.symbol, short, grows, origin),
                size / self.inventory.units[trade.symbol],
                size * float(trade.price),
                float(fee),
                float(gain),
                trade.source,
            )
        )


def _only_closes(trade: Trade) -> bool:
    """A cover opens no long, and a plain sale opens no short."""
    if trade.side is Side.BUY:
        return trade.kind is TradeKind.SHORT
    return trade.kind is not TradeKind.SHORT and trade.kind is not TradeKind.SIGNED


def _fee_on(trade: Trade, quantity: Decimal) -> Decimal:
    return trade.fee if quantity == trade.quantity else trade.fee * quantity / trade.quantity
