"""Sizing and diversification."""

from decimal import Decimal

import numpy as np
import pytest
from msgspec.structs import replace

from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.model.contracts import Right
from fomo_kernel.model.events import Snapshot, SnapshotHolding, TradeKind
from fomo_kernel.model.instrument import Instrument, InstrumentKind
from support.contract_fills import fill, option
from support.rule_books import DAYS, FUND, SOURCE, WIDE, day, series, trade
from support.stories import diagnosed, finding, flagged, focus, said, wandering

LARGE = [*WIDE, "01-06 BUY 600 AA 100"]


def stock(sector, theme=""):
    return Instrument(InstrumentKind.EQUITY, sector, theme)


def moving_with(common, count):
    paths = (wandering(f"W{n}", {"01-06": 100, "12-31": 100}) * common for n in range(count))
    return {f"W{n}": series(path) for n, path in enumerate(paths)}


def test_a_calm_book_has_no_leak_and_a_habit_to_keep():
    verdict = settle(diagnosed(WIDE), [])
    assert verdict.focus is None
    assert said(verdict.mirror) == "Across 9 decisions to buy or sell, no leak stands out."
    assert "9 picks is only 11%" in said(verdict.strength.fact)
    assert [replay.rule.id for replay in verdict.candidates] == ["max_position:20"]


def test_at_risk_is_the_fall_beyond_the_cap():
    diagnosis = diagnosed(LARGE)
    sizing = finding(diagnosis, "sizing")
    assert (sizing.level, sizing.symbols) == ("event", ("AA",))
    assert sizing.at_risk == pytest.approx(0.3 * (60_000 - 0.2 * 150_000))
    assert (diagnosis.exposure.label, diagnosis.exposure.loss) == ("AA", pytest.approx(18_000))


def test_cash_and_broad_funds_are_no_concentration():
    assert flagged(diagnosed(LARGE, cash=150_000)) == {}
    assert flagged(diagnosed(LARGE, kinds={"AA": FUND})) == {}


def test_a_position_that_shrank_by_losing_is_still_seen():
    sizing = finding(diagnosed(LARGE, {"AA": 30}), "sizing")
    assert sizing.level == "event"
    assert "AA was 40%" in said(sizing.fact)
    assert sizing.cost == pytest.approx(30_000 * 0.7, rel=0.02)


def test_a_risk_is_told_by_the_stock_that_it_rides_on():
    """AA lost more than BB puts at risk, but BB's gain has made up for it."""
    rows = [*LARGE, "02-03 SELL 600 AA 60", "03-03 BUY 400 BB 100", "06-02 SELL 300 BB 300"]
    verdict = settle(diagnosed(rows, {"BB": 400}), [])
    assert (verdict.claim, verdict.focus.symbols) == ("risk", ("BB", "AA"))
    assert said(verdict.focus.fact).startswith("BB is 31%")
    assert said(verdict.focus.fact).endswith("AA also went past 25%.")


def test_a_large_short_is_worded_as_one():
    sizing = finding(diagnosed([*WIDE, "01-06 SHORT 600 AA 100"]), "sizing")
    assert "30% rise" in said(sizing.fact)


def test_offline_weights_say_what_they_rest_on():
    sizing = finding(diagnosed(LARGE, unpriced="all"), "sizing")
    assert (sizing.level, sizing.cost) == ("event", None)
    assert "your file's last price" in said(sizing.fact)


@pytest.mark.parametrize(
    "rows",
    [
        ["01-06 BUY 600 AA 100", "12-15 SELL 200 OLD 50"],
        ["01-06 BUY 600 AA 100", "02-03 SELL 200 OLD 50", "03-03 SELL 200 OLDER 50"],
        ["01-06 REINVEST 9 AA 100", "04-07 REINVEST 10 AA 90"],
        ["01-06 BUY 600 AA 100", "01-06 BUY 10 BB 100 0 EUR"],
        ["01-06 BUY 2 AA 100"],
    ],
    ids=[
        "a recent sale of unseen shares",
        "sales of several unseen holdings",
        "reinvestments only",
        "no exchange rate",
        "pocket money",
    ],
)
def test_weights_that_cannot_be_trusted_accuse_nobody(rows):
    diagnosis = diagnosed(rows)
    assert flagged(diagnosis) == {}
    assert finding(diagnosis, "sizing").level == "untested"
    assert settle(diagnosis, []).candidates


@pytest.mark.parametrize(("shares", "level"), [(600, "event"), (350, "none")])
def test_a_small_sale_of_older_shares_only_raises_the_bar(shares, level):
    rows = [*WIDE, f"01-06 BUY {shares} AA 100", "02-03 SELL 150 OLD 50"]
    sizing = finding(diagnosed(rows), "sizing")
    assert sizing.level == level
    assert "that this file shows" in said(sizing.fact)


def test_a_snapshot_claims_nothing_about_behaviour():
    held = [
        SnapshotHolding(s, Decimal(n), "USD", Decimal(200)) for s, n in (("AA", 90), ("BB", 10))
    ]
    snapshot = Snapshot(day=day("06-02"), source=SOURCE, holdings=tuple(held))
    diagnosis = diagnosed([snapshot], prices={"AA": {"01-01": 100}, "BB": {"01-01": 100}})
    assert flagged(diagnosis) == {"sizing": "event"}
    behaviour = [f for f in diagnosis.findings if f.id not in ("sizing", "diversification")]
    assert {(f.level.value, f.cost) for f in behaviour} == {("untested", None)}


def test_an_empty_book():
    verdict = settle(diagnosed([]), [])
    assert len(verdict.findings) == 8
    assert "nothing to say" in said(verdict.mirror)


def test_a_theme_is_seen_across_sectors():
    kinds = {f"W{n}": stock(("energy", "utilities", "technology")[n % 3], "ai") for n in range(6)}
    diagnosis = diagnosed(WIDE, kinds=kinds)
    spread = finding(diagnosis, "diversification")
    assert focus(diagnosis) == "diversification"
    assert set(spread.symbols) == set(kinds)
    assert spread.at_risk == pytest.approx(0.3 * (60_000 - 0.4 * 90_000))
    assert diagnosis.exposure.weight == pytest.approx(2 / 3)


def test_one_large_stock_is_not_many_names():
    kinds = {"AA": stock("energy"), "BB": stock("energy")}
    rows = [*WIDE[:3], "01-06 BUY 600 AA 100", "01-06 BUY 10 BB 100"]
    diagnosis = diagnosed(rows, kinds=kinds)
    assert flagged(diagnosis) == {"sizing": "event"}
    assert "nearly all of that is AA" in said(finding(diagnosis, "diversification").fact)


def test_stocks_of_unknown_sector_are_one_bet_only_if_they_move_as_one():
    common = np.exp(np.random.default_rng(5).normal(0, 0.01, len(DAYS)))
    spread = finding(diagnosed(WIDE, prices=moving_with(common, 6)), "diversification")
    assert (spread.level, len(spread.symbols)) == ("event", 6)
    assert "1.0 unrelated stocks" in said(spread.fact)
    assert finding(diagnosed(WIDE), "diversification").level == "none"


def test_moving_with_the_market_is_not_one_bet():
    market = np.exp(np.random.default_rng(5).normal(0, 0.01, len(DAYS)))
    prices = moving_with(market, 9) | {"INDEX": series(market)}
    assert flagged(diagnosed(WIDE, prices=prices)) == {}


def test_the_cost_of_an_earlier_bet_is_not_laid_on_todays():
    kinds = {f"W{n}": stock("technology") for n in range(6)}
    kinds |= {"AA": stock("energy"), "BB": stock("energy")}
    earlier = [
        f"{trade} {name} {price}"
        for trade, price in (("01-07 BUY 900", 100), ("06-02 SELL 900", 50))
        for name in ("AA", "BB")
    ]
    spread = finding(diagnosed(WIDE + earlier, kinds=kinds), "diversification")
    assert spread.cost > 0 and "comes from other bets" in said(spread.fact)
    assert "other bets" not in said(finding(diagnosed(WIDE, kinds=kinds), "diversification").fact)


def test_the_headline_is_about_the_heaviest_holding_and_not_the_costliest():
    rows = [*WIDE, "02-03 BUY 3000 AA 100", "01-06 BUY 200 BB 100"]
    sizing = finding(diagnosed(rows, {"AA": 50, "BB": 1000}), "sizing")
    assert said(sizing.mirror) == "45% of this portfolio rides on one name: BB."


def test_a_fund_is_not_called_one_name():
    sizing = finding(
        diagnosed(LARGE, kinds={"AA": Instrument(InstrumentKind.SECTOR_ETF)}), "sizing"
    )
    assert "in one fund" in said(sizing.mirror)


@pytest.mark.parametrize(
    ("strike", "count", "made_up"), [(60, 6, 0), (80, 3, 3000), (120, 1, 3000), (95, 6, None)]
)
def test_puts_take_their_gain_in_a_fall_off_the_sum_at_risk(strike, count, made_up):
    """A fall of 30% takes 600 shares from 100 to 70."""
    put = option("AA", day("2026-06-18"), strike, Right.PUT)
    sizing = finding(diagnosed([*LARGE, fill("12-01", put, count, 1)]), "sizing")
    assert sizing.flagged is (made_up is not None)
    if sizing.flagged:
        assert sizing.at_risk == pytest.approx(18_000 - made_up - 0.06 * (150_000 + 100 * count))
        assert ("puts would make up about $3,000" in said(sizing.fact)) is bool(made_up)


@pytest.mark.parametrize("is_praised", [True, False])
def test_a_broad_fund_is_praised_only_if_it_was_chosen(is_praised):
    bought = trade("01-06 BUY 100 AA 100")
    if not is_praised:
        bought = replace(bought, kind=TradeKind.DELIVERY)
    strengths = diagnosed([bought], kinds={"AA": FUND}).strengths
    assert any("Broad funds" in said(each.fact) for each in strengths) is is_praised
