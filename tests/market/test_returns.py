from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from pytest import approx

from fomo_kernel.analytics.pnl import measure_pnl
from fomo_kernel.analytics.returns import measure_returns
from fomo_kernel.model.events import Snapshot, SnapshotHolding, TradeKind, Transfer
from fomo_kernel.model.performance import Payoff
from fomo_kernel.model.source import NO_SOURCE
from support.prices import END, fill, flat, priced, said, walk, weekdays

DAYS = weekdays()
CLOSES = {name: walk(name) for name in ("SPY", "XLK", "XLP", "AAPL", "KO", "QZ")}


def at_close(symbol, shares, day, **details):
    return fill(symbol, shares, CLOSES[symbol][day], day, **details)


def test_saving_into_the_index_matches_it_exactly(tmp_path):
    totals = {"SPY": {d: c * (1 + n // 60 / 200) for n, (d, c) in enumerate(CLOSES["SPY"].items())}}
    events = [at_close("SPY", 5, day) for day in DAYS[::20]] + [at_close("SPY", -30, DAYS[305])]
    returns, notes = measure_returns(priced(tmp_path, events, CLOSES, totals=totals))
    assert returns.twr == approx(returns.benchmark)
    assert returns.twr > CLOSES["SPY"][END] / CLOSES["SPY"][DAYS[0]] - 1 + 0.02
    assert (returns.index_gap, returns.beta, returns.picking) == approx((0, 1, 0), abs=1e-6)
    assert returns.alpha_interval[0] < 0 < returns.alpha_interval[1]
    assert returns.gain_curve == approx(returns.index_curve, abs=1e-6)
    assert notes == ()


@pytest.mark.parametrize("seed", range(8))
def test_a_random_book_against_plain_arithmetic(tmp_path, seed):
    random, held, events = np.random.default_rng(seed), {"AAPL": 0, "KO": 0, "QZ": 0}, []
    days, before, shadow, flows = [], 0.0, 0.0, {}
    for day in DAYS:
        paid = received = 0.0
        if random.random() < 0.1:
            symbol = str(random.choice(list(held)))
            shares = max(-held[symbol], int(random.integers(-40, 30))) or 10
            held[symbol] += shares
            events.append(at_close(symbol, shares, day, fee=Decimal(1)))
            cash = shares * CLOSES[symbol][day] + 1
            paid, received = (cash, 0.0) if shares > 0 else (0.0, -cash)
        value = sum(shares * CLOSES[symbol][day] for symbol, shares in held.items())
        days.append((before + paid, value + received))
        shadow += (paid - received) * CLOSES["SPY"][END] / CLOSES["SPY"][day]
        before, flows[day] = value, received - paid
    peaks = np.maximum.accumulate([start for start, _ in days])
    growth = np.prod(
        [b / a for (a, b), peak in zip(days, peaks, strict=True) if a and a >= peak / 100]
    )
    portfolio = priced(tmp_path, events, CLOSES)
    returns, pnl = measure_returns(portfolio)[0], measure_pnl(portfolio)
    assert (returns.twr, returns.index_gap) == approx((growth - 1, value - shadow))
    assert returns.sector + returns.picking == approx(returns.twr - returns.benchmark)
    assert returns.gain_curve[-1] == approx(pnl.whole.total_realized + pnl.whole.total_unrealized)
    assert returns.gain_curve[-1] - returns.index_curve[-1] == approx(returns.index_gap)
    assert sum(gap for _, gap in returns.gap_by_symbol) == approx(returns.index_gap)
    assert len(returns.gain_curve) == len(portfolio.chart_rows)
    years = {day: (date.fromisoformat(END) - date.fromisoformat(day)).days / 365 for day in DAYS}
    assert sum(-flows[day] * (1 + returns.xirr) ** years[day] for day in DAYS) == approx(value)


def test_a_leftover_does_not_decide_the_return(tmp_path):
    closes = {"QZ": flat(100) | flat(130, "2023-07-03") | flat(91, "2024-01-02"), "SPY": flat(400)}
    events = [fill("QZ", 100.05, 100, DAYS[0]), fill("QZ", -100, 130, "2023-07-03")]
    returns, _ = measure_returns(priced(tmp_path, events, closes))
    assert (returns.twr, str(returns.last_day)) == (approx(0.3), "2023-07-03")
    assert returns.index_gap == approx(100 * 30 - 0.05 * 9)


def test_a_small_start_counts_though_the_account_later_grew(tmp_path):
    closes = {"QZ": flat(100) | flat(70, "2023-07-03"), "KO": flat(100), "SPY": flat(400)}
    events = [fill("QZ", 10, 100, DAYS[0]), fill("KO", 5000, 100, "2024-10-01")]
    assert measure_returns(priced(tmp_path, events, closes))[0].twr == approx(-0.3)


def test_a_stock_that_moves_with_its_sector_has_no_picking(tmp_path):
    closes = CLOSES | {"XLK": CLOSES["AAPL"]}
    returns, _ = measure_returns(priced(tmp_path, [at_close("AAPL", 10, DAYS[0])], closes))
    assert returns.picking == approx(0, abs=1e-9)
    assert returns.sector_known == approx(1)


def test_the_yield_of_cash_is_no_skill(tmp_path):
    start = date.fromisoformat(DAYS[0])
    bills = {d: 100 * np.exp(0.05 * (date.fromisoformat(d) - start).days / 365) for d in DAYS}
    closes = CLOSES | {"BILLS": bills, "^IRX": flat(5)}
    returns, _ = measure_returns(priced(tmp_path, [fill("BILLS", 10, 100, DAYS[0])], closes))
    assert returns.alpha == approx(0, abs=1e-4)


@pytest.mark.parametrize(("price", "twr"), [(80, 0.2), (125, -0.25)])
def test_a_short_returns_what_it_made_on_what_was_sold(tmp_path, price, twr):
    closes = {"QZ": dict(zip(DAYS, np.linspace(100, price, len(DAYS)), strict=True))}
    short = TradeKind.SHORT
    events = [fill("QZ", -10, 100, DAYS[0], kind=short), fill("QZ", 10, price, END, kind=short)]
    returns, _ = measure_returns(priced(tmp_path, events, closes | {"SPY": flat(400)}))
    assert (returns.twr, returns.index_gap) == approx((twr, 1000 * twr))


def test_a_short_that_lost_more_than_its_stake_stays_finite(tmp_path):
    closes = CLOSES | {"QZ": dict(zip(DAYS, np.linspace(100, 400, len(DAYS)), strict=True))}
    events = [fill("QZ", -10, 100, DAYS[0], kind=TradeKind.SHORT)]
    returns, _ = measure_returns(priced(tmp_path, events, closes))
    assert -1 < returns.twr < -0.9
    assert returns.gain_curve[-1] == approx(-3000)


def test_a_transfer_flows_in_at_its_market_value(tmp_path):
    moved = {"symbol": "QZ", "quantity": Decimal(10), "currency": "USD", "unit_cost": Decimal(7)}
    transfer = Transfer(day=date(2024, 2, 1), source=NO_SOURCE, **moved)
    closes = {"QZ": flat(100) | {"2024-06-03": 80, END: 110}, "SPY": flat(400)}
    returns, _ = measure_returns(priced(tmp_path, [transfer], closes))
    assert (returns.twr, returns.index_gap, returns.max_drawdown) == approx((0.1, 100, -0.2))


def test_a_short_history_says_so(tmp_path):
    returns, notes = measure_returns(priced(tmp_path, [at_close("AAPL", 10, DAYS[-20])], CLOSES))
    assert (returns.beta, returns.alpha, returns.xirr) == (None, None, None)
    assert "too_short" in said(notes)


def test_what_cannot_be_measured_is_named_with_the_share_covered(tmp_path):
    day, closes = DAYS[0], {"AAPL": flat(100), "KO": flat(100), "SPY": walk("SPY")}
    events = [fill("AAPL", 6, 100, day), fill("GONE", 3, 100, day), fill("KO", -1, 100, day)]
    returns, notes = measure_returns(priced(tmp_path, events, closes))
    assert returns.covered == approx(0.6)
    assert notes[0].values["symbols"].values["names"] == ("GONE", "KO")

    returns, notes = measure_returns(
        priced(tmp_path, [*events, fill("GONE", 99, 100, day)], closes)
    )
    assert (returns, said(notes)) == (None, ["too_thin"])


def test_payoff_counts_whole_positions_and_needs_no_prices(tmp_path):
    orders = [
        ("A", 10, 100), ("A", -5, 130), ("A", -5, 90),
        ("A", 10, 100), ("A", -10, 97),
        ("B", 10, 50), ("B", -10, 45),
        ("C", 10, 50), ("C", -5, 60),
    ]  # fmt: skip
    events = [fill(*order, day) for order, day in zip(orders, DAYS, strict=False)]
    portfolio = priced(tmp_path, events)
    pnl = measure_pnl(portfolio)
    assert pnl.payoff == Payoff(closed=3, wins=1, losses=2, average_win=100, average_loss=-40)
    assert (pnl.whole.total_realized, pnl.whole.total_unrealized) == (70, None)
    assert pnl.realized_curve[-1][1] == 70
    assert measure_returns(portfolio) == (None, ())
    assert said(portfolio.market.notes) == ["no_prices", "offline"]


def test_shares_that_arrived_before_the_first_price_always_have_one(tmp_path):
    holding = SnapshotHolding("QZ", Decimal(-10), "USD", average_cost=Decimal(120))
    short = Snapshot(day=date(2024, 2, 1), source=NO_SOURCE, holdings=(holding,))
    portfolio = priced(tmp_path, [short], {"QZ": flat(100, "2024-07-01") | {END: 90}})
    first = portfolio.grid.row(portfolio.book.steps[0].day)
    assert not np.isnan(portfolio.grid.close["QZ"][first:]).any()
    assert measure_returns(portfolio)[0].twr == approx(0.1)


@pytest.mark.parametrize(("above", "notes"), [(1, []), (20, ["delivered"])])
def test_shares_delivered_far_from_the_market_are_not_compared_with_it(tmp_path, above, notes):
    put = fill("SPY", 100, CLOSES["SPY"][DAYS[50]] + above, DAYS[50], kind=TradeKind.DELIVERY)
    returns, told = measure_returns(priced(tmp_path, [put], CLOSES))
    assert (returns is None) is bool(notes) and said(told)[: len(notes)] == notes
