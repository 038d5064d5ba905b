"""Rules 13.4 to 13.12: the optional rules that give a game the shape of today's hockey."""

import datetime
from itertools import groupby

import pytest

from sim.kernel.runtime.events import Note, Roll
from sim.model.league import Fixture
from tests.kernel.tabletop import GOAL, PENALTY, play, seasons, unit

FULL = (12, 6, 2)
SHIFTS = {"shifts": {"1": ["111-11", "444-33", "123-12", "222-22", "333-33", "111-11"], "2": ["222-22"] * 6}}
SAVED = {"*": {"inside": "X-C"}}


def lead(goals):
    return dict.fromkeys(range(1, goals + 1), GOAL)


def named(team, names):
    return [f"{team} {name}" for name in names.split()]


def test_13_4_each_team_rolls_for_the_shifts_of_each_period():
    game = play(roster=FULL, shift_chart=True, charts=SHIFTS, SHIFTS=[2, 1, 1, 2, 2, 2])
    assert [game.ice("H", card) for card in (5, 6, 11, 31)] == [
        unit("H", 1, 1),
        named("H", "F11 F10 F12 D5 D6"),
        named("H", "1LW 2C 3RW 1LD 2RD"),
        unit("H", 2, 2),
    ]
    assert [game.ice("V", card) for card in (1, 31, 91, 95)] == [unit("V", n, n) for n in (2, 1, 1, 2)]
    assert (game.player("H F10").toi_s, game.seen(Roll.BENCH_SHIFT), game.seen(Roll.LINE_ORDER)) == (200, [], [])


def test_13_4_the_regulars_take_empty_places_in_turn():
    chart = {"shifts": {"1": ["444-33", "144-13", "444-33", *["111-11"] * 3]}}
    game = play(roster=(11, 5, 2), shift_chart=True, charts=chart, SHIFTS=[1] * 6)
    assert [game.ice("H", card) for card in (1, 6, 11)] == [
        named("H", "F11 F10 1LW D5 1LD"),
        named("H", "1LW F10 1C 1LD 1RD"),
        named("H", "F11 F10 1RW D5 2LD"),
    ]
    assert game.ice("H", 36)[3:] == named("H", "1LD 1RD")  # it was 1LD's turn, but he was on already


@pytest.mark.parametrize(
    ("roll", "five"), [(14, "1LW 1C 1RW 1LD 2C"), (15, "2RW 2LW 3C 1RD 3LW")], ids=["first", "second"]
)
def test_13_5_a_power_play_unit_has_four_forwards(roll, five):
    game = play({5: PENALTY}, roster=FULL, cards=SAVED, two_units=True, POWER_PLAY_LINE=roll)
    assert game.special_teams("H") == [named("H", five)]


@pytest.mark.parametrize(
    ("roll", "roster", "four"), [(3, FULL, "1LW 1RW 1LD 1RD"), (4, FULL, "2C 2RW 2LD 2RD")], ids=["first", "second"]
)
def test_13_5_either_of_two_units_kills(roll, roster, four):
    [killers] = play({5: PENALTY}, roster=roster, cards=SAVED, two_units=True, KILLERS=roll).special_teams("V")
    assert [name for name in killers if name] == named("V", four)


def test_13_5_with_three_defensemen_left_the_rd_kills_with_both_units():
    game = play({5: PENALTY}, cards=SAVED, puck="LW", two_units=True, KILLERS=4)  # V's 1RD is in the box
    assert game.special_teams("V")[0][3:] == named("V", "2RD 2LD")


def test_13_5_it_has_a_chart_of_its_own():
    row = {"test": "LW", "at_least": 6, "strong": [], "weak": ["IN-RD"]}
    game = play({5: PENALTY}, two_units=True, charts={"two_unit_power_play": {"16": row}})
    assert game.select("goals", "scorer strength") == [("H 2C", "PP")]


@pytest.mark.parametrize(("behind", "push"), [(1, 2), (3, 6), (4, 6)])
@pytest.mark.parametrize("kind", ["OUT", "DRIVE"])
def test_13_6_a_trailing_team_gets_inside_within_its_push(behind, push, kind):
    for roll, becomes in ((push, "IN"), (push + 1, kind)):
        rolls = [20] * (behind - 1) + [roll]
        game = play(lead(behind) | {8: f"V {kind}-SELF"}, score_effect=2, fatigue=False, PUSH=rolls)
        assert game.chances(8) == [f"{becomes} V 1C"]


@pytest.mark.parametrize(("roll", "goals"), [(2, 1), (3, 2)])
def test_13_6_a_leading_team_stays_outside(roll, goals):
    assert play(lead(2), score_effect=2, PUSH=roll).score == (0, goals, "REG")


def test_13_6_there_is_no_push_when_level_on_a_power_play_or_with_a_net_empty():
    plan = {1: GOAL, 5: PENALTY, 88: "IN-LW", 90: "V OUT-SELF"}
    game = play(plan, score_effect=6, pull_goalie=True, POWER_PLAY=15, EMPTY_NET=20)
    assert len(game.chances()) == 5 and game.seen(Roll.PUSH) == []


def test_13_7_the_second_period_adds_to_the_push():
    plan = {1: GOAL, 30: "OUT-SELF", 31: "OUT-SELF", 40: "V OUT-SELF", 61: "OUT-SELF"}
    game = play(plan, score_effect=2, long_change=9, PUSH=[20, 20])
    assert [(roll.card, roll.detail) for roll in game.seen(Roll.PUSH)] == [(31, 7), (40, 11)]


@pytest.mark.parametrize(("behind", "cards_off"), [(1, 2), (2, 12), (3, 3), (4, 0)])
def test_13_8_the_chart_says_when_the_net_is_empty(behind, cards_off):
    chart = {"pull_goalie": {"first": [2, 12, 7], "last": [1, 1, 5]}}
    options = {"pull_goalie_chart": True, "charts": chart, "fatigue": False}
    assert play(lead(behind), pull_goalie=True, **options).player("V G1").toi_s == 3600 - 40 * cards_off
    assert play(lead(behind), **options).player("V G1").toi_s == 3600


@pytest.mark.parametrize(("roll", "chances", "carrier"), [(12, [], "V 3C"), (13, ["REB H 3C"], "V 3C")])
def test_13_9_playing_for_the_point_a_chance_may_be_dumped_in(roll, chances, carrier):
    game = play({80: "REB-SELF", 85: "REB-SELF"}, play_for_the_point=True, dump_in=12, DUMP_IN=roll)
    assert (game.chances(85), game.carrier(86), len(game.seen(Roll.DUMP_IN))) == (chances, carrier, 1)


def on_days(*days):
    schedule = [Fixture(visitor="V", home="H", date=datetime.date(2026, 1, day)) for day in days]
    return {"games": len(days), "schedule": schedule, "rest_goalies": True}


@pytest.mark.parametrize(
    ("options", "starters"),
    [
        ({"goalie_usage": False}, "G1 G2 G1 G2 G1"),
        ({"goalie_usage": False, "rest_goalies": False}, "G1 G1 G1 G1 G1"),
        ({}, "G1 G1 G1 G1 G1"),  # G2 has no starts to give
    ],
)
def test_13_10_last_nights_starter_rests(options, starters):
    played = seasons(**on_days(1, 2, 4, 5, 6) | options)
    assert played.select("goalie_games", "player", team="H") == named("H", starters)


def test_13_10_two_goalies_with_starts_left_share_a_back_to_back():
    played = seasons(count=20, cards={"* G?": {"start_pct": 100}}, **on_days(1, 2))
    starters = played.select("goalie_games", "player", team="H")
    assert all(first != second for first, second in zip(starters[::2], starters[1::2], strict=True))


ROTATION = {"roster": (10, 4, 2), "dress": (9, 4), "games": 40, "injuries": False, "long_absences": True}


def test_13_11_absences_have_the_charts_length_and_games_stay_right():
    cards = {"* 3RW": {"games": 30}, "* F10": {"games": 10}}
    played = seasons(cards=cards, charts={"absence": {"games": [4] * 6}}, **ROTATION)
    dressed = set(played.select("skater_games", "game", player="H 3RW"))
    runs = groupby(game in dressed for game in range(1, 41))
    assert [len(list(run)) for plays, run in runs if not plays] == [4, 4, 2]  # he has 10 to miss


def test_13_11_the_roll_is_told_with_the_games_that_he_sits():
    game = play(cards={"* 3RW": {"games": 30}, "* F10": {"games": 10}}, ABSENCE=[6, 1], **ROTATION)
    assert [(note.who, note.value) for note in game.seen(Note.ABSENT)] == [("V F10", 9), ("H F10", 2)]


def test_13_11_lacking_games_go_to_the_least_used_spares():
    cards = {"* 1C": {"games": 20}, "* 1LW": {"games": 30}, "* F10": {"games": 8}, "* F11": {"games": 2}}
    played = seasons(cards=cards, **ROTATION | {"roster": (11, 4, 2)})
    games = dict(played.select("skater_seasons", "player games", team="H"))
    assert [games[name] for name in named("H", "1C 1LW F10 F11")] == [20, 30, 15, 15]


@pytest.mark.parametrize(
    ("plan", "on", "assists"),
    [(GOAL, True, "1RD 1LW"), (GOAL, False, "1LW 1RW"), ("IN-LW", True, "1C 1RD")],
    ids=["first", "unasked", "after a pass"],
)
def test_13_12_an_assist_of_nine_comes_first(plan, on, assists):
    game = play({1: plan}, cards={"H 1RD": {"assist": 9}}, split=[{"assists": "LW1 RW1 RD1"}], playmakers_first=on)
    assert list(game.select("goals", "assist1 assist2")[0]) == named("H", assists)
