"""A season from a table of skaters, a table of goalies and, if there are any, a schedule and a list of teams."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import SCHEDULE_TABLE
from sim.files.headers import ColumnChoices
from sim.files.schedule import regular_rows
from sim.files.table import Notes, Table, read_table, say_columns
from sim.importers import checks, eras, nhl
from sim.importers.checks import check_goals_agree, goals_agree, goals_by_team, total, typical_games
from sim.importers.columns import GOALIE_TABLE, SKATER_TABLE, TEAM_TABLE
from sim.importers.real import RealSeason
from sim.importers.rosters import FULL_LINEUP, lineup_size, make_season, settle_positions, team_lines, without_repeats
from sim.importers.schedule import THREE_TWO_ONE, regular_games, schedule_table, team_records
from sim.importers.seasons import SeasonPicker, first_year
from sim.importers.stat_lines import StatLine, by_team, goalie_lines, skater_lines
from sim.importers.teams import club_of, match_teams, read_teams, teams_named, with_nhl_divisions
from sim.model.errors import InputError, Problems
from sim.model.league import Fixture, Team
from sim.model.words import a_few, option

_TODAY = 2021  # the first season of the NHL's present teams and divisions
_FULL_LINEUPS_FROM = 1982
_USUAL_POINTS = eras.game_settings("NHL", _TODAY)["season"]["points"]
_MOST_STRAY_GOALS = 0.035  # as when a table counts all of a traded player's goals for his last team


def read_season(
    skaters: Path,
    goalies: Path,
    schedule: Path | None = None,
    teams: Path | None = None,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    points: Mapping[str, int] | None = None,
) -> RealSeason:
    """Read ordinary statistics tables. `season` picks one from files that hold several.

    `columns` says what some headers mean, and `points` are the user's own `season.points`, for the teams' records.
    """
    notes, choices = Notes(), ColumnChoices(columns, [SKATER_TABLE, GOALIE_TABLE, SCHEDULE_TABLE, TEAM_TABLE])
    skating, keeping, game_table, given, season = _read_files(skaters, goalies, schedule, teams, season, choices, notes)
    year = first_year(season)

    league = given or teams_named([line.team for line in skating], skaters, year)
    for lines, path in ((skating, skaters), (keeping, goalies)):
        codes = match_teams((line.team for line in lines), league, path)
        for line in lines:
            line.team = codes[line.team]
    league = with_nhl_divisions(_with_players(league, skating + keeping, skaters, notes), year)
    standings = {team.team: team.real.get("points") for team in league}
    league = [replace(team, real={}) for team in league]
    checks.mend_games(skating + keeping, notes)
    in_nhl = nhl.is_nhl(club.code if (club := club_of(team)) else team.team for team in league)
    settings = _settings(league, in_nhl, year)
    if in_nhl and not settings:
        notes.say(f"The files do not name their season. Give {option('season')} to get its overtime rules and points.")

    games = _games_covered(skating, keeping)
    fixtures: list[Fixture] = []
    records: dict[str, Counter[str]] = {}
    if game_table:
        fixtures, names = regular_games(game_table, league, games, goals_by_team(skating), notes)
        league = [replace(team, name=names[team.team]) if team.name == team.team else team for team in league]
        settings = settings or _settings_shown_by(fixtures, standings, notes)
        awards = _USUAL_POINTS | settings.get("season", {}).get("points", {}) | dict(points or {})
        records, games = _records(league, team_records(fixtures, awards), skating, games, notes)
        league = [replace(team, real=dict(records.get(team.team, {}))) for team in league]
    elif len(league) % 2 and games % 2:
        settings.setdefault("season", {})["games"] = games + 1
        notes.say(f"Seasons will have {games + 1} games, as {len(league)} teams cannot each play {games}.")

    settle_positions(skating, notes)
    full = in_nhl and (year or _TODAY) >= _FULL_LINEUPS_FROM
    lineup = FULL_LINEUP if full else lineup_size(skating, games * len(league))
    checks.warn_of_unlikely_figures(skating + keeping, notes)
    checks.warn_of_doubled_teams(skating, keeping, notes)
    checks.warn_of_part_games(skating, keeping, games, records, notes)
    checks.say_if_on_last_teams(skating, records, sum(lineup) * games if full else None, notes)
    about = {
        "name": f"{'NHL' if in_nhl else 'League'} {season}".strip(),
        "short_benches": not full and _has_short_benches(skating, keeping, sum(lineup), games * len(league), notes),
    }
    return make_season(
        league, skating, keeping, lineup, games, notes, schedule=tuple(fixtures), settings=settings, **about
    )


def _read_files(
    skaters: Path,
    goalies: Path,
    schedule: Path | None,
    teams: Path | None,
    wanted: str | None,
    choices: ColumnChoices,
    notes: Notes,
) -> tuple[list[StatLine], list[StatLine], Table | None, list[Team], str]:
    """One season's skaters and goalies, a line for each person and team; its schedule, its teams and its name."""
    problems, tables, rows = Problems(), {}, {}
    game_table = schedule_table(Path(schedule), notes, choices) if schedule else None
    unusable = Problems()
    for who, path, kind in (("skater", skaters, SKATER_TABLE), ("goalie", goalies, GOALIE_TABLE)):
        with unusable.gathered():
            tables[who] = regular_rows(read_table(Path(path), kind, notes=notes, choices=choices), notes)
    picker = SeasonPicker(wanted, list(tables.values()), game_table, notes)
    for who, table in tables.items():
        with problems.gathered():
            read = skater_lines if who == "skater" else goalie_lines
            rows[who] = without_repeats(read(picker.players(table), notes), who, notes)
    with problems, problems.gathered():
        unusable.check()

    given = []
    if teams:
        table = picker.teams(read_table(Path(teams), TEAM_TABLE, notes=notes, choices=choices))
        say_columns(table, notes)
        given = read_teams(table)
    choices.check_all_used()
    checks.split_clubs(rows["skater"], rows["goalie"], notes)
    (skating, no_team), (keeping, no_team_in_goal) = (
        team_lines(rows[who], who, {team.team for team in given}, notes) for who in rows
    )
    for who, lines in (("skater", skating), ("goalie", keeping)):
        if not lines:
            raise InputError(f"{tables[who].path} has no {who} with both a team and games played")
    check_goals_agree(skating, keeping, notes, (no_team, no_team_in_goal))
    taken = {line.person for line in skating}
    for line in keeping:
        line.person += " (G)" * (line.person in taken)
    return skating, keeping, picker.games() if game_table else None, given, picker.season


def _with_players(league: list[Team], lines: list[StatLine], path: Path, notes: Notes) -> list[Team]:
    rosters = by_team(lines)
    if empty := [team.team for team in league if team.team not in rosters]:
        notes.say(f"Left out the teams with no players: {a_few(empty)}.")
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
    shape = sorted(Counter(conference for conference, _ in divisions).values())
    if today and shape == [2, 2]:
        settings["season"] |= eras.playoff_settings("NHL", _TODAY, 16)
    elif year and year >= eras.FIRST_YEARS["NHL"] and shape in ([2, 2], [3, 3]) and min(divisions.values()) >= 4:
        playoffs = eras.playoff_settings("NHL", year, 16)
        settings["season"] |= playoffs if playoffs["playoffs"] == "division_winners" else {}
    return settings


def _settings_shown_by(fixtures: list[Fixture], standings: Mapping[str, float | None], notes: Notes) -> eras.Settings:
    """The rules that a league's own results give away."""
    settings: eras.Settings = {}
    ties = any(game.home_goals is not None and game.home_goals == game.visitor_goals for game in fixtures)
    if ties and not any(game.ending == "SO" for game in fixtures):
        settings["rules"] = {"shootout": "none"}
        notes.say("The schedule has ties, so the league has no shootout.")
    records = team_records(fixtures, THREE_TWO_ONE)
    # A team or two may have been docked points.
    if sum(records[team]["points"] == points for team, points in standings.items() if points) > len(standings) * 0.7:
        settings["season"] = {"points": dict(THREE_TWO_ONE)}
        notes.say("The teams' points are those of 3 for a win, 2 for a win past regulation and 1 for such a loss.")
    return settings


def _has_short_benches(
    skaters: list[StatLine], goalies: list[StatLine], lineup: int, team_games: int, notes: Notes
) -> bool:
    """Whether teams dressed fewer skaters than the game does. Their goals show that none is missing from the table."""
    dressed = sum(line.games for line in skaters) / team_games
    short = dressed < 0.96 * lineup and goals_agree(total(skaters, "goals"), total(goalies, "goals_against"))
    if short:
        notes.say(f"Teams dressed {dressed:.0f} skaters, and the game dresses {lineup}, who share the same scoring.")
    return short


def _games_covered(skaters: list[StatLine], goalies: list[StatLine]) -> int:
    """Nearly every team has someone who played every game, or goalies whose starts add up to them."""
    starts = Counter[str]()
    for line in goalies:
        starts[line.team] += int(line.figures.get("starts", 0))
    most = {team: max(line.games for line in roster) for team, roster in by_team(skaters + goalies).items()}
    return typical_games([max(games, min(starts[team], games + 2)) for team, games in most.items()])


def _records(
    league: list[Team], records: dict[str, Counter[str]], skaters: list[StatLine], games: int, notes: Notes
) -> tuple[dict[str, Counter[str]], int]:
    """The teams' records, if the scores and the statistics are of one date, and the games covered."""
    if not records:
        return {}, games
    played = typical_games([records[team.team]["games"] for team in league])
    if abs(played - games) > 1 + played // 25:
        notes.warn(
            f"The statistics cover about {games} games a team, but the schedule has scores for {played}, "
            "so the teams' real records are not taken from it."
        )
        return {}, games
    over = {team: goals - records[team]["goals_for"] for team, goals in goals_by_team(skaters).items()}
    stray = sum(max(goals, 0) for goals in over.values())
    if stray > _MOST_STRAY_GOALS * total(skaters, "goals"):
        notes.warn(
            f"The skaters have {stray:,.0f} goals that their teams did not score in the schedule, most of them for "
            f"{max(over, key=over.__getitem__)}, so the teams' real records are not taken from it. "
            "Is a figure mistyped, or the schedule from another season or date?"
        )
        return {}, games
    return records, max(played, 1)
