"""eToro: the Account Activity sheet. It has no prices, and every amount is in US dollars."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="etoro",
        signature=("Date", "Type", "Details", "Amount", "Units|Units / Contracts", "Position ID"),
        columns={
            Field.DATE: "Date",
            Field.ACTION: "Type",
            Field.ASSET: "Asset type",
            Field.QUANTITY: "Units|Units / Contracts",
            Field.POSITION: "Position ID",
            Field.RESULT: "Realized Equity Change",
            Field.BALANCE: "Balance",
            Field.AMOUNT: "Amount",
        },
        extracts=(("Details", r"^(?P<symbol>[^/ ]+)/(?P<currency>[A-Z]{3})(?: |$)"),),
        actions={
            "Overnight refund": Meaning.FEE,
            "corp action: Split": Meaning.SPLIT,
            "Edit Stop Loss": Meaning.IGNORE,
            "Adjustment": Meaning.IGNORE,
            "Start Copy": Meaning.IGNORE,
            "Stop Copy": Meaning.IGNORE,
        },
        date_order="dmy",
        decimal="point",
        cash_currency="USD",
    ),
)
