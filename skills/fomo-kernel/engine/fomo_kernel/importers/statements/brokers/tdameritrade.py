"""TD Ameritrade: History & Statements > Transactions, from before its accounts moved to Schwab."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="tdameritrade",
        signature=("Date", "Transaction ID", "Description", "Quantity", "Symbol", "Reg Fee"),
        columns={
            Field.DATE: "Date",
            Field.ACTION: "Description",
            Field.SYMBOL: "Symbol",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.AMOUNT: "Amount",
        },
        extracts=(
            ("Description", r"^REMOVAL OF OPTION DUE TO (?P<action>\w+) \((?P<symbol>.+)\)"),
            ("Description", r"^(?P<action>Bought(?: to Cover)?|Sold(?: Short)?) \d"),
            ("Description", r"\b(?P<action>INTEREST|FUNDING RECEIPT|FUNDING DISBURSEMENT)\b"),
            ("Description", r"^(?P<action>[^(]+?) ?\("),
        ),
        actions={
            "FUNDING RECEIPT": Meaning.DEPOSIT,
            "FUNDING DISBURSEMENT": Meaning.WITHDRAWAL,
            "MANDATORY - EXCHANGE": Meaning.MERGER,
            "TRANSFER OF SECURITY OR OPTION IN": Meaning.TRANSFER,
            "TRANSFER OF SECURITY OR OPTION OUT": Meaning.TRANSFER_OUT,
        },
        omits_old_tickers=True,
        date_order="mdy",
        decimal="point",
    ),
)
