"""What is not a stock or a fund, however much its row looks like one."""

import re
from functools import lru_cache

from fomo_kernel.importers.securities.contracts import parse_option
from fomo_kernel.importers.securities.symbols import CUSIP
from fomo_kernel.model.currencies import CURRENCY_CODES
from fomo_kernel.model.events import OtherAsset
from fomo_kernel.model.exchanges import DOLLAR_FUND_CODE, TREASURY_CODE
from fomo_kernel.tables.spelling import keys, tokens

_CLASS_WORDS = {
    OtherAsset.OPTION: """option, options, opt, optn, opc, fop, call, put, optionen, opties,
        aktienoptionen, indexoptionen, opzioni, opciones, opção, opções, optioner, opsjoner,
        選擇權, 期權, 期权, オプション, fsopt, fsfop""",
    OtherAsset.FUTURE: "future, futures, fut, fo, nfo, futuro, 期貨, 期货, 先物",
    OtherAsset.CFD: "cfd, cfds, fxcfd, spread bet",
    OtherAsset.BOND: """bond, bonds, bill, bills, treasury, treasuries, fixed income, gilt, anleihe,
        anleihen, obligation, obligations, obligatie, obbligazione, obbligazioni, obligationer,
        obligasjoner, debenture, debentures, government securities, government security,
        renda fixa, renta fija, 債券, 债券, 可转债, 可轉債""",
    OtherAsset.CRYPTO: "crypto, cryptocurrency, krypto, kryptowährung, cripto",
    OtherAsset.CURRENCY: "forex, fx, currencies, fiat, devisen, 外匯, 外汇",
    OtherAsset.OTHER: """warrant, warrants, war, optionsschein, optionsscheine, 權證, 权证,
        iopt, cmdty,
        certificate, certificates, zertifikat, zertifikate, certifikat, sertifikat, certificaat,
        certificato, derivative, turbo, knock out, mini future, mini futures, sprinter,
        warranter, structured product, structured products, hebelprodukt, hebelprodukte, 牛熊證""",
}
_CLASSES = {word: asset for asset, listing in _CLASS_WORDS.items() for word in keys(listing)}
_FUND_WORDS = {"etf", "etfs", "fund", "funds", "fonds", "fond", "fonder", "depositary", "基"}

_OPTION_CODE = re.compile(
    r"""[-.+]?[A-Z][A-Z.\d]{0,5}\ *\d{6}[CP]\d[\d.]*            # ABC250620C00055000
    | \S+\ +\d+/\d+/\d+\ +\$?[\d.]+\ *(C|P|CALL|PUT)            # ABC 06/20/2025 55.00 C
    | \S+\ +\d{1,2}\ ?[A-Z]{3}\ ?\d\d\ +[\d.]+\ +(C|P|CALL|PUT) # ABC 20JUN25 55 C
    | \S+\ +\d{6}\ *([CP][\d.]+|[\d.]+[CP])                     # ABC 250620 55C
    | [A-Z]{1,6}\d{1,2}[A-Z]{3}\d\d[CP][\d.]+                   # ABC20JUN25C55.00
    | \S+/\d\d[A-Z]\d\d[CP][\d.]+(:\w+)?                        # ABC/20M25C55:xcbf
    | [A-Z&]+\d\d[A-Z\d]{3}\d+[CP]E                             # ABC25JUN55CE
    """,
    re.VERBOSE,
)
ON_A_FUTURE_CODE = re.compile(r"[A-Z\d]{1,5}[FGHJKMNQUVXZ]\d [CP]\d[\d.]*")  # ABM5 C5500
_OPTION_TEXT = re.compile(
    r"^(CALL|PUT)\b.*\d|\d.*\b(CALL|PUT)S?\b(?! ?WRITE)|\b(CALL|PUT) \$?\d"
    r"|\b[CP] ?\d+[.,]\d+ \d\d[A-Z]{3}\d\d\b"
)
_LONGEST_ISIN = 12
_DELIVERED = re.compile(r"ASSIGN|EXERCISE")
_FUTURE_CODE = re.compile(
    r"\.?/[A-Z\d]{2,}.*|[A-Z\d]{1,4}(=F|1!| \d\d-\d\d)|[A-Z&]+\d\d[A-Z]{3}FUT"
)
_MONTH_CODE = re.compile(r"[A-Z\d]{1,4}[FGHJKMNQUVXZ]\d\d?")
_FUTURE_TEXT = re.compile(r"\b(E-?MINI|MICRO|FUTURES?)\b")
# Turbo, Mini and Faktor are also in the names of companies, so they need a second word.
_CERTIFICATE = re.compile(
    r"""^(BULL|BEAR)\ .+\ X\d+\b | ^(MINI|TURBO)\ [LS]\x20
    | \b(MINI|TURBOS?|FAKTOR|SPRINTER|SPEEDER)[-\ ](\d+X?\ )?(LONG|SHORT|OS|CALL|PUT|BULL|BEAR)\b
    | \b(OE|BEST|OPEN[-\ ]END|UNLIMITED|LONG|SHORT|CALL|PUT)[-\ ](TURBO|MINI)\b
    | \bKNOCK-?OUT\b | OPTIONSSCHEIN | AKTIENANLEIHE | CASH\ COLLECT | \b(CALL|PUT)\ WARRANT
    | \b(BONUS|DISCOUNT|EXPRESS|FAKTOR|INDEX|TURBO|TRACKER)[-\ ]?(ZERT|CERTIF)
    | [購售]\d\d$""",
    re.VERBOSE,
)
_RIGHTS = re.compile(
    r"BEZUGSRECHT|\bBZR\b|TECKNINGSRÄTT|TEGNINGSRETT?|MERKINTÄOIKEU|\bNIL PAID|^(DIRITTI|DERECHOS) "
    r"|\bSUBSCRIPTION RIGHTS?\b|\bDROITS? (DE|PR[EÉ]F\w* DE) SOUS| (RIGHTS|RTS|DERECHOS)$"
)
# Their own shares have no German or Dutch ISIN, and their funds' national numbers start otherwise.
_ISSUER = re.compile(
    r"\b(HSBC|GOLDMAN|MORGAN STANLEY|J\.? ?P\.? ?MORGAN|UBS|VONTOBEL|BNP|CITI(GROUP)?|UNICREDIT|HVB"
    r"|SOCI[EÉ]T[EÉ] G[EÉ]N|SG|DZ BANK)"
    r"(\b|[EÉ]RALE)"
)
_ISSUED_ISIN = re.compile(r"DE000[B-Z][A-Z]\w{5}|NL00\d{8}")
_CERTIFICATE_ISIN = re.compile(r"NL(BNP|GS0)")
_COUPON_AND_MATURITY = re.compile(r"\d ?%.*(\b20[2-7]\d|\b\d\d[/.]\d\d)\b")
_BOND_ISIN = re.compile(r"US912[78]|DE000(11|103|BU\d)|EU000A|ES0(00001|L0)")
# By the currency, since each country numbers its securities in its own way.
_LOCAL_CODES = {
    "CNY": ((r"1[12]\d{4}", OtherAsset.BOND),),
    "HKD": ((r"[1256]\d{4}", OtherAsset.OTHER),),
    "TWD": ((r"(0[3-8]|7[0-3])\d{3}[\dPFQCBXY]", OtherAsset.OTHER),),
    "BRL": (
        (r"(WIN|WDO|IND|DOL)[FGHJKMNQUVXZ]\d\d", OtherAsset.OTHER),
        (r"[A-Z]{4}[A-X]\d{2,4}(W\d|E)?", OtherAsset.OPTION),
    ),
    "ARS": ((r"(AL|AE|GD|TX|TZX)\d\d[CD]?", OtherAsset.BOND),),
    "INR": ((r".+-RE\d?", OtherAsset.OTHER),),
}
_BOND_NAME = re.compile(
    r"(转债|轉債|转\d|发债|配债|\d\d国债\d\d|国债\d{4})$"
    r"|^(BTP|CCT(EU)?|OAT)\b.*\d|^TESOURO |^BUNDES(ANL|OBL|REP)"
)
_BOND_TEXT = re.compile(
    r"\b(TREAS(URY)? (BILLS?|BIL\w*|NOTES?|NTS?|BONDS?|BDS?)|T[- ]BILLS?|ZERO CPN|CPN|BTP|BOT ZC)\b"
    r"|\d ?%.*\b(DUE|MTD|\d\d/\d\d/\d\d(\d\d)?|20[2-7]\d)\b|\bDUE \d"
)
_FUND_TEXT = re.compile(
    r"\b(ETF|ETN|ETP|UCITS|FUND|FDS?|ISHARES|SPDR|INDEX|TRUST|PFD|PREFERRED|COV(ERE)?D? CALL)\b"
    r"|基金|混合|指数|联接|易方达"
)
_COINS = "BTC|ETH|SOL|XRP|ADA|DOGE|DOT|LTC|BCH|AVAX|LINK|SHIB|BNB|XLM|MATIC|USDT|USDC"
_COIN_PAIR = re.compile(
    rf"({_COINS})[-/]?(USD[TC]?|EUR|GBP|CAD|AUD|JPY|TWD)|[A-Z]{{2,6}}[-/](USDT|BTC|ETH)|\w{{2,10}}-USD"
)
_COIN = re.compile(rf"{_COINS}|BITCOIN|ETHEREUM|XF000\w{{7}}")
_CURRENCY_PAIR = re.compile(r"([A-Z]{3})[./]?([A-Z]{3})(=X)?")
_FOREIGN_CASH = re.compile(r"[\d.,]+ (EUROS?|\S+ (\S+ )?(DOLLARS?|FRANCS?|YEN|KRON[AE]R?))\b")
# Canadians change money by buying this fund in one currency and selling it in the other.
_DOLLAR_FUND = re.compile(r"\bU\.? ?S\.? (DLR|DOLLAR) CURRENCY ETF\b")
_MONEY_FUND = re.compile(r"[A-Z]{3}XX|QACDS|MMDA\d*|#\d+")
_MONEY_TEXT = re.compile(
    r"MONEY (MARKET|MKT|FUND)|\bMMF\b|CASH FUND|FDIC INSURED|DEPOSIT SWEEP|SWEEP +DEPOSIT|\bMRF\b"
    r"|LIQUIDITY FUND|BANKACCOUNT|DEPOSIT PROGRA?M|^CASH$"
    r"|(?:^| )(?:GC|[RＲ]-)\d{3}$"  # China's repos
    r"|(?:货币|快线|快钱|现金宝|天添利|天天利|华宝添益|银华日利)[AB]?$"
)


@lru_cache(maxsize=1024)
def asset_class(text: str) -> OtherAsset | None:
    """From a cell such as `Equity Option`. A bond fund is a fund."""
    words = tokens(text)
    if _FUND_WORDS.intersection(words) and not {"option", "options", "cfd"}.intersection(words):
        return None
    # Longest first, since a mini future is no future. Chinese has a word for each sign.
    runs = ("".join(words[at : at + size]) for at in range(len(words)) for size in (3, 2, 1))
    return next((_CLASSES[run] for run in runs if run in _CLASSES), None)


def is_option_code(symbol: str) -> bool:
    return _OPTION_CODE.fullmatch(symbol) is not None


def other_asset(symbol: str, text: str) -> OtherAsset | None:
    """From the shape of the symbol, and from the name or description. Both are in upper case."""
    if is_option_code(symbol) or (len(symbol) > _LONGEST_ISIN and parse_option(symbol, 2020)):
        return OtherAsset.OPTION
    if ON_A_FUTURE_CODE.fullmatch(symbol):
        return OtherAsset.OPTION
    if _FUTURE_CODE.fullmatch(symbol) or (
        _MONTH_CODE.fullmatch(symbol) and _FUTURE_TEXT.search(text)
    ):
        return OtherAsset.FUTURE
    if _COIN_PAIR.fullmatch(symbol):
        return OtherAsset.CRYPTO
    pair = _CURRENCY_PAIR.fullmatch(symbol or text)
    if pair and {pair[1], pair[2]} <= CURRENCY_CODES:
        return OtherAsset.CURRENCY
    if not symbol and _FOREIGN_CASH.match(text):
        return OtherAsset.CURRENCY
    if _DOLLAR_FUND.search(text) or DOLLAR_FUND_CODE.fullmatch(symbol):
        return OtherAsset.CURRENCY
    if names_a_fund(text) and not text.startswith(("CALL ", "PUT ")):
        return None
    if _CERTIFICATE.search(text):
        return OtherAsset.OTHER
    if _OPTION_TEXT.search(text) and not is_delivery(text):
        return OtherAsset.OPTION
    if _BOND_NAME.search(text) or TREASURY_CODE.fullmatch(symbol or text):
        return OtherAsset.BOND
    has_ticker = symbol and not CUSIP.fullmatch(symbol)
    return OtherAsset.BOND if not has_ticker and _BOND_TEXT.search(text) else None


def listed_asset(symbol: str, isin: str, name: str, currency: str) -> OtherAsset | None:
    """From the number that its country gave it, or from its own name. All are in upper case."""
    if names_a_fund(name):
        return None
    is_issued = _ISSUED_ISIN.fullmatch(isin) and _ISSUER.search(name)
    if is_issued or _CERTIFICATE_ISIN.match(isin) or _RIGHTS.search(name):
        return OtherAsset.OTHER
    if "RIGHTS ISSUE" in name and not (symbol or isin):  # under a code, it may be the new shares
        return OtherAsset.OTHER
    # In America such notes are listed, and traded like shares.
    if _BOND_ISIN.match(isin) or (currency != "USD" and _COUPON_AND_MATURITY.search(name)):
        return OtherAsset.BOND
    codes = _LOCAL_CODES.get(currency, ())
    return next((asset for shape, asset in codes if re.fullmatch(shape, symbol)), None)


def names_a_fund(text: str) -> bool:
    return _FUND_TEXT.search(text) is not None


def is_delivery(text: str) -> bool:
    return _DELIVERED.search(text) is not None and not text.startswith(("CALL ", "PUT "))


def is_coin(symbol: str, text: str) -> bool:
    return _COIN.fullmatch(symbol or text) is not None and not names_a_fund(text)


def is_money_fund(symbol: str, text: str) -> bool:
    return bool(_MONEY_FUND.fullmatch(symbol) or (_MONEY_TEXT.search(text) and "ETF" not in text))
