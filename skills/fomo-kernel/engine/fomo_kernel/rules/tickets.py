"""Orders in options and futures one by one, as a policy is asked about them."""

from datetime import date
from itertools import takewhile
from math import isnan, nan
from operator import attrgetter

from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import Book, Cycle, Step
from fomo_kernel.model.contracts import Contract
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Order
from fomo_kernel.rules.ticket_tape import END_OF_DAY, FUTURE_DIP, OPTION_DIP, ticket_tape_of


class Ticket(Struct, frozen=True, gc=False):
    """A row of the `TicketTape`, or an order that is only considered."""

    number: int
    legs: tuple[Step, ...]  # most money first; none if only considered
    day: date
    time: int | None
    symbol: str  # the underlying
    position: int
    size: float
    grows: bool
    opens: bool
    paid: float
    tied_up: float
    days_left: float
    rolls: bool = False
    is_decision: bool = True
    realized: float = 0.0
    # Of an order that is only considered: whether it is a roll of a losing contract, and whether it
    # adds to one. None if that depends on what else goes into the order.
    rolls_loser: bool | None = False
    adds_to_loser: bool | None = False


@worked_out_once
def tickets_of(portfolio: Portfolio) -> list[Ticket]:
    """An array's `data` hands out plain numbers one by one, with no list in between."""
    tape, steps = ticket_tape_of(portfolio), portfolio.book.contracts.steps
    in_turn = tuple([steps[number] for number in tape.in_turn.data])
    spans = zip(tape.starts.data, tape.leg_counts.data, strict=True)
    legs = (in_turn[start : start + count] for start, count in spans)
    firsts = [steps[number] for number in tape.first_legs.data]
    days, times = map(attrgetter("day"), firsts), map(attrgetter("time"), firsts)
    arrays = (
        tape.positions,
        tape.sizes,
        tape.grows,
        tape.opens,
        tape.paid,
        tape.tied_up,
        tape.days_left,
        tape.rolls,
        tape.decided,
        tape.realized,
    )
    figures = (array.data for array in arrays)
    return list(map(Ticket, range(len(tape)), legs, days, times, tape.underlyings, *figures))


def moment(order: Step | Ticket) -> tuple[date, int]:
    return order.day, END_OF_DAY if order.time is None else order.time


def considered(portfolio: Portfolio, order: Order, contract: Contract) -> Ticket:
    """An order not yet made. It joins the open position that holds its contract, if one does."""
    book = portfolio.book
    holding = book.contracts.holdings.get(order.symbol)
    positions = (
        position
        for position, campaign in enumerate(book.campaigns)
        if any(cycle.symbol == order.symbol and not cycle.closed for cycle in campaign.cycles)
    )
    currency = book.contracts.currencies.get(order.symbol, portfolio.market.currency)
    premium = order.shares * order.price * float(contract.multiplier) if contract.right else 0.0
    rate = portfolio.grid.rate_on(currency, order.day)
    paid = premium * rate
    grows, realized = holding is None or order.shares * float(holding.shares) > 0, 0.0
    if holding and not grows:
        part = min(1.0, -order.shares / float(holding.shares))
        worth = float(holding.shares) * order.price * float(contract.multiplier)
        realized = part * (worth - float(holding.cost)) * rate
    closes, held = _replaceable(book, order, contract) if grows else ([], False)
    rolls, may_roll = len(closes) == 1, bool(closes) or held
    position = next(positions, len(book.campaigns))
    legs = [
        cycle
        for campaign in book.campaigns[position : position + 1]
        for cycle in campaign.cycles
        if cycle.contract and not cycle.closed
    ]
    return Ticket(
        number=-1,
        day=order.day,
        time=None,
        symbol=contract.underlying,
        position=position,
        legs=(),
        size=abs(order.shares),
        grows=grows,
        opens=holding is None,
        paid=paid,
        tied_up=paid,
        days_left=(contract.expiry - order.day).days if contract.expiry else nan,
        rolls=rolls,
        realized=realized,
        rolls_loser=closes[0].realized < 0 if rolls else None if may_roll else False,
        adds_to_loser=grows and not rolls and _adds_to_loser(order, contract, legs, may_roll),
    )


def _replaceable(book: Book, order: Order, new: Contract) -> tuple[list[Step], bool]:
    """The day's closes that a review would pair with the order, and whether one is yet to make.

    A close with a time or an id was an order of its own.
    """

    def is_continued(cycle: Cycle) -> bool:
        fits = cycle.contract is not None and cycle.contract.rolls_into(new)
        is_other = cycle.symbol != order.symbol and cycle.opened < order.day
        return fits and is_other and cycle.short == (order.shares < 0)

    cycles = book.contracts.cycles
    closes = [
        step
        for step in takewhile(lambda s: s.day == order.day, reversed(book.contracts.steps))
        if step.is_decision and not step.grows and is_continued(cycles[step.cycle])
        if step.time is None and not getattr(step.events[0], "order", "")
    ]
    return closes, any(is_continued(cycle) for cycle in cycles if not cycle.closed)


def _adds_to_loser(order: Order, terms: Contract, legs: list[Cycle], may_roll: bool) -> bool | None:
    """`legs` are the open ones of its position. One leg's price says little of several."""
    if len(legs) != 1:
        return None if legs else False
    (own,) = legs
    move = order.price * float(terms.multiplier) - own.average_cost
    dip = OPTION_DIP if terms.right else FUTURE_DIP
    is_worse = (move if own.short else -move) > dip * own.average_cost
    return None if is_worse and may_roll else is_worse


def evidence_of(number: int, refused: float, portfolio: Portfolio) -> Evidence:
    """A ticket's largest leg, and what not trading the refused share would have gained."""
    effect = -refused * ticket_tape_of(portfolio).gains.item(number)
    lead = tickets_of(portfolio)[number].legs[0]
    return portfolio.evidence(lead, None if isnan(effect) else effect)
