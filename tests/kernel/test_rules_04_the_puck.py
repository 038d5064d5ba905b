"""Part 4 of the rules: the puck."""

import pytest

from sim.kernel.runtime.events import Roll
from tests.kernel.tabletop import CHARTS, GOAL, PENALTY, POSITIONS, play, seasons

REAL_FACEOFFS = {"faceoff": CHARTS["faceoff"]}
# The house rules' chart, by the better centre's edge: where the puck goes for his team, and then for the other.
WON = ["LD", "RD", "LW", "RW", "LD", "RD", "LW", "RW", "LW", "RW"]
FACEOFF_CHART = {
    0: ([*WON, "any"], ["any", "LD", "RD", "LW", "RW", "LD", "RD", "LW", "RW"]),
    1: ([*WON, "any", "any"], ["LD", "RD", "LW", "RW", "LD", "RD", "LW", "RW"]),
    2: ([*WON, "any", "any", "any", "any"], ["LW", "RW", "LD", "RD", "LW", "RW"]),
}


def offense(*ratings):
    return {f"H 1{position}": {"offense": rating} for position, rating in zip(POSITIONS, ratings, strict=True)}


@pytest.mark.parametrize(("home", "visitor"), [(0, 0), (2, 2), (1, 0), (2, 1), (2, 0), (0, 1), (0, 2)])
def test_4_1_the_faceoff_chart(home, visitor):
    cards = {"H ?C": {"faceoff": home, "offense": 4}, "V ?C": {"faceoff": visitor, "offense": 4}}
    game = play(dict.fromkeys(range(1, 20), GOAL), cards=cards, charts=REAL_FACEOFFS, FACEOFF=range(1, 21))
    teams = "HV" if home >= visitor else "VH"
    due = [(team, to) for team, row in zip(teams, FACEOFF_CHART[abs(home - visitor)], strict=True) for to in row]
    got = [(game.carrier(card)[0], game.carrier(card)[3:]) for card in range(1, 21)]
    assert got == [(team, to.replace("any", "C")) for team, to in due]


def test_4_1_wins_are_counted_for_the_team():
    row = play(charts=REAL_FACEOFFS, FACEOFF=[1, 20, 2, 3]).row
    assert (row.home_faceoff_wins, row.visitor_faceoff_wins) == (3, 1)


@pytest.mark.parametrize(("die", "then", "next_carrier"), [(1, ["DRIVE H 1LD"], "V 1C"), (13, [], "V 1LD")])
def test_4_1_attackers_who_win_in_the_zone_have_a_shot(die, then, next_carrier):
    game = play({1: "IN-SELF"}, cards={"H 1LW": {"inside": "X"}}, charts=REAL_FACEOFFS, FACEOFF=[3, die])
    assert (game.faceoffs(1), game.chances(), game.carrier(2)) == (["zone"], ["IN H 1LW", *then], next_carrier)


def test_4_1_a_centre_ice_faceoff_is_taken_by_those_on_for_the_next_card():
    game = play({10: GOAL}, cards={"V 2C": {"faceoff": 2}}, charts=REAL_FACEOFFS, FACEOFF=[1, 1])
    assert (game.faceoffs(10), game.carrier(11), len(game.chances())) == (["centre"], "V 1LD", 1)


@pytest.mark.parametrize(("card", "play_on_it"), [(30, GOAL), (28, PENALTY), (30, PENALTY)])
def test_4_1_there_is_at_most_one_before_a_card(card, play_on_it):
    assert play({card: play_on_it}).faceoffs(card) == ["centre"]


@pytest.mark.parametrize("best", range(5))
@pytest.mark.parametrize("rating", [2, 3, 4])
def test_4_2_any_is_the_highest_offense(best, rating):
    cards = offense(*[rating - (position != best) for position in range(5)])
    assert play({1: "OUT-ANY"}, cards=cards).chances() == [f"OUT H 1{POSITIONS[best]}"]


@pytest.mark.parametrize(
    ("target", "among"),
    [("ANY", ["LW", "RD"]), ("ANY4", ["LW", "RD"]), ("ANY3", ["LW", "LD", "RD"]), ("ANY2", ["LW", "RW", "LD", "RD"])],
)
def test_4_2_one_of_those_who_fit_is_drawn(target, among):
    for pick, position in enumerate(among, 1):
        game = play({1: f"OUT-{target}"}, cards=offense(4, 1, 2, 3, 4), AT_RANDOM=pick)
        assert (game.chances(), game.seen(Roll.AT_RANDOM)[0].detail) == ([f"OUT H 1{position}"], len(among))


def test_4_2_the_draw_is_even():
    """3,000 goals among five positions, give or take four standard deviations."""
    scorers = [name[3:] for name in seasons(["IN-ANY"], games=1000).select("goals", "scorer")]
    assert [scorers.count(position) for position in POSITIONS] == pytest.approx([600] * 5, abs=88)


def test_4_2_with_nobody_to_fit_the_carriers_opponent_has_the_puck():
    game = play({1: "IN-ANY3"}, puck="LW")
    assert (game.chances(), game.carrier(2)) == ([], "V 1RD")


def test_4_3_take():
    game = play({1: "DEFENSE"}, puck="RW", cards={"V 1LD": {"defending": "TAKE"}})
    assert (game.chances(), game.carrier(2)) == ([], "V 1LD")


@pytest.mark.parametrize("kind", ["OUT", "DRIVE", "IN", "BKW"])
@pytest.mark.parametrize(("result", "who"), [("TAKE", "V 1LD"), ("ALLOW", "H 1RW")])
def test_4_3_a_chance_for_the_defender_or_the_carrier(result, who, kind):
    game = play({1: "DEFENSE"}, puck="RW", cards={"V 1LD": {"defending": f"{result}-{kind}"}})
    assert game.chances() == [f"{kind} {who}"]


def test_4_3_a_penalty_is_the_defenders():
    assert play({1: "DEFENSE"}, puck="RW").select("penalties", "team player") == [("V", "V 1LD")]


def test_4_3_a_split_penalty_is_otherwise_a_take():
    game = play({1: "DEFENSE", 5: "DEFENSE"}, cards={"V 1C": {"defending": "PENALTY 1-7"}}, SPLIT=[8, 7])
    assert (game.carrier(2), game.select("penalties", "time_s")) == ("V 1C", [160])


@pytest.mark.parametrize(("drawn", "who"), [(1, "H 1RD"), (2, "V 1LW"), (3, "V 1RD"), (4, "V 1C")])
def test_4_4_a_split_card_names_who_has_a_loose_puck(drawn, who):
    split = [{"loose": entry} for entry in ("O-RD", "D-LW", "D-ANY", "O-ANY4")]
    game = play({1: "LOOSE"}, split=split, cards={"V 1RD": {"offense": 4}}, LOOSE_PUCK=drawn)
    assert game.carrier(2) == who
