"""Each row of a section, with its cells parsed and its action understood."""

import re
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.importers.accounts import account_key
from fomo_kernel.importers.securities.assets import asset_class
from fomo_kernel.importers.securities.naming import Naming, Security, identify
from fomo_kernel.importers.statements.layout import FILLS, Field, Layout, Meaning
from fomo_kernel.importers.statements.rows.actions import Glossary, meaning_of
from fomo_kernel.importers.statements.rows.fees import Charges, read_charges
from fomo_kernel.importers.statements.sheet import (
    UNDATED,
    Sheet,
    bad_cell,
    first_given,
    named_currencies,
)
from fomo_kernel.model.currencies import currency_named
from fomo_kernel.model.events import Effect, OtherAsset
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import ZERO, Money
from fomo_kernel.tables.numbers import DecimalMark, parse_number
from fomo_kernel.tables.rows import once_each

_UNDECIDED = frozenset({None, Meaning.TRADE})
_RATIO = re.compile(r"(\d{1,6}(?:\.\d+)?) ?(?:for|:) ?(\d{1,6}(?:\.\d+)?)", re.IGNORECASE)
_SPLIT_ON = re.compile(r"\bSTK SPLIT ON +(\d[\d,]{0,12}(?:\.\d{1,8})?) SHS")
_ON_MARGIN = re.compile("^[資券][買賣]|融[資券资]|信[用新返]|[買売][建埋]")
_ABBREVIATION = re.compile(r"\b(?!put)[a-z]{1,3}\b", re.IGNORECASE)  # OPC is also a fund
_CURRENCY_CODE = re.compile("[A-Za-z]{3}")


class ParsedRow(Struct, gc=False):
    meaning: Meaning | None
    security: Security
    row: int  # its place in the sheet
    day: date  # rows with none are screened out early
    time: str
    line: int
    words: tuple[str, ...]
    account: str
    quantity: Decimal | None  # signed as the row signs it
    price: Decimal | None
    amount: Decimal | None
    gross: Decimal | None
    cash_currency: str  # of the amount; "" if the row does not say
    charges: Charges
    rate: Decimal | None
    order: str
    balance: Decimal | None
    held: Decimal | None
    fault: Message | None = None
    leaves: bool = False  # the shares go out, though their quantity has no sign
    repeats: bool = False  # another row gives the same fill
    unclear: bool = False  # it moves shares in a way that is not understood
    pays_itself: bool = False  # a reinvestment whose dividend has no row of its own
    from_pay: bool = False  # a contribution to a workplace plan
    net_is_unchecked: bool = False  # its amount is not quantity times price and the listed fees
    effect: Effect | None = None  # of a round trip's entry or exit
    stated_value: Decimal | None = None  # of a round trip's exit, as its result implies
    ratio: Decimal | None = None  # of a split
    home_rate: Money | None = None  # from the currency conversion under the same order
    bought_at: Money | None = None  # of money that is changed: what one unit of it bought

    @property
    def word(self) -> str:
        return next(filter(None, self.words), "")

    @property
    def is_dated(self) -> bool:
        return self.day != UNDATED

    @property
    def fees(self) -> Decimal:
        """Its charges together, in whatever currencies they are."""
        return sum((fee for fee, _ in self.charges), ZERO)

    @property
    def cash(self) -> Decimal | None:
        return self.gross if self.amount is None else self.amount


def read_entries(sheet: Sheet) -> list[ParsedRow]:
    words = once_each(lambda *cells: cells, *sheet.actions())
    meanings = _meanings(sheet.layout, set(words))
    cash_currencies = _cash_currencies(sheet)
    quantities, prices, amounts = _quantities(sheet), sheet.numbers(Field.PRICE), _amounts(sheet)
    if sheet.has(Field.PRICE) and Field.PRICE not in sheet.columns:
        prices = list(
            map(_price_in_sentence, sheet.texts(Field.PRICE), prices, quantities, amounts)
        )
    entries = list(
        map(
            ParsedRow,
            map(meanings.__getitem__, words),
            _securities(sheet, cash_currencies),
            range(len(sheet.lines)),
            *sheet.days_and_times(Field.DATE, Field.TIME),
            sheet.lines,
            words,
            once_each(partial(account_key, sheet.layout.broker), sheet.texts(Field.ACCOUNT)),
            quantities,
            prices,
            amounts,
            sheet.numbers(Field.GROSS),
            first_given(cash_currencies, [sheet.layout.cash_currency] * len(words)),
            read_charges(sheet, quantities, prices, amounts),
            sheet.numbers(Field.RATE),
            _orders(sheet),
            sheet.numbers(Field.BALANCE),
            sheet.numbers(Field.HELD),
        )
    )
    for row, fault in sheet.faults.items():
        entries[row].fault = fault
    if sheet.faults and sheet.has(Field.PRICE):
        _mark_priced_in_percent(sheet, entries)
    if sheet.has(Field.DESCRIPTION):
        _go_by_descriptions(entries, sheet.texts(Field.DESCRIPTION))
    if sheet.has(Field.RATIO):
        for entry, text in zip(entries, _ratios(sheet), strict=True):
            entry.ratio = entry.ratio or (_stated_ratio(text) if text else None)
    _mark_by_action(entries, set(meanings))
    return entries


def _mark_priced_in_percent(sheet: Sheet, entries: list[ParsedRow]) -> None:
    """Such a price is a part of the face value, which no share has."""
    prices = sheet.texts(Field.PRICE)
    for entry in (entries[row] for row in sheet.faults if prices[row].endswith("%")):
        price = parse_number(prices[entry.row].removesuffix("%"))
        is_whole = entry.meaning in FILLS and entry.is_dated and entry.quantity and entry.cash
        if price and is_whole and not sheet.layout.typed_by_hand:
            entry.security, entry.fault = replace(entry.security, asset=OtherAsset.BOND), None


def _ratios(sheet: Sheet) -> list[str]:
    """Two columns give the new shares and the old."""
    places = sheet.columns.get(Field.RATIO, ())
    if len(places) != 2:
        return sheet.texts(Field.RATIO)
    return [new and f"{new} for {old}" for new, old in zip(*map(sheet.cells, places), strict=True)]


def _stated_ratio(text: str) -> Decimal | None:
    stated = _RATIO.search(text)
    if stated is None or not Decimal(stated[1]) * Decimal(stated[2]):
        return None
    return Decimal(stated[1]) / Decimal(stated[2])


def _mark_by_action(entries: list[ParsedRow], actions: set[tuple[str, ...]]) -> None:
    """An action may say more than the side: `Buy option`, or 資買 for a buy on margin."""
    short = {cells: [cell for cell in cells if len(cell.split()) <= 3] for cells in actions}
    on_margin = {cells for cells in actions if _ON_MARGIN.search("".join(short[cells]))}
    assets = {
        cells: asset
        for cells in actions
        for cell in short[cells]
        if (asset := asset_class(_ABBREVIATION.sub("", cell)))
    }
    for entry in entries if on_margin or assets else ():
        entry.net_is_unchecked = entry.words in on_margin
        if entry.meaning in FILLS and entry.words in assets and not entry.security.asset:
            entry.security = replace(entry.security, asset=assets[entry.words])


def _go_by_descriptions(entries: list[ParsedRow], descriptions: list[str]) -> None:
    """A description explains rows whose action does not, but never makes one a buy or a sale."""
    reinvested = {text for text in set(descriptions) if "DIVIDEND REINV" in text.upper()}
    for entry in entries if reinvested else ():
        if entry.meaning is Meaning.BUY and descriptions[entry.row] in reinvested:
            entry.meaning = Meaning.REINVEST
    splits = {
        text: on for text in set(descriptions) if "SPLIT" in text and (on := _SPLIT_ON.search(text))
    }
    for entry in entries if splits else ():
        if (on := splits.get(descriptions[entry.row])) and entry.quantity and not entry.cash:
            held = Decimal(on[1].replace(",", ""))
            entry.meaning, entry.ratio = (
                Meaning.SPLIT,
                1 + abs(entry.quantity) / held if held else None,
            )
    for entry in [entry for entry in entries if entry.meaning in _UNDECIDED]:
        wordless = not (entry.word or entry.price or entry.fault)
        if not entry.quantity and (entry.meaning is None or wordless):
            guess = meaning_of(descriptions[entry.row])
            entry.meaning = None if guess in FILLS or guess is Meaning.TRADE else guess
        elif wordless and entry.meaning is None and (entry.cash or 0) > 0:
            # The quantity beside a dividend is the holding that earned it.
            guess = meaning_of(descriptions[entry.row])
            entry.meaning = guess if guess is Meaning.DIVIDEND else None


def _meanings(
    layout: Layout, actions: set[tuple[str, ...]]
) -> dict[tuple[str, ...], Meaning | None]:
    glossary = Glossary(layout.actions)
    return {cells: glossary.meaning(cells) if any(cells) else layout.every_row for cells in actions}


def _stated_currencies(sheet: Sheet, field: Field) -> list[str]:
    texts = sheet.texts(field)
    odd = {text for text in set(texts) if text not in ("", "$") and not currency_named(text)}
    if not odd:
        return named_currencies(texts)
    for row, text in enumerate(texts):
        if text in odd and not _CURRENCY_CODE.fullmatch(text):
            sheet.faults.setdefault(row, bad_cell("bad_currency", field, text))
    return [currency_named(text) or text.upper() * (len(text) == 3) for text in texts]


def _cash_currencies(sheet: Sheet) -> list[str]:
    own = (sheet.currencies(field) for field in (Field.AMOUNT, Field.PAID, Field.GROSS))
    return first_given(*own, _stated_currencies(sheet, Field.CASH_CURRENCY))


def _securities(sheet: Sheet, cash_currencies: list[str]) -> list[Security]:
    currencies = first_given(
        sheet.currencies(Field.PRICE), _stated_currencies(sheet, Field.CURRENCY), cash_currencies
    )
    fields = (
        Field.SYMBOL, Field.ISIN, Field.NAME, Field.DESCRIPTION, Field.MARKET, Field.ASSET,
        Field.STRIKE,
    )  # fmt: skip
    texts = {field: sheet.texts(field) for field in fields}
    if sheet.has(Field.NAME) and not sheet.has(Field.SYMBOL):
        texts[Field.NAME] = _in_one_spelling(texts[Field.NAME])
    if answers := sheet.layout.symbols:
        texts[Field.SYMBOL] = [answers.get(code, code) for code in texts[Field.SYMBOL]]
    texts[Field.MARKET] = first_given(texts[Field.MARKET], [sheet.layout.market] * len(currencies))
    texts[Field.ASSET] = first_given(texts[Field.ASSET], [sheet.layout.asset] * len(currencies))
    return once_each(
        lambda *cells: _security(Naming(*cells), sheet.layout), *texts.values(), currencies
    )


def _security(labels: Naming, layout: Layout) -> Security:
    security = identify(labels, layout.currency, listed_there=layout.typed_by_hand)
    if security.asset is None and security.may_be_coin and not layout.is_known:
        return replace(security, asset=OtherAsset.CRYPTO)
    is_unnamed = not security.symbol or labels.asset == "CASH"
    if security.asset is None and is_unnamed and layout.unnamed_are_currency:
        return replace(security, asset=OtherAsset.CURRENCY)
    return security


def _in_one_spelling(names: list[str]) -> list[str]:
    """Names that differ only in letter case are one holding."""
    spellings = {name.casefold(): name for name in sorted(set(names), reverse=True)}
    return [spellings[name.casefold()] for name in names]


def _orders(sheet: Sheet) -> list[str]:
    """Some brokers write 0 for none. A spreadsheet rounds long ids to one figure, 1.2E+15."""
    cells = sheet.texts(Field.ORDER)
    return (
        [cell[:60] if cell.strip("0") and "E+" not in cell else "" for cell in cells]
        if any(cells)
        else cells
    )


def _quantities(sheet: Sheet) -> list[Decimal | None]:
    quantities = sheet.numbers(Field.FILLED if sheet.has(Field.FILLED) else Field.QUANTITY)
    lot = sheet.layout.lot_size
    return quantities if lot == 1 else [quantity and quantity * lot for quantity in quantities]


def _price_in_sentence(
    text: str, price: Decimal | None, quantity: Decimal | None, amount: Decimal | None
) -> Decimal | None:
    """A sentence may have another decimal mark than the columns. The amount tells 6,855 apart."""
    if not (price and quantity and amount):
        return price
    paid = abs(amount / quantity)
    readings = chain([price], map(partial(parse_number, text), get_args(DecimalMark)))
    return next((each for each in readings if each and abs(each - paid) <= paid / 10), price)


def _amounts(sheet: Sheet) -> list[Decimal | None]:
    if sheet.has(Field.AMOUNT) or not sheet.has(Field.PAID):
        return sheet.numbers(Field.AMOUNT)
    both = zip(sheet.numbers(Field.PAID), sheet.numbers(Field.RECEIVED), strict=True)
    return [-abs(paid) if paid else received for paid, received in both]
