"""Avanza: Transaktioner. The older export has one currency column, and no exchange rate."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_NAME = "Värdepapper/beskrivning"
_SERVICES = ("Moms", "Online Trader", "K4-/K11-underlag")  # charged as "Övrigt"

LAYOUTS = (
    Layout(
        id="avanza",
        signature=("Datum", "Konto", "Typ av transaktion", _NAME, "Antal", "Kurs", "Belopp"),
        columns={
            Field.DATE: "Datum",
            Field.ACCOUNT: "Konto",
            Field.ACTION: "Typ av transaktion",
            Field.NAME: _NAME,
            Field.DESCRIPTION: _NAME,
            Field.ISIN: "ISIN",
            Field.QUANTITY: "Antal",
            Field.PRICE: "Kurs",
            Field.CURRENCY: "Instrumentvaluta|Valuta",
            Field.AMOUNT: "Belopp",
            Field.CASH_CURRENCY: "Transaktionsvaluta",
            Field.RATE: "Valutakurs",
            Field.RESULT: "Resultat",
        },
        extracts=((_NAME, f"^(?P<action>{'|'.join(_SERVICES)})$"),),
        actions={
            **dict.fromkeys(_SERVICES, Meaning.FEE),
            "Värdepappersöverföring": Meaning.TRANSFER,
            "Tillgångsinsättning": Meaning.TRANSFER_IN,
            "Utbokning fraktioner": Meaning.TRANSFER_OUT,
            "Återinv. utdelning": Meaning.REINVEST,
            "Uttag av riskkostnad": Meaning.FEE,
            "Utbetalning aktielån": Meaning.INTEREST,
        },
        decimal="comma",
        currency="SEK",
        cash_currency="SEK",
        newest_first=True,
        foreign_prices=True,
        dividends_count_shares=True,
    ),
)
