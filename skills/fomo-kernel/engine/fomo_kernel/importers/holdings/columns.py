"""The columns of a table of holdings, by their names."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto

from fomo_kernel.importers.statements.column_names import named_like
from fomo_kernel.importers.statements.layout import Field
from fomo_kernel.tables.headers import Places
from fomo_kernel.tables.spelling import header_key, keys, short_header_key


class Held(StrEnum):
    SYMBOL = auto()
    ISIN = auto()
    NAME = auto()
    SHARES = auto()
    AVERAGE_COST = auto()
    TOTAL_COST = auto()
    COST = auto()  # of one share or of all: the name does not say
    PRICE = auto()
    VALUE = auto()
    MARKET = auto()
    CURRENCY = auto()
    ASSET = auto()
    ACCOUNT = auto()
    DETAIL = auto()  # marks rows that only break another row down


_OWN_NAMES = {
    Held.SYMBOL: "symbol isin, 銘柄コード・ティッカー",
    Held.SHARES: """
        shares held, units held, quantity held, current quantity, total quantity, position, pos,
        quantity available, bestand, 庫存股數, 庫存數量, 即時庫存, 今日庫存, 今日餘額, 持有股數,
        持有數量, 庫存, 持股數, 庫存張數, 持有数量, 持仓数量, 股票余额, 保有数量, 保有株数""",
    Held.AVERAGE_COST: """
        avg cost, average cost, average cost basis, avg cost basis, avg price, average price,
        avg buy price, average buy price, cost per share, cost share, cost basis per share,
        average cost per share, unit cost, cost price, price paid, purchase price, buy price,
        entry price, trade price, diluted cost, einstandskurs, kaufkurs, gak, gav, pru,
        prix de revient, prezzo medio di carico, precio medio, preço médio, 成本均價, 平均成本,
        成本價, 成交均價, 買進均價, 均價, 單位成本, 成本价, 摊薄成本价, 平均取得価額, 取得単価""",
    Held.TOTAL_COST: """
        cost basis total, total cost basis, total cost, cost basis money, book cost, book value,
        invested, invested value, amount invested, einstandswert, 總成本, 付出成本, 投資成本,
        持有成本, 成本金額, 总成本, 取得金額""",
    Held.COST: "cost basis, cost, basis, 成本",
    Held.PRICE: """
        last price, current price, market price, close price, closing price, mark price, last,
        mark, close, closing, ltp, price, share price, aktueller kurs, kurs, slotkoers, koers,
        cours, 市價, 現價, 收盤價, 现价, 市价, 現在値""",
    Held.VALUE: """
        market value, mkt val, current value, position value, local value, total value, value,
        cur val, kurswert, 市值, 股票市值, 參考市值, 現值, 評価額""",
    Held.ASSET: "asset class, asset category, asset type, security type, type",
    Held.DETAIL: "data discriminator, level of detail",
}
_RANKED = {column: keys(listing) for column, listing in _OWN_NAMES.items()}
_AS_IN_STATEMENTS = {
    Held.SYMBOL: (Field.SYMBOL,),
    Held.ISIN: (Field.ISIN,),
    Held.NAME: (Field.NAME, Field.DESCRIPTION),
    Held.SHARES: (Field.QUANTITY,),
    Held.MARKET: (Field.MARKET,),
    Held.CURRENCY: (Field.CURRENCY,),
    Held.ASSET: (Field.ASSET,),
    Held.ACCOUNT: (Field.ACCOUNT,),
}
_OF_TRADES = frozenset(
    keys("""action, side, buy sell, transaction type, trans code, activity type, trade type,
    trade date, date time, proceeds, 買賣別, 買賣, 交易類別, 成交日期, 売買区分""")
)
_FIGURE = re.compile(r"[-$(]?\d[\d.,]*\)?")


def holdings_columns(header: Sequence[str]) -> Places | None:
    """None unless the row names both what is held and how much of it."""
    if any(map(_FIGURE.fullmatch, header)):
        return None
    columns: Places = {}
    for column in Held:
        found = _named(column, header)
        found += [
            at for field in _AS_IN_STATEMENTS.get(column, ()) for at in named_like(field, header)
        ]
        if free := [at for at in found if at not in columns.values()]:
            columns[column] = free[0]
    names = list(map(header_key, header))
    if Held.SHARES not in columns and Held.VALUE in columns and "amount" in names:
        columns[Held.SHARES] = names.index("amount")  # as DEGIRO calls the quantity
    names_holding = columns.keys() & {Held.SYMBOL, Held.ISIN, Held.NAME}
    return columns if names_holding and Held.SHARES in columns else None


def lists_trades(header: Sequence[str]) -> bool:
    return not _OF_TRADES.isdisjoint(map(header_key, header))


def _named(column: Held, header: Sequence[str]) -> list[int]:
    names = [set() if "%" in n else {header_key(n), short_header_key(n)} for n in header]
    return [at for key in _RANKED.get(column, ()) for at, name in enumerate(names) if key in name]
