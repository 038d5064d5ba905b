"""Random leagues and hard cases. test_bounds.py runs these again in a process where numba checks every index."""

import os
import runpy
from dataclasses import replace

import numpy as np
import pytest

import sim
from sim.files.config import setup_for
from sim.files.league import read_league, write_league
from sim.kernel.simulator import Simulator
from sim.model.league import MAX_PLAYERS_A_TEAM, MAX_TEAMS
from sim.model.tables import TABLES
from tests.kernel.random_leagues import random_league
from tests.kernel.referee import check_plays, check_season
from tests.kernel.tabletop import Tables, column, plain_setup
from tests.places import SHARED, needs_shared

SMALLEST = (9, 4, 1)
SHOOTING = ("outside", "inside", "rebound")


def refereed(league, settings, plays=True):
    """The second season, which must not depend on the first."""
    setup = setup_for(league, settings)
    both, alone = Simulator(setup).play(1, 2, TABLES), Simulator(setup).play(2, 1, TABLES)
    for name, rows in both.items():
        assert np.array_equal(rows[rows["season"] == 2], alone[name]), name
    played = Tables(alone, setup)
    check_season(played)
    if plays:
        check_plays(played)
    return played


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" not in os.environ, reason="test_bounds.py runs it")
def test_an_index_out_of_range_is_caught():
    setup = plain_setup(["DRIVE-SELF"], cards={"*": {"penetration": 9}}, charts={"tendency": {"tries": [20] * 4}})
    with pytest.raises(IndexError):
        Simulator(setup).play(1, 1, TABLES)


@pytest.mark.parametrize("seed", range(120))
def test_random_league(seed):
    refereed(*random_league(seed), plays=seed < 30)


@pytest.mark.parametrize("seed", range(10))
def test_random_leagues_are_legal(seed, tmp_path):
    league, _ = random_league(seed)
    write_league(league, tmp_path)
    assert read_league(tmp_path).players == league.players


def hard_case(seed, deck=None, skaters=None, goalies=None, charts=None, rules=None, **shape):
    """A random league with these things made so."""
    league, settings = random_league(seed, **{"teams": 3, "what_ifs": False} | shape)
    deck = {"action_deck": {"cards": deck * (30 // len(deck))}} if deck else {}
    league = replace(
        league,
        skaters=tuple(replace(card, **skaters or {}) for card in league.skaters),
        goalies=tuple(replace(card, **goalies or {}) for card in league.goalies),
        charts=league.charts | deck | (charts or {}),
    )
    # A switch that is off, or a dial that is turned, would make it an easier case.
    settings = {name: value for name, value in settings.items() if not name.startswith("rules.")}
    rules = {f"rules.{name}": value for name, value in (rules or {}).items()}
    return league, settings | {"season.best_of": 1} | rules


def penalty_chart(**shares):
    row = {"minor": 0, "both": 0, "fight": 0, "misconduct": 0} | shares
    return {"penalty": dict.fromkeys(["AA", "A", "B", "C", "D"], row)}


def split_deck(**card):
    return {"split_deck": {"cards": [{"rebound": "O-ANY", "loose": "D-C", "assists": "C0 LW0 RD0"} | card]}}


NOBODY_SCORES = {
    "skaters": dict.fromkeys(SHOOTING, column("LOSE")),
    "rules": {"shootout": "base", "penalty_shot": "base"},
}
EVERYBODY_SCORES = {"skaters": dict.fromkeys(SHOOTING, column("GOAL")), "deck": [{"play": "IN-SELF"}]}
ALL_PENALTIES = {"skaters": {"defending": column("PENALTY")}, "deck": [{"play": "DEFENSE"}]}

# What each case is made of, and how its tables show that it was as hard as it was meant to be.
HARD_CASES = {
    "the smallest rosters, with a single goalie": (
        {"roster": SMALLEST},
        lambda played: len(played.skater_games) == 13 * len(played.goalie_games) == 26 * len(played.games),
    ),
    "an odd number of teams": ({"teams": 7}, lambda played: len(played.standings) == 7),
    "everyone hurt": (
        {
            "roster": SMALLEST,
            "deck": [{"play": "OUT-ANY", "injury": True}],
            "skaters": {"injury": "F"},
            "charts": split_deck(injury=True) | {"injury_length": {"rolls": ["RATING"] * 11}},
            "rules": {"injuries": True},
        },
        lambda played: len(played.injuries) > 26 * len(played.games),
    ),
    "every goalie hurt": (
        {
            "deck": [{"play": "IN-ANY", "injury": True}],
            "roster": (12, 6, 3),
            "charts": split_deck(injury=True)
            | {"injured_position": dict.fromkeys(["LW", "C", "RW", "LD", "RD"], 0) | {"G": 20}},
            "rules": {"injuries": True, "pull_goalie": False},
        },
        lambda played: len(played.goalie_games) == 4 * len(played.games),
    ),
    "everyone fights": (
        ALL_PENALTIES | {"roster": SMALLEST, "charts": penalty_chart(fight=20)},
        lambda played: len(played.penalties) >= 180 * len(played.games),
    ),
    "everyone has a misconduct": (
        ALL_PENALTIES | {"roster": SMALLEST, "charts": penalty_chart(misconduct=20)},
        lambda played: len(played.penalties) >= 30 * len(played.games),
    ),
    "penalties on the last cards of periods and games": (
        ALL_PENALTIES | {"charts": penalty_chart(minor=10, both=10), "rules": {"pull_goalie": True}},
        lambda played: {(1, 1120), (1, 1160), (3, 1120), (3, 1160)} <= set(played.select("penalties", "period time_s")),
    ),
    "nobody scores": (
        NOBODY_SCORES,
        lambda played: not played.goals and 200 in played.select("attempts", "number"),
    ),
    "identical records": (
        {"teams": 5, "skaters": NOBODY_SCORES["skaters"], "rules": {"shootout": "none", "penalty_shot": "base"}},
        lambda played: all(row.ties == row.games for row in played.standings),
    ),
    "everybody scores": (
        EVERYBODY_SCORES | {"rules": {"pull_goalie": False, "shootout": "base"}},
        lambda played: len(played.goals) >= 90 * len(played.games),
    ),
    "both teams score on every power play": (
        {
            "deck": ALL_PENALTIES["deck"],
            "skaters": ALL_PENALTIES["skaters"] | EVERYBODY_SCORES["skaters"],
            "charts": penalty_chart(minor=15, both=5)
            | {
                "power_play": {
                    str(roll): {"test": "4s", "at_least": 0, "short_handed": "BKW-LD", "strong": ["IN-ANY"], "weak": []}
                    for roll in range(1, 21)
                }
            },
        },
        lambda played: all(game.ending != "REG" or game.home_goals > 20 for game in played.games),
    ),
    "a penalty shot on every card": (
        {"deck": [{"play": "BKW-SELF"}], "charts": {"odds": {"penalty_shot": 20}}} | NOBODY_SCORES,
        lambda played: len(played.select("attempts", "game", game=len(played.games))) == 690,
    ),
    "endless rebounds": (
        {"deck": [{"play": "REB-SELF"}], "skaters": {"rebound": column("X-REB")}, "charts": split_deck(), "teams": 2},
        lambda played: played.games[-1].home_shots + played.games[-1].visitor_shots == 690 * 20,
    ),
    "endless goalie penalties": (
        {
            "teams": 2,
            "roster": SMALLEST,
            "deck": [{"play": "OUT-SELF"}],
            "skaters": dict.fromkeys(SHOOTING, column("GOALIE RATING")),
            "goalies": {"rolls": column("PENALTY")},
            "charts": {
                "faceoff": {edge: ["H-C"] * 20 for edge in ("even", "plus_1", "plus_2")},
                "tendency": {"tries": [0] * 4},
            },
        },
        lambda played: len(played.select("penalties", "game", game=len(played.games))) == 690 * 20 * 2,
    ),
    "nobody within his span": (
        {"skaters": {"first_game": 999}, "goalies": {"first_game": 999}},
        lambda played: len(played.skater_games) == 13 * len(played.goalie_games) == 26 * len(played.games),
    ),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", HARD_CASES)
def test_hard_case(name, seed):
    made_so, was_hard = HARD_CASES[name]
    assert was_hard(refereed(*hard_case(seed, **made_so)))


@pytest.mark.parametrize(
    "shape",
    [
        {"teams": MAX_TEAMS, "roster": SMALLEST},
        {"teams": 2, "roster": (MAX_PLAYERS_A_TEAM - 5, 4, 1)},
        {"teams": 2, "roster": (9, MAX_PLAYERS_A_TEAM - 10, 1)},
        {"teams": 2, "roster": (9, 4, MAX_PLAYERS_A_TEAM - 13)},
    ],
)
def test_the_largest_that_are_allowed(shape):
    league, settings = hard_case(3, **shape)
    refereed(league, settings | {"season.playoff_teams": shape["teams"]})


@needs_shared
def test_the_independent_audit(tmp_path):
    """It knows nothing of spans, moves, kept results or rule 13.18, and takes an empty net to last three cards."""
    as_it_knows = {"rules.pull_goalie_cards": 3, "rules.pull_goalie_chart": False, "rules.shootout_repeats": False}
    cases = [random_league(seed, what_ifs=False) for seed in range(200, 205)]
    cases += [hard_case(2, **HARD_CASES[name][0]) for name in ("everyone hurt", "nobody scores", "everybody scores")]
    for number, (league, settings) in enumerate(cases):
        write_league(league, tmp_path / f"league{number}")
        out, settings = tmp_path / f"run{number}", settings | as_it_knows | {"detail": "plays"}  # the same kernel
        sim.run(league=tmp_path / f"league{number}", seasons=3, out=out, workers=1, settings=settings, quiet=True)
        assert runpy.run_path(str(SHARED / "audit.py"))["audit"](out) == [], number
