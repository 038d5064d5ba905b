"""Part 5 of the rules: chances."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from tests.kernel.tabletop import POSITIONS, play

SCORERS = {"H *": dict.fromkeys(["outside", "inside", "rebound"], "GOAL")}


def passes(game):
    return [(event.who, game.name(event.value)) for event in game.seen(Note.PASS)]


@pytest.mark.parametrize("target", ["LW", "RW", "LD", "RD"])
def test_5_1_a_chance_for_a_teammate_is_a_pass(target):
    for game in (play({1: f"IN-{target}"}), play({1: "PASS"}, cards={"H 1C": {"passing": f"IN-{target}"}})):
        assert (game.chances(), passes(game)) == ([f"IN H 1{target}"], [("H 1C", f"H 1{target}")])


def test_5_1_self_is_no_pass():
    game = play({1: "IN-SELF"}, puck="RD")
    assert (game.chances(), passes(game)) == (["IN H 1RD"], [])


@pytest.mark.parametrize("carrier", POSITIONS)
def test_5_1_a_pass_to_his_own_position_goes_to_another_forward(carrier):
    others = [position for position in ("LW", "C", "RW") if position != carrier]
    for pick, forward in enumerate(others, 1):
        game = play({1: f"IN-{carrier}"}, puck=carrier, AT_RANDOM=pick)
        assert passes(game) == [(f"H 1{carrier}", f"H 1{forward}")]
        assert game.seen(Roll.AT_RANDOM)[0].detail == len(others)


@pytest.mark.parametrize("target", ["ANY", "ANY4"])
def test_5_1_on_an_action_card_any_may_be_the_carrier(target):
    game = play({1: f"IN-{target}"}, cards={"H 1C": {"offense": 4}})
    assert (game.chances(), passes(game)) == (["IN H 1C"], [])


@pytest.mark.parametrize(
    ("target", "second_best", "chances"),
    [("ANY", 4, ["IN H 1LD"]), ("ANY", 3, ["IN H 1LD"]), ("ANY", 2, ["IN H 1LD"]), ("ANY3", 3, ["IN H 1LD"]),
     ("ANY4", 3, [])],
)  # fmt: skip
def test_5_1_on_a_passing_column_the_carrier_is_left_out(target, second_best, chances):
    cards = {
        "H *": {"offense": 1},
        "H 1C": {"offense": 4, "passing": f"IN-{target}"},
        "H 1LD": {"offense": second_best},
    }
    game = play({1: "PASS"}, cards=cards)
    assert (game.chances(), game.seen(Roll.AT_RANDOM)) == (chances, [])


@pytest.mark.parametrize(("tendency", "highest"), [(1, 2), (2, 5), (3, 9), (4, 13)])
def test_5_2_tendency_decides_whether_he_tries_to_penetrate(tendency, highest):
    cards = SCORERS | {"H 1LW": {"tendency": tendency}}
    game = play({1: "DRIVE-LW", 2: "DRIVE-LW"}, cards=cards, TENDENCY=[highest, highest + 1], PENETRATION=1)
    assert game.select("goals", "shot") == ["IN", "OUT"]


def test_5_2_an_outside_shot_only_has_no_option():
    assert play({1: "OUT-SELF"}).seen(Roll.TENDENCY) == []


@pytest.mark.parametrize(("die", "defender"), list(enumerate(["C", "C", "LD", "LD", "RD", "RD"], 1)))
def test_5_3_the_defender_who_stops_him_has_the_puck(die, defender):
    cards = {"V *": {"defense": 1}, f"V 1{defender}": {"defense": 5}}
    game = play({1: "DRIVE-SELF"}, cards=cards, TENDENCY=1, DEFENDER=die, PENETRATION=3)
    assert (game.carrier(2), game.row.home_shots) == (f"V 1{defender}", 0)


@pytest.mark.parametrize(
    ("penetration", "against_5_to_1"),
    [(4, [6, 8, 10, 12, 14]), (3, [4, 6, 8, 10, 12]), (2, [2, 4, 6, 8, 10]), (1, [1, 2, 4, 6, 8])],
)
def test_5_3_the_penetration_chart(penetration, against_5_to_1):
    for defense, highest in zip([5, 4, 3, 2, 1], against_5_to_1, strict=True):
        cards = {"H 1C": {"penetration": penetration}, "V *": {"defense": defense, "pk_defense": 3}}
        game = play(
            {1: "DRIVE-SELF", 2: "DRIVE-SELF"}, cards=cards, TENDENCY=[1, 1], PENETRATION=[highest, highest + 1]
        )
        assert game.select("goals", "time_s shot") == [(20, "IN")]


def test_5_4_a_breakaway_may_become_a_penalty_shot():
    game = play({1: "BKW-SELF", 2: "BKW-SELF"}, cards=SCORERS, HAULED_DOWN=[1, 2])
    assert game.select("goals", "strength shot") == [("PS", "BKW"), ("EV", "BKW")]
    assert game.select("attempts", "kind number shooter goalie") == [("penalty_shot", None, "H 1C", "V G1")]


@pytest.mark.parametrize("result", ["LOSE", "X-LD", "X"])
def test_5_4_a_miss_is_a_shot_on_goal_and_a_faceoff_at_centre_ice(result):
    game = play({1: "BKW-SELF"}, cards={"H 1C": {"rebound": result}}, HAULED_DOWN=1)
    assert (game.row.home_shots, game.player("V G1").shots_against, game.faceoffs(1)) == (1, 1, ["centre"])


def test_5_4_a_rebound_is_never_one():
    assert play({1: "REB-SELF"}).seen(Roll.HAULED_DOWN) == []
