"""A table of games, whether a league's own schedule.csv or one saved from a web site."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.grid import as_csv
from sim.files.headers import Headers, Kind, Need, squeezed
from sim.files.table import MAX_NAME, Table, read_table
from sim.model.errors import Problems, shown
from sim.model.league import MAX_GAMES_A_TEAM, MAX_TEAMS, Fixture, Team
from sim.model.schedule import games_by_team
from sim.model.values import Reader, Unfit, or_blank, team_code, text, whole

MAX_KEPT_GOALS = 99
WHEN: Headers = {
    "season": "Season, Season ID, Year, Yr",
    "stage": "Game Type, Game Type ID, Season Type, Stage",
}
SCHEDULE: Headers = {
    **WHEN,
    "date": "Date, Game Date, Day",
    "visitor": "Visitor, Visitors, Away, Away Team, Visiting Team, Visitor Team, Road, Visitor/Neutral",
    "home": "Home, Home Team, Home/Neutral",
    "visitor_goals": "Visitor Goals, Away Goals, Visitor Score, Away Score, Visitor G, Away G",
    "home_goals": "Home Goals, Home Score, Home G",
    "first_score": "G, Goals, Score",
    "second_score": "G, Goals, Score, G.1, Score.1",
    "ending": "Ending, OT/SO, OT, Overtime, Last Period Type, Status",
}
SCHEDULE_TABLE = Kind(
    "schedule", SCHEDULE, (Need("the visitor (Visitor or Away)", ("visitor",)), Need("home (Home)", ("home",)))
)
_PAST_REGULATION = re.compile(r"(?:final/?|f/)?(?:(\d*ot\d*|overtime)|so|shootout)")
_REGULATION = re.compile(r"|reg|regulation|final|f|tie|t|no|false|0|scheduled|postponed|ppd")
_ANY_TEAM = text(MAX_NAME)


def read_schedule(path: Path, teams: Sequence[Team]) -> tuple[Fixture, ...]:
    """A league's games in playing order: by date, then file order, with any that have no date last."""
    table = read_table(path, replace(SCHEDULE_TABLE, ours=True), MAX_TEAMS * MAX_GAMES_A_TEAM // 2)
    fixtures = read_games(game_rows(table), team_code({team.team: team.name for team in teams}))
    played = games_by_team(fixtures)
    with Problems() as problems:
        for code in (team.team for team in teams):
            if fixtures and not 1 <= played[code] <= MAX_GAMES_A_TEAM:
                problems.add(f"{path}: {code} has {played[code]:,} games; each team needs 1 to {MAX_GAMES_A_TEAM:,}")
    return tuple(sorted(fixtures, key=lambda game: game.date or datetime.date.max))


def schedule_csv(fixtures: Sequence[Fixture]) -> bytes:
    header = ["date", "visitor", "home", "visitor_goals", "home_goals", "ending"]
    return as_csv(header, ([getattr(game, name) for name in header] for game in fixtures))


def game_rows(table: Table) -> Table:
    """Without footers, which have no teams, and notes, which have one cell."""
    rows = zip(table.texts("visitor"), table.texts("home"), table.rows, strict=True)
    return table.only(bool(visitor or home) and sum(map(bool, row[1])) > 1 for visitor, home, row in rows)


def read_games(table: Table, team: Reader[str] = _ANY_TEAM) -> list[Fixture]:
    """A game for each row."""
    table = _recognise_by_contents(table)
    goals = or_blank(whole(0, MAX_KEPT_GOALS))
    readers = {"visitor": team, "home": team, "visitor_goals": goals, "home_goals": goals, "ending": _ending}
    columns = [table.column(name, reader) for name, reader in readers.items()]
    games = [Fixture(**dict(zip(readers, row, strict=True))) for row in zip(*columns, strict=True)]
    scores = zip(table.texts("visitor_goals"), table.texts("home_goals"), strict=True)
    for index, (game, score) in enumerate(zip(games, scores, strict=True)):
        _check_game(table, index, game, score)
    with Problems() as problems:
        with problems.gathered():
            table.check()
        with problems.gathered():
            dates = table.dates("date")
    return [replace(game, date=date) for game, date in zip(games, dates, strict=True)]


def _recognise_by_contents(table: Table) -> Table:
    columns = dict(table.columns)
    if "first_score" in table and "second_score" in table:  # in the order of the teams
        sides = sorted(("visitor", "home"), key=lambda side: columns[side])
        for side, score in zip(sides, ("first_score", "second_score"), strict=True):
            columns.setdefault(f"{side}_goals", columns[score])
    for column in table.other_columns():
        cells = [cell for cell in map(squeezed, table.cells_at(column)) if not _REGULATION.fullmatch(cell)]
        if sum(bool(_PAST_REGULATION.fullmatch(cell)) for cell in cells) > len(cells) / 2:
            columns.setdefault("ending", column)
    return replace(table, columns=columns)


def _ending(cell: str) -> str:
    if found := _PAST_REGULATION.fullmatch(squeezed(cell)):
        return "OT" if found[1] else "SO"
    if not _REGULATION.fullmatch(squeezed(cell)):
        raise Unfit("is not blank, OT or SO")
    return ""


def _check_game(table: Table, index: int, game: Fixture, score: tuple[str, str]) -> None:
    if game.home and game.home == game.visitor:
        table.fault(index, "home", f"{shown(game.home)} is also the visitor; a team cannot play itself")
    if any(score) and not all(score):
        blank = "home_goals" if score[0] else "visitor_goals"
        table.fault(index, blank, "a blank is half a score; give both teams' goals, or neither")
    if game.home_goals is None or game.visitor_goals is None:
        return
    if game.ending == "SO" and abs(game.home_goals - game.visitor_goals) != 1:
        advice = "the winner of a shootout adds one goal to a level score"
        table.fault(index, "ending", f"'SO' cannot end {game.visitor_goals}-{game.home_goals}; {advice}")
