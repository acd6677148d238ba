"""Interactive Brokers: the activity statement, one table a section, in English or German."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_DATE = "Date/Time|Datum/Zeit|Date|Datum|Settle Date|Abwicklungsdatum"
_CLASS = "Asset Category|Vermögenswertkategorie"
_SHARED: dict[Field, str | tuple[str, ...]] = {
    Field.DATE: _DATE,
    Field.CURRENCY: "Currency|Währung",
    Field.ACCOUNT: "Account|Konto",
    Field.ASSET: _CLASS,
}
_DESCRIPTION = "Description|Beschreibung"
_ISIN = "Security ID|Wertpapier-ID"
_QUANTITY = "Quantity|Qty|Menge"
_PREAMBLE = (
    r"Data,(?:Account|Konto),(?P<account>[A-Z]+[\d*]+)",
    r'Data,Period,"?(?P<first_day>\w+ \d\d?, \d{4})',
    r"Data,Period,.*- (?P<last_day>\w+ \d\d?, \d{4})",
)
_OF_TRADES = "DataDiscriminator|Trades|Transaktionen|Comm/Fee"
_OPTION = r"(?P<symbol>[A-Z\d.]+ \d\d[A-Z]{3}\d\d [\d.]+ [CP])\b"
_TRADES = Layout(
    id="ibkr_activity",
    signature=("Header", "DataDiscriminator", "Symbol", _DATE, _QUANTITY, "T. Price|T.-Kurs"),
    columns={
        **_SHARED,
        Field.LEVEL: "DataDiscriminator",
        Field.SYMBOL: "Symbol",
        Field.QUANTITY: _QUANTITY,
        Field.PRICE: "T. Price|T.-Kurs",
        Field.GROSS: "Proceeds|Erlös|Notional Value|Nominalwert",
        Field.FEE: "Comm/Fee|Comm|Prov./Gebühr|Provision/Gebühr",
        Field.RESULT: "Realized P/L|Realisierter G&V",
        Field.EFFECT: "Code",
    },
    extracts=(("Code", r"\b(?P<action>Ca|R)\b"),),
    preamble=_PREAMBLE,
    actions={"Ca": Meaning.CANCEL, "R": Meaning.REINVEST},
    every_row=Meaning.TRADE,
    side_from="quantity",
    levels=("Order", "Trade"),
    practice_accounts="DU",
    costs_negative=True,
    shorts_by_sign=True,
)


def _section(name: str, meaning: Meaning, *extracts: tuple[str, str]) -> Layout:
    return Layout(
        id="ibkr_activity",
        signature=(name, "Header", _DATE),
        columns={
            **_SHARED,
            Field.SYMBOL: "Symbol",
            Field.QUANTITY: _QUANTITY,
            Field.AMOUNT: "Amount|Betrag|Proceeds|Erlös",
            Field.FEE: (),
        },
        extracts=extracts,
        preamble=_PREAMBLE,
        every_row=meaning,
        companion=True,
        alone_without=_OF_TRADES,
    )


LAYOUTS = (
    _TRADES,
    Layout(
        id="ibkr_activity",
        signature=(
            "Open Positions|Long Open Positions|Short Open Positions|Offene Positionen",
            "Header",
            "Symbol",
            _QUANTITY,
        ),
        columns={
            **_SHARED,
            Field.LEVEL: "DataDiscriminator",
            Field.SYMBOL: "Symbol",
            Field.QUANTITY: _QUANTITY,
            Field.PRICE: "Close Price|Schlusskurs",
        },
        preamble=_PREAMBLE,
        companion=True,
        alone_without=_OF_TRADES,
        lists_holdings="at_end",
    ),
    Layout(
        id="ibkr_activity",
        signature=("Header", "Symbol", "Conid", _ISIN),
        columns={Field.DESCRIPTION: "Symbol", Field.ISIN: _ISIN},
        companion=True,
        lists_isins=True,
    ),
    _section(
        "Dividends|Dividenden",
        Meaning.DIVIDEND,
        (_DESCRIPTION, r"^(?P<symbol>[^(]+)\((?P<isin>\w+)\)"),
    ),
    _section("Withholding Tax|Quellensteuer", Meaning.TAX),
    _section("Interest|Zinsen", Meaning.INTEREST),
    _section("Fees|Gebühren", Meaning.FEE),
    _section("Deposits & Withdrawals|Einzahlungen & Auszahlungen", Meaning.TRANSFER),
    _section("Transfers", Meaning.TRANSFER),
    _section(
        "Option Cash Settlement|Option Cash Settlements",
        Meaning.OPTION,
        (_DESCRIPTION, _OPTION),
    ),
    _section(
        "Corporate Actions|Kapitalmaßnahmen",
        Meaning.MERGER,
        (_DESCRIPTION, rf"\([^()]*, {_OPTION},[^()]*\)$"),
        # The symbol of a right may be its stock's and a second word.
        (_DESCRIPTION, r"\((?P<symbol>[^(),]+ RT[^(),]*), [^()]*\)$"),
        (_DESCRIPTION, r"\) (?:\w+ )?(?P<action>Rights Issue)"),
        # The brackets at the end name the shares that this row moves.
        (
            _DESCRIPTION,
            r"\((?:\d{8,})?(?P<symbol>[^(), ]+?(?: [A-Z](?=,))?)(?:\.OLD)?[, ][^()]*\)$",
        ),
        (_DESCRIPTION, r"\) (?P<action>Split|Spinoff|Stock Dividend)(?: (?P<ratio>\d+ for \d+))?"),
    ),
)
