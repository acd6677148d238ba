"""One pass over the steps with a policy. It is the only caller of a policy's decisions."""

from datetime import date

from msgspec import Struct

from fomo_kernel.model.book import Step
from fomo_kernel.rules.exits import ExitPolicy, Quote, next_open
from fomo_kernel.rules.policy import Policy, Stake


class Objection(Struct, gc=False):
    """An order that the rule cuts or puts off, or an exit that it forces."""

    step: Step  # the order itself, or the last step before the exit
    shares: float  # what the rule does to the holding: negative takes shares away
    exit: Quote | None = None  # of a forced exit
    resumed: Quote | None = None  # where a sale that was put off is made after all


class Walk(Struct):
    traded: list[float] = []  # for each step, the shares that went through; never negative
    objections: list[Objection] = []
    unjudged: list[Step] = []


def walk(policy: Policy, since: date | None = None) -> Walk:
    """Live the history under the policy; or, given `since`, only judge the real trades after it."""
    tape, result = policy.tape, Walk()
    obeys, allowed, record = since is None, policy.allowed, policy.record
    watched = policy.watched() if since is None else policy.watched() & tape.after(since)
    # A sale or a reinvestment takes the same fraction of whatever is held.
    in_proportion = ~tape.grows | ~(tape.decided | tape.transferred | tape.opens)
    exits = _Exits(policy, since, result) if isinstance(policy, ExitPolicy) else None
    stakes = [Stake(-1.0 if cycle.short else 1.0) for cycle in policy.portfolio.book.cycles]
    flags = tape.grows.tolist(), in_proportion.tolist(), watched.tolist()
    for step, grows, is_in_proportion, is_watched in zip(tape.steps, *flags, strict=True):
        stake = stakes[step.cycle]
        held, wanted = stake.held, step.shares if step.shares > 0 else -step.shares
        if is_in_proportion:
            wanted *= held / (step.held_before * stake.side)
        shares = wanted
        if is_watched and wanted:
            through = allowed(step, wanted, stake)
            if through is None:
                result.unjudged.append(step)
            elif through < wanted:
                result.objections.append(_objection(policy, step, wanted - through, stake, grows))
                shares = through if obeys else wanted
        record(step, shares, stake)
        result.traded.append(shares)
        if not grows:
            # Shares whose sale is put off wait outside the stake, so later sales miss them.
            stake.held = held - wanted if step.held_after else 0.0
        elif shares:
            stake.held = held + shares
            stake.cost = (held * stake.cost + shares * step.price) / stake.held
            if not held:
                stake.opened = step.day.toordinal()
        if exits and stake.held:
            exits.look_after(step, stake)
    return result


def _objection(policy: Policy, step: Step, refused: float, stake: Stake, grows: bool) -> Objection:
    if grows:
        return Objection(step, -stake.side * refused)
    resumed = next_open(policy.portfolio, step.symbol, policy.release_day(stake))
    return Objection(step, stake.side * refused, resumed=resumed)


class _Exits:
    def __init__(self, policy: ExitPolicy, since: date | None, result: Walk) -> None:
        self.policy, self.obeys, self.objections = policy, since is None, result.objections
        # The last close that the rule's author saw already calls for the next day's exit.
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
