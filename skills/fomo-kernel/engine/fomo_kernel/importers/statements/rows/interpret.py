"""Every row of a section becomes an event, or is set aside with its reason."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property

from fomo_kernel.importers.statements.layout import (
    BUYS,
    CONTRIBUTIONS,
    FILLS,
    INFERRED,
    MOVES,
    SALES,
    Field,
    Meaning,
)
from fomo_kernel.importers.statements.rows import pricing
from fomo_kernel.importers.statements.rows.account_cash import settle_account_cash
from fomo_kernel.importers.statements.rows.actions import meaning_of
from fomo_kernel.importers.statements.rows.amendments import (
    attach_fees,
    attach_unnumbered_fees,
    rate_conversions,
    undo_cancelled,
    unmask_splits,
)
from fomo_kernel.importers.statements.rows.balances import confirm_balances
from fomo_kernel.importers.statements.rows.cash import (
    CASH_KINDS,
    add_cash_flow,
    add_other_trade,
    parked_cash,
)
from fomo_kernel.importers.statements.rows.contracts.reader import ContractReader
from fomo_kernel.importers.statements.rows.directions import doubt_cash_words, settle_directions
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.fills import FillReader
from fomo_kernel.importers.statements.rows.fund_prices import price_by_the_unit
from fomo_kernel.importers.statements.rows.kinds import agree_on_kinds
from fomo_kernel.importers.statements.rows.legs import join_legs, share_out_amounts
from fomo_kernel.importers.statements.rows.loose_ends import note_loose_ends
from fomo_kernel.importers.statements.rows.move_pairs import Move
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.partial_closes import restore_opening_amounts
from fomo_kernel.importers.statements.rows.reinvestments import mark_reinvestments
from fomo_kernel.importers.statements.rows.screening import screen
from fomo_kernel.importers.statements.rows.share_moves import GOING_OUT, ShareMoves
from fomo_kernel.importers.statements.rows.takeovers import sell_taken_over
from fomo_kernel.importers.statements.sheet import Sheet, bad_cell
from fomo_kernel.model.currencies import HUNDREDTHS, currency_named
from fomo_kernel.model.events import OtherAsset

_PER_HUNDRED = Decimal(100)
_LESS, _MORE = Decimal("0.5"), Decimal(2)  # times the value: pence or lots would be far outside
_DEAREST_BOND = 250
_MARGIN_MARKETS = ("TWD", "JPY")  # where the cash of a trade on margin can be any part of its value
_REINVESTED = re.compile(r"\b(REINV?|DRIP)\b", re.IGNORECASE)


def interpret(
    sheet: Sheet, entries: list[ParsedRow], backwards: bool, beside: Sequence[ParsedRow] = ()
) -> Outcome:
    """Events come out in the order of the rows, share moves last.

    `beside` are the trades, where another table lists them.
    """
    outcome = Outcome(sheet.section.table.file)
    entries = screen(sheet, entries, outcome)
    price_by_the_unit(sheet, entries, outcome)
    if sheet.layout.names_no_currency:
        entries = settle_account_cash(entries, outcome)
    if sheet.has(Field.POSITION):
        restore_opening_amounts(sheet, entries, outcome)
    if sheet.layout.automatic_buys:
        mark_reinvestments(sheet, entries)
    if not sheet.layout.is_known:
        agree_on_kinds(entries)
        confirm_balances(sheet, entries)
        entries = join_legs(entries, outcome)
        share_out_amounts(entries)
        doubt_cash_words(entries, sheet.layout)
    entries = undo_cancelled(entries, outcome, sheet.layout.costs_negative, backwards)
    settle_directions(entries[::-1] if backwards else entries, outcome)
    if sheet.layout.trades_hide_splits:
        unmask_splits(entries, sheet.layout.is_known)
    rate_conversions(entries)
    entries = attach_fees(entries, outcome)
    if not sheet.layout.is_known:
        entries = attach_unnumbered_fees(entries, outcome)
    _Interpreter(sheet, entries, outcome).run(beside)
    if sheet.layout.id == INFERRED:
        note_loose_ends(sheet, entries, outcome)
    if sheet.layout.any_currency and not sheet.has(Field.CURRENCY):
        for entry in entries:
            if entry.meaning in FILLS and entry.security.currency != sheet.layout.currency:
                outcome.note("market_currency", entry)
    return outcome


class _Interpreter:
    def __init__(self, sheet: Sheet, entries: list[ParsedRow], outcome: Outcome) -> None:
        self._layout, self._entries, self._outcome = sheet.layout, entries, outcome
        self._sheet, self._descriptions = sheet, sheet.texts(Field.DESCRIPTION)
        self._withheld = sheet.numbers(Field.WITHHELD)
        self._fills = FillReader(sheet, entries, outcome)
        self._contracts = ContractReader(sheet, entries, outcome)
        self._has_money_fund = False
        self._moves: list[Move] = []
        self._payouts: list[Move] = []
        self._signed = any(cash < 0 for e in entries if (e.amount or e.gross) and (cash := e.cash))

    @cached_property
    def _results(self) -> list[Decimal | None]:
        return self._sheet.numbers(Field.RESULT)

    @cached_property
    def _bought(self) -> set[str]:
        return {entry.security.symbol for entry in self._entries if entry.meaning in BUYS} - {""}

    @cached_property
    def _listings(self) -> defaultdict[str, set[tuple[str, str]]]:
        """By ISIN. A dividend's row does not say which of several it is for."""
        listings = defaultdict(set)
        for security in {entry.security for entry in self._entries if entry.meaning in FILLS}:
            if security.isin:
                listings[security.isin].add((security.symbol, security.currency))
        return listings

    def run(self, beside: Sequence[ParsedRow]) -> None:
        add_fill = self._fills.add
        for entry in self._entries:
            if shares := _ordinary_shares(entry):
                add_fill(entry, shares)
            else:
                self._handler(entry)(entry)
        if self._has_money_fund:
            self._outcome.parked += parked_cash(self._entries)
        if self._moves or self._payouts:
            names = {
                (entry.security.symbol, entry.security.name or self._descriptions[entry.row])
                for entry in self._entries
                if entry.meaning in FILLS
            }
            moves = ShareMoves(self._outcome, names, [*self._entries, *beside], self._moves)
            unsold = sell_taken_over(self._moves, self._payouts, moves, self._outcome)
            moves.add(unsold, self._payouts)

    def _handler(self, entry: ParsedRow) -> Callable[[ParsedRow], object]:
        meaning, security = entry.meaning, entry.security
        if of_contracts := self._contracts.handler(entry):
            return of_contracts
        if meaning is Meaning.IGNORE:
            return self._ignore
        if meaning in (Meaning.DIVIDEND, None) and self._is_reinvestment(entry):
            entry.meaning = meaning = Meaning.REINVEST
        if meaning in CONTRIBUTIONS and _counts_shares(entry):
            if not entry.cash:
                return self._move
            # Robo-advisers name a purchase after the deposit that paid for it.
            explained = self._layout.is_known or entry.word in self._layout.actions
            priced = entry.price is None or pricing.amount_agrees(entry)
            if priced and abs(entry.cash) != abs(entry.quantity or 0) and not explained:
                return self._unknown
        if (
            meaning is Meaning.DIVIDEND
            and _counts_shares(entry)
            and not (entry.cash or entry.price)
        ):
            if not self._layout.splits_as_dividends:
                return self._unknown  # it may be paid in shares
            entry.meaning = meaning = Meaning.SPLIT
        if meaning in CONTRIBUTIONS and security.asset is OtherAsset.CRYPTO and entry.quantity:
            return self._cash if _is_money(entry) else self._other
        is_cash_leg = meaning is Meaning.REINVEST and not entry.quantity and not entry.price
        if is_cash_leg or (meaning in CASH_KINDS and meaning not in (*MOVES, Meaning.REINVEST)):
            return self._cash
        if security.is_coin and meaning is None:
            return self._unknown
        if security.is_named:
            return self._cash if meaning in CASH_KINDS else self._unknown
        if security.asset or meaning in (Meaning.OPTION, Meaning.CONVERSION):
            return self._other if entry.quantity or meaning not in CASH_KINDS else self._cash
        if security.is_cash and (meaning in FILLS or entry.quantity):
            return self._money_fund
        if meaning in FILLS:
            return self._fill
        if meaning in MOVES and security.symbol and (entry.quantity or entry.fault):
            return self._move
        if meaning is Meaning.SPLIT and security.symbol and not entry.cash:
            return self._move
        if meaning is Meaning.MERGER and security.symbol and (entry.cash or 0) > 0:
            return self._payout
        return self._cash if meaning in MOVES else self._unknown

    def _is_reinvestment(self, entry: ParsedRow) -> bool:
        if not (entry.quantity and entry.quantity > 0 and entry.cash and entry.cash < 0):
            return False
        described = meaning_of(self._descriptions[entry.row]) is Meaning.REINVEST
        described |= _REINVESTED.search(self._descriptions[entry.row]) is not None
        return described or (self._layout.dividends_reinvest and entry.meaning is not None)

    def _fill(self, entry: ParsedRow) -> None:
        if not entry.quantity and not entry.security.symbol and not entry.fault:
            self._unknown(entry)
        elif entry.fault or not entry.quantity or not entry.security.symbol:
            missing = Field.SYMBOL if entry.quantity else Field.QUANTITY
            self._outcome.cannot_read(entry, entry.fault or bad_cell("missing", missing, ""))
        elif entry.quantity < 0 and entry.meaning in BUYS:
            cause = bad_cell("not_positive", Field.QUANTITY, str(entry.quantity))
            self._outcome.cannot_read(entry, cause)
        elif entry.cash and (asset := self._asset_by_figures(entry)):
            add_other_trade(entry, asset, self._outcome)
        elif not entry.price and entry.cash == 0 and not self._layout.typed_by_hand:
            self._move(entry)  # no money changed hands
        else:
            self._fills.add(entry, abs(entry.quantity))

    def _asset_by_figures(self, entry: ParsedRow) -> OtherAsset | None:
        """An option covers a hundred shares, and a bond is priced per hundred of face value."""
        ratio = pricing.value_ratio(entry)
        if ratio is None or self._layout.typed_by_hand or pricing.is_priced_abroad(entry):
            return None
        if entry.security.currency == "USD" and pricing.is_near(ratio, _PER_HUNDRED, Decimal(7)):
            return OtherAsset.OPTION
        by_face_value = pricing.is_near(1 / ratio, _PER_HUNDRED, Decimal(2))
        if by_face_value and entry.security.currency in HUNDREDTHS.values():
            entry.price = entry.price and entry.price / 100
            self._outcome.note("pence" if entry.security.currency == "GBP" else "hundredths", entry)
            return None
        may_be_bond = (
            entry.security.currency not in _MARGIN_MARKETS and (entry.price or 0) < _DEAREST_BOND
        )
        return OtherAsset.BOND if by_face_value and may_be_bond else None

    def _move(self, entry: ParsedRow) -> None:
        shares = None if entry.fault else entry.quantity or None
        if shares and (entry.meaning in GOING_OUT or entry.meaning in SALES or entry.leaves):
            shares = -abs(shares)
        description = self._descriptions[entry.row]
        self._moves.append(Move(entry, shares, description, self._results[entry.row]))

    def _payout(self, entry: ParsedRow) -> None:
        self._payouts.append(Move(entry, None, self._descriptions[entry.row]))

    def _other(self, entry: ParsedRow) -> None:
        usual = OtherAsset.OPTION if entry.meaning is Meaning.OPTION else OtherAsset.CURRENCY
        # Money that is changed for an order may be listed under the name of what it bought.
        is_money = entry.meaning is Meaning.CONVERSION and not entry.quantity
        add_other_trade(entry, usual if is_money else entry.security.asset or usual, self._outcome)

    def _cash(self, entry: ParsedRow) -> None:
        withheld, counts = self._withheld[entry.row], self._layout.dividends_count_shares
        counts = counts and len(self._listings[entry.security.isin]) < 2
        add_cash_flow(entry, self._signed, self._outcome, withheld, counts)

    def _money_fund(self, entry: ParsedRow) -> None:
        self._outcome.leave(entry.line, "money_fund")
        self._has_money_fund = True

    def _ignore(self, entry: ParsedRow) -> None:
        self._outcome.leave_as_no_effect(entry)

    def _unknown(self, entry: ParsedRow) -> None:
        if not (entry.quantity and entry.security.symbol):
            self._outcome.leave(entry.line, "no_shares", word=entry.word[:40])
            if (entry.cash or 0) > 0 and entry.security.symbol in self._bought:
                self._outcome.note("unclear_payout", entry)
        elif entry.cash or (entry.price and entry.cash is None and not self._signed):
            if entry.word:
                self._outcome.unknown_words.append(entry)
            else:  # no mapping could give a meaning to an empty cell
                self._outcome.cannot_read(entry, bad_cell("missing", Field.ACTION, ""))
        else:
            self._outcome.leave(entry.line, "unclear_move", word=entry.word[:40])
            self._outcome.note("unclear_move", entry)
            entry.unclear = True


def _ordinary_shares(entry: ParsedRow) -> Decimal | None:
    """The quantity of a fill that raises no question, as nearly all rows of a long export are."""
    security, quantity, price = entry.security, entry.quantity, entry.price
    if entry.meaning not in FILLS or entry.fault or not (quantity and price and security.symbol):
        return None
    if security.asset or security.is_cash:
        return None
    if (cash := entry.gross or entry.amount) and not _LESS < abs(cash / (price * quantity)) < _MORE:
        return None
    if quantity.is_signed():
        return None if entry.meaning in BUYS else -quantity
    return quantity


def _is_money(entry: ParsedRow) -> bool:
    return bool(currency_named(entry.security.written)) or not entry.security.written


def _counts_shares(entry: ParsedRow) -> bool:
    security = entry.security
    is_stock = not (security.is_cash or security.asset or currency_named(security.written))
    is_priced = (
        security.symbol and 1 not in (entry.price, entry.quantity) and pricing.is_exact(entry)
    )
    is_named = security.written or security.isin or is_priced
    return is_stock and bool(entry.quantity and is_named)
