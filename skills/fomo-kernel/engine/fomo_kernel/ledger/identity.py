"""Which account an export is of. Its label says, but labels get changed, mangled or left out."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from fomo_kernel.ledger import accounts
from fomo_kernel.ledger.accounts import broker_of, fuller, is_named, may_be_one
from fomo_kernel.ledger.entries import Entry, Export, Ledger, Pairs, Strand, by_strand, fills_among
from fomo_kernel.ledger.likeness import figures, shares_moved, subject
from fomo_kernel.ledger.matching import Pairing, find_repeats, pair_with
from fomo_kernel.ledger.report import Choice, Doubt, Mention, MergeNote, Report
from fomo_kernel.ledger.versions import find_versions
from fomo_kernel.model.events import Snapshot, Trade, Transfer

SOMEONE_ELSES = ""  # in place of the account that a label stands for
_MOST_ASKED_APART = 3
_SHARED_FOR_EACH_STRAY = 3
_MOST_MIRRORED = 10  # accounts looked at for one fill, which keeps thousands of them linear


class _Guess(NamedTuple):
    export: Export
    default: Choice
    account: str | None  # the one that it may be


class Identifier:
    """For the exports of one file. A file never gives one account two names."""

    def __init__(self, ledger: Ledger, exports: Sequence[Export], report: Report) -> None:
        self.ledger, self.exports, self.report = ledger, exports, report
        listed = {export.account for export in exports}
        self.others = dict.fromkeys(name for name in ledger.names() if name not in listed)
        self.homes: dict[Export, str] = {}  # the fuller name that an export was found to have
        self._pairings: dict[Export, Pairing] = {}
        self._claimed: set[Entry] = set()
        self._unsure: list[str] = []

    def identify(self) -> dict[Export, Pairing]:
        """The user's own exports, each with the known entries that it repeats."""
        for export in self.exports:
            self._take_twin(export)
        self._unsure = self.ledger.unsure_names()
        for export in self.exports:
            self._pair(export)
        guesses = [g for e in self.exports if not self._is_placed(e) and (g := self._guess(e))]
        groups: dict[Hashable, list[_Guess]] = defaultdict(list)
        for guess in guesses:
            groups[guess.default if len(guesses) > _MOST_ASKED_APART else guess].append(guess)
        for group in groups.values():
            self._carry_out(group, self._ask(group))
        return self._pairings

    def _pair(self, export: Export) -> None:
        """An entry that one of the file's accounts repeats is not there for the next."""
        self._claimed.difference_update(export.repeats.values())
        known = self.ledger.candidates(export.account, self._unsure)
        free = [entry for entry in known if entry not in self._claimed] if self._claimed else known
        self._pairings[export] = pair_with(export, free, self.ledger.history.splits)
        if len(self.exports) > 1:
            self._claimed.update(export.repeats.values())

    def _is_known(self, export: Export) -> bool:
        return bool(self.ledger.accounts.get(export.account))

    def _is_placed(self, export: Export) -> bool:
        """It shares fills with an account that its label fits."""
        return any(may_be_one(account, export.account) for account, _ in export.shared)

    def _take_twin(self, export: Export) -> None:
        """The same number with more of it masked, or the same label without the broker."""
        if self._is_known(export) or not is_named(export.account):
            return
        twins = [name for name in self._filed_with(export) if may_be_one(name, export.account)]
        if len(twins) == 1:
            name = fuller(twins[0], export.account)
            if name != twins[0]:
                self.ledger.rename(twins[0], name)
            del self.others[twins[0]]
            self._relabel(export, name)

    def _relabel(self, export: Export, account: str) -> None:
        export.account = account
        self.ledger.assign(export.rows, account, 0)

    def _guess(self, export: Export) -> _Guess | None:
        label, meant = export.account, self.ledger.labels.get(export.account)
        if meant in self.others and meant != SOMEONE_ELSES and self._fits(export, meant):
            self._join(export, meant)
            return None
        if self._is_known(export):
            if not is_named(label) and _run_side_by_side(export, self.ledger.accounts[label]):
                found = find_versions(self.ledger, export)  # it may be the same file, mended
                return None if fills_among(found.likely) else _Guess(export, Choice.MINE, None)
            continued = self._continued(export)
            return None if continued is None else _Guess(export, Choice.SAME, continued)
        if meant == SOMEONE_ELSES:
            return _Guess(export, Choice.NOT_MINE, None)
        mirrored = self._most_mirrored(export)
        if mirrored is not None and self._repeats(export, mirrored):
            return _Guess(export, Choice.SAME, mirrored)
        for likely in (self._renamed(export), self._continued(export)):
            if likely is not None:
                return _Guess(export, Choice.SAME, likely)
        return _Guess(export, Choice.MINE, _only(self._at_broker(label), mirrored))

    def _ask(self, group: list[_Guess]) -> Choice | None:
        first, default = group[0].export, group[0].default
        if default is Choice.MINE and not self._has_memory:
            return None  # at a first review every account is new
        if default is Choice.SAME:
            others = [Choice.MINE] if self._is_known(first) else [Choice.MINE, Choice.NOT_MINE]
            return self.report.ask(Doubt.OTHER_NAME, first.file, _joins(group), default, *others)
        if len(_joins(group)) == len(group):
            doubt, items, others = Doubt.NEW_NAME, _joins(group), [Choice.SAME, Choice.NOT_MINE]
        else:
            is_second = len(group) == 1 and self._is_known(first)
            doubt, items = Doubt.SECOND_ACCOUNT if is_second else Doubt.NEW_ACCOUNT, _names(group)
            others = [Choice.NOT_MINE if default is Choice.MINE else Choice.MINE]
        return self.report.ask(doubt, first.file, items, default, *others, again=first.first)

    def _carry_out(self, group: list[_Guess], choice: Choice | None) -> None:
        file, labels = group[0].export.file, self.ledger.labels
        if choice is Choice.SAME:
            self.report.tell(MergeNote.JOINED, file, _joins(group))
        elif choice:
            note = MergeNote.NEW_ACCOUNT if choice is Choice.MINE else MergeNote.LEFT_OUT
            self.report.tell(note, file, _names(group))
        for export, _, account in group:
            if choice is Choice.SAME and account is not None:
                self._join(export, account)
            elif choice is Choice.NOT_MINE:
                del self._pairings[export]
                if not self._is_known(export):
                    labels[export.account] = SOMEONE_ELSES
            elif export.account in labels:
                labels[export.account] = export.account

    def _join(self, export: Export, account: str) -> None:
        label = export.account
        self.others.pop(account, None)
        if may_be_one(label, account):
            self.homes[export] = home = fuller(label, account)
            for vaguer in {label, account} - {home}:
                self.ledger.rename(vaguer, home)
        else:
            self.ledger.labels[label] = account
            self._relabel(export, account)
            self._pair(export)

    def _fits(self, export: Export, account: str) -> bool:
        """Two that traded side by side and share no fill are two accounts, whatever their names."""
        known = self.ledger.accounts[account]
        return not _run_side_by_side(export, known) or bool(self._shared(export, account))

    def _shared(self, export: Export, account: str) -> Pairs:
        pairs = find_repeats(self.ledger.accounts[account], export.rows).pairs
        return {row: pairs[row] for row in fills_among(pairs)}

    def _repeats(self, export: Export, account: str) -> bool:
        """All its fills are the account's, or the two hardly differ on the days that both cover."""
        shared, fills = self._shared(export, account), fills_among(export.rows)
        repeated = set(shared.values())
        if is_named(account) and all(entry.event.origin for entry in repeated):
            return False  # those were only inferred to be the account's, and this file knows better
        if len({broker_of(account), broker_of(export.account)} - {""}) > 1:
            fewest = 3  # a history seldom moves to another broker
        elif len(shared) == len(fills):
            fewest = 1
        else:  # two files given together are more often two accounts
            fewest = 2 if all(entry.remembered for entry in repeated) else 3
        known = fills_among(self.ledger.accounts[account])
        first, last = (pick(entry.event.day for entry in known) for pick in (min, max))
        strays = sum(first < row.event.day < last for row in fills if row not in shared)
        missing = sum(export.surrounds(e.event.day) for e in known if e not in repeated)
        is_alike = max(strays, missing) <= len(shared) // _SHARED_FOR_EACH_STRAY
        return len(shared) >= fewest and (is_alike or len(shared) == len(fills))

    def _most_mirrored(self, export: Export) -> str | None:
        votes = Counter(
            name
            for row in fills_among(export.rows)
            for name in self._accounts_by_fill.get(_outline(row), ())
            if name in self.others
        )
        return votes.most_common(1)[0][0] if votes else None

    def _renamed(self, export: Export) -> str | None:
        """The same number under another nickname, or no label where a broker has one account."""
        label = export.account
        if is_named(label):
            alike = [name for name in self._filed_with(export) if accounts.same_number(name, label)]
        else:
            alike = self._at_broker(label) if broker_of(label) else []
        name = _only(alike)
        return name if name is not None and self._fits(export, name) else None

    def _continued(self, export: Export) -> str | None:
        """One of the two names no account, and the later takes up what the earlier holds."""
        if len(self.exports) > 1:
            return None
        own = [*self.ledger.accounts.get(export.account, ()), *export.rows]
        fitting = [name for name in self.others if may_be_one(name, export.account)]
        return _only([n for n in fitting if _sells_across(own, list(self.ledger.accounts[n]))])

    def _at_broker(self, label: str) -> list[str]:
        """Two are enough to know that there is not just one."""
        return [name for name in self._by_broker[broker_of(label)][:2] if name in self.others]

    def _filed_with(self, export: Export) -> list[str]:
        return [n for n in self._filed[accounts.filed_under(export.account)] if n in self.others]

    @cached_property
    def _filed(self) -> dict[str, list[str]]:
        filed = defaultdict(list)
        for name in filter(is_named, self.others):
            filed[accounts.filed_under(name)].append(name)
        return filed

    @cached_property
    def _by_broker(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.others:
            names[broker_of(name)].append(name)
        return names

    @cached_property
    def _accounts_by_fill(self) -> dict[Hashable, list[str]]:
        first, last = self.exports[0].first, self.exports[0].last
        found: dict[Hashable, list[str]] = defaultdict(list)
        for name in self.others:
            within = (e for e in self.ledger.accounts[name] if first <= e.event.day <= last)
            for outline in {_outline(entry) for entry in fills_among(within)}:
                if len(found[outline]) < _MOST_MIRRORED:
                    found[outline].append(name)
        return found

    @cached_property
    def _has_memory(self) -> bool:
        return any(not isinstance(event, Snapshot) for event in self.ledger.history.events)


def join_accounts(ledger: Ledger, export: Export, home: str | None) -> set[str]:
    """Exports that share fills are of one account, under the fullest name that either has.

    Returns the accounts that the export turned out to be about.
    """
    own = [strand for strand, _ in export.shared.most_common() if strand in export.own]
    witnesses = _last_of_each(own, export.repeats)
    for vague in {account for account, _ in own if not is_named(account)}:
        if (name := fuller(vague, export.account)) != vague:
            _adopt(ledger, export, vague, name)
    account = home or export.account
    if is_named(export.account):
        ledger.assign(export.repeats.values(), account, 0)
        return {account}
    origin = 0
    if own:
        account, origin = witnesses[own[0]].strand
    if not own or (is_named(account) and not origin):
        origin = ledger.fresh_origin(account)
    ledger.assign(export.new_rows, account, origin)
    return {account, *(witnesses[strand].event.account for strand in own)}


def _last_of_each(strands: Sequence[Strand], repeats: Pairs) -> dict[Strand, Entry]:
    found: dict[Strand, Entry] = {}
    wanted = set(strands)
    for entry in reversed(repeats.values()):
        if len(found) == len(wanted):
            break
        if entry.strand in wanted:
            found.setdefault(entry.strand, entry)
    return found


def _adopt(ledger: Ledger, export: Export, vague: str, name: str) -> None:
    """A strand that traded during the export and shares nothing with it is another account."""
    for strand, entries in by_strand(ledger.accounts[vague]).items():
        if export.shared[strand] or not _run_side_by_side(export, entries):
            ledger.assign(entries, name, ledger.fresh_origin(name))


def _names(group: list[_Guess]) -> list[Mention]:
    return [guess.export.account for guess in group]


def _joins(group: list[_Guess]) -> list[Mention]:
    return [(export.account, account) for export, _, account in group if account is not None]


def _only(names: Sequence[str], otherwise: str | None = None) -> str | None:
    return names[0] if len(names) == 1 else otherwise


def _outline(fill: Entry) -> Hashable:
    """Without the price, which two layouts may round differently."""
    return fill.event.day, subject(fill.event), figures(fill.event)[0]


def _run_side_by_side(export: Export, known: Iterable[Entry]) -> bool:
    return any(export.surrounds(e.event.day) and isinstance(e.event, Trade) for e in known)


def _sells_across(one: list[Entry], other: list[Entry]) -> bool:
    def days(entries: list[Entry]) -> list[int]:
        return [entry.event.day.toordinal() for entry in entries if shares_moved(entry.event)]

    earlier, later = sorted((one, other), key=lambda entries: min(days(entries), default=0))
    if max(days(earlier), default=0) > min(days(later), default=0):
        return False
    held, _ = _holdings(earlier)
    openings = [e.event for e in later if isinstance(e.event, Transfer) and e.event.opening]
    begins_alike = any(held[opening.symbol] == opening.quantity for opening in openings)
    return begins_alike or any(held[symbol] > 0 for symbol in _holdings(later)[1])


def _holdings(entries: list[Entry]) -> tuple[dict[str, Decimal], set[str]]:
    """Shares by symbol, splits aside, and the symbols of which more was sold than was held."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    oversold = set()
    for event in sorted((entry.event for entry in entries), key=lambda event: event.day):
        if moved := shares_moved(event):
            symbol, shares = moved
            held[symbol] += shares
            if held[symbol] < 0 and isinstance(event, Trade):
                oversold.add(symbol)
    return held, oversold
