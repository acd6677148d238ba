"""A cap has to be fair to a book whose cash is unknown."""

from decimal import Decimal

import pytest
from msgspec.structs import replace
from pytest import approx

from fomo_kernel.model.events import TradeKind, Transfer
from fomo_kernel.model.instrument import Instrument
from fomo_kernel.rules.catalogue import parse_rule
from fomo_kernel.rules.check import check
from fomo_kernel.rules.replay import replay
from support.rule_books import FUND, SOURCE, WIDE, day, portfolio, trade

CAP, SECTOR_CAP = parse_rule("max_position:20"), parse_rule("max_sector:40")
CHIPS = {symbol: Instrument(sector="semiconductors") for symbol in "ABCDE"}


def cut(rows, rule=CAP, **options):
    return approx(replay(rule, portfolio(rows, **options)).amount, rel=1e-5)


def test_only_the_part_past_the_cap_is_cut():
    result = replay(CAP, portfolio([*WIDE, "03-03 BUY 600 A 100"], {"A": {"12-01": 50}}))
    assert (result.amount, result.cost) == approx((30_000, 15_000))


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(["01-06 BUY 10 A 100"], id="a first buy"),
        pytest.param([f"01-06 BUY 10 {s} 100" for s in "ABC"], id="a small even basket"),
        pytest.param(WIDE, id="a wide basket"),
        pytest.param(
            [f"0{1 + n // 2}-{10 + n} BUY {30 + 7 * (n % 4)} S{n} 100" for n in range(10)],
            id="uneven buys over months",
        ),
        pytest.param(
            ["01-06 BUY 10 A 100", "01-07 BUY 90 A 100", *(f"02-03{row[10:]}" for row in WIDE)],
            id="an add before the other names arrive",
        ),
        pytest.param(
            [f"{2019 + n}-06-03 BUY 10 S{n} 100" for n in range(7)], id="one new name a year"
        ),
        pytest.param(
            [*WIDE, *(f"02-03 SELL 100 W{n} 100" for n in range(9)), "09-02 BUY 100 A 100"],
            id="starting again after selling out",
        ),
        pytest.param(
            [f"03-0{n} {side} 50 A 100" for n in (3, 4, 5) for side in ("BUY", "SELL")],
            id="day trades in an account that shows nothing else",
        ),
        pytest.param([*WIDE, "03-03 BUY 228 A 100"], id="20.2% rounds to the cap"),
    ],
)
def test_no_breach(rows):
    assert cut(rows) == 0


def test_a_first_buy_that_dwarfs_the_book_it_became_is_cut():
    rows = ["01-06 BUY 900 A 100", *(f"02-03 BUY 20 S{n} 100" for n in range(5))]
    assert cut(rows) == 70_000


def test_moving_everything_from_one_stock_to_the_next_is_judged():
    assert cut(["01-06 BUY 100 A 100", "03-03 SELL 100 A 100", "03-04 BUY 100 B 100"]) == 8000


def test_known_cash_counts_and_leaves_no_doubt_about_a_first_buy():
    assert cut(["01-06 BUY 100 A 100"], cash=40_000) == 0
    assert cut(["01-06 BUY 100 A 100"], cash=10_000) == 6000


def test_known_cash_is_rolled_back_through_later_trades():
    rows = [*WIDE, "03-03 BUY 300 A 100", "09-02 BUY 300 F 100"]
    assert cut(rows, kinds={"F": FUND}) == 6000
    assert cut(rows, kinds={"F": FUND}, cash=0) == 0


def test_holdings_of_unknown_cost_count_on_both_sides_of_the_weight():
    def gift(symbol):
        shares = Decimal(500)
        return Transfer(
            day=day("01-06"), source=SOURCE, symbol=symbol, quantity=shares, currency="USD"
        )

    prices = {"G": {"01-01": 100}}
    assert cut([*WIDE, gift("G"), "03-03 BUY 300 A 100"], prices=prices) == 0
    assert cut([*WIDE, gift("A"), "03-03 BUY 10 A 100"]) == 1000


def test_shares_sold_later_without_a_buy_were_part_of_the_book():
    assert cut([*WIDE, "03-03 BUY 300 A 100", "09-02 SELL 500 OLD 100"]) == 0


def test_a_broad_fund_is_exempt_and_a_short_is_not():
    assert cut([*WIDE, "03-03 BUY 9000 F 100"], kinds={"F": FUND}) == 0
    assert cut([*WIDE, "03-03 SHORT 600 A 100"]) == 30_000


def test_a_book_with_an_unknown_rate_is_not_judged():
    book = portfolio([*WIDE, "01-06 BUY 9000 T 100 0 TWD", "03-03 BUY 600 A 100"])
    assert check(CAP, book, day("02-03")).verdict == "unknown"


def test_drift_is_reported_and_is_no_breach():
    book = portfolio(WIDE, {"W0": {"12-31": 300}})
    result = check(CAP, book, day("06-02"))
    assert (result.verdict, result.breaches, result.drifted) == ("kept", (), ("W0",))
    assert replay(CAP, book).cost == 0


def test_shares_that_an_option_delivered_did_not_drift():
    delivered = replace(trade("09-02 BUY 600 A 100"), kind=TradeKind.DELIVERY)
    assert check(CAP, portfolio([*WIDE, delivered]), day("06-02")).drifted == ()


def test_buying_more_of_what_drifted_is_a_breach():
    result = check(CAP, portfolio([*WIDE, "09-02 BUY 1 W0 300"]), day("06-02"))
    assert (result.verdict, result.drifted) == ("broken", ())


def test_a_basket_in_one_sector_is_cut_evenly():
    rows = [f"01-06 BUY 100 {symbol} 100" for symbol in CHIPS]
    result = replay(SECTOR_CAP, portfolio(rows, {s: {"12-01": 50} for s in CHIPS}, kinds=CHIPS))
    assert result.cost_by_symbol == approx(dict.fromkeys(CHIPS, 3000))


def test_a_theme_spans_sectors_and_an_earlier_cut_makes_room():
    kinds = {"A": Instrument(sector="utilities", theme="ai"), "B": Instrument(theme="ai")}
    rows = [*WIDE, "03-03 BUY 500 A 100", "04-01 BUY 600 B 100"]
    assert cut(rows, SECTOR_CAP, kinds=kinds) == 110_000 - 0.4 * 200_000
    later = ["05-01 BUY 1000 W0 100", "06-02 BUY 500 B 100"]
    assert cut(rows + later, SECTOR_CAP, kinds=kinds) == 30_000


def test_a_swap_within_a_sector_counts_the_sale_listed_after_it():
    rows = [*WIDE, "03-03 BUY 500 A 100", "04-01 BUY 500 B 100", "04-01 SELL 500 A 100"]
    assert cut(rows, SECTOR_CAP, kinds=CHIPS) == 0


def test_stocks_of_unknown_sector_are_not_one_sector():
    book = portfolio([*WIDE, "03-03 BUY 10 X 100"])
    assert replay(SECTOR_CAP, book).decisions == 0
    assert check(SECTOR_CAP, book, day("02-03")).verdict == "unknown"
