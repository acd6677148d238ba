"""One holding, bought at 400 before a four-for-one split and worth 110 a share at the end."""

from datetime import date
from decimal import Decimal

import pytest
from msgspec.structs import replace
from pytest import approx

from fomo_kernel.analytics.returns import measure_returns
from fomo_kernel.model.events import Conversion, Split, TradeKind, Transfer
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.workflow.book_notes import book_notes
from support.prices import END, fill, flat, priced, said

EX_DATE = "2024-06-10"
BUY = fill("QZ", 10, 400, "2024-02-01")
ADJUSTED = {"QZ": flat(100) | {END: 110}}
AS_TRADED = {"QZ": ADJUSTED["QZ"] | flat(400, last="2024-06-07")}
LISTED = {"QZ": {EX_DATE: 4}}


def stated(**figures):
    figures = {name: Decimal(value) for name, value in figures.items()}
    return Split(day=date.fromisoformat(EX_DATE), source=NO_SOURCE, symbol="QZ", **figures)


def held(portfolio):
    (position,) = portfolio.positions
    return float(position.shares), position.unrealized


@pytest.mark.parametrize("closes", [ADJUSTED, AS_TRADED], ids=["adjusted", "adjustment lost"])
@pytest.mark.parametrize(
    ("rows", "splits"),
    [
        ([], LISTED),
        ([stated(ratio=4)], LISTED),
        ([stated(change=30)], LISTED),
        ([stated(ratio=4)], None),
        ([stated(change=30)], {}),
    ],
)
def test_a_split_counts_once_whoever_lists_it(tmp_path, closes, rows, splits):
    portfolio = priced(tmp_path, [BUY, *rows], closes, splits)
    assert held(portfolio) == approx((40, 400))
    assert measure_returns(portfolio)[0].max_drawdown == approx(0)
    assert portfolio.market.notes == ()


@pytest.mark.parametrize("splits", [LISTED, None])
def test_a_split_after_the_as_of_date_is_undone(tmp_path, splits):
    closes = {"QZ": flat(100) | {"2024-05-01": 105}}
    assert held(priced(tmp_path, [BUY], closes, splits, as_of="2024-05-01")) == approx((10, 200))


def test_a_statement_that_the_broker_restated_is_not_split_again(tmp_path):
    portfolio = priced(tmp_path, [fill("QZ", 40, 100, "2024-02-01")], ADJUSTED, LISTED)
    assert held(portfolio) == approx((40, 400))


def test_a_reverse_split_with_a_rounded_ratio(tmp_path):
    buy = fill("QZ", 3000, 100 / 30, "2024-02-01")
    assert held(priced(tmp_path, [buy], ADJUSTED, {"QZ": {EX_DATE: 0.0333}})) == approx((100, 1000))


def test_a_split_that_nobody_lists_shows_in_the_fills(tmp_path):
    portfolio = priced(tmp_path, [BUY, fill("QZ", -25, 100, "2024-08-01")], ADJUSTED)
    assert held(portfolio) == approx((15, 150))
    assert portfolio.book.realized["USD"] == 0
    assert said(portfolio.market.notes) == ["inferred_split"]


def test_with_no_later_fill_the_value_is_still_right(tmp_path):
    portfolio = priced(tmp_path, [BUY], ADJUSTED)
    assert held(portfolio) == approx((10, 400))
    assert said(portfolio.market.notes) == ["rescaled"]


def test_unadjusted_prices_with_no_split_listed_are_not_charted_as_a_crash(tmp_path):
    portfolio = priced(tmp_path, [BUY], AS_TRADED)
    assert held(portfolio) == (10, None)
    assert "cliff" in said(portfolio.market.notes)


@pytest.mark.parametrize("ratio", [1.324, 1.048, 1.253])
def test_a_spin_off_gives_no_shares_and_costs_no_return(tmp_path, ratio):
    buy = fill("QZ", 10, 100 * ratio, "2024-02-01")
    portfolio = priced(
        tmp_path, [buy], {"QZ": flat(100)}, {"QZ": {EX_DATE: ratio}}, {"QZ": flat(90)}
    )
    assert held(portfolio)[0] == 10
    assert measure_returns(portfolio)[0].twr == approx(0, abs=1e-9)
    assert said(portfolio.market.notes) == ["spin_off"]


def test_a_taiwanese_stock_dividend_is_shares(tmp_path):
    buy = fill("2884.TW", 1000, 26.2, "2024-02-01", "TWD")
    portfolio = priced(tmp_path, [buy], {"2884.TW": flat(25)}, {"2884.TW": {EX_DATE: 1.048}})
    assert held(portfolio) == approx((1048, 0))


@pytest.mark.parametrize("price", [37, 1000, 10_000])
def test_another_listing_is_dropped_along_with_its_splits(tmp_path, price):
    portfolio = priced(tmp_path, [fill("QZ", 10, price, "2024-02-01")], ADJUSTED, LISTED)
    assert held(portfolio) == (10, None)
    assert said(portfolio.market.notes) == ["no_prices", "misfit"]


def test_odd_fills_do_not_cost_the_series(tmp_path):
    events = [
        fill("QZ", 1, 108, "2024-02-01"),
        fill("QZ", 100, 160, "2024-03-15", kind=TradeKind.DELIVERY),
        fill("QZ", 1, 119, "2024-04-01"),
    ]
    portfolio = priced(tmp_path, events, ADJUSTED)
    assert portfolio.is_priced("QZ") and portfolio.market.notes == ()


def test_a_slip_of_the_pen_is_pointed_out_and_kept_out_of_returns(tmp_path):
    days = "2024-02-01", "2024-03-01", "2024-04-01"
    events = [fill("QZ", 1, price, day) for price, day in zip((100, 1000, 100), days, strict=True)]
    events.append(fill("OK", 100, 50, days[0]))
    portfolio = priced(tmp_path, events, ADJUSTED | {"OK": flat(50)})
    assert said(portfolio.market.notes) == ["stray"]
    assert measure_returns(portfolio)[0].twr == approx(0)


@pytest.mark.parametrize(
    ("bought", "sold", "day"),
    [
        ((10, 830), (-100, 109), "2024-08-01"),
        ((10, 830), (-60, 109), "2024-08-01"),
        ((10, 1200), (-10, 121), "2024-02-15"),
        ((10, 1200), (-5, 121), "2024-10-01"),
        ((10, 200), (-20, 110), "2024-12-02"),
        ((1000, 0.8), (-50, 12), "2024-08-01"),
        ((600, 0.5), (-0.25, 25), "2024-04-01"),
    ],
)
def test_offline_a_split_pattern_is_neither_loss_nor_gain(tmp_path, bought, sold, day):
    portfolio = priced(tmp_path, [fill("QZ", *bought, "2024-02-01"), fill("QZ", *sold, day)])
    assert not portfolio.book.realized.get("USD")
    assert "likely_split" in said(portfolio.market.notes)


@pytest.mark.parametrize(
    ("bought", "sold", "day"),
    [
        ((100, 100), (-100, 50), "2024-02-15"),
        ((100, 100), (-50, 33), "2024-06-03"),
        ((100, 100), (-100, 10), "2024-12-02"),
        ((0.25, 800), (-0.25, 200), "2024-02-15"),
        ((3, 900), (-3, 9), "2024-02-15"),
        ((100, 4), (-100, 0.4), "2024-02-15"),
        ((100, 100), (-130, 60), "2024-06-03"),
        ((100, 20), (-10, 200), "2024-12-02"),
        ((100, 2), (-50, 20), "2024-12-02"),
    ],
)
def test_offline_an_ordinary_result_stands(tmp_path, bought, sold, day):
    portfolio = priced(tmp_path, [fill("QZ", *bought, "2024-02-01"), fill("QZ", *sold, day)])
    assert portfolio.book.realized["USD"] == Decimal(min(bought[0], -sold[0])) * Decimal(
        f"{sold[1] - bought[1]:.2f}"
    )
    assert "likely_split" not in said(portfolio.market.notes)


def test_offline_shares_that_were_joined_by_an_unknown_ratio_have_no_value(tmp_path):
    fills = [fill("QZ", 600, 0.5, "2024-02-01"), fill("QZ", 2, 24, "2024-04-01")]
    portfolio = priced(tmp_path, [*fills, fill("OK", 10, 50, "2024-02-01")])
    assert {p.symbol: p.value for p in portfolio.positions} == {"OK": 500, "QZ": None}
    assert not list(book_notes(portfolio))  # nothing arrived, and nothing is older than the record


def test_offline_a_smaller_leap_of_a_cheap_stock_stands_with_a_note(tmp_path):
    portfolio = priced(tmp_path, [fill("QZ", 100, 2, "2024-02-01"), fill("QZ", -13, 10, EX_DATE)])
    assert portfolio.book.realized["USD"] == 13 * 8
    assert "possible_reverse_split" in said(portfolio.market.notes)


@pytest.mark.parametrize(("sold", "realized"), [(45, 5 * -5), (44, 10 * (135 - 460) + 5 * -5)])
def test_offline_a_later_sale_shows_the_split_before_an_add(tmp_path, sold, realized):
    buys = [fill("QZ", 10, 460, "2024-02-01"), fill("QZ", 5, 140, "2024-08-01")]
    portfolio = priced(tmp_path, [*buys, fill("QZ", -sold, 135, "2024-09-02")])
    assert portfolio.book.realized["USD"] == realized


def test_offline_a_strike_far_from_the_market_is_no_split(tmp_path):
    assigned = fill("QZ", 100, 200, "2024-02-02", kind=TradeKind.DELIVERY)
    portfolio = priced(tmp_path, [assigned, fill("QZ", -100, 25, "2024-02-08")])
    assert portfolio.book.realized["USD"] == -17_500


def test_a_statements_split_stands_when_the_prices_contradict_it(tmp_path):
    events = [fill("QZ", 10, 100, "2024-02-01"), stated(ratio=4)]
    portfolio = priced(tmp_path, events, ADJUSTED, {})
    assert held(portfolio) == (40, None)
    assert said(portfolio.market.notes) == ["no_prices", "misfit"]


def test_prices_settle_a_split_whose_ratio_the_statement_hides(tmp_path):
    """The 51 new shares include those for 7 that were bought before the export begins."""
    portfolio = priced(tmp_path, [BUY, stated(change=51)], ADJUSTED)
    assert held(portfolio)[1] == approx(400)


REMEMBERED = {"known_splits": (stated(ratio=4),)}


@pytest.mark.parametrize(
    ("closes", "splits", "unrealized"),
    [
        ({"QZ": flat(100, "2024-07-01") | {END: 110}}, {}, 400),
        ({"QZ": flat(400, last="2024-05-31") | {"2024-05-31": 440}}, {}, 400),
        ({"QZ": flat(100, last="2024-05-31") | {"2024-05-31": 110}}, {}, 400),
        (ADJUSTED, None, 400),
        (ADJUSTED, LISTED, 400),
        ({"QZ": flat(37)}, {}, None),
        (None, None, None),
    ],
    ids=["later", "earlier", "earlier, adjusted", "unlisted", "listed", "misfit", "none"],
)
def test_a_remembered_split_survives_any_prices(tmp_path, closes, splits, unrealized):
    portfolio = priced(tmp_path, [BUY], closes, splits, **REMEMBERED)
    assert held(portfolio) == approx((40, unrealized))
    assert [split.ratio for split in portfolio.market.splits] == [4]


def test_a_remembered_split_goes_once_the_fill_behind_it_is_corrected(tmp_path):
    portfolio = priced(tmp_path, [fill("QZ", 10, 100, "2024-02-01")], ADJUSTED, {}, **REMEMBERED)
    assert (held(portfolio), portfolio.market.splits) == (approx((10, 100)), ())


@pytest.mark.parametrize(
    ("action", "shares", "is_split"),
    [("DISTRIBUTION", 30, True), ("DISTRIBUTION", 7, False), ("TRANSFERRED FROM", 30, False)],
)
def test_offline_a_distribution_of_a_usual_ratio_is_a_split(product, action, shares, is_split):
    file = product.trades(
        f"08/01/2024,YOU SOLD QZ CORP (QZ),QZ,QZ CORP,-{10 + shares},110,{1100 + 110 * shares}",
        f"06/10/2024,{action} QZ CORP (QZ) (Cash),QZ,QZ CORP,{shares},,{100 * shares}",
        "02/01/2024,YOU BOUGHT QZ CORP (QZ) (Cash),QZ,QZ CORP,10,400,-4000",
        header="Run Date,Action,Symbol,Description,Quantity,Price,Amount",
    )
    result = product.json("recap", file, "--as-of", END, "--json")
    assert (result["realized"].get("USD") == 400) == is_split
    assert not result["positions"]


def test_free_shares_that_arrive_one_by_one_are_no_split(tmp_path):
    free = {"symbol": "QZ", "quantity": Decimal(1), "currency": "USD", "distributed": True}
    events = [Transfer(day=date(2024, 3, day), source=NO_SOURCE, **free) for day in (4, 5, 6)]
    portfolio = priced(tmp_path, events)
    assert (held(portfolio)[0], portfolio.market.splits) == (3, ())


@pytest.mark.parametrize(
    ("isins", "price", "rows", "realized"),
    [
        (("INE000Q01011", "INE000Q01029"), 210, [], 0),
        (("INE000Q01011", "INE000Q01011"), 210, [], -1900),
        (("INE000Q01011", "INE999Z01019"), 210, [], -1900),
        (("INE000Q01011", "INE000Q01029"), 100, [stated(ratio=2)], -1000),
        (("US0000Q01011", "US0000Q01029"), 210, [], -1900),
        (("US0000Q01011", "US0000Q01029"), 2000, [], 16000),
    ],
)
def test_offline_a_new_isin_bears_out_a_split(tmp_path, isins, price, rows, realized):
    bought, sold = BUY, fill("QZ", -10, price, "2024-12-02")
    events = [replace(bought, isin=isins[0]), *rows, replace(sold, isin=isins[1])]
    assert priced(tmp_path, events).book.realized.get("USD", 0) == realized


def test_offline_a_new_isin_bears_out_a_reverse_split_of_a_cheap_stock(tmp_path):
    bought, sold = fill("QZ", 100, 2, "2024-02-01"), fill("QZ", -13, 10, EX_DATE)
    events = [replace(bought, isin="US0000Q01011"), replace(sold, isin="US0000Q01029")]
    assert not priced(tmp_path, events).book.realized


BARE = {"distributed": True, "may_be_split": True}


def moved_in(day, shares, **details):
    details = {"symbol": "QZ", "currency": "USD"} | details
    return Transfer(
        day=date.fromisoformat(day), source=NO_SOURCE, quantity=Decimal(shares), **details
    )


@pytest.mark.parametrize("day", ["2024-06-07", EX_DATE])
@pytest.mark.parametrize("market", [(), (ADJUSTED, LISTED)], ids=["no prices", "listed"])
def test_a_distribution_on_shares_that_were_never_bought_is_the_split_once(tmp_path, market, day):
    events = [
        moved_in("2024-02-01", 10, unit_cost=Decimal(400)),
        moved_in(day, 30, **BARE),
    ]
    (position,) = priced(tmp_path, events, *market).positions
    assert (position.shares, position.cost) == (40, 4000)
    assert position.value == approx(4400 if market else 4000)


def test_a_distribution_alone_is_not_split_again(tmp_path):
    events = [moved_in("2024-06-07", 30, **BARE)]
    assert held(priced(tmp_path, events, ADJUSTED, LISTED))[0] == 30


def test_a_distribution_that_shows_older_shares_has_no_value_without_prices(tmp_path):
    portfolio = priced(tmp_path, [BUY, moved_in(EX_DATE, 171, **BARE)])
    assert [(each.shares, each.value) for each in portfolio.positions] == [(181, None)]
    assert "likely_split" in said(portfolio.market.notes)


def test_a_split_into_a_new_ticker_on_the_evening_before_counts_once(tmp_path):
    counts = {"given": Decimal(10), "received": Decimal(40)}
    change = Conversion(day=date(2024, 6, 7), source=NO_SOURCE, symbol="QY", into="QZ", **counts)
    events = [replace(BUY, symbol="QY"), change]
    assert held(priced(tmp_path, events, ADJUSTED, LISTED)) == approx((40, 400))


def test_a_spin_off_of_a_stock_that_is_held_leaves_its_cost(tmp_path):
    (position,) = priced(tmp_path, [BUY, moved_in(EX_DATE, 7, distributed=True)]).positions
    assert (position.shares, position.cost) == (17, 4000)


def test_a_second_distribution_after_a_split_is_more_shares(tmp_path):
    events = [BUY, moved_in(EX_DATE, 30, **BARE), moved_in("2024-06-17", 2, **BARE)]
    assert held(priced(tmp_path, events, ADJUSTED, LISTED))[0] == 42
