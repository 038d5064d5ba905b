"""Rules 14.3 to 14.5: a schedule for a league that has none, the tiebreaks, and whether a playoff format suits it."""

import functools
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from sim.model.errors import InputError
from sim.model.league import Fixture, League, Team
from sim.model.settings import Season
from sim.model.words import counted, shown

# How much an extra meeting is wanted. One in a division counts for more than any that it could displace.
DIVISION, CONFERENCE, OUTSIDE = 1000, 1, 0
# The farthest meeting that each stage may make, and the closest that it may cancel. The last three serve any team that
# is still short, at a cost to others.
_STAGES = [(level, level) for level in (DIVISION, CONFERENCE, OUTSIDE)]
_STAGES += [(OUTSIDE, CONFERENCE), (CONFERENCE, DIVISION), (OUTSIDE, DIVISION)]

WILDCARD_PLACES = 16
# Rules 14.3 and 15.9: what each `season.tiebreak` looks at after points, and before goals for.
TIEBREAKS = {
    "regulation_wins": ("regulation_wins", "wins_without_shootouts", "wins", "head_to_head", "goal_difference"),
    "wins_without_shootouts": ("wins_without_shootouts", "head_to_head", "goal_difference"),
    "wins": ("wins", "head_to_head", "goal_difference"),
    "wins_then_goals": ("wins",),
}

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


def playoff_places(league: League, season: Season) -> int:
    """`playoff_teams`, or else the largest power of two within two thirds of the teams."""
    if season.playoff_teams is not None:
        return season.playoff_teams
    if season.playoffs == "wildcard":
        return WILDCARD_PLACES
    return 1 << (max(2, len(league.teams) * 2 // 3).bit_length() - 1)


class Stage(NamedTuple):
    """A part of the playoffs that is played within divisions, within conferences or across the league."""

    brackets: list[int]  # for each team
    entrants: int  # in its largest bracket

    @property
    def rounds(self) -> int:
        return (self.entrants - 1).bit_length()


def _numbered(names: Sequence[Hashable]) -> list[int]:
    distinct = list(dict.fromkeys(names))
    return [distinct.index(name) for name in names]


def groupings(league: League) -> list[list[int]]:
    """For each team, a number for its division; then for its conference; then for the league."""
    keys = [(team.conference, team.division) for team in league.teams]
    return [_numbered([key[:depth] for key in keys]) for depth in (2, 1, 0)]


def stages(league: League, season: Season) -> list[Stage]:
    if season.playoffs == "none":
        return []
    levels = groupings(league)[{"league": 2, "conference": 1, "division_winners": 1}.get(season.playoffs, 0) :]
    found = [Stage(levels[0], playoff_places(league, season) // len(set(levels[0])))]
    for earlier, brackets in pairwise(levels):
        winners_sent = Counter(bracket for _, bracket in set(zip(earlier, brackets, strict=True)))
        found.append(Stage(brackets, max(winners_sent.values())))
    return found


def rounds(league: League, season: Season) -> int:
    """The number of playoff rounds. Raises InputError if this league cannot play this format."""
    if season.playoffs == "none":
        return 0
    places = playoff_places(league, season)
    conferences = Counter(team.conference for team in league.teams)
    divisions = Counter((team.conference, team.division) for team in league.teams)
    divisions_in = Counter(conference for conference, _ in divisions)
    if season.playoffs == "wildcard":
        shaped = list(divisions_in.values()) == [2, 2]
        if not shaped or places != WILDCARD_PLACES or min(divisions.values()) < 3 or min(conferences.values()) < 8:
            raise InputError(
                'season.playoffs = "wildcard" needs 16 playoff teams from two conferences of 8 or more teams, each in '
                f"two divisions of 3 or more. Here playoff_teams is {places}, the conferences have "
                f"{list(conferences.values())} teams and the divisions {list(divisions.values())}; "
                'try season.playoffs = "conference" or "league"'
            )
    elif places > len(league.teams):
        raise InputError(f"season.playoff_teams = {places} is more than the league's {len(league.teams)} teams")
    elif season.playoffs in ("conference", "division_winners"):
        _check_share(places, "conference", [*conferences.items()])
        needed = max(divisions_in.values()) * len(conferences)
        if season.playoffs == "division_winners" and places < needed:
            raise InputError(f"season.playoff_teams = {places} leaves out a division winner; make it {needed} or more")
    elif season.playoffs == "division":
        _check_share(places, "division", [(name, teams) for (_, name), teams in divisions.items()])
    count = sum(stage.rounds for stage in stages(league, season))
    if isinstance(season.best_of, list) and len(season.best_of) != count:
        raise InputError(
            f"season.best_of = {season.best_of} does not fit the {counted(count, 'round')} of these playoffs "
            f'("{season.playoffs}", {places} teams); give {counted(count, "length")}, or one number for all'
        )
    return count


def _check_share(places: int, kind: str, groups: list[tuple[str, int]]) -> None:
    share, left_over = divmod(places, len(groups))
    if left_over:
        raise InputError(
            f"season.playoff_teams = {places} cannot be shared equally among {len(groups)} {kind}s; "
            f'make it a multiple of {len(groups)}, or set season.playoffs = "league"'
        )
    name, teams = min(groups, key=lambda group: group[1])
    if teams < share:
        raise InputError(
            f"season.playoff_teams = {places} gives each {kind} {share} places, but {shown(name)} has only {teams} "
            f'to fill them; make it {teams * len(groups)} or less, or set season.playoffs = "league"'
        )
