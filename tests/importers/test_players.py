"""Trades, namesakes, teams and short rosters."""

import pytest

from sim.model.errors import InputError
from tests.importers.small_league import GOALIES, SKATERS, assert_playable, named, read, said


def stints(season, name="Eve Elder"):
    return sorted((p.team, p.games, p.goals, p.first_game, p.last_game) for p in named(season, name))


@pytest.mark.parametrize("total", ["TOT", "2TM", '"OAK, ELM"', ""])
def test_a_total_beside_its_parts_is_dropped(tmp_path, total):
    season = read(tmp_path, f"{SKATERS}Eve Elder,{total},C,5,3,0\nEve Elder,OAK,C,2,1,0\nEve Elder,ELM,C,3,2,0")
    assert stints(season) == [("ELM", 3, 2, 5, None), ("OAK", 2, 1, None, 4)]
    assert len({player.person for player in named(season, "Eve Elder")}) == 1


def test_a_list_of_teams_is_shared_and_loses_nothing(tmp_path):
    season = read(tmp_path, f"{SKATERS}Eve Elder,OAK/ELM,C,5,3,0")
    assert stints(season) == [("ELM", 3, 2, 5, None), ("OAK", 2, 1, None, 4)]


def test_where_the_rows_give_no_order_the_longest_stay_comes_first(tmp_path):
    season = read(tmp_path, SKATERS.replace("Cy", "Eve Elder,OAK,C,2,1,0\nCy") + "Eve Elder,ELM,C,3,2,0")
    assert stints(season) == [("ELM", 3, 2, None, 6), ("OAK", 2, 1, 7, None)]
    assert said(season, "gives no order for a traded man's teams")


def test_spans_do_not_overlap_even_for_more_games_than_the_season_has(tmp_path):
    season = read(tmp_path, f"{SKATERS}Eve Elder,OAK,C,6,1,0\nEve Elder,ELM,C,5,2,0")
    assert stints(season) == [("ELM", 5, 2, 6, None), ("OAK", 6, 1, None, 5)]


def test_a_man_who_came_back_ends_with_that_team(tmp_path):
    rows = "".join(f"Eve Elder,{team},C,{games},0,0,e\n" for team, games in (("OAK", 2), ("ELM", 3), ("OAK", 5)))
    season = read(tmp_path, SKATERS.replace(",A\n", ",A,ID\n") + rows)
    assert stints(season) == [("ELM", 3, 0, None, 3), ("OAK", 7, 0, 4, None)]


def test_a_team_is_never_left_without_a_goalie(tmp_path):
    season = read(tmp_path, goalies="Player,Team,GP,GA\nGil Gorse,OAK,4,10\nGil Gorse,ELM,6,12\nHal Holly,ELM,4,1")
    assert_playable(season)


def test_players_without_a_team_are_counted_out(tmp_path):
    season = read(tmp_path, f"{SKATERS}Eve Elder,TOT,C,5,3,0\nFay Fir,TOT,C,5,4,0\nIvy Ilex,FA,D,2,1,0")
    assert not named(season, "Eve Elder") + named(season, "Ivy Ilex")
    assert said(season, "2 players with no team, only a total, with 7 goals: Fay Fir and Eve Elder")
    assert said(season, "1 free agent, with 1 goal")


@pytest.mark.parametrize("namesake", ["OAK,C,3,0,0", "ELM,D,1,0,0", "ELM,C,10,0,0"])
def test_namesakes_stay_two_players(tmp_path, namesake):
    assert len({player.person for player in named(read(tmp_path, f"{SKATERS}Ann Ash,{namesake}"), "Ann Ash")}) == 2


def test_one_player_twice_with_other_figures_is_refused(tmp_path):
    with pytest.raises(InputError, match="row 7: 'Eve Elder' is listed again"):
        read(tmp_path, f"{SKATERS}Eve Elder\\elderev01,OAK,C,2,1,0\nEve Elder\\elderev01,OAK,C,3,1,0")


def test_short_rosters_are_filled(tmp_path):
    season = read(tmp_path, goalies="Player,Team,GP,GA\nGil Gorse,OAK,10,22")
    assert_playable(season)
    extras = [player for player in season.skaters + season.goalies if player.replacement]
    assert len(extras) == 2 * (9 + 4) - 4 + 1
    assert all(player.name.startswith("Replacement ") for player in extras)
    assert said(season, "23 replacement players")


@pytest.mark.parametrize(("allowed", "warned"), [(12, False), (11, False), (2, True), (20, True)])
def test_goals_must_agree(tmp_path, allowed, warned):
    season = read(tmp_path, goalies=GOALIES.replace("10,12", f"10,{allowed}"))
    assert bool(season.warnings) == warned
    assert (
        f"2 teams over 10 games each: 4 skaters with 23 goals, and 2 goalies with {10 + allowed}" in season.summary[0]
    )


@pytest.mark.parametrize(
    ("codes", "others"),
    [
        (("T.B", "NJ"), ("Tampa Bay Lightning", "NJD")),
        (("RIV", "NB"), ("Riverside Otters", "North Bay Pike")),
        (("Les Canadiennes de Montréal", "Brampton Thunder"), ("MON", "BRA")),
    ],
)
def test_teams_are_matched_across_files(tmp_path, codes, others):
    skaters, goalies = SKATERS, GOALIES
    for team, code, other in zip(("OAK", "ELM"), codes, others, strict=True):
        skaters, goalies = skaters.replace(team, code), goalies.replace(team, other)
    season = read(tmp_path, skaters, goalies)
    assert named(season, "Gil Gorse")[0].team == named(season, "Ann Ash")[0].team != named(season, "Hal Holly")[0].team
    assert all(team.team.isalnum() and len(team.team) <= 4 for team in season.teams)


def test_teams_that_cannot_be_matched_are_named(tmp_path):
    with pytest.raises(InputError, match=r"goalies.csv: cannot match 'Acorns' .*unmatched: OAK.*`teams`"):
        read(tmp_path, goalies=GOALIES.replace("OAK", "Acorns"))


def test_a_teams_file_gives_names_and_divisions(tmp_path):
    teams = "Code,Name,Conference,Division\nYEW,Yews,West,Park\nOAK,Acorns,East,Wood\nELM,Elm City,west,Park"
    season = read(tmp_path, goalies=GOALIES.replace("OAK", "Acorns"), teams=teams)
    assert [(team.team, team.name, team.conference, team.division) for team in season.teams] == [
        ("OAK", "Acorns", "East", "Wood"),
        ("ELM", "Elm City", "West", "Park"),
    ]
    assert said(season, "no players: YEW")


def test_a_stray_dot_in_the_first_row_does_not_name_the_team(tmp_path):
    season = read(tmp_path, SKATERS.replace("Ann Ash,OAK", "Ann Ash,OAK."))
    assert [(team.team, team.name) for team in season.teams] == [("ELM", "ELM"), ("OAK", "OAK")]
