"""From a row that says buy or sell to a trade."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from msgspec.structs import replace

from fomo_kernel.importers.securities.symbols import home_currency, yahoo_symbol
from fomo_kernel.importers.statements.layout import BUYS, FILLS, Field, Meaning
from fomo_kernel.importers.statements.rows import pricing
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.sheet import Sheet, bad_cell
from fomo_kernel.importers.statements.vocabulary import actions as vocabulary
from fomo_kernel.model.events import CashFlow, CashKind, Side, Trade, TradeKind
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.source import Source
from fomo_kernel.tables.spelling import key, keys

_FEWEST_SHARES = Decimal("1e-12")
_LARGEST_FIGURE = Decimal("1e11")  # of shares, or for one share
_LARGEST_VALUE = Decimal("1e14")
_LEVY = Decimal("0.0005")
_EXIT_LOAD = Decimal("0.02")  # the most that is taken for a fund's charge on a sale
_MUTUAL_FUND = re.compile(r"\b(fund|\w*fonds|(direct|regular)\W+(plan|growth))\b", re.IGNORECASE)
_OPENS, _CLOSES = set(keys(vocabulary.OPENS)), set(keys(vocabulary.CLOSES))
_DELIVERS = set(keys(vocabulary.DELIVERS))
_SIDES = Side.SELL, Side.BUY
_KINDS = {
    Meaning.REINVEST: TradeKind.REINVESTMENT,
    Meaning.SHORT: TradeKind.SHORT,
    Meaning.COVER: TradeKind.SHORT,
}


class FillReader:
    def __init__(self, sheet: Sheet, entries: Sequence[ParsedRow], outcome: Outcome) -> None:
        self._layout, self._outcome = sheet.layout, outcome
        self._lists_prices = sheet.has(Field.PRICE)
        self._lists_fees = sheet.has(Field.FEE)
        self._hides_fees = not self._lists_fees and (
            sheet.layout.is_known or _amounts_hold_fees(entries)
        )
        # Brokers that write trades as sentences may return only a sale's cost on its row.
        in_sentence = self._lists_prices and Field.PRICE not in sheet.columns
        self._may_book_profit_apart = in_sentence and not sheet.layout.is_known
        self._has_foreign_prices = sheet.layout.names_no_currency or sheet.layout.foreign_prices
        self._effects = sheet.texts(Field.EFFECT)
        self._usual = TradeKind.SIGNED if sheet.layout.shorts_by_sign else TradeKind.ORDINARY

    def add(self, entry: ParsedRow, quantity: Decimal) -> None:
        buying = entry.meaning in BUYS
        priced = self._price(entry, quantity, buying)
        if not isinstance(priced, pricing.Priced):
            self._outcome.cannot_read(entry, priced)
            return
        security = entry.security
        # Python passes more than fifteen keywords through a dict, which takes three times as long.
        trade = Trade(
            day=entry.day,
            source=Source(self._outcome.file, entry.line),
            account=entry.account,
            symbol=security.symbol,
            side=_SIDES[buying],
            quantity=quantity,
            price=priced.price,
            currency=priced.currency,
            fee=priced.fee,
            kind=_kind(entry.meaning, self._effects[entry.row], security.delivered, entry.from_pay)
            or self._usual,
            time=entry.time,
            order=entry.order,
            rate=pricing.stated_rate(entry, priced.price * quantity, priced.currency)
            if entry.rate and not entry.home_rate
            else entry.home_rate,
            isin=security.isin,
            name=security.name,
        )
        value = priced.stated_value if entry.stated_value is None else entry.stated_value
        if entry.effect or value is not None:
            trade = replace(trade, effect=entry.effect, stated_value=value)
        self._outcome.events.append((entry, trade))
        if entry.pays_itself:
            income = CashFlow(
                **self._outcome.fields_of(entry),
                kind=CashKind.DIVIDEND,
                amount=trade.value + trade.fee,
                currency=trade.currency,
                symbol=trade.symbol,
            )
            self._outcome.events.append((entry, income))
        if priced.foreign_fees:
            self._outcome.add_foreign_fees(entry, priced.foreign_fees)

    def _price(self, entry: ParsedRow, quantity: Decimal, buying: bool) -> pricing.Priced | Message:
        price = entry.price
        if not _FEWEST_SHARES <= quantity < _LARGEST_FIGURE:
            return bad_cell("absurd", Field.QUANTITY, str(quantity))
        if price is not None and price <= ZERO and self._layout.typed_by_hand:
            return bad_cell("not_positive", Field.PRICE, str(price))
        if price and not ((self._has_foreign_prices or entry.rate) and self._is_abroad(entry)):
            priced = pricing.from_price(entry, quantity)
            if entry.amount:
                self._go_by_amount(entry, priced, quantity, buying)
        elif entry.cash:
            priced = pricing.from_amount(entry, quantity, buying)
            if entry.gross and self._lists_fees and not self._layout.typed_by_hand:
                priced.fee += pricing.levy_beyond_gross(entry, priced, buying)
            usual = not self._lists_prices or entry.meaning is Meaning.REINVEST
            if not (usual and self._layout.is_known):
                self._outcome.note("price_abroad" if price else "price_derived", entry)
            if price and entry.security.written:  # so the row's currency says nothing of its market
                entry.security = replace(
                    entry.security, symbol=yahoo_symbol(entry.security.written, "", "")
                )
        else:
            return bad_cell("missing", Field.PRICE, "")
        if not ZERO < priced.price < _LARGEST_FIGURE or priced.price * quantity >= _LARGEST_VALUE:
            return bad_cell("absurd", Field.PRICE, str(priced.price))
        if priced.fee and abs(priced.fee) >= _LARGEST_FIGURE:
            return bad_cell("absurd", Field.FEE, str(priced.fee))
        return priced

    def _go_by_amount(
        self, entry: ParsedRow, priced: pricing.Priced, quantity: Decimal, buying: bool
    ) -> None:
        """The amount is what was really paid: a gap is a rounded price, or a cost not listed."""
        entry.net_is_unchecked |= self._may_book_profit_apart and not buying
        value = priced.price * quantity
        if entry.amount == (-value if buying else value) - priced.fee:
            return
        # A sale that brings a few cents less has paid the regulators' fees.
        is_levied = not buying and self._hides_fees and pricing.is_levy(entry, value, quantity)
        if self._layout.rounds_prices and not is_levied:
            priced.stated_value = pricing.unrounded_value(entry, priced, quantity, buying)
        if priced.stated_value is None:
            self._add_unlisted_costs(entry, priced, quantity, buying)
            is_clear = self._layout.broker or not (self._layout.typed_by_hand or entry.charges)
            is_clear = is_clear or pricing.gross_agrees(entry, priced.fee)
            if is_clear and pricing.in_one_currency(entry) and not entry.net_is_unchecked:
                priced.stated_value = pricing.unrounded_value(entry, priced, quantity, buying)

    def _add_unlisted_costs(
        self, entry: ParsedRow, priced: pricing.Priced, quantity: Decimal, buying: bool
    ) -> None:
        """In a list kept by hand, a gap may be a slip."""
        by_hand = self._layout.typed_by_hand
        if self._hides_fees:
            is_known = self._layout.is_known and not by_hand
            priced.fee += pricing.unlisted_fee(entry, priced.price * quantity, buying, is_known)
        elif (
            self._lists_fees
            and not by_hand
            and (levy := pricing.unlisted_levy(entry, priced, quantity, buying))
        ):
            priced.fee += levy
            if levy > _LEVY * priced.price * quantity:
                entry.net_is_unchecked = True
                self._outcome.note("unlisted_fee", entry)

    def _is_abroad(self, entry: ParsedRow) -> bool:
        """The price is not in the currency of the cash, and the row names no other."""
        if self._layout.names_no_currency:  # and London's prices may be in dollars
            is_unsure = home_currency(entry.security.written, "") in ("", "GBP")
            return is_unsure and not pricing.is_exact(entry)
        if pricing.is_exact(entry):
            return False
        unexplained = bool(pricing.value_ratio(entry)) and not pricing.amount_agrees(entry)
        if not self._layout.foreign_prices:
            return unexplained and bool(entry.cash_currency) and pricing.rate_explains(entry)
        return pricing.is_priced_abroad(entry) or (unexplained and self._layout.is_known)


@cache
def _kind(
    meaning: Meaning | None, effect: str, delivered: bool, from_pay: bool
) -> TradeKind | None:
    """None if the row does not say."""
    if meaning in _KINDS:
        return _KINDS[meaning]
    if from_pay:
        return TradeKind.CONTRIBUTION
    if effect == "ESPP":
        return TradeKind.EMPLOYEE_PLAN
    opening = _opens(effect)
    if opening is not None and opening != (meaning in BUYS):
        return TradeKind.SHORT
    if delivered or _codes(effect) & _DELIVERS:
        return TradeKind.DELIVERY
    return None if opening is None else TradeKind.ORDINARY


def _amounts_hold_fees(entries: Sequence[ParsedRow]) -> bool:
    """Not if only sales fall short of their value: such a file books their profit apart.

    A fund's sale may fall short by its exit load.
    """
    gaps = {True: ZERO, False: ZERO}
    for entry in entries:
        if entry.meaning in FILLS and entry.price and entry.quantity and entry.amount:
            value, buying = abs(entry.price * entry.quantity), entry.meaning in BUYS
            gap = pricing.unlisted_fee(entry, value, buying) / value
            if gap > gaps[buying] and (buying or gap > _EXIT_LOAD or not _is_mutual_fund(entry)):
                gaps[buying] = gap
    return gaps[True] > _LEVY or gaps[False] <= _LEVY


def _is_mutual_fund(entry: ParsedRow) -> bool:
    return _MUTUAL_FUND.search(entry.security.name or entry.security.written) is not None


def _codes(text: str) -> set[str]:
    return {key(code) for code in text.split(";")}


def _opens(text: str) -> bool | None:
    """None if the cell says neither, or both, as for a sale that goes through zero."""
    codes = _codes(text)
    opens, closes = bool(codes & _OPENS), bool(codes & _CLOSES)
    return None if opens == closes else opens
