"""What must hold for any history, on seeded random ones."""

from datetime import date
from functools import cache

import numpy as np
import pytest
from pytest import approx

from fomo_kernel.model.instrument import Instrument
from fomo_kernel.model.rule import Order, Rule
from fomo_kernel.rules.catalogue import KINDS, parse_rule
from fomo_kernel.rules.check import check
from fomo_kernel.rules.kinds import policy_for
from fomo_kernel.rules.policy import Policy
from fomo_kernel.rules.replay import replay
from fomo_kernel.rules.vet import vet
from fomo_kernel.rules.walk import walk
from support.rule_books import DAYS, FUND, portfolio, series

SYMBOLS = [f"S{number}" for number in range(8)]
SECTORS = {s: Instrument(sector="ab"[n % 2], theme="ai" * (n < 3)) for n, s in enumerate(SYMBOLS)}
SECTORS["INDEX"] = FUND
CAPS = ["max_position:10", "max_sector:25"]
TIGHT = {"max_position": "10", "max_sector": "25", "loss_limit": "8", "max_weekly_trades": "1"}
# These histories have one trade a day and no contracts. test_pace.py has such rules' properties.
ELSEWHERE = {
    "custom",
    "max_daily_trades",
    "max_daily_loss",
    "cool_off",
    "min_days_to_expiry",
    "max_premium",
    "no_far_strikes",
    "no_rolling_losers",
    "no_averaging_contracts",
    "max_contract_loss",
}
RULES = [f"{kind}:{TIGHT.get(kind, '')}".rstrip(":") for kind in KINDS if kind not in ELSEWHERE]
SEEDS = range(4)


@cache
def history(seed, shorts=True, moving=True):
    """Some 120 trades, one a day at most, beside a large holding of the index."""
    rng = np.random.default_rng(seed)
    prices = {}
    for symbol in [*SYMBOLS, "INDEX"]:
        close = 100 * np.exp(moving * rng.normal(0, 0.02, len(DAYS)).cumsum())
        opens = close * np.exp(moving * rng.normal(0, 0.01, len(DAYS)))
        dividends = np.cumprod(1 + moving * 0.01 * (rng.random(len(DAYS)) < 0.02))
        prices[symbol] = series(close, opens, close * dividends)
    first = date.fromordinal(DAYS[100])
    rows = [f"{first} BUY 400 INDEX 100", *(f"{first} BUY 1 {s} 100" for s in SYMBOLS[1:])]
    held = dict.fromkeys(SYMBOLS, 1) | {"S0": 0}
    for bar in np.sort(rng.choice(np.arange(101, len(DAYS)), 120, replace=False)):
        symbol = SYMBOLS[rng.integers(len(SYMBOLS))]
        grow, shrink = ("SHORT", "COVER") if shorts and symbol == "S0" else ("BUY", "SELL")
        if held[symbol] and rng.random() < 0.4:
            action, shares = shrink, -int(np.ceil(held[symbol] * rng.choice([0.4, 1])))
        else:
            action, shares = grow, int(rng.lognormal(3.5, 0.9)) + 1
        held[symbol] += shares
        when, price = date.fromordinal(DAYS[bar]), prices[symbol].close[bar]
        rows.append(f"{when} {action} {abs(shares)} {symbol} {price} {int(moving)}")
    return rows, prices


def book_of(rows, prices, **options):
    return portfolio(rows, prices, kinds=SECTORS, **options)


def ruled_trades(rule, book):
    """(day, symbol, signed shares, price, fee, in a short) of the history under the rule."""
    walked, trades = walk(policy_for(rule, book)), []
    for number, (when, price) in (walked.exits | walked.resumptions).items():
        step = book.book.steps[number]
        short = book.book.cycles[step.cycle].short
        shares = walked.refused.item(number) * (1 if short else -1)
        trades.append((date.fromordinal(when), step.symbol, shares, price, None, short))
    for step, traded in zip(book.book.steps, walked.traded.tolist(), strict=True):
        part, short = traded / abs(step.shares), book.book.cycles[step.cycle].short
        if traded:
            trades.append(
                (step.day, step.symbol, step.shares * part, step.price, step.fee * part, short)
            )
    return sorted(trades, key=lambda trade: trade[0])


def as_row(trade):
    when, symbol, shares, price, _, short = trade
    action = (("SELL", "BUY"), ("SHORT", "COVER"))[short][shares > 0]
    return f"{when} {action} {abs(shares):.10f} {symbol} {price!r}"


def wealth(trades, book):
    """Day by day: every cash flow, dividends too, is settled in the index."""
    prices, held, units = book.market.series, dict.fromkeys(book.book.currencies, 0.0), 0.0
    index = prices["INDEX"].total
    for bar, today in enumerate(DAYS):
        for symbol, shares in held.items():
            close, total = prices[symbol].close, prices[symbol].total
            dividend = close[bar - 1] * total[bar] / total[bar - 1] - close[bar]
            units += shares * dividend / index[bar]
        while trades and trades[0][0].toordinal() == today:
            (_, symbol, shares, price, fee, _), *trades = trades
            if fee is None:
                own = [step for step in book.book.steps if step.symbol == symbol]
                fee = abs(shares) * price * sum(s.fee for s in own) / sum(s.amount for s in own)
            held[symbol] += shares
            units -= (shares * price + fee) / index[bar]
    return units * index[-1] + sum(n * prices[symbol].close[-1] for symbol, n in held.items())


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize("text", RULES)
def test_the_cost_is_what_a_day_by_day_account_gives(text, seed):
    rule, book = parse_rule(text), book_of(*history(seed))
    real = [(s.day, s.symbol, s.shares, s.price, s.fee, None) for s in book.book.steps]
    result = replay(rule, book)
    assert result.decisions
    assert result.cost == approx(wealth(ruled_trades(rule, book), book) - wealth(real, book))
    assert result.curve[-1] == approx(result.cost)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rule_that_never_binds_costs_exactly_zero(seed):
    book = book_of(*history(seed, shorts=False))
    loose = {"max_position": 99, "max_sector": 99, "max_adds": 100, "loss_limit": 99}
    loose |= {"min_hold": 1, "max_losing_days": 3650, "pause_after_loss": 1}
    for kind, value in (loose | {"max_weekly_trades": 5}).items():
        result = replay(Rule(kind, value), book)
        assert (result.cost, result.decisions, set(result.curve)) == (0, 0, {0}), kind


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("text", RULES)
def test_cutting_off_later_prices_and_trades_changes_no_earlier_decision(text, seed):
    rule, cut = parse_rule(text), date.fromordinal(DAYS[260 + 35 * seed])
    whole = ruled_trades(rule, book_of(*history(seed)))
    early = ruled_trades(rule, book_of(*history(seed), as_of=str(cut)))
    assert early == [trade for trade in whole if trade[0] <= cut]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("text", [text for text in RULES if text not in CAPS])
def test_a_replayed_history_passes_its_own_check(text, seed):
    rule, (rows, prices) = parse_rule(text), history(seed)
    ruled = map(as_row, ruled_trades(rule, book_of(rows, prices)))
    assert check(rule, book_of(rows, prices), date.min).verdict == "broken"
    assert check(rule, book_of(list(ruled), prices), date.min).breaches == ()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("text", CAPS)
def test_a_capped_history_with_its_freed_cash_in_the_index_passes_its_own_check(text, seed):
    # A cap is a share of the real book. On still prices the ruled book is exactly as large.
    rule, (rows, prices) = parse_rule(text), history(seed, shorts=False, moving=False)
    book = book_of(rows, prices)
    trades = ruled_trades(rule, book)
    for step in book.book.steps:
        freed = step.shares - sum(t[2] for t in trades if t[:2] == (step.day, step.symbol))
        if abs(freed) > 1e-9:
            trades.append((step.day, "INDEX", freed, 100.0, 0, False))
    assert check(rule, book, date.min).verdict == "broken"
    assert check(rule, book_of(list(map(as_row, trades)), prices), date.min).breaches == ()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("text", RULES)
def test_the_shortcut_past_unbound_positions_changes_nothing(text, seed, monkeypatch):
    rule, book = parse_rule(text), book_of(*history(seed))
    quick = replay(rule, book)
    monkeypatch.setattr(type(policy_for(rule, book)), "may_bind", Policy.may_bind)
    assert replay(rule, book) == quick


@pytest.mark.parametrize("text", RULES)
def test_vet_foretells_the_check(text):
    rule, (rows, prices) = parse_rule(text), history(0)
    for step in book_of(rows, prices).book.steps[-25:]:
        before = book_of(rows[: step.number], prices, as_of=str(step.day))
        after = book_of(rows[: step.number + 1], prices, as_of=str(step.day))
        result = check(rule, after, date.fromordinal(step.day.toordinal() - 1))
        breached = any(breach.symbol == step.symbol for breach in result.breaches)
        blamed = breached and (step.grows or not result.missed_exits)
        verdict = vet(rule, before, Order(step.day, step.symbol, step.shares, step.price))
        assert (verdict == "breaks") == blamed
