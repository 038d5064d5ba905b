from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, milp

from sim.model.errors import InputError
from sim.model.schedule import make_schedule
from tests.files.leagues import teams_of

shapes = st.lists(st.lists(st.integers(1, 8), min_size=1, max_size=3), min_size=1, max_size=2)


def meetings_in(schedule):
    return Counter(frozenset((game.visitor, game.home)) for game in schedule)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(shapes, st.integers(1, 90))
@example([[8, 8], [8, 8]], 82)
@example([[3]], 2)
def test_rule_14_5(shape, games):
    teams = teams_of(*shape)
    assume(len(teams) > 1 and len(teams) * games % 2 == 0)
    schedule = make_schedule(teams, games)
    met = meetings_in(schedule)
    counts = [met[frozenset((a.team, b.team))] for a, b in combinations(teams, 2)]
    assert sum(counts) == len(schedule)
    assert max(counts) - min(counts) <= 1
    hosted = Counter(game.home for game in schedule)
    assert all(abs(2 * hosted[team.team] - games) <= 1 for team in teams)
    played = Counter({team.team: 0 for team in teams})
    for game in schedule:
        played.update((game.visitor, game.home))
        assert max(played.values()) - min(played.values()) <= 3
    assert set(played.values()) == {games}


@pytest.mark.parametrize(
    "shape",
    [[[8, 8], [8, 8]], [[7, 8], [8, 8]], [[5, 5, 5], [5, 5, 5]], [[5, 5], [5, 6]], [[4, 5], [4, 5]], [[6], [2, 4]]],
)
def test_extra_meetings_are_as_close_to_home_as_an_exact_solver_can_put_them(shape):
    teams = teams_of(*shape)
    pairs = list(combinations(teams, 2))
    worth = np.array([(a.conference == b.conference) * (1 + 1000 * (a.division == b.division)) for a, b in pairs])
    plays_in = [[team in pair for pair in pairs] for team in teams]
    for games in range(1, len(teams) - 1):
        if len(teams) * games % 2 == 0:
            exact = {"integrality": 1, "bounds": (0, 1), "options": {"mip_rel_gap": 0}}
            best = milp(-worth, constraints=LinearConstraint(plays_in, games, games), **exact)
            met = meetings_in(make_schedule(teams, games))
            assert worth @ [met[frozenset((a.team, b.team))] for a, b in pairs] == round(-best.fun), games


def test_odd_teams_cannot_play_odd_games():
    with pytest.raises(InputError, match="5 teams cannot play 7 games each"):
        make_schedule(teams_of([5]), 7)
