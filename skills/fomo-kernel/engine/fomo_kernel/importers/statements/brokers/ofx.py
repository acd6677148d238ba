"""OFX and QFX, from any broker, in the tables that `tables.ofx` makes of them."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_SECURITY: dict[Field, str | tuple[str, ...]] = {
    Field.ACCOUNT: "Account",
    Field.SYMBOL: "Symbol",
    Field.ISIN: "ISIN",
    Field.NAME: "Name",
    Field.ASSET: "Kind",
    Field.UNDERLYING: "Underlying",
    Field.EXPIRY: "Expiry",
    Field.STRIKE: "Strike",
    Field.RIGHT: "Right",
    Field.QUANTITY: "Quantity",
    Field.CURRENCY: "Currency",
}

LAYOUTS = (
    Layout(
        id="ofx",
        signature=("Date", "Action", "Symbol", "Quantity", "Price", "MEMO", "LOAD", "SHPERCTRCT"),
        columns={
            **_SECURITY,
            Field.DATE: "Date",
            Field.TIME: "Time",
            Field.FIRST_DAY: "DTSTART",
            Field.ACTION: "Action",
            Field.DESCRIPTION: "MEMO",
            Field.PRICE: "Price",
            Field.FEE: ("COMMISSION", "FEES", "TAXES", "LOAD"),
            Field.AMOUNT: "Amount",
            Field.MULTIPLIER: "SHPERCTRCT",
            Field.RATIO: "Ratio",
        },
        actions={"Between sub-accounts": Meaning.IGNORE},
        decimal="point",
    ),
    Layout(
        id="ofx",
        signature=("Symbol", "Quantity", "INVPOSLIST"),
        columns={**_SECURITY, Field.PRICE: "Market Price", Field.LAST_DAY: "Note"},
        decimal="point",
        companion=True,
        lists_holdings="at_end",
        omits_splits=True,
    ),
)
