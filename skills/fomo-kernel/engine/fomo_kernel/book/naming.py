"""One name and one currency for each holding, settled before the fold."""

from collections.abc import Sequence

from msgspec.structs import replace

from fomo_kernel.model.events import Conversion, Event, OtherTrade, Snapshot, Split, Trade


def apply_renames(events: Sequence[Event]) -> tuple[list[Event], dict[str, str]]:
    """Earlier events take a holding's latest name, which is the one its prices are filed under.

    Also returns the latest name for each former one.
    """
    if Conversion not in set(map(type, events)):
        return list(events), {}
    events = [_as_split(event) if isinstance(event, Conversion) else event for event in events]
    first_traded = {e.symbol: e.day for e in reversed(events) if isinstance(e, Trade)}
    latest: dict[str, str] = {}
    renamed = []
    for event in reversed(events):
        # One for one into something already owned is a merger, with a history of its own.
        if (
            isinstance(event, Conversion)
            and event.given == event.received
            and first_traded.get(event.into, event.day) >= event.day
        ):
            latest[event.symbol] = latest.get(event.into, event.into)
        else:
            renamed.append(_renamed(event, latest))
    return renamed[::-1], latest


def keep_currencies_apart(events: Sequence[Event]) -> tuple[list[Event], list[str]]:
    """A symbol traded in a second currency is a second holding. Also returns those symbols."""
    currencies: dict[str, str] = {}
    twice: dict[str, None] = {}
    kept: list[Event] = []
    for event in events:
        if isinstance(event, Trade):
            currency = currencies.setdefault(event.symbol, event.currency)
            if currency != event.currency:
                twice[event.symbol] = None
                event = replace(event, symbol=f"{event.symbol} ({event.currency})")
        kept.append(event)
    return kept, list(twice)


def _as_split(event: Conversion) -> Event:
    if event.symbol != event.into or event.given == event.received or not event.given:
        return event
    return Split(
        day=event.day,
        source=event.source,
        account=event.account,
        symbol=event.symbol,
        ratio=event.received / event.given,
        change=event.received - event.given,
    )


def _renamed(event: Event, latest: dict[str, str]) -> Event:
    if isinstance(event, Snapshot):
        holdings = (replace(h, symbol=latest.get(h.symbol, h.symbol)) for h in event.holdings)
        return replace(event, holdings=tuple(holdings))
    if isinstance(event, Conversion) and event.into in latest:
        event = replace(event, into=latest[event.into])
    if event.symbol in latest and not isinstance(event, OtherTrade):
        return replace(event, symbol=latest[event.symbol])
    return event
