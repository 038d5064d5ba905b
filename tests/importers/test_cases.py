"""Files as other sites and spreadsheets save them, each with its right reading."""

import datetime
from collections import Counter

import pytest

from sim.cardmaker.rates import real_rates
from sim.model.errors import InputError
from sim.model.schedule import games_by_team
from tests.importers.four_teams import CASES, GAMES, POINTS, as_games, case, warned
from tests.importers.small_league import named, said
from tests.kernel.tabletop import seasons


def points(season):
    return {team.team: team.real["points"] for team in season.teams}


def total(players, figure):
    return sum(getattr(player, figure) for player in players)


def test_the_league_itself():
    season = case("", "schedule")
    assert Counter(game.ending for game in season.schedule) == {"": 19, "OT": 1, "SO": 4}
    assert (points(season), total(season.skaters, "goals"), season.warnings) == (POINTS, 159, ())


@pytest.mark.parametrize(
    "name",
    ["forfeit-status", "json-nested-scores", "overtime-shootout-flags", "postponed-and-made-up", "type-pre-post"],
)
def test_schedules_of_the_same_games(name):
    season = case(name, "schedule")
    assert (as_games(season.schedule), points(season), season.warnings) == (GAMES, POINTS, ())
    assert said(season, "Left out 1 postponed game") == (name == "postponed-and-made-up")


@pytest.mark.parametrize("wanted", ["2024-25", "2025", None])
def test_season_by_ending_year(wanted):
    season = case("season-by-ending-year", "schedule", season=wanted)
    assert (season.name, as_games(season.schedule), season.warnings) == ("League 2024-25", GAMES, ())


def test_utc_dates():
    season = case("utc-dates", "schedule")
    assert as_games(season.schedule) == GAMES and warned(season, "in UTC")
    assert sum(game.date <= datetime.date(2024, 11, 2) for game in season.schedule) == 10


def test_doubleheader():
    assert set(games_by_team(case("doubleheader", "schedule").schedule).values()) == {12}


@pytest.mark.parametrize("name", ["no-overtime-marks", "result-column"])
def test_scores_without_endings(name):
    season = case(name, "schedule")
    assert as_games(season.schedule) == [(*game[:5], "") for game in GAMES]
    assert points(season) == {"ALD": 8, "BRO": 20, "CIN": 10, "DUN": 10}
    assert warned(season, "marked OT or SO") and warned(season, "overtime losers get no point")


def test_points_3_2_1():
    assert points(case("", "schedule", points={"win": 3})) == {"ALD": 13, "BRO": 29, "CIN": 15, "DUN": 15}


def test_five_on_five():
    assert warned(
        case("five-on-five", "schedule"), "107 goals where the schedule has 159, so the tables cover only part"
    )
    assert warned(case("five-on-five"), "48 minutes a game")


def test_games_typo():
    season = case("games-typo")
    assert warned(season, "Arlo Ashgrove has 120 games")
    assert (len(season.skaters + season.goalies), list(real_rates(season).teams.games)) == (60, [12] * 4)


def test_two_clubs_one_code():
    season = case("two-clubs-one-code")
    teams = ["ALD", "ALD2", "BRO", "CIN"]
    assert Counter(skater.team for skater in season.skaters) == dict.fromkeys(teams, 13)
    assert Counter(goalie.team for goalie in season.goalies) == dict.fromkeys(teams, 2)
    assert warned(season, "ALD stands for both 101 and 104")


@pytest.mark.parametrize("name", ["relief-games-lower-scoring", "short-bench"])
def test_the_cards_are_fitted_to_the_real_scoring(name):
    teams = real_rates(case(name)).teams
    assert list(teams.games) == [12] * 4
    assert teams.goals.sum(skipna=False) * 12 == pytest.approx(159)
    assert teams.goals_against.sum() * 12 == pytest.approx(159, rel=0.08)


def test_html_xls():
    assert case("html-xls").skaters == case("").skaters


def test_one_list_goalkeeper_flag():
    players = CASES / "one-list-goalkeeper-flag/players.json"
    season = case("", skaters=players, goalies=players)
    assert (len(season.teams), len(season.skaters), len(season.goalies)) == (4, 52, 8)
    assert total(season.skaters, "goals") == total(season.goalies, "goals_against") == 159


def test_pandas_dot_one_headers():
    season = case("pandas-dot-one-headers")
    assert (total(season.skaters, "pp_assists"), named(season, "Arlo Ashgrove")[0].pp_assists) == (65, 2)


def test_sog_beside_shots():
    season = case("sog-beside-shots")
    assert (total(season.skaters, "shots"), named(season, "Arlo Ashgrove")[0].shots, season.warnings) == (1578, 48, ())


def test_spelled_out_headers():
    season = case("spelled-out-headers")
    assert [skater.positions for skater in season.skaters] == [skater.positions for skater in case("").skaters]
    assert sum(skater.positions == ("D",) for skater in season.skaters) == 16
    assert (total(season.skaters, "pim"), named(season, "Arlo Ashgrove")[0].minutes) == (206, 240)


def test_teams_file_seasons():
    season = case("teams-file-seasons", "teams", season="2024-25")
    divisions = {"ALD": "Lakes", "BRO": "Lakes", "CIN": "Hills", "DUN": "Hills"}
    assert {team.team: team.division for team in season.teams} == divisions


def scored(season):
    return [game for game in season.schedule if game.home_goals is not None]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("event-name-as-ending", {}),
        ("numbered-seasons", {"season": "8"}),
        ("numbered-seasons", {"where": {"season_id": "8"}}),
        ("numbered-seasons", {}),
        ("rank-beside-team-name", {}),
        ("stray-column-as-status", {}),
        ("unknown-stage-words", {}),
        ("teams-by-id", {"teams": CASES / "teams-by-id/teams.csv"}),
    ],
)
def test_24_games_of_which_4_went_past_regulation(name, arguments):
    season = case(name, "schedule", base="elmwick", **arguments)
    assert (len(season.schedule), len(scored(season)), season.warnings) == (24, 24, ())
    assert [game.ending for game in season.schedule if game.ending] == ["OT"] * 4
    assert {team.name for team in season.teams} >= {"Elmwick Stoats", "Fenholt Rooks"} and len(season.teams) == 4


@pytest.mark.parametrize(
    ("name", "games", "goals"),
    [("abandoned-game-counted", 24, 160), ("bye-as-opponent", 30, 172), ("periods-as-games", 24, 135)],
)
def test_rows_that_are_no_games(name, games, goals):
    season = case(name, "schedule")
    assert (len(season.schedule), len(scored(season)), season.warnings) == (games, games, ())
    assert total(season.schedule, "home_goals") + total(season.schedule, "visitor_goals") == goals


def test_day_and_month_swapped():
    season = case("day-and-month-swapped", "schedule")
    weekly = [datetime.date(2024, 10, 5) + datetime.timedelta(weeks=game // 2) for game in range(24)]
    assert [game.date for game in season.schedule] == weekly and warned(season, "swapped day and month")


def test_bare_year_picks_wrong_goalies():
    season = case("bare-year-picks-wrong-goalies", season="2023-24")
    assert total(season.goalies, "goals_against") == total(season.skaters, "goals") == 157


def test_goalies_own_shots():
    players = CASES / "goalies-own-shots/players.json"
    assert total(case("", skaters=players, goalies=players).goalies, "shots_against") == pytest.approx(1389, abs=4)


def test_svp_header():
    assert named(case("svp-header"), "Nye Ashgrove")[0].shots_against == pytest.approx(29 / (1 - 0.871), abs=1)


def test_made_up_code_collides():
    season = case("made-up-code-collides", "teams")
    assert Counter(skater.team for skater in season.skaters) == dict.fromkeys(("CBJ", "COL", "DAL", "DET"), 13)
    assert {team.team: team.name for team in season.teams}["COL"] == "Colorado Avalanche"


def test_several_teams_label():
    season = case("several-teams-label", base="elmwick")
    assert len(season.teams) == 4 and not named(season, "Tavish Wanderley") and said(season, "Tavish Wanderley")


def test_tier_as_position():
    season = case("tier-as-position", base="elmwick")
    assert (len(season.teams), len(season.goalies), season.warnings) == (4, 8, ())


@pytest.mark.parametrize(
    ("name", "others", "columns", "message"),
    [
        ("games-as-text-lines", ["schedule"], None, "no column for the visitor .* and for home"),
        ("position-advice-does-nothing", [], {"Role": "position"}, "'Role': the positions 'KH'.* not understood"),
        ("several-leagues-in-one-file", [], None, "'Premier' and 'Second'.* where={'League': 'Premier'}"),
    ],
)
def test_refused_with_the_true_cause(name, others, columns, message):
    with pytest.raises(InputError, match=message):
        case(name, *others, base="elmwick", columns=columns)


def test_positions_that_cannot_be_read_get_no_advice_to_read_them():
    season = case("position-advice-does-nothing", base="elmwick")
    assert warned(season, "'Role'") and not warned(season, "columns=")


@pytest.mark.parametrize(("league", "games"), [("Premier", 12), ("second", 18)])
def test_one_of_several_leagues_in_one_file(league, games):
    season = case("several-leagues-in-one-file", where={"League": league})
    assert (len(season.teams), season.season_games, season.warnings) == (4, games, ())


def test_tiebreak_of_its_year():
    """NYR and DET have 12 points each. NYR has more wins, and DET more in regulation."""
    season = case("tiebreak-of-its-year", "schedule", season="1987-88")
    rules = {key: season.settings["season"][key] for key in ("points", "tiebreak")}
    played = seasons(teams=season.teams, schedule=season.schedule, keep_results=True, **rules)
    assert {row.team: row.league_rank for row in played.standings if row.points == 12} == {"NYR": 2, "DET": 3}
