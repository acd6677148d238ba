"""Run every check that a statement's figures allow, and mark what they contradict."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import replace

from fomo_kernel.importers.statements.proof.cash_balance import check_cash_balance
from fomo_kernel.importers.statements.proof.realized import check_realized
from fomo_kernel.importers.statements.proof.row_cash import check_row_cash
from fomo_kernel.importers.statements.proof.shares import check_holdings, check_share_balance
from fomo_kernel.importers.statements.proof.stated import (
    ABOUT_A_CENT,
    Findings,
    Stated,
    StatedTotal,
)
from fomo_kernel.model.events import Event, Trade, TradeKind, Transfer
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import Money
from fomo_kernel.model.proof import Against, Mismatch, Proof
from fomo_kernel.model.statement import Statement


def proved(statement: Statement, stated: Stated) -> Statement:
    """With its proof, its opening holdings, and `doubted` on the trades that fail.

    The events in `stated` are the statement's own objects.
    """
    events, findings = statement.events, Findings()
    for rows in stated.tables:
        vouched = check_row_cash(rows, findings)
        check_cash_balance(rows, vouched, findings)
        check_share_balance(rows, findings)
    if stated.holdings:
        check_holdings(statement, stated, findings)
    for rows in stated.tables:
        check_realized(rows, findings)
    for total in stated.totals:
        _check_total(total, events, findings)
    checks = [findings.checks[against] for against in Against if against in findings.checks]
    for check in checks:
        check.failed.sort(key=attrgetter("line"))
    kinds = [event.kind for event in events if isinstance(event, Trade)]
    trades = len(kinds) - kinds.count(TradeKind.TAKEOVER)
    proof = Proof(trades, tuple(check for check in checks if check.agreed or check.failed))
    unsplit = [trade.symbol for trade, ratio in findings.maybe_split if not ratio]
    notes = (*statement.notes, *_about(statement, "maybe_split", unsplit))
    alone = _about(statement, "opening", [symbol for _, symbol in findings.openings])
    alone += _about(statement, "older_contracts", findings.older_contracts)
    events = _amended(events, findings, stated)
    closing = (Money(amount, currency) for (_, currency), amount in findings.closing_cash.items())
    cash = (*statement.shown_cash, *closing)
    return replace(
        statement, events=events, notes=notes, notes_alone=alone, proof=proof, shown_cash=cash
    )


def _about(statement: Statement, note: str, symbols: Sequence[str]) -> tuple[Message, ...]:
    named = some_of(sorted(set(symbols)))
    return (message(f"import.notes.{note}", file=statement.name, symbols=named),) if symbols else ()


def _check_total(total: StatedTotal, events: Sequence[Event], findings: Findings) -> None:
    if any(abs(abs(each) - abs(total.figure)) <= 5 * ABOUT_A_CENT for each in total.sums):
        findings.check(total.against).agreed += 1
    else:
        about = [e for e in events if isinstance(e, Trade) and e.symbol == total.symbol]
        mismatch = Mismatch(total.line, total.figure, total.sums[0], total.symbol)
        findings.fail(total.against, mismatch, about[-1:])


def _amended(events: tuple[Event, ...], findings: Findings, stated: Stated) -> tuple[Event, ...]:
    suspects = set(map(id, findings.suspects))
    # A row that failed may be no trade, and then the holding's last trade carries the doubt.
    marked = {trade.symbol for trade in findings.suspects}
    unmarked = (
        {m.symbol for check in findings.checks.values() for m in check.failed} - marked - {""}
    )
    if unmarked:
        last = {e.symbol: e for e in events if isinstance(e, Trade) and e.symbol in unmarked}
        suspects |= set(map(id, last.values()))
    ratios = {id(trade): ratio for trade, ratio in findings.maybe_split}
    prices = findings.closing_prices
    flagged = suspects | ratios.keys() | stated.results.keys() | stated.copied | prices.keys()

    def amended(event: Event) -> Event:
        key = id(event)
        if isinstance(event, Transfer):
            return replace(event, closing_price=prices.get(key))
        if not isinstance(event, Trade):
            return event
        return replace(
            event,
            doubted=key in suspects,
            before_split=key in ratios,
            split_ratio=ratios.get(key),
            stated_result=stated.results.get(key),
            copied=key in stated.copied,
            closing_price=prices.get(key),
        )

    if flagged:
        events = tuple(amended(event) if id(event) in flagged else event for event in events)
    if findings.openings or findings.surpluses:
        every = *findings.openings.values(), *events, *findings.surpluses
        events = tuple(sorted(every, key=attrgetter("day")))
    return events
