"""Part 14 of the rules: the record and the season."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from sim.files.config import read_setup
from sim.kernel.simulator import Simulator
from sim.model.codes import NULL, RESULTS, SURE_THING
from sim.model.errors import InputError
from sim.model.league import Team
from tests.kernel.brackets import playoffs, series, table
from tests.kernel.tabletop import CHARTS, GOAL, INJURY, PENALTY, V_GOAL, column, play, result, seasons
from tests.places import PROJECT, SAMPLE

V_GOALIE_HURT = {"INJURED_TEAM": 1, "INJURED_POSITION": 20}
H_WINS_SHOOTOUT = {"shootout": "base", "cards": {"H *": {"rebound": "GOAL"}}}


def decisions(game):
    return dict(game.select("goalie_games", "player decision"))


def test_14_1_the_winning_goal_is_one_past_the_losers_total():
    game = play({1: GOAL, 11: GOAL, 21: GOAL, 45: V_GOAL})
    assert game.select("goals", "winning") == [False, True, False, False]
    assert game.season.select("skater_seasons", "player", winning_goals=1) == ["H 2C"]


def test_14_1_a_shootout_has_none():
    assert play({1: GOAL, 5: V_GOAL}, **H_WINS_SHOOTOUT).select("goals", "winning") == [False, False]


@pytest.mark.parametrize(("hurt_on", "decided"), [(5, "G2"), (15, "G1")])
def test_14_1_the_goalies_in_net_at_that_goal_get_the_decisions(hurt_on, decided):
    plan = {1: GOAL, 11: GOAL, 21: GOAL, 45: V_GOAL, hurt_on: INJURY, hurt_on + 1: INJURY}
    game = play(plan, INJURED_TEAM=[1, 6], INJURED_POSITION=[20, 20])
    assert {name: mark for name, mark in decisions(game).items() if mark} == {f"V {decided}": "L", f"H {decided}": "W"}


def test_14_1_for_an_empty_net_it_is_the_one_who_left_it():
    game = play({1: GOAL, 5: INJURY, 88: GOAL, 90: V_GOAL}, pull_goalie=True, EMPTY_NET=1, **V_GOALIE_HURT)
    assert game.select("goals", "goalie", winning=True) == [None]
    assert decisions(game) == {"V G1": None, "V G2": "L", "H G1": "W"}


@pytest.mark.parametrize(("playoff", "loss"), [(False, "OTL"), (True, "L")])
def test_14_1_an_overtime_loss(playoff, loss):
    assert decisions(play({95: GOAL}, playoff=playoff)) == {"V G1": loss, "H G1": "W"}


@pytest.mark.parametrize(("options", "marks"), [({}, ["T", "T"]), (H_WINS_SHOOTOUT, ["OTL", "W"])])
def test_14_1_one_who_comes_in_after_the_last_card_has_played_and_gets_the_decision(options, marks):
    game = play({98: INJURY}, **V_GOALIE_HURT, **options)
    assert decisions(game) == {"V G1": None, "V G2": marks[0], "H G1": marks[1]}
    assert (game.player("V G2").toi_s, game.season.select("goalie_seasons", "games", player="V G2")) == (0, [1])


@pytest.mark.parametrize(
    ("plan", "options", "shutouts"),
    [
        ({1: GOAL}, {}, ["H G1"]),
        ({}, {}, ["V G1", "H G1"]),
        ({}, H_WINS_SHOOTOUT, ["V G1", "H G1"]),
        ({1: GOAL, 90: INJURY}, {"INJURED_POSITION": 20}, []),
        ({95: GOAL}, {}, ["H G1"]),
    ],
)
def test_14_2_shutouts(plan, options, shutouts):
    assert play(plan, **options).select("goalie_games", "player", shutout=True) == shutouts


def ranks(played, column="league_rank"):
    return dict(played.select("standings", f"team {column}"))


@pytest.mark.parametrize(
    "scores",
    [
        pytest.param("A1-0X/SO A1-0X/SO B9-0X B0-1X/OT", id="points"),
        pytest.param("A1-0X A0-9X B1-0X/OT B0-1X", id="regulation wins"),
        pytest.param("A1-0X/OT A0-9X B1-0X/SO B0-1X", id="regulation and overtime wins"),
        pytest.param("A1-0X/SO A0-9X B0-1X/OT B0-1X/OT", id="all wins"),
        pytest.param("A1-0B A0-9X B9-0X X1-0Y X1-0Y", id="games between them"),
        pytest.param("A2-0X B9-8X", id="goal difference"),
        pytest.param("A3-2X B2-1X", id="goals for"),
        pytest.param("A1-0X B1-0X B1-0X B0-1X", id="points per game before points"),
        pytest.param("A1-0X/SO A1-0X/SO B9-0X", id="points after points per game"),
    ],
)
def test_14_3_each_tiebreaker_outweighs_those_after_it(scores):
    for first, second in ("AB", "BA"):
        played = table(scores.translate(str.maketrans("AB", first + second)), count=12)
        by_season = [dict(played.select("standings", "team league_rank", season=season)) for season in range(1, 13)]
        assert all(rank[first] < rank[second] for rank in by_season)


def test_14_3_games_among_those_level_are_counted_once_for_the_whole_group():
    """A has 4 points among the three, B and C 2 each. B beat C, but that is not looked at again."""
    rank = ranks(table("A1-0B A1-0C B1-0C C9-0A A0-1X B1-0X B0-1X C1-0X X1-0Y"))
    assert rank["A"] < rank["C"] < rank["B"]


def test_14_3_identical_records_go_by_lots():
    """600 seasons, give or take four standard deviations."""
    firsts = Counter(table("A1-0B B1-0C C1-0A", count=600).select("standings", "team", league_rank=1))
    assert [firsts[team] for team in "ABC"] == pytest.approx([200] * 3, abs=46)


def test_14_3_records_and_points():
    points = {"win": 50, "overtime_win": 20, "shootout_win": 10, "overtime_loss": 5, "shootout_loss": 2, "tie": 1}
    played = table("A3-0B A2-1B/OT A2-1B/OT A1-0B/SO B5-4A/SO A2-2B B1-0A", points=points)
    columns = "games wins losses ot_losses ties regulation_wins shootout_wins shootout_losses goals_for goals_against"
    assert played.select("standings", columns) == [(7, 4, 1, 1, 1, 1, 1, 1, 14, 10), (7, 2, 1, 3, 1, 1, 1, 1, 10, 14)]
    assert played.select("standings", "points") == [50 + 40 + 10 + 2 + 1, 10 + 2 + 10 + 1 + 50]


def test_14_3_conference_and_division_ranks_follow_the_leagues_order():
    played = playoffs("Ea Wa Eb Ea Wa", playoffs="none")  # a division is within its conference, whatever its name
    rows = sorted(played.select("standings", "league_rank conference_rank division_rank"))
    assert rows == [(1, 1, 1), (2, 1, 1), (3, 2, 1), (4, 3, 2), (5, 2, 2)]


def test_14_4_league_is_one_fixed_bracket():
    played = playoffs("Ea " * 18, ["16"], playoffs="league", playoff_teams=16)
    assert series(played) == ["1v16 2v15 3v14 4v13 5v12 6v11 7v10 8v9", "2v7 3v6 4v5 8v16", "2v3 4v16", "2v16"]
    reached = ranks(played, "playoff_round")
    assert [reached[team] for team in ("17", "1", "8", "4", "2", "16")] == [0, 1, 2, 3, 4, 4]
    assert played.select("standings", "team", champion=True) == ["16"]


@pytest.mark.parametrize(
    ("places", "rounds"), [(3, ["2v3", "1v2"]), (5, ["4v5", "1v4 2v3", "1v2"]), (6, ["3v6 4v5", "1v4 2v3", "1v2"])]
)
def test_14_4_the_top_seeds_have_byes(places, rounds):
    assert series(playoffs("Ea " * 7, playoffs="league", playoff_teams=places)) == rounds


def test_14_4_conference_winners_meet_and_the_one_ranked_higher_is_at_home():
    played = playoffs("Ea Ea Ea Ea Ea Wa Wa Wa Wa", ["4"], playoffs="conference", playoff_teams=8)
    assert series(played) == ["1v4 2v3 6v9 7v8", "2v4 6v7", "4v6"]


def test_14_4_wildcard():
    # In the east, both wild cards (4 and 5) are ranked above the winner of division b, and 18 is third in it.
    divisions = "Ea Ea Ea Ea Ea Eb Wc Wd Wc Wd Wc Wd Wd Wc Eb Ea Wc Eb"
    played = playoffs(divisions, playoffs="wildcard", playoff_teams=16)
    assert series(played) == ["1v5 2v3 6v4 7v14 8v13 9v11 10v12 15v18", "1v2 6v15 7v9 8v10", "1v6 7v8", "1v7"]


def test_14_4_a_wild_card_is_the_lowest_seed_for_two_rounds_and_then_goes_by_league_rank():
    divisions = "Ea Ea Ea Ea Ea Eb Wc Wd Wc Wd Wc Wd Wd Wc Eb Ea Wc Eb"
    rounds = series(playoffs(divisions, ["4"], playoffs="wildcard", playoff_teams=16))
    assert rounds[1:] == ["1v2 7v9 8v10 15v4", "1v4 7v8", "4v7"]


@pytest.mark.parametrize(("best_of", "hosts"), [(1, "1"), (3, "11"), (5, "11221"), (7, "1122121"), (11, "11221212121")])
def test_14_4_home_ice(best_of, hosts):
    played = playoffs("Ea Ea", playoffs="league", best_of=best_of)
    assert "".join(played.select("games", "home", playoff_round=1)) == hosts


def test_14_4_a_series_ends_when_it_is_won():
    assert len(playoffs("Ea Ea", ["2"], playoffs="league", best_of=7).select("games", "home", playoff_round=1)) == 4


def test_14_4_playoff_games_are_not_in_the_seasons_tables():
    played = seasons([GOAL], games=2, playoffs="league", best_of=3)
    assert {*played.select("standings", "games"), *played.select("skater_seasons", "games")} == {2}
    assert sum(played.select("skater_seasons", "winning_goals")) == sum(played.select("goalie_seasons", "wins")) == 2


def made_schedule(divisions, games, count=1):
    teams = [
        Team(team=f"T{n}", name="", conference=where[0], division=where) for n, where in enumerate(divisions.split())
    ]
    return seasons(count=count, teams=teams, schedule=(), games=games)


@pytest.mark.parametrize(("teams", "games"), [(2, 5), (3, 4), (5, 6), (6, 7), (7, 2), (8, 17)])
def test_14_5_a_made_schedule_is_even_and_the_same_every_season(teams, games):
    played = made_schedule("Ea " * teams, games, count=2)
    schedule = played.select("games", "visitor home", season=1)
    assert schedule == played.select("games", "visitor home", season=2)
    assert set(played.select("standings", "games")) == {games}
    met, at_home = Counter(map(frozenset, schedule)), Counter(home for _, home in schedule)
    meetings = [met[frozenset(pair)] for pair in combinations([f"T{n}" for n in range(teams)], 2)]
    assert max(meetings) - min(meetings) <= 1
    assert len(at_home) == teams and all(abs(2 * count - games) <= 1 for count in at_home.values())


@pytest.mark.parametrize(("games", "meetings"), [(8, [2, 1, 1, 1]), (10, [2, 2, 2, 1])])
def test_14_5_extra_meetings_go_to_the_division_and_then_the_conference(games, meetings):
    met = Counter(map(frozenset, made_schedule("Ea Ea Eb Eb Wc Wc Wd Wd", games).select("games", "visitor home")))
    assert [met[frozenset(["T0", f"T{other}"])] for other in (1, 2, 3, 4)] == meetings


def test_14_5_an_odd_number_of_teams_with_an_odd_number_of_games_is_refused():
    with pytest.raises(InputError, match="odd"):
        made_schedule("Ea Ea Ea", 3)


HALF_PLAYED = [result("V", 5, "H", 4, "OT")] * 4 + [result("V", None, "H", None)] * 4


def test_14_6_kept_games_count_in_the_standings_and_are_not_played():
    played = seasons([GOAL], games=8, schedule=HALF_PLAYED, keep_results=True)
    assert (
        played.select("games", "visitor_goals home_goals ending home_shots")
        == [(5, 4, "OT", None)] * 4 + [(0, 3, "REG", 3)] * 4
    )
    assert played.select("standings", "team points goals_for") == [("V", 8, 20), ("H", 12, 28)]
    assert played.select("skater_games", "game", player="H 1C") == [5, 6, 7, 8]
    assert sum(played.select("skater_seasons", "goals")) == 12


def test_14_6_without_the_setting_every_game_is_played():
    assert seasons([GOAL], games=8, schedule=HALF_PLAYED).select("games", "home_goals") == [3] * 8


def test_14_6_usage_applies_to_the_remaining_games_as_if_they_were_the_whole_season():
    cards = {"H G1": {"start_pct": 75}, "H G2": {"start_pct": 25}, "H 3RW": {"games": 4}, "H F10": {"games": 4}}
    played = seasons(
        count=10, games=8, schedule=HALF_PLAYED, keep_results=True, cards=cards, roster=(10, 4, 2), dress=(9, 4)
    )
    assert played.select("goalie_seasons", "starts", team="H") == [3, 1] * 10
    assert played.select("skater_games", "game", player="H F10") == [6, 8] * 10
    assert played.select("goalie_games", "consecutive_games", player="V G1") == [1, 2, 3, 4] * 10


# Of 36 rolls, the 7 is six and the 2 and the 3 are three.
SHOOTER = {"outside": column("LOSE", on_7="GOAL 1-10", on_2="GOAL+", on_3="GOALIE RATING")}
GOALIE = {"rolls": column("X-C", on_7="GOAL 1-5", on_12="FACEOFF*")}
DIRECT, BEATEN = 6 / 36 * 10 / 20, 6 / 36 * 5 / 20


def odds(game, table="shots", of="odds", **where):
    return pytest.approx([value / SURE_THING for value in game.select(table, of, **where)])


def test_14_7_a_shots_odds_are_the_shooters_and_then_the_goalies():
    game = play({5: "OUT-SELF"}, cards={"H 1C": SHOOTER, "V G1": GOALIE}, SHOT=[8])
    first = game.shots[0]
    assert (first.shooter, first.goalie, first.shot, first.result, first.time_s) == ("H 1C", "V G1", "OUT", "MISS", 160)
    assert first.odds == round(SURE_THING * (DIRECT + 2 / 36 * BEATEN))
    assert first.average_odds == round(SURE_THING * (DIRECT + 2 / 36 * BEATEN / 2))  # H's goalie is never beaten
    total = sum(game.select("shots", "odds", team="H"))
    assert total == game.row.home_expected_goals == game.player("H 1C").expected_goals
    assert total == game.player("V G1").expected_goals_against


def test_14_7_plus_results_and_fatigue_count_when_they_would_be_read():
    tired = GOALIE | {"fatigue": 0}
    game = play({91: "OUT-SELF"}, cards={"H 1C": {"inside": SHOOTER["outside"]}, "V G1": tired}, SHOT=[8],
                open_ice_overtime=True, hot_goalies=False)  # fmt: skip
    assert odds(game) == [DIRECT + 1 / 36 + 2 / 36 * (BEATEN + 1 / 36)]


def test_14_7_an_empty_net_is_the_shooters_and_not_the_goalies():
    game = play({1: GOAL, 89: "OUT-SELF"}, pull_goalie=True, EMPTY_NET=20)
    chance = CHARTS["odds"]["empty_net"] / 20
    assert game.select("shots", "goalie result team_goals") == [("V G1", "GOAL", 0), (None, "MISS", 1)]
    assert odds(game, "games", "home_expected_goals") == [1 + chance]
    assert odds(game, "goalie_games", "expected_goals_against", team="V") == [1]


def test_14_7_a_penalty_shot_counts_and_a_shootout_does_not():
    cards = {"H 1C": {"rebound": column("LOSE", on_7="X-REB", on_3="GOALIE RATING")}, "V G1": GOALIE}
    game = play({5: "BKW-SELF"}, cards=cards, HAULED_DOWN=1, ONE_ON_ONE_SHOT=[8], shootout="base")
    assert game.row.ending == "SO" and game.select("shots", "strength result") == [("PS", "SAVE")]
    assert odds(game, "games", "home_expected_goals") == [6 / 36 + 2 / 36 * BEATEN]


def test_14_7_a_power_play_has_three_cards_by_the_clock_and_two_of_ice_time():
    game = play({29: PENALTY, 92: GOAL})
    lines = "period time_s duration_s toi_s strength"
    assert game.select("shifts", lines, team="H")[3:7] == [
        (1, 800, 320, 360, "EV"), (1, 1120, 80, 40, "PP"), (2, 0, 40, 40, "PP"), (2, 40, 360, 360, "EV"),
    ]  # fmt: skip
    assert game.select("shifts", "c duration_s", strength="SH") == [(None, 80), (None, 40)]
    assert game.select("shifts", lines, team="V")[-1] == (4, 0, 60, 80, "EV")  # the goal is 20 seconds into its card


@pytest.mark.parametrize("config", [None, PROJECT / "configs/modern.toml"], ids=["default", "modern"])
def test_14_7_over_a_long_run_each_kind_of_shot_scores_as_often_as_its_odds_say(config):
    setup = read_setup(config, {"league": SAMPLE, "rules.penalty_shot": "chart" if config else "base"})
    shots = Simulator(setup).play(1, 60, ["shots"])["shots"]
    chance, scored = shots["odds"] / SURE_THING, shots["result"] == RESULTS.index("GOAL")
    kinds = (shots["strength"] * 4 + shots["shot"]) * 2 + (shots["goalie_id"] == NULL)
    luck, variance = np.bincount(kinds, scored - chance), np.bincount(kinds, chance * (1 - chance))
    assert (variance > 20).sum() >= (11 if config else 8)
    assert (abs(luck) <= 3.5 * np.sqrt(variance)).all() and abs(luck.sum()) <= 3 * np.sqrt(variance.sum())
