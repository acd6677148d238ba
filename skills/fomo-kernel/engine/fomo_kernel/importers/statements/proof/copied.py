"""Trades that copy another investor's, which only the cash balance tells from one's own."""

from collections.abc import Sequence
from itertools import groupby

from fomo_kernel.importers.statements.proof.stated import ABOUT_A_CENT, StatedRow
from fomo_kernel.model.events import Trade


def take_out_copied(rows: Sequence[StatedRow]) -> set[int]:
    """The trades that leave the balance as it was. They are not held against it.

    No row shows the cash that goes to a copy. So where most trades are copied the balance proves
    nothing, and only a trade that accounts for its change is the investor's own.
    """
    still: list[StatedRow] = []
    unexplained: list[StatedRow] = []
    before, count = None, 0
    for _, grouped in groupby(rows, _moment):
        together = list(grouped)
        cash = [row.event.cash for row in together if isinstance(row.event, Trade)]
        after, count = together[-1].balance, count + len(cash)
        moved = None if before is None or after is None else after - before
        if cash and moved is not None and abs(moved - sum(cash)) > ABOUT_A_CENT * len(cash):
            (unexplained if moved else still).extend(together)
        before = after
    for row in still:
        row.net_is_unchecked = True
    if 2 * len(still) <= count:
        return {id(row.event) for row in still}
    for row in rows:
        row.balance = None
    return {id(row.event) for row in (*still, *unexplained)}


def _moment(row: StatedRow) -> object:
    """The trades of one second may all show the balance after the last."""
    return (row.day, row.event.time) if isinstance(row.event, Trade) else id(row)
