"""The real-against-simulated table, checked against plain pandas and planted errors."""

import json
from dataclasses import replace
from itertools import cycle

import numpy as np
import pandas as pd
import pytest

import sim
from sim.analysis.accuracy import Replayed, accuracy, real_against_simulated
from sim.files.league import read_league, write_league
from tests.places import SAMPLE, hockeysim

SEASONS = 4


def played(league, folder, **settings):
    write_league(league, folder / "league")
    return sim.run(league=folder / "league", seasons=SEASONS, out=folder / "run", settings=settings, quiet=True)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return played(read_league(SAMPLE), tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def league(plain):
    """Its real statistics are the plain run's means, but for 10 more goals by the first skater and 2 by each team."""
    league = read_league(SAMPLE)
    skaters, goalies = (
        table.drop(columns="team").groupby("player_id").mean() for table in (plain.skater_seasons, plain.goalie_seasons)
    )
    skaters.loc[0, "goals"] += 10
    teams = plain.standings.groupby("team", observed=True).mean()
    teams["goals_for"] += 2 - teams.shootout_wins
    teams["goals_against"] -= teams.shootout_losses

    def with_real(cards, table):
        return tuple(replace(card, real=real) for card, real in zip(cards, table.to_dict("records"), strict=True))

    return replace(
        league,
        teams=with_real(league.teams, teams.loc[[team.team for team in league.teams]]),
        skaters=with_real(league.skaters, skaters),
        goalies=with_real(league.goalies, goalies),
    )


@pytest.fixture(scope="module")
def run(league, tmp_path_factory):
    return played(league, tmp_path_factory.mktemp("planted"))


def test_only_the_planted_errors_show(plain, run):
    table = accuracy(run).set_index("key")
    regulars = (plain.skater_seasons.groupby("player_id").games.mean() >= 40).sum()
    goals = plain.skater_seasons.goals.sum() / SEASONS
    games = plain.games[plain.games.playoff_round == 0]
    expected = dict.fromkeys(table.index, 0.0) | {
        "goals": goals / (goals + 10) - 1,
        "assists_per_goal": 10 / goals,
        "skater_goals": (10**2 / regulars) ** 0.5,
        "team_goals_for": 2,
        "skater_plus_minus": 1,
        "team_points": 1,
        "power_plays": pd.concat([games.home_pp_chances, games.visitor_pp_chances]).mean(),
        "shootout_conversion": plain.attempts[plain.attempts.kind == "shootout"].goal.mean(),
    }
    assert len(table) == 18 and table.value.to_dict() == pytest.approx(expected, abs=1e-6)
    assert table.simulated["goals"] == pytest.approx(goals * SEASONS / len(games))
    assert table.within["team_goals_for"] and table.within["skater_goals"] == (regulars >= 100)


def test_the_largest_miss_is_named(league, run):
    miss = Replayed(run).misses().iloc[0]
    assert (miss.key, miss["name"], miss.real - miss.simulated) == ("skater_goals", league.skaters[0].name, 10)


def test_a_season_of_another_length_is_scaled_to_the_real_one(league, tmp_path):
    run = played(replace(league, schedule=()), tmp_path, **{"season.games": 2 * league.season_games})
    teams, skaters = real_against_simulated(run, "teams"), real_against_simulated(run)
    assert teams.points.sum() == pytest.approx(run.standings.points.sum() / SEASONS / 2)
    assert skaters.goals.sum() == pytest.approx(run.skater_seasons.goals.sum() / SEASONS / 2)


def test_a_league_without_shootouts_has_the_older_limits(league, tmp_path):
    table = accuracy(played(replace(league, settings={"rules": {"shootout": "none"}}), tmp_path)).set_index("key")
    assert (table.high["goals"], table.measure["skater_pim"], table.low["skater_pim"]) == (0.02, "r", 0.95)
    assert "shootout_conversion" not in table.index


def test_validate_prints_the_table_and_json(league, run):
    text = hockeysim("validate", run.folder).stdout
    assert "Skater goals" in text and league.skaters[0].name in text and "not a forecast" in text
    figures = json.loads(hockeysim("validate", run.folder, "--json").stdout)["figures"]
    assert [figure["value"] for figure in figures] == accuracy(run).value.tolist()


def test_a_league_with_no_real_statistics_is_refused(plain):
    with pytest.raises(sim.InputError, match="no real statistics"):
        accuracy(plain)


def test_a_figure_below_its_lower_limit_is_not_met(league, tmp_path):
    """Plus/minus is turned upside down, so r is -1. Real shots are doubled, so the run has 50% too few."""
    skaters = tuple(
        replace(card, real={**card.real, "plus_minus": -card.real["plus_minus"], "shots": 2 * card.real["shots"]})
        for card in league.skaters
    )
    table = sim.validate(played(replace(league, skaters=skaters), tmp_path)).figures.set_index("key")
    assert table.value[["skater_plus_minus", "shots"]].tolist() == pytest.approx([-1, -0.5])
    assert table.within[["skater_plus_minus", "shots", "team_points"]].tolist() == [False, False, True]


def test_validate_from_python_takes_a_run_or_its_folder(league, run):
    validation = sim.validate(str(run.folder))
    assert validation.figures.equals(sim.validate(run).figures) and len(validation.skaters) == len(league.skaters)
    assert "Skater goals" in repr(validation) and "<table" in validation._repr_html_()


def test_the_shape_of_games_is_given_where_the_schedule_has_results(league, run, tmp_path):
    assert sim.validate(run).shape.empty and "shape" not in repr(sim.validate(run))
    scores = cycle([(3, 2, "SO"), (1, 0, "SO"), (0, 6, ""), (4, 1, "")])
    schedule = tuple(
        replace(game, home_goals=home, visitor_goals=visitor, ending=ending)
        for game, (home, visitor, ending) in zip(league.schedule, scores, strict=False)
    )
    timed = tuple(replace(card, real={**card.real, "minutes": card.real["toi_s"] / 60}) for card in league.skaters)
    results = played(replace(league, schedule=schedule, skaters=timed), tmp_path)
    shape = sim.validate(results).shape.set_index("key")
    real = {"shootouts": 0.5, "home_wins": 0.75, "won_by_1": 0.5, "won_by_3": 0.25, "won_by_5": 0.25, "shutouts": 3 / 8}
    assert shape.real[list(real)].to_dict() == real
    assert shape.real["goals_spread"] == pytest.approx(np.std([2, 2, 0, 0, 0, 6, 4, 1]))

    games = results.games.query("playoff_round == 0")
    margin = games.home_goals - games.visitor_goals
    assert shape.simulated[["won_by_2", "margin_spread"]].tolist() == pytest.approx(
        [(margin.abs() == 2).mean(), margin.std(ddof=0)]
    )
    assert shape.value[["ice_time", "skater_pp_goals"]].tolist() == pytest.approx([0, 0], abs=1e-3)
    assert shape.within[["won_by_2", "shootouts", "ice_time"]].tolist() == [False, False, True]
    assert "Won by three" in sim.report(results).path.read_text(encoding="utf-8")


def test_an_older_season_is_held_to_its_ties_shutouts_empty_nets_and_regulars(league, tmp_path):
    counts = {"ties": 8, "shutouts": 2, "empty_net_against": 5}
    benched = replace(league.skaters[0], games=0)
    older = replace(
        league,
        teams=tuple(replace(team, real={**team.real, **counts}) for team in league.teams),
        skaters=(benched, *league.skaters[1:]),
        settings={"rules": {"shootout": "none", "pull_goalie": True, "long_absences": True}},
    )
    run = played(older, tmp_path)
    table, games = accuracy(run).set_index("key"), run.games[run.games.playoff_round == 0]
    empty_nets = run.skater_seasons.goals.sum() - run.goalie_seasons.goals_against.sum()
    rows = table.loc[["ties", "goalie_shutouts", "empty_net_goals"]]
    assert rows.real.tolist() == [32, 16, 40]
    assert (SEASONS * rows.simulated).tolist() == pytest.approx(
        [(games.ending == "TIE").sum(), run.goalie_seasons.shutouts.sum(), empty_nets]
    )
    assert table.high["ties"] == pytest.approx(2 * (32 * (1 - 32 * SEASONS / len(games))) ** 0.5 / 32)
    assert (table.simulated["left_out"], table.within["left_out"]) == (1, False)
    assert "top_ten_plus_minus" in table.index and "overtimes" not in table.index
