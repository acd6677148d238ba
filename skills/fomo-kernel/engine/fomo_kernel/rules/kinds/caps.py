"""Rules that cap one stock, or one sector, at a share of the book."""

import math
from collections import defaultdict

import numpy as np

from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.policy import Policy, Stake
from fomo_kernel.rules.sizes import ROUNDING, Sizes, sizes_of


class MaxPosition(Policy):
    """No buy may take one stock past a share of the book."""

    def set_up(self) -> None:
        tape, self.sizes, self.cap = self.tape, sizes_of(self.portfolio), self.value / 100
        share_price = np.where(tape.prices > 0, tape.prices * tape.rates, np.nan)
        self.most_shares = self.cap * self.sizes.book_after / share_price
        self.uncosted = np.abs(tape.uncosted_beside)
        self.cannot_judge = self.sizes.cannot_judge(self.cap)

    def watched(self) -> Flags:
        return (self.tape.entries | self.tape.contributed) & ~self.tape.exempt

    def may_bind(self) -> Flags:
        return np.abs(self.tape.held_after) + self.uncosted > self.most_shares

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        most: float = self.most_shares.item(step.number)
        held: float = stake.held + self.uncosted.item(step.number)
        if held + shares <= most * ROUNDING:
            return shares
        if self.cannot_judge[step.number] or math.isnan(most):
            return None
        row = self.tape.rows.item(step.number)
        if self.accuses and held + shares <= most * ROUNDING * self.sizes.leeway(row):
            return None
        return max(0.0, most - held)

    def over_cap(self, row: int) -> set[tuple[str, ...]]:
        values, book = self.sizes.closing(row)
        over = np.abs(values) > self.cap * ROUNDING * book
        instrument = self.portfolio.market.instrument
        return {(s,) for s, n in self.tape.symbols.items() if over[n] and not instrument(s).exempt}


class _Sector:
    """One sector or theme. A day's buys in it are cut together, all by the same fraction."""

    def __init__(self, symbols: list[str], sizes: Sizes, buys: Flags, cap: float) -> None:
        tape = sizes.tape
        self.symbols = tuple(symbols)
        self.numbers = [tape.symbols[symbol] for symbol in symbols]
        self.kept = np.maximum(sizes.values[self.numbers], 0)
        self.bought = np.zeros(len(sizes.book))
        for kept, symbol in zip(self.kept, symbols, strict=True):
            steps = tape.by_symbol[symbol][buys[tape.by_symbol[symbol]]]
            bought = np.minimum(np.bincount(tape.rows[steps], tape.amounts[steps], len(kept)), kept)
            kept -= bought
            self.bought += bought
        self.limit = cap * sizes.book
        self.is_ever_over = bool((self.kept.sum(axis=0) + self.bought > self.limit).any())
        self.ruled = np.ones(len(symbols))  # the share of each real position that the walk holds
        self.row, self.fraction, self.value = -1, 1.0, 0.0  # the last row that was asked about

    def fraction_allowed(self, row: int) -> float:
        if row != self.row:
            held, bought = float(self.ruled @ self.kept[:, row]), self.bought.item(row)
            self.row, self.fraction, limit = row, 1.0, self.limit.item(row)
            self.value = held + bought if bought else 0.0
            if self.value > limit * ROUNDING:
                self.fraction = max(0.0, limit - held) / bought
        return self.fraction


class MaxSector(Policy):
    """No buy may take one sector or theme past a share of the book. A short adds nothing to one."""

    def set_up(self) -> None:
        self.sizes, self.cap = sizes_of(self.portfolio), self.value / 100
        members = defaultdict(list)
        for symbol in self.tape.symbols:
            for driver in self.portfolio.market.instrument(symbol).drivers:
                members[driver].append(symbol)
        buys = self.watched()
        self.groups = [_Sector(symbols, self.sizes, buys, self.cap) for symbols in members.values()]
        self.places: dict[str, list[tuple[_Sector, int]]] = {}
        for group in self.groups:
            for place, symbol in enumerate(group.symbols):
                self.places.setdefault(symbol, []).append((group, place))
        self.cannot_judge = self.sizes.cannot_judge(self.cap)
        self.book: list[float] = self.sizes.book.tolist()

    def watched(self) -> Flags:
        return self.tape.entries & ~self.tape.exempt & (self.tape.shares > 0)

    def recorded(self) -> Flags:
        tape = self.tape
        return tape.of_symbols(self.places.__contains__) & (tape.shares > 0) & (tape.held_after > 0)

    def may_bind(self) -> Flags:
        crowded = [
            number for group in self.groups if group.is_ever_over for number in group.numbers
        ]
        return np.isin(self.tape.symbol_numbers, crowded)

    def allowed(self, step: Step, shares: float, stake: Stake) -> float | None:
        places, row = self.places.get(step.symbol), self.tape.rows.item(step.number)
        if places is None or math.isnan(self.book[row]):
            return None
        fraction = min([group.fraction_allowed(row) for group, _ in places])
        if fraction < 1 and self.cannot_judge[step.number]:
            return None
        if fraction < 1 and self.accuses:
            leeway = ROUNDING * self.sizes.leeway(row)
            if all(group.value <= group.limit.item(row) * leeway for group, _ in places):
                return None
        return shares * fraction

    def record(self, step: Step, shares: float, stake: Stake) -> None:
        for group, place in self.places[step.symbol]:
            group.ruled[place] = (stake.held + shares) / step.held_after

    def over_cap(self, row: int) -> set[tuple[str, ...]]:
        values, book = self.sizes.closing(row)
        longs, limit = np.maximum(values, 0), self.cap * ROUNDING * book
        return {group.symbols for group in self.groups if longs[group.numbers].sum() > limit}
