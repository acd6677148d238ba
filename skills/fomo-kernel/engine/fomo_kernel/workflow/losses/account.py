"""The user's own account, from statements or coach memory, as a review of losses needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from pathlib import Path

from msgspec.structs import replace

from fomo_kernel.analytics.pnl import losses_with_no_rate, results_by_symbol
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.stories import position_stories
from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.importers.tradingview.bars.fit import place_trades
from fomo_kernel.losses.positions import closed_trades, place_on_days, places_by_symbol
from fomo_kernel.market.options import OnProgress
from fomo_kernel.model.bars import Bars, Placement
from fomo_kernel.model.book import Book
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.finding import LEAST_COST
from fomo_kernel.model.losses import LossReport, StandingRule, Whereabouts, is_brief
from fomo_kernel.model.review import Card, Route
from fomo_kernel.model.rule import RuleCheck, RuleVerdict
from fomo_kernel.model.strategy import TradeHistory
from fomo_kernel.model.thesis import Thesis
from fomo_kernel.rules.check import check
from fomo_kernel.workflow.analysis import analyse
from fomo_kernel.workflow.book_notes import book_notes, old_record
from fomo_kernel.workflow.intake import read_statements, take_in
from fomo_kernel.workflow.memory import Memory, recall
from fomo_kernel.workflow.portfolio import load_portfolio
from fomo_kernel.workflow.settings import Settings
from fomo_kernel.workflow.theses import expired_horizons, theses_by_cycle

_SYMBOLS_TRIED = 50
_MOST_CHARTED, _MOST_MARKS = 5, 300


@dataclass(frozen=True)
class Account:
    history: TradeHistory
    portfolio: Portfolio
    memory: Memory
    known_until: date | None  # the last review, when the trades come from memory alone

    def placements(self, bars: Bars | None, zone: tzinfo | None) -> tuple[Placement, ...]:
        """Daily prices, but for the one symbol that the given bars fit."""
        series, places = self.portfolio.market.series, places_by_symbol(self.history)
        placed = {
            s: place_on_days(self.history, places[s], series[s]) for s in places if s in series
        }
        if bars:
            own = self._fit(bars, zone, list(places.values()))
            placed[self.history.trades[own.trades[0]].symbol] = own
        return tuple(placed.values())

    def whereabouts(self) -> Whereabouts:
        """With the card that a review of the same trades would show, so that the two agree."""
        portfolio, memory, book = self.portfolio, self.memory, self.portfolio.book
        route = Route.FIRST if book.fills else Route.SNAPSHOT
        review = analyse(portfolio, route, (), expired_horizons(book, memory.theses))
        results, fees = results_by_symbol(portfolio)
        worst = [symbol for symbol, result in results.items() if result <= -LEAST_COST]
        stories = position_stories(portfolio, worst[:_MOST_CHARTED], _MOST_MARKS)
        unknown = any(position.unrealized is None for position in review.positions)
        has_gaps = unknown or review.partial or review.contracts or review.left_out
        return Whereabouts(
            card=Card(review, settle(review.diagnosis, memory.replies)),
            by_symbol=results,
            is_whole=not has_gaps and set(book.currencies.values()) <= portfolio.grid.rate.keys(),
            fees=fees,
            unrated_losers=losses_with_no_rate(portfolio),
            stories=tuple(stories.values()),
            cautions=tuple(old_record(book)),
        )

    def with_whole_positions(self, report: LossReport) -> LossReport:
        """A loss that took months is charted whole, and not as the bars around its first buy."""
        long_held = {loss.trade.symbol for loss in report.worst if not is_brief(loss.trade)}
        stories = position_stories(self.portfolio, long_held, _MOST_MARKS)
        worst = tuple(
            loss
            if is_brief(loss.trade)
            else replace(loss, window=None, story=stories.get(loss.trade.symbol))
            for loss in report.worst
        )
        return replace(
            report, worst=worst, telling=tuple(n for n in report.telling if worst[n].window)
        )

    def standing_rule(self) -> StandingRule | None:
        if not self.memory.commitments:
            return None
        rule, since = self.memory.commitments[-1].rule, self.memory.commitments[-1].since
        result = check(rule, self.portfolio, since)
        if self.known_until and result.missed_exits:  # a later sale may not have been exported yet
            shown = tuple(breach for breach in result.breaches if breach.day <= self.known_until)
            if result.breaches and not shown:
                result = replace(result, verdict=RuleVerdict.UNKNOWN)
            result = replace(result, breaches=shown)
        elif self.known_until and self.known_until <= since:
            result = RuleCheck(RuleVerdict.UNKNOWN)
        return StandingRule(rule, since, result)

    def _fit(self, bars: Bars, zone: tzinfo | None, symbols: list[list[int]]) -> Placement:
        low, high, trades = bars.low.min(), bars.high.max(), self.history.trades
        symbols.sort(key=lambda own: -sum(low <= trades[i].entry_price <= high for i in own))
        refusals = []
        for places in symbols[:_SYMBOLS_TRIED]:
            try:
                return place_trades(self.history, places, bars, zone)
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]


def open_account(files: Sequence[Path], settings: Settings, progress: OnProgress) -> Account:
    """Statements are reviewed by themselves; memory then adds only the rule and the plans."""
    memory = recall(settings.root)
    if not files and not memory.reviews:
        raise Refusal("no_file", "losses.no_file")
    statements = read_statements(files, settings, memory.mappings)
    intake = take_in(Memory() if files else memory, statements, settings)
    portfolio = load_portfolio(
        intake.update.events, settings, progress, memory, has_export=bool(files)
    )
    plans = _plans(portfolio.book, memory.theses)
    history = closed_trades(portfolio, statements[0].name if statements else "", plans)
    notes = (*history.notes, *portfolio.market.notes, *book_notes(portfolio), *intake.notes)
    return Account(
        replace(history, notes=notes), portfolio, memory, None if files else memory.reviewed
    )


def _plans(book: Book, theses: Sequence[Thesis]) -> dict[int, Thesis]:
    """A thesis older than a position is about an earlier one, which a statement may leave out."""
    plans = theses_by_cycle(book, theses)
    return {
        number: plan for number, plan in plans.items() if book.cycles[number].opened <= plan.day
    }
