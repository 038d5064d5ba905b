"""Part 2 of the rules: before the game."""

from collections import Counter

import pytest

from sim.kernel.runtime.events import Note, Roll
from tests.kernel.tabletop import DEFENSEMEN, FORWARDS, GOAL, INJURY, INJURY_ROLL, play, seasons, unit


def games_of(played, name):
    return played.select("skater_games", "game", player=name)


def starters(played, team="V"):
    return [name[-2:] for name in played.select("goalie_games", "player", team=team, started=True)]


def goals(count):
    """Spread over the three periods, so that no goalie is relieved."""
    return {1 + 30 * (number % 3) + number // 3: GOAL for number in range(count)}


@pytest.mark.parametrize("dress", [(9, 4), (11, 5), (12, 6)])
def test_2_1_a_league_dresses_its_own_numbers(dress):
    dressed = play(roster=(14, 8, 2), dress=dress).lineup("H")
    assert (sum("D" not in name for name in dressed), sum("D" in name for name in dressed)) == dress


def test_2_1_those_furthest_behind_their_pace_dress():
    # Claims in games 1 to 5, out of 5: 3 against 2, 1 against 4, 4 against 1, 2 against 3, 5 against 0.
    played = seasons(roster=(10, 4, 2), dress=(9, 4), games=5, cards={"H 3RW": {"games": 3}, "H F10": {"games": 2}})
    assert (games_of(played, "H 3RW"), games_of(played, "H F10")) == ([1, 3, 5], [2, 4])


def test_2_1_ties_go_by_depth():
    played = seasons(roster=(9, 5, 2), dress=(9, 4), games=4, cards={"H 2RD": {"games": 2}, "H D5": {"games": 2}})
    assert (games_of(played, "H 2RD"), games_of(played, "H D5")) == ([1, 3], [2, 4])


def test_2_1_excess_games_come_off_the_last_by_depth():
    played = seasons(roster=(11, 4, 2), dress=(9, 4), games=10, cards={"H 3RW": {"games": 6}})
    assert played.select("skater_seasons", "games", team="H")[:11] == [10] * 8 + [6, 4, 0]


@pytest.mark.parametrize("when", [{"skater_usage": False}, {"playoff": True}])
def test_2_1_the_best_by_depth_dress_without_usage_and_in_the_playoffs(when):
    options = {"roster": (10, 4, 2), "dress": (9, 4), "cards": {"H 1C": {"games": 0}}}
    assert "H 1C" not in play(**options).lineup("H")
    assert "H 1C" in play(**options, **when).lineup("H")


def after_injuries(games_out, **options):
    """H's first line, from LW on, is hurt late in game 1 for so many games. Nobody else ever misses one."""
    positions = ["LW", "C", "RW"][: len(games_out)]
    game = play(
        dict.fromkeys(range(61, 61 + len(games_out)), INJURY),
        cards={f"H 1{position}": {"injury": "B"} for position in positions},
        games=2, INJURED_POSITION=[INJURY_ROLL[position] for position in positions], GAMES_OUT=games_out,
        INJURY_LENGTH=[7] * len(games_out), **options,
    )  # fmt: skip
    assert game.select("injuries", "player") == [f"H 1{position}" for position in positions]
    return [name for name in game.season.select("skater_games", "player", game=2, team="H") if "D" not in name]


def test_2_1_a_team_with_too_few_healthy_skaters_has_a_short_bench():
    dressed = after_injuries([3], roster=(11, 4, 2))
    assert len(dressed) == 10 and "H 1LW" not in dressed


@pytest.mark.parametrize(("games_out", "called_in"), [([5, 4, 2], "H 1RW"), ([2, 2, 2], "H 1C"), ([1, 2, 2], "H 1LW")])
def test_2_1_below_nine_forwards_the_least_injured_dress(games_out, called_in):
    dressed = after_injuries(games_out, roster=(11, 4, 2))
    assert len(dressed) == 9 and [name for name in dressed if name.startswith("H 1")] == [called_in]


def test_2_2_lines_and_pairs_go_by_depth():
    lineup = play(roster=(11, 5, 2), cards={"H D5": {"depth": 1}, "H F11": {"depth": 7}}).lineup("H")
    assert lineup[:6] == unit("H", 1, 1)[:3] + unit("H", 2, 2)[:3]
    assert set(lineup[6:9]) == {"H 3C", "H F11", "H 3LW"}
    assert lineup[9:13] == ["H D5", "H 1LD", "H 1RD", "H 2LD"]
    assert set(lineup[13:]) == {"H 3RW", "H F10", "H 2RD"}


@pytest.mark.parametrize(
    ("by_depth", "line"),
    [
        (["C 0", "LW 1", "RW 0"], [1, 2, 3]),  # the best at face-offs, whatever he lists
        (["C 1", "C 1", "RW 2"], [1, 3, 2]),
        (["LW 1", "LW 0", "RW/C 1"], [1, 3, 2]),  # a tie goes to one who lists C
        (["LW 1", "C 1", "C 1"], [1, 2, 3]),  # and then by Depth
        (["RW 0", "LW 0", "LW 0"], [2, 1, 3]),
        (["RW 0", "RW 0", "C 0"], [2, 3, 1]),  # the better wing is on the right if that is listed first
        (["LW/RW 0", "C 0", "LW 0"], [1, 2, 3]),
        (["C 2", "C/RW 0", "LW 0"], [2, 1, 3]),
        (["C 2", "RW/LW 0", "RW 0"], [3, 1, 2]),
    ],
)
def test_2_2_positions_in_a_line(by_depth, line):
    names = ["H 1C", "H 1LW", "H 1RW"]
    cards = {
        name: {"positions": tuple(card[:-2].split("/")), "faceoff": int(card[-1])}
        for name, card in zip(names, by_depth, strict=True)
    }
    assert play(cards=cards).lineup("H")[:3] == [names[depth - 1] for depth in line]


@pytest.mark.parametrize(("die", "lines"), list(enumerate(["123", "132", "213", "231", "312", "321"], 1)))
def test_2_3_line_order_holds_for_three_periods(die, lines):
    game, pairs = play(LINE_ORDER=[1, die], PAIR_ORDER=[1, die]), "12" if die <= 3 else "21"
    for card in range(90):
        assert game.ice("H", card + 1) == unit("H", lines[card % 30 // 10], pairs[card % 30 // 15])
    assert game.ice("V", 1) == unit("V", 1, 1)


def test_2_4_a_bench_skater_takes_one_shift_at_that_mans_position():
    game = play(roster=(12, 6, 2))
    shifts = [event for event in game.seen(Note.BENCH_SHIFT) if event.who.startswith("H")]
    bench = ["H F10", "H F11", "H F12", "H D5", "H D6"]
    assert Counter((shift.who, shift.detail) for shift in shifts) == {(name, n): 1 for name in bench for n in (1, 2)}
    instead = {(game.name(shift.value), shift.detail): shift.who for shift in shifts}
    for card in range(90):
        due = unit("H", card % 30 // 10 + 1, card % 30 // 15 + 1)
        assert game.ice("H", card + 1) == [instead.get((name, card // 30 + 1), name) for name in due]


def shifts_played(played, game, names, cards_a_shift):
    lines = dict(played.select("skater_games", "player toi_s", game=game))
    return Counter(lines[f"H {name}"] / 40 / cards_a_shift for name in names)


@pytest.mark.parametrize(
    ("roster", "forwards", "defensemen"),
    [
        pytest.param((11, 5, 2), {2: 4, 3: 5}, {2: 2, 3: 2}, id="the house rules' count"),
        pytest.param((12, 6, 2), {2: 6, 3: 3}, {2: 4}, id="a full bench"),
        pytest.param((10, 4, 2), {2: 3, 3: 6}, {3: 4}, id="a lone bench forward"),
    ],
)
def test_2_4_how_many_regulars_play_two_shifts(roster, forwards, defensemen):
    played = seasons(roster=roster, games=50, overtime_cards=0)
    for game in range(1, 51):
        assert shifts_played(played, game, FORWARDS, 10) == forwards
        assert shifts_played(played, game, DEFENSEMEN, 15) == defensemen


def test_2_4_the_man_replaced_is_chosen_at_random():
    """In 900 games each forward gives up a shift in 4 of 9, give or take four standard deviations."""
    played = seasons(roster=(11, 5, 2), games=900, overtime_cards=0)
    for seconds in played.select("skater_seasons", "toi_s", team="H")[:9]:
        assert (900 * 1200 - seconds) / 400 == pytest.approx(400, abs=60)


def shares(*start_pcts, **more):
    cards = {f"V G{rank}": {"start_pct": share} | more for rank, share in enumerate(start_pcts, 1)}
    return {"cards": cards, "roster": (9, 4, len(start_pcts))}


def test_2_5_a_goalie_is_limited_to_his_start_pct():
    played = seasons(count=20, games=10, **shares(50, 30, 20))
    assert played.select("goalie_seasons", "starts", team="V") == [5, 3, 2] * 20


@pytest.mark.parametrize(("draw", "starter"), [(1, "G1"), (7, "G1"), (8, "G2"), (11, "G2")])
def test_2_5_the_draw_is_in_proportion_to_allowances_rounded_up(draw, starter):
    game = play(games=10, STARTER=draw, **shares(61, 39))
    assert (game.seen(Roll.STARTER)[0].detail, starters(game)) == (7 + 4, [starter])


def test_2_5_the_draw_is_on_the_starts_that_are_left():
    assert play(game=8, games=100, **shares(7, 93)).seen(Roll.STARTER)[0].detail == 100 - 7


def test_2_5_one_who_would_begin_fatigued_is_not_drawn():
    order = starters(seasons(games=20, hot_goalies=False, **shares(100, 100, fatigue=1)))
    assert order in (["G1", "G2"] * 10, ["G2", "G1"] * 10)


def test_2_5_a_fatigued_goalie_starts_if_nobody_else_has_starts_left():
    assert starters(seasons(games=4, hot_goalies=False, **shares(100, 0, fatigue=1))) == ["G1"] * 4


def test_2_5_with_no_starts_left_the_top_ranked_starts():
    assert Counter(starters(seasons(games=10, **shares(10, 20)))) == {"G1": 1, "G2": 9}


@pytest.mark.parametrize(("fatigue", "order"), [(2, ["G1", "G1", "G2"] * 2), (0, ["G1"] * 6)])
def test_2_5_without_usage_the_best_who_is_not_fatigued_starts(fatigue, order):
    played = seasons(games=6, goalie_usage=False, hot_goalies=False, **shares(60, 40, fatigue=fatigue))
    assert starters(played) == order


@pytest.mark.parametrize(("draw", "used"), [(1, ["V G1", "V G2"]), (6, ["V G2", "V G1"]), (10, ["V G3", "V G1"])])
def test_2_5_the_backup_is_the_best_other_goalie_and_no_third_dresses(draw, used):
    game = play(
        {1: INJURY, 2: INJURY}, games=10, **shares(50, 30, 20), STARTER=draw, INJURED_TEAM=[1, 1],
        INJURED_POSITION=[20, 20],
    )  # fmt: skip
    assert game.select("goalie_games", "player", team="V") == used


@pytest.mark.parametrize(("allowed", "limit", "next_starter"), [(3, 4, "G1"), (4, 4, "G2"), (4, 5, "G1"), (5, 0, "G1")])
def test_2_6_four_goals_bar_a_playoff_goalie_from_the_next_game(allowed, limit, next_starter):
    game = play(goals(allowed), playoff=True, best_of=5, playoff_bench_goals=limit)
    assert starters(game.season)[:3] == ["G1", next_starter, "G1"]  # he allows 3 in game 2


def test_2_6_an_overtime_goal_does_not_count():
    level = goals(3) | dict.fromkeys([10, 40, 70], "V IN-SELF")
    game = play(level | {91: GOAL}, playoff=True, best_of=3)
    assert (game.score, starters(game.season)[1]) == ((3, 4, "OT"), "G1")


def test_2_6_if_both_are_barred_the_top_ranked_starts():
    game = play(dict.fromkeys(range(1, 9), GOAL), playoff=True, best_of=3)
    assert game.select("goalie_games", "goals_against", team="V") == [4, 4]
    assert starters(game.season) == ["G1", "G1"]


@pytest.mark.parametrize(("second", "order"), [(9, ["G1", "G1", "G2", "G1"]), (0, ["G1"] * 4)])
def test_2_6_a_fatigued_goalie_rests_if_the_other_is_fresh(second, order):
    cards = {"V G1": {"fatigue": 2}, "V G2": {"fatigue": second}}
    played = seasons([GOAL], playoff=True, best_of=7, hot_goalies=False, roster=(9, 4, 3), cards=cards)
    assert starters(played)[:4] == order


def test_2_6_an_only_goalie_always_starts():
    assert starters(play(goals(7), playoff=True, best_of=3, roster=(9, 4, 1)).season)[:2] == ["G1", "G1"]
