"""Each trade's cash, against its quantity, price and fees."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from fomo_kernel.importers.statements.proof.stated import ABOUT_A_CENT, Findings, StatedRow
from fomo_kernel.importers.statements.rows.pricing import rounding
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Side, Trade, TradeKind
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.proof import Against, Mismatch
from fomo_kernel.tables.numbers import last_digit

_SPREAD = Decimal("0.02")  # between a stated exchange rate and the one that was charged
_HALF = Decimal("0.5")
_FAR = Decimal("0.1")
_DRIFT = Decimal("1.4")  # of an exchange rate, over the years of one export
_SCALES = (Decimal(1), Decimal(100), Decimal("0.01"))  # rates are quoted for pence, or for 100 yen

_Fill = tuple[StatedRow, Trade]


def check_row_cash(rows: Sequence[StatedRow], findings: Findings) -> set[int]:
    """Returns the `id` of each row that agreed."""
    agreed: list[StatedRow] = []
    astray: list[_Fill] = []
    exact = 0
    for row in rows:
        if not isinstance(trade := row.event, Trade) or not (row.net or row.gross):
            continue
        is_plain = row.price == trade.price and not (row.gross or row.net_is_unchecked)
        if is_plain and trade.stated_value is None and row.net == trade.cash:
            exact += 1  # as nearly all rows of a long export are
            agreed.append(row)
        elif agrees := _agrees(row, trade):
            agreed.append(row)
        elif agrees is False:
            astray.append((row, trade))
    fills = [] if exact == len(agreed) and not astray else _fills(agreed)
    backwards = _against_their_side(fills)
    for row, trade in _unconverted(astray, fills):
        cash = row.gross if row.gross and not _gross_agrees(row, trade) else row.net or row.gross
        read = trade.value if cash is row.gross else abs(trade.cash)
        read += _as_quoted(trade) - trade.value
        findings.fail(
            Against.ROW_CASH, Mismatch(row.line, abs(cash or ZERO), read, trade.symbol), [trade]
        )
    for row, trade in backwards:
        net = row.net or ZERO
        findings.fail(Against.ROW_CASH, Mismatch(row.line, net, -net, trade.symbol), [trade])
    vouched = set(map(id, agreed)) - {id(row) for row, _ in backwards}
    findings.check(Against.ROW_CASH).agreed += len(vouched)
    findings.check(Against.ROW_CASH).covered += len(vouched)
    return vouched


def _fills(rows: Sequence[StatedRow]) -> list[_Fill]:
    return [(row, row.event) for row in rows if isinstance(row.event, Trade)]


def _as_quoted(trade: Trade) -> Decimal:
    return replace(trade, stated_value=None).value


def slack_of(trade: Trade) -> Decimal:
    multiplier = trade.contract.multiplier if trade.contract else 1
    return rounding(trade.quantity, trade.price, trade.currency, multiplier)


def _agrees(row: StatedRow, trade: Trade) -> bool | None:
    """None where the row gives nothing independent to compare."""
    if trade.asset is Asset.FUTURE and (row.unit_value or not row.gross):
        return None  # its cash is its profit since the day's mark
    if not trade.contract and abs(trade.value - _as_quoted(trade)) <= slack_of(trade):
        trade = replace(trade, stated_value=None)  # its value is the amount, so check its price
    if row.unit_value:
        each = abs(row.unit_value)
        if abs(each * trade.quantity - trade.value) > rounding(
            trade.quantity, each, trade.currency
        ):
            return False
    elif trade.stated_value is not None and trade.contract and row.price == trade.price:
        converted = row.currency not in ("", "USD")
        return None if converted else abs(trade.value - _as_quoted(trade)) <= slack_of(trade)
    elif not row.price or trade.stated_value is not None:
        return None
    elif row.currency not in ("", trade.currency) or row.price != trade.price:
        return _rate_agrees(row, trade)
    has_net = row.net and not row.net_is_unchecked and trade.asset is not Asset.FUTURE
    if not (has_net or row.gross):
        return None
    if (not has_net or _is_its_cash(row.net or ZERO, trade)) and _gross_agrees(row, trade):
        return True
    return _rate_agrees(row, trade) or False


def _gross_agrees(row: StatedRow, trade: Trade) -> bool:
    return not row.gross or _is_its_cash(row.gross, trade)


def _is_its_cash(figure: Decimal, trade: Trade) -> bool:
    """Before or after fees: brokers use the same column names for both."""
    figure, value = abs(figure), trade.value
    net = abs(value + trade.fee if trade.side is Side.BUY else value - trade.fee)
    if figure == net:
        return True
    # Some brokers round every amount to whole crowns or dollars, and write no decimals.
    rounded = _HALF if last_digit(figure) >= 1 else ZERO
    return min(abs(figure - net), abs(figure - value)) <= slack_of(trade) + rounded


def _rate_agrees(row: StatedRow, trade: Trade) -> bool | None:
    """For cash in another currency. A smaller miss may be a charge for the conversion."""
    if not row.rate or row.rate <= 0 or row.rate == 1 or not row.price:
        return None
    cash = abs(row.net or row.gross or ZERO)
    value = trade.quantity * row.price * (trade.contract.multiplier if trade.contract else 1)
    rates = (rate * scale for rate in (row.rate, 1 / row.rate) for scale in _SCALES)
    rate = min(rates, key=lambda each: abs(each * value - cash))
    miss = abs(rate * value - cash) - abs(trade.fee) * max(rate, Decimal(1)) - ABOUT_A_CENT
    miss -= rate * slack_of(trade)
    return True if miss <= _SPREAD * cash else False if miss > _FAR * cash + 2 else None


def _unconverted(astray: Sequence[_Fill], agreed: Sequence[_Fill]) -> list[_Fill]:
    """Without the trades whose cash is in the account's currency, which their rows do not name.

    That shows as a steady ratio on every trade in one currency, in a file that has several.
    """
    currencies = {trade.currency for _, trade in (*astray, *agreed)} if astray else set()
    ratios: dict[str, list[Decimal]] = defaultdict(list)
    for row, trade in astray:
        if not row.currency and trade.value:
            ratios[trade.currency].append(abs(row.net or row.gross or ZERO) / trade.value)
    converted = {
        currency
        for currency, seen in ratios.items()
        if len(currencies) > 1 and max(seen) < _DRIFT * min(seen)
        if sum(trade.currency == currency for _, trade in agreed) < len(seen)
    }
    return [
        (row, trade) for row, trade in astray if row.currency or trade.currency not in converted
    ]


def _against_their_side(fills: Sequence[_Fill]) -> list[_Fill]:
    """One buy that brings cash in, among buys that pay it out, is a correction of some kind."""
    by_sign: dict[tuple[Side, bool], list[_Fill]] = defaultdict(list)
    for fill in fills:
        row, trade = fill
        # A tiny sale can cost more than it brings, and a reinvestment may be shown as income.
        is_telling = trade.value > trade.fee and trade.kind is not TradeKind.REINVESTMENT
        if row.net and is_telling and not row.net_is_unchecked:
            by_sign[trade.side, row.net.is_signed()].append(fill)
    odd: list[_Fill] = []
    for side in Side:
        usual, other = by_sign[side, side is Side.BUY], by_sign[side, side is not Side.BUY]
        odd += other if len(other) <= len(usual) else usual
    return odd
