"""The record of rules over time, for `history`."""

from datetime import date

from msgspec import Struct

from fomo_kernel.model.message import Message
from fomo_kernel.model.performance import Returns
from fomo_kernel.model.rule import Rule, RuleVerdict


class PastReview(Struct, frozen=True):
    session_id: str
    as_of: date
    focus: str | None
    checked: Rule | None  # the rule that stood when it began
    verdict: RuleVerdict | None
    breaches: int
    chosen: Rule | None
    only_late: bool = False  # its breaches all belong to earlier reviews, which now show them too


class RuleProgress(Struct, frozen=True):
    """How often the behaviour that a rule forbids occurred before and after the commitment."""

    rule: Rule
    since: date
    until: date
    times_before: int
    weeks_before: float
    times_after: int
    weeks_after: float
    spans_before: tuple[int, ...] = ()  # the times in each four weeks, oldest first
    spans_after: tuple[int, ...] = ()
    may_be_more: bool = False  # some review since could not tell whether it was kept
    may_have_been_more: bool = False  # before it, fills show exits that no closes could prove


class LastPrice(Struct, frozen=True):
    """What a review valued a holding at, where later prices may show another for that day."""

    closed: date  # its last close
    price: float | None  # that close, or a later price in the statements; None if in doubt


class Valuation(Struct, frozen=True, omit_defaults=True):
    """What a review's total rested on, so that the next week begins where that one ended."""

    prices: dict[str, LastPrice] = {}
    rates: dict[str, float] = {}  # into that review's currency


class Stretch(Struct, frozen=True):
    """The change in total profit and loss after a day, in the currency of totals."""

    since: date
    gain: float
    by_day: tuple[tuple[date, float], ...]
    mover: tuple[str, float] | None  # the symbol with the largest part, if there are several
    compared: float  # the part of `gain` on holdings that have an index
    in_index: float | None  # what their money would have made there
    index_return: float | None  # if it is one index, and little money came or went
    left_out: tuple[str, ...]  # held or closed, with no price or rate to count them by
    open_contracts: int
    only_realized: bool  # nothing had prices
    revalued: float = 0.0  # of `gain`: what exchange rates did to earlier paper gains
    by_delivery: float = 0.0  # of `gain`, and not in `compared`: strikes against that day's close
    on_money_put_in: float = 0.0  # beside `gain`: what they did to the cost of what was held
    priced_after: date | None = None  # if the total of `since` had no later price than this day's
    priced_until: date | None = None  # if a later close may be missing


class Milestone(Struct, frozen=True):
    """What has changed since a rule was chosen, for when it has been kept for a while."""

    rule: RuleProgress | None  # None if trades cannot show the behaviour
    result: Stretch | None


class Progress(Struct, frozen=True):
    reviews: tuple[PastReview, ...]  # oldest first
    rules: tuple[RuleProgress, ...]
    exit_reasons: tuple[Message, ...]  # which of the user's reasons for selling have paid
    add_reasons: tuple[Message, ...] = ()
    currency: str = ""
    names: dict[str, str] = {}
    chart_days: tuple[date, ...] = ()
    returns: Returns | None = None
    recent: Stretch | None = None  # the months on the calendar
    runs_on_to: date | None = None  # the charts' last day, if well after the last review
    invented: bool = False
