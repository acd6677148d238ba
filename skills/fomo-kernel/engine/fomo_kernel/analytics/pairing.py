"""As many pairs as can be made from two sides, at the least cost in all."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal

Pair = tuple[str, str]


def cheapest_pairs(costs: Mapping[Pair, int], counts: Mapping[str, Decimal]) -> dict[Pair, Decimal]:
    """How many of each pair. Only those in `costs` can be made, and no name is on both sides."""
    left, made = dict(counts), defaultdict[Pair, Decimal](Decimal)
    while chain := _cheapest_chain(costs, left, made):
        new, undone = chain[::2], chain[1::2]
        ends = new[-1][0], new[0][1]
        count = min(*(left[end] for end in ends), *(made[pair] for pair in undone))
        for end in ends:
            left[end] -= count
        for pair in new:
            made[pair] += count
        for pair in undone:
            made[pair] -= count
    return {pair: count for pair, count in made.items() if count}


def _cheapest_chain(
    costs: Mapping[Pair, int], left: Mapping[str, Decimal], made: Mapping[Pair, Decimal]
) -> list[Pair]:
    """Pairs to make and to undo in turn, which leave one more made (Bellman and Ford's method)."""
    reach = {first: 0 for first, _ in costs if left[first]}
    way: dict[str, Pair] = {}
    moves = [(*pair, cost, pair) for pair, cost in costs.items()]
    moves += [(pair[1], pair[0], -costs[pair], pair) for pair, count in made.items() if count]
    has_improved = True
    while has_improved:
        has_improved = False
        for start, end, cost, pair in moves:
            if start in reach and (end not in reach or reach[start] + cost < reach[end]):
                reach[end], way[end], has_improved = reach[start] + cost, pair, True
    free = (second for _, second in costs if left[second] and second in reach)
    chain, at = list[Pair](), min(free, key=reach.__getitem__, default="")
    while at in way:
        chain.append(way[at])
        at = way[at][way[at][0] == at]
    return chain
