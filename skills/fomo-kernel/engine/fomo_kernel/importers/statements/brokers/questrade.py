"""Questrade: Reports > Account activity."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_AFTER_THE_NAME = (
    "WE ACTED|AVG PRICE|CASH DIV|DIST ON|DIV ON|NON-RES|REINV|JOURNAL|TRANSFER|STK SPLIT|STK DIV"
    "|CASH IN LIEU|SPINOFF|RTS DIST"
)

LAYOUTS = (
    Layout(
        id="questrade",
        signature=(
            "Transaction Date",
            "Action",
            "Symbol",
            "Quantity",
            "Price",
            "Gross Amount",
            "Net Amount",
            "Activity Type",
        ),
        columns={
            Field.DATE: "Transaction Date",
            Field.ACTION: ("Action", "Activity Type"),
            Field.SYMBOL: "Symbol",
            Field.DESCRIPTION: "Description",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.GROSS: "Gross Amount",
            Field.AMOUNT: "Net Amount",
            Field.CURRENCY: "Currency",
            Field.ACCOUNT: "Account #",
        },
        extracts=(
            ("Description", rf"^(?P<name>.+?) (?:{_AFTER_THE_NAME})\b"),
            ("Description", r" (?P<action>SPINOFF|RTS DIST|STK DIV) ON [\d,.]+ SHS"),
        ),
        own_codes=r"[A-Z]\d{6}",
        actions={
            "REI": Meaning.REINVEST,
            "CON": Meaning.DEPOSIT,
            "TF6": Meaning.TRANSFER,
            "TFI": Meaning.TRANSFER,
            "TFO": Meaning.TRANSFER,
            "TSF": Meaning.TRANSFER,
            "BRW": Meaning.TRANSFER,
            "FXT": Meaning.CONVERSION,
            "FCH": Meaning.FEE,
            "NAC": Meaning.MERGER,
            "MGR": Meaning.MERGER,
            "REO": Meaning.MERGER,
            "SPINOFF": Meaning.SPIN_OFF,
            "RTS DIST": Meaning.SPIN_OFF,
            "STK DIV": Meaning.SPLIT,
            "REV": Meaning.SPLIT,
            "EXP": Meaning.OPTION,
            "ASN": Meaning.OPTION,
            "EXE": Meaning.OPTION,
        },
        decimal="point",
        currency="CAD",
        newest_first=True,
        costs_negative=True,
    ),
)
