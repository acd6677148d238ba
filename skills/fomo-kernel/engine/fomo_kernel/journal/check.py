"""One thing held against the plan, and where in the report each such thing belongs."""

from decimal import Decimal
from enum import IntEnum

from msgspec import Struct

from fomo_kernel.model.message import Message


class Concern(IntEnum):
    FINE = 0
    UNSAID = 1  # not recorded, and many good records leave it out
    GAP = 2  # not recorded, and the review needs it
    MINOR = 3
    FINDING = 4
    LIMIT = 5  # critical, though no rule was broken: a run of losses
    BREACH = 6

    @property
    def status(self) -> str:
        return "met" if self is Concern.FINE else "unclear" if self < Concern.MINOR else "missed"

    @property
    def severity(self) -> str:
        return "info" if self < Concern.GAP else "warning" if self < Concern.LIMIT else "critical"


class Subject(Struct, frozen=True):
    axis: str  # thesis, process, risk or execution
    act: str  # subjects that share an act count as one breach
    cause: str = ""  # empty when it is a circumstance, and not something the trader did
    topic: str = ""  # among the risk notes
    phase: str = ""  # in the execution assessment

    @property
    def areas(self) -> set[str]:
        """The parts of the report, and the scores, in which it shows."""
        shown = {"process": self.axis in ("thesis", "process"), "risk": self.topic}
        return {area for area, shows in (shown | {"execution": self.phase}).items() if shows}


SUBJECTS = {
    "thesis_recorded_before_entry": Subject("thesis", "thesis", "thesis_quality"),
    "thesis_falsifiable": Subject("thesis", "thesis", "thesis_quality"),
    "setup_confirmation": Subject("process", "entry", "execution", phase="entry"),
    "market_regime_gate": Subject("process", "regime", "market_environment", "regime_gate"),
    "stop_change_rule": Subject("process", "stop", "execution", "stop_discipline", "stop"),
    "stated_violations": Subject("process", "stated", "rule_violation"),
    "position_size": Subject("risk", "size", "risk_sizing", "position_size"),
    "adds": Subject("risk", "size", "risk_sizing", "position_size", "add"),
    "portfolio_heat": Subject("risk", "heat", "risk_sizing", "portfolio_heat"),
    "weekly_loss": Subject("risk", "weekly_loss", "risk_sizing", "loss_limit"),
    "correlation": Subject("risk", "cluster", "risk_sizing", "correlation"),
    "losing_streak": Subject("risk", "streak", topic="drawdown"),
    "entry_price": Subject("execution", "entry", "execution", phase="entry"),
    "hesitation": Subject("execution", "entry", "execution", phase="entry"),
    "trims": Subject("execution", "exit", "execution", phase="trim"),
    "stop_ignored": Subject("execution", "stop", "execution", "stop_discipline", "stop"),
    "stop_fill": Subject("execution", "stop", "execution", phase="stop"),
    "exit": Subject("execution", "exit", "execution", phase="exit"),
}


class Check(Struct, frozen=True):
    id: str  # a key of SUBJECTS
    concern: Concern
    evidence: Message

    @property
    def subject(self) -> Subject:
        return SUBJECTS[self.id]

    @property
    def is_off_plan(self) -> bool:
        return self.concern >= Concern.FINDING and bool(self.subject.cause)


def checked(subject: str, concern: Concern, case: str, **values: Decimal | int | str) -> Check:
    shown = {name: float(v) if isinstance(v, Decimal) else v for name, v in values.items()}
    return Check(subject, concern, Message(f"journal.checks.{subject}.{case}", dict(shown)))
