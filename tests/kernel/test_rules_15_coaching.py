"""Part 15 of the rules: coaching and what-if questions."""

import datetime
from collections import Counter

import pytest

from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from tests.kernel.brackets import playoffs, series, table
from tests.kernel.tabletop import GOAL, INJURY, PENALTY, Game, plain_setup, play, result, seasons

PLACES = [f"{line}{at}" for line in "123" for at in ("LW", "C", "RW")] + ["1LD", "1RD", "2LD", "2RD"]
AS_NAMED = {f"H {place}": {"line": place} for place in PLACES}


def lineup(cards, **options):
    return [name[2:] for name in play(cards=cards, **options).lineup("H")]


def games_of(played, name, table="skater_games"):
    return played.select(table, "game", player=name)


def test_15_1_a_skater_plays_the_place_that_he_is_given():
    mixed = PLACES[8::-1] + PLACES[:8:-1]
    cards = {f"H {name}": {"line": place} for name, place in zip(mixed, PLACES, strict=True)}
    game = play(cards=cards | {"H 3RW": {"line": "1LW", "faceoff": 2}})
    assert [name[2:] for name in game.lineup("H")] == mixed
    assert game.ice("H", 1) == ["H 3RW", "H 3C", "H 3LW", "H 2RD", "H 2LD"]


def test_15_1_a_fourth_line_or_third_pair_is_the_bench():
    assert lineup({"H 1C": {"line": "4C"}, "H 1LD": {"line": "3LD"}}, roster=(10, 5, 2))[13:] == ["1C", "1LD"]


@pytest.mark.parametrize(
    ("cards", "scorer", "puck"),
    [({"H F10": {"line": "1C"}}, "H F10", "C"), ({"H D5": {"line": "1LD"}}, "H D5", "LD")],
)
def test_15_1_one_who_is_moved_up_from_the_bench_is_in_the_box_score(cards, scorer, puck):
    game = play({61: GOAL}, roster=(11, 5, 2), cards=cards, puck=puck)
    assert sorted(game.select("skater_games", "player", team="H")) == sorted(game.lineup("H"))
    assert (game.select("goals", "scorer"), game.player(scorer).goals, game.row.home_shots) == ([scorer], 1, 1)


def test_15_1_a_line_does_not_make_him_dress():
    assert "F10" not in lineup({"H F10": {"line": "1C"}}, roster=(10, 4, 2), dress=(9, 4))


def test_15_1_open_places_go_by_depth_and_then_to_those_marked_for_the_bench():
    cards = AS_NAMED | {f"H {name}": {"line": line} for name, line in {"1C": "4C", "2C": "4LW", "3C": ""}.items()}
    got = lineup(cards, roster=(10, 4, 2))
    assert (got[1], got[4], got[7], got[13:]) == ("3C", "F10", "1C", ["2C"])


@pytest.mark.parametrize(("out", "substitute"), [("1C", "F10"), ("2RW", "F10"), ("1LD", "D5")])
def test_15_1_one_substitute_takes_an_absent_mans_place_and_nobody_changes_lines(out, substitute):
    cards = AS_NAMED | {f"H {out}": {"line": out, "games": 0}}
    got = lineup(cards, roster=(12, 6, 2), dress=(11, 5))
    assert got[:13] == [substitute if place == out else place for place in PLACES]


def test_15_1_the_same_when_he_is_injured():
    """Every injury is to a centre, and most last beyond game 2."""
    charts = {"injured_position": dict.fromkeys(["LW", "RW", "LD", "RD", "G"], 0) | {"C": 20}}
    setup = plain_setup(
        [INJURY], games=2, roster=(15, 4, 2), dress=(9, 4), charts=charts, cards=AS_NAMED | {"H *": {"injury": "F"}}
    )
    simulator, absences = Simulator(setup), 0
    for season in range(1, 11):
        first, second = (Game(simulator, setup, number, season=season) for number in (1, 2))
        out = first.select("injuries", "player", length="RATING", team="H")
        for place, name in zip(PLACES, second.lineup("H"), strict=True):
            absences += f"H {place}" in out
            assert name.startswith("H F") if f"H {place}" in out else name == f"H {place}"
    assert absences


def test_15_1_the_substitute_is_one_who_would_have_been_on_the_bench():
    first_line = {name: card for name, card in AS_NAMED.items() if name in ("H 1LW", "H 1C", "H 1RW")}
    got = lineup(first_line | {"H 1C": {"line": "1C", "games": 0}}, roster=(11, 4, 2), dress=(10, 4))
    assert got == ["1LW", "F10", *PLACES[2:], "F11"]


def test_15_1_a_line_that_is_nobodys_takes_its_positions_by_rule_2_2():
    assert lineup({"H 1C": {"line": "1C"}, "H 2RW": {"faceoff": 2}})[3:6] == ["2C", "2RW", "2LW"]


def test_15_1_also_when_one_marked_for_the_bench_is_needed_on_it():
    """Nobody on the line lists C, so its centre is the best by Depth."""
    assert lineup({"H 1LW": {"line": "4LW"}})[6:9] == ["3LW", "1LW", "3RW"]


def test_15_1_bench_shifts_are_as_usual():
    game = play(roster=(11, 4, 2), cards={"H 1C": {"line": "4C"}})
    shifts = [(event.who, event.detail) for event in game.seen(Note.BENCH_SHIFT) if event.who[0] == "H"]
    assert sorted(shifts) == [("H 1C", 1), ("H 1C", 2), ("H F11", 1), ("H F11", 2)]


def test_15_1_two_men_may_hold_one_place_in_turn():
    cards = AS_NAMED | {"H 1C": {"line": "1C", "last_game": 1}, "H F10": {"line": "1C", "first_game": 2}}
    assert [lineup(cards, games=2, game=game, roster=(10, 4, 2))[1] for game in (1, 2)] == ["1C", "F10"]


def test_15_1_one_called_in_from_outside_his_span_does_not_take_the_place_of_its_holder():
    cards = {"H 1C": {"line": "1C", "last_game": 1}, "H 2C": {"line": "1C", "first_game": 2}}
    assert lineup(cards, games=2, game=2)[1] == "2C"


def test_15_1_a_pair_that_is_nobodys_has_the_better_by_depth_on_the_left():
    assert lineup({"H 1LD": {"line": "3LD"}})[9:] == ["1RD", "2LD", "1LD", "2RD"]


def test_15_2_the_coachs_killers_come_first_and_the_rest_follow_by_pk_defense():
    cards = {"V 2RW": {"pk_depth": 1}, "V 1RW": {"pk_depth": 2}, "V 2LW": {"pk_defense": 5}, "V 1C": {"pk_defense": 4}}
    cards |= {"V 2RD": {"pk_depth": 3, "pk_defense": 1}, "V 1RD": {"pk_defense": 5}}
    assert play({21: PENALTY}, cards=cards).special_teams("V") == [["V 2LW", None, "V 2RW", "V 2RD", "V 1RD"]]


def test_15_2_the_coachs_shooters_come_first_and_the_rest_follow_by_their_chance():
    cards = {"H 2RD": {"shootout_order": 1}, "H 3LW": {"shootout_order": 1000}, "H 2C": {"rebound": "GOAL"}}
    game = play(cards=cards, shootout="base", shootout_rounds=9)
    assert game.select("attempts", "shooter", team="H")[:4] == ["H 2RD", "H 3LW", "H 2C", "H 1C"]


def test_15_2_those_who_are_out_are_passed_over():
    cards = {"V 2C": {"shootout_order": 1, "pk_depth": 1}, "V 3C": {"shootout_order": 2, "pk_depth": 2}}
    game = play({97: PENALTY}, cards=cards, shootout="base")
    assert (game.special_teams("V")[0][0], game.attempts[0].shooter) == ("V 3C", "V 3C")


def test_15_3_a_card_is_with_its_team_for_its_span_only():
    cards = {"H 1C": {"last_game": 3, "games": 3}, "H 2C": {"first_game": 4, "last_game": 5, "games": 2}}
    played = seasons(games=8, roster=(11, 4, 2), cards=cards | {"H 3C": {"first_game": 6, "games": 3}})
    assert [games_of(played, f"H {line}C") for line in "123"] == [[1, 2, 3], [4, 5], [6, 7, 8]]


def test_15_3_he_is_paced_within_it():
    """2 games of a span of 4 are 4 of 8. His claims in games 5 to 8 are 4, 0, 4, 0, against 3RW's -2, 4, 2, 8."""
    cards = {"H F10": {"first_game": 5, "games": 2}, "H 3RW": {"games": 6}}
    assert games_of(seasons(games=8, roster=(10, 4, 2), dress=(9, 4), cards=cards), "H F10") == [5, 7]


def test_15_3_a_traded_man_never_plays_for_both_teams_in_one_game():
    cards = {"V F10": {"person": "traded", "last_game": 3}, "H F10": {"person": "traded", "first_game": 4}}
    played = seasons(games=6, roster=(10, 4, 2), cards=cards)
    assert (games_of(played, "V F10"), games_of(played, "H F10")) == ([1, 2, 3], [4, 5, 6])


def test_15_3_spans_never_leave_a_team_below_the_minimum_lineup():
    played = seasons([GOAL], games=3, roster=(11, 6, 2), cards={"H *": {"last_game": 1}}, playoffs="league", best_of=1)
    assert Counter(played.select("skater_games", "game", team="H")) == {1: 17, 2: 13, 3: 13, 4: 13}


def test_15_3_the_injured_are_called_in_before_one_outside_his_span():
    cards = {"H 1C": {"injury": "A"}, "H F10": {"first_game": 3}}
    game = play({1: INJURY}, games=3, roster=(10, 4, 2), cards=cards, INJURED_POSITION=5, INJURY_LENGTH=7, GAMES_OUT=3)
    assert (games_of(game.season, "H 1C")[:2], games_of(game.season, "H F10")) == ([1, 2], [3])


def test_15_3_a_goalie_who_will_leave_must_use_his_starts_sooner():
    cards = {"V G1": {"start_pct": 20, "last_game": 3}, "V G2": {"start_pct": 80}}
    assert play(games=10, cards=cards).seen(Roll.STARTER)[0].detail == 2 * 10 // 3 + 8


def test_15_3_a_goalie_outside_his_span_is_neither_starter_nor_backup():
    cards = {"V G1": {"start_pct": 90, "first_game": 2}, "V G2": {"start_pct": 6}, "V G3": {"start_pct": 0}}
    game = play(dict.fromkeys([1, 2, 3, 4], GOAL), games=2, roster=(9, 4, 3), cards=cards)
    assert game.select("goalie_games", "player", team="V") == ["V G2", "V G3"]


@pytest.mark.parametrize("goalie_usage", [True, False])
def test_15_3_if_no_goalie_is_within_his_span_the_top_ranked_plays(goalie_usage):
    cards = {"V G1": {"start_pct": 25, "first_game": 4, "last_game": 4}, "V G2": {"start_pct": 40, "last_game": 1}}
    played = seasons([GOAL], games=5, cards=cards, goalie_usage=goalie_usage, playoffs="league", best_of=1)
    assert played.select("goalie_games", "player", team="V") == ["V G2", "V G2", "V G2", "V G1", "V G2", "V G2"]


def test_15_3_with_kept_results_spans_still_count_the_whole_schedule():
    schedule = [result("V", 1, "H", 0)] * 4 + [result("V", None, "H", None)] * 6
    cards = {"V G1": {"start_pct": 40, "last_game": 8}, "V G2": {"start_pct": 50}, "H F10": {"last_game": 6}}
    game = play(game=5, games=10, schedule=schedule, keep_results=True, cards=cards, roster=(10, 4, 2))
    assert game.seen(Roll.STARTER)[0].detail == 2 * 6 // 4 + 3  # half of G1's span is kept, and of his 4 starts
    assert games_of(game.season, "H F10") == [5, 6]


def test_15_3_a_postponed_game_is_in_the_span_that_it_was_scheduled_in():
    schedule = [result("V", None, "H", None)] + [result("V", 1, "H", 0)] * 4 + [result("V", None, "H", None)] * 2
    cards = {"H F10": {"last_game": 3}, "H F11": {"first_game": 4}}
    game = play(game=1, games=7, schedule=schedule, keep_results=True, cards=cards, roster=(11, 4, 2))
    assert (games_of(game.season, "H F10"), games_of(game.season, "H F11")) == ([1], [6, 7])


@pytest.mark.parametrize("kept", [False, True])
def test_15_3_only_those_there_at_the_end_are_in_the_playoffs(kept):
    cards = {"H 1C": {"last_game": 3}, "H 2C": {"first_game": 4, "last_game": 4}, "H G1": {"last_game": 3}}
    played = seasons(
        [GOAL], games=4, schedule=[result("V", 0, "H", 1)] * 4, keep_results=kept, roster=(11, 4, 2), cards=cards,
        playoffs="league", best_of=3,
    )  # fmt: skip
    in_playoffs = {row.player for row in played.skater_games + played.goalie_games if row.game > 4}
    assert in_playoffs & {"H 1C", "H 2C", "H G1", "H G2"} == {"H 2C", "H G2"}


def test_15_4_each_round_may_have_its_own_length():
    played = playoffs("Ea " * 8, ["8"], playoffs="league", best_of=[3, 5, 7])
    games = [game.playoff_round for game in played.games if "8" in (game.home, game.visitor) and game.playoff_round]
    assert games == [1] * 2 + [2] * 3 + [3] * 4


def test_15_4_lengths_go_by_the_round_of_the_playoffs_also_after_a_bye():
    played = playoffs("Ea Ea Ea", ["1"], playoffs="league", best_of=[1, 9])
    assert Counter(played.select("games", "playoff_round")) == {0: 3, 1: 1, 2: 5}


@pytest.mark.parametrize(("reseed", "second_round"), [(False, "1v4 3v7"), (True, "1v7 3v4")])
def test_15_4_with_reseeding_the_best_left_meets_the_worst(reseed, second_round):
    assert series(playoffs("Ea " * 8, ["7"], playoffs="league", reseed=reseed))[1] == second_round


def test_15_4_reseeding_after_byes_and_within_each_conference():
    played = playoffs("Ea Wa " * 6, ["11"], playoffs="conference", reseed=True)
    assert series(played) == ["5v11 6v12 7v9 8v10", "1v11 2v8 3v7 4v6", "2v4 3v11", "2v11"]


def test_15_4_each_division_has_a_bracket_and_its_winner_goes_on_by_league_rank():
    played = playoffs("Ea Ea Ea Wc Eb Wd Wd Wc Eb Eb", ["9"], playoffs="division", playoff_teams=8)
    assert series(played) == ["1v2 4v8 5v9 6v7", "1v9 4v6", "4v9"]


@pytest.mark.parametrize(
    ("divisions", "rounds"),
    [
        ("Ea Eb Ec Wd We Wf", ["2v3 5v6", "1v2 4v5", "1v4"]),
        ("Wc Ea Eb", ["2v3", "1v2"]),
        ("Ea Eb Ea Eb Ea Eb", ["3v5 4v6", "1v3 2v4", "1v2"]),
    ],
)
def test_15_4_division_brackets_of_other_shapes(divisions, rounds):
    assert series(playoffs(divisions, playoffs="division")) == rounds


def test_15_5_a_moved_player_plays_for_his_new_team_at_his_depth():
    moves = [{"player": "V 1C", "to": "H", "depth": 1}, {"player": "H G1", "to": "out"}]
    game = play({1: GOAL}, roster=(10, 4, 2), dress=(9, 4), moves=moves)
    assert game.select("goals", "team scorer") == [("H", "V 1C")]
    assert game.select("goalie_games", "player") == ["V G1", "H G2"]


@pytest.mark.parametrize(("day", "kept"), [(9, 0), (10, 1), (14, 1), (15, 3), (31, 4)])
def test_15_6_scores_are_kept_up_to_and_including_the_day(day, kept):
    schedule = [result("V", 7, "H", 0, date=datetime.date(2026, 1, day)) for day in (10, 15, 15, 16)]
    played = seasons([GOAL], games=4, schedule=schedule, keep_until=datetime.date(2026, 1, day))
    assert played.select("games", "visitor_goals home_goals") == [(7, 0)] * kept + [(0, 3)] * (4 - kept)


def test_15_8_division_winners_qualify_and_keep_the_top_seeds():
    # The east is seeded 1, 9, 2, 3: 9 won its division, and takes the place of 4. The west is seeded 5, 7, 6, 8.
    divisions = "Ea Ea Ea Ea Wc Wc Wd Wd Eb Eb"
    played = playoffs(divisions, playoffs="division_winners", playoff_teams=8)
    assert series(played) == ["1v3 5v8 7v6 9v2", "1v9 5v7", "1v5"]


def test_15_8_reseeding_goes_by_those_seeds_and_the_final_by_league_rank():
    # The east is seeded 1, 12, 2, 3, 4, 5. After two byes, 12 is at home to a team that finished above it.
    divisions = "Ea Ea Ea Ea Ea Wc Wc Wc Wd Wd Wd Eb"
    played = playoffs(divisions, ["5"], playoffs="division_winners", reseed=True)
    assert series(played) == ["2v5 3v4 7v11 8v10", "1v5 6v8 9v7 12v3", "6v9 12v5", "5v6"]


@pytest.mark.parametrize(
    ("tiebreak", "scores"),
    [
        pytest.param("wins_then_goals", "A1-0X A0-9X B5-5X B5-5X", id="wins"),
        pytest.param("wins_then_goals", "B1-0A B0-1X A3-2X X1-0Y", id="goals for, not head to head"),
        pytest.param("wins_then_goals", "A5-4X B4-0X", id="goals for, not goal difference"),
        pytest.param("wins", "A1-0X/SO A1-0X/SO A0-9X B9-0X B0-1X/OT B0-1X/OT", id="wins of any kind"),
        pytest.param("wins", "A1-0B/SO A0-1X/OT B9-0X X1-0Y X1-0Y", id="head to head"),
        pytest.param("wins", "A2-0X B9-8X", id="goal difference"),
        pytest.param("wins_without_shootouts", "A1-0X/OT A0-1X/OT A0-1X/OT B1-0X/SO B1-0X/SO B0-1X", id="no shootouts"),
        pytest.param("wins_without_shootouts", "A1-0B/OT A0-1X/OT B9-0X X1-0Y X1-0Y", id="then head to head"),
        pytest.param("wins_without_shootouts", "A0-1X/OT A0-1X/OT B1-0X/SO B0-9X", id="and never all wins"),
    ],
)
def test_15_9_each_eras_tiebreak(tiebreak, scores):
    """A and B are level on points, and A ranks higher."""
    for first, second in ("AB", "BA"):
        played = table(scores.translate(str.maketrans("AB", first + second)), count=12, tiebreak=tiebreak)
        for season in range(1, 13):
            rows = {row.team: row for row in played.standings if row.season == season}
            assert (rows[first].points, rows[first].games) == (rows[second].points, rows[second].games)
            assert rows[first].league_rank < rows[second].league_rank


@pytest.mark.parametrize(
    ("divisions", "settings", "rounds"),
    [
        ("Ea " * 6, {"playoffs": "league", "playoff_teams": 4}, ["1v3 2v4", "1v2"]),
        ("Ea " * 6, {"playoffs": "league", "playoff_teams": 4, "upsets": ["3"]}, ["1v3 2v4", "2v3"]),
        ("Ea Eb " * 4, {"playoffs": "division"}, ["1v5 2v6 3v7 4v8", "1v3 2v4", "1v2"]),
        ("Ea " * 8, {"playoffs": "league"}, ["1v5 2v6 3v7 4v8", "1v4 2v3", "1v2"]),
        ("Ea " * 6, {"playoffs": "league"}, ["3v5 4v6", "1v4 2v3", "1v2"]),
        ("Ea " * 2, {"playoffs": "league"}, ["1v2"]),
    ],
)
def test_15_10_a_staggered_first_round(divisions, settings, rounds):
    assert series(playoffs(divisions, first_round="staggered", **settings)) == rounds


def test_15_11_the_top_seeds_pick_the_worst_goal_difference():
    """They finish 1, 2, 3 and 4, and 3 has lost the most heavily."""
    scores = "21-01 31-01 41-01 32-09 42-01 43-01"
    schedule = [result(game[0], int(game[3]), game[1], int(game[4])) for game in scores.split()]
    options = {"teams": "1234", "schedule": schedule, "keep_results": True, "playoffs": "league", "best_of": 1}
    rounds = [series(seasons([GOAL], playoff_teams=4, first_round=it, **options)) for it in ("best_v_worst", "picked")]
    assert rounds == [["1v4 2v3", "1v2"], ["1v3 2v4", "1v2"]]
