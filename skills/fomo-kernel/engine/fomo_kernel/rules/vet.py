"""Whether a trade not yet made would keep a rule: the check, on a book that has the trade."""

from datetime import timedelta
from typing import Literal

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.book import Step
from fomo_kernel.model.rule import CUSTOM, Order, Rule
from fomo_kernel.rules.check import is_proven
from fomo_kernel.rules.exits import ExitPolicy
from fomo_kernel.rules.policy import policy_for
from fomo_kernel.rules.supposing import with_order
from fomo_kernel.rules.walk import Objection, walk


def vet(rule: Rule, portfolio: Portfolio, order: Order) -> Literal["keeps", "breaks", "unknown"]:
    if rule.kind == CUSTOM:
        return "unknown"
    supposed, steps = with_order(portfolio, order)
    policy = policy_for(rule, supposed)
    walked = walk(policy, order.day - timedelta(days=1))
    against = [item for item in walked.objections if any(_blames(item, step) for step in steps)]
    if any(is_proven(item, supposed) for item in against):
        return "breaks"
    adds_blind = (
        isinstance(policy, ExitPolicy)
        and not supposed.is_priced(order.symbol)
        and any(step.grows and not step.opens for step in steps)
    )
    return "unknown" if adds_blind or any(step in walked.unjudged for step in steps) else "keeps"


def _blames(item: Objection, step: Step) -> bool:
    """The rule cuts this very order, or the order adds to a position whose exit is due."""
    return item.step.cycle == step.cycle and step.grows if item.exit else item.step == step
