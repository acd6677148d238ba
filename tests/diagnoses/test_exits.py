"""The story of the exits stays put from one week to the next."""

import pytest
from msgspec.structs import replace

from fomo_kernel.diagnoses.diagnose import diagnose, diagnose_with_steps
from fomo_kernel.diagnoses.tendency import Tendency, strongest
from fomo_kernel.model.rule import Recalled
from fomo_kernel.model.session import Flagged, Session
from fomo_kernel.workflow.memory import Memory
from support.rule_books import WIDE, series
from support.stories import book_of, diagnosed, finding, monday, said, wandering

FALLEN = {"INDEX": series(wandering("INDEX", {"02-17": 100, "03-17": 80, "08-04": 102}))}
PANIC = WIDE + [f"03-17 SELL 100 W{n} 80" for n in range(6)]
BACK = [f"08-04 BUY 100 W{n} 100" for n in range(5)]


def exits_of(winners_sold, losers_sold, shown=()):
    """Twenty stocks rise to 130, and twelve fall to 70 and end at 40. The losers go last."""
    names = [*(f"G{n}" for n in range(20)), *(f"L{n}" for n in range(12))]
    rows = [f"01-06 BUY {100 if name[0] == 'G' else 186} {name} 100" for name in names]
    rows += [f"{monday(6 + n)} SELL 10 G{n} 130" for n in range(winners_sold)]
    rows += [f"{monday(28 + n)} SELL 10 L{n} 70" for n in range(losers_sold)]
    paths = {
        "G": {"01-06": 100, "02-10": 130, "12-31": 130},
        "L": {"01-06": 100, "02-10": 70, "10-31": 70, "12-31": 40},
    }
    prices = {name: series(wandering(name, paths[name[0]])) for name in names}
    book = book_of(rows, prices=prices | {"INDEX": {"01-01": 100}})
    remembered = replace(book, recalled=Recalled(habits=dict.fromkeys(shown, "sold_winners")))
    return finding(diagnose(remembered), "exits")


def test_a_habit_once_shown_outlasts_a_dip_in_its_evidence():
    assert exits_of(12, 0).level == "habit"
    assert exits_of(12, 2).level == "event"
    assert exits_of(12, 2, shown=["exits"]).level == "habit"


def test_a_habit_is_told_by_the_same_sign_while_that_one_leans():
    first, second, weak = (
        Tendency(s, 9, 0.8, 0.4, e) for s, e in zip("abc", (90, 120, 3), strict=True)
    )
    habit = strongest((1, first), (1, second), (1, weak))
    assert [habit.told_by(sign).sign for sign in ("a", "c", "")] == ["a", "b", "b"]
    assert habit.told_by("a").evidence == 71


def test_memory_keeps_the_habits_of_every_review_that_stands():
    def review(number, *flagged):
        found = tuple(Flagged(name, level, 1.0, 5, (), "sign") for name, level in flagged)
        return Session(str(number), number, "review", monday(number), "en", flagged=found)

    reviews = review(1, ("exits", "habit"), ("sizing", "event")), review(2, ("chasing", "habit"))
    undo = Session("3", 3, "undo", monday(3), "en", undoes="2")
    assert Memory(reviews).recalled.habits == {"exits": "sign", "chasing": "sign"}
    assert Memory((*reviews, undo)).recalled.habits == {"exits": "sign"}


def test_when_the_habit_has_faded_its_money_is_still_an_event():
    assert not exits_of(8, 12).flagged
    faded = exits_of(8, 12, shown=["exits"])
    assert faded.faded and said(faded.fact).startswith("You held on to 12 stocks")
    # 12 stocks of 186 shares could have gone near 79, and all but 10 of each stayed until 40.
    assert faded.cost == pytest.approx(12 * (176 * 39 + 10 * 9), rel=0.05)


def test_the_evidence_is_in_the_losers_that_cost_the_money():
    found = exits_of(12, 0)
    assert {symbol[0] for symbol in found.symbols} == {"L"} and found.decisions == 12
    assert all(e.effect == found.cost_by_symbol[e.symbol] > 0 for e in found.evidence)
    assert len(found.evidence) == 6


@pytest.mark.parametrize(("sold_again", "kept"), [(100, 0), (60, 40)])
def test_a_day_trade_is_no_buying_back(sold_again, kept):
    day_trade = ["09-01 BUY 100 W5 100", f"09-01 SELL {sold_again} W5 101"]
    found = finding(diagnosed(PANIC + BACK + day_trade, prices=FALLEN), "exits")
    assert found.cost == pytest.approx((500 + kept) * 20)


def test_the_sales_in_a_fall_are_listed_with_the_buys_back():
    steps = diagnose_with_steps(book_of(PANIC + BACK, prices=FALLEN), {})[1]["exits"]
    assert [step.shares for step in steps] == [-100] * 6 + [100] * 5


def test_the_share_sold_in_a_fall_does_not_depend_on_later_money():
    facts = [
        finding(diagnosed(PANIC + BACK + later, prices=FALLEN), "exits").fact
        for later in ([], [f"10-06 BUY 100 N{n} 120" for n in range(12)])
    ]
    assert facts[0].values["share"] == pytest.approx(facts[1].values["share"])
    assert facts[0].values["share"] == pytest.approx(6 * 80 / (6 * 80 + 3 * 100), abs=0.01)


@pytest.mark.parametrize("is_a_trader", [False, True])
def test_ending_short_trades_as_always_is_no_selling_in_a_fall(is_a_trader):
    rows = [f"03-10 BUY 100 W{n} 82" for n in range(6)] + PANIC[len(WIDE) :] + BACK
    for n in range(12 * is_a_trader):
        rows += [f"{monday(34 + n)} BUY 9 S{n} 100", f"{monday(35 + n)} SELL 9 S{n} 100"]
    fact = said(finding(diagnosed(rows, prices=FALLEN), "exits").fact)
    assert ("off its high" in fact) is not is_a_trader
