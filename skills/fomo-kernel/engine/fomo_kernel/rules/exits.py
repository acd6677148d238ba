"""Rules that force an exit: decided on a close, and traded at the next price."""

from bisect import bisect_left
from datetime import date

import numpy as np

from fomo_kernel.analytics.last_prices import last_closes
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.analytics.tape import in_place, tape_of
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import LONG_WEEKEND, Flags, Floats
from fomo_kernel.rules.policy import SAME_PRICE, Policy, Stake

Quote = tuple[int, float]  # a day's ordinal, and a price on it


def next_open(portfolio: Portfolio, symbol: str, day: int) -> Quote | None:
    """The first opening price on or after the day."""
    series = portfolio.market.series.get(symbol)
    if series is None:
        return None
    days = in_place(series.days)
    bar = bisect_left(days, day)
    return (days[bar], series.open.item(bar)) if bar < len(days) else None


class ExitPolicy(Policy):
    """A kind only has to say where its `stop` lies. Broad funds are left alone."""

    def stop(self) -> tuple[float, int]:
        """The loss that a close may not pass, and the position's age in days from which on."""
        raise NotImplementedError

    def set_up(self) -> None:
        tape, days = self.tape, self.portfolio.grid.days
        loss, self.age = self.stop()
        self.loss = loss + SAME_PRICE
        # An unpriced stock has no closes, so -inf makes `exit_after` look at its next trade.
        worst = np.where(tape.priced, worst_closes(self.portfolio), -np.inf)
        self.worst = np.where(tape.exempt | tape.mistyped | tape.leftovers, np.inf, worst)
        self.until_rows = np.minimum(tape.until_rows, tape.spin_off_rows)
        self.last_days = days[np.minimum(tape.until_rows, len(days) - 1)]

    def watched(self) -> Flags:
        return np.zeros(len(self.tape.steps), dtype=bool)

    def may_bind(self) -> Flags:
        tape = self.tape
        stops = tape.costs_after * (np.sign(tape.held_after) - self.loss + SAME_PRICE)
        oldest = tape.ages + self.last_days - tape.days
        may_bind: Flags = (self.worst < stops) & (oldest >= self.age)
        return may_bind

    def had_chance(self, since: date) -> bool:
        """A stop that could be checked on fewer than half of the stocks earns no praise."""
        seen = self._quoted(since) & ~self.tape.exempt
        is_mostly_seen = len(self._held(since, seen)) >= len(self.blind_to(since))
        return is_mostly_seen and held_a_loser(self.portfolio, since, seen)

    def blind_to(self, since: date) -> tuple[str, ...]:
        """The stocks held after that day whose closes are unknown."""
        return tuple(sorted(self._held(since, ~self._quoted(since) & ~self.tape.exempt)))

    def _held(self, since: date, among: Flags) -> set[str]:
        return {step.symbol for step in self.tape.held_after_day(since) if among[step.number]}

    def may_be_due(self, since: date) -> bool:
        """A last close is past the stop, and the day after it has come but has no prices yet."""
        tape, grid, ends = self.tape, self.portfolio.grid, last_closes(self.portfolio)
        for step in tape.steps_of(tape.lasts[tape.held_after[tape.lasts] != 0]):
            end, number = ends.get(step.symbol, date.min), step.number
            is_old_enough = tape.ages[number] + (end - step.day).days >= self.age
            if (since - end).days <= LONG_WEEKEND and is_old_enough:
                side, close = tape.sides[number], grid.close[step.symbol][grid.row(end)]
                stop = tape.costs_after[number] * (side - self.loss)
                if max(side * close, self.worst[number]) < stop:
                    return True
        return False

    def exit_after(self, step: Step, stake: Stake, not_before: int) -> Quote | None:
        """Where the stake is closed before its next step, on closes from `not_before` on."""
        number, first_day = step.number, stake.opened + self.age
        # As in `worst`, a short's prices are negated, so that past the stop is always below it.
        stop = stake.cost * (stake.side - self.loss)
        if not self.worst.item(number) < stop or self.last_days.item(number) < first_day:
            return None
        if not self.tape.priced.item(number):
            return self._exit_shown_by_next_trade(step, stake.side, stop, first_day)
        grid, first_day = self.portfolio.grid, max(first_day, not_before)
        row, until = self.tape.rows.item(number), self.until_rows.item(number)
        if grid.days.item(row) < first_day:
            row = grid.rows.get(first_day) or int(grid.days.searchsorted(first_day))
        for place, close in enumerate(in_place(grid.close[step.symbol])[row:until]):
            if stake.side * close < stop:
                return self._next_price(step, grid.days.item(row + place))
        return None

    def _quoted(self, since: date) -> Flags:
        """The steps of positions that have a trusted cost and closes after that day."""
        series, day = self.portfolio.market.series, since.toordinal()
        quoted = self.tape.of_symbols(lambda s: s in series and series[s].quoted[1] > day)
        is_whole = self.tape.spin_off_rows == len(self.portfolio.grid.days)
        return np.asarray(quoted & is_whole & ~self.tape.mistyped)

    def _next_price(self, step: Step, decided: int) -> Quote | None:
        quote, following = next_open(self.portfolio, step.symbol, decided + 1), self._next(step)
        if following and (quote is None or following.day.toordinal() < quote[0]):
            quote = (following.day.toordinal(), following.price) if following.is_decision else None
        # Whoever closed the position that very day did what the rule asks.
        while quote and following and following.day.toordinal() <= quote[0]:
            if not following.held_after or self.tape.leftovers.item(following.number):
                return None
            following = self._next(following)
        return quote

    def _exit_shown_by_next_trade(
        self, step: Step, side: float, stop: float, first_day: int
    ) -> Quote | None:
        following = self._next(step)
        if following is None or not following.is_decision or following.day == step.day:
            return None
        day = following.day.toordinal()
        is_past = day > first_day and side * following.price < stop
        return (day, following.price) if is_past else None

    def _next(self, step: Step) -> Step | None:
        number: int = self.tape.following.item(step.number)
        return self.tape.steps[number] if number >= 0 else None


@worked_out_once
def worst_closes(portfolio: Portfolio) -> Floats:
    """For each step, the lowest close until the next; for a short, minus the highest."""
    tape = tape_of(portfolio)
    worst = np.full(len(tape.steps), np.inf)
    spans = np.column_stack((tape.rows, tape.until_rows))
    for side in (1, -1):
        held = (tape.until_rows > tape.rows) & (side * tape.held_after > 0)
        for symbol, chosen in tape.by_symbol_among(held).items():
            closes = np.append(side * portfolio.grid.close[symbol], np.inf)
            worst[chosen] = np.fmin.reduceat(closes, spans[chosen].ravel())[::2]
    return worst


def held_a_loser(portfolio: Portfolio, since: date, among: Flags) -> bool:
    """Whether a position left by one of those steps stood at a loss after that day."""
    tape = tape_of(portfolio)
    first = tape.row_after(since)
    for step in tape.held_after_day(since):
        if among[number := step.number] and not tape.leftovers[number]:
            rows = slice(max(first, tape.rows[number]), tape.until_rows[number])
            prices = portfolio.grid.close[step.symbol][rows]
            if (following := tape.following[number]) >= 0 and tape.decided[following]:
                prices = np.append(prices, tape.prices[following])
            cost = tape.costs_after[number]
            if (np.sign(step.held_after) * (prices - cost) < -SAME_PRICE * cost).any():
                return True
    return False
