"""Charles Schwab: Accounts > History > Export."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

# Rows from an account's time at TD Ameritrade may all be "Journaled Shares".
_FROM_AMERITRADE = (
    r"^TDA TRAN - (?:MANDATORY (?:- )?|NON-TAXABLE |W-8 |FOREIGN TAX )?(?P<action>"
    r"(?:STOCK|REVERSE) SPLIT|EXCHANGE(?= \()|NAME CHANGE|SPIN OFF|REORGANIZATION FEE"
    r"|WITHH(?:OLDING|ELD)|CASH ALTERNATIVES)"
)

LAYOUTS = (
    Layout(
        id="schwab",
        signature=("Date", "Action", "Symbol", "Description", "Quantity", "Price", "Fees & Comm"),
        columns={
            Field.DATE: "Date",
            Field.ACTION: "Action",
            Field.SYMBOL: "Symbol",
            Field.DESCRIPTION: "Description",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.AMOUNT: "Amount",
        },
        extracts=(
            ("Description", _FROM_AMERITRADE),
            ("Description", r"^WAIVED? [A-Z ]*\b(?P<action>FEE)$"),
            ("Description", r"^TDA TRAN - (?P<description>[^(]+(?:\((?P<name>[A-Z.]{1,6})\))?.*)"),
        ),
        preamble=(r"for account (?P<account>.+?) as of",),
        file_name=r"(?P<account>XXX\d{3,4})_Transactions_\d{8}",
        actions={
            "Conversion": Meaning.MERGER,
            "Exchange": Meaning.MERGER,
            "Reorganization Fee": Meaning.FEE,
            "Cash Alternatives": Meaning.IGNORE,
            "Cash/Stock Merger": Meaning.MERGER,
            "MoneyLink Adj": Meaning.TRANSFER,
            "Funds Paid": Meaning.TRANSFER,
            "Misc Cash Entry": Meaning.IGNORE,
            "Adjustment": Meaning.IGNORE,
            "Cash Merger Adj": Meaning.MERGER,
            "Final Cash Liquid": Meaning.MERGER,
            "Final Cash Liquid Adj": Meaning.MERGER,
            "Div Adjustment": Meaning.DIVIDEND,
            "Pr Yr Non-Qual Div": Meaning.DIVIDEND,
            "Special Non Qual Div": Meaning.DIVIDEND,
            "Stock Div Dist": Meaning.SPIN_OFF,
        },
        date_order="mdy",
        decimal="point",
        backdates=True,
        newest_first=True,
    ),
)
