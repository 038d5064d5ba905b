import datetime
import itertools

import pytest

from sim.model.errors import InputError
from tests.importers.small_league import read, said

TEAMS = ("ASH", "ELM", "OAK", "YEW")
REGULAR = list(itertools.permutations(TEAMS, 2))  # 6 games a team
SEMIS = [("ASH", "ELM"), ("OAK", "YEW")] * 3
FINAL = [("ASH", "OAK")] * 3


def schedule(games, played=None, year=2030):
    """The visitor wins each game 2-1."""
    rows = [
        f"{datetime.date(year, 10, 1) + datetime.timedelta(day)},{visitor},{home},"
        + ("2,1," if played is None or day < played else ",,")
        for day, (visitor, home) in enumerate(games)
    ]
    return "\n".join(["Date,Away,Home,Away Score,Home Score,Ending", *rows]) + "\n"


def read_with(folder, text, games=6, goals=7, **others):
    skaters = "Player,Team,GP,G,A\n" + "".join(f"Skater {team},{team},{games},{goals},0\n" for team in TEAMS)
    goalies = "Player,Team,GP,GA\n" + "".join(f"Goalie {team},{team},{games},{goals}\n" for team in TEAMS)
    return read(folder, skaters, goalies, schedule=text, **others)


@pytest.mark.parametrize("playoffs", [[], SEMIS[:1], SEMIS, SEMIS + FINAL, FINAL])
def test_unmarked_playoffs_are_left_out(tmp_path, playoffs):
    season = read_with(tmp_path, schedule(REGULAR + playoffs))
    assert [(game.visitor, game.home) for game in season.schedule] == REGULAR
    assert said(season, f"Left out {len(playoffs)} playoff game") == bool(playoffs)


@pytest.mark.parametrize("to_come", [SEMIS[:2], SEMIS])
def test_the_last_rounds_of_a_season_are_not_playoffs(tmp_path, to_come):
    assert len(read_with(tmp_path, schedule(REGULAR + to_come, played=12)).schedule) == 12 + len(to_come)


def test_playoffs_after_an_uneven_season(tmp_path):
    regular = [*REGULAR, ("ASH", "YEW")]
    assert len(read_with(tmp_path, schedule(regular + SEMIS + FINAL)).schedule) == len(regular)


def test_records_leave_out_shootout_goals(tmp_path):
    text = schedule(REGULAR).replace("ASH,ELM,2,1,", "ASH,ELM,2,1,SO").replace("ASH,OAK,2,1,", "ASH,OAK,2,1,2OT")
    ash, elm, oak, _ = (team.real for team in read_with(tmp_path, text).teams)
    assert ash == {"games": 6, "points": 6, "goals_for": 8, "goals_against": 9}
    assert elm == {"games": 6, "points": 7, "goals_for": 9, "goals_against": 8}
    assert oak == {"games": 6, "points": 7, "goals_for": 9, "goals_against": 9}


def test_a_footer_is_no_game(tmp_path):
    assert len(read_with(tmp_path, schedule(REGULAR) + "Total,,,24,12,\nAll times are local").schedule) == 12


def test_ties_mean_no_shootout(tmp_path):
    season = read_with(tmp_path, schedule(REGULAR).replace("ASH,ELM,2,1", "ASH,ELM,1,1"))
    assert season.settings["rules"] == {"shootout": "none"}
    assert season.teams[0].real["points"] == 5


@pytest.mark.parametrize("to_come", [",,", "0,0,"])
def test_a_part_played_season(tmp_path, to_come):
    season = read_with(tmp_path, schedule(REGULAR * 2, played=12).replace(",,,", f",{to_come}"))
    assert season.season_games == 6
    assert [game.home_goals for game in season.schedule] == [1] * 12 + [None] * 12
    assert season.teams[0].real["games"] == 6


@pytest.mark.parametrize(("games", "goals"), [(3, 4), (6, 14)])
def test_scores_of_another_date_or_season_are_no_records(tmp_path, games, goals):
    season = read_with(tmp_path, schedule(REGULAR), games, goals)
    assert season.season_games == games and not season.teams[0].real
    assert "real records are not taken" in season.warnings[0]


def test_a_schedule_of_several_seasons(tmp_path):
    text = schedule(REGULAR, year=2028) + schedule(REGULAR)
    with pytest.raises(InputError, match="`season`: 2028-29, 2030-31"):
        read_with(tmp_path, text)
    assert [game.date.year for game in read_with(tmp_path, text, season="2028-29").schedule] == [2028] * 12


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("ASH,ELM,2,,", "row 2, column 'Home Score': a blank is half a score"),
        ("ASH,ELM,two,1,", "row 2, column 'Away Score': 'two'"),
        ("ASH,ELM,2,1,maybe", "'maybe' is not blank, OT or SO"),
        ("ASH,ELM,4,1,SO", "'SO' cannot end 4-1"),
        ("ASH,,2,1,", "row 2, column home: a blank"),
        ("ASH,ASH,2,1,", "'ASH' is also the visitor"),
        ("ASH,Pines,2,1,", "cannot match 'Pines'"),
    ],
)
def test_refusals(tmp_path, wrong, message):
    with pytest.raises(InputError, match=message):
        read_with(tmp_path, schedule(REGULAR).replace("ASH,ELM,2,1,", wrong))
