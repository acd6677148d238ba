"""Firstrade: account history, in English or Chinese. Both are in US dollars."""

from fomo_kernel.importers.statements.layout import Field, Layout

_WITHHELD = r"TAX WITHHELD[^$]*\$ *(?P<withheld>\d[\d,]*\.\d\d)\b"

LAYOUTS = (
    Layout(
        id="firstrade",
        signature=("Symbol", "Quantity", "Price", "Action", "TradeDate", "SettledDate", "CUSIP"),
        columns={
            Field.DATE: "TradeDate",
            Field.ACTION: "Action",
            Field.SYMBOL: ("Symbol", "CUSIP"),
            Field.DESCRIPTION: "Description",
            Field.QUANTITY: "Quantity",
            Field.PRICE: "Price",
            Field.AMOUNT: "Amount",
        },
        extracts=(("Description", _WITHHELD),),
        decimal="point",
    ),
    Layout(
        id="firstrade_chinese",
        signature=(
            "日期",
            "交易類別|交易类别",
            "數量|数量",
            "說明|说明",
            "代號|代号",
            "賬戶類別|账户类别|帳戶類別",
            "價格|价格",
        ),
        columns={
            Field.DATE: "日期",
            Field.ACTION: "交易類別|交易类别",
            Field.SYMBOL: "代號|代号",
            Field.DESCRIPTION: "說明|说明",
            Field.QUANTITY: "數量|数量",
            Field.PRICE: "價格|价格",
            Field.AMOUNT: "金額|金额",
        },
        extracts=(("說明|说明", _WITHHELD),),
        decimal="point",
        newest_first=True,
    ),
)
