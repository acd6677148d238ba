"""A book together with its prices: what every analysis, rule and diagnosis is given."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from fomo_kernel.analytics.grid import Grid, build_grid
from fomo_kernel.analytics.obligations import amounts_at_stake, open_contracts
from fomo_kernel.model.book import Book, Holding, Step
from fomo_kernel.model.currencies import rough_rate
from fomo_kernel.model.market import STALE_DAYS, Floats, Ints, MarketData
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.performance import Evidence, Obligation, OpenContract, Position, TradedFill
from fomo_kernel.model.rule import Recalled

CHART_POINTS = 160
_EXPORTED_TOGETHER = timedelta(days=31)  # an account whose record ends earlier is of another time


class Portfolio(Struct, frozen=True, dict=True):
    book: Book
    market: MarketData
    stated_cash: float | None = None  # on the as-of date, in the currency of totals
    recalled: Recalled = field(default_factory=Recalled)
    undoubted: "Portfolio | None" = None  # without the holdings in `book.doubted`, if there are any

    @property
    def trusted(self) -> "Portfolio":
        """What findings and rules may judge."""
        return self.undoubted or self

    def recalling(self, recalled: Recalled) -> "Portfolio":
        undoubted = self.undoubted and self.undoubted.recalling(recalled)
        return Portfolio(self.book, self.market, self.stated_cash, recalled, undoubted)

    @cached_property
    def grid(self) -> Grid:
        return build_grid(self.book, self.market)

    def is_priced(self, symbol: str) -> bool:
        return symbol in self.market.series

    def has_market_price(self, symbol: str) -> bool:
        """Of a holding. One that was opened long after the prices end has only its own fills."""
        bars, opened = self.market.series.get(symbol), self._opened.get(symbol, date.min)
        return bars is not None and opened.toordinal() - bars.quoted[1] <= STALE_DAYS

    @cached_property
    def _opened(self) -> dict[str, date]:
        return {cycle.symbol: cycle.opened for cycle in self.book.cycles if not cycle.closed}

    def currency_of(self, symbol: str) -> str:
        """Also for a symbol that the book has never held."""
        series = self.market.series.get(symbol)
        known = self.book.currencies.get(symbol) or self.book.contracts.currencies.get(symbol)
        return known or (series or self.market).currency

    def rate(self, symbol: str) -> Floats | None:
        """On each row, one unit of the symbol's currency in the currency of totals."""
        return self.grid.rate.get(self.currency_of(symbol))

    def rate_now(self, symbol: str) -> float:
        """Zero if unknown."""
        rate = self.rate(symbol)
        return 0.0 if rate is None else rate.item(-1)

    def converted(self, amounts: Mapping[str, Decimal]) -> float:
        """Their sum at today's rates, without the currencies that have none."""
        rates = self.grid.rate
        return sum((float(n) * rates[c].item(-1) for c, n in amounts.items() if c in rates), 0.0)

    def rate_at(self, step: Step) -> float | None:
        """Of its day, into the currency of totals."""
        rate = self.rate(step.symbol)
        return None if rate is None else rate.item(self.grid.row(step.day))

    @cached_property
    def chart_rows(self) -> Ints:
        """The rows on which every curve is sampled."""
        firsts = self.book.steps[:1] + self.book.contracts.steps[:1]
        first = min((self.grid.row(step.day) for step in firsts), default=0)
        last = len(self.grid.days) - 1
        return np.unique(np.linspace(first, last, CHART_POINTS).round().astype(np.int64))

    @property
    def chart_days(self) -> tuple[date, ...]:
        return tuple(map(self.grid.day, self.chart_rows.tolist()))

    @cached_property
    def cash(self) -> float | None:
        """Known cash on the as-of date."""
        if self.stated_cash is not None or not self.book.cash:
            return self.stated_cash
        left = self.converted(self.book.cash)
        return left if left >= 0 else None  # more was spent, so money came in unseen

    @cached_property
    def value(self) -> float:
        """What weights are shares of: gross holdings, contracts, and known cash."""
        held = sum(abs(self._value(holding) or 0.0) for holding in self.book.holdings.values())
        return held + self._with_cash(self._valued_contracts) + self.in_expired

    @cached_property
    def in_expired(self) -> float:
        """What was in contracts when the record ended, if they have expired since.

        Left out, it would give the rest weights that they never had. Cash stated later has it.
        """
        book = self.book
        counted = book.cash_day if book.cash else date.min
        lapses = [
            lapse
            for lapse in book.contracts.lapses
            if lapse.record_stops and lapse.ending.day > counted
            if book.movements[-1].event.day - lapse.record_stops <= _EXPORTED_TOGETHER
        ]
        if not lapses or self.stated_cash is not None:
            return 0.0
        then = self._with_cash(self._valued(open_contracts(book, lapses)))
        return max(0.0, then - self._with_cash(self._valued_contracts))

    @property
    def spare_cash(self) -> float | None:
        return self._spare_beside(self._valued_contracts)

    def _spare_beside(self, contracts: list[OpenContract]) -> float | None:
        """What a sold put may call on is counted once, with the put."""
        puts = (c for c in contracts if c.obligation is Obligation.MUST_BUY)
        return self.cash and max(0.0, self.cash - sum(put.value or 0.0 for put in puts))

    def _with_cash(self, contracts: list[OpenContract]) -> float:
        return sum(c.value or 0.0 for c in contracts) + (self._spare_beside(contracts) or 0.0)

    @cached_property
    def _whole(self) -> float:
        """Zero if anything held has no rate, since no weight is then true."""
        held = (*self.book.holdings.values(), *self.book.contracts.holdings.values())
        return self.value if all(h.currency in self.grid.rate for h in held) else 0.0

    @cached_property
    def _valued_contracts(self) -> list[OpenContract]:
        return self._valued(open_contracts(self.book))

    def _valued(self, contracts: list[OpenContract]) -> list[OpenContract]:
        rates = {currency: rate.item(-1) for currency, rate in self.grid.rate.items()}
        return [
            replace(each, value=amount * rates[each.currency]) if each.currency in rates else each
            for each, amount in zip(contracts, amounts_at_stake(contracts), strict=True)
        ]

    @cached_property
    def contracts(self) -> tuple[OpenContract, ...]:
        """The open ones, largest first. Beside shares of unknown value they have no weight."""
        whole = 0.0 if any(p.value is None for p in self.positions) else self._whole
        weighed = (
            replace(contract, weight=(contract.value or 0.0) / whole) if whole else contract
            for contract in self._valued_contracts
        )
        return tuple(sorted(weighed, key=lambda c: (-(c.value or 0), -c.amount, c.symbol)))

    def contracts_on(self, symbol: str, shares: Decimal) -> list[OpenContract]:
        """The open ones, as they would stand beside that many shares: a call needs its cover."""
        holding = Holding(symbol, self.currency_of(symbol), shares, shares, ZERO)
        book = replace(self.book, holdings={symbol: holding})
        return [c for c in self._valued(open_contracts(book)) if c.terms.underlying == symbol]

    @cached_property
    def stakes(self) -> dict[str, float]:
        """The money in each symbol: its shares and the contracts on it."""
        stakes = {position.symbol: abs(position.value or 0.0) for position in self.positions}
        for contract in self.contracts:
            underlying = contract.terms.underlying
            stakes[underlying] = stakes.get(underlying, 0.0) + (contract.value or 0.0)
        return stakes

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """Largest first."""
        positions = (
            self._position(holding, self._opened.get(symbol), self._whole)
            for symbol, holding in self.book.holdings.items()
        )
        return tuple(sorted(positions, key=lambda p: (-self.rough_value(p), p.symbol)))

    def rough_value(self, position: Position) -> float:
        """Never negative. Also for one that has no exchange rate."""
        if position.value is not None:
            return abs(position.value)
        return abs(position.own_value or 0.0) * rough_rate(position.currency, self.market.currency)

    def last_price(self, symbol: str) -> float | None:
        price = self.grid.close[symbol].item(-1)
        return None if np.isnan(price) or symbol in self.market.uncounted else price

    def evidence(self, step: Step, effect: float | None = None) -> Evidence:
        """A contract's price is shown as it is quoted: for one share, or one point."""
        terms = self.book.contracts.terms.get(step.symbol)
        price = step.price / float(terms.multiplier) if terms else step.price
        currency = self.currency_of(step.symbol)
        split = self.book.split_since(step.symbol, step.day)
        traded = (
            () if split == 1 else (TradedFill(step.shares / split, price * split, step.source),)
        )
        return Evidence(
            step.day, step.symbol, step.shares, price, currency, step.source, effect, traded
        )

    def _value(self, holding: Holding) -> float | None:
        price, rate = self.last_price(holding.symbol), self.rate(holding.symbol)
        if price is None or rate is None:
            return None
        return float(holding.shares) * price * rate.item(-1)

    def _position(self, holding: Holding, opened: date | None, whole: float) -> Position:
        price, value = self.last_price(holding.symbol), self._value(holding)
        priced, costed = self.has_market_price(holding.symbol), float(holding.costed_shares)
        cost = float(holding.cost)
        return Position(
            symbol=holding.symbol,
            currency=holding.currency,
            shares=holding.shares,
            average_cost=cost / costed if costed else None,
            cost=cost if costed else None,
            price=price,
            own_value=None if price is None else float(holding.shares) * price,
            unrealized=costed * price - cost if priced and costed and price is not None else None,
            priced=priced,
            value=value,
            weight=abs(value) / whole if whole and value is not None else None,
            opened=opened,
            instrument=self.market.instrument(holding.symbol),
            asset=self.book.asset(holding.symbol),
        )
