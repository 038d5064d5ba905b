"""A league's own schedule.csv: reading and writing it."""

import datetime
import itertools
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import SCHEDULE_TABLE
from sim.files.games import game_rows, read_games
from sim.files.grid import as_csv
from sim.files.headers import squeezed
from sim.files.table import Notes, Table, read_table
from sim.model.errors import Advice, Problems
from sim.model.league import MAX_GAMES_A_TEAM, MAX_TEAMS, Fixture, Team
from sim.model.schedule import games_by_team
from sim.model.values import team_code
from sim.model.words import counted

LONG_BREAK = datetime.timedelta(90)

_LEAGUE_SCHEDULE = replace(SCHEDULE_TABLE, ours=True)
_OWN_HEADERS = {"visitor", "away", "awayteam", "home", "hometeam", "visitorgoals", "awaygoals", "homegoals"}


def end_of_regular_season(fixtures: list[Fixture], teams: int, games: int) -> int:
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
        after_a_break = last.date and following.date and following.date - last.date > LONG_BREAK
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


def read_schedule(path: Path, teams: Sequence[Team], season_games: int) -> tuple[Fixture, ...]:
    """A league's games in playing order: by date, then file order, with any that have no date last."""
    notes = Notes()
    table = game_rows(read_table(path, _LEAGUE_SCHEDULE, MAX_TEAMS * MAX_GAMES_A_TEAM // 2, notes), notes)
    exact = _has_our_headers(table)
    fixtures = read_games(table, notes, team_code({team.team: team.name for team in teams}), exact)
    fixtures.sort(key=lambda game: game.date or datetime.date.max)
    if not exact and (end := end_of_regular_season(fixtures, len(teams), season_games)) < len(fixtures):
        notes.say(f"Left out {counted(len(fixtures) - end, 'playoff game')} at the end of {path.name}.")
        del fixtures[end:]
    if not fixtures:
        notes.warn(f"{path} has no games, so a schedule is made as if there were no such file.")
    played = games_by_team(fixtures)
    with Problems() as problems:
        for code in (team.team for team in teams):
            if fixtures and not 1 <= played[code] <= MAX_GAMES_A_TEAM:
                problems.add(f"{path}: {code} has {played[code]:,} games; each team needs 1 to {MAX_GAMES_A_TEAM:,}")
    for sentence in (*notes.summary, *notes.warnings):
        warnings.warn(Advice(sentence), stacklevel=2)
    return tuple(fixtures)


def schedule_csv(fixtures: Sequence[Fixture]) -> bytes:
    header = ["date", "visitor", "home", "visitor_goals", "home_goals", "ending"]
    return as_csv(header, ([getattr(game, name) for name in header] for game in fixtures))


def _has_our_headers(table: Table) -> bool:
    """Such a file was written for hockeysim, so nothing in it is second-guessed."""
    keys = table.columns.keys() & {"visitor", "home", "matchup", "visitor_goals", "home_goals", "score"}
    return all(squeezed(table.header(key)) in _OWN_HEADERS for key in keys)
