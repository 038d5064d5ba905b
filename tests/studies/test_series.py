"""Rule 15.7."""

import json
import shutil
from dataclasses import replace
from math import comb, sqrt

import numpy as np
import pytest
from scipy.stats import binomtest

import sim
from sim import InputError
from sim.kernel.simulator import Simulator
from sim.studies.series import Entrant, play_series, read_entrant, series_odds, series_setup
from tests.places import SAMPLE, hockeysim

ASH, BAY = read_entrant(f"{SAMPLE}:ASH"), read_entrant(f"{SAMPLE}:BAY")


def odds(first, second, times, best_of=7, workers=None, **settings):
    setup = series_setup(first, second, best_of, {"settings": settings})
    return series_odds(first, second, setup, play_series(setup, times, workers))


def changed(entrant, **league):
    return Entrant(replace(entrant.league, **league), entrant.team)


def every_skater(entrant, **card):
    return changed(entrant, skaters=tuple(replace(skater, **card) for skater in entrant.league.skaters))


def test_two_copies_of_a_team_split_evenly_with_home_ice_swapped():
    copy = Entrant(replace(ASH.league, name="A copy"), ASH.team)
    at_home, away = odds(ASH, copy, 10_000, seed=1), odds(copy, ASH, 10_000, seed=2)
    share = (at_home["teams"][0]["wins"] + away["teams"][1]["wins"]) / 20_000
    assert abs(share - 0.5) < 3 * sqrt(0.25 / 20_000)


def test_lengths_follow_from_the_odds_of_one_game():
    """With no home edge, injuries or changes in goal, every game between copies is a coin toss."""
    even = ["H-LD", "V-LD"] * 10
    charts = {"action_deck": {"cards": [{"play": "DEFENSE"}, {"play": "PASS"}] * 15}, "faceoff": {"even": even}}
    fair = changed(ASH, charts=charts, goalies=ASH.league.goalies[:1])
    for team in odds(fair, fair, 10_000, **{"rules.fatigue": False})["teams"]:
        for length, share in team["in_games"].items():
            expected = comb(int(length) - 1, 3) / 2 ** int(length)
            assert abs(share - expected) < 3.5 * sqrt(expected * (1 - expected) / 10_000)


def test_the_first_team_has_home_ice_even_if_it_is_the_worse():
    hopeless = every_skater(BAY, outside=("X",) * 11, inside=("X",) * 11, rebound=("X",) * 11)
    games = Simulator(series_setup(hopeless, ASH)).play(1, 1)["games"]
    assert games["home"][games["playoff_round"] == 1].tolist() == [0, 0, 1, 1]
    loser, winner = odds(hopeless, ASH, 200)["teams"]
    assert (loser["chance"], loser["goals_per_game"], winner["in_games"]["4"]) == (0, 0, 1)
    assert loser["margin"] > 0


def test_the_interval_is_wilsons_and_the_figures_add_up():
    answer = odds(ASH, BAY, 777, best_of=3)
    for team in answer["teams"]:
        assert (team["low"], team["high"]) == pytest.approx(binomtest(team["wins"], 777).proportion_ci(method="wilson"))
        assert list(team["in_games"]) == ["2", "3"]
        assert sum(team["in_games"].values()) == pytest.approx(team["chance"])
    assert sum(team["wins"] for team in answer["teams"]) == 777
    points = [scorer["points"] for scorer in answer["scorers"]]
    assert points == sorted(points, reverse=True)
    assert not answer["across_leagues"]


def test_the_seed_matters_and_the_number_of_workers_does_not():
    assert odds(ASH, BAY, 1600, workers=1) == odds(ASH, BAY, 1600, workers=3) != odds(ASH, BAY, 1600, seed=5)


def test_the_first_league_gives_rules_charts_and_lineup_but_each_its_own_injury_ratings():
    own = {"rules": {"injuries": False}, "season": {"playoffs": "none", "points": {"win": 0}}}
    first = changed(every_skater(ASH, games=42), forwards=9, settings=own, charts={"odds": {"empty_net": 3}})
    second = changed(every_skater(BAY, games=42), season_games=42)
    setup = series_setup(first, second)
    assert (setup.league.forwards, setup.settings.rules.injuries, setup.charts["odds"]["empty_net"]) == (9, False, 3)
    ratings = {(card.team, card.injury) for card in setup.league.skaters if not card.is_defenseman}
    assert ratings == {("ASH", "D"), ("BAY", "AAA")}  # 41 games of 82, and all 82
    assert series_setup(second, first).settings.rules.injuries


def test_only_those_there_at_the_end_play_unless_the_team_is_short():
    left, came, *others = ASH.league.skaters
    traded = changed(ASH, skaters=(replace(left, last_game=83), replace(came, first_game=84), *others))
    games = play_series(series_setup(traded, BAY, 1), 50)["games"]
    assert games[:2].tolist() == [0, 50]
    setup = series_setup(every_skater(ASH, last_game=10), BAY, 1)
    ours = np.array([card.team == "ASH" for card in setup.league.skaters])
    assert play_series(setup, 50)["games"][ours].sum() == 50 * (9 + 4)


def test_a_player_can_be_sat_out():
    answer = odds(ASH, BAY, 100, moves=[{"player": "Carl Ginkgo", "to": "out"}])
    assert "Carl Ginkgo" in [scorer["name"] for scorer in odds(ASH, BAY, 100)["scorers"]]
    assert "Carl Ginkgo" not in [scorer["name"] for scorer in answer["scorers"]]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("ASH", "is not LEAGUE:TEAM"),
        ("builtin:", "is not LEAGUE:TEAM"),
        (r"C:\leagues\1975", "is not LEAGUE:TEAM"),
        (r"C:\leagues\1975:PHI", r"C:\\leagues\\1975: there is no such folder"),
        (f"{SAMPLE}:ASHH", "did you mean ASH"),
    ],
)
def test_a_team_that_cannot_be_found(written, message):
    with pytest.raises(InputError, match=message):
        read_entrant(written)


def test_a_setting_that_would_do_nothing_is_refused():
    with pytest.raises(InputError, match=r"season\.playoffs has no part in a series"):
        series_setup(ASH, BAY, 7, {"settings": {"season.playoffs": "none"}})


def test_from_python():
    answer = sim.series(f"{SAMPLE}:ASH", f"{SAMPLE}:BAY", best_of=3, times=200, quiet=True)
    assert answer.teams.wins.sum() == 200
    assert list(answer.teams.in_games_2 + answer.teams.in_games_3) == pytest.approx(list(answer.teams.chance))
    assert answer.scorers.name[0] in answer._repr_html_()
    with pytest.raises(InputError, match="times=0 is not from 1"):
        sim.series(f"{SAMPLE}:ASH", f"{SAMPLE}:BAY", times=0)


@pytest.mark.slow
def test_the_command(tmp_path):
    other = shutil.copytree(SAMPLE, tmp_path / "other")
    (other / "league.toml").write_text('name = "[red]Old days"\nseason_games = 84\n')
    printed = hockeysim("series", f"{SAMPLE}:ashford anvils", f"{other}:ASH", "--times", 300).stdout
    assert "Ashford Anvils (ASH2, [red]Old days)" in printed
    assert "fitted to its own era" in printed
    answer = json.loads(hockeysim("series", f"{SAMPLE}:ASH", f"{SAMPLE}:BAY", "--json", "--best-of", 1).stdout)
    assert answer == odds(ASH, BAY, 10_000, best_of=1)
    refused = hockeysim("series", f"{SAMPLE}:ASH", f"{SAMPLE}:BAY", "--best-of", 4)
    assert (refused.returncode, "--best-of 4 is not an odd number" in refused.stderr) == (2, True)
