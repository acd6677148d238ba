"""What a symbol is, from Yahoo's description or a fund's name on the statement."""

import re
import unicodedata
from collections.abc import Mapping

from fomo_kernel.market.instruments.maps import known_id
from fomo_kernel.model.instrument import Instrument, InstrumentKind

_LEVERAGED = re.compile(r"leveraged|inverse|\b\d(\.\d+)?x\b|\bultra(pro|short)? (?!short)", re.I)
# Yahoo files theme funds under styles such as "Mid-Cap Growth", so a style must also name an index.
_BROAD_NAME = re.compile(r"S&P|Russell|MSCI|FTSE|CRSP|Total|Index|Market", re.I)
_BROAD = re.compile(
    r"(Foreign |Global |World )?(Large|Mid-Cap|Small)\S*( Stock)? \w+|Target-Date.*"
)
_KINDS = (
    (re.compile(r"(?<!Convertible )Bond|Government|^Muni"), InstrumentKind.BOND_ETF),
    (re.compile(r"^Commodities"), InstrumentKind.COMMODITY_ETF),
    (re.compile(r"^(Europe|Japan|India|Pacific|Latin|Diversified)"), InstrumentKind.REGIONAL_ETF),
)


def stock_profile(info: Mapping[str, object]) -> Instrument:
    is_chips = str(info.get("industry")).startswith("Semiconductor")
    sector = "semiconductors" if is_chips else known_id(str(info.get("sector")))
    if sector or info.get("quoteType") == "EQUITY":
        return Instrument(InstrumentKind.EQUITY, sector or "")
    return Instrument()


def fund_profile(category: str, name: str, quote_type: str) -> Instrument:
    """Only a category that plainly says so makes a fund exempt from concentration."""
    if category.startswith("Trading") or _LEVERAGED.search(name):
        return Instrument(InstrumentKind.LEVERAGED_ETF)
    if category == "Digital Assets":
        return Instrument(InstrumentKind.THEMATIC_ETF, theme="crypto")
    if sector := known_id(category.removeprefix("Equity ").removeprefix("Global ")):
        return Instrument(InstrumentKind.SECTOR_ETF, sector)
    is_blend = category.endswith("Large Blend") and quote_type == "ETF"
    if _BROAD.fullmatch(category) and (is_blend or _BROAD_NAME.search(name)):
        return Instrument(InstrumentKind.BROAD_MARKET_ETF)
    kinds = (kind for pattern, kind in _KINDS if pattern.search(category))
    return Instrument(next(kinds, InstrumentKind.FUND))


_FUND = re.compile(
    r"\b(etf|ucits|fund|fd|index|idx|tracker|indexfonds?|indeks|vanguard|ishares|xtrackers|amundi"
    r"|lyxor|spdr|invesco|ishs[ivx]*|^is c|^x ie|xtr|lyx|vang)\b"
    r"|\b(acc|dist) ?$|emaxis|インデックス|ファンド|指數|基金"
)
# Unlike some of the words above, these are in the name of no listed company.
_SURELY_A_FUND = re.compile(
    r"\b(etf|ucits|eltif|oeic|fof|\w*fonds|ishares|xtrackers|spdr|lyxor|cref|stable value"
    r"|target (date|retirement)|(direct|regular) (plan|growth))\b"
    r"|\w (fund|fd|index|idx)\b(?! (manage|services))|\w (acc|dist) ?$|^private equity$"
    r"|emaxis|ファンド$|基金$"
)
# India's funds name their plan, where "growth" is a share class and no style.
_PLAN = re.compile(r"\b(growth |idcw )?(direct|regular)( plan)?( growth| idcw)?( plan| option)? ?$")
_PACKAGING = (
    r"\b(fidelity|schwab|hsbc|ubs|legal general|l g|state street|blackrock|core|prime|slim|funds"
    r"|uti|hdfc|icici( prudential)?|nippon india|motilal oswal|axis|kotak|tata|navi|bandhan|dsp"
    r"|mirae asset|aditya birla sun life|edelweiss|groww|zerodha|franklin india|lic mf|fof"
    r"|(class|cl) [a-z]|pool|pl|fid|van|ss|inx|nt|inst|is|ip|tr|(?<!u )k6?|cit|prm|stk"  # a plan's
    r"|plc|trust|ftse|msci|crsp|class|shares?|units?|admiral|investor|inv|adm|institutional|premium"
    r"|acc|accumulation|accumulating|dist|dis|distributing|inc|income|usd|eur|gbp|chf|hedged|swap"
    r"|mul|ais|u(?! [sk]\b)|uc|(dl|eo|ls)[ad]?|[ad](dl|eo)"  # as German banks cut them short
    r"|esg|sri|screened|equity|stock|[a-dipx]|[1-4][cd]|i{2,3}|iv|vi{0,2})\b"
    r"|楽天|ニッセイ|たわらノーロード|購入|換金手数料なし|sbi|株式"
)
_REGIONS = {
    "world": r"(all|developed)?world(exu[ks])?|acwi(imi)?|allcountry(world)?|global(allcap)?"
    r"|totalworld|(tot(al)?)?(international|intl)|全世界(オールカントリー)?|先進国|外国",
    "us": r"sp500|500|(us)?tot(al)?(market|mkt)|totalus(market)?|usa?|nasdaq100|russell[123]000"
    r"|米国sp500|全米",
}
_MIXES = (
    r"lifestrategy(20|40|60|80|100)|20\d\dtargetdate"
    r"|.*(target|tr?gt|date|ret|retire|retirement|freedom|fr?dm|blend|l(ife)?path|lifecycle)"
    r"20[0-7][05].{0,6}|20[0-7][05]"
)
_INDEXES = {
    InstrumentKind.BROAD_MARKET_ETF: "|".join([*_REGIONS.values(), _MIXES]),
    InstrumentKind.REGIONAL_ETF: (
        r"(developed)?europe(exuk)?|stoxx(europe)?600|eurostoxx50|(uk)?allshare|100|250|dax|japan"
        r"|em(imi)?|emergingmarkets?(imi)?|(国内)?(topix|日経平均|日経225)|新興国"
        r"|nifty(50|next50|[125]00|midcap150|smallcap250|totalmarket)|(sp)?(bse)?sensex"
    ),
}
_OF_BONDS = re.compile(
    r"\b(bonds?|bd(?! stock)|treasury|treasuries|gilts?|govt|aggregate|stable value"
    r"|(staats|unternehmens)?anleihen)\b|債",
    re.I,
)
_THRIFT_FUNDS = r"([CSIFG]|L ?(20\d\d|Income)) Fund"
_CUT_SHORT = re.compile(r"INV\.D|D\.INV|\bC\.D\.")  # inverse daily; consumer discretionary
_NOT_PLAIN = re.compile(r"convertible|daily|proshares|bitcoin|crypto|option|buywrite|正2|反1", re.I)


def named_fund(name: str) -> Instrument | None:
    """A fund of bonds, or a well-known index and nothing else: not "MSCI World Health Care"."""
    if re.fullmatch(_THRIFT_FUNDS, name, re.IGNORECASE):
        return Instrument(InstrumentKind.BROAD_MARKET_ETF)
    index = _index_in(name)
    if not index or _LEVERAGED.search(name) or _NOT_PLAIN.search(name):
        return None
    if _OF_BONDS.search(name):
        return Instrument(InstrumentKind.BOND_ETF)
    kind = next((kind for kind, known in _INDEXES.items() if re.fullmatch(known, index)), None)
    return Instrument(kind) if kind and not _CUT_SHORT.search(name) else None


def is_fund_name(name: str) -> bool:
    """Of any fund, however narrow."""
    return _SURELY_A_FUND.search(_plain(name)) is not None


def named_region(name: str) -> str | None:
    index = _index_in(name)
    return next((region for region, known in _REGIONS.items() if re.fullmatch(known, index)), None)


def _index_in(name: str) -> str:
    """What is left of a fund's name without its issuer and share class."""
    text = _plain(name)
    if not (_FUND.search(text) or _SURELY_A_FUND.search(text)):
        return ""
    return re.sub(_PACKAGING, "", _FUND.sub(" ", _PLAN.sub("", text))).replace(" ", "")


def _plain(name: str) -> str:
    text = re.sub(r"[\W_]+", " ", unicodedata.normalize("NFKC", name).lower().replace("s&p", "sp"))
    return re.sub(r"\bs p ?500", "sp500 ", text).replace("wld", "world")
