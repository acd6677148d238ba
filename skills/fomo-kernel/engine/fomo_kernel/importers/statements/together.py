"""What only the files of one run show together: the pages of one list, and the legs of one move."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.model.events import NEW_SHARES_WITHIN, Conversion, Event, Split, Transfer
from fomo_kernel.model.proof import Against, Comparison, Mismatch
from fomo_kernel.model.statement import Statement


def read_together(statements: Sequence[Statement]) -> list[Statement]:
    return _with_legs_joined(_with_pages_counted(statements)) if statements[1:] else [*statements]


def _with_pages_counted(statements: Sequence[Statement]) -> list[Statement]:
    """A page lacks most of the rows that its banner counts, unless the others are here too."""
    pages: dict[tuple[str, Decimal], dict[tuple[Event, ...], Decimal]] = defaultdict(dict)
    for statement in statements:
        if count := _short_count(statement):
            ends = (*statement.events[:1], *statement.events[-1:])
            anywhere = tuple(replace(e, source=replace(e.source, file="")) for e in ends)
            pages[statement.broker, count.stated][anywhere] = count.read

    def counted(statement: Statement) -> Statement:
        count = _short_count(statement)
        if count is None or sum(pages[statement.broker, count.stated].values()) < count.stated:
            return statement
        others = (check for check in statement.proof.checks if check.against != Against.ROW_COUNT)
        checks = (*others, Comparison(Against.ROW_COUNT, agreed=1))
        return replace(statement, proof=replace(statement.proof, checks=checks))

    return list(map(counted, statements))


def _short_count(statement: Statement) -> Mismatch | None:
    counts = (check for check in statement.proof.checks if check.against is Against.ROW_COUNT)
    return next((m for check in counts for m in check.failed if m.read < m.stated), None)


def _with_legs_joined(statements: Sequence[Statement]) -> list[Statement]:
    """An export may end between the row that takes old shares out and the row that brings new."""
    days: dict[tuple[str, date], list[Split | Transfer]] = defaultdict(list)
    for statement in statements:
        for event in statement.events if statement.lone_legs else ():
            if isinstance(event, Split | Transfer) and event.source.line in statement.lone_legs:
                days[event.account, event.day].append(event)
    if not days:
        return list(statements)
    joined: dict[int, Event | None] = {}
    whole = {
        (e.account, e.day, symbol, shares)
        for statement in statements
        for e in statement.events
        if isinstance(e, Conversion)
        for symbol, shares in e.legs
    }
    for (account, day), legs in days.items():
        joined |= {
            id(leg): None for leg in legs if (account, day, leg.symbol, _shares(leg)) in whole
        }
        going = [leg for leg in legs if _shares(leg) < 0 and id(leg) not in joined]
        coming = [leg for leg in legs if _shares(leg) > 0 and id(leg) not in joined]
        for old in going:
            new = [leg for leg in coming if leg.symbol == old.symbol]
            new = new or (coming if len(going) == 1 and isinstance(old, Transfer) else [])
            if len(new) == 1 and new[0].source.file != old.source.file:
                joined |= {id(old): None, id(new[0]): _exchange(old, new[0])}
    splits = [leg for legs in days.values() for leg in legs if isinstance(leg, Split)]
    for old in (leg for leg in splits if _shares(leg) < 0 and id(leg) not in joined):
        later = [leg for leg in splits if id(leg) not in joined and _follows(old, leg)]
        if len(later) == 1:
            joined |= {id(old): None, id(later[0]): _exchange(old, later[0])}
    return [
        replace(each, events=tuple(filter(None, (joined.get(id(e), e) for e in each.events))))
        for each in statements
    ]


def _follows(old: Split, new: Split) -> bool:
    is_same = (old.account, old.symbol) == (new.account, new.symbol)
    return is_same and _shares(new) > 0 and 0 < (new.day - old.day).days <= NEW_SHARES_WITHIN


def _shares(leg: Split | Transfer) -> Decimal:
    return leg.quantity if isinstance(leg, Transfer) else leg.change or Decimal(0)


def _exchange(old: Split | Transfer, new: Split | Transfer) -> Conversion:
    return Conversion(
        day=new.day,
        time=new.time,
        source=new.source,
        account=new.account,
        symbol=old.symbol,
        into=new.symbol,
        given=-_shares(old),
        received=_shares(new),
    )
