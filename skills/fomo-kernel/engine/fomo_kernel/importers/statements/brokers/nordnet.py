"""Nordnet: transactions and contract notes, in Swedish, Norwegian, Danish or Finnish."""

from fomo_kernel.importers.statements.layout import Field, Layout, Meaning

_DATE = "Affärsdag|Handelsdag|Kauppapäivä"
_ACTION = "Transaktionstyp|Transaksjonstype|Transaktionstype|Tapahtumatyyppi"
_NAME = "Värdepapper|Verdipapir|Værdipapirer|Arvopaperi"
_HELD = "Totalt antal|Totalt antall|Kokonaismäärä"
_RESULT = "Resultat|Tulos"
_WORDS = {
    Meaning.DEPOSIT: ("INDSÆTTELSE", "PREMIEINBETALNING"),
    Meaning.TRANSFER: ("INS. KREDIT",),
    Meaning.INTEREST: ("DEPOTRENTE", "OVERBELÅNINGSRENTE", "DEBETRENTE", "KREDITRENTE"),
    Meaning.FEE: ("ETF_KK SÄÄSTÖN PALVELUMAKSU",),
    Meaning.DIVIDEND: ("UDB.",),
    Meaning.TAX: (
        "AFKASTSKAT ASK", "KUPONSKAT", "KUPSKAT", "KILDESKAT", "TYSK SOL SKAT UDB", "LÄHDEVERO",
    ),
    Meaning.BUY: ("TEGNING INDLÆG VP",),
    Meaning.TRANSFER_IN: ("INLÄGG VP", "JÄTTÖ SIIRTO"),
    # Spin-offs, rights, and applications for new shares
    Meaning.SPIN_OFF: (
        "EMISSION INDLÆG VP", "EMISJON INNLEGG VP", "EMISSIO AP JÄTTÖ", "TILD. INDLÆG RETTER",
        "TILDELING INNLEGG RE", "UTDELNING INLÄGG VP", "UTBYTTE INNLEGG VP",
    ),
    Meaning.TRANSFER_OUT: (
        "EMISSION OVERF. VP", "SLETTING UTTAK VP", "POISTO AP OTTO", "RENSNING OVERF. VP",
        "TEGNING OVERF. RETT", "DECIMALER UTTAG VP",
    ),
    Meaning.MERGER: (
        "INLÖSEN UTTAG VP", "INNLØSN. UTTAK VP", "INDLØSNING OVERF. VP", "BYTTE INDLÆG VP",
        "BYTTE OVERF. VP", "OMV. INDLÆG VP", "OMV. OVERF. VP", "BYTTE INNLEGG VP",
        "BYTTE UTTAK VP", "LUNASTUS AP OTTO",
    ),
    # Another row has the shares.
    Meaning.IGNORE: (
        "INNL. VP LIKVID", "INDLØSNING VP LIKVID", "TECKNING LIKVID", "TEGNING LIKVID",
        "LUNASTUS AP KÄT.",
    ),
}  # fmt: skip

LAYOUTS = (
    Layout(
        id="nordnet",
        signature=(_DATE, _ACTION, _NAME, "ISIN", _HELD, "Saldo"),
        columns={
            Field.DATE: _DATE,
            Field.ACTION: _ACTION,
            Field.NAME: _NAME,
            Field.ISIN: "ISIN",
            Field.ASSET: "Instrumenttyp|Type verdipapir|Instrumenttityyppi",
            Field.QUANTITY: "Antal|Antall|Määrä",
            Field.PRICE: "Kurs|Kurssi",
            Field.CURRENCY: (f"{_RESULT}>", "Inköpsvärde|Kjøpsverdi|Indkøbsværdi|Hankinta-arvo>"),
            Field.AMOUNT: "Belopp|Beløp|Beløb|Summa",
            Field.CASH_CURRENCY: "Belopp|Beløp|Beløb|Summa>",
            Field.RATE: "Växlingskurs|Vekslingskurs|Vaihtokurssi",
            Field.ACCOUNT: "Depå|Portefølje|Depot|Salkku",
            Field.BALANCE: "Saldo",
            Field.HELD: _HELD,
            Field.RESULT: _RESULT,
        },
        actions={word: meaning for meaning, words in _WORDS.items() for word in words},
        date_order="dmy",
        date_mark=".",
        decimal="comma",
        currency="SEK",
        newest_first=True,
        foreign_prices=True,
        dividends_count_shares=True,
    ),
)
