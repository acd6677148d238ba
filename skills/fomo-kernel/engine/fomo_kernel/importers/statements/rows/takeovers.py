"""A takeover for cash is a sale at the price paid out."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from fomo_kernel.importers.statements.layout import SPLITS, Meaning
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.rows.move_pairs import Move
from fomo_kernel.importers.statements.rows.outcome import Outcome
from fomo_kernel.importers.statements.rows.pricing import in_one_currency, rounded
from fomo_kernel.importers.statements.rows.share_moves import ShareMoves, name_of_code
from fomo_kernel.model.events import NEW_SHARES_WITHIN, Side, Trade, TradeKind
from fomo_kernel.model.money import ZERO

_LATEST_SHARES = timedelta(days=31)
_NEAREST_FIRST = sorted(range(-NEW_SHARES_WITHIN, NEW_SHARES_WITHIN + 1), key=abs)


def sell_taken_over(
    moves: Sequence[Move], payouts: Sequence[Move], share_moves: ShareMoves, outcome: Outcome
) -> list[Move]:
    """Returns the other moves."""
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
    legs = {
        (m.entry.account, m.entry.day, share_moves.symbol(m), (m.shares or 0) > 0) for m in mergers
    }
    # Shares that are replaced under their own ticker are no part of another stock's takeover.
    replaced = {leg[:3] for leg in legs if leg[3] and (*leg[:3], False) in legs}
    arrivals = {leg[:2] for leg in legs if leg[3] and leg[:3] not in replaced}
    waiting: dict[tuple[str, date, str], list[ParsedRow]] = defaultdict(list)
    for payout in payouts:
        waiting[payout.entry.account, payout.entry.day, share_moves.symbol(payout)].append(
            payout.entry
        )
    sold = set()
    for move in mergers:
        entry, symbol, shares = move.entry, share_moves.symbol(move), -(move.shares or ZERO)
        days = [entry.day + timedelta(n) for n in _NEAREST_FIRST]
        is_short = (entry.cash or 0) < 0 and share_moves.held_before(move) == shares < 0
        if not is_short and any((entry.account, day) in arrivals for day in days):
            continue  # the cash may be only a part of the price
        if (entry.account, entry.day, symbol) in replaced:
            continue
        own = [entry] if is_short or (entry.cash or 0) > 0 else []
        # Cash of another day may be a part of the price, until it is clear that no shares follow.
        is_over = days[-1] <= share_moves.last_day and not any(
            account == entry.account and timedelta(0) < day - entry.day <= _LATEST_SHARES
            for account, day in arrivals
        )
        payments = (waiting[entry.account, day, symbol] for day in (days if is_over else days[:1]))
        paid = own or next(filter(None, payments), [])
        is_lost = not paid and shares > 0 and share_moves.is_written_off(move)
        if not (paid or is_lost) or not all(map(in_one_currency, paid)):
            continue
        trade = Trade(
            **outcome.fields_of(entry),
            symbol=symbol,
            side=Side.BUY if is_short else Side.SELL,
            quantity=abs(shares),
            price=rounded(sum((row.cash or ZERO for row in paid), ZERO) / shares),
            currency=entry.security.currency,
            kind=TradeKind.TAKEOVER,
            isin=entry.security.isin,
            name=entry.security.name or name_of_code(symbol, move),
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
