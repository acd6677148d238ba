"""Trades that are written as a sentence: `Bought 10 ABC @ 5.20`."""

NUMBER = r"[-+]?(?:\d{1,3}(?: \d{3})+(?![\d])(?:[.,]\d+)?|[.,]?\d[\d.,'’]*)"
_LEAD = r"^(?:[^\W\d]|[ :/-]){1,40}? ?"
_UNITS = r"(?: ?(?:shares?|units?|stk\.?|stück|st|x)\b)?(?: of\b)?"

WITH_PRICE = (
    rf"{_LEAD}(?P<quantity>{NUMBER})(?:/[\d.,]+)?{_UNITS} ?(?P<name>[^@]*?)"
    r" ?(?:@| at | à | zu | a (?=[$€]))"
    rf" ?(?!\d+[-/:]\d)(?P<price>(?:[$€£] ?)?{NUMBER})(?: ?(?P<currency>(?-i:[A-Z]{{3}}))\b)?"
)
QUANTITY_FIRST = WITH_PRICE.replace(_LEAD, "^")
NAME_FIRST = (
    rf"^(?:bought|sold|buy|sell) (?P<name>[^\d@][^@]*?) (?P<quantity>{NUMBER}){_UNITS}"
    rf" ?@ ?(?P<price>[$€£]?{NUMBER})"
)
WITHOUT_PRICE = rf"^(?:bought|sold) (?P<quantity>{NUMBER}){_UNITS} (?P<name>[^@]+)$"
SYMBOL_FIRST = (
    rf"^(?P<symbol>[\w.]+) - [^:]+: (?:bought|sold) (?P<quantity>{NUMBER}){_UNITS}"
    r"(?:.*executed at (?P<date>\d{4}-\d\d-\d\d))?"
)
ISIN_FIRST = (
    rf"^(?P<name>[^(]+) \((?P<isin>[A-Z]{{2}}\w{{9}}\d)\) (?P<quantity>{NUMBER}) x"
    rf" (?P<price>{NUMBER}) (?P<currency>(?-i:[A-Z]{{3}}))\b"
)
WITH_QUANTITY = (SYMBOL_FIRST, NAME_FIRST, WITH_PRICE, QUANTITY_FIRST, WITHOUT_PRICE, ISIN_FIRST)
NAME_BEFORE_FIGURES = r"^(?P<name>.+?) [\d.,]+ ?@"
NAME_AFTER_SIDE = (
    r"^(?:achat|vente|kauf|verkauf|koop|verkoop|compra|venta|acquisto|vendita|buy|sell|bought|sold)"
    r"(?: (?:comptant|[ée]tranger|titoli|de acciones))?:? (?P<name>[^\d@]{3}[^@]*)$"
)
TICKER_THEN_DASH = r"^(?P<symbol>(?-i:[A-Z][A-Z.]{0,5})) - "
DAY_THEN_SERIAL = r"^(?P<date>20[0-3]\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))\d{4,}$"
# Rakuten puts the part that was paid in points after the amount.
WITH_POINTS = r"^(?P<amount>[\d,]+) ?\([\d,]+\)$"
# Desjardins marks each symbol with its country.
COUNTRY_MARK = r"^(?P<symbol>.+)-[CU]$"
