"""Workplace plans at Voya, and in the layout of the Thrift Savings Plan, which others share."""

from fomo_kernel.importers.statements.layout import Field, Layout

LAYOUTS = (
    Layout(
        id="tsp",
        signature=("Activity Type", "Fund", "Amount", "Fund NAV/Price", "Fund Units"),
        columns={
            Field.DATE: "Valuation Date|Posting Date",
            Field.ACTION: "Activity Type",
            Field.DESCRIPTION: "Fund",
            Field.QUANTITY: "Fund Units",
            Field.AMOUNT: "Amount",
            Field.ACCOUNT: "Plan",  # its Account is only the source of the money
        },
        date_order="mdy",
        date_mark="-",
        decimal="point",
        plan_rows=True,
    ),
    Layout(
        id="voya",
        signature=("Activity Date", "Activity", "Fund", "Money Source", "# of Units", "Amount"),
        columns={
            Field.DATE: "Activity Date",
            Field.ACTION: "Activity",
            Field.DESCRIPTION: "Fund",
            Field.QUANTITY: "# of Units",
            Field.PRICE: "Unit Price",
            Field.AMOUNT: "Amount",
        },
        extracts=(("Fund", r"^\w?\d{3,4} (?P<description>\D.*)"),),
        date_order="mdy",
        decimal="point",
        rounds_prices=True,
        plan_rows=True,
    ),
)
