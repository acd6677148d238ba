"""Findings in options and futures, on histories whose money can be added up by hand."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from msgspec.structs import replace

from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.model.contracts import Contract, Right
from fomo_kernel.model.events import Effect, EndingKind, Split, TradeKind
from fomo_kernel.rules.catalogue import parse_rule
from fomo_kernel.rules.check import check
from fomo_kernel.rules.replay import replay
from support.contract_fills import ending, fill, option
from support.rule_books import FUND, SOURCE, WIDE, day, levels, series, trade
from support.stories import book_of, diagnosed, finding, flagged, monday, reply, said


def position(name, week, opened, closed, quantity=1, life=30, fee=0, **terms):
    """Opened on Monday, and closed on Tuesday, or left to expire if `closed` is 0."""
    start = monday(week)
    contract = option(name, start + timedelta(life), **terms)
    end = fill(start + timedelta(1), contract, -quantity, closed, fee) if closed else None
    return [fill(start, contract, quantity, opened, fee), end or ending(contract, abs(quantity))]


def split(when, ratio):
    return Split(day=day(when), source=SOURCE, symbol="AA", ratio=Decimal(ratio))


def several(name, count, *prices, **options):
    return [row for n in range(count) for row in position(f"{name}{n}", n, *prices, **options)]


def reviewed(rows, **options):
    return diagnosed(sorted(rows, key=lambda event: event.day), unpriced="all", **options)


def breaches(rule, rows):
    result = check(parse_rule(rule), book_of(rows, unpriced="all"), day("01-01"))
    return result.verdict, [str(breach.day) for breach in result.breaches]


STEADY = several("OK", 8, 4, 4.5)  # each makes 50


def test_a_few_losses_near_expiry_are_an_episode_until_the_answer():
    diagnosis = reviewed(STEADY + several("ZD", 3, 3, 0, life=2))
    found = finding(diagnosis, "expiry")
    assert (found.level, found.cost_from_fills, found.rule.id) == (
        "event",
        900,
        "min_days_to_expiry:7",
    )
    assert "-$900" in said(found.fact) and "8 others that you bought came to +$400" in said(
        found.fact
    )
    assert settle(diagnosis, []).claim == "episode"
    assert settle(diagnosis, [reply(diagnosis, "long-shot-expiry", "quick_win")]).claim == "leak"
    assert settle(diagnosis, [reply(diagnosis, "long-shot-expiry", "hedge")]).focus is None


def test_losing_near_expiry_week_after_week_is_a_habit():
    verdict = settle(reviewed(STEADY + several("ZD", 12, 3, 1.5, life=2)), [])
    assert (verdict.focus.id, verdict.focus.level, verdict.claim) == ("expiry", "habit", "leak")
    assert verdict.focus.stake == verdict.candidates[0].cost_so_far == 12 * 150
    assert verdict.strength is not None


def test_near_expiry_is_not_blamed_when_the_other_options_did_worse():
    rows = several("OK", 8, 4, 1) + several("ZD", 12, 3, 1.5, life=2)
    assert finding(reviewed(rows), "expiry").level == "none"


def test_someone_who_only_buys_weeklies_is_judged_on_the_day_of_expiry():
    rows = several("WK", 6, 4, 4.5, life=4) + several("ZD", 6, 3, 0, life=0)
    assert finding(reviewed(rows), "expiry").rule.id == "min_days_to_expiry:1"


def test_ten_long_shots_that_all_lose_cost_money_and_prove_no_habit():
    rows = STEADY + several("LOT", 10, 0.1, 0, quantity=20)
    found = finding(reviewed(rows), "lottery")
    assert (found.level, found.leans, found.cost_so_far) == ("event", False, pytest.approx(2000))
    assert breaches("no_far_strikes", rows) == ("broken", [str(monday(n)) for n in range(10)])


@pytest.mark.parametrize(("strike", "verdict"), [(150, "broken"), (101, "kept")])
def test_with_prices_a_dear_option_is_far_by_its_strike(strike, verdict):
    portfolio = book_of(position("AA", 0, 3, 1, strike=strike))
    portfolio.market.underlyings["AA"] = series(levels({"01-01": 100}))
    assert check(parse_rule("no_far_strikes"), portfolio, day("01-01")).verdict == verdict


def test_puts_on_shares_that_are_held_are_insurance():
    puts = several("W", 6, 0.1, 0, right=Right.PUT, strike=80)
    assert finding(reviewed(puts), "lottery").flagged
    assert not finding(reviewed([*map(trade, WIDE), *puts]), "lottery").flagged


def test_options_that_lapsed_with_no_row_are_named_and_not_counted():
    rows = STEADY + several("ZD", 3, 3, 0, life=2) + position("GONE", 9, 2, 0, life=2)[:1]
    found = finding(reviewed(rows), "expiry")
    assert found.cost_so_far == 900 and "One more, which cost $200" in said(found.fact)


def rolled(name, week, bought_back, finally_at):
    """A put sold at 2, bought back on Tuesday and sold again, a month later, at 5."""
    start = monday(week)
    old, new = (option(name, start + timedelta(life), right=Right.PUT) for life in (10, 40))
    rows = [fill(start, old, -1, 2), fill(start + timedelta(1), old, 1, bought_back)]
    rows.append(fill(start + timedelta(1), new, -1, 5))
    return rows + ([fill(start + timedelta(3), new, 1, finally_at)] if finally_at else [])


PREMIUMS = several("P", 12, 2, 1, quantity=-1, right=Right.PUT)  # each makes 100


def test_a_roll_costs_what_followed_it_and_not_the_loss_before():
    rows = PREMIUMS + rolled("AA", 13, 4, 11)
    found = finding(reviewed(rows), "rolling")
    assert (found.level, found.cost_so_far) == ("event", 600)
    assert "a loss of $200" in said(found.fact)
    assert breaches("no_rolling_losers", rows) == ("broken", [str(monday(13) + timedelta(1))])


def test_rolling_a_winner_is_no_breach():
    rows = PREMIUMS + rolled("AA", 13, 1, 6)
    assert finding(reviewed(rows), "rolling").level == "none"
    assert breaches("no_rolling_losers", rows) == ("kept", [])


def test_a_habit_of_rolling_that_has_paid_is_told_and_is_no_leak():
    rows = PREMIUMS + [row for n in range(7) for row in rolled(f"R{n}", 13 + n, 4, 1)]
    verdict = settle(reviewed(rows), [])
    assert (finding(verdict, "rolling").level, verdict.claim) == ("habit", None)
    assert said(verdict.mirror).endswith("So far that has paid.")
    assert "no_rolling_losers" not in [offer.rule.kind for offer in verdict.candidates]
    still_open = settle(reviewed(rows + rolled("NEW", 49, 4, None)), [])
    assert (still_open.claim, still_open.focus.at_risk) == ("risk", pytest.approx(0.3 * 10_000))


def assigned(terms):
    shares = trade(f"{terms.expiry} BUY 100 {terms.underlying} {terms.strike}")
    return [ending(terms, kind=EndingKind.ASSIGNMENT), replace(shares, kind=TradeKind.DELIVERY)]


def test_a_roll_that_ends_in_assignment_has_not_simply_earned_its_premium():
    rows = PREMIUMS + rolled("AA", 13, 4, None)
    found = finding(reviewed(rows + assigned(rows[-1].contract)), "rolling")
    assert "came to" not in said(found.fact)


def test_one_assigned_put_undoes_a_dozen_premiums():
    put = option("AA", monday(16), right=Right.PUT)
    rows = [*PREMIUMS, fill(monday(13), put, -1, 2), *assigned(put), trade("06-02 SELL 100 AA 80")]
    verdict = settle(reviewed(rows), [])
    assert (verdict.focus.id, verdict.focus.stake) == ("tail_loss", 2000 - 200)
    assert said(verdict.mirror) == "One loss in AA took back 18 of your usual wins on sold options."
    assert verdict.candidates[0].rule.id == "max_contract_loss:300"


def test_a_loss_limit_counts_a_position_with_its_rolls():
    rows = rolled("AA", 0, 4, 7)  # 200 lost, and then 200 more
    assert breaches("max_contract_loss:300", rows) == ("broken", ["2025-01-09"])
    assert breaches("max_contract_loss:400", rows) == ("kept", [])


def test_assigned_shares_are_not_judged_by_when_they_were_sold():
    puts = [option(f"G{n}", monday(n + 1), right=Right.PUT) for n in range(3)]
    wheel = [row for put in puts for row in (fill(monday(0), put, -1, 2), *assigned(put))]
    bought = [f"{put.expiry} BUY 100 {put.underlying} 100" for put in puts]
    sales = [f"{monday(6)} SELL 100 G{n} 105" for n in range(3)]
    ends = {f"G{n}": 200 for n in range(3)}
    assert diagnosed(WIDE + bought + sales, ends).sold_early is not None
    diagnosis = diagnosed(WIDE + wheel + sales, ends)
    assert diagnosis.sold_early is None and not finding(diagnosis, "exits").flagged


def test_only_the_part_above_the_usual_size_is_the_cost_of_sizing():
    found = finding(reviewed(STEADY + position("BIG", 9, 4, 2, quantity=5)), "sizing")
    assert (found.level, found.cost_so_far, found.rule.kind) == ("event", 800, "max_premium")


@pytest.mark.parametrize(
    ("quantity", "right", "at_risk"),
    [(100, Right.CALL, 50_000), (-5, Right.PUT, 15_000), (10, Right.CALL, None)],
)
def test_open_options_count_in_a_weight(quantity, right, at_risk):
    rows = [*WIDE, fill("12-01", option("AA", day("2026-03-20"), right=right), quantity, 5)]
    found = finding(diagnosed(rows), "sizing")
    assert (found.at_risk, found.flagged) == (at_risk, bool(at_risk))


def test_one_open_option_in_an_account_of_unknown_size_is_not_called_heavy():
    rows = [*STEADY, fill("12-01", option("AA", day("2026-03-20")), 2, 5)]
    assert flagged(reviewed(rows)) == {}


@pytest.mark.parametrize(("added_at", "cost"), [(3, 2 * 200), (5, None)])
def test_only_adds_to_a_losing_option_are_priced(added_at, cost):
    call = option("AA", monday(20))
    rows = [fill(monday(9), call, 1, 4), fill(monday(10), call, 2, added_at)]
    rows = [*STEADY, *rows, fill(monday(11), call, -3, 1)]
    assert finding(reviewed(rows), "averaging_down").cost_so_far == cost
    assert breaches("no_averaging_contracts", rows)[0] == ("broken" if cost else "kept")


def test_a_futures_trader_whose_fees_take_the_gains_gets_a_whole_review():
    future, rows = Contract("MES", Decimal(5)), []
    for week in range(30):
        exit_price = 5004 if week % 2 else 4997
        rows += [
            fill(monday(week), future, 1, 5000, 3),
            fill(monday(week), future, -1, exit_price, 3),
        ]
    diagnosis = reviewed(rows)
    verdict = settle(diagnosis, [])
    assert (verdict.focus.id, verdict.focus.stake, verdict.claim) == ("overtrading", 180, "leak")
    assert "+$75 before $180 in fees" in said(verdict.focus.fact)
    assert verdict.strength and diagnosis.questions
    assert set(diagnosis.beside_the_point) == {"exits", "diversification", "holding", "chasing"}


def test_a_stock_investor_is_told_nothing_of_options():
    assert len(diagnosed(WIDE).findings) == 8


def test_rolls_are_not_said_to_have_paid_while_an_assigned_one_has_no_price():
    def cost(rows):
        return replay(parse_rule("no_rolling_losers"), book_of(rows, unpriced="all")).cost_so_far

    paid, last = PREMIUMS + rolled("AA", 13, 4, 1), rolled("BB", 14, 4, None)
    assert cost(paid + last) == -400
    hidden = paid + last + assigned(last[-1].contract)
    assert cost(hidden) is None
    assert "came to" not in said(finding(reviewed(hidden), "rolling").fact)


def test_gains_on_contracts_are_not_praised_beside_a_loss_in_a_position_that_is_still_open():
    def is_praised(rows):
        return "contract_gains" in [strength.id for strength in reviewed(rows).strengths]

    put = option("AA", monday(16), right=Right.PUT)
    wheel = [*PREMIUMS, fill(monday(13), put, -1, 2), *assigned(put)]
    assert is_praised(wheel)
    assert not is_praised([*wheel, trade("06-02 SELL 90 AA 60")])


def test_a_habit_of_rolling_whose_result_is_unknown_is_not_called_cheap():
    rows = PREMIUMS + [row for n in range(7) for row in rolled(f"R{n}", 13 + n, 4, 1)]
    last = rolled("BB", 21, 4, None)
    rows += [*last, *assigned(last[-1].contract), trade("12-01 SELL 100 BB 100")]
    verdict = settle(reviewed(rows), [])
    assert said(verdict.mirror).endswith("What that has come to is not known.")


def test_an_assigned_option_is_a_loser_that_was_not_rolled():
    rows = PREMIUMS + [row for n in range(7) for row in rolled(f"R{n}", 13 + n, 4, 1)]
    puts = [option(f"G{n}", monday(n + 1), right=Right.PUT) for n in range(30)]
    rows += [row for put in puts for row in (fill(monday(0), put, -1, 2), *assigned(put))]
    assert finding(reviewed(rows), "rolling").level != "habit"


def test_a_higher_premium_for_the_same_obligation_is_no_larger_bet():
    rows, lost = [], False
    for week in range(48):
        premium, lost = 4 if lost else 2, week % 3 == 0
        rows += position("AA", week, premium, premium + 1 if lost else 1, -1, right=Right.PUT)
    found = finding(reviewed(rows), "revenge")
    assert not found.flagged and "1.0 times" in said(found.fact)


@pytest.mark.parametrize(
    ("cover", "is_flagged"),
    [
        ([], True),
        ([trade("01-06 BUY 100 AA 90")], False),
        ([trade("01-06 BUY 50 AA 90")], True),
        ([trade("01-06 BUY 100 AA 90"), split("09-01", "0.1")], False),
        ([trade("01-06 BUY 50 AA 90"), split("09-01", "4")], True),
        ([trade("01-06 BUY 100 AA 90"), trade("02-03 SELL 100 AA 90")], True),
        ([fill(monday(0), option("AA", monday(50), 90), 1, 15)], False),
        ([fill(monday(0), option("AA", monday(50), 200), 1, 0.1)], True),
        ([trade("01-06 SELL 100 AA 90")], True),
        ([trade("09-01 SELL 100 AA 90")], False),
        ([fill(monday(0), option("AA", monday(50), 90, Right.PUT), 1, 15)], True),
    ],
)
def test_a_covered_call_bought_back_dear_is_no_outsized_loss(cover, is_flagged):
    found = finding(reviewed([*cover, *PREMIUMS, *position("AA", 13, 2, 22, -1)]), "tail_loss")
    assert found.flagged is is_flagged
    assert ("leaves out a loss of $2,000" in said(found.fact)) is not is_flagged


@pytest.mark.parametrize(("more_shares", "is_flagged"), [(100, False), (50, True)])
def test_a_cover_may_grow_with_the_calls(more_shares, is_flagged):
    call, later = option("AA", monday(20)), monday(14)
    rows = [trade("01-06 BUY 100 AA 90"), *PREMIUMS, fill(monday(13), call, -1, 2)]
    rows += [trade(f"{later} BUY {more_shares} AA 95"), fill(later, call, -1, 2)]
    found = finding(reviewed([*rows, fill(monday(15), call, 2, 22)]), "tail_loss")
    assert found.flagged is is_flagged


@pytest.mark.parametrize(("second", "is_praised"), [(4, True), (2.5, False)])
def test_fills_of_one_day_at_far_prices_may_be_an_add(second, is_praised):
    rows = several("L", 8, 4, 0.5, life=3)
    rows += [fill(monday(0), rows[0].contract, 1, second), fill("01-07", rows[0].contract, -1, 0.5)]
    diagnosis = reviewed(rows)
    assert ("No add went" in said(finding(diagnosis, "averaging_down").fact)) is is_praised
    assert is_praised or "never_added" not in [strength.id for strength in diagnosis.strengths]


def test_losses_are_not_called_alike_beside_a_larger_one_in_assigned_shares():
    def is_praised(price_now):
        put = option("AA", monday(16), right=Right.PUT)
        rows = several("L", 3, 2, 2.5, quantity=-1) + several("W", 2, 2, 1, quantity=-1)
        rows += [fill(monday(13), put, -1, 2), *assigned(put)]
        strengths = diagnosed(rows, prices={"AA": {"06-02": price_now}}).strengths
        return "no_outlier" in [strength.id for strength in strengths]

    assert is_praised(100) and not is_praised(80)


def listed(*fills):
    """With no times, and marked to open or close. Each is a day, a quantity and a price."""
    terms = option("AA", day("06-20"))
    return [
        replace(fill(when, terms, count, price), effect=Effect.OPEN if count > 0 else Effect.CLOSE)
        for when, count, price in fills
    ]


@pytest.mark.parametrize(
    ("rule", "in_turns", "at_once"),
    [
        ("max_premium:1000", "unknown", "broken"),
        ("max_premium:600", "broken", "broken"),
        ("max_daily_trades:2", "unknown", "kept"),
        ("max_weekly_trades:2", "unknown", "kept"),
        ("max_daily_trades:4", "kept", "kept"),
        ("max_daily_loss:100", "unknown", "kept"),
        ("max_daily_loss:500", "untested", "untested"),
        ("cool_off:30", "unknown", "kept"),
    ],
)
def test_round_trips_of_one_day_with_no_times_prove_neither_way(rule, in_turns, at_once):
    earlier, buy, sell = position("OLD", 0, 1, 1), ("03-04", 1, 7), ("03-04", -1, 6)
    assert breaches(rule, earlier + listed(buy, sell, buy, sell))[0] == in_turns
    assert breaches(rule, earlier + listed(buy, buy, sell, sell))[0] == at_once
    assert breaches(rule, earlier + listed(sell, sell, buy, buy))[0] == at_once


def test_buying_again_after_the_days_sale_is_no_proven_add():
    held, sold, again = ("03-03", 2, 3), ("03-04", -2, 3.2), ("03-04", 2, 2.2)
    assert breaches("no_averaging_contracts", listed(held, sold, again))[0] == "unknown"
    assert breaches("no_averaging_contracts", listed(held, again, sold))[0] == "broken"


@pytest.mark.parametrize(
    ("right", "close", "later", "verdict"),
    [
        (Right.PUT, 80, [], "broken"),
        (Right.PUT, 97, [], "untested"),
        (Right.PUT, None, [], "unknown"),
        (Right.PUT, None, ["06-02 SELL 100 AA 80"], "broken"),
        (Right.PUT, None, ["06-02 SELL 100 AA 99"], "untested"),
        (Right.CALL, None, [], "untested"),
    ],
)
def test_an_assigned_put_counts_against_a_loss_limit(right, close, later, verdict):
    terms = option("AA", monday(16), right=right)
    rows = [fill(monday(13), terms, -1, 2), *assigned(terms)[: 1 + (right is Right.PUT)], *later]
    book = book_of(rows, unpriced="all")
    if close:
        book.market.underlyings["AA"] = series(levels({"01-01": close}))
    assert check(parse_rule("max_contract_loss:400"), book, day("01-01")).verdict == verdict


def test_a_first_day_of_round_trips_counts_against_a_limit():
    buys = [f"01-06 BUY 10 A{n} 100" for n in range(4)]
    assert breaches("max_weekly_trades:2", buys)[0] == "kept"
    assert breaches("max_weekly_trades:2", [*buys, "01-06 SELL 10 A0 99"])[0] == "broken"


def sized(*rows, **options):
    return finding(diagnosed(list(rows), kinds={"FUND": FUND}, **options), "sizing")


def test_an_option_does_not_turn_a_broad_fund_into_one_bet():
    fund, expiry = "01-06 BUY 100 FUND 100", day("2026-03-20")
    assert not sized(fund, fill("12-01", option("FUND", expiry), 1, 0.2)).flagged
    put = fill("12-01", option("FUND", expiry, 100, Right.PUT), 1, 40)
    assert not sized(fund, put).flagged
    assert sized(fund, fill("12-01", option("FUND", expiry), 1, 40)).at_risk == 4000


def test_only_one_side_of_an_iron_condor_is_at_risk_and_every_name_in_the_sum_is_told():
    def condor(name):
        legs = (70, Right.PUT, 1, 1), (90, Right.PUT, -1, 4), (110, Right.CALL, -1, 4)
        return [
            fill("12-01", option(name, day("2026-03-20"), strike, right), count, price)
            for strike, right, count, price in (*legs, (140, Right.CALL, 1, 1))
        ]

    found = sized("01-06 BUY 40 FUND 100", *condor("AA"), *condor("BB"))
    assert found.at_risk == pytest.approx(2 * (3000 - 600))
    assert "AA" in said(found.fact) and "BB" in said(found.fact)


@pytest.mark.parametrize(("held", "is_flagged"), [(100, False), (10, True)])
def test_puts_on_an_index_may_insure_other_holdings(held, is_flagged):
    puts = [position("FUND", 4 * n, 1, 0, strike=90, right=Right.PUT) for n in range(1, 11)]
    rows = [f"01-06 BUY {held} OTHER 100", *(row for put in puts for row in put)]
    diagnosis = diagnosed(rows, kinds={"FUND": FUND})
    assert ("10 options" in said(finding(diagnosis, "expiry").fact)) is is_flagged


def test_a_spread_that_is_assigned_early_loses_no_more_than_its_width():
    sold, bought = (option("AA", monday(16), strike, Right.PUT) for strike in (100, 98))
    early = [replace(row, day=monday(15)) for row in assigned(sold)]
    rows = [fill(monday(13), sold, -1, 2), fill(monday(13), bought, 1, 1), *early]
    rows += [f"{monday(16)} SELL 100 AA 80", fill(monday(16), bought, -1, 18)]
    book = book_of(rows, unpriced="all")
    book.market.underlyings["AA"] = series(levels({"01-01": 80}))
    assert not check(parse_rule("max_contract_loss:400"), book, day("01-01")).breaches


def test_an_add_after_a_partial_sale_that_day_is_still_an_add():
    rows = listed(("03-03", 5, 6), ("03-04", -1, 2), ("03-04", 10, 2))
    assert breaches("no_averaging_contracts", rows)[0] == "broken"


@pytest.mark.parametrize(("calls", "is_judged"), [(2, True), (5, False)])
def test_calls_sold_week_after_week_hint_at_shares_that_the_file_lacks(calls, is_judged):
    rows = [row for week in range(calls) for row in position("BB", 42 + week, 1, 0.5, -1, life=4)]
    diagnosis = reviewed([trade("01-06 BUY 100 AA 90"), *rows])
    assert finding(diagnosis, "sizing").flagged is is_judged
    why = said(finding(diagnosis, "diversification").fact)
    assert ("selling calls on BB" in why) is not is_judged


def test_a_sold_call_and_the_shares_never_lose_together():
    near, far = option("AA", day("2026-03-20"), 100), option("AA", day("2026-03-20"), 120)
    rows = [*map(trade, WIDE), trade("01-06 BUY 500 AA 100")]
    rows += [fill("12-01", near, -6, 3), fill("12-01", far, 1, 1)]
    rows += [fill("12-01", option("AA", day("2026-03-20"), 90, Right.PUT), -1, 2)]
    assert finding(reviewed(rows), "sizing").at_risk <= 0.3 * (50_000 + 9_000)


def test_losing_much_more_on_a_position_past_its_limit_is_not_keeping_the_rule():
    call = option("AA", monday(30))
    rows = [
        fill(monday(0), call, 2, 10),
        fill(monday(1), call, -1, 5),
        fill(monday(3), call, -1, 1),
    ]
    result = check(parse_rule("max_contract_loss:200"), book_of(rows, unpriced="all"), monday(2))
    assert result.verdict == "unknown"


def test_an_exit_that_only_the_fills_hint_at_is_unknown_and_not_zero():
    rows = ["01-06 BUY 100 AA 100", "02-03 SELL 50 AA 60", "03-03 SELL 50 AA 50"]
    book = book_of([*rows, "04-01 BUY 10 BB 100"], {"BB": 95}, unpriced=["AA"])
    result = check(parse_rule("loss_limit:20"), book, date.min)
    assert result.verdict == "unknown"


def test_one_trifling_loss_does_not_set_the_limit_on_offer():
    rows = [*several("W", 12, 2.0, 3.0), *position("L", 13, 2.0, 1.98)]
    (praise,) = (each for each in reviewed(rows).strengths if each.id == "contract_gains")
    assert praise.rule.id == "max_contract_loss:100"


def test_a_calm_review_says_that_it_leaves_out_lapsed_contracts():
    assert "leaves out" not in said(reviewed(STEADY).calm)
    calm = reviewed(STEADY + position("GONE", 9, 2, 0, life=20)[:1]).calm
    assert "leaves out contracts" in said(calm)


def test_the_worst_result_says_that_it_nets_a_chain_of_rolls():
    assert "chain of rolls" not in said(finding(reviewed(PREMIUMS), "tail_loss").fact)
    fact = said(finding(reviewed(PREMIUMS + rolled("AA", 13, 6, 1.5)), "tail_loss").fact)
    assert "-$50. A chain of rolls" in fact


@pytest.mark.parametrize("rule", ["pause_after_loss:1", "max_daily_loss:100"])
def test_untimed_trades_in_two_contracts_on_one_stock_are_in_no_known_order(rule):
    old, new = (option("AA", monday(week), right=Right.PUT) for week in (6, 5))
    rows = [fill(monday(0), old, -1, 5), fill(monday(1), new, 1, 7), fill(monday(1), old, 1, 8)]
    assert breaches(rule, rows) == ("unknown", [])
