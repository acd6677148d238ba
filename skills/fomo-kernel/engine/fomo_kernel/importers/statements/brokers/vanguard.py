"""Vanguard: the US download, with holdings and workplace plans, and the UK report."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="vanguard_us",
        signature=(
            "Trade Date",
            "Transaction Type",
            "Investment Name",
            "Symbol",
            "Shares",
            "Share Price",
        ),
        columns={
            Field.DATE: "Trade Date",
            Field.ACTION: "Transaction Type",
            Field.SYMBOL: "Symbol",
            Field.NAME: "Investment Name",
            Field.QUANTITY: "Shares",
            Field.PRICE: "Share Price",
            Field.AMOUNT: "Net Amount",
            Field.ACCOUNT: "Account Number",
        },
        actions={
            "Conversion (incoming)": Meaning.MERGER,
            "Conversion (outgoing)": Meaning.MERGER,
            "Distribution": Meaning.WITHDRAWAL,  # from a retirement account
            "Buy (exchange)": Meaning.BUY,
            "Sell (exchange)": Meaning.SELL,
        },
        date_order="mdy",
        decimal="point",
        newest_first=True,
    ),
    Layout(
        id="vanguard_us",
        signature=("Account Number", "Investment Name", "Symbol", "Shares", "Total Value"),
        columns={
            Field.SYMBOL: "Symbol",
            Field.NAME: "Investment Name",
            Field.QUANTITY: "Shares",
            Field.ACCOUNT: "Account Number",
        },
        decimal="point",
        companion=True,
        lists_holdings="at_download",
    ),
    Layout(
        id="vanguard_us",
        signature=("Trade Date", "Transaction Activity", "Transaction Shares", "Dollar Amount"),
        columns={
            Field.DATE: "Trade Date",
            Field.ACTION: "Transaction Description",
            Field.DESCRIPTION: "Investment Name",
            Field.QUANTITY: "Transaction Shares",
            Field.AMOUNT: "Dollar Amount",
            Field.ACCOUNT: "Account Number",
        },
        date_order="mdy",
        decimal="point",
        plan_rows=True,
    ),
    Layout(
        id="vanguard_us",
        signature=("Plan Number", "Fund Name", "Shares", "Total Value"),
        columns={
            Field.DESCRIPTION: "Fund Name",
            Field.QUANTITY: "Shares",
            Field.PRICE: "Price",
            Field.ACCOUNT: "Plan Number",
        },
        decimal="point",
        companion=True,
        lists_holdings="at_download",
        plan_rows=True,
    ),
    Layout(
        id="vanguard_uk",
        signature=("Date", "InvestmentName", "TransactionDetails", "Quantity", "Price", "Cost"),
        columns={
            Field.DATE: "Date",
            Field.ACTION: "TransactionDetails",
            Field.NAME: "InvestmentName",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.GROSS: "Cost",
        },
        date_order="dmy",
        decimal="point",
        currency="GBP",
    ),
    Layout(
        id="vanguard_uk",
        signature=("Date", "Details", "Amount", "Balance"),
        columns={
            Field.DATE: "Date",
            Field.ACTION: "Details",
            Field.BALANCE: "Balance",
            Field.AMOUNT: "Amount",
        },
        extracts=(("Details", r"^DIV: (?P<symbol>\w+)"),),
        date_order="dmy",
        decimal="point",
        currency="GBP",
        companion=True,
    ),
)
