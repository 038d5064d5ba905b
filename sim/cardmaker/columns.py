"""Turns a card's odds into its printed 2d6 columns. Sizes are in 36ths: the ways to roll each row."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import cycle

from sim.model.league import Column

WAYS = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)
ROLLS, D20 = sum(WAYS), 20
_TOO_SMALL = 0.5 / D20  # half of the least that a split can give
Rows = tuple[int, ...]

# How often the average goalie's card gives a goal, and the share of a shooter's goals that are left to it.
GOALIE_ODDS, THROUGH_THE_GOALIE = 0.3, 0.7
# For Outside, Inside and Reb/Bkwy: the odds of a goal against one another, and rows on goal beyond his average.
DANGER, ON_GOAL = (0.25, 1.0, 2.6), (-2.33, 1.0, 2.33)
# A part row of GOALIE RATING becomes a whole one from this size, and those rows take at most this share of the room
# that is not needed for goals, as a sniper has too few rows to leave many of his goals to the goalie.
_ROUND_UP_FROM, _MOST_RATED = 0.7, 0.8
_RUSHES_BEFORE_ROOM = 0.6  # a skater who rushes more than this gives up ALLOW rows to make room for it
# The ways to roll a breakaway on a forward's Defense column. One in twenty is a penalty shot (5.4), and this gives as
# many of those as the NHL has.
_BREAKAWAY_ROWS = 1
_TIRED_ROWS = 3  # the ways to roll FACEOFF*, which beats a tired goalie (9.4)
# No face-off gives a centre the puck, so saves and passes do.
_SAVES = ("X", "X-C", "X-REB", "X", "X-ANY D PLAYER", "X", "X-LW", "X-LD")
_BREAKAWAY_SAVES = ("X-C", "X", "X-ANY D PLAYER", "X", "X-RW", "X-RD")  # X-REB would be a goal one on one (12.1)

# Shares of REB, IN, DRIVE, OUT and LOOSE; the rest is LOSE. They are keyed by the danger of an average pass, where an
# inside chance is 1. The best pass is REB, a tip at the crease: it is read like BKW, but is never a penalty shot (5.4).
_PASSES = {
    0.0: (0.0, 0.0, 0.0, 0.1, 0.15),
    0.15: (0.0, 0.0, 0.1, 0.45, 0.15),
    0.6: (0.05, 0.3, 0.3, 0.25, 0.05),
    1.2: (0.25, 0.55, 0.12, 0.08, 0.0),
    2.3: (1.0, 0.0, 0.0, 0.0, 0.0),
}
MOST_DANGER = max(_PASSES)
# Shares of BKW, IN, DRIVE and OUT among the chances allowed, from the tightest checker to the loosest.
_ALLOWED = {
    -1.0: (0.0, 0.0, 0.2, 0.8),
    0.0: (0.0, 0.75, 0.12, 0.13),
    0.4: (0.0, 1.0, 0.0, 0.0),
    1.0: (0.0, 1.0, 0.0, 0.0),
    2.0: (0.35, 0.65, 0.0, 0.0),
}
_PASSED, _GIVEN_UP = ("REB", "IN", "DRIVE", "OUT"), ("BKW", "IN", "DRIVE", "OUT")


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


def shooting_columns(
    on_net: float, inside_odds: float, pp_bonus: float, one_on_one: float, forward: bool
) -> list[Column]:
    """Outside, Inside and Reb/Bkwy.

    `on_net` is the share of his chances that reach the net, `inside_odds` the odds of a goal from inside, `pp_bonus`
    what the power play adds to them as a share, and `one_on_one` his odds in a shootout.
    """
    columns = []
    for danger, on_goal in zip(DANGER[:2], ON_GOAL, strict=False):
        column = Draft()
        _write_goals(column, inside_odds * danger, inside_odds * danger * pp_bonus)
        _write_misses(column, ROLLS * on_net + on_goal)
        columns.append(column.finished(_SAVES))

    column = Draft()
    odds = min(inside_odds * DANGER[2], max(one_on_one, inside_odds))
    extra = min(odds * pp_bonus, max(one_on_one - odds, 0))
    _write_goals(column, odds, extra)
    _write_misses(column, ROLLS * on_net + ON_GOAL[2])
    column.write(["X-REB"], ROLLS * (one_on_one - odds - extra * forward))
    return [*columns, column.finished(_BREAKAWAY_SAVES)]


def _write_goals(column: Draft, odds: float, extra: float) -> None:
    for sign, size in (("", ROLLS * odds), ("+", ROLLS * extra)):
        wanted = size * THROUGH_THE_GOALIE / GOALIE_ODDS
        rated = min(int(wanted + 1 - _ROUND_UP_FROM), int(_MOST_RATED * (column.room - size)))
        if sign:
            rated //= 2
        size -= GOALIE_ODDS * column.write([f"GOALIE RATING{sign}"], rated)
        column.write_split(f"GOAL{sign}", size)


def _write_misses(column: Draft, on_goal: float) -> None:
    column.write(["LOSE"], min(ROLLS - on_goal, column.room))


def passing_column(passing: float, mates: tuple[str, ...]) -> Column:
    """`passing` is the danger of his average pass, and `mates` are the forwards that he looks for."""
    targets = (mates, mates, (*mates[1:], mates[0]), ("LD", "RD", mates[1]))
    results = [[f"{kind}-{mate}" for mate in named] for kind, named in zip(_PASSED, targets, strict=True)]
    column = Draft()
    column.share_out(zip([*results, ["LOOSE"]], blend(_PASSES, passing), strict=True))
    return column.finished(["LOSE"])


def defense_column(fouls: float, allowed: float, looseness: float, rushes: float, forward: bool) -> Column:
    """`fouls` is the share of penalties, `allowed` the share of the rest that gives up a chance, `looseness` (-1 to 2)
    how good those chances are, and `rushes` the share of his takeaways that become chances of his own."""
    column = Draft()
    column.write_split("PENALTY", ROLLS * fouls)
    column.write(["TAKE-BKW"], _BREAKAWAY_ROWS * forward)
    allowed *= 1 - max(rushes - _RUSHES_BEFORE_ROOM, 0)
    shares = [
        ([f"ALLOW-{kind}"], allowed * share) for kind, share in zip(_GIVEN_UP, blend(_ALLOWED, looseness), strict=True)
    ]
    column.share_out([*shares, (["TAKE-IN", "TAKE-OUT", "TAKE-DRIVE"], (1 - allowed) * rushes)])
    return column.finished(["TAKE"])


def goalie_column(odds: float, penalty_split: int, loose: float) -> Column:
    """`odds` are those of a goal, and `loose` is the share of his saves that leave the attackers a second chance."""
    column = Draft()
    column.write([f"PENALTY 1-{penalty_split}"], 1)
    column.write(["FACEOFF*"], _TIRED_ROWS)
    column.write_split("GOAL", ROLLS * odds)
    column.share_out([(["FACEOFF", "REBOUND", "FACEOFF"], loose)])
    return column.finished(["X-C", "X-ANY D PLAYER", "X-LD", "X-RD"])
