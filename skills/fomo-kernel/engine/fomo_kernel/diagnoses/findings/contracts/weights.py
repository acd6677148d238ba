"""Sizing with options counted: what is open on one underlying, against the whole account."""

from collections import defaultdict

from msgspec.structs import replace

from fomo_kernel.analytics.obligations import likely_unseen_covers
from fomo_kernel.diagnoses.conduct import Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import LOST_WHOLE, loss_in_a_fall
from fomo_kernel.diagnoses.findings import sizing
from fomo_kernel.diagnoses.questions import LARGE_POSITION
from fomo_kernel.diagnoses.report import Examination, SymbolCase, Telling, report, worded
from fomo_kernel.model.book import Holding
from fomo_kernel.model.contracts import Right
from fomo_kernel.model.finding import FALL, Level
from fomo_kernel.model.message import Value, message
from fomo_kernel.model.performance import Obligation, OpenContract
from fomo_kernel.model.rule import Rule
from fomo_kernel.rules.sizes import is_partial

_ONE_LOSS = FALL * sizing.CAP  # of the account: what the cap on shares lets one stock lose


def examine(conduct: Conduct) -> Examination | None:
    """One underlying too large today, once the open options on it are counted.

    An account that shows neither cash nor much in shares has no whole to weigh them against.
    """
    portfolio = conduct.portfolio
    in_shares = {position.symbol: abs(position.value or 0.0) for position in portfolio.positions}
    is_known = portfolio.cash is not None or 3 * sum(in_shares.values()) >= portfolio.value
    if not is_known or is_partial(portfolio) or any(c.weight is None for c in portfolio.contracts):
        return None
    if likely_unseen_covers(portfolio.book):
        return None
    in_options: dict[str, list[OpenContract]] = defaultdict(list)
    for contract in portfolio.contracts:
        if contract.value and contract.terms.right and _is_a_bet(conduct, contract):
            in_options[contract.terms.underlying].append(contract)
    openings = conduct.contracts.openings[conduct.contracts.closed == 0]
    still_open = dict(conduct.tickets.by_underlying(openings))
    cases, figures = [], dict[str, dict[str, Value]]()
    for symbol, every in in_options.items():
        own = in_options[symbol] = _without_insurance(every, portfolio.book.holdings.get(symbol))
        shares = 0.0 if portfolio.market.instrument(symbol).exempt else in_shares.get(symbol, 0.0)
        options = sum(each.value or 0.0 for each in own)
        if own and (weight := (shares + options) / portfolio.value) > sizing.TOO_LARGE:
            loss = _loss(FALL * shares, own, portfolio.book.holdings.get(symbol))
            opened = conduct.tickets.lead_steps(still_open[symbol]) if symbol in still_open else []
            cases.append(SymbolCase(symbol, opened, loss, materiality=1.0))
            figures[symbol] = {
                "symbol": symbol,
                "weight": weight,
                "options": conduct.money(options),
            }

    def tell(case: SymbolCase) -> Telling:
        fact, mirror = worded("findings.sizing.with_options", **figures[case.symbol])
        asked = message("questions.large_position.text", fact=fact)
        weight = portfolio.stakes[case.symbol] / portfolio.value
        question = LARGE_POSITION.ask(
            asked, sizing.NAME, case.at_risk, symbol=case.symbol, extent=weight
        )
        return Telling(fact, mirror, question)

    if not cases:
        return None
    cases.sort(key=lambda case: case.at_risk, reverse=True)
    is_bought = any(each.obligation is Obligation.PREMIUM for each in in_options[cases[0].symbol])
    limit = round_figure(_ONE_LOSS * portfolio.value)
    rules = [Rule("max_premium" if is_bought else "max_contract_loss", limit)]
    wording = sizing.with_others(tell(cases[0]), cases[1:])
    found = report(conduct, sizing.NAME, Level.EVENT, wording, rules, cases, tell=tell)
    # What the rule would have changed in closed positions is no cost of these open ones.
    finding = replace(
        found.finding,
        cost=0.0,
        cost_from_fills=None,
        unpriced_by_symbol={},
        rule=None,
        other_rules=tuple(rules),
    )
    return found._replace(finding=finding)


def _loss(on_shares: float, options: list[OpenContract], held: Holding | None) -> float:
    """Calls that were sold lose in a rise, and so never together with shares that are held."""
    is_long = on_shares and held and held.shares > 0
    sold_calls = (o for o in options if is_long and o.terms.right is Right.CALL and o.cost < 0)
    in_a_rise = sum(map(loss_in_a_fall, sold_calls))
    return max(in_a_rise, on_shares + sum(map(loss_in_a_fall, options)) - in_a_rise)


def _is_a_bet(conduct: Conduct, contract: OpenContract) -> bool:
    """Being obliged to buy a broad fund is no more concentration than holding it."""
    is_broad = conduct.portfolio.market.instrument(contract.terms.underlying).exempt
    return contract.obligation in LOST_WHOLE or not is_broad


def _without_insurance(options: list[OpenContract], held: Holding | None) -> list[OpenContract]:
    """Puts on shares that are held only take risk away."""
    puts = [each for each in options if each.is_bought_put]
    is_insured = held and 2 * held.shares >= sum(
        put.quantity * put.terms.multiplier for put in puts
    )
    return [each for each in options if not (is_insured and each in puts)]
