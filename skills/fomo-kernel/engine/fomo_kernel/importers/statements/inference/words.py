"""The side of an action word that is not known, where the figures on its rows leave no doubt."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from fomo_kernel.importers.statements.layout import BUYS, FILLS, SALES, Meaning
from fomo_kernel.importers.statements.rows import pricing
from fomo_kernel.importers.statements.rows.actions import is_strange
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.model.money import ZERO

_NEAR = 5  # times: a dividend or a tax for each share is a far smaller part of its price
_FEWEST_ROWS = 2


def sides_by_figures(entries: Sequence[ParsedRow]) -> dict[str, Meaning]:
    """Beside a commoner word for its side, one has to bear fees: it could be a transfer."""
    priced = [e for e in entries if e.is_dated and e.quantity and e.security.symbol]
    by_word: dict[str, list[ParsedRow]] = defaultdict(list)
    for entry in priced:
        if entry.meaning is None and len(words := set(filter(None, entry.words))) == 1:
            by_word[words.pop()].append(entry)
    trades = {
        side: [entry for entry in priced if entry.meaning in meanings and entry.price]
        for side, meanings in ((Meaning.BUY, BUYS), (Meaning.SELL, SALES))
    }
    paying = _paying(entries)
    for side, known in trades.items():
        if 2 * sum(paying.get(e.row) is (side is Meaning.SELL) for e in known) > len(known):
            return {}  # its signs are those of the holding, not of the cash
    found = {}
    for side, known in trades.items():
        for word, rows in sorted(by_word.items(), key=lambda pair: -len(pair[1])):
            if (
                is_strange(word)
                and all(_side(row, paying) is side for row in rows)
                and (all(map(_bears_a_fee, rows)) if known else len(priced) >= _FEWEST_ROWS)
                and _fits_the_buys(rows, side, trades[Meaning.BUY])
            ):
                found[word] = side
                known += rows
    # Alone, money out could be the sales of a file that signs its amounts the other way round.
    is_vouched = trades[Meaning.SELL] or any(e.meaning in FILLS for e in priced)
    return found if is_vouched or all(map(_bears_a_fee, trades[Meaning.BUY])) else {}


def _paying(entries: Sequence[ParsedRow]) -> dict[int, bool]:
    """By row, whether cash went out: from the amounts' signs, the balance, or the shares' signs."""
    with_cash = [entry for entry in entries if entry.cash and entry.is_dated]
    if any(e.cash and e.cash < 0 and e.quantity for e in with_cash):
        return {entry.row: (entry.cash or 0) < 0 for entry in with_cash}
    by_balance = max(map(_paying_by_balance, (with_cash, with_cash[::-1])), key=len)
    if 2 * len(by_balance) > len(with_cash):
        return by_balance
    signs = {entry.row: entry.quantity > 0 for entry in with_cash if entry.quantity}
    return signs if not all(signs.values()) else {}


def _paying_by_balance(entries: Sequence[ParsedRow]) -> dict[int, bool]:
    found, before = {}, ZERO
    for entry in entries:
        if entry.balance is not None:
            if abs(entry.balance - before) == abs(entry.cash or 0):
                found[entry.row] = entry.balance < before
            before = entry.balance
    return found


def _side(entry: ParsedRow, paying: dict[int, bool]) -> Meaning | None:
    if entry.fault or entry.row not in paying or not (entry.price and pricing.amount_agrees(entry)):
        return None
    is_buy = paying[entry.row]
    # A fee adds to what is paid, and comes off what is received.
    if (is_buy and (entry.quantity or 0) < 0) or _gap(entry) * (1 if is_buy else -1) < 0:
        return None
    return Meaning.BUY if is_buy else Meaning.SELL


def _gap(entry: ParsedRow) -> Decimal:
    """What the cash has over quantity times price, beyond any rounding."""
    quantity, price = abs(entry.quantity or ZERO), abs(entry.price or ZERO)
    gap = abs(entry.cash or ZERO) - quantity * price
    return gap if abs(gap) > pricing.rounding(quantity, price, entry.security.currency) else ZERO


def _bears_a_fee(entry: ParsedRow) -> bool:
    return bool(entry.fees or _gap(entry))


def _fits_the_buys(rows: Sequence[ParsedRow], side: Meaning, buys: Sequence[ParsedRow]) -> bool:
    """Its prices are like those paid, and sales are mostly of what was bought before."""
    first = {buy.security.symbol: buy for buy in sorted(buys, key=lambda e: e.day, reverse=True)}
    pairs = [(row, first[row.security.symbol]) for row in rows if row.security.symbol in first]
    fitting = sum(
        1 / _NEAR < abs((row.price or 0) / (buy.price or Decimal(1))) < _NEAR
        and (side is Meaning.BUY or buy.day <= row.day)
        for row, buy in pairs
    )
    return 4 * fitting >= 3 * len(pairs) and bool(pairs or side is Meaning.BUY)
