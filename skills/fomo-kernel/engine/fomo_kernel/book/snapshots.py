"""Bringing the lots into line with a holdings file."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from msgspec.structs import replace

from fomo_kernel.book.inventory import ANY_ACCOUNT, Inventory
from fomo_kernel.book.lots import Lot
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import (
    Effect,
    Event,
    Side,
    Snapshot,
    SnapshotHolding,
    Trade,
    TradeKind,
    events_of,
)
from fomo_kernel.model.exchanges import in_second_currency
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.split_ratios import USUAL_RATIOS

_LIKE_A_COIN = 3  # times its count and its last price, either way
_SAME_COST = Decimal("0.02")  # a stated average is rounded, and may leave out fees


def made_after(
    inventory: Inventory, snapshot: Snapshot, day: Sequence[Event], record: Sequence[Event]
) -> list[Trade]:
    """The fills of its day that came after the file was saved, which was before the close.

    Only those listed after it can be, and only if its count is one from before them.
    """
    place = next(at for at, event in enumerate(day) if event is snapshot)
    booked: dict[str, Decimal] = defaultdict(Decimal)
    late: dict[str, list[Trade]] = defaultdict(list)
    for at, fill in enumerate(day):
        if isinstance(fill, Trade) and fill.account not in snapshot.spared:
            if at < place:
                booked[fill.symbol] += fill.signed_quantity
            elif fill.asset is not Asset.CRYPTO:
                late[fill.symbol].append(fill)
    with inventory.without(snapshot.spared, but_stated_for=snapshot.account):
        for symbol in late.keys() & inventory.currencies:
            booked[symbol] += inventory.holding(symbol).shares
    stated = {holding.symbol: holding.shares for holding in snapshot.holdings}
    return [
        fill
        for symbol, fills in late.items()
        for fill in _past_count(fills, booked[symbol], stated.get(symbol, ZERO), record)
    ]


def _past_count(
    fills: list[Trade], booked: Decimal, stated: Decimal, record: Sequence[Event]
) -> list[Trade]:
    """Those after the first point of the day at which the count was the stated one."""
    counts = list(accumulate((fill.signed_quantity for fill in fills), initial=booked))
    is_beside_older = not (booked or counts[-1])  # a day trade in shares that no row bought
    if counts[-1] == stated or stated not in counts or is_beside_older:
        return []
    later = fills[counts.index(stated) :]
    sells_older = counts[-1] < 0 <= stated and not any(_opens_short(f, record) for f in later)
    return [] if sells_older else later


def _opens_short(fill: Trade, record: Sequence[Event]) -> bool:
    """Where only a sign says so, it takes a later buy that could cover it."""
    if fill.side is not Side.SELL or fill.effect is Effect.CLOSE:
        return False
    if fill.kind is not TradeKind.SIGNED or fill.effect is Effect.OPEN:
        return fill.kind is TradeKind.SHORT or fill.effect is Effect.OPEN
    buys = (each for each in events_of(Trade, record) if each.side is Side.BUY)
    return any(buy.symbol == fill.symbol and buy.day > fill.day for buy in buys)


def apply_shown_splits(inventory: Inventory, snapshot: Snapshot) -> list[str]:
    """Where the count has changed by a usual ratio, and the total cost has not."""
    ratios = {}
    with inventory.without(snapshot.spared, but_stated_for=snapshot.account):
        for stated in snapshot.holdings:
            if (
                not stated.average_cost
                or inventory.currencies.get(stated.symbol) != stated.currency
            ):
                continue
            held = inventory.holding(stated.symbol)
            if held.cost and held.costed_shares == held.shares:
                ratio = Fraction(stated.shares) / Fraction(held.shares)
                cost = stated.average_cost * stated.shares
                if ratio in USUAL_RATIOS and abs(cost / held.cost - 1) <= _SAME_COST:
                    ratios[stated.symbol] = ratio
    for symbol, ratio in ratios.items():
        inventory.split(symbol, snapshot.day, ratio)
    return list(ratios)


def apply_snapshot(inventory: Inventory, snapshot: Snapshot) -> dict[str, tuple[Decimal, Decimal]]:
    """Bring the lots into line with it. Returns the booked and stated shares, where they differ."""
    listed = (_as_held(each, inventory) for each in snapshot.holdings)
    stated = {h.symbol: h for h in listed if not _is_a_known_coin(h, inventory)}
    for holding in stated.values():
        inventory.currencies.setdefault(holding.symbol, holding.currency)
    differing = {}
    with inventory.without(snapshot.spared, but_stated_for=snapshot.account):
        # A later file for another account has to leave alone the shares that this one adds.
        if (snapshot.account or snapshot.spared) and len(covered := _holders(inventory)) == 1:
            snapshot = replace(snapshot, account=covered.pop())
        for symbol, currency in inventory.currencies.items():
            if symbol in inventory.coins and symbol not in stated:  # a holdings file lists no coins
                continue
            wanted = stated.get(symbol, SnapshotHolding(symbol, ZERO, currency))
            if wanted.currency != currency:
                wanted = SnapshotHolding(symbol, wanted.shares, currency)
            if (booked := inventory.holding(symbol).shares) != wanted.shares:
                differing[symbol] = booked, wanted.shares
            _align(inventory, snapshot, wanted)
    for symbol in stated if snapshot.spared else list(inventory.unseen):
        inventory.unseen.pop(symbol, None)
    return differing


def _as_held(holding: SnapshotHolding, inventory: Inventory) -> SnapshotHolding:
    """What is traded in a second currency is a second holding."""
    second = in_second_currency(holding.symbol, holding.currency)
    return replace(holding, symbol=second) if second in inventory.currencies else holding


def _holders(inventory: Inventory) -> set[str]:
    """The accounts with shares, by their trades or by a holdings file that named them."""
    holders = set()
    for symbol in inventory.currencies.keys() - inventory.coins:
        for account, lots in inventory.accounts(symbol).items():
            if account == ANY_ACCOUNT:
                holders |= {lot.opening.account for lot in lots.queue} - {""}
            elif lots.total:
                holders.add(account)
    return holders


def _is_a_known_coin(holding: SnapshotHolding, inventory: Inventory) -> bool:
    """`BTC` and `LTC` are also listed securities, so both its count and its price must fit."""
    coin = f"{holding.symbol}-USD"
    if coin not in inventory.coins or holding.symbol in inventory.currencies:
        return False
    pairs = [(float(holding.shares), float(inventory.holding(coin).shares))]
    if (price := holding.price or holding.average_cost) and coin in inventory.marks:
        pairs.append((float(price), inventory.latest_mark(coin).price))
    return all(known / _LIKE_A_COIN < stated < known * _LIKE_A_COIN for stated, known in pairs)


def _align(inventory: Inventory, snapshot: Snapshot, wanted: SnapshotHolding) -> None:
    symbol, short, size = wanted.symbol, wanted.shares < 0, abs(wanted.shares)
    held = inventory.holding(symbol)
    learns_cost = wanted.average_cost is not None and held.costed_shares != held.shares
    for side in (False, True):
        accounts = inventory.accounts(symbol, side)
        keep = size if side == short and not learns_cost else ZERO
        extra = sum((lots.total for lots in accounts.values()), ZERO) - keep
        for account, lots in list(accounts.items()):
            if (part := min(extra, lots.total)) > 0:
                inventory.move_out(snapshot, account, symbol, part, side)
                extra -= part
    held = inventory.holding(symbol)
    if (missing := size - abs(held.shares)) > 0:
        cost = None
        if wanted.average_cost is not None:
            rest = wanted.average_cost * size - abs(held.cost)
            cost = rest if rest > 0 else wanted.average_cost * missing
        inventory.move_in(snapshot, ANY_ACCOUNT, symbol, [Lot(missing, cost, snapshot)], short)
    if wanted.price or symbol not in inventory.marks:
        inventory.mark(symbol, snapshot.day, wanted.price or wanted.average_cost or ZERO)
