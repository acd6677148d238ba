"""One record against its plan, and several together. Figures are worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fomo_kernel.journal.record import Actual, Planned, RiskPlan

MOVED = {"stop_moved": True, "stop_move_planned": False}
WON = {"outcome": "win", "actual": {"exit": 46.2}}


def tags(report):
    return {item["tag"] for item in report["behavioral_pattern_tags"]}


def severities(report, topic):
    return {note["severity"] for note in report["risk_manager_notes"] if note["topic"] == topic}


def test_a_loss_by_the_plan_is_randomness(report, record):
    result = report(record(postmortem={"root_cause": "execution"}))
    assert (result["overall_verdict"], tags(result)) == ("OK", {"no_pattern_detected"})
    assert result["summary"]["primary_root_cause"] == "randomness"
    assert set(result["scores"].values()) == {100}
    assert result["next_session_operating_rules"] == []


def test_a_profitable_breach_is_still_a_breach(report, record):
    changes = {"actual": {"exit": 46, **MOVED}, "postmortem": {"root_cause": "randomness"}}
    result = report(record(outcome="win", **changes))
    assert result["overall_verdict"] == "RULE_VIOLATION"
    assert result["summary"]["primary_root_cause"] == "execution"


@pytest.mark.parametrize(
    ("planned", "actual"),
    [({}, {}), ({"stop": 42, "target": 34}, {"entry": 39.8, "exit": 42.1})],
    ids=["long", "short"],
)
def test_r_and_slippage(report, record, planned, actual):
    assert report(record(planned=planned, actual=actual))["trades"][0]["figures"] == {
        "planned_reward_r": 3, "result_r": -1.15, "partial_r": None,
        "entry_slippage_r": 0.1, "stop_slippage_r": 0.05, "target_shortfall_r": 4.05,
    }  # fmt: skip


def test_trims_count_by_their_fraction(report, record):
    actual = {"entry": 40, "exit": 40, "trims": [{"price": 44, "fraction": 0.25}]}
    assert report(record(actual=actual))["trades"][0]["figures"]["result_r"] == 0.5


@pytest.mark.parametrize(
    ("topic", "field", "limit_field", "value", "limit", "severity", "verdict"),
    [
        ("position_size", "risk_r", "max_risk_per_trade_r", *case)
        for case in [
            (0.7, 0.7, "info", "OK"),
            (0, 0, "info", "OK"),
            (0.875, 0.7, "warning", "REVIEW_REQUIRED"),
            ("0.876", "0.7", "critical", "RULE_VIOLATION"),
            (0.1, 0, "critical", "RULE_VIOLATION"),
            (1.5, 2, "info", "OK"),
            (1.25, None, "warning", "REVIEW_REQUIRED"),
        ]
    ]
    + [
        (topic, field, f"max_{field}", *case)
        for topic, field in [
            ("portfolio_heat", "portfolio_heat_r"),
            ("loss_limit", "weekly_loss_r"),
            ("correlation", "correlated_risk_r"),
        ]
        for case in [
            (2.96, 3.3, "info", "OK"),
            (2.97, 3.3, "warning", "WARN"),
            (3.3, 3.3, "warning", "WARN"),
            (3.31, 3.3, "critical", "RULE_VIOLATION"),
            (0, 0, "info", "OK"),
        ]
    ],
)
def test_limits(report, record, topic, field, limit_field, value, limit, severity, verdict):
    result = report(record(actual={field: value}, risk_plan={limit_field: limit}))
    assert (severities(result, topic), result["overall_verdict"]) == ({severity}, verdict)


@pytest.mark.parametrize(
    ("changes", "verdict", "tag"),
    [
        ({"planned": {"thesis_recorded_before_entry": False}}, "REVIEW_REQUIRED", None),
        ({"planned": {"stop": None}}, "WARN", None),
        ({"planned": {"stop": None, "invalidation": "The contract lapses"}}, "OK", None),
        ({"planned": {"setup_confirmed": False}}, "REVIEW_REQUIRED", "fomo_entry"),
        ({"planned": {"market_regime": "Cash priority"}}, "RULE_VIOLATION", None),
        ({"actual": {"traded_against_regime": True}}, "RULE_VIOLATION", None),
        ({"actual": {"stop_moved": True}}, "WARN", None),
        ({"actual": {"stop_moved": True, "stop_move_planned": True}}, "OK", None),
        ({"actual": {**MOVED, "exit": 30}}, "RULE_VIOLATION", "stop_moved"),
        ({"actual": {**MOVED, "new_stop": 35, "stop_ignored": True}},
         "RULE_VIOLATION", "loss_aversion"),
        ({"actual": {**MOVED, "risk_r": 2}}, "COOL_DOWN", "rule_drift"),
        ({"actual": {"risk_r": None}}, "WARN", "unknown_size_discipline"),
        ({"actual": {"entry": 40.8}}, "WARN", None),
        ({"actual": {"entry": 41.5}}, "REVIEW_REQUIRED", "fomo_entry"),
        ({"actual": {"exit": 36}}, "REVIEW_REQUIRED", None),
        ({"actual": {"exit": 36, "gapped": True}}, "OK", None),
        ({"actual": {"exit": 39.5}}, "OK", None),
        ({"actual": {"exit": 39.5, "premature_exit": True}}, "REVIEW_REQUIRED", "premature_exit"),
        ({"actual": {"hesitated": True}}, "REVIEW_REQUIRED", "hesitation"),
        ({"actual": {"adds": [{"price": 39, "planned": True}]}}, "OK", None),
        ({"actual": {"adds": [{"price": 39}]}}, "REVIEW_REQUIRED", "loss_aversion"),
        ({"actual": {"adds": [{"price": 43, "planned": False}]}}, "REVIEW_REQUIRED", None),
        ({"actual": {"adds": [{"price": 39, "planned": False}], "risk_r": 2}},
         "RULE_VIOLATION", "size_creep"),
        ({"actual": {"trims": [{"planned": False}]}}, "REVIEW_REQUIRED", None),
        ({"actual": {"partial_exit": 42}, "planned": {"partial_target": 44}}, "WARN", None),
        ({"actual": {"correlated_positions": ["WRACK", "DULSE"]}}, "REVIEW_REQUIRED", None),
        ({"monthly": {"consecutive_losses": 2}}, "OK", None),
        ({"monthly": {"consecutive_losses": 3}}, "REVIEW_REQUIRED", None),
        ({"monthly": {"consecutive_losses": "4"}}, "COOL_DOWN", None),
        ({"monthly": {"rule_violations": 1}, "actual": MOVED}, "RULE_VIOLATION", "stop_moved"),
        ({"monthly": {"rule_violations": 2}}, "COOL_DOWN", "rule_drift"),
        ({"journal": {"emotions": ["revenge"]}, "monthly": {"consecutive_losses": 1}},
         "REVIEW_REQUIRED", "revenge_trade"),
        ({"journal": {"emotions": ["revenge"]}, "monthly": {"consecutive_losses": 2}},
         "COOL_DOWN", "revenge_trade"),
        ({"journal": {"reflection": "連虧兩筆之後只想賺回來"}}, "COOL_DOWN", "revenge_trade"),
    ],
)  # fmt: skip
def test_verdicts(report, record, changes, verdict, tag):
    result = report(record(**changes))
    assert result["overall_verdict"] == verdict
    assert (tag or "no_pattern_detected") in tags(result)


def test_rules_follow_from_the_findings(report, record):
    changes = {"actual": {"risk_r": 1.2}, "journal": {"emotions": "revenge"}}
    day, half = report(record(**changes))["next_session_operating_rules"]
    assert "review-only" in day["rule"] and day["duration"] == "the next trading day"
    assert "0.5R" in half["rule"] and half["duration"] == "the next 2 trades"


FIELDS = [
    (part, name)
    for part, kind in (("planned", Planned), ("actual", Actual), ("risk_plan", RiskPlan))
    for name in kind.__struct_fields__
]


@given(st.sets(st.sampled_from(FIELDS)), st.sets(st.sampled_from(["planned", "actual"])))
def test_what_is_missing_is_never_a_breach(report, record, fields, parts):
    sparse = record(**{p: {n: None for part, n in fields if part == p} for p, _ in FIELDS})
    result = report(sparse | dict.fromkeys(parts))
    assert result["overall_verdict"] in ("OK", "WARN") and "size_creep" not in tags(result)


def test_an_empty_record_is_unclear(report):
    result = report({})
    assert {item["status"] for item in result["process_adherence_findings"]} == {"unclear"}
    assert (result["overall_verdict"], result["scores"]["review_quality_score"]) == ("WARN", 0)


def test_several_records_are_aggregated(report, record):
    result = report(
        record(trade_id="a", **WON),
        record(trade_id="b", actual={"risk_r": 1.2}),
        record(trade_id="c", actual={"risk_r": 1.1, "exit": 38.2}),
        record(trade_id="d", outcome="win", actual={"exit": 46.2, "risk_r": 0.5}),
    )
    totals = result["aggregate"]
    assert (result["review_type"], result["summary"]["outcome"]) == ("monthly_aggregate", "mixed")
    assert totals["recurring_findings"] == [
        {"finding": "position_size", "count": 2, "trades": ["b", "c"]}
    ]
    assert totals["streaks"] == {"longest_losing": 2, "longest_winning": 1, "current_losing": 0}
    assert totals["size_after_win"] == {"trades": 1, "average_risk_r": 1.2}
    assert totals["size_after_loss"] == {"trades": 2, "average_risk_r": 0.8}
    assert (totals["on_plan"]["total_r"], totals["off_plan"]["total_r"]) == (6, -2.15)
    assert "overconfidence_after_winner" in tags(result)


def test_dates_decide_the_order(report, record):
    losses = [record(trade_id=f"t{n}", closed=f"2025-04-0{n}") for n in (1, 2, 3, 4)]
    win = record(trade_id="w", closed="2025-04-09", **WON)
    assert report(*losses[:2], win, *losses[2:])["overall_verdict"] == "COOL_DOWN"
    assert report(*losses[:2], win | {"closed": None}, *losses[2:])["overall_verdict"] == "OK"


def test_revenge_is_judged_by_what_came_before_it(report, record):
    losses = [record(trade_id=name) for name in "ab"]
    revenge = record(trade_id="r", journal={"emotions": ["revenge"]}, **WON)
    assert report(*losses, revenge)["overall_verdict"] == "COOL_DOWN"
    assert report(revenge, *losses)["overall_verdict"] == "REVIEW_REQUIRED"


def test_one_act_in_two_records_counts_once(report, record):
    moved = record(actual=MOVED)
    part = moved | {"review_type": "partial_close", "outcome": "open"}
    month = {"review_type": "monthly_aggregate", "monthly": {"rule_violations": 1}}
    for other in (moved, part, month):
        assert report(other, moved)["overall_verdict"] == "RULE_VIOLATION"
    assert report(moved | {"trade_id": "other"}, moved)["overall_verdict"] == "COOL_DOWN"


def test_a_month_may_hold_its_trades(report, record):
    result = report({"monthly": {"trades": [record(trade_id="a"), record(trade_id="b", **WON)]}})
    assert (result["overall_verdict"], result["aggregate"]["trades"]) == ("OK", 2)


def test_an_add_to_a_loser_is_off_plan_only_where_there_was_a_plan(report, record):
    added = record(actual={"adds": [{"losing": True}]})
    assert report(added)["trades"][0]["adherence"] == "off_plan"
    assert report(added | {"planned": {}})["trades"][0]["adherence"] == "unclear"
