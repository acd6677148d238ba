"""Options bought at or near expiry, or far from the money, against the other options bought."""

from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.chance import shortfall_evidence
from fomo_kernel.analytics.columns import added_up
from fomo_kernel.analytics.contract_tape import PUT
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.diagnoses.conduct import Conduct, round_figure
from fomo_kernel.diagnoses.contract_positions import ContractPositions, Stance
from fomo_kernel.diagnoses.from_fills import losses_at, report_losses
from fomo_kernel.diagnoses.questions import LONG_SHOT
from fomo_kernel.diagnoses.report import Examination, Wording, fact_alone, report, untested
from fomo_kernel.diagnoses.tendency import FEWEST_DECISIONS, HabitResult, Tendency, summed_by
from fomo_kernel.model.finding import FEWEST_POSITIONS, Level
from fomo_kernel.model.instrument import InstrumentKind
from fomo_kernel.model.market import Flags, Floats, Ints
from fomo_kernel.model.message import Message, Value, message
from fomo_kernel.model.rule import Rule
from fomo_kernel.rules.sizes import sizes_of
from fomo_kernel.rules.strikes import AT_THE_MONEY, far_out, relative_prices

EXPIRY, LOTTERY = "expiry", "lottery"
_WEEK, _HEDGE_DAYS = 7, 21
_OF_STOCKS = InstrumentKind.BROAD_MARKET_ETF, InstrumentKind.REGIONAL_ETF
_WORSE = 0.1  # of the premium, than both breaking even and the other options
_WIPED_OUT = -0.9
# Held to expiry, a fairly priced option's return has a variance of about this over its relative
# price: 2 at the money, and 10 one standard deviation out.
_FAIR_VARIANCE, _MOST_VARIANCE = 0.8, 25
_LEAST_VARIANCE = 0.05


class _Split(NamedTuple):
    """Closed positions that were opened for a premium."""

    shots: ContractPositions
    others: ContractPositions
    rule: Rule
    which: Message  # what the shots have in common
    lapsed: ContractPositions  # shots that expired with no row, and so have no known result


@worked_out_once
def _near_expiry(conduct: Conduct) -> _Split:
    """For someone who buys hardly any with a week to run, the line is the day of expiry."""
    days = np.nan_to_num(conduct.tickets.days_left[_bought(conduct).openings])
    on_the_day = (days >= _WEEK).sum() < FEWEST_DECISIONS <= min((days < 1).sum(), (days > 0).sum())
    limit = 1 if on_the_day else _WEEK
    which = message("findings.expiry.which", count=limit)
    rule = Rule("min_days_to_expiry", limit)
    return _split(conduct, days < limit, rule, which)


@worked_out_once
def _far_out(conduct: Conduct) -> _Split:
    rule, which = Rule("no_far_strikes"), message("findings.lottery.which")
    return _split(conduct, far_out(conduct.portfolio)[_bought(conduct).openings], rule, which)


_SPLITS = {EXPIRY: _near_expiry, LOTTERY: _far_out}


def _split(conduct: Conduct, is_shot: Flags, rule: Rule, which: Message) -> _Split:
    shots, others = _bought(conduct).among(is_shot), _bought(conduct).among(~is_shot)
    return _Split(shots.settled(), others.settled(), rule, which, shots.among(shots.lapsed))


@worked_out_once
def _bought(conduct: Conduct) -> ContractPositions:
    """A put on shares that are held is insurance, and is meant to expire worthless."""
    tape, tickets, bought = conduct.tape, conduct.tickets, conduct.contracts.of(Stance.BOUGHT)
    legs, leads = tickets.legs, tickets.leads[bought.openings]
    held = np.zeros(len(tickets))
    for symbol, puts in tickets.by_underlying(bought.openings[legs.terms.rights[leads] == PUT]):
        if (numbers := tape.by_symbol.get(symbol)) is not None:
            earlier = tape.rows[numbers].searchsorted(legs.rows[tickets.leads[puts]], "right")
            held[puts] = np.append(0.0, tape.held_after[numbers])[earlier]
    held, covered = held[bought.openings], legs.shares[leads] * legs.terms.multipliers[leads]
    is_insurance = (held > 0) & (2 * held >= covered)
    return bought.among(~(is_insurance | _insures_the_book(conduct, bought.openings)))


def _insures_the_book(conduct: Conduct, openings: Ints) -> Flags:
    """Puts on a stock index, with weeks to run, for no more than twice what is held in shares."""
    tickets, market = conduct.tickets, conduct.portfolio.market
    legs, leads = tickets.legs, tickets.leads[openings]
    insures = (legs.terms.rights[leads] == PUT) & (tickets.days_left[openings] >= _HEDGE_DAYS)
    if not (conduct.tape.steps and insures.any()):
        return np.zeros(len(openings), dtype=bool)
    insures[insures] = [
        market.instrument(tickets.underlyings[n]).kind in _OF_STOCKS for n in openings[insures]
    ]
    held = sizes_of(conduct.portfolio).values.sum(axis=0)[legs.rows[leads]]
    covered = (legs.shares * legs.terms.strikes * legs.terms.multipliers * legs.rates)[leads]
    return np.asarray(insures & (2 * held >= covered))


def test(name: str, conduct: Conduct) -> Tendency | None:
    """Do they return less than a fair bet would, and less than the others did?

    Long shots mostly lose even at a fair price, so losing often is no evidence. Where they were
    left to expire, the returns are taken to vary as a fair bet's would with its rare large win.
    """
    split = _SPLITS[name](conduct)
    if len(split.shots) < FEWEST_DECISIONS:
        return None
    returns, evidence = _returns(split.shots), 0.0
    usual = min(0.0, float(_returns(split.others).mean())) if _can_compare(split) else 0.0
    if max(float(returns.mean()), _return_of(split.shots)) <= usual - _WORSE:
        prices = relative_prices(conduct.portfolio)[split.shots.openings]
        fair = _FAIR_VARIANCE / np.nan_to_num(prices, nan=AT_THE_MONEY)
        unseen = fair.clip(max=_MOST_VARIANCE) * (returns <= _WIPED_OUT).mean()
        variances = np.maximum(unseen, max(_LEAST_VARIANCE, float(returns.var(ddof=1))))
        # Those opened on one day share their luck, so each day counts as one position.
        days = np.unique(split.shots.opened, return_inverse=True)[1]
        shares = 1 / np.bincount(days)[days]
        if days.max() + 1 >= FEWEST_DECISIONS:
            evidence = shortfall_evidence(
                summed_by(days, shares * (usual - returns)), summed_by(days, shares * variances)
            )
    return Tendency("long_shots", len(returns), _return_of(split.shots), usual, evidence)


def _returns(positions: ContractPositions) -> Floats:
    return np.maximum(-1.0, positions.results / positions.paid)


def _return_of(positions: ContractPositions) -> float:
    return positions.result / added_up(positions.paid)


def _can_compare(split: _Split) -> bool:
    return len(split.others) >= FEWEST_POSITIONS


def examine(name: str, conduct: Conduct, outcome: HabitResult) -> Examination:
    split = _SPLITS[name](conduct)
    shots = split.shots
    if not shots:
        if len(split.others) < FEWEST_DECISIONS:
            return untested(name, message("findings.long_shots.untested"))
        never = fact_alone("findings.long_shots.never", count=len(split.others), which=split.which)
        return report(conduct, name, Level.NONE, never, [split.rule])
    fact, lost = _fact(conduct, split), -shots.result
    is_worse = not _can_compare(split) or _return_of(shots) < _return_of(split.others)
    fewest = 2 if _can_compare(split) else FEWEST_POSITIONS
    is_event = is_worse and len(shots) >= fewest and lost >= conduct.material_in_contracts
    if not (is_event or outcome.is_habit):
        is_few = len(shots) + len(split.others) < FEWEST_DECISIONS
        level = Level.UNTESTED if is_few else Level.NONE
        return report(conduct, name, level, Wording(fact), [split.rule])
    mirror = message(
        "findings.long_shots.mirror", which=split.which, count=len(shots), lost=conduct.money(lost)
    )
    cap = Rule("max_premium", round_figure(float(np.median(shots.paid))))
    level, losses = outcome.level(is_event=True), losses_at(conduct, shots.openings, -shots.results)
    rules = split.rule, cap
    return report_losses(conduct, name, level, (fact, mirror), rules, losses, LONG_SHOT, name)


def _fact(conduct: Conduct, split: _Split) -> Message:
    def figures(positions: ContractPositions) -> dict[str, Value]:
        return {
            "count": len(positions),
            "result": conduct.money(positions.result),
            "share": _return_of(positions),
        }

    fact = message("findings.long_shots.fact", which=split.which, **figures(split.shots))
    if split.others:
        fact = message("findings.long_shots.beside", fact=fact, **figures(split.others))
    else:
        fact = message("findings.long_shots.all", fact=fact)
    if not split.lapsed:
        return fact
    paid = conduct.money(added_up(split.lapsed.paid))
    return message("findings.long_shots.lapsed", fact=fact, count=len(split.lapsed), paid=paid)
