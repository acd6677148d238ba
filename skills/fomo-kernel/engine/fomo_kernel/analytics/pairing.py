"""As many pairs as can be made from two sides, at the least cost in all: the Hungarian method."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from heapq import heapify, heappop, heappush

Pair = tuple[str, str]

_NOBODY = ""  # the partner of what stays alone, dearer than any way of pairing it


def cheapest_pairs(costs: Mapping[Pair, int], counts: Mapping[str, Decimal]) -> dict[Pair, Decimal]:
    """How many of each pair. Only those in `costs` can be made, and no name is on both sides."""
    pairing = _Pairing(costs, counts)
    for first in pairing.offers:
        while pairing.left[first]:
            pairing.place(first)
    return {
        (first, second): count
        for second, takers in pairing.taken.items()
        for first, count in takers.items()
        if count and second != _NOBODY
    }


class _Pairing:
    def __init__(self, costs: Mapping[Pair, int], counts: Mapping[str, Decimal]) -> None:
        alone = 1 + sum(map(abs, costs.values()))
        self.offers: dict[str, dict[str, int]] = defaultdict(lambda: {_NOBODY: alone})
        for (first, second), cost in costs.items():
            self.offers[first][second] = cost
        self.left = {**counts, _NOBODY: Decimal("Infinity")}
        self.taken: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        self._surcharges: dict[str, int] = defaultdict(int)  # on those in demand, so no move gains

    def place(self, first: str) -> None:
        """Pair some of it, which may move others on to other partners."""
        moves = self._cheapest_moves(first)
        end = moves[0][2]
        count = min(self.left[first], self.left[end], *(self.taken[a][m] for m, a, _ in moves[:-1]))
        self.left[first] -= count
        self.left[end] -= count
        for mover, old, _ in moves[:-1]:
            self.taken[old][mover] -= count
        for mover, _, new in moves:
            self.taken[new][mover] += count

    def _cheapest_moves(self, first: str) -> list[tuple[str, str, str]]:
        """Who moves, from whom and to whom. The move to one that has room comes first."""
        extra, reached, moved = self._surcharges, dict[str, tuple[int, str, str]](), {first}
        queue = [(cost + extra[new], new, first, "") for new, cost in self.offers[first].items()]
        heapify(queue)
        while True:
            total, at, mover, old = heappop(queue)
            if at in reached:
                continue
            reached[at] = total, mover, old
            if self.left[at]:
                break
            for other in [name for name, n in self.taken[at].items() if n and name not in moved]:
                moved.add(other)
                start = total - self.offers[other][at] - extra[at]
                for new, cost in self.offers[other].items():
                    if new not in reached:
                        heappush(queue, (start + cost + extra[new], new, other, at))
        for name, (own, _, _) in reached.items():
            extra[name] += total - own
        moves = [(mover, old, at)]
        while mover != first:
            at, (_, mover, old) = old, reached[old]
            moves.append((mover, old, at))
        return moves
