"""Each new decision in a line, set against the user's own thesis and their earlier trades.

The lines state facts. Whether any of it is a leak is for the findings to say.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import islice
from statistics import median
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.readings import RISE_DAYS, RUN_UP, run_up_scores
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.diagnoses.findings import averaging_down, chasing
from fomo_kernel.model.book import Campaign, Origin, Step
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Ending
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.review import DecisionLine
from fomo_kernel.model.thesis import Thesis
from fomo_kernel.rules.track_record import track_record
from fomo_kernel.workflow import theses

_MOST_LINES = 6
_LEAST_MOVE = 0.01  # a price nearer to cost than this is not worth a remark
_LEAST_RISE = 0.1
_FEWEST_FOR_USUAL = 5
_FEWEST_FOR_RECORD = 3
_RECENT_BUYS = 50
_UNUSUAL = 2.5  # times the usual size
_UNITS = {
    Asset.STOCK: "",
    Asset.CRYPTO: "_coin",
    Asset.OPTION: "_contract",
    Asset.FUTURE: "_contract",
}
_MOST_LEGS = 2
_MOST_REMARKS = 4


class _NewOrder(NamedTuple):
    steps: Sequence[Step]  # one for shares; a contract order has one for each leg
    campaign: Campaign | None = None  # of contracts


class NewDecisions(Struct, frozen=True, dict=True):
    portfolio: Portfolio
    since: date
    by_cycle: Mapping[int, Thesis]
    principles: Mapping[str, str]
    breaches: set[tuple[date, str]]
    late: Sequence[Step] = ()  # older, but only now known
    _said: set[str] = set()  # what needs saying only once on a card

    @cached_property
    def _orders(self) -> list[_NewOrder]:
        book, late = self.portfolio.book, {id(step) for step in self.late if step.is_decision}

        def is_new(step: Step) -> bool:
            return step.day > self.since or id(step) in late

        new = filter(is_new, book.steps)
        found = [_NewOrder([s]) for s in new if s.is_decision or s.origin is Origin.DELIVERY]
        for campaign in book.campaigns if book.contracts.steps else ():
            legs: dict[tuple[object, ...], list[Step]] = defaultdict(list)
            for step in (s for cycle in campaign.cycles if cycle.contract for s in cycle.steps):
                if is_new(step) and (step.is_decision or step.origin is Origin.ENDING):
                    legs[step.day, (step.time or 0) // 60, step.origin].append(step)
            found += (_NewOrder(steps, campaign) for steps in legs.values())
        return sorted(found, key=lambda order: (order.steps[0].day, order.steps[0].time or 0))

    @property
    def count(self) -> int:
        return len(self._orders) + len(self._of_unknown_cost)

    def lines(self) -> tuple[DecisionLine, ...]:
        """Of a busy week, those that went against the user's own word, and then the largest."""
        places = range(len(self._orders))
        kept = sorted(places, key=lambda at: self._weight(self._orders[at]))[-_MOST_LINES:]
        lines = [self._line(self._orders[at]) for at in sorted(kept)]
        lines += self._of_unknown_cost[: _MOST_LINES - len(lines)]
        return tuple(sorted(lines, key=lambda line: line.day))

    @cached_property
    def _of_unknown_cost(self) -> list[DecisionLine]:
        book = self.portfolio.book
        return [
            DecisionLine(
                sale.trade.day,
                message(
                    f"week.did.{sale.trade.side}{_UNITS[sale.trade.asset]}",
                    shares=float(sale.quantity),
                    symbol=sale.trade.symbol,
                    price=Money(sale.trade.price, sale.trade.currency),
                ),
                (message("week.remarks.unknown_cost"),),
            )
            for sale in (*book.unknown_sales, *book.contracts.unknown_closes)
            if sale.trade.day > self.since
        ]

    def _weight(self, order: _NewOrder) -> tuple[bool, float]:
        step = order.steps[0]
        if order.campaign:
            is_option = order.campaign.asset is Asset.OPTION  # a future's price is no outlay
            outlay = abs(_paid(order.steps)) if is_option else 0.0
            size = max(outlay, abs(sum(leg.realized for leg in order.steps)))
        else:
            size = step.amount * (self.portfolio.rate_at(step) or 1.0)
        against_thesis = not order.campaign and step.grows and any(self._against_thesis(step))
        broke_rule = any((leg.day, leg.symbol) in self.breaches for leg in order.steps)
        return broke_rule or against_thesis, size

    def _line(self, order: _NewOrder) -> DecisionLine:
        step = order.steps[0]
        if order.campaign:
            return _contract_line(order.steps, order.campaign)
        unit = _UNITS[self.portfolio.book.asset(step.symbol)]
        split = self.portfolio.book.split_since(step.symbol, step.day)
        did = message(
            f"week.did.{'buy' if step.shares > 0 else 'sell'}{unit}",
            shares=abs(step.shares) / split,
            symbol=step.symbol,
            price=self._money(step.price * split, step),
        )
        if step.origin is Origin.DELIVERY:
            did = message("week.did.delivered", trade=did)
        if step.symbol in self._doubted or (step.grows and not step.is_decision):
            return DecisionLine(step.day, did, ())
        if step.grows and tape_of(self.portfolio).planned[step.number]:
            # Hindsight may see a plan in buys that the rule's check could not excuse.
            is_blamed = any(symbol == step.symbol for _, symbol in self.breaches)
            planned = () if is_blamed else (message("week.remarks.planned"),)
            return DecisionLine(step.day, did, (*planned, *self._against_thesis(step)))
        own = self._entry(step) if step.grows else self._exit(step)
        habits = self._against_habits(step) if step.grows else ()
        remarks = *own, *self._against_thesis(step), *habits, *self._reason(step)
        return DecisionLine(step.day, did, remarks[:_MOST_REMARKS])

    def _entry(self, step: Step) -> Iterator[Message]:
        tape = tape_of(self.portfolio)
        if tape.begins[step.number] and step.symbol not in self._unsure:
            yield message("week.remarks.opened" if step.shares > 0 else "week.remarks.shorted")
        elif step.symbol in self._unsure or abs(step.gain_before) < _LEAST_MOVE:
            return
        elif step.gain_before > 0:
            yield message("week.remarks.added_ahead", gain=step.gain_before)
        elif tape.exempt[step.number]:
            yield message("week.remarks.added_to_fund", loss=-step.gain_before)
        elif not (tape.no_adds[step.number] or tape.remainders[step.number]):
            earlier = self.portfolio.book.cycles[step.cycle].steps
            start = tape.starts.item(step.number)
            orders = (s for s in earlier if not tape.remainders[s.number])
            count = sum(start < s.number <= step.number and self._adds_to_loser(s) for s in orders)
            average = self._money(
                step.cost_before * self.portfolio.book.split_since(step.symbol, step.day), step
            )
            yield message(
                "week.remarks.added_behind", loss=-step.gain_before, count=count, average=average
            )

    def _exit(self, step: Step) -> Iterator[Message]:
        cycle = self.portfolio.book.cycles[step.cycle]
        result = self._money(step.realized, step)
        if step.held_after:
            yield message(
                "week.remarks.trimmed", share=-step.shares / step.held_before, result=result
            )
        elif cycle.steps[0].origin is Origin.TRANSFER:  # nothing shows when it was first bought
            yield message("week.remarks.closed", result=self._money(cycle.realized, step))
        else:
            yield _closed(cycle.opened, step.day, self._money(cycle.realized, step))

    def _against_thesis(self, step: Step) -> Iterator[Message]:
        if step.is_decision and (thesis := self.by_cycle.get(step.cycle)):
            yield from theses.held_against(step, thesis, self.portfolio.book)

    def _reason(self, step: Step) -> Iterator[Message]:
        thesis = self.by_cycle.get(step.cycle)
        if thesis and thesis.author == "user" and thesis.why and self._once(f"why {step.symbol}"):
            yield message("week.thesis.why", why=thesis.why)

    def _against_habits(self, step: Step) -> Iterator[Message]:
        tape, touched = tape_of(self.portfolio), ""
        if tape.exempt[step.number]:
            return
        size, usual = tape.amounts.item(step.number), self._recent_sizes
        if len(usual) >= _FEWEST_FOR_USUAL and size > max(*usual, _UNUSUAL * median(usual)):
            yield message("week.remarks.large", times=size / median(usual))
        if rise := self._run_up(step):
            touched = chasing.NAME
            yield message("week.remarks.after_run_up", rise=rise)
        if self._adds_to_loser(step) and step.gain_before <= -_LEAST_MOVE:
            touched = averaging_down.NAME
        if touched in self.principles and self._once(touched):
            yield message("week.remarks.principle", text=self.principles[touched])
        if touched == averaging_down.NAME and self._once("adds"):
            yield from self._record_of_adds()

    def _record_of_adds(self) -> Iterator[Message]:
        steps = self.portfolio.book.steps
        earlier = (s for s in reversed(steps) if s.day <= self.since and self._adds_to_loser(s))
        recent = list(islice(earlier, _RECENT_BUYS))
        record = track_record(self.portfolio, recent)
        if record.trades >= max(_FEWEST_FOR_RECORD, len(recent) / 2):
            yield message("week.remarks.record_of_adds", count=record.trades, ahead=record.ahead)

    def _adds_to_loser(self, step: Step) -> bool:
        tape = tape_of(self.portfolio)
        is_add = step.grows and step.gain_before < 0 and step.is_decision
        is_apart = any(flags[step.number] for flags in (tape.planned, tape.no_adds, tape.exempt))
        return is_add and not is_apart and step.symbol not in self._unsure

    def _run_up(self, step: Step) -> float | None:
        series = self.portfolio.market.series.get(step.symbol)
        if series is None or not step.opens or step.shares < 0:
            return None
        day = step.day.toordinal()
        if not run_up_scores(series, np.array([day])).item() > RUN_UP:
            return None
        last = int(np.searchsorted(series.days, day)) - 1
        rise = series.close.item(last) / series.close.item(last - RISE_DAYS) - 1
        return rise if rise >= _LEAST_RISE else None

    @cached_property
    def _recent_sizes(self) -> list[float]:
        """Of the picks before these."""
        tape = tape_of(self.portfolio)
        earlier = tape.entries & ~tape.planned & ~tape.after(self.since) & (tape.amounts > 0)
        return list(tape.amounts[earlier][-_RECENT_BUYS:].tolist())

    @cached_property
    def _unsure(self) -> set[str]:
        return self.portfolio.book.of_unsure_cost | self.portfolio.market.spin_offs.keys()

    @cached_property
    def _doubted(self) -> set[str]:
        """Their statement contradicts how they were read, so nothing is said about them."""
        return set(self.portfolio.book.doubted)

    def _once(self, subject: str) -> bool:
        is_new = subject not in self._said
        self._said.add(subject)
        return is_new

    def _money(self, amount: float, step: Step) -> Money:
        return Money.of(amount, self.portfolio.book.currencies[step.symbol])


def _paid(legs: Sequence[Step]) -> float:
    return sum(leg.shares * leg.price for leg in legs)


def _closed(opened: date, closed: date, result: Money) -> Message:
    if opened == closed:
        return message("week.remarks.closed_same_day", result=result)
    return message("week.remarks.closed_after", count=(closed - opened).days, result=result)


def _contract_line(legs: Sequence[Step], campaign: Campaign) -> DecisionLine:
    named = [_leg(leg) for leg in legs]
    if len(legs) > _MOST_LEGS:
        key = "week.legs.traded" if legs[0].is_decision else "week.legs.ended"
        named = [message(key, count=len(legs), symbol=campaign.symbol)]
    paid, did = _paid(legs), message("week.did.legs", legs=tuple(named))
    if campaign.asset is Asset.OPTION and legs[0].is_decision and round(paid, 2):
        key = "week.did.legs_paid" if paid > 0 else "week.did.legs_received"
        did = message(key, legs=tuple(named), amount=Money.of(abs(paid), campaign.currency))
    return DecisionLine(legs[0].day, did, tuple(_contract_remarks(legs, campaign)))


def _leg(step: Step) -> Message:
    ending = next((event for event in step.events if isinstance(event, Ending)), None)
    side = "sell" if step.shares < 0 else "buy" if step.grows else "buy_back"
    action = ending.kind if ending else side
    return message(f"week.legs.{action}", count=abs(step.shares), symbol=step.symbol)


def _contract_remarks(legs: Sequence[Step], campaign: Campaign) -> Iterator[Message]:
    day, numbers = legs[0].day, {leg.number for leg in legs}
    result = Money.of(sum(leg.realized for leg in legs), campaign.currency)
    rolls = {roll.opening.day for roll in campaign.rolls if roll.opening.day <= day}
    last = max(cycle.steps[-1].number for cycle in campaign.cycles if cycle.contract)
    if any(roll.opening.number in numbers for roll in campaign.rolls):
        yield message("week.remarks.rolled", count=len(rolls), result=result)
    elif campaign.is_settled and campaign.closed == day and last in numbers:
        yield _closed(campaign.opened, day, Money.of(campaign.realized, campaign.currency))
    elif any(not leg.grows for leg in legs):
        yield message("week.remarks.realized", result=result)
    elif len(legs) == 1 and legs[0].gain_before <= -_LEAST_MOVE:
        yield message("week.remarks.added_to_contract", loss=-legs[0].gain_before)
    opened = {leg.symbol for leg in legs if leg.opens}
    expiries = [
        cycle.contract.expiry
        for cycle in campaign.cycles
        if cycle.symbol in opened
        and cycle.contract
        and cycle.contract.right
        and cycle.contract.expiry
    ]
    if expiries:
        days = (min(expiries) - day).days
        yield message("week.remarks.days_left" if days else "week.remarks.last_day", count=days)
