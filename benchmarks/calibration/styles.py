"""Who is simulated, in the groups that make the tables."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from benchmarks.calibration.account import Account
from benchmarks.calibration.day_traders import DayTrader
from benchmarks.calibration.investors import (
    RandomPicker,
    Trader,
    buy_and_hold,
    harvests_losses,
    index_saver,
    swings_beside_a_core,
    tops_up_the_smallest,
)
from benchmarks.calibration.market import YEAR
from benchmarks.calibration.option_traders import OptionTrader
from benchmarks.calibration.traders import Picker, Rebalancer, ShortTerm


class Style(NamedTuple):
    name: str
    trade: Callable[[Account, Random, int], None]
    habit: str = ""  # the finding that it should get; none if it is innocent
    drift: float | None = 0.08  # of its invented market, a year; None to use the price file's


def _investor(name: str, trade: Callable[[Account, Random, int], None], habit: str = "") -> Style:
    return Style(name, trade, habit, None)


def _in_options(name: str, trade: OptionTrader, habit: str = "") -> Style:
    """With no drift, a call and a put are both fair bets."""
    return Style(name, trade, habit, 0.0)


ORDINARY = (
    _investor("Picks at random", RandomPicker()),
    _investor("The same, with orders of 150", RandomPicker(usual=150)),
    _investor("Buys and holds", buy_and_hold),
    _investor("Saves in the index", index_saver),
)
WATCHED = _investor("Picks at random, once a week", RandomPicker(length=3 * YEAR))
INVESTORS = (
    _investor("Buys and sells blind", Trader()),
    _investor("Sells at one distance either way", Trader(sells="bracket")),
    _investor("Trades beside long holdings", swings_beside_a_core),
    _investor("Swaps losers each December", harvests_losses),
    _investor("Tops up the smallest holding", tops_up_the_smallest),
    _investor("Buys yesterday's biggest movers", Trader(buys="big_mover"), "chasing"),
    _investor("Buys yesterday's top gainers", Trader(buys="top_gainer"), "chasing"),
    _investor("Buys at 52-week highs", Trader(buys="year_high"), "chasing"),
    _investor("Buys the month's biggest one-day gain", Trader(buys="lottery"), "chasing"),
    _investor("Sells at a target gain", Trader(sells="target"), "exits"),
    _investor("Sells at break-even", Trader(sells="break_even"), "exits"),
    _investor("Sells winners 1.5 times as readily", Trader(sells="odean"), "exits"),
    _investor("Doubles a loser, up to three times", Trader(sells="martingale"), "averaging_down"),
)
PICKERS = (
    Style("No habit", Picker()),
    Style("No habit, bear market", Picker(), drift=-0.15),
    Style("No habit, bull market", Picker(), drift=0.25),
    Style("Monthly saver, bear market", Picker(saves=True), drift=-0.15),
    Style("Trades in bursts", Picker(bursts=True)),
    Style("Order size grows fivefold", Picker(growth=5)),
    Style("Likes volatile stocks", Picker(likes_volatile=True)),
    Style("Builds each new position in steps", Picker(scales_in=True), drift=0.25),
    Style("Reinvests each sale", Picker(reinvests=True)),
    Style("Short-term trader, bear market", ShortTerm(), drift=-0.15),
    Style("One favourite stock", Picker(favourite=True)),
    Style("Always sells the largest holding", Picker(sells_largest=True)),
    Style("Always sells the oldest, bull market", Picker(sells_oldest=True), drift=0.25),
    Style("Rebalances to unequal weights", Rebalancer(equal=False)),
    Style("Sells winners x8", Picker(sells_winners=8), "exits"),
    Style("Sells winners x3", Picker(sells_winners=3), "exits"),
    Style("Adds to losers x8", Picker(adds_to_losers=8), "averaging_down"),
    Style("Adds to losers x3", Picker(adds_to_losers=3), "averaging_down"),
    Style("Chases run-ups x8", Picker(chases=8), "chasing"),
    Style("Chases run-ups x3", Picker(chases=3), "chasing"),
    Style("Revenge size x2.5", Picker(revenge=2.5), "revenge"),
    Style("Revenge size x1.5", Picker(revenge=1.5), "revenge"),
    Style("Keeps half of losing trades", ShortTerm(keeps_losers=0.5), "holding"),
)
DAY_TRADERS = (
    Style("Calm, in shares", DayTrader()),
    Style("Calm, in futures", DayTrader(futures=True, most_trips=10)),
    Style("Trades until the day shows a gain", DayTrader(most_trips=10, stops_ahead=True)),
    Style("Doubles after a loss, in shares", DayTrader(doubles=2), "revenge"),
    Style("Doubles after a loss, in futures", DayTrader(doubles=2, futures=True), "revenge"),
    Style("Back in four times as fast after a loss", DayTrader(hurries=4), "revenge"),
    Style("Loses after the day's third trade", DayTrader(tires=0.7, most_trips=10), "overtrading"),
)
OPTION_TRADERS = (
    _in_options("Buys all kinds", OptionTrader()),
    _in_options("The same, beside stocks", OptionTrader(with_shares=True)),
    _in_options("The same, losing 2% on each fill", OptionTrader(spread=0.02)),
    _in_options("Buys only near expiry", OptionTrader(near=1, holds_to_expiry=0.8)),
    _in_options("Buys mostly far out", OptionTrader(far=0.8, holds_to_expiry=0.8)),
    _in_options("Sells, and rolls by the calendar", OptionTrader(sells=1, near=0, rolls=0.3)),
    _in_options("Pays double near expiry", OptionTrader(overpays_near=2, near=0.5), "expiry"),
    _in_options("Pays fourfold far out", OptionTrader(overpays_far=4, far=0.5), "lottery"),
    _in_options("Rolls 60% of losers", OptionTrader(sells=1, near=0, rolls_losers=0.6), "rolling"),
    _in_options("Revenge size x2.5, in options", OptionTrader(revenge=2.5), "revenge"),
)
