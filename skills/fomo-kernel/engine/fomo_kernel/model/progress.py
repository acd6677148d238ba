"""The record of rules over time, for `history`."""

from datetime import date

from msgspec import Struct

from fomo_kernel.model.message import Message
from fomo_kernel.model.rule import Rule, RuleVerdict


class PastReview(Struct, frozen=True):
    session_id: str
    as_of: date
    focus: str | None
    checked: Rule | None  # the rule that stood when it began
    verdict: RuleVerdict | None
    breaches: int
    chosen: Rule | None


class RuleProgress(Struct, frozen=True):
    """How often the behaviour that a rule forbids occurred before and after the commitment."""

    rule: Rule
    since: date
    until: date
    times_before: int
    weeks_before: float
    times_after: int
    weeks_after: float


class Progress(Struct, frozen=True):
    reviews: tuple[PastReview, ...]  # oldest first
    rules: tuple[RuleProgress, ...]
    exit_reasons: tuple[Message, ...]  # which of the user's reasons for selling have paid
