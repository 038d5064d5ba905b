"""Part 11 of the rules: overtime and the shootout."""

import pytest

from sim.kernel.runtime.events import Roll
from tests.kernel.tabletop import DEFENSEMEN, FORWARDS, GOAL, INJURY, PENALTY, V_GOAL, column, play, seasons, unit

BY_DEPTH = FORWARDS + DEFENSEMEN


def shootout(attempts, plan=None, **options):
    """`attempts` has an X for each goal and a dot for each miss."""
    cards = {"*": {"rebound": column("LOSE", on_7="GOAL")}}
    rolls = [7 if mark == "X" else 2 for mark in attempts]
    return play(plan, shootout="base", cards=cards, ONE_ON_ONE_SHOT=rolls, **options)


def order(plan=None, team="H", **options):
    """The first 26 of a team's shooters, in a shootout that cannot be clinched so soon."""
    game = play(plan, **{"shootout": "base", "shootout_rounds": 60} | options)
    return [name[2:] for name in game.select("attempts", "shooter", team=team)][:26]


@pytest.mark.parametrize(("options", "cards"), [({}, 98), ({"overtime_cards": 0}, 90), ({"overtime_cards": 30}, 120)])
def test_11_1_a_level_game_has_eight_more_cards(options, cards):
    assert play({1: GOAL, 5: V_GOAL}, **options).drawn == list(range(1, cards + 1))


def test_11_1_a_game_that_is_not_level_has_none():
    assert play({90: GOAL}).drawn[-1] == 90


def test_11_1_it_is_sudden_death():
    game = play({93: V_GOAL})
    assert (game.drawn[-1], game.score, game.player("H G1").toi_s) == (93, (1, 0, "OT"), 93 * 40)


@pytest.mark.parametrize(("cards", "first_half"), [(8, 4), (7, 4), (1, 1), (30, 15)])
def test_11_1_line_1_plays_the_first_half_and_line_2_the_rest(cards, first_half):
    game = play(roster=(10, 6, 2), overtime_cards=cards, LINE_ORDER=[6, 6], PAIR_ORDER=[6, 6])
    on = [game.ice("H", card) for card in range(91, 91 + cards)]
    assert on == [unit("H", 1, 1)] * first_half + [unit("H", 2, 2)] * (cards - first_half)


def test_11_1_a_playoff_game_has_full_periods_with_the_same_line_order_and_no_bench_shifts():
    game = play({151: GOAL}, playoff=True, roster=(10, 6, 2), shootout="base", LINE_ORDER=[1, 5], PAIR_ORDER=[1, 4])
    for card in range(90, 151):
        assert game.ice("H", card + 1) == unit("H", "312"[card % 30 // 10], "21"[card % 30 // 15])
    assert (game.select("goals", "period time_s"), game.score) == ([(6, 20)], (0, 1, "OT"))


@pytest.mark.parametrize(("die", "score"), [(3, (1, 0, "OT")), (4, (0, 1, "OT"))])
def test_11_1_after_20_periods_a_die_picks_the_winner(die, score):
    game = play(playoff=True, WINNER=die)
    assert (len(game.drawn), game.score, game.goals) == (23 * 30, score, [])
    assert sorted(game.select("goalie_games", "decision goals_against")) == [("L", 0), ("W", 0)]


@pytest.mark.parametrize(("die", "teams"), [(3, "VHVH"), (4, "HVHV")])
def test_11_2_a_die_decides_who_shoots_first_and_the_teams_alternate(die, teams):
    game = shootout("X.X.", FIRST_TO_SHOOT=die)
    assert game.select("attempts", "number team") == list(enumerate(teams, 1))


@pytest.mark.parametrize(
    ("attempts", "rounds", "winner"),
    [
        ("X.X.", 3, "V"),
        (".X.X", 3, "H"),
        ("X...X", 3, "V"),
        (".X...", 3, "H"),
        ("X.....", 3, "V"),
        (".....X", 3, "H"),
        ("XXXXX.", 3, "V"),
        ("......X.", 3, "V"),
        ("X....XXX...X", 3, "H"),
        ("X.", 1, "V"),
        ("X.X.X.", 5, "V"),
    ],
)
def test_11_2_it_stops_as_soon_as_a_team_cannot_be_caught(attempts, rounds, winner):
    game = shootout(attempts, shootout_rounds=rounds)
    assert game.select("attempts", "goal") == [mark == "X" for mark in attempts]
    assert game.score == (int(winner == "V"), int(winner == "H"), "SO")


def test_11_2_the_winner_adds_one_goal_that_is_no_players_and_no_goalies():
    game = shootout("X.X.", {1: GOAL, 5: V_GOAL})
    assert (game.score, len(game.goals), sum(game.select("skater_games", "goals"))) == ((2, 1, "SO"), 2, 2)
    assert game.select("goalie_games", "shots_against goals_against") == [(1, 1), (1, 1)]


def test_11_2_every_skater_shoots_before_any_shoots_again():
    assert order() == BY_DEPTH * 2


def test_11_2_each_team_cycles_through_its_own_order():
    hurt = {"plan": {1: INJURY}, "INJURED_POSITION": 5, "INJURY_LENGTH": 10}
    assert (order(**hurt)[:24], order(team="V", **hurt)) == (BY_DEPTH[1:] * 2, BY_DEPTH * 2)


@pytest.mark.parametrize(
    ("plan", "dice", "takes_part"),
    [
        ({96: PENALTY}, {}, True),
        ({97: PENALTY}, {}, False),
        ({95: PENALTY}, {"PENALTY": 12}, False),  # a fight
        ({98: INJURY}, {"INJURED_TEAM": 1, "INJURED_POSITION": 5, "INJURY_LENGTH": 11}, True),  # for the period
        ({98: INJURY}, {"INJURED_TEAM": 1, "INJURED_POSITION": 5, "INJURY_LENGTH": 10}, False),
    ],
)
def test_11_2_those_who_would_be_available_in_a_new_period_take_part(plan, dice, takes_part):
    assert ("2C" in order(plan, "V", cards={"V *": {"penalty": "AA"}}, **dice)) == takes_part


@pytest.mark.parametrize(
    ("goalie", "first_five"),
    [
        ({"rolls": "X-C"}, ["3C", "2RD", "2C", "1C", "1LW"]),
        ({"rolls": "GOAL 1-3"}, ["3C", "2RD", "3RW", "2C", "1C"]),
        ({"rolls": "FACEOFF*", "fatigue": 0}, ["3RW", "3C", "2RD", "2C", "1C"]),
    ],
)
def test_11_2_they_shoot_in_order_of_their_exact_chance_on_that_goalie(goalie, first_five):
    columns = {
        "H 3C": column("LOSE", on_7="GOAL+"),  # 6 in 36
        "H 2RD": column("LOSE", on_2="GOAL", on_6="X-REB", on_8="GOAL+"),  # 6 in 36 too, as he is a defenseman
        "H 2C": column("LOSE", on_7="GOAL 1-17"),  # 5.1
        "H 3RW": "GOALIE RATING",  # 0, 5.4 or 36
        "H 1LD": "GOAL+",
    }
    cards = {name: {"rebound": reads} for name, reads in columns.items()} | {"V G1": goalie}
    assert order(cards=cards, hot_goalies=False)[:5] == first_five


@pytest.mark.parametrize(("save_stars", "first_three"), [(0, ["2C", "2RD", "1C"]), (3, ["2RD", "2C", "1C"])])
def test_11_2_by_the_method_in_force(save_stars, first_three):
    """Against a blank rating, two stars and three are both certain goals."""
    cards = {"H 2C": {"shot_stars": 2}, "H 2RD": {"shot_stars": 3}, "H 3C": {"rebound": "GOAL"}}
    assert order(shootout="chart", cards=cards | {"V G1": {"save_stars": save_stars}})[:3] == first_three


@pytest.mark.parametrize(("die", "score"), [(1, (1, 0, "SO")), (6, (0, 1, "SO"))])
def test_11_2_after_100_rounds_a_die_picks_the_winner(die, score):
    game = play(shootout="base", WINNER=die)
    assert (len(game.attempts), game.score) == (200, score)


def test_11_2_with_no_shootout_ties_stand():
    game = play(shootout="none")
    assert (game.score, game.attempts, game.seen(Roll.FIRST_TO_SHOOT)) == ((0, 0, "TIE"), [], [])


def test_11_2_each_team_shoots_first_as_often():
    """1,000 shootouts, give or take four standard deviations."""
    played = seasons(games=1000, shootout="chart")
    assert played.select("attempts", "team", number=1).count("H") == pytest.approx(500, abs=63)
