"""Rules that slow trading down. They count the whole account: shares, coins and contracts.

They stop only openings and adds. Closing, rolling and a regular plan's buys always go through.
"""

from calendar import SATURDAY
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from itertools import takewhile
from math import isclose, isnan
from typing import cast

import numpy as np

from fomo_kernel.model.book import ONE_ORDER_SECONDS, Step
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Trade
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.policy import SAME_PRICE, Policy, Stake
from fomo_kernel.rules.ticket_tape import END_OF_DAY
from fomo_kernel.rules.tickets import Ticket, tickets_of

AnyOrder = Step | Ticket


class _Pace(Policy):
    """A kind says whether it `lets_in` an entry, going by the orders made before it."""

    sees_contracts = True

    def lets_in(self, order: AnyOrder, is_new: bool) -> bool | None:
        raise NotImplementedError

    @property
    def counted(self) -> Flags:
        return self.tape.decided & ~(self.planned | self.tape.in_cash)

    def watched(self) -> Flags:
        return super().watched() & ~self.tape.in_cash

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        is_free = self.lets_in(step, not stake.held)
        return None if is_free is None else shares * is_free

    def admits(self, ticket: Ticket, is_new: bool) -> float | None:
        is_free = (ticket.rolls and not is_new) or self.lets_in(ticket, is_new)
        if is_free and self.accuses and ticket.day in self.unseen_trips and ticket.legs:
            is_free = None if self.may_be_broken_unseen(ticket) else is_free
        return None if is_free is None else float(is_free)

    def may_be_broken_unseen(self, ticket: Ticket) -> bool:
        """By the round trips that its day may hide."""
        return ticket.day in self._losing_days

    @cached_property
    def unseen_trips(self) -> Counter[date]:
        """With no times, a day's trips in one contract are booked as one opening and one close."""
        return Counter(fill.day for fill in self.portfolio.book.contracts.reopenings)

    @cached_property
    def _losing_days(self) -> set[date]:
        return {order.day for order, result in self.real_results() if result < 0}

    @cached_property
    def real_orders(self) -> list[AnyOrder]:
        """Every counted order of the real history."""
        steps = self.tape.steps_of(np.flatnonzero(self.counted))
        return [*steps, *filter(_is_counted, tickets_of(self.portfolio))]

    def real_results(self) -> Iterator[tuple[AnyOrder, float]]:
        """Those that realized anything, and how much in the currency of totals."""
        for order in self.real_orders:
            if order.realized:
                rate = self.tape.rates.item(order.number) if isinstance(order, Step) else 1.0
                yield order, order.realized * rate

    @cached_property
    def _unordered_days(self) -> set[date]:
        """With no times, a statement orders a day's trades only within one stock or contract."""
        orders = self.real_orders
        untimed = {o.day for o in orders if o.time is None and not _is_considered(o)}
        made = (o for o in orders if o.day in untimed and not _is_considered(o))
        symbols = {(o.day, (o.legs[0] if isinstance(o, Ticket) else o).symbol) for o in made}
        return {day for day, count in Counter(day for day, _ in symbols).items() if count > 1}

    def is_unordered(self, order: AnyOrder) -> bool:
        return order.day in self._unordered_days and not _is_considered(order)


def _is_counted(ticket: Ticket) -> bool:
    """A roll is one trade, so only its closing half counts."""
    return ticket.is_decision and not ticket.rolls


def _is_considered(order: AnyOrder) -> bool:
    """Not yet made, and so later than all the others of its day."""
    return not (order.legs if isinstance(order, Ticket) else order.events)


def _first_fill(order: AnyOrder) -> Trade:
    return cast(Trade, (order.legs[0] if isinstance(order, Ticket) else order).events[0])


class _AfterLoss(_Pace):
    """A kind is told of each order that closed at a loss."""

    def lost(self, order: AnyOrder) -> None:
        raise NotImplementedError

    def may_follow_a_loss(self, order: AnyOrder) -> bool:
        """On its own day, in an order that the statement does not show."""
        return self.is_unordered(order) and order.day in self._losing_days

    def recorded(self) -> Flags:
        return self.counted & ~self.tape.grows

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        if not stake.loses_at(step.price):
            return
        # What other accounts paid does not turn this one's gain into a loss.
        may_be_gain = step.held_after and step.realized > 0
        if not may_be_gain or self._last_sales.isdisjoint(map(id, step.events)):
            self.lost(step)

    @cached_property
    def _last_sales(self) -> set[int]:
        """The `id` of each fill that left its account with none of the symbol."""
        return {id(each.closing) for each in self.portfolio.book.disposals if each.empties}

    def note(self, ticket: Ticket, share: float) -> None:
        if not (share and ticket.realized < 0 and _is_counted(ticket)):
            return
        # As with shares, it goes by the average cost and not by the oldest lot.
        if sum(leg.shares * (leg.cost_before - leg.price) - leg.fee for leg in ticket.legs) < 0:
            self.lost(ticket)


class PauseAfterLoss(_AfterLoss):
    """After a loss is taken, nothing is opened or added to for some days."""

    def set_up(self) -> None:
        self.pause = timedelta(days=self.value)
        self.resumes = self.last_loss = self.resumed_before = date.min

    def lets_in(self, order: AnyOrder, is_new: bool) -> bool | None:
        began_earlier = order.day < (
            self.resumed_before if order.day == self.last_loss else self.resumes
        )
        if self.accuses and not began_earlier and self.may_follow_a_loss(order):
            return None
        return order.day >= self.resumes

    def lost(self, order: AnyOrder) -> None:
        if order.day > self.last_loss:
            self.last_loss, self.resumed_before = order.day, self.resumes
        self.resumes = order.day + self.pause

    def had_chance(self, since: date) -> bool:
        """Some day of a pause has come since."""
        return since < self.portfolio.book.as_of and (self.resumes - since).days > 1


class CoolOff(_AfterLoss):
    """After a loss is taken, nothing is opened or added to for some minutes."""

    def set_up(self) -> None:
        self.last_loss: AnyOrder | None = None

    def lets_in(self, order: AnyOrder, is_new: bool) -> bool | None:
        loss = self.last_loss
        if loss and loss.time is not None and order.time is not None:
            waited = (order.day - loss.day).days * END_OF_DAY + order.time - loss.time
            if waited < 60 * self.value:
                return False
        elif loss and loss.day == order.day:
            return None
        return None if self.may_follow_a_loss(order) else True

    def lost(self, order: AnyOrder) -> None:
        self.last_loss = order

    def had_chance(self, since: date) -> bool:
        return self.last_loss is not None and self.last_loss.day > since


class MaxDailyLoss(_Pace):
    """Once the day's realized loss has reached an amount, no position is opened until the next."""

    def set_up(self) -> None:
        self.limit = self.value * (1 - SAME_PRICE)
        self.net: dict[date, float] = defaultdict(float)
        self.stopped: set[date] = set()
        self.losses: dict[date, list[tuple[str, float]]] = defaultdict(list)
        for order, result in self.real_results():
            if not result >= 0:
                self.losses[order.day].append((order.symbol, result))

    def lets_in(self, order: AnyOrder, is_new: bool) -> bool | None:
        if not (is_new or (isinstance(order, Step) and self.tape.fresh_starts[order.number])):
            return True
        if self.is_unordered(order):
            losses, is_stopped = self.losses[order.day], order.day in self.stopped
            earlier = sum(loss for symbol, loss in losses if is_stopped or symbol != order.symbol)
            return True if -earlier < self.limit else None
        if order.day in self.stopped:
            return False
        is_known = not (self.net[order.day] and isnan(self.net[order.day] + self.limit))
        return is_known or None

    def may_be_broken_unseen(self, ticket: Ticket) -> bool:
        return not -sum(loss for _, loss in self.losses[ticket.day]) < self.limit

    def recorded(self) -> Flags:
        return self.tape.decided & ~self.tape.grows

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        realized = step.realized * shares / abs(step.shares)
        if not isclose(stake.cost, step.cost_before):  # the rule refused some of its buys
            gain = stake.side * (step.price - stake.cost)
            realized = shares * (gain - step.fee / abs(step.shares))
        self._realize(step, realized * self.tape.rates.item(step.number))

    def note(self, ticket: Ticket, share: float) -> None:
        if share and _is_counted(ticket):
            self._realize(ticket, share * ticket.realized)

    def _realize(self, order: AnyOrder, realized: float) -> None:
        self.net[order.day] += realized
        if -self.net[order.day] >= self.limit:
            self.stopped.add(order.day)

    def had_chance(self, since: date) -> bool:
        return any(day > since for day in self.stopped)


class _MaxTrades(_Pace):
    """A first day of only buys is not counted, since a whole book may be bought at once."""

    def set_up(self) -> None:
        books = self.tape.steps, self.portfolio.book.contracts.steps
        first = min((steps[0].day for steps in books if steps), default=date.min)
        made = (step for steps in books for step in takewhile(lambda s: s.day == first, steps))
        self.first_day = first if all(step.grows for step in made) else date.min
        self.next_period = self.resumes = date.min
        self.made = 0  # in this period
        self.latest: AnyOrder | None = None

    def period_after(self, day: date) -> date:
        raise NotImplementedError

    def watched(self) -> Flags:
        return super().watched() & self.tape.after(self.first_day)

    def recorded(self) -> Flags:
        return self.counted & self.tape.after(self.first_day)

    def lets_in(self, order: AnyOrder, is_new: bool) -> bool | None:
        return (self.value > 0 and order.day >= self.resumes) or self._goes_on(order)

    def _goes_on(self, order: AnyOrder) -> bool:
        """The shares and the call of a buy-write, or the halves of a swap or a reversal."""
        latest = self.latest
        if latest is None or latest.day != order.day or _is_considered(order):
            return False
        one, other = _first_fill(latest), _first_fill(order)
        if one.source == other.source:
            return one is other or (bool(one.time) and one.time == other.time)
        is_pair = latest.symbol == order.symbol and type(latest) is not type(order)
        is_soon = abs((order.time or 0) - (latest.time or 0)) < ONE_ORDER_SECONDS
        return is_pair and is_soon and bool(one.order) and one.order == other.order

    def may_be_broken_unseen(self, ticket: Ticket) -> bool:
        end = self.period_after(ticket.day)
        days = [day for n in range(1, 8) if self.period_after(day := end - timedelta(n)) == end]
        return sum(self.in_all[day] + 2 * self.unseen_trips[day] for day in days) > self.value

    @cached_property
    def in_all(self) -> Counter[date]:
        return Counter(order.day for order in self.real_orders)

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        if shares and not self._goes_on(step):
            self.count(step)

    def note(self, ticket: Ticket, share: float) -> None:
        if (
            share
            and ticket.day > self.first_day
            and _is_counted(ticket)
            and not self._goes_on(ticket)
        ):
            self.count(ticket)

    def count(self, order: AnyOrder) -> None:
        if order.day >= self.next_period:
            self.next_period, self.made = self.period_after(order.day), 0
        self.made += 1
        self.latest = None if _is_considered(order) else order
        if self.made >= self.value:
            self.resumes = self.next_period

    def had_chance(self, since: date) -> bool:
        """Any day on which one can trade is a chance to trade too much."""
        book = self.portfolio.book
        days = (since + timedelta(n + 1) for n in range((book.as_of - since).days))
        is_always_open = Asset.CRYPTO in book.assets.values()
        return any(is_always_open or day.weekday() < SATURDAY or day in self.in_all for day in days)


class MaxWeeklyTrades(_MaxTrades):
    """Once a week's trades reach a number, nothing more is opened or added to until Monday."""

    def period_after(self, day: date) -> date:
        return day + timedelta(7 - day.weekday())


class MaxDailyTrades(_MaxTrades):
    """Once a day's trades reach a number, nothing more is opened or added to until the next."""

    def set_up(self) -> None:
        super().set_up()
        self.entries: Counter[date] = Counter()

    def period_after(self, day: date) -> date:
        return day + timedelta(1)

    def lets_in(self, order: AnyOrder, is_new: bool) -> bool | None:
        if not self.is_unordered(order) or order.day == self.first_day or self._goes_on(order):
            return super().lets_in(order, is_new)
        # The sales may all have come last, so only the entries can prove a breach.
        if self.entries[order.day] >= self.value:
            return False
        return self.in_all[order.day] <= self.value or None

    def count(self, order: AnyOrder) -> None:
        super().count(order)
        self.entries[order.day] += order.grows

    def blames_by_rows(self, day: date) -> bool:
        return day in self._unordered_days
