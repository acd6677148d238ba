"""A finding whose cost is what some closed positions lost, which takes no market prices."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest

from msgspec.structs import replace

from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.questions import QuestionKind
from fomo_kernel.diagnoses.report import MOST_EVIDENCE, Examination, OrderLoss, SymbolCase, report
from fomo_kernel.model.finding import Level
from fomo_kernel.model.market import Floats, Ints
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.rule import Rule


def losses_at(conduct: Conduct, tickets: Ints, amounts: Floats) -> list[OrderLoss]:
    symbols = map(conduct.tickets.underlyings.__getitem__, tickets.tolist())
    return list(map(OrderLoss, symbols, conduct.tickets.lead_steps(tickets), amounts.tolist()))


def total(losses: Sequence[OrderLoss]) -> float:
    return sum(loss.amount for loss in losses)


def report_losses(
    conduct: Conduct,
    name: str,
    level: Level,
    wording: tuple[Message, Message],
    rules: Sequence[Rule],
    losses: Sequence[OrderLoss],
    kind: QuestionKind,
    about: str = "",
) -> Examination:
    """The cost is that of these very decisions, net of those among them that made money.

    `about` tells the question apart from another finding's of the same kind.
    """
    grouped = defaultdict(list)
    for loss in losses:
        grouped[loss.symbol].append(loss)
    cases = [
        SymbolCase(
            symbol, [loss.step for loss in own], sum(loss.at_risk for loss in own), total(own)
        )
        for symbol, own in grouped.items()
    ]
    cases.sort(key=lambda case: max(case.lost, case.at_risk), reverse=True)
    asked = message(f"questions.{kind.name}.text", fact=wording[1])
    question = kind.ask(
        asked,
        name,
        max(total(losses), sum(case.at_risk for case in cases)),
        about=about,
        extent=len(losses),
    )
    found = report(conduct, name, level, wording, rules, cases, question=question)
    way = -1 if total(losses) < 0 else 1
    largest = nlargest(MOST_EVIDENCE, losses, key=lambda loss: way * loss.amount)
    largest.sort(key=lambda loss: loss.step.day)
    finding = replace(
        found.finding,
        cost=None,
        cost_by_symbol={},
        cost_from_fills=total(losses),
        unpriced_by_symbol={case.symbol: case.lost for case in cases if case.lost},
        beyond_luck=False,
        evidence=tuple(
            conduct.portfolio.evidence(loss.step, loss.amount or None) for loss in largest
        ),
    )
    return found._replace(finding=finding, losses=losses)
