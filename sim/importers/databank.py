"""A season from the Hockey Databank's folder of CSV files."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import SCHEDULE_TABLE
from sim.files.headers import Choices, Kind, Need, named_columns
from sim.files.plan import Notes
from sim.files.schedule import game_rows
from sim.files.table import Table, read_table
from sim.importers import eras
from sim.importers.checks import check_goals_agree, goals_by_team, typical_games
from sim.importers.columns import GOALIE_TABLE, SKATER_TABLE
from sim.importers.real import RealSeason
from sim.importers.rosters import lineup_size, make_season, settle_positions, team_lines, without_repeats
from sim.importers.schedule import regular_games
from sim.importers.seasons import SeasonPicker, first_year, season_name
from sim.importers.stat_lines import StatLine, goalie_lines, skater_lines
from sim.model.errors import InputError
from sim.model.league import Fixture, Team
from sim.model.words import a_few, counted, one_of, option

# The Databank's terms ask for these words, in full, on anything made from it.
NOTICE = (
    "The information used herein was obtained free of charge from and is copyrighted by the Hockey Databank project.  "
    "For more information about the Hockey Databank project please visit "
    "http://sports.groups.yahoo.com/group/hockey-databank"
)
_CONFERENCES = {"CC": "Campbell", "WA": "Wales", "EC": "Eastern", "WC": "Western"}
_DIVISIONS = {
    "AD": "Adams",
    "AT": "Atlantic",
    "CE": "Central",
    "CW": "Canadian",
    "ED": "East",
    "EW": "East",
    "ME": "Metropolitan",
    "NE": "Northeast",
    "NO": "Norris",
    "NW": "Northwest",
    "PC": "Pacific",
    "PT": "Patrick",
    "SE": "Southeast",
    "SM": "Smythe",
    "WD": "West",
    "WW": "West",
}
_KEY_COLUMNS = {"id": "playerID", "season": "year", "league": "lgID"}
_TOURING_GAMES = 10  # European sides played up to 8 games that counted in the WHA's standings


def _kind(name: str, required: str, optional: str = "") -> Kind:
    return named_columns(f"Databank's {name}", required.split(), optional.split(), ours=False)


_TEAMS = _kind("Teams.csv", "year lgID tmID name G", "confID divID playoff Pts T OTL GF GA SoW SoL PPC PKC")
_IN_GOAL = _kind("Goalies.csv", "year lgID tmID", "SHO ENG")
_MASTER = _kind("Master.csv", "playerID firstName lastName", "pos")


def read_databank(
    folder: Path,
    season: str,
    league: str = "NHL",
    schedule: Path | None = None,
    columns: Mapping[str, str] | None = None,
    points: Mapping[str, int] | None = None,
    where: Mapping[str, str | Sequence[str]] | None = None,
) -> RealSeason:
    """Read one season of the NHL or the WHA, such as "1974-75", with the rules and playoffs of its day.

    `points`, and `columns` and `where` for the schedule, are as for `read_season`.
    """
    choices = Choices(columns, [SCHEDULE_TABLE], where)
    folder, league, notes = Path(folder), league.strip().upper(), Notes()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the one that holds the Databank's Scoring.csv")
    year, standings = _find_season(read_table(_file(folder, "Teams.csv"), _TEAMS), season, league)
    teams = _teams(standings, notes)
    skaters, goalies = _players(folder, year, league, {team.team for team in teams}, notes)
    teams = _with_goalies_totals(teams, read_table(_file(folder, "Goalies.csv"), _IN_GOAL), year, league)
    games = typical_games([team.real["games"] for team in teams])
    if folded := [f"{team.name} ({team.real['games']:.0f})" for team in teams if team.real["games"] < games - 1]:
        notes.say(f"These teams folded after fewer games, and are replayed for a whole season: {a_few(folded)}.")

    fixtures: list[Fixture] = []
    if schedule:
        table = game_rows(read_table(Path(schedule), SCHEDULE_TABLE, notes=notes, choices=choices), notes)
        table = SeasonPicker(season_name(year), [], table, notes).games()
        fixtures, _ = regular_games(table, teams, games, goals_by_team(skaters), notes)
    choices.check_all_used()

    settings = eras.game_settings(league, year)
    if not (points or {}).items() <= settings["season"]["points"].items():
        notes.warn("The teams' real points are the Databank's, and so are not counted as season.points counts them.")
    if (places := sum(map(bool, standings.texts("playoff")))) > 1:
        settings["season"] |= eras.playoff_settings(league, year, places)
    settle_positions(skaters, notes)
    lineup = lineup_size(skaters, sum(team.real["games"] for team in teams))
    about = {"name": f"{league} {season_name(year)}", "settings": settings, "notice": NOTICE, "nhl_year": year}
    return make_season(teams, skaters, goalies, lineup, games, notes, fixtures, **about)


def _file(folder: Path, name: str) -> Path:
    """A file of the Databank, in whatever letter case."""
    return next((path for path in sorted(folder.glob("*")) if path.name.lower() == name.lower()), folder / name)


def _find_season(table: Table, season: str, league: str) -> tuple[int, Table]:
    year = first_year(season)
    if league not in eras.FIRST_YEARS:
        raise InputError(f"{option('league', league)} cannot be made from the Databank; use {one_of(eras.FIRST_YEARS)}")
    if year is None:
        raise InputError(f"{option('season', season)} is not a season; write it as in 1974-75")
    table = table.only(league in cell.upper() for cell in table.texts("lgID"))
    years = [first_year(cell) for cell in table.texts("year")]
    usable = sorted({held for held in years if held and held >= eras.FIRST_YEARS[league]})
    span = f"use {season_name(usable[0])} to {season_name(usable[-1])}" if usable else f"it has none of the {league}"
    if year not in years:
        why = ", which was lost to a lockout" if (league, year) == ("NHL", 2004) else ""
        raise InputError(f"{table.path} has no {league} season {season_name(year)}{why}; {span}")
    if year not in usable:
        raise InputError(
            f"The {league} of {season_name(year)} cannot be made: until 1942 overtime was not sudden death, "
            f"and most teams dressed fewer than the 9 forwards and 4 defensemen that the game needs; {span}"
        )
    return year, table.only(held == year for held in years)


def _teams(table: Table, notes: Notes) -> list[Team]:
    figures = {key: table.numbers(key) for key in ("G", "Pts", "T", "OTL", "GF", "GA", "SoW", "SoL", "PPC", "PKC")}
    table.check()
    teams, touring = {}, []
    rows = zip(*map(table.texts, ("tmID", "name", "confID", "divID")), strict=True)
    for index, (code, name, conference, division) in enumerate(rows):
        row = {key: values[index] for key, values in figures.items()}
        if (row["G"] or 0) < _TOURING_GAMES:
            touring.append(name)
            continue
        real = {
            "games": row["G"],
            "points": row["Pts"],
            "goals_for": row["GF"] and row["GF"] - (row["SoW"] or 0),
            "goals_against": row["GA"] and row["GA"] - (row["SoL"] or 0),
            "pp_chances": row["PPC"],
            "times_short_handed": row["PKC"],
            "ties": row["T"],
            "overtime_losses": row["OTL"],
            "shootout_losses": row["SoL"],
        }
        teams[code] = Team(
            team=code,
            name=name or code,
            conference=_CONFERENCES.get(conference, conference),
            division=_DIVISIONS.get(division, division),
            real={key: value for key, value in real.items() if value is not None},
        )
    if touring:
        notes.say(f"Left out the touring teams: {a_few(touring)}.")
    if len(teams) < 2:
        raise InputError(f"{table.path} has fewer than two teams with games (G) in that season")
    return sorted(teams.values(), key=lambda team: team.team)


def _with_goalies_totals(teams: list[Team], table: Table, year: int, league: str) -> list[Team]:
    """Shutouts and empty-net goals against, where the season has them."""
    keys = zip(table.texts("year"), table.texts("lgID"), strict=True)
    table = table.only(first_year(season) == year and league in held.upper() for season, held in keys)
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for figure, column in (("shutouts", "SHO"), ("empty_net_against", "ENG")):
        values = table.numbers(column)
        for code, value in zip(table.texts("tmID"), values, strict=True) if any(values) else ():
            totals[code][figure] += value or 0
    table.check()
    return [replace(team, real={**team.real, **totals[team.team]}) for team in teams]


def _players(
    folder: Path, year: int, league: str, teams: set[str], notes: Notes
) -> tuple[list[StatLine], list[StatLine]]:
    def rows_of(name: str, kind: Kind) -> Table:
        """The season's rows. They have ids and no names, so an id stands in for the name."""
        needs = (*kind.needs[1:], *(Need(column, (key,)) for key, column in _KEY_COLUMNS.items()))
        table = read_table(_file(folder, name), replace(kind, needs=needs))
        notes.plans.append(table.plan)
        keys = zip(table.texts("season"), table.texts("league"), strict=True)
        table = table.only(first_year(season) == year and league in held.upper() for season, held in keys)
        return replace(table, columns=table.columns | {"name": table.columns["id"]})

    scoring, keeping = rows_of("Scoring.csv", SKATER_TABLE), rows_of("Goalies.csv", GOALIE_TABLE)
    master = read_table(_file(folder, "Master.csv"), _MASTER)
    people = zip(*map(master.texts, ("playerID", "firstName", "lastName")), strict=True)
    names = {key: f"{first} {last}".strip() for key, first, last in people}
    in_goal = [re.match("G", position) is not None for position in scoring.texts("position")]
    skaters = skater_lines(scoring.only(not goalie for goalie in in_goal), notes, tell_columns=False)
    goalies = goalie_lines(keeping, notes, tell_columns=False)
    if not skaters or not goalies:
        raise InputError(f"{(keeping if skaters else scoring).path} has no players for {league} {season_name(year)}")
    for line in skaters + goalies:
        line.id, line.name = line.name, names.get(line.name) or line.name
    skaters, goalies = (
        team_lines(without_repeats(lines, plan), plan, teams, notes)[0]
        for lines, plan in ((skaters, scoring.plan), (goalies, keeping.plan))
    )
    check_goals_agree(skaters, goalies, notes)

    _add(goalies, scoring.only(in_goal), "id", "team", {"pim": "pim"})
    for lines, name, shots, goals in ((skaters, "Scoring", "S", "G"), (goalies, "Goalies", "SA", "GA")):
        if (path := _file(folder, f"{name}Shootout.csv")).exists() and league == "NHL":
            table = read_table(path, _kind(path.name, f"playerID year tmID {shots} {goals}"))
            table = table.only(first_year(season) == year for season in table.texts("year"))
            _add(lines, table, "playerID", "tmID", {"shootout_attempts": shots, "shootout_goals": goals})

    skating = {line.person for line in skaters}
    if stand_ins := [line.name for line in goalies if line.person in skating]:
        notes.say(f"Left out the time in goal of {counted(len(stand_ins), 'skater')}: {a_few(stand_ins)}.")
    goalies = [line for line in goalies if line.person not in skating]
    if outsiders := [line.team for line in skaters + goalies if line.team not in teams]:
        notes.say(f"Left out {counted(len(outsiders), 'player')} of teams outside the league: {a_few(outsiders)}.")
    return [line for line in skaters if line.team in teams], [line for line in goalies if line.team in teams]


def _add(lines: list[StatLine], table: Table, player: str, team: str, columns: dict[str, str]) -> None:
    """Adds figures from another table, in which a player with no row has none."""
    if not table.rows:
        return
    for figure, column in columns.items():
        totals: dict[tuple[str, str], float] = defaultdict(float)
        for key, code, value in zip(table.texts(player), table.texts(team), table.numbers(column), strict=True):
            totals[key, code] += value or 0
        for line in lines:
            line.figures[figure] = totals[line.id, line.team]
    table.check()
