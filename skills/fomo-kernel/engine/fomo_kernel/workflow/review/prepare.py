"""The first step of a review: work everything out, and save it as pending."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.last_prices import valuation_of
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.disk.content import typed_path
from fomo_kernel.ledger.report import is_about_trades
from fomo_kernel.market.instruments.identify import large_unknowns
from fomo_kernel.market.options import OnProgress
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.finding import Question
from fomo_kernel.model.money import Money
from fomo_kernel.model.review import Route
from fomo_kernel.model.session import RevisedVerdict, Session
from fomo_kernel.model.statement import ColumnMapping, Statement
from fomo_kernel.render.words import Words
from fomo_kernel.store.pending import save_pending
from fomo_kernel.store.profile import read_profile
from fomo_kernel.store.root import demo_root, require_writable
from fomo_kernel.workflow import demo, theses
from fomo_kernel.workflow.analysis import analyse
from fomo_kernel.workflow.former_tickers import under_latest_tickers
from fomo_kernel.workflow.intake import (
    accounts_exported,
    read_statements,
    require_something_held,
    take_in,
)
from fomo_kernel.workflow.market_flags import changed_flags
from fomo_kernel.workflow.memory import Memory, recall, with_breaches
from fomo_kernel.workflow.portfolio import load_portfolio, user_labels
from fomo_kernel.workflow.proofs import with_proofs
from fomo_kernel.workflow.review import pending
from fomo_kernel.workflow.review.overturned import overturned
from fomo_kernel.workflow.review.pending import Inputs, Prepared
from fomo_kernel.workflow.review.plan import plan_json
from fomo_kernel.workflow.review.profile import principles_by_finding
from fomo_kernel.workflow.review.question_queue import MOST_QUESTIONS
from fomo_kernel.workflow.review.reconciliation import reconcile
from fomo_kernel.workflow.review.week import marks_of, thesis_symbols, with_memory
from fomo_kernel.workflow.session_ids import LANGUAGE_FILE, session_id
from fomo_kernel.workflow.settings import Settings


class Request(Struct, frozen=True):
    files: tuple[Path, ...] = ()
    snapshot: Path | None = None
    test_drive: bool = False
    mappings: tuple[ColumnMapping, ...] = ()  # completed in the terminal just now
    remember_invented: bool = False  # otherwise invented companies make it a test drive


def prepare(request: Request, settings: Settings, progress: OnProgress = None) -> Prepared:
    memory = Memory() if request.test_drive else recall(settings.root)
    exports, snapshot = _read(request, memory, settings)
    invented = demo.is_invented(event for export in exports for event in export.events)
    test_drive = request.test_drive or (invented and not request.remember_invented)
    if test_drive:
        memory, settings = Memory(), replace(settings, root=demo_root())
    _require_next_in_time(memory, settings)
    inputs = Inputs(exports, snapshot, settings, test_drive)
    prepared, draft = work_out(inputs, memory, progress=progress)
    return _save(prepared, draft, inputs)


def work_out(
    inputs: Inputs,
    memory: Memory,
    answers: Mapping[str, str] | None = None,
    asked: Sequence[Question] = (),
    progress: OnProgress = None,
) -> tuple[Prepared, Session]:
    """`answers` are to `asked`, the questions about the trades that a first run brought."""
    statements, settings, test_drive = inputs.statements, inputs.settings, inputs.test_drive
    intake = take_in(memory, statements, settings, answers)
    require_something_held(intake.update.events, statements, settings)
    labels, known_labels = user_labels(settings, memory), memory.labels
    portfolio = load_portfolio(
        intake.update.events,
        settings,
        progress,
        memory,
        labels=labels,
        has_export=bool(statements),
        former=intake.update.former,
    )
    memory = under_latest_tickers(memory, portfolio.book)
    require_writable(settings.root)

    exported = accounts_exported(intake, inputs.exports, memory)
    reconciliation = reconcile(portfolio.trusted, memory, intake.update.new, exported)
    revised = tuple(overturned(portfolio.trusted, memory, intake.update.new, intake.update.removed))
    if reconciliation and reconciliation.check.breaches:
        # The findings must not praise as a plan what this same card calls a breach.
        portfolio = portfolio.recalling(with_breaches(portfolio.recalled, reconciliation))
    route = Route.TEST_DRIVE if test_drive else _route(inputs, memory, portfolio)
    horizons = theses.expired_horizons(portfolio.book, memory.theses)
    review = with_proofs(analyse(portfolio, route, intake.notes, horizons), statements)
    profile = None if test_drive else read_profile(settings.root)
    review = replace(
        review, principles=principles_by_finding(profile), reconciliation=reconciliation
    )
    review = with_memory(review, portfolio, memory, intake.update.new, exported)
    worth_a_thesis = () if test_drive else thesis_symbols(review, portfolio.book, memory)
    questions = (*(asked or intake.update.questions), *review.questions)
    week = review.week and replace(review.week, changes=intake.update.tally.told)
    if week and any(_clears(verdict, memory.reviews[-1]) for verdict in revised):
        week = replace(week, broken_before=False)
    review = replace(review, questions=questions[:MOST_QUESTIONS], week=week)

    draft = Session(
        id="",
        number=0,
        kind="review",
        as_of=review.as_of,
        language=settings.language,
        route=route,
        currency=review.currency,
        added=tuple(intake.update.added),
        removed=tuple(intake.update.removed),
        outdated=intake.update.outdated,
        cancellations=intake.update.cancellations,
        accounts=intake.update.accounts,
        covered=intake.update.covered,
        mappings=tuple(m for s in statements if (m := s.mapping) and m not in memory.mappings[:1]),
        splits=None if portfolio.market.splits == memory.splits else portfolio.market.splits,
        market_flags=changed_flags(settings, memory),
        cash=None if settings.cash is None else Money(settings.cash, review.currency),
        labels={symbol: new for symbol, new in labels.items() if new != known_labels.get(symbol)},
        reconciliation=review.reconciliation,
        follow_ups=review.follow_ups,
        revised=revised,
        watched=review.week.watched if review.week else (),
        mentioned=marks_of(review, worth_a_thesis),
        valuation=valuation_of(portfolio),
    )
    prepared = Prepared(
        id="",
        language=settings.language,
        follows=memory.last_change_id,
        review=review,
        theses=theses.open_theses(portfolio.book, memory.theses),
        thesis_symbols=worth_a_thesis,
        offer_profile=not test_drive and not memory.reviews and profile is None,
        unknown_symbols=large_unknowns(review.positions),
        tally=intake.update.tally,
    )
    return prepared, draft


def _clears(verdict: RevisedVerdict, review: Session) -> bool:
    return verdict.session_id == review.id and not verdict.reconciliation.breach_count


def _read(
    request: Request, memory: Memory, settings: Settings
) -> tuple[tuple[Statement, ...], Statement | None]:
    """The exports, and the holdings file."""
    files = request.files
    if not files and not request.snapshot:
        if request.test_drive:
            files = (demo.TRADES,)
        elif not memory.reviews:
            raise Refusal("no_file", "workflow.no_file")
    mappings = [*request.mappings, *memory.mappings]
    exports = tuple(read_statements(files, settings, mappings, returning=bool(memory.reviews)))
    if not request.snapshot:
        return exports, None
    from fomo_kernel.importers.holdings.read import read_snapshot

    path = typed_path(request.snapshot)
    return exports, read_snapshot(path, settings.as_of, settings.decimal, settings.encoding)


def _require_next_in_time(memory: Memory, settings: Settings) -> None:
    if (last := memory.reviewed) and settings.as_of < last:
        raise Refusal(
            "before_last_review",
            "workflow.before_last_review",
            day=str(settings.as_of),
            last=str(last),
        )


def _route(inputs: Inputs, memory: Memory, portfolio: Portfolio) -> Route:
    if inputs.snapshot and not portfolio.book.trades:
        return Route.SNAPSHOT
    return Route.WEEKLY if memory.reviews else Route.FIRST


def _save(prepared: Prepared, draft: Session, inputs: Inputs) -> Prepared:
    draft_json, review = msgspec.json.encode(draft), prepared.review
    content = msgspec.json.encode(prepared), draft_json
    identifier = session_id(review.as_of, *content, test_drive=review.route is Route.TEST_DRIVE)
    prepared = replace(prepared, id=identifier)
    files = {
        pending.PREPARED: msgspec.json.encode(prepared),
        pending.DRAFT: draft_json,
        pending.PLAN: plan_json(prepared, Words(prepared.language)),
        LANGUAGE_FILE: prepared.language.encode(),
    }
    if any(map(is_about_trades, review.questions)):
        files[pending.INPUTS] = inputs.encoded()
    save_pending(inputs.settings.root, identifier, files)
    return prepared
