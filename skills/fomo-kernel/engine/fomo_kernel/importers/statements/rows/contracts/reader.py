"""From the rows of options, futures and coins to trades, endings and transfers."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from fomo_kernel.importers.securities.contracts import coin
from fomo_kernel.importers.statements.layout import (
    BUYS,
    CONTRIBUTIONS,
    FILLS,
    MOVES,
    Field,
    Meaning,
)
from fomo_kernel.importers.statements.rows.actions import leading_words
from fomo_kernel.importers.statements.rows.cash import add_other_trade
from fomo_kernel.importers.statements.rows.contracts.coin_fees import settle_by_order, settle_fees
from fomo_kernel.importers.statements.rows.contracts.figures import (
    figures_of,
    read_quotes,
    settle_multipliers,
)
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.pricing import Priced, rounded
from fomo_kernel.importers.statements.rows.share_moves import GOING_OUT
from fomo_kernel.importers.statements.sheet import Sheet, bad_cell
from fomo_kernel.importers.statements.vocabulary import actions as vocabulary
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.currencies import CURRENCY_CODES
from fomo_kernel.model.events import (
    Effect,
    Ending,
    EndingKind,
    Event,
    OtherAsset,
    Side,
    Trade,
    TradeKind,
    Transfer,
)
from fomo_kernel.model.message import message
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.source import Source
from fomo_kernel.model.statement import SetAside
from fomo_kernel.tables.spelling import key, keys, tokens

_ENDINGS = {word: kind for kind, listing in vocabulary.ENDINGS.items() for word in keys(listing)}
_EFFECTS = {
    **dict.fromkeys(keys(vocabulary.OPENS), Effect.OPEN),
    **dict.fromkeys(keys(vocabulary.CLOSES), Effect.CLOSE),
}
_DELIVERS = frozenset(keys(vocabulary.DELIVERS))
_COIN_MOVES = (*MOVES, *CONTRIBUTIONS, Meaning.INTEREST, Meaning.DIVIDEND)
_REWARDS = (Meaning.TRANSFER_IN, Meaning.INTEREST, Meaning.DIVIDEND)
_OTHER_SIDE = re.compile(r"(\d[\d,]{0,20}(?:\.\d{1,20})?) (\w+)")
_ENDED = re.compile(r"\b(EXPIRED|EXPIRATION|ASSIGNED|ASSIGNMENT|EXERCISED?)\b", re.IGNORECASE)
_REASONS = {name: message(f"import.reasons.{name}") for name in (*Asset, "ending")}


class _Action(NamedTuple):
    """What the words of a fill say."""

    asset: Asset
    side: Side
    kind: TradeKind
    effect: Effect | None


class ContractReader:
    def __init__(self, sheet: Sheet, entries: Sequence[ParsedRow], outcome: Outcome) -> None:
        self._layout, self._outcome = sheet.layout, outcome
        self._codes, self._descriptions = sheet.texts(Field.EFFECT), sheet.texts(Field.DESCRIPTION)
        self._other_sides = sheet.texts(Field.OTHER_SIDE)
        self._is_converted = sheet.layout.converts_cash
        self._last_listed = 0  # a line
        rows = [entry for entry in entries if entry.security.contract]
        for entry in filter(_settles_a_short, rows if sheet.layout.settles_as_sale else ()):
            entry.meaning = Meaning.COVER
        read_quotes(sheet, rows)
        settle_multipliers(sheet, rows, outcome)
        self._whole = _futures_seen_whole(rows, self._effect)
        for entry, symbol, fee in settle_fees(sheet, entries, outcome) if sheet.pairs else ():
            self._transfer(entry, symbol, -fee)
        if sheet.layout.coins_before_fees:
            settle_by_order(entries, outcome)

    def handler(self, entry: ParsedRow) -> Callable[[ParsedRow], object] | None:
        """None for a row that is about something else, or moves only cash."""
        security, meaning = entry.security, entry.meaning
        if security.is_coin:
            return self._coin_handler(entry)
        if security.contract is None:
            is_payout = meaning is Meaning.OPTION and entry.cash and not entry.quantity
            is_payout = is_payout and security.asset is not OtherAsset.OTHER  # a warrant's
            return self._outcome.waiting.append if is_payout else None
        if meaning in FILLS and entry.price:
            return self._fill
        if meaning is Meaning.TRANSFER and _ENDED.search(self._descriptions[entry.row]):
            return self._ending  # as Schwab lists those of accounts that came from TD Ameritrade
        if meaning in MOVES:
            return self._outcome.waiting.append if entry.quantity else None
        if meaning in (*FILLS, Meaning.OPTION, None) and self._ending_kind(entry):
            return self._ending
        return self._fill if meaning in FILLS else None

    def _fill(self, entry: ParsedRow) -> Trade | None:
        security, quantity = entry.security, entry.quantity or ZERO
        asset, side, kind, effect = _action(
            security.asset, security.is_coin, entry.meaning, entry.words, self._codes[entry.row]
        )
        if quantity.is_signed():
            if entry.meaning in BUYS:
                self._outcome.cannot_read(
                    entry, bad_cell("not_positive", Field.QUANTITY, str(quantity))
                )
                return None
            quantity = -quantity
        if security.is_coin and self._rounds_price_away(entry):
            add_other_trade(entry, OtherAsset.CRYPTO, self._outcome)
            return None
        figures = entry.fault or figures_of(entry, quantity, self._is_converted)
        if not isinstance(figures, Priced):
            self._outcome.cannot_read(entry, figures)
            return None
        if not figures.price and asset is not Asset.OPTION:
            self._outcome.cannot_read(entry, bad_cell("missing", Field.PRICE, ""))
            return None
        is_marked = security.contract and (entry.account, security.symbol) not in self._whole
        trade = Trade(
            day=entry.day,
            time=entry.time,
            source=Source(self._outcome.file, entry.line),
            account=entry.account,
            symbol=security.symbol,
            side=side,
            quantity=quantity,
            price=figures.price,
            currency=figures.currency,
            fee=figures.fee,
            kind=kind,
            order=entry.order,
            asset=asset,
            contract=security.contract,
            effect=entry.effect or effect if is_marked else None,
        )
        if figures.stated_value is not None:
            trade = replace(trade, stated_value=figures.stated_value)
        if self._layout.coins_before_fees and side is Side.SELL:
            trade = replace(trade, rough_holding=True)
        self._record(entry, trade, asset)
        if figures.foreign_fees:
            self._outcome.add_foreign_fees(entry, figures.foreign_fees)
        return trade

    def _rounds_price_away(self, entry: ParsedRow) -> bool:
        """A coin may be worth less than the broker's last decimal, and no edit could mend that."""
        is_a_brokers = self._layout.is_known and not self._layout.typed_by_hand
        return is_a_brokers and entry.price == 0 and entry.cash is None and not entry.fault

    def _effect(self, entry: ParsedRow) -> Effect | None:
        return entry.effect or _effect(entry.meaning, entry.word, self._codes[entry.row])

    def _ending_kind(self, entry: ParsedRow) -> EndingKind | None:
        """Some brokers write an expiry as a trade for nothing, with no word to mark it."""
        terms = entry.security.contract
        described = _ENDED.search(self._descriptions[entry.row])
        kind = _ending_said(entry.word, self._codes[entry.row], described[0] if described else "")
        if entry.cash and entry.meaning is Meaning.OPTION:
            return kind or EndingKind.SETTLEMENT
        is_free = not entry.cash and (entry.price is not None or entry.cash is not None)
        is_due = terms and terms.expiry and entry.day >= terms.expiry
        was_ordered = entry.order or self._effect(entry) is Effect.OPEN
        return kind or (EndingKind.EXPIRY if is_free and is_due and not was_ordered else None)

    def _ending(self, entry: ParsedRow) -> None:
        """One with no quantity is of all that is held, which is worked out later."""
        terms, kind = entry.security.contract, self._ending_kind(entry)
        assert terms is not None and kind is not None
        if entry.fault:
            return self._outcome.cannot_read(entry, entry.fault)
        fee = entry.fees
        cash = entry.gross or (entry.amount + fee if entry.amount else ZERO)
        if cash:
            kind = EndingKind.SETTLEMENT
        ending = Ending(
            **self._outcome.fields_of(entry),
            symbol=entry.security.symbol,
            contract=terms,
            kind=kind,
            quantity=abs(entry.quantity or ZERO),
            currency=entry.security.currency,
            cash=cash if terms.right else ZERO,
            fee=fee,
            asset=Asset.OPTION if terms.right else Asset.FUTURE,
        )
        if terms.expiry and ending.day > terms.expiry:  # posted on the next business day
            ending = replace(ending, day=terms.expiry, time="")
        return self._record(entry, ending, "ending")

    def _coin_handler(self, entry: ParsedRow) -> Callable[[ParsedRow], object] | None:
        if entry.meaning is Meaning.CONVERSION:
            return self._swap
        if entry.meaning in FILLS:
            return self._coin_fill if entry.security.currency in CURRENCY_CODES else self._barter
        moves = entry.meaning in _COIN_MOVES and (entry.quantity is not None or entry.fault)
        return self._coin_move if moves else None

    def _coin_fill(self, entry: ParsedRow) -> None:
        """Valued in money, though it may have been paid for in another coin."""
        other = self._other_side(entry)
        if self._fill(entry) and other:
            symbol, quantity = other
            self._transfer(entry, symbol, -quantity if entry.meaning in BUYS else quantity)

    def _swap(self, entry: ParsedRow) -> None:
        """A sale and a purchase, at the value that the row puts on them."""
        other = self._other_side(entry)
        if other is None:
            return self._outcome.cannot_read(entry, bad_cell("missing", Field.SYMBOL, ""))
        symbol, quantity = other
        if symbol == entry.security.symbol:
            return self._outcome.leave_as_no_effect(entry)
        if entry.gross and entry.amount:
            entry.amount, entry.gross = sorted((abs(entry.gross), abs(entry.amount)))
        entry.meaning, entry.net_is_unchecked = Meaning.SELL, True
        if (sale := self._fill(entry)) and (left := sale.value - sale.fee) > 0:
            price = rounded(left / quantity, Decimal("1e-12"))
            purchase = replace(
                sale,
                symbol=symbol,
                side=Side.BUY,
                quantity=quantity,
                price=price,
                fee=ZERO,
                stated_value=left,
            )
            self._outcome.events.append((replace(entry), purchase))
        return None

    def _barter(self, entry: ParsedRow) -> None:
        """One coin for another, with no price in money: only the quantities move."""
        if entry.fault or not (entry.quantity and entry.price):
            missing = Field.PRICE if entry.quantity else Field.QUANTITY
            return self._outcome.cannot_read(entry, entry.fault or bad_cell("missing", missing, ""))
        quantity = abs(entry.quantity) * (1 if entry.meaning in BUYS else -1)
        paid = abs(entry.amount or quantity * entry.price).copy_sign(quantity)
        self._transfer(entry, entry.security.symbol, quantity)
        self._transfer(entry, coin(entry.security.currency), -paid)
        self._outcome.note("coin_for_coin", entry)
        return self._outcome.leave(entry.line, "coin_transfer")

    def _coin_move(self, entry: ParsedRow) -> None:
        """A reward is income, so it costs what it was worth. What a deposit cost is not known."""
        if entry.fault:
            return self._outcome.cannot_read(entry, entry.fault)
        if not entry.quantity:
            return self._outcome.leave_as_no_effect(entry)
        leaves = entry.leaves or entry.meaning in (*GOING_OUT, Meaning.WITHDRAWAL)
        quantity = -abs(entry.quantity) if leaves else entry.quantity
        cost = entry.price if entry.meaning in _REWARDS and quantity > 0 else None
        self._transfer(entry, entry.security.symbol, quantity, cost or None)
        return self._outcome.leave(entry.line, "coin_transfer")

    def _transfer(
        self, entry: ParsedRow, symbol: str, quantity: Decimal, unit_cost: Decimal | None = None
    ) -> None:
        currency = entry.security.currency
        transfer = Transfer(
            **self._outcome.fields_of(entry),
            symbol=symbol,
            quantity=quantity,
            currency=currency if currency in CURRENCY_CODES else self._layout.currency,
            unit_cost=unit_cost,
            asset=Asset.CRYPTO,
            traded=entry.meaning in FILLS,
        )
        self._outcome.events.append((replace(entry), transfer))

    def _other_side(self, entry: ParsedRow) -> tuple[str, Decimal] | None:
        found = _OTHER_SIDE.fullmatch(self._other_sides[entry.row])
        if found is None or found[2] in CURRENCY_CODES:
            return None
        quantity = Decimal(found[1].replace(",", ""))
        return (coin(found[2]), quantity) if quantity else None

    def _record(self, entry: ParsedRow, event: Event, reason: str) -> None:
        self._outcome.events.append((entry, event))
        if entry.line != self._last_listed:  # a round trip has two fills
            self._last_listed = entry.line
            self._outcome.set_aside.append(SetAside(entry.line, _REASONS[reason]))


def _settles_a_short(entry: ParsedRow) -> bool:
    """A sale after the expiry, which brings contracts in and takes cash out."""
    terms = entry.security.contract
    is_past = terms is not None and terms.expiry is not None and entry.day > terms.expiry
    is_sale = is_past and entry.meaning is Meaning.SELL
    return is_sale and (entry.amount or 0) < 0 < (entry.quantity or 0)


@cache
def _action(
    asset: OtherAsset | None,
    is_coin: bool,
    meaning: Meaning | None,
    words: tuple[str, ...],
    codes: str,
) -> _Action:
    kind = TradeKind.ORDINARY
    if asset is OtherAsset.FUTURE and not _DELIVERS.isdisjoint(map(key, codes.split(";"))):
        kind = TradeKind.DELIVERY
    elif is_coin and meaning in (Meaning.SHORT, Meaning.COVER):
        kind = TradeKind.SHORT
    side = Side.BUY if meaning in BUYS else Side.SELL
    effect = _effect(meaning, next(filter(None, words), ""), codes)
    return _Action(Asset(asset or Asset.CRYPTO), side, kind, effect)


@cache
def _effect(meaning: Meaning | None, word: str, codes: str) -> Effect | None:
    """None if the row says neither, or both, as for a fill that goes through zero."""
    if meaning in (Meaning.SHORT, Meaning.COVER):
        return Effect.OPEN if meaning is Meaning.SHORT else Effect.CLOSE
    words = (each for each in leading_words(word) if len(each) > 1)
    said = {_EFFECTS[each] for each in (*words, *tokens(codes)) if each in _EFFECTS}
    return said.pop() if len(said) == 1 else None


@cache
def _ending_said(word: str, codes: str, description: str) -> EndingKind | None:
    words = (each for each in leading_words(word) if len(each) > 1)
    said = (*words, *tokens(codes), key(description))
    return next((_ENDINGS[each] for each in said if each in _ENDINGS), None)


def _futures_seen_whole(
    rows: Sequence[ParsedRow], effect: Callable[[ParsedRow], Effect | None]
) -> set[tuple[str, str]]:
    """Those that the file takes from flat to flat, by account.

    Their open and close marks add nothing, and thinkorswim's are wrong when a position is reversed.
    """
    fills: dict[tuple[str, str], list[ParsedRow]] = defaultdict(list)
    for entry in rows:
        terms = entry.security.contract
        if terms and not terms.right and entry.meaning in FILLS and entry.time:
            fills[entry.account, entry.security.symbol].append(entry)
    return {
        held
        for held, own in fills.items()
        if effect(min(own, key=lambda e: (e.day, e.time))) is Effect.OPEN
        if not sum(abs(e.quantity or ZERO) * (1 if e.meaning in BUYS else -1) for e in own)
        if not any(e.meaning in (Meaning.SHORT, Meaning.COVER) for e in own)
    }
