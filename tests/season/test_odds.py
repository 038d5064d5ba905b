"""Odds are shown as certain only once they are."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest

import sim
from sim.display.terminal import as_text
from sim.files.config import setup_for
from sim.files.league import write_league
from sim.kernel.simulator import Simulator
from sim.model.league import Fixture
from sim.reports.run import NOBODY_STANDS_OUT, _most_points, _title
from sim.runs.standings import mean_standings, with_margins
from tests.files.leagues import small_league, teams_of

FOUR = teams_of([4])


def runaway(folder, played):
    """Of 24 games each, T0 has won all so far, and the others their home games among themselves. Two go through."""
    pairs = list(permutations([team.team for team in FOUR], 2)) * 4
    games = [Fixture(visitor=visitor, home=home) for visitor, home in pairs]
    games[:played] = [replace(game, home_goals=2, visitor_goals=3 * (game.visitor == "T0")) for game in games[:played]]
    settings = {"season": {"keep_results": True, "best_of": 1}}
    write_league(small_league(FOUR, schedule=tuple(games), settings=settings), folder / "league")
    return folder / "league"


def line_of(result, team):
    lines = as_text(result.view()).splitlines()
    return next(line for line in lines if line.startswith(team)).removeprefix(team).split()


@pytest.mark.parametrize(("played", "shown"), [(24, ">99.9%"), (36, "100.0%")])
def test_a_runaway_leader_is_not_certain_until_it_has_clinched(tmp_path, played, shown):
    """At halfway it has 24 points to the others' 8, and two of them could reach 28. Later none can reach its 36."""
    league = runaway(tmp_path, played)
    sim.season.start(tmp_path / "season", league=league)
    odds = sim.season.odds(tmp_path / "season", times=50, workers=1, quiet=True)
    run = sim.run(league=league, seasons=50, out=tmp_path / "run", workers=1, quiet=True)
    assert line_of(odds, "Town 0")[0] == shown and shown in line_of(run, "Town 0")
    for table in (odds.table, sim.analysis.playoff_odds(run)):
        leader = table.iloc[0]
        assert (leader.playoffs, leader.playoffs_low == 1) == (1, played == 36)
        assert leader.title_low < leader.title < leader.title_high


@pytest.mark.parametrize(("left", "certain"), [(("T1", "T2"), True), (("T1", "T3", "T2", "T3"), False)])
def test_a_team_has_clinched_if_its_rivals_cannot_both_catch_it(left, certain):
    """Two go through. T0 has finished with 6 points and three wins. T1 and T2 have 5, and a game left."""
    points = pd.DataFrame({"team": ["T0", "T1", "T2", "T3"], "points_now": [6, 5, 5, 0]})
    to_play = [Fixture(visitor=visitor, home=home) for visitor, home in zip(left[::2], left[1::2], strict=True)]
    done = [("T0", "T1"), ("T0", "T2"), ("T0", "T3"), ("T1", "T2"), ("T1", "T3"), ("T2", "T3")]
    games = (Fixture(visitor=visitor, home=home) for visitor, home in done)
    played = [replace(game, visitor_goals=1, home_goals=0) for game in games if game not in to_play]
    settings = {"season.keep_results": True, "season.playoff_teams": 2}
    setup = setup_for(small_league(FOUR, schedule=(*played, *to_play)), settings)
    odds = with_margins(points.assign(playoffs=[1, 0.5, 0.5, 0], title=0.25), 100, setup)
    assert (odds.playoffs_low[0] == 1) == certain


def test_a_team_with_a_bye_is_sure_of_the_next_round_and_docked_points_count(tmp_path):
    folder = tmp_path / "season"
    sim.season.start(folder, league=runaway(tmp_path, 44), settings={"season.playoff_teams": 3})
    sim.season.dock(folder, "T0", 40)
    odds = sim.season.odds(folder, times=20, workers=1, quiet=True).table.set_index("team")
    assert odds.playoffs_high["T0"] == 0
    sim.season.undo(folder)
    sim.season.play(folder, games=4)
    odds = sim.season.odds(folder, times=20, workers=1, quiet=True).table.set_index("team")
    assert odds.index[odds.round_2_low == 1].tolist() == ["T0"]


def test_in_the_playoffs_a_team_is_out_once_it_loses_a_series(tmp_path):
    folder = tmp_path / "season"
    sim.season.start(folder, league=runaway(tmp_path, 48), settings={"season.playoff_teams": 4})
    sim.season.play(folder, games=1)
    odds = sim.season.odds(folder, times=20, workers=1, quiet=True).table
    assert (odds.playoffs_low == 1).all() and (odds.title_high == 0).sum() == 1
    assert sorted(odds.round_2[odds.round_2_low == odds.round_2_high]) == [0, 1]


@pytest.mark.parametrize("playoffs", ["league", "conference", "division", "division_winners", "wildcard"])
def test_what_is_called_certain_always_happens(playoffs):
    league, dice = small_league(teams_of([6, 6], [6, 6])), np.random.default_rng(1)
    settings = {"season.playoffs": playoffs, "season.playoff_teams": 16, "season.best_of": 1, "season.games": 20}
    games = list(setup_for(league, settings).to_play)
    # The first teams mostly win, so that some divisions are far better than others.
    for number, game in enumerate(games[:-24]):
        home_wins = int(game.home[1:]) + dice.normal(0, 12) < int(game.visitor[1:])
        games[number] = replace(game, home_goals=2 * home_wins, visitor_goals=1)
    setup = setup_for(replace(league, schedule=tuple(games)), settings | {"season.keep_results": True})
    teams = pd.DataFrame(map(vars, league.teams))
    finishes = mean_standings(teams, [Simulator(setup).play(1, 300, ["standings"])["standings"]], 300)
    odds = with_margins(finishes, 300, setup)
    certain = odds.playoffs[odds.playoffs_low == odds.playoffs_high]
    assert set(certain) == {0, 1} and len(certain) > 5


@pytest.mark.parametrize("docked", [0, 3])
def test_nobody_is_called_in_or_out_while_any_results_could_prove_it_wrong(docked):
    """Two of four go through. Every finish of the last three games is tried, and a tie on points may go either way."""
    codes, dice, called = [team.team for team in FOUR], np.random.default_rng(docked), set()
    pairs, awards = list(permutations(range(4), 2)), [(2, 0), (0, 2), (2, 1), (1, 2)]
    schedule = tuple(Fixture(visitor=codes[visitor], home=codes[home]) for visitor, home in pairs)
    setup = setup_for(small_league(FOUR, schedule=schedule), {"season.playoff_teams": 2})
    for _ in range(25):
        order, points, rows = [pairs[at] for at in dice.permutation(12)], np.array([-docked, 0, 0, 0]), []
        for visitor, home in order[3:]:
            points[[visitor, home]] += (award := awards[dice.integers(4)])
            rows.append((codes[visitor], codes[home], *award, "OT" if 1 in award else "REG", 0))
        games = pd.DataFrame(
            rows, columns=["visitor", "home", "visitor_goals", "home_goals", "ending", "playoff_round"]
        )
        ends = points + [np.bincount(np.ravel(order[:3]), np.ravel(it), 4) for it in product(awards, repeat=3)]
        ahead = (ends[:, None] > ends[:, :, None]).sum(axis=2)
        teams = pd.DataFrame({"team": codes, "points_now": points, "playoffs": 0.5, "title": 0.25})
        odds = with_margins(teams, 100, setup, games)
        out = (odds.title_low == odds.title_high).to_numpy()
        sure = (odds.playoffs_low == odds.playoffs_high).to_numpy() & ~out
        assert (ahead[:, out] >= 2).all() and ((ends[:, None] >= ends[:, :, None]).sum(axis=2)[:, sure] <= 2).all()
        called |= {name for name, teams in (("out", out), ("in", sure)) if teams.any()}
    assert called == {"in", "out"}


@pytest.mark.parametrize(("titles", "named"), [([19, 18, 13], False), ([30, 17, 13], False), ([40, 17, 13], True)])
def test_a_title_favourite_is_named_only_if_it_stands_out(titles, named):
    teams = pd.DataFrame({"name": list("ABC"), "title": np.divide(titles, 100), "title_low": 0.1, "title_high": 0.5})
    assert _title(teams, 100).answer == ("A" if named else NOBODY_STANDS_OUT)


@pytest.mark.parametrize("seasons", [2, 5, 20, 100])
def test_one_of_two_equals_is_seldom_given_the_best_record(seasons):
    def named(gap):
        points = dice.normal([[90 + gap], [90]], 8, (2, seasons))
        low, high = np.quantile(points, [0.05, 0.95], axis=1, method="inverted_cdf")
        rows = pd.DataFrame({"name": list("AB"), "points": points.mean(axis=1), "low": low, "high": high})
        return _most_points("", rows.sort_values("points", ascending=False), seasons).answer

    dice = np.random.default_rng(seasons)
    assert np.mean([named(0) != NOBODY_STANDS_OUT for _ in range(150)]) < 0.1  # 5%, and three standard errors
    assert named(400 / seasons) == "A"
