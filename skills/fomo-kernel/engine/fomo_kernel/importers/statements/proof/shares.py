"""Running share balances and closing holdings, against the shares that the reading moved."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.importers.statements.proof.stated import (
    Findings,
    HoldingKey,
    Stated,
    StatedHolding,
    StatedRow,
    apply_shares,
)
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import (
    ClosingPrice,
    Conversion,
    Event,
    Split,
    Trade,
    TradeKind,
    Transfer,
    events_of,
)
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.proof import Against, Mismatch
from fomo_kernel.model.split_ratios import USUAL_RATIOS, steps_like
from fomo_kernel.model.statement import Statement
from fomo_kernel.tables.numbers import last_digit

_DAY = attrgetter("day")
_SOON, _STEADY = timedelta(days=60), Decimal("0.8")  # such a price rules out a split
_ROUNDING = Decimal("0.001")


def check_share_balance(rows: Sequence[StatedRow], findings: Findings) -> None:
    if all(row.held is None for row in rows):
        return
    held: dict[HoldingKey, Decimal] = {}
    rows = sorted(rows, key=_DAY)
    first_events = {(row.account, row.symbol): row.event for row in reversed(rows) if row.event}
    anchored: set[HoldingKey] = set()
    may_be_short = {(row.account, row.symbol) for row in rows if _may_be_short(row.event)}
    for _, day in groupby(rows, _DAY):
        stated: dict[HoldingKey, list[tuple[StatedRow, Decimal]]] = defaultdict(list)
        for row in day:
            apply_shares(row.event, held)
            key = row.account, row.symbol
            if row.held is not None and row.symbol:
                if key in may_be_short and _same(-row.held, held.get(key, ZERO)):
                    row.held = min(row.held, -row.held)  # a short may be stated without its sign
                stated[key].append((row, held.get(key, ZERO)))
        for key, counts in stated.items():
            first = first_events.get(key)
            held[key] = _settle_day(
                counts, held.get(key, ZERO), key not in anchored, first, findings
            )
            anchored.add(key)


def _settle_day(
    counts: Sequence[tuple[StatedRow, Decimal]],
    closing: Decimal,
    is_first: bool,
    first: Event | None,
    findings: Findings,
) -> Decimal:
    """Each row of one holding and day, with the count after it. Returns the count to go on from."""
    shift, gaps = ZERO, []
    for row, count in counts:
        if not _same(row.held or ZERO, count + shift):
            gaps.append((row, count + shift))
            shift = (row.held or ZERO) - count
    start, count = counts[0]
    opening = (start.held or ZERO) - count if is_first and gaps and gaps[0][0] is start else ZERO
    was_held = opening > 0 or _is_short(start)
    # Rows of one day may be out of order, or each give the day's closing balance.
    if gaps[1 if opening and was_held else 0 :] and any(
        _same(row.held or ZERO, closing) for row, _ in counts
    ):
        shift, gaps, opening = ZERO, [], ZERO
    unchecked = {id(row) for row, _ in gaps}
    if opening and was_held:
        del gaps[0]
        has_terms = isinstance(first, Trade) and first.contract
        if (
            opening > 0
            and isinstance(first, Trade | Transfer)
            and not has_terms
            and not _is_short(start)
        ):
            _open((start.account, start.symbol), first, opening, first.currency, findings)
    elif is_first and not gaps:
        findings.began_flat.add((start.account, start.symbol))
    for row, read in gaps:
        mismatch = Mismatch(row.line, row.held or ZERO, read, row.symbol)
        findings.fail(Against.SHARE_BALANCE, mismatch, [row.event])
    agreed = [row for row, _ in counts if id(row) not in unchecked]
    check = findings.check(Against.SHARE_BALANCE)
    check.agreed += len(agreed)
    check.covered += sum(isinstance(row.event, Trade) for row in agreed)
    return closing + shift


def _may_be_short(event: Event | None) -> bool:
    """Not after a plain sale: selling half of an earlier holding would look the same."""
    return isinstance(event, Trade) and bool(
        event.contract or event.kind in (TradeKind.SHORT, TradeKind.SIGNED)
    )


def _is_short(row: StatedRow) -> bool:
    is_marked = isinstance(row.event, Trade) and row.event.kind is TradeKind.SHORT
    return is_marked or (row.held or ZERO) < 0


def _same(stated: Decimal, read: Decimal) -> bool:
    """A fraction may be rounded."""
    gap = abs(stated - read)
    return not gap or gap <= (max(last_digit(stated), _ROUNDING) if stated % 1 else _ROUNDING)


def _open(
    key: HoldingKey,
    first: Event,
    quantity: Decimal,
    currency: str,
    findings: Findings,
    isin: str = "",
) -> None:
    """Dated at the holding's first row, so that it is in the share units of that day."""
    account, symbol = key
    findings.openings[key] = Transfer(
        day=first.day,
        source=first.source,
        account=account,
        symbol=symbol,
        quantity=quantity,
        currency=currency,
        opening=True,
        isin=isin,
        asset=first.asset if isinstance(first, Trade) and first.symbol == symbol else Asset.STOCK,
    )


def check_holdings(statement: Statement, stated: Stated, findings: Findings) -> None:
    """More than the rows account for was held from the start. Less contradicts them."""
    events = _under_latest_tickers(statement.events)
    held = {key: opening.quantity for key, opening in findings.openings.items()}
    moves: dict[HoldingKey, list[Event]] = defaultdict(list)
    for event in events:
        apply_shares(event, held)
        if isinstance(event, Trade | Transfer | Split | Conversion):
            moves[event.account, event.symbol].append(event)
    check = findings.check(Against.HOLDINGS)
    last_day = max([statement.ends, *map(_DAY, events[-1:])])
    for key, closing in _closing(stated.holdings, moves).items():
        trades = [event for event in moves[key] if isinstance(event, Trade)]
        read = held.get(key, ZERO)
        is_alike = closing.is_stock and all(trade.currency == closing.currency for trade in trades)
        price = (last_day, closing.price) if closing.price and is_alike else None
        if closing.is_contract and not moves[key]:
            findings.older_contracts.append(closing.symbol)
        # A split that gives only its ratio leaves the count unknown.
        uncounted = any(isinstance(event, Split) and not event.change for event in moves[key])
        if abs(closing.quantity - read) <= _ROUNDING:
            check.agreed += 1
            check.covered += len(trades)
            _keep_price(price, moves[key], findings)
            if key not in findings.openings:
                findings.began_flat.add(key)
        elif uncounted or not closing.is_stock or _began_short(trades, closing.quantity):
            continue
        elif stated.omits_splits and (split := _needed_split(trades, closing.quantity - read)):
            findings.maybe_split.append(split)
            _keep_price(price, moves[key], findings)
        elif closing.quantity < read or key in findings.openings or key in findings.began_flat:
            mismatch = Mismatch(closing.line, closing.quantity, read, closing.symbol)
            findings.fail(Against.HOLDINGS, mismatch, trades[-1:])
        elif closing.may_be_later and events:
            findings.surpluses.append(_surplus(closing, events[-1]))
        elif events:
            in_period = (event for event in events if event.day >= statement.first_day)
            first = moves[key][0] if moves[key] else next(in_period)
            isin = "" if trades else closing.isin
            _open(key, first, closing.quantity - read, closing.currency, findings, isin)
            counted = last_day, closing.quantity
            opening = findings.openings[key]
            findings.openings[key] = replace(opening, closing=counted, closing_price=price)


def _surplus(holding: StatedHolding, last: Event) -> Transfer:
    """It may have been bought since, and a later export would then bring it a second time."""
    return Transfer(
        day=last.day,
        source=replace(last.source, line=holding.line),
        account=holding.account,
        symbol=holding.symbol,
        quantity=ZERO,
        currency=holding.currency,
        opening=True,
        listed=holding.quantity,
    )


def _keep_price(price: ClosingPrice | None, moves: Sequence[Event], findings: Findings) -> None:
    if price and (own := [event for event in moves if isinstance(event, Trade | Transfer)]):
        findings.closing_prices[id(own[-1])] = price


def _under_latest_tickers(events: Sequence[Event]) -> list[Event]:
    """Tickers with one ISIN and currency are one holding."""
    named = [trade for trade in events_of(Trade, events) if trade.isin and not trade.contract]
    latest = {(trade.isin, trade.currency): trade.symbol for trade in named}
    former = {t.symbol: now for t in named if (now := latest[t.isin, t.currency]) != t.symbol}
    reorganised = {change.symbol for change in events_of(Conversion, events)}
    return [
        replace(event, symbol=former[event.symbol])
        if isinstance(event, Trade | Transfer | Split)
        and event.symbol in former
        and event.symbol not in reorganised
        else event
        for event in events
    ]


def _closing(
    listed: Sequence[StatedHolding], moves: dict[HoldingKey, list[Event]]
) -> dict[HoldingKey, StatedHolding]:
    """One line for each holding, and one of zero for each traded stock that is not listed."""
    closing: dict[HoldingKey, StatedHolding] = {}
    for holding in listed:
        key = holding.account, holding.symbol
        more = closing[key].quantity if key in closing else ZERO
        is_one_listing = closing.get(key, holding).currency == holding.currency
        price = holding.price if is_one_listing else None
        closing[key] = replace(holding, quantity=holding.quantity + more, price=price)
    is_later = {each.account: each.may_be_later for each in listed}
    for key, events in moves.items():
        last = next((event for event in reversed(events) if isinstance(event, Trade)), None)
        if last and last.asset is Asset.STOCK and last.account in is_later:
            none = StatedHolding(last.source.line, *key, ZERO, last.currency)
            closing.setdefault(key, replace(none, may_be_later=is_later[last.account]))
    return closing


def _needed_split(trades: Sequence[Trade], surplus: Decimal) -> tuple[Trade, Decimal | None] | None:
    """A fill before the split. It is the last one, with the ratio, if the prices step there too."""
    counts = accumulate(trade.signed_quantity for trade in trades)
    ratios = {
        at: ratio
        for at, count in enumerate(counts)
        if count > 0 and (ratio := 1 + Fraction(surplus) / Fraction(count)) in USUAL_RATIOS
    }
    for at, (before, after) in enumerate(pairwise(trades)):
        is_steady = after.day - before.day <= _SOON and after.price >= _STEADY * before.price
        if is_steady and ratios.get(at, 0) >= 2:
            del ratios[at]
    shown = [
        (before, Decimal(f"{float(ratios[at]):.12g}"))
        for at, (before, after) in enumerate(pairwise(trades))
        if at in ratios and before.day < after.day
        if steps_like(float(ratios[at]), float(before.price), float(after.price))
    ]
    if len(shown) == 1:
        return shown[0]
    return (trades[0], None) if ratios else None


def _began_short(trades: Sequence[Trade], closing: Decimal) -> bool:
    return closing < 0 or any(trade.kind is TradeKind.SHORT for trade in trades[:1])
