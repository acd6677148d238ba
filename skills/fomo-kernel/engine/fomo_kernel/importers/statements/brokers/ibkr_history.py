"""Interactive Brokers: Transaction History, in English or Chinese. Cash is in the base currency."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

LAYOUTS = (
    Layout(
        id="ibkr_history",
        signature=(
            "Transaction History|轉賬歷史|转账历史",
            "Header",
            "Date|日期",
            "Transaction Type|交易類型|交易类型",
            "Symbol|代碼|代码",
            "Price|價格|价格",
        ),
        columns={
            Field.DATE: "Date|日期",
            Field.ACTION: "Transaction Type|交易類型|交易类型",
            Field.EFFECT: "Transaction Type|交易類型|交易类型",
            Field.SYMBOL: "Symbol|代碼|代码",
            Field.DESCRIPTION: "Description|說明|说明",
            Field.QUANTITY: "Quantity|交易量",
            Field.PRICE: "Price|價格|价格",
            Field.MULTIPLIER: "Multiplier|乘數|乘数",
            Field.GROSS: "Gross Amount|總額|总额",
            Field.AMOUNT: "Net Amount|淨金額|净金额|净额",
            Field.ACCOUNT: "Account|賬戶|账户",
        },
        extracts=(("Description|說明|说明", r"^[^(]+\((?P<isin>\w{12})\)"),),
        preamble=(r"Data,(?:Base Currency|基礎貨幣|基础货币),(?P<cash_currency>[A-Z]{3})",),
        actions={
            "Forex Trade Component": Meaning.CONVERSION,
            "Adjustment": Meaning.IGNORE,
            "Cash Settlement": Meaning.OPTION,
            "Assignment": Meaning.TRADE,
            "Exercise": Meaning.TRADE,
        },
        side_from="quantity",
        practice_accounts="DU",
        newest_first=True,
        costs_negative=True,
        foreign_prices=True,
    ),
)
