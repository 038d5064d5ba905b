"""A real schedule's regular-season games, between the league's teams."""

import datetime
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import SCHEDULE_TABLE
from sim.files.headers import ColumnChoices
from sim.files.schedule import end_of_regular_season, game_rows, read_games
from sim.files.table import Notes, Table, read_table, say_columns
from sim.importers.teams import known_teams, match_teams
from sim.model.errors import InputError
from sim.model.league import MAX_GAMES_A_TEAM, Fixture, Team
from sim.model.schedule import games_by_team
from sim.model.words import a_few, counted

THREE_TWO_ONE = {"win": 3, "overtime_win": 2, "shootout_win": 2, "overtime_loss": 1, "shootout_loss": 1, "tie": 1}

_SAME_GAME = ("date", "time", "game_id", "visitor", "home", "matchup", "visitor_goals", "home_goals", "score")
_DAYS_OFF = datetime.timedelta(2)  # at least, between the preseason and the opening game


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


def schedule_table(path: Path, notes: Notes, choices: ColumnChoices) -> Table:
    return game_rows(read_table(path, SCHEDULE_TABLE, notes=notes, choices=choices), notes)


def regular_games(
    table: Table, teams: list[Team], games: int, goals: Mapping[str, float], notes: Notes
) -> tuple[list[Fixture], dict[str, str]]:
    """The games in playing order under the teams' codes, and how the file spells each team.

    `games` is how many a team seems to have played in the statistics, and `goals` what its skaters scored.
    """
    path, table = table.path, _with_known_teams(table, teams)
    say_columns(table, notes)
    fixtures = read_games(_without_repeats(table, notes), notes)
    if not fixtures:
        raise InputError(f"{path} has no regular-season games")
    if all(game.date for game in fixtures):
        fixtures.sort(key=lambda game: game.date or datetime.date.min)
    fixtures = _without_outsiders(fixtures, teams, path, notes)
    codes = match_teams(games_by_team(fixtures), teams, path)
    fixtures = [replace(game, visitor=codes[game.visitor], home=codes[game.home]) for game in fixtures]
    if alone := [game.home for game in fixtures if game.home == game.visitor]:
        raise InputError(f"{path}: {a_few(alone)} is down to play itself; a game needs two teams")
    played = games_by_team(fixtures)
    if idle := [team.team for team in teams if not played[team.team]]:
        raise InputError(f"{path} has no game for {a_few(idle, 40)}; it should be the whole league's schedule")
    if max(played.values()) > MAX_GAMES_A_TEAM:
        raise InputError(f"{path} is over the limit of {MAX_GAMES_A_TEAM:,} games a team")

    if start := _opening_game(fixtures, len(teams), games, goals):
        notes.say(f"Left out {counted(start, 'exhibition game')} before {fixtures[start].date}, as the statistics do.")
        del fixtures[:start]
    end = end_of_regular_season(fixtures, len(teams), games)
    if playoffs := len(fixtures) - end:
        notes.say(f"Left out {counted(playoffs, 'playoff game')} at the end of the schedule.")
    scored = sum(game.home_goals is not None for game in fixtures[:end])
    notes.say(f"The schedule has {counted(end, 'game')}, of which {scored:,} have been played.")
    return fixtures[:end], {code: label for label, code in codes.items()}


def _with_known_teams(table: Table, teams: list[Team]) -> Table:
    """Of a code, a name and a city for each side, reads the one that the league's teams go by."""
    for side in ("visitor", "home"):
        if side in table and len(columns := table.candidates.get(side, ())) > 1:
            known = {column: len(set(known_teams(table.cells_at(column), teams).values())) for column in columns}
            if max(known.values()) > known.get(table.columns[side], 0):
                table = table.with_column(side, max(columns, key=known.__getitem__))
    return table


def _without_repeats(table: Table, notes: Notes) -> Table:
    """Two rows alike are one game, unless the teams' games come out even only as a doubleheader."""
    if not all(table.texts("date")):
        return table
    firsts: dict[tuple[str, ...], int] = {}
    rows = zip(*map(table.texts, _SAME_GAME), strict=True)
    once = table.only(firsts.setdefault(row, index) == index for index, row in enumerate(rows))
    if not (repeats := len(table.rows) - len(once.rows)):
        return table
    with_them, without = (Counter(own.texts("visitor") + own.texts("home")) for own in (table, once))
    if _is_level(with_them) and not _is_level(without):
        notes.say(f"Kept {counted(repeats, 'repeated game')} as doubleheaders, which gives all teams as many games.")
        return table
    notes.say(f"Counted once {counted(repeats, 'game')} that the schedule repeats. Give times to keep doubleheaders.")
    return once


def _is_level(played: Counter[str]) -> bool:
    return len(set(played.values())) == 1


def _without_outsiders(fixtures: list[Fixture], teams: list[Team], path: Path, notes: Notes) -> list[Fixture]:
    """All-star games and exhibitions against touring sides. A misspelled team stays, to be refused by name."""
    played = games_by_team(fixtures)
    codes = known_teams(played, teams)
    few = max(statistics.median_high(played[label] for label in codes) // 4, 1) if codes else 0
    outsiders = {label for label, games in played.items() if label not in codes and games <= few}
    if not outsiders or len(set(codes.values())) < len(teams):
        return fixtures
    inside = [game for game in fixtures if not {game.visitor, game.home} & outsiders]
    league_games = Counter(codes.get(label, label) for label in games_by_team(inside).elements())
    usual = max(statistics.multimode(league_games.values()), default=0)
    left_out = [game for game in fixtures if {game.visitor, game.home} & outsiders]
    if any(league_games[codes[label]] < usual for label in games_by_team(left_out) if label in codes):
        return fixtures
    notes.say(f"Left out {counted(len(left_out), 'game')} of teams outside the league: {a_few(sorted(outsiders))}.")
    return inside


def _opening_game(fixtures: Sequence[Fixture], teams: int, games: int, goals: Mapping[str, float]) -> int:
    """Where a preseason that nothing marks ends: from there on, the games and goals are those of the statistics."""
    length = teams * games // 2

    def stray_goals(start: int) -> float:
        records = team_records(fixtures[start : start + length], {})
        level = all(records[team]["games"] == games for team in goals)
        return (
            sum(abs(records[team]["goals_for"] - scored) for team, scored in goals.items()) if level else float("inf")
        )

    days = [game.date or datetime.date.min for game in fixtures]
    latest = min(len(fixtures) - length, length // 4)
    starts = [start for start in range(1, latest + 1) if days[start] - days[start - 1] >= _DAYS_OFF]
    best = min(starts, key=stray_goals, default=0)
    return best if stray_goals(best) < stray_goals(0) / 3 else 0
