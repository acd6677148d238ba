"""Tradovate: Reports. Only Fills and Cash History have fees."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="tradovate_orders",
        signature=("B/S", "Contract", "Product", "Account", "avgPrice|Avg Fill Price|Price"),
        columns={
            Field.DATE: ("Fill Time", "Timestamp"),
            Field.ACTION: "B/S",
            Field.STATUS: "Status",
            Field.SYMBOL: "Contract",
            Field.FILLED: "Filled Qty|Quantity",
            Field.PRICE: "decimalFillAvg|avgPrice|Avg Fill Price|Price",
            Field.CURRENCY: "Currency",
            Field.ORDER: "Order ID",
            Field.ACCOUNT: "Account",
        },
        practice_accounts=r"DEMO\d",
        asset="future",
        date_order="mdy",
        decimal="point",
    ),
    Layout(
        id="tradovate_performance",
        signature=(
            "Buy Fill ID", "Sell Fill ID", "Buy Price", "Sell Price", "Bought Timestamp",
            "Sold Timestamp", "Contract|Symbol",
        ),
        columns={
            Field.DATE: "Bought Timestamp",
            Field.PRICE: "Buy Price",
            Field.EXIT_DATE: "Sold Timestamp",
            Field.EXIT_PRICE: "Sell Price",
            Field.SYMBOL: "Contract|Symbol",
            Field.QUANTITY: "Paired Qty|Qty",
            Field.PROFIT: "P/L|pnl",
            Field.CURRENCY: "Currency",
            Field.ACCOUNT: "Account",
        },
        practice_accounts=r"DEMO\d",
        asset="future",
        date_order="mdy",
        decimal="point",
    ),
    Layout(
        id="tradovate_cash",
        signature=("Account", "Timestamp", "Delta", "Amount", "Cash Change Type"),
        columns={
            Field.DATE: "Timestamp",
            Field.ACTION: "Cash Change Type",
            Field.AMOUNT: "Delta",
            Field.BALANCE: "Amount",
            Field.CURRENCY: "Currency",
            Field.ACCOUNT: "Account",
        },
        actions={
            "Trade Paired": Meaning.IGNORE,  # the fills give this profit
            "Fund Transaction": Meaning.TRANSFER,
            "Payout": Meaning.WITHDRAWAL,
        },
        date_order="mdy",
        decimal="point",
    ),
)  # fmt: skip
