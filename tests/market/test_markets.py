"""Currencies, benchmarks, and series that do not cover the whole history."""

from datetime import date
from decimal import Decimal

import pytest
from pytest import approx

from fomo_kernel.analytics.daily import stretch_since
from fomo_kernel.analytics.pnl import measure_pnl
from fomo_kernel.analytics.returns import measure_returns
from fomo_kernel.model.events import Transfer
from fomo_kernel.model.money import Money
from fomo_kernel.model.rule import Rule
from fomo_kernel.model.source import NO_SOURCE
from fomo_kernel.rules.replay import replay
from support.prices import END, fill, flat, priced, said, walk

DAY = "2024-02-01"
MIXED = [fill("QZ", 30, 100, DAY), fill("9999.TW", 300, 100, DAY, "TWD")]
CLOSES = {"QZ": flat(100), "9999.TW": flat(100), "TWD=X": flat(30)}


def test_totals_use_each_days_rate(tmp_path):
    events = [*MIXED, fill("9999.TW", -100, 110, "2024-06-03", "TWD")]
    closes = CLOSES | {"9999.TW": flat(100) | flat(110, "2024-06-03")}
    closes["TWD=X"] = flat(30) | {"2024-06-03": 25, END: 40}
    pnl = measure_pnl(priced(tmp_path, events, closes, currency="USD"))
    assert (pnl.whole.total_realized, pnl.whole.total_unrealized) == approx((1000 / 25, 2000 / 40))


def test_a_stretch_revalues_an_earlier_paper_gain_as_the_total_does(tmp_path):
    closes = CLOSES | {
        "9999.TW": flat(100) | flat(120, "2024-06-03"),
        "TWD=X": flat(30) | {END: 40},
    }
    portfolio = priced(tmp_path, MIXED, closes, currency="USD")
    assert stretch_since(portfolio, date(2024, 12, 2)).gain == approx(6000 / 40 - 6000 / 30)


def test_without_a_rate_currencies_stay_apart(tmp_path):
    events = [*MIXED, fill("9999.TW", -100, 101, "2024-06-03", "TWD")]
    portfolio = priced(tmp_path, events, {"QZ": flat(100), "9999.TW": flat(100)})
    assert portfolio.market.currency == "TWD"
    assert [position.weight for position in portfolio.positions] == [None, None]
    assert measure_pnl(portfolio).whole.total_unrealized is None
    assert said(portfolio.market.notes) == ["no_rate"]


@pytest.mark.parametrize("euro", [{"EUR=X": flat(0.8)}, {"EURUSD=X": flat(1.25)}])
def test_a_cross_rate_goes_through_the_dollar(tmp_path, euro):
    portfolio = priced(tmp_path, MIXED[1:], CLOSES | euro, currency="EUR")
    assert portfolio.value == approx(800)


def test_a_listing_in_another_currency_is_converted(tmp_path):
    closes = {"QZ": flat(100) | {END: 110}, "EUR=X": flat(0.8)}
    (position,) = priced(tmp_path, [fill("QZ", 10, 80, DAY, "EUR")], closes).positions
    assert position.unrealized == approx(80)


@pytest.mark.parametrize("unit", [1, 100])
def test_london_prices_may_be_pounds_or_pence(tmp_path, unit):
    closes = {"QZ.L": flat(2.5 * unit) | {END: 2.6 * unit}}
    (position,) = priced(tmp_path, [fill("QZ.L", 1000, 2.5, DAY, "GBP")], closes).positions
    assert position.unrealized == approx(100)


def test_benchmarks_blend_by_weight_across_different_holidays(tmp_path):
    taiwan = {day: close for day, close in flat(50).items() if day[:7] != "2024-04"}
    closes = CLOSES | {"SPY": flat(400) | {END: 440}, "0050.TW": taiwan | {END: 45}}
    returns, _ = measure_returns(priced(tmp_path, MIXED, closes, currency="USD"))
    assert returns.benchmarks == ("SPY", "0050.TW")
    assert returns.benchmark == approx(0.75 * 0.1 - 0.25 * 0.1)
    assert returns.index_gap == approx(-200)


def test_a_chosen_benchmark_replaces_them_all(tmp_path):
    closes = CLOSES | {"SPY": flat(400), "VT": flat(100) | {END: 120}}
    portfolio = priced(tmp_path, MIXED, closes, benchmark="VT")
    assert measure_returns(portfolio)[0].benchmark == approx(0.2)
    assert portfolio.market.closes_differ
    notes = priced(tmp_path, MIXED, closes, benchmark="NONE").market.notes
    assert said(notes) == ["benchmark_missing", "benchmark_stand_in"]


def test_a_price_index_is_compared_without_dividends(tmp_path):
    totals = {"9999.TW": flat(90) | flat(100, "2024-07-01"), "^TWII": flat(20_000)}
    portfolio = priced(tmp_path, MIXED[1:], CLOSES | {"^TWII": flat(20_000)}, totals=totals)
    returns, notes = measure_returns(portfolio)
    assert (returns.twr, returns.index_gap) == approx((0, 0))
    assert "no_dividends" in said(notes)


def test_a_benchmarks_dividends_do_not_count_against_a_holding_priced_without_any(tmp_path):
    closes, totals = {"QZ": flat(100), "SPY": flat(400)}, {"SPY": flat(392) | {END: 400}}
    returns, notes = measure_returns(priced(tmp_path, MIXED[:1], closes, totals=totals))
    assert (returns.benchmark, returns.index_gap) == approx((0, 0))
    assert "no_dividends" in said(notes)


def test_the_benchmark_serves_even_if_the_users_fills_in_it_do_not_fit(tmp_path):
    events = [MIXED[0], fill("SPY", 1, 333, DAY)]
    portfolio = priced(tmp_path, events, CLOSES | {"SPY": flat(400) | {END: 440}})
    assert not portfolio.is_priced("SPY")
    assert measure_returns(portfolio)[0].benchmark == approx(0.1)


def test_a_series_that_stops_is_dated_and_not_set_against_later_markets(tmp_path):
    closes = {"QZ": flat(100, last="2024-06-28"), "OK": flat(50), "SPY": flat(400) | {END: 440}}
    portfolio = priced(tmp_path, [MIXED[0], fill("OK", 20, 50, DAY)], closes)
    assert said(portfolio.market.notes) == ["stopped"]
    assert measure_returns(portfolio)[0].benchmark == approx(0.1)


def test_a_fill_after_the_last_bar_is_the_latest_price(tmp_path):
    events = [MIXED[0], fill("QZ", 10, 130, "2024-11-01")]
    portfolio = priced(tmp_path, events, {"QZ": flat(100, last="2024-06-28")})
    assert portfolio.positions[0].unrealized == approx(900)
    assert said(portfolio.market.notes) == ["prices_end", "continued"]


def test_a_holding_that_was_opened_after_the_last_bar_has_no_market_price(tmp_path):
    events = [fill("QZ", 30, 100, "2024-10-01"), fill("QZ", 10, 103, "2024-11-01")]
    (held,) = priced(tmp_path, events, {"QZ": flat(100, last="2024-06-28")}).positions
    assert (held.value, held.priced, held.unrealized) == (approx(40 * 103), False, None)


def test_returns_begin_where_prices_begin(tmp_path):
    closes = {"QZ": flat(150, "2024-07-01") | {END: 165}, "SPY": walk("SPY")}
    portfolio = priced(tmp_path, MIXED[:1], closes)
    returns, _ = measure_returns(portfolio)
    assert portfolio.positions[0].unrealized == approx(30 * 65)
    assert (str(returns.first_day), returns.twr) == ("2024-07-01", approx(0.1))


def test_a_symbol_outside_the_book_can_be_priced(tmp_path):
    market = priced(tmp_path, MIXED[:1], CLOSES, extra_symbols=("9999.TW",)).market
    assert market.series["9999.TW"].currency == "TWD"
    assert market.rates["TWD"].close[-1] == approx(1 / 30)


def test_a_stated_rate_far_from_both_its_neighbours_is_not_used(tmp_path):
    def in_euros(shares, price, day, rate):
        return fill("QZ", shares, price, day, rate=Money(Decimal(rate), "EUR"))

    events = [
        in_euros(10, 100, "2024-05-02", "0.9"),
        in_euros(-5, 120, "2024-06-03", "4.2"),
        in_euros(-5, 120, "2024-07-01", "0.8"),
    ]
    assert measure_pnl(priced(tmp_path, events)).whole.total_realized == approx(90 + 80)


def test_a_statements_own_rates_serve_offline_and_choose_the_currency(tmp_path):
    def in_euros(shares, price, day, rate):
        return fill("QZ", shares, price, day, rate=Money(Decimal(rate), "EUR"))

    events = [in_euros(10, 100, DAY, "0.9"), in_euros(-5, 120, "2024-06-03", "0.8")]
    portfolio = priced(tmp_path, events)
    assert portfolio.market.currency == "EUR"
    assert (measure_pnl(portfolio).whole.total_realized, portfolio.value) == approx((80, 480))
    assert "stated_rate" in said(portfolio.market.notes)
    with_feed = priced(
        tmp_path, events, {"QZ": flat(100) | flat(120, "2024-06-03"), "EUR=X": flat(1)}
    )
    assert (with_feed.value, with_feed.market.notes) == (approx(600), ())


@pytest.mark.parametrize(
    ("symbol", "currency", "name", "index"),
    [
        ("VWCE.DE", "EUR", "", "VT"),
        ("VWRP.L", "GBP", "", "VT"),
        ("QZ.MI", "EUR", "Amundi MSCI World UCITS ETF Acc", "VT"),
        ("VUSA.L", "GBP", "", "SPY"),
        ("QZ.DE", "EUR", "Xtrackers MSCI World Health Care UCITS ETF", "EXSA.DE"),
    ],
)
def test_an_index_fund_is_set_against_what_it_holds(tmp_path, symbol, currency, name, index):
    names = (symbol, "VT", "SPY", "EXSA.DE", "ISF.L")
    closes = dict.fromkeys(names, flat(100)) | dict.fromkeys(("EUR=X", "GBP=X"), flat(0.8))
    market = priced(tmp_path, [fill(symbol, 1, 100, DAY, currency, name=name)], closes).market
    assert market.benchmarks == {symbol: index}


def test_without_world_prices_a_world_fund_is_not_set_against_europe(tmp_path):
    closes = {"VWCE.DE": flat(100) | {END: 120}, "EXSA.DE": flat(100)}
    portfolio = priced(tmp_path, [fill("VWCE.DE", 1, 100, DAY, "EUR")], closes)
    assert measure_returns(portfolio)[0].index_gap == approx(0)


def test_a_market_with_no_index_says_so(tmp_path):
    closes = {"QZ.IS": flat(100), "SPY": flat(400), "TRY=X": flat(30)}
    market = priced(tmp_path, [fill("QZ.IS", 1, 100, DAY, "TRY")], closes).market
    assert (market.benchmarks, said(market.notes)) == ({"QZ.IS": "SPY"}, ["no_own_benchmark"])


def test_against_a_price_index_a_rules_cost_counts_no_dividends_either(tmp_path):
    """The price falls from 100 to 90 and stays there. A dividend of a tenth comes later."""
    closes = {"9999.TW": flat(100) | flat(90, "2024-03-01"), "^TWII": flat(20_000)}
    totals = {"9999.TW": flat(100) | flat(90, "2024-03-01") | flat(95, "2024-07-01")}
    events = [MIXED[1], fill("9999.TW", 100, 90, "2024-04-01", "TWD")]
    portfolio = priced(tmp_path, events, closes, totals=totals)
    assert replay(Rule("no_averaging_down"), portfolio).cost == approx(0, abs=1e-6)


def test_after_its_last_price_something_sold_keeps_pace_with_its_index(tmp_path):
    events = [MIXED[0], fill("QZ", -30, 100, "2024-03-01")]
    closes = {"QZ": flat(100, last="2024-03-15"), "SPY": flat(400) | flat(480, "2024-04-01")}
    portfolio = priced(tmp_path, events, closes)
    assert replay(Rule("min_hold", 180), portfolio).cost == approx(0, abs=1e-6)


def test_money_with_no_rate_still_counts_towards_the_whole(tmp_path):
    events = [MIXED[0], fill("9999.TW", 2700, 100, DAY, "TWD")]
    portfolio = priced(tmp_path, events, {"QZ": flat(100), "SPY": flat(400)})
    assert [position.symbol for position in portfolio.positions] == ["9999.TW", "QZ"]
    assert portfolio.positions[0].value is None
    assert measure_returns(portfolio)[0].covered == approx(3000 / (3000 + 270_000 / 30))


def test_day_trades_do_not_outweigh_shares_that_lie_still(tmp_path):
    days = [f"2024-03-{day:02}" for day in (4, 5, 6, 7, 8, 11, 12, 13, 14, 15)]
    events = [fill("QZ", shares, 100, day) for day in days for shares in (10, -10)]
    held = Transfer(
        day=date(2024, 2, 1), source=NO_SOURCE, symbol="OK", quantity=Decimal(20), currency="USD"
    )
    closes = {"QZ": flat(100) | {END: 101}, "OK": flat(50), "SPY": flat(400)}
    portfolio = priced(tmp_path, [held, *events, fill("QZ", 10, 100, "2024-04-01")], closes)
    assert measure_returns(portfolio)[0].covered == approx(0.5, abs=0.01)
