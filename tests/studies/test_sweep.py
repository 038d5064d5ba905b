"""A sweep against runs with the same settings, and against what the rules make certain."""

import shutil
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from sim.studies.choices import read_values
from sim.studies.grid import SweepFolder
from tests.places import SAMPLE, column

VARY = {"rules.overtime_cards": "0..12:6", "rules.shootout": ["base", "chart"]}
ONE = {"rules.fatigue": [True, False]}


def sweep(out, vary=VARY, seasons=8, **more):
    return sim.sweep(vary=vary, league=SAMPLE, seasons=seasons, out=out, workers=1, quiet=True, **more)


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweep"))


@pytest.fixture
def no_page():
    with mock.patch("sim.studies.sweep.write_report"), mock.patch("sim.studies.sweep.report_file"):
        yield


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("0..12:4", [0, 4, 8, 12]),
        ("0..10:4", [0, 4, 8, 10]),
        ("2..-1, 7, 2", [2, 1, 0, -1, 7]),
        ("true,false", [True, False]),
        ("base, chart", ["base", "chart"]),
        ("[3, 7, 7],[7,7,7],'a,b'", [[3, 7, 7], [7, 7, 7], "a,b"]),
        ("../one.toml,../two.toml", ["../one.toml", "../two.toml"]),
        (np.arange(2), [0, 1]),
    ],
)
def test_values_are_read_as_they_are_typed(written, values):
    assert read_values("name", written, "--vary", 10) == values


def test_a_points_figures_are_those_of_a_run_with_its_settings(swept, tmp_path):
    table = pd.read_parquet(swept.folder / "sweep.parquet")
    assert list(table) == [*VARY, "metric", "mean", "low", "high", "estimate", "estimate_low", "estimate_high"]
    settings = {"rules.overtime_cards": 6, "rules.shootout": "chart"}
    run = sim.run(league=SAMPLE, seasons=8, out=tmp_path, settings=settings, workers=1, quiet=True)
    point = table[(table[list(settings)] == list(settings.values())).all(axis=1)].set_index("metric")
    for rate in sim.analysis.league_rates(run).itertuples():
        assert point["mean"][rate.rate] == rate.value
    assert point["mean"]["games_lost_per_team"] == pytest.approx(sim.analysis.games_lost(run).games_lost.mean())
    interval = stats.ttest_1samp(run.standings.query("team == 'ASH'").points, 0).confidence_interval()
    assert tuple(point.loc["points:ASH", ["low", "high"]]) == pytest.approx(tuple(interval))
    odds = table[table.metric.str.match("(playoff|title)_odds")]
    assert odds["mean"].isin([0, 1]).any() and (odds.high - odds.low > 0.3).all()
    assert not list(swept.folder.rglob("seasons-*")) and sim.load(swept.folder).table.equals(table)


def test_it_says_what_matters_and_what_does_not(swept):
    overtime, shootout = (" ".join(swept.findings[name]) for name in VARY)
    assert "moves games with a shootout from" in overtime and "(at 12)" in overtime
    assert "moves shootout conversion from" in shootout and "no difference at all to goals a game" in shootout
    assert "<h4>Shootouts (rules.shootout)</h4>" in swept._repr_html_()


def test_dice_alone_do_not_matter(tmp_path, no_page):
    findings = sweep(tmp_path, {"seed": "1..12"}).findings
    assert findings["seed"][0] == "It makes no clear difference to any of the main figures."


def test_one_setting_is_a_curve_and_two_are_a_heat_map(swept):
    means = swept.table.query("metric == 'shootout_share'")["mean"].to_numpy().reshape(3, 2)
    curve = swept.plot("shootout_share", "rules.overtime_cards", ax=Figure().subplots()).lines[0]
    assert (list(curve.get_xdata()), list(curve.get_ydata())) == ([0, 6, 12], list(means[:, 0]))
    assert (swept.plot("shootout_share", ax=Figure().subplots()).collections[0].get_array() == means.T).all()
    page = (swept.folder / "report.html").read_text("utf-8")
    assert 'alt="Plot: Games with a shootout"' in page and str(SAMPLE) not in page


def test_a_stopped_sweep_resumes_and_extends_to_the_same_figures(swept, tmp_path, no_page):
    write = SweepFolder.write_totals

    def stop_at_the_third(folder, point, arrays):
        if point == 3:
            raise KeyboardInterrupt
        write(folder, point, arrays)

    with mock.patch.object(SweepFolder, "write_totals", stop_at_the_third), pytest.raises(KeyboardInterrupt):
        sweep(tmp_path, seasons=3)
    with pytest.raises(sim.InputError, match="finish it with resume=True"):
        sim.load(tmp_path)
    (tmp_path / "points" / "1.npz").write_bytes(b"PK damaged")
    assert sweep(tmp_path, resume=True).table.equals(swept.table)
    with mock.patch("sim.runs.pool.play_job", side_effect=AssertionError("nothing is left to play")):
        sweep(tmp_path, resume=True)


def test_it_resumes_only_the_same_sweep_and_overwrites_only_its_own_files(swept, tmp_path, no_page):
    out = shutil.copytree(swept.folder, tmp_path / "out")
    refusals = {
        "already holds a sweep": {},
        "vary=..rules.overtime_cards.: .0,6,12": {"vary": ONE, "resume": True},
        "seed was 1 and is now 2": {"seed": 2, "resume": True},
        "give seasons=8 or more": {"seasons": 2, "resume": True},
        "charts or rules are not as they were": {"settings": {"charts.odds.penalty_shot": 2}, "resume": True},
    }
    for message, arguments in refusals.items():
        with pytest.raises(sim.InputError, match=message):
            sweep(out, **arguments)
    (out / "points" / "mine.txt").touch()
    assert len(sweep(out, ONE, 2, overwrite=True).table.query("metric == 'goals_per_game'")) == 2
    assert {path.name for path in (out / "points").iterdir()} == {"1.npz", "2.npz", "mine.txt"}


def test_box_scores_are_kept_if_asked_for(tmp_path, no_page):
    vary = {"charts.odds.penalty_shot": [0, 20]}
    boxed = sweep(tmp_path / "box", vary, 2, settings={"detail": "box"})
    assert boxed.table.equals(sweep(tmp_path / "light", vary, 2).table)
    never, always = (sim.load(boxed.folder / "points" / name).goals for name in "12")
    assert "PS" not in set(never.strength) and "PS" in set(always.strength)
    sweep(boxed.folder, vary, 2, overwrite=True)
    assert {path.name for path in (boxed.folder / "points").iterdir()} == {"1.npz", "2.npz"}


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "needs a setting to vary"),
        ({"rules.overtime_cards": "0..999999999999"}, "more than 2,000 values"),
        ({"rules.overtime_cards": "0..30", "rules.shootout_rounds": "1..100"}, "31 × 100 = 3,100 points"),
        ({"rules.overtime_cards": "28..32:2"}, "at rules.overtime_cards = 32: .* from 0 to 30"),
        ({"rules.overtime_cards": "0..4:0"}, "a step of 0"),
        ({"rules.overtime_cards": 4}, "not a list of values"),
        ({"rules.overtime_crads": [1]}, "did you mean rules.overtime_cards"),
        ({"rules.fatigue": [True], "Rules.Fatigue": [False]}, "give each setting once"),
        ({"seasons": [1, 2]}, "not a rule of the game"),
    ],
)
def test_a_wrong_grid_is_refused_before_anything_is_written(tmp_path, vary, message):
    with pytest.raises(sim.InputError, match=message):
        sweep(tmp_path / "out", vary)
    assert not (tmp_path / "out").exists()


def test_too_many_games_are_refused(tmp_path):
    with pytest.raises(sim.InputError, match="play fewer seasons"):
        sweep(tmp_path, seasons=100_000_000)


def test_the_command_first_says_how_much_there_is_and_warns_of_what_is_never_read(tmp_path, no_page):
    words = ["sweep", "--vary", "charts.odds.empty_net=0,20", "--league", SAMPLE, "--seasons", 2, "--out", tmp_path]
    with pytest.warns(UserWarning, match="Add rules.pull_goalie = true"):
        said = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output
    assert said.startswith("Sweeping 2 points of 2 seasons each: 1,344 games")
    assert "no difference at all to any" in said


def test_the_pages_figures_are_those_of_the_table(swept, page):
    page.goto((swept.folder / "report.html").as_uri())
    rows = swept.table[swept.table.metric == "goals_per_game"]
    for name in VARY:
        assert column(page, "points", name) == [str(value).lower() for value in rows[name]]
    assert column(page, "points", "Goals a game") == [f"{mean:.2f}" for mean in rows["mean"]]
