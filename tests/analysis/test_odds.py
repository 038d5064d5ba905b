from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from sim.analysis.odds import (
    SAVE_RATINGS,
    SHOT_RATINGS,
    base_odds,
    chart_odds,
    expected_conversion,
    odds_on_the_average_goalie,
)
from sim.files.charts import full_charts
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.kernel.simulator import Simulator
from sim.model.settings import Rules
from tests.files.leagues import small_league, teams_of
from tests.places import SAMPLE

CHARTS, LEAGUE = full_charts(), small_league()
FORWARD, DEFENSEMAN, GOALIE = LEAGUE.skaters[0], LEAGUE.skaters[10], LEAGUE.goalies[0]


def test_gambrills_own_figures():
    cells = [chart_odds(CHARTS, shot, save) for shot in SHOT_RATINGS for save in SAVE_RATINGS]
    assert (len(cells), min(cells), max(cells)) == (63, Fraction(1, 6), Fraction(5, 6))
    assert chart_odds(CHARTS, -1, 3) == Fraction(1, 6)
    assert chart_odds(CHARTS, 1, 1.5) == Fraction(1, 2)
    assert chart_odds(CHARTS, 2.5, 3) == Fraction(6, 36) + Fraction(24, 36) * Fraction(3, 6)  # Perreault on Parent


def test_the_base_method_reads_both_cards():
    column = ("GOAL", "GOAL+ 1-10", "X-REB", "GOALIE RATING", "GOALIE RATING+", "LOSE", *["X"] * 5)
    goalie = replace(GOALIE, rolls=("GOAL", "GOAL 1-5", "FACEOFF*", "REBOUND", "PENALTY", *["FACEOFF"] * 6))
    forward, defenseman = (replace(skater, rebound=column) for skater in (FORWARD, DEFENSEMAN))
    fresh, tired = Fraction(3, 72), Fraction(9, 72)
    assert base_odds(forward, goalie, Rules()) == (1 + 1 + 3 + (4 + 5) * fresh) / 36
    assert base_odds(forward, goalie, Rules(), fatigued=True) == (1 + 1 + 3 + (4 + 5) * tired) / 36
    assert base_odds(defenseman, goalie, Rules()) == (1 + 3 + 4 * fresh) / 36


def test_the_average_goalie_goes_by_starts():
    wall = replace(GOALIE, start_pct=75, save_stars=3, rolls=("FACEOFF",) * 11)
    sieve = replace(GOALIE, start_pct=25, save_stars=0, rolls=("GOAL",) * 11)
    league = replace(LEAGUE, goalies=(wall, sieve, replace(sieve, sits_out=True)))
    shooter = replace(FORWARD, shot_stars=-1, rebound=("GOALIE RATING",) * 11)
    assert odds_on_the_average_goalie(league, CHARTS, Rules())(shooter) == Fraction(1, 4)
    by_chart = odds_on_the_average_goalie(league, CHARTS, Rules(shootout="chart"))
    assert by_chart(shooter) == Fraction(3, 4) / 6 + Fraction(1, 4) / 2


def attempts_by(league, cell_of, settings, seasons):
    """Goals and attempts in each cell, from shootouts so long that every skater shoots."""
    settings = settings | {"rules.shootout_rounds": 100, "rules.overtime_cards": 0, "season.playoffs": "none"}
    rows = Simulator(setup_for(league, settings)).play(1, seasons, ["attempts"])["attempts"]
    pairs, which = np.unique(rows["shooter_id"] * 1000 + rows["goalie_id"], return_inverse=True)
    cells = defaultdict(lambda: np.zeros(2, int))
    for pair, goals, tries in zip(pairs, np.bincount(which, rows["goal"]), np.bincount(which), strict=True):
        cells[cell_of(league.players[pair // 1000], league.players[pair % 1000])] += int(goals), tries
    return cells


def assert_fits(goals, tries, odds):
    goals, tries, odds = (np.array(column, float) for column in (goals, tries, odds))
    errors = (goals - tries * odds) / np.sqrt(tries * odds * (1 - odds))
    assert np.abs(errors).max() < stats.norm.isf(1e-4 / len(errors))
    assert (errors**2).sum() < stats.chi2.isf(1e-4, len(errors))


def test_the_kernel_scores_at_the_exact_odds_in_all_63_cells():
    league = small_league(teams_of([7]))
    goalies = [replace(goalie, save_stars=int(goalie.team[1]) / 2) for goalie in league.goalies]
    cells = attempts_by(
        replace(league, goalies=tuple(goalies)),
        lambda shooter, goalie: (shooter.shot_stars, goalie.save_stars),
        {"rules.shootout": "chart", "rules.penalty_shot": "chart"},
        seasons=1000,
    )
    goals, tries = np.array(list(cells.values())).T
    assert len(cells) == 63 and tries.min() > 4000  # one face of the third die is 14 standard errors
    assert_fits(goals, tries, [chart_odds(CHARTS, *cell) for cell in cells])


SWITCHED = {"goal_split_bonus": 4, "one_on_one_rebound_goal": False, "one_on_one_defense_handicap": False}


@pytest.mark.parametrize(("fatigued", "rules"), [(False, {}), (True, {}), (False, SWITCHED)])
def test_the_kernel_scores_at_the_exact_odds_by_the_base_method(fatigued, rules):
    league = read_league(SAMPLE)
    league = replace(league, goalies=tuple(replace(goalie, fatigue=0) for goalie in league.goalies))
    cells = attempts_by(
        league,
        lambda shooter, goalie: base_odds(shooter, goalie, Rules(**rules), fatigued),
        {"rules.fatigue": fatigued, "rules.hot_goalies": False, "rules": rules},
        seasons=100,
    )
    assert cells.pop(0, [0])[0] == 0
    cells = {odds: cell for odds, cell in cells.items() if cell[1] * odds > 50}
    assert len(cells) > 200
    assert_fits(*np.array(list(cells.values())).T, list(cells))


@pytest.mark.parametrize("rules", [{}, {"shootout": "chart"}, {"shootout": "chart", "shootout_rounds": 10}])
def test_the_conversion_to_expect_is_within_a_point_of_what_is_played(rules):
    setup = setup_for(read_league(SAMPLE), {"rules": rules, "rules.overtime_cards": 0})
    attempts = Simulator(setup).play(1, 150, ["attempts"])["attempts"]
    assert expected_conversion(setup) == pytest.approx(attempts["goal"][attempts["number"] > 0].mean(), abs=0.01)
