"""Trade Republic: the transaction export. Its amounts are before fees and tax."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_SIGNED_MOVES = (
    "CUSTOMER_INBOUND", "CUSTOMER_INPAYMENT", "CUSTOMER_OUTBOUND_REQUEST", "CARD_TRANSACTION",
    "CARD_TRANSACTION_INTERNATIONAL", "BENEFITS_SAVEBACK", "STOCKPERK", "FREE_RECEIPT",
)  # fmt: skip

LAYOUTS = (
    Layout(
        id="traderepublic",
        signature=("datetime", "date", "category", "type", "asset_class", "symbol", "shares"),
        columns={
            Field.DATE: "date",
            Field.ACCOUNT: "account_type",
            Field.ACTION: "type",
            Field.ASSET: "asset_class",
            Field.NAME: "name",
            Field.SYMBOL: "symbol",
            Field.ISIN: "symbol",
            Field.QUANTITY: "shares",
            Field.PRICE: "price",
            Field.GROSS: "amount",
            Field.FEE: ("fee", "tax"),
            Field.CASH_CURRENCY: "currency",
        },
        extracts=(("datetime", r"[T ](?P<time>\d\d:\d\d:\d\d)"),),
        actions={
            **dict.fromkeys(_SIGNED_MOVES, Meaning.TRANSFER),
            "MIGRATION": Meaning.IGNORE,  # out and in again, to a branch in another country
            "PRIVATE_MARKET_BUY": Meaning.IGNORE,  # a prepayment
            "UNBUNDLING": Meaning.SPIN_OFF,
            "SEC_ACCOUNT": Meaning.TAX,
            "EARNINGS": Meaning.TAX,  # Germany's advance tax on funds; its shares are those held
        },
        decimal="point",
        currency="EUR",
        costs_negative=True,
        dividends_count_shares=True,
    ),
)
