"""Applying each split once, whether the statement, the price feed or both have it.

A split that no row names is recognised in market/splits.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from math import prod
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.book.inventory import Inventory
from fomo_kernel.book.lots import Lot, Lots
from fomo_kernel.book.transfers import ROUNDED_BY
from fomo_kernel.model.events import Conversion, Event, Snapshot, Split, Trade, Transfer, events_of
from fomo_kernel.model.money import ZERO, normalized
from fomo_kernel.model.split_ratios import SAME_SPLIT_DAYS, USUAL_RATIOS, usual_ratio_near

_DAY = attrgetter("day")
_DAYS_LATE = 60  # a stock dividend in Taiwan is credited weeks after its ex-date
_LARGEST_STOCK_DIVIDEND = Fraction(13, 10)


class SplitReports(Struct):
    """Everything said about one split. It takes effect where `first` stands among the events."""

    first: Split
    rows: list[Split]  # the statements' own


def gather_splits(
    events: Sequence[Event], feed: Sequence[Split]
) -> tuple[list[Event], dict[int, SplitReports]]:
    """The events with one Split for each split, and its reports by that event's `id`."""
    if not feed and Split not in set(map(type, events)):
        return list(events), {}
    merged_into = {change.into for change in events_of(Conversion, events)}
    feed = [s for s in feed if not (s.symbol in merged_into and _came_with_a_new_ticker(s, events))]
    by_symbol: dict[str, list[SplitReports]] = defaultdict(list)
    for split in feed:
        by_symbol[split.symbol].append(SplitReports(split, []))
    kept: list[Event] = list(feed)  # an ex-date starts at the open, and the sort is stable
    for event in _with_distributions_as_splits(events, feed):
        if isinstance(event, Transfer) and _is_split_in_disguise(event, events, feed):
            continue
        if not isinstance(event, Split):
            kept.append(event)
        elif known := _nearest(by_symbol[event.symbol], event):
            known.rows.append(event)
        else:
            by_symbol[event.symbol].append(SplitReports(event, [event]))
            kept.append(event)
    if feed:
        kept.sort(key=lambda event: event.day)
    return kept, {id(r.first): r for reports in by_symbol.values() for r in reports}


def with_openings_before_splits(
    events: list[Event], splits: Mapping[int, SplitReports], as_of: date
) -> list[Event]:
    """An opening holding that comes from a closing one is worked out again, through the splits.

    Its file may list none of them, or date one after the day on which it took effect.
    """
    if not (splits and any(each.closing for each in events_of(Transfer, events))):
        return events
    symbols = {reports.first.symbol for reports in splits.values()}
    moves: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        names = (event.symbol, event.into) if isinstance(event, Conversion) else ()
        for symbol in symbols.intersection(names or [getattr(event, "symbol", "")]):
            moves[symbol].append(event)
    counted = {
        id(opening): replace(
            opening, quantity=_count_before(opening, *opening.closing, own[at + 1 :])
        )
        for own in moves.values()
        for at, opening in enumerate(own)
        if isinstance(opening, Transfer) and opening.closing and opening.closing[0] <= as_of
    }
    return [counted.get(id(event), event) for event in events]


def _count_before(opening: Transfer, day: date, count: Decimal, moves: Sequence[Event]) -> Decimal:
    """Back from its closing count. It stands beside a merger, or a split of unknown ratio."""
    units = Fraction(1)
    for move in reversed([move for move in moves if move.day <= day]):
        if isinstance(move, Split) and move.ratio:
            ratio = _exact(move.ratio)
            count, units = count * ratio.denominator / ratio.numerator, units * ratio
        elif isinstance(move, Split | Conversion):
            return opening.quantity
        elif isinstance(move, Trade) and move.account == opening.account:
            count -= move.signed_quantity
        elif isinstance(move, Transfer) and move.account == opening.account and not move.opening:
            count -= move.quantity
    is_a_fraction_apart = units < 1 and abs(Fraction(count - opening.quantity)) * units < 1
    return opening.quantity if is_a_fraction_apart else max(ZERO, normalized(round(count, 6)))


def _nearest(known: list[SplitReports], row: Split) -> SplitReports | None:
    def days_after(reports: SplitReports) -> int:
        return (row.day - reports.first.day).days

    def is_near(reports: SplitReports) -> bool:
        from_feed = not reports.rows or reports.rows[0] is not reports.first
        return (
            -SAME_SPLIT_DAYS
            <= days_after(reports)
            <= (_DAYS_LATE if from_feed else SAME_SPLIT_DAYS)
        )

    return min(filter(is_near, known), key=lambda r: abs(days_after(r)), default=None)


def _came_with_a_new_ticker(split: Split, events: Sequence[Event]) -> bool:
    """Rows of the evening before have already made the shares of the new ticker by its ratio."""
    first = next((e for e in events if _brings(e, split.symbol)), None)
    if not isinstance(first, Conversion) or not split.ratio:
        return False
    is_near = 0 < (split.day - first.day).days <= SAME_SPLIT_DAYS
    return is_near and abs(first.given * split.ratio - first.received) < 1


def _brings(event: Event, symbol: str) -> bool:
    if isinstance(event, Snapshot):
        return any(holding.symbol == symbol for holding in event.holdings)
    if isinstance(event, Conversion):
        return event.into == symbol
    return isinstance(event, Trade | Transfer) and event.symbol == symbol


def _with_distributions_as_splits(events: Sequence[Event], feed: Sequence[Split]) -> list[Event]:
    """Shares handed out around a known split are that split's, whatever they were held on."""
    splits, changed = [*feed, *events_of(Split, events)], dict[int, Event]()
    paid_on = {(row.account, row.symbol): row.day for row in events_of(Split, events)}
    for row in events_of(Transfer, events):
        if not row.may_be_split or row.quantity <= 0:
            continue
        since = (row.day - paid_on.get((row.account, row.symbol), date.min)).days
        own = (s for s in splits if s.symbol == row.symbol and (s.ratio or 2) > 1)
        split = next((s for s in own if abs((row.day - s.day).days) <= SAME_SPLIT_DAYS), None)
        if split and not 0 < since <= SAME_SPLIT_DAYS:  # unless its shares have already come
            paid_on[row.account, row.symbol] = row.day
            if any(event.day < row.day and _brings(event, row.symbol) for event in events):
                place = {"day": row.day, "source": row.source, "account": row.account}
                changed[id(row)] = replace(split, **place, ratio=None, change=row.quantity)
            else:  # nothing else of the holding is known, and these are already new shares
                changed[id(row)] = replace(row, day=max(row.day, split.day))
    return sorted((changed.get(id(e), e) for e in events), key=_DAY) if changed else list(events)


def _is_split_in_disguise(row: Transfer, events: Sequence[Event], feed: Sequence[Split]) -> bool:
    """Some brokers list a split's new shares as a transfer, or weeks later."""
    if (row.unit_cost and not row.distributed) or row.quantity <= 0:
        return False
    splits = [split for split in feed if split.symbol == row.symbol]
    for split in splits:
        if split.ratio and -SAME_SPLIT_DAYS <= (row.day - split.day).days <= _DAYS_LATE:
            held = sum(
                trade.signed_quantity
                * prod(s.ratio or 1 for s in splits if trade.day < s.day < split.day)
                for trade in events
                if isinstance(trade, Trade)
                and (trade.account, trade.symbol) == (row.account, row.symbol)
                and trade.day < split.day
            )
            if held and abs(held * (split.ratio - 1) - row.quantity) < 1:
                return True
    return False


def apply_split(inventory: Inventory, reports: SplitReports) -> bool:
    """False if the ratio cannot be told, so that the cost of what is held is now unknown."""
    split, symbol = reports.first, reports.first.symbol
    changes: dict[str, Decimal] = defaultdict(Decimal)
    for row in reports.rows:
        if row.change is not None:
            changes[row.account] += row.change
    before = {account: inventory.available(account, symbol) for account in changes}
    shorts = inventory.accounts(symbol, short=True)
    stated = _stated_ratio(reports, shorts)
    held = [(before[account], change) for account, change in changes.items() if before[account]]
    held += [(lots.total, -changes[a]) for a, lots in shorts.items() if lots.total and a in changes]
    if reports.rows and symbol not in inventory.currencies:
        inventory.unseen[symbol] = None
    if not stated and changes and not held:
        return True
    ratio = _exact(stated) if stated else _implied(*max(held)) if held else None
    if ratio is None:
        _forget_cost(inventory, split, changes)
        return False
    inventory.split(symbol, split.day, ratio)
    for account, change in changes.items():
        if before[account]:
            _settle_fraction(inventory, split, account, before[account] + change)
    return True


def _stated_ratio(reports: SplitReports, shorts: Mapping[str, Lots]) -> Decimal | None:
    """The feed's, or else that of the largest holding, which rounding has changed least."""
    if reports.first.ratio and reports.first not in reports.rows:
        return reports.first.ratio
    rows = (row for row in reports.rows if row.ratio)
    row = max(rows, key=lambda row: abs(row.change or ZERO), default=None)
    if row is None or not row.ratio:
        return None
    # The two legs of a short have each other's signs.
    short = shorts.get(row.account, Lots()).total
    is_upside_down = short and row.change and abs(short / row.ratio - short + row.change) < 1
    return 1 / row.ratio if is_upside_down else row.ratio


def _exact(ratio: Decimal) -> Fraction:
    """0.333333 means a third."""
    simple = Fraction(ratio).limit_denominator(1000)
    return simple if abs(simple / Fraction(ratio) - 1) < 2e-4 else Fraction(ratio)


def _implied(held: Decimal, change: Decimal) -> Fraction | None:
    """None if no usual ratio fits, as when some shares were bought before the export begins."""
    exact = Fraction(held + change) / Fraction(held)
    if 1 <= exact < _LARGEST_STOCK_DIVIDEND or exact in USUAL_RATIOS:
        return exact
    slack = Fraction(1)
    if change % 1 and (held + change) % 1:  # it was not rounded to a whole share
        slack = min(slack, Fraction(held + change) * Fraction(ROUNDED_BY))
    return usual_ratio_near(exact, Fraction(held), slack)


def _settle_fraction(inventory: Inventory, split: Split, account: str, stated: Decimal) -> None:
    """The broker paid a leftover fraction out in cash, or rounded it up to a whole share."""
    gap = stated - inventory.available(account, split.symbol)
    is_rounded = stated == stated.to_integral() or gap <= stated * ROUNDED_BY
    if abs(gap) >= 1 or not is_rounded:
        inventory.unseen[split.symbol] = None
    elif gap < 0:
        inventory.move_out(split, account, split.symbol, -gap)
    elif gap > 0:
        inventory.move_in(split, account, split.symbol, [Lot(gap, ZERO, split)])


def _forget_cost(inventory: Inventory, split: Split, changes: dict[str, Decimal]) -> None:
    inventory.unseen[split.symbol] = None
    for short in (False, True):
        for account, lots in list(inventory.accounts(split.symbol, short).items()):
            held = lots.total
            inventory.move_out(split, account, split.symbol, held, short)
            now = held if short else held + changes.get(account, ZERO)
            if held and now > 0:
                inventory.move_in(split, account, split.symbol, [Lot(now, None, split)], short)
                if split.symbol in inventory.marks:
                    price = inventory.latest_mark(split.symbol).price * float(held / now)
                    inventory.mark(split.symbol, split.day, price)
