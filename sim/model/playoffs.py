"""Rule 14.4: whether a playoff format suits a league, and how many rounds it takes."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.model.errors import InputError, counted, shown
from sim.model.league import League
from sim.model.settings import Season

WILDCARD_PLACES = 16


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
