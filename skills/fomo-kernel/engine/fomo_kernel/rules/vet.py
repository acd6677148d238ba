"""Whether a trade not yet made would keep a rule: the check, on a book that has the trade."""

import math
from datetime import timedelta
from typing import Literal

from msgspec.structs import replace

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Book, Cycle, Mark, Origin, Step
from fomo_kernel.model.rule import CUSTOM, Order, Rule
from fomo_kernel.rules.catalogue import OF_PACE
from fomo_kernel.rules.check import is_proven, judge
from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.kinds import policy_for
from fomo_kernel.rules.policy import Policy
from fomo_kernel.rules.tickets import Ticket, considered
from fomo_kernel.rules.walk import Walk

Vetting = Literal["keeps", "breaks", "unknown"]
_ALL = 1 + 1e-6
_OF_BOUGHT = ("max_premium", "min_days_to_expiry")


def vet(rule: Rule, portfolio: Portfolio, order: Order) -> Vetting:
    if rule.kind == CUSTOM:
        return "unknown"
    if order.contract:
        verdict = _vet_contracts(rule, portfolio, considered(portfolio, order, order.contract))
    else:
        verdict = _vet_shares(rule, portfolio, order)
    if verdict == "breaks" and order.hedges and rule.kind in _OF_BOUGHT:
        return "unknown"  # if it goes in with the sold leg, a review judges the two as one order
    return "unknown" if verdict == "keeps" and _reverses(portfolio.book, order) else verdict


def _reverses(book: Book, order: Order) -> bool:
    """Such an order is judged as the close that it begins with, but it opens a position too."""
    holding = (book.contracts if order.contract else book).holdings.get(order.symbol)
    return holding is not None and order.shares / float(holding.shares) < -_ALL


def _vet_shares(rule: Rule, portfolio: Portfolio, order: Order) -> Vetting:
    supposed, steps = _with_order(portfolio, order)
    policy, walked = judge(rule, supposed, order.day - timedelta(days=1))
    against = [number for step in steps for number in _blaming(walked, step, supposed.book)]
    if any(is_proven(walked, number, supposed) for number in against):
        return "breaks"
    due = {supposed.book.steps[number].cycle for number in walked.exits}
    if any(step.held_after and step.cycle in due for step in steps):
        return "unknown"  # the rest has to go too
    adds_blind = (
        isinstance(policy, ExitPolicy)
        and not supposed.is_priced(order.symbol)
        and any(step.grows and not step.opens for step in steps)
    )
    return "unknown" if adds_blind or any(step in walked.unjudged for step in steps) else "keeps"


def is_only_about_shares(rule: Rule, portfolio: Portfolio) -> bool:
    return rule.kind != CUSTOM and not policy_for(rule, portfolio).sees_contracts


def _vet_contracts(rule: Rule, portfolio: Portfolio, ticket: Ticket) -> Vetting:
    policy, _ = judge(rule, portfolio, ticket.day)
    if not policy.sees_contracts:
        return "unknown"
    is_new = ticket.opens and not ticket.rolls
    admitted = policy.admits(ticket, is_new) if ticket.grows else _in_time(policy, ticket)
    if rule.kind in OF_PACE and ticket.rolls_loser is None and admitted != 1:
        return "unknown"  # it may be half of a roll, which such a rule lets through
    return "unknown" if admitted is None else "breaks" if admitted < 1 else "keeps"


def _in_time(policy: Policy, ticket: Ticket) -> bool | None:
    """One leg's loss says little of a position with several."""
    tolerated = policy.tolerates(ticket)
    campaigns = policy.portfolio.book.campaigns[ticket.position : ticket.position + 1]
    legs = sum(not cycle.closed for campaign in campaigns for cycle in campaign.cycles)
    return tolerated if tolerated or legs < 2 else None


def _blaming(walked: Walk, step: Step, book: Book) -> list[int]:
    """The rule cuts this very order, or the order adds to a position whose exit is due."""
    if walked.exits:
        return [n for n in walked.exits if step.grows and book.steps[n].cycle == step.cycle]
    return [step.number] if walked.refused[step.number] else []


def _with_order(portfolio: Portfolio, order: Order) -> tuple[Portfolio, list[Step]]:
    """The new portfolio, and the order's step in it: none for shares of unknown cost."""
    book, market = portfolio.book, portfolio.market
    currency = portfolio.currency_of(order.symbol)
    cycle = book.open_cycle(order.symbol)
    holding = book.holdings.get(order.symbol)
    if not order.shares or (cycle is None and holding and order.shares * float(holding.shares) < 0):
        return portfolio, []
    if cycle is None:
        cycle = Cycle(len(book.cycles), order.symbol, currency, order.shares < 0, (), None, 0, 0)
    step = _step(book, cycle, order)
    cash, rate = portfolio.cash, portfolio.grid.rate.get(currency)
    if cash is not None and rate is not None:
        paid = min(abs(order.shares), abs(step.shares)) * order.price * rate.item(-1)
        cash = max(0.0, cash - paid if step.grows else cash + paid)
    return Portfolio(_booked(book, cycle, step), market, cash, portfolio.recalled), [step]


def _step(book: Book, cycle: Cycle, order: Order) -> Step:
    """With no times, a second order on the same day and side is part of the same decision."""
    number, held, cost = len(book.steps), 0.0, cycle.average_cost
    shares, amount = order.shares, order.shares * order.price
    if cycle.steps:
        last = cycle.steps[-1]
        held = last.held_after
        is_same_day = last.day == order.day and last.time is None
        if is_same_day and last.is_decision and last.shares * shares > 0:
            number, held, cost = last.number, last.held_before, last.cost_before
            shares, amount = shares + last.shares, amount + last.shares * last.price
    price = amount / shares
    if held * (held + shares) < 0 or math.isclose(shares, -held):
        shares = -held
    return Step(
        number=number,
        day=order.day,
        symbol=order.symbol,
        cycle=cycle.number,
        origin=Origin.DECISION,
        shares=shares,
        price=price,
        fee=0.0,
        held_before=held,
        held_after=held + shares,
        cost_before=cost,
        realized=0.0,
    )


def _booked(book: Book, cycle: Cycle, step: Step) -> Book:
    cost = step.cost_before
    if step.grows:
        cost = (step.held_before * cost + step.shares * step.price) / step.held_after
    cycle = replace(
        cycle,
        steps=(*(earlier for earlier in cycle.steps if earlier.number != step.number), step),
        closed=None if step.held_after else step.day,
        average_cost=cost,
    )
    return replace(
        book,
        as_of=max(book.as_of, step.day),
        steps=(*book.steps[: step.number], step, *book.steps[step.number + 1 :]),
        cycles=(*book.cycles[: cycle.number], cycle, *book.cycles[cycle.number + 1 :]),
        currencies=book.currencies | {step.symbol: cycle.currency},
        marks=book.marks | {step.symbol: Mark(step.day, step.price)},
    )
