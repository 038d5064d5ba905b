"""A season from a table of skaters, a table of goalies and, if there are any, a schedule and a list of teams."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from sim.files.notes import Notes, listed
from sim.files.table import read_table
from sim.model.errors import InputError, Problems
from sim.model.league import Fixture, Team
from sim.realstats import eras, nhl
from sim.realstats.headers import GOALIE_TABLE, SKATER_TABLE
from sim.realstats.real import RealSeason
from sim.realstats.rosters import FULL_LINEUP, by_team, lineup_size, make_season, settle_positions
from sim.realstats.schedule import read_real_schedule, regular_games, team_records, typical_games
from sim.realstats.stat_lines import StatLine, goalie_lines, skater_lines
from sim.realstats.teams import club_of, match_teams, read_teams, teams_named, with_nhl_divisions
from sim.realstats.totals import check_goals_agree, total
from sim.realstats.trades import team_lines, without_repeats
from sim.realstats.which_season import first_year, one_season, regular_season, usual_spelling

_TODAY = 2021  # the first season of the NHL's present teams and divisions
_FULL_LINEUPS_FROM = 1982
_MOST_STRAY_GOALS = 0.035  # as when a table counts all of a traded player's goals for his last team


def read_season(
    skaters: Path, goalies: Path, schedule: Path | None = None, teams: Path | None = None, season: str | None = None
) -> RealSeason:
    """Read ordinary statistics tables. `season` picks one from files that hold several."""
    notes = Notes()
    given = read_teams(Path(teams)) if teams else []
    skating, keeping, season = _read_players(Path(skaters), Path(goalies), season, given, notes)
    fixtures: list[Fixture] = []
    if schedule:
        fixtures, season = read_real_schedule(Path(schedule), season, notes)
    year = first_year(season)

    league = given or teams_named([line.team for line in skating], skaters, year)
    for lines, path in ((skating, skaters), (keeping, goalies)):
        codes = match_teams((line.team for line in lines), league, path)
        for line in lines:
            line.team = codes[line.team]
    league = with_nhl_divisions(_with_players(league, skating + keeping, skaters, notes))
    in_nhl = nhl.is_nhl(club.code if (club := club_of(team)) else team.team for team in league)
    settings = _settings(league, in_nhl, year)
    if in_nhl and not settings:
        notes.say("The files do not name their season. Give --season to get its overtime rules and points.")
    if not settings and any(game.home_goals is not None and game.home_goals == game.visitor_goals for game in fixtures):
        settings["rules"] = {"shootout": "none"}
        notes.say("The schedule has ties, so the league has no shootout.")

    games = _games_covered(skating, keeping)
    if schedule:
        codes = match_teams((team for game in fixtures for team in (game.visitor, game.home)), league, schedule)
        fixtures = regular_games(fixtures, codes, [team.team for team in league], games, schedule, notes)
        names = {code: label for label, code in codes.items()}
        league = [replace(team, name=names[team.team]) if team.name == team.team else team for team in league]
        league, games = _with_records(league, fixtures, settings, skating, games, notes)
    elif len(league) % 2 and games % 2:
        settings.setdefault("season", {})["games"] = games + 1
        notes.say(f"Seasons will have {games + 1} games, as {len(league)} teams cannot each play {games}.")

    settle_positions(skating, notes)
    full = in_nhl and (year or _TODAY) >= _FULL_LINEUPS_FROM
    lineup = FULL_LINEUP if full else lineup_size(skating, games * len(league))
    name = f"{'NHL' if in_nhl else 'League'} {usual_spelling(season or '')}".strip()
    return make_season(
        league, skating, keeping, lineup, games, notes, name=name, schedule=tuple(fixtures), settings=settings
    )


def _read_players(
    skaters: Path, goalies: Path, wanted: str | None, teams: list[Team], notes: Notes
) -> tuple[list[StatLine], list[StatLine], str | None]:
    """The skaters' and goalies' lines, one for each person and team, and their season if the files tell it."""
    with_team: list[list[StatLine]] = []
    left_out, seasons = [], []
    with Problems() as problems:
        for path, kind, read, who in (
            (skaters, SKATER_TABLE, skater_lines, "skater"),
            (goalies, GOALIE_TABLE, goalie_lines, "goalie"),
        ):
            try:
                table, season = one_season(read_table(path, kind), wanted)
                rows = without_repeats(read(regular_season(table, notes), notes), who, notes)
                lines, teamless = team_lines(rows, who, {team.team for team in teams}, notes)
            except InputError as error:
                problems.add(str(error))
                continue
            if not lines:
                problems.add(f"{path} has no {who} with both a team and games played")
            with_team.append(lines)
            left_out.append(teamless)
            seasons.append(season)
    if all(seasons) and seasons[0] != seasons[1]:
        raise InputError(f"{skaters} is for {seasons[0]} but {goalies} is for {seasons[1]}; use one season's files")
    skating, keeping = with_team
    check_goals_agree(skating, keeping, notes, left_out)
    taken = {line.person for line in skating}
    for line in keeping:
        line.person += " (G)" * (line.person in taken)
    return skating, keeping, seasons[0] or seasons[1]


def _with_players(league: list[Team], lines: list[StatLine], path: Path, notes: Notes) -> list[Team]:
    rosters = by_team(lines)
    if empty := [team.team for team in league if team.team not in rosters]:
        notes.say(f"Left out the teams with no players: {listed(empty)}.")
    if len(rosters) < 2:
        raise InputError(f"{path} has players of only one team; a league needs at least two")
    return [team for team in league if team.team in rosters]


def _settings(league: list[Team], in_nhl: bool, year: int | None) -> eras.Settings:
    """Only the NHL's rules are known. Other leagues get the usual settings."""
    today = nhl.is_todays_nhl([club_of(team) for team in league])
    if not in_nhl or not (year or today):
        return {}
    settings = eras.game_settings("NHL", year or _TODAY)
    divisions = Counter((team.conference, team.division) for team in league)
    if today and sorted(Counter(conference for conference, _ in divisions).values()) == [2, 2]:
        settings["season"] |= eras.playoff_settings("NHL", _TODAY, 16)
    return settings


def _games_covered(skaters: list[StatLine], goalies: list[StatLine]) -> int:
    """Nearly every team has someone who played every game, or goalies whose starts add up to them."""
    starts = Counter[str]()
    for line in goalies:
        starts[line.team] += int(line.figures.get("starts", 0))
    most = {team: max(line.games for line in roster) for team, roster in by_team(skaters + goalies).items()}
    return typical_games([max(games, min(starts[team], games + 2)) for team, games in most.items()])


def _with_records(
    league: list[Team],
    fixtures: list[Fixture],
    settings: eras.Settings,
    skaters: list[StatLine],
    games: int,
    notes: Notes,
) -> tuple[list[Team], int]:
    """The teams with their real records, and the games covered, if the scores and the statistics are of one date."""
    points = (eras.game_settings("NHL", _TODAY) | settings)["season"]["points"]
    records = team_records(fixtures, points)
    if not records:
        return league, games
    played = typical_games([records[team.team]["games"] for team in league])
    if abs(played - games) > 1 + played // 25:
        notes.warn(
            f"The statistics cover about {games} games a team, but the schedule has scores for {played}, "
            "so the teams' real records are not taken from it."
        )
        return league, games
    stray = sum(
        max(total(roster, "goals") - records[team]["goals_for"], 0) for team, roster in by_team(skaters).items()
    )
    if stray > _MOST_STRAY_GOALS * total(skaters, "goals"):
        notes.warn(
            f"The skaters have {stray:,.0f} goals that their teams did not score in the schedule, so the teams' "
            "real records are not taken from it. Is it from another season or date?"
        )
        return league, games
    return [replace(team, real=dict(records[team.team])) for team in league], max(played, 1)
