"""Part 12 of the rules: one on one."""

from itertools import product

import pytest

from sim.kernel.runtime.events import Roll
from sim.model.values import stars
from tests.kernel.tabletop import play

# David Gambrill's outcome chart: a row for each SHOT SAVE from blank to three stars, against SHOT from two scissors up.
OUTCOME = [
    [3, 3, 4, 4, 5, 5, 6, 6, 6],
    [2, 3, 3, 4, 4, 5, 5, 6, 6],
    [2, 2, 3, 3, 4, 4, 5, 5, 6],
    [1, 2, 2, 3, 3, 4, 4, 5, 5],
    [1, 1, 2, 2, 3, 3, 4, 4, 5],
    [0, 1, 1, 2, 2, 3, 3, 4, 4],
    [0, 0, 1, 1, 2, 2, 3, 3, 4],
]


@pytest.fixture(params=["shootout", "penalty_shot"])
def attempt(request):
    """Plays one attempt by a skater of H, in a shootout or as a penalty shot."""

    def attempt(method, shooter, goalie, position="C", **options):
        cards = {f"H 1{position}": shooter | {"shootout_order": 1}, "V G1": goalie}
        if request.param == "shootout":
            game = play(cards=cards, shootout=method, FIRST_TO_SHOOT=6, **options)
        else:
            game = play({1: "BKW-SELF"}, cards=cards, puck=position, penalty_shot=method, HAULED_DOWN=1, **options)
            assert len(game.goals) == game.attempts[0].goal and not game.penalties and len(game.chances()) == 1
        assert (game.attempts[0].kind, game.attempts[0].shooter) == (request.param, f"H 1{position}")
        return game.attempts[0]

    return attempt


@pytest.mark.parametrize(
    ("reads", "dice", "forward", "defenseman"),
    [
        ("GOAL", {}, True, True),
        ("GOAL 1-9", {"ONE_ON_ONE_SPLIT": 9}, True, True),
        ("GOAL 1-9", {"ONE_ON_ONE_SPLIT": 10}, False, False),
        ("GOAL+", {}, True, False),
        ("GOALIE RATING", {}, True, True),
        ("GOALIE RATING+", {}, True, False),
        ("X-REB", {}, True, True),
        *[(reads, {}, False, False) for reads in ("X", "X-LD", "X-ANY D PLAYER", "LOSE")],
    ],
)
def test_12_1_the_shooters_column(attempt, reads, dice, forward, defenseman):
    shooter, goalie = {"rebound": reads}, {"rolls": "GOAL"}
    assert [attempt("base", shooter, goalie, at, **dice).goal for at in ("C", "LD")] == [forward, defenseman]


@pytest.mark.parametrize("reads", ["REBOUND", "PENALTY", "FACEOFF*", "X-C"])
def test_12_1_anything_else_on_the_goalies_card_just_fails(attempt, reads):
    row = attempt("base", {"rebound": "GOALIE RATING"}, {"rolls": reads})
    assert (row.goal, row.approach) == (False, None)


def test_12_1_only_the_first_listed_position_makes_a_defenseman(attempt):
    assert attempt("base", {"rebound": "GOAL+", "positions": ("C", "D")}, {}).goal
    assert not attempt("base", {"rebound": "GOAL+", "positions": ("D", "C")}, {}, "LD").goal


def test_12_2_the_net_approach_chart(attempt):
    rows = [attempt("chart", {}, {}, NET_APPROACH=roll) for roll in range(2, 13)]
    assert [row.approach for row in rows] == ["SAVE", *["DEKE"] * 3, "SAVE", "GOAL", "DEKE", *["SHOT"] * 4]
    assert [rows[roll - 2].goal for roll in (2, 6, 7)] == [False, False, True]


@pytest.mark.parametrize("save", range(7))
def test_12_2_every_cell_of_the_outcome_chart(save):
    """Nine shooters take six attempts each, with each number on the third die."""
    names = [f"H {line}{position}" for line in "123" for position in ("C", "LW", "RW")]
    cards = {name: {"shot_stars": halves / 2 - 1} for halves, name in enumerate(names)}
    plan, dice = {}, []
    for period, line, turn, place in product(range(2), range(3), range(3), range(3)):
        plan[1 + 30 * period + 10 * line + 3 * turn + place] = f"BKW-{('C', 'LW', 'RW')[place]}"
        dice.append(1 + 3 * period + turn)
    game = play(
        plan, cards=cards | {"V G?": {"save_stars": save / 2}}, puck="LD", penalty_shot="chart",
        charts={"odds": {"penalty_shot": 20}}, NET_APPROACH=[4, 11] * 27, OUTCOME=dice,
    )  # fmt: skip
    scored = {(row.shooter, die): row.goal for row, die in zip(game.attempts, dice, strict=True)}
    assert scored == {(name, die): die <= OUTCOME[save][n] for n, name in enumerate(names) for die in range(1, 7)}


def worked_example(**dice):
    """The chart's own examples: a penalty shot by a ★★☆ shooter on a ★★★ goalie."""
    cards = {"H 1C": {"shot_stars": 2.5}, "V G1": {"save_stars": 3}}
    return play({1: "BKW-SELF"}, cards=cards, penalty_shot="chart", HAULED_DOWN=1, **dice)


def test_12_2_first_worked_example():
    game = worked_example(NET_APPROACH=6)
    assert (game.select("attempts", "approach goal"), game.seen(Roll.OUTCOME)) == ([("SAVE", False)], [])


def test_12_2_second_worked_example():
    game = worked_example(NET_APPROACH=4, OUTCOME=2)
    assert (game.select("attempts", "approach goal"), game.seen(Roll.OUTCOME)[0].detail) == ([("DEKE", True)], 3)
    assert game.select("goals", "scorer strength") == [("H 1C", "PS")]


def test_12_2_fatigue_plays_no_part(attempt):
    tired = {"fatigue": 0, "rolls": "FACEOFF*"}
    assert not attempt("chart", {"rebound": "GOALIE RATING"}, tired, hot_goalies=False, NET_APPROACH=4, OUTCOME=5).goal


def test_12_2_two_spellings_of_one_rating():
    assert stars(-1)("★☆") == stars(-1)("☆☆") == 1.5


@pytest.mark.parametrize(("shootout", "penalty_shot"), [("base", "chart"), ("chart", "base")])
def test_12_2_the_two_settings_choose_separately(shootout, penalty_shot):
    dice = {"NET_APPROACH": 6, "HAULED_DOWN": 1}
    first, second, *_ = play({1: "BKW-SELF"}, shootout=shootout, penalty_shot=penalty_shot, **dice).attempts
    assert (first.approach, second.approach) == (("SAVE", None) if penalty_shot == "chart" else (None, "SAVE"))
