import csv
import datetime
import itertools

import pytest

from sim.importers import databank, eras
from sim.importers.databank import read_databank
from sim.model.errors import InputError
from tests.importers.small_league import assert_playable, assert_settings_suit, games_outside_spans, named, read, said
from tests.places import SHARED, needs_shared

pytestmark = needs_shared
FOLDER = SHARED / "data/databank"
SEASONS = [("NHL", year) for year in range(1942, 2018) if year != 2004] + [("WHA", year) for year in range(1972, 1979)]


@pytest.fixture(scope="module", autouse=True)
def parse_each_file_once():
    tables, read_table = {}, databank.read_table

    def read_once(path, kind, **more):
        key = path, repr(kind.needs)  # Goalies.csv is read in two ways
        return tables.get(key) or tables.setdefault(key, read_table(path, kind, **more))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(databank, "read_table", read_once)
        yield


@pytest.mark.parametrize(
    ("league", "year"), [pytest.param(*it, marks=[pytest.mark.slow] * (it[1] % 4 > 0)) for it in SEASONS]
)
def test_every_season(league, year):
    season = read_databank(FOLDER, str(year), league)
    assert_playable(season)
    assert_settings_suit(season)
    assert not season.warnings
    assert games_outside_spans(season) <= 10
    for team in season.teams:
        # Goalies have scored a few goals, and are credited with no more than two in a team's season.
        goals = sum(skater.goals for skater in season.skaters if skater.team == team.team)
        assert 0 <= team.real["goals_for"] - goals <= 2
    assert all(" " in player.name for player in season.skaters + season.goalies)


@pytest.mark.parametrize(
    ("league", "name", "games", "lineup", "overtime", "shootout", "loser", "playoffs"),
    [
        ("NHL", "1942-43", 50, (9, 4), 0, "none", 0, ("league", 4, 7, False)),
        ("NHL", "1974-75", 80, (11, 5), 0, "none", 0, ("league", 12, [3, 7, 7, 7], True)),
        ("NHL", "1985-86", 80, (12, 6), 8, "none", 0, ("division", 16, [5, 7, 7, 7], False)),
        ("NHL", "1998-99", 82, (12, 6), 8, "none", 0, ("division_winners", 16, 7, True)),
        ("NHL", "1999-2000", 82, (12, 6), 8, "none", 1, ("division_winners", 16, 7, True)),
        ("NHL", "2012-13", 48, (12, 6), 8, "base", 1, ("division_winners", 16, 7, True)),
        ("NHL", "2017-18", 82, (12, 6), 8, "base", 1, ("wildcard", 16, 7, False)),
        ("wha", "1978-79", 80, (11, 6), 15, "none", 0, ("league", 5, [3, 7, 7], False)),
    ],
)
def test_each_era_has_its_rules(league, name, games, lineup, overtime, shootout, loser, playoffs):
    season = read_databank(FOLDER, name, league)
    own = season.settings["season"]
    assert (season.season_games, season.forwards, season.defensemen) == (games, *lineup)
    assert season.settings["rules"] == {"overtime_cards": overtime, "shootout": shootout}
    assert own["points"]["overtime_loss"] == loser
    assert (own["playoffs"], own["playoff_teams"], own["best_of"], own["reseed"]) == playoffs


@pytest.mark.parametrize(
    ("name", "tiebreak", "first_round"),
    [
        ("1969-70", "wins_then_goals", "staggered"),
        ("1970-71", "wins", "staggered"),
        ("1971-72", "wins", "best_v_worst"),
        ("2009-10", "wins", "best_v_worst"),
        ("2010-11", "wins_without_shootouts", "best_v_worst"),
    ],
)
def test_each_era_has_its_tiebreak_and_first_round(name, tiebreak, first_round):
    own = read_databank(FOLDER, name).settings["season"]
    assert (own["tiebreak"], own["first_round"]) == (tiebreak, first_round)


def test_famous_figures():
    season = read_databank(FOLDER, "1985-86")
    [gretzky] = named(season, "Wayne Gretzky")
    assert (gretzky.team, gretzky.goals, gretzky.assists, gretzky.positions) == ("EDM", 52, 163, ("C",))
    [oilers] = (team for team in season.teams if team.team == "EDM")
    assert (oilers.conference, oilers.division) == ("Campbell", "Smythe")
    assert (oilers.real["points"], oilers.real["goals_for"]) == (119, 426)
    assert named(read_databank(FOLDER, "1988-89"), "Ron Hextall")[0].pim == 113


def test_trades_and_shootouts():
    season = read_databank(FOLDER, "2005-06")
    boston, san_jose = named(season, "Joe Thornton")
    assert (boston.games, boston.last_game, san_jose.games) == (23, 23, 58)
    assert 23 <= san_jose.first_game <= 82 - 58 + 1  # San Jose need not have played 23 by then
    [jokinen] = named(season, "Jussi Jokinen")
    assert (jokinen.shootout_goals, jokinen.shootout_attempts) == (10, 13)


def test_the_notice_is_the_databanks_own():
    notice = read_databank(FOLDER, "1950-51").notice
    assert len(notice) > 200
    assert " ".join(notice.split()) in " ".join((FOLDER / "readme.txt").read_text(encoding="latin-1").split())


def test_touring_and_folded_teams():
    season = read_databank(FOLDER, "1978-79", "WHA")
    assert len(season.teams) == 7
    assert said(season, "Soviet All Stars") and said(season, "Indianapolis Racers (25)")
    assert said(season, "players of teams outside the league")


def test_a_schedule(tmp_path):
    names = "Boston Bruins,Chicago Black Hawks,Detroit Red Wings,Montreal Canadiens,New York Rangers,Toronto"
    games = list(itertools.permutations(names.split(","), 2)) * 7 + [("Boston Bruins", "Toronto")] * 4
    first = datetime.date(1950, 10, 1)
    rows = [f"{first + datetime.timedelta(day)},{visitor},{home}" for day, (visitor, home) in enumerate(games)]
    (tmp_path / "games.csv").write_text("\n".join(["Date,Visitor,Home", *rows]))
    season = read_databank(FOLDER, "1950-51", schedule=tmp_path / "games.csv")
    assert len(season.schedule) == 210
    assert {game.home for game in season.schedule} == {team.team for team in season.teams}


@pytest.mark.parametrize(
    ("season", "league", "message"),
    [
        ("2004-05", "NHL", "lockout"),
        ("1930-31", "NHL", "sudden death.*use 1942-43 to 2017-18"),
        ("1985-86", "WHA", "use 1972-73 to 1978-79"),
        ("1974-76", "NHL", "as in 1974-75"),
        ("1915-16", "PCHA", "use NHL or WHA"),
    ],
)
def test_refusals(season, league, message):
    with pytest.raises(InputError, match=message):
        read_databank(FOLDER, season, league)


def test_a_folder_that_is_not_the_databank(tmp_path):
    with pytest.raises(InputError, match=r"Teams\.csv: there is no such file"):
        read_databank(tmp_path, "1974-75")


@pytest.mark.parametrize("year", [1966, 1977, 1979, 1982, 1992, 1993, 1995, 1997, 1998, 2000, 2012, 2013, 2017])
def test_ordinary_tables_get_the_divisions_and_playoffs_of_their_year(tmp_path, year):
    with (SHARED / "data/databank/Teams.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if (row["year"], row["lgID"]) == (str(year), "NHL")]
    skaters = "Player,Team,GP,G,A\n" + "".join(f"S {row['tmID']},{row['name']},82,1,1\n" for row in rows)
    goalies = "Player,Team,GP,GA\n" + "".join(f"G {row['tmID']},{row['name']},82,1\n" for row in rows)
    season = read(tmp_path, skaters, goalies, season=f"{year}-{year + 1}")
    homes = {team.team: (team.conference[:1], team.division) for team in season.teams}
    assert year < 1982 or {goalie.name[2:]: homes[goalie.team] for goalie in season.goalies} == {
        row["tmID"]: (row["confID"][0], databank._DIVISIONS[row["divID"]]) for row in rows
    }
    places = sum(bool(row["playoff"]) for row in rows)
    assert season.settings["season"].items() >= eras.playoff_settings("NHL", year, places).items()
    assert_settings_suit(season)


@pytest.mark.parametrize(
    ("name", "totals"),
    [
        ("1960-61", {"ties": 78, "shutouts": 19}),
        ("1985-86", {"ties": 158, "shutouts": 50, "empty_net_against": 111}),
        ("2010-11", {"overtime_losses": 297, "shootout_losses": 149, "shutouts": 179, "empty_net_against": 228}),
    ],
)
def test_how_games_ended_is_read_where_the_season_has_it(name, totals):
    teams = read_databank(FOLDER, name).teams
    figures = {"ties", "overtime_losses", "shootout_losses", "shutouts", "empty_net_against"} & teams[0].real.keys()
    assert {figure: sum(team.real[figure] for team in teams) for figure in figures} == totals
