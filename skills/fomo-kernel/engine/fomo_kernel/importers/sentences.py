"""Trades that are written as a sentence: `Bought 10 ABC @ 5.20`."""

NUMBER = r"[-+]?(?:\d{1,3}(?: \d{3})+(?![\d])(?:[.,]\d+)?|[.,]?\d[\d.,']*)"
_LEAD = r"^(?:[^\W\d]|[ :/-]){1,40}? ?"
_UNITS = r"(?: ?(?:shares?|units?|stk\.?|stück|st|x)\b)?(?: of\b)?"

WITH_PRICE = (
    rf"{_LEAD}(?P<quantity>{NUMBER})(?:/[\d.,]+)?{_UNITS} ?(?P<name>[^@]*?) ?(?:@| at | à | zu )"
    rf" ?(?!\d+[-/:]\d)(?P<price>[$€£]?{NUMBER})(?: ?(?P<currency>(?-i:[A-Z]{{3}}))\b)?"
)
WITHOUT_PRICE = rf"^(?:bought|sold) (?P<quantity>{NUMBER}){_UNITS} (?P<name>[^@]+)$"
SYMBOL_FIRST = (
    rf"^(?P<symbol>[\w.]+) - [^:]+: (?:bought|sold) (?P<quantity>{NUMBER}){_UNITS}"
    r"(?:.*executed at (?P<date>\d{4}-\d\d-\d\d))?"
)
NAME_BEFORE_FIGURES = r"^(?P<name>.+?) [\d.,]+ ?@"
