"""What holds for every history, however odd."""

from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from fomo_kernel.diagnoses.diagnose import EXAMINERS
from fomo_kernel.diagnoses.questions import still_open
from fomo_kernel.diagnoses.verdict import settle
from support.rule_books import day
from support.stories import diagnosed, reply, said

CURRENCIES = {"AA": "USD", "BB": "USD", "CC": "USD", "DD": "USD", "EE": "EUR"}
ROWS = st.lists(
    st.builds(
        lambda days, action, shares, symbol, price, fee: (
            f"{day('01-06') + timedelta(days)} {action} {shares} {symbol} {price} {fee} "
            + CURRENCIES[symbol]
        ),
        st.integers(0, 359),
        st.sampled_from(["BUY"] * 5 + ["SELL"] * 2 + ["SHORT", "COVER", "REINVEST"]),
        st.sampled_from([0.5, 10, 10, 100]),
        st.sampled_from(list(CURRENCIES)),
        st.sampled_from([1, 50, 80, 100, 140]),
        st.sampled_from([0, 30]),
    ),
    max_size=40,
)
MARKETS = st.sampled_from(
    [{}, {"unpriced": "all"}, {"unpriced": ("AA", "INDEX")}, {"rates": {"EUR": {"01-01": 1.1}}}]
)


@given(ROWS, MARKETS, st.data())
def test_any_history_and_any_answers_give_a_card(rows, market, data):
    diagnosis = diagnosed(rows, horizons={"AA": 10}, **market)
    assert diagnosis == diagnosed(rows, horizons={"AA": 10}, **market)
    replies = [
        reply(diagnosis, question.id, data.draw(st.sampled_from(question.choices)))
        for question in diagnosis.questions
    ]
    verdict = settle(diagnosis, replies)
    assert [finding.id for finding in verdict.findings] == list(EXAMINERS)
    assert (verdict.focus is None) == (not any(finding.flagged for finding in verdict.findings))
    assert 1 <= len(verdict.candidates) <= 3
    assert still_open(diagnosis, replies) == ()
    for sentence in (verdict.mirror, *verdict.explained, *(f.fact for f in verdict.findings)):
        assert "nan" not in said(sentence).split()
