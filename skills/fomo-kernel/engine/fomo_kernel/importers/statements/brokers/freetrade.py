"""Freetrade: the activity feed. UK prices are in pounds."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="freetrade",
        signature=(
            "Type",
            "Timestamp",
            "Account Currency",
            "Total Amount|Total Amount in Account Currency",
            "Buy / Sell",
            "Ticker",
            "Quantity",
        ),
        columns={
            Field.DATE: "Timestamp",
            Field.ACTION: ("Buy / Sell", "Type"),
            Field.SYMBOL: "Ticker",
            Field.ISIN: "ISIN",
            Field.NAME: "Title",
            Field.QUANTITY: "Quantity",
            Field.ORDER: "Order ID",
            Field.PRICE: "Price per Share",
            Field.CURRENCY: "Instrument Currency",
            Field.AMOUNT: "Total Amount|Total Amount in Account Currency",
            Field.CASH_CURRENCY: "Account Currency",
            Field.FEE: ("Stamp Duty", "FX Fee Amount"),
            Field.RATIO: (
                "Stock Split Rate of Share Outturn To",
                "Stock Split Rate of Share Outturn From",
            ),
            Field.RATE: "FX Rate",
        },
        actions={
            "PROPERTY": Meaning.DIVIDEND,
            "SPECIAL_DIVIDEND": Meaning.DIVIDEND,
            "CAPITAL": Meaning.DIVIDEND,
        },
        decimal="point",
        currency="GBP",
        newest_first=True,
        dividends_count_shares=True,
    ),
)
