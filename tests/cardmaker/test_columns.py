"""Printed columns are legal, and give the odds that were asked for."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis.strategies import booleans, floats, integers

from sim.cardmaker import columns, decks
from sim.files.charts import full_charts
from sim.model import vocabulary as results
from sim.model.charts import check_charts

seeded = settings(derandomize=True, deadline=None, database=None)


def odds(column, *words):
    """The chance of rolling one of these results on 2d6, and making its split."""
    total = 0
    for one, other in product(range(1, 7), repeat=2):
        word, _, split = column[one + other - 2].partition(" 1-")
        total += (word in words) * int(split or 20) / 20
    return total / 36


def goal_odds(column, *signs):
    return sum(odds(column, f"GOAL{s}") + columns.GOALIE_ODDS * odds(column, f"GOALIE RATING{s}") for s in signs)


def assert_legal(column, reader):
    assert len(column) == 11 and [reader(result) for result in column] == list(column)


@seeded
@given(floats(0, 1.3), floats(0, 0.6), floats(0, 6), floats(0.05, 0.5), booleans())
def test_any_shooter_has_legal_columns(on_net, inside_odds, plus, one_on_one, forward):
    for column in columns.shooting_columns(on_net, inside_odds, plus, one_on_one, forward):
        assert_legal(column, results.shot_result)


@seeded
@given(floats(0.6, 0.95), floats(0.01, 0.15), floats(0, 1))
def test_the_inside_column_has_the_odds_asked_for(on_net, inside_odds, plus):
    _, inside, _ = columns.shooting_columns(on_net, inside_odds, plus, 0.3, True)
    half_a_split = 3 / 720  # on the row of 7
    assert goal_odds(inside, "") == pytest.approx(inside_odds, abs=half_a_split)
    assert goal_odds(inside, "+") == pytest.approx(inside_odds * plus, abs=half_a_split)
    assert 1 - odds(inside, "LOSE") == pytest.approx(on_net + 1 / 36, abs=2 / 36)


@pytest.mark.parametrize("inside_odds", [0.03, 0.1, 0.2])
def test_shootout_odds_do_not_follow_finishing(inside_odds):
    *_, rebound = columns.shooting_columns(0.9, inside_odds, 0.5, 0.3, True)
    assert goal_odds(rebound, "", "+") + odds(rebound, "X-REB") == pytest.approx(0.3, abs=1 / 36)  # rule 12.1


@seeded
@given(floats(0, 32 / 36), floats(0, 1), floats(-2, 2), floats(0, 1), booleans())
def test_a_defense_column_has_its_penalties(fouls, allowed, looseness, rushes, forward):
    column = columns.defense_column(fouls, allowed, looseness, rushes, forward)
    assert_legal(column, results.defending_result)
    assert odds(column, "PENALTY") == pytest.approx(fouls, abs=3 / 720)


@seeded
@given(floats(0.08, 0.7), integers(1, 19), floats(0, 1))
def test_a_goalie_has_his_odds_and_can_tire(goal, split, loose):
    column = columns.goalie_column(goal, split, loose)
    assert_legal(column, results.goalie_result)
    assert odds(column, "GOAL") == pytest.approx(goal, abs=3 / 720)
    assert odds(column, "FACEOFF*") == pytest.approx(3 / 36)


@pytest.mark.parametrize(("size", "ways"), [(1, 1), (2, 2), (6, 6), (2.01, 2), (2.1, 3), (0.5, 1), (0.02, 0)])
def test_a_split_takes_no_more_rows_than_it_needs(size, ways):
    """Less than half of one face of the d20 is not worth a row."""
    column = columns.Draft()
    column.write_split("GOAL", size)
    made = column.finished(["X"])
    assert odds(made, "X") == pytest.approx(1 - ways / 36)
    assert odds(made, "GOAL") == pytest.approx(size / 36, abs=ways / 40 / 36 or 1 / 40 / 36)


def test_more_danger_gives_better_passes():
    passing = [columns.passing_column(danger, ("ANY", "C")) for danger in (0, 0.5, 1, 2.3)]
    for column in passing:
        assert_legal(column, results.passing_result)
    close_in = [odds(column, *results.joined(["IN", "REB"], ["ANY", "C"])) for column in passing]
    assert close_in == sorted(set(close_in)) and (close_in[0], close_in[-1]) == (0, 1)


def test_made_charts_are_legal_and_leave_the_house_rules_alone():
    charts = decks.made_charts()
    assert check_charts(charts, "made") == charts
    assert set(charts) <= {"odds", "penalty", "action_deck", "split_deck"}
    made, standard = full_charts(charts), full_charts()
    for deck, mark in (("action_deck", "injury"), ("split_deck", "injury"), ("split_deck", "one_assist")):
        assert sum(mark in card for card in made[deck]["cards"]) == sum(
            mark in card for card in standard[deck]["cards"]
        )


def test_the_split_deck_gives_each_assist_rating_its_share():
    cards = decks.made_charts()["split_deck"]["cards"]
    entries = Counter(entry for card in cards for entry in card["assists"].split())
    for position in results.POSITIONS:
        shares = [sum(entries[f"{position}{n}"] for n in range(rating + 1)) / len(cards) for rating in range(10)]
        assert shares == pytest.approx(decks.DEFENSE_ASSISTS if "D" in position else decks.FORWARD_ASSISTS)


@pytest.mark.parametrize("rows", [2, 4, 7])
def test_seven_tenths_of_a_shooters_goals_are_left_to_the_goalies_card(rows):
    inside_odds = rows / 36 * 0.3 / 0.7
    _, inside, _ = columns.shooting_columns(0.8, inside_odds, 0, 0.3, True)
    assert odds(inside, "GOALIE RATING") == pytest.approx(rows / 36)
