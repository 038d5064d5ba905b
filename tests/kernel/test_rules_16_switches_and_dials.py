"""Each house rule left out, and each dial turned. The other files have the same rules as they usually are."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from tests.kernel.tabletop import CHARTS, GOAL, INJURY, INJURY_ROLL, PENALTY, V_GOAL, play, unit


def both_ways(switch, figure, *plan, **options):
    """A figure of the game with the rule, and then without it."""
    return [figure(play(*plan, **options, **{switch: on})) for on in (True, False)]


def test_16_1_lines_go_out_in_order():
    game = play(random_line_order=False, seed=3)
    assert not game.seen(Roll.LINE_ORDER) + game.seen(Roll.PAIR_ORDER)
    for team in "VH":
        assert [game.ice(team, card) for card in (1, 11, 21)] == [unit(team, 1, 1), unit(team, 2, 1), unit(team, 3, 2)]


def test_16_1_the_bench_stays_on_the_bench():
    assert both_ways("bench_shifts", lambda game: game.player("H F10").toi_s, roster=(11, 5, 2)) == [2 * 10 * 40, 0]


def test_16_1_a_zone_faceoff_gives_only_the_puck():
    cards = {"*": {"inside": "X"}}
    assert both_ways("zone_faceoff_shot", lambda game: game.chances(5), {5: "IN-SELF"}, cards=cards) == [
        ["IN H 1C", "DRIVE H 1C"],
        ["IN H 1C"],
    ]


POWER_PLAY = {"power_play": {"16": {"test": "LW", "at_least": 6, "strong": [], "weak": ["IN-C"]}}}


def test_16_1_an_assist_star_costs_nothing():
    options = {"cards": {"H 1LW": {"assist_star": True}}, "split": [{"assists": "LW5"}], "charts": POWER_PLAY}
    assert both_ways("assist_stars", lambda game: game.goals[0].assist1, {5: PENALTY}, **options) == [None, "H 1LW"]


def test_16_1_no_forward_plays_the_point():
    cards = {"H 3C": {"point": "POINT", "offense": 4}}
    at_point = both_ways("point_men", lambda game: game.special_teams("H")[0][4], {5: PENALTY}, cards=cards)
    assert at_point == ["H 3C", "H 1RD"]


@pytest.mark.parametrize("row", [{"at_least": 0, "short_handed": "BKW-LD"}, {"at_least": 6}])
def test_16_1_killers_never_break_away(row):
    charts = {"power_play": {"16": {"test": "LW", "strong": [], "weak": []} | row}}
    options = {"charts": charts, "cards": {"V *": {"sh_breakaway": 6}}}
    assert both_ways("short_handed_breakaways", lambda game: len(game.chances(5)), {5: PENALTY}, **options) == [1, 0]


def test_16_1_a_goalies_penalty_is_a_faceoff():
    def figure(game):
        return game.select("penalties", "kind"), game.faceoffs(5)

    cards = {"*": {"inside": "GOALIE RATING"}, "V G1": {"rolls": "PENALTY"}}
    assert both_ways("goalie_penalties", figure, {5: "IN-SELF"}, cards=cards) == [
        (["goalie", "retaliation"], ["zone"]),
        ([], ["zone"]),
    ]


def test_16_1_a_goalie_is_never_hurt():
    hurt = both_ways("goalie_injuries", lambda game: len(game.injuries), {5: INJURY}, INJURED_POSITION=INJURY_ROLL["G"])
    assert hurt == [1, 0]


@pytest.mark.parametrize(
    ("switch", "shooter", "result", "goals"),
    [
        ("one_on_one_rebound_goal", "H 3RW", "X-REB", [True, False]),
        ("one_on_one_defense_handicap", "H 2RD", "GOAL+", [False, True]),
    ],
)
def test_16_1_one_on_one_and_who_shoots_first(switch, shooter, result, goals):
    def shoots_first_and_scores(game):
        return game.select("attempts", "shooter goal", team="H")[0] == (shooter, True)

    cards = {shooter: {"rebound": result}}
    assert both_ways(switch, shoots_first_and_scores, cards=cards, shootout="base") == goals


@pytest.mark.parametrize(
    ("result", "bonus", "die", "goals"),
    [
        ("GOAL 1-10", 3, 13, 1),
        ("GOAL 1-10", 3, 14, 0),
        ("GOAL 1-10", -3, 8, 0),
        ("GOAL 1-20", -1, 20, 0),
        ("GOAL 1-2", -10, 1, 0),
    ],
)
@pytest.mark.parametrize("on_goalies_card", [False, True])
def test_16_2_the_bonus_is_added_to_a_goals_split(result, bonus, die, goals, on_goalies_card):
    cards = {"*": {"inside": "GOALIE RATING", "rolls": result} if on_goalies_card else {"inside": result}}
    assert play({5: "IN-SELF"}, cards=cards, goal_split_bonus=bonus, SPLIT=die).score[1] == goals


def test_16_2_a_plain_goal_and_a_penaltys_split_take_no_bonus():
    assert play({5: GOAL}, goal_split_bonus=-10).score[1] == 1
    cards = {"*": {"inside": "GOALIE RATING", "rolls": "PENALTY 1-5"}}
    assert not play({5: "IN-SELF"}, cards=cards, goal_split_bonus=10, SPLIT=6).penalties


@pytest.mark.parametrize("cards", [0, 1, 7, 30])
def test_13_2_the_net_is_empty_for_as_many_cards_as_are_set(cards):
    game = play({5: GOAL}, pull_goalie=True, pull_goalie_cards=cards)
    assert game.player("V G1").toi_s == (90 - cards) * 40


@pytest.mark.parametrize("cards", [1, 4, 17])
def test_13_3_teams_are_cautious_for_as_many_cards_as_are_set(cards):
    first = 91 - cards
    plan = {5: V_GOAL, first - 1: GOAL, first: "IN-SELF"}
    game = play(plan, play_for_the_point=True, play_for_the_point_cards=cards)
    assert [chance.split()[0] for card in (first - 1, first) for chance in game.chances(card)] == ["IN", "OUT"]
    assert game.seen(Note.TACTIC)


@pytest.mark.parametrize("long_absences", [False, True])
@pytest.mark.parametrize(("stay_lost", "games"), [(False, [20, 10]), (True, [18, 12])])
def test_16_3_games_lost_to_injury_are_not_made_up(stay_lost, games, long_absences):
    """He is due two games in three, and shares a place with the tenth forward. He is hurt for three in the first."""
    cards = {"H 1C": {"games": 20, "injury": "D"}, "H F10": {"games": 10}}
    out = {"injury_rating": CHARTS["injury_rating"] | {"D": CHARTS["injury_rating"]["D"] | {"games": "3"}}}
    charts = out | {"injury_length": {"rolls": ["OK"] * 10 + ["RATING"]}, "absence": {"games": [1] * 6}}
    options = {"injured_games_stay_lost": stay_lost, "long_absences": long_absences, "games": 30, "dress": (9, 4)}
    game = play({1: INJURY}, cards=cards, roster=(10, 4, 2), charts=charts, INJURED_POSITION=5, INJURY_LENGTH=12,
                **options)  # fmt: skip
    season = game.season
    assert season.select("injuries", "game player", games_out=3) == [(1, "H 1C")]
    assert [season.select("skater_seasons", "games", player=name)[0] for name in cards] == games


def test_16_3_a_spare_fills_in_before_a_regular_who_is_due_to_sit():
    """The tenth forward is due to play the third game, and the ninth is further behind his pace than the last."""
    cards = {"H 1C": {"injury": "D"}, "H 3RW": {"games": 4}, "H F10": {"games": 6}, "H F11": {"games": 0}}
    options = {"cards": cards, "roster": (11, 4, 2), "dress": (9, 4), "games": 10, "INJURED_POSITION": 5}
    out = {"injury_rating": CHARTS["injury_rating"] | {"D": CHARTS["injury_rating"]["D"] | {"games": "2"}}}
    out["injury_length"] = {"rolls": ["OK"] * 10 + ["RATING"]}
    season = play({1: INJURY}, charts=out, INJURY_LENGTH=12, injured_games_stay_lost=True, **options).season
    assert set(cards) & set(season.select("skater_games", "player", game=3)) == {"H F10", "H F11"}
