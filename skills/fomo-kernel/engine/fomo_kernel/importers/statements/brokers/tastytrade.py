"""tastytrade: History > Transactions, and the form that it had as tastyworks."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_ACTIONS = {
    "Symbol Change": Meaning.MERGER,
    "Stock Merger": Meaning.MERGER,
    "Acquisition": Meaning.MERGER,
    "Reverse Split": Meaning.SPLIT,
    "Forward Split": Meaning.SPLIT,
    "Special dividend: Open": Meaning.SPLIT,
    "Special dividend: Close": Meaning.SPLIT,
    "ACAT": Meaning.TRANSFER,
    "Transfer": Meaning.TRANSFER,
}

LAYOUTS = (
    Layout(
        id="tastytrade",
        signature=(
            "Date",
            "Type",
            "Action",
            "Symbol",
            "Instrument Type",
            "Value",
            "Quantity",
            "Average Price",
        ),
        columns={
            Field.DATE: "Date",
            Field.ACTION: ("Sub Type", "Action", "Description"),
            Field.EFFECT: "Type",
            Field.SYMBOL: "Symbol",
            Field.ASSET: "Instrument Type",
            Field.ORDER: "Order #",
            Field.QUANTITY: "Quantity",
            Field.GROSS: "Value",  # gives the price, since Average Price is rounded to the cent
            Field.UNIT_VALUE: "Average Price",
            Field.CURRENCY: "Currency",
        },
        extracts=(("Description", r"^(?P<action>Special dividend: (?:Open|Close))\b"),),
        actions=_ACTIONS,
        decimal="point",
        newest_first=True,
        new_york_time=True,
        costs_negative=True,
    ),
    Layout(
        id="tastytrade_older",
        signature=("Date/Time", "Transaction Code", "Transaction Subcode", "Open/Close", "Amount"),
        columns={
            Field.DATE: "Date/Time",
            Field.ACTION: ("Transaction Subcode", "Buy/Sell"),
            Field.EFFECT: "Transaction Code",
            Field.SYMBOL: "Symbol",
            Field.EXPIRY: "Expiration Date",
            Field.STRIKE: "Strike",
            Field.RIGHT: "Call/Put",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.GROSS: "Amount",
        },
        actions=_ACTIONS,
        date_order="mdy",
        decimal="point",
        newest_first=True,
    ),
)
