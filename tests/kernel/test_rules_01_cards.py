"""Part 1 of the rules: cards."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from tests.kernel.tabletop import GOAL, INJURY, INJURY_ROLL, PENALTY, POSITIONS, column, play, seasons


@pytest.mark.parametrize("roll", range(2, 13))
def test_1_1_each_roll_reads_its_own_row_of_each_column(roll):
    def only(result, otherwise):
        return column(otherwise, **{f"on_{roll}": result})

    shots = dict.fromkeys(["outside", "inside", "rebound"], only("GOALIE RATING", "LOSE"))
    card = shots | {"passing": only("IN-LW", "LOSE"), "defending": only("ALLOW-BKW", "TAKE")}
    game = play(
        {1: "OUT-SELF", 3: "PASS", 5: "DEFENSE"},
        cards={"*": card | {"rolls": only("GOAL", "X-C")}},
        PASSING=roll, DEFENDING=roll, SHOT=[roll] * 3, GOALIE=[roll] * 3,
    )  # fmt: skip
    assert game.select("goals", "shot") == ["OUT", "IN", "BKW"]


@pytest.mark.parametrize(("name", "kinds"), [("outside", ["OUT"]), ("inside", ["IN"]), ("rebound", ["REB", "BKW"])])
def test_1_1_each_kind_of_shot_has_its_column(name, kinds):
    plan = {1: "OUT-SELF", 3: "IN-SELF", 5: "REB-SELF", 7: "BKW-SELF"}
    assert play(plan, cards={"H 1C": {"inside": "LOSE"} | {name: "GOAL"}}).select("goals", "shot") == kinds


def test_1_1_columns_are_read_with_two_dice():
    """3,000 shots, of which 6 in 36 are sevens and 1 in 36 twelves. The margins are four standard deviations."""
    cards = {"*": {"inside": column("X-C", on_7="GOAL", on_12="LOSE")}}
    played = seasons([{"play": "LOSE", "home": GOAL}], games=1000, cards=cards, overtime_cards=0)
    assert sum(played.select("games", "home_goals")) == pytest.approx(500, abs=82)
    assert 3000 - sum(played.select("games", "home_shots")) == pytest.approx(83, abs=36)


def test_1_2_the_first_position_decides_the_group():
    game = play(cards={"H 1LW": {"positions": ("LW", "D")}, "H 1LD": {"positions": ("D", "C")}})
    assert (game.lineup("H")[0], game.lineup("H")[9]) == ("H 1LW", "H 1LD")


def test_1_2_ties_in_depth_go_by_file_order():
    tied = {"H *": {"depth": 1, "pp_depth": 1}}
    game, plain = play({1: PENALTY}, cards=tied), play({1: PENALTY})
    assert (game.lineup("H"), game.special_teams("H")) == (plain.lineup("H"), plain.special_teams("H"))


@pytest.mark.parametrize(("pk_defense", "counts_as"), [(None, 2), (5, 5)])
def test_1_2_pk_defense_is_defense_where_blank(pk_defense, counts_as):
    game = play({1: PENALTY}, cards={"V *": {"defense": 2, "pk_defense": pk_defense}}, POWER_PLAY=1)
    assert game.seen(Note.CONDITION)[0].value == counts_as


@pytest.mark.parametrize(("shares", "top"), [((30, 60, 10), "H G2"), ((20, 40, 40), "H G2"), ((0, 0, 0), "H G1")])
def test_1_2_goalies_rank_by_start_pct_and_then_file_order(shares, top):
    cards = {f"H G{number}": {"start_pct": share} for number, share in enumerate(shares, 1)}
    assert play(cards=cards, roster=(9, 4, 3), goalie_usage=False).select("goalie_games", "player", team="H") == [top]


def injury_dice(position, played, season=82):
    """How many dice, of how many faces, say how long he is out."""
    cards = {"H 1*": {"injury": "", "games": played}}
    game = play({1: INJURY}, cards=cards, games=season, INJURED_POSITION=INJURY_ROLL[position], INJURY_LENGTH=7)
    return [event.detail for event in game.seen(Roll.GAMES_OUT)]


@pytest.mark.parametrize(
    ("forward", "defenseman", "dice"),
    [
        ((81, 82), (80, 82), []),
        ((77, 80), (74, 79), [2]),
        ((71, 76), (65, 73), [3]),
        ((59, 70), (47, 64), [6]),
        ((47, 58), (29, 46), [6, 6]),
        ((35, 46), (11, 28), [6, 6, 6]),
        ((0, 34), (0, 10), [6, 6, 6, 6]),
    ],
)
def test_1_3_a_blank_injury_rating_comes_from_games_played(forward, defenseman, dice):
    assert [injury_dice("C", games) for games in forward] == [dice, dice]
    assert [injury_dice("LD", games) for games in defenseman] == [dice, dice]


def test_1_3_games_are_scaled_to_82_with_halves_up():
    assert injury_dice("C", 161, season=164) == []  # 80.5
    assert injury_dice("C", 160, season=164) == [2]
    assert injury_dice("C", 5, season=10) == [6, 6, 6]  # 41


@pytest.mark.parametrize(("carrier", "opponent"), list(zip(POSITIONS, ["RD", "C", "LD", "RW", "LW"], strict=True)))
def test_1_4_opponents(carrier, opponent):
    game = play({1: "LOSE"}, puck=carrier)
    assert [game.carrier(card) for card in (1, 2, 3)] == [f"H 1{carrier}", f"V 1{opponent}", f"H 1{carrier}"]
