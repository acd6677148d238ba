"""One pass over the steps with a policy. It is the only caller of a policy's decisions."""

from datetime import date

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.tape import Tape, in_place
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.rules.contract_walk import ContractWalk
from fomo_kernel.rules.exits import ExitPolicy, Quote, next_open
from fomo_kernel.rules.policy import Policy, Stake


class Walk(Struct):
    """The arrays have one value a step. A forced exit goes by the last step before it."""

    traded: Floats  # the shares that went through; never negative
    refused: Floats  # the shares that the rule cuts or puts off, or that it forces out
    exits: dict[int, Quote] = {}
    resumptions: dict[int, Quote] = {}  # where a sale that was put off is made after all
    unjudged: list[Step] = []  # of contracts too
    cuts: dict[int, float] = {}  # of contracts: by ticket number, the share that is refused

    @property
    def objections(self) -> Ints:
        return np.flatnonzero(self.refused)


def walk(policy: Policy, since: date | None = None) -> Walk:
    """Live the history under the policy; or, given `since`, only judge the real trades after it."""
    tape, obeys = policy.tape, since is None
    policy.accuses = not obeys
    result = Walk(np.abs(tape.shares), np.zeros(len(tape.steps)))
    traded, refused = in_place(result.traded), in_place(result.refused)
    fresh_starts = in_place(tape.fresh_starts)
    exits = _Exits(policy, since, result) if isinstance(policy, ExitPolicy) else None
    contracts = ContractWalk(policy, since)
    watched = policy.watched() & tape.after(since or date.min)
    result.unjudged += tape.steps_of(np.flatnonzero(watched & tape.mistyped))
    recorded = policy.recorded()
    judged = tape.opens if exits else watched | recorded
    numbers, stakes = _start(tape, policy.may_bind() if obeys else judged)
    flags = tape.grows, tape.in_proportion, watched & ~tape.mistyped, recorded
    route = (in_place(each[numbers]) for each in (tape.cycles, *flags))
    for number, cycle, grows, in_proportion, is_watched, is_recorded in zip(
        in_place(numbers), *route, strict=True
    ):
        stake = stakes[cycle]
        held = stake.held
        if in_proportion and not held:
            traded[number] = 0.0
            continue
        step, wanted = tape.steps[number], traded[number]
        if contracts.waiting:
            contracts.catch_up_with(step)
        if in_proportion:
            wanted *= held / (step.held_before * stake.side)
        shares = wanted
        if is_watched and wanted:
            through = policy.allowed(step, wanted, stake)
            if through is None:
                result.unjudged.append(step)
            elif through < wanted:
                refused[number], shares = wanted - through, through if obeys else wanted
                if not grows and (quote := _resumption(policy, step, stake)):
                    result.resumptions[number] = quote
        if is_recorded and wanted:
            policy.record(step, shares, stake)
        traded[number] = shares
        if not grows:
            # Shares whose sale is put off leave the stake, so that they are not sold twice.
            stake.held = held - wanted if step.held_after else 0.0
        elif shares:
            stake.held = held + shares
            stake.cost = (held * stake.cost + shares * step.price) / stake.held
            if not held or fresh_starts[number]:
                stake.opened = step.day.toordinal()
        if exits and stake.held:
            exits.look_after(step, stake)
    result.cuts = contracts.finish()
    result.unjudged += contracts.unjudged
    return result


def _start(tape: Tape, flagged: Flags) -> tuple[Ints, dict[int, Stake]]:
    """Each cycle's steps from its first flagged one on, and its real stake just before them."""
    so_far = tape.count_so_far(flagged)
    starts = np.flatnonzero(flagged & (so_far == 1))
    held = tape.held_before[starts]
    figures = (
        tape.sides[starts],
        np.abs(held),
        tape.costs_before[starts],
        (tape.days - tape.ages)[starts],
    )
    stakes = zip(in_place(tape.cycles[starts]), map(Stake, *map(in_place, figures)), strict=True)
    return np.flatnonzero(so_far), dict(stakes)


def _resumption(policy: Policy, step: Step, stake: Stake) -> Quote | None:
    return next_open(policy.portfolio, step.symbol, policy.release_day(stake))


class _Exits:
    def __init__(self, policy: ExitPolicy, since: date | None, result: Walk) -> None:
        self.policy, self.obeys, self.result = policy, since is None, result
        # Start at the last close before the rule was chosen: it may call for an exit at once.
        row = policy.tape.row_after(since or date.min)
        self.not_before: int = policy.portfolio.grid.days.item(row - 1) if row else 0
        self.overdue: set[int] = set()

    def look_after(self, step: Step, stake: Stake) -> None:
        if self.policy.tape.fresh_starts.item(step.number):
            self.overdue.discard(step.cycle)
        if step.cycle in self.overdue:
            return
        if quote := self.policy.exit_after(step, stake, self.not_before):
            self.result.refused[step.number] = stake.held
            self.result.exits[step.number] = quote
            if self.obeys:
                stake.held = 0.0
            else:
                self.overdue.add(step.cycle)
