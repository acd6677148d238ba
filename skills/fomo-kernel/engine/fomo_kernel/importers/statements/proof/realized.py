"""The results that a statement gives for its sales, against those of the reading.

Brokers match lots in different ways, and differ on fees. So a result agrees if FIFO or the average
cost gives it, and fails only if no choice of lots could.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct, field

from fomo_kernel.importers.statements.proof.row_cash import slack_of
from fomo_kernel.importers.statements.proof.stated import Findings, HoldingKey, StatedRow
from fomo_kernel.model.events import Conversion, Ending, Side, Split, Trade, TradeKind, Transfer
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.proof import Against, Mismatch

_FEWEST_MISSES = 3


class _Position(Struct):
    """A long one, since it was last flat. Costs are for one share, before fees."""

    lots: deque[list[Decimal]] = field(default_factory=deque)  # quantity and cost
    shares: Decimal = ZERO
    average: Decimal = ZERO
    costs: set[Decimal] = set()
    fees: Decimal = ZERO  # of the buys
    slack: Decimal = ZERO
    unvouched: int = 0  # buys since the last sale that agreed

    def buy(self, trade: Trade) -> None:
        cost = trade.value / trade.quantity
        self.average = (self.average * self.shares + trade.value) / (self.shares + trade.quantity)
        self.shares += trade.quantity
        self.lots.append([trade.quantity, cost])
        self.costs = {min(cost, *self.costs), max(cost, *self.costs)} if self.costs else {cost}
        self.fees += trade.fee
        self.slack = max(self.slack, slack_of(trade))
        self.unvouched += 1

    def sell(self, quantity: Decimal) -> Decimal:
        """The cost of the oldest shares."""
        self.shares -= quantity
        cost = ZERO
        while quantity > 0 and self.lots:
            lot = self.lots[0]
            taken = min(quantity, lot[0])
            cost, quantity, lot[0] = cost + taken * lot[1], quantity - taken, lot[0] - taken
            if not lot[0]:
                self.lots.popleft()
        return cost


def check_realized(rows: Sequence[StatedRow], findings: Findings) -> None:
    if not any(row.result for row in rows):
        return
    positions: dict[HoldingKey, _Position] = defaultdict(_Position)
    uncosted = set(findings.openings)
    misses: list[tuple[Mismatch, Trade]] = []
    check = findings.check(Against.REALIZED)
    for row in sorted(rows, key=lambda row: row.day):
        if not isinstance(event := row.event, Trade | Transfer | Split | Conversion | Ending):
            continue
        key = event.account, event.symbol
        position = positions[key]
        if not isinstance(event, Trade) or not _is_plain(event, position):
            uncosted |= {key, (event.account, event.into) if isinstance(event, Conversion) else key}
        elif event.side is Side.BUY:
            position.buy(event)
        else:
            is_alike = key not in uncosted and row.result and row.result.currency == event.currency
            stated = row.result.amount if row.result and is_alike else ZERO
            agrees, read = _sale_agrees(event, stated, position)
            if stated and agrees:
                check.agreed += 1
                check.covered += 1 + position.unvouched
                position.unvouched = 0
            elif stated and agrees is False:
                misses.append((Mismatch(row.line, stated, read, event.symbol), event))
            if not position.shares:
                del positions[key]
    # Shares bought before the file begins explain a few misses, but not most of the sales.
    misses = [miss for miss in misses if (miss[1].account, miss[1].symbol) not in uncosted]
    symbols = {trade.symbol for _, trade in misses}
    widespread = len(symbols) >= _FEWEST_MISSES and len(misses) > check.agreed
    for mismatch, trade in misses:
        if widespread or (trade.account, trade.symbol) in findings.began_flat:
            findings.fail(Against.REALIZED, mismatch, [trade])


def _is_plain(trade: Trade, position: _Position) -> bool:
    """Not a short, a sale of unseen shares, or a delivery, whose result may hold a premium."""
    covered = trade.side is Side.BUY or trade.quantity <= position.shares
    return covered and trade.kind not in (TradeKind.SHORT, TradeKind.DELIVERY)


def _sale_agrees(sale: Trade, stated: Decimal, position: _Position) -> tuple[bool | None, Decimal]:
    """None if only some other choice of lots gives the stated result. Also the FIFO result."""
    fifo = position.sell(sale.quantity)
    slack = position.slack + slack_of(sale)

    def fits(least_cost: Decimal, most_cost: Decimal) -> bool:
        lowest = sale.value - most_cost - max(sale.fee, ZERO) - max(position.fees, ZERO)
        highest = sale.value - least_cost - min(sale.fee, ZERO) - min(position.fees, ZERO)
        return lowest - slack <= stated <= highest + slack

    average = position.average * sale.quantity
    if fits(fifo, fifo) or fits(average, average):
        return True, sale.value - fifo - sale.fee
    possible = fits(min(position.costs) * sale.quantity, max(position.costs) * sale.quantity)
    return None if possible else False, sale.value - fifo - sale.fee
