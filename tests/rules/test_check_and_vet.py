from datetime import date
from decimal import Decimal

import pytest
from msgspec.structs import replace
from pytest import approx

from fomo_kernel.model.events import Conversion, TradeKind
from fomo_kernel.model.rule import Order
from fomo_kernel.rules.catalogue import parse_rule
from fomo_kernel.rules.check import check
from fomo_kernel.rules.vet import vet
from support.rule_books import FUND, SOURCE, WIDE, day, levels, portfolio, series, trade, until

BOUGHT = "01-06 BUY 100 A 100"
FELL, ROSE = {"A": {"03-07": 70}}, {"A": {"01-07": 130}}
AT_80 = levels({"01-01": 100, "02-03": 80})
PAYS = {"A": series(AT_80, total=AT_80 * levels({"01-01": 1, "02-20": 1.007}))}
UNTOLD = {"A": replace(series(AT_80), dividends=False)}


def checked(rule, rows, prices=None, since="03-03", **options):
    return check(parse_rule(rule), portfolio(rows, prices, **options), day(since))


@pytest.mark.parametrize(
    ("rule", "rows", "prices", "verdict"),
    [
        ("custom", [BOUGHT], FELL, "unknown"),
        ("no_averaging_down", [BOUGHT], FELL, "kept"),
        ("no_averaging_down", [BOUGHT], ROSE, "untested"),
        ("no_averaging_down", [BOUGHT], {"A": {"02-03": 70, "03-04": 101}}, "untested"),
        ("no_averaging_down", [BOUGHT, "03-03 BUY 1 A 80"], None, "kept"),
        ("no_averaging_down", [BOUGHT, "03-04 BUY 1 A 80"], None, "broken"),
        ("no_averaging_down", [BOUGHT, "03-04 BUY 0.734 A 80"], PAYS, "kept"),
        ("no_averaging_down", [BOUGHT, "03-04 BUY 0.734 A 80"], UNTOLD, "unknown"),
        ("no_averaging_down", [BOUGHT, "03-04 BUY 0.734 A 80"], None, "unknown"),
        ("no_averaging_down", [BOUGHT, "06-04 BUY 0.734 A 80"], PAYS, "broken"),
        (
            "no_averaging_down",
            [BOUGHT, "03-04 BUY 0.734 A 80", "03-05 BUY 0.9 A 80"],
            PAYS,
            "broken",
        ),
        ("no_averaging_down", [BOUGHT, "03-04 BUY 0.625 A 80"], PAYS, "broken"),
        ("max_adds:0", [BOUGHT, "03-04 BUY 0.734 A 80"], PAYS, "kept"),
        ("max_position:20", WIDE, None, "untested"),
        ("max_position:20", [*WIDE, "03-04 BUY 1 A 80"], None, "kept"),
        ("max_position:20", [BOUGHT, "03-04 BUY 100 B 100"], None, "unknown"),
        ("max_position:20", [BOUGHT, "03-04 BUY 1 A 100"], None, "broken"),
        ("max_adds:1", [BOUGHT], None, "untested"),
        ("max_adds:1", [BOUGHT, "02-03 BUY 1 A 100"], None, "kept"),
        ("max_adds:1", [BOUGHT, "02-03 BUY 1 A 100", "03-04 BUY 1 A 100"], None, "broken"),
        ("loss_limit:20", [BOUGHT], ROSE, "untested"),
        ("loss_limit:20", [BOUGHT, "03-10 SELL 100 A 65"], FELL, "kept"),
        ("loss_limit:20", [BOUGHT, "03-11 SELL 100 A 65"], FELL, "broken"),
        ("loss_limit:20", [BOUGHT], {"A": {"12-31": 70}}, "kept"),
        ("loss_limit:20", [BOUGHT], {"A": {"02-03": 70, "03-03": 95}}, "kept"),
        ("min_hold:30", [BOUGHT, "03-04 SELL 100 A 100"], None, "untested"),
        ("min_hold:90", [BOUGHT], None, "kept"),
        ("min_hold:90", [BOUGHT, "03-04 SELL 1 A 100"], None, "broken"),
        ("pause_after_loss:3", [BOUGHT, "02-03 SELL 100 A 90"], None, "untested"),
        ("pause_after_loss:3", [BOUGHT, "03-03 SELL 100 A 90"], None, "kept"),
        ("pause_after_loss:3", [BOUGHT, "03-03 SELL 9 A 90", "03-04 BUY 1 B 9"], None, "broken"),
        ("max_weekly_trades:1", [BOUGHT], None, "kept"),
    ],
)
def test_verdicts(rule, rows, prices, verdict):
    assert checked(rule, rows, prices).verdict == verdict


@pytest.mark.parametrize("rule", ["loss_limit:20", "max_losing_days:5", "no_chasing"])
def test_a_rule_that_needs_prices_is_unknown_without_them(rule):
    assert checked(rule, [BOUGHT, "06-02 BUY 1 A 50"], unpriced="all").verdict == "unknown"


@pytest.mark.parametrize("rule", ["loss_limit:20", "no_chasing"])
def test_prices_that_stopped_before_the_period_prove_nothing(rule):
    stopped = until(series(levels({"01-06": 100, "02-03": 90})), day("02-14"))
    assert checked(rule, [BOUGHT, "06-02 BUY 1 A 95"], {"A": stopped}).verdict == "unknown"


@pytest.mark.parametrize("rule", ["no_averaging_down", "loss_limit:20"])
def test_a_mistyped_price_accuses_nobody(rule):
    book = portfolio(["01-06 BUY 100 A 1000", "06-02 BUY 1 A 100"], {"A": {"01-06": 100}})
    book = replace(book, market=replace(book.market, stray_steps=frozenset({0})))
    assert check(parse_rule(rule), book, day("03-03")).verdict == "unknown"


@pytest.mark.parametrize(("sold", "verdict"), [("06-09", "unknown"), ("01-02", "broken")])
def test_an_add_is_not_judged_while_shares_of_unknown_cost_are_held(sold, verdict):
    rows = sorted([BOUGHT, "06-02 BUY 1 A 80", f"{sold} SELL 500 A 90"])
    assert checked("no_averaging_down", rows).verdict == verdict


def test_older_shares_that_were_sold_bit_by_bit_may_still_be_held():
    rows = ["01-02 SELL 5 A 90", "01-03 SELL 5 A 90", BOUGHT, "06-02 BUY 1 A 80"]
    assert checked("no_averaging_down", rows).verdict == "unknown"


def test_buying_a_broad_fund_lower_is_not_averaging_down():
    result = checked("no_averaging_down", [BOUGHT, "06-02 BUY 1 A 50"], kinds={"A": FUND})
    assert result.verdict == "untested"


def test_averaging_down_shows_in_the_fills_alone():
    (breach,) = checked("no_averaging_down", [BOUGHT, "06-02 BUY 1 A 50"], unpriced="all").breaches
    assert (breach.day, breach.effect) == (day("06-02"), None)


def test_each_breach_has_its_own_cost_and_the_real_book_judges_the_next():
    rows = [BOUGHT, "04-01 BUY 100 A 60", "05-01 BUY 10 A 90", "06-02 BUY 10 A 40"]
    result = checked("no_averaging_down", rows, {"A": {"12-01": 50}})
    found = [(breach.day, breach.effect) for breach in result.breaches]
    assert found == [(day("04-01"), approx(1000)), (day("06-02"), approx(-100))]


def test_a_missed_exit_is_one_breach_costed_from_the_day_it_was_due():
    result = checked("loss_limit:20", [BOUGHT, "06-02 SELL 50 A 60"], {"A": {"02-03": 70}})
    (breach,) = result.breaches
    assert (breach.day, breach.shares, breach.effect) == (day("03-04"), -100, approx(1000))
    assert result.missed_exits


def test_the_whole_history_can_be_checked():
    book = portfolio([BOUGHT, "02-03 BUY 1 A 80"], FELL)
    for rule in ("no_averaging_down", "loss_limit:20", "max_position:20"):
        assert len(check(parse_rule(rule), book, date.min).breaches) == 1


@pytest.mark.parametrize(
    ("rule", "shares", "symbol", "price", "verdict"),
    [
        ("custom", 1, "A", 70, "unknown"),
        ("no_averaging_down", 1, "A", 70, "breaks"),
        ("no_averaging_down", 1, "NEW", 70, "keeps"),
        ("no_averaging_down", -1, "A", 70, "keeps"),
        ("max_position:20", 200, "NEW", 100, "keeps"),
        ("max_position:20", 300, "NEW", 100, "breaks"),
        ("max_sector:40", 1, "NEW", 100, "unknown"),
        ("loss_limit:20", 1, "A", 70, "breaks"),
        ("loss_limit:20", -50, "A", 70, "unknown"),
        ("loss_limit:20", 1, "W0", 100, "keeps"),
        ("min_hold:90", -500, "A", 70, "breaks"),
        ("no_chasing", 1, "NEW", 100, "unknown"),
    ],
)
@pytest.mark.parametrize("today", ["03-10", "03-15"], ids=["monday", "saturday"])
def test_vet(rule, shares, symbol, price, verdict, today):
    book = portfolio([*WIDE, BOUGHT], FELL, as_of=today)
    assert vet(parse_rule(rule), book, Order(day(today), symbol, shares, price)) == verdict


def test_an_order_is_paid_from_known_cash():
    book, rule = portfolio([BOUGHT], cash=40_000), parse_rule("max_position:20")
    assert vet(rule, book, Order(day("12-31"), "B", 100, 100)) == "keeps"
    assert vet(rule, book, Order(day("12-31"), "B", 110, 100)) == "breaks"


def test_a_second_order_on_one_day_is_the_same_decision():
    book = portfolio([BOUGHT, "12-31 BUY 1 A 100"])
    assert vet(parse_rule("max_adds:1"), book, Order(day("12-31"), "A", 1, 100)) == "keeps"


def test_buying_more_of_a_broad_fund_is_no_add():
    rows = ["01-06 BUY 10 AA 100", "03-10 BUY 70 AA 90"]
    rule, since = parse_rule("max_adds:0"), day("03-03")
    assert check(rule, portfolio(rows), since).verdict == "broken"
    assert check(rule, portfolio(rows, kinds={"AA": FUND}), since).verdict == "untested"


def test_a_considered_fraction_is_no_reinvestment():
    order = Order(day("03-04"), "A", 0.734, 80)
    book = portfolio([BOUGHT], PAYS, as_of="03-04")
    assert vet(parse_rule("no_averaging_down"), book, order) == "breaks"


@pytest.mark.parametrize(("unpriced", "verdict"), [(("B",), "kept"), (("B", "C"), "unknown")])
def test_a_stop_is_kept_only_if_half_of_the_stocks_have_closes(unpriced, verdict):
    rows = [f"01-06 BUY 10 {symbol} 100" for symbol in "ABC"]
    book = portfolio(rows, {"A": {"07-01": 95}}, unpriced=unpriced)
    assert check(parse_rule("loss_limit:20"), book, day("06-02")).verdict == verdict


@pytest.mark.parametrize(("order", "verdict"), [("7", "kept"), ("8", "broken")])
def test_an_order_that_fills_over_two_days_is_one_add(order, verdict):
    first, rest = trade("09-02 BUY 1 A 90"), trade("09-03 BUY 17 A 90")
    rows = [
        "01-06 BUY 100 A 100",
        replace(first, order="7"),
        replace(rest, order=order),
    ]
    assert check(parse_rule("max_adds:1"), portfolio(rows), day("06-02")).verdict == verdict


@pytest.mark.parametrize(("sold", "is_broken"), [("0.02", False), ("1", True)])
def test_selling_a_dividends_fraction_breaks_no_holding_time(sold, is_broken):
    book = portfolio(["09-02 BUY 250.02 A 100", f"09-09 SELL {sold} A 100"])
    assert bool(check(parse_rule("min_hold:30"), book, day("06-02")).breaches) == is_broken


@pytest.mark.parametrize(("merged", "verdict"), [("09-05", "unknown"), ("09-12", "broken")])
def test_shares_from_a_merger_may_be_of_any_age(merged, verdict):
    given, received = Decimal(100), Decimal(50)
    merger = Conversion(
        day=day(merged), source=SOURCE, symbol="A", into="B", given=given, received=received
    )
    rows = [BOUGHT, "09-02 BUY 60 B 100", merger, "09-09 SELL 50 B 100"]
    assert check(parse_rule("min_hold:30"), portfolio(rows), day("06-02")).verdict == verdict


@pytest.mark.parametrize(("rule", "is_broken"), [("max_position:20", True), ("max_adds:0", False)])
def test_a_contribution_can_break_only_a_cap(rule, is_broken):
    paid_in = replace(trade("09-02 BUY 900 A 70"), kind=TradeKind.CONTRIBUTION)
    assert bool(checked(rule, [*WIDE, BOUGHT, paid_in], FELL).breaches) == is_broken
