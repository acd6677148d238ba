"""The price, value and fee of a fill in a contract or a coin. Where they disagree, cash wins."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.importers.securities.contracts import SHARES_A_CONTRACT, price_in_ticks, root_of
from fomo_kernel.importers.statements.layout import BUYS, FILLS, Field
from fomo_kernel.importers.statements.rows import pricing
from fomo_kernel.importers.statements.rows.contracts.terms import multiplier_shown, resized
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.sheet import Sheet, bad_cell
from fomo_kernel.model.currencies import whole_unit
from fomo_kernel.model.events import OtherAsset
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import ZERO

_QUOTE = re.compile(r"@ ?(\d*\.?\d+(?:'{1,2}\d+)?)")
_HALF_CENT, _ROUNDED_PRICE = Decimal("0.005"), Decimal("0.2")
_FLAT_FEE, _FEE_A_CONTRACT, _FEE_ON_COINS = 25, 2, Decimal("0.03")
_FEWEST, _LARGEST_FIGURE, _LARGEST_VALUE = Decimal("1e-18"), Decimal("1e13"), Decimal("1e14")


def read_quotes(sheet: Sheet, entries: Sequence[ParsedRow]) -> None:
    """A price may stand only in the description, and a bond future's is in fractions of a point."""
    prices, descriptions = sheet.texts(Field.PRICE), sheet.texts(Field.DESCRIPTION)
    for entry in entries:
        text, terms = prices[entry.row], entry.security.contract
        if not text and (
            quoted := _QUOTE.search(" ".join((*entry.words, descriptions[entry.row])))
        ):
            text = quoted[1]
            entry.price = None if "'" in text else Decimal(text)
        if "'" in text and "." not in text and terms and terms.is_on_future:
            entry.price = price_in_ticks(text, terms)
            is_unread = entry.price is None
            entry.fault = bad_cell("bad_number", Field.PRICE, text) if is_unread else None


def settle_multipliers(sheet: Sheet, entries: Sequence[ParsedRow], outcome: Outcome) -> None:
    """The fills' own money overrules the usual multiplier. With neither, the rows are set aside."""
    in_doubt = {
        entry.security.symbol
        for entry in entries
        if not (entry.security.contract and entry.security.contract.multiplier)
        or ((entry.amount or entry.gross is not None) and _is_far_off(entry))
    }
    by_symbol: dict[str, list[ParsedRow]] = defaultdict(list)
    for entry in entries if in_doubt else ():
        if entry.security.symbol in in_doubt:
            by_symbol[entry.security.symbol].append(entry)
    is_converted = sheet.layout.converts_cash
    for rows in by_symbol.values():
        terms = rows[0].security.contract
        assert terms is not None
        fills = [e for e in rows if e.meaning in FILLS and e.price and e.quantity and not e.fault]
        multiplier, is_off = terms.multiplier, any(map(_is_far_off, fills))
        if (is_off or not multiplier) and not is_converted:
            multiplier = multiplier_shown(filter(None, map(_evidence, fills))) or multiplier
        # In an unknown layout, it may be the price or the quantity that is in other units.
        if terms.right and not sheet.layout.is_known and is_off:
            multiplier = ZERO
        if (
            not (multiplier or fills) and terms.right
        ):  # with no price, nothing is worked out from it
            multiplier = SHARES_A_CONTRACT
        if not multiplier and fills and terms.is_on_future:
            outcome.unsized.setdefault(root_of(terms), fills[0].line)
        for entry in rows if multiplier != terms.multiplier or not multiplier else ():
            entry.security = resized(entry.security, multiplier)
            if not multiplier and fills:
                entry.security = replace(entry.security, contract=None)


def _evidence(fill: ParsedRow) -> tuple[Decimal, Decimal] | None:
    """Its points and their value. The amount of a future's row is its fee or its profit."""
    points = (fill.quantity or ZERO) * (fill.price or ZERO)
    if fill.gross is not None and pricing.in_one_currency(fill):
        return points, fill.gross
    if not fill.amount or fill.security.asset is OtherAsset.FUTURE:
        return None
    fees = fill.fees
    return points, abs(fill.amount) + (-fees if fill.meaning in BUYS else fees)


def _is_far_off(fill: ParsedRow) -> bool:
    """By more than a rounded price and unlisted fees can explain."""
    points, money = _evidence(fill) or (ZERO, ZERO)
    value = abs(points) * (fill.security.contract.multiplier if fill.security.contract else 1)
    fees = ZERO if fill.gross else _most_unlisted(fill, value)
    return abs(abs(money) - value) > value * _ROUNDED_PRICE + fees


def figures_of(entry: ParsedRow, quantity: Decimal, is_converted: bool) -> pricing.Priced | Message:
    """`is_converted` says that cash is in the account's currency, and the price in its own."""
    terms = entry.security.contract
    if not _FEWEST <= quantity < _LARGEST_FIGURE:
        return bad_cell("absurd" if quantity else "missing", Field.QUANTITY, str(quantity))
    units = quantity * terms.multiplier if terms else quantity
    if terms and not terms.right:
        security = replace(entry.security, currency="USD") if is_converted else entry.security
        entry = replace(entry, amount=None, gross=None, security=security)
    priced = pricing.from_price(entry, units)
    if entry.security.in_pence:  # its multiplier goes with the price as written
        priced.price = abs(entry.price or ZERO)
    value = quoted = priced.price * units
    if entry.gross or entry.amount:
        value, priced.fee = _value_and_fee(entry, quoted, priced.fee)
    if entry.price is None and not value and entry.cash is None:
        return bad_cell("missing", Field.PRICE, "")
    if not priced.price and value:
        priced.price = pricing.rounded(value / units, Decimal("1e-12"))
        priced.currency = whole_unit(entry.cash_currency) or priced.currency
        quoted = priced.price * units
    if priced.price >= _LARGEST_FIGURE or value >= _LARGEST_VALUE:
        return bad_cell("absurd", Field.PRICE, str(priced.price))
    if priced.fee and abs(priced.fee) >= _LARGEST_FIGURE:
        return bad_cell("absurd", Field.FEE, str(priced.fee))
    if entry.stated_value is not None:
        value = entry.stated_value
    if value is not quoted and abs(value - quoted) >= _HALF_CENT:
        priced.stated_value = value
    return priced


def _most_unlisted(entry: ParsedRow, value: Decimal) -> Decimal:
    """The most that an amount may hold in fees that its row does not name."""
    if entry.security.is_coin:
        return _FEE_ON_COINS * value
    return _FLAT_FEE + _FEE_A_CONTRACT * abs(entry.quantity or ZERO)


def _value_and_fee(entry: ParsedRow, quoted: Decimal, listed: Decimal) -> tuple[Decimal, Decimal]:
    """`quoted` is quantity times price, and `listed` the fees that the row names."""
    if quoted and not pricing.in_one_currency(entry):
        return quoted, listed
    buying, amount = entry.meaning in BUYS, entry.amount
    if entry.gross:
        if (
            entry.security.is_coin and amount
        ):  # the fee's sign varies, and its spread may be left out
            listed = abs(abs(amount) - abs(entry.gross))
        return abs(entry.gross), listed
    if not amount:
        return quoted, listed
    # A sale can cost more than it brings, so its amount's sign may or may not be meant.
    net = (
        abs(amount) if buying else min(abs(amount), amount, key=lambda n: abs(quoted - listed - n))
    )
    gap = net - quoted if buying else quoted - net
    if quoted and not gap:
        return quoted, listed
    if quoted and listed <= gap <= listed + _most_unlisted(entry, quoted):
        return quoted, gap
    return max(net - listed if buying else net + listed, ZERO), listed
