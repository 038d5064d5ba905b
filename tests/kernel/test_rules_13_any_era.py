"""Rules 13.13 to 13.18: the optional rules that suit a league to its own time and place."""

import pytest

from sim.kernel.runtime.events import Roll
from sim.model.codes import SURE_THING
from tests.kernel.tabletop import GOAL, play, seasons

FORM = {"goalie_form": True, "charts": {"odds": {"big_save": 5}}}


@pytest.mark.parametrize(("roll", "goals"), [(5, 0), (6, 1)])
def test_13_13_a_goalie_on_his_game_may_stop_a_goal(roll, goals):
    game = play({5: GOAL}, FORM=[6, 1], BIG_SAVE=roll, zone_faceoff_shot=False, **FORM)
    assert (game.row.home_goals, game.row.home_shots, game.faceoffs(5)) == (goals, 1, ["centre" if goals else "zone"])


def test_13_13_his_form_counts_in_expected_goals():
    assert play({5: GOAL}, FORM=[6, 1], **FORM).row.home_expected_goals == SURE_THING * 15 // 20


def test_13_13_only_a_6_puts_him_on_his_game():
    game = play({5: GOAL}, FORM=[5, 6], **FORM)
    assert (game.row.home_goals, game.row.home_expected_goals, game.seen(Roll.BIG_SAVE)) == (1, SURE_THING, [])


def test_13_14_the_five_with_the_better_defense_push():
    """H's first line is 3 points better than V's, and the second lines are level."""
    cards, plan = {"H 1C": {"defense": 5}, "V 1LW": {"defense": 2}}, {2: "OUT-SELF", 5: "V IN-SELF", 12: "OUT-SELF"}
    game = play(plan, cards=cards | {"H *": {"inside": "X-C"}}, matchups=2, PUSH=[6, 6])
    assert [(roll.card, roll.detail) for roll in game.seen(Roll.PUSH)] == [(2, 6), (5, 6)]
    assert game.chances() == ["IN H 1C", "OUT V 1C", "OUT H 2C"]


def test_13_15_part_timers_sit_first_and_then_everyone_gives_a_sixth():
    """There are 17 Games too many: F11's 4, then 2 from F12 and 1 from F10, and then 2 each from the last five."""
    cards = {"H F10": {"games": 6}, "H F11": {"games": 4}, "H F12": {"games": 7}}
    played = seasons(roster=(12, 4, 2), dress=(9, 4), games=12, cards=cards, regulars_play=True)
    assert played.select("skater_seasons", "games", team="H")[:12] == [12] * 4 + [10] * 5 + [5, 0, 5]


@pytest.mark.parametrize(("push", "chances"), [(4, ["IN H 1C", "IN H 1C"]), (-4, ["OUT H 1C", "OUT H 1C"])])
def test_13_16_only_the_home_team_has_its_push(push, chances):
    plan = {2: "OUT-SELF", 4: "IN-SELF", 8: "V OUT-SELF"}
    game = play(plan, cards={"*": {"inside": "X-C"}}, home_push=push, PUSH=4)
    assert (game.chances(), len(game.seen(Roll.PUSH))) == ([*chances, "OUT V 1C"], 1)


@pytest.mark.parametrize(("push", "roll", "becomes"), [(7, 7, "REB"), (7, 8, "IN"), (-7, 7, "OUT")])
def test_13_17_an_inside_chance_in_overtime_becomes_better_or_worse(push, roll, becomes):
    plan, saved = {5: "IN-SELF", 92: "OUT-SELF"}, {"*": {"inside": "X-C"}}
    game = play(plan, cards=saved, open_ice_overtime=True, overtime_push=push, PUSH=roll)
    assert game.chances() == ["IN H 1C", f"{becomes} H 1C"]


def test_13_17_a_playoff_overtime_is_played_as_usual():
    game = play({92: GOAL}, playoff=True, overtime_push=-20)
    assert (game.score, game.seen(Roll.PUSH)) == ((0, 1, "OT"), [])


def test_13_18_the_best_shooter_goes_again_in_sudden_death():
    options = {"shootout": "base", "shootout_rounds": 2, "cards": {"H 2C": {"shootout_order": 1}}}
    usual, repeated = (play(shootout_repeats=it, **options).select("attempts", "shooter", team="H") for it in (0, 1))
    assert usual[:4] == ["H 2C", "H 1C", "H 1LW", "H 1RW"] and repeated == usual[:2] + ["H 2C"] * 98
