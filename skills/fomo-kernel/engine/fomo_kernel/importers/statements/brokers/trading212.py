"""Trading 212: History > Export. Prices are in the stock's currency, totals in the account's."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="trading212",
        signature=("Action", "Time|Time (UTC)", "ISIN", "Ticker", "No. of shares", "Price / share"),
        columns={
            Field.DATE: "Time|Time (UTC)",
            Field.ACTION: "Action",
            Field.SYMBOL: "Ticker",
            Field.ISIN: "ISIN",
            Field.NAME: "Name",
            Field.QUANTITY: "No. of shares",
            Field.PRICE: "Price / share",
            Field.AMOUNT: "Total",
            Field.RESULT: "Result",
            Field.RATE: "Exchange rate",
        },
        actions={
            "Stock split close": Meaning.SPLIT_OUT,
            "Stock split open": Meaning.SPLIT,
            "Result adjustment": Meaning.IGNORE,
            "Spending cashback": Meaning.IGNORE,
            "Card credit": Meaning.IGNORE,
            "Card refund": Meaning.IGNORE,
            "New card cost": Meaning.IGNORE,
            "Custom stock distribution": Meaning.SPIN_OFF,
            "Equity rights": Meaning.SPIN_OFF,
        },
        decimal="point",
        rounds_prices=True,
        dividends_count_shares=True,
    ),
)
