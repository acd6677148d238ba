"""What a review of losses found. Money is in the report's currency; shares are fractions."""

from datetime import date

from msgspec import Struct

from fomo_kernel.model.bars import DAY
from fomo_kernel.model.finding import LEAST_COST
from fomo_kernel.model.message import Message
from fomo_kernel.model.money import Money
from fomo_kernel.model.review import Card, PositionStory
from fomo_kernel.model.rule import Rule, RuleCheck
from fomo_kernel.model.strategy import RoundTrip, Stop, TradeHistory

_LONGEST_BRIEF_TRADE = 45 * DAY


class Candle(Struct, frozen=True, gc=False):
    clock: int
    open: float
    high: float
    low: float
    close: float
    ema: float | None
    rsi: float | None
    macd: float | None
    signal: float | None


class Gap(Struct, frozen=True):
    """The bars left out of the middle of a long trade."""

    resumes: int  # the place of the first candle after them
    bars: int
    low: float
    high: float


class Window(Struct, frozen=True):
    """The bars of one chart. `entry` and `exit` are places in `candles`."""

    candles: tuple[Candle, ...]
    entry: int
    exit: int | None  # None if the bars end first
    gap: Gap | None
    interval: int


class Context(Struct, frozen=True, kw_only=True):
    """As of the last bar closed before the entry; None where the bars cannot tell."""

    regime: str | None = None  # rising, falling, drifting or chop
    above_ema: bool | None = None
    rsi: float | None = None
    macd: float | None = None
    macd_histogram: float | None = None
    atr: float | None = None
    stop_atrs: float | None = None
    move: float | None = None
    labels: dict[str, str] = {}


class Loss(Struct, frozen=True):
    trade: RoundTrip
    stop: Stop | None
    context: Context
    patterns: tuple[str, ...]
    window: Window | None
    story: PositionStory | None = None  # of a position held for long, in place of a window


class Filter(Struct, frozen=True, kw_only=True):
    """The history without the entries that show a pattern."""

    losers: int
    winners: int
    losses_avoided: float
    wins_given_up: float
    halves: tuple[float, float]  # the net effect in each half of the history
    at_random: float  # the net effect to expect from skipping as many trades blindly
    pine: str
    rule: Rule | None

    @property
    def net_effect(self) -> float:
        return self.losses_avoided - self.wins_given_up

    @property
    def holds(self) -> bool:
        return min(self.halves) > 0


class PatternResult(Struct, frozen=True, kw_only=True):
    id: str
    wording: str  # its block in copy/, which depends on what was measured
    measured: int
    worst_measured: int  # how many of the worst trades it could be looked for in
    in_worst: int
    average_in_worst: float | None
    in_losers: float
    in_winners: float
    losers_measured: int
    winners_measured: int
    p_value: float  # before the correction for the number of patterns
    loses_more_often: bool  # after it
    beyond_chance: bool  # and those trades also earn less
    filter: Filter

    @property
    def is_leak(self) -> bool:
        return self.beyond_chance and self.filter.net_effect > 0


class Unmeasured(Struct, frozen=True):
    id: str
    wording: str
    reason: Message


class Tally(Struct, frozen=True):
    trades: int
    losers: int
    winners: int
    lost: float  # positive
    won: float

    @property
    def net(self) -> float:
        return self.won - self.lost


class Excursions(Struct, frozen=True):
    """Medians."""

    losers_best: float
    losers_worst: float
    winners_worst: float | None


class Overruns(Struct, frozen=True):
    """Losses that were closed well beyond their own stop."""

    checked: int  # trades with a stop set beforehand
    trades: tuple[RoundTrip, ...]  # largest loss first


class StandingRule(Struct, frozen=True):
    rule: Rule
    since: date
    check: RuleCheck


class Whereabouts(Struct, frozen=True):
    """Where an account's money went, open positions included."""

    card: Card  # as a review would show it
    by_symbol: dict[str, float]  # worst first, with contracts under their underlying
    is_whole: bool  # no position is left out, for want of a price, a cost or a rate
    fees: float  # on trades, and so inside those results
    stories: tuple[PositionStory, ...]  # of the worst
    cautions: tuple[Message, ...] = ()  # without which the total would mislead
    unrated_losers: dict[str, Money] = {}  # in currencies with no rate, so outside the total

    @property
    def total(self) -> float | None:
        return sum(self.by_symbol.values()) if self.by_symbol else None

    @property
    def losers(self) -> dict[str, float]:
        return {symbol: money for symbol, money in self.by_symbol.items() if money <= -LEAST_COST}


class LossReport(Struct, frozen=True, kw_only=True):
    history: TradeHistory
    total: Tally
    sides: dict[str, Tally]
    hours: dict[int, Tally]  # of entry, on the history's own clock
    excursions: Excursions | None
    worst: tuple[Loss, ...]
    telling: tuple[int, ...]  # places in `worst` of the charts to show first
    patterns: tuple[PatternResult, ...]  # strongest evidence first
    unmeasured: tuple[Unmeasured, ...]
    overruns: Overruns
    charted: int  # trades whose entry lies within the bars
    zone: str
    notes: tuple[Message, ...]
    standing: StandingRule | None = None
    money: Whereabouts | None = None  # of an account; a strategy's list has none
    invented: bool = False

    @property
    def of_strategy(self) -> bool:
        return self.money is None

    @property
    def entries_matter(self) -> bool:
        """How the chart looked at the entry bears only on trades that mostly end soon after."""
        trades = self.history.trades
        return self.of_strategy or 0 < len(trades) <= 2 * sum(map(is_brief, trades))


def is_brief(trade: RoundTrip) -> bool:
    return trade.exited.clock - trade.entered.clock <= _LONGEST_BRIEF_TRADE
