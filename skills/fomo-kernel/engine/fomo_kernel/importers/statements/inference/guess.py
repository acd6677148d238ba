"""A layout for one section, and what had to be assumed for it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.importers.statements.column_names import named_like
from fomo_kernel.importers.statements.inference.columns import ColumnSearch
from fomo_kernel.importers.statements.inference.currency import (
    account_currency_of,
    goes_against,
    hinted_currency,
    may_be_american,
    names_currency,
    names_price_currency,
)
from fomo_kernel.importers.statements.inference.sample import Sample
from fomo_kernel.importers.statements.inference.words import sides_by_figures
from fomo_kernel.importers.statements.layout import (
    FILLS,
    INFERRED,
    SIDE_FIELDS,
    Columns,
    Field,
    Layout,
    Meaning,
    SideFrom,
)
from fomo_kernel.importers.statements.mapping.draft import action_word
from fomo_kernel.importers.statements.recognise import Binding
from fomo_kernel.importers.statements.rows.actions import Glossary
from fomo_kernel.importers.statements.rows.entries import read_entries
from fomo_kernel.importers.statements.sheet import ReadOptions, Sheet
from fomo_kernel.importers.statements.vocabulary.columns import HOME_CURRENCIES
from fomo_kernel.importers.statements.vocabulary.sentences import DAY_THEN_SERIAL, WITH_POINTS
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.message import Message, message
from fomo_kernel.tables.dates import parse_date, read_dates
from fomo_kernel.tables.days import DateOrder
from fomo_kernel.tables.headers import Section
from fomo_kernel.tables.numbers import parse_number
from fomo_kernel.tables.spelling import is_unspaced, keys

SECURITY = (Field.SYMBOL, Field.ISIN, Field.NAME)
NEEDED = (
    (Field.DATE,),
    SECURITY,
    (Field.QUANTITY, Field.FILLED, Field.BUY_QUANTITY),
    (Field.PRICE, Field.AMOUNT, Field.GROSS, Field.PAID, Field.BUY_PRICE, Field.BUY_AMOUNT),
)
_PAGE_BANNER = (
    r"(?:showing|displaying|rows|records)\D{1,15}\d+ ?(?:-|–|to) ?\d+ of (?P<row_count>\d+)\b"
)
_ROWS = 5_000  # are enough to show a file's currency and date order
_LONGEST_SETTLEMENT = 7  # days
_SHARES_A_LOT = 1000  # in Taiwan
_NAMED_IN_NOTE = (
    Field.DATE, Field.ACTION, *SECURITY, Field.QUANTITY, Field.FILLED, Field.PRICE, *SIDE_FIELDS,
    Field.FEE,
)  # fmt: skip


class Guess(Struct, frozen=True):
    binding: Binding
    missing: tuple[Field, ...]  # the first field of each group of NEEDED that has none
    assumed: dict[str, Message]  # by the mapping key that would settle it
    currency_unknown: bool
    date_order_unknown: bool


def guess(
    section: Section, options: ReadOptions, given: Columns, actions: Mapping[str, Meaning]
) -> Guess:
    sample = Sample.of(section)
    actions = {**_initials(sample), **actions}
    glossary = Glossary(actions)
    search = ColumnSearch(sample, given, glossary)
    columns = {field: places for field, places in search.columns.items() if places}
    extracts = (
        *([_without_fields_of(columns, *search.sentence)] if search.sentence else []),
        *((at, WITH_POINTS) for at in columns.get(Field.AMOUNT, ()) if search.has_points(at)),
        *(
            (at, DAY_THEN_SERIAL)
            for at in columns.get(Field.DATE, ())
            if sample.begins_with_days(at)
        ),
    )
    thinned = Section(section.table, section.at, section.rows[:: len(section.rows) // _ROWS + 1])
    sheet = Sheet(Binding(thinned, Layout(id=INFERRED), columns, extracts), options)
    missing = tuple(group[0] for group in NEEDED if not any(map(sheet.has, group)))
    if sheet.has(Field.BUY_QUANTITY) != sheet.has(Field.SELL_QUANTITY):
        missing = tuple(f for f in (Field.BUY_QUANTITY, Field.SELL_QUANTITY) if not sheet.has(f))
    account_currency = account_currency_of(sheet)
    hinted = account_currency or hinted_currency(sheet)
    currency = hinted or "USD"
    side_from = _side_from(_sideless(sample, columns, actions) or search.trades, columns, glossary)
    order_open = _leaves_order_open(sheet)
    date_order = _likely_date_order(sheet, sample, currency) if order_open else None
    layout = Layout(
        id=INFERRED,
        preamble=(_PAGE_BANNER,),
        actions=actions,
        every_row=Meaning.TRADE if side_from and Field.ACTION not in columns else None,
        side_from=side_from,
        levels=("Order", "Execution", "Trade"),
        date_order=date_order,
        trades_hide_splits=True,
        currency=currency,
        cash_currency=account_currency,
        dividends_reinvest=_dividends_reinvest(sample, columns, Glossary(actions)),
        lot_size=_lot_size(search.trades, columns),
        foreign_prices=not names_price_currency(search.trades, columns),
    )
    file, assumed = section.table.file, {"columns": _columns_note(section, columns)}
    if not names_currency(sheet):
        assumed["currency"] = message("import.notes.currency", file=file, currency=currency)
    if side_from:
        assumed["side_from"] = message(f"import.notes.side_from_{side_from}", file=file)
    if date_order:
        order = message(f"import.orders.{date_order}")
        assumed["date_order"] = message("import.notes.date_order", file=file, order=order)
    # Dollars are a fair default only for an American file.
    unknown = "currency" in assumed and (
        not (hinted or may_be_american(search.trades, columns))
        or goes_against(currency, search.trades, columns)
    )
    binding = Binding(section, layout, columns, extracts)
    if not missing and (sides := _sides_of_new_words(binding, sample, options)):
        binding = replace(binding, layout=replace(layout, actions={**sides, **actions}))
        told = tuple(
            message(f"import.notes.word_as_{side}", word=word) for word, side in sides.items()
        )
        assumed["sides"] = message("import.notes.sides_by_figures", file=file, words=told)
    return Guess(binding, missing, assumed, unknown, order_open and not date_order)


def _sides_of_new_words(
    binding: Binding, sample: Sample, options: ReadOptions
) -> dict[str, Meaning]:
    glossary, places = Glossary(binding.layout.actions), binding.columns.get(Field.ACTION, ())
    counts = binding.columns.get(Field.FILLED) or binding.columns.get(Field.QUANTITY, ())
    counted = sample.where(lambda row: any(row[at].strip("0.,") for at in counts))
    said = {tuple(row[at] for at in places) for row in counted.rows}
    if all(glossary.meaning(cells) for cells in said if any(cells)):
        return {}
    with suppress(Refusal):  # the reading itself will say what is wrong
        sides = sides_by_figures(read_entries(Sheet(binding, options)))
        return {word: side for word, side in sides.items() if word == action_word(word)}
    return {}


def _initials(sample: Sample) -> dict[str, Meaning]:
    """Beside V for a sale, A is achat or acquisto, and C is compra. P and S are English."""
    for at in named_like(Field.ACTION, sample.header):
        letters = {cell.upper() for cell in sample.values(at)}
        if letters in ({"A", "V"}, {"C", "V"}, {"P", "S"}):
            return {min(letters): Meaning.BUY}
    return {}


def _dividends_reinvest(sample: Sample, columns: Columns, glossary: Glossary) -> bool:
    """Where no dividend that is paid out has a quantity, one that has is a purchase."""
    actions, cash = columns.get(Field.ACTION, ()), columns.get(Field.AMOUNT, ())
    paid = sample.where(
        lambda row: (
            glossary.meaning([row[at] for at in actions]) is Meaning.DIVIDEND
            and any((parse_number(row[at]) or 0) > 0 for at in cash)
        )
    )
    return bool(paid.rows) and not _signs(paid, columns.get(Field.QUANTITY, ()))


def _without_fields_of(columns: Columns, at: int, pattern: str) -> tuple[int, str]:
    """A column names a security more reliably than a sentence does."""
    has_security = any(field in columns for field in SECURITY)
    return at, pattern.replace("?P<name>", "?:") if has_security else pattern


def _columns_note(section: Section, columns: Columns) -> Message:
    used = tuple(
        message("import.notes.column", field=message(f"import.fields.{field}"), name=name[:30])
        for field in _NAMED_IN_NOTE
        if (name := " + ".join(section.header[at] for at in columns.get(field, ())))
    )
    return message("import.notes.inferred", file=section.table.file, columns=used)


def _sideless(sample: Sample, columns: Columns, actions: Mapping[str, Meaning]) -> Sample | None:
    """The rows whose word a mapping calls a trade, whatever words the others have."""
    if Meaning.TRADE not in actions.values():
        return None
    places, meaning = columns.get(Field.ACTION, ()), Glossary(actions).meaning
    rows = sample.where(lambda row: meaning([row[at] for at in places]) is Meaning.TRADE)
    return rows if rows.rows else None


def _side_from(trades: Sample, columns: Columns, glossary: Glossary) -> SideFrom | None:
    """Only where no word gives the side, and the signs show both, or show cash against shares."""
    places = columns.get(Field.ACTION, ())
    said = {glossary.meaning([row[at] for at in places]) for row in trades.rows}
    if said & FILLS or Field.BUY_QUANTITY in columns or (places and Meaning.TRADE not in said):
        return None
    if not places and Field.PRICE not in columns:
        return None
    shares = _signs(trades, columns.get(Field.QUANTITY, ()))
    cash = _signs(trades, columns.get(Field.AMOUNT) or columns.get(Field.GROSS, ()))
    if not cash:
        halves = ((Field.PAID, False), (Field.RECEIVED, True))
        cash = {sign for field, sign in halves if _signs(trades, columns.get(field, ()))}
    if len(shares) == 2 or (shares and cash and shares != cash and len(cash) == 1):
        return "quantity"
    return "amount" if len(cash) == 2 else None


def _signs(rows: Sample, places: Sequence[int]) -> set[bool]:
    cells = (cell for at in places for cell in rows.values(at))
    numbers = (parse_number(cell) or parse_number(cell, "comma") for cell in cells)
    return {number > 0 for number in numbers if number}


def _lot_size(trades: Sample, columns: Columns) -> int:
    counts = columns.get(Field.FILLED) or columns.get(Field.QUANTITY)
    amounts = columns.get(Field.GROSS) or columns.get(Field.AMOUNT)
    prices = columns.get(Field.PRICE)
    if counts and prices and amounts and (size := trades.lot_of(counts[0], prices[0], amounts[0])):
        return size
    if not counts or not is_unspaced(trades.header[counts[0]]):
        return 1
    # "1,000" can be read as one, so shares are tried before lots.
    for size in (1, _SHARES_A_LOT) if "張" not in trades.header[counts[0]] else ():
        if amounts and prices and trades.multiply_to(counts[0], prices[0], amounts[0], size):
            return size
    return _SHARES_A_LOT if "張" in trades.header[counts[0]] else 1


def _likely_date_order(sheet: Sheet, sample: Sample, currency: str) -> DateOrder | None:
    """Where the days of settlement show it, or the header shows the country."""
    orders: tuple[DateOrder, ...] = ("dmy", "mdy")
    dated = sheet.columns[Field.DATE][0]
    if len(fitting := [order for order in orders if _settles_soon(sample, dated, order)]) == 1:
        return fitting[0]
    if any("cusip" in name for name in sheet.section.names):
        return "mdy"
    homes = {name for listing in HOME_CURRENCIES.values() for name in keys(listing)}
    abroad = homes.intersection(sheet.section.names) or currency in ("GBP", "EUR", "AUD")
    return "dmy" if abroad and not is_unspaced("".join(sheet.section.header)) else None


def _settles_soon(sample: Sample, dated: int, order: DateOrder) -> bool:
    """Read in the wrong order, a wait of two days becomes one of two months."""
    for at in (at for at, name in enumerate(sample.header) if "settle" in name.lower()):
        ends = ((parse_date(row[dated], order), parse_date(row[at], order)) for row in sample.rows)
        waits = [(settled.day - made.day).days for made, settled in ends if made and settled]
        if any(waits) and all(0 <= wait <= _LONGEST_SETTLEMENT for wait in waits):
            return True
    return False


def _leaves_order_open(sheet: Sheet) -> bool:
    options = sheet.options
    try:
        for at in sheet.columns.get(Field.DATE, ())[:1]:
            read_dates(sheet.section.column(at), options.date_order, options.usual_date_order)
    except Refusal as refusal:
        return refusal.code == "ambiguous_date"
    return False
