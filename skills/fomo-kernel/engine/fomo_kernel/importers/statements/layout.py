"""How a broker lays out one table. Known layouts, inference and mappings all end in this record."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from fomo_kernel.tables.days import DateOrder
from fomo_kernel.tables.numbers import DecimalMark


class Field(StrEnum):
    DATE = auto()
    TIME = auto()
    ACTION = auto()
    EFFECT = auto()  # opens or closes a position, or marks the old shares of a split
    STATUS = auto()  # of an order
    LEVEL = auto()  # order, fill, lot or subtotal, where one trade is listed several times
    SYMBOL = auto()
    ISIN = auto()
    NAME = auto()
    DESCRIPTION = auto()
    MARKET = auto()
    ASSET = auto()
    STRIKE = auto()  # anything that only an option has
    EXPIRY = auto()
    RIGHT = auto()  # call or put
    UNDERLYING = auto()
    MULTIPLIER = auto()
    SPREAD = auto()  # anything that only the heading above a spread's legs has
    OTHER_SIDE = auto()  # what a coin was swapped for: "50 SOL"
    QUANTITY = auto()
    FILLED = auto()  # the quantity, in a list of orders
    PRICE = auto()
    CURRENCY = auto()  # of the price
    AMOUNT = auto()  # the cash that moved, after fees
    PAID = auto()  # with RECEIVED: the amount, in two columns
    RECEIVED = auto()
    GROSS = auto()  # before fees
    CASH_CURRENCY = auto()
    FEE = auto()
    FEE_COIN = auto()  # what an exchange took its fee in
    MARGIN = auto()  # anything that only a trade in borrowed coins or money has
    RATE = auto()  # between the two currencies, either way round
    RATIO = auto()  # of a split: "4 for 1"
    ACCOUNT = auto()
    ORDER = auto()
    POSITION = auto()  # an id that a buy shares with the sale of what is left of it
    WITHHELD = auto()  # tax on a payout whose amount is before it
    # Where a row holds a whole trade, DATE, TIME, PRICE and ORDER are of its entry.
    EXIT_DATE = auto()
    EXIT_TIME = auto()
    EXIT_PRICE = auto()
    EXIT_ORDER = auto()
    PROFIT = auto()  # before fees, unless the rows show otherwise
    NET_PROFIT = auto()
    # Where a row has columns for each side. The amounts are before fees.
    BUY_QUANTITY = auto()
    BUY_PRICE = auto()
    BUY_AMOUNT = auto()
    SELL_QUANTITY = auto()
    SELL_PRICE = auto()
    SELL_AMOUNT = auto()
    # The rest are for the proof.
    BALANCE = auto()  # cash after the row
    HELD = auto()  # shares after the row
    RESULT = auto()  # realized by the row
    UNIT_VALUE = auto()  # the cash for one share or contract, too rounded to be its price
    UNREAD_AMOUNT = auto()  # an amount that a mapping leaves out
    TOTAL = auto()  # of all amounts, above the table
    ROW_COUNT = auto()  # above the table
    FIRST_DAY = auto()  # of the export's period
    LAST_DAY = auto()


class Meaning(StrEnum):
    BUY = auto()
    SELL = auto()
    SHORT = auto()
    COVER = auto()
    REINVEST = auto()
    TRADE = auto()  # the side is given elsewhere
    CANCEL = auto()  # undoes a fill
    DIVIDEND = auto()
    INTEREST = auto()
    FEE = auto()
    TAX = auto()
    DEPOSIT = auto()
    WITHDRAWAL = auto()
    TRANSFER = auto()  # shares or cash, in or out by sign
    TRANSFER_IN = auto()
    TRANSFER_OUT = auto()
    SPLIT = auto()
    SPLIT_OUT = auto()  # the old shares, where their quantity has no sign
    MERGER = auto()  # or a rename
    SPIN_OFF = auto()
    PROFIT = auto()  # of a sale or a CFD, on a row of its own
    OPTION = auto()
    CONVERSION = auto()  # of currency
    IGNORE = auto()


BUYS = frozenset({Meaning.BUY, Meaning.COVER, Meaning.REINVEST})
SALES = frozenset({Meaning.SELL, Meaning.SHORT})
FILLS = BUYS | SALES
SPLITS = (Meaning.SPLIT, Meaning.SPLIT_OUT)
REORGANISATIONS = (*SPLITS, Meaning.MERGER)
MOVES = (
    *REORGANISATIONS,
    Meaning.TRANSFER,
    Meaning.TRANSFER_IN,
    Meaning.TRANSFER_OUT,
    Meaning.SPIN_OFF,
)
CONTRIBUTIONS = (Meaning.DEPOSIT, Meaning.WITHDRAWAL)
BY_SIDE = {
    Meaning.BUY: (Field.BUY_QUANTITY, Field.BUY_PRICE, Field.BUY_AMOUNT),
    Meaning.SELL: (Field.SELL_QUANTITY, Field.SELL_PRICE, Field.SELL_AMOUNT),
}
SIDE_FIELDS = (*BY_SIDE[Meaning.BUY], *BY_SIDE[Meaning.SELL])

SideFrom = Literal["quantity", "amount"]
INFERRED, MAPPED = "inferred", "mapped"

# Where each field is in a header that was met.
Columns = Mapping[Field, tuple[int, ...]]


class Layout(Struct, frozen=True, kw_only=True):
    """Header names match whatever their case, spacing and currency. "A|B" is A, or else B.

    "A>" is the currency column after A, where several have one name.
    """

    id: str  # tables of one export share it; the part before "_" names the broker
    signature: tuple[str, ...] = ()  # the names that tell this header from any other
    # Where others use the same names: a column, and a pattern that one of its first cells has.
    telltale: tuple[str, str] | None = None
    # Several columns for one field: fees are summed, actions weighed, others taken in turn.
    # With no FEE, every column that is named like a fee is one.
    columns: Mapping[Field, str | tuple[str, ...]] = {}
    # A column, and a pattern whose named groups are fields. The first to match a row wins.
    extracts: tuple[tuple[str, str], ...] = ()
    preamble: tuple[str, ...] = ()  # the same, for the lines above the tables
    file_name: str = ""  # the same, for the name that the broker gives the file
    actions: Mapping[str, Meaning] = {}  # where the shared vocabulary is silent or wrong
    every_row: Meaning | None = None  # for a row with no action
    side_from: SideFrom | None = None  # the sign that a TRADE goes by
    levels: tuple[str, ...] = ()  # only rows of the first LEVEL that occurs are read
    symbols: Mapping[str, str] = {}  # what a code that could be two securities stands for
    # What a coin exchange's pairs are priced in, the likelier first where two fit one pair.
    # SYMBOL is then a pair, `symbols` renames its halves, and a row with an ASSET is set aside.
    quotes: tuple[str, ...] = ()
    own_codes: str = ""  # the pattern of what the broker writes on some rows in place of a ticker
    automatic_buys: str = ""  # the pattern of how it describes reinvestments and recurring buys
    practice_accounts: str = ""  # the pattern of the numbers that it gives to simulated accounts
    saved_on: str = ""  # the pattern of the last line's day, whose fills may be listed twice over
    date_order: DateOrder | None = None  # only if the broker itself writes dates such as 03/04/25
    date_mark: str = "/"  # between their parts; another one shows that a spreadsheet rewrote them
    decimal: DecimalMark | None = None
    currency: str = "USD"
    cash_currency: str = ""  # of an amount that names none, whatever market the row is about
    market: str = ""
    asset: str = ""  # of a row that names none
    lot_size: int = 1
    backdates: bool = False  # a row may be dated as of a day before the export's period
    newest_first: bool = False  # when the dates themselves do not show it
    companion: bool = False  # read only beside another table, whose trades it may repeat
    # A companion is read alone, as for a month without trades, if no unread table has this name.
    alone_without: str = ""
    lists_holdings: Literal["at_end", "at_download"] | None = None  # a companion with no events
    lists_isins: bool = False  # a companion that gives the ISINs of the other tables' symbols
    omits_splits: bool = False  # so its closing holdings may differ from its rows
    costs_negative: bool = False  # even when most fees in the file are rebates
    shorts_by_sign: bool = False
    dividends_count_shares: bool = False  # their quantity is the holding that earned them
    dividends_reinvest: bool = False  # a dividend that brings shares and takes cash is a buy
    rounds_prices: bool = False  # to the cent, so a gap of that size from the amount is no fee
    foreign_prices: bool = False  # a price may be in a currency that the row does not name
    any_currency: bool = False  # a listing may trade in a currency other than its market's
    names_no_currency: bool = False  # not even the account's, in which every amount is
    splits_as_dividends: bool = False  # a dividend of shares and no cash
    trades_hide_splits: bool = False  # a split is a sale and a buy, with nothing to mark them
    legs_share_date: bool = False  # a row with no date continues the one above
    settles_as_sale: bool = False  # even a short that pays, which only the signs show
    wraps_cells: bool = False  # a row with no date holds the ends of the long cells above it
    omits_old_tickers: bool = False  # shares that are exchanged leave with no name and no sign
    omits_fractions: bool = False  # the quantity of a coin is blank unless it is whole
    unnamed_are_currency: bool = False  # a trade in nothing that is named converts currency
    price_per: int | None = None  # units, for what is not listed in Tokyo and shows no other number
    plan_rows: bool = False  # a row with no symbol describes a fund, with units perhaps under PRICE
    spread_headings: bool = False  # a row for the whole spread stands above its legs
    strike_in_mills: bool = False  # C31000 is a strike of 31
    new_york_time: bool = False  # its times are the viewer's, so a trade may fall on another day
    counts_both_ways: bool = False  # a round trip's quantity is its entry's and its exit's together
    assumes_currency: bool = False  # it is many journals' layout, so `currency` is a guess
    copies_trades: bool = False  # those of another investor, out of cash that is not in the balance
    typed_by_hand: bool = False  # so a price of zero is a slip
    coins_before_fees: bool = False  # a fill's quantity leaves out any coins taken as its fee
    wrong_export: bool = False  # known only so that its refusal can name the right one

    @property
    def lists_orders(self) -> bool:
        """A row is all that an order has filled so far, which a later export may give anew."""
        return Field.FILLED in self.columns or any("<filled>" in text for _, text in self.extracts)

    @property
    def is_known(self) -> bool:
        return self.id not in (INFERRED, MAPPED)

    @property
    def converts_cash(self) -> bool:
        """Into the account's currency, which so says nothing of a contract's market or size."""
        return self.foreign_prices and self.is_known

    @property
    def broker(self) -> str:
        return self.id.partition("_")[0] if self.is_known and not self.typed_by_hand else ""
