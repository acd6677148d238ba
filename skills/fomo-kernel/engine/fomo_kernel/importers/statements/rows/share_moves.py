"""Shares that come or go without a trade: transfers, splits, mergers and spin-offs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from fomo_kernel.importers.securities.symbols import CUSIP
from fomo_kernel.importers.statements.layout import BUYS, FILLS, REORGANISATIONS, SPLITS, Meaning
from fomo_kernel.importers.statements.rows.cash import cash_currency
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.move_pairs import (
    Move,
    days_apart,
    name_of,
    name_start,
    paired,
    shared_words,
    start_of,
)
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.model.events import (
    NEW_SHARES_WITHIN,
    SMALL_PART,
    CashFlow,
    CashKind,
    Conversion,
    Event,
    Split,
    Transfer,
)
from fomo_kernel.model.money import CENT, ZERO

GOING_OUT = (Meaning.TRANSFER_OUT, Meaning.SPLIT_OUT, Meaning.WITHDRAWAL)
_KEPT_WORDS = 3
_ALL_LOST = Decimal("0.995"), Decimal("1.1")  # of the price paid, since a loss also holds the fees


class ShareMoves:
    """`names` are the symbols that the file trades, each with a name that it goes by."""

    def __init__(
        self,
        outcome: Outcome,
        names: Iterable[tuple[str, str]],
        entries: Sequence[ParsedRow],
        moves: Sequence[Move],
    ) -> None:
        self._outcome, self._moves = outcome, moves
        self._names: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for symbol, name in sorted(names):
            if name and not CUSIP.fullmatch(symbol):
                self._names[start_of(name)][symbol] = name
        self.last_day = max((entry.day for entry in entries), default=date.min)
        self._tickers: dict[str, str] = {}  # by CUSIP
        self._fills: dict[tuple[str, str], list[ParsedRow]] = defaultdict(list)
        self._last_paid: dict[tuple[str, str], date] = defaultdict(lambda: date.min)
        for entry in entries:
            held = entry.account, entry.security.symbol
            if entry.meaning in FILLS and entry.quantity:
                self._fills[held].append(entry)
            elif (entry.cash or 0) > 0:
                self._last_paid[held] = max(entry.day, self._last_paid[held])

    def add(self, moves: Sequence[Move], payouts: Sequence[Move]) -> None:
        together: dict[tuple[str, date, bool], list[Move]] = defaultdict(list)
        for move in moves:
            if move.entry.meaning in REORGANISATIONS and move.shares:
                together[move.entry.account, move.entry.day, move.entry.meaning in SPLITS].append(
                    move
                )
            else:
                self._alone(move)
        lone: list[Move] = []
        for legs in together.values():
            pairs, single = paired(legs, self._may_replace, self.symbol)
            for old, new in pairs:
                if old.entry.meaning is Meaning.MERGER:
                    self._merge(old, new, self._cash_for(old, new, payouts))
                else:
                    self._exchange(old, new)
            lone += single
        # Where cash was paid too, the new shares are only part of the price.
        paid = set(map(self.symbol, payouts))
        unpaid = [leg for leg in lone if not leg.entry.cash and self.symbol(leg) not in paid]
        for old, new in days_apart(unpaid):
            if self._may_replace(old, new):
                self._exchange(old, new)
                lone.remove(old)
                lone.remove(new)
        arrivals = (*lone, *(move for move in moves if move.entry.meaning not in REORGANISATIONS))
        arrived = {(m.entry.account, self.symbol(m)) for m in arrivals if _is_free_arrival(m)}
        for move in lone:
            self._outcome.lone_legs.append(move.entry.line)
            # Rights that were given and then lapse leave no result uncounted.
            was_free = (move.entry.account, self.symbol(move)) in arrived
            was_bought = any(fill.price or fill.cash for fill in self._earlier_fills(move))
            self._alone(move, is_noted=was_free and not was_bought)

    def _earlier_fills(self, move: Move, symbol: str = "") -> list[ParsedRow]:
        fills = self._fills[move.entry.account, symbol or self.symbol(move)]
        return [fill for fill in fills if fill.day < move.entry.day]

    def held_before(self, move: Move, symbol: str = "") -> Decimal:
        """By the file's fills alone."""
        fills = self._earlier_fills(move, symbol)
        return sum(
            (abs(f.quantity or ZERO) * (1 if f.meaning in BUYS else -1) for f in fills), ZERO
        )

    def is_written_off(self, move: Move) -> bool:
        """The broker books all that the shares cost as a loss."""
        buys = [fill for fill in self._earlier_fills(move) if fill.meaning in BUYS]
        count = sum((abs(buy.quantity or ZERO) for buy in buys), ZERO)
        cost = sum((abs((buy.quantity or ZERO) * (buy.price or ZERO)) for buy in buys), ZERO)
        paid = self._last_paid[move.entry.account, move.entry.security.symbol]
        if (
            not (move.result and move.shares and cost)
            or (move.entry.day - paid).days <= NEW_SHARES_WITHIN
        ):
            return False
        return _ALL_LOST[0] <= move.result / move.shares * count / cost <= _ALL_LOST[1]

    def _may_replace(self, old: Move, new: Move) -> bool:
        """Two stocks may split on one day, one of them in reverse, with a row for each change."""
        if new.entry.meaning not in SPLITS or self.symbol(old) == self.symbol(new):
            return True
        if _are_at_value(old, new):
            return True
        leaves_some = self.held_before(old) > abs(old.shares or ZERO)
        return not self._earlier_fills(old) or not (self._earlier_fills(new) or leaves_some)

    def _merge(self, old: Move, new: Move, cash: Decimal) -> None:
        """With more than a little cash, the old shares' cost is not that of the new ones."""
        prices = (
            abs(fill.price or (fill.cash or ZERO) / (fill.quantity or 1))
            for fill in self._earlier_fills(old)
        )
        if 0 < SMALL_PART * max(prices, default=ZERO) * abs(old.shares or ZERO) < cash:
            self._outcome.note("cash_and_shares", old.entry)
            self._alone(old, is_noted=True)
            return self._alone(new)
        self._pay(old, cash)
        return self._exchange(old, new)

    def _pay(self, old: Move, cash: Decimal) -> None:
        if cash > CENT:
            flow = CashFlow(
                **self._outcome.fields_of(old.entry),
                kind=CashKind.DIVIDEND,
                amount=cash,
                currency=cash_currency(old.entry),
                symbol=self.symbol(old),
            )
            self._outcome.events.append((old.entry, flow))

    def _cash_for(self, old: Move, new: Move, payouts: Sequence[Move]) -> Decimal:
        """Legs that are both booked at their value bring no cash of their own."""
        places = {(old.entry.account, self.symbol(leg)) for leg in (old, new)}
        paid = [
            payout
            for payout in payouts
            if (payout.entry.account, self.symbol(payout)) in places
            if abs((payout.entry.day - old.entry.day).days) <= NEW_SHARES_WITHIN
        ]
        own = [] if new.entry.cash else [old]
        return sum((max(move.entry.cash or ZERO, ZERO) for move in (*own, *paid)), ZERO)

    def _alone(self, move: Move, is_noted: bool = False) -> None:
        entry, symbol = move.entry, self.symbol(move)
        if entry.meaning in SPLITS:
            split = Split(
                **self._outcome.fields_of(move.entry),
                symbol=symbol,
                ratio=entry.ratio,
                change=move.shares,
            )
            self._record(move, split, "split")
        elif move.shares:
            # More of a stock that is held, for money, was subscribed to.
            is_paid = move.shares > 0 > (entry.cash or 0) and self.held_before(move) > 0
            is_paid = is_paid and entry.meaning in (Meaning.SPIN_OFF, Meaning.MERGER)
            has_cost = (
                is_paid or entry.meaning is Meaning.TRANSFER_IN
            ) and not entry.security.in_pence
            transfer = Transfer(
                **self._outcome.fields_of(move.entry),
                symbol=symbol,
                quantity=move.shares,
                currency=entry.security.currency,
                unit_cost=abs(entry.price) if has_cost and entry.price else None,
                distributed=entry.meaning is Meaning.SPIN_OFF and not is_paid,
                may_be_split=entry.word.casefold() == "distribution",
                name=name_of_code(symbol, move) if move.shares < 0 else "",
            )
            self._record(move, transfer, "transfer")
            if entry.meaning is Meaning.MERGER and move.shares < 0 and not is_noted:
                self._outcome.note("taken_over", entry)
            elif entry.meaning is Meaning.SELL:
                self._outcome.note("for_nothing", entry)
        else:
            self._outcome.leave(entry.line, "unclear_move", word=entry.word[:40])
        if move.shares is None and not entry.ratio:
            self._outcome.note("unclear_move", entry)

    def _exchange(self, old: Move, new: Move) -> None:
        given, received = abs(old.shares or Decimal(0)), new.shares or Decimal(0)
        symbol, into = self.symbol(old), self.symbol(new)
        is_split = new.entry.meaning in SPLITS
        if is_split and CUSIP.fullmatch(symbol) and not self._earlier_fills(old):
            symbol = into
        event = Conversion(
            **self._outcome.fields_of(new.entry),
            symbol=symbol,
            into=into,
            given=given,
            received=received,
            name=name_of_code(symbol, old),
        )
        reason = "split" if is_split else "merger"
        self._record(new, event, reason)
        self._outcome.leave(old.entry.line, reason)
        if _are_at_value(old, new):
            for_new = -(new.entry.cash or ZERO)
            if (for_a_fraction := (old.entry.cash or ZERO) - for_new) * received < for_new:
                self._pay(old, for_a_fraction)

    def symbol(self, move: Move) -> str:
        """Shares that no longer trade are listed by CUSIP."""
        symbol = move.entry.security.symbol
        if CUSIP.fullmatch(symbol) and symbol not in self._tickers:
            legs = (m for m in self._moves if m.entry.security.symbol == symbol)
            self._tickers[symbol] = self._ticker(next(legs, move)) or symbol
        return self._tickers.get(symbol, symbol)

    def _ticker(self, move: Move) -> str | None:
        """The funds of one family begin alike, so a name may fit several, or the wrong one."""
        start = name_start(move)
        named = self._names.get(start, {})
        held = {symbol: abs(self.held_before(move, symbol)) for symbol in named}
        whole = [symbol for symbol in named if held[symbol] == abs(move.shares or ZERO) > 0]
        beside = {
            leg.entry.security.symbol
            for leg in self._moves
            if leg.entry.meaning in SPLITS and leg.entry.day == move.entry.day
            if name_start(leg) == start and not CUSIP.fullmatch(leg.entry.security.symbol)
        }
        if not beside or move.entry.meaning not in SPLITS:
            fitting = whole or [symbol for symbol in named if held[symbol]] or list(named)
        elif beside.isdisjoint(named):  # the ticker changes too
            fitting = whole
        else:  # if none fits, it takes the ticker of the leg that it is paired with
            fitting = [s for s in named if s in beside and (s in whole or len(beside) == 1)]
        likeness = {symbol: shared_words(named[symbol], name_of(move)) for symbol in fitting}
        best = [symbol for symbol in fitting if likeness[symbol] == max(likeness.values())]
        return best[0] if len(best) == 1 else None

    def _record(self, move: Move, event: Event, reason: str) -> None:
        self._outcome.events.append((move.entry, event))
        self._outcome.leave(move.entry.line, reason)


def name_of_code(symbol: str, move: Move) -> str:
    """By which the book may find shares that another export bought under their ticker."""
    return " ".join(name_of(move).split()[:_KEPT_WORDS]) if CUSIP.fullmatch(symbol) else ""


def _is_free_arrival(move: Move) -> bool:
    return (move.shares or 0) > 0 and not move.entry.price


def _are_at_value(old: Move, new: Move) -> bool:
    """Booked as a sale of the old shares and a purchase of the new ones."""
    sold, bought = old.entry, new.entry
    is_one_currency = cash_currency(sold) == cash_currency(bought)
    return is_one_currency and (bought.cash or 0) < 0 < (sold.cash or 0)
