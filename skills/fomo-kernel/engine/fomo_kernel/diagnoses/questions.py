"""What can be asked, what each answer means, and how long an answer holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple
from zlib import crc32

from fomo_kernel.model.finding import Diagnosis, Question, Reply
from fomo_kernel.model.message import Message

SKIP = "skip"
REGULAR_PLAN = "regular_plan"  # said of a breach: the buys that go on with it are a plan's
HELD_ELSEWHERE = "held_elsewhere"
_MUCH_MORE = 1.2
_PLAIN_SUBJECT = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]{0,15}")


class QuestionKind(NamedTuple):
    name: str
    prefix: str  # of its questions' ids
    choices: tuple[str, ...]
    explaining: tuple[str, ...]  # the choices after which it is no longer called a leak
    neutral: tuple[str, ...] = ()  # every other choice says that it was no plan

    def id(self, subject: str = "") -> str:
        """The same subject gets the same id at every review."""
        if not subject:
            return self.prefix
        plain = _PLAIN_SUBJECT.fullmatch(subject)
        return f"{self.prefix}-{subject if plain else f'{crc32(ascii(subject).encode()):08x}'}"

    def ask(
        self,
        text: Message,
        finding: str | None,
        stake: float,
        *,
        symbol: str | None = None,
        about: str = "",
        day: date | None = None,
        extent: float = 0.0,
    ) -> Question:
        name = self.id(symbol or about)
        return Question(name, self.name, text, self.choices, symbol, finding, day, stake, extent)


ADD_TO_LOSER = QuestionKind(
    "add_to_loser",
    "add",
    ("new_evidence", "planned_tranche", "valuation_change", "price_only"),
    # Any fall makes a stock look cheaper, so `valuation_change` does not explain an add.
    explaining=("new_evidence", "planned_tranche"),
    neutral=("valuation_change",),
)
EXIT = QuestionKind(
    "exit",
    "exit",
    ("target_reached", "thesis_broken", "swap", "nerves"),
    explaining=("target_reached", "thesis_broken"),
    neutral=("swap",),
)
HELD_LOSER = QuestionKind(
    "held_loser", "hold", ("long_term_plan", "break_even", "undecided"), ("long_term_plan",)
)
LARGE_POSITION = QuestionKind(
    "large_position",
    "size",
    ("deliberate", HELD_ELSEWHERE, "unplanned"),
    explaining=("deliberate", HELD_ELSEWHERE),
)
ONE_BET = QuestionKind(
    "one_bet",
    "bet",
    ("deliberate", HELD_ELSEWHERE, "unnoticed"),
    ("deliberate", HELD_ELSEWHERE),
)
SELLING_WINNERS = QuestionKind(
    "selling_winners", "winners", ("rebalancing", "lock_in", "avoid_loss"), ("rebalancing",)
)
RETREAT = QuestionKind(
    "retreat", "retreat", ("needed_money", "set_before", "nerves"), ("needed_money", "set_before")
)
AFTER_RUN_UP = QuestionKind(
    "run_up", "run-up", ("strategy", "missing_out", "unnoticed"), ("strategy",)
)
AFTER_LOSS = QuestionKind(
    "after_loss", "after-loss", ("set_before", "win_back", "unnoticed"), ("set_before",)
)
PACE = QuestionKind("pace", "pace", ("strategy", "urge", "unnoticed"), ("strategy",))
QUICK_RETURN = QuestionKind(
    "quick_return", "quick-return", ("set_before", "win_back", "unnoticed"), ("set_before",)
)
LONG_SHOT = QuestionKind(
    "long_shot", "long-shot", ("budgeted", "hedge", "quick_win"), ("budgeted", "hedge")
)
ROLLED_LOSER = QuestionKind(
    "rolled_loser", "roll", ("set_before", "avoid_loss", "undecided"), ("set_before",)
)
LARGE_LOSS = QuestionKind(
    "large_loss", "large-loss", ("accepted", "gap", "hoped", "no_limit"), ("accepted",), ("gap",)
)
LARGE_ORDER = QuestionKind(
    "large_order", "large-order", ("deliberate", "felt_sure", "win_back"), ("deliberate",)
)
ADDED_CONTRACTS = QuestionKind(
    "added_contracts", "added-contracts", ("planned_tranche", "price_only"), ("planned_tranche",)
)

KINDS = {
    kind.name: kind
    for kind in (
        ADD_TO_LOSER,
        EXIT,
        HELD_LOSER,
        LARGE_POSITION,
        ONE_BET,
        SELLING_WINNERS,
        RETREAT,
        AFTER_RUN_UP,
        AFTER_LOSS,
        PACE,
        QUICK_RETURN,
        LONG_SHOT,
        ROLLED_LOSER,
        LARGE_LOSS,
        LARGE_ORDER,
        ADDED_CONTRACTS,
    )
}


def standing_replies(diagnosis: Diagnosis, replies: Sequence[Reply]) -> dict[str, Reply]:
    """By question id, the last of `replies` (oldest first) about something that has not changed."""
    latest = {reply.question.id: reply for reply in replies if reply.answer.choice != SKIP}
    return {
        question.id: reply
        for question in diagnosis.questions
        if (reply := latest.get(question.id)) and not _has_changed(reply.question, question)
    }


def lasting_replies(diagnosis: Diagnosis, replies: Sequence[Reply]) -> list[Reply]:
    """Those that do not stand, and still bear on the verdict. Each question's last one counts.

    Adds that the user has owned up to stay so, while they are most of the stock's. A size that
    was deliberate stays so once it is no longer asked about, until a buy passes the cap.
    """
    asked = {question.id: question for question in diagnosis.questions}
    given: dict[str, dict[date | None, Reply]] = defaultdict(dict)
    for reply in replies:
        if reply.answer.choice != SKIP:
            given[reply.question.id].pop(reply.question.day, None)
            given[reply.question.id][reply.question.day] = reply
    lasting: list[Reply] = []
    for name, by_day in given.items():
        *_, last = by_day.values()
        if now := asked.get(name):
            earlier = [reply for day, reply in by_day.items() if day != now.day]
            lasting += _if_mostly_admitted(earlier, now) if now.kind == ADD_TO_LOSER.name else ()
        elif last.question.kind == LARGE_POSITION.name and explains(last):
            lasting += [last] if last.question.symbol in diagnosis.not_bought_since else []
    return lasting


def _if_mostly_admitted(earlier: Sequence[Reply], now: Question) -> Sequence[Reply]:
    """Up to the last admission. Each answer is about the adds since the one before it."""
    extents = [0.0, *(reply.question.extent for reply in earlier)]
    admissions = [at for at, reply in enumerate(earlier) if admits_no_plan(reply)]
    admitted = sum(extents[at + 1] - extents[at] for at in admissions)
    return earlier[: admissions[-1] + 1] if 2 * admitted > now.extent else ()


def still_open(diagnosis: Diagnosis, replies: Sequence[Reply]) -> tuple[Question, ...]:
    """The questions that no earlier reply answers, most money first.

    A skipped one comes back, unless it was about a sale: that reason only fades with time.
    """
    answered = standing_replies(diagnosis, replies)
    sales = {(r.question.id, r.question.day) for r in replies if r.question.kind == EXIT.name}
    moot = moot_findings(diagnosis, answered.values())
    return tuple(
        question
        for question in diagnosis.questions
        if question.id not in answered
        and (question.id, question.day) not in sales
        and question.finding not in moot
    )


def moot_findings(diagnosis: Diagnosis, standing: Iterable[Reply]) -> tuple[str, ...]:
    """If most of the money is elsewhere, no weight in this file says anything."""
    is_a_part = diagnosis.is_a_part or any(r.answer.choice == HELD_ELSEWHERE for r in standing)
    return ("sizing", "diversification") if is_a_part else ()


def explains(reply: Reply) -> bool:
    return reply.answer.choice in KINDS[reply.question.kind].explaining


def admits_no_plan(reply: Reply) -> bool:
    kind = KINDS[reply.question.kind]
    return reply.answer.choice not in (*kind.explaining, *kind.neutral)


def claims_a_strategy(reply: Reply) -> bool:
    """It explains a way of trading, and not one position, so later trades can test it."""
    is_general = reply.question.kind in KINDS and reply.question.symbol is None
    return is_general and explains(reply) and reply.answer.choice != HELD_ELSEWHERE


def _has_changed(then: Question, now: Question) -> bool:
    decided_again = now.day is not None and (then.day is None or now.day > then.day)
    return decided_again or 0 < _MUCH_MORE * then.extent < now.extent
