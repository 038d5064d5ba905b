"""Part 6 of the rules: shots."""

import pytest

from sim.kernel.runtime.events import Roll
from tests.kernel.tabletop import PENALTY, POSITIONS, play


def shot(reads, goalie="X-C", **options):
    """H's left wing takes an inside shot on card 1."""
    cards = {"H *LW": {"inside": reads}, "V G1": {"rolls": goalie}} | options.pop("cards", {})
    return play({1: "IN-LW"}, cards=cards, **options)


def outcome(game):
    if game.goals:
        return "goal"
    return "face-off" if game.faceoffs(1) == ["zone"] else game.carrier(2)


@pytest.mark.parametrize(
    ("reads", "dice", "due"),
    [
        ("GOAL", {}, "goal"),
        ("GOAL 1-13", {"SPLIT": 13}, "goal"),
        ("GOAL 1-13", {"SPLIT": 14}, "face-off"),
        ("GOAL 1-19", {"SPLIT": 20}, "face-off"),
        ("GOAL+", {}, "face-off"),
        ("GOAL+ 1-20", {}, "face-off"),
        ("GOALIE RATING", {}, "goal"),
        ("GOALIE RATING+", {}, "face-off"),
        ("X", {}, "face-off"),
        ("X-REB", {}, "V 1C"),
        *[(f"X-{position}", {}, f"V 1{position}") for position in POSITIONS],
    ],
)
def test_6_1_results_at_even_strength(reads, dice, due):
    game = shot(reads, goalie="GOAL", **dice)
    assert (outcome(game), game.player("H 1LW").shots) == (due, 1)


def test_6_1_lose_is_no_shot_on_goal():
    game = shot("LOSE")
    assert (outcome(game), game.row.home_shots, game.player("V G1").shots_against) == ("V 1RD", 0, 0)


@pytest.mark.parametrize(
    ("reads", "dice", "goals"),
    [("GOAL+", {}, 1), ("GOAL+ 1-4", {"SPLIT": 4}, 1), ("GOAL+ 1-4", {"SPLIT": 5}, 0), ("GOALIE RATING+", {}, 1)],
)
def test_6_1_plus_results_count_on_the_power_play(reads, dice, goals):
    cards = {"H 1RW": {"inside": reads}, "V G1": {"rolls": "GOAL"}}
    assert play({1: PENALTY}, cards=cards, POWER_PLAY=15, **dice).row.home_pp_goals == goals


@pytest.mark.parametrize(("die", "position"), list(enumerate(POSITIONS, 1)))
def test_6_2_a_die_picks_the_defender(die, position):
    assert outcome(shot("X-ANY D PLAYER", CLEARANCE=die)) == f"V 1{position}"


def test_6_2_on_a_six_it_is_the_best_matchup():
    cards = {"V 1C": {"offense": 4}, "H 1C": {"defense": 5}, "V 1LD": {"offense": 1}, "H 1RW": {"defense": 1}}
    assert outcome(shot("X-ANY D PLAYER", cards=cards, CLEARANCE=6)) == "V 1LD"  # 0, against -1 for the others


@pytest.mark.parametrize(("pick", "who"), [(1, "V 1LW"), (2, "V 1RD")])
def test_6_2_equal_matchups_go_at_random(pick, who):
    cards = {"V 1LW": {"offense": 3}, "V 1RD": {"offense": 3}}
    assert outcome(shot("X-ANY D PLAYER", cards=cards, CLEARANCE=6, AT_RANDOM=pick)) == who


@pytest.mark.parametrize(
    ("drawn", "then", "next_carrier"),
    [
        (1, ["REB H 1RD"], "V 1C"),
        (2, ["REB H 1LW"], "V 1C"),  # the shooter himself
        (3, ["REB H 1LW"], "V 1C"),
        (4, [], "V 1LD"),
        (5, [], "V 1RD"),  # nobody fits, so the shooter's opponent
    ],
)
def test_6_3_a_split_card_names_who_has_the_rebound(drawn, then, next_carrier):
    split = [{"rebound": entry} for entry in ("O-RD", "O-LW", "O-ANY", "D-LD", "O-ANY4")]
    game = shot("X-REB", split=split, cards={"H 1LW": {"offense": 3}}, REBOUND=drawn)
    assert (game.chances(), game.carrier(2)) == (["IN H 1LW", *then], next_carrier)


@pytest.mark.parametrize(
    ("reads", "dice", "due", "penalties"),
    [
        ("GOAL", {}, "goal", 0),
        ("GOAL 1-6", {"SPLIT": 6}, "goal", 0),
        ("GOAL 1-6", {"SPLIT": 7}, "face-off", 0),
        ("X-RW", {}, "V 1RW", 0),
        ("X-ANY D PLAYER", {"CLEARANCE": 4}, "V 1LD", 0),
        ("REBOUND", {"REBOUND": 1}, "V 1C", 0),
        ("FACEOFF", {}, "face-off", 0),
        ("FACEOFF*", {}, "face-off", 0),
        ("PENALTY", {}, "face-off", 2),
        ("PENALTY 1-3", {"SPLIT": 3}, "face-off", 2),
        ("PENALTY 1-3", {"SPLIT": 4}, "face-off", 0),
    ],
)
def test_6_4_the_goalies_card(reads, dice, due, penalties):
    game = shot("GOALIE RATING", goalie=reads, **dice)
    assert (outcome(game), len(game.penalties)) == (due, penalties)


def test_6_5_the_21st_rebound_is_a_faceoff_at_centre_ice():
    game = play({1: "REB-SELF", 2: "REB-SELF"}, cards={"H 1C": {"rebound": "X-REB"}}, split=[{"rebound": "O-C"}])
    assert (len(game.chances(1)), game.faceoffs(1), game.row.home_shots) == (20, ["centre"], 40)


def test_6_5_shots_off_faceoffs_count_and_a_penetration_is_no_second_chance():
    game = play({1: "DRIVE-SELF"}, cards={"H 1C": {"inside": "X"}}, TENDENCY=[1] * 20, PENETRATION=[1] * 20)
    assert (len(game.seen(Roll.SHOT)), game.faceoffs(1)) == (20, ["zone"] * 20 + ["centre"])
