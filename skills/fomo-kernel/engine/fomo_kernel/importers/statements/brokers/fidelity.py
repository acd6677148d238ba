"""Fidelity: Activity & Orders > Download, and the history of a workplace plan."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

# The action is a sentence that goes on with the security's name, so only its start is read.
_ACTION = (
    r"^(?P<action>.*?\b(?:CANCEL\w*|CXL)\b|YOU SOLD SHORT SALE|YOU BOUGHT SHORT COVER"
    r"|YOU BOUGHT|YOU SOLD|REINVESTMENT|DIVIDEND RECEIVED|DISTRIBUTION SPINOFF|DISTRIBUTION"
    r"|(?:LONG|SHORT)-TERM CAP GAIN|[-A-Z]+ TAX|REVERSE SPLIT|IN LIEU OF|REDEMPTION(?: PAYOUT)?"
    r"|CONTRIBUTIONS?|CONVERSION SHARES DEPOSITED"
    r"|EXCHANGE (?:IN|OUT)|PURCHASE INTO CORE|EXPIRED|ASSIGNED|EXERCISED)"
)
_COIN_MOVE = r"^(?P<quantity>[\d.]+) (?P<symbol>[A-Z]+) (?P<action>deposited|withdrawn)$"
_OF_A_PLAN = {
    "Contributions": Meaning.BUY,
    "Loan Repayments": Meaning.BUY,
    "Exchange In": Meaning.BUY,
    "Exchange Out": Meaning.SELL,
    "Revenue Credit": Meaning.DIVIDEND,
    "Balance Forward": Meaning.TRANSFER_IN,
    "Change In Market Value": Meaning.IGNORE,
    "Change on Market Value": Meaning.IGNORE,
    "Investment Gain/Loss": Meaning.IGNORE,
    "Realized G/L": Meaning.IGNORE,
    "Realized Gain/Loss": Meaning.IGNORE,
}

LAYOUTS = (
    Layout(
        id="fidelity",
        signature=("Run Date", "Action", "Symbol", "Quantity", "Price", "Amount"),
        columns={
            Field.DATE: "Run Date",
            Field.ACTION: "Action",
            Field.SYMBOL: "Symbol",
            Field.DESCRIPTION: "Description|Security Description",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.CURRENCY: "Currency",
            Field.AMOUNT: "Amount",
            Field.BALANCE: "Cash Balance",
            Field.ACCOUNT: "Account Number|Account",
        },
        extracts=(
            # A coin's deposit lacks the cell for its account's number, so the rest stand early.
            ("Account Number", _COIN_MOVE),
            ("Account", r"^Fidelity (?P<asset>Crypto)\S*(?: (?P<account>\d+))?"),
            ("Action", _ACTION),
            ("Action", r"#REOR.* \((?P<symbol>\d{3}\w{5}\d)\) \(\w+\)$"),  # its cell may be empty
            ("Action", r"^YOU \w+ (?P<effect>ASSIGNED|EXERCISED|OPENING|CLOSING|ESPP)"),
            ("Action", r"\bas of (?P<date>\w{3}-\d\d-\d{4}) (?:CALL|PUT) \("),
        ),
        file_name=r"History_for_Account_(?P<account>[A-Z]?\d{8,9})",
        saved_on=r"Date downloaded (\S+)",
        actions={
            "DISTRIBUTION": Meaning.SPIN_OFF,
            "IN LIEU OF": Meaning.DIVIDEND,
            "REDEMPTION": Meaning.IGNORE,
            "PURCHASE INTO CORE": Meaning.IGNORE,
            "YOU SOLD SHORT SALE": Meaning.SHORT,
            "YOU BOUGHT SHORT COVER": Meaning.COVER,
            "CONVERSION SHARES DEPOSITED": Meaning.TRANSFER_IN,  # an employer's grant has vested
            "deposited": Meaning.TRANSFER,
            "withdrawn": Meaning.TRANSFER_OUT,
            **_OF_A_PLAN,
        },
        date_order="mdy",
        decimal="point",
        plan_rows=True,
        backdates=True,
        newest_first=True,
    ),
    Layout(
        id="fidelity_plan",
        signature=("Date", "Investment", "Transaction Type", "Shares/Unit", "Amount"),
        columns={
            Field.DATE: "Date",
            Field.ACTION: "Transaction Type",
            Field.DESCRIPTION: "Investment",
            Field.QUANTITY: "Shares/Unit",
            Field.AMOUNT: "Amount",
        },
        preamble=(r"Plan name:,(?P<account>[^,\n]+)",),
        file_name=r"History_for_Account_(?P<account>\d{4,9})",
        actions=_OF_A_PLAN,
        date_order="mdy",
        decimal="point",
        plan_rows=True,
        newest_first=True,
    ),
)
