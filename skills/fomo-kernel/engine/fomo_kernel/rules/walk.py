"""One pass over the steps with a policy. It is the only caller of a policy's decisions."""

from collections.abc import Iterator
from datetime import date

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.tape import Tape
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.rules.contract_walk import ContractWalk
from fomo_kernel.rules.exits import ExitPolicy, Quote, next_open
from fomo_kernel.rules.policy import Policy, Stake
from fomo_kernel.rules.tickets import Cut


class Objection(Struct, gc=False):
    """An order that the rule cuts or puts off, or an exit that it forces."""

    step: Step  # the order itself, or the last step before the exit
    shares: float  # what the rule does to the holding: negative takes shares away
    exit: Quote | None = None  # of a forced exit
    resumed: Quote | None = None  # where a sale that was put off is made after all


class Walk(Struct):
    traded: Floats  # for each step, the shares that went through; never negative
    objections: list[Objection] = []
    unjudged: list[Step] = []  # of contracts too
    cuts: list[Cut] = []  # the objections to orders in contracts


def walk(policy: Policy, since: date | None = None) -> Walk:
    """Live the history under the policy; or, given `since`, only judge the real trades after it."""
    tape = policy.tape
    result, traded = Walk(np.abs(tape.shares)), []
    obeys, allowed, record = since is None, policy.allowed, policy.record
    exits = _Exits(policy, since, result) if isinstance(policy, ExitPolicy) else None
    contracts = ContractWalk(policy, since)
    stakes = [Stake(-1.0 if cycle.short else 1.0) for cycle in policy.portfolio.book.cycles]
    watched = policy.watched() & tape.after(since or date.min)
    result.unjudged += (tape.steps[n] for n in np.flatnonzero(watched & tape.mistyped).tolist())
    numbers = _visited(policy) if obeys else np.arange(len(tape.steps))
    route = _route(tape, numbers, watched & ~tape.mistyped)
    for step, wanted, grows, in_proportion, is_watched in route:
        if contracts.waiting:
            contracts.catch_up_with(step)
        stake = stakes[step.cycle]
        held = stake.held
        if in_proportion:
            wanted *= held / (step.held_before * stake.side)
        shares = wanted
        if is_watched and wanted:
            through = allowed(step, wanted, stake)
            if through is None:
                result.unjudged.append(step)
            elif through < wanted:
                refused = stake.side * (wanted - through)
                result.objections.append(
                    Objection(step, -refused) if grows else _put_off(policy, step, refused, stake)
                )
                shares = through if obeys else wanted
        record(step, shares, stake)
        traded.append(shares)
        if not grows:
            # Shares whose sale is put off leave the stake, so that they are not sold twice.
            stake.held = held - wanted if step.held_after else 0.0
        elif shares:
            stake.held = held + shares
            stake.cost = (held * stake.cost + shares * step.price) / stake.held
            if not held:
                stake.opened = step.day.toordinal()
        if exits and stake.held:
            exits.look_after(step, stake)
    result.cuts = contracts.finish()
    result.unjudged += contracts.unjudged
    result.traded[numbers] = traded
    return result


def _visited(policy: Policy) -> Ints:
    cycles = policy.tape.cycles
    return np.flatnonzero(np.bincount(cycles, policy.may_bind())[cycles])


def _route(
    tape: Tape, numbers: Ints, watched: Flags
) -> Iterator[tuple[Step, float, bool, bool, bool]]:
    """Each step with its size, and whether it grows, goes in proportion and is watched."""
    columns = np.abs(tape.shares), tape.grows, tape.in_proportion, watched
    steps = map(tape.steps.__getitem__, numbers.tolist())
    return zip(steps, *(column[numbers].tolist() for column in columns), strict=True)


def _put_off(policy: Policy, step: Step, shares: float, stake: Stake) -> Objection:
    resumed = next_open(policy.portfolio, step.symbol, policy.release_day(stake))
    return Objection(step, shares, resumed=resumed)


class _Exits:
    def __init__(self, policy: ExitPolicy, since: date | None, result: Walk) -> None:
        self.policy, self.obeys, self.objections = policy, since is None, result.objections
        # Start at the last close before the rule was chosen: it may call for an exit at once.
        row = policy.tape.row_after(since or date.min)
        self.not_before: int = policy.portfolio.grid.days.item(row - 1) if row else 0
        self.overdue: set[int] = set()

    def look_after(self, step: Step, stake: Stake) -> None:
        if step.cycle in self.overdue:
            return
        if quote := self.policy.exit_after(step, stake, self.not_before):
            self.objections.append(Objection(step, -stake.side * stake.held, exit=quote))
            if self.obeys:
                stake.held = 0.0
            else:
                self.overdue.add(step.cycle)
