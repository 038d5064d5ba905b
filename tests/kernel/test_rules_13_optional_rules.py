"""Part 13 of the rules: the optional rules."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from tests.kernel.tabletop import GOAL, H_PENALTY, PENALTY, V_GOAL, play

SAVED = {"*": {"inside": "X-C"}}
KINDS = ["OUT", "DRIVE", "IN", "REB", "BKW"]
PRESSING, CAUTIOUS = ["IN", "IN", "IN", "REB", "BKW"], ["OUT", "OUT", "OUT", "REB", "BKW"]


def as_played(card, team="", plan=None, **options):
    """What each kind of chance becomes on this card."""
    games = [play((plan or {}) | {card: f"{team}{kind}-SELF"}, **options) for kind in KINDS]
    return [game.chances(card)[0].split()[0] for game in games]


def lead(goals):
    return dict.fromkeys(range(1, goals + 1), GOAL)


@pytest.mark.parametrize("team", ["", "V "])
def test_13_1_both_teams_press_in_overtime(team):
    assert as_played(92, team, open_ice_overtime=True) == PRESSING


@pytest.mark.parametrize(("card", "options"), [(90, {}), (92, {"open_ice_overtime": False})])
def test_13_1_but_not_before_it_or_unasked(card, options):
    assert as_played(card, **{"open_ice_overtime": True} | options) == KINDS


def test_13_1_nor_in_the_playoffs():
    assert play({92: "OUT-SELF", 95: GOAL}, playoff=True, open_ice_overtime=True).chances(92) == ["OUT H 1C"]


@pytest.mark.parametrize("reads", ["GOAL+", "GOALIE RATING+"])
def test_13_1_plus_results_count_for_an_even_strength_goal(reads):
    game = play({98: "OUT-SELF"}, cards={"H *": {"inside": reads}, "V G1": {"rolls": "GOAL"}}, open_ice_overtime=True)
    assert game.select("goals", "strength shot") == [("EV", "IN")]


def test_13_1_a_power_play_is_played_as_usual():
    cards = SAVED | {"V *": {"defense": 4, "rebound": "GOAL+"}}
    game = play({92: PENALTY}, cards=cards, open_ice_overtime=True, POWER_PLAY=2, SH_BREAKAWAY=6)
    assert game.chances() == ["OUT H 1RW", "IN H 1LW"]
    assert play({92: PENALTY}, cards=cards, open_ice_overtime=True, POWER_PLAY=16).goals == []


@pytest.mark.parametrize("playoff", [False, True])
@pytest.mark.parametrize(("behind", "cards_off"), [(1, 3), (2, 3), (3, 0)])
def test_13_2_a_team_behind_by_one_or_two_pulls_its_goalie_for_three_cards(behind, cards_off, playoff):
    game = play(lead(behind), pull_goalie=True, playoff=playoff)
    assert game.select("goalie_games", "toi_s") == [3600 - 40 * cards_off, 3600]


def test_13_2_not_when_level_or_unasked():
    assert play(pull_goalie=True).seen(Note.NET_EMPTY) == play(lead(1)).seen(Note.NET_EMPTY) == []


@pytest.mark.parametrize(("card", "kinds"), [(87, KINDS), (88, PRESSING), (90, PRESSING)])
def test_13_2_it_presses(card, kinds):
    assert as_played(card, "V ", lead(1), pull_goalie=True) == kinds


@pytest.mark.parametrize(
    ("plan", "dice", "cards_in_net"),
    [
        (lead(1) | {88: V_GOAL}, {}, 97),  # level again
        (lead(2) | {88: GOAL}, {"EMPTY_NET": 1}, 89),  # three behind
        (lead(3) | {88: V_GOAL}, {}, 88),
        ({89: GOAL}, {}, 89),
    ],
)
def test_13_2_it_goes_by_the_score_when_each_card_is_drawn(plan, dice, cards_in_net):
    assert play(plan, pull_goalie=True, **dice).player("V G1").toi_s == 40 * cards_in_net


@pytest.mark.parametrize(("kind", "recorded"), list(zip(KINDS, ["OUT", "OUT", "IN", "REB", "BKW"], strict=True)))
def test_13_2_a_chance_at_the_empty_net_is_one_d20(kind, recorded):
    game = play(lead(1) | {88: f"{kind}-LW"}, pull_goalie=True, EMPTY_NET=10)
    assert game.select("goals", "shot strength goalie assist1")[1] == (recorded, "EV", None, "H 3C")
    assert [game.seen(roll, 88) for roll in (Roll.TENDENCY, Roll.HAULED_DOWN, Roll.SHOT)] == [[], [], []]
    assert (game.row.home_shots, game.player("V G1").shots_against, game.player("V G1").goals_against) == (2, 1, 1)


def test_13_2_otherwise_it_is_lose():
    game = play(lead(1) | {88: "IN-LW"}, pull_goalie=True, EMPTY_NET=11)
    assert (game.row.home_shots, game.carrier(89)) == (1, "V 2RD")


@pytest.mark.parametrize("penalty", [PENALTY, H_PENALTY])
def test_13_2_he_is_back_for_a_power_play_but_gets_no_time_for_the_card_that_started_it(penalty):
    game = play(
        lead(1) | {88: penalty},
        cards={"H 1RW": {"inside": "X"}, "V *": {"inside": "X"}},
        pull_goalie=True,
        POWER_PLAY=15,
    )
    assert (game.player("V G1").toi_s, game.seen(Roll.EMPTY_NET), game.score) == (89 * 40, [], (0, 1, "REG"))


@pytest.mark.parametrize(("card", "kinds"), [(80, KINDS), (81, CAUTIOUS), (90, CAUTIOUS), (91, KINDS)])
def test_13_3_level_teams_play_for_the_point_on_the_last_ten_cards(card, kinds):
    assert as_played(card, play_for_the_point=True) == kinds


def test_13_3_it_goes_by_the_score_when_the_card_is_drawn():
    game = play({1: GOAL, 83: V_GOAL, 85: GOAL}, play_for_the_point=True)
    assert game.chances() == ["IN H 1C", "IN V 3C", "OUT H 3C"]


@pytest.mark.parametrize("options", [{"play_for_the_point": False}, {"playoff": True}])
def test_13_3_not_unasked_or_in_the_playoffs(options):
    assert play({85: GOAL}, **{"play_for_the_point": True} | options).chances() == ["IN H 3C"]


def test_13_3_not_on_a_power_play():
    assert play({85: PENALTY}, play_for_the_point=True, POWER_PLAY=15).chances() == ["OUT H 1C", "IN H 1RW"]
