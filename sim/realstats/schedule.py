"""A real schedule: its regular-season games, and the teams' records in those that have been played."""

import datetime
import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.notes import Notes, count, listed
from sim.files.schedule import SCHEDULE_TABLE, game_rows, read_games
from sim.files.table import read_table
from sim.model.errors import InputError
from sim.model.league import MAX_GAMES_A_TEAM, Fixture
from sim.model.schedule import games_by_team
from sim.realstats.which_season import first_year, one_season, regular_season

_YEAR_AND_A_BIT, _LONG_BREAK = datetime.timedelta(380), datetime.timedelta(90)


def read_real_schedule(path: Path, season: str | None, notes: Notes) -> tuple[list[Fixture], str | None]:
    """The games in playing order, with teams as the file spells them, and the season if the file tells it."""
    table = regular_season(game_rows(read_table(path, SCHEDULE_TABLE)), notes)
    if "season" in table:
        table, season = one_season(table, season)
    elif (days := [day for day in table.dates("date") if day]) and max(days) - min(days) > _YEAR_AND_A_BIT:
        table, season = one_season(table, season, [str(_season_of(day)) if day else "" for day in table.dates("date")])
    fixtures = _without_scores_to_come(read_games(table))
    if not fixtures:
        raise InputError(f"{path} has no regular-season games")
    if all(fixture.date for fixture in fixtures):
        distinct = list(dict.fromkeys(fixtures))
        if repeats := len(fixtures) - len(distinct):
            notes.say(f"Counted once {count(repeats, 'game')} that the schedule repeats.")
        fixtures = sorted(distinct, key=lambda fixture: fixture.date or datetime.date.min)
    if opening := fixtures[0].date:
        if (year := first_year(season)) and year != _season_of(opening):
            notes.warn(f"The statistics are for {season}, but {path.name} starts on {opening}.")
        season = season or str(_season_of(opening))
    return fixtures, season


def _season_of(day: datetime.date) -> int:
    return day.year - (day.month < 9)


def _without_scores_to_come(fixtures: list[Fixture]) -> list[Fixture]:
    """Some sources give games still to come as 0-0."""
    to_come = len(list(itertools.takewhile(lambda game: game.visitor_goals == game.home_goals == 0, fixtures[::-1])))
    if to_come > 1:
        fixtures[-to_come:] = (replace(game, visitor_goals=None, home_goals=None) for game in fixtures[-to_come:])
    return fixtures


def regular_games(
    fixtures: list[Fixture], codes: Mapping[str, str], teams: Sequence[str], games: int, path: Path, notes: Notes
) -> list[Fixture]:
    """The games under the teams' codes, without the playoffs. `games` is how many the statistics seem to cover."""
    fixtures = [replace(game, visitor=codes[game.visitor], home=codes[game.home]) for game in fixtures]
    if alone := [game.home for game in fixtures if game.home == game.visitor]:
        raise InputError(f"{path}: {listed(alone)} is down to play itself; a game needs two teams")
    played = games_by_team(fixtures)
    if idle := [team for team in teams if not played[team]]:
        raise InputError(f"{path} has no game for {listed(idle, 40)}; it should be the whole league's schedule")
    if max(played.values()) > MAX_GAMES_A_TEAM:
        raise InputError(f"{path} is over the limit of {MAX_GAMES_A_TEAM:,} games a team")
    end = _end_of_regular_season(fixtures, len(teams), games)
    if playoffs := len(fixtures) - end:
        notes.say(f"Left out {count(playoffs, 'playoff game')} at the end of the schedule.")
    scored = sum(game.home_goals is not None for game in fixtures[:end])
    notes.say(f"The schedule has {count(end, 'game')}, of which {scored:,} have been played.")
    return fixtures[:end]


def _end_of_regular_season(fixtures: list[Fixture], teams: int, games: int) -> int:
    """Playoffs are seldom marked. They are a knockout that starts when all teams have played equally often."""
    knockouts = _knockout_starts(fixtures)
    level, played = [], Counter[str]()
    for end, game in enumerate(fixtures, 1):
        played.update((game.visitor, game.home))
        if 2 * end % teams == 0 and max(played.values()) == 2 * end // teams >= games:
            level.append(end)
    if teams > 2 and (ends := [end for end in level if knockouts.get(end, 0) >= 2]):
        # Where every team is in as many of these games, they may be the season's last.
        beyond_the_statistics = 2 * ends[0] // teams == games and fixtures[ends[0]].home_goals is not None
        return ends[0] if beyond_the_statistics or len(fixtures) not in level else len(fixtures)
    if level and (level[-1] == len(fixtures) or (level[-1] in knockouts and 2 * level[-1] // teams == games)):
        return level[-1]
    # Teams played unequal numbers of games, as in a season cut short.
    for end, (last, following) in enumerate(itertools.pairwise(fixtures), 1):
        after_a_break = last.date and following.date and following.date - last.date > _LONG_BREAK
        if after_a_break and end > len(fixtures) / 2 and len(games_by_team(fixtures[end:])) < teams:
            return end
    series = [end for end, shortest in knockouts.items() if shortest >= 3 and len(games_by_team(fixtures[end:])) >= 4]
    return min((end for end in series if end > len(fixtures) / 2), default=len(fixtures))


def _knockout_starts(fixtures: list[Fixture]) -> dict[int, int]:
    """The places from which the rest of the games could be a bracket, each with the length of its shortest series."""
    series: Counter[frozenset[str]] = Counter()
    linked: dict[str, frozenset[str]] = {}
    starts = {}
    for start in range(len(fixtures) - 1, 0, -1):
        pair = frozenset((fixtures[start].visitor, fixtures[start].home))
        if pair not in series:
            one, other = (linked.get(team, frozenset([team])) for team in pair)
            if one == other:  # in a bracket, no chain of opponents leads back to where it began
                break
            linked |= dict.fromkeys(one | other, one | other)
        series[pair] += 1
        starts[start] = min(series.values())
    return starts


def team_records(fixtures: Sequence[Fixture], points: Mapping[str, int]) -> dict[str, Counter[str]]:
    """Each team's games, points, and goals for and against with shootouts aside."""
    records: dict[str, Counter[str]] = defaultdict(Counter)
    for game in fixtures:
        if game.visitor_goals is None or game.home_goals is None:
            continue
        how = {"": "", "OT": "overtime_", "SO": "shootout_"}[game.ending]
        for team, scored, allowed in (
            (game.visitor, game.visitor_goals, game.home_goals),
            (game.home, game.home_goals, game.visitor_goals),
        ):
            result = "tie" if scored == allowed else f"{how}win" if scored > allowed else f"{how}loss"
            if game.ending == "SO":
                scored = allowed = min(scored, allowed)
            records[team].update(games=1, points=points.get(result, 0), goals_for=scored, goals_against=allowed)
    return records


def typical_games(games: Sequence[float]) -> int:
    return int(statistics.median_high(games))
