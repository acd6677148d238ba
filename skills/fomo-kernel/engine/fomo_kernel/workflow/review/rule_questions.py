"""The one question that a reconciliation brings, and what its answer says."""

from collections.abc import Iterable
from functools import partial

from fomo_kernel.diagnoses.questions import REGULAR_PLAN
from fomo_kernel.model.finding import Question, Reply
from fomo_kernel.model.message import message, some_of
from fomo_kernel.model.review import Reconciliation
from fomo_kernel.model.rule import CUSTOM, RuleVerdict
from fomo_kernel.rules.catalogue import describe, spares_plans

BREACH, OWN_RULE = "rule_breach", "own_rule"
_SELF_REPORTS = {
    "kept": RuleVerdict.KEPT,
    "broken": RuleVerdict.BROKEN,
    "untested": RuleVerdict.UNTESTED,
}


def rule_question(reconciliation: Reconciliation) -> Question | None:
    rule, breaches = reconciliation.rule, reconciliation.check.breaches
    if rule.kind == CUSTOM:
        text = message("memory.ask.own_rule", rule=rule.text, since=str(reconciliation.since))
        return Question(OWN_RULE, OWN_RULE, text, tuple(_SELF_REPORTS))
    if not breaches:
        return None
    symbols = reconciliation.symbols
    told = partial(message, rule=describe(rule), count=reconciliation.breach_count)
    if reconciliation.lists_all:
        text = told("memory.ask.rule_breach", symbols=some_of(symbols, 2), day=str(breaches[0].day))
    else:
        text = told("memory.ask.many_breaches", symbols=tuple(symbols[:2]))
    choices: tuple[str, ...] = ("keep", "exception", "revise")
    if spares_plans(rule.kind) and len(symbols) == 1 and breaches[-1].shares > 0:
        choices += (REGULAR_PLAN,)
    return Question(BREACH, BREACH, text, choices, symbols[0], day=breaches[-1].day)


def self_reported(replies: Iterable[Reply]) -> RuleVerdict | None:
    """The user's own word on a rule that trades cannot show."""
    choices = (reply.answer.choice for reply in replies if reply.question.kind == OWN_RULE)
    return _SELF_REPORTS.get(next(choices, ""))


def wants_revision(replies: Iterable[Reply]) -> bool:
    return any(r.question.kind == BREACH and r.answer.choice == "revise" for r in replies)
