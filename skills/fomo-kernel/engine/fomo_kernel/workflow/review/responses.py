"""What the user said, checked against what was asked."""

from typing import Literal

import msgspec
from msgspec import Struct

from fomo_kernel.diagnoses.questions import SKIP
from fomo_kernel.model.currencies import seems_in_hundredths
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.finding import Answer, Question, Reply
from fomo_kernel.model.rule import CUSTOM
from fomo_kernel.model.thesis import Thesis
from fomo_kernel.tables.structured.load import validate
from fomo_kernel.workflow.review.pending import Prepared

# The fields without which a choice means nothing.
NEEDS = {"new_evidence": ("claim", "source"), "exception": ("note",)}
_THESIS_FIELDS = ("why", "wrong_if", "horizon_days", "stop", "target", "size")


class ThesisUpdate(Struct, frozen=True, omit_defaults=True):
    ticker: str
    author: Literal["user", "agent"] = "agent"
    why: str = ""
    wrong_if: str = ""
    horizon_days: int | None = None
    stop: float | None = None
    target: float | None = None
    size: float | None = None


class Profile(Struct, frozen=True):
    goals: str = ""
    principles: tuple[str, ...] = ()


class RuleChoice(Struct, frozen=True, omit_defaults=True):
    choice: str
    text: str = ""


class Responses(Struct, frozen=True, omit_defaults=True):
    answers: tuple[Answer, ...]
    session_id: str | None = None
    thesis_updates: tuple[ThesisUpdate, ...] = ()
    profile: Profile | None = None
    commitment: RuleChoice | None = None


def parse_responses(document: object, file_name: str) -> Responses:
    validate(document, "answers", file_name)
    return msgspec.convert(_without_nulls(document), Responses, strict=False)


def _without_nulls(document: object) -> object:
    """Agents write null for what they leave out."""
    if isinstance(document, dict):
        return {key: _without_nulls(value) for key, value in document.items() if value is not None}
    return list(map(_without_nulls, document)) if isinstance(document, list) else document


def replies_to(prepared: Prepared, responses: Responses) -> tuple[Reply, ...]:
    """One for every question. An unanswered question counts as skipped."""
    if responses.session_id not in (None, prepared.id):
        raise Refusal(
            "other_session",
            "workflow.other_session",
            given=responses.session_id or "",
            id=prepared.id,
        )
    questions = {question.id: question for question in prepared.review.questions}
    answers: dict[str, Answer] = {}
    for answer in responses.answers:
        if not questions:
            raise Refusal("nothing_was_asked", "workflow.nothing_was_asked", id=answer.question_id)
        if answer.question_id not in questions:
            raise Refusal(
                "unknown_question",
                "workflow.unknown_question",
                id=answer.question_id,
                ids=tuple(questions),
            )
        if answer.question_id in answers:
            raise Refusal("answered_twice", "workflow.answered_twice", id=answer.question_id)
        _require_complete(answer, questions[answer.question_id])
        answers[answer.question_id] = answer
    return tuple(Reply(q, answers.get(q.id, Answer(q.id, SKIP))) for q in questions.values())


def _require_complete(answer: Answer, question: Question) -> None:
    choices = (*question.choices, SKIP)
    if answer.choice not in choices:
        raise Refusal(
            "unknown_choice",
            "workflow.unknown_choice",
            id=question.id,
            given=answer.choice,
            choices=choices,
        )
    needed = NEEDS.get(answer.choice, ())
    if not all(getattr(answer, field).strip() for field in needed):
        entry = {"question_id": question.id, "choice": answer.choice} | dict.fromkeys(needed, "…")
        example = msgspec.json.encode({"answers": [entry]}).decode()
        raise Refusal(
            "incomplete_answer",
            "workflow.incomplete_answer",
            choice=answer.choice,
            fields=needed,
            example=example,
        )


def new_theses(prepared: Prepared, responses: Responses) -> tuple[Thesis, ...]:
    """A correction is a new thesis that points to the old, and keeps what it does not restate."""
    held = {position.symbol.upper(): position for position in prepared.review.positions}
    current = dict(prepared.theses)
    theses: list[Thesis] = []
    for update in responses.thesis_updates:
        position = held.get(update.ticker.strip().upper())
        if position is None:
            largest = tuple(each.symbol for each in held.values())[:8]
            raise Refusal(
                "thesis_not_held", "workflow.thesis_not_held", symbol=update.ticker, held=largest
            )
        stated = {name: value for name in _THESIS_FIELDS if (value := getattr(update, name))}
        if not stated:
            continue
        for name in stated.keys() & {"stop", "target"}:
            if seems_in_hundredths(stated[name], position.currency, position.price):
                stated[name] /= 100
        symbol = position.symbol
        old, carried = current.get(symbol), {}
        if old and old.author == update.author:
            kept = (name for name in _THESIS_FIELDS if getattr(old, name) and name not in stated)
            carried = {name: old.said_on(name) for name in kept}
            stated = {name: getattr(old, name) for name in _THESIS_FIELDS} | stated
        current[symbol] = Thesis(
            id=f"{prepared.id}-t{len(theses) + 1}",
            symbol=symbol,
            day=prepared.review.as_of,
            author=update.author,
            revises=old.id if old else None,
            carried=carried,
            **stated,
        )
        theses.append(current[symbol])
    return tuple(theses)


def rule_choice(rule: str | None, text: str) -> RuleChoice | None:
    """Words alone are a rule of the user's own."""
    return RuleChoice(rule or CUSTOM, text) if rule or text else None
