"""Real exports, against figures from other sources."""

import csv
import datetime
import functools
import json

import pytest

from sim.files.plan import Notes
from sim.files.table import read_table
from sim.importers.columns import GOALIE_TABLE
from sim.importers.stat_lines import goalie_lines
from sim.importers.tables import read_season
from sim.model.errors import InputError
from tests.importers.small_league import (
    assert_one_team_at_a_time,
    assert_playable,
    assert_settings_suit,
    games_outside_spans,
    named,
    said,
)
from tests.places import SHARED, needs_shared

pytestmark = needs_shared
DATA = SHARED / "data"


@functools.cache
def pair(folder):
    schedule = DATA / folder / "schedule.csv"
    skaters, goalies = (next((DATA / folder).glob(f"{who}.*")) for who in ("skaters", "goalies"))
    return read_season(skaters, goalies, schedule if schedule.exists() else None)


@pytest.mark.parametrize(
    ("folder", "teams", "games", "playoffs", "warned"),
    [
        ("nhl-2023-24", 32, 82, "wildcard", False),
        ("nhl-2025-26", 32, 82, "wildcard", False),
        ("exports/reference-2019-20", 31, 70, None, False),
        ("exports/reference-2022-23", 32, 82, "wildcard", True),
        ("exports/reference-via-excel", 32, 56, "wildcard", True),
        ("exports/nhl-api", 32, 66, "wildcard", False),
        ("exports/moneypuck-2023-24", 32, 82, "wildcard", False),
        ("exports/cwhl", 5, 24, None, False),
    ],
)
def test_every_pair_of_files(folder, teams, games, playoffs, warned):
    season = pair(folder)
    assert_playable(season)
    assert_settings_suit(season)
    assert (len(season.teams), season.season_games, bool(season.warnings)) == (teams, games, warned)
    assert season.settings.get("season", {}).get("playoffs") == playoffs


def test_teams_and_records_are_the_official_ones():
    season = pair("nhl-2023-24")
    assert (len(season.schedule), season.forwards, season.defensemen) == (1312, 12, 6)
    teams = {team.team: team for team in season.teams}
    for row in json.loads((DATA / "nhl-2023-24/standings.json").read_text(encoding="utf-8"))["standings"]:
        team = teams[row["teamAbbrev"]["default"].replace("VGK", "VEG")]
        assert (team.conference, team.division) == (row["conferenceName"], row["divisionName"])
        assert team.real == {
            "games": 82,
            "points": row["points"] + (team.team == "MIN"),  # which forfeited one
            "goals_for": row["goalFor"] - row["shootoutWins"],
            "goals_against": row["goalAgainst"] - row["shootoutLosses"],
        }


def test_the_standings_can_serve_as_the_teams_file():
    folder = DATA / "nhl-2023-24"
    season = read_season(folder / "skaters.csv", folder / "goalies.csv", teams=folder / "standings.json")
    assert named(season, "Jack Eichel")[0].team == "VGK"
    assert season.settings["season"]["playoffs"] == "wildcard"


def test_each_teams_skaters_scored_the_schedules_goals():
    season = pair("nhl-2025-26")
    for team in season.teams:
        assert sum(skater.goals for skater in season.skaters if skater.team == team.team) == team.real["goals_for"]
    with (DATA / "nhl-2025-26/skaters.csv").open(encoding="utf-8") as file:
        goalies = sum(row["Pos"] == "G" for row in csv.DictReader(file))
    assert said(season, "82 playoff games") and said(season, f"{goalies} goalies listed in the skaters' table")


def test_a_traded_player_is_in_one_place_at_a_time():
    minnesota, vancouver = named(pair("nhl-2025-26"), "Quinn Hughes")
    assert (vancouver.games, vancouver.first_game, vancouver.last_game) == (26, None, 82 * 26 // 74)
    assert (minnesota.games, minnesota.last_game) == (48, None)
    assert_one_team_at_a_time(pair("nhl-2025-26"))


@pytest.mark.parametrize(("year", "dated"), [("2022-23", True), ("2023-24", False), ("2025-26", True)])
def test_files_that_give_no_order_for_a_mans_teams(year, dated):
    files = (DATA / f"by-team/{who}-{year}.csv" for who in ("skaters", "goalies"))
    season = read_season(*files, DATA / f"nhl-{year}/schedule.csv" if dated else None)
    assert_playable(season)
    assert said(season, "gives no order") and not season.warnings and games_outside_spans(season) <= 10


def test_two_sources_agree_on_one_season():
    one, other = pair("nhl-2023-24"), pair("exports/moneypuck-2023-24")
    for season in (one, other):
        assert len({skater.person for skater in season.skaters}) == 924
        assert sum(goalie.goals_against for goalie in season.goalies) == 7639
        [mcdavid] = named(season, "Connor McDavid")
        assert (mcdavid.games, mcdavid.goals, mcdavid.assists) == (76, 32, 100)
        assert len({skater.person for skater in named(season, "Sebastian Aho")}) == 2
    assert sum(skater.goals for skater in one.skaters) == sum(skater.goals for skater in other.skaters)


@pytest.mark.parametrize(
    ("folder", "name", "figures"),
    [
        ("reference-2019-20", "Nicklas Backstrom", {"pp_goals": 2, "pp_assists": 16, "shots": 132, "minutes": 1160}),
        ("reference-2022-23", "Mats Zuccarello", {"goals": 22, "pp_goals": 9, "pp_assists": 20, "plus_minus": -3}),
        ("reference-via-excel", "Nathan MacKinnon", {"minutes": 1313 + 58 / 60, "pp_goals": 5, "pp_assists": 21}),
        ("reference-via-excel", "Connor Hellebuyck", {"goals_against": 89, "shots_against": 1188, "starts": 43}),
        ("nhl-api", "Connor McDavid", {"minutes": 67 * 1383.6119 / 60, "pp_assists": 34, "sh_assists": 1}),
        ("moneypuck-2023-24", "Igor Shesterkin", {"goals_against": 141, "shots_against": 1607, "minutes": 3277.1}),
        ("cwhl", "Marie-Philip Poulin", {"goals": 23, "pp_goals": 6, "sh_goals": 1, "sh_assists": 2, "shots": None}),
        ("cwhl", "Charline Labonte", {"shots_against": 357 + 29, "starts": None}),
    ],
)
def test_figures_as_the_file_has_them(folder, name, figures):
    [player] = named(pair(f"exports/{folder}"), name)
    assert {key: getattr(player, key) for key in figures} == pytest.approx(figures)


def test_repeated_rows_count_once_and_namesakes_twice():
    season = pair("exports/nhl-api")
    assert said(season, "18 rows")
    assert sorted(skater.positions for skater in named(season, "Elias Pettersson")) == [("C",), ("D",)]


def test_files_with_no_partner():
    goalies = DATA / "nhl-2025-26/goalies.csv"
    season = read_season(DATA / "exports/single/natural-stat-trick-skaters.csv", goalies)
    [suter] = named(season, "Ryan Suter")
    assert (len(season.teams), suter.assists, suter.shots, suter.minutes) == (32, 13, 62, 1596.65)
    assert_playable(season)
    assert said(season, "gives no order")  # its lists of teams are alphabetical

    season = read_season(DATA / "exports/single/rotowire-skaters.csv", DATA / "nhl-2023-24/goalies.csv")
    [ovechkin] = named(season, "Alex Ovechkin")
    assert (ovechkin.goals, ovechkin.assists, ovechkin.pp_goals, ovechkin.pp_assists) == (51, 38, 18, 10)
    assert len(season.teams) == 32 and said(season, "206 free agents")

    rinne = goalie_lines(read_table(DATA / "exports/single/nhl-com-goalies.xlsx", GOALIE_TABLE), Notes())[0]
    assert (rinne.figures["shots_against"], rinne.figures["minutes"]) == (2153, 4168 + 52 / 60)


@pytest.mark.parametrize(
    ("skaters", "goalies", "message"),
    [
        ("exports/unusable/no-team-column.xlsx", "nhl-2025-26/goalies.csv", r"no column for team"),
        ("exports/unusable/on-ice-table.csv", "nhl-2025-26/goalies.csv", r"goals \(G\), nor for assists"),
        ("nhl-2025-26/skaters.csv", "exports/unusable/on-ice-table.csv", "only skaters.*goals against"),
        ("nhl-2025-26/goalies.csv", "nhl-2025-26/skaters.csv", "swapped.*\n.*no column for goals against"),
        ("exports/reference-2022-23/goalies.csv", "nhl-2025-26/goalies.csv", "only goalies"),
        ("exports/nhl-api/goalies.json", "exports/nhl-api/skaters.json", "only goalies.*\n.*goals against"),
        (
            "exports/moneypuck-2023-24/goalies.csv",
            "exports/moneypuck-2023-24/skaters.csv",
            "assists.*\n.*goals against",
        ),
    ],
)
def test_tables_that_cannot_serve(skaters, goalies, message):
    with pytest.raises(InputError, match=message):
        read_season(DATA / skaters, DATA / goalies)


@pytest.mark.parametrize(("hidden", "least"), [((), 0.9), (("TOI", "ATOI", "FOW", "FOL"), 0.75)])
def test_estimated_positions(tmp_path, hidden, least):
    """Calling everyone a forward would be right for two thirds."""
    with (DATA / "nhl-2025-26/skaters.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["Pos"] != "G"]
    with (tmp_path / "skaters.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [key for key in rows[0] if key not in ("Pos", *hidden)], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    season = read_season(tmp_path / "skaters.csv", DATA / "nhl-2025-26/goalies.csv")
    defensemen = {row["Player"] for row in rows if row["Pos"] == "D"}
    right = sum(
        skater.games for skater in season.skaters if (skater.positions == ("D",)) == (skater.name in defensemen)
    )
    print(f"right for {right / (32 * 82 * 18):.0%} of games played")
    assert right / (32 * 82 * 18) > least
    assert said(season, "Positions are estimated")


@pytest.mark.parametrize("written", ["{0.month}/{0.day}/{0.year} {0.hour}:{0:%M}", "{0:%m/%d/%Y %I:%M %p}"])
def test_a_real_schedule_in_utc(tmp_path, written):
    folder = DATA / "nhl-2023-24"
    with (folder / "schedule.csv").open(encoding="utf-8") as file:
        games = list(csv.DictReader(file))[:1312]
    rows = ["Date UTC,Visitor,Home"]
    for game in games:
        eastern = datetime.datetime.strptime(f"{game['Date']} {game['Time']}", "%Y-%m-%d %I:%M %p")
        rows.append(f"{written.format(eastern + datetime.timedelta(hours=5))},{game['Visitor']},{game['Home']}")
    (tmp_path / "schedule.csv").write_text("\n".join(rows), encoding="utf-8")
    season = read_season(folder / "skaters.csv", folder / "goalies.csv", tmp_path / "schedule.csv")
    assert [str(game.date) for game in season.schedule] == [game["Date"] for game in games]


def test_ids_under_any_header_are_known_by_the_names():
    assert named(pair("nhl-2025-26"), "Connor McDavid")[0].person == "mcdavco01"
