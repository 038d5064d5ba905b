"""Tuning, on questions whose smallest answer is known."""

import json
import shutil
from dataclasses import replace
from itertools import product
from unittest import mock

import numpy as np
import pytest
from typer.testing import CliRunner

import sim
from sim.analysis.metrics import METRICS, exact_metrics
from sim.analysis.odds import expected_conversion
from sim.cli.app import app
from sim.files.config import read_setup
from sim.files.league import write_league
from sim.runs import pool
from sim.studies.tuning.dials import Dial
from sim.studies.tuning.search import Option, Plan
from sim.studies.tuning.trials import read_targets
from tests.files.leagues import small_league
from tests.places import PROJECT, SAMPLE

CHART = {"rules.shootout": "chart"}


@pytest.fixture(scope="module")
def even(tmp_path_factory):
    """Every shooter is ★ and every goalie ☆☆, so the chart gives 1/2, and a deke or a shot does too."""
    league, folder = small_league(), tmp_path_factory.mktemp("even")
    write_league(replace(league, skaters=tuple(replace(skater, shot_stars=1) for skater in league.skaters)), folder)
    return folder


@pytest.fixture
def no_page():
    with mock.patch("sim.studies.tuning.write_report"), mock.patch("sim.studies.tuning.report_file"):
        yield


def tune(out, targets, free, league=SAMPLE, seasons=32, **more):
    return sim.tune(targets=targets, free=free, league=league, seasons=seasons, out=out, workers=1, quiet=True, **more)


@pytest.mark.parametrize(
    ("name", "wanted", "ends"),
    [
        ("goals_per_game", "5.9..6.1", (5.9, 6.1)),
        ("goals_per_game", "5.6 ± 0.15", (5.45, 5.75)),
        ("goals_per_game", 5, (4.9, 5.1)),
        ("goals_per_game", (6, None), (6, np.inf)),
        ("shootout_conversion", 0.32, (0.31, 0.33)),
        ("shootout_conversion", "31..33%", (0.31, 0.33)),
        ("shootout_share", "6% +- 0.5", (0.055, 0.065)),
        ("shootout_share", "..0.05", (-np.inf, 0.05)),
        ("shootout_odds_shot:3/shootout_odds_shot:0", "2..", (2, np.inf)),
    ],
)
def test_targets_are_read_as_they_are_typed(name, wanted, ends):
    (target,) = read_targets({name: wanted}, METRICS)
    assert (target.low, target.high) == ends


@pytest.fixture(scope="module")
def third(even, tmp_path_factory):
    free = ["charts.net_approach", "charts.outcome"]
    targets = {"shootout_conversion": "0.32..0.35"}
    settings = CHART | {"rules.overtime_cards": 0}
    return tune(tmp_path_factory.mktemp("third"), targets, free, even, 1600, settings=settings)


def test_one_cell_is_found_where_one_cell_will_do(third):
    """A 7 that is a save takes away 6/36. No other single step takes away more than 4/36."""
    assert third.met and third.changes == {"charts.net_approach.rolls.7": "SAVE"}
    (row,) = third.table.itertuples()
    assert row.low < 1 / 3 < row.high and row.before == pytest.approx(0.5, abs=0.02)


def test_the_page_marks_the_changed_cell_before_and_after(third, page):
    page.goto((third.folder / "report.html").as_uri())
    assert page.locator("mark").all_text_contents() == ["GOAL", "SAVE"]
    assert page.locator("table.chart").count() == 3  # and the outcome chart, to play with


def test_the_config_plays_the_reported_figures_from_anywhere_on_dice_the_search_never_saw(
    tmp_path, monkeypatch, no_page
):
    shutil.copytree(SAMPLE, tmp_path / "league")
    (tmp_path / "chart.toml").write_text("odds.penalty_shot = 5")
    given = {"rules.charts": "chart.toml", "charts.power_play.3.short_handed": False}
    monkeypatch.chdir(tmp_path)
    with mock.patch.object(pool, "play_job", wraps=pool.play_job) as played:
        tuned = tune("out", {"goals_per_game": "..6.05"}, "rules.goal_split_bonus", "league", seed=5, settings=given)
    jobs = [call.args[0] for call in played.call_args_list]
    assert [job.setup.settings.seed == 5 for job in jobs] == [False] * (len(jobs) - 2) + [True] * 2
    monkeypatch.chdir(tmp_path / "out")
    run = sim.run("tuned.toml", workers=1, quiet=True)
    assert run.setup.charts == jobs[-1].setup.charts
    assert sim.analysis.league_rates(run).value[0] == tuned.table["mean"][0] <= 6.05
    smaller = {"rules.goal_split_bonus": tuned.changes["rules.goal_split_bonus"] + 1}
    assert sim.analysis.league_rates(sim.run("tuned.toml", settings=smaller, out="less", quiet=True)).value[0] > 6.05


def test_it_finds_the_smallest_change_that_trying_every_one_finds(tmp_path, no_page):
    free = {"rules.goal_split_bonus": range(-10, 11), "rules.one_on_one_rebound_goal": [True, False]}
    start = read_setup(None, {"league": SAMPLE})
    sizes = []
    for bonus, rebound in product(*free.values()):
        rules = start.settings.rules.model_copy(update={"goal_split_bonus": bonus, "one_on_one_rebound_goal": rebound})
        odds = exact_metrics(replace(start, settings=start.settings.model_copy(update={"rules": rules})))
        if 0.235 <= odds["shootout_odds"] <= 0.245:
            sizes.append(abs(bonus) + (not rebound))
    found = tune(tmp_path, {"shootout_odds": (0.235, 0.245)}, list(free), seasons=2)
    assert found.met and 1 < min(sizes) == sum(abs(value) or 1 for value in found.changes.values())


def test_one_value_is_aimed_at_and_a_range_is_only_entered(even, tmp_path, no_page):
    """Of 36 rolls, a save on 4 takes 1.5 from 18, a save on 3 takes 1, and a save on 12 takes 0.5."""
    free = [f"charts.net_approach.rolls.{roll}=SAVE,{now}" for roll, now in ((3, "DEKE"), (4, "DEKE"), (12, "SHOT"))]
    for number, (wanted, odds) in enumerate([("0.439..0.459", 16.5 / 36), (0.449, 16 / 36)]):
        tuned = tune(tmp_path / str(number), {"shootout_odds": wanted}, free, even, 2, settings=CHART)
        assert tuned.table["mean"][0] == pytest.approx(odds)


def test_a_better_shooter_never_does_worse_nor_a_better_goalie(even, tmp_path, no_page):
    """★ on ☆☆ must fall from 3 to 1, and so must each cell to its left or below it that has more."""
    tuned = tune(tmp_path, {"shootout_odds": "..0.3"}, "charts.outcome", even, 2, settings=CHART)
    outcome = np.array(list(read_setup(tuned.config).charts["outcome"].values()))
    assert (np.diff(outcome, axis=1) >= 0).all() and (np.diff(outcome, axis=0) <= 0).all()
    usual = np.array(list(read_setup(None, {"league": even}).charts["outcome"].values()))
    usual[3:, :5] = usual[3:, :5].clip(max=1)
    assert tuned.met and (outcome == usual).all()


def test_a_d20_is_still_shared_out_exactly(tmp_path, no_page):
    tuned = tune(tmp_path, {"penalty_minutes_per_game": "..17"}, "charts.penalty.A")
    assert tuned.met and tuned.changes and sum(read_setup(tuned.config).charts["penalty"]["A"].values()) == 20


def test_targets_that_cannot_be_met_give_the_nearest_and_what_is_in_the_way(tmp_path, no_page):
    words = ["tune", "--target", "goals_per_game=6..6.6", "--target", "shootout_share=40%", "--seasons", 160]
    words += ["--free", "rules.overtime_cards=4..12", "--free", "rules.goal_split_bonus", "--free", "season.reseed"]
    done = CliRunner().invoke(app, list(map(str, [*words, "--league", SAMPLE, "--out", tmp_path])))
    said = " ".join(done.stdout.split())
    assert done.exit_code == 3 and "No rule was found that meets the target for games with a shootout." in said
    assert "rules.overtime_cards is already at its lowest, 4." in said
    assert "but goals a game to" in said and "season.reseed makes no clear difference" in said
    stored = json.loads((tmp_path / "tuning.json").read_text())
    assert [target["met"] for target in stored["targets"]] == [True, False]
    assert read_setup(tmp_path / "tuned.toml").settings.rules.overtime_cards == 4
    with pytest.raises(sim.InputError, match="add overwrite=True"):
        tune(tmp_path, {"goals_per_game": 6}, "rules.fatigue")


@pytest.mark.parametrize(
    ("targets", "free", "message"),
    [
        ({}, "rules.fatigue", "needs a target"),
        ({"goals_per_game": 6}, [], "needs something that it may change"),
        ({"goals_a_game": 6}, "rules.fatigue", "did you mean goals_per_game"),
        ({"goals_per_game": "7..6"}, "rules.fatigue", "is not a number"),
        ({"shootout_conversion": 32}, "rules.fatigue", "a share runs from 0 to 1"),
        ({"goals_per_game": 6}, "rules.fatige", "did you mean rules.fatigue"),
        ({"goals_per_game": 6}, "seed", "is not a rule"),
        ({"goals_per_game": 6}, "house.home_bonus", "name the file that declares it"),
        ({"goals_per_game": 6}, "season.best_of", "has no range of its own"),
        ({"goals_per_game": 6}, "rules.overtime_cards=20..40", "31 is not a whole number from 0 to 30"),
        ({"goals_per_game": 6}, ["charts.odds", "charts.odds.penalty_shot"], "give each setting once"),
        ({"goals_per_game": 6}, "charts.action_deck", "too much is free"),
        ({"goals_per_game": 6}, "charts.tendency.tries.1=20", "a better rating never does worse"),
    ],
)
def test_a_wrong_question_is_explained(tmp_path, targets, free, message):
    with pytest.raises(sim.InputError, match=message):
        tune(tmp_path, targets, free, seasons=2)


def test_the_shipped_chart_converts_as_the_nhl_does_and_stars_still_count():
    """If the built-in league has been made anew, delete the chart, and `python -m benchmarks.questions` finds it."""
    setup = read_setup(None, CHART | {"rules.charts": PROJECT / "configs" / "charts" / "nhl-shootout.toml"})
    odds = exact_metrics(setup)
    assert 0.31 <= expected_conversion(setup) <= 0.33
    assert odds["shootout_odds_shot:3"] >= 2 * odds["shootout_odds_shot:0"]


@pytest.mark.parametrize(
    ("wanted", "may_miss", "value"),
    [
        ("7.4..9.5", False, 2),
        ("3.5..5.5", False, -1),
        ("20..21", False, None),
        ("20..21", True, 3),
        ("1..2", False, None),
        ("1..2", True, -3),
    ],
)
def test_a_plan_takes_the_fewest_steps_to_a_target_or_else_goes_nearest(wanted, may_miss, value):
    """Each step of the dial adds a goal to 6."""
    dial = Dial("bonus", range(-3, 4), 0, "bonus")
    plan = Plan([dial], [], [Option(0, value, np.array([float(value)])) for value in dial.values], [])
    best = plan.best(read_targets({"goals_per_game": wanted}, METRICS), np.array([6.0]), np.zeros(1), may_miss=may_miss)
    assert best == (None if value is None else (value,))


def test_a_plan_never_offers_what_has_been_tried():
    dial = Dial("bonus", range(4), 0, "bonus")
    plan = Plan([dial], [], [Option(0, value, np.array([float(value)])) for value in dial.values], [(2,)])
    assert plan.best(read_targets({"goals_per_game": "7.4..9.5"}, METRICS), np.array([6.0]), np.zeros(1)) == (3,)


def test_the_pages_figures_are_those_of_the_table(third, page):
    page.goto((third.folder / "report.html").as_uri())
    (row,) = third.table.itertuples()
    wanted, before, now = page.locator("tr", has_text="Shootout conversion").first.locator("td").all_inner_texts()[:3]
    assert (wanted, before) == ("32.0% to 35.0%", f"{row.before:.1%}") and now.startswith(f"{row.mean:.1%}")
