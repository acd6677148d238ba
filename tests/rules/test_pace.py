"""The rules of one day and the rules about options, on shares and contracts together."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from msgspec.structs import replace
from pytest import approx

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.book.fold import fold
from fomo_kernel.model.contracts import Asset, Contract, Right
from fomo_kernel.model.instrument import Instrument, InstrumentKind
from fomo_kernel.model.market import MarketData
from fomo_kernel.model.rule import Order, Rule
from fomo_kernel.model.source import Source
from fomo_kernel.rules.catalogue import parse_rule
from fomo_kernel.rules.check import check
from fomo_kernel.rules.replay import replay
from fomo_kernel.rules.vet import vet
from support.rule_books import day, trade

SINCE, TODAY = day("03-07"), day("03-10")
EARLIER = trade("01-06 BUY 1 OLD 10")


def call(symbol):
    """`C50/3` is a call at 50 that expires three days after TODAY."""
    strike, days = symbol[1:].split("/")
    return Contract("QZ", Decimal(100), TODAY + timedelta(int(days)), Right.CALL, Decimal(strike))


def fill(row):
    """`HH:MM SIDE QUANTITY SYMBOL PRICE` on TODAY. A dash is no time."""
    time, rest = row.split(maxsplit=1)
    event = replace(trade(f"{TODAY} {rest}"), time="" if time == "-" else f"{time}:00")
    if "/" in event.symbol:
        return replace(event, asset=Asset.OPTION, contract=call(event.symbol))
    return event


def book(*rows):
    events = [EARLIER, *(fill(row) if isinstance(row, str) else row for row in rows)]
    return Portfolio(fold(events, events[-1].day), MarketData("USD", {}))


def outcome(rule, *rows):
    result = check(parse_rule(rule), book(*rows), SINCE)
    return result.verdict, [breach.symbol for breach in result.breaches]


LOSS = "10:00 BUY 100 AA 50", "10:30 SELL 100 AA 47"
OPTION_LOSS = "10:00 BUY 2 C50/30 3", "10:30 SELL 2 C50/30 1.5"


@pytest.mark.parametrize("loss", [LOSS, OPTION_LOSS])
@pytest.mark.parametrize("symbol", ["BB", "C60/30"])
@pytest.mark.parametrize(
    ("rule", "is_broken"),
    [
        ("max_daily_loss:300", True),
        ("max_daily_loss:301", False),
        ("cool_off:16", True),
        ("cool_off:15", False),
        ("max_daily_trades:2", True),
        ("max_daily_trades:3", False),
        ("max_weekly_trades:2", True),
        ("pause_after_loss:1", True),
    ],
)
def test_shares_and_contracts_count_alike(rule, is_broken, symbol, loss):
    later = f"10:45 BUY 1 {symbol} 5", f"15:00 SELL 1 {symbol} 900"
    assert outcome(rule, *loss, *later)[1] == [symbol] * is_broken


def test_a_daily_loss_is_net_of_earlier_gains_and_stands_once_reached():
    gain, again = ("09:40 BUY 10 CC 10", "09:50 SELL 10 CC 30"), "11:00 BUY 1 BB 5"
    assert outcome("max_daily_loss:200", *gain, *LOSS, again) == ("untested", [])
    won_back = "09:40 BUY 10 CC 10", *LOSS, "10:50 SELL 10 CC 90"
    assert outcome("max_daily_loss:200", *won_back, again) == ("broken", ["BB"])
    assert outcome("max_daily_loss:200", *LOSS, "11:00 BUY 1 OLD 9") == ("kept", [])


@pytest.mark.parametrize("rule", ["max_daily_loss:200", "cool_off:30", "max_daily_trades:2"])
@pytest.mark.parametrize("place", [0, 2])
def test_with_no_times_the_order_of_the_rows_convicts_and_clears_nobody(rule, place):
    rows = ["- BUY 100 AA 50", "- SELL 100 AA 47"]
    rows.insert(place, "- BUY 1 BB 5")
    assert outcome(rule, *rows) == ("unknown", [])


def test_with_no_times_too_many_buys_still_break_a_daily_count():
    assert outcome("max_daily_trades:2", *(f"- BUY 1 {s} 5" for s in "XYZ")) == ("broken", ["Z"])


def test_an_amount_keeps_its_currency():
    rows = *LOSS, "11:00 BUY 1 BB 5"
    assert (
        check(Rule("max_daily_loss", 200, currency="EUR"), book(*rows), SINCE).verdict == "unknown"
    )


def test_a_spread_is_one_trade_and_a_roll_is_no_new_position():
    spread = "10:00 BUY 1 C50/30 3", "10:00 SELL 1 C55/30 1"
    assert outcome("max_daily_trades:1", *spread) == ("kept", [])
    roll = "10:00 BUY 2 C50/30 3", "11:00 SELL 2 C50/30 1", "11:00 BUY 2 C50/60 2"
    assert outcome("max_daily_loss:200", *roll) == ("kept", [])
    assert outcome("max_premium:600", *roll) == ("kept", [])


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (["10:00 BUY 1 C50/6 1"], "broken"),
        (["10:00 BUY 1 C50/7 1"], "kept"),
        (["10:00 SELL 1 C50/0 1", "11:00 BUY 1 C50/0 2"], "untested"),
        (["10:00 SELL 1 C50/1 3", "10:00 BUY 1 C55/1 1"], "untested"),
        (["10:00 BUY 1 C50/1 3", "10:00 SELL 1 C55/1 1"], "broken"),
    ],
)
def test_only_a_net_purchase_needs_time_to_run(rows, verdict):
    assert outcome("min_days_to_expiry:7", *rows)[0] == verdict


def test_a_premium_cap_cuts_whole_contracts_and_counts_adds():
    rows = "10:00 BUY 2 C50/30 2", "11:00 BUY 4 C50/30 1", "12:00 SELL 6 C50/30 0.25"
    result = replay(parse_rule("max_premium:550"), book(*rows))
    # One of the four added fits under the cap. The other three lost 75 each.
    assert (result.decisions, result.amount, result.cost) == (1, 300, None)
    assert result.cost_from_fills == result.unpriced_by_symbol["QZ"] == approx(225)
    assert [(b.shares, b.price) for b in check(result.rule, book(*rows), SINCE).breaches] == [
        (4, 1)
    ]


def test_an_open_option_has_no_cost_yet():
    result = replay(parse_rule("min_days_to_expiry:7"), book("10:00 BUY 1 C50/3 1"))
    assert (result.decisions, result.cost_so_far) == (1, None)


@pytest.mark.parametrize(
    ("rule", "symbol", "verdict"),
    [
        ("max_daily_loss:300", "BB", "breaks"),
        ("max_daily_loss:300", "C50/30", "breaks"),
        ("max_daily_loss:400", "C50/30", "keeps"),
        ("max_daily_trades:2", "BB", "breaks"),
        ("cool_off:30", "BB", "unknown"),
        ("min_days_to_expiry:7", "C50/3", "breaks"),
        ("min_days_to_expiry:7", "BB", "keeps"),
        ("max_premium:399", "C50/30", "breaks"),
        ("max_premium:400", "C50/30", "keeps"),
        ("max_position:20", "C50/30", "unknown"),
    ],
)
def test_a_considered_order_comes_after_the_days_trades(rule, symbol, verdict):
    order = Order(TODAY, symbol, 2, 2.0, call(symbol) if "/" in symbol else None)
    assert vet(parse_rule(rule), book(*LOSS), order) == verdict


def round_trips(seed):
    """Ten days of round trips, one at a time, each with its result."""
    chance, trips = random.Random(seed), []
    for number in range(10):
        for hour in sorted(chance.sample(range(9, 17), 6)):
            symbol = chance.choice(["AA", "BB", "C50/12", "C50/40"])
            quantity, paid, got = (chance.randint(1, 9) for _ in range(3))
            rows = (
                f"{hour:02}:05 BUY {quantity} {symbol} {paid}",
                f"{hour:02}:{chance.randint(10, 59)} SELL {quantity} {symbol} {got}",
            )
            events = [replace(fill(row), day=TODAY + timedelta(number)) for row in rows]
            trips.append((events, quantity * (got - paid) * (100 if "/" in symbol else 1)))
    return trips


def breaks(rule, trip, today):
    """The rule read straight from its sentence. `today` holds the day's earlier round trips."""
    opening, results = trip[0][0], [result for _, result in today]
    if rule.kind == "max_daily_trades":
        return 2 * len(today) >= rule.value
    if rule.kind == "max_daily_loss":
        return any(sum(results[: n + 1]) <= -rule.value for n in range(len(today)))
    if rule.kind == "cool_off":
        losses = (events[1].seconds for events, result in today if result < 0)
        return any(opening.seconds - taken < 60 * rule.value for taken in losses)
    return bool(opening.contract) and (opening.contract.expiry - opening.day).days < rule.value


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "text", ["max_daily_trades:5", "max_daily_loss:20", "cool_off:40", "min_days_to_expiry:9"]
)
def test_a_replay_is_the_history_lived_by_hand_and_passes_its_own_check(text, seed):
    rule, trips, taken = parse_rule(text), round_trips(seed), []
    for trip in trips:
        if not breaks(rule, trip, [t for t in taken if t[0][0].day == trip[0][0].day]):
            taken.append(trip)
    real, ruled = (book(*(e for events, _ in each for e in events)) for each in (trips, taken))
    result = replay(rule, real)
    assert result.decisions == len(trips) - len(taken) > 0
    assert result.cost_from_fills == approx(sum(r for _, r in taken) - sum(r for _, r in trips))
    assert check(rule, real, date.min).verdict == "broken"
    assert check(rule, ruled, date.min).breaches == ()


@pytest.mark.parametrize("way", [1, -1])
def test_a_pause_is_not_judged_by_the_order_of_untimed_rows(way):
    rows = ["- SELL 1 OLD 5", "- BUY 1 NEW 10"][::way]
    assert outcome("pause_after_loss:3", *rows) == ("unknown", [])
    assert outcome("pause_after_loss:3", "10:00 SELL 1 OLD 5", "11:00 BUY 1 NEW 10")[0] == "broken"


def test_a_partial_close_that_shows_the_whole_past_the_limit_is_not_praised():
    bought = "10:00 BUY 5 C50/30 6"
    assert outcome("max_contract_loss:500", bought, "11:00 SELL 1 C50/30 2")[0] == "unknown"
    assert outcome("max_contract_loss:500", bought, "11:00 SELL 1 C50/30 5.5")[0] == "kept"


@pytest.mark.parametrize(("price", "answer"), [(2, "breaks"), (5.5, "keeps")])
def test_a_close_is_vetted_against_the_limit_on_a_loss(price, answer):
    order = Order(TODAY, "C50/30", -5, price, call("C50/30"))
    assert vet(parse_rule("max_contract_loss:500"), book("10:00 BUY 5 C50/30 6"), order) == answer


@pytest.mark.parametrize(("times", "is_guessed"), [("- - -", True), ("10:00 11:00 12:00", False)])
def test_a_trade_that_is_blamed_for_its_row_alone_has_no_cost(times, is_guessed):
    rows = [
        f"{time} BUY 1 {name}/30 5"
        for time, name in zip(times.split(), ("C1", "C2", "C3"), strict=True)
    ]
    sold = replace(fill("10:00 SELL 1 C3/30 4"), day=TODAY + timedelta(1))
    result = check(
        parse_rule("max_daily_trades:3"),
        book("- BUY 1 AA 5" if is_guessed else "09:00 BUY 1 AA 5", *rows, sold),
        SINCE,
    )
    assert result.as_listed is is_guessed
    assert [breach.effect for breach in result.breaches] == [None if is_guessed else approx(100)]


@pytest.mark.parametrize(("order", "verdict"), [("7", "kept"), ("8", "broken")])
def test_the_shares_and_the_call_of_one_order_are_one_trade(order, verdict):
    shares, sold = fill("10:00 BUY 100 QZ 48"), fill("10:00 SELL 1 C50/9 1")
    rows = replace(shares, order="7"), replace(sold, order=order, source=Source("trades.csv", 9))
    assert outcome("max_daily_trades:1", *rows)[0] == verdict


def test_one_order_text_on_two_stocks_is_two_trades():
    fills = (fill(f"10:00 BUY 1 {symbol} 9") for symbol in ("AA", "BB"))
    rows = (replace(each, order="Market", source=Source("", n)) for n, each in enumerate(fills))
    assert outcome("max_daily_trades:1", *rows) == ("broken", ["BB"])


def test_a_reversal_is_one_trade():
    rows = "10:00 BUY 1 C50/9 1", "11:00 SELL 2 C50/9 2"
    assert outcome("max_daily_trades:2", *rows)[0] == "kept"


@pytest.mark.parametrize(("sold", "verdict"), [("2.6", "untested"), ("2.4", "broken")])
def test_a_loss_in_contracts_goes_by_their_average_cost(sold, verdict):
    rows = "10:00 BUY 1 C50/9 3", "10:05 BUY 1 C50/9 2", f"10:10 SELL 1 C50/9 {sold}"
    assert outcome("cool_off:30", *rows, "10:20 BUY 1 C50/9 2")[0] == verdict


@pytest.mark.parametrize(("sold", "verdict"), [("99.99", "broken"), ("80", "kept")])
def test_a_buy_beside_a_leftover_is_a_new_position(sold, verdict):
    rows = "10:00 BUY 100 AA 130", f"11:00 SELL {sold} AA 120", "11:10 BUY 100 AA 121"
    assert outcome("max_daily_loss:500", *rows)[0] == verdict


@pytest.mark.parametrize("rule", ["cool_off:30", "max_daily_loss:100", "max_daily_trades:2"])
def test_buying_a_dollar_coin_is_no_trade(rule):
    rows = book("10:00 BUY 2 ETH-USD 900", "11:00 SELL 2 ETH-USD 800", "11:05 BUY 1600 USDC-USD 1")
    market = MarketData("USD", {}, instruments={"USDC-USD": Instrument(InstrumentKind.STABLECOIN)})
    assert check(parse_rule(rule), rows, SINCE).verdict == "broken"
    assert check(parse_rule(rule), Portfolio(rows.book, market), SINCE).verdict == "kept"


@pytest.mark.parametrize(
    ("later", "verdict"),
    [(["14:05 SELL 5 C50/9 9"], "kept"), (["14:05 SELL 5 C50/9 7"], "broken"), ([], "unknown")],
)
def test_a_spread_may_be_closed_one_leg_at_a_time(later, verdict):
    rows = "10:00 BUY 5 C50/9 6.5", "10:00 SELL 5 C55/9 5", "14:00 BUY 5 C55/9 7"
    assert outcome("max_contract_loss:500", *rows, *later)[0] == verdict


@pytest.mark.parametrize(("sold", "verdict"), [(1, "broken"), (4, "unknown")])
def test_a_sold_leg_can_make_up_no_more_than_its_premium(sold, verdict):
    rows = "10:00 BUY 5 C50/9 6", f"10:00 SELL 5 C55/9 {sold}", "14:00 SELL 5 C50/9 2"
    assert outcome("max_contract_loss:500", *rows)[0] == verdict


def test_a_wing_that_is_later_sold_for_little_leaves_the_loss_a_breach():
    rows = "10:00 BUY 5 C55/9 1", "10:00 SELL 5 C50/9 3", "14:00 BUY 5 C50/9 7"
    later = replace(fill("10:00 SELL 5 C55/9 1.5"), day=TODAY + timedelta(1))
    assert outcome("max_contract_loss:500", *rows, later)[0] == "broken"
