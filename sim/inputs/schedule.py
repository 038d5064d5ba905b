"""Rule 14.5: a schedule for a league that has none."""

import functools
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations

from sim.inputs.errors import InputError
from sim.inputs.model import Fixture, Team

# How much an extra meeting is wanted. One in a division counts for more than any that it could displace.
DIVISION, CONFERENCE, OUTSIDE = 1000, 1, 0
Opponents = list[set[int]]


def make_schedule(teams: Sequence[Team], games: int) -> tuple[Fixture, ...]:
    """`games` games for each team, in playing order. The same teams always get the same schedule."""
    if len(teams) * games % 2:
        raise InputError(
            f"{len(teams)} teams cannot play {games} games each, as both numbers are odd; "
            "set season.games to an even number, or give the league a schedule.csv"
        )
    return _schedule(tuple((team.team, team.conference, team.division) for team in teams), games)


@functools.lru_cache(maxsize=4)
def _schedule(teams: tuple[tuple[str, str, str], ...], games: int) -> tuple[Fixture, ...]:
    closeness = [
        [DIVISION if a[1:] == b[1:] else CONFERENCE if a[1] == b[1] else OUTSIDE for b in teams] for a in teams
    ]
    meetings, left_over = divmod(games, len(teams) - 1)
    extra = _extra_meetings(closeness, left_over)
    visits: Counter[tuple[int, int]] = Counter()
    odd: Opponents = [set() for _ in teams]
    for visitor, home in permutations(range(len(teams)), 2):
        visits[visitor, home], uneven = divmod(meetings + (home in extra[visitor]), 2)
        if uneven:
            odd[visitor].add(home)
    visits.update(_share_home_ice(odd))
    return tuple(Fixture(visitor=teams[v][0], home=teams[h][0]) for v, h in _playing_order(visits, len(teams)))


def _extra_meetings(closeness: list[list[int]], each: int) -> Opponents:
    """For every team, `each` different opponents, as close to home as can be."""
    teams = range(len(closeness))
    met: Opponents = [set() for _ in teams]

    def short() -> list[int]:
        return sorted((team for team in teams if len(met[team]) < each), key=lambda team: len(met[team]))

    # Serving the neediest first, and from the neediest, leaves the fewest teams short (Havel and Hakimi).
    for level in (DIVISION, CONFERENCE, OUTSIDE):
        waiting = set(teams)
        while team_in_need := [team for team in short() if team in waiting][:1]:
            waiting.remove(team := team_in_need[0])
            free = [other for other in short() if closeness[team][other] == level and _can_meet(met, team, other)]
            for other in free[: each - len(met[team])]:
                _toggle(met, (team, other))
    # Two teams that are still short have met already, so they split another pair between them.
    while left := short():
        one, other = left[0], left[-1]
        if _can_meet(met, one, other):
            _toggle(met, (one, other))
            continue
        splits = [(a, b) for a in teams if _can_meet(met, one, a) for b in sorted(met[a]) if _can_meet(met, other, b)]
        a, b = max(splits, key=lambda ab: closeness[one][ab[0]] + closeness[other][ab[1]] - closeness[ab[0]][ab[1]])
        _toggle(met, (a, b), (one, a), (other, b))
    while _bring_closer(met, closeness):
        pass
    return met


def _bring_closer(met: Opponents, closeness: list[list[int]]) -> bool:
    """Swap opponents wherever that gives closer meetings. Says whether any did."""
    swapped = False
    for one, other in permutations(range(len(met)), 2):
        if other in met[one] or closeness[one][other] == OUTSIDE:
            continue
        swaps = (
            (a, b)
            for a in sorted(met[one])
            if closeness[one][a] < closeness[one][other]
            for b in sorted(met[other] - met[a] - {a})
            if closeness[one][other] + closeness[a][b] > closeness[one][a] + closeness[other][b]
        )
        if swap := next(swaps, None):
            _toggle(met, (one, swap[0]), (other, swap[1]), (one, other), swap)
            swapped = True
    return swapped


def _can_meet(met: Opponents, one: int, other: int) -> bool:
    return one != other and other not in met[one]


def _toggle(met: Opponents, *pairs: tuple[int, int]) -> None:
    """Make each meeting that is not there, and cancel each that is."""
    for one, other in pairs:
        met[one] ^= {other}
        met[other] ^= {one}


def _share_home_ice(odd: Opponents) -> list[tuple[int, int]]:
    """Who visits whom in the odd game of each pair: along a trail, a team is at home once for each time it is away."""
    visits = []
    while starts := [team for team, left in enumerate(odd) if left]:
        visitor = next((team for team in starts if len(odd[team]) % 2), starts[0])
        while odd[visitor]:
            home = min(odd[visitor])
            _toggle(odd, (visitor, home))
            visits.append((visitor, home))
            visitor = home
    return visits


def _playing_order(visits: Counter[tuple[int, int]], count: int) -> list[tuple[int, int]]:
    """The team with the fewest games plays next, against the opponent with the fewest that it has most left to play."""
    played, hosted = [0] * count, [0] * count
    owed: list[dict[int, int]] = [{} for _ in range(count)]
    for one, other in combinations(range(count), 2):
        if games := visits[one, other] + visits[other, one]:
            owed[one][other] = owed[other][one] = games
    order = []
    for _ in range(visits.total()):
        team = played.index(min(played))
        *_, opponent = min((played[other], -games, other) for other, games in owed[team].items() if games)
        visitor, home = max((team, opponent), (opponent, team), key=lambda game: (visits[game], -hosted[game[1]]))
        visits[visitor, home] -= 1
        owed[home][visitor] = owed[visitor][home] = owed[home][visitor] - 1
        played[visitor] += 1
        played[home] += 1
        hosted[home] += 1
        order.append((visitor, home))
    return order
