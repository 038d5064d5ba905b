"""Part 10 of the rules: injuries."""

import pytest

from sim.kernel.runtime.events import Roll
from tests.kernel.tabletop import CHARTS, GOAL, INJURY, PENALTY, play, result

CENTRE, GOALIE = {"INJURED_POSITION": 5}, {"INJURED_POSITION": 20}


def marked(card):
    return {"play": card, "injury": True}


def test_10_1_three_split_cards_carry_an_injury():
    deck = {"split_deck": {"cards": [card | {"loose": "O-C"} for card in CHARTS["split_deck"]["cards"]]}}
    assert len(play(dict.fromkeys(range(1, 41), INJURY), charts=deck, INJURY=range(1, 41)).seen(Roll.INJURED_TEAM)) == 3


@pytest.mark.parametrize(
    ("plan", "options", "draws"),
    [
        ({1: marked(GOAL)}, {}, 1),
        ({1: GOAL}, {}, 0),
        ({1: marked(GOAL)}, {"injuries": False}, 0),
        ({1: marked(PENALTY)}, {}, 0),
        ({1: marked(PENALTY)}, {"PENALTY": 20}, 1),  # two minors, and no power play
        ({98: marked(PENALTY)}, {}, 1),
        ({90: marked(GOAL)}, {}, 1),
        ({91: marked(GOAL)}, {}, 0),
    ],
)
def test_10_1_when_a_split_card_is_drawn(plan, options, draws):
    assert len(play(plan, **options).seen(Roll.INJURY)) == draws


def test_10_1_a_die_for_the_team_and_a_die_for_the_position():
    game = play(
        dict.fromkeys(range(1, 21), INJURY), INJURED_TEAM=[1, 2, 3, 4, 5, 6] * 3 + [3, 4],
        INJURED_POSITION=range(1, 21), INJURY_LENGTH=[12] * 18,
    )  # fmt: skip
    hurt = game.select("injuries", "player")
    assert "".join(name[0] for name in hurt) == "VVVHHH" * 3 + "VH"
    assert [name[2:].strip("12") for name in hurt] == ["LW"] * 4 + ["C"] * 4 + ["RW"] * 4 + ["LD"] * 3 + ["RD"] * 3 + [
        "G"
    ] * 2


def test_10_1_the_player_there_now_is_hurt():
    assert play({1: marked(PENALTY)}, PENALTY=20, **CENTRE).select("injuries", "player") == ["H 2C"]


def test_10_1_play_does_not_stop():
    game = play({1: INJURY}, INJURY_LENGTH=10, **CENTRE)
    assert (game.faceoffs(1), game.carrier(2)) == ([], "H 2C")


def test_10_1_it_comes_before_a_line_change_or_relief():
    assert play({10: INJURY}, **CENTRE).select("injuries", "player") == ["H 1C"]
    game = play({1: GOAL, 2: GOAL, 3: GOAL, 4: marked(GOAL), 5: GOAL}, INJURED_TEAM=1, **GOALIE)
    assert (game.select("injuries", "player"), game.goals[-1].goalie) == (["V G1"], "V G2")


@pytest.mark.parametrize(
    ("roll", "length", "plays_on"),
    [(12, "OK", [True, True]), (11, "PERIOD", [False, True]), (10, "GAME", [False, False])]
    + [(roll, "RATING", [False, False]) for roll in range(2, 10)],
)
def test_10_2_the_injury_length_chart(roll, length, plays_on):
    game = play({1: INJURY}, INJURY_LENGTH=roll, **CENTRE)
    assert game.select("injuries", "player length games_out") == [("H 1C", length, 0)]
    assert ["H 1C" in game.ice("H", card) for card in (10, 31)] == plays_on


def games_played(rating, dice, roll=7, **options):
    """By a centre who is hurt in game 1. He could be hurt again, but only once he is back."""
    options = {"roster": (11, 6, 2), "games": 30, "cards": {"H 1C": {"injury": rating}}} | options
    game = play({61: INJURY}, INJURY_LENGTH=roll, GAMES_OUT=dice, **CENTRE, **options)
    return game.season.select("skater_games", "game", player="H 1C")


@pytest.mark.parametrize(
    ("rating", "dice", "missed"),
    [
        ("AAA", [], 0), ("AA", [1], 0), ("AA", [2], 1), ("A", [1], 1), ("A", [3], 3), ("B", [6], 6), ("C", [2, 5], 7),
        ("D", [1, 1, 1], 3), ("F", [6, 6, 6, 6], 24),
    ],
)  # fmt: skip
def test_10_2_he_misses_as_many_games_as_his_rating_gives(rating, dice, missed):
    assert games_played(rating, dice)[:2] == [1, 2 + missed]


def test_10_2_out_for_the_game_is_no_more_than_that():
    assert games_played("F", [], roll=10)[:2] == [1, 2]


def test_10_2_they_are_his_own_teams_games():
    schedule = [result(visitor, None, home, None) for visitor, home in ["VH", "VX", "XV", "HX", "HV"]]
    assert games_played("A", [1], teams="VHX", schedule=schedule, games=3) == [1, 5]


def test_10_2_of_two_absences_the_longer_stands():
    """He cannot be spared, so he stays in and is hurt again."""
    game = play(
        {1: INJURY, 2: INJURY, 3: INJURY}, roster=(9, 8, 2), dress=(9, 4), games=9, cards={"H 1RD": {"injury": "B"}},
        INJURED_POSITION=[13, 16, 16], INJURY_LENGTH=[7, 7, 7], GAMES_OUT=[5, 2], skater_usage=False,
    )  # fmt: skip
    assert game.season.select("skater_games", "game", player="H 1RD")[:2] == [1, 7]


def test_10_2_injuries_last_into_the_playoffs():
    assert games_played("A", [2], games=1, playoffs="league", best_of=7)[:2] == [1, 4]


def test_10_2_and_end_with_the_season():
    game = play({61: INJURY}, roster=(10, 4, 2), cards={"H 1C": {"injury": "F"}}, INJURY_LENGTH=7, **CENTRE)
    assert game.injuries[0].games_out >= 4
    assert "H 1C" in game.next_season.select("skater_games", "player")


def test_10_3_a_goalie_is_out_for_the_rest_of_the_game_only():
    game = play({10: INJURY}, games=2, **GOALIE)
    assert game.select("injuries", "player length games_out") == [("H G1", "GAME", 0)]
    assert game.select("goalie_games", "player toi_s", team="H") == [("H G1", 10 * 40), ("H G2", 88 * 40)]
    assert game.season.select("goalie_games", "started", player="H G1") == [True, True]


def test_10_3_he_is_not_hurt_if_nobody_can_replace_him():
    assert play({10: INJURY}, roster=(9, 4, 1), **GOALIE).injuries == []
    assert play({10: INJURY, 11: INJURY}, INJURED_POSITION=[20, 20]).select("injuries", "player") == ["H G1"]


def test_10_3_nor_if_his_net_is_empty():
    assert play({1: GOAL, 88: INJURY}, pull_goalie=True, INJURED_TEAM=1, **GOALIE).injuries == []
