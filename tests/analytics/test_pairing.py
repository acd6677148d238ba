from decimal import Decimal
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from fomo_kernel.analytics.pairing import cheapest_pairs

PAIRS = st.tuples(st.sampled_from("abc"), st.sampled_from("xyz"))


@given(
    st.dictionaries(PAIRS, st.integers(-9, 9)), st.lists(st.integers(0, 2), min_size=6, max_size=6)
)
def test_no_other_way_makes_more_pairs_or_costs_less(costs, sizes):
    counts = dict(zip("abcxyz", sizes, strict=True))
    firsts, seconds = ("".join(n * counts[n] for n in side).ljust(6) for side in ("abc", "xyz"))
    ways = (
        [costs[pair] for pair in zip(firsts, order, strict=True) if pair in costs]
        for order in set(permutations(seconds))
    )
    made = cheapest_pairs(costs, {name: Decimal(count) for name, count in counts.items()})
    found = -sum(made.values()), sum(costs[pair] * count for pair, count in made.items())
    assert found == min((-len(way), sum(way)) for way in ways)
    assert all(
        sum(n for pair, n in made.items() if name in pair) <= counts[name] for name in counts
    )
