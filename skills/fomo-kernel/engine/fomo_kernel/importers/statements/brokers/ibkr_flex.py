"""Interactive Brokers: a Flex query as CSV or XML, with whichever columns the user picked."""

from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_SECURITY: dict[Field, str | tuple[str, ...]] = {
    Field.ACCOUNT: "ClientAccountID",
    Field.SYMBOL: "Symbol",
    Field.ISIN: "ISIN",
    Field.NAME: "Description",
    Field.MARKET: "ListingExchange",
    Field.ASSET: "AssetClass",
    Field.STRIKE: "Strike",
    Field.EXPIRY: "Expiry",
    Field.RIGHT: "Put/Call",
    Field.UNDERLYING: "UnderlyingSymbol",
    Field.MULTIPLIER: "Multiplier",
    Field.CURRENCY: "CurrencyPrimary|Currency",
}
_ACTION = (
    r"(?:^\S+ |\) ?)(?P<action>Split|Spinoff|Stock Dividend)(?: +(?P<ratio>[\d.]+ for [\d.]+))?"
)
_CASH_TYPES = {"Deposits/Withdrawals": Meaning.TRANSFER, "Deposits & Withdrawals": Meaning.TRANSFER}
_HOLDINGS = Layout(
    id="ibkr_flex",
    signature=("Position", "CurrencyPrimary", "Market Price"),
    columns={
        **_SECURITY,
        Field.QUANTITY: "Position",
        Field.PRICE: "Market Price",
        Field.LAST_DAY: "Note",
    },
    companion=True,
    lists_holdings="at_end",
    omits_splits=True,
)


def _section(
    signature: tuple[str, ...],
    columns: dict[Field, str | tuple[str, ...]],
    every_row: Meaning | None = None,
    extracts: tuple[tuple[str, str], ...] = (),
) -> Layout:
    return Layout(
        id="ibkr_flex",
        signature=(*signature, "CurrencyPrimary"),
        columns={
            **_SECURITY,
            Field.DATE: "Date/Time|Date|SettleDate|ReportDate",
            Field.LEVEL: "LevelOfDetail",
            Field.FEE: (),
            **columns,
        },
        extracts=extracts,
        # The sign says which way, and the price is not what the shares cost.
        actions={"IN": Meaning.TRANSFER, "OUT": Meaning.TRANSFER_OUT, **_CASH_TYPES},
        every_row=every_row,
        levels=("DETAIL", "TRANSFER", "SUMMARY"),
        companion=True,
    )


LAYOUTS = (
    Layout(
        id="ibkr_flex",
        signature=(
            "TradeDate|DateTime",
            "Quantity",
            "TradePrice",
            "CurrencyPrimary|IBCommission|ClientAccountID|AssetClass",
            "Symbol|ISIN",
        ),
        columns={
            **_SECURITY,
            Field.DATE: ("TradeDate", "DateTime"),
            Field.FIRST_DAY: "FromDate",
            Field.TIME: "TradeTime|DateTime",
            Field.ACTION: "Buy/Sell",
            Field.EFFECT: "Open/CloseIndicator",
            Field.LEVEL: "LevelOfDetail",
            Field.QUANTITY: "Quantity",
            Field.ORDER: "IBOrderID|OrderID",
            Field.PRICE: "TradePrice",
            Field.AMOUNT: "NetCash",
            Field.RESULT: "FifoPnlRealized",
            Field.GROSS: "Proceeds|TradeMoney",
            Field.FEE: ("IBCommission", "Taxes"),
        },
        extracts=(("Notes/Codes|Notes|Code", r"(?:^|;)(?P<effect>A|Ex|Ep)(?:;|$)"),),
        actions={
            "BUY (Ca.)": Meaning.CANCEL,
            "SELL (Ca.)": Meaning.CANCEL,
        },
        every_row=Meaning.TRADE,
        side_from="quantity",
        levels=("EXECUTION", "ORDER"),
        practice_accounts="DU",
        costs_negative=True,
        shorts_by_sign=True,
        any_currency=True,
        unnamed_are_currency=True,
    ),
    _section(
        ("ActionDescription", "Quantity"),
        {Field.QUANTITY: "Quantity", Field.AMOUNT: "Proceeds", Field.NAME: ()},
        Meaning.MERGER,
        (
            ("ActionDescription", _ACTION),
            ("ActionDescription", r"\) ?(?:\w+ )?(?P<action>Rights Issue)"),
        ),
    ),
    _section(
        ("Direction", "CashTransfer"),
        {Field.ACTION: "Direction", Field.QUANTITY: "Quantity", Field.AMOUNT: "CashTransfer"},
        Meaning.TRANSFER,
    ),
    _section(("CashSettlement",), {Field.AMOUNT: "CashSettlement"}, Meaning.OPTION),
    _section(("Type", "Amount"), {Field.ACTION: "Type", Field.AMOUNT: "Amount", Field.NAME: ()}),
    replace(_HOLDINGS, signature=(*_HOLDINGS.signature, "CorporateActions"), omits_splits=False),
    _HOLDINGS,
)
