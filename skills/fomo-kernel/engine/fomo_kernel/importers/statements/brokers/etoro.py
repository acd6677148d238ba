"""eToro: the Account Activity sheet, in English or Spanish. It has no prices, only US dollars."""

from msgspec.structs import replace

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_DETAILS, _UNITS = "Details|Detalles", "Units|Units / Contracts|Unidades|Unidades / Contratos"
_ENGLISH = Layout(
    id="etoro",
    signature=("Date", "Type", _DETAILS, "Amount", _UNITS, "Position ID"),
    columns={
        Field.DATE: "Date|Fecha",
        Field.ACTION: "Type|Tipo",
        Field.ASSET: "Asset type|Tipo de activo",
        Field.QUANTITY: _UNITS,
        Field.POSITION: "Position ID|ID de posición",
        Field.RESULT: "Realized Equity Change|Cambio de capital realizado",
        Field.BALANCE: "Balance|Saldo",
        Field.AMOUNT: "Amount|Importe",
    },
    extracts=(
        (_DETAILS, r"^(?P<symbol>[^/ ]+) ?/(?P<currency>[A-Z]{3})(?: |$)"),
        (_DETAILS, r"^(?P<symbol>[^/ ]+)\S* (?:Split )?(?P<ratio>[\d.]+:[\d.]+)$"),
    ),
    actions={
        "Overnight refund": Meaning.FEE,
        "corp action: Split": Meaning.SPLIT,
        "Edit Stop Loss": Meaning.IGNORE,
        "Adjustment": Meaning.IGNORE,
        "Start Copy": Meaning.IGNORE,
        "Stop Copy": Meaning.IGNORE,
        "Posición abierta": Meaning.BUY,
        "Posición cerrada": Meaning.SELL,
        "Ganancias/pérdidas de la operación": Meaning.SELL,
        "Ajuste": Meaning.IGNORE,
    },
    date_order="dmy",
    decimal="point",
    cash_currency="USD",
    copies_trades=True,
)

LAYOUTS = (
    _ENGLISH,
    # Before the type of asset was listed, a closing row's amount was only its profit.
    replace(_ENGLISH, signature=("Fecha", _DETAILS, _UNITS, "ID de posición", "Tipo de activo")),
)
