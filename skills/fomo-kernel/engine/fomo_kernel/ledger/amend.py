"""The user's own word, laid over the history that the exports give.

The ledger goes on holding each fill as its export has it. So the same export finds nothing new
next week, and a correction holds whatever a later one says.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.model.events import Ending, Event, Trade, Transfer
from fomo_kernel.model.session import Correction, HeldShares
from fomo_kernel.model.source import NO_SOURCE

_DAY = attrgetter("day")


def amended(
    events: Sequence[Event], corrections: Iterable[Correction], held: Iterable[HeldShares] = ()
) -> Sequence[Event]:
    """Corrections and held shares come oldest first, and a later word replaces an earlier one."""
    by_id: dict[str, list[Correction]] = {}
    for correction in corrections:
        by_id.setdefault(correction.event_id, []).append(correction)
    latest = {(shares.symbol, shares.account): shares for shares in held}
    if not by_id and not latest:
        return events
    result: list[Event] = []
    moved: list[Event] = []
    for event in events:
        if event.id not in by_id:
            result.append(event)
        elif mended := corrected(event, by_id[event.id]):
            if isinstance(mended, Transfer) and (own := latest.get((mended.symbol, event.account))):
                mended = replace(mended, currency=own.currency)  # that the cost was given in
            (result if mended.day == event.day else moved).append(mended)
    for event in moved:
        result.insert(_place_by_time(event, result), event)
    openings = [_opening(shares, result) for shares in latest.values() if shares.quantity]
    return sorted([*openings, *result], key=_DAY)


def corrected(event: Event, corrections: Iterable[Correction]) -> Event | None:
    """None once it is removed."""
    for said in corrections:
        if said.remove:
            return None
        figures: dict[str, object] = {"day": said.day}
        if isinstance(event, Transfer):
            figures["unit_cost"] = said.price
        elif isinstance(event, Trade | Ending):
            figures |= {"quantity": said.quantity, "fee": said.fee}
        if isinstance(event, Trade):
            figures |= {"doubted": False, "before_split": False}  # the user has looked at it
        if isinstance(event, Trade) and (said.quantity, said.price) != (None, None):
            event = replace(event, stated_value=None, stated_result=None)  # of the old figures
            if said.quantity is not None:
                event = replace(event, split_ratio=None)  # it followed from the old count
            figures["price"] = said.price
        event = replace(event, **{name: new for name, new in figures.items() if new is not None})
    return event


def _place_by_time(moved: Event, events: Sequence[Event]) -> int:
    """Before the first event that is later, and so at the end of its day if it has no time."""
    when = moved.day, moved.time or "24"
    return next((at for at, e in enumerate(events) if (e.day, e.time) > when), len(events))


def _opening(shares: HeldShares, events: Sequence[Event]) -> Transfer:
    own = [event for event in events if getattr(event, "symbol", None) == shares.symbol]
    account = shares.account
    if own and not any(event.account == account for event in events):  # it has another name now
        account = own[0].account
    # If a longer export has since shown some of them bought, the book only tops them up.
    moves = (event for event in own if isinstance(event, Trade | Transfer))
    is_shown = any(event.account == account and event.day < shares.before for event in moves)
    eve = shares.before - timedelta(days=1)
    return Transfer(
        day=eve if is_shown or shares.bought is None else shares.bought,
        source=NO_SOURCE,
        account=account,
        symbol=shares.symbol,
        quantity=shares.quantity,
        currency=shares.currency,
        unit_cost=shares.unit_cost,
        asset=shares.asset,
        opening=True,
        closing=(shares.bought, shares.quantity) if is_shown and shares.bought else None,
    )
