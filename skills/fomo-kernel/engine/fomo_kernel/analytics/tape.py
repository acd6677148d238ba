"""A portfolio's steps as arrays, worked out once and shared by every measure and rule."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np

from fomo_kernel.analytics.columns import grouped
from fomo_kernel.analytics.crumbs import find_crumbs
from fomo_kernel.analytics.plans import Plans, find_plans
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.analytics.step_arrays import StepArrays
from fomo_kernel.model.book import Origin, Step
from fomo_kernel.model.events import Trade, events_of
from fomo_kernel.model.market import STALE_DAYS, Flags, Floats, Ints

_NEAR_PRICE = 0.002
LEFTOVER = 0.01  # of the most that was held
_BESIDE_A_FRESH_START = 0.05  # the leftover's cost over the entry's, so it hardly moves the average


def in_place(values: Floats | Ints | Flags) -> "memoryview[Any]":
    """For a loop to read and write. An array is slow one value at a time, and a list is a copy."""
    return values.data


class Tape(StepArrays, frozen=True):
    @cached_property
    def opens(self) -> Flags:
        return np.equal(self.held_before, 0)

    @cached_property
    def decided(self) -> Flags:
        return self.comes_from(Origin.DECISION)

    @cached_property
    def contributed(self) -> Flags:
        return self.comes_from(Origin.CONTRIBUTION)

    @cached_property
    def transferred(self) -> Flags:
        return self.comes_from(Origin.TRANSFER)

    @cached_property
    def transferred_out(self) -> Flags:
        return self.transferred & ~self.grows

    @cached_property
    def delivered(self) -> Flags:
        return self.comes_from(Origin.DELIVERY)

    @cached_property
    def delivery_gaps(self) -> Floats:
        """What a delivery gained against its day's close. That is no result of the shares."""
        numbers, gaps = np.flatnonzero(self.delivered & self.priced), np.zeros(len(self.steps))
        close = self.portfolio.grid.close
        market = [close[step.symbol][self.rows[step.number]] for step in self.steps_of(numbers)]
        gaps[numbers] = self.shares[numbers] * (market - self.prices[numbers])
        return np.nan_to_num(gaps)

    @cached_property
    def sides(self) -> Floats:
        """1 in a long, -1 in a short."""
        return np.sign(self.held_before + self.held_after)

    @cached_property
    def entries(self) -> Flags:
        """Decisions to open or add, long or short. Free shares are no decision."""
        return self.decided & self.grows & (self.prices > 0)

    @cached_property
    def buybacks(self) -> Flags:
        """Entries that only undo the sale just before them: on its day, at about its price."""
        sales = np.flatnonzero(self.decided & ~self.grows & (self.following >= 0))
        buys = self.following[sales]
        undoes = (
            self.entries[buys]
            & (self.days[buys] == self.days[sales])
            & (np.abs(self.shares[buys]) <= np.abs(self.shares[sales]))
            & (np.abs(self.prices[buys] - self.prices[sales]) <= _NEAR_PRICE * self.prices[sales])
        )
        return self.flags(buys[undoes].tolist())

    @cached_property
    def remainders(self) -> Flags:
        """Entries that fill, on a later day, the rest of the limit order just before them."""
        firsts = np.flatnonzero(self.entries & (self.following >= 0))
        later = self.following[firsts]
        near = np.abs(self.prices[later] - self.prices[firsts]) <= _NEAR_PRICE * self.prices[firsts]
        chosen = self.entries[later] & near
        pairs = zip(self.steps_of(firsts[chosen]), self.steps_of(later[chosen]), strict=True)
        return self.flags(rest.number for first, rest in pairs if _share_an_order(first, rest))

    @cached_property
    def _crumbs(self) -> dict[int, bool]:
        return find_crumbs(self)

    @cached_property
    def crumbs(self) -> Flags:
        """Buys that are taken for a reinvested dividend."""
        return self.flags(self._crumbs)

    @cached_property
    def unproven_crumbs(self) -> Flags:
        return self.flags(number for number, is_shown in self._crumbs.items() if not is_shown)

    @cached_property
    def no_adds(self) -> Flags:
        """Entries that grow a holding, and that whoever made them would not call adding to it."""
        return self.buybacks | self.fresh_starts | self.crumbs

    @cached_property
    def leftovers(self) -> Flags:
        """What they leave is next to nothing, such as the fraction that a dividend bought."""
        return self._leave_little(self.begins)

    @cached_property
    def fresh_starts(self) -> Flags:
        """Entries beside a leftover. To whoever makes one, it is a new position and no add."""
        after = self.following[self._leave_little(self.opens) & (self.following >= 0)]
        left, bought = (
            np.abs(self.held_before * self.costs_before),
            np.abs(self.shares * self.prices),
        )
        return self.flags(after.tolist()) & self.entries & (left <= _BESIDE_A_FRESH_START * bought)

    @cached_property
    def begins(self) -> Flags:
        """A position, as its owner sees it."""
        return self.opens | self.fresh_starts

    def _leave_little(self, starts: Flags) -> Flags:
        """Against the most that was held since the latest of those steps."""
        held, order = np.abs(self.held_after), self.by_cycle
        # Each stretch is lifted above those before it, so that one running maximum serves them all.
        sizes = np.log(np.maximum(held[order], 1e-15)) + 100 * starts[order].cumsum()
        is_small = np.empty(len(held), dtype=bool)
        is_small[order] = sizes <= np.maximum.accumulate(sizes) + np.log(LEFTOVER)
        return np.asarray(is_small & (held > 0) & ~self.entries)

    @cached_property
    def starts(self) -> Ints:
        """The number of the step that opened each one's position, or last started it afresh."""
        order, starts = self.by_cycle, np.empty_like(self.cycles)
        places = np.arange(len(order)) * self.begins[order]
        starts[order] = order[np.maximum.accumulate(places)]
        return starts

    @cached_property
    def in_proportion(self) -> Flags:
        """Sales and reinvestments, which come to the same fraction of whatever is held."""
        return ~self.grows | (self.comes_from(Origin.REINVESTMENT) & ~self.opens)

    @cached_property
    def costs_after(self) -> Floats:
        """The average price paid for what each step leaves."""
        part = self.shares / np.where(self.grows, self.held_after, np.inf)
        return self.costs_before + part * (self.prices - self.costs_before)

    @cached_property
    def in_closed(self) -> Flags:
        """Of a position that has since gone flat."""
        return np.equal(self.held_after[self.lasts], 0)[self.cycles]

    @cached_property
    def ages(self) -> Ints:
        """Days since the position was opened, or started afresh."""
        return self.days - self.days[self.starts]

    @cached_property
    def priced(self) -> Flags:
        """A position that was opened long after its prices end has only its own fills."""
        series = self.portfolio.market.series
        ends = np.array([series[s].quoted[1] if s in series else 0 for s in self.symbols], int)
        opened = self.days[self.firsts][self.cycles]
        return np.asarray(opened - ends[self.symbol_numbers] <= STALE_DAYS)

    @cached_property
    def mistyped(self) -> Flags:
        """In a position with a fill so far from the market that its cost cannot be trusted."""
        return np.isin(self.cycles, self.cycles[list(self.portfolio.market.stray_steps)])

    @cached_property
    def spin_off_rows(self) -> Ints:
        """From when its position had lost a part of its price, and none of its cost."""
        grid = self.portfolio.grid
        rows = np.full(len(self.steps), len(grid.days))
        for symbol, day in self.portfolio.market.spin_offs.items():
            own = self.by_symbol[symbol]
            before = own[self.days[own] < day.toordinal()]
            rows[own[np.isin(self.cycles[own], self.cycles[before[-1:]])]] = grid.row(day)
        return rows

    @cached_property
    def plans(self) -> Plans:
        return find_plans(self)

    @cached_property
    def planned(self) -> Flags:
        """In hindsight."""
        return self.flags(self.plans.in_hindsight)

    @cached_property
    def exempt(self) -> Flags:
        return self.of_symbols(lambda symbol: self.portfolio.market.instrument(symbol).exempt)

    @cached_property
    def in_cash(self) -> Flags:
        """Whoever buys a coin that stands for a dollar has only left the market."""
        return self.of_symbols(lambda symbol: self.portfolio.market.instrument(symbol).is_money)

    @cached_property
    def by_cycle(self) -> Ints:
        """The numbers of all steps: one cycle after another, each in order."""
        return grouped(self.cycles)

    @cached_property
    def firsts(self) -> Ints:
        """The number of each cycle's first step."""
        return np.flatnonzero(self.opens)

    @cached_property
    def lasts(self) -> Ints:
        ends: Ints = np.bincount(self.cycles).cumsum()
        return self.by_cycle[ends - 1]

    @cached_property
    def following(self) -> Ints:
        """The number of the next step in the same cycle; -1 after its last."""
        following = np.empty_like(self.cycles)
        following[self.by_cycle[:-1]] = self.by_cycle[1:]
        following[self.lasts] = -1
        return following

    @cached_property
    def until_rows(self) -> Ints:
        """What a step leaves is held at each close from its own row to just before this one."""
        after_last = np.where(self.held_after == 0, self.rows, len(self.portfolio.grid.days))
        return np.where(self.following < 0, after_last, self.rows[self.following])

    @cached_property
    def uncosted(self) -> dict[str, Floats]:
        """By symbol, the shares of unknown cost held at the end of each row."""
        grid, moved = self.portfolio.grid, dict[str, Floats]()
        for move in self.portfolio.book.uncosted:
            on_rows = moved.setdefault(move.symbol, np.zeros(len(grid.days)))
            on_rows[grid.row(move.day)] += move.shares
        return {symbol: on_rows.cumsum().round(9) for symbol, on_rows in moved.items()}

    @cached_property
    def uncosted_beside(self) -> Floats:
        """The shares of unknown cost that are held in the step's own symbol."""
        beside = np.zeros(len(self.steps))
        for symbol, held in self.uncosted.items():
            numbers = self.by_symbol[symbol]
            beside[numbers] = held[self.rows[numbers]]
        return beside

    @cached_property
    def cost_unsure(self) -> Flags:
        """Shares of unknown cost were held too, or a part was spun off: the average may be another.

        Those from before the record count as held for good, unless all their sales fell on one
        day: whoever sells them bit by bit is likely to have more.
        """
        book = self.portfolio.book
        unsure: Flags = (self.uncosted_beside != 0) | (self.rows >= self.spin_off_rows)
        sold: dict[str, set[date]] = defaultdict(set)
        for sale in book.unknown_sales:
            sold[sale.trade.symbol].add(sale.trade.day)
        for symbol in self.by_symbol.keys() & set(book.unseen):
            numbers, days = self.by_symbol[symbol], sold[symbol]
            gone = min(days) if len(days) == 1 else date.max
            unsure[numbers] |= self.days[numbers] <= gone.toordinal()
        return unsure

    def flags(self, numbers: Iterable[int]) -> Flags:
        flags = np.zeros(len(self.steps), dtype=bool)
        flags[list(numbers)] = True
        return flags

    def count_so_far(self, flags: Flags) -> Ints:
        """Of the flagged steps in each step's cycle, up to and including itself."""
        counts = np.empty_like(self.cycles)
        counts[self.by_cycle] = flags[self.by_cycle].cumsum()
        return counts - (counts - flags)[self.firsts][self.cycles]

    def row_after(self, day: date) -> int:
        """The first row later than the day; one past the last if there is none."""
        return int(np.searchsorted(self.portfolio.grid.days, day.toordinal(), side="right"))

    def after(self, day: date) -> Flags:
        return self.rows >= self.row_after(day)

    def held_after_day(self, day: date) -> Iterator[Step]:
        """The steps whose position was open at some time after the day."""
        first = self.row_after(day)
        if first < len(self.portfolio.grid.days):
            still_open = (self.held_after != 0) & (self.until_rows >= first)
            yield from self.steps_of(np.flatnonzero(still_open))

    def of_symbols(self, holds: Callable[[str], bool]) -> Flags:
        return np.array([holds(symbol) for symbol in self.symbols], dtype=bool)[self.symbol_numbers]


@worked_out_once
def tape_of(portfolio: Portfolio) -> Tape:
    return Tape.of(portfolio.book, portfolio)


def _share_an_order(first: Step, second: Step) -> bool:
    one, other = (
        {fill.order for fill in events_of(Trade, step.events)} for step in (first, second)
    )
    return bool(one & other - {""})
