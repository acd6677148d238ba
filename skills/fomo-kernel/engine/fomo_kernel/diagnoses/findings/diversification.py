"""Many names, one bet: a sector, a theme, or stocks that simply move together."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.findings.sizing import RULE as POSITION_RULE
from fomo_kernel.diagnoses.findings.sizing import (
    single_bets,
    weight_of,
    whole,
    why_untrusted,
)
from fomo_kernel.diagnoses.hindsight import growth
from fomo_kernel.diagnoses.questions import ONE_BET
from fomo_kernel.diagnoses.report import (
    Examination,
    SymbolCase,
    Wording,
    by_symbol,
    fact_alone,
    report,
    untested,
)
from fomo_kernel.diagnoses.tendency import HabitResult
from fomo_kernel.model.finding import FALL, LEAST_COST, Exposure, Level
from fomo_kernel.model.market import Floats
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.rule import Rule
from fomo_kernel.rules.sizes import is_over, is_partial

_DAYS, _FEWEST_DAYS = 250, 120
_MOST_NAMES = 100
_ALIKE = 0.5  # correlation of daily returns
_ALIKE_BEYOND_MARKET = 0.3  # in a crash everything moves together, so this must hold as well
NAME = "diversification"
CAP = 0.4
RULE = Rule("max_sector", 100 * CAP)
_TOO_LARGE = 0.505  # the first weight that reads as more than half
_FEWEST_BETS = 2
# Without this much beside its largest name, a group is one large position and no more.
_BESIDE_THE_LARGEST = 0.1
_MOST_NAMED = 12


class CoMovement(Struct, frozen=True):
    """The largest holdings that have enough prices."""

    symbols: list[str]
    weights: Floats
    returns: Floats  # symbol by day, less their mean
    own_returns: Floats  # with the market's part taken out

    def bets(self, symbols: Iterable[str], beyond_market: bool = False) -> float | None:
        """The number of independent stocks that would spread risk as well as these do."""
        chosen = np.isin(self.symbols, list(symbols))
        returns = (self.own_returns if beyond_market else self.returns)[chosen]
        weights = self.weights[chosen]
        together = float((weights @ returns).std())
        if len(weights) < 2 or not together:
            return None
        return min(float(len(weights)), (float(weights @ returns.std(axis=1)) / together) ** 2)

    def largest_cluster(self) -> list[str]:
        """The most weight that moves like any one of the holdings."""
        alike = (_correlation(self.returns) >= _ALIKE) & (
            _correlation(self.own_returns) >= _ALIKE_BEYOND_MARKET
        )
        members = alike[np.argmax(alike @ self.weights)]
        return [symbol for symbol, is_in in zip(self.symbols, members, strict=True) if is_in]


@worked_out_once
def _co_movement(portfolio: Portfolio) -> CoMovement | None:
    weights, measured = _long_weights(portfolio), {}
    for symbol in list(weights)[:_MOST_NAMES]:
        if (stock := growth(portfolio, symbol)) is not None:
            returns, market = _daily(stock), _daily(portfolio.grid.index[symbol])
            known = ~np.isnan(returns + market)
            if known.sum() >= _FEWEST_DAYS and returns[known].any() and market[known].any():
                returns, market = (
                    np.where(known, r - r[known].mean(), 0) for r in (returns, market)
                )
                beta = (returns @ market) / (market @ market)
                measured[symbol] = returns, returns - beta * market
    if len(measured) < 2:
        return None
    returns, own = (np.array(table) for table in zip(*measured.values(), strict=True))
    return CoMovement(list(measured), np.array([weights[s] for s in measured]), returns, own)


def _daily(level: Floats) -> Floats:
    return np.diff(np.log(level[-_DAYS - 1 :]))


def _correlation(returns: Floats) -> Floats:
    unit = returns / np.maximum(np.linalg.norm(returns, axis=1, keepdims=True), 1e-12)
    return np.asarray(unit @ unit.T)


class StockGroup(NamedTuple):
    kind: str  # sector, theme or cluster
    name: str
    weights: dict[str, float]  # largest first

    @property
    def weight(self) -> float:
        return sum(self.weights.values())

    @property
    def label(self) -> Message:
        return message(f"findings.groups.{self.kind}", name=self.name)

    @property
    def is_many(self) -> bool:
        return self.weight - max(self.weights.values()) >= _BESIDE_THE_LARGEST

    def is_too_large(self, portfolio: Portfolio) -> bool:
        return self.is_many and is_over(portfolio, self.weight, _TOO_LARGE)


def examine(conduct: Conduct, _: HabitResult) -> Examination:
    portfolio = conduct.portfolio
    if why := why_untrusted(portfolio):
        return untested(NAME, why)
    weights = _long_weights(portfolio)
    moves = _co_movement(portfolio)
    groups = named_groups(portfolio)
    heavy = [group for group in groups if group.is_too_large(portfolio)]
    if group := heavy[0] if heavy else _one_bet_by_movement(portfolio, moves):
        return _one_bet(conduct, group, moves)
    if len(weights) < 2:
        is_spread = sum(weights.values()) <= _TOO_LARGE and len(portfolio.positions) > len(weights)
        key, level = ("funds", Level.NONE) if is_spread else ("too_few", Level.UNTESTED)
        return report(conduct, NAME, level, fact_alone(f"findings.diversification.{key}"), [RULE])
    if not groups and not moves:
        unknown = fact_alone("findings.diversification.unknown")
        return report(conduct, NAME, Level.UNTESTED, unknown, [RULE])
    return report(conduct, NAME, Level.NONE, _spread(groups, moves), [RULE])


def largest_exposure(conduct: Conduct) -> Exposure | None:
    in_shares, with_contracts = _in_shares(conduct.portfolio), _with_contracts(conduct.portfolio)
    found = filter(None, (with_contracts, in_shares))
    return max(found, key=lambda exposure: round(exposure.weight, 9), default=None)


def _with_contracts(portfolio: Portfolio) -> Exposure | None:
    """The largest underlying, sector or theme among those that have money in contracts."""
    if is_partial(portfolio) or any(contract.weight is None for contract in portfolio.contracts):
        return None
    stakes, bets = portfolio.stakes, list[Exposure]()
    for underlying in dict.fromkeys(c.terms.underlying for c in portfolio.contracts if c.value):
        own = portfolio.market.instrument(underlying)
        bets.append(_counting_contracts(portfolio, underlying, [underlying]))
        for kind in () if own.exempt else ("sector", "theme"):
            name = getattr(own, kind)
            alike = [s for s in stakes if getattr(portfolio.market.instrument(s), kind) == name]
            if name and len(alike) > 1:
                bets.append(_counting_contracts(portfolio, StockGroup(kind, name, {}).label, alike))
    return max(bets, key=lambda bet: round(bet.weight, 9), default=None)


def _counting_contracts(portfolio: Portfolio, label: str | Message, symbols: list[str]) -> Exposure:
    money = sum(portfolio.stakes[symbol] for symbol in symbols)
    named = tuple(symbols[:_MOST_NAMED])
    return Exposure(label, named, money / portfolio.value, FALL, 0.0, with_contracts=money)


def _in_shares(portfolio: Portfolio) -> Exposure | None:
    positions = [position for position in portfolio.positions if position.shares > 0]
    if is_partial(portfolio) or not positions or any(p.weight is None for p in positions):
        return None
    weights = _long_weights(portfolio)
    groups = named_groups(portfolio)
    if cluster := _one_bet_by_movement(portfolio, _co_movement(portfolio)):
        groups.append(cluster)
    largest = next((p for p in positions if p.symbol in weights), positions[0])
    bets: list[tuple[StockGroup | None, dict[str, float]]] = [
        (None, {largest.symbol: weight_of(largest)}),
        *((group, group.weights) for group in groups if len(group.weights) > 1),
    ]
    group, members = max(bets, key=lambda bet: round(sum(bet[1].values()), 9))
    weight = sum(members.values())
    symbols = tuple(members)[:_MOST_NAMED]
    label, is_sector = (group.label, group.kind == "sector") if group else (largest.symbol, False)
    return Exposure(label, symbols, weight, FALL, FALL * weight * portfolio.value, is_sector)


def named_groups(portfolio: Portfolio) -> list[StockGroup]:
    """Sectors and themes, heaviest first. Stocks of unknown sector are in none."""
    members: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for symbol, weight in _long_weights(portfolio).items():
        instrument = portfolio.market.instrument(symbol)
        for kind, name in (("sector", instrument.sector), ("theme", instrument.theme)):
            if name:
                members[kind, name][symbol] = weight
    groups = (StockGroup(kind, name, weights) for (kind, name), weights in members.items())
    return sorted(groups, key=lambda group: round(group.weight, 9), reverse=True)


def _long_weights(portfolio: Portfolio) -> dict[str, float]:
    return {p.symbol: weight_of(p) for p in single_bets(portfolio) if p.shares > 0}


def _one_bet_by_movement(portfolio: Portfolio, moves: CoMovement | None) -> StockGroup | None:
    if moves is None or len(symbols := moves.largest_cluster()) < 2:
        return None
    weights = _long_weights(portfolio)
    group = StockGroup("cluster", "", {symbol: weights[symbol] for symbol in symbols})
    is_one_bet = (moves.bets(symbols) or _FEWEST_BETS) < _FEWEST_BETS
    return group if is_one_bet and group.is_too_large(portfolio) else None


def _one_bet(conduct: Conduct, group: StockGroup, moves: CoMovement | None) -> Examination:
    portfolio, symbols = conduct.portfolio, list(group.weights)
    at_risk = FALL * (group.weight - CAP) * portfolio.value
    held = (cycle for cycle in portfolio.book.cycles if not cycle.closed)
    buys = by_symbol(s for cycle in held for s in cycle.steps if s.is_decision and s.shares > 0)
    cases = [
        SymbolCase(symbol, buys.get(symbol, ()), at_risk * weight / group.weight)
        for symbol, weight in group.weights.items()
    ]
    fact = message(
        f"findings.diversification.{'cluster' if group.kind == 'cluster' else 'named'}",
        count=len(symbols),
        symbols=some_of(symbols, 3),
        group=group.label,
        weight=group.weight,
        whole=whole(portfolio),
    )
    asked = message("questions.one_bet.text", fact=fact)
    question = ONE_BET.ask(asked, NAME, at_risk, about=group.name, extent=group.weight)
    if moves and set(symbols) <= set(moves.symbols) and (bets := moves.bets(symbols)):
        fact = message("findings.diversification.with_bets", fact=fact, bets=bets)
    costs = conduct.replay(RULE).cost_by_symbol
    if sum(costs.values()) >= LEAST_COST > sum(costs.get(symbol, 0.0) for symbol in symbols):
        fact = message("findings.diversification.earlier", fact=fact)
    mirror = message(
        "findings.diversification.mirror",
        count=len(portfolio.positions),
        group=group.label,
        weight=group.weight,
    )
    wording, rules = Wording(fact, mirror), (RULE, POSITION_RULE)
    return report(conduct, NAME, Level.EVENT, wording, rules, cases, question=question)


def _spread(groups: list[StockGroup], moves: CoMovement | None) -> Wording:
    fact = message("findings.diversification.no_cluster")
    if groups:
        largest = groups[0]
        is_one = largest.weight > _TOO_LARGE and not largest.is_many
        fact = message(
            f"findings.diversification.{'mostly_one' if is_one else 'none'}",
            group=largest.label,
            weight=largest.weight,
            symbol=next(iter(largest.weights)),
        )
    if moves and (bets := moves.bets(moves.symbols)):
        return fact_alone(
            "findings.diversification.spread",
            fact=fact,
            count=len(moves.symbols),
            bets=bets,
            own_bets=moves.bets(moves.symbols, beyond_market=True) or bets,
        )
    return Wording(fact)
