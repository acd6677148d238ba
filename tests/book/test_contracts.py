from datetime import date, timedelta
from decimal import Decimal as D

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from fomo_kernel.analytics.obligations import amounts_at_stake, open_contracts
from fomo_kernel.book.fold import fold
from fomo_kernel.model.contracts import Asset, Contract, Right
from fomo_kernel.model.events import (
    Conversion,
    Effect,
    Ending,
    EndingKind,
    Side,
    Snapshot,
    Split,
    Trade,
    TradeKind,
)
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import NO_SOURCE

START, END = date(2025, 1, 1), date(2025, 12, 31)


def terms(name):
    """`P50/30` is a put at 50 that expires on day 30."""
    strike, day = name[1:].split("/")
    right = Right.PUT if name[0] == "P" else Right.CALL
    return Contract("QZA", D(100), START + timedelta(int(day)), right, D(strike))


def on(day, event, **fields):
    return event(day=START + timedelta(day), source=NO_SOURCE, **fields)


def trade(day, symbol, quantity, price, fee=0, **fields):
    side = Side.BUY if quantity > 0 else Side.SELL
    figures = {"quantity": D(abs(quantity)), "price": D(price), "fee": D(fee)}
    return on(day, Trade, symbol=symbol, side=side, currency="USD", **figures, **fields)


def option(day, name, quantity, price, fee=0, **fields):
    return trade(
        day, name, quantity, price, fee, asset=Asset.OPTION, contract=terms(name), **fields
    )


def ending(day, name, quantity, kind=EndingKind.EXPIRY, **fields):
    fields |= {"symbol": name, "contract": terms(name), "currency": "USD"}
    return on(day, Ending, kind=kind, quantity=D(quantity), **fields)


def delivery(day, quantity, price):
    return trade(day, "QZA", quantity, price, kind=TradeKind.DELIVERY)


def results(*events):
    """Each position's number of legs, and its result once it has one."""
    return [
        (len(c.cycles), round(c.realized, 2) if c.is_settled else None)
        for c in fold(events, END).campaigns
    ]


def test_a_premium_is_realized_by_the_multiplier_when_the_option_ends():
    events = [option(0, "P50/30", -2, "1.5", "1.3"), option(9, "P50/30", 1, "0.5", "0.65")]
    book = fold([*events, ending(33, "P50/30", 1)], END)
    assert (book.realized, book.contracts.lapses) == ({"USD": D("248.05")}, ())
    assert [movement.cash for movement in book.movements] == [D("298.7"), D("-50.65"), 0]


@pytest.mark.parametrize(("quantity", "cash", "result"), [(1, 700, 495), (-1, -700, -505)])
def test_a_cash_settlement_is_the_price_of_the_close(quantity, cash, result):
    settled = ending(30, "C50/30", 1, EndingKind.SETTLEMENT, cash=D(cash), fee=D(5))
    assert results(option(0, "C50/30", quantity, 2), settled) == [(1, result)]


def test_a_contract_past_expiry_with_no_row_is_neither_open_nor_a_result():
    events = [option(0, "C50/30", 3, 1), option(5, "C50/30", -1, 2)]
    assert fold(events, START + timedelta(30)).contracts.holdings["C50/30"].shares == 2
    book = fold(events, END)
    assert (book.contracts.holdings, book.realized) == ({}, {"USD": 100})
    assert [(lapse.ending.quantity, lapse.cost) for lapse in book.contracts.lapses] == [(2, 200)]
    assert results(*events) == [(1, None)]
    assert results(*events, book.contracts.lapses[0].ending) == [(1, -100)]


def test_stated_cash_moves_with_the_shares_and_contracts_of_later_days():
    stated = on(1, Snapshot, holdings=(), cash=(Money(D(1000), "USD"),), only_cash=True)
    fills = [
        option(1, "C50/400", 2, 1),
        trade(2, "QZA", 10, 5, 1, time="11:00:00"),
        option(2, "C50/400", -1, 3, time="10:00:00"),
    ]
    book = fold([stated, *fills], END)
    assert [movement.cash for movement in book.movements] == [-200, 300, -51]
    assert (book.cash, fold(fills, END).cash) == ({"USD": 1000 + 300 - 51}, {})


def test_a_close_with_no_open_is_no_new_position():
    book = fold([option(0, "C50/400", -1, 2, effect=Effect.CLOSE)], END)
    assert (book.contracts.holdings, book.realized) == ({}, {})
    assert (len(book.contracts.unknown_closes), book.unseen) == (1, ())


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("back", [[19], [9, 10]])
def test_a_close_of_too_many_opens_a_position_if_the_excess_is_closed_again(side, back):
    book = fold(
        [
            option(0, "C50/30", 2 * side, 8, effect=Effect.OPEN),
            option(1, "C50/30", -21 * side, 10, effect=Effect.CLOSE),
            *(option(2, "C50/30", size * side, 11, effect=Effect.CLOSE) for size in back),
        ],
        END,
    )
    assert not book.contracts.unknown_closes
    assert book.realized == {"USD": (2 * 200 - 19 * 100) * side}


@pytest.mark.parametrize(
    "later",
    [
        [option(2, "C50/30", 18, 11, effect=Effect.CLOSE)],
        [option(2, "C50/30", 20, 11, effect=Effect.CLOSE)],
        [option(2, "C50/30", 19, 11, effect=Effect.CLOSE, account="other")],
        [
            option(2, "C50/30", -19, 11, effect=Effect.OPEN),
            option(3, "C50/30", 19, 11, effect=Effect.CLOSE),
        ],
    ],
)
def test_any_other_excess_is_of_contracts_older_than_the_record(later):
    opening = option(0, "C50/30", 2, 8, effect=Effect.OPEN)
    book = fold([opening, option(1, "C50/30", -21, 10, effect=Effect.CLOSE), *later], END)
    assert book.contracts.unknown_closes[0].quantity == 19
    assert book.realized == {"USD": 400}


def test_with_no_times_a_days_openings_come_before_its_closes():
    close = option(0, "C50/30", -1, 3, effect=Effect.CLOSE)
    assert results(close, option(0, "C50/30", 1, 2, effect=Effect.OPEN)) == [(1, 100)]


def test_an_adjusted_contract_keeps_its_cost_and_its_position():
    names = {"symbol": "P50/30", "into": "P25/30", "contract": terms("P25/30")}
    change = on(5, Conversion, given=D(1), received=D(2), **names)
    assert results(option(0, "P50/30", -1, 3), change, option(9, "P25/30", 2, 1)) == [(2, 100)]


@pytest.mark.parametrize(
    ("count", "effect", "realized"),
    [(-2, Effect.CLOSE, 200), (-1, None, 100), (-2, Effect.OPEN, 0), (-3, None, 0), (1, None, 0)],
)
@pytest.mark.parametrize("change", [{"adjusted": True}, {"underlying": "QZNEW"}])
def test_an_option_closed_under_a_new_root_is_the_old_one(count, effect, realized, change):
    closing = option(9, "C50/30", count, 3, effect=effect)
    closing = replace(closing, symbol="new", contract=replace(closing.contract, **change))
    renamed = on(5, Conversion, symbol="QZA", into="QZNEW", given=D(1), received=D(1))
    events = [option(0, "C50/30", 2, 2), closing]
    is_adjusted = "adjusted" in change
    assert fold(events, END).realized.get("USD", 0) == realized * is_adjusted
    assert fold([*events, renamed], END).realized.get("USD", 0) == realized


def test_a_futures_notional_is_never_cash():
    future = {"asset": Asset.FUTURE, "contract": Contract("MES", D(5))}
    fills = [trade(0, "MESH25", -2, 6000, 2, **future), trade(1, "MESH25", 3, 5990, 3, **future)]
    book = fold(fills, END)
    assert [movement.cash for movement in book.movements] == [-2, 97]
    assert (book.realized, book.contracts.holdings["MESH25"].shares) == ({"USD": 96}, 1)


@pytest.mark.parametrize(
    ("opening", "inferred"), [({"order": "7"}, False), ({"time": "10:00:00"}, True), ({}, True)]
)
def test_the_legs_of_an_order_are_one_position(opening, inferred):
    legs = [option(0, "C50/30", 2, 3, **opening), option(0, "C55/30", -2, 2, **opening)]
    events = [*legs, option(4, "C50/30", -2, 4), option(5, "C55/30", 2, "2.5")]
    assert results(*events) == [(2, 100)]
    assert fold(events, END).campaigns[0].inferred is inferred


def test_separate_orders_stay_separate_positions():
    assert results(
        option(0, "C50/30", 1, 3, time="10:00:00"),
        option(0, "C50/30", -1, 2, time="10:05:00"),
        option(0, "C55/30", 1, 1, time="10:06:00"),
        option(0, "C55/30", -1, 3, time="10:30:00"),
    ) == [(1, -100), (1, 200)]


def test_a_roll_continues_a_position_and_keeps_its_loss_in_view():
    roll = [option(20, "P50/30", 1, 4), option(20, "P48/60", -1, 5)]
    events = [option(0, "P50/30", -1, 1), *roll, ending(60, "P48/60", 1)]
    assert results(*events) == [(2, 200)]
    assert [roll.closing.realized for roll in fold(events, END).campaigns[0].rolls] == [-300]


def test_a_put_its_shares_and_their_calls_are_one_campaign_and_no_choice_of_shares():
    events = [
        option(0, "P50/30", -1, 3),
        ending(30, "P50/30", 1, EndingKind.ASSIGNMENT),
        delivery(30, 100, 50),
        option(33, "C48/60", -1, "1.5"),
        ending(60, "C48/60", 1, EndingKind.ASSIGNMENT),
        delivery(60, -100, 48),
    ]
    assert results(*events) == [(3, 250)]
    assert not any(step.is_decision for step in fold(events, END).steps)


@pytest.mark.parametrize("is_marked", [True, False])
def test_an_adjusted_put_joins_the_shares_that_it_delivers_at_another_price(is_marked):
    adjusted = {"contract": replace(terms("P20/30"), adjusted=is_marked), "asset": Asset.OPTION}
    put = trade(0, "P20/30", -1, 5, **adjusted)
    assigned = [ending(30, "P20/30", 1, EndingKind.ASSIGNMENT), delivery(30, 10, 200)]
    assert results(put, *assigned, trade(40, "QZA", -10, 30)) == [(2, 500 - 1700)]


def test_shares_bought_by_choice_stay_apart_from_the_calls_sold_on_them():
    called = [ending(30, "C48/30", 1, EndingKind.ASSIGNMENT), delivery(30, -100, 48)]
    assert results(trade(0, "QZA", 100, 50), option(1, "C48/30", -1, 3), *called) == [
        (1, -200),
        (1, 300),
    ]


@pytest.mark.parametrize(("kind", "realized"), [(TradeKind.SHORT, -500), (TradeKind.ORDINARY, 0)])
def test_shares_called_away_open_a_short_only_if_a_cover_follows(kind, realized):
    book = fold([delivery(0, -100, 50), trade(3, "QZA", 100, 55, kind=kind)], END)
    assert book.realized.get("USD", 0) == realized


orders = st.tuples(
    st.integers(0, 6),
    st.sampled_from(["P50/400", "P45/400", "C55/400", "C55/430"]),
    st.integers(-3, 3).filter(bool),
    st.integers(1, 9),
    st.integers(0, 2),
)


@given(st.lists(orders, min_size=1, max_size=25))
def test_every_dollar_and_every_leg_counts_once(rows):
    book = fold([option(*row) for row in rows], END)
    cash = sum(-quantity * price * 100 - fee for _, _, quantity, price, fee in rows)
    cost = sum(holding.cost for holding in book.contracts.holdings.values())
    assert sum(campaign.realized for campaign in book.campaigns) - float(cost) == pytest.approx(
        cash
    )
    legs = sorted(cycle.number for campaign in book.campaigns for cycle in campaign.cycles)
    assert legs == list(range(len(book.contracts.cycles)))


@pytest.mark.parametrize(
    ("legs", "expected"),
    [
        ({"P50/30": (-5, 3), "P48/30": (3, 2), "P45/30": (2, 1)}, [(3, 700)]),
        ({"C50/30": (1, 6), "C55/30": (-2, 3), "C60/30": (1, 1)}, [(3, -100)]),
        ({"P50/30": (-5, 3), "P48/30": (3, 2)}, [(1, 1500), (1, -600)]),
    ],
)
def test_as_many_bought_as_sold_on_one_day_are_one_position(legs, expected):
    opened = [option(0, name, *terms) for name, terms in legs.items()]
    ended = [ending(30, name, abs(count)) for name, (count, _) in legs.items()]
    assert results(*opened, *ended) == expected


@pytest.mark.parametrize(("sold_on", "realized", "held"), [(30, 100, []), (29, -200, ["QZA"])])
def test_shares_can_be_sold_between_an_exercise_and_its_posting(sold_on, realized, held):
    exercised = option(0, "C50/30", 1, 2), ending(30, "C50/30", 1, EndingKind.EXERCISE)
    book = fold([*exercised, trade(sold_on, "QZA", -100, 53), delivery(33, 100, 50)], END)
    assert (book.realized, list(book.holdings)) == ({"USD": realized}, held)


def test_delivered_shares_keep_their_cost_beside_a_reinvested_dividend():
    reinvested = trade(0, "QZA", D("0.01"), 50, kind=TradeKind.REINVESTMENT)
    book = fold([reinvested, delivery(30, 100, 50), trade(31, "QZA", -100, 45)], END)
    assert (book.realized, book.unknown_sales) == ({"USD": -500}, ())


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_spreads_add_up_to_the_most_that_they_can_lose(order):
    spreads = [("P95/400", "P105/400"), ("P110/400", "P100/400"), ("P130/400", "P125/400")]
    events = [
        leg
        for day, (sold, bought) in enumerate(spreads[at] for at in order)
        for leg in (option(day, sold, -1, 3), option(day, bought, 1, 3))
    ]
    most = {line.symbol: line.amount for line in open_contracts(fold(events, END))}
    assert most == {"P95/400": 0, "P110/400": 500, "P130/400": 500}


@pytest.mark.parametrize(
    ("bought", "ratio", "obligation"),
    [(100, "0.1", "covered"), (99, "0.333333", "covered"), (90, "0.1", "must_sell")],
)
def test_a_call_owes_fewer_shares_after_a_reverse_split(bought, ratio, obligation):
    adjusted = replace(terms("C11/400"), adjusted=True)
    events = [
        trade(0, "QZA", bought, 10),
        option(1, "C11/400", -1, 1),
        on(5, Split, symbol="QZA", ratio=D(ratio)),
        on(
            5, Conversion, symbol="C11/400", into="C1", given=D(1), received=D(1), contract=adjusted
        ),
    ]
    assert [line.obligation for line in open_contracts(fold(events, END))] == [obligation]


def test_shares_cover_the_lowest_strike():
    legs = [("C15/400", -1), ("C11/400", -1), ("C15/600", 1)]
    events = [option(day, name, count, 1) for day, (name, count) in enumerate(legs)]
    lines = open_contracts(fold([trade(0, "QZA", 100, 10), *events], END))
    kinds = {line.symbol: (line.obligation, line.amount) for line in lines}
    assert kinds == {"C11/400": ("covered", 1100), "C15/400": ("spread", 0)}


def test_the_only_hedge_that_lasts_long_enough_goes_to_the_later_call():
    legs = [("C58/380", -1), ("C56/600", 1), ("C59/410", 1), ("C59/440", -1)]
    book = fold([option(day, name, count, 3) for day, (name, count) in enumerate(legs)], END)
    hedges = {line.symbol: line.hedge for line in open_contracts(book)}
    assert hedges == {"C58/380": "C59/410", "C59/440": "C56/600"}


def open_lines(*legs):
    events = [option(day, *leg) for day, leg in enumerate(legs)]
    return open_contracts(fold(events, END))


def test_the_farthest_call_is_the_one_left_without_cover():
    lines = open_lines(("C85/400", -1, 3), ("C95/400", 1, 1), ("C120/400", -1, 1))
    assert [line.symbol for line in lines if line.obligation == "must_sell"] == ["C120/400"]


def test_a_condor_whose_call_has_a_later_hedge_still_loses_on_one_side_only():
    puts = ("P55/400", 1, 1), ("P65/400", -1, 2)
    lines = open_lines(*puts, ("C90/400", -1, 2), ("C100/400", 1, 1), ("C95/430", 1, 5))
    assert sum(amounts_at_stake(lines)) == pytest.approx(1000 + 100 * (1 - 2 - 2 + 1 + 5))


SPREAD = option(0, "C58/30", -2, "2.5"), option(0, "C59/30", 2, "1.7")
LADDER = SPREAD[0], option(0, "C70/400", 2, 1)


@pytest.mark.parametrize("way", [1, -1])
def test_a_spread_that_delivers_both_legs_loses_its_width(way):
    shares = [replace(delivery(30, -200, 58), effect=Effect.OPEN), delivery(30, 200, 59)][::way]
    assigned = ending(30, "C58/30", 2, EndingKind.ASSIGNMENT)
    book = fold([*SPREAD, assigned, ending(30, "C59/30", 2, EndingKind.EXERCISE), *shares], END)
    assert book.realized == {"USD": 160 - 200}
    assert all(cycle.closed for cycle in book.cycles)


@pytest.mark.parametrize(
    ("legs", "day", "held"),
    [
        (SPREAD, 21, 0),
        (SPREAD[:1], 21, 200),
        (SPREAD, 40, 200),
        (SPREAD, 21, 10),
        (LADDER, 21, 200),
    ],
)
def test_a_buy_covers_shares_called_away_only_behind_a_spread_and_soon(legs, day, held):
    called = ending(20, "C58/30", 2, EndingKind.ASSIGNMENT), delivery(20, -200, 58)
    book = fold([*legs, *called, trade(day, "QZA", held or 200, 60)], END)
    assert sum(holding.shares for holding in book.holdings.values()) == held
    assert book.realized == {"USD": 500 if held else 500 - 400}


@pytest.mark.parametrize(
    ("shares", "realized"),
    [
        (delivery(31, 200, 50), 500),
        (delivery(12, 100, 50), 250),
        (delivery(31, 200, 55), 0),
        (delivery(31, -200, 50), 0),
        (delivery(60, 200, 50), 0),
    ],
)
def test_shares_at_its_strike_end_an_option_that_no_row_ends(shares, realized):
    book = fold([option(0, "P50/30", -2, "2.5"), shares], END)
    assert book.realized.get("USD", 0) == realized


def test_shares_called_away_behind_a_spread_may_be_covered_in_two_fills():
    called = ending(20, "C58/30", 2, EndingKind.ASSIGNMENT), delivery(20, -200, 58)
    book = fold([*SPREAD, *called, trade(21, "QZA", 120, 60), trade(21, "QZA", 80, 60)], END)
    assert (book.realized, book.holdings) == ({"USD": 500 - 400}, {})
