"""Rule 14.5: a schedule for a league that has none."""

import functools
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise, permutations

from sim.model.errors import InputError
from sim.model.league import Fixture, Team

# How much an extra meeting is wanted. One in a division counts for more than any that it could displace.
DIVISION, CONFERENCE, OUTSIDE = 1000, 1, 0
# The farthest meeting that each stage may make, and the closest that it may cancel. The last three serve any team that
# is still short, at a cost to others.
_STAGES = [(level, level) for level in (DIVISION, CONFERENCE, OUTSIDE)]
_STAGES += [(OUTSIDE, CONFERENCE), (CONFERENCE, DIVISION), (OUTSIDE, DIVISION)]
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
    met: Opponents = [set() for _ in closeness]
    for farthest, dearest in _STAGES:
        near = [
            {other for other, close in enumerate(row) if close >= farthest} - {n} for n, row in enumerate(closeness)
        ]
        spare = [{other for other, close in enumerate(row) if close <= dearest} for row in closeness]
        # Serving the neediest first, and from the neediest, leaves the fewest teams short (Havel and Hakimi).
        waiting = set(range(len(met)))
        while neediest := _short(met, each, waiting):
            waiting.remove(team := neediest[0])
            for other in _short(met, each, near[team] - met[team])[: each - len(met[team])]:
                _toggle(met, (team, other))
        while chain := _chain(met, each, near, spare):
            _toggle(met, *pairwise(chain))
    while _bring_closer(met, closeness):
        pass
    return met


def _short(met: Opponents, each: int, teams: Iterable[int]) -> list[int]:
    """Those of some teams that need more opponents, the neediest first."""
    return sorted((team for team in teams if len(met[team]) < each), key=lambda team: (len(met[team]), team))


def _chain(met: Opponents, each: int, near: Opponents, spare: Opponents) -> list[int]:
    """Teams from one that is short to another, linked in turn by a `near` meeting to make and a `spare` one to cancel.

    With all teams near and spare there always is one, as a full team has an opponent that a short one has not met.
    """
    for first in _short(met, each, range(len(met))):
        chains, seen = deque([[first]]), {(first, False)}
        while chains:
            chain = chains.popleft()
            last, making = chain[-1], len(chain) % 2 == 1
            linked = {a + b - last for a, b in pairwise(chain) if last in (a, b)}
            for team in sorted((near[last] - met[last] if making else spare[last] & met[last]) - linked):
                if making and len(met[team]) + (team == first) < each:
                    return [*chain, team]
                if (team, making) not in seen:
                    seen.add((team, making))
                    chains.append([*chain, team])
    return []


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


def games_by_team(fixtures: Sequence[Fixture]) -> Counter[str]:
    return Counter(team for game in fixtures for team in (game.visitor, game.home))
