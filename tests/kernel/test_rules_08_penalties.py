"""Part 8 of the rules: penalties."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from tests.kernel.tabletop import GOAL, H_PENALTY, PENALTY, V_GOAL, play, unit

MINOR, BOTH, FIGHT, MISCONDUCT = 1, 10, 12, 20  # rolls for a skater rated AA
TOUGH = {"*": {"penalty": "AA"}}
SCORES = {"POWER_PLAY": 15}  # against plain killers: the centre is stopped, and the right wing scores
STRONG_KILLERS = {"V *": {"defense": 4, "rebound": "GOAL"}}

# From the house rules: the killer tested (or how many are rated 4), the figure that he must reach, the shots when he
# does (after any short-handed breakaway), and the shots when he does not.
POWER_PLAY_CHART = """
 1 | LD | 2 |    | OUT-C OUT-RW OUT-any IN-LW        | OUT-LW OUT-RW IN-RD IN-LD
 2 | LD | 3 |    | OUT-RW IN-LW                      | OUT-LW OUT-RD IN-RW
 3 | LD | 4 | LW | IN-any                            | IN-any REB-LW
 4 | RD | 2 |    | OUT-LD OUT-RD OUT-LW IN-any       | OUT-LD OUT-RD IN-RW IN-C
 5 | RD | 3 |    | OUT-LW IN-RW                      | OUT-RW OUT-C IN-LW
 6 | RD | 4 | RW | IN-C                              | IN-LW REB-C
 7 | LW | 2 |    | OUT-RW OUT-LW OUT-C IN-C          | OUT-RW OUT-C IN-LW IN-RW
 8 | LW | 3 |    | OUT-C IN-any                      | OUT-C OUT-RW IN-any
 9 | LW | 4 | LD | IN-RW                             | IN-C REB-RW
10 | RW | 2 |    | OUT-LW OUT-C OUT-RW IN-RW         | OUT-C OUT-LW IN-C IN-LW
11 | RW | 3 |    | OUT-any IN-C                      | OUT-LD OUT-LW IN-C
12 | RW | 4 | RD | IN-LW                             | IN-RW REB-any
13 | 4s | 1 |    | OUT-LW OUT-C OUT-any IN-RW IN-any | OUT-LW OUT-any IN-C IN-LD IN-any
14 | 4s | 2 |    | OUT-LW OUT-RW IN-RD               | OUT-RW OUT-LW OUT-C IN-LW
15 | 4s | 3 |    | IN-LW                             | OUT-C IN-RW
16 | 4s | 4 | LW |                                   |
17 | 4s | 1 |    | OUT-RW OUT-RD IN-C IN-any         | OUT-LD OUT-RW OUT-LW IN-LD IN-RD
18 | 4s | 2 |    | OUT-C OUT-LD IN-LD                | OUT-RD OUT-C OUT-RW IN-any
19 | 4s | 3 |    | OUT-any                           | OUT-any IN-RD
20 | 4s | 4 | RW |                                   |
"""


@pytest.mark.parametrize(
    ("rating", "shares"),
    [("AA", (9, 2, 7, 2)), ("A", (13, 2, 4, 1)), ("B", (16, 2, 2, 0)), ("C", (18, 1, 1, 0)), ("D", (19, 1, 0, 0))],
)
def test_8_1_the_chart_is_read_under_the_offenders_rating(rating, shares):
    game = play(dict.fromkeys(range(1, 81, 4), PENALTY), cards={"V *": {"penalty": rating}}, PENALTY=range(1, 21))
    kinds = zip(["minor", "both", "fight", "misconduct"], shares, strict=True)
    assert game.select("penalties", "kind", team="V") == [kind for kind, share in kinds for _ in range(share)]


@pytest.mark.parametrize(
    ("die", "minutes", "power_plays"),
    [(MINOR, (2, 0), 1), (BOTH, (2, 2), 0), (FIGHT, (5, 5), 0), (MISCONDUCT, (12, 0), 1)],
)
def test_8_1_minutes_and_power_plays(die, minutes, power_plays):
    game = play({1: PENALTY}, cards=TOUGH, PENALTY=die)
    assert (game.player("V 1C").pim, game.player("H 1C").pim) == minutes == (game.row.visitor_pim, game.row.home_pim)
    assert (game.row.home_pp_chances, game.faceoffs(1)) == (power_plays, ["centre"])


@pytest.mark.parametrize(("die", "missed"), [(BOTH, 3), (FIGHT, 8)])
def test_8_1_both_miss_so_many_cards_with_the_current_one(die, missed):
    game = play({2: PENALTY}, cards=TOUGH, PENALTY=die)
    for team in "VH":
        assert [f"{team} 1C" in game.ice(team, card) for card in range(3, 3 + missed)] == [False] * (missed - 1) + [
            True
        ]


def test_8_1_a_minor_is_over_with_its_power_play():
    game = play({2: PENALTY})
    assert "V 1C" not in game.special_teams("V")[0] and "V 1C" in game.ice("V", 5)


def test_8_1_a_misconduct_misses_18_cards():
    game = play({15: PENALTY}, puck="RW", cards=TOUGH, PENALTY=MISCONDUCT)
    assert min(card for card in game.drawn if card > 15 and "V 1LD" in game.ice("V", card)) == 33


@pytest.mark.parametrize("dice", [{}, SCORES])
def test_8_2_two_cards_are_flipped_whether_or_not_a_goal_comes(dice):
    game = play({9: PENALTY}, **dice)
    assert (game.drawn[7:11], game.ice("H", 12)) == ([8, 9, 12, 13], unit("H", 2, 1))


@pytest.mark.parametrize(("card", "next_drawn"), [(28, 31), (29, 32), (30, 33), (60, 63), (89, 92), (90, 93)])
def test_8_2_cards_are_owed_to_the_next_period_or_to_overtime(card, next_drawn):
    game = play({card: PENALTY})
    assert (game.row.home_pp_chances, game.drawn[card], game.player("H G1").toi_s) == (1, next_drawn, 98 * 40)


@pytest.mark.parametrize(
    ("plan", "options"),
    [
        ({1: GOAL, 90: PENALTY}, {}),
        ({2: V_GOAL, 90: PENALTY}, {}),
        ({90: PENALTY}, {"overtime_cards": 0}),
        ({98: PENALTY}, {}),
        ({1: GOAL, 90: PENALTY}, {"playoff": True}),
    ],
)
def test_8_2_a_penalty_on_the_final_card_gives_no_power_play(plan, options):
    game = play(plan, **options)
    assert (game.row.visitor_pim, game.row.home_pp_chances, game.drawn[-1]) == (2, 0, max(plan))


def test_8_2_the_end_of_a_playoff_overtime_is_no_final_card():
    game = play({120: PENALTY, 123: GOAL}, playoff=True)
    assert (game.row.home_pp_chances, game.drawn[-2:]) == (1, [120, 123])


def test_8_2_nothing_is_owed_if_the_power_play_breaks_the_tie_in_regulation():
    game = play({90: PENALTY}, **SCORES, GOAL_CARD=1)
    assert (game.score, game.player("H G1").toi_s) == ((0, 1, "REG"), 3600)


def test_8_2_cards_are_owed_if_the_power_play_levels_the_score():
    game = play({2: V_GOAL, 89: PENALTY}, **SCORES)
    assert (game.score, game.drawn[88:90]) == ((1, 1, "TIE"), [89, 92])


@pytest.mark.parametrize(("die", "line"), [(14, 1), (15, 2)])
def test_8_3_a_die_picks_the_power_play_line(die, line):
    assert play({25: PENALTY}, POWER_PLAY_LINE=die).special_teams("H") == [unit("H", line, 1)]


def test_8_3_the_unit_goes_by_pp_depth():
    depths = {"H *": 50, "H 3RW": 1, "H F10": 2, "H 2LW": 3, "H D5": 4, "H 2RD": 5}
    game = play({61: PENALTY}, roster=(11, 5, 2), cards={name: {"pp_depth": depth} for name, depth in depths.items()})
    assert game.special_teams("H") == [["H 2LW", "H F10", "H 3RW", "H D5", "H 2RD"]]


def test_8_3_only_the_available_go_out():
    game = play({1: PENALTY, 2: PENALTY}, cards=TOUGH, PENALTY=[FIGHT, MINOR])
    assert game.special_teams("H") == [["H 1LW", "H 2C", "H 1RW", "H 1LD", "H 1RD"]]


def test_8_3_one_who_is_not_dressed_does_not_go_out():
    cards = {"H F10": {"pp_depth": 1, "pk_defense": 5, "point": "POINT", "offense": 4}}
    game = play({1: PENALTY, 25: H_PENALTY}, roster=(10, 4, 2), dress=(9, 4), cards=cards)
    assert ["H F10" in on for on in game.special_teams("H")] == [False, False]


def right_points(cards, plan=None, **options):
    """Who plays RD on each of H's four power plays."""
    game = play(plan or dict.fromkeys([1, 11, 21, 31], PENALTY), cards=cards, **options)
    return [on[4][2:] for on in game.special_teams("H") if on[1]]


@pytest.mark.parametrize(
    ("rating", "who"),
    [("", ["1RD"] * 4), ("POINT", ["3C"] * 4), ("POINT*", ["3C"] + ["1RD"] * 3), ("POINT**", ["3C", "1RD"] * 2)],
)
def test_8_3_how_often_a_forward_plays_the_point(rating, who):
    assert right_points({"H 3C": {"point": rating, "offense": 3}}) == who


def test_8_3_the_other_teams_power_plays_give_him_no_rest():
    plan = {1: PENALTY, 11: H_PENALTY, 21: PENALTY}
    assert right_points({"H 3C": {"point": "POINT**", "offense": 3}}, plan) == ["3C", "1RD"]


def test_8_3_he_may_play_the_point_again_in_the_next_game():
    cards = {"H 3C": {"point": "POINT*", "offense": 3}}
    assert right_points(cards, games=3, game=3) == ["3C"] + ["1RD"] * 3


def test_8_3_the_best_point_man_who_is_allowed_and_not_on_the_line_is_tried():
    cards = {
        "H 1C": {"point": "POINT"},
        "H 2C": {"point": "POINT*"},
        "H 3C": {"point": "POINT"},
        "H ?C": {"offense": 4},
    }
    assert right_points(cards, POWER_PLAY_LINE=[1, 1, 20, 1]) == ["2C", "3C", "1C", "3C"]


def test_8_3_his_offense_must_be_higher_and_nobody_else_is_tried():
    assert right_points({"H 2C": {"point": "POINT"}, "H 3C": {"point": "POINT", "offense": 4}}) == ["1RD"] * 4


@pytest.mark.parametrize(
    ("ratings", "killers"),
    [
        ({}, ["1C", "1RW", "1LD", "1RD"]),  # 1LW is next by Depth, but is no right wing
        ({"3LW": 5, "2LW": 4}, ["3LW", "1C", "1LD", "1RD"]),
        ({"3RW": 5, "2C": 4}, ["2C", "3RW", "1LD", "1RD"]),
        ({"2C": 5, "1LW": 4, "3RW": 4}, ["2C", "3RW", "1LD", "1RD"]),
        ({"2RD": 5, "2LD": 4, "3C": 5}, ["1C", "1RW", "2RD", "2LD"]),  # 3C is in the box
    ],
)
def test_8_4_killers_go_by_pk_defense_and_the_sides_they_list(ratings, killers):
    game = play({21: PENALTY}, cards={f"V {name}": {"pk_defense": rating} for name, rating in ratings.items()})
    assert [name[2:] for name in game.special_teams("V")[0] if name] == killers


def test_8_4_any_forward_who_lists_centre_plays_either_wing():
    game = play({21: PENALTY}, cards={"V 2RW": {"positions": ("RW", "C"), "pk_defense": 5}})
    assert game.special_teams("V")[0][0] == "V 2RW"


def test_8_4_where_none_is_allowed_the_best_other_forward_plays():
    cards = {"V ??W": {"positions": ("LW",)}, "V ?C": {"positions": ("LW",)}, "V 2LW": {"pk_defense": 5}}
    assert play({21: PENALTY}, cards=cards).special_teams("V")[0][:3] == ["V 2LW", None, "V 1C"]


@pytest.mark.parametrize("met", [True, False], ids=["met", "not met"])
@pytest.mark.parametrize("row", POWER_PLAY_CHART.strip().splitlines(), ids=lambda row: row[:2].strip())
def test_8_5_every_row_of_the_power_play_chart(row, met):
    roll, tested, figure, away, strong, weak = (cell.strip() for cell in row.split("|"))
    killers, figure = ["LW", "RW", "LD", "RD"], int(figure) - (not met)
    if tested == "4s":
        ratings = dict(zip(killers, [4, 5, 4, 5][:figure] + [3] * (4 - figure), strict=True))
    else:  # the others would give the opposite answer
        ratings = dict.fromkeys(killers, 1 if met else 5) | {tested: figure}
    cards = {f"V 1{at}": {"pk_defense": ratings[at], "pk_depth": rank} for rank, at in enumerate(killers, 1)}
    for best in ("LD", "RW"):  # two, so that `any` cannot be taken for a position
        game = play(
            {21: PENALTY}, cards=cards | {"H *": {"inside": "X"}, f"H 1{best}": {"offense": 4}}, POWER_PLAY=int(roll)
        )
        listed = [shot.replace("any", best).replace("-", " H 1") for shot in (strong if met else weak).split()]
        assert game.chances() == [f"BKW V 1{away}"] * bool(away and met) + listed
        assert (game.row.home_shots, game.faceoffs(21)) == (len(listed), ["centre"])


def test_8_5_the_charts_4_means_4_or_better():
    assert play({21: PENALTY}, cards={"V *": {"defense": 5}}, POWER_PLAY=3).chances()[0] == "BKW V 1C"


def test_8_5_the_shots_stop_at_a_goal_which_is_no_pass():
    game = play({1: PENALTY}, cards={"H 1RW": {"outside": "GOAL"}}, POWER_PLAY=1)
    assert game.chances() == ["OUT H 1C", "OUT H 1RW"]
    assert game.select("goals", "strength assist1") == [("PP", None)]


@pytest.mark.parametrize("goalie", ["REBOUND", "PENALTY", "FACEOFF", "X-ANY D PLAYER"])
@pytest.mark.parametrize(("first", "shots"), [("X-REB", 2), ("X", 2), ("LOSE", 1)])
def test_8_5_a_result_that_is_not_a_goal_leads_to_nothing(first, shots, goalie):
    cards = {"H *": {"outside": first, "inside": "GOALIE RATING"}, "V G1": {"rolls": goalie}}
    game = play({1: PENALTY}, cards=cards, split=[{"rebound": "O-C"}], **SCORES)
    assert (game.chances(), game.faceoffs(1)) == (["OUT H 1C", "IN H 1RW"], ["centre"])
    assert (len(game.penalties), game.row.home_shots) == (1, shots)


@pytest.mark.parametrize(("roll", "tested"), [(1, "1LD"), (6, "1RD"), (8, "1C"), (12, "1RW")])
@pytest.mark.parametrize(("die", "gets_away"), [(3, True), (4, False)])
def test_8_6_the_tested_killer_may_break_away(roll, tested, die, gets_away):
    game = play({21: PENALTY}, cards={f"V {tested}": {"sh_breakaway": 3}}, POWER_PLAY=roll, SH_BREAKAWAY=die)
    assert (game.chances()[0] == f"BKW V {tested}") == gets_away


@pytest.mark.parametrize(("roll", "breakaways"), [(3, 1), (13, 0), (20, 1)])
def test_8_6_no_die_is_rolled_if_the_chart_gave_one_or_tests_no_one_killer(roll, breakaways):
    game = play({1: PENALTY}, cards={"V *": {"defense": 4, "sh_breakaway": 6}}, POWER_PLAY=roll)
    assert (game.seen(Roll.SH_BREAKAWAY), game.row.visitor_shots) == ([], breakaways)


@pytest.mark.parametrize("reads", ["GOAL+", "GOALIE RATING+"])
def test_8_6_plus_results_do_not_count_and_there_is_no_penalty_shot(reads):
    game = play({1: PENALTY}, cards={"V *": {"defense": 4, "rebound": reads}, "H G1": {"rolls": "GOAL"}}, POWER_PLAY=16)
    assert (game.row.visitor_shots, game.goals, game.seen(Roll.HAULED_DOWN)) == (1, [], [])


def test_8_6_a_short_handed_goal_does_not_end_the_power_play():
    row = play({1: PENALTY}, cards=STRONG_KILLERS, POWER_PLAY=3).row
    assert (row.visitor_sh_goals, row.home_pp_goals) == (1, 1)


@pytest.mark.parametrize(("card", "die"), [(92, 1), (90, 3)])
def test_8_6_unless_it_ends_the_game(card, die):
    game = play({card: PENALTY}, cards=STRONG_KILLERS, POWER_PLAY=3, GOAL_CARD=die)
    assert (game.score, game.row.home_shots) == ((1, 0, "OT"), 0)


@pytest.mark.parametrize(
    ("die", "moment"), [(1, (1, 1140)), (2, (1, 1140)), (3, (1, 1180)), (4, (1, 1180)), (5, (2, 20)), (6, (2, 20))]
)
def test_8_7_a_die_picks_the_goals_card(die, moment):
    assert play({29: PENALTY}, **SCORES, GOAL_CARD=die).select("goals", "period time_s") == [moment]


def test_8_7_past_regulation_it_is_an_overtime_goal_if_the_score_was_level():
    game = play({89: PENALTY}, **SCORES, GOAL_CARD=5)
    assert (game.select("goals", "period time_s"), game.score) == ([(4, 20)], (0, 1, "OT"))


@pytest.mark.parametrize(
    ("plan", "options", "moment"),
    [
        ({2: V_GOAL, 89: PENALTY}, {}, (3, 1180)),
        ({2: GOAL, 89: PENALTY}, {}, (3, 1180)),
        ({89: PENALTY}, {"overtime_cards": 0}, (3, 1180)),
        ({97: PENALTY}, {}, (4, 300)),
    ],
)
def test_8_7_otherwise_the_last_card_is_used(plan, options, moment):
    assert play(plan, **options, **SCORES, GOAL_CARD=6).select("goals", "period time_s")[-1] == moment


@pytest.mark.parametrize(("die", "cards"), [(1, 92), (3, 93), (5, 94)])
def test_8_7_no_card_is_flipped_after_that_of_a_goal_that_ends_the_game(die, cards):
    assert play({92: PENALTY}, **SCORES, GOAL_CARD=die).player("V G1").toi_s == cards * 40


def test_8_7_the_goalie_who_begins_a_power_play_finishes_it():
    game = play({1: GOAL, 2: GOAL, 3: GOAL, 4: PENALTY}, **SCORES)
    assert game.select("goalie_games", "goals_against toi_s", team="V") == [(4, 6 * 40), (0, 84 * 40)]


def goalie_penalty(cards=None, **dice):
    cards = {"H *": {"inside": "GOALIE RATING"}, "V G1": {"rolls": "PENALTY"}} | (cards or {})
    return play({2: "IN-SELF"}, cards=cards, **dice)


@pytest.mark.parametrize(("die", "who"), list(enumerate(["LW", "C", "RW", "RW", "RW", "LD"], 1)))
def test_8_8_who_retaliates(die, who):
    game = goalie_penalty({"H 1RW": {"pim": 50}, "H 1LD": {"pim": 90}, "H 2C": {"pim": 300}}, RETALIATION=die)
    assert game.select("penalties", "player minutes kind") == [("V G1", 2, "goalie"), (f"H 1{who}", 2, "retaliation")]


@pytest.mark.parametrize(("pick", "who"), [(1, "H 1LW"), (2, "H 1RW")])
def test_8_8_equal_pim_goes_at_random(pick, who):
    assert goalie_penalty({"H 1C": {"pim": 0}}, RETALIATION=4, AT_RANDOM=pick).penalties[1].player == who


def test_8_8_he_misses_three_cards_and_a_faceoff_in_the_zone_follows():
    game = goalie_penalty(RETALIATION=1)
    assert ["H 1LW" in game.ice("H", card) for card in (3, 4, 5)] == [False, False, True]
    assert (game.seen(Note.POWER_PLAY), game.faceoffs(2), game.player("V G1").pim) == ([], ["zone"], 2)


def test_8_1_a_penalty_is_as_long_as_its_chart_says():
    charts = {"penalty_length": {"minor": {"minutes": 4, "cards": 6}}}
    game = play({2: PENALTY}, charts=charts)
    assert game.select("penalties", "player minutes") == [("V 1C", 4)]
    assert ("V 1C" in game.ice("V", 7), "V 1C" in game.ice("V", 8)) == (False, True)
