"""Part 9 of the rules: goalie fatigue. With no loaded dice, a deck with one GOAL gives the home team 3 a game."""

import pytest

from tests.kernel.tabletop import GOAL, INJURY, PENALTY, V_GOAL, play, result, seasons

SPREAD = [1, 31, 61, 2, 32, 62, 3, 33, 63]  # cards for goals that never make four in a period
GOALIE_HURT = {"INJURED_TEAM": [1], "INJURED_POSITION": [20]}


def goals(cards):
    return dict.fromkeys(cards, GOAL)


def rated(fatigue):
    return {"V G1": {"fatigue": fatigue}}


def his(played, columns, player="V G1"):
    return played.select("goalie_games", columns, player=player)


def test_9_1_he_is_fatigued_past_his_rating():
    played = seasons(games=4, cards=rated(2), hot_goalies=False)
    assert his(played, "consecutive_games began_fatigued") == [(1, False), (2, False), (3, True), (4, True)]


def test_9_1_a_game_off_starts_the_count_afresh():
    played = seasons(games=5, cards=rated(2), hot_goalies=False, goalie_usage=False)
    assert his(played, "game consecutive_games") == [(1, 1), (2, 2), (4, 1), (5, 2)]


def test_9_1_only_his_own_teams_games_count():
    schedule = [result("V", None, "H", None), result("X", None, "H", None), result("X", None, "V", None)]
    assert his(seasons(teams="VHX", games=2, schedule=schedule), "consecutive_games") == [1, 2]


@pytest.mark.parametrize(
    ("rating", "tireless", "fatigued"), [(4, 5, [5, 6, 7]), (5, 5, []), (5, 6, [6, 7]), (5, 0, [6, 7]), (2, 2, [])]
)
def test_9_1_in_the_playoffs_a_rating_of_five_has_no_limit(rating, tireless, fatigued):
    played = seasons(
        [GOAL], playoff=True, best_of=7, roster=(9, 4, 1), cards=rated(rating), hot_goalies=False,
        playoff_tireless_rating=tireless,
    )  # fmt: skip
    assert len(his(played, "game")) == 7
    assert played.select("goalie_games", "consecutive_games", player="V G1", fatigued=True) == fatigued


def test_9_1_in_the_regular_season_it_has():
    assert his(seasons(games=6, cards=rated(5), hot_goalies=False), "fatigued") == [False] * 5 + [True]


def test_9_1_relief_appearances_count():
    game = play(goals([1, 2, 3, 4]), games=2, cards={"V G?": {"start_pct": 50}}, STARTER=1)
    assert his(game.season, "started consecutive_games", "V G2") == [(False, 1), (True, 2)]


def test_9_1_the_count_starts_afresh_with_each_season_and_with_the_playoffs():
    played = seasons([GOAL], count=2, games=3, playoffs="league", best_of=1)
    assert his(played, "consecutive_games") == [1, 2, 3, 1] * 2


def test_9_1_with_fatigue_off_the_count_is_still_kept():
    game = play(goals(range(1, 9)), games=3, cards=rated(0), fatigue=False, hot_goalies=False)
    assert his(game.season, "consecutive_games fatigued") == [(1, False), (2, False), (3, False)]
    assert game.player("V G1").goals_against == 8


@pytest.mark.parametrize(("allowed", "limit", "hot"), [(4, 4, True), (5, 4, False), (5, 5, True), (4, 3, False)])
def test_9_2_he_is_hot_while_he_allows_no_more_than_four_a_game(allowed, limit, hot):
    game = play(goals(SPREAD[:allowed]), games=3, cards=rated(1), hot_max_goals=limit)
    assert his(game.season, "hot began_fatigued") == [(False, False), (hot, not hot), (hot, not hot)]


def test_9_2_a_fifth_goal_ends_it_at_once():
    game = play(goals(SPREAD[:6]), games=2, game=2, cards=rated(1), fatigue_game_goals=0)
    assert game.select("goals", "goalie_fatigued") == [False] * 5 + [True]


def test_9_2_being_replaced_ends_it():
    game = play({80: INJURY}, games=2, cards=rated(1), **GOALIE_HURT)
    assert his(game.season, "began_fatigued") == [False, True]


def test_9_2_a_run_that_began_in_relief_is_not_hot():
    game = play(goals([1, 2, 3, 4]), games=2, cards={"V G?": {"start_pct": 50, "fatigue": 1}}, STARTER=1)
    assert his(game.season, "goals_against began_fatigued", "V G2") == [(0, False), (3, True)]


def test_9_2_leaving_an_empty_net_is_not_being_replaced():
    game = play({1: GOAL}, games=2, cards=rated(1), pull_goalie=True)
    assert (game.player("V G1").toi_s, his(game.season, "hot")) == (3480, [False, True])


def test_9_2_a_new_run_can_be_hot_again():
    game = play(goals(SPREAD[:5]), games=4, cards=rated(1), goalie_usage=False)
    assert his(game.season, "game hot") == [(1, False), (3, False), (4, True)]


@pytest.mark.parametrize(
    ("cards", "limits", "fresh_for"),
    [
        ([61, 62, 63, 64, 65], {}, 4),
        ([28, 29, 30, 31, 32], {}, 5),
        (SPREAD[:7], {}, 6),
        ([61, 62, 63, 64, 65], {"fatigue_period_goals": 2}, 2),
        (SPREAD[:7], {"fatigue_game_goals": 3}, 3),
        (range(61, 70), {"fatigue_period_goals": 0, "fatigue_game_goals": 0}, 9),
    ],
)
def test_9_3_four_in_a_period_or_six_in_a_game_fatigue_even_a_hot_goalie(cards, limits, fresh_for):
    game, late = play(goals(cards), hot_max_goals=99, relieve_goalies=False, **limits), len(cards) - fresh_for
    assert game.select("goals", "goalie_fatigued") == [False] * fresh_for + [True] * late
    assert his(game, "fatigued_shots fatigued_goals began_fatigued") == [(late, late, False)]


def test_9_3_it_lasts_for_the_rest_of_that_game_only():
    game = play(goals([1, 2, 3, 4, 90]), games=2, relieve_goalies=False)
    assert (game.goals[-1].goalie_fatigued, his(game.season, "fatigued")) == (True, [True, False])


@pytest.mark.parametrize(("die", "fatigued"), [(1, True), (3, False)])
def test_9_3_a_goal_belongs_to_the_period_in_which_it_is_timed(die, fatigued):
    game = play(goals([1, 2, 3]) | {30: PENALTY}, POWER_PLAY=15, GOAL_CARD=die)
    assert game.player("V G1").fatigued == fatigued


def test_9_3_empty_net_goals_do_not_count():
    plan = goals([61, 62, 63, 88]) | {70: V_GOAL}
    game = play(plan, pull_goalie=True, playoff=True, best_of=3, EMPTY_NET=1)
    assert (game.score, his(game, "goals_against fatigued")) == ((1, 4, "REG"), [(3, False)])
    assert his(game.season, "started")[:2] == [True, True]


def test_9_3_shootout_goals_do_not_count():
    game = play(games=2, cards=rated(1) | {"H *": {"rebound": "GOAL"}}, shootout="base", shootout_rounds=13)
    assert game.select("attempts", "goal", team="H") == [True] * 7
    assert his(game.season, "fatigued hot") == [(False, False), (False, True)]


@pytest.mark.parametrize(
    ("card", "dice"), [(GOAL, {}), (PENALTY, {"POWER_PLAY": 15}), ("BKW-SELF", {"HAULED_DOWN": 1})]
)
@pytest.mark.parametrize(("fatigue", "reads", "goals"), [(0, "FACEOFF*", 1), (1, "FACEOFF*", 0), (0, "FACEOFF", 0)])
def test_9_4_a_starred_faceoff_beats_a_fatigued_goalie(card, dice, fatigue, reads, goals):
    cards = {"H *": dict.fromkeys(["inside", "rebound"], "GOALIE RATING"), "V G1": {"fatigue": fatigue, "rolls": reads}}
    assert play({1: card}, cards=cards, hot_goalies=False, **dice).row.home_goals == goals


@pytest.mark.parametrize(("method", "scores"), [("base", True), ("chart", False)])
def test_9_4_and_in_a_shootout_by_the_base_rules(method, scores):
    cards = {"H *": {"rebound": "GOALIE RATING"}, "V G1": {"fatigue": 0, "rolls": "FACEOFF*"}}
    dice = {"NET_APPROACH": 6} if method == "chart" else {}
    game = play(cards=cards, hot_goalies=False, shootout=method, FIRST_TO_SHOOT=6, **dice)
    assert game.attempts[0].goal == scores


@pytest.mark.parametrize(
    ("cards", "options", "plays"),
    [
        ([1, 2, 3, 4], {}, 4),
        ([57, 58, 59, 60], {}, 60),
        ([1, 2, 3, 31, 32, 33], {}, 33),
        ([61, 62, 63, 64], {}, 90),
        ([1, 2, 3, 31, 32, 61], {}, 90),
        ([1, 2, 3, 4], {"relieve_goalies": False}, 90),
        ([1, 2, 3, 4], {"roster": (9, 4, 1)}, 90),
    ],
)
def test_9_5_a_starter_who_reaches_a_limit_in_two_periods_is_relieved(cards, options, plays):
    game = play(goals(cards), **options)
    assert game.select("goalie_games", "toi_s", team="V") == [40 * plays] + [40 * (90 - plays)] * (plays < 90)


def test_9_5_consecutive_games_and_the_end_of_a_hot_run_bring_no_relief():
    game = play(goals([1, 2, 3, 31, 32]), cards=rated(0))
    assert game.select("goalie_games", "player fatigued", team="V") == [("V G1", True)]


def test_9_5_a_sixth_goal_on_a_second_period_power_play_but_timed_in_the_third_brings_none():
    game = play(goals([1, 2, 3, 31, 32]) | {60: PENALTY}, POWER_PLAY=15, GOAL_CARD=3)
    assert game.select("goalie_games", "player fatigued", team="V") == [("V G1", True)]


def test_9_5_the_backup_is_not_relieved():
    assert play(goals(range(1, 13))).select("goalie_games", "goals_against", team="V") == [4, 8]


def test_9_5_the_starter_returns_if_the_backup_is_injured():
    game = play(goals([1, 2, 3, 4, 11, 41, 42, 43, 44]) | {10: INJURY}, **GOALIE_HURT)
    assert game.select("goals", "goalie goalie_fatigued")[4:] == [("V G1", True)] * 5
    assert game.select("goalie_games", "toi_s", team="V") == [84 * 40, 6 * 40]
