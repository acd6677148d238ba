"""J.P. Morgan Self-Directed Investing: Transactions."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="chase",
        signature=(
            "Trade Date",
            "Type",
            "Ticker",
            "Security Type",
            "Price USD",
            "Quantity",
            "Tran Code",
        ),
        columns={
            Field.DATE: "Trade Date",
            Field.ACTION: "Type",
            Field.SYMBOL: ("Ticker", "Cusip"),
            Field.DESCRIPTION: "Description",
            Field.ASSET: "Security Type",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price USD",
            Field.AMOUNT: "Amount USD",
            Field.ACCOUNT: "Account Number",
        },
        actions={
            "DBS": Meaning.IGNORE,
            "WDL": Meaning.IGNORE,
            "BNK": Meaning.TRANSFER,
            "JNL": Meaning.TRANSFER,
            "REC": Meaning.TRANSFER,
            "STK SPLT": Meaning.SPLIT,
            "CAP": Meaning.DIVIDEND,
        },
        date_order="mdy",
        decimal="point",
        newest_first=True,
    ),
)
