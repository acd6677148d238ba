"""The modest facts that are praised when nothing better is there."""

import pytest

from support.stories import diagnosed, monday, said


def facts(weeks, shares=(10,) * 6, fee=0):
    rows = [
        f"{monday(week)} BUY {count} Q{week} 100 {fee}"
        for week, count in zip(weeks, shares, strict=True)
    ]
    return {strength.id: said(strength.fact) for strength in diagnosed(rows).strengths}


def test_openings_of_a_like_size():
    assert "between $1,000 and $1,500" in facts(range(6), (10, 11, 12, 13, 14, 15))["even_entries"]
    assert "even_entries" not in facts(range(6), (10, 11, 12, 13, 14, 16))


def test_few_trades_are_counted_only_while_the_export_runs():
    assert "6 times in the 9 months" in facts(range(0, 41, 8))["few_trades"]
    assert "few_trades" not in facts(range(6))


@pytest.mark.parametrize(("fee", "is_low"), [(0, False), (0.5, True), (2, False)])
def test_fees_must_be_listed_to_be_low(fee, is_low):
    assert ("low_fees" in facts(range(6), (10, 20, 10, 20, 10, 20), fee)) is is_low


@pytest.mark.parametrize(("end", "praised"), [(100, True), (50, False)])
def test_broad_gains_are_not_praised_where_the_account_lost(end, praised):
    picks = [f"01-06 BUY 10 P{n} 100" for n in range(5)]
    plan = [f"{month:02}-03 BUY 10 FUND 100" for month in range(2, 9)]
    ends = {f"P{n}": 130 for n in range(5)} | {"FUND": end}
    found = diagnosed(picks + plan, ends).strengths
    assert ("broad_gains" in {strength.id for strength in found}) is praised
