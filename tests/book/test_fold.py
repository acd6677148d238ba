from datetime import date, timedelta
from decimal import Decimal as D

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fomo_kernel.book.fold import fold
from fomo_kernel.model.book import Origin
from fomo_kernel.model.events import (
    CashFlow,
    CashKind,
    Conversion,
    Side,
    Snapshot,
    SnapshotHolding,
    Split,
    Trade,
    TradeKind,
    Transfer,
)
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import NO_SOURCE

END = date(2025, 12, 31)


def on(day, event, **fields):
    return event(day=date(2025, 1, 1) + timedelta(day), source=NO_SOURCE, **fields)


def fill(day, shares, price, fee=0, symbol="QZA", currency="USD", **fields):
    side = Side.BUY if D(shares) > 0 else Side.SELL
    numbers = {"quantity": abs(D(shares)), "price": D(price), "fee": D(fee)}
    return on(day, Trade, symbol=symbol, side=side, currency=currency, **numbers, **fields)


def transfer(day, shares, **fields):
    return on(day, Transfer, symbol="QZA", quantity=D(shares), currency="USD", **fields)


def held(book):
    return {symbol: holding.shares for symbol, holding in book.holdings.items()}


def test_oldest_lots_are_sold_first_and_fees_follow_their_shares():
    book = fold([fill(0, 10, 100, 10), fill(1, 10, 120, 20), fill(2, -15, 130, 3)], END)
    assert book.realized == {"USD": 15 * 130 - 3 - 1010 - 610}
    assert book.holdings["QZA"].cost == 610


def test_a_short_gains_when_covered_lower():
    short = TradeKind.SHORT
    book = fold([fill(0, -100, 50, 1, kind=short), fill(1, 60, 44, "0.6", kind=short)], END)
    assert (held(book), book.realized) == ({"QZA": -40}, {"USD": D("358.8")})
    assert book.steps[1].gain_before == pytest.approx(0.12)


def test_only_a_layout_that_signs_shorts_turns_an_uncovered_sale_into_one():
    plain = fold([fill(0, 10, 40), fill(1, -25, 46)], END)
    signed = fold([fill(0, 10, 40), fill(1, -25, 46, kind=TradeKind.SIGNED)], END)
    assert (held(plain), plain.unseen, plain.unknown_sales[0].quantity) == ({}, ("QZA",), 15)
    assert held(signed) == {"QZA": -15}
    assert plain.realized == signed.realized == {"USD": 60}


def test_lots_are_matched_within_an_account():
    events = [fill(0, 10, 100, account="a"), fill(1, 10, 120, account="b")]
    assert fold([*events, fill(2, -10, 130, account="b")], END).realized == {"USD": 100}


def test_an_untimed_sale_listed_before_its_buy_waits_for_it():
    assert fold([fill(0, -10, 12), fill(0, 10, 10)], END).realized == {"USD": 20}
    timed = fold([fill(0, -10, 12, time="09:31:00"), fill(0, 10, 10, time="15:00:00")], END)
    assert (timed.realized, held(timed)) == ({}, {"QZA": 10})


def steps_of(*events):
    return [(step.shares, step.price, len(step.events)) for step in fold(events, END).steps]


def test_untimed_fills_of_one_day_and_side_are_one_decision():
    day = [fill(1, -5, 11), fill(1, 10, 12), fill(1, -15, 15)]
    assert steps_of(fill(0, 10, 10), *day) == [(10, 10, 1), (10, 12, 1), (-20, 14, 2)]


def test_timed_fills_are_one_decision_within_a_minute_or_under_one_order_id():
    assert steps_of(
        fill(0, 10, 10, time="10:00:00"),
        fill(0, 10, 12, time="10:00:59"),
        fill(0, 5, 20, time="10:01:30", order="A"),
        fill(0, 1, 30, time="11:00:00", order="B"),
        fill(0, 5, 22, time="15:00:00", order="A"),
    ) == [(20, 11, 2), (10, 21, 2), (1, 30, 1)]


@pytest.mark.parametrize("timed", [True, False])
def test_going_flat_ends_a_position_even_within_a_minute(timed):
    rows = [(100, 100), (-100, 98), (100, 99), (-100, 96), (100, 95), (-100, 113)]
    day = [fill(0, *row, time=f"10:00:0{n + 1}" if timed else "") for n, row in enumerate(rows)]
    assert [cycle.realized for cycle in fold(day, END).cycles] == [-200, -300, 1800]


def test_each_disposal_names_its_lot_and_carries_its_share_of_the_fees():
    buys = [
        fill(0, 10, 100, 10, id="first", account="a"),
        fill(1, 10, 120, 20, id="second", account="a"),
    ]
    split = on(2, Split, symbol="QZA", ratio=D(2))
    book = fold([*buys, split, fill(3, -30, 65, 3, account="a")], END)
    assert [
        (d.lot, d.account, d.opened.day, d.closed.day, d.quantity, d.cost, d.proceeds)
        for d in book.disposals
    ] == [("first", "a", 1, 4, 20, 1010, 1298), ("second", "a", 2, 4, 10, 610, 649)]
    assert [(m.event.day.day, m.cash) for m in book.movements] == [
        (1, -1010),
        (2, -1220),
        (4, 1947),
    ]


FOUR_FOR_ONE = on(5, Split, symbol="QZA", ratio=D(4))


@pytest.mark.parametrize(
    ("rows", "feed"),
    [
        ([on(5, Split, symbol="QZA", change=D(30))], []),
        ([on(5, Split, symbol="QZA", change=D(-10)), on(5, Split, symbol="QZA", change=D(40))], []),
        ([on(5, Conversion, symbol="QZA", into="QZA", given=D(10), received=D(40))], []),
        ([], [FOUR_FOR_ONE]),
        ([on(3, Split, symbol="QZA", change=D(30))], [FOUR_FOR_ONE]),
        ([transfer(6, 30)], [FOUR_FOR_ONE]),
    ],
)
def test_a_split_is_applied_once_whoever_reports_it(rows, feed):
    book = fold([fill(0, 10, 400), *rows, fill(9, -30, 110)], END, feed)
    assert (held(book), book.realized) == ({"QZA": 10}, {"USD": 300})
    assert (book.steps[0].shares, book.steps[0].price) == (40, 100)


def test_a_fraction_paid_out_after_a_reverse_split_takes_its_cost_along():
    book = fold([fill(0, 105, 2), on(5, Split, symbol="QZA", change=D(-95))], END)
    assert (held(book), book.holdings["QZA"].cost, book.realized) == ({"QZA": 10}, 200, {})


def test_thirds_leave_no_dust():
    third = on(5, Split, symbol="QZA", ratio=D("0.333333"))
    book = fold([fill(0, 40, 1), fill(1, 60, 1), fill(9, "-33.3333", 3)], END, [third])
    assert (held(book), book.unseen, bool(book.cycles[0].closed)) == ({}, (), True)


def test_a_split_that_fits_no_ratio_never_invents_a_gain():
    events = [fill(0, 7, 400), on(5, Split, symbol="QZA", change=D(321)), fill(9, -100, 100)]
    book = fold(events, END)
    assert (book.realized, [note.key for note in book.notes]) == ({}, ["book.unclear_split"])


def test_a_rename_is_one_position_under_its_latest_name():
    rename = on(3, Conversion, symbol="QZA", into="QZB", given=D(10), received=D(10))
    book = fold([fill(0, 10, 20), rename, fill(5, -4, 25, symbol="QZB")], END)
    assert (held(book), book.realized, len(book.cycles)) == ({"QZB": 6}, {"USD": 20}, 1)


def test_a_merger_carries_the_cost_over():
    merger = on(3, Conversion, symbol="QZA", into="QZB", given=D(10), received=D(5))
    book = fold([fill(0, 10, 20), merger, fill(5, -5, 50, symbol="QZB")], END)
    assert (held(book), book.realized) == ({}, {"USD": 50})


def test_a_move_between_own_accounts_keeps_the_cost_and_the_cycle():
    legs = [transfer(2, -10, account="a"), transfer(6, 10, account="b")]
    book = fold([fill(0, 10, 20, account="a"), *legs, fill(9, -10, 25, account="b")], END)
    assert (book.realized, len(book.steps)) == ({"USD": 50}, 2)


def test_shares_that_arrive_without_a_cost_are_held_but_add_no_gain():
    book = fold([transfer(0, 10), fill(1, 10, 20), fill(2, -15, 30)], END)
    assert (held(book), book.realized, book.unseen) == ({"QZA": 5}, {"USD": 50}, ())


def test_a_symbol_in_two_currencies_is_never_mixed():
    book = fold([fill(0, 10, 20), fill(1, 5, 18, currency="EUR")], END)
    assert held(book) == {"QZA": 10, "QZA (EUR)": 5}


def test_a_dividend_on_something_never_bought_shows_an_earlier_holding():
    payout = {"kind": CashKind.DIVIDEND, "amount": D(3), "currency": "USD"}
    dividends = [on(1, CashFlow, symbol=symbol, **payout) for symbol in ("QZA", "QZB")]
    book = fold([fill(0, 1, 1), *dividends], END)
    assert (book.unseen, book.cash_flows) == (("QZB",), {CashKind.DIVIDEND: {"USD": 6}})


def test_reinvested_dividends_are_not_taken_for_the_cost_of_the_shares_that_paid_them():
    book = fold([fill(0, 2, 20, kind=TradeKind.REINVESTMENT), fill(1, -100, 18)], END)
    assert (book.realized, book.unknown_sales[0].quantity, book.unseen) == ({}, 100, ("QZA",))


def test_later_trades_build_on_a_snapshot_and_a_later_one_is_reconciled():
    def snapshot(day, shares, **fields):
        return on(
            day, Snapshot, holdings=(SnapshotHolding("QZA", D(shares), "USD", D(90)),), **fields
        )

    events = [snapshot(0, 200, cash=(Money(D(500), "USD"),)), fill(5, -50, 100, account="a")]
    book = fold(events, END)
    assert (held(book), book.realized, book.cash) == ({"QZA": 150}, {"USD": 500}, {"USD": 5500})
    book = fold([*events, snapshot(9, 120)], END)
    assert (held(book), book.realized) == ({"QZA": 120}, {"USD": 500})
    assert (book.steps[-1].origin, book.notes[0].key) == (Origin.TRANSFER, "book.snapshot_differs")


def test_nothing_after_the_as_of_date_is_used():
    book = fold([fill(0, 10, 400), fill(9, -5, 1)], date(2025, 1, 3), [FOUR_FOR_ONE])
    assert held(book) == {"QZA": 10}


orders = st.tuples(
    st.integers(0, 12), st.integers(-400, 400).filter(bool), st.integers(1, 500), st.integers(0, 5)
)


@given(st.lists(orders, min_size=1, max_size=40), st.sampled_from(["2", "0.1", "1.5", "1"]))
def test_cash_equals_realized_less_the_cost_still_held(rows, ratio):
    trades = [fill(d, D(n) / 10, p, fee, kind=TradeKind.SIGNED) for d, n, p, fee in rows]
    book = fold(trades, END, [on(6, Split, symbol="QZA", ratio=D(ratio))])
    cash = sum(-D(n) / 10 * p - fee for _, n, p, fee in rows)
    cost = sum(holding.cost for holding in book.holdings.values())
    assert float(book.realized.get("USD", 0) - cost) == pytest.approx(float(cash), abs=1e-6)
    assert sum(movement.cash for movement in book.movements) == cash
    disposed = sum(d.realized for cycle in book.cycles for d in cycle.disposals)
    assert float(disposed) == pytest.approx(float(book.realized.get("USD", 0)), abs=1e-6)
    shares = float(held(book).get("QZA", 0))
    assert sum(step.shares for step in book.steps) == pytest.approx(shares, abs=1e-6)
    assert sum(not cycle.closed for cycle in book.cycles) == bool(shares)


@pytest.mark.parametrize("step", [1, -1])
def test_shares_can_move_to_another_account_on_the_day_they_are_bought(step):
    legs = [transfer(0, 10, account="b"), transfer(0, -10, account="a")][::step]
    bought, sold = fill(0, 10, 50, account="a", time="09:30:00"), fill(9, -10, 60, account="b")
    book = fold([*legs, bought, sold], END)
    assert (book.realized, held(book)) == ({"USD": 100}, {})


@pytest.mark.parametrize(
    ("round_trip", "shares", "realized"),
    [([(5, 10), (-5, 11)], {"QZA": 100}, 5), ([(-5, 11), (5, 10)], {}, 805), ([], {}, 800)],
)
def test_older_shares_are_sold_before_a_rebuy_only_where_the_file_keeps_a_days_order(
    round_trip, shares, realized
):
    events = [fill(0, -20, 100), *(fill(1, *terms) for terms in round_trip)]
    book = fold([*events, fill(2, -100, 108), fill(2, 100, 100)], END)
    assert (held(book), book.realized) == (shares, {"USD": realized})


@pytest.mark.parametrize(
    ("moved", "back_on", "shares"), [(47, 5, 47), (47, 7, 47), (47, 3, 10), (4, 5, 10), (20, 5, 10)]
)
def test_shares_that_leave_and_come_back_show_how_many_were_held(moved, back_on, shares):
    """Not if they came first, which may be an error undone, or if a split would explain them."""
    book = fold([fill(0, 10, 100), transfer(5, -moved), transfer(back_on, moved)], END)
    assert (held(book), book.holdings["QZA"].cost) == ({"QZA": shares}, 1000)


@pytest.mark.parametrize(
    ("before", "shares"),
    [
        ([fill(0, 100, 10), fill(4, -100, 11)], {}),
        ([fill(0, -100, 10, kind=TradeKind.SHORT)], {"QZA": -100}),
    ],
)
def test_a_journal_after_a_sale_or_of_a_short_shows_no_older_shares(before, shares):
    assert held(fold([*before, transfer(5, -100), transfer(5, 100)], END)) == shares


def test_shares_on_their_way_to_an_account_are_no_gap_in_its_exports():
    events = [
        fill(0, 100, 10, account="a"),
        fill(0, 13, 10, account="b"),
        transfer(10, -100, account="a"),
        transfer(12, 13, account="b", opening=True),
        transfer(12, 100, account="b"),
    ]
    book = fold(events, END)
    assert (held(book), book.recounts, book.unseen) == ({"QZA": 113}, (), ())


def test_a_holdings_file_settles_a_count_that_two_exports_disagree_on():
    events = [fill(0, 100, 10), transfer(60, 30, opening=True)]
    stated = on(70, Snapshot, holdings=(SnapshotHolding("QZA", D(30), "USD"),))
    assert fold(events, END).unseen == ("QZA",)
    assert fold([*events, stated], END).unseen == ()


def listing(day, cash=(), cost=None, **counts):
    holdings = tuple(SnapshotHolding(s, D(n), "USD", cost) for s, n in counts.items())
    return on(day, Snapshot, holdings=holdings, cash=cash)


@pytest.mark.parametrize(
    ("counts", "cash"),
    [({"QZA": 10, "QZB": 5}, 1000), ({"QZB": 5}, 2100), ({"QZB": 8}, 1950)],
    ids=["morning", "noon", "evening"],
)
def test_later_fills_follow_a_holdings_file_that_does_not_show_them(counts, cash):
    before = [fill(0, 10, 100), fill(0, 5, 40, symbol="QZB")]
    that_day = [fill(9, -10, 110), fill(9, 3, 50, symbol="QZB")]
    book = fold([*before, listing(9, (Money(D(cash), "USD"),), **counts), *that_day], END)
    assert (held(book), book.realized, book.cash) == ({"QZB": 8}, {"USD": 100}, {"USD": 1950})
    assert not book.vanished


@pytest.mark.parametrize("kind", [TradeKind.SHORT, TradeKind.SIGNED])
def test_a_day_trade_stays_whole_beside_a_holdings_file(kind):
    book = fold([listing(9, QZB=1), fill(9, -10, 110, kind=kind), fill(9, 10, 100, kind=kind)], END)
    assert (held(book), book.realized) == ({"QZB": 1}, {"USD": 100})


def test_a_holdings_file_that_came_with_its_days_fills_has_the_last_word():
    assert held(fold([fill(0, 10, 100), fill(9, -10, 110), listing(9, QZA=10)], END)) == {"QZA": 10}


@pytest.mark.parametrize(("count", "cost"), [(30, "33.33"), (30, "33.34"), (2, "500")])
def test_a_new_count_at_the_same_total_cost_is_a_split(count, cost):
    events = [fill(0, 10, 100), listing(9, cost=D(cost), QZA=count)]
    book = fold([*events, fill(12, -count, D(1200) / count)], END)
    assert (book.realized, book.vanished) == ({"USD": pytest.approx(200)}, ())
    assert book.steps[0].shares == pytest.approx(count)


def test_a_doubled_count_at_double_the_cost_is_no_split():
    assert not fold([fill(0, 10, 100), listing(9, cost=D(100), QZA=20)], END).splits


def test_a_split_of_older_fractions_brings_no_free_shares():
    split = on(5, Split, symbol="QZA", ratio=D(4), change=D("1.5"))  # so 0.5 were held
    book = fold([fill(0, "0.2", 600), split], END)
    assert (held(book), book.holdings["QZA"].cost, book.unseen) == (
        {"QZA": D("0.8")},
        120,
        ("QZA",),
    )


def exchange(day, given, received, symbol="QZA", into="QZA", **fields):
    counts = {"given": D(given), "received": D(received)}
    return on(day, Conversion, symbol=symbol, into=into, **counts, **fields)


def test_a_fraction_that_a_reverse_split_pays_out_takes_its_cost_along():
    book = fold([fill(0, 105, 2), exchange(1, 105, 10)], END)
    assert (held(book), book.holdings["QZA"].cost) == ({"QZA": 10}, 200)


def test_the_largest_account_shows_the_ratio_of_a_reverse_split():
    buys = [fill(0, 25, 5, account="small"), fill(0, 10_000, 5, account="large")]
    splits = [exchange(1, 25, 3, account="small"), exchange(1, 10_000, 1000, account="large")]
    book = fold([*buys, *splits, fill(2, -1000, 50, account="large")], END)
    assert (held(book), book.realized) == ({"QZA": 3}, {"USD": 0})


def test_the_legs_of_a_short_that_is_split_have_each_others_signs():
    short = fill(0, -1000, 5, kind=TradeKind.SHORT)
    book = fold([short, exchange(1, 100, 1000), fill(2, 100, 40, kind=TradeKind.SHORT)], END)
    assert (held(book), book.realized) == ({}, {"USD": 1000})


def test_a_split_reaches_the_holding_in_a_second_currency():
    buys = [fill(0, 10, 40), fill(1, 5, 36, currency="EUR")]
    assert held(fold([*buys, exchange(2, 10, 40)], END)) == {"QZA": 40, "QZA (EUR)": 20}


def test_a_cost_in_yen_does_not_carry_over_to_shares_that_trade_in_dollars():
    merged = [fill(0, 100, 7500, currency="JPY"), exchange(1, 100, 50, into="QZB")]
    book = fold([*merged, fill(2, -50, 100, symbol="QZB")], END)
    assert (book.realized, book.currencies["QZB"], len(book.unknown_sales)) == ({}, "USD", 1)


def test_tendering_a_part_does_not_rename_the_rest():
    sales = [fill(2, -40, 60, symbol="QZT"), fill(3, -60, 60)]
    book = fold([fill(0, 100, 50), exchange(1, 40, 40, into="QZT"), *sales], END)
    assert (held(book), book.realized) == ({}, {"USD": 1000})


def test_an_even_split_in_a_rare_ratio_leaves_no_fraction():
    assert fold([fill(0, 130, 10), exchange(1, 130, 10)], END).holdings["QZA"].cost == 1300


def test_a_split_says_nothing_of_a_second_currency_that_is_bought_later():
    book = fold([fill(0, 10, 40), exchange(1, 10, 40), fill(2, 5, 9, currency="EUR")], END)
    assert (held(book), book.unseen) == ({"QZA": 40, "QZA (EUR)": 5}, ())
