"""A prepared review and its answers become a card, and a card becomes files."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from fomo_kernel.diagnoses.questions import KINDS, SKIP, lasting_replies
from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.ledger.report import is_about_trades
from fomo_kernel.model.finding import Reply
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.review import Card, Narrative, Review
from fomo_kernel.model.rule import RuleVerdict
from fomo_kernel.render.card.private import private_card, private_page
from fomo_kernel.render.card.public import public_card
from fomo_kernel.render.words import Words
from fomo_kernel.workflow.review.next_rule import with_next_step
from fomo_kernel.workflow.review.pending import PAGE, PRIVATE, PUBLIC
from fomo_kernel.workflow.review.rule_questions import self_reported


def build_card(review: Review, replies: Sequence[Reply], narrative: Narrative) -> Card:
    verdict = settle(review.diagnosis, [*review.remembered, *replies])
    # Earlier answers were acknowledged on earlier cards.
    recent = [*lasting_replies(review.diagnosis, review.remembered), *replies]
    heard = settle(review.diagnosis, recent).explained if review.week else verdict.explained
    verdict = replace(verdict, explained=(*_acknowledgements(replies), *heard))
    if (said := self_reported(replies)) and (past := review.reconciliation):
        streak = 0 if said is RuleVerdict.BROKEN else past.streak + (said is RuleVerdict.KEPT)
        review = replace(review, reconciliation=replace(past, streak=streak))
    card = Card(review, verdict, tuple(replies), narrative, review.standing_rule)
    return with_next_step(card, review.week) if review.week else card


def _acknowledgements(replies: Sequence[Reply]) -> Iterator[Message]:
    """The diagnosis words the answers to its own questions; these are about promises."""
    for reply in replies:
        question, answer = reply.question, reply.answer
        if answer.choice != SKIP and not (question.kind in KINDS or is_about_trades(question)):
            said = message(f"questions.{question.kind}.choices.{answer.choice}")
            if answer.note:
                said = message("memory.said.with_note", said=said, note=answer.note)
            yield message(f"memory.said.{question.kind}", said=said, symbol=question.symbol or "")


def card_files(card: Card, words: Words) -> dict[str, bytes]:
    from fomo_kernel.render.card.public_image import public_image

    image_name, image = public_image(card, words)
    return {
        PRIVATE: private_card(card, words).encode(),
        PAGE: private_page(card, words).encode(),
        PUBLIC: public_card(card, words).encode(),
        image_name: image,
    }
