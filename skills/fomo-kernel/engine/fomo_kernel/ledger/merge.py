"""Several exports, and what memory holds, as one history in which each event counts once.

Each file is laid over what is known, the oldest first. Whose account is it? Which rows repeat
known events, and which are other versions of them? What does it cancel or leave out? Where the
answer is a guess, the report gets a question, and the merge goes on with the safe choice. The
user's answer takes effect by running the merge again.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from operator import attrgetter, countOf

from msgspec import Struct
from msgspec.structs import asdict, replace

from fomo_kernel.ledger.accounts import may_be_one, without_label
from fomo_kernel.ledger.cancelling import (
    Cancellations,
    drop_disproved_openings,
    judge_disowned,
    judge_missing,
    missing_from,
)
from fomo_kernel.ledger.entries import FILLS, Entry, Export, Ledger, Pairs
from fomo_kernel.ledger.history import History, change_between
from fomo_kernel.ledger.identity import Identifier, join_accounts
from fomo_kernel.ledger.ids import identified
from fomo_kernel.ledger.likeness import is_other_version
from fomo_kernel.ledger.mending import Mender
from fomo_kernel.ledger.renames import find_renames, former_tickers
from fomo_kernel.ledger.reorganisations import drop_earlier_readings
from fomo_kernel.ledger.repeats import take_repeats
from fomo_kernel.ledger.report import Report
from fomo_kernel.ledger.snapshots import Scopes
from fomo_kernel.model.events import Event, Snapshot
from fomo_kernel.model.finding import Question
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.session import Coverage
from fomo_kernel.model.statement import Cancellation, Statement

_DAY = attrgetter("day")
_SHORTEST_GAP_DAYS = 21
_USUAL_PAUSES = 1.5


class FillsChanged(Struct, frozen=True):
    """How many fills a review changes in memory."""

    added: int = 0
    replaced: int = 0
    removed: int = 0

    @property
    def told(self) -> Message | None:
        if self.replaced or self.removed:
            return message("merge.tally", **asdict(self))
        return message("merge.only_added", count=self.added) if self.added else None


class Update(Struct, frozen=True):
    events: Sequence[Event]  # the whole history, oldest first
    new: Sequence[Event] = ()  # not remembered in any version
    tally: FillsChanged = FillsChanged()
    notes: tuple[Message, ...] = ()
    questions: tuple[Question, ...] = ()  # the first choice of each is the one taken on a skip
    left_out: int = 0  # files that are wholly someone else's
    former: Mapping[str, str] = {}  # as in History, with these files in
    # The rest is what a session stores.
    added: Sequence[Event] = ()
    removed: Sequence[Event] = ()
    outdated: tuple[Event, ...] = ()
    cancellations: tuple[Cancellation, ...] = ()
    accounts: dict[str, str] = {}
    covered: tuple[Coverage, ...] = ()


def absorb(
    history: History, statements: Sequence[Statement], answers: Mapping[str, str] | None = None
) -> Update:
    files = [file for file in statements if file.events or file.cancellations]
    update = _merged(history, files, answers or {}) if files else Update(history.events)
    # An export with no rows still shows that nothing happened in the accounts that it fits.
    labels = {history.accounts.get(a) or a for file in statements for a in file.quiet_accounts}
    known = sorted({event.account for event in update.events}) if labels else []
    quiet = (Coverage(name) for name in known if any(may_be_one(name, label) for label in labels))
    changed = former_tickers(update.removed, update.events)
    former = {old: changed.get(new, new) for old, new in history.former.items()} | changed
    return replace(update, covered=(*update.covered, *quiet), former=former)


def _merged(history: History, files: list[Statement], answers: Mapping[str, str]) -> Update:
    files = [replace(file, events=tuple(sorted(file.events, key=_DAY))) for file in files]
    # Oldest export first, so that the later one has the last word whatever order they came in.
    files.sort(key=_last_and_first_day)
    renames = find_renames([history.events, *(file.events for file in files)], history.former)
    files = [replace(file, events=tuple(renames.applied(file.events))) for file in files]
    history = replace(history, outdated=renames.applied(history.outdated))
    remembered, stated = _apart(renames.applied(history.events))
    is_first = not (history.events or history.cancellations or history.accounts)
    if is_first and len(files) == 1 and Snapshot not in map(type, files[0].events):
        return _first_update(files[0], renames.notes)

    merge = _Merge(Ledger(history, remembered), Report(answers, history.answers))
    for turn, file in enumerate(files, 1):
        events, snapshots = _apart(file.events)
        merge.lay_over(replace(file, events=tuple(events)), turn)
        stated += snapshots
    return merge.close(stated, renames.notes)


def _first_update(file: Statement, notes: list[Message]) -> Update:
    """There is nothing to compare it with, which saves a long history most of the work."""
    events = identified(file.events)
    accounts = dict.fromkeys([event.account for event in events])
    return Update(
        events,
        new=events,
        tally=FillsChanged(added=_count_fills(events)),
        notes=tuple(notes),
        added=events,
        cancellations=file.cancellations,
        covered=tuple(Coverage(account, file.first_day, events[-1].day) for account in accounts),
    )


class _Merge:
    def __init__(self, ledger: Ledger, report: Report) -> None:
        self.ledger, self.report = ledger, report
        self.cancellations = Cancellations(ledger, report)
        self.missing: dict[Export, list[Entry]] = {}
        self.covered: list[Coverage] = []
        self.gaps: list[Message] = []
        self.ended: dict[str, date] = {}  # the stated period of each account's latest file
        self.left_out = 0

    def lay_over(self, file: Statement, turn: int) -> None:
        ledger, report = self.ledger, self.report
        rows = [Entry(event, False, turn) for event in self._as_known(file)]
        exports = _exports(file, turn, rows)
        identifier = Identifier(ledger, exports, report)
        own = identifier.identify()
        for export in exports:
            if export not in own:
                for row in export.rows:
                    row.dropped = True
        if gap := self._gap_before(list(own), file.begins):
            self.gaps.append(gap)
        self.ended |= {export.account: file.ends for export in own}
        covered = []
        for export, pairing in own.items():
            take_repeats(ledger, export, pairing, report)
            self.cancellations.clear_the_way(file, export)
            Mender(ledger, export, report).mend()
            drop_earlier_readings(ledger, export)
            judge_disowned(ledger, export, report)
            drop_disproved_openings(ledger, export, file.proof)
            self.missing[export] = missing_from(export)
            for account in sorted(join_accounts(ledger, export, identifier.homes.get(export))):
                covered.append(Coverage(account, export.first, export.last))
        for span in covered:
            ledger.spans[span.account].append((exports[0].first, exports[0].last))
        self.covered += covered
        repeats: Pairs = {}
        for export in own:
            repeats |= export.repeats
        ledger.insert(rows, repeats)
        if own or not exports:
            self.cancellations.apply(file, turn, list(own))
        else:
            self.left_out += 1

    def _as_known(self, file: Statement) -> Sequence[Event]:
        """Beside earlier exports that named no account, a file's name cannot tell which is its."""
        label = file.events[0].account if file.named_by_file and file.events else ""
        known = self.ledger.names()
        if not label or label in known or without_label(label) not in known:
            return file.events
        return [replace(event, account=without_label(label)) for event in file.events]

    def _gap_before(self, exports: Sequence[Export], begins: date) -> Message | None:
        """Memory is taken to be whole up to the last review."""
        if not exports or any(export.repeats for export in exports):
            return None
        first = exports[0].first if begins == date.min else min(begins, exports[0].first)
        reviewed = self.ledger.history.reviewed
        known = {entry.event.day: entry for export in exports for entry in export.absent}
        if not known or (last := max(known)) >= first:
            return None
        if reviewed and known[last].remembered:
            last = max(last, reviewed)
        last = max(last, self.ended.get(exports[0].account, last))
        pauses = sorted((later - earlier).days for earlier, later in pairwise(sorted(known))) or [0]
        if (first - last).days <= max(_SHORTEST_GAP_DAYS, _USUAL_PAUSES * pauses[len(pauses) // 2]):
            return None
        return message("merge.gap", file=exports[0].file, last=str(last), first=str(first))

    def close(self, snapshots: list[Snapshot], notes: list[Message]) -> Update:
        ledger, history = self.ledger, self.ledger.history
        for export, missing in self.missing.items():
            judge_missing(ledger, export, missing, self.report)
        entries = ledger.entries()
        events = [entry.event for entry in entries]
        if snapshots:
            scopes = Scopes(history.events, ledger.labels, self.report)
            events = scopes.among(events, snapshots)
            notes = [*notes, *scopes.notes]
        removed, added = change_between(history.events, events)
        new = [entry.event for entry in entries if not entry.remembered]
        return Update(
            events,
            new=new,
            tally=_tally(removed, added, new),
            notes=(*notes, *self.report.notes(), *self.gaps),
            questions=self.report.questions(),
            left_out=self.left_out,
            added=added,
            removed=removed,
            outdated=tuple(ledger.outdated[len(history.outdated) :]),
            cancellations=tuple(self.cancellations.seen[len(history.cancellations) :]),
            accounts={k: v for k, v in ledger.labels.items() if history.accounts.get(k) != v},
            covered=tuple(dict.fromkeys(self.covered)),
        )


def _tally(removed: Sequence[Event], added: Sequence[Event], new: Sequence[Event]) -> FillsChanged:
    """A fill that only changed its place, its account's name or a detail is not replaced."""
    now = {event.id: event for event in added}
    gone = [event for event in removed if event.id not in now]
    changed = [now[e.id] for e in removed if e.id in now and is_other_version(e, now[e.id])]
    return FillsChanged(_count_fills(new), _count_fills(changed), _count_fills(gone))


def _count_fills(events: Sequence[Event]) -> int:
    return sum(countOf(map(type, events), kind) for kind in FILLS)


def _apart(events: Sequence[Event]) -> tuple[Sequence[Event], list[Snapshot]]:
    if Snapshot not in map(type, events):
        return events, []
    snapshots = [event for event in events if isinstance(event, Snapshot)]
    return [event for event in events if not isinstance(event, Snapshot)], snapshots


def _last_and_first_day(file: Statement) -> tuple[date, date]:
    days = [event.day for event in (*file.events[:1], *file.events[-1:])]
    days += [cancellation.last for cancellation in file.cancellations]
    return max(days), min(days)


def _exports(file: Statement, turn: int, rows: list[Entry]) -> list[Export]:
    complete = not any(row.unreadable for row in file.set_aside)
    exports: dict[str, Export] = {}
    for row in rows:
        account = row.event.account
        if account not in exports:
            span = file.first_day, rows[-1].event.day
            exports[account] = Export(file.name, turn, account, *span, complete, file.of_orders)
        exports[account].rows.append(row)
    return list(exports.values())
