"""Shares that come or go without a trade: transfers, splits, mergers, spin-offs and takeovers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from itertools import permutations

from msgspec import Struct

from fomo_kernel.importers.securities.symbols import CUSIP
from fomo_kernel.importers.statements.layout import (
    BUYS,
    FILLS,
    REORGANISATIONS,
    SPLITS,
    Meaning,
)
from fomo_kernel.importers.statements.rows.cash import cash_currency
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.pricing import in_one_currency, rounded
from fomo_kernel.model.events import (
    NEW_SHARES_WITHIN,
    CashFlow,
    CashKind,
    Conversion,
    Event,
    Side,
    Split,
    Trade,
    TradeKind,
    Transfer,
)
from fomo_kernel.model.money import CENT, ZERO
from fomo_kernel.tables.spelling import tokens

GOING_OUT = (Meaning.TRANSFER_OUT, Meaning.SPLIT_OUT, Meaning.WITHDRAWAL)
_NAME_WORDS = 2  # brokers cut names short and append notes, so only the start is compared
_KEPT_WORDS = 3
_MOST_LONE_LEGS = 200
_ALL_LOST = Decimal("0.995"), Decimal("1.1")  # of the price paid, since a loss also holds the fees
_SMALL_PART = Decimal("0.05")  # of what the shares cost, as is paid for a fraction of one


class Move(Struct, frozen=True):
    entry: ParsedRow
    shares: Decimal | None  # negative going out; None if the row's figures cannot be read
    description: str
    result: Decimal | None = None  # as the broker states it


class ShareMoves:
    """`names` gives the symbol of each company name that the file's other rows use."""

    def __init__(
        self, outcome: Outcome, names: dict[tuple[str, ...], str], entries: Sequence[ParsedRow]
    ) -> None:
        self._outcome, self._names = outcome, names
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
            pairs, single = _paired(legs, self._may_replace)
            for old, new in pairs:
                if old.entry.meaning is Meaning.MERGER:
                    self._merge(old, new, self._cash_for(old, new, payouts))
                else:
                    self._exchange(old, new)
            lone += single
        # Where cash was paid too, the new shares are only part of the price.
        paid = set(map(self.symbol, payouts))
        unpaid = [leg for leg in lone if not leg.entry.cash and self.symbol(leg) not in paid]
        for old, new in _days_apart(unpaid):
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

    def _earlier_fills(self, move: Move) -> list[ParsedRow]:
        fills = self._fills[move.entry.account, move.entry.security.symbol]
        return [fill for fill in fills if fill.day < move.entry.day]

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
        fills = self._earlier_fills(old)
        held = sum(abs(f.quantity or ZERO) * (1 if f.meaning in BUYS else -1) for f in fills)
        return not fills or not (self._earlier_fills(new) or held > abs(old.shares or ZERO))

    def _merge(self, old: Move, new: Move, cash: Decimal) -> None:
        """With more than a little cash, the old shares' cost is not that of the new ones."""
        prices = (
            abs(fill.price or (fill.cash or ZERO) / (fill.quantity or 1))
            for fill in self._earlier_fills(old)
        )
        if 0 < _SMALL_PART * max(prices, default=ZERO) * abs(old.shares or ZERO) < cash:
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
        places = {(old.entry.account, old.entry.day, self.symbol(leg)) for leg in (old, new)}
        paid = [p for p in payouts if (p.entry.account, p.entry.day, self.symbol(p)) in places]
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
            granted = entry.meaning is Meaning.TRANSFER_IN and not entry.security.in_pence
            transfer = Transfer(
                **self._outcome.fields_of(move.entry),
                symbol=symbol,
                quantity=move.shares,
                currency=entry.security.currency,
                unit_cost=abs(entry.price) if granted and entry.price else None,
                distributed=entry.meaning is Meaning.SPIN_OFF,
                name=_name_of_code(symbol, move) if move.shares < 0 else "",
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
            name=_name_of_code(symbol, old),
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
        if CUSIP.fullmatch(symbol):
            return self._names.get(name_start(move.entry, move.description), symbol)
        return symbol

    def _record(self, move: Move, event: Event, reason: str) -> None:
        self._outcome.events.append((move.entry, event))
        self._outcome.leave(move.entry.line, reason)


def _name_of_code(symbol: str, move: Move) -> str:
    """By which the book may find shares that another export bought under their ticker."""
    name = move.entry.security.name or move.description
    return " ".join(name.split()[:_KEPT_WORDS]) if CUSIP.fullmatch(symbol) else ""


def _is_free_arrival(move: Move) -> bool:
    return (move.shares or 0) > 0 and not move.entry.price


def _are_at_value(old: Move, new: Move) -> bool:
    """Booked as a sale of the old shares and a purchase of the new ones."""
    sold, bought = old.entry, new.entry
    is_one_currency = cash_currency(sold) == cash_currency(bought)
    return is_one_currency and (bought.cash or 0) < 0 < (sold.cash or 0)


def name_start(entry: ParsedRow, description: str) -> tuple[str, ...]:
    return tuple(tokens(entry.security.name or description)[:_NAME_WORDS])


def _paired(
    legs: Sequence[Move], fit: Callable[[Move, Move], bool]
) -> tuple[list[tuple[Move, Move]], list[Move]]:
    """Old shares with those that replace them: by symbol, name or size, or as the last two."""
    going = [leg for leg in legs if (leg.shares or 0) < 0]
    coming = [leg for leg in legs if (leg.shares or 0) > 0]
    pairs = []
    for clue in (_reversal_clue, _symbol_clue, _name_clue):
        waiting = defaultdict(list)
        for leg in coming:
            waiting[clue(leg)].append(leg)
        unpaired = []
        for old in going:
            alike = waiting[clue(old)]
            if new := next((leg for leg in alike[:_MOST_LONE_LEGS] if fit(old, leg)), None):
                alike.remove(new)
                pairs.append((old, new))
            else:
                unpaired.append(old)
        going, coming = unpaired, [leg for rest in waiting.values() for leg in rest]
    if by_size := _each_of_its_own_size(going, coming):
        return pairs + by_size, []
    if len(going) == len(coming) == 1 and fit(going[0], coming[0]):
        return [*pairs, (going[0], coming[0])], []
    return pairs, going + coming


def _each_of_its_own_size(going: Sequence[Move], coming: Sequence[Move]) -> list[tuple[Move, Move]]:
    """Exchanges of one share for one. With a leg left over, an equal size may be a right's."""
    old, new = ({abs(leg.shares or ZERO): leg for leg in legs} for legs in (going, coming))
    are_mergers = all(leg.entry.meaning is Meaning.MERGER for leg in going)
    if are_mergers and old.keys() == new.keys() and len(old) == len(going) == len(coming):
        return [(leg, new[size]) for size, leg in old.items()]
    return []


def _days_apart(legs: Sequence[Move]) -> list[tuple[Move, Move]]:
    """New shares may come days after the old ones went. Two stocks may also split in one week."""

    def fits(old: Move, new: Move) -> bool:
        return (
            (old.shares or 0) < 0 < (new.shares or 0)
            and old.entry.account == new.entry.account
            and abs((new.entry.day - old.entry.day).days) <= NEW_SHARES_WITHIN
            and (
                old.entry.meaning is new.entry.meaning is Meaning.MERGER
                or any(clue(old) == clue(new) for clue in (_symbol_clue, _name_clue))
            )
        )

    pairs = [pair for pair in permutations(legs[:_MOST_LONE_LEGS], 2) if fits(*pair)]
    uses = Counter(leg.entry.row for pair in pairs for leg in pair)
    return [pair for pair in pairs if all(uses[leg.entry.row] == 1 for leg in pair)]


def _reversal_clue(move: Move) -> tuple[str, ...]:
    """A leg and the row that takes it back come to nothing."""
    return move.entry.security.symbol, str(abs(move.shares or ZERO).normalize())


def _symbol_clue(move: Move) -> tuple[str, ...]:
    return (move.entry.security.symbol,)


def _name_clue(move: Move) -> tuple[str, ...]:
    return name_start(move.entry, move.description) or (str(move.entry.line),)


def sell_taken_over(
    moves: Sequence[Move], payouts: Sequence[Move], share_moves: ShareMoves, outcome: Outcome
) -> list[Move]:
    """A takeover for cash is a sale at the price paid out. Returns the other moves."""
    # A reverse split may leave less than one share, which is paid out.
    nothing_back = {
        (m.entry.account, m.entry.day): m.entry
        for m in moves
        if m.entry.meaning in SPLITS and m.entry.quantity == 0 and m.entry.price
    }
    mergers = [
        move
        for move in moves
        if move.shares
        if move.entry.meaning is Meaning.MERGER
        or (move.entry.meaning in SPLITS and (move.entry.account, move.entry.day) in nothing_back)
    ]
    arrivals = {(m.entry.account, m.entry.day.toordinal()) for m in mergers if (m.shares or 0) > 0}
    waiting: dict[tuple[str, date, str], list[ParsedRow]] = defaultdict(list)
    for payout in payouts:
        waiting[payout.entry.account, payout.entry.day, share_moves.symbol(payout)].append(
            payout.entry
        )
    sold = set()
    for move in mergers:
        entry, symbol, shares = move.entry, share_moves.symbol(move), -(move.shares or ZERO)
        days = range(-NEW_SHARES_WITHIN, NEW_SHARES_WITHIN + 1)
        if any((entry.account, move.entry.day.toordinal() + away) in arrivals for away in days):
            continue  # the cash may be only a part of the price
        own = [entry] if (entry.cash or 0) > 0 else []
        paid = own or waiting[entry.account, move.entry.day, symbol]
        is_lost = not paid and shares > 0 and share_moves.is_written_off(move)
        if not (paid or is_lost) or not all(map(in_one_currency, paid)):
            continue
        trade = Trade(
            **outcome.fields_of(entry),
            symbol=symbol,
            side=Side.SELL,
            quantity=shares,
            price=rounded(sum((row.cash or ZERO for row in paid), ZERO) / shares),
            currency=entry.security.currency,
            kind=TradeKind.TAKEOVER,
            isin=entry.security.isin,
            name=entry.security.name or _name_of_code(symbol, move),
        )
        outcome.events.append((entry, trade))
        outcome.note("written_off" if is_lost else "bought_out", entry)
        sold.add(entry.row)
        if entry.meaning in SPLITS and (
            empty := nothing_back.pop((entry.account, entry.day), None)
        ):
            outcome.leave_as_no_effect(empty)
            sold.add(empty.row)
        while not own and paid:
            outcome.leave(paid.pop().line, "merger")
    for row in (row for rows in waiting.values() for row in rows):
        outcome.leave_as_no_effect(row)
    return [move for move in moves if move.entry.row not in sold]
