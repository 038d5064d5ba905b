from dataclasses import replace

import pytest

from sim.model.errors import InputError
from sim.model.schedule import playoff_places, rounds
from sim.model.settings import Season
from tests.files.leagues import small_league, teams_of

NHL = [[8, 8], [8, 8]]


def league_of(shape):
    return replace(small_league(), teams=teams_of(*shape))


@pytest.mark.parametrize(("teams", "places"), [(2, 2), (5, 2), (6, 4), (11, 4), (12, 8), (23, 8), (24, 16), (32, 16)])
def test_the_default_number_of_places(teams, places):
    assert playoff_places(league_of([[teams]]), Season()) == places


@pytest.mark.parametrize(
    ("shape", "playoffs", "places", "expected"),
    [
        (NHL, "none", 100, 0),
        (NHL, "league", 2, 1),
        (NHL, "league", 12, 4),
        (NHL, "wildcard", 16, 4),
        ([[4, 4], [4, 4]], "wildcard", None, 4),
        ([[4], [4], [4]], "conference", 9, 2 + 2),
        ([[5, 5], [5, 6]], "division", 16, 2 + 1 + 1),
        ([[4, 4, 4], [4]], "division", 4, 0 + 2 + 1),
    ],
)
def test_rounds(shape, playoffs, places, expected):
    assert rounds(league_of(shape), Season(playoffs=playoffs, playoff_teams=places)) == expected


@pytest.mark.parametrize(
    ("shape", "season", "message"),
    [
        (NHL, {"playoff_teams": 33}, "more than the league's 32 teams"),
        (NHL, {"playoffs": "wildcard", "playoff_teams": 8}, "needs 16 playoff teams"),
        (NHL, {"playoffs": "division_winners", "playoff_teams": 2}, "leaves out a division winner; make it 4"),
        ([[16], [16]], {"playoffs": "wildcard"}, "two divisions"),
        ([[2, 8], [8, 8]], {"playoffs": "wildcard"}, "3 or more"),
        ([[3, 4], [8, 8]], {"playoffs": "wildcard"}, "8 or more"),
        (NHL, {"playoffs": "division", "playoff_teams": 10}, "equally among 4 divisions"),
        ([[2], [8]], {"playoffs": "conference", "playoff_teams": 6}, "'Conference 0' has only 2"),
        (NHL, {"best_of": [3, 7]}, "give 4 lengths"),
    ],
)
def test_a_format_that_does_not_suit_the_league(shape, season, message):
    with pytest.raises(InputError, match=message):
        rounds(league_of(shape), Season(**season))
