"""A fill's price and fee, in one whole currency, from whichever figures its row gives."""

from decimal import Decimal

from msgspec import Struct

from fomo_kernel.importers.securities.symbols import isin_currency
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.fees import Charges
from fomo_kernel.model.currencies import PENCE, WITHOUT_CENTS, whole_unit
from fomo_kernel.model.money import CENT, ZERO, Money
from fomo_kernel.tables.numbers import last_digit

_PRICE_STEP = Decimal("1e-8")
_FEE_STEP = Decimal("1e-4")
_RATE_STEP = Decimal("1e-4")  # how far a rounded exchange rate may be off
_TOLERANCE = Decimal("0.03")  # of a trade's value: unlisted fees, and a rounded price
_LOAD = Decimal("0.06")  # the most that a fund charges a buyer
_LARGEST_LEVY = Decimal("0.0055")
_US_LEVY_ON_VALUE, _US_LEVY_A_SHARE = Decimal("0.00003"), Decimal("0.0002")  # on sales, at most
_HALF, _NO_LIMIT = Decimal("0.5"), Decimal("Infinity")
_JUST_UNDER, _JUST_OVER = Decimal("0.996"), Decimal("1.004")
# The highest minimum commission that brokers charge.
_FLAT_FEES = {"CHF": 60, "HKD": 150, "SEK": 150, "NOK": 150, "DKK": 100, "ZAR": 200, "JPY": 3000}
_FLAT_FEE = 25


class Priced(Struct, gc=False):
    price: Decimal
    currency: str
    fee: Decimal
    foreign_fees: Charges = ()  # those that no rate in the row converts
    stated_value: Decimal | None = None  # where the row's money is not quantity times price


def is_near(figure: Decimal, expected: Decimal, slack: Decimal = ZERO) -> bool:
    return abs(figure - expected) <= expected * _TOLERANCE + slack + CENT


def rounded(number: Decimal, step: Decimal = _PRICE_STEP) -> Decimal:
    """Without the endless digits of a division, or trailing zeros."""
    return Decimal(f"{number:.{-step.adjusted()}f}".rstrip("0").rstrip("."))


def rounding(
    quantity: Decimal, price: Decimal, currency: str, multiplier: Decimal | int = 1
) -> Decimal:
    """How far cash may be from quantity times price, when each of the three was rounded."""
    whole_units = currency in WITHOUT_CENTS
    step = min(last_digit(price), 1 if whole_units and price >= 1000 else CENT)
    fraction = last_digit(quantity) if quantity % 1 else ZERO
    return (quantity * step + price * min(fraction, CENT)) * multiplier + (
        1 if whole_units else 2 * CENT
    )


def in_one_currency(entry: ParsedRow) -> bool:
    return whole_unit(entry.cash_currency) in ("", entry.security.currency)


def value_ratio(entry: ParsedRow) -> Decimal | None:
    """The cash that moved, over quantity times price."""
    cash = entry.gross or entry.amount
    if not (cash and entry.price and entry.quantity and in_one_currency(entry)):
        return None
    pence = entry.security.in_pence and entry.cash_currency != PENCE
    return abs(cash / (entry.price * entry.quantity)) * (100 if pence else 1)


def is_exact(entry: ParsedRow) -> bool:
    """A quick test: the cash is so close to quantity times price that no currency was changed."""
    cash, price, quantity = entry.gross or entry.amount, entry.price, entry.quantity
    if not (cash and price and quantity) or entry.security.in_pence:
        return False
    return _JUST_UNDER < abs(cash / (price * quantity)) < _JUST_OVER


def amount_agrees(entry: ParsedRow) -> bool:
    ratio, cash = value_ratio(entry), entry.gross or entry.amount
    if ratio is None or not cash:
        return False
    fees = sum((abs(fee) for fee, _ in entry.charges), ZERO)
    return is_near(abs(cash), abs(cash) / ratio, fees or _flat_fee(entry, abs(cash)))


def gross_agrees(entry: ParsedRow, fee: Decimal) -> bool:
    """The row's value and its amount bear each other out."""
    return bool(
        entry.gross and entry.amount and abs(abs(abs(entry.amount) - abs(entry.gross)) - fee) < CENT
    )


def _flat_fee(entry: ParsedRow, value: Decimal) -> Decimal:
    return min(Decimal(_FLAT_FEES.get(entry.security.currency, _FLAT_FEE)), value / 4)


def is_priced_abroad(entry: ParsedRow) -> bool:
    """The amount shows that the price is in another currency, which the row does not name."""
    ratio = value_ratio(entry)
    home, currency = isin_currency(entry.security.isin), entry.security.currency
    code = entry.security.written
    if currency == "CNY" and len(code) == 5 and code.startswith("0"):
        home = "HKD"  # bought through Stock Connect
    if ratio is None or home == currency:
        return False
    if rate_explains(entry):
        return bool(home) or currency != "USD"
    return bool(home) and not amount_agrees(entry)


def rate_explains(entry: ParsedRow) -> bool:
    ratio, rate = value_ratio(entry), entry.rate
    if ratio is None or not rate or rate < 0 or abs(rate - 1) < CENT:
        return False
    closest = min(ratio, 1 / ratio, key=lambda quote: abs(quote - rate))
    return abs(closest / rate - 1) < min(2 * _TOLERANCE, abs(ratio - 1))


def from_price(entry: ParsedRow, quantity: Decimal) -> Priced:
    price, currency = entry.price or ZERO, entry.security.currency
    if price.is_signed():
        price = -price
    if entry.security.in_pence:
        price /= 100
    priced = Priced(price, currency, ZERO)
    for fee, named in entry.charges:
        if named == PENCE:
            fee, named = fee / 100, "GBP"
        if not named and entry.cash_currency and not _is_valued_in_own_currency(entry):
            named = whole_unit(entry.cash_currency)
        if named in ("", currency):
            priced.fee += fee
        elif rate := _rate(entry, price * quantity, named):
            priced.fee += rounded(fee * rate, _FEE_STEP)
        else:
            priced.foreign_fees += ((fee, named),)
    return priced


def _is_valued_in_own_currency(entry: ParsedRow) -> bool:
    """A value in the price's currency has its fees in it too, however the trade is settled."""
    value = abs((entry.price or ZERO) * (entry.quantity or ZERO))
    return abs(abs(entry.gross or ZERO) - value) <= CENT


def from_amount(entry: ParsedRow, quantity: Decimal, buying: bool) -> Priced:
    """In the currency of the cash, since that is the only figure there is."""
    currency = whole_unit(entry.cash_currency) or entry.security.currency
    fee = sum((fee for fee, named in entry.charges if named in ("", currency)), ZERO)
    foreign = tuple(charge for charge in entry.charges if charge[1] not in ("", currency))
    net = abs(entry.amount or ZERO)
    if not buying and net < fee and (entry.amount or 0) < 0:  # the fee took more than it brought
        net = -net
    value = abs(entry.gross) if entry.gross else net + (-fee if buying else fee)
    if entry.cash_currency == PENCE:
        value /= 100
    return Priced(rounded(value / quantity), currency, fee, foreign)


def unlisted_fee(entry: ParsedRow, value: Decimal, buying: bool, is_known: bool = False) -> Decimal:
    """Where a file has no column for fees: what the cash amount holds beyond the shares' value."""
    if not entry.amount or not in_one_currency(entry):
        return ZERO
    gap = abs(entry.amount) - value if buying else value - entry.amount
    if not buying and not (is_known and gap <= _FLAT_FEE):  # only a fee can make a sale cost money
        gap = value - abs(entry.amount)
    if gap < CENT or rate_explains(entry):
        return ZERO
    # A large gap may be an exchange rate, unless the amount is surely in the price's currency.
    is_sure = entry.rate == 1 or bool(entry.cash_currency)
    flat = _flat_fee(entry, _NO_LIMIT if is_sure or is_known else value)
    return (
        rounded(gap, CENT)
        if gap <= value * (_LOAD if is_sure else _TOLERANCE) + flat + CENT
        else ZERO
    )


def unlisted_levy(entry: ParsedRow, priced: Priced, quantity: Decimal, buying: bool) -> Decimal:
    """A small cost that the amount holds beyond the listed fees, such as a stamp duty."""
    gap = _levy(entry, priced.price * quantity, priced.fee, buying)
    if not (gap and in_one_currency(entry)):
        return ZERO
    return rounded(gap, CENT) if gap > rounding(quantity, priced.price, priced.currency) else ZERO


def levy_beyond_gross(entry: ParsedRow, priced: Priced, buying: bool) -> Decimal:
    """As `unlisted_levy`, where the row states its value, so that no price was rounded."""
    is_plain = not priced.foreign_fees and entry.cash_currency != PENCE
    return _levy(entry, abs(entry.gross or ZERO), priced.fee, buying) if is_plain else ZERO


def _levy(entry: ParsedRow, value: Decimal, fee: Decimal, buying: bool) -> Decimal:
    cash = abs(entry.amount or ZERO)
    gap = (cash - value if buying else value - cash) - fee
    return gap if CENT <= gap <= value * _LARGEST_LEVY else ZERO


def is_levy(entry: ParsedRow, value: Decimal, quantity: Decimal) -> bool:
    most = value * _US_LEVY_ON_VALUE + quantity * _US_LEVY_A_SHARE + 2 * CENT
    return 0 < value - (entry.amount or ZERO) <= most


def unrounded_value(
    entry: ParsedRow, priced: Priced, quantity: Decimal, buying: bool
) -> Decimal | None:
    """The shares' value by the amount, where rounding alone keeps it from quantity times price."""
    cash, quoted = abs(entry.amount or ZERO), priced.price * quantity
    unit = Decimal(1) if last_digit(cash) >= 1 else CENT
    if not in_one_currency(entry):
        rate = entry.rate and _rate(entry, quoted, whole_unit(entry.cash_currency))
        if not rate or priced.foreign_fees:
            return None
        cash, unit = cash * rate, unit * rate + quoted * _RATE_STEP
    elif abs(cash - quoted) < unit:  # it may be the amount before fees
        return None
    value = cash - priced.fee if buying else cash + priced.fee
    most = quantity * _half_step(priced.price) + unit
    return rounded(value, _FEE_STEP) if value > 0 and unit <= abs(value - quoted) <= most else None


def _half_step(price: Decimal) -> Decimal:
    return min(last_digit(price), CENT) * _HALF


def stated_rate(entry: ParsedRow, value: Decimal, currency: str) -> Money | None:
    """One unit of the trade's currency in that of its cash."""
    home = whole_unit(entry.cash_currency)
    rate = (
        _rate(entry, value, home) if (entry.rate or 0) > 0 and home not in ("", currency) else None
    )
    is_borne_out = rate and entry.cash and abs(rate * abs(entry.cash) / value - 1) < _HALF
    return Money(rounded(1 / rate), home) if rate and is_borne_out else None


def _rate(entry: ParsedRow, value: Decimal, currency: str) -> Decimal | None:
    """Units of the trade's currency for one of `currency`."""
    if not entry.cash or currency != whole_unit(entry.cash_currency):
        return None
    implied = value / abs(entry.cash)
    if not entry.rate or entry.rate < 0:
        return implied
    if entry.price and abs(entry.rate / implied - 1) <= _half_step(entry.price) / abs(entry.price):
        return entry.rate  # a price such as 0.01 is too rounded to show that it is the other way
    # Brokers quote either way round, and in pence too; the amount shows which this is.
    quotes = (entry.rate, 1 / entry.rate, entry.rate / 100, 1 / entry.rate / 100)
    return min(quotes, key=lambda quote: abs(quote - implied))
