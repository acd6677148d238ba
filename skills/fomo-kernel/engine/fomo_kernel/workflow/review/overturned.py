"""Earlier reviews' verdicts, in the light of fills that came late or were corrected."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import takewhile
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.events import Event, Trade, events_of
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.review import Reconciliation
from fomo_kernel.model.rule import CUSTOM, Rule, RuleVerdict
from fomo_kernel.model.session import RevisedVerdict
from fomo_kernel.rules.catalogue import CAPS, OF_PACE
from fomo_kernel.rules.check import check
from fomo_kernel.rules.sizes import sizes_of
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.review.missed_exits import with_late_exits
from fomo_kernel.workflow.review.reconciliation import MOST_BREACHES, late_breaches

_LITTLE_UNPRICED = 0.05  # of the book


def overturned(
    portfolio: Portfolio, memory: Memory, added: Sequence[Event], removed: Sequence[Event]
) -> Iterator[RevisedVerdict]:
    """The earlier reviews in whose period the new fills or corrections change the verdict."""
    if not memory.reviews:
        return
    told: set[tuple[str, date]] = set()
    withdrawn = [*mended_fills(memory), *_no_longer_so(events_of(Trade, removed), portfolio)]
    changed = sorted([*withdrawn, *events_of(Trade, added)], key=attrgetter("day"))
    renamed = portfolio.book.renamed
    mended = {(fill.day, renamed.get(fill.symbol, fill.symbol)) for fill in withdrawn}
    for review in memory.reviews:
        past = memory.reconciliation_of(review)
        if past is None or past.rule.kind == CUSTOM:
            continue
        if past.check.missed_exits:
            revised = with_late_exits(past, review.as_of, told, portfolio, added)
            told |= {(breach.symbol, breach.day) for breach in past.check.breaches}
        else:
            doubted = [
                each
                for each in past.check.breaches
                if (each.day, each.symbol) in mended
                or _is_in_doubt(each, past.rule, changed, portfolio)
            ]
            revised = (
                _without_disproved(past, review.as_of, doubted, portfolio) if doubted else past
            )
            late = late_breaches(portfolio, memory, past.rule, past.since, review.as_of, added)
            revised = _with_late_breaches(revised, late) if late else revised
        if revised is not past:
            yield RevisedVerdict(review.id, revised)


def _with_late_breaches(past: Reconciliation, late: Sequence[Evidence]) -> Reconciliation:
    breaches = (*past.check.breaches, *late)[:MOST_BREACHES]
    result = replace(past.check, verdict=RuleVerdict.BROKEN, breaches=breaches)
    count = past.breach_count + len(late)
    return replace(past, check=result, breach_count=count, breach_cost=None, streak=0)


def _no_longer_so(replaced: Sequence[Trade], portfolio: Portfolio) -> list[Trade]:
    """Not those that came back with only another fee, name or time."""
    what = attrgetter("id", "day", "side", "quantity", "price")
    standing = set(map(what, portfolio.book.fills if replaced else ()))
    return [fill for fill in replaced if what(fill) not in standing]


def mended_fills(memory: Memory) -> list[Trade]:
    """Those whose price, count or day the user has corrected since the last review."""
    since = takewhile(lambda session: session.kind != "review", reversed(memory.sessions))
    ids = {
        each.event_id
        for session in since
        for each in session.corrections
        if each.remove or each.day or (each.price, each.quantity) != (None, None)
    }
    return [fill for fill in events_of(Trade, memory.recorded if ids else ()) if fill.id in ids]


def _without_disproved(
    past: Reconciliation, until: date, doubted: Sequence[Evidence], portfolio: Portfolio
) -> Reconciliation:
    told = past.check.breaches
    book, places = portfolio.book, {(breach.day, breach.symbol) for breach in told}
    orders = [
        step
        for step in (*book.steps, *book.contracts.steps)
        if past.since < step.day <= until or (step.day, step.symbol) in places
    ]
    since = min(past.since, min(places)[0] - timedelta(days=1))  # one may have been told late
    now = check(past.rule, portfolio, since, among=orders)
    # A breach whose date was corrected has only moved.
    fewer = Counter(each.symbol for each in told) - Counter(each.symbol for each in now.breaches)
    still, left = {(breach.day, breach.symbol) for breach in now.breaches}, list(told)
    for breach in doubted if now.verdict is not RuleVerdict.UNKNOWN else ():
        if fewer[breach.symbol] and (breach.day, breach.symbol) not in still:
            fewer[breach.symbol] -= 1
            left.remove(breach)
    if len(left) == len(told) or (now.breaches and not left):
        return past
    result = replace(past.check if left else now, breaches=tuple(left))
    count = past.breach_count - len(told) + len(left) if left else 0
    return replace(past, check=result, breach_count=count, breach_cost=None)


def _is_in_doubt(
    breach: Evidence, rule: Rule, changed: Sequence[Trade], portfolio: Portfolio
) -> bool:
    """A changed fill bears on it. Weights are not judged again on worse prices than a market's."""
    earlier = list(takewhile(lambda fill: fill.day <= breach.day, changed))
    renamed = portfolio.book.renamed
    if rule.kind in CAPS:
        return bool(earlier) and _is_mostly_priced(portfolio, breach.day)
    own = (renamed.get(fill.symbol, fill.symbol) == breach.symbol for fill in earlier)
    return bool(earlier) if rule.kind in OF_PACE else any(own)


def _is_mostly_priced(portfolio: Portfolio, day: date) -> bool:
    sizes = sizes_of(portfolio)
    values, book = sizes.closing(portfolio.grid.row(day))
    unpriced = (n for symbol, n in sizes.tape.symbols.items() if not portfolio.is_priced(symbol))
    return bool(sum(abs(values.item(n)) for n in unpriced) <= _LITTLE_UNPRICED * book)
