"""From a portfolio to every figure of a review that needs no memory."""

from collections.abc import Mapping, Sequence

from fomo_kernel.analytics.pnl import measure_pnl
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.returns import measure_returns
from fomo_kernel.analytics.stories import position_stories
from fomo_kernel.diagnoses.diagnose import diagnose
from fomo_kernel.model.events import CashKind, TradeKind
from fomo_kernel.model.message import Message
from fomo_kernel.model.review import Review, Route
from fomo_kernel.workflow import demo
from fomo_kernel.workflow.book_notes import book_notes, left_out, old_record, weight_notes
from fomo_kernel.workflow.names import known_names

_STORIES_A_FINDING = 3


def analyse(
    portfolio: Portfolio, route: Route, notes: Sequence[Message], horizons: Mapping[str, int]
) -> Review:
    book = portfolio.book
    returns, return_notes = measure_returns(portfolio)
    diagnosis = diagnose(portfolio, horizons)
    flagged = [
        symbol
        for finding in diagnosis.findings
        if finding.flagged
        for symbol in finding.symbols[:_STORIES_A_FINDING]
    ]
    is_partial = bool(book.unseen) and diagnosis.exposure is None
    return Review(
        route=route,
        as_of=book.as_of,
        currency=portfolio.market.currency,
        first_day=min(
            (fill.day for fill in (*book.trades[:1], *book.contracts.fills[:1])), default=None
        ),
        trade_count=len(book.fills),
        invented=demo.is_invented(book.fills),
        positions=portfolio.positions,
        cash=portfolio.cash,
        pnl=measure_pnl(portfolio),
        returns=returns,
        diagnosis=diagnosis,
        chart_days=portfolio.chart_days,
        stories=position_stories(portfolio, flagged),
        notes=(
            *portfolio.market.notes,
            *old_record(book),
            *book_notes(portfolio),
            *(() if is_partial else weight_notes(portfolio)),
            *return_notes,
            *notes,
        ),
        left_out=left_out(book),
        contracts=portfolio.contracts,
        reinvestments=[trade.kind for trade in book.trades].count(TradeKind.REINVESTMENT),
        account_fees=book.paid(CashKind.FEE),
        interest=book.paid(CashKind.INTEREST),
        taxes=book.paid(CashKind.TAX),
        partial=is_partial,
        names=known_names(book),
    )
