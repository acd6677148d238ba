"""A small run of the benchmark, so that a broken test for a habit shows at once."""

import pytest

from benchmarks.calibration.__main__ import ACCUSED, STYLES, measure, tables

SEEDS = range(8)
STRONG = [style for style in STYLES if style.name.endswith(("x8", "x2.5"))]
INNOCENT = [style for style in STYLES if not style.habit]


@pytest.fixture(scope="module")
def tally():
    return measure(STRONG + INNOCENT, SEEDS, [150])


def test_strong_habits_are_found(tally):
    assert min(tally[style.name, 150, style.habit] for style in STRONG) >= len(SEEDS) - 1


def test_the_innocent_are_seldom_accused(tally):
    accused = sum(tally[style.name, 150, ACCUSED] for style in INNOCENT)
    assert accused <= 0.07 * len(INNOCENT) * len(SEEDS)


def test_every_style_has_a_row(tally):
    printed = tables(list(STYLES), tally, len(SEEDS))
    assert all(f"| {style.name} |" in printed for style in STYLES)
