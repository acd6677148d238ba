"""Which columns hold a row's fees. One that totals the others must not be added to them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import combinations, islice

from fomo_kernel.importers.statements.column_names import is_about_another_thing, is_column_name
from fomo_kernel.importers.statements.layout import Field
from fomo_kernel.importers.statements.sheet import Sheet
from fomo_kernel.model.money import ZERO
from fomo_kernel.tables.numbers import looks_like_number, parse_number

Charges = tuple[tuple[Decimal, str], ...]  # a cost is positive; "" is the row's own currency
_Figures = Sequence[Decimal | None]

_SAMPLED = 200
_MOST_LEFT_OUT = 3
_MOST_COLUMNS = 12
_ABOUT_A_CENT = Decimal("0.011")


def read_charges(
    sheet: Sheet, quantities: _Figures, prices: _Figures, amounts: _Figures
) -> list[Charges]:
    places = sheet.columns.get(Field.FEE, ())
    columns = {at: fees for at in places if any(fees := _costs(sheet, at))}
    if (
        1 < len(columns) <= _MOST_COLUMNS
        and len({tuple(set(sheet.currencies_at(at))) for at in columns}) == 1
    ):
        charged = (row for row, fees in enumerate(zip(*columns.values(), strict=True)) if any(fees))
        rows = list(islice(charged, _SAMPLED))
        fees_of = {at: [columns[at][row] or ZERO for row in rows] for at in columns}
        paid = [_paid(quantities[row], prices[row], amounts[row]) for row in rows]
        # An amount before fees shows none, and would bear out any column that is mostly zero.
        paid = [gap if gap and gap > _ABOUT_A_CENT else None for gap in paid]
        columns = {at: columns[at] for at in _counted(fees_of, paid)}
    if not sheet.layout.is_known:
        columns |= _borne_out(sheet, columns, (quantities, prices, amounts))
    charges: list[Charges] = [()] * len(sheet.lines)
    for at, fees in columns.items():
        charges = [
            (*earlier, (fee, currency)) if fee else earlier
            for earlier, fee, currency in zip(charges, fees, sheet.currencies_at(at), strict=True)
        ]
    return charges


def _borne_out(
    sheet: Sheet, listed: Mapping[int, _Figures], figures: tuple[_Figures, _Figures, _Figures]
) -> dict[int, _Figures]:
    """A column whose name is not known is a fee if it is just what the amounts still lack."""
    trades = (row for row, three in enumerate(zip(*figures, strict=True)) if all(three))
    gaps = {
        row: (_paid(*(column[row] for column in figures)) or ZERO)
        - sum(fees[row] or ZERO for fees in listed.values())
        for row in islice(trades, _SAMPLED)
    }
    gaps = {row: gap for row, gap in gaps.items() if gap > 2 * _ABOUT_A_CENT}
    for at in unread_figures(sheet) if listed and gaps else ():
        sizes = {row: sizes_of(sheet.cells(at)[row]) for row in gaps}
        closed = sum(any(abs(s - gaps[row]) <= _ABOUT_A_CENT for s in sizes[row]) for row in gaps)
        if 2 * closed > len(gaps):
            return {at: _costs(sheet, at)}
    return {}


def unread_figures(sheet: Sheet) -> list[int]:
    """Columns that hold only numbers, under a name that means nothing to us."""
    taken = {at for places in sheet.columns.values() for at in places}
    return [
        at
        for at, name in enumerate(sheet.section.header)
        if at not in taken
        and name
        and not (is_column_name(name) or is_about_another_thing(name))
        and all(map(looks_like_number, filter(None, sheet.cells(at))))
    ]


def sizes_of(cell: str) -> set[Decimal]:
    """Without its sign, under either decimal mark."""
    return {abs(number) for number in (parse_number(cell), parse_number(cell, "comma")) if number}


def _costs(sheet: Sheet, at: int) -> _Figures:
    fees = sheet.numbers_at(at, Field.FEE)
    negatives = [fee.is_signed() for fee in fees if fee]
    # Costs outnumber rebates, so the commoner sign is that of a cost.
    flip = sheet.layout.costs_negative or 2 * sum(negatives) > len(negatives)
    return [fee and -fee for fee in fees] if flip else fees


def _paid(
    quantity: Decimal | None, price: Decimal | None, amount: Decimal | None
) -> Decimal | None:
    """The fees that the amount shows."""
    return abs(abs(amount) - abs(quantity * price)) if quantity and price and amount else None


def _counted(fees: dict[int, list[Decimal]], paid: _Figures) -> Sequence[int]:
    """The most columns whose sum the amounts bear out. With no amounts, all but a total."""

    def agreeing(chosen: Sequence[int], sums: _Figures) -> int:
        rows = zip(sums, *(fees[at] for at in chosen), strict=True)
        return sum(
            total is not None and abs(sum(parts) - total) <= _ABOUT_A_CENT for total, *parts in rows
        )

    every = tuple(fees)
    if 2 * agreeing(every, paid) > len(paid):
        return every
    sizes = {*range(max(len(every) - _MOST_LEFT_OUT, 1), len(every) + 1), 1}
    choices = [each for size in sorted(sizes, reverse=True) for each in combinations(every, size)]
    best = max(choices, key=lambda chosen: agreeing(chosen, paid))
    if 2 * agreeing(best, paid) > sum(total is not None for total in paid):
        return best
    for total in every:
        parts = [at for at in every if at != total]
        if len(parts) > 1 and agreeing(parts, fees[total]) == len(paid):
            return parts
    return every
