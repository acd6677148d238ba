"""thinkorswim: the account statement. Fills are in the trade history, fees in the cash table."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning
from fomo_kernel.importers.statements.vocabulary.sentences import NUMBER

_ACCOUNT = (r"Account Statement for (?P<account>\S+)",)
_REMOVED = r"\bRemov.* due to (?P<action>expiration|assignment|exercise)"
_TRADES = tuple(
    ("Description", pattern)
    for pattern in (
        # The trade history calls a weekly index option by the index's own name.
        rf"{_REMOVED}.* (?P<quantity>{NUMBER}) \.(?P<symbol>\w+?)(?:(?<=SPX|RUT|VIX)W|(?<=NDX)P)?"
        r"(?P<expiry>\d{6})(?P<right>[CP])(?P<strike>[\d.]+)$",
        rf"{_REMOVED} (?:of )?(?:(?P<quantity>{NUMBER}) )?(?P<symbol>\S+ .* (?:CALL|PUT))$",
        # A spread's name stands before its symbol, and an option's size after it.
        rf"\b(?:BOT|SOLD) {NUMBER} .*?(?P<symbol>/[A-Z\d]+:\w+|[A-Z][A-Z./\d]*(?= 10+[ /]))",
        rf"\b(?P<action>BOT|SOLD|Bought) (?P<quantity>{NUMBER}) (?P<symbol>\S+)",
    )
)

LAYOUTS = (
    Layout(
        id="thinkorswim",
        signature=("Exec Time", "Spread", "Side", "Qty", "Pos Effect", "Symbol", "Price"),
        columns={
            Field.DATE: "Exec Time",
            Field.ACTION: "Side",
            Field.EFFECT: "Pos Effect",
            Field.SYMBOL: "Symbol",
            Field.ASSET: "Type",
            Field.STRIKE: "Strike",
            Field.EXPIRY: "Exp",
            Field.QUANTITY: "Qty",
            Field.PRICE: "Price",
        },
        preamble=_ACCOUNT,
        practice_accounts=r"D-\d",
        date_order="mdy",
        decimal="point",
        newest_first=True,
        legs_share_date=True,
    ),
    Layout(
        id="thinkorswim",
        signature=("Date", "Type", "Description", "Amount", "Balance", "Misc Fees|Fees"),
        columns={
            Field.DATE: "Date",
            Field.TIME: "Time",
            Field.ACTION: ("Description", "Type"),
            Field.BALANCE: "Balance",
            Field.AMOUNT: "Amount",
        },
        extracts=(
            *_TRADES,
            ("Description", r"(?:due to|UPON OPTION) (?P<effect>assignment|exercise)"),
            ("Type", r"^(?P<effect>EXP)$"),
            ("Description", r"DIVIDEND~(?P<symbol>\S+)"),
        ),
        preamble=_ACCOUNT,
        actions={
            "BAL": Meaning.IGNORE,
        },
        date_order="mdy",
        decimal="point",
        companion=True,
    ),
    Layout(
        id="thinkorswim",
        signature=("Exec Date", "Exec Time", "Type", "Description", "Amount"),
        columns={Field.DATE: "Exec Date", Field.TIME: "Exec Time"},
        extracts=_TRADES,
        preamble=_ACCOUNT,
        every_row=Meaning.IGNORE,  # the daily marks and sweeps of futures and coins
        date_order="mdy",
        decimal="point",
        companion=True,
    ),
    Layout(
        id="thinkorswim",
        signature=("Symbol", "Description", "Qty", "Trade Price", "Mark"),
        columns={Field.SYMBOL: "Symbol", Field.QUANTITY: "Qty", Field.PRICE: "Mark"},
        preamble=(*_ACCOUNT, r"Account Statement for .* through (?P<last_day>[\d/]+)"),
        decimal="point",
        companion=True,
        lists_holdings="at_end",
        omits_splits=True,
    ),
)
