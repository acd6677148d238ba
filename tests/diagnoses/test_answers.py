import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from fomo_kernel.diagnoses.diagnose import diagnose
from fomo_kernel.diagnoses.questions import ADD_TO_LOSER, KINDS, still_open
from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.model.rule import Recalled
from fomo_kernel.render.words import Words, languages
from support.product import SKILL
from support.rule_books import WIDE, series
from support.stories import book_of, diagnosed, finding, focus, monday, reply, said, wandering

AA = ["01-06 BUY 50 AA 100", "03-03 BUY 200 AA 80"]
BB = ["01-06 BUY 50 BB 100", "04-07 BUY 150 BB 70"]
LARGE = ["01-06 BUY 500 CC 100"]


def averaged(*rows):
    return diagnosed([*WIDE, *rows], {"AA": 40, "BB": 40}, prices={"INDEX": {"01-01": 100}})


def open_ids(diagnosis, replies):
    return [question.id for question in still_open(diagnosis, replies)]


def test_questions_come_by_money_and_carry_their_facts():
    diagnosis = averaged(*AA, *BB)
    assert open_ids(diagnosis, []) == ["add-AA", "add-BB"]
    assert said(diagnosis.questions[0].text) == (
        "On 2025-03-03 you added $16,000 to AA, 20% below your average cost. "
        "The position now stands at -52%. What was behind the latest add?"
    )


def test_a_planned_tranche_moves_the_card_on():
    diagnosis = averaged(*AA, *LARGE)
    assert focus(diagnosis) == "averaging_down"
    verdict = settle(diagnosis, [reply(diagnosis, "add-AA", "planned_tranche")])
    assert verdict.focus.id == "sizing"
    assert finding(verdict, "averaging_down").level == "none"
    assert verdict.candidates[0].rule.id == "max_position:20"


def test_an_answer_removes_only_its_own_symbol():
    diagnosis = averaged(*AA, *BB)
    assert finding(diagnosis, "averaging_down").cost == pytest.approx(200 * 40 + 150 * 30)
    leak = settle(diagnosis, [reply(diagnosis, "add-AA", "planned_tranche")]).focus
    assert (leak.symbols, leak.decisions, leak.cost) == (("BB",), 1, pytest.approx(150 * 30))
    assert {item.symbol for item in leak.evidence} == {"BB"}
    assert "$10,500 to BB" in said(leak.fact)
    assert "BB" in said(leak.mirror)


def test_what_is_left_must_be_material():
    diagnosis = averaged(*AA, "01-06 BUY 50 BB 100", "04-07 BUY 5 BB 70")
    verdict = settle(diagnosis, [reply(diagnosis, "add-AA", "planned_tranche")])
    assert verdict.focus is None
    assert "Your answers so far explain" in said(verdict.mirror)


@pytest.mark.parametrize("choice", ["price_only", "valuation_change", "skip"])
def test_other_answers_leave_the_leak(choice):
    diagnosis = averaged(*AA)
    assert focus(diagnosis, [reply(diagnosis, "add-AA", choice)]) == "averaging_down"


def test_new_evidence_is_quoted_with_its_source():
    diagnosis = averaged(*AA)
    answer = reply(diagnosis, "add-AA", "new_evidence", claim="Orders doubled", source="Q1 call")
    verdict = settle(diagnosis, [answer])
    assert verdict.focus is None
    assert "“Orders doubled” (Q1 call)" in said(verdict.explained[0])


def test_an_answer_holds_until_the_next_add():
    earlier = [reply(averaged(*AA), "add-AA", "planned_tranche")]
    same, changed = averaged(*AA, "06-02 BUY 10 DD 5"), averaged(*AA, "06-02 BUY 10 AA 60")
    assert (open_ids(same, earlier), focus(same, earlier)) == ([], None)
    assert (open_ids(changed, earlier), focus(changed, earlier)) == (["add-AA"], "averaging_down")


def test_an_accepted_weight_holds_until_it_is_much_larger():
    earlier = [reply(diagnosed(WIDE + LARGE), "size-CC", "deliberate")]
    assert focus(diagnosed(WIDE + LARGE, {"CC": 110}), earlier) is None
    assert focus(diagnosed(WIDE + LARGE, {"CC": 160}), earlier) == "sizing"


def test_a_later_reply_outranks_an_earlier_one_but_a_skip_does_not():
    diagnosis = averaged(*AA)
    planned, cheaper, skip = (
        reply(diagnosis, "add-AA", choice) for choice in ("planned_tranche", "price_only", "skip")
    )
    assert focus(diagnosis, [planned, cheaper]) == "averaging_down"
    assert focus(diagnosis, [cheaper, planned, skip]) is None
    assert open_ids(diagnosis, [skip]) == ["add-AA"]


def test_a_large_recent_sale_is_asked_about_once():
    diagnosis = diagnosed([*WIDE, "03-03 SELL 100 W0 110", "12-08 SELL 100 W1 120"])
    (question,) = diagnosis.questions
    assert (question.id, question.kind, str(question.day)) == ("exit-W1", "exit", "2025-12-08")
    assert open_ids(diagnosis, [reply(diagnosis, "exit-W1", "skip")]) == []


def test_ids_are_safe_in_a_shell_and_stay_apart():
    ids = {ADD_TO_LOSER.id(symbol) for symbol in ("BRK-B", "2330.TW", "台積電", "鴻海", "a b;$(c)")}
    assert len(ids) == 5
    assert all(re.fullmatch(r"[A-Za-z0-9.-]{1,24}", name) for name in ids)


@pytest.mark.parametrize("language", languages())
def test_every_choice_has_a_label_and_an_acknowledgement(language):
    for kind in KINDS.values():
        block = Words(language).entry(f"questions.{kind.name}")
        assert tuple(block["choices"]) == tuple(block["heard"]) == kind.choices
        assert 2 <= len(kind.choices) <= 4


def test_a_diagnosis_stays_small():
    rows = [
        f"{when} BUY 50 L{n} {p}" for n in range(60) for when, p in (("01-06", 90), ("03-03", 70))
    ]
    diagnosis = diagnosed(rows, {f"L{n}": 50 for n in range(60)})
    leak = finding(diagnosis, "averaging_down")
    assert (leak.decisions, len(leak.symbols), len(leak.evidence)) == (60, 12, 6)
    assert len(diagnosis.questions) == 8


def test_settling_needs_no_numpy():
    code = "import sys, fomo_kernel.diagnoses.verdict; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=SKILL / "engine").returncode == 0


def test_a_strategy_is_set_against_the_trades_that_follow_it():
    weeks = {f"H{n}": 6 + 4 * n for n in range(10)}
    prices = {
        name: series(wandering(name, {monday(week - 4): 75, monday(week): 100, "12-31": 80}))
        for name, week in weeks.items()
    }
    rows = [f"{monday(week)} BUY 50 {name} 100" for name, week in weeks.items()]
    book = book_of(rows, prices=prices | {"INDEX": {"01-01": 100}})
    said_so = Recalled(strategies={"chasing": monday(35)})
    diagnosis = diagnose(replace(book, recalled=said_so))
    verdict = settle(diagnosis, [reply(diagnosis, "run-up", "strategy")])
    assert not finding(verdict, "chasing").flagged
    heard, later = map(said, verdict.explained)
    assert "have still cost $10,000" in heard and "freed cash in the index" in heard
    assert "2 more such trades, $2,000 behind" in later
