"""When two exports describe one event, and which description to keep."""

from collections.abc import Hashable, Sequence
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import (
    CashFlow,
    CashKind,
    ClosingPrice,
    Conversion,
    Ending,
    Event,
    OtherTrade,
    Snapshot,
    Split,
    Trade,
    TradeKind,
    Transfer,
)
from fomo_kernel.model.money import CENT

_RESTATED_ROUNDING = Decimal("0.005")
_ZONE_STEP_MINUTES = 15
_WIDEST_ZONE_MINUTES = 18 * 60


def subject(event: Event) -> Hashable:
    """What an event is about, apart from its day and figures."""
    match event:
        case Trade():
            return event.symbol, event.side, event.currency
        case Ending():
            return "ending", event.symbol
        case CashFlow():
            return "cash", event.kind, event.currency
        case OtherTrade():  # each layout spells an option's symbol in its own way
            return "other", event.asset, event.currency
        case Transfer():
            return "transfer", event.symbol, event.quantity > 0, event.opening
        case Conversion():
            return "conversion", event.symbol, event.into
        case Split():
            return "split", event.symbol, (event.change or 0) < 0  # its two legs are two rows
        case Snapshot():
            return "snapshot"


def figures(event: Event) -> tuple[Decimal | None, ...]:
    match event:
        case Trade():
            return event.quantity, event.price
        case CashFlow():
            return (event.amount,)
        case OtherTrade():
            return (event.cash,)
        case Transfer() | Ending():
            return (event.quantity,)
        case Conversion():
            return event.given, event.received
        case Split():
            return event.ratio, event.change
        case Snapshot():
            return ()


def shares_moved(event: Event) -> tuple[str, Decimal] | None:
    """The symbol, and what the event adds to a long holding of it."""
    if isinstance(event, Transfer):
        return event.symbol, event.quantity
    if isinstance(event, Trade) and event.kind is not TradeKind.SHORT and not event.contract:
        return event.symbol, event.signed_quantity
    return None


def what_moves(event: Event) -> Hashable:
    """Apart from why it does. None for a fill, or where one figure does not say it."""
    match event:
        case Transfer():
            return event.symbol, event.quantity
        case Split() if event.change:
            return event.symbol, event.change
        case CashFlow():
            return "cash", event.currency, event.amount
    return None


def is_bare_move(event: Event) -> bool:
    if isinstance(event, CashFlow):
        return event.kind is CashKind.DEPOSIT
    return isinstance(event, Transfer) and not event.opening


def asset_of(event: Event) -> str:
    """Options and futures go as one, since format 1 took an option on a future for a future."""
    asset = event.asset if isinstance(event, Trade | Ending | OtherTrade) else Asset.STOCK
    return Asset.OPTION if asset.value == Asset.FUTURE.value else asset


def cash_of(event: Event) -> Decimal | None:
    match event:
        case Ending():
            return event.cash - event.fee
        case Trade() | OtherTrade():
            return event.cash
    return None


def time_of(event: Event) -> str:
    return event.time if isinstance(event, Trade) else ""


def _last_place(number: Decimal) -> Decimal:
    """Exports drop trailing zeros, so 80 is taken to mean 80.00."""
    return min(CENT, Decimal(1).scaleb(int(number.as_tuple().exponent)))


def agree(first: Decimal | None, second: Decimal | None) -> bool:
    """Equal, or one is the other rounded or cut short."""
    if first == second or first is None or second is None:
        return first == second
    places = _last_place(first), _last_place(second)
    return places[0] != places[1] and abs(first - second) < max(places)


def figures_agree(first: Event, second: Event) -> bool:
    return all(map(agree, figures(first), figures(second)))


def is_rescaled(known: Event, listed: Event, ratio: Decimal) -> bool:
    """The same money for `ratio` times the shares."""
    if not (isinstance(known, Trade) and isinstance(listed, Trade)):
        return False
    pairs = (known.quantity * ratio, listed.quantity), (known.price, listed.price * ratio)
    return all(abs(one - other) <= one * _RESTATED_ROUNDING for one, other in pairs)


def split_between(known: Event, listed: Event, splits: Sequence[Split]) -> Split | None:
    """The last of the later splits that turn the known fill into the listed one."""
    ratio = Decimal(1)
    for split in sorted(splits, key=lambda split: split.day):
        if split.ratio and split.day > known.day and split.symbol == getattr(known, "symbol", ""):
            ratio *= split.ratio
            if is_rescaled(known, listed, ratio):
                return split
    return None


def clocks_agree(first: Event, second: Event) -> bool | None:
    """Whether some change of time zone explains the two times. None if either has none."""
    if not (time_of(first) and time_of(second)):
        return None
    apart = abs(_minutes(first) - _minutes(second))
    if apart > 1 and len({getattr(event, "order", "") for event in (first, second)} - {""}) > 1:
        return False
    rounded = time_of(first).endswith(":00") != time_of(second).endswith(":00")
    beside_step = min(apart % _ZONE_STEP_MINUTES, -apart % _ZONE_STEP_MINUTES)
    return apart <= _WIDEST_ZONE_MINUTES and beside_step <= (1 if rounded else 0.01)


def in_other_zone(first: Event, second: Event) -> bool:
    return bool(clocks_agree(first, second)) and abs(_minutes(first) - _minutes(second)) > 1


def _minutes(event: Event) -> float:
    hour, minute, second = map(int, time_of(event).split(":"))
    return (event.day.toordinal() * 24 + hour) * 60 + minute + second / 60


def _finer(known: Decimal, listed: Decimal) -> Decimal:
    return listed if known != listed and _last_place(listed) < _last_place(known) else known


def best_of(known: Event, listed: Event, new_fee: bool) -> Event:
    """The known event, with whatever the later export says more exactly."""
    if isinstance(known, Trade) and isinstance(listed, Trade):
        return _best_fill(known, listed, new_fee)
    if isinstance(known, Transfer) and isinstance(listed, Transfer):
        cost = known.unit_cost if listed.unit_cost is None else listed.unit_cost
        quantity = _finer(known.quantity, listed.quantity)
        isin, price = known.isin or listed.isin, _later_price(known, listed)
        best = replace(known, quantity=quantity, unit_cost=cost, isin=isin, closing_price=price)
        return replace(best, may_be_split=listed.may_be_split)
    if isinstance(known, Ending) and isinstance(listed, Ending):
        return replace(known, cash=listed.cash or known.cash, fee=listed.fee or known.fee)
    is_read_in_full = isinstance(known, OtherTrade) and not isinstance(listed, OtherTrade)
    if is_read_in_full or (is_bare_move(known) and not is_bare_move(listed)):
        return replace(listed, id=known.id, account=known.account, origin=known.origin)
    if isinstance(known, OtherTrade) and isinstance(listed, OtherTrade):
        return replace(known, rate=known.rate or listed.rate)
    if isinstance(known, CashFlow) and isinstance(listed, CashFlow):
        shares = known.shares or listed.shares
        return replace(known, symbol=known.symbol or listed.symbol, shares=shares)
    return known


def _best_fill(known: Trade, listed: Trade, new_fee: bool) -> Trade:
    """Many layouts have no column for a fee, a time or an order, so a blank corrects nothing."""
    fee = (
        _finer(known.fee, listed.fee) if listed.fee and agree(known.fee, listed.fee) else known.fee
    )
    says_more = known.kind is TradeKind.ORDINARY or (known.is_decision and not listed.is_decision)
    has_value = new_fee or (known.stated_value is None and known.fee == listed.fee)
    best = replace(
        known,
        stated_value=listed.stated_value if has_value else known.stated_value,
        quantity=_finer(known.quantity, listed.quantity),
        price=_finer(known.price, listed.price),
        fee=listed.fee if new_fee else fee,
        kind=listed.kind if says_more else known.kind,
        isin=known.isin or listed.isin,
        time=known.time or (listed.time if listed.day == known.day else ""),
        order=known.order or listed.order,
        contract=listed.contract or known.contract,
        effect=known.effect or listed.effect,
        stated_result=listed.stated_result or known.stated_result,
        rate=known.rate or listed.rate,
        doubted=listed.doubted,
        copied=known.copied or listed.copied,
        before_split=known.before_split or listed.before_split,
        split_ratio=listed.split_ratio or known.split_ratio,
        closing_price=_later_price(known, listed),
    )
    return known if best == known else best


def _later_price(*versions: Trade | Transfer) -> ClosingPrice | None:
    return max((each.closing_price for each in versions if each.closing_price), default=None)


def fee_differs(known: Event, listed: Event) -> bool:
    if not (isinstance(known, Trade) and isinstance(listed, Trade) and listed.fee):
        return False
    return not agree(known.fee, listed.fee)


def is_other_version(known: Event, listed: Event) -> bool:
    same_day = known.day == listed.day or in_other_zone(known, listed)
    same = same_day and subject(known) == subject(listed)
    return not (same and figures_agree(known, listed)) or fee_differs(known, listed)
