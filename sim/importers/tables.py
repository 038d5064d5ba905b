"""A season from a table of skaters, a table of goalies and, if there are any, a schedule and a list of teams."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import SCHEDULE_TABLE
from sim.files.headers import Choices
from sim.files.plan import Notes, Refused
from sim.files.schedule import game_rows, regular_rows
from sim.files.table import Table, read_table
from sim.importers import checks, eras, nhl
from sim.importers.checks import check_goals_agree, goals_agree, goals_by_team, total, typical_games
from sim.importers.columns import GOALIE_TABLE, SKATER_TABLE, TEAM_TABLE
from sim.importers.real import RealSeason
from sim.importers.rosters import FULL_LINEUP, lineup_size, make_season, settle_positions, team_lines, without_repeats
from sim.importers.schedule import THREE_TWO_ONE, regular_games, team_records
from sim.importers.seasons import SeasonPicker, first_year
from sim.importers.stat_lines import StatLine, by_team, check_not_swapped, goalie_lines, skater_lines
from sim.importers.teams import (
    club_of,
    match_teams,
    read_teams,
    team_labels,
    teams_named,
    with_names_for_ids,
    with_nhl_divisions,
    without_unpicked_teams,
)
from sim.model.errors import InputError, Problems
from sim.model.league import Fixture, League, Team
from sim.model.schedule import rounds
from sim.model.settings import Season
from sim.model.words import a_few, option

_KINDS = {"skaters": SKATER_TABLE, "goalies": GOALIE_TABLE, "schedule": SCHEDULE_TABLE, "teams": TEAM_TABLE}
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
    where: Mapping[str, str | Sequence[str]] | None = None,
) -> RealSeason:
    """Read ordinary statistics tables. `season` picks one from files that hold several.

    `columns` says what some headers mean, and `where` which rows count. `points` are the user's own `season.points`,
    for the teams' records. The season, or else the refusal, has the plan by which each file was read.
    """
    notes, choices = Notes(), Choices(columns, list(_KINDS.values()), where)
    files = {"skaters": skaters, "goalies": goalies, "schedule": schedule, "teams": teams}
    try:
        tables = _read_tables({name: Path(path) for name, path in files.items() if path}, choices, notes)
        return _season(tables, season, points or {}, notes)
    except InputError as error:
        refusal = Refused("\n".join(error.problems), error.more)
        refusal.plans = tuple(notes.plans)
        raise refusal from None


def _read_tables(files: Mapping[str, Path], choices: Choices, notes: Notes) -> dict[str, Table]:
    """Each file's rows that the user picks, and that may be of a regular season."""
    tables = {}
    with Problems() as problems:
        for name, path in files.items():
            with problems.gathered():
                tables[name] = read_table(path, _KINDS[name], notes=notes, choices=choices)
                if name in ("skaters", "goalies"):
                    check_not_swapped(tables[name])
    choices.check_all_used()
    as_picked = list(tables.values())
    for name in [name for name in tables if name != "teams"]:
        table = with_names_for_ids(tables[name], tables["teams"]) if "teams" in tables else tables[name]
        table = without_unpicked_teams(table, as_picked)
        tables[name] = game_rows(table, notes) if name == "schedule" else regular_rows(table)
    return tables


def _season(tables: dict[str, Table], wanted: str | None, points: Mapping[str, int], notes: Notes) -> RealSeason:
    picker = SeasonPicker(wanted, [tables["skaters"], tables["goalies"]], tables.get("schedule"), notes)
    skating, keeping, given = _players(tables, picker, notes)
    game_table = picker.games() if "schedule" in tables else None
    season, skaters = picker.season, tables["skaters"].path
    year = first_year(season)

    league = given or teams_named([line.team for line in skating], skaters, year)
    for lines, name in ((skating, "skaters"), (keeping, "goalies")):
        codes = match_teams((line.team for line in lines), league, tables[name].plan)
        for line in lines:
            line.team = codes[line.team]
    checks.check_teams_agree(skating, keeping)
    league = with_nhl_divisions(_with_players(league, skating + keeping, skaters, notes), year)
    standings = {team.team: team.real.get("points") for team in league}
    league = [replace(team, real={}) for team in league]
    checks.mend_games(skating + keeping, notes)
    in_nhl = nhl.is_nhl(club.code if (club := club_of(team)) else team.team for team in league)
    settings = _nhl_settings(league, year, notes) if in_nhl else {}

    games = checks.games_covered(skating + keeping)
    fixtures: list[Fixture] = []
    records: dict[str, Counter[str]] = {}
    if game_table:
        fixtures, names = regular_games(game_table, league, games, goals_by_team(skating), notes)
        league = [replace(team, name=names[team.team]) if team.name == team.team else team for team in league]
        settings = settings or _settings_shown_by(fixtures, standings, notes)
        awards = _USUAL_POINTS | settings.get("season", {}).get("points", {}) | dict(points)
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
    checks.check_each_teams_goals(skating, records, sum(lineup) * games if full else None, notes)
    about = {
        "name": f"{'NHL' if in_nhl else 'League'} {season}".strip(),
        "nhl_year": year if in_nhl else None,
        "short_benches": not full and _has_short_benches(skating, keeping, sum(lineup), games * len(league), notes),
    }
    return make_season(league, skating, keeping, lineup, games, notes, fixtures, settings=settings, **about)


def _players(
    tables: dict[str, Table], picker: SeasonPicker, notes: Notes
) -> tuple[list[StatLine], list[StatLine], list[Team]]:
    """One season's skaters and goalies, a line for each person and team; and the teams, if they have a table."""
    rows = {}
    with Problems() as problems:
        for name, read in (("skaters", skater_lines), ("goalies", goalie_lines)):
            with problems.gathered():
                tables[name] = picker.players(tables[name])
                rows[name] = without_repeats(read(tables[name], notes), tables[name].plan)
    games = checks.games_covered(rows["skaters"] + rows["goalies"]) if any(rows.values()) else 0
    for name, lines in rows.items():
        elsewhere = [len(team_labels(tables[other])) for other in tables.keys() - {name, "teams"}]
        checks.check_one_competition(tables[name], lines, games, elsewhere)
    given = read_teams(picker.teams(tables["teams"]), by_team(rows["skaters"])) if "teams" in tables else []
    checks.split_clubs(rows["skaters"], rows["goalies"], notes)
    (skating, no_team), (keeping, no_team_in_goal) = (
        team_lines(rows[name], tables[name].plan, {team.team for team in given}, notes) for name in rows
    )
    for name, who, lines in (("skaters", "skater", skating), ("goalies", "goalie", keeping)):
        if not lines:
            raise InputError(f"{tables[name].path} has no {who} with both a team and games played")
    check_goals_agree(skating, keeping, notes, (no_team, no_team_in_goal))
    taken = {line.person for line in skating}
    for line in keeping:
        line.person += " (G)" * (line.person in taken)
    return skating, keeping, given


def _with_players(league: list[Team], lines: list[StatLine], path: Path, notes: Notes) -> list[Team]:
    rosters = by_team(lines)
    if empty := [team.team for team in league if team.team not in rosters]:
        notes.say(f"Left out the teams with no players: {a_few(empty)}.")
    if len(rosters) < 2:
        raise InputError(f"{path} has players of only one team; a league needs at least two")
    return [team for team in league if team.team in rosters]


def _nhl_settings(league: list[Team], year: int | None, notes: Notes) -> eras.Settings:
    """Those of the year, with its playoffs if these teams can play them."""
    today = nhl.is_todays_nhl([club_of(team) for team in league])
    if not (year or today):
        notes.say(f"The files do not name their season. Give {option('season')} to get its rules and playoffs.")
        return {}
    settings = eras.game_settings("NHL", year or _TODAY)
    playoffs = eras.playoff_settings("NHL", _TODAY if today else year or _TODAY)
    if playoffs["playoffs"] != "league" and not any(team.division or team.conference for team in league):
        notes.say(f"The playoffs of that year went by divisions, which a table for {option('teams')} can give.")
    empty = League(name="", season_games=1, forwards=0, defensemen=0, teams=tuple(league), skaters=(), goalies=())
    try:
        rounds(empty, Season(**playoffs))
    except InputError:
        playoffs = {"first_round": playoffs["first_round"]}
    settings["season"] |= playoffs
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
