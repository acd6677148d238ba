"""Rules that force an exit: decided on a close, and traded at the next price."""

from datetime import date

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Step
from fomo_kernel.model.market import Flags
from fomo_kernel.rules.losers import held_a_loser, worst_closes
from fomo_kernel.rules.policy import Policy, Stake

Quote = tuple[int, float]  # a day's ordinal, and a price on it


def next_open(portfolio: Portfolio, symbol: str, day: int) -> Quote | None:
    """The first opening price on or after the day."""
    series = portfolio.market.series.get(symbol)
    if series is None or (bar := series.days.searchsorted(day)) == len(series.days):
        return None
    return series.days.item(bar), series.open.item(bar)


class ExitPolicy(Policy):
    """A kind only has to say where its `stop` lies. Broad funds are left alone."""

    def stop(self, stake: Stake) -> tuple[float, int]:
        """A price, and the first day from which a close past it ends the position."""
        raise NotImplementedError

    def set_up(self) -> None:
        tape, days = self.tape, self.portfolio.grid.days
        self.worst: list[float] = worst_closes(self.portfolio).tolist()
        self.last_days: list[int] = days[np.maximum(tape.until_rows - 1, 0)].tolist()
        self.exempt: list[bool] = tape.exempt.tolist()

    def watched(self) -> Flags:
        return np.zeros(len(self.tape.steps), dtype=bool)

    def had_chance(self, since: date) -> bool:
        return held_a_loser(self.portfolio, since, self._stocks(priced=True))

    def is_blind(self, since: date) -> bool:
        """A stock was held after that day whose closes are unknown."""
        unpriced = self._stocks(priced=False)
        return any(unpriced[step.number] for step in self.tape.held_after_day(since))

    def exit_after(self, step: Step, stake: Stake, not_before: int) -> Quote | None:
        """Where the stake is closed before its next step, on closes from `not_before` on."""
        number = step.number
        if self.exempt[number]:
            return None
        price, first_day = self.stop(stake)
        if step.symbol not in self.portfolio.market.series:
            return self._exit_shown_by_next_trade(step, stake.side, price, first_day)
        first_day = max(first_day, not_before)
        if not self.worst[number] < stake.side * price or self.last_days[number] < first_day:
            return None
        grid = self.portfolio.grid
        start = max(self.tape.rows.item(number), int(grid.days.searchsorted(first_day)))
        closes = grid.close[step.symbol][start : self.tape.until_rows.item(number)]
        past = closes < price if stake.side > 0 else closes > price
        offset = int(past.argmax())
        return self._next_price(step, grid.days.item(start + offset)) if past[offset] else None

    def _next_price(self, step: Step, decided: int) -> Quote | None:
        quote, following = next_open(self.portfolio, step.symbol, decided + 1), self._next(step)
        if following and (quote is None or following.day.toordinal() < quote[0]):
            quote = (following.day.toordinal(), following.price) if following.is_decision else None
        closed = self.portfolio.book.cycles[step.cycle].closed
        # Whoever closed the position that very day did what the rule asks.
        return None if quote and closed and closed.toordinal() <= quote[0] else quote

    def _exit_shown_by_next_trade(
        self, step: Step, side: float, price: float, first_day: int
    ) -> Quote | None:
        following = self._next(step)
        if following is None or not following.is_decision or following.day == step.day:
            return None
        day = following.day.toordinal()
        is_past = day > first_day and side * following.price < side * price
        return (day, following.price) if is_past else None

    def _next(self, step: Step) -> Step | None:
        number: int = self.tape.following.item(step.number)
        return self.tape.steps[number] if number >= 0 else None

    def _stocks(self, priced: bool) -> Flags:
        chosen = [self.portfolio.is_priced(symbol) == priced for symbol in self.tape.symbols]
        stocks: Flags = np.array(chosen, dtype=bool)[self.tape.symbol_numbers] & ~self.tape.exempt
        return stocks
