"""Which new shares replace which old ones, among the rows of a reorganisation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from itertools import permutations

from msgspec import Struct

from fomo_kernel.importers.statements.layout import Meaning
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.model.events import NEW_SHARES_WITHIN
from fomo_kernel.model.money import ZERO
from fomo_kernel.tables.spelling import tokens

_NAME_WORDS = 2  # brokers cut names short and append notes, so only the start is compared
_MOST_LONE_LEGS = 200
_SAME_VALUE = Decimal("0.05")


class Move(Struct, frozen=True):
    entry: ParsedRow
    shares: Decimal | None  # negative going out; None if the row's figures cannot be read
    description: str
    result: Decimal | None = None  # as the broker states it


def name_of(move: Move) -> str:
    return move.entry.security.name or move.description


def start_of(name: str) -> tuple[str, ...]:
    return tuple(tokens(name)[:_NAME_WORDS])


def name_start(move: Move) -> tuple[str, ...]:
    return start_of(name_of(move))


def shared_words(one: str, other: str) -> int:
    return len(set(tokens(one)) & set(tokens(other)))


def _likeness(old: Move, new: Move) -> tuple[bool, int]:
    """Legs that are booked at their value have about the same."""
    values = abs(old.entry.cash or ZERO), abs(new.entry.cash or ZERO)
    is_as_much = max(values) - min(values) < _SAME_VALUE * max(values)
    return is_as_much, shared_words(name_of(old), name_of(new))


def paired(
    legs: Sequence[Move], fit: Callable[[Move, Move], bool], ticker: Callable[[Move], str]
) -> tuple[list[tuple[Move, Move]], list[Move]]:
    """Old shares with those that replace them: by symbol, name or size, or as the last two."""
    going = [leg for leg in legs if (leg.shares or 0) < 0]
    coming = [leg for leg in legs if (leg.shares or 0) > 0]
    pairs = []
    for clue in (_reversal_clue, lambda leg: (ticker(leg),), _name_clue):
        waiting = defaultdict(list)
        for leg in coming:
            waiting[clue(leg)].append(leg)
        unpaired = []
        for old in going:
            alike = waiting[clue(old)]
            fitting = (leg for leg in alike[:_MOST_LONE_LEGS] if fit(old, leg))
            if new := max(fitting, key=partial(_likeness, old), default=None):
                alike.remove(new)
                pairs.append((old, new))
            else:
                unpaired.append(old)
        going, coming = unpaired, [leg for rest in waiting.values() for leg in rest]
    if by_size := _each_of_its_own_size(going, coming):
        return pairs + by_size, []
    if len(going) == len(coming) == 1 and fit(going[0], coming[0]):
        return [*pairs, (going[0], coming[0])], []
    return pairs, going + coming


def _each_of_its_own_size(going: Sequence[Move], coming: Sequence[Move]) -> list[tuple[Move, Move]]:
    """Exchanges of one share for one. With a leg left over, an equal size may be a right's."""
    old, new = ({abs(leg.shares or ZERO): leg for leg in legs} for legs in (going, coming))
    are_mergers = all(leg.entry.meaning is Meaning.MERGER for leg in going)
    if are_mergers and old.keys() == new.keys() and len(old) == len(going) == len(coming):
        return [(leg, new[size]) for size, leg in old.items()]
    return []


def days_apart(legs: Sequence[Move]) -> list[tuple[Move, Move]]:
    """New shares may come days after the old ones went. Two stocks may also split in one week."""

    def fits(old: Move, new: Move) -> bool:
        return (
            (old.shares or 0) < 0 < (new.shares or 0)
            and old.entry.account == new.entry.account
            and abs((new.entry.day - old.entry.day).days) <= NEW_SHARES_WITHIN
            and (
                old.entry.meaning is new.entry.meaning is Meaning.MERGER
                or any(clue(old) == clue(new) for clue in (_symbol_clue, _name_clue))
            )
        )

    pairs = [pair for pair in permutations(legs[:_MOST_LONE_LEGS], 2) if fits(*pair)]
    uses = Counter(leg.entry.row for pair in pairs for leg in pair)
    return [pair for pair in pairs if all(uses[leg.entry.row] == 1 for leg in pair)]


def _reversal_clue(move: Move) -> tuple[str, ...]:
    """A leg and the row that takes it back come to nothing."""
    return move.entry.security.symbol, str(abs(move.shares or ZERO).normalize())


def _symbol_clue(move: Move) -> tuple[str, ...]:
    return (move.entry.security.symbol,)


def _name_clue(move: Move) -> tuple[str, ...]:
    return name_start(move) or (str(move.entry.line),)
