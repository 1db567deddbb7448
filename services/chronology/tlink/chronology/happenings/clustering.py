"""Joins tellings into happenings, the likeliest first, by the mean chance between two groups."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush

Pair = tuple[int, int, float]
"""Two tellings by their places, and the chance that they are of one happening."""
Join = Callable[[int, int], bool]
"""Is asked whether the second group joins the first."""

_PAIRS_EXPECTED = 3
"""Each telling of the smaller group should have been scored with so many of the larger one."""


class Clusters:
    """Groups of tellings, which start alone. A group is named by one of its tellings."""

    def __init__(self, places: Iterable[int], pairs: Iterable[Pair]) -> None:
        self._members = {place: [place] for place in places}
        # Between two groups: the sum of the chances, and the number of pairs that were scored.
        self._ties: defaultdict[int, dict[int, tuple[float, int]]] = defaultdict(dict)
        for first, second, chance in pairs:
            self._ties[first][second] = self._ties[second][first] = chance, 1

    def names(self) -> dict[int, int]:
        """For each telling, the name of its group."""
        return {place: name for name, places in self._members.items() for place in places}

    def join(
        self, least: float, allowed: Join | None = None, among: Iterable[int] | None = None
    ) -> None:
        """Joins groups for as long as the mean chance between two of them is at least `least`.

        Given `among`, it leaves alone the groups that have no tie to those of these tellings.
        """
        queue = [
            (-total / scored, first, second)
            for first in (self._ties if among is None else among)
            for second, (total, scored) in self._ties[first].items()
            if first < second and total >= least * scored
        ]
        heapify(queue)
        while queue:
            promised, kept, joining = heappop(queue)
            if kept not in self._members or joining not in self._members:
                continue
            if len(self._members[kept]) < len(self._members[joining]):
                kept, joining = joining, kept
            if self._mean(kept, joining) < -promised:  # one of them has grown since
                changed = [joining]
            elif allowed is None or allowed(kept, joining):
                changed = self._absorb(kept, joining)
            else:
                continue
            for other in changed:
                if (chance := self._mean(kept, other)) >= least:
                    heappush(queue, (-chance, kept, other))

    def join_pairs(self, pairs: Iterable[Sequence[int]], allowed: Join) -> None:
        """Joins the groups of each pair of tellings in turn, whatever their mean chance."""
        names, refused = self.names(), set()
        for first, second in pairs:
            kept, joining = names[first], names[second]
            if len(self._members[kept]) < len(self._members[joining]):
                kept, joining = joining, kept
            if kept == joining or (kept, joining) in refused:
                continue
            if allowed(kept, joining):
                for place in self._members[joining]:
                    names[place] = kept
                self._absorb(kept, joining)
            else:
                refused.add((kept, joining))

    def _mean(self, first: int, second: int) -> float:
        total, scored = self._ties[first][second]
        smaller, larger = len(self._members[first]), len(self._members[second])
        if smaller > larger:
            smaller, larger = larger, smaller
        return total / max(scored, smaller * min(larger, _PAIRS_EXPECTED))

    def _absorb(self, kept: int, joining: int) -> list[int]:
        """Returns the groups whose tie to the kept one has changed."""
        ties = self._ties
        self._members[kept] += self._members.pop(joining)
        ties[kept].pop(joining, None)
        ties[joining].pop(kept, None)
        for other, (total, scored) in ties[joining].items():
            total_before, scored_before = ties[kept].get(other, (0, 0))
            ties[kept][other] = ties[other][kept] = total_before + total, scored_before + scored
            del ties[other][joining]
        return list(ties.pop(joining))
