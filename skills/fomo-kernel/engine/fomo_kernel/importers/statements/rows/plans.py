"""A workplace plan holds no cash, so its rows go by their units, whatever they are called."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal
from html import unescape

from msgspec.structs import replace

from fomo_kernel.importers.securities.naming import Naming, identify
from fomo_kernel.importers.statements.layout import CONTRIBUTIONS, Field, Meaning
from fomo_kernel.importers.statements.rows.entries import ParsedRow
from fomo_kernel.importers.statements.sheet import Sheet, bad_cell
from fomo_kernel.model.money import CENT, ZERO

_EARNED = Meaning.DIVIDEND, Meaning.INTEREST, Meaning.FEE, Meaning.IGNORE
# Beside a brokerage account's rows, one with any other word may be about something else.
_USUAL = Meaning.DIVIDEND, Meaning.FEE, Meaning.IGNORE, *CONTRIBUTIONS
_OF_A_PLAN = re.compile(r"contribution|exchange(s| in| out)$|loan", re.IGNORECASE)
_EXCHANGED = re.compile(
    r"exchange|transfer|realloc|rebalanc|conversion|fund to fund", re.IGNORECASE
)
_CHARGED = re.compile(r"other|forfeit|adjust|maintenance|correct|misc", re.IGNORECASE)
_TAKEN_OUT = re.compile(r"withdraw|distribut|rollover|liquidat|loan(?! repay)", re.IGNORECASE)


def read_plan_rows(sheet: Sheet, entries: Sequence[ParsedRow]) -> None:
    descriptions, is_all_plan = sheet.texts(Field.DESCRIPTION), not sheet.has(Field.SYMBOL)
    named = [e for e in entries if _name_fund(e, descriptions[e.row], is_all_plan)]
    own = [e for e in named if is_all_plan or e.meaning in _USUAL or _OF_A_PLAN.match(e.word)]
    _take_dollar_funds_for_cash(own)
    if sheet.layout.lists_holdings:
        return
    for entry in entries if is_all_plan else own:
        if lacking := _lacking(entry, descriptions[entry.row]):
            entry.fault = entry.fault or bad_cell("missing", lacking, "")
        if entry.fault:
            entry.meaning = Meaning.BUY  # only a trade's fault is reported
    rows = [e for e in own if e.quantity and e.cash and not e.fault and e.word != "Balance Forward"]
    undone = _undone(rows)
    for entry in rows:
        if entry.row in undone:
            entry.meaning = Meaning.IGNORE
        else:
            _go_by_units(entry)


def _lacking(entry: ParsedRow, description: str) -> Field | None:
    if entry.quantity and not description:
        return Field.NAME
    if entry.quantity and entry.cash is None and entry.meaning is not Meaning.SPLIT:
        return Field.AMOUNT
    is_asked_for = _EXCHANGED.search(entry.word) or _TAKEN_OUT.search(entry.word)
    needs_units = is_asked_for or entry.meaning in (Meaning.BUY, *CONTRIBUTIONS)
    return Field.QUANTITY if needs_units and entry.cash and entry.quantity is None else None


def _name_fund(entry: ParsedRow, description: str, is_all_plan: bool) -> bool:
    """A row with no symbol describes its fund, and may have its units under the price."""
    has_units = (entry.quantity or entry.price) and (entry.cash or entry.meaning is Meaning.SPLIT)
    if entry.security.symbol or not (has_units or is_all_plan):
        return False
    name = unescape(description)
    fund = identify(Naming(name=name), "USD", listed_there=False)
    if not fund.symbol or fund.asset or entry.security.asset or fund.name == "No Description":
        return False
    # A plan cuts its funds' names so short that nothing else shows what they are.
    is_said = "FUND" in fund.name.upper().split()
    entry.security = fund if is_said else replace(fund, name=f"{fund.name} FUND")
    if not entry.quantity and not is_all_plan:
        entry.quantity, entry.price = entry.price, None
    return True


def _take_dollar_funds_for_cash(rows: Sequence[ParsedRow]) -> None:
    """A money fund, a stable one or a linked brokerage account: a unit is always a dollar."""
    priced = [entry for entry in rows if entry.quantity and (entry.cash or entry.price)]
    apart = (e for e in priced if abs((e.cash or ZERO) - (e.quantity or ZERO)) > CENT)
    moving = {entry.security.symbol for entry in apart if entry.price != 1}
    for entry in priced:
        if entry.security.symbol not in moving:
            entry.security = replace(entry.security, is_cash=True)


def _undone(rows: Sequence[ParsedRow]) -> set[int]:
    """Units that leave a fund and come back that day: a correction, or another tax treatment."""
    days: dict[Hashable, list[ParsedRow]] = defaultdict(list)
    for entry in rows:
        days[entry.account, entry.day, entry.security.symbol].append(entry)
    undone: set[int] = set()
    for own in days.values():
        waiting: dict[Decimal, list[int]] = defaultdict(list)
        for entry in own:
            units = entry.quantity or ZERO
            if waiting[-units]:
                undone |= {waiting[-units].pop(), entry.row}
            else:
                waiting[units].append(entry.row)
        moves = [e for e in own if e.row not in undone and _EXCHANGED.search(e.word)]
        if not sum(entry.quantity or ZERO for entry in moves):
            undone.update(entry.row for entry in moves)
    return undone


def _go_by_units(entry: ParsedRow) -> None:
    has_more, is_exchange = (entry.quantity or ZERO) > 0, bool(_EXCHANGED.search(entry.word))
    if not has_more:
        is_undoing = entry.meaning in (*_EARNED, Meaning.BUY, Meaning.DEPOSIT)
        is_charged = is_undoing or _CHARGED.search(entry.word)
        is_asked_for = is_exchange or _TAKEN_OUT.search(entry.word)
        is_sale = entry.meaning is not Meaning.FEE and (is_asked_for or not is_charged)
        entry.meaning = Meaning.SELL if is_sale else Meaning.TRANSFER_OUT
    elif entry.meaning in _EARNED:
        entry.meaning, entry.pays_itself = Meaning.REINVEST, True
    else:
        entry.meaning, entry.from_pay = Meaning.BUY, not is_exchange
