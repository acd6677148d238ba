"""Orders in options and futures one by one, as a policy is asked about them."""

from datetime import date
from itertools import takewhile
from math import isnan, nan
from operator import attrgetter

from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import Book, Step
from fomo_kernel.model.contracts import Contract
from fomo_kernel.model.performance import Evidence
from fomo_kernel.model.rule import Order
from fomo_kernel.rules.ticket_tape import END_OF_DAY, ticket_tape_of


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
    # Of an order that is only considered: whether it adds to a losing contract or replaces one,
    # and None if it would replace one at a price that is not known.
    follows_loss: bool | None = False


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
    closed = _closed_that_day(book, order, contract) if holding is None else []
    if holding:
        cost = float(holding.cost / holding.shares / contract.multiplier)
        follows_loss: bool | None = grows and order.shares * (order.price - cost) < 0
    elif closed:
        follows_loss = sum(step.realized for step in closed) < 0
    else:
        held = book.contracts.holdings.values()
        may_roll = any(_replaces(order, contract, h.symbol, float(h.shares), book) for h in held)
        follows_loss = None if may_roll else False
    return Ticket(
        number=-1,
        day=order.day,
        time=None,
        symbol=contract.underlying,
        position=next(positions, len(book.campaigns)),
        legs=(),
        size=abs(order.shares),
        grows=grows,
        opens=holding is None,
        paid=paid,
        tied_up=paid,
        days_left=(contract.expiry - order.day).days if contract.expiry else nan,
        rolls=bool(closed),
        realized=realized,
        follows_loss=follows_loss,
    )


def _closed_that_day(book: Book, order: Order, contract: Contract) -> list[Step]:
    """The closes that the order would make a roll of."""
    of_the_day = takewhile(lambda step: step.day == order.day, reversed(book.contracts.steps))
    return [
        step
        for step in of_the_day
        if step.is_decision and not step.grows
        if _replaces(order, contract, step.symbol, step.held_before, book)
    ]


def _replaces(order: Order, contract: Contract, symbol: str, held: float, book: Book) -> bool:
    old = book.contracts.terms[symbol]
    is_alike = (old.underlying, old.right) == (contract.underlying, contract.right)
    return is_alike and bool(contract.right) and symbol != order.symbol and held * order.shares > 0


def evidence_of(number: int, refused: float, portfolio: Portfolio) -> Evidence:
    """A ticket's largest leg, and what not trading the refused share would have gained."""
    effect = -refused * ticket_tape_of(portfolio).gains.item(number)
    lead = tickets_of(portfolio)[number].legs[0]
    return portfolio.evidence(lead, None if isnan(effect) else effect)
