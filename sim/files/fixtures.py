"""schedule.csv: reading and writing it."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path

from sim.files.grid import write_csv
from sim.files.sheet import Sheet
from sim.model.dates import read_dates
from sim.model.errors import Problems, shown
from sim.model.league import MAX_GAMES_A_TEAM, MAX_TEAMS, Fixture, Team
from sim.model.schedule import games_by_team
from sim.model.values import choice, or_blank, team_code, whole

MAX_KEPT_GOALS = 99
_OTHER_HEADINGS = {"away": "visitor", "away_team": "visitor", "home_team": "home", "away_goals": "visitor_goals"}
_ENDING = choice(["", "OT", "SO"], "blank, OT or SO", also={"REG": "", "TIE": ""})


def read_schedule(path: Path, teams: Sequence[Team]) -> tuple[Fixture, ...]:
    """The games in playing order: by date, then file order, with any that have no date last."""
    sheet = Sheet(path, ["visitor", "home"], MAX_TEAMS * MAX_GAMES_A_TEAM // 2, _OTHER_HEADINGS)
    team, goals = team_code({team.team: team.name for team in teams}), or_blank(whole(0, MAX_KEPT_GOALS))
    readers = {"visitor": team, "home": team, "visitor_goals": goals, "home_goals": goals, "ending": _ending}
    columns = [sheet.column(name, reader) for name, reader in readers.items()]
    games = [dict(zip(readers, row, strict=True)) for row in zip(*columns, strict=True)]
    scores = zip(sheet.texts("visitor_goals"), sheet.texts("home_goals"), strict=True)
    for index, (game, score) in enumerate(zip(games, scores, strict=True)):
        _check_game(sheet, index, Fixture(**game), score)

    with Problems() as problems:
        with problems.gathered():
            sheet.check()
        with problems.gathered():
            dates = read_dates(sheet.texts("date"), f"{path}, column date", sheet.rows)
    fixtures = [Fixture(**game, date=date) for game, date in zip(games, dates, strict=True)]
    played = games_by_team(fixtures)
    with Problems() as problems:
        for code in (team.team for team in teams):
            if fixtures and not 1 <= played[code] <= MAX_GAMES_A_TEAM:
                problems.add(f"{path}: {code} has {played[code]:,} games; each team needs 1 to {MAX_GAMES_A_TEAM:,}")
    return tuple(sorted(fixtures, key=lambda game: game.date or datetime.date.max))


def write_schedule(path: Path, fixtures: Sequence[Fixture]) -> None:
    header = ["date", "visitor", "home", "visitor_goals", "home_goals", "ending"]
    write_csv(path, header, ([getattr(game, name) for name in header] for game in fixtures))


def _ending(value: str) -> str:
    return _ENDING(re.sub(r"(?i)^\d+\s*OT$|^OT\s*\d+$", "OT", value))


def _check_game(sheet: Sheet, index: int, game: Fixture, score: tuple[str, str]) -> None:
    if game.home and game.home == game.visitor:
        sheet.fault(index, "home", f"{shown(game.home)} is also the visitor; a team cannot play itself")
    if any(score) and not all(score):
        blank = "home_goals" if score[0] else "visitor_goals"
        sheet.fault(index, blank, "a blank is half a score; give both teams' goals, or neither")
    if game.home_goals is None or game.visitor_goals is None:
        return
    if game.ending == "SO" and abs(game.home_goals - game.visitor_goals) != 1:
        advice = "the winner of a shootout adds one goal to a level score"
        sheet.fault(index, "ending", f"'SO' cannot end {game.visitor_goals}-{game.home_goals}; {advice}")
