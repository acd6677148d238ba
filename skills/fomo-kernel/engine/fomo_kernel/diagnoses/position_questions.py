"""Questions about one sale or one losing position, which more than one finding may ask."""

from collections.abc import Iterator
from datetime import timedelta
from heapq import nlargest
from itertools import groupby

from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.hindsight import furthest_outrun, quick_exits
from fomo_kernel.diagnoses.questions import EXIT, HELD_LOSER
from fomo_kernel.model.book import Cycle, Step
from fomo_kernel.model.finding import Question, SoldEarly
from fomo_kernel.model.message import message
from fomo_kernel.model.money import Money

_RECENT = timedelta(days=60)  # after this a reason is made up, and little is left to follow up
_LARGE_SALE = 0.05  # of the book
_LATER_MOVE = 0.1  # about how far a stock strays from the index while a sale is followed up
_MOST_SALES = 3


def about_sale(conduct: Conduct, sale: Step, finding: str | None, stake: float) -> Question:
    cycle = conduct.portfolio.book.cycles[sale.cycle]
    # A day's sales with no buy between them are one way out.
    runs = groupby(cycle.steps, lambda step: (step.day, step.grows, step.origin))
    sales = next(run for _, steps in runs if sale in (run := list(steps)))
    shares, amount = sum(s.shares for s in sales), sum(s.amount for s in sales)
    text = message(
        f"questions.exit.{'part' if sales[-1].held_after else 'whole'}",
        symbol=sale.symbol,
        day=str(sale.day),
        share=-shares / sales[0].held_before,
        amount=Money.of(amount, cycle.currency),
        gain=sum(s.gain_before * s.shares for s in sales) / shares,
    )
    return EXIT.ask(text, finding, stake, symbol=sale.symbol, day=sale.day)


def about_recent_sales(conduct: Conduct) -> Iterator[Question]:
    """Reasons are only of use if they are given before the outcome is known."""
    book = conduct.portfolio.book
    recent = conduct.tape.after(book.as_of - _RECENT)
    latest = {
        step.symbol: step
        for step in conduct.steps(conduct.decided & recent & ~quick_exits(conduct))
        if 0 < step.held_before <= -2 * step.shares
        and step.cost_before
        and not conduct.delivered[step.cycle]
        and step.symbol not in book.unseen
    }
    for sale in nlargest(_MOST_SALES, latest.values(), key=lambda step: conduct.amount([step])):
        if conduct.share(amount := conduct.amount([sale])) >= _LARGE_SALE:
            yield about_sale(conduct, sale, None, _LATER_MOVE * amount)


def sold_too_soon(conduct: Conduct) -> tuple[SoldEarly, Question] | None:
    if (outrun := furthest_outrun(conduct)) is None:
        return None
    sale = outrun.sale
    fact = message(
        "findings.sold_early.fact",
        symbol=sale.symbol,
        day=str(sale.day),
        gain=sale.gain_before,
        missed=conduct.money(outrun.missed),
    )
    beside = "alone" if not outrun.others else "saved" if outrun.saved >= 0 else "missed"
    told = message(
        f"findings.sold_early.{beside}",
        fact=fact,
        count=outrun.others,
        amount=conduct.money(abs(outrun.saved)),
    )
    asked = message("questions.exit.outran", fact=fact)
    question = EXIT.ask(asked, None, outrun.missed, symbol=sale.symbol, day=sale.day)
    return SoldEarly(sale.symbol, outrun.missed, told), question


def about_held_loser(conduct: Conduct, cycle: Cycle, finding: str) -> Question:
    result = conduct.result(cycle)
    state = "closed" if cycle.closed else "open" if cycle.steps[0].is_decision else "undated"
    text = message(
        f"questions.held_loser.{state}",
        symbol=cycle.symbol,
        days=conduct.days_held(cycle),
        depth=-conduct.gain_now(cycle),
        loss=conduct.money(-result),
    )
    return HELD_LOSER.ask(text, finding, max(0.0, -result), symbol=cycle.symbol, day=cycle.opened)
