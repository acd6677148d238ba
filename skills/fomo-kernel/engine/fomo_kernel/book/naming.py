"""One name and one currency for each holding, settled before the fold."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction

from msgspec.structs import replace

from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import (
    Conversion,
    Event,
    OtherTrade,
    Snapshot,
    Split,
    Trade,
    TradeKind,
    Transfer,
    events_of,
)
from fomo_kernel.model.exchanges import (
    DOLLAR_FUND_CODE,
    TREASURY_CODE,
    bare,
    in_second_currency,
    is_code,
)
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.split_ratios import USUAL_RATIOS, usual_ratio_near

_SHORTEST_TICKER = 3  # a shorter one is spelled by too many names
_ENOUGH_SHARES = 5
_MAY_END = (Trade, Transfer, Conversion)


def with_tickers_for_codes(events: list[Event]) -> tuple[list[Event], list[tuple[str, str]]]:
    """Shares that a takeover ends are listed by CUSIP, perhaps exports after they were bought.

    They are the one holding of just that size whose ticker their name spells, if it is never traded
    again. Also returns each name with the ticker that it was taken for.
    """
    days = {e.day for e in events if isinstance(e, _MAY_END) and e.name and _is_ended_by_code(e)}
    if not days:
        return events, []
    last_seen = {e.symbol: e.day for e in events if isinstance(e, Trade)}
    guessed = []
    listed = [(e.day, e.account, *leg) for e in events if e.day in days for leg in _changes(e)]
    named, held = [], defaultdict[str, dict[str, Decimal]](dict)
    for event in events:
        own = held[event.account]
        if isinstance(event, _MAY_END) and _is_ended_by_code(event) and event.symbol not in own:
            move = event.day, event.account, _changes(event)[0][1]
            if any(_spells(event.name, s) for day, a, s, n in listed if (day, a, n) == move):
                continue  # an export that has the purchase too lists this under the ticker
            alike = [s for s, n in own.items() if n == -move[2] and _spells(event.name, s)]
            if len(alike) == 1 and last_seen.get(alike[0], event.day) <= event.day:
                guessed.append((event.name, alike[0]))
                event = replace(event, symbol=alike[0])
        named.append(event)
        for symbol, change in _changes(event):
            own[symbol] = own.get(symbol, ZERO) + change
    return named, guessed


def _is_ended_by_code(event: Trade | Transfer | Conversion) -> bool:
    if isinstance(event, Trade) and event.kind is not TradeKind.TAKEOVER:
        return False
    return bool(event.name) and is_code(event.symbol) and _changes(event)[0][1] < 0


def _changes(event: Event) -> tuple[tuple[str, Decimal], ...]:
    match event:
        case Trade():
            return ((event.symbol, event.signed_quantity),)
        case Transfer():
            return ((event.symbol, ZERO if event.opening else event.quantity),)
        case Split():
            return ((event.symbol, event.change or ZERO),)
        case Conversion():
            return event.legs
    return ()


def _spells(name: str, ticker: str) -> bool:
    """Its letters stand in the name in their order, from the first: ATVI in ACTIVISION."""
    letters = iter(name.upper())
    begins_alike = len(ticker) >= _SHORTEST_TICKER and name.upper().startswith(ticker[0])
    return begins_alike and all(letter in letters for letter in ticker)


def without_misread(events: list[Event]) -> list[Event]:
    """Memory may have a Treasury or Toronto's dollar fund as a stock, which a sale that is now
    set aside would never close. Any other code on such a row may be that of a real stock."""
    others = {each.symbol for each in events_of(OtherTrade, events)}
    for code in (DOLLAR_FUND_CODE, TREASURY_CODE):
        if any(map(code.fullmatch, others)):
            events = [
                e
                for e in events
                if not (isinstance(e, (Trade, Transfer)) and code.fullmatch(e.symbol))
            ]
    return events


def apply_renames(events: Sequence[Event]) -> tuple[list[Event], dict[str, str]]:
    """Earlier events take a holding's latest name, which is the one its prices are filed under.

    Also returns the latest name for each former one.
    """
    if Conversion not in set(map(type, events)):
        return list(events), {}
    events = [_as_split(event) if isinstance(event, Conversion) else event for event in events]
    first_traded = {e.symbol: e.day for e in reversed(events) if isinstance(e, Trade)}
    last_traded = {fill.symbol: fill.day for fill in events_of(Trade, events)}
    latest: dict[str, str] = {}
    renamed = []
    for event in reversed(events):
        # One for one into something already owned is a merger, with a history of its own.
        if (
            isinstance(event, Conversion)
            and event.given == event.received
            and first_traded.get(event.into, event.day) >= event.day
            and not (
                last_traded.get(event.symbol, event.day) > event.day and _leaves_some(event, events)
            )
        ):
            latest[event.symbol] = latest.get(event.into, event.into)
        else:
            renamed.append(_renamed(event, latest))
    return renamed[::-1], latest


def _leaves_some(change: Conversion, events: Sequence[Event]) -> bool:
    """As when a part is tendered: the rest is still held under the old ticker, and then sold."""
    held = ZERO
    for event in (event for event in events if event.account == change.account):
        if event.day <= change.day:
            held += sum(count for symbol, count in _changes(event) if symbol == change.symbol)
        elif isinstance(event, Trade) and event.symbol == change.symbol:
            return 0 < -event.signed_quantity <= held
    return False


def keep_currencies_apart(events: Sequence[Event]) -> tuple[list[Event], list[str]]:
    """A symbol traded in a second currency is a second holding. Also returns those symbols."""
    currencies: dict[str, str] = {}
    twice: dict[str, None] = {}
    kept: list[Event] = []
    for event in events:
        if isinstance(event, Trade) or (
            isinstance(event, Transfer) and event.asset is Asset.CRYPTO
        ):
            currency = currencies.setdefault(event.symbol, event.currency)
            if currency != event.currency:
                twice[event.symbol] = None
                event = replace(event, symbol=in_second_currency(event.symbol, event.currency))
        kept.append(event)
    return _split_in_each(_in_traded_currencies(kept, currencies), twice), list(twice)


def _split_in_each(events: list[Event], symbols: Collection[str]) -> list[Event]:
    """A split is of the stock, whatever money it was bought with."""
    if not symbols:
        return events
    held: set[str] = set()
    every: list[Event] = []
    for event in events:
        every.append(event)
        if isinstance(event, Trade) and bare(event.symbol) in symbols:
            held.add(event.symbol)
        if isinstance(event, Split) and event.ratio:
            others = (name for name in sorted(held - {event.symbol}) if bare(name) == event.symbol)
            every += (replace(event, symbol=name, change=None) for name in others)
    return every


def _in_traded_currencies(events: list[Event], currencies: dict[str, str]) -> list[Event]:
    """Shares that arrive with a cost in other money join the holding that is traded in it.

    If there is none, that cost cannot be added to the holding's own, and is unknown.
    """
    foreign = [
        t for t in events_of(Transfer, events) if currencies.get(t.symbol, t.currency) != t.currency
    ]
    if not foreign:
        return events
    traded, moved = {fill.symbol for fill in events_of(Trade, events)}, {}
    for each in foreign:
        if each.unit_cost and (second := in_second_currency(each.symbol, each.currency)) in traded:
            moved[id(each)] = replace(each, symbol=second)
        else:
            moved[id(each)] = replace(each, currency=currencies[each.symbol], unit_cost=None)
    return [moved.get(id(event), event) for event in events]


def _as_split(event: Conversion) -> Event:
    if event.symbol != event.into or event.given == event.received or not event.given:
        return event
    return Split(
        day=event.day,
        source=event.source,
        account=event.account,
        symbol=event.symbol,
        ratio=_before_rounding(event.given, event.received),
        change=event.received - event.given,
    )


def _before_rounding(given: Decimal, received: Decimal) -> Decimal:
    """The usual ratio that leaves a fraction of a share over. For a few shares, many would."""
    exact = Fraction(received) / Fraction(given)
    is_even = exact in USUAL_RATIOS or 1 in (exact.numerator, exact.denominator)
    if received >= _ENOUGH_SHARES and not received % 1 and not is_even:
        exact = usual_ratio_near(exact, Fraction(given), 1) or exact
    return Decimal(exact.numerator) / exact.denominator


def _renamed(event: Event, latest: dict[str, str]) -> Event:
    if isinstance(event, Snapshot):
        holdings = (replace(h, symbol=latest.get(h.symbol, h.symbol)) for h in event.holdings)
        return replace(event, holdings=tuple(holdings))
    if isinstance(event, Conversion) and event.into in latest:
        event = replace(event, into=latest[event.into])
    if event.symbol in latest and not isinstance(event, OtherTrade):
        return replace(event, symbol=latest[event.symbol])
    return event
