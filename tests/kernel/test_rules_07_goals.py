"""Part 7 of the rules: goals."""

import pytest

from tests.kernel.tabletop import GOAL, PENALTY, V_GOAL, play, unit

# On a 3 of the power-play chart, these killers' left wing scores on a breakaway.
SHORT_HANDED = {"cards": {"V *": {"defense": 4, "rebound": "GOAL"}, "H *": {"inside": "X"}}, "POWER_PLAY": 3}


def assists(card, entry, one_assist=False, **options):
    """For the one goal that comes of this card."""
    split = {"assists": entry, "one_assist": one_assist, "rebound": "O-RW"}
    [pair] = play({1: card}, split=[split], **options).select("goals", "assist1 assist2")
    return [name[3:] for name in pair if name]


def plus_minus(game):
    return {name: figure for name, figure in game.select("skater_games", "player plus_minus") if figure}


def test_7_1_a_faceoff_at_centre_ice_follows_a_goal():
    game = play({5: V_GOAL})
    assert (game.score, game.faceoffs(5), game.carrier(6)) == ((1, 0, "REG"), ["centre"], "H 1C")


@pytest.mark.parametrize(
    ("card", "entry", "credited"),
    [
        (GOAL, "", []),
        (GOAL, "RD1 LW1 RW1", ["RD", "LW"]),  # in order, and at most two
        (GOAL, "C1 LW6 RW5 LD9 RD4", ["RW", "RD"]),  # not the scorer, nor one rated too low
        (GOAL, "LW1 LW2 RD1", ["LW", "RD"]),
        ("IN-LW", "", ["C"]),
        ("IN-LW", "C1 LW1 LD1 RD1", ["C", "LD"]),  # the pass is the first
    ],
)
def test_7_2_assists(card, entry, credited):
    assert assists(card, entry) == credited


def test_7_2_the_split_card_that_is_drawn_is_the_one_read():
    game = play({1: GOAL, 2: GOAL}, split=[{"assists": "LW1"}, {"assists": "RW1 LW1"}], ASSISTS=[2, 1])
    assert game.select("goals", "assist1 assist2") == [("H 1RW", "H 1LW"), ("H 1LW", None)]
    assert (game.player("H 1LW").assists, game.player("H 1RW").assists, game.player("H 1C").goals) == (2, 1, 2)


def test_7_2_a_pass_earns_an_assist_whatever_his_rating():
    assert assists("PASS", "", cards={"H 1C": {"assist": 0, "passing": "IN-RD"}}) == ["C"]


def test_7_2_the_pass_still_counts_when_the_scorer_penetrated():
    assert assists("DRIVE-LW", "", TENDENCY=1, PENETRATION=1) == ["C"]


@pytest.mark.parametrize("first_shot", ["X-REB", "X"])
def test_7_2_a_rebound_or_a_faceoff_ends_the_pass(first_shot):
    cards = {"H 1LW": {"inside": first_shot}, "H 1RW": {"rebound": "GOAL"}, "H 1LD": {"outside": "GOAL"}}
    assert assists("IN-LW", "", cards=cards, puck="LD") == []


def test_7_2_a_pass_does_not_outlast_its_card():
    game = play({1: "OUT-LW", 2: "DEFENSE"}, cards={"H 1C": {"defending": "TAKE-IN"}})
    assert game.select("goals", "scorer assist1") == [("H 1C", None)]


@pytest.mark.parametrize(("card", "credited"), [(GOAL, ["RD"]), ("IN-LW", ["C"])])
def test_7_2_a_one_assist_card_allows_one_in_all(card, credited):
    assert assists(card, "RD1 LD1", one_assist=True) == credited


def test_7_2_a_starred_rating_is_one_less_on_his_own_power_play_only():
    starred = {"*": {"assist_star": True}}
    assert assists(GOAL, "LD5 RD4", cards=starred) == ["LD", "RD"]
    assert assists(PENALTY, "LD5 RD4", cards=starred, POWER_PLAY=15) == ["RD"]
    assert assists(PENALTY, "LD5 RD4", POWER_PLAY=15) == ["LD", "RD"]
    assert assists(PENALTY, "LD5 RD4", cards=SHORT_HANDED["cards"] | starred, POWER_PLAY=3) == ["LD", "RD"]


def test_7_2_an_empty_position_is_skipped():
    assert assists(PENALTY, "C0 RW1 LD1", **SHORT_HANDED) == ["RW", "LD"]


def test_7_2_a_penalty_shot_has_no_assists():
    assert assists("BKW-LW", "RD1 LD1", cards={"H 1LW": {"rebound": "GOAL"}}, HAULED_DOWN=1) == []


def test_7_3_at_even_strength():
    assert plus_minus(play({16: GOAL})) == dict.fromkeys(unit("H", 2, 2), 1) | dict.fromkeys(unit("V", 2, 2), -1)


def test_7_3_short_handed():
    killers = ["V 1LW", "V 1RW", "V 1LD", "V 1RD"]
    assert plus_minus(play({1: PENALTY}, **SHORT_HANDED)) == dict.fromkeys(killers, 1) | dict.fromkeys(
        unit("H", 1, 1), -1
    )


def test_7_3_power_play_goals_and_penalty_shots_do_not_count():
    game = play({1: PENALTY, 5: "BKW-SELF"}, cards={"H 1C": {"rebound": "GOAL"}}, POWER_PLAY=15, HAULED_DOWN=1)
    assert (game.select("goals", "strength"), plus_minus(game)) == (["PP", "PS"], {})


@pytest.mark.parametrize(("last_goal", "dice", "figure"), [(GOAL, {"EMPTY_NET": 1}, 1), (V_GOAL, {}, -1)])
def test_7_3_goals_with_an_empty_net_at_either_end_count(last_goal, dice, figure):
    assert play({1: GOAL, 89: last_goal}, pull_goalie=True, **dice).player("H 3C").plus_minus == figure
