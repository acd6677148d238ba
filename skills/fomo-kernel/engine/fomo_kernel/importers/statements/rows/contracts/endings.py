"""How an option's ending ties in with the other rows of its file: cash, and delivered shares."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.model.contracts import CASH_SETTLED, Asset, Right
from fomo_kernel.model.events import (
    POSTED_WITHIN,
    Effect,
    Ending,
    EndingKind,
    OtherAsset,
    OtherTrade,
    Side,
    Trade,
    TradeKind,
    delivered_side,
)


def settle_in_cash(payouts: list[ParsedRow], outcome: Outcome) -> None:
    """A removal and the row with its money become one ending. `payouts` name no contract."""
    events, dropped = outcome.events, set()
    removals: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, ending in _endings(outcome):
        if ending.kind is not EndingKind.SETTLEMENT:
            removals[ending.account, ending.symbol].append(at)
    for at, paid in _endings(outcome):
        own = removals[paid.account, paid.symbol] if paid.kind is EndingKind.SETTLEMENT else []
        if own and isinstance(removal := events[own[-1]][1], Ending):
            quantity, fee = paid.quantity or removal.quantity, paid.fee + removal.fee
            events[at] = events[at][0], replace(paid, quantity=quantity, fee=fee)
            dropped.add(own.pop())
    unpaid = [
        (at, ending)
        for at, ending in _endings(outcome)
        if ending.delivers and ending.contract.underlying in CASH_SETTLED and at not in dropped
    ]
    for payout in sorted(payouts, key=lambda row: -abs(row.cash or Decimal(0))):
        _pay(payout, unpaid, outcome)
    for at, _ in unpaid:  # it ended in the money, so to count it as worthless would be wrong
        outcome.note("unsettled", events[at][0])
        dropped.add(at)
    events[:] = [pair for at, pair in enumerate(events) if at not in dropped]


def _pay(payout: ParsedRow, unpaid: list[tuple[int, Ending]], outcome: Outcome) -> None:
    """The largest payout goes to the option that is deepest in the money."""
    cash = payout.cash or Decimal(0)
    fitting = [
        (at, ending)
        for at, ending in unpaid
        if ending.account == payout.account and abs(payout.day - ending.day).days <= POSTED_WITHIN
        if (ending.kind is EndingKind.EXERCISE) == (cash > 0)
        if ending.symbol.startswith(payout.security.written[:3])
    ]
    if not fitting:
        fields, currency = outcome.fields_of(payout), payout.security.currency
        aside = OtherTrade(**fields, asset=OtherAsset.OPTION, currency=currency, cash=cash)
        outcome.events.append((payout, aside))
        return outcome.leave(payout.line, "unmatched_settlement")
    at, ending = min(fitting, key=lambda pair: (abs(payout.day - pair[1].day), _depth(pair[1])))
    unpaid.remove((at, ending))
    settled = replace(ending, kind=EndingKind.SETTLEMENT, cash=cash)
    outcome.events[at] = outcome.events[at][0], settled
    return outcome.leave(payout.line, "ending")


def _depth(ending: Ending) -> Decimal:
    strike = ending.contract.strike or Decimal(0)
    return strike if ending.contract.right is Right.CALL else -strike


def mark_deliveries(outcome: Outcome) -> set[int]:
    """Shares that change hands at the strike as an option is assigned or exercised were delivered.

    Returns the places of those trades among the events.
    """
    endings = [ending for _, ending in _endings(outcome) if ending.delivers]
    wanted = {ending.contract.underlying for ending in endings}
    trades: dict[object, list[tuple[int, Trade]]] = defaultdict(list)
    for at, (_, trade) in enumerate(outcome.events if wanted else ()):
        if isinstance(trade, Trade) and trade.symbol in wanted:
            trades[trade.account, trade.symbol, trade.side, trade.price].append((at, trade))
    marked: set[int] = set()
    for ending in endings:
        terms = ending.contract
        side = delivered_side(ending.kind, terms.right)
        left = ending.quantity * (1 if terms.is_on_future else terms.multiplier)
        near = [
            (trade.kind is not TradeKind.DELIVERY, abs(trade.day - ending.day), at, trade)
            for at, trade in trades[ending.account, terms.underlying, side, terms.strike]
            if at not in marked and -1 <= (trade.day - ending.day).days <= POSTED_WITHIN
        ]
        for *_, at, trade in sorted(near, key=lambda each: each[:3]):
            is_whole = trade.asset is Asset.FUTURE or not trade.quantity % terms.multiplier
            if left > 0 and is_whole:
                left -= trade.quantity
                marked.add(at)
                outcome.events[at] = outcome.events[at][0], _as_delivered(trade)
    return marked


def _as_delivered(trade: Trade) -> Trade:
    opens_short = trade.kind is TradeKind.SHORT and trade.side is Side.SELL
    return replace(
        trade, kind=TradeKind.DELIVERY, effect=Effect.OPEN if opens_short else trade.effect
    )


def _endings(outcome: Outcome) -> Iterator[tuple[int, Ending]]:
    return ((at, e) for at, (_, e) in enumerate(outcome.events) if isinstance(e, Ending))
