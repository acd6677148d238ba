"""What a kind of rule has to say. Replay, check and vet all ask it through `walk`."""

from datetime import date

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.ticket_tape import TicketTape
from fomo_kernel.rules.tickets import Ticket

SAME_PRICE = 1e-9  # a relative gap below this is floating-point residue


class Stake(Struct, gc=False):
    """One position as the walk has it: the real one in a check, the ruled one in a replay."""

    side: float  # 1 for a long, -1 for a short
    held: float = 0.0  # never negative
    cost: float = 0.0  # the average price paid
    opened: int = 0  # `date.toordinal()`

    def loses_at(self, price: float) -> bool:
        return self.held > 0 and self.side * (price - self.cost) < -SAME_PRICE * self.cost


class Policy:
    """A kind overrides what it needs. An instance serves one walk, so it may keep count."""

    sees_contracts = False  # if so, it is also given the orders in options and futures
    accuses = False  # in a check, which has to be sure of what a replay may take as listed

    def __init__(self, value: float, portfolio: Portfolio, planned: Flags) -> None:
        self.value, self.portfolio, self.tape = value, portfolio, tape_of(portfolio)
        self.planned = planned  # the buys that count as a regular plan's
        self.set_up()

    def set_up(self) -> None:
        """Work out beforehand whatever keeps `allowed` cheap."""

    def watched(self) -> Flags:
        """The steps that `allowed` is asked about: by default, entries outside a regular plan."""
        return self.tape.entries & ~self.planned

    def recorded(self) -> Flags:
        """The steps that `record` is told of."""
        return np.zeros(len(self.tape.steps), dtype=bool)

    def may_bind(self) -> Flags:
        """Only a shortcut: a replay takes each position as it was, up to its first flagged step."""
        return np.ones(len(self.tape.steps), dtype=bool)

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        """How many of the order's shares the rule lets through; None if it cannot tell."""
        return shares

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        """Told how many shares went through, before the stake changes."""

    def may_bind_tickets(self, tickets: TicketTape) -> Flags:
        """As `may_bind`, for contracts."""
        return np.ones(len(tickets), dtype=bool)

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        """As `allowed`, for contracts: the share of an opening or an add that goes through."""
        return 1.0

    def tolerates(self, ticket: Ticket) -> bool | None:
        """Whether a close came in time. Without prices, no earlier one can be put in its place."""
        return True

    def note(self, ticket: Ticket, share: float) -> None:
        """As `record`, for contracts."""

    def release_day(self, stake: Stake) -> int:
        """The first day on which a sale that was not allowed goes ahead."""
        return stake.opened

    def had_chance(self, since: date) -> bool:
        """Whether the rule could have been broken after that day. Asked after the walk."""
        time_passed = since < self.portfolio.book.as_of
        traded = (self.watched() & self.tape.after(since)).any()
        return bool(traded or (time_passed and self.over_cap(-1)))

    def blames_by_rows(self, day: date) -> bool:
        """Whether another order of that day's rows would put its breach on another trade."""
        return False

    def over_cap(self, row: int) -> set[tuple[str, ...]]:
        """The groups of symbols that stood past the rule's cap on that row."""
        return set()
