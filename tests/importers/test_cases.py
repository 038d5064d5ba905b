"""Files as other sites and spreadsheets save them, each with its right reading."""

import datetime
from collections import Counter

import pytest

from sim.cardmaker.rates import real_rates
from sim.model.schedule import games_by_team
from tests.importers.four_teams import CASES, GAMES, POINTS, as_games, case, warned
from tests.importers.small_league import named, said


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
