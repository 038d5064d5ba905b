"""Part 3 of the rules: the period."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from tests.kernel.tabletop import GOAL, INJURY, INJURY_ROLL, PENALTY, Game, plain_setup, play, seasons, unit


def test_3_1_each_period_is_a_fresh_shuffle_of_all_30_cards():
    setup = plain_setup(overtime_cards=30)
    drawn = [event.value for event in Game(Simulator(setup), setup).seen(Roll.ACTION_CARD)]
    periods = [tuple(drawn[start : start + 30]) for start in (0, 30, 60, 90)]
    assert all(sorted(period) == list(range(30)) for period in periods)
    assert len(set(periods)) == 4


def test_3_1_a_card_is_as_likely_in_one_place_as_another():
    """3,000 periods with one scoring card: 1,000 in each third, give or take four standard deviations."""
    times = seasons([GOAL], games=1000).select("goals", "time_s")
    for third in range(3):
        assert sum((time - 1) // 400 == third for time in times) == pytest.approx(1000, abs=104)


def test_3_1_each_period_opens_with_a_faceoff_at_centre_ice():
    game = play()
    assert [(event.card, event.detail) for event in game.seen(Note.FACEOFF)] == [(0, 0), (30, 0), (60, 0), (90, 0)]


def test_3_1_forwards_change_after_cards_10_and_20_and_defensemen_after_15():
    game = play()
    on = [game.ice("H", card) for card in (10, 11, 15, 16, 20, 21, 30)]
    assert on == [unit("H", *due) for due in [(1, 1), (2, 1), (2, 1), (2, 2), (2, 2), (3, 2), (3, 2)]]


def test_3_1_the_puck_stays_with_the_position():
    assert play({10: "LOSE"}, puck="LD").carrier(11) == "V 2RW"
    assert play({15: "LOSE"}, puck="RW").carrier(16) == "V 2LD"


def test_3_2_a_chance():
    assert play({1: "IN-LW"}).chances() == ["IN H 1LW"]


@pytest.mark.parametrize(
    ("reads", "chances", "next_carrier"),
    [("OUT-RD", ["OUT H 1RD"], "V 1C"), ("LOSE", [], "V 1RD"), ("LOOSE", [], "H 1LW")],
)
def test_3_2_pass_reads_the_carriers_passing_column(reads, chances, next_carrier):
    game = play({1: "PASS"}, puck="LW", cards={"*": {"passing": "IN-C"}, "H 1LW": {"passing": reads}})
    assert (game.chances(), game.carrier(2)) == (chances, next_carrier)


def test_3_2_defense_reads_the_opponents_column():
    game = play({1: "DEFENSE"}, puck="LW", cards={"V 1RD": {"defending": "ALLOW-IN"}})
    assert game.chances() == ["IN H 1LW"]


def test_3_2_lose():
    assert play({1: "LOSE"}).carrier(2) == "V 1C"


def test_3_2_a_card_may_read_differently_for_the_home_team():
    card = {"play": "OUT-SELF", "home": "REB-SELF"}
    assert play({1: card, 2: card}).chances() == ["REB H 1C", "OUT V 1C"]


def test_3_2_a_card_is_played_to_its_end():
    cards = {"H 1C": {"inside": "X-REB"}, "H 1RW": {"rebound": "X"}}
    game = play({10: "IN-SELF"}, cards=cards, split=[{"rebound": "O-RW"}])
    assert game.chances(10) == ["IN H 1C", "REB H 1RW", "DRIVE H 1C"]


@pytest.mark.parametrize(
    ("card", "dice", "moment"),
    [(1, 2, (1, 2)), (11, 17, (1, 417)), (29, 40, (1, 1160)), (31, 5, (2, 5)), (90, 39, (3, 1199)), (93, 9, (4, 89))],
)
def test_3_3_a_goal_is_timed_at_its_cards_start_plus_2d20(card, dice, moment):
    assert play({card: GOAL}, GOAL_TIME=dice).select("goals", "period time_s") == [moment]


@pytest.mark.parametrize(("card", "moment"), [(30, (1, 1199)), (90, (3, 1199)), (98, (4, 319))])
def test_3_3_no_goal_is_timed_on_the_very_end_of_a_period(card, moment):
    assert play({card: GOAL}, GOAL_TIME=40).select("goals", "period time_s") == [moment]


def test_3_3_the_seconds_are_two_d20():
    """3,000 goals. Sums of 2 to 11 come 55 times in 400; the margin is four standard deviations."""
    seconds = [(time - 1) % 40 + 1 for time in seasons([GOAL], games=1000).select("goals", "time_s")]
    assert (min(seconds), max(seconds)) == (2, 40)
    assert sum(second <= 11 for second in seconds) == pytest.approx(412.5, abs=76)


def test_3_3_penalties_and_injuries_are_timed_at_their_cards_start():
    game = play({4: PENALTY, 33: INJURY}, INJURED_POSITION=1)
    assert game.select("penalties", "period time_s") + game.select("injuries", "period time_s") == [(1, 120), (2, 80)]


def test_3_3_an_injury_takes_the_time_of_the_goal_before_it():
    game = play({2: {"play": GOAL, "injury": True}}, GOAL_TIME=33, INJURED_POSITION=1)
    assert game.select("injuries", "time_s") == [73]


@pytest.mark.parametrize(
    ("card", "dice", "moments"),
    [(1, 10, [(1, 90), (1, 91)]), (28, 40, [(1, 1199), (1, 1199)]), (29, 10, [(2, 10), (2, 11)])],
)
def test_3_3_a_goal_comes_a_second_after_the_one_before_as_far_as_its_period_allows(card, dice, moments):
    cards = {"V *": {"defense": 4, "rebound": "GOAL"}}
    game = play({card: PENALTY}, cards=cards, POWER_PLAY=3, GOAL_CARD=[6, 1], GOAL_TIME=[dice, 2])
    assert game.select("goals", "strength") == ["SH", "PP"]
    assert game.select("goals", "period time_s") == moments


def test_3_4_each_card_counts_40_seconds():
    game = play()  # with 8 cards of overtime
    seconds = [game.player(f"H {name}").toi_s for name in ("1C", "2C", "3C", "1LD", "2LD", "G1")]
    assert seconds == [40 * cards for cards in (34, 34, 30, 49, 49, 98)]


def test_3_4_the_flipped_cards_count_for_the_special_teams():
    game = play({21: PENALTY}, overtime_cards=0)
    cards = {
        name: game.player(name).toi_s // 40 for name in ("H 1C", "H 3C", "H 1LD", "V 1C", "V 1LW", "V 3C", "V 1RW")
    }
    assert cards == {"H 1C": 32, "H 3C": 28, "H 1LD": 47, "V 1C": 32, "V 1LW": 30, "V 3C": 28, "V 1RW": 32}


def test_3_5_the_substitute_has_played_the_fewest_cards_and_is_picked_afresh_for_each():
    game = play({1: PENALTY}, cards={"V 1C": {"penalty": "AA"}}, PENALTY=12)  # a fight
    centres = [game.ice("V", card)[1] for card in range(2, 11)]
    assert centres == ["V 2C", "V 2LW", "V 2RW", "V 3C", "V 3LW", "V 3RW", "V 2C", "V 1C", "V 1C"]


def test_3_5_places_are_filled_from_left_wing_on():
    game = play({1: INJURY, 2: INJURY}, INJURED_POSITION=[INJURY_ROLL["RW"], INJURY_ROLL["LW"]], INJURY_LENGTH=[10, 10])
    assert game.ice("H", 2)[:3] == ["H 1LW", "H 1C", "H 2C"]
    assert game.ice("H", 3)[:3] == ["H 2LW", "H 1C", "H 2RW"]


def test_3_5_a_defenseman_is_replaced_by_a_defenseman_who_is_not_due_on():
    game = play({16: INJURY}, INJURED_POSITION=INJURY_ROLL["LD"], INJURY_LENGTH=10)
    assert [game.ice("H", card)[3:] for card in (17, 18)] == [["H 1LD", "H 2RD"], ["H 1RD", "H 2RD"]]


def test_3_5_in_mid_card_the_substitute_comes_on_at_once():
    cards = {"H 1C": {"inside": "GOALIE RATING"}, "V G1": {"rolls": "PENALTY"}}
    game = play({1: "IN-SELF"}, cards=cards, RETALIATION=2)
    assert game.chances(1) == ["IN H 1C", "DRIVE H 2C"]
    assert game.ice("H", 2) == ["H 1LW", "H 2C", "H 1RW", "H 1LD", "H 1RD"]  # the card did not count for him


@pytest.mark.parametrize(("position", "can_go"), [("C", 3), ("LD", 1)])
def test_3_5_a_team_keeps_six_forwards_and_three_defensemen(position, can_go):
    plan = dict.fromkeys(range(1, can_go + 2), INJURY)
    game = play(plan, INJURED_POSITION=[INJURY_ROLL[position]] * len(plan), INJURY_LENGTH=[10] * len(plan))
    *gone, last = game.select("injuries", "player")
    later = {name for card in range(10, 91) for name in game.ice("H", card)}
    assert len(gone) == can_go and not later & set(gone) and last in later


def test_3_5_a_penalty_that_would_leave_too_few_is_recorded_but_not_served():
    game = play({1: INJURY, 18: PENALTY}, puck="RW", INJURED_TEAM=1, INJURED_POSITION=16, INJURY_LENGTH=10, PENALTY=20)
    assert game.select("penalties", "player minutes") == [("V 2LD", 2), ("H 2RW", 2)]
    assert "V 2LD" in game.ice("V", 19) and "H 2RW" not in game.ice("H", 19)


def test_3_5_one_who_had_to_stay_in_still_misses_later_games():
    game = play(
        {1: INJURY, 2: INJURY}, roster=(9, 6, 2), dress=(9, 4), games=2, cards={"H 1RD": {"injury": "A"}},
        INJURED_POSITION=[INJURY_ROLL["LD"], INJURY_ROLL["RD"]], INJURY_LENGTH=[7, 7], GAMES_OUT=1,
    )  # fmt: skip
    assert "H 1RD" in game.ice("H", 3)
    assert game.season.select("skater_games", "game", player="H 1RD") == [1]
