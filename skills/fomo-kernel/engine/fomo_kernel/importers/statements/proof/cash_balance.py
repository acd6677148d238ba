"""The running cash balance, against the cash of the rows as they were read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, groupby, pairwise

from msgspec import Struct

from fomo_kernel.importers.statements.proof.row_cash import slack_of
from fomo_kernel.importers.statements.proof.stated import ABOUT_A_CENT, Findings, StatedRow
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Side, Trade
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.proof import Against, Mismatch

_MOST_SUMS = 64
_SAMPLED = 200


class _Span(Struct, gc=False):
    """A row with a balance, and the rows without one that came just before it."""

    rows: list[StatedRow]
    balance: Decimal
    changes: list[Decimal]  # what they may have moved, the likeliest first; empty if unknown
    slack: Decimal
    is_in_order: bool = False  # it follows the balance above

    def follows(self, before: Decimal) -> bool:
        return any(abs(before + change - self.balance) <= self.slack for change in self.changes)

    def take_its_start(self, unfollowed: Counter[Decimal]) -> bool:
        """Whether it follows a balance that no other row does, which is then used up."""
        for start in (round(self.balance - change, 2) for change in self.changes if change):
            if unfollowed[start] > 0:
                unfollowed[start] -= 1
                return True
        return False


def check_cash_balance(rows: Sequence[StatedRow], vouched: set[int], findings: Findings) -> None:
    """`vouched` has the `id` of each row whose own cash agrees with its trade."""
    currencies = {row.balance_currency for row in rows if row.balance is not None}
    ledgers: dict[tuple[str, str], list[StatedRow]] = defaultdict(list)
    for row in rows if currencies else ():
        currency = min(currencies) if len(currencies) == 1 else row.balance_currency
        ledgers[row.account, currency].append(row)
    spans = list(map(_spans, ledgers.values()))
    steps = [pair for each in spans for pair in pairwise(each)]
    if _shows_what_is_owed(steps):
        for span in chain.from_iterable(spans):
            span.balance = -span.balance
    unfollowed = Counter(round(span.balance, 2) for span in chain.from_iterable(spans))
    for above, span in steps:
        span.is_in_order = span.follows(above.balance)
        unfollowed[round(above.balance, 2)] -= span.is_in_order
    for ledger, each in zip(ledgers, spans, strict=True):
        _walk(each, unfollowed, vouched, findings)
        if each and each[-1].is_in_order:
            findings.closing_cash.setdefault(ledger, each[-1].balance)


def _shows_what_is_owed(steps: Sequence[tuple[_Span, _Span]]) -> bool:
    """Some brokers keep the balance as a debit, which every signed amount moves the other way."""
    moves = [(span.balance - above.balance, span.rows[-1].net) for above, span in steps[:_SAMPLED]]
    is_signed = any((span.rows[-1].net or 0) < 0 for pair in steps[:_SAMPLED] for span in pair)
    return is_signed and 2 * sum(bool(net) and net == -move for move, net in moves) > len(moves)


def _walk(
    spans: Sequence[_Span], unfollowed: Counter[Decimal], vouched: set[int], findings: Findings
) -> None:
    """Rows are not always listed in the order of their balances, so one may follow any other."""
    check, before = findings.check(Against.CASH_BALANCE), None
    # If the first row listed follows another, the true first row is still to come.
    first_is_later = not all(span.is_in_order for span in spans[1:4]) and spans[0].take_its_start(
        unfollowed
    )
    for _, grouped in groupby(spans, lambda span: span.rows[-1].day):
        day = list(grouped)
        agrees_as_a_whole = _agrees_as_a_whole(day, before)
        for span in day:
            if before is None or not span.changes:
                pass
            elif span.is_in_order or agrees_as_a_whole or span.take_its_start(unfollowed):
                check.agreed += 1
                check.covered += sum(isinstance(row.event, Trade) for row in span.rows)
            elif first_is_later and (span.rows[-1].day - spans[0].rows[-1].day).days < 7:
                first_is_later = False
            elif any(row.net is not None or row.event for row in span.rows):
                mismatch = Mismatch(span.rows[-1].line, span.balance, before + span.changes[0])
                findings.fail(Against.CASH_BALANCE, mismatch, _suspects(span, before, vouched))
            before = span.balance


def _agrees_as_a_whole(day: Sequence[_Span], before: Decimal | None) -> bool:
    """Some brokers repeat the day's closing balance on each of its rows."""
    if len(day) < 2 or len({span.balance for span in day}) > 1:
        return False
    moved = sum((span.changes[0] for span in day if span.changes), ZERO)
    return before is None or abs(before + moved - day[0].balance) <= sum(s.slack for s in day)


def _suspects(span: _Span, before: Decimal, vouched: set[int]) -> list[object]:
    """A lone trade that agrees with its own cash is blamed only if its side is wrong.

    Otherwise some other row is missing.
    """
    row = span.rows[0]
    is_right = id(row) in vouched and abs(before - span.changes[0] - span.balance) > span.slack
    return [] if is_right and len(span.rows) == 1 else [each.event for each in span.rows]


def _spans(rows: Sequence[StatedRow]) -> list[_Span]:
    spans, waiting, changes, slack = [], [], [ZERO], ABOUT_A_CENT
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        waiting.append(row)
        changes = list(dict.fromkeys(before + more for before in changes for more in _changes(row)))
        if len(changes) > _MOST_SUMS:
            changes = []
        if isinstance(row.event, Trade) and row.net is None:
            slack += slack_of(row.event)
        if row.balance is not None and not (following and _pays_for(following, row)):
            spans.append(_Span(waiting, row.balance, changes, slack))
            waiting, changes, slack = [], [ZERO], ABOUT_A_CENT
    return spans


def _pays_for(row: StatedRow, fill: StatedRow) -> bool:
    """A subscription's amount may stand twice: beside its shares, and where the cash moves."""
    is_repeat = row.event is None and row.day == fill.day and row.net == fill.net
    return is_repeat and bool(row.net) and isinstance(fill.event, Trade)


def _changes(row: StatedRow) -> tuple[Decimal, ...]:
    """A trade moves cash the way it was read. Any other row's amount may be unsigned, or no cash
    at all, as for a sweep into a money fund."""
    trade, net = row.event, row.net
    if not isinstance(trade, Trade) or row.net_is_unchecked or trade.asset is Asset.FUTURE:
        cash = (row.gross or ZERO) if net is None else net
        return (cash,) if row.net_is_exact else (cash, cash - row.fees, -cash, ZERO)
    read = trade.cash
    if net is None:
        return (read,) if row.currency in ("", trade.currency) else ()
    signed = net.copy_sign(read if trade.value else Decimal(-1 if trade.side is Side.BUY else 1))
    # A reinvested dividend may be one row, whose cash comes and goes at once.
    return (signed, signed - trade.fee) if trade.is_decision else (signed, ZERO)
