"""A league's own schedule.csv: reading and writing it."""

import datetime
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import SCHEDULE_TABLE, with_unnamed_columns
from sim.files.games import game_rows, read_games, regular_rows
from sim.files.grid import as_csv
from sim.files.header_words import squeezed
from sim.files.notes import Notes
from sim.files.table import Table, read_table
from sim.files.unmarked_playoffs import end_of_regular_season
from sim.model.errors import Problems, counted
from sim.model.league import MAX_GAMES_A_TEAM, MAX_TEAMS, Fixture, Team
from sim.model.schedule import games_by_team
from sim.model.values import team_code

_LEAGUE_SCHEDULE = replace(SCHEDULE_TABLE, ours=True)
_OWN_HEADERS = {"visitor", "away", "awayteam", "home", "hometeam", "visitorgoals", "awaygoals", "homegoals"}


def read_schedule(path: Path, teams: Sequence[Team], season_games: int) -> tuple[Fixture, ...]:
    """A league's games in playing order: by date, then file order, with any that have no date last."""
    notes = Notes()
    table = read_table(path, _LEAGUE_SCHEDULE, MAX_TEAMS * MAX_GAMES_A_TEAM // 2, notes)
    table = regular_rows(with_unnamed_columns(game_rows(table)), notes)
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
        warnings.warn(sentence, stacklevel=2)
    return tuple(fixtures)


def schedule_csv(fixtures: Sequence[Fixture]) -> bytes:
    header = ["date", "visitor", "home", "visitor_goals", "home_goals", "ending"]
    return as_csv(header, ([getattr(game, name) for name in header] for game in fixtures))


def _has_our_headers(table: Table) -> bool:
    """Such a file was written for hockeysim, so nothing in it is second-guessed."""
    keys = table.columns.keys() & {"visitor", "home", "matchup", "visitor_goals", "home_goals", "score"}
    return all(squeezed(table.labels[table.columns[key]]) in _OWN_HEADERS for key in keys)
