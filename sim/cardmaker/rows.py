"""Shares out the eleven rows of a 2d6 column. Sizes are in 36ths: the ways to roll each row."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import cycle

from sim.model.league import Column

WAYS = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)
ROLLS, D20 = sum(WAYS), 20
_TOO_SMALL = 0.5 / D20  # half of the least that a split can give
Rows = tuple[int, ...]


@cache
def _sets_by_size(free: Rows) -> dict[int, Rows]:
    """For each size that these rows can make, the fewest of them that make it, so that small rows are left over."""
    if not free:
        return {0: ()}
    sets = dict(_sets_by_size(free[1:]))
    for size, rows in _sets_by_size(free[1:]).items():
        larger = size + WAYS[free[0]]
        if larger not in sets or len(rows) + 1 < len(sets[larger]):
            sets[larger] = (free[0], *rows)
    return sets


@cache
def _take(free: Rows, size: int, at_least: bool) -> tuple[Rows, Rows, int]:
    """The rows nearest to a size, those left, and their true size."""
    sets = _sets_by_size(free)
    nearest = min(sets, key=lambda made: (at_least and made < size, abs(made - size), made))
    return sets[nearest], tuple(row for row in free if row not in sets[nearest]), nearest


class Draft:
    """A column that is being filled in."""

    def __init__(self) -> None:
        self._results = [""] * len(WAYS)
        self._free: Rows = tuple(range(len(WAYS)))
        self.room = ROLLS

    def write(self, results: Sequence[str], size: float) -> int:
        """Gives about `size` to these results in turn, and returns what they got."""
        rows, made = self._claim(round(size), at_least=False)
        for row, result in zip(rows, cycle(results)):
            self._results[row] = result
        return made

    def write_split(self, result: str, size: float) -> float:
        """Gives `size` to a result that takes a d20 split, and returns what it got."""
        if size < _TOO_SMALL or not self.room:
            return 0
        rows, made = self._claim(math.ceil(size - _TOO_SMALL), at_least=True)
        left = min(size, made) * D20
        for row in sorted(rows, key=lambda row: -WAYS[row]):
            split = min(max(round(left / WAYS[row]), 1), D20)
            self._results[row] = result if split == D20 else f"{result} 1-{split}"
            left -= split * WAYS[row]
        return min(size, made) - left / D20

    def share_out(self, shares: Iterable[tuple[Sequence[str], float]]) -> None:
        """Gives each its share of the room that is left now. What one is short of goes to the next."""
        room, owed = self.room, 0.0
        for results, share in shares:
            owed += share * room
            owed -= self.write(results, owed)

    def finished(self, rest: Sequence[str]) -> Column:
        self.write(rest, self.room)
        return tuple(self._results)

    def _claim(self, size: int, at_least: bool) -> tuple[Rows, int]:
        rows, self._free, made = _take(self._free, size, at_least)
        self.room -= made
        return rows, made


def blend(profiles: Mapping[float, Sequence[float]], at: float) -> list[float]:
    """The shares at a point between two profiles, which are keyed by their place on a scale."""
    places = list(profiles)
    at = min(max(at, places[0]), places[-1])
    high = next(place for place in places[1:] if place >= at)
    low = places[places.index(high) - 1]
    part = (at - low) / (high - low)
    return [one + part * (other - one) for one, other in zip(profiles[low], profiles[high], strict=True)]
