"""Mending a remembered fill, and giving the cost of shares that the record does not show bought."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.book.fold import fold
from fomo_kernel.book.transfers import pair_transfers
from fomo_kernel.ledger.amend import amended, corrected
from fomo_kernel.model.book import Book
from fomo_kernel.model.currencies import HUNDREDTHS, seems_in_hundredths, whole_unit
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Conversion, Ending, Event, Snapshot, Trade, Transfer
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.session import Correction, HeldShares
from fomo_kernel.workflow.lookup import account_names, accounts_meant, symbols_called
from fomo_kernel.workflow.memory import Memory, add_session, recall_some
from fomo_kernel.workflow.settings import Settings


class OlderShares(Struct, frozen=True):
    """As the user typed them."""

    symbol: str
    quantity: Decimal
    unit_cost: Decimal
    bought: date | None = None
    account: str | None = None


class Mended(Struct, frozen=True):
    session_id: str | None  # None if memory said so already
    lines: tuple[Message, ...]
    notes: tuple[Message, ...] = ()


def correct_fill(correction: Correction, settings: Settings) -> Mended:
    memory = recall_some(settings.root)
    fill = _fill(memory.events, correction.event_id)
    if fill is None:
        if not _fill(memory.recorded, correction.event_id):
            raise Refusal("unknown_fill", "mending.unknown_fill", id=correction.event_id[:40])
        if not correction.remove:
            raise Refusal("fill_removed", "mending.fill_removed", id=correction.event_id)
        return Mended(None, (message("mending.no_change"),))
    if isinstance(fill, Ending) and correction.price is not None:
        raise Refusal("fill_has_no_price", "mending.no_price", fill=_told(fill))
    mended = corrected(fill, [correction])
    if isinstance(mended, Trade | Ending):
        said = message("mending.mended", old=_told(fill), new=_told(mended))
    else:
        said = message("mending.removed", fill=_told(fill))
    return _keep(memory, settings, fill.symbol, said, (correction,), ())


def _fill(events: Sequence[Event], event_id: str) -> Trade | Ending | None:
    return next((e for e in events if e.id == event_id and isinstance(e, Trade | Ending)), None)


def _told(fill: Trade | Ending) -> Message:
    what = f"mending.fill.{fill.side}" if isinstance(fill, Trade) else "mending.fill.ending"
    told = message(
        what,
        day=str(fill.day),
        quantity=_exactly(fill.quantity),
        symbol=fill.symbol,
        price=_exactly(fill.price) if isinstance(fill, Trade) else "",
        currency=fill.currency,
    )
    return message("mending.fill.with_fee", fill=told, fee=_exactly(fill.fee)) if fill.fee else told


def _exactly(number: Decimal) -> str:
    return f"{number.normalize():,f}"


def give_cost(typed: OlderShares, settings: Settings) -> Mended:
    """It goes first to shares that arrived with no cost. The rest were held before the record."""
    memory = recall_some(settings.root)
    events = amended(memory.recorded, memory.corrections)
    book = fold(events, date.max, memory.splits)
    symbol = _symbol_meant(typed.symbol, book)
    typed = replace(typed, unit_cost=_in_whole_units(typed.unit_cost, symbol, book, settings))
    names = {symbol, *(old for old, new in book.renamed.items() if new == symbol)}
    rows = [event for event in events if _symbol_of(event) in names]
    arrivals = _arrivals(memory.recorded, names, book)
    account = _account_meant(typed, events, rows, arrivals, book)
    transfers = [a for a in arrivals if a.account == account and isinstance(a, Transfer)]
    mergers = [a for a in arrivals if a.account == account and isinstance(a, Conversion)]
    arrived = sum((*(t.quantity for t in transfers), *(m.received for m in mergers)), Decimal(0))
    if typed.quantity < arrived:
        key, count = "mending.fewer_than_arrived", _exactly(arrived)
        raise Refusal("fewer_than_arrived", key, symbol=symbol, count=count)
    first = next((event.day for event in rows if event.account == account), date.max)
    if typed.bought and typed.bought >= first:
        raise Refusal("held_too_late", "mending.held_too_late", symbol=symbol, first=str(first))

    own = [event for event in events if event.account == account]
    older = HeldShares(
        symbol=symbol,
        quantity=typed.quantity - arrived,
        unit_cost=typed.unit_cost,
        currency=book.currencies.get(symbol)
        or whole_unit(settings.currency or _usual_currency(own)),
        account=account,
        before=max(own[0].day, typed.bought or date.min),
        bought=typed.bought,
        asset=book.asset(symbol),
    )
    said = message(
        "mending.cost_given" if typed.quantity else "mending.cost_withdrawn",
        quantity=_exactly(typed.quantity),
        symbol=symbol,
        price=_exactly(typed.unit_cost),
        currency=older.currency,
    )
    costs = tuple(Correction(transfer.id, price=typed.unit_cost) for transfer in transfers)
    held = older, *(_before_merger(older, merger) for merger in mergers)
    shown = book.holdings.get(symbol)
    if older.quantity and shown and (uncosted := shown.shares - shown.costed_shares) > 0:
        now = fold(_mended(memory, costs, held), date.max, memory.splits).holdings.get(
            symbol, shown
        )
        if now.shares > shown.shares:
            counts = {"shown": _exactly(shown.shares), "uncosted": _exactly(uncosted)}
            said = message("mending.more_than_shown", said=said, **counts)
    return _keep(memory, settings, symbol, said, costs, held)


def _in_whole_units(cost: Decimal, symbol: str, book: Book, settings: Settings) -> Decimal:
    """A cost far above the price may be in pence, or that of a share which has collapsed."""
    mark, currency = book.marks.get(symbol), book.currencies.get(symbol, "")
    if not settings.currency and mark and seems_in_hundredths(float(cost), currency, mark.price):
        small = next(
            unit for unit, whole in HUNDREDTHS.items() if whole == currency and unit.isupper()
        )
        raise Refusal(
            "unit_needed", "mending.unit_needed", symbol=symbol, whole=currency, small=small
        )
    return cost / 100 if settings.currency in HUNDREDTHS else cost


def _before_merger(older: HeldShares, merger: Conversion) -> HeldShares:
    unit_cost = older.unit_cost * merger.received / merger.given
    return replace(older, symbol=merger.symbol, quantity=merger.given, unit_cost=unit_cost)


def _symbol_of(event: Event) -> str:
    return event.into if isinstance(event, Conversion) else getattr(event, "symbol", "")


def _symbol_meant(typed: str, book: Book) -> str:
    """It may be new to the book: shares that were never traded since are in no row at all."""
    wanted = typed.strip().upper()
    wanted = book.renamed.get(wanted, wanted)
    if wanted in book.contracts.terms:
        raise Refusal("held_contract", "mending.held_contract", symbol=wanted)
    meant = symbols_called(typed, {*book.currencies, *book.unseen}, book)
    if not meant and not re.fullmatch(r"[A-Z0-9][A-Z0-9.&-]{0,19}", wanted):
        raise Refusal("bad_symbol", "mending.bad_symbol", text=typed[:40])
    return meant[0] if len(meant) == 1 else wanted


def _arrivals(recorded: Sequence[Event], names: set[str], book: Book) -> list[Event]:
    """Transfers in from elsewhere with no cost, and mergers of shares that were never seen."""
    between_own_accounts = pair_transfers(recorded)
    own = [event for event in recorded if _symbol_of(event) in names]
    firsts = {event.account: event for event in reversed(own)}

    def lacks_cost(event: Event) -> bool:
        if isinstance(event, Conversion):
            is_merger = event.symbol not in names and event.given > 0
            return is_merger and event.symbol not in book.currencies
        if isinstance(event, Transfer) and id(event) not in between_own_accounts:
            # A later export's opening holding only counts again what is already on record.
            is_new = not event.opening or event is firsts[event.account]
            return is_new and event.quantity > 0 and event.unit_cost is None
        return False

    return list(filter(lacks_cost, own))


def _account_meant(
    typed: OlderShares,
    events: Sequence[Event],
    rows: Sequence[Event],
    arrivals: Sequence[Event],
    book: Book,
) -> str:
    """Of those that fit --account, the one whose rows most plainly lack the shares."""
    names = account_names({event.account for event in events})
    accounts = set(names if typed.account is None else accounts_meant(typed.account, names))
    ids = {event.id for event in rows}
    lacking = [*arrivals, *(sale.trade for sale in book.unknown_sales if sale.trade.id in ids)]
    firsts = {event.account: event for event in reversed(rows)}.values()
    moved_out = [first for first in firsts if isinstance(first, Transfer) and first.quantity < 0]
    for likely in (moved_out, lacking, rows, [e for e in events if not isinstance(e, Snapshot)]):
        accounts = accounts & {event.account for event in likely} or accounts
    if len(accounts) > 1:
        choices = some_of(sorted(names[account] for account in accounts), 10)
        raise Refusal("account_needed", "mending.account_needed", choices=choices)
    return accounts.pop()


def _usual_currency(events: Sequence[Event]) -> str:
    stated = [row for e in events for row in (e.holdings if isinstance(e, Snapshot) else [e])]
    counts = Counter(currency for row in stated if (currency := getattr(row, "currency", "")))
    return max(counts, key=counts.__getitem__, default="USD")


def _mended(
    memory: Memory, corrections: Sequence[Correction], held: Sequence[HeldShares]
) -> Sequence[Event]:
    return amended(memory.recorded, [*memory.corrections, *corrections], [*memory.held, *held])


def _keep(
    memory: Memory,
    settings: Settings,
    symbol: str,
    said: Message,
    corrections: tuple[Correction, ...],
    held: tuple[HeldShares, ...],
) -> Mended:
    events = _mended(memory, corrections, held)
    if list(events) == list(memory.events):
        return Mended(None, (message("mending.no_change"),))
    book = fold(events, settings.as_of, memory.splits)
    lines = (said, *_as_it_stands(book.renamed.get(symbol, symbol), book), message("mending.kept"))
    done = add_session(memory, settings, "correction", corrections=corrections, held=held)
    return Mended(done.path.name, lines, done.notes)


def _as_it_stands(symbol: str, book: Book) -> Iterator[Message]:
    """So that a slip of the finger shows at once."""
    holding = book.holdings.get(symbol) or book.contracts.holdings.get(symbol)
    shares = _exactly(holding.shares if holding else Decimal(0))
    yield message("mending.now_held", symbol=symbol, quantity=shares)
    if sales := {sale.trade.id for sale in book.unknown_sales if sale.trade.symbol == symbol}:
        yield message("mending.still_unknown", symbol=symbol, count=len(sales))
    elif holding and holding.costed_shares != holding.shares:
        yield message("mending.still_uncosted", symbol=symbol)
