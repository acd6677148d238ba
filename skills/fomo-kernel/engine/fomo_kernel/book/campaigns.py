"""Legs become what the trader meant: a spread, a roll, or a put with its shares and their calls."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from itertools import combinations, groupby
from operator import attrgetter

from msgspec import Struct

from fomo_kernel.model.book import Book, Campaign, Contracts, Cycle, Origin, Roll, Step
from fomo_kernel.model.contracts import Asset, Contract, Right
from fomo_kernel.model.events import POSTED_WITHIN, Conversion, Ending, Trade

_SAME_ORDER_SECONDS = 2  # between the legs of an order that has no id
_MOST_UNTIMED_LEGS = 40  # in one underlying on one day; among more, pairs would be chance


class _Leg(Struct, frozen=True, eq=False):
    step: Step
    cycle: Cycle
    terms: Contract
    fill: Trade  # its first


def share_campaigns(cycles: Iterable[Cycle], assets: dict[str, Asset]) -> tuple[Campaign, ...]:
    stock = Asset.STOCK
    return tuple([Campaign(c.symbol, assets.get(c.symbol, stock), (c,), c.closed) for c in cycles])


def joined_with_contracts(
    shares: Book, contracts: Contracts, assets: dict[str, Asset]
) -> tuple[Campaign, ...]:
    """Every cycle is in exactly one. Oldest first."""
    grouping = _Grouping(shares.cycles, contracts)
    wheels = grouping.join()
    joined = grouping.campaigns(wheels, assets)
    if not shares.cycles:
        return tuple(joined)
    alone = (campaign for campaign in shares.campaigns if campaign.cycles[0].number not in wheels)
    return tuple(sorted([*joined, *alone], key=attrgetter("opened")))


class _Grouping:
    """Contract cycles go by their numbers, and share cycles by the numbers after those."""

    def __init__(self, share_cycles: Sequence[Cycle], contracts: Contracts) -> None:
        self.contracts, self.share_cycles = contracts, share_cycles
        self.leaders: dict[int, int] = {}
        self.guessed: set[int] = set()
        self.rolls: list[Roll] = []
        self.untraded: list[Step] = []  # endings and adjustments

    def join(self) -> dict[int, Cycle]:
        """Returns the share cycles that joined a contract, by their numbers."""
        for legs in self._legs_by_day():
            self._join_orders([leg for leg in legs if leg.fill.order or leg.step.time is not None])
            self._join_untimed(
                [leg for leg in legs if not leg.fill.order and leg.step.time is None]
            )
        self._join_adjusted()
        return self._join_deliveries()

    def campaigns(self, wheels: dict[int, Cycle], assets: dict[str, Asset]) -> Iterator[Campaign]:
        """In the order of their first contracts, which lead them."""
        cycles = self.contracts.cycles
        followers: dict[int, list[Cycle]] = defaultdict(list)
        legs = (cycles[node] for node in sorted(self.leaders) if node < len(cycles))
        for cycle in (*legs, *wheels.values()):
            followers[self._leader(self._node(cycle))].append(cycle)
        rolls: dict[int, list[Roll]] = defaultdict(list)
        for roll in self.rolls:
            rolls[self._leader(roll.closing.cycle)].append(roll)
        guessed = set(map(self._leader, self.guessed))
        endings = {id(lapse.ending) for lapse in self.contracts.lapses}
        lapsed = {
            self._leader(step.cycle)
            for step in self.untraded
            if id(step.events[-1]) in endings and step is cycles[step.cycle].steps[-1]
        }
        for leader, first in enumerate(cycles):
            if leader in self.leaders or not first.contract:
                continue
            members: tuple[Cycle, ...] = (first,)
            closed = first.closed
            if leader in followers:
                members = tuple(sorted([first, *followers[leader]], key=attrgetter("opened")))
                ends = [cycle.closed for cycle in members if cycle.closed]
                closed = max(ends) if len(ends) == len(members) else None
            yield Campaign(
                symbol=first.contract.underlying,
                asset=assets[first.symbol],
                cycles=members,
                closed=closed,
                rolls=tuple(rolls.get(leader, ())),
                inferred=leader in guessed,
                lapsed=leader in lapsed,
            )

    def _node(self, cycle: Cycle) -> int:
        return cycle.number if cycle.contract else len(self.contracts.cycles) + cycle.number

    def _leader(self, node: int) -> int:
        leader = node
        while leader in self.leaders:
            leader = self.leaders[leader]
        while node != leader:
            self.leaders[node], node = leader, self.leaders[node]
        return leader

    def _join(self, one: Cycle, other: Cycle, guess: bool = False) -> None:
        first, second = sorted(self._leader(self._node(cycle)) for cycle in (one, other))
        if first != second:
            self.leaders[second] = first
            if guess:
                self.guessed.add(first)

    def _legs_by_day(self) -> Iterator[list[_Leg]]:
        """Each list is one account's trades on one day, in several contracts of one underlying."""
        cycles, terms = self.contracts.cycles, self.contracts.terms
        for _, steps in groupby(self.contracts.steps, attrgetter("day")):
            groups: dict[tuple[str, str], list[_Leg]] = defaultdict(list)
            for step in steps:
                if isinstance(fill := step.events[0], Trade):
                    leg = _Leg(step, cycles[step.cycle], terms[step.symbol], fill)
                    groups[fill.account, leg.terms.underlying].append(leg)
                else:
                    self.untraded.append(step)
            yield from filter(_has_several_contracts, groups.values())

    def _join_orders(self, legs: list[_Leg]) -> None:
        orders: dict[Hashable, list[_Leg]] = defaultdict(list)
        began = -_SAME_ORDER_SECONDS - 1
        for leg in sorted(legs, key=lambda leg: leg.step.time or 0):
            if leg.fill.order:
                fills = (event for event in leg.step.events if isinstance(event, Trade))
                for order in {fill.order for fill in fills if fill.order}:
                    orders[order].append(leg)
            else:
                time = leg.step.time or 0
                began = began if time - began <= _SAME_ORDER_SECONDS else time
                orders[began].append(leg)
        for order_id, own in orders.items():
            # One contract alone is no spread, even if an order closes it and opens it again.
            if _has_several_contracts(own):
                guess = isinstance(order_id, int)
                for leg in own[1:]:
                    self._join(own[0].cycle, leg.cycle, guess)
                self._join_rolls(own, guess)

    def _join_untimed(self, legs: list[_Leg]) -> None:
        if not 1 < len(legs) <= _MOST_UNTIMED_LEGS:
            return
        held_overnight = [leg for leg in legs if leg.cycle.opened != leg.cycle.closed]
        self._join_rolls(held_overnight, guess=True)
        paired: set[tuple[int, bool]] = set()
        for one, other in combinations([leg for leg in legs if leg.step.opens], 2):
            same_right = one.terms.right is other.terms.right
            places = {(one.cycle.number, same_right), (other.cycle.number, same_right)}
            if paired.isdisjoint(places) and _look_like_one_order(one, other):
                paired |= places
                self._join(one.cycle, other.cycle, guess=True)
        for spread in _balanced([leg for leg in legs if leg.step.grows]):
            if any(leg.step.opens and (leg.cycle.number, True) not in paired for leg in spread):
                for leg in spread[1:]:
                    self._join(spread[0].cycle, leg.cycle, guess=True)

    def _join_rolls(self, legs: list[_Leg], guess: bool) -> None:
        """Each close is continued by at most one opening, of the nearest size."""
        openings = [leg for leg in legs if leg.step.grows]
        for old in (leg for leg in legs if not leg.step.grows):
            if fitting := [new for new in openings if _continues(old, new)]:
                new = min(fitting, key=lambda new: abs(new.step.shares + old.step.shares))
                openings.remove(new)
                self._join(old.cycle, new.cycle, guess)
                self.rolls.append(Roll(old.step, new.step))

    def _join_adjusted(self) -> None:
        before: dict[int, Cycle] = {}
        for step in self.untraded:
            if isinstance(change := step.events[0], Conversion):
                cycle = self.contracts.cycles[step.cycle]
                self._join(before.setdefault(id(change), cycle), cycle)

    def _join_deliveries(self) -> dict[int, Cycle]:
        """Shares that an option delivered join it, and so do the calls then sold on them.

        Shares bought by choice stay a position of their own.
        """
        delivered: dict[str, list[Cycle]] = defaultdict(list)
        for cycle in self.share_cycles:
            if cycle.steps[0].origin is Origin.DELIVERY:
                delivered[cycle.symbol].append(cycle)
        joined: dict[int, Cycle] = {}
        for option in self.contracts.cycles if delivered else ():
            terms = self.contracts.terms[option.symbol]
            for shares in _held_during(option, delivered.get(terms.underlying, [])):
                if _delivers(option, terms, shares) or _is_sold_on(option, terms, shares):
                    joined[shares.number] = shares
                    self._join(option, shares)
                    break
        return joined


def _has_several_contracts(legs: list[_Leg]) -> bool:
    return len(legs) > 1 and len({leg.step.symbol for leg in legs}) > 1


def _continues(old: _Leg, new: _Leg) -> bool:
    return (
        old.step.symbol != new.step.symbol
        and old.cycle.short == new.cycle.short
        and old.terms.rolls_into(new.terms)
    )


def _look_like_one_order(one: _Leg, other: _Leg) -> bool:
    """A bought and a sold option of one kind, or a call and a put that are held together."""
    if abs(one.step.shares) != abs(other.step.shares) or one.step.symbol == other.step.symbol:
        return False
    if one.terms.right is other.terms.right:
        return one.cycle.short != other.cycle.short
    together = one.terms.expiry == other.terms.expiry and one.cycle.short == other.cycle.short
    return together and one.step.day not in (one.cycle.closed, other.cycle.closed)


def _balanced(legs: list[_Leg]) -> Iterator[list[_Leg]]:
    """Options of one kind and expiry, as many bought as sold: a butterfly, or several spreads
    that share a leg."""
    alike: dict[Hashable, list[_Leg]] = defaultdict(list)
    for leg in legs:
        if leg.terms.right:
            alike[leg.terms.right, leg.terms.expiry].append(leg)
    return (own for own in alike.values() if not sum(leg.step.shares for leg in own))


def _held_during(option: Cycle, shares: list[Cycle]) -> Iterator[Cycle]:
    """Latest first. A delivery may be dated some days after the option's ending."""
    last = (option.closed or date.max).toordinal() + POSTED_WITHIN
    for at in reversed(range(bisect_right(shares, last, key=lambda c: c.opened.toordinal()))):
        if (shares[at].closed or date.max) < option.opened:
            return
        yield shares[at]


def _delivers(option: Cycle, terms: Contract, shares: Cycle) -> bool:
    endings = [
        e for step in option.steps for e in step.events if isinstance(e, Ending) and e.delivers
    ]
    return bool(endings) and any(
        isinstance(fill, Trade)
        and fill.account == ending.account
        and (terms.adjusted or _is_at_the_strike(fill, ending))
        and abs((fill.day - ending.day).days) <= POSTED_WITHIN
        for step in shares.steps
        if step.origin is Origin.DELIVERY
        for fill in step.events
        for ending in endings
    )


def _is_at_the_strike(fill: Trade, ending: Ending) -> bool:
    """After a merger the shares and their price change, and the sum that is paid does not."""
    terms = ending.contract
    return fill.price == terms.strike or abs(fill.value - ending.quantity * terms.at_strike) < 1


def _is_sold_on(option: Cycle, terms: Contract, shares: Cycle) -> bool:
    return (
        option.short
        and terms.right is (Right.PUT if shares.short else Right.CALL)
        and shares.opened <= option.opened < (shares.closed or date.max)
        and option.steps[0].events[0].account == shares.steps[0].events[0].account
    )
