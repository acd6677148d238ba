"""A portfolio as the findings read it. What several of them need is worked out once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import floor, log10

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.columns import added_up
from fomo_kernel.analytics.contract_tape import contract_tape_of
from fomo_kernel.analytics.outcomes import Outcomes, outcomes_of
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import Tape, in_place, tape_of
from fomo_kernel.diagnoses.contract_positions import (
    ContractPositions,
    Stance,
    contract_positions,
    usually_at_work,
)
from fomo_kernel.diagnoses.mornings import Mornings, morning_holdings, rebalancing_steps
from fomo_kernel.diagnoses.timeline import Timeline, timeline_of
from fomo_kernel.model.book import Cycle, Step
from fomo_kernel.model.finding import LEAST_COST
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.money import Money
from fomo_kernel.model.rule import Replay, Rule
from fomo_kernel.rules.replay import replay
from fomo_kernel.rules.ticket_tape import TicketTape, ticket_tape_of

_LIKE_THE_OPENING, _NEAR_THE_OPENING = 1.25, 0.1
_FEWEST_SAVED = 3  # a dividend or two may come to a round sum
MATERIAL = 0.02  # of the book
_PART_OF_LOSSES = 0.05
_ROUND_FIGURES = (1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10)


def round_figure(amount: float) -> float:
    """The next one up that a person would choose for a limit."""
    if amount <= _ROUND_FIGURES[-1]:
        return float(_ROUND_FIGURES[-1])
    unit = 10 ** floor(log10(amount))
    return float(
        next(figure * unit for figure in _ROUND_FIGURES if figure * unit >= round(amount, 2))
    )


class Conduct(Struct, frozen=True, dict=True):
    """Money is in the currency of totals, and is zero where no exchange rate is known."""

    portfolio: Portfolio
    horizons: Mapping[str, int] = {}
    replays: dict[str, Replay] = {}

    def replay(self, rule: Rule) -> Replay:
        if rule.id not in self.replays:
            self.replays[rule.id] = replay(rule, self.portfolio)
        return self.replays[rule.id]

    def withhold_cost(self, rule: Rule) -> None:
        """Keep what its replay would have changed, but not a cost that is known to mislead."""
        full = self.replay(rule)
        self.replays[rule.id] = Replay(rule, None, full.decisions, full.amount, {}, ())

    def money(self, amount: float) -> Money:
        return Money.of(amount, self.portfolio.market.currency)

    def share(self, amount: float) -> float:
        """Of the book."""
        return amount / self.size if self.size else 0.0

    def amount(self, steps: Iterable[Step]) -> float:
        terms = self.portfolio.book.contracts.terms
        of_shares, of_contracts = self._amounts
        return sum([(of_contracts if s.symbol in terms else of_shares)[s.number] for s in steps])

    @cached_property
    def _amounts(self) -> list[Sequence[float]]:
        """By step number: of those in shares, and of those in contracts."""
        tapes = self.tape, contract_tape_of(self.portfolio)
        return [in_place(np.nan_to_num(tape.amounts)) for tape in tapes]

    def steps(self, chosen: Flags) -> list[Step]:
        return self.tape.steps_of(np.flatnonzero(chosen))

    def cycles(self, chosen: Flags) -> list[Cycle]:
        return [self.portfolio.book.cycles[number] for number in np.flatnonzero(chosen).tolist()]

    @property
    def tape(self) -> Tape:
        return tape_of(self.portfolio)

    @property
    def tickets(self) -> TicketTape:
        return ticket_tape_of(self.portfolio)

    @cached_property
    def outcomes(self) -> Outcomes:
        return outcomes_of(self.portfolio)

    @cached_property
    def rates(self) -> Floats:
        """Of each step."""
        return np.nan_to_num(self.tape.rates)

    @cached_property
    def holdings(self) -> Mornings:
        return morning_holdings(self.portfolio)

    @cached_property
    def judged(self) -> set[str]:
        """Not broad funds, and not stocks whose average cost may be wrong."""
        book, market = self.portfolio.book, self.portfolio.market
        symbols = {symbol for symbol in book.currencies if not market.instrument(symbol).exempt}
        mistyped = {book.steps[number].symbol for number in market.stray_steps}
        return symbols - book.of_unsure_cost - mistyped - market.spin_offs.keys()

    @cached_property
    def decided(self) -> Flags:
        """Every trade made by choice: no reinvestment, transfer, plan's buy or move into cash."""
        return self.tape.decided & ~(self.tape.planned | self.tape.in_cash)

    @cached_property
    def delivered(self) -> Flags:
        """The cycles that an option put shares into or took them from.

        When they were sold, and how long they were held, is a matter of those options.
        """
        return np.bincount(self.tape.cycles, self.tape.delivered) > 0

    @cached_property
    def picked(self) -> Flags:
        """The decisions that express a view on a stock."""
        tape = self.tape
        picked: Flags = self.decided & tape.of_symbols(self.judged.__contains__)
        picked &= tape.grows | ~self.delivered[tape.cycles]
        if picked.any():
            picked[rebalancing_steps(self.holdings)] = False
        return picked

    @cached_property
    def gains(self) -> Floats:
        """Each step's `gain_before`."""
        tape = self.tape
        known = tape.costs_before > 0
        change = np.divide(tape.prices, tape.costs_before, out=np.ones(len(known)), where=known) - 1
        return np.asarray(change * np.sign(tape.held_after - tape.shares))

    @cached_property
    def weeks(self) -> Ints:
        """Of each step. They begin on Monday, as ordinals do."""
        return (self.tape.days - 1) // 7

    @cached_property
    def sales(self) -> Flags:
        """Among the picks. Covering a short is one too."""
        return self.picked & ~self.tape.grows

    @cached_property
    def adds(self) -> Flags:
        """Among the picks."""
        tape = self.tape
        return self.picked & tape.entries & (tape.costs_before > 0) & ~tape.no_adds

    @cached_property
    def instalments(self) -> Flags:
        """Adds that only finish an entry: in its first week, of its size, and near its price."""
        tape = self.tape
        sizes = np.abs(tape.shares) * tape.prices
        is_alike = sizes <= _LIKE_THE_OPENING * sizes[tape.starts]
        return self.adds & (tape.ages < 7) & is_alike & (self.gains > -_NEAR_THE_OPENING)

    @cached_property
    def savings(self) -> Flags:
        """The cycles that a regular plan mostly built. Dividends keep a schedule too."""
        tape = self.tape
        planned, buys = (np.bincount(tape.cycles, flags) for flags in (tape.planned, tape.entries))
        saved = np.bincount(tape.cycles, tape.planned & ~tape.crumbs)
        return (saved >= planned.clip(1, _FEWEST_SAVED)) & (2 * planned >= buys)

    @cached_property
    def bets(self) -> Flags:
        """The cycles that picks are made among."""
        judged = self.tape.of_symbols(self.judged.__contains__)[self.tape.firsts]
        return judged & ~self.savings & ~self.delivered

    @cached_property
    def contracts(self) -> ContractPositions:
        return contract_positions(self.portfolio)

    @cached_property
    def settled_contracts(self) -> ContractPositions:
        return self.contracts.settled()

    @cached_property
    def lost_in_open_contracts(self) -> float:
        """On legs that are gone, and on assigned shares. No position's result has it yet."""
        held = self.contracts.among(self.contracts.closed == 0)
        campaigns = self.portfolio.book.campaigns
        so_far = [
            sum(
                leg.realized * rate if leg.contract else self.result(leg)
                for leg in campaigns[place].cycles
            )
            for place, rate in zip(held.campaigns.tolist(), held.rates.tolist(), strict=True)
        ]
        return -added_up(np.nan_to_num(np.array(so_far)).clip(max=0))

    @cached_property
    def material_in_contracts(self) -> float:
        """The cash behind contracts is seldom known, so a loss must also count among the others."""
        lost = -float(self.settled_contracts.results.clip(max=0).sum())
        return max(MATERIAL * self.size, _PART_OF_LOSSES * lost, LEAST_COST)

    @cached_property
    def timeline(self) -> Timeline:
        """Of the picks and the contracts. A broad fund traded within a day is a pick too."""
        tape, outcomes = self.tape, self.outcomes
        within_a_day = (outcomes.closed & (outcomes.days_held == 0))[tape.cycles]
        within_a_day &= ~tape.of_symbols(self.portfolio.book.unseen.__contains__)
        in_funds = self.decided & tape.exempt & ~tape.mistyped & within_a_day
        return timeline_of(tape, self.picked | in_funds, self.gains, self.contracts)

    @cached_property
    def choices(self) -> int:
        """How many decisions there are, in shares and in contracts."""
        in_contracts = self.timeline.chosen & (self.timeline.stances != Stance.SHARES)
        return int(self.decided.sum() + in_contracts.sum())

    @property
    def mostly_contracts(self) -> bool:
        return bool(2 * self.decided.sum() < self.choices)

    def gain_now(self, cycle: Cycle) -> float:
        return self.outcomes.gains.item(cycle.number)

    def result(self, cycle: Cycle) -> float:
        return self.outcomes.results.item(cycle.number)

    def days_held(self, cycle: Cycle) -> int:
        return self.outcomes.days_held.item(cycle.number)

    def still_held(self, buys: Iterable[Step]) -> float:
        """Today's value of what is left of these buys, the oldest shares being sold first."""
        terms, values = self.portfolio.book.contracts.terms, in_place(self.values_left)
        return sum([values[step.number] for step in buys if step.symbol not in terms], 0.0)

    @cached_property
    def values_left(self) -> Floats:
        """As `still_held`, of each step."""
        values, prices = np.zeros(len(self.tape.steps)), self.outcomes.final_prices
        for cycle in self.cycles(~self.outcomes.closed):
            left = abs(cycle.steps[-1].held_after)
            price = prices.item(cycle.number) * self.portfolio.rate_now(cycle.symbol)
            for step in reversed(cycle.steps):
                if step.grows:
                    shares = min(left, abs(step.shares))
                    values[step.number], left = shares * price, left - shares
        return values

    @cached_property
    def size(self) -> float:
        """What amounts are measured against: the book today, or the money usually at work if more.

        Without the second, someone who has just sold nearly everything would find every old
        trade material. Contracts count by their premium or margin, and not by what they are on.
        """
        portfolio, at_work = self.portfolio, self.money_at_work
        held = sum(abs(position.value or 0.0) for position in portfolio.positions)
        usual = float(np.median(at_work)) if len(at_work) else 0.0
        in_contracts = usually_at_work(self.contracts)
        return max(held + max(portfolio.cash or 0.0, in_contracts), usual + in_contracts)

    @cached_property
    def money_at_work(self) -> Floats:
        """The most on each day with a trade, at cost. With no times, sales are taken to be last."""
        tape = self.tape
        cost = np.where(tape.grows, tape.prices, -tape.costs_before)
        rates = np.array([self.portfolio.rate_now(symbol) for symbol in tape.symbols])
        moved = np.abs(tape.shares) * cost * rates[tape.symbol_numbers]
        is_late = np.isnan(tape.times) & ~tape.grows
        moved = moved[np.lexsort((is_late, tape.rows))]
        around = np.cumsum(moved) + np.maximum(-moved, 0)
        return np.maximum.reduceat(around, np.unique(tape.rows, return_index=True)[1])
