"""The working records of a merge: everything known so far, and the export being laid over it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from itertools import groupby
from operator import attrgetter

from msgspec import Struct, field
from msgspec.structs import replace

from fomo_kernel.ledger.accounts import is_named, may_be_one, without_label
from fomo_kernel.ledger.history import History
from fomo_kernel.ledger.ids import identified
from fomo_kernel.model.events import Ending, Event, Trade

# An account and an origin. Files that name no account may be of different ones, so each starts a
# strand of its own unless it shares fills with another. In a named account, origin 0 marks the
# events whose own file gave the name; for the others it was inferred.
Strand = tuple[str, int]
FILLS = (Trade, Ending)
_PLACE = attrgetter("day", "account", "origin")


class Entry(Struct, eq=False, gc=False):
    event: Event
    remembered: bool = False
    listed: int = 0  # the turn of the last file of this run that lists it
    dropped: bool = False

    @property
    def strand(self) -> Strand:
        return self.event.account, self.event.origin


Pairs = dict[Entry, Entry]  # a row, and the known entry


class Export(Struct, eq=False):
    """One account's part of one file."""

    file: str
    turn: int  # of the file among this run's, from 1
    account: str
    first: date  # of the whole file
    last: date
    complete: bool  # no row that looks like a trade was skipped
    of_orders: bool
    rows: list[Entry] = []
    repeats: Pairs = {}
    absent: list[Entry] = []  # known, perhaps of this account, not listed
    shared: Counter[Strand] = field(default_factory=Counter)  # how many known fills it repeats
    last_shared: date = date.min
    own: set[Strand] = set()  # the strands that it is about

    @property
    def new_rows(self) -> list[Entry]:
        return [row for row in self.rows if row not in self.repeats and not row.dropped]

    def surrounds(self, day: date) -> bool:
        """The first and last days may be there only in part."""
        return self.first < day < self.last

    def relists(self, day: date) -> bool:
        """An export that meets memory only on its first day may hold just the rest of that day."""
        return self.first < day <= self.last or self.first == day < self.last_shared

    def is_proven(self, strand: Strand) -> bool:
        """One equal fill may be chance, unless the export also names the account."""
        shared = self.shared.total() if strand in self.own else self.shared[strand]
        return shared >= (1 if is_named(self.account) else 2)


class Ledger:
    def __init__(self, history: History, events: Iterable[Event]) -> None:
        self.history = history
        self.days: dict[date, list[Entry]] = defaultdict(list)
        self.accounts: dict[str, dict[Entry, None]] = defaultdict(dict)
        self.origins: dict[str, int] = {}  # the highest in use, by account
        for (day, account, origin), run in groupby(events, _PLACE):
            entries = [Entry(event, True) for event in run]
            self.days[day] += entries
            self.accounts[account].update(dict.fromkeys(entries))
            self.origins[account] = max(origin, self.origins.get(account, 0))
        self.outdated = list(history.outdated)
        self._unplaced: set[Entry] = set()  # rewritten, and waiting for `insert`
        self.labels = dict(history.accounts)
        self.spans: dict[str, list[tuple[date, date]]] = defaultdict(list)
        for span in history.covered:
            if span.first and span.last:
                self.spans[span.account].append((span.first, span.last))

    def entries(self) -> list[Entry]:
        return [e for day in sorted(self.days) for e in self.days[day] if not e.dropped]

    def names(self) -> list[str]:
        return [account for account, entries in self.accounts.items() if entries]

    def unsure_names(self) -> list[str]:
        """The accounts with events whose own file did not name them."""
        return [name for name in self.names() if self.origins[name] or not is_named(name)]

    def candidates(self, account: str, unsure: Collection[str]) -> list[Entry]:
        """What an export of this account may list."""
        found = list(self.accounts.get(account, ()))
        for name in unsure if is_named(account) else self.names():
            if name == account:
                continue
            if may_be_one(name, account):
                found += self.accounts[name]
            elif may_be_one(without_label(name), account):
                found += (entry for entry in self.accounts[name] if entry.event.origin)
        return found

    def spans_of(self, account: str) -> list[tuple[date, date]]:
        """The first and last days of its earlier exports, some of which may not have named it."""
        return self.spans.get(account) or self.spans.get(without_label(account)) or self.spans[""]

    def was_covered_past(self, event: Event, day: date) -> bool:
        """An earlier export covered the event's day, and went on past this one."""
        return any(first <= event.day <= last > day for first, last in self.spans_of(event.account))

    def fresh_origin(self, account: str) -> int:
        self.origins[account] = self.origins.get(account, 0 if is_named(account) else -1) + 1
        return self.origins[account]

    def assign(self, entries: Iterable[Entry], account: str, origin: int) -> None:
        self.origins.setdefault(account, origin)
        for entry in entries:
            event = entry.event
            if event.account != account or event.origin != origin:
                entry.event = replace(event, account=account, origin=origin)
                if entry in self.accounts.get(event.account, ()):
                    del self.accounts[event.account][entry]
                    self.accounts[account][entry] = None

    def rename(self, old: str, new: str) -> None:
        for (_, origin), entries in by_strand(self.accounts.get(old, ())).items():
            stated = is_named(old) and not origin
            self.assign(entries, new, 0 if stated else self.fresh_origin(new))
        self.spans[new] += self.spans.pop(old, [])
        self.labels[old] = new

    def set_apart(self, entries: Iterable[Entry]) -> None:
        """The user says that they happened, so exports that leave them out are not about them."""
        for (account, _), strand in by_strand(entries).items():
            self.assign(strand, account, self.fresh_origin(account))

    def drop(self, entry: Entry) -> None:
        """It is kept as outdated, so that an older export cannot bring it back."""
        self.outdated.append(entry.event)
        self.accounts[entry.event.account].pop(entry, None)
        entry.dropped = True

    def rewrite(self, entry: Entry, event: Event, keep_place: bool) -> None:
        """Unless it keeps its place in the day, it takes the one that the file gives it."""
        self.outdated.append(entry.event)
        if not keep_place:
            self.days[entry.event.day].remove(entry)
            self._unplaced.add(entry)
        entry.event = event

    def insert(self, rows: Iterable[Entry], repeats: Pairs) -> None:
        """One file's rows, in the file's order."""
        rows = [row for row in rows if not row.dropped]
        if self._unplaced:
            rows = [repeats[row] if repeats.get(row) in self._unplaced else row for row in rows]
            self._unplaced.clear()
        new = [row for row in rows if row not in repeats]
        if not new:
            return
        taken = [entry.event.id for entry in self.entries()] + [e.id for e in self.outdated]
        for row, event in zip(new, identified([row.event for row in new], taken), strict=True):
            row.event = event
            self.accounts[event.account][row] = None
        by_day: dict[date, list[Entry]] = {row.event.day: [] for row in new}
        for row in rows:
            if row.event.day in by_day:
                by_day[row.event.day].append(row)
        for day, of_day in by_day.items():
            self.days[day] = _woven(self.days[day], of_day, repeats)


def fills_among(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if isinstance(entry.event, FILLS)]


def by_strand(entries: Iterable[Entry]) -> dict[Strand, list[Entry]]:
    strands: dict[Strand, list[Entry]] = defaultdict(list)
    for entry in entries:
        strands[entry.strand].append(entry)
    return strands


def _woven(known: list[Entry], rows: list[Entry], repeats: Pairs) -> list[Entry]:
    """A new row goes before the next one that is already known; failing that, by the clock."""
    places = set(known)
    before: dict[Entry, list[Entry]] = {}
    waiting: list[Entry] = []
    for row in rows:
        if row not in repeats:
            waiting.append(row)
        elif waiting and repeats[row] in places:
            before.setdefault(repeats[row], []).extend(waiting)
            waiting = []
    woven = [each for entry in known for each in (*before.get(entry, ()), entry)] + waiting
    timed = [entry for entry in woven if isinstance(entry.event, FILLS)]
    if known and len(waiting) == len(rows) and all(entry.event.time for entry in timed):
        woven.sort(key=lambda entry: entry.event.time)
    return woven
