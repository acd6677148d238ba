"""Which option became which, where the rows leave that open."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from msgspec.structs import replace

from fomo_kernel.model.contracts import Contract
from fomo_kernel.model.events import Conversion, Effect, Ending, Side, Trade, events_of
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.source import NO_SOURCE

ContractEvent = Trade | Ending | Conversion


def turned_the_right_way(events: list[ContractEvent]) -> list[ContractEvent]:
    """A short leaves by a plus, so only an earlier fill tells an adjustment's old contract."""
    if not any(change.former for change in events_of(Conversion, events)):
        return events
    first: dict[tuple[str, str], date] = {}
    for fill in events_of(Trade, events):
        held = fill.account, fill.symbol
        first[held] = min(fill.day, first.get(held, date.max))

    def turned(change: Conversion) -> Conversion:
        old, new = (first.get((change.account, s), date.max) for s in (change.symbol, change.into))
        if not new < change.day <= old:
            return change
        return replace(
            change,
            symbol=change.into,
            into=change.symbol,
            given=change.received,
            received=change.given,
            contract=change.former,
            former=change.contract,
        )

    return [turned(e) if type(e) is Conversion and e.former else e for e in events]


def unlisted_renames(
    events: Sequence[ContractEvent], terms: Mapping[str, Contract], renamed: Mapping[str, str]
) -> list[Conversion]:
    """A reverse split, a merger or a new ticker changes an option's root and keeps its strike.

    Some brokers give no row, and only close it under the new root. The events are oldest first.
    """
    pairs = list(_twins(terms, renamed))
    symbols = {symbol for pair in pairs for symbol in pair}
    rows: dict[str, dict[str, list[ContractEvent]]] = defaultdict(lambda: defaultdict(list))
    for event in events if pairs else ():
        for symbol in symbols.intersection((event.symbol, getattr(event, "into", ""))):
            rows[symbol][event.account].append(event)
    changes = (
        _renaming(rows[old][account], later[0], terms[new])
        for old, new in pairs
        for account, later in rows[new].items()
    )
    return list(filter(None, changes))


def _twins(terms: Mapping[str, Contract], renamed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """An option's symbol, and one that it may have been given later."""
    changed = {each.underlying for each in terms.values() if each.adjusted} | {*renamed.values()}
    series: dict[object, list[str]] = defaultdict(list)
    for symbol, each in terms.items() if changed else ():
        if each.right and (stock := renamed.get(each.underlying, each.underlying)) in changed:
            series[stock, each.right, each.expiry, each.strike].append(symbol)

    def age(symbol: str) -> tuple[bool, bool]:
        return terms[symbol].underlying not in renamed, terms[symbol].adjusted

    for symbols in series.values():
        old, new = min(symbols, key=age), max(symbols, key=age)
        if len(symbols) == 2 and old != new:
            yield old, new


def _renaming(
    earlier: Sequence[ContractEvent], first: ContractEvent, terms: Contract
) -> Conversion | None:
    """If the new root's first row closes what the old one's fills had left open."""
    fills = events_of(Trade, earlier)
    if not fills or len(fills) < len(earlier) or isinstance(first, Conversion):
        return None
    held = sum((fill.signed_quantity for fill in fills), ZERO)
    closes = isinstance(first, Ending) or (
        first.effect is not Effect.OPEN and (first.side is Side.SELL) == (held > 0)
    )
    is_open = fills[0].effect is not Effect.CLOSE and abs(held) >= first.quantity
    if not (held and closes and is_open and fills[-1].day < first.day):
        return None
    return Conversion(
        day=first.day,
        source=NO_SOURCE,
        account=first.account,
        symbol=fills[0].symbol,
        into=first.symbol,
        given=abs(held),
        received=abs(held),
        contract=terms,
    )
