"""The last step: the rule is chosen, and the review enters memory."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from fomo_kernel.diagnoses.questions import SKIP
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.review import Card, Narrative
from fomo_kernel.model.rule import CUSTOM, Rule
from fomo_kernel.model.session import Flagged
from fomo_kernel.render.words import Words, one_line
from fomo_kernel.rules.catalogue import in_currency, parse_rule
from fomo_kernel.store.commit import Committed, commit, finish_commit
from fomo_kernel.store.conversion import Draft
from fomo_kernel.store.profile import create_profile
from fomo_kernel.store.sessions import read_file, read_session, session_folder
from fomo_kernel.workflow.memory import Memory, recall
from fomo_kernel.workflow.review import pending
from fomo_kernel.workflow.review.answered import as_answered
from fomo_kernel.workflow.review.cards import build_card, card_files
from fomo_kernel.workflow.review.pending import Prepared, load_part, read_part, saved_or
from fomo_kernel.workflow.review.profile import draft_profile
from fomo_kernel.workflow.review.responses import Responses, RuleChoice, new_theses, replies_to
from fomo_kernel.workflow.session_ids import is_test_drive

_LONGEST_RULE = 300


def chosen_rule(choice: RuleChoice, currency: str = "") -> Rule | None:
    """None for a skip. Words given with a checkable kind are the user's own way to say it."""
    name, text = choice.choice.strip(), one_line(choice.text).strip()
    if len(text) > _LONGEST_RULE:
        raise Refusal("rule_too_long", "workflow.rule_too_long", most=_LONGEST_RULE)
    if name == SKIP:
        return None
    if name != CUSTOM:
        return replace(in_currency(parse_rule(name), currency), text=text)
    if not text:
        raise Refusal("rule_text_needed", "workflow.rule_text_needed")
    return Rule(CUSTOM, text=text)


def committed_card(root: Path, session_id: str) -> Card:
    """Of a review that this release committed. saved_card.py opens any other."""
    return msgspec.json.decode(read_file(root, session_id, pending.STATE), type=Card)


def finalize(
    root: Path, session_id: str, choice: RuleChoice | None, words: Words
) -> tuple[Committed, Rule | None]:
    """With the rule that is in force once the review is committed."""
    if not session_folder(root, session_id):
        try:
            done, rule = _commit(root, session_id, choice, words)
            if done.is_new:
                return done, rule
        except Refusal:
            if not session_folder(root, session_id):  # else another writer has just committed it
                raise
    done = finish_commit(root, session_id, standalone=is_test_drive(session_id))
    rule = _rule_after(root, session_id)
    if choice and not _agrees(choice, rule):
        raise Refusal(
            "committed_with_other_rule", "workflow.committed_with_other_rule", id=session_id
        )
    return done, rule


def _rule_after(root: Path, session_id: str) -> Rule | None:
    session = read_session(root, session_id)
    if session.rule or is_test_drive(session_id):
        return session.rule
    return Memory(recall(root).committed[: session.number]).rule


def _agrees(choice: RuleChoice, committed: Rule | None) -> bool:
    return chosen_rule(choice, committed.currency if committed else "") in (None, committed)


def _commit(
    root: Path, session_id: str, choice: RuleChoice | None, words: Words
) -> tuple[Committed, Rule | None]:
    prepared = load_part(root, session_id, pending.PREPARED, Prepared)
    responses = saved_or(root, session_id, pending.ANSWERS, Responses(()))
    narrative = saved_or(root, session_id, pending.NARRATIVE, Narrative())
    choice = choice or responses.commitment
    if choice is None:
        raise Refusal("rule_needed", "workflow.rule_needed")
    prepared, responses = as_answered(root, prepared, responses)
    rule = chosen_rule(choice, prepared.review.currency)
    card = build_card(prepared.review, replies_to(prepared, responses), narrative)
    card = replace(card, rule=rule or card.rule, committed=True)
    draft = load_part(root, session_id, prepared.draft, Draft)
    memory = _memory_followed(root, prepared)
    session = replace(
        draft,
        id=session_id,
        number=len(memory.committed) + 1,
        language=words.language,
        rule=rule,
        reconciliation=card.review.reconciliation,
        replies=card.replies,
        theses=new_theses(prepared, responses),
        flagged=tuple(
            Flagged(found.id, found.level, found.cost, found.decisions, found.symbols, found.sign)
            for found in card.verdict.findings
            if found.flagged
        ),
        focus=card.verdict.focus.id if card.verdict.focus else None,
        claim=card.verdict.claim,
    )
    files = card_files(card, words) | {
        pending.STATE: msgspec.json.encode(card),
        pending.PLAN: read_part(root, session_id, pending.PLAN),
        pending.ANSWERS: msgspec.json.encode(replace(responses, commitment=choice)),
        pending.NARRATIVE: msgspec.json.encode(narrative),
    }
    profile, test_drive = responses.profile, is_test_drive(session_id)
    # Before the commit, since a retry after it would no longer have the answers.
    if profile and (profile.goals or profile.principles) and not test_drive:
        create_profile(root, draft_profile(profile.goals, profile.principles, words))
    return commit(root, session, files, standalone=test_drive), rule or memory.rule


def _memory_followed(root: Path, prepared: Prepared) -> Memory:
    """What a review adds was worked out against one state of memory, and fits no other."""
    if is_test_drive(prepared.id):
        return Memory()
    memory = recall(root)
    if memory.last_change_id != prepared.follows:
        raise Refusal("stale_review", "workflow.stale_review", id=prepared.id)
    return memory
