"""What a review makes of the proofs: it says them, and judges no holding that they put in doubt."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Book
from fomo_kernel.model.events import Conversion, Event, Snapshot, Trade
from fomo_kernel.model.market import MarketData
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.proof import ProofVerdict, proof_sentence
from fomo_kernel.model.review import Review
from fomo_kernel.model.statement import Statement

Pricing = Callable[[Sequence[Event]], tuple[Book, MarketData]]

_OF_WEIGHTS = ("sizing", "diversification")
_MUCH_CASH = 0.1  # of the holdings
_MOST_CONTRADICTIONS = 2  # beside the total; the notes have them all
# A proof of the trades' amounts says nothing of these rows, and the total is off without them.
_OF_THE_TOTAL = tuple(
    f"import.notes.{name}"
    for name in (
        "unclear_move", "unclear_payout", "for_nothing", "taken_over", "cash_and_shares",
        "unread_fee", "maybe_unfilled", "partly_closed_later",
        "on_margin", "coin_for_coin", "fee_in_coin",
    )
)  # fmt: skip


def with_doubts_apart(portfolio: Portfolio, events: Sequence[Event], price: Pricing) -> Portfolio:
    """With a second portfolio for the findings, in which the doubted holdings never existed."""
    doubted = portfolio.book.doubted
    if not doubted:
        return portfolio
    book, market = price(_without_doubted(events, portfolio.book.doubted_fills))
    # What they are worth is unknown, so the weights of the rest cannot be judged.
    held = (*portfolio.book.holdings, *portfolio.book.contracts.holdings)
    book = replace(book, unseen=(*book.unseen, *(symbol for symbol in doubted if symbol in held)))
    undoubted = replace(portfolio, book=book, market=market)
    return replace(portfolio, undoubted=undoubted)


def _without_doubted(events: Sequence[Event], doubted: Sequence[Trade]) -> list[Event]:
    ids = {fill.id for fill in doubted}  # the book may know a symbol by a later name
    symbols = {event.symbol for event in events if isinstance(event, Trade) and event.id in ids}
    links = [{event.symbol, event.into} for event in events if isinstance(event, Conversion)]
    for link in (*links, *reversed(links)):
        if not symbols.isdisjoint(link):
            symbols |= link
    return [
        replace(event, holdings=tuple(h for h in event.holdings if h.symbol not in symbols))
        if isinstance(event, Snapshot)
        else event
        for event in events
        if isinstance(event, Snapshot) or event.symbol not in symbols
    ]


def with_proofs(review: Review, statements: Sequence[Statement]) -> Review:
    failing = [each for each in statements if each.proof.verdict is ProofVerdict.CONTRADICTED]
    faults = [proof_sentence(each.proof, each.name) for each in failing]
    unread = [note for each in statements for note in each.notes if note.key in _OF_THE_TOTAL]
    return replace(
        review,
        proof=_proof_line([each for each in statements if each.proof.trades]),
        notes=(*faults, *_uncounted_cash(review, statements), *review.notes),
        left_out=(*(*faults, *unread)[:_MOST_CONTRADICTIONS], *review.left_out),
    )


def _uncounted_cash(review: Review, statements: Sequence[Statement]) -> Iterator[Message]:
    """It is seldom all of someone's cash and may be spoken for, so the user has the last word."""
    showing = [each for each in statements if each.shown_cash and each.events]
    heavy = any(each.flagged and each.id in _OF_WEIGHTS for each in review.diagnosis.findings)
    if review.cash is not None or not (showing and heavy):
        return
    latest = max(showing, key=lambda each: each.events[-1].day)
    if latest.events[-1].day > review.as_of:  # its balance is of a later day
        return
    cash = float(sum(part.amount for part in latest.shown_cash if part.currency == review.currency))
    if 0 < _MUCH_CASH * sum(abs(position.value or 0.0) for position in review.positions) <= cash:
        amount = Money.of(cash, review.currency)
        yield message("import.notes.uncounted_cash", file=latest.name, amount=amount)


def _proof_line(statements: Sequence[Statement]) -> Message | None:
    proved = [each for each in statements if each.proof.verdict is ProofVerdict.PROVED]
    if len(proved) < 2:
        return proof_sentence(proved[0].proof, proved[0].name) if proved else None
    key = "every_file" if len(proved) == len(statements) else "some_files"
    return message(f"import.proof.proved.{key}", count=len(proved), files=len(statements))
